//! A plain jump that was meant to be a traversal: one that failed a check only just.

use super::{Find, Jump};
use crate::base::remedy::{number, round_up, set};
use crate::base::{Cause, Fault, Goal, Harm, Rule, Run, Symptom};
use crate::systems::traversal::decisions::Decisions;
use crate::systems::traversal::observed::Observed;
use crate::systems::traversal::traced::{has_obstacles, too_high};
use crate::systems::traversal::wording;
use crate::words::cm;
use footwork_sim::Section;
use footwork_sim::math::yaw_of;
use footwork_sim::setting::Value;
use footwork_sim::traversal::{Check, CheckInputs, Column, Measured, Reason, Refusal};
use glam::DVec3;

pub(super) const RULE: Rule<Find> = Rule {
    symptom: JUMPS_INSTEAD,
    summary: "The character made a plain jump at an obstacle that failed a check by no more than Near \
        Miss, or that no row of the chooser takes. A jump at open air, or at a wall far beyond a \
        limit, is no finding; Why still gives its reason.",
    causes: &[
        ("no_obstacle", "The trace ended just short of the ledge."),
        ("too_narrow", "The ledge is just under Min Ledge Width."),
        ("too_high", "The ledge is just over the action's greatest height."),
        ("no_room", "The capsule only just does not fit. The level or the capsule has to change."),
        ("too_shallow", "A wall leaves the top just under Mantle Depth."),
        ("no_montage", "No row of the chooser takes this obstacle."),
    ],
    find,
};

const WHAT: &str = "Jumped instead of traversing";
const JUMPS_INSTEAD: Symptom = Symptom {
    key: "jumps_instead",
    noun: ["jump at an obstacle", "jumps at obstacles"],
    harm: Harm::Miss,
};

/// A capsule within this many centimetres of a wall touches it, even if its radius is a guess.
const TOUCH: f64 = 25.0;

/// A cause, and by how many centimetres the check failed.
type Miss = (Cause, f64);

fn find(jump: &Jump) -> Option<Fault> {
    match *jump {
        Jump::Refused(decisions) => in_model(decisions),
        Jump::RefusedInTrace(run, observed) => in_trace(run, observed),
        Jump::Unreported(run) => bounced(run),
        _ => None,
    }
}

fn in_model(decisions: &Decisions) -> Option<Fault> {
    let passed = decisions.best.map_or(0, |(_, check)| check.passed());
    let best = decisions.tries.iter().filter(|(_, check)| check.passed() == passed);
    let misses = best.filter_map(|&(frame, check)| Some((frame, near_miss(decisions, check)?)));
    let nearest = misses.min_by(|a, b| a.1.1.total_cmp(&b.1.1));
    let (frame, (cause, by)) = match nearest {
        None if decisions.run.goal == Goal::Traverse => given_up(decisions),
        nearest => nearest?,
    };
    Some(JUMPS_INSTEAD.fault(frame, WHAT, by, cause))
}

/// A what-if that no longer traverses, however clearly it fails.
fn given_up(decisions: &Decisions) -> (usize, Miss) {
    let refused =
        decisions.best.and_then(|(frame, check)| Some((frame, cause(check, check.refusal()?))));
    let nothing = || {
        Cause::new(
            Reason::NoObstacle.key(),
            "the trace's length",
            "the held jump found nothing to traverse",
        )
    };
    let (frame, cause) = refused.unwrap_or_else(|| (decisions.run.attempt.start_frame, nothing()));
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
        Refusal::TooShallow { .. } => "Mantle Depth",
        Refusal::NoMontage => "no montage",
    };
    Cause::new(refusal.reason().key(), blame, wording::refusal(check, refusal))
}

fn near_miss(decisions: &Decisions, check: &Check) -> Option<Miss> {
    let (refusal, margin) = (check.refusal()?, decisions.settings().findings.near_miss);
    let (cause, tuned) =
        (cause(check, refusal), |name, value| [number(&Section::Traversal, name, value)]);
    let miss = match refusal {
        Refusal::NoObstacle { length } => short_trace(decisions, check, cause, length)?,
        Refusal::TooNarrow { width, limit } => {
            (cause.or_try(tuned("min_ledge_width", (width + 1e-6).floor())), limit - width)
        }
        Refusal::TooHigh { height, limit, reach } => {
            (cause.or_try(tuned(reach.key(), round_up(height - 0.01, 5.0))), height - limit)
        }
        Refusal::TooShallow { depth, limit } => {
            (cause.or_try(tuned("mantle_depth", (depth + 0.01).floor())), limit - depth)
        }
        Refusal::NoRoom { .. } => tight_room(decisions, check, cause)?,
        Refusal::NoMontage if check.action.is_some() => (no_row(decisions, check, cause), 0.0),
        Refusal::NoMontage => no_action(decisions, &check.obstacle?, cause),
        // What is not marked traversable, or has no ledge, was built to be jumped.
        Refusal::NotTraversable { .. } | Refusal::NoLedge => return None,
    };
    (miss.1 <= margin + 1e-6).then_some(miss)
}

fn short_trace(
    decisions: &Decisions,
    check: &Check,
    mut cause: Cause,
    length: f64,
) -> Option<Miss> {
    let (margin, probe) = (decisions.settings().findings.near_miss, check.probes.first()?);
    // Most jumps are at nothing, and this tells so without a copy of the settings.
    let ahead = (probe.to - probe.from).with_z(0.0).normalize_or(DVec3::ZERO) * margin;
    let moved = CheckInputs { feet: check.inputs.feet + ahead, ..check.inputs };
    let longer = decisions
        .run
        .model
        .check_traversal(decisions.run.attempt.actor, moved)
        .filter(|check| check.refusal().is_none())?;
    let trace = longer.probes.first()?;
    let by = ((trace.stop?.feet - probe.from).truncate().length() - length).max(0.0);
    let settings = &decisions.settings().traversal.settings;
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
fn tight_room(decisions: &Decisions, check: &Check, mut cause: Cause) -> Option<Miss> {
    let (margin, actor) = (decisions.settings().findings.near_miss, decisions.run.attempt.actor);
    let fits = |lower: f64, narrower: f64| {
        let smaller = decisions.retry(check.inputs, |settings| {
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

fn no_action(decisions: &Decisions, obstacle: &Measured, cause: Cause) -> Miss {
    let settings = &decisions.settings().traversal.settings;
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
fn no_row(decisions: &Decisions, check: &Check, mut cause: Cause) -> Cause {
    let Some((action, obstacle)) = check.action.zip(check.obstacle) else { return cause };
    let near = decisions.rows_for_action(check).filter_map(|(index, row)| {
        let objections: Vec<Column> =
            row.objections(Some(action), &check.inputs, &obstacle).collect();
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

/// A near miss that the game's own numbers show, or a jump where the model traverses.
fn in_trace(run: &Run, observed: &Observed) -> Option<Fault> {
    let (frame, said) = observed.best.as_ref()?;
    let would = run.modelled().and_then(|model| Decisions::of(model).outcome().action);
    let (mut because, by) = match (too_high(run, *frame, said), would) {
        (Some((text, _, by)), _) if by <= run.model.settings.findings.near_miss + 1e-6 => {
            (text, by)
        }
        (_, Some(action)) => {
            let says = said
                .reason
                .map_or("gives no `reason`".into(), |reason| format!("says {}", reason.label()));
            (
                format!("the game {says}, where the settings and geometry give a {}", action.key()),
                0.0,
            )
        }
        _ if said.reason == Some(Reason::NoMontage) => ("the game found no montage".into(), 0.0),
        _ => return None,
    };
    if !has_obstacles(run) {
        because += "; no fix can be tried without traversable `geometry`";
    }
    let (key, blame) =
        said.reason.map_or(("unknown", "cause unknown"), |reason| (reason.key(), reason.label()));
    Some(JUMPS_INSTEAD.fault(*frame, WHAT, by, Cause::new(key, blame, because)))
}

/// A game that reports no check jumped against a traversable ledge that has room, and fell back.
fn bounced(run: &Run) -> Option<Fault> {
    let actor = run.attempt.actor;
    let feet = |frame| Some(run.sample(actor, frame)?.position);
    let (take_off, end) = (feet(0)?, feet(run.attempt.end_frame?)?);
    let way = (end - take_off).truncate();
    let yaw =
        if way.length() > 10.0 { yaw_of(way).unwrap_or(0.0) } else { run.sample(actor, 0)?.yaw };
    let inputs =
        CheckInputs { feet: end.with_z(take_off.z), yaw, grounded: true, ..CheckInputs::default() };
    let check = run.model.check_traversal(actor, inputs)?;
    let obstacle =
        check.obstacle.filter(|_| check.refusal().is_none_or(|it| it == Refusal::NoMontage))?;
    let radius = run.model.settings.actors.get(actor)?.settings.radius;
    let touches = |frame: &usize| {
        feet(*frame).is_some_and(|at| {
            (at - obstacle.front.point).truncate().dot(obstacle.front.normal) < radius + TOUCH
                && at.z > take_off.z + 10.0
        })
    };
    let frame = run
        .frames
        .iter()
        .map(|frame| frame.number)
        .find(touches)
        .filter(|_| end.z < obstacle.front.point.z - 20.0)?;
    let what =
        format!("Jumped against a traversable ledge {} high, and fell back", cm(obstacle.height));
    let cause = Cause::either(
        "there is room on top",
        ["a height that no action takes", "a check that never ran"],
        "a `traversal` event with a `reason`",
    );
    Some(JUMPS_INSTEAD.fault(frame, &what, 0.0, cause))
}

#[cfg(test)]
mod tests {
    use crate::fixtures::course::{FACE, assert_found, hurdle, run_up, still};

    #[test]
    fn each_near_miss_is_named_and_its_fix_mends_a_fresh_run() {
        let jump = |course, cause, mends| assert_found(course, "jumps_instead", cause, mends);
        let standing = still().obstacle(100.0, 40.0, 300.0).set("actor.hero.position=[690,0,0]");

        jump(run_up().obstacle(100.0, 40.0, 69.0), "too_narrow", true);
        jump(run_up().obstacle(130.0, 40.0, 300.0), "too_high", true);
        jump(run_up().obstacle(280.0, 200.0, 300.0), "too_high", true);
        jump(standing.tap(0.5), "no_obstacle", true);
        jump(hurdle().drop_at(FACE + 40.0, -55.0), "no_montage", true);
        jump(hurdle().set("traversal.chooser.cmc.2.max_speed=450"), "no_montage", true);
        jump(
            run_up().obstacle(100.0, 200.0, 300.0).block(
                [800.0, 0.0, 284.0],
                [600.0, 300.0, 20.0],
                "",
            ),
            "no_room",
            false,
        );
    }

    #[test]
    fn a_jump_that_was_far_from_traversing_is_no_finding() {
        for course in [
            run_up(),
            run_up().wall(FACE),
            run_up().obstacle(100.0, 40.0, 30.0),
            run_up().obstacle(200.0, 40.0, 300.0),
        ] {
            assert_eq!(course.run().findings(), []);
        }
    }
}
