//! `ticket`: one finding as a folder to hand to a colleague.

use super::{Machine, Outcome, Overrides, Status, warn};
use crate::files::ticket;
use crate::ui::screenshot::finding_gif;
use clap::Args;
use footwork_analysis::words::counted;
use footwork_analysis::{Progress, check, group};
use footwork_session::{Changes, Error};
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Writes a finding as a short recording, a GIF and a few lines for a ticket, and prints those
#[derive(Args)]
#[command(after_help = "Example:\n  footwork ticket playtest.mcap --finding 2 -o bug")]
pub(super) struct Ticket {
    /// A recording, a trace, or a scenario to simulate
    session: PathBuf,
    /// Counted from 1, in the order of `footwork check --all`; the first is the worst
    #[arg(long, value_name = "N", default_value = "1")]
    finding: NonZeroUsize,
    /// The folder to make, which must not exist
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    machine: Machine,
}

impl Ticket {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        if self.output.symlink_metadata().is_ok() {
            let cause = "is there already, and a ticket needs a new folder; choose another name";
            return Err(Error::new(self.output.display(), cause).into());
        }
        let session = self.machine.view(Overrides::default().open(&self.session)?.session)?;
        let findings = check(&session, &Changes::new())?;
        let groups = group(&findings);
        let mut ranked =
            groups.iter().flat_map(|it| it.members.iter().map(|&index| (index, it.members.len())));
        let Some((index, count)) = ranked.nth(self.finding.get() - 1) else {
            let cause = match findings.len() {
                0 => "has no findings, so there is no ticket to make".into(),
                all => {
                    format!("--finding {}: it has only {}", self.finding, counted(all, "finding"))
                }
            };
            return Err(Error::new(self.session.display(), cause).into());
        };
        let ticket =
            ticket::Ticket { session, finding: findings[index].clone(), count, elsewhere: 0 };
        let Some(contents) = ticket.prepare(finding_gif, &Progress::default())? else {
            return Ok(Status::Interrupted);
        };
        contents.write(&self.output)?;
        warn(&contents.warnings);
        out.write_all(contents.text.as_bytes())?;
        Ok(Status::Fine)
    }
}
