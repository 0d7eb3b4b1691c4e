//! Which files `check` takes, and how the threads share them.

use super::Check;
use crate::cli::report;
use crate::files::open::files_in;
use footwork_session::{Error, Result, is_parameter_file};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

impl Check {
    /// Each file's name and path; for a folder that cannot be walked, its name and the error. Every
    /// shard reports what is missing, since another machine may not miss it.
    pub(super) fn files(&self) -> Result<Vec<(String, Result<PathBuf>)>> {
        let mut files = Vec::new();
        for given in &self.sessions {
            let (name, mut is_empty) = (given.display().to_string(), true);
            for file in files_in(given) {
                let Ok(path) = &file else {
                    files.push((name.clone(), file));
                    is_empty = false;
                    continue;
                };
                self.outputs()
                    .into_iter()
                    .try_for_each(|(output, _)| self.overrides.protect(path, output))?;
                let is_own =
                    self.shard.is_none_or(|shard| shard.has(given, path) || !given.exists());
                if !is_own && !is_empty {
                    continue;
                }
                let is_session = path == given || !is_parameter_file(path);
                is_empty &= !is_session;
                if is_own && is_session {
                    files.push((path.display().to_string(), file));
                } else if is_own {
                    let why = "it has no actor with a position and no inputs";
                    report(
                        "note",
                        &format!("{}: passed over as a parameter file: {why}", path.display()),
                    );
                }
            }
            if is_empty {
                let error = Error::new(&name, "the folder holds no recording or scenario");
                files.push((name, Err(error)));
            }
        }
        Ok(files)
    }
}

/// In the order of `files`. A thread takes one file at a time, which bounds the sessions in memory;
/// under a parallel iterator, a thread that waits for its attempts would open further files.
pub(super) fn in_parallel<F: Sync, T: Send>(
    files: &[F],
    work: impl Fn(usize, &F) -> T + Sync,
) -> Vec<T> {
    let bar = ProgressBar::new(files.len() as u64);
    if let Ok(style) =
        ProgressStyle::with_template("Checking {wide_bar} {pos}/{len} files, {eta} left")
    {
        bar.set_style(style);
    }
    bar.tick();
    let next = AtomicUsize::new(0);
    let shares = rayon::broadcast(|_| {
        let run = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let done = work(index, files.get(index)?);
            bar.inc(1);
            Some((index, done))
        };
        std::iter::from_fn(run).collect::<Vec<_>>()
    });
    bar.finish_and_clear();
    let mut done: Vec<_> = shares.into_iter().flatten().collect();
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, done)| done).collect()
}
