//! Traversal against its reference page and known geometry.

mod cases;
mod chooser;
mod course;
mod findings;
mod properties;
mod settings;
mod trigger;
#[path = "../support/values.rs"]
mod values;
