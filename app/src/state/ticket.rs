//! Hands a finding over.

use crate::state::{Action, Caption, Request, Workbench};
use footwork_session::Result;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TicketCommand {
    Write,
}

impl Action for TicketCommand {
    fn caption(&self) -> Caption {
        Caption::new("Make a Ticket")
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        bench.requests.push(Request::CopyText(String::new()));
        Ok(())
    }
}
