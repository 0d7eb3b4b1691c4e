//! `attempts --lag`: the round trip at which each attack and jump starts to fail.

use super::{Outcome, Status, table};
use footwork_analysis::{Attempt, AttemptKind, LagSweep, Progress, Trial, Verdict, attempts};
use footwork_session::{Changes, Session};
use serde_json::{Value as Json, json};
use std::io::Write;
use std::sync::Arc;

pub(super) fn run(
    session: &Arc<Session>,
    changes: &Changes,
    json: bool,
    out: &mut dyn Write,
) -> Outcome {
    let mut sweeps = Vec::new();
    for attempt in attempts(session) {
        if matches!(attempt.kind, AttemptKind::Attack | AttemptKind::Traversal) {
            let sweep = Trial::new(session, &attempt)?.lag_sweep(changes, &Progress::default())?;
            sweeps.extend(sweep.map(|sweep| (attempt, sweep)));
        }
    }
    if json {
        super::terminal::json(
            out,
            &sweeps.iter().map(|each| to_json(each, session)).collect::<Json>(),
        )?;
    } else if sweeps.is_empty() {
        writeln!(out, "{}: no attacks or jumps", session.name())?;
    } else {
        let rows: Vec<_> = sweeps.iter().map(|each| row(each, session)).collect();
        table::print(out, ["frame", "actor", "attempt", "fails from", "with"], &rows)?;
    }
    Ok(Status::Fine)
}

fn row((attempt, sweep): &(Attempt, LagSweep), session: &Session) -> [String; 5] {
    let (from, with) = match sweep.first_failure() {
        Some((ms, Verdict::Faulty { symptom, cause, .. })) => {
            (format!("{ms} ms"), format!("{symptom} ({cause})"))
        }
        _ => ("-".into(), "sound throughout".into()),
    };
    let actor = session.settings().actor_name(attempt.actor).into();
    [attempt.start_frame.to_string(), actor, attempt.label.to_string(), from, with]
}

fn to_json((attempt, sweep): &(Attempt, LagSweep), session: &Session) -> Json {
    let steps = sweep.steps.iter().map(|(ms, verdict)| {
        let (symptom, cause, message) = match verdict {
            Verdict::Sound => (None, None, None),
            Verdict::Faulty { symptom, cause, message, .. } => {
                (Some(symptom), Some(cause), Some(message))
            }
        };
        json!({ "round_trip_ms": ms, "symptom": symptom, "cause": cause, "message": message })
    });
    json!({
        "kind": attempt.kind.key(),
        "actor": session.settings().actor_name(attempt.actor),
        "machine": session.header().machine,
        "start_frame": attempt.start_frame,
        "fails_from_ms": sweep.first_failure().map(|(ms, _)| ms),
        "steps": steps.collect::<Json>(),
    })
}
