//! Sessions from a game: importing them, and holding the model against them.

mod crowd;
mod format;
mod game;
mod model;
mod traversal;
