//! `run` and `replay`: the commands that make a session.

use super::cast::roster;
use super::{Failure, Force, Outcome, Overrides, Status, attempts, counted, report, warn};
use crate::files::inputs;
use crate::files::open::scenario_at;
use crate::files::output::Kind;
use crate::interrupt;
use clap::Args;
use footwork_analysis::words::{cast_size, rounded};
use footwork_analysis::{Progress, review};
use footwork_session::{Changes, Error, Session, is_recording, replay_while};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

/// A summary lists the attempts up to this many.
const LISTED_ATTEMPTS: usize = 20;

/// Simulates a scenario, prints a summary, and records if asked
#[derive(Args)]
#[command(
    after_help = "Example:\n  footwork run duel.toml --set style.default.stop_distance=100 -o duel.mcap"
)]
pub(super) struct Run {
    scenario: PathBuf,
    /// The recording to write
    #[arg(short, long, value_name = "OUT.mcap")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    overrides: Overrides,
}

impl Run {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        if is_recording(&self.scenario) {
            let cause =
                "is a recording, not a scenario; `footwork replay` simulates its inputs again";
            return Err(Error::new(self.scenario.display(), cause).into());
        }
        self.overrides.protect_files(
            || [inputs::of_settings, inputs::of_session].map(|of| of(&self.scenario)).concat(),
            self.output.as_deref(),
        )?;
        self.force.check(self.output.as_deref(), Kind::Recording)?;
        let scenario = scenario_at(&self.scenario, &self.overrides.overlays()?)?;
        warn(&scenario.warnings);
        let deferred = self.output.is_some().then(|| interrupt::defer(|| ()));
        let mut simulation = scenario.start(self.output.as_deref())?;
        while !interrupt::has_come() && scenario.advance(&mut simulation)? {}
        let session = simulation.finish()?;
        drop(deferred);
        conclude(&session, out)
    }
}

/// Simulates a session's recorded inputs again
#[derive(Args)]
#[command(after_help = "Example:\n  footwork replay duel.mcap --params tuned.toml -o tuned.mcap")]
pub(super) struct Replay {
    session: PathBuf,
    /// The recording to write
    #[arg(short, long, value_name = "OUT.mcap")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    overrides: Overrides,
}

impl Replay {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        self.overrides.protect(&self.session, Some(&self.output))?;
        self.force.check(Some(&self.output), Kind::Recording)?;
        let overlays = self.overrides.overlays()?;
        let session = Overrides::default().open_as_recorded(&self.session)?.session;
        let mut warnings = Vec::new();
        let (deferred, goes_on) = (interrupt::defer(|| ()), || !interrupt::has_come());
        let replayed =
            replay_while(&session, &overlays, Some(&self.output), &mut warnings, goes_on);
        drop(deferred);
        warn(&warnings);
        conclude(&replayed?, out)
    }
}

fn conclude(session: &Arc<Session>, out: &mut dyn Write) -> Outcome {
    if interrupt::has_come() {
        let last = *session.timeline().frames().end();
        report("interrupted", &format!("{} ends at frame {last}", session.name()));
        return Ok(Status::Interrupted);
    }
    summarise(session, out)?;
    Ok(Status::Fine)
}

pub(super) fn summarise(session: &Arc<Session>, out: &mut dyn Write) -> Result<(), Failure> {
    let timeline = session.timeline();
    let count = footwork_analysis::attempts(session).len();
    let findings =
        review(session, &Changes::new(), &Progress::default())?.unwrap_or_default().findings;
    writeln!(
        out,
        "{}: {} s, frames {} to {}, {}, {}, {}",
        session.name(),
        rounded(timeline.seconds(), 3),
        timeline.frames().start(),
        timeline.frames().end(),
        cast_size(session.settings().actors.len(), roster(session)?.len()).join(", "),
        counted(count, "attempt"),
        counted(findings.len(), "finding"),
    )?;
    if (1..=LISTED_ATTEMPTS).contains(&count) {
        let runs = attempts::runs(session, &Changes::new())?;
        attempts::print_table(&runs, &session.settings(), out)?;
    }
    if let Some(worst) = findings.first() {
        writeln!(
            out,
            "Worst finding, frame {}: {} ({}): {}",
            worst.frame, worst.symptom, worst.cause, worst.message
        )?;
    }
    Ok(())
}
