//! matches.

use crate::state::{Action, Caption, Inputs, Jobs, Request, Workbench};
use footwork_session::Result;

#[derive(Default)]
pub(crate) struct Matches {}

impl Matches {
    pub(super) fn refresh(&mut self, _: Inputs, _: &mut Jobs) {}
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MatchCommand {
    Show,
    Next,
    Previous,
}

impl Action for MatchCommand {
    fn caption(&self) -> Caption {
        Caption::new("Matches")
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        bench.requests.push(Request::ShowSearch);
        Ok(())
    }
}
