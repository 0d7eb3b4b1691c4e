//! `import`: a game's trace as a recording.

use super::run::summarise;
use super::{Outcome, Overrides, Status, warn};
use crate::output;
use clap::Args;
use footwork_session::trace::import_lines;
use footwork_session::{Error, Session, is_recording};
use std::io::Write;
use std::path::PathBuf;

/// Turns a game's trace into a recording
#[derive(Args)]
#[command(after_help = "Example:\n  footwork import playtest.jsonl -o playtest.mcap")]
pub(super) struct Import {
    trace: PathBuf,
    /// The recording to write
    #[arg(short, long, value_name = "OUT.mcap")]
    output: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

impl Import {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        if is_recording(&self.trace) {
            return Err(Error::new(self.trace.display(), "is a recording already").into());
        }
        self.overrides.protect(&self.trace, Some(&self.output))?;
        let overlays = self.overrides.overlays()?;
        let import = |draft: &_| Ok(import_lines(&self.trace, &overlays, Some(draft))?.warnings);
        warn(&output::replace(&self.output, import)?);
        let session = Session::open(&self.output)?;
        summarise(&session, out)?;
        super::inspect::print_unlocks(out, &session)?;
        Ok(Status::Fine)
    }
}
