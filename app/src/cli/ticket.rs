//! `ticket`.

use super::{Outcome, Status};
use std::io::Write;

/// To be written
#[derive(clap::Args)]
pub(super) struct Ticket {}

impl Ticket {
    pub(super) fn run(self, _: &mut dyn Write) -> Outcome {
        Ok(Status::Refused)
    }
}
