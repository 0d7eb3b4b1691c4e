//! The dialog that asks where to open, save, export or listen.

pub(super) mod command;
pub(super) mod export;

use crate::files::output::{self, Kind};
use crate::state::{Comparison, Jobs, Sessions, Workbench};
use export::{ExportOptions, Format};
use footwork_session::Result;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Open,
    LayLog,
    Compare,
    /// A playtest, or a folder of them.
    OldBuild,
    NewBuild,
    SaveSession,
    /// A few frames, as a session of their own.
    Excerpt,
    Screenshot,
    Gif,
    Export,
    ExportTracks,
    SaveLearnt,
    /// One that was made from animations.
    SaveScenario,
    RerunFile,
    RerunViewer,
    Listen,
}

impl Purpose {
    pub(crate) fn takes_a_folder(self) -> bool {
        matches!(self, Self::Open | Self::OldBuild | Self::NewBuild)
    }

    pub(crate) fn takes_an_address(self) -> bool {
        matches!(self, Self::RerunViewer | Self::Listen)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dialog {
    pub purpose: Purpose,
    /// A path, or an address.
    pub place: String,
    pub export: ExportOptions,
    /// Why it was not accepted.
    pub error: Option<String>,
}

impl Dialog {
    /// With a place beside the session on show.
    fn new(purpose: Purpose, bench: &Workbench) -> Self {
        let sessions = &bench.sessions;
        let file = sessions.file().map_or_else(|| sessions.title().into(), PathBuf::from);
        let file = std::path::absolute(&file).unwrap_or(file);
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let beside = |name: String| file.with_file_name(name).display().to_string();
        let (from, to) = bench.shared_range().0.into_inner();
        let place = match purpose {
            Purpose::Open | Purpose::LayLog | Purpose::Compare => beside(String::new()),
            Purpose::OldBuild | Purpose::NewBuild => beside(String::new()),
            Purpose::Excerpt => beside(format!("{stem}-{from}-{to}.mcap")),
            Purpose::Screenshot => beside(format!("{stem}-{}.png", bench.playback.cursor)),
            Purpose::Gif => beside(format!("{stem}-{from}-{to}.gif")),
            Purpose::SaveSession if sessions.current().path().is_some() => {
                beside(format!("{stem}-copy.mcap"))
            }
            Purpose::SaveSession => beside(format!("{stem}.mcap")),
            Purpose::Export => beside(format!("{stem}-params.toml")),
            Purpose::ExportTracks => beside(format!("{stem}-tracks.csv")),
            Purpose::SaveLearnt => beside(format!("{stem}-learnt.toml")),
            Purpose::SaveScenario => {
                let project = footwork_session::Project::of_assets(&file);
                let outside = project.map_or(file.clone(), |project| project.path);
                outside.with_file_name(format!("{stem}-scenario.toml")).display().to_string()
            }
            Purpose::RerunFile => beside(format!("{stem}.rrd")),
            Purpose::Listen => footwork_session::link::DEFAULT_ADDRESS.to_string(),
            Purpose::RerunViewer => "127.0.0.1:9876".into(),
        };
        let everything = bench.edits.changes().is_empty();
        let export = ExportOptions { everything, ..ExportOptions::default() };
        Self { purpose, place, export, error: None }
    }

    pub(crate) fn path(&self) -> PathBuf {
        let place = self.place.trim();
        match (place.strip_prefix("~/"), dirs::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => place.into(),
        }
    }

    /// What it writes, if anything.
    fn kind(&self) -> Option<Kind> {
        Some(match self.purpose {
            Purpose::SaveSession | Purpose::Excerpt => Kind::Recording,
            Purpose::Screenshot => Kind::Png,
            Purpose::Gif => Kind::Gif,
            Purpose::ExportTracks => Kind::Tracks,
            Purpose::SaveLearnt => Kind::Parameters,
            Purpose::SaveScenario => Kind::Scenario,
            Purpose::RerunFile => Kind::Rerun,
            Purpose::Export => match self.format()? {
                Format::Parameters(_) => Kind::Parameters,
                Format::Checklist => Kind::Checklist,
                Format::Unreal => Kind::UnrealText,
                Format::Kv3 => Kind::Kv3,
            },
            Purpose::Open | Purpose::LayLog | Purpose::Compare => return None,
            Purpose::OldBuild | Purpose::NewBuild => return None,
            Purpose::Listen | Purpose::RerunViewer => return None,
        })
    }

    pub(crate) fn replaces_a_file(&self) -> bool {
        (self.kind().is_some() || self.purpose == Purpose::Export) && self.path().is_file()
    }

    /// Refuses to replace an open file, one that an open file was made from, or another kind.
    fn check_output(&self, sessions: &Sessions, comparison: &Comparison) -> Result<()> {
        if !self.replaces_a_file() {
            return Ok(());
        }
        let (path, inputs) = (self.path(), sessions.input_files(self.purpose == Purpose::Export));
        output::check_distinct(&path, inputs.iter().map(PathBuf::as_path))?;
        let open = sessions.all.iter();
        let open =
            open.flat_map(|open| open.file.as_deref().into_iter().chain(open.session.path()));
        let compared = comparison.current.iter().filter_map(|other| other.file.as_deref());
        output::check_distinct(&path, open.chain(compared))?;
        let check = |kind| output::check_replaceable(&path, kind, "choose another name");
        self.kind().map_or(Ok(()), check)
    }

    /// Lets the system's file dialog fill in the path.
    fn browse(&self, wants_folder: bool, jobs: &mut Jobs) {
        let (purpose, path) = (self.purpose, self.path());
        let pick = move || {
            let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
            let picker = rfd::FileDialog::new().set_directory(folder);
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            Ok(match purpose {
                _ if wants_folder => picker.pick_folder(),
                Purpose::Open | Purpose::LayLog | Purpose::Compare => picker.pick_file(),
                Purpose::OldBuild | Purpose::NewBuild => picker.pick_file(),
                _ => picker.set_file_name(name).save_file(),
            })
        };
        jobs.start("Waiting for the file dialog".into(), false, pick, move |bench, picked| {
            let Some(dialog) = bench.dialog.as_mut().filter(|d| d.purpose == purpose) else {
                return;
            };
            dialog.error = None;
            match picked {
                Some(path) => dialog.place = path.display().to_string(),
                None => {
                    dialog.error = Some("The system's dialog gave no file. Type a path.".into())
                }
            }
        });
    }
}
