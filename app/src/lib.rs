//! The command line, the desktop and the Rerun bridge.

mod bookmarks;
mod cli;
mod desktop;
mod draw;
mod inputs;
mod interrupt;
mod offscreen;
mod open;
mod output;
mod preferences;
mod rerun_bridge;
mod samples;
mod viewport;
mod workbench;

pub use cli::main;

/// Frames are many small allocations, freed by other threads than made them: with the system's
/// allocator that is a quarter of `check`'s time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
