//! Traces of small games that are written here, and share no code with the model.

mod movement;
mod stream;
