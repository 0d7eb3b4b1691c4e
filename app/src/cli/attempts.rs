//! `attempts`: everything that was tried, with its outcome.

use super::{Machine, Outcome, Overrides, Status, table};
use crate::open::Opened;
use clap::Args;
use footwork_analysis::words::whole;
use footwork_analysis::{AttackOutcome, Attempt, Trial, attempts};
use footwork_session::{Changes, Result, Session};
use footwork_sim::Settings;
use rayon::prelude::*;
use serde_json::{Value as Json, json};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

/// Lists every attack with its outcome; on a recording, --set and --params give the what-ifs'
#[derive(Args)]
#[command(after_help = "Example:\n  footwork attempts duel.mcap --json")]
pub(super) struct Attempts {
    /// A recording, or a scenario to simulate
    session: PathBuf,
    /// Prints a JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) type Row = (Attempt, footwork_analysis::Outcome);

impl Attempts {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let Opened { session, changes, .. } = self.overrides.open(&self.session)?;
        self.machine.check(&session)?;
        let rows = takes(&session, &changes)?;
        if self.json {
            writeln!(out, "{:#}", rows.iter().map(|row| to_json(row, &session)).collect::<Json>())?;
        } else if rows.is_empty() {
            writeln!(out, "{}: no attempts", session.name())?;
        } else {
            print_table(&rows, &session.settings(), out)?;
        }
        Ok(Status::Fine)
    }
}

/// Each attempt as recorded or, if there are `changes`, as their what-if.
pub(super) fn takes(session: &Arc<Session>, changes: &Changes) -> Result<Vec<Row>> {
    let rows = attempts(session).into_par_iter().map(|attempt| {
        let outcome = Trial::new(session, &attempt)?.take(changes)?.outcome();
        Ok((attempt, outcome))
    });
    rows.collect()
}

fn to_json((attempt, outcome): &Row, session: &Session) -> Json {
    let footwork_analysis::Outcome::Attack(attack) = outcome;
    let settings = session.settings();
    let name = |actor: Option<usize>| actor.map(|actor| settings.actor_name(actor));
    let AttackOutcome { stop_distance, swing, .. } = *attack;
    // To a millionth of a centimetre, which hides the noise of sums.
    let tidy = |length: Option<f64>| length.map(|length| (length * 1e6).round() / 1e6 + 0.0);
    let mut json = json!({
        "kind": "attack",
        "actor": settings.actor_name(attempt.actor),
        "machine": session.header().machine,
        "start_frame": attempt.start_frame,
        "end_frame": attempt.end_frame,
        "move": attack.move_name,
        "style": attack.style,
        "target": name(attack.target),
        "meant_for": name(attack.meant_for),
        "stop_distance": stop_distance.map(|(_, distance)| distance),
        "stop_distance_source": stop_distance.map(|(source, _)| source.key()),
        "swing_frame": swing.map(|swing| swing.frame),
        "gap_at_swing": tidy(swing.and_then(|swing| swing.gap)),
        "travelled": tidy(Some(attack.travelled)),
        "hit": attack.hit_is_known.then_some(attack.hit),
        "interrupted": attack.interrupted,
    });
    if session.trace().is_some() {
        json["model_error"] = tidy(attack.model_error).into();
    }
    json
}

pub(super) fn print_table(
    rows: &[Row],
    settings: &Settings,
    out: &mut dyn Write,
) -> io::Result<()> {
    let rows = rows.iter().map(|(attempt, footwork_analysis::Outcome::Attack(attack))| {
        let or_dash = |text: Option<String>| text.unwrap_or_else(|| "-".into());
        [
            attempt.start_frame.to_string(),
            settings.actor_name(attempt.actor).into(),
            attack.move_name.to_string(),
            or_dash(attack.meant_for.map(|enemy| settings.actor_name(enemy).into())),
            or_dash(
                attack
                    .stop_distance
                    .map(|(source, cm)| format!("{} ({})", whole(cm), source.label())),
            ),
            whole(attack.travelled),
            or_dash(attack.swing.and_then(|swing| swing.gap).map(whole)),
            attack.verdict().into(),
            attack.model_error.map(whole).unwrap_or_default(),
        ]
    });
    let rows: Vec<_> = rows.collect();
    let error = if rows.iter().any(|[.., error]| !error.is_empty()) { "model error" } else { "" };
    let heading = [
        "frame",
        "actor",
        "move",
        "enemy",
        "stop distance",
        "travel",
        "gap at swing",
        "outcome",
        error,
    ];
    table::print(out, heading, &rows)
}
