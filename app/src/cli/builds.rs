//! `compare`.

use super::{Outcome, Status};
use std::io::Write;

/// To be written
#[derive(clap::Args)]
pub(super) struct Compare {}

impl Compare {
    pub(super) fn run(self, _: &mut dyn Write) -> Outcome {
        Ok(Status::Refused)
    }
}
