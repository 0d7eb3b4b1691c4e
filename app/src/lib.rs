//! The command line, the desktop and the Rerun bridge.

mod draw;
mod offscreen;
mod viewport;
