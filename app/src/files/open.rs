//! Opens any file that holds or makes a session.

use footwork_analysis::{Progress, learn_undescribed};
use footwork_session::trace::csv::CsvImporter;
use footwork_session::trace::{
    ImportRequest, Imported, Importer, JsonLinesImporter, import_machines, importer_of, machine_of,
};
use footwork_session::{
    AssetScenario, Assets, Changes, Error, Overlay, Project, Result, Scenario, Session, Starts,
    changes_between, is_parameter_file, is_recording, lay_over,
};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The window does not wait for a larger recording to be checked: it finds damage as it reads.
const QUICKLY_CHECKED_BYTES: u64 = 32 << 20;

pub(crate) struct Opened {
    pub session: Arc<Session>,
    /// What the overlays change in a recording, which is itself never altered. A scenario is
    /// simulated with them instead, and a trace is imported with them.
    pub changes: Changes,
    pub warnings: Vec<String>,
    /// What it was made from, if that is animations alone.
    pub assets: Option<Arc<AssetScenario>>,
}

impl Opened {
    pub(crate) fn new(session: Arc<Session>, changes: Changes, warnings: Vec<String>) -> Self {
        Self { session, changes, warnings, assets: None }
    }
}

pub(crate) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

pub(crate) fn is_scenario(path: &Path) -> bool {
    has_extension(path, "toml") && !is_recording(path)
}

pub(crate) fn is_mesh(path: &Path) -> bool {
    ["obj", "gltf", "glb", "fbx"].iter().any(|extension| has_extension(path, extension))
}

pub(crate) fn is_csv(path: &Path) -> bool {
    CsvImporter.claims(path) && !is_json_lines(path) && !is_recording(path)
}

pub(crate) fn is_json_lines(path: &Path) -> bool {
    JsonLinesImporter.claims(path) && !is_recording(path)
}

/// None for a file that is no scenario, bare mesh or animation.
pub(crate) fn read_scenario(path: &Path, overlays: &[Overlay]) -> Result<Option<Scenario>> {
    if is_scenario(path) || Assets::are_at(path) {
        return scenario_at(path, overlays).map(Some);
    }
    is_mesh(path).then(|| Scenario::of_mesh(path, overlays)).transpose()
}

/// The one that is made from animations, or else the file's own, whatever its extension.
pub(crate) fn scenario_at(path: &Path, overlays: &[Overlay]) -> Result<Scenario> {
    match Assets::are_at(path) {
        true => AssetScenario::open(path, overlays).map(|made| made.scenario),
        false => Scenario::read(path, overlays),
    }
}

/// A trace's moves that have no settings are learnt.
pub(crate) fn open(path: &Path, overlays: &[Overlay]) -> Result<Opened> {
    open_in_project(path, overlays, Opening { checks_all: true, learns: true })
}

/// For work that replays nothing.
pub(crate) fn open_as_recorded(path: &Path, overlays: &[Overlay]) -> Result<Opened> {
    open_in_project(path, overlays, Opening { checks_all: true, learns: false })
}

#[derive(Clone, Copy)]
struct Opening {
    /// Whether even a large recording is checked for damage at once.
    checks_all: bool,
    learns: bool,
}

/// The project's parameter files, with `overlays` over them.
pub(crate) fn under_project(
    project: Option<&Project>,
    overlays: &[Overlay],
) -> Result<Vec<Overlay>> {
    Ok([project.map_or(Ok(Vec::new()), Project::overlays)?, overlays.into()].concat())
}

fn open_in_project(path: &Path, overlays: &[Overlay], how: Opening) -> Result<Opened> {
    if Project::is_at(path) {
        return Err(Error::new(path.display(), "sets up a game's sessions, and is not one itself"));
    }
    let project = Project::of(path)?;
    let mut opened = open_file(path, project.as_ref(), overlays, how)?;
    opened.session.set_intent(project.unwrap_or_default().intent);
    let unread = super::bookmarks::load(path, &opened.session).err();
    opened.warnings.extend(unread.map(|error| error.to_string()));
    Ok(opened)
}

fn open_file(
    path: &Path,
    project: Option<&Project>,
    overlays: &[Overlay],
    how: Opening,
) -> Result<Opened> {
    if Assets::are_at(path) {
        let made = AssetScenario::open(path, overlays)?;
        let (session, warnings) = (made.scenario.run(None)?, made.scenario.warnings.clone());
        let assets = Some(Arc::new(made));
        return Ok(Opened { assets, ..Opened::new(session, Changes::new(), warnings) });
    }
    if path.is_dir() {
        return Err(Error::new(
            path.display(),
            "is a folder, not a recording, a scenario or a trace",
        ));
    }
    if let Some(scenario) = read_scenario(path, overlays)? {
        let session = scenario.run(None)?;
        return Ok(Opened::new(session, Changes::new(), scenario.warnings));
    }
    if let Some(importer) = importer_of(path).filter(|importer| !importer.needs_session()) {
        let project_flags = project.and_then(|project| project.import.as_ref());
        let mut overlays = overlays.to_vec();
        let mut what_ifs: Vec<_> = overlays.iter_mut().filter_map(Overlay::take_game).collect();
        let mut overlays = under_project(project, &overlays)?;
        // A change to a move that has yet to be learnt is a what-if, and has to wait for that.
        let Imported { session, mut warnings, assumption, .. } = loop {
            let request =
                ImportRequest { overlays: &overlays, project_flags, ..ImportRequest::default() };
            let imported = importer.import(path, &request);
            let must_wait =
                |overlay: &mut Overlay| match (&imported, &overlay.changed_montages()[..]) {
                    (_, []) => false,
                    (Ok(it), names) => names
                        .iter()
                        .any(|name| !it.session.settings().combat.montages.contains_key(*name)),
                    (Err(error), _) => overlay.is_unmatched(error),
                };
            let waiting: Vec<_> = overlays.extract_if(.., must_wait).collect();
            if waiting.is_empty() {
                break imported?;
            }
            what_ifs.extend(waiting);
        };
        warnings.extend(assumption);
        return with_what_ifs(session, &what_ifs, warnings, how);
    }
    let session = Session::open(path)?;
    if how.checks_all
        || std::fs::metadata(path).is_ok_and(|file| file.len() <= QUICKLY_CHECKED_BYTES)
    {
        session.find_gaps();
    }
    let mut warnings: Vec<_> =
        session.gaps().iter().map(|gap| format!("{}: {gap}", path.display())).collect();
    if !session.is_complete() {
        let last = *session.timeline().frames().end();
        warnings.push(format!(
            "{}: the recording is incomplete; it is read up to frame {last}",
            path.display()
        ));
    }
    with_what_ifs(session, overlays, warnings, how)
}

fn with_what_ifs(
    session: Arc<Session>,
    overlays: &[Overlay],
    mut warnings: Vec<String>,
    how: Opening,
) -> Result<Opened> {
    if how.learns {
        learn_undescribed(&session, overlays)?;
    }
    let (recorded, mut changes) = (session.settings(), Changes::new());
    if !overlays.is_empty() {
        let laid = lay_over(&recorded, overlays, Starts::LeftOut, &mut warnings)?;
        changes = changes_between(&recorded, &laid);
    }
    Ok(Opened::new(session, changes, warnings))
}

/// The path itself, or the recordings, scenarios and JSON Lines traces under a folder in order of name.
/// CSV files count too where a `footwork.toml` says how to import them. A folder that holds animations
/// and no session is one itself.
pub(crate) fn files_in(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter();
    let files = entries.filter_map(|entry| match entry {
        Ok(entry) => {
            let wanted = ["mcap", "toml", "jsonl", "ndjson"]
                .iter()
                .any(|extension| has_extension(entry.path(), extension));
            let is_set_up = |path| {
                Project::of(path).is_ok_and(|found| found.is_some_and(|p| p.import.is_some()))
            };
            let wanted = wanted || has_extension(entry.path(), "csv") && is_set_up(entry.path());
            (wanted && !entry.path().is_dir() && !Project::is_at(entry.path()))
                .then(|| Ok(entry.into_path()))
        }
        Err(error) => Some(Err(Error::reading(error.path().unwrap_or(path), &error))),
    });
    let mut files: Vec<_> = files.collect();
    // Beside the sessions that they were cut from, tickets would count their findings twice.
    let is_ticket =
        |file: &Result<PathBuf>| file.as_deref().is_ok_and(super::ticket::is_recording_of_ticket);
    if !files.iter().all(is_ticket) {
        files.retain(|file| !is_ticket(file));
    }
    if files.is_empty() && Assets::are_at(path) {
        return vec![Ok(path.into())];
    } else if files.is_empty() {
        return vec![Err(Error::new(path.display(), "the folder holds no recording or scenario"))];
    }
    files
}

/// As [`files_in`], without a folder's parameter files.
pub(crate) fn sessions_in(path: &Path) -> Vec<Result<PathBuf>> {
    let mut files = files_in(path);
    files.retain(|file| !file.as_ref().is_ok_and(|file| file != path && is_parameter_file(file)));
    if files.is_empty() && Assets::are_at(path) {
        files.push(Ok(path.into()));
    } else if files.is_empty() {
        files.push(Err(Error::new(path.display(), "the folder holds only parameter files")));
    }
    files
}

/// Sessions that were opened together, each with its file.
pub(crate) struct Batch {
    pub first: (Opened, Option<PathBuf>),
    rest: Vec<(Opened, Option<PathBuf>)>,
    /// Of the files that could not be read.
    pub errors: Vec<String>,
    /// The files and folders that were asked for, and what was laid over them.
    pub paths: Vec<PathBuf>,
    pub overlays: Vec<Overlay>,
}

impl Batch {
    pub(crate) fn one(opened: Opened, file: Option<PathBuf>) -> Self {
        let (paths, overlays) = (Vec::from_iter(file.clone()), Vec::new());
        Self { first: (opened, file), rest: Vec::new(), errors: Vec::new(), paths, overlays }
    }

    pub(crate) fn under(self, overlays: &[Overlay]) -> Self {
        Self { overlays: overlays.into(), ..self }
    }

    pub(crate) fn into_files(self) -> impl Iterator<Item = (Opened, Option<PathBuf>)> {
        [self.first].into_iter().chain(self.rest)
    }
}

/// Whether the files are traces that each name a machine of their own.
fn are_machines(files: &[PathBuf]) -> bool {
    let mut machines = std::collections::BTreeSet::new();
    let is_new = |file: &PathBuf| {
        is_json_lines(file) && machine_of(file).is_ok_and(|name| machines.insert(name))
    };
    files.len() > 1 && files.iter().all(is_new)
}

fn merge(traces: &[PathBuf], overlays: &[Overlay]) -> Result<Imported> {
    let project = Project::of(&traces[0])?;
    let merged = import_machines(traces, &under_project(project.as_ref(), overlays)?, None)?;
    merged.session.set_intent(project.unwrap_or_default().intent);
    Ok(merged)
}

/// Opens files and folders on all cores, each file once. It fails only if none can be read.
/// The traces of one game's machines become one session; if they cannot, each opens alone, with the cause.
pub(crate) fn open_all(
    paths: &[PathBuf],
    overlays: &[Overlay],
    progress: &Progress,
) -> std::result::Result<Batch, String> {
    let mut seen = std::collections::BTreeSet::new();
    let mut files: Vec<_> = paths.iter().flat_map(|path| sessions_in(path)).collect();
    files.retain(|file| file.iter().all(|f| seen.insert(f.canonicalize().unwrap_or(f.clone()))));
    let traces: Vec<_> = files.iter().flatten().cloned().collect();
    let mut unmerged = None;
    if traces.len() == files.len() && are_machines(&traces) {
        match merge(&traces, overlays) {
            Ok(Imported { session, warnings, .. }) => {
                // No one file holds it, so none is read again in its place.
                let batch = Batch::one(Opened::new(session, Changes::new(), warnings), None);
                return Ok(Batch { paths: paths.into(), ..batch });
            }
            Err(error) => unmerged = Some(format!("The traces were not merged: {error}")),
        }
    }
    progress.expect(files.len());
    let how = Opening { checks_all: false, learns: true };
    let each = files.into_par_iter().filter(|_| !progress.is_cancelled()).map(|file| {
        let opened = file.and_then(|file| Ok((open_in_project(&file, overlays, how)?, Some(file))));
        progress.advance();
        opened.map_err(|error| error.to_string())
    });
    let (mut rest, errors): (Vec<_>, Vec<_>) = each.partition_map(|opened| match opened {
        Ok(opened) => rayon::iter::Either::Left(opened),
        Err(error) => rayon::iter::Either::Right(error),
    });
    if rest.is_empty() {
        return Err(errors.join("\n"));
    }
    let mut first = rest.remove(0);
    first.0.warnings.splice(..0, unmerged);
    Ok(Batch { first, rest, errors, paths: paths.into(), overlays: overlays.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of machines in each session that two traces open as.
    fn opened(machines: [&str; 2]) -> Vec<usize> {
        let folder = tempfile::tempdir().unwrap();
        for (file, machine) in ["a.jsonl", "b.jsonl"].into_iter().zip(machines) {
            let header =
                format!(r#"{{"type":"header","engine":"footwork","machine":"{machine}"}}"#);
            let frame = r#"{"type":"frame","time":1,"server_time":5,"actors":[]}"#;
            std::fs::write(folder.path().join(file), format!("{header}\n{frame}\n")).unwrap();
        }
        let batch = open_all(&[folder.path().into()], &[], &Progress::default()).unwrap();
        batch.into_files().map(|(opened, _)| opened.session.machines().len()).collect()
    }

    #[test]
    fn traces_are_merged_only_if_they_name_different_machines() {
        assert_eq!(opened(["server", "owner"]), [2]);
        assert_eq!(opened(["owner", "owner"]), [1, 1]);
    }
}
