//! What is read or worked out from the session on show, for the panels that only look at it.

pub(super) mod audit;
pub(super) mod comparison;
pub(super) mod contacts;
pub(super) mod log;
pub(super) mod overview;
mod scan;
pub(super) mod tracks;
pub(super) mod unit;
