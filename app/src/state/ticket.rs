//! Hands the selected finding over as a ticket, and opens a ticket's recording on its finding.

use crate::files::ticket::{Contents, DrawGif, Ticket, TicketMark};
use crate::state::{Action, Caption, Request, Selection, Workbench};
use footwork_analysis::Progress;
use footwork_session::{Error, Result};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TicketCommand {
    /// For the selected finding.
    Write,
}

impl Action for TicketCommand {
    fn caption(&self) -> Caption {
        Caption::new("Make a Ticket").key("T").ctrl()
    }

    fn is_allowed(&self, bench: &Workbench) -> bool {
        bench.selected_finding().is_some()
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        bench.requests.push(Request::WriteTicket);
        Ok(())
    }
}

impl Workbench {
    /// Writes the selected finding's ticket in the background, and then copies its text.
    pub(crate) fn write_ticket(&mut self, draw_gif: DrawGif) {
        let all = &self.findings.all;
        let Some(found) = self.selection.finding.and_then(|rank| all.get(rank)) else { return };
        let (open, key) = (&self.sessions.all[found.session], found.group_key());
        let (own, others): (Vec<_>, Vec<_>) = all
            .iter()
            .filter(|each| each.group_key() == key)
            .partition(|each| each.session == found.session);
        let ticket = Ticket {
            session: open.session.clone(),
            finding: found.finding.clone(),
            count: own.len(),
            elsewhere: others.len(),
        };
        let file = open.file.as_deref().or(open.session.path());
        let beside = file.and_then(|file| Some(std::path::absolute(file).ok()?.parent()?.into()));
        let spare = self.recorder.folder.as_ref().map(|live| live.with_file_name("tickets"));
        let name = ticket.folder_name();
        let label = format!("Making the ticket {name}");
        let work = move |progress: &Progress| {
            let prepared = ticket.prepare(draw_gif, progress).map_err(|it| it.to_string())?;
            let Some(contents) = prepared else { return Ok(None) };
            let folder = write(&contents, &name, beside, spare).map_err(|it| it.to_string())?;
            Ok(Some((folder, contents)))
        };
        self.jobs.start_writing(&label, work, |bench, (folder, contents)| {
            bench.notices.status = format!("Saved {}, and copied its text", folder.display());
            bench.notices.warn(&contents.warnings);
            bench.requests.push(Request::CopyText(contents.text));
        });
    }

    /// Goes to the worst finding, or to the one that a ticket's recording was cut for.
    pub(super) fn select_first_finding(&mut self) {
        let is_alone = self.sessions.all.len() == 1;
        let Some(mark) = TicketMark::of(self.session()).filter(|_| is_alone) else {
            return self.select_finding(0);
        };
        let settings = self.session().settings();
        if let Some(rank) = self.findings.all.iter().position(|it| mark.is_of(it, &settings)) {
            return self.select_finding(rank);
        }
        self.selection = Selection::of_actor(mark.actor(&settings).unwrap_or(self.selection.actor));
        self.seek(mark.0.frame);
        self.requests.extend([Request::FrameSelection, Request::ShowBookmarks]);
        // A bookmark's row is too short to read it in.
        self.notices.add_warning(&mark.0.note);
    }
}

/// Into the folder `beside` the session, or else into the `spare` one.
fn write(
    contents: &Contents,
    name: &str,
    beside: Option<PathBuf>,
    spare: Option<PathBuf>,
) -> Result<PathBuf> {
    let make = |spare: &Path| {
        std::fs::create_dir_all(spare).map_err(|cause| Error::writing(spare, cause))?;
        contents.write_under(spare, name)
    };
    match (beside.map(|parent| contents.write_under(&parent, name)), spare) {
        (Some(Ok(folder)), _) => Ok(folder),
        (_, Some(spare)) => make(&spare),
        (Some(Err(error)), None) => Err(error),
        (None, None) => Err(Error::new(name, "there is no folder for it; save the session first")),
    }
}
