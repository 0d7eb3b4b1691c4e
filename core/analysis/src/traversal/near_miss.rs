//! A plain jump that was meant to be a traversal: one that failed a check only just.

use super::story::Story;
use super::wording;
use crate::Harm;
use crate::cause::{Cause, Symptom};
use crate::finding::Fault;
use crate::remedy::{number, round_up, set};
use crate::take::Goal;
use crate::words::cm;
use footwork_sim::setting::Value;
use footwork_sim::traversal::{Check, CheckInputs, Column, Measured, Reason, Refusal};
use footwork_sim::{Section, Settings};
use glam::DVec3;
use std::sync::Arc;

pub(super) const WHAT: &str = "Jumped instead of traversing";
pub(super) const JUMPS_INSTEAD: Symptom = Symptom {
    key: "jumps_instead",
    noun: ["jump at an obstacle", "jumps at obstacles"],
    harm: Harm::Miss,
};

/// A cause, and by how many centimetres the check failed.
type Miss = (Cause, f64);

pub(super) fn fault(story: &Story) -> Option<Fault> {
    let passed = story.best.map_or(0, |(_, check)| check.passed());
    let best = story.tries.iter().filter(|(_, check)| check.passed() == passed);
    let misses = best.filter_map(|&(frame, check)| Some((frame, near_miss(story, check)?)));
    let nearest = misses.min_by(|a, b| a.1.1.total_cmp(&b.1.1));
    let (frame, (cause, by)) = match nearest {
        None if story.take.goal == Goal::Traverse => given_up(story),
        nearest => nearest?,
    };
    Some(JUMPS_INSTEAD.fault(frame, WHAT, by, cause))
}

/// A what-if that no longer traverses, however clearly it fails.
fn given_up(story: &Story) -> (usize, Miss) {
    let refused =
        story.best.and_then(|(frame, check)| Some((frame, cause(check, check.refusal()?))));
    let nothing = || {
        Cause::new(
            Reason::NoObstacle.key(),
            "the trace's length",
            "the held jump found nothing to traverse",
        )
    };
    let (frame, cause) = refused.unwrap_or_else(|| (story.take.attempt.start_frame, nothing()));
    (frame, (cause, 100.0))
}

fn cause(check: &Check, refusal: Refusal) -> Cause {
    let blame = match refusal {
        Refusal::NoObstacle { .. } => "the trace's length",
        Refusal::NotTraversable { .. } => "not traversable",
        Refusal::NoLedge => "no ledge",
        Refusal::TooNarrow { .. } => "Min Ledge Width",
        Refusal::TooHigh { .. } => "too high",
        Refusal::NoRoom { .. } => "no room",
        Refusal::NoMontage => "no montage",
    };
    Cause::new(refusal.reason().key(), blame, wording::refusal(check, refusal))
}

fn near_miss(story: &Story, check: &Check) -> Option<Miss> {
    let (refusal, margin) = (check.refusal()?, story.settings().findings.near_miss);
    let (cause, tuned) =
        (cause(check, refusal), |name, value| [number(&Section::Traversal, name, value)]);
    let miss = match refusal {
        Refusal::NoObstacle { length } => short_trace(story, check, cause, length)?,
        Refusal::TooNarrow { width, limit } => {
            (cause.or_try(tuned("min_ledge_width", (width + 1e-6).floor())), limit - width)
        }
        Refusal::TooHigh { height, limit, reach } => {
            (cause.or_try(tuned(reach.key(), round_up(height - 0.01, 5.0))), height - limit)
        }
        Refusal::NoRoom { .. } => tight_room(story, check, cause)?,
        Refusal::NoMontage if check.action.is_some() => (no_row(story, check, cause), 0.0),
        Refusal::NoMontage => no_action(story, &check.obstacle?, cause),
        // What is not marked traversable, or has no ledge, was built to be jumped.
        Refusal::NotTraversable { .. } | Refusal::NoLedge => return None,
    };
    (miss.1 <= margin + 1e-6).then_some(miss)
}

impl Story<'_> {
    /// A try made again with something changed.
    pub(super) fn retry(
        &self,
        inputs: CheckInputs,
        change: impl FnOnce(&mut Settings),
    ) -> Option<Check> {
        let mut model = self.take.model.clone();
        change(Arc::make_mut(&mut model.settings));
        model.check_traversal(self.take.attempt.actor, inputs)
    }
}

fn short_trace(story: &Story, check: &Check, mut cause: Cause, length: f64) -> Option<Miss> {
    let (margin, probe) = (story.settings().findings.near_miss, check.probes.first()?);
    // Most jumps are at nothing, and this tells so without a copy of the settings.
    let ahead = (probe.to - probe.from).with_z(0.0).normalize_or(DVec3::ZERO) * margin;
    let moved = CheckInputs { feet: check.inputs.feet + ahead, ..check.inputs };
    let longer = story
        .take
        .model
        .check_traversal(story.take.attempt.actor, moved)
        .filter(|check| check.refusal().is_none())?;
    let trace = longer.probes.first()?;
    let by = ((trace.stop?.feet - probe.from).truncate().length() - length).max(0.0);
    let settings = &story.settings().traversal.settings;
    let lengthen = |name, now: f64| number(&Section::Traversal, name, round_up(now + by, 5.0));
    let (min, max) = (
        lengthen("min_trace_length", settings.min_trace_length),
        lengthen("max_trace_length", settings.max_trace_length),
    );
    cause.because =
        format!("the trace's {} ended {} short of a ledge that it could take", cm(length), cm(by));
    let cause = match check.inputs.grounded {
        true => cause.or_try([max.clone()]).or_try([min.clone()]).or_try([min, max]),
        false => cause.or_try([lengthen("air_trace_length", settings.air_trace_length)]),
    };
    Some((cause, by))
}

/// No setting makes room, so there is no remedy: the level or the capsule has to change.
fn tight_room(story: &Story, check: &Check, mut cause: Cause) -> Option<Miss> {
    let (margin, actor) = (story.settings().findings.near_miss, story.take.attempt.actor);
    let fits = |lower: f64, narrower: f64| {
        let smaller = story.retry(check.inputs, |settings| {
            if let Some(actor) = settings.actors.get_mut(actor) {
                actor.settings.half_height = (actor.settings.half_height - lower / 2.0).max(1.0);
                actor.settings.radius = (actor.settings.radius - narrower / 2.0).max(1.0);
            }
        });
        smaller.is_some_and(|check| check.refusal().is_none())
    };
    let word = [("lower", fits(margin, 0.0)), ("narrower", fits(0.0, margin))]
        .into_iter()
        .find(|(_, fits)| *fits)?
        .0;
    cause.because += &format!(", and a capsule {} {word} would fit", cm(margin));
    Some((cause, margin))
}

fn no_action(story: &Story, obstacle: &Measured, cause: Cause) -> Miss {
    let settings = &story.settings().traversal.settings;
    let drop = obstacle.back_drop();
    let limits = [
        drop.map(|drop| ("hurdle_drop", (drop + 0.01).floor(), settings.hurdle_drop - drop)),
        drop.map(|drop| ("mantle_drop", (drop - 0.01).ceil(), drop - settings.mantle_drop)),
    ];
    let thin =
        ("mantle_depth", (obstacle.depth + 0.01).floor(), settings.mantle_depth - obstacle.depth);
    let (name, value, by) = limits
        .into_iter()
        .flatten()
        .min_by(|a, b| a.2.total_cmp(&b.2))
        .filter(|limit| limit.2 <= thin.2)
        .unwrap_or(thin);
    (cause.or_try([number(&Section::Traversal, name, value)]), by)
}

/// An obstacle that passed every check has fallen through a hole in the table. Each row that one
/// column alone rules out is a remedy, the nearest first.
fn no_row(story: &Story, check: &Check, mut cause: Cause) -> Cause {
    let Some((action, obstacle)) = check.action.zip(check.obstacle) else { return cause };
    let near = story.rows_for_action(check).filter_map(|(index, row)| {
        let objections: Vec<Column> = row.objections(action, &check.inputs, &obstacle).collect();
        let [column] = objections[..] else { return None };
        let name = wording::column_key(row, column, &check.inputs, &obstacle);
        let (value, by) = match (column.measure(&check.inputs, &obstacle), row.range(column)) {
            (Some(value), [Some(min), _]) if value < min => {
                (Value::Number((value / 5.0).floor() * 5.0), min - value)
            }
            (Some(value), [_, Some(max)]) => {
                (Value::Number(round_up(value + 1e-3, 5.0)), value - max)
            }
            _ => (Value::Unset, 0.0),
        };
        let text = format!(
            "row {index}, `{}`: {}",
            row.montage,
            wording::objection(row, column, &check.inputs, &obstacle)
        );
        Some((by, text, set(&Section::ChooserRow(check.chooser, index), &name, value)))
    });
    let mut near: Vec<_> = near.collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    if let Some((_, text, _)) = near.first() {
        cause.because += &format!("; the nearest is {text}");
    }
    near.into_iter().fold(cause, |cause, (.., remedy)| cause.or_try([remedy]))
}
