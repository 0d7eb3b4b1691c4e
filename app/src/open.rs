//! Opens any file that holds or makes a session.

use footwork_session::{
    Changes, Error, Overlay, Result, Scenario, Session, Starts, changes_between, is_recording,
    lay_over,
};
use std::path::Path;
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
