//! `attempts`: everything that was tried, with its outcome.

use super::parquet::{ParquetFlags, columns};
use super::{Force, Machine, Outcome, Overrides, Status, table};
use crate::files::open::Opened;
use crate::files::parquet::ColumnType::{self, Flag, Integer, Number, Text};
use clap::Args;
use footwork_analysis::OrderOutcome;
use footwork_analysis::words::{rounded, whole};
use footwork_analysis::{AttackOutcome, Attempt, AttemptKind, TraversalOutcome, Trial, attempts};
use footwork_session::{Changes, Result, Session};
use footwork_sim::Settings;
use rayon::prelude::*;
use serde_json::{Value as Json, json};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

/// Lists every attack, traversal, order and stretch of walking with its outcome; on a recording, --set and --params give the what-ifs'
#[derive(Args)]
#[command(
    after_help = "Examples:\n  footwork attempts duel.mcap --json\n  footwork attempts duel.mcap --lag --set network.loss=0.1"
)]
pub(super) struct Attempts {
    /// A recording, or a scenario to simulate
    session: PathBuf,
    /// Prints a JSON list
    #[arg(long)]
    json: bool,
    /// Plays each attack and jump at round trips of 0 to 400 ms, and lists where it starts to fail
    #[arg(long, conflicts_with = "parquet")]
    lag: bool,
    #[command(flatten)]
    table: ParquetFlags,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    game: super::GameFlag,
    #[command(flatten)]
    overrides: Overrides,
}

pub(super) type Row = (Attempt, footwork_analysis::Outcome);

impl Attempts {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        self.table.protect(&self.session, &self.overrides, &self.force)?;
        let Opened { session, changes, .. } = self.overrides.open(&self.session)?;
        let session = self.machine.view(session)?;
        self.game.attach(&session, &changes)?;
        if self.lag {
            return super::lag::run(&session, &changes, self.json, out);
        }
        let rows = runs(&session, &changes)?;
        if let Some(mut table) = self.table.create(table_columns())? {
            let (origin, timeline) =
                (self.table.origin(&self.session, &session), session.timeline());
            for row @ (Attempt { actor, start_frame, .. }, _) in &rows {
                let frame = session.frame(*start_frame)?;
                let place = frame.actors.get(*actor).map(|sample| sample.position);
                for mut entry in to_json(row, &session) {
                    entry["time"] =
                        tidy(Some(frame.time - timeline.time_of(*timeline.frames().start())))
                            .into();
                    table.push_object(origin.row(entry, *start_frame, place))?;
                }
            }
            table.finish()?;
        }
        if self.json {
            super::terminal::json(
                out,
                &rows.iter().flat_map(|row| to_json(row, &session)).collect::<Json>(),
            )?;
        } else if rows.is_empty() {
            writeln!(out, "{}: no attempts", session.name())?;
        } else if self.table.parquet.is_none() {
            print_table(&rows, &session.settings(), out)?;
        }
        Ok(Status::Fine)
    }
}

/// The keys of every kind of attempt, so that the files of all sessions have one schema.
fn table_columns() -> impl Iterator<Item = (&'static str, ColumnType)> {
    let texts = "move style target meant_for stop_distance_source action reason montage group_name \
                 task outcome status failure";
    let numbers = "stop_distance gap_at_swing travelled height depth width start_time play_rate \
                   warp_error worst_slide travel off_goal path_length distance_left model_error \
                   goal_x goal_y goal_z slot_x slot_y slot_z at_x at_y at_z";
    columns("kind actor", Text)
        .chain(columns("start_frame end_frame", Integer))
        .chain(columns("time x y z", Number))
        .chain(columns(texts, Text))
        .chain(columns(numbers, Number))
        .chain(columns("swing_frame tries steps handle", Integer))
        .chain(columns("hit interrupted", Flag))
}

/// Each attempt as recorded or, if there are `changes`, as their what-if.
pub(super) fn runs(session: &Arc<Session>, changes: &Changes) -> Result<Vec<Row>> {
    let rows = attempts(session).into_par_iter().map(|attempt| {
        let outcome = Trial::new(session, &attempt)?.run(changes)?.outcome();
        Ok((attempt, outcome))
    });
    rows.collect()
}

/// An order has an entry for each of its tasks and spawn requests.
fn to_json((attempt, outcome): &Row, session: &Session) -> Vec<Json> {
    let settings = session.settings();
    let shared = json!({
        "kind": attempt.kind.key(),
        "actor": settings.actor_name(attempt.actor),
        "machine": session.header().machine,
        "start_frame": attempt.start_frame,
        "end_frame": attempt.end_frame,
    });
    let (entries, model_error) = match outcome {
        footwork_analysis::Outcome::Attack(attack) => {
            (vec![attack_json(attack, &settings)], attack.model_error)
        }
        footwork_analysis::Outcome::Traversal(traversal) => {
            (vec![traversal_json(traversal)], traversal.model_error)
        }
        footwork_analysis::Outcome::Stride(stride) => {
            let worst_slide = tidy(Some(stride.worst_slide));
            (vec![json!({ "steps": stride.steps, "worst_slide": worst_slide })], None)
        }
        footwork_analysis::Outcome::Movement(moved) => {
            let [travel, off_goal] = [Some(moved.travel), moved.off_goal].map(tidy);
            (vec![json!({ "travel": travel, "off_goal": off_goal })], None)
        }
        footwork_analysis::Outcome::Order(order) => {
            (order_json(order, &settings), order.model_error)
        }
    };
    let entries = entries.iter().map(|own| {
        let mut json = shared.clone();
        for (key, value) in own.as_object().into_iter().flatten() {
            json[key] = value.clone();
        }
        if session.trace().is_some() {
            json["model_error"] = tidy(model_error).into();
        }
        json
    });
    entries.collect()
}

fn order_json(order: &OrderOutcome, settings: &Settings) -> Vec<Json> {
    let group = |squad| settings.actor_name(settings.squad_id(squad));
    let tasks = order.tasks.iter().map(|task| {
        json!({
            "actor": task.name(settings),
            "group": task.actor.is_none().then(|| group(task.member.squad)),
            "task": task.kind.key(),
            "end_frame": task.end_frame,
            "goal": task.goal,
            "slot": task.slot,
            "outcome": task.verdict(),
            "path_length": tidy(task.path_length),
            "travelled": tidy(Some(task.travelled)),
            "distance_left": tidy(task.outcome.map(|_| task.left)),
        })
    });
    let spawns = order.spawns.iter().map(|spawn| {
        json!({
            "kind": "spawn",
            "actor": group(spawn.squad),
            "handle": spawn.handle,
            "at": spawn.at,
            "status": spawn.status.key(),
            "tries": spawn.tries,
            "failure": spawn.failure.map(|failure| failure.key()),
        })
    });
    tasks.chain(spawns).collect()
}

/// To a millionth of a centimetre, which hides the noise of sums.
pub(super) fn tidy(length: Option<f64>) -> Option<f64> {
    length.map(|length| (length * 1e6).round() / 1e6 + 0.0)
}

fn traversal_json(traversal: &TraversalOutcome) -> Json {
    json!({
        "action": traversal.verdict(),
        "reason": traversal.reason.map(|reason| reason.key()),
        "height": tidy(traversal.height),
        "depth": tidy(traversal.depth),
        "width": tidy(traversal.width),
        "tries": traversal.tries,
        "montage": traversal.pick.as_ref().map(|pick| &pick.montage),
        "start_time": traversal.pick.as_ref().map(|pick| pick.start_time),
        "play_rate": traversal.pick.as_ref().map(|pick| pick.play_rate),
        "warp_error": tidy(traversal.warp_error),
        "interrupted": traversal.interrupted,
    })
}

fn attack_json(attack: &AttackOutcome, settings: &Settings) -> Json {
    let name = |actor: Option<usize>| actor.map(|actor| settings.actor_name(actor));
    let AttackOutcome { stop_distance, swing, .. } = *attack;
    json!({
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
    })
}

/// One table for each kind of attempt.
pub(super) fn print_table(
    rows: &[Row],
    settings: &Settings,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut kinds: Vec<_> = rows.iter().map(|(attempt, _)| attempt.kind).collect();
    kinds.sort();
    kinds.dedup();
    for (index, kind) in kinds.into_iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match kind {
            AttemptKind::Attack => print_attacks(rows, settings, out)?,
            AttemptKind::Traversal => print_traversals(rows, settings, out)?,
            AttemptKind::Order => print_orders(rows, settings, out)?,
            AttemptKind::Stride => print_strides(rows, settings, out)?,
            AttemptKind::Movement => print_marked(rows, settings, out)?,
        }
    }
    Ok(())
}

fn or_dash(text: Option<String>) -> String {
    text.unwrap_or_else(|| "-".into())
}

fn print_marked(rows: &[Row], settings: &Settings, out: &mut dyn Write) -> io::Result<()> {
    let rows = rows.iter().filter(|(attempt, _)| attempt.is_marked()).map(|(attempt, outcome)| {
        let actor = settings.actor_name(attempt.actor).into();
        [attempt.start_frame.to_string(), actor, outcome.summary()]
    });
    table::print(out, ["frame", "actor", "marked stretch"], &rows.collect::<Vec<_>>())
}

fn print_orders(rows: &[Row], settings: &Settings, out: &mut dyn Write) -> io::Result<()> {
    let rows = rows.iter().filter_map(|(attempt, outcome)| {
        let order = outcome.order()?;
        let (frame, group) =
            (attempt.start_frame.to_string(), settings.actor_name(attempt.actor).into());
        Some([frame, group, attempt.label.to_string(), order.verdict().into(), order.summary()])
    });
    table::print(out, ["frame", "units", "order", "outcome", "detail"], &rows.collect::<Vec<_>>())
}

fn print_strides(rows: &[Row], settings: &Settings, out: &mut dyn Write) -> io::Result<()> {
    let rows = rows.iter().filter_map(|(attempt, outcome)| {
        let stride = outcome.stride()?;
        Some([
            attempt.start_frame.to_string(),
            settings.actor_name(attempt.actor).into(),
            stride.steps.to_string(),
            rounded(stride.worst_slide, 1),
            stride.verdict().into(),
        ])
    });
    table::print(out, ["frame", "actor", "steps", "worst slide", "feet"], &rows.collect::<Vec<_>>())
}

fn print_traversals(rows: &[Row], settings: &Settings, out: &mut dyn Write) -> io::Result<()> {
    let rows = rows.iter().filter_map(|(attempt, outcome)| Some((attempt, outcome.traversal()?)));
    let rows = rows.map(|(attempt, traversal)| {
        let montage = traversal.pick.as_ref().map(|pick| pick.montage.to_string());
        [
            attempt.start_frame.to_string(),
            settings.actor_name(attempt.actor).into(),
            traversal.verdict().into(),
            or_dash(traversal.reason.map(|reason| reason.label().into()).or(montage)),
            or_dash(traversal.height.map(whole)),
            or_dash(traversal.depth.map(whole)),
            or_dash(traversal.width.map(whole)),
            traversal.model_error.map(whole).unwrap_or_default(),
        ]
    });
    let rows: Vec<_> = rows.collect();
    let error = if rows.iter().any(|[.., error]| !error.is_empty()) { "model error" } else { "" };
    table::print(
        out,
        ["frame", "actor", "action", "montage or reason", "height", "depth", "width", error],
        &rows,
    )
}

fn print_attacks(rows: &[Row], settings: &Settings, out: &mut dyn Write) -> io::Result<()> {
    let rows = rows.iter().filter_map(|(attempt, outcome)| Some((attempt, outcome.attack()?)));
    let rows = rows.map(|(attempt, attack)| {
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
