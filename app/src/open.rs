//! Opens any file that holds or makes a session.

use footwork_session::{
    Changes, Error, Overlay, Result, Scenario, Session, Starts, changes_between, is_recording,
    lay_over,
};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) struct Opened {
    pub session: Arc<Session>,
    /// What the overlays change in a recording, which is itself never altered. A scenario is
    /// simulated with them instead.
    pub changes: Changes,
    pub warnings: Vec<String>,
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(crate) fn open(path: &Path, overlays: &[Overlay]) -> Result<Opened> {
    if path.is_dir() {
        return Err(Error::new(path.display(), "is a folder, not a recording or a scenario"));
    }
    if has_extension(path, "toml") && !is_recording(path) {
        let scenario = Scenario::read(path, overlays)?;
        let session = scenario.run(None)?;
        return Ok(Opened { session, changes: Changes::new(), warnings: scenario.warnings });
    }
    let session = Session::open(path)?;
    let mut warnings = Vec::new();
    if !session.is_complete() {
        let last = *session.timeline().frames().end();
        warnings.push(format!(
            "{}: the recording is incomplete; it is read up to frame {last}",
            path.display()
        ));
    }
    let recorded = session.settings();
    let changes =
        changes_between(&recorded, &lay_over(&recorded, overlays, Starts::LeftOut, &mut warnings)?);
    Ok(Opened { session, changes, warnings })
}

/// The path itself, or the recordings and scenarios under a folder in order of name.
pub(crate) fn files_in(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
    let files = entries.filter_map(|entry| match entry {
        Ok(entry) => {
            let wanted =
                ["mcap", "toml"].iter().any(|extension| has_extension(entry.path(), extension));
            (wanted && !entry.path().is_dir()).then(|| Ok(entry.into_path()))
        }
        Err(error) => Some(Err(Error::reading(error.path().unwrap_or(path), &error))),
    });
    let files: Vec<_> = files.collect();
    if files.is_empty() {
        return vec![Err(Error::new(path.display(), "the folder holds no recording or scenario"))];
    }
    files
}
