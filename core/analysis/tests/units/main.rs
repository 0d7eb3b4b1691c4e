//! Units through scenarios, recordings and findings.

mod files;
mod findings;
mod levels;
mod scene;
mod settings;
#[path = "../support/values.rs"]
mod values;
