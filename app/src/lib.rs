//! The command line, the desktop and the Rerun bridge.

mod cli;
mod draw;
mod offscreen;
mod open;
mod output;
mod rerun_bridge;
mod viewport;

pub use cli::main;
