//! What the machines of a session make of one attempt, and where they disagree.

mod wording;

pub(crate) use wording::{log_level, log_text};
