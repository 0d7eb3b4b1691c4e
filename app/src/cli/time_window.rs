//! `time-window`: the window's waits, for the benchmark.

use super::{Failure, Outcome, Status};
use clap::Args;
use std::io::Write;
use std::path::PathBuf;

/// Works the window without a display or a GPU, and prints its waits in seconds as JSON
#[derive(Args)]
pub(super) struct TimeWindow {
    /// A recording, a scenario or a trace
    session: PathBuf,
}

impl TimeWindow {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let figures = crate::desktop::timing::measure(&self.session).map_err(Failure::Other)?;
        super::terminal::json(out, &figures)?;
        Ok(Status::Fine)
    }
}
