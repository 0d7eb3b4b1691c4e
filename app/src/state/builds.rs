//! builds.

use crate::state::{Action, Caption, Inputs, Jobs, Request, Workbench};
use footwork_session::Result;

#[derive(Default)]
pub(crate) struct Builds {}

impl Builds {
    pub(super) fn refresh(&mut self, _: Inputs, _: &mut Jobs) {}
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BuildsCommand {
    Show,
}

impl Action for BuildsCommand {
    fn caption(&self) -> Caption {
        Caption::new("Builds")
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        bench.requests.push(Request::ShowBuilds);
        Ok(())
    }
}
