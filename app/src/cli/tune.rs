//! `tune`: the values that mend the most attempts with the least change.

use super::{Failure, Outcome, Overrides, Status, counted, table, warn};
use crate::open::{Opened, is_scenario, open, sessions_in};
use crate::output;
use clap::Args;
use footwork_analysis::export::{self, Syntax};
use footwork_analysis::{Effect, Progress, Study, Tuned, Vary, Verdict};
use footwork_session::{
    Changes, Error, Overlay, Result, Scenario, changes_between, key, with_changes,
};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Finds the values that mend the most attempts with the least change
#[derive(Args)]
#[command(after_help = "\
Example:
  footwork tune playtests/ --vary style.default.max_approach_speed=600..1500 -o tuned.toml

Exit status: 0 every attempt ends sound; 1 some stay broken, and the file is still written; 2 input refused.")]
pub(super) struct Tune {
    /// Recordings, scenarios, and folders of them
    #[arg(required = true, value_name = "SESSION")]
    sessions: Vec<PathBuf>,
    /// A number to search, with its range; may repeat
    #[arg(long, required = true, value_name = "KEY=LO..HI")]
    vary: Vec<String>,
    /// The parameter file to write; it includes any --set and --params
    #[arg(short, long, value_name = "OUT.toml")]
    output: PathBuf,
    #[command(flatten)]
    overrides: Overrides,
}

impl Tune {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let varied = self.vary.iter().map(|text| text.parse()).collect::<Result<Vec<Vary>>>()?;
        let (study, base) = self.study()?;
        let tuned = watched(|progress| study.tune(&base, &varied, progress))?
            .ok_or_else(|| Failure::Other("the search was cancelled".into()))?;
        let json = crate::open::has_extension(&self.output, "json");
        let text = export::only(&tuned.changes, if json { Syntax::Json } else { Syntax::Toml })?;
        output::write(&self.output, text.as_bytes())?;
        print(out, &study, &tuned)?;
        writeln!(out, "\nWrote {}", self.output.display())?;
        Ok(if tuned.still_broken().next().is_some() { Status::Found } else { Status::Fine })
    }

    /// Every attempt, and what `--set` and `--params` ask for.
    fn study(&self) -> Result<(Study, Changes)> {
        let files = self.sessions.iter().flat_map(|path| sessions_in(path));
        let files = files.collect::<Result<Vec<_>>>()?;
        for file in &files {
            self.overrides.protect(file, Some(&self.output))?;
        }
        let overlays = self.overrides.overlays()?;
        let opened: Vec<_> = files.par_iter().map(|file| open(file, &overlays)).collect();
        let (mut sessions, mut base) = (Vec::new(), Changes::new());
        for (file, opened) in files.iter().zip(opened) {
            let opened = opened?;
            warn(&opened.warnings);
            base.extend(asked_for(file, &opened, &overlays)?);
            sessions.push(opened.session);
        }
        let study = Study::new(&sessions)?;
        if study.cases.is_empty() {
            let names: Vec<_> = self.sessions.iter().map(|p| p.display().to_string()).collect();
            return Err(Error::new(names.join(", "), "no attempts to tune on"));
        }
        Ok((study, base))
    }
}

/// The settings that `overlays` give this session, even those that it had anyway.
fn asked_for(file: &Path, opened: &Opened, overlays: &[Overlay]) -> Result<Changes> {
    let mut changes = opened.changes.clone();
    if overlays.is_empty() {
        return Ok(changes);
    }
    let settings = with_changes(&opened.session.settings(), &changes)?;
    // A scenario was simulated with them. It may not even be whole without.
    if is_scenario(file)
        && let Ok(plain) = Scenario::read(file, &[])
    {
        changes = changes_between(&plain.model.settings, &settings);
    }
    let values = settings.entries().into_iter().map(|entry| (key::of_entry(&entry), entry.value));
    changes.extend(values.filter(|(key, _)| overlays.iter().any(|overlay| overlay.sets(key))));
    Ok(changes)
}

/// Runs `work` under a progress bar, which shows only on a terminal.
fn watched<T>(work: impl FnOnce(&Progress) -> T) -> T {
    let style = ProgressStyle::with_template("Tuning {wide_bar} {percent}%");
    let bar = ProgressBar::new(1).with_style(style.unwrap_or(ProgressStyle::default_bar()));
    let (progress, (working, ended)) = (&Progress::default(), std::sync::mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let timeout = Err(std::sync::mpsc::RecvTimeoutError::Timeout);
            while ended.recv_timeout(Duration::from_millis(100)) == timeout {
                let (done, total) = progress.steps();
                bar.set_length(total.max(1) as u64);
                bar.set_position(done as u64);
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work(progress)
    })
}

fn print(out: &mut dyn Write, study: &Study, tuned: &Tuned) -> io::Result<()> {
    let values = tuned.values.iter().map(|value| {
        let (Vary { key, low, high }, [before, after]) = (&value.vary, value.shown());
        [key.clone(), format!("{low}..{high}"), before, after]
    });
    table::print(out, ["Setting", "Range", "Before", "After"], &values.collect::<Vec<_>>())?;
    writeln!(out)?;
    for (name, proof) in tuned.parts() {
        let [before, after] = proof.tallies();
        let (attempts, sound) = (counted(before.attempts, "attempt"), [before.sound, after.sound]);
        writeln!(
            out,
            "{name} {attempts}: {} sound before, {} after ({proof}); {} hit before, {} after",
            sound[0], sound[1], before.hits, after.hits
        )?;
    }
    for hidden in &tuned.hidden {
        writeln!(out, "\n{hidden}")?;
    }
    let broken = tuned.still_broken().count();
    if broken > 0 {
        writeln!(out, "\nStill broken: {}", counted(broken, "attempt"))?;
    }
    for (row, held_back) in tuned.still_broken() {
        let Verdict::Faulty { symptom, cause, message, .. } = &row.after.verdict else { continue };
        let trial = &study.cases[row.case].0;
        let (file, attempt) = (trial.session().name(), trial.attempt());
        let actor = trial.recorded().model.settings.actor_name(attempt.actor);
        let held_back = if held_back { ", held back" } else { "" };
        let was = if row.effect() == Effect::Breaks { ", was sound" } else { "" };
        writeln!(
            out,
            "{file}, frame {}, {actor}: {symptom} ({cause}){held_back}{was}\n  {message}",
            attempt.start_frame
        )?;
    }
    Ok(())
}
