//! The command line, the desktop and the Rerun bridge.

mod bookmarks;
mod cli;
mod desktop;
mod draw;
mod offscreen;
mod open;
mod output;
mod rerun_bridge;
mod viewport;
mod workbench;

pub use cli::main;
