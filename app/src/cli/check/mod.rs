//! `check`: the findings of sessions, scenarios and folders.

mod junit;
mod print;
mod shard;

use super::{
    Force, GameFlag, Machine, Outcome, Overrides, Status, counted, report, report_error, warn,
};
use crate::files::open::{Opened, files_in, open};
use crate::files::output::Kind;
use clap::Args;
use footwork_analysis::{Coverage, Progress, Review, attempts, review};
use footwork_session::AtomicFile;
use footwork_session::{Error, Overlay, Result, is_parameter_file};
use indicatif::{ProgressBar, ProgressStyle};
use print::{Found, Listing};
use shard::Shard;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// Lists what went wrong, worst first; on a recording, --set and --params are tried as a what-if
#[derive(Args)]
#[command(after_help = "Example:\n  footwork check playtests/ --junit findings.xml")]
pub(super) struct Check {
    /// Recordings, scenarios, and folders of them
    #[arg(required = true, value_name = "SESSION")]
    sessions: Vec<PathBuf>,
    /// Prints a JSON list of every finding
    #[arg(long)]
    json: bool,
    /// Lists every finding of a group, and not only its worst three; in a long session, seeks a fix for every walk
    #[arg(long)]
    all: bool,
    /// Also writes a JUnit report for a build server
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Checks only part I of N of the files, from 1; the split is the same on every machine
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    game: GameFlag,
    #[command(flatten)]
    overrides: Overrides,
}

/// A file, and its results or why it was refused.
struct Checked {
    file: String,
    results: Result<Results>,
}

/// All that is kept of a session once it is checked, but for the findings that will be listed.
struct Results {
    /// Empty without --junit.
    cases: Vec<junit::TestCase>,
    /// Their names.
    habits: Vec<String>,
    learnt: Vec<String>,
    coverage: Coverage,
    warnings: Vec<String>,
    /// The overlays, by index, that are about something that it does not have.
    skipped: Vec<(usize, Error)>,
}

impl Check {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let overlays = self.overrides.overlays()?;
        let listing = Mutex::new(Listing::new(self.all || self.json));
        let files = self.files()?;
        self.force.check(self.junit.as_deref(), Kind::Junit)?;
        self.game.game()?;
        let checked = in_parallel(&files, |index, (file, path)| Checked {
            file: file.clone(),
            results: path.clone().and_then(|path| self.check(index, &path, &overlays, &listing)),
        });
        self.game.check()?;
        for each in &checked {
            match &each.results {
                Ok(Results { warnings, coverage, .. }) => {
                    warn(warnings);
                    coverage.rule_notes.iter().for_each(|note| report("note", note));
                    coverage.refused_rules.iter().for_each(|error| report_error(error));
                }
                Err(error) => report_error(error),
            }
        }
        let read: Vec<_> = checked.iter().filter_map(|each| each.results.as_ref().ok()).collect();
        self.account_for_skipped(&read)?;
        // Before the printing, which ends early if its reader does.
        let written = self.junit.as_deref().map_or(Ok(()), |path| {
            let xml = junit::report(&checked).map_err(|cause| Error::writing(path, cause))?;
            AtomicFile::write(path, &xml)
        });
        let listing = listing.into_inner().unwrap_or_else(PoisonError::into_inner);
        let found = listing.count();
        let left_out = checked.iter().filter_map(|each| {
            let parts = &each.results.as_ref().ok()?.coverage.left_out;
            (!parts.is_empty())
                .then(|| format!("Not examined in {}: {}.", each.file, parts.join("; ")))
        });
        let replays = read.iter().map(|it| [it.coverage.matched, it.coverage.replayed]);
        let [matched, replayed] = replays.fold([0, 0], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
        let replays = (replayed > 0).then(|| {
            let rest = match matched < replayed {
                true => {
                    " The others have no what-if; `footwork verify --game` lists where replays differ."
                }
                false => "",
            };
            format!(
                "The game replayed {matched} of {} as recorded.{rest}",
                counted(replayed, "attempt")
            )
        });
        let left_out = replays.into_iter().chain(left_out);
        if self.json {
            left_out.for_each(|words| report("note", &words));
            listing.json(out)?;
        } else if !read.is_empty() || checked.is_empty() {
            listing.text(out)?;
            let (findings, sessions) = (counted(found, "finding"), counted(read.len(), "session"));
            let habits = BTreeSet::from_iter(read.iter().flat_map(|results| &results.habits));
            if !habits.is_empty() {
                let names = Vec::from_iter(habits.into_iter().map(String::as_str)).join(", ");
                writeln!(
                    out,
                    "Left out as by design: {names}. `footwork habits` gives the evidence."
                )?;
            }
            let learnt = BTreeSet::from_iter(read.iter().flat_map(|results| &results.learnt));
            if !learnt.is_empty() {
                let names = Vec::from_iter(learnt.into_iter().map(String::as_str)).join(", ");
                writeln!(
                    out,
                    "Learnt from the trace: {names}. `footwork learn` gives the evidence."
                )?;
            }
            let mut all = Coverage::default();
            for Results { coverage, .. } in &read {
                all.attempts += coverage.attempts;
                all.actors += coverage.actors;
                all.actor_seconds += coverage.actor_seconds;
            }
            if found == 0 || all.actors > 0 {
                writeln!(out, "Examined {}.", all.examined())?;
            }
            left_out.into_iter().try_for_each(|words| writeln!(out, "{words}"))?;
            writeln!(out, "{findings} in {sessions}")?;
        }
        written?;
        let has_bad_rule = read.iter().any(|it| !it.coverage.refused_rules.is_empty());
        Ok(match (read.len() < checked.len() || has_bad_rule, found == 0) {
            (true, _) => Status::Refused,
            (false, true) => Status::Fine,
            (false, false) => Status::Found,
        })
    }

    /// Each file's name and path; for a folder that cannot be walked, its name and the error. Every
    /// shard reports what is missing, since another machine may not miss it.
    fn files(&self) -> Result<Vec<(String, Result<PathBuf>)>> {
        let mut files = Vec::new();
        for given in &self.sessions {
            let (name, mut is_empty) = (given.display().to_string(), true);
            for file in files_in(given) {
                let Ok(path) = &file else {
                    files.push((name.clone(), file));
                    is_empty = false;
                    continue;
                };
                self.overrides.protect(path, self.junit.as_deref())?;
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

    /// Adds the findings of the file with this `index` to `listing`.
    fn check(
        &self,
        index: usize,
        path: &Path,
        overlays: &[Overlay],
        listing: &Mutex<Listing>,
    ) -> Result<Results> {
        let mut skipped: Vec<(usize, Error)> = Vec::new();
        let Opened { session, changes, warnings, .. } = loop {
            let kept = overlays.iter().enumerate();
            let kept: Vec<_> = kept.filter(|(i, _)| skipped.iter().all(|(s, _)| s != i)).collect();
            let laid: Vec<_> = kept.iter().map(|&(_, overlay)| overlay.clone()).collect();
            match open(path, &laid) {
                Ok(opened) => break opened,
                Err(error) => match kept.iter().find(|(_, overlay)| overlay.is_unmatched(&error)) {
                    Some(&(index, _)) => skipped.push((index, error)),
                    None => return Err(error),
                },
            }
        };
        let session = self.machine.view(session)?;
        self.game.attach(&session, &changes)?;
        let (settings, timeline) = (session.settings(), session.timeline());
        let Review { mut findings, habits, coverage } =
            review(&session, &changes, &Progress::default())?.unwrap_or_default();
        if self.all {
            footwork_analysis::seek_fixes(&session, &changes, &mut findings)?;
        }
        if coverage.is_blind && findings.is_empty() {
            let reasons = coverage.left_out.join("; ");
            return Err(Error::new(
                path.display(),
                format!("most of it cannot be examined: {reasons}"),
            ));
        }
        let cases = match self.junit {
            Some(_) => junit::cases(&attempts(&session), &findings, &settings),
            None => Vec::new(),
        };
        let (file, machine): (Arc<str>, Arc<str>) =
            (path.display().to_string().into(), (&*session.header().machine).into());
        let mut listing = listing.lock().unwrap_or_else(PoisonError::into_inner);
        for (rank, finding) in findings.into_iter().enumerate() {
            let (file, machine, who) =
                (file.clone(), machine.clone(), finding.who(&settings).into());
            let times = finding.times(&timeline);
            listing.add(Found { place: (index, rank), file, machine, who, times, finding });
        }
        Ok(Results {
            cases,
            habits: habits.into_iter().map(|habit| habit.name).collect(),
            learnt: session.learnt(),
            coverage,
            warnings,
            skipped,
        })
    }

    /// A `--set` that fits some sessions is noted. One that fits none is a slip, unless other shards
    /// may have them.
    fn account_for_skipped(&self, read: &[&Results]) -> Result<()> {
        for (index, text) in (self.overrides.params.len()..).zip(&self.overrides.set) {
            let all = read.iter().flat_map(|results| &results.skipped);
            let skips: Vec<_> = all.filter(|(skipped, _)| *skipped == index).collect();
            let Some((_, error)) = skips.first() else { continue };
            let (taken, sessions) = (read.len() - skips.len(), counted(read.len(), "session"));
            if taken == 0 && self.shard.is_none() {
                return Err(error.clone());
            }
            let note = format!(
                "--set {text} applies to {taken} of {sessions}; the rest lack what it names"
            );
            report("note", &note);
        }
        Ok(())
    }
}

/// In the order of `files`. A thread takes one file at a time, which bounds the sessions in memory;
/// under a parallel iterator, a thread that waits for its attempts would open further files.
fn in_parallel<F: Sync, T: Send>(files: &[F], work: impl Fn(usize, &F) -> T + Sync) -> Vec<T> {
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
