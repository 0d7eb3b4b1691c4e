//! What is said of a whole session: its findings, its log, and what its trace leaves out.

pub(crate) mod check;
pub(crate) mod log;
mod saved_rules;
pub(crate) mod unlock;
pub(crate) mod watch;
