//! The model of three machines. Expected values come from geometry and from the link's delay.

mod bad_input;
mod game;
mod properties;
mod smoothing;
mod steering;
mod traversal;
