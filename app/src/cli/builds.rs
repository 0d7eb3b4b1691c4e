//! `compare`: whether a new build is worse than an old one.

use super::{Machine, Outcome, Overrides, Status, counted, terminal, warn};
use crate::files::playtests::Build;
use footwork_analysis::Progress;
use footwork_analysis::builds::{GroupChange, Metric, MoveChange, Report, compare};
use footwork_analysis::words::title;
use serde_json::{Value as Json, json};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// Says whether a new build is worse than an old one, from playtests that share no inputs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  footwork compare playtests/monday playtests/tuesday\n\n\
Exit status: 1 if NEW has a new or more frequent fault, or a lower hit rate; otherwise 0.")]
pub(super) struct Compare {
    /// The old build's recording, trace or scenario, or a folder of them
    old: PathBuf,
    /// The new build's
    new: PathBuf,
    /// Prints the changes as JSON
    #[arg(long)]
    json: bool,
    /// Also exits with 1 if a move's speed, reach or jump height has changed
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    overrides: Overrides,
}

impl Compare {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let (overlays, machine) = (self.overrides.overlays()?, self.machine.machine.as_deref());
        let read = |path: &Path| {
            let build = Build::read(path, &overlays, machine, &Progress::default())?;
            footwork_session::Result::Ok(build.unwrap_or_default())
        };
        let builds = [read(&self.old)?, read(&self.new)?];
        builds.iter().for_each(|build| warn(&build.warnings));
        let report = compare(&builds[0].playtests, &builds[1].playtests);
        let printed = match self.json {
            true => terminal::json(out, &to_json(&report, &builds)),
            false => print(out, &report, &builds),
        };
        // A reader that stops early, such as `head`, must not turn a regression into a pass.
        match printed.and_then(|()| out.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => return Err(error.into()),
            _ => {}
        }
        let is_retuned = self.strict && report.moves.iter().any(|it| it.metric != Metric::HitRate);
        Ok(if report.regressions() > 0 || is_retuned { Status::Found } else { Status::Fine })
    }
}

fn file_of(change: &GroupChange, builds: &[Build; 2]) -> String {
    builds[usize::from(change.trend.is_worse())].files[change.worst.0].display().to_string()
}

fn print(out: &mut dyn Write, report: &Report, builds: &[Build; 2]) -> io::Result<()> {
    for change in &report.groups {
        let (trend, worst) = (title(change.trend.key()), &change.worst.1);
        writeln!(out, "{trend}: {}", change.group)?;
        writeln!(out, "  {}", change.message())?;
        writeln!(out, "  The worst is in {}, frame {}", file_of(change, builds), worst.frame)?;
        writeln!(out, "    {}", worst.message)?;
        writeln!(out)?;
    }
    for change in &report.moves {
        writeln!(out, "{}: {}", change.trend(), change.subject())?;
        writeln!(out, "  {}", change.message())?;
        writeln!(out)?;
    }
    if !report.undecided.is_empty() {
        writeln!(out, "Only in one build, but too seldom to tell from chance:")?;
        for change in &report.undecided {
            writeln!(out, "  {}: {}", change.group, change.message())?;
        }
        writeln!(out)?;
    }
    let [old, new] = report.examined();
    writeln!(out, "Old: {old}.")?;
    writeln!(out, "New: {new}.")?;
    writeln!(out, "Compared {} of moves.", counted(report.measures, "measure"))?;
    report.left_out.iter().try_for_each(|words| writeln!(out, "Not compared: {words}."))?;
    writeln!(out, "{}", report.verdict())
}

fn to_json(report: &Report, builds: &[Build; 2]) -> Json {
    let group = |change: &GroupChange| {
        let side =
            |build: usize| json!({"count": change.counts[build], "out_of": change.out_of[build]});
        let worst = &change.worst.1;
        json!({
            "group": change.group,
            "symptom": worst.symptom,
            "cause": worst.cause,
            "change": change.trend.key(),
            "worse": change.trend.is_worse(),
            "habit": change.habit,
            "per": if change.is_per_attempt { "attempt" } else { "actor_minute" },
            "old": side(0),
            "new": side(1),
            "p": change.p,
            "message": change.message(),
            "file": file_of(change, builds),
            "frame": worst.frame,
        })
    };
    let undecided = |change| {
        let mut entry = group(change);
        entry["worse"] = false.into();
        entry
    };
    let of_move = |change: &MoveChange| {
        let side =
            |build: usize| json!({"value": change.values[build], "count": change.counts[build]});
        json!({
            "move": change.name,
            "by": change.by.as_deref(),
            "measure": change.metric.key(),
            "worse": change.is_worse(),
            "old": side(0),
            "new": side(1),
            "p": change.p,
            "message": change.message(),
        })
    };
    let build = |at: usize| {
        let coverage = &report.coverage[at];
        json!({
            "files": Vec::from_iter(builds[at].files.iter().map(|file| file.display().to_string())),
            "actors": coverage.actors,
            "actor_seconds": coverage.actor_seconds,
            "attempts": coverage.attempts,
        })
    };
    json!({
        "worse": report.regressions() > 0,
        "groups": Vec::from_iter(report.groups.iter().map(group)),
        "moves": Vec::from_iter(report.moves.iter().map(of_move)),
        "undecided": Vec::from_iter(report.undecided.iter().map(undecided)),
        "not_compared": report.left_out,
        "old": build(0),
        "new": build(1),
    })
}
