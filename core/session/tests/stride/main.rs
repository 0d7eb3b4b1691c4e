//! The stride node against its reference page, on our mannequin and on other people's clips.

mod clips;
mod legs;
mod node;
#[path = "../../../analysis/tests/support/tour.rs"]
mod tour;
#[path = "../../../analysis/tests/support/values.rs"]
mod values;
mod walk;
