//! `check`: the findings of sessions, scenarios and folders.

mod crowd_fixes;
mod files;
mod junit;
mod listing;
mod print;
mod shard;
mod summary;

use super::parquet::ParquetFlags;
use super::search::watched_within;
use super::{
    Force, GameFlag, Machine, Outcome, Overrides, Status, counted, report, report_error, warn,
};
use crate::files::json::write_json;
use crate::files::open::{Opened, open};
use crate::files::output::Kind;
use crate::files::parquet::ParquetFile;
use clap::Args;
use footwork_analysis::{Coverage, OrdinaryPlay, Progress, Review, attempts, review, seek_fixes};
use footwork_session::{AtomicFile, Error, Intent, Overlay, Result, Thresholds};
use listing::{Found, Listing};
use shard::Shard;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// The default of --fix-seconds for the text, which prints the fixes after the findings.
const FIX_SECONDS: u32 = 30;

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
    table: ParquetFlags,
    /// Judges by what --save-normal learnt, and not by each session alone
    #[arg(long, value_name = "FILE")]
    normal: Option<PathBuf>,
    /// Learns what is normal in the game from all these sessions, and writes it
    #[arg(long, value_name = "FILE")]
    save_normal: Option<PathBuf>,
    /// How long to seek fixes in crowds of over 300 units [default: 30, or 0 with --json or --parquet]
    #[arg(long, value_name = "N")]
    fix_seconds: Option<u32>,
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

/// What every file adds to.
struct Gathered {
    listing: Listing,
    table: Option<Result<ParquetFile>>,
    ordinary: OrdinaryPlay,
}

/// What every file is opened with.
struct Given {
    overlays: Vec<Overlay>,
    normal: Option<Arc<Thresholds>>,
}

impl Check {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let normal = self.normal.as_deref().map(Thresholds::read).transpose()?.map(Arc::new);
        let given = Given { overlays: self.overrides.overlays()?, normal };
        let files = self.files()?;
        self.outputs().into_iter().try_for_each(|(path, kind)| self.force.check(path, kind))?;
        self.game.game()?;
        let gathered = Mutex::new(Gathered {
            listing: Listing::new(self.all || self.json, files.len() > 1 && !self.json),
            table: self.table.create(print::table_columns())?.map(Ok),
            ordinary: OrdinaryPlay::default(),
        });
        let checked = files::in_parallel(&files, |index, (file, path)| Checked {
            file: file.clone(),
            results: path.clone().and_then(|path| self.check(index, &path, &given, &gathered)),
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
        let read = summary::read(&checked);
        self.account_for_skipped(&read)?;
        // Before the printing, which ends early if its reader does.
        let written = self.junit.as_deref().map_or(Ok(()), |path| {
            let xml = junit::report(&checked).map_err(|cause| Error::writing(path, cause))?;
            AtomicFile::write(path, &xml)
        });
        let Gathered { listing, table, ordinary } =
            gathered.into_inner().unwrap_or_else(PoisonError::into_inner);
        // With nothing read, what an earlier run wrote is worth more.
        let has_results = !read.is_empty() || checked.is_empty();
        let table = table.filter(|_| has_results).map_or(Ok(()), |table| table?.finish());
        let normal = self.save_normal.as_deref().filter(|_| has_results);
        let written = written
            .and(table)
            .and(normal.map_or(Ok(()), |path| write_json(path, &ordinary.thresholds())));
        let mut groups = listing.into_groups();
        let found = groups.iter().map(|group| group.count).sum();
        if self.json {
            summary::left_out(&checked).iter().for_each(|words| report("note", words));
            print::json(&groups, out)?;
        } else if has_results {
            print::text(&groups, out)?;
            summary::print(&checked, found, out)?;
        }
        written?;
        if self.follows_up() {
            let open = |index: usize| {
                let (opened, _) = self.open(&files[index].1.clone()?, &given)?;
                Ok((opened.session, opened.changes))
            };
            // A pipe cannot be read again.
            groups
                .iter_mut()
                .for_each(|group| group.members.retain(|it| Path::new(&*it.file).is_file()));
            crowd_fixes::follow_up(
                &mut groups,
                self.fix_seconds.unwrap_or(FIX_SECONDS),
                open,
                out,
            )?;
        }
        let has_bad_rule = read.iter().any(|it| !it.coverage.refused_rules.is_empty());
        Ok(match (read.len() < checked.len() || has_bad_rule, found == 0) {
            (true, _) => Status::Refused,
            (false, true) => Status::Fine,
            (false, false) => Status::Found,
        })
    }

    fn outputs(&self) -> [(Option<&Path>, Kind); 3] {
        [
            (self.junit.as_deref(), Kind::Junit),
            (self.table.parquet.as_deref(), Kind::Parquet),
            (self.save_normal.as_deref(), Kind::Normal),
        ]
    }

    /// Whether fixes in large crowds are printed after the findings. Other output needs them first.
    fn follows_up(&self) -> bool {
        !self.json
            && self.table.parquet.is_none()
            && (self.junit.is_none() || self.fix_seconds.is_none())
    }

    /// With the overlays, by index, that it has nothing for.
    fn open(&self, path: &Path, given: &Given) -> Result<(Opened, Vec<(usize, Error)>)> {
        let mut skipped: Vec<(usize, Error)> = Vec::new();
        let mut opened = loop {
            let kept = given.overlays.iter().enumerate();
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
        opened.session = self.machine.view(opened.session)?;
        if let normal @ Some(_) = given.normal.clone() {
            opened.session.set_intent(Intent { normal, ..opened.session.intent() });
        }
        self.game.attach(&opened.session, &opened.changes)?;
        Ok((opened, skipped))
    }

    /// Adds the findings of the file with this `index` to what is `gathered`.
    fn check(
        &self,
        index: usize,
        path: &Path,
        given: &Given,
        gathered: &Mutex<Gathered>,
    ) -> Result<Results> {
        let (Opened { session, changes, warnings, .. }, skipped) = self.open(path, given)?;
        let (settings, timeline) = (session.settings(), session.timeline());
        let Review { mut findings, habits, mut coverage } =
            review(&session, &changes, &Progress::default())?.unwrap_or_default();
        let (of_crowds, others): (Vec<_>, Vec<_>) =
            findings.iter_mut().partition(|it| it.awaits_crowd_fix());
        if self.all {
            seek_fixes(&session, &changes, others, &Progress::default())?;
        }
        if let Some(seconds @ 1..) =
            self.fix_seconds.filter(|_| !self.follows_up() && !of_crowds.is_empty())
        {
            watched_within(crowd_fixes::DOING, Duration::from_secs(seconds.into()), |progress| {
                seek_fixes(&session, &changes, of_crowds, progress)
            })?;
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
        let (origin, trace) =
            (self.table.origin(path, &session), session.trace().unwrap_or_default());
        let places = findings
            .iter()
            .map(|it| self.table.parquet.as_ref().and_then(|_| it.position(&session)));
        let places = Vec::from_iter(places);
        let mut gathered = gathered.lock().unwrap_or_else(PoisonError::into_inner);
        let Gathered { listing, table, ordinary } = &mut *gathered;
        ordinary.add(std::mem::take(&mut coverage.ordinary));
        for (rank, finding) in findings.into_iter().enumerate() {
            let (file, machine, who) =
                (file.clone(), machine.clone(), finding.who(&settings).into());
            let (times, level) =
                (finding.times(&timeline), trace.level_at(finding.frame).map(String::from));
            let found = Found { place: (index, rank), file, machine, level, who, times, finding };
            if let Some(Ok(rows)) = table {
                let mut row = origin.row(print::entry(&found), found.finding.frame, places[rank]);
                row["severity"] = found.finding.severity.into();
                row["state"] = found.finding.circumstances.state().into();
                if let Err(error) = rows.push_object(row) {
                    *table = Some(Err(error));
                }
            }
            listing.add(found);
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
