//! `find`.

use super::{Outcome, Status};
use std::io::Write;

/// To be written
#[derive(clap::Args)]
pub(super) struct Find {}

impl Find {
    pub(super) fn run(self, _: &mut dyn Write) -> Outcome {
        Ok(Status::Refused)
    }
}
