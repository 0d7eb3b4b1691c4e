//! The commands of the dialog, and what each of its purposes does once it is confirmed.

use super::{Dialog, Purpose};
use crate::files::output::SCENARIO_HEADING;
use crate::rerun::Destination;
use crate::state::{Action, BuildsCommand, Caption, Comparison, Jobs, Request, Workbench};
use footwork_session::{AtomicFile, Result, Session, changes_between, excerpt_while};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FileCommand {
    /// Opens the dialog that asks where.
    Ask(Purpose),
    EditDialog(Dialog),
    Browse,
    BrowseFolder,
    ConfirmDialog,
    CloseDialog,
    /// Sends the session to a new viewer, which needs no place.
    SpawnRerun,
}

impl Action for FileCommand {
    fn caption(&self) -> Caption {
        match self {
            Self::Ask(Purpose::Open) => Caption::new("Open…").key("O").ctrl(),
            Self::Ask(Purpose::LayLog) => Caption::new("Lay a Log Beside…"),
            Self::Ask(Purpose::Compare) => Caption::new("Compare with a File…"),
            Self::Ask(Purpose::OldBuild) => Caption::new("Choose the Old Build…"),
            Self::Ask(Purpose::NewBuild) => Caption::new("Choose the New Build…"),
            Self::Ask(Purpose::SaveSession) => Caption::new("Save Session As…").key("S").ctrl(),
            Self::Ask(Purpose::Excerpt) => Caption::new("Save Clip…"),
            Self::Ask(Purpose::Screenshot) => Caption::new("Save Frame as PNG…"),
            Self::Ask(Purpose::Gif) => Caption::new("Save Range as GIF…"),
            Self::Ask(Purpose::Export) => Caption::new("Export Parameters…").key("E").ctrl(),
            Self::Ask(Purpose::ExportTracks) => Caption::new("Export Tracks…"),
            Self::Ask(Purpose::SaveLearnt) => Caption::new("Save What Was Learnt…"),
            Self::Ask(Purpose::SaveScenario) => Caption::new("Save as a Scenario…"),
            Self::Ask(Purpose::RerunFile) => Caption::new("Save for Rerun…"),
            Self::Ask(Purpose::RerunViewer) => Caption::new("Send to a Running Rerun Viewer…"),
            Self::Ask(Purpose::Listen) => Caption::new("Listen for a Game…"),
            Self::Browse => Caption::new("Browse…"),
            Self::BrowseFolder => Caption::new("Folder…"),
            Self::CloseDialog => Caption::new("Cancel"),
            Self::SpawnRerun => Caption::new("Open in Rerun").key("R").ctrl(),
            Self::EditDialog(_) | Self::ConfirmDialog => Caption::NONE,
        }
    }

    fn is_allowed(&self, bench: &Workbench) -> bool {
        match self {
            Self::Ask(Purpose::Listen) => !bench.recorder.is_recording(),
            Self::Ask(Purpose::SaveScenario) => bench.asset_scenario().is_some(),
            _ => true,
        }
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        match self {
            Self::Ask(purpose) => {
                if matches!(purpose, Purpose::Excerpt | Purpose::Screenshot | Purpose::Gif) {
                    bench.recorder.set_following(false);
                }
                bench.playback.playing = false;
                bench.dialog = Some(Dialog::new(purpose, bench));
            }
            Self::EditDialog(dialog) => bench.dialog = Some(Dialog { error: None, ..dialog }),
            Self::Browse | Self::BrowseFolder => {
                if let Some(dialog) = &bench.dialog {
                    dialog.browse(self == Self::BrowseFolder, &mut bench.jobs);
                }
            }
            Self::ConfirmDialog => {
                let Some(dialog) = bench.dialog.take() else { return Ok(()) };
                bench.notices.alert = None;
                // It stays open when it is refused at once, so that the path can be mended.
                if let Err(error) = carry_out(&dialog, bench) {
                    bench.dialog = Some(Dialog { error: Some(error.to_string()), ..dialog });
                }
            }
            Self::CloseDialog => bench.dialog = None,
            Self::SpawnRerun => send_to_rerun(Destination::Spawn, bench),
        }
        Ok(())
    }
}

fn carry_out(dialog: &Dialog, bench: &mut Workbench) -> Result<()> {
    dialog.check_output(&bench.sessions, &bench.comparison)?;
    let (path, address, session) = (dialog.path(), dialog.place.trim(), bench.session().clone());
    let (range, _) = bench.shared_range();
    match dialog.purpose {
        Purpose::Open => bench.open(vec![path]),
        Purpose::LayLog => bench.lay_logs(vec![path]),
        Purpose::Compare => Comparison::start_with_file(&bench.sessions, path, &mut bench.jobs),
        Purpose::OldBuild => BuildsCommand::SetOld(path).perform(bench)?,
        Purpose::NewBuild => BuildsCommand::SetNew(Some(path)).perform(bench)?,
        Purpose::SaveSession => save_session(session, path, &mut bench.jobs),
        Purpose::Excerpt => bench.jobs.start_saving(path, move |path, progress| {
            excerpt_while(&session, range, Some(path), || !progress.is_cancelled()).map(drop)
        }),
        Purpose::Screenshot => bench.requests.push(Request::SaveScreenshot(path)),
        Purpose::Gif => bench.requests.push(Request::SaveGif(path, range)),
        Purpose::Export => {
            let text = dialog.preview(&session, &bench.edits).exported?.text;
            AtomicFile::write(&path, text.as_bytes())?;
            bench.notices.status = format!("Exported {}", path.display());
        }
        Purpose::ExportTracks => bench.tracks.export(&session, path, &mut bench.jobs),
        Purpose::SaveLearnt => {
            if let Some(learnt) = bench.searches.learnt(&bench.proofs) {
                AtomicFile::write(&path, learnt.parameters()?.as_bytes())?;
                bench.notices.status = format!("Saved {}", path.display());
            }
        }
        Purpose::SaveScenario => {
            if let Some(scenario) = bench.asset_scenario() {
                let folder = path.parent().unwrap_or(&path);
                let text = scenario.to_toml(bench.edits.places(), bench.edits.changes(), folder)?;
                AtomicFile::write(&path, [SCENARIO_HEADING, &text].concat().as_bytes())?;
                bench.notices.status = format!("Saved {}", path.display());
            }
        }
        Purpose::RerunFile => send_to_rerun(Destination::File(path), bench),
        Purpose::RerunViewer => send_to_rerun(Destination::Viewer(address.into()), bench),
        Purpose::Listen => bench.recorder.listen(address, &[], &bench.jobs)?,
    }
    Ok(())
}

fn save_session(session: Arc<Session>, path: PathBuf, jobs: &mut Jobs) {
    let name = path.display().to_string();
    let save = move || session.save(&path).map_err(|error| error.to_string());
    jobs.start(format!("Saving {name}"), true, save, move |bench, ()| {
        bench.notices.status = format!("Saved {name}");
    });
}

/// What is being recorded is streamed to a viewer.
fn send_to_rerun(to: Destination, bench: &mut Workbench) {
    let Workbench { recorder, sessions, edits, jobs, notices, .. } = bench;
    let session = sessions.current().clone();
    let (writes_file, done) = match &to {
        Destination::File(path) => (true, format!("Saved {}", path.display())),
        _ if !recorder.is_recording() => (false, "Sent to Rerun".into()),
        viewer => {
            let address =
                if let Destination::Viewer(at) = viewer { Some(at.clone()) } else { None };
            recorder.start_stream(address, jobs, notices);
            return recorder.tend_stream(&session, edits, notices);
        }
    };
    let changes = changes_between(&session.settings(), edits.settings());
    let send = move || crate::rerun::send(&session, &changes, &to);
    jobs.start("Sending to Rerun".into(), writes_file, send, |bench, ()| {
        bench.notices.status = done
    });
}
