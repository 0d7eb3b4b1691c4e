//! `rules`: the manual's page of rules, made from their files.

use super::{Outcome, Status};
use clap::Args;
use std::io::Write;

/// Prints every symptom that `check` looks for, with its causes, as Markdown
#[derive(Args)]
#[command(after_help = "Example:\n  footwork rules | grep -A 12 lands_short")]
pub(super) struct List;

impl List {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        out.write_all(footwork_analysis::rules_page().as_bytes())?;
        Ok(Status::Fine)
    }
}
