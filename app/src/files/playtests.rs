//! Reads the playtests of one build, for a comparison with another.

use super::open::{Opened, has_extension, open, sessions_in};
use footwork_analysis::Progress;
use footwork_analysis::builds::Playtest;
use footwork_analysis::words::counted;
use footwork_session::{Overlay, Result};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Build {
    pub playtests: Vec<Playtest>,
    /// The file of each.
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Build {
    /// A session or a folder of them, seen from `machine`. It fails if any cannot be read, since
    /// a part of a build would hide the faults of the rest. None if it was cancelled.
    pub(crate) fn read(
        path: &Path,
        overlays: &[Overlay],
        machine: Option<&str>,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let mut build = Self::default();
        build.find_files(path)?;
        progress.expect(build.files.len());
        // A few at a time, which bounds the sessions in memory.
        for files in build.files.chunks(rayon::current_num_threads()) {
            let each = files.par_iter().map(|file| {
                let Opened { session, changes, warnings, .. } = open(file, overlays)?;
                let session = machine.map_or(Ok(session.clone()), |machine| session.on(machine))?;
                let playtest = Playtest::of(&session, &changes, progress)?;
                progress.advance();
                Ok((playtest, warnings))
            });
            for read in each.collect::<Vec<Result<_>>>() {
                let (Some(playtest), warnings) = read? else { return Ok(None) };
                build.playtests.push(playtest);
                build.warnings.extend(warnings);
            }
        }
        Ok(Some(build))
    }

    /// Those that `check` takes. A folder that has only tables is taken to hold traces.
    fn find_files(&mut self, path: &Path) -> Result<()> {
        let entries = walkdir::WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
        let tables = entries.flatten().map(walkdir::DirEntry::into_path);
        let mut tables =
            Vec::from_iter(tables.filter(|it| has_extension(it, "csv") && it.is_file()));
        match sessions_in(path).into_iter().collect::<Result<Vec<_>>>() {
            Ok(files) => self.files = files,
            Err(_) if !tables.is_empty() && is_readable(path) => {
                self.files = std::mem::take(&mut tables)
            }
            Err(error) => return Err(error),
        }
        tables.retain(|table| !self.files.contains(table));
        if !tables.is_empty() {
            let (folder, files) = (path.display(), counted(tables.len(), "CSV file"));
            let why = "no footwork.toml has an [import] table for them";
            self.warnings.push(format!("{folder}: {files} passed over, since {why}"));
        }
        Ok(())
    }
}

fn is_readable(folder: &Path) -> bool {
    walkdir::WalkDir::new(folder).into_iter().all(|entry| entry.is_ok())
}
