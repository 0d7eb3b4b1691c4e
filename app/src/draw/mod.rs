//! What is drawn for a frame, whichever view shows it.

pub(crate) mod shape;
