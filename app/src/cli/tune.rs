//! `tune`: the values that mend the most attempts with the least change.

use super::search::{SearchArgs, print_values};
use super::{Outcome, Status, counted};
use clap::Args;
use footwork_analysis::{Effect, Study, Tuned, Verdict};
use std::io::{self, Write};

/// Finds the values that mend the most attempts with the least change
#[derive(Args)]
#[command(after_help = "\
Example:
  footwork tune playtests/ --vary style.default.max_approach_speed=600..1500 -o tuned.toml

Exit status: 0 every attempt ends sound; 1 some stay broken, and the file is still written; 2 input refused.")]
pub(super) struct Tune {
    #[command(flatten)]
    search: SearchArgs,
}

impl Tune {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let (study, tuned) = self.search.run("tune", "Tuning", Study::tune, |_| Ok(()))?;
        let wrote = self.search.write(&tuned.changes)?;
        print(out, &study, &tuned)?;
        writeln!(out, "\n{wrote}")?;
        Ok(if tuned.still_broken().next().is_some() { Status::Found } else { Status::Fine })
    }
}

fn print(out: &mut dyn Write, study: &Study, tuned: &Tuned) -> io::Result<()> {
    print_values(out, &tuned.values)?;
    for (name, proof) in tuned.parts() {
        let [before, after] = proof.tallies();
        let (attempts, sound) = (counted(before.attempts, "attempt"), [before.sound, after.sound]);
        let attacks = proof.rows.iter().any(|row| row.before.outcome.attack().is_some());
        let hits = if attacks {
            format!("; {} hit before, {} after", before.hits, after.hits)
        } else {
            String::new()
        };
        writeln!(
            out,
            "{name} {attempts}: {} sound before, {} after ({proof}){hits}",
            sound[0], sound[1]
        )?;
    }
    if let Some(left_out) = tuned.left_out() {
        writeln!(out, "\n{left_out}")?;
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
