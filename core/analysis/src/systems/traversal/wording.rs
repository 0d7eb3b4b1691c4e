//! The words for a traversal's decisions, shared by the log, Why and the findings.

use crate::base::Level;
use crate::words::{cm, rounded, side, whole};
use footwork_session::TraversalCheck;
use footwork_sim::Settings;
use footwork_sim::body::Blocker;
use footwork_sim::traversal::{
    Check, CheckInputs, Column, Measured, Pick, ProbeKind, Reach, Refusal, Row, TraversalDecision,
    Verdict,
};

/// Whole, unless that would hide on which side of `limit` it is.
pub(super) fn against(value: f64, limit: f64) -> String {
    if whole(value) == whole(limit) { rounded(value, 2) } else { whole(value) }
}

pub(super) fn refusal(check: &Check, refusal: Refusal) -> String {
    match refusal {
        Refusal::NoObstacle { length } => format!("nothing within the trace's {}", cm(length)),
        Refusal::NotTraversable { point, .. } => {
            let away = cm((point - check.inputs.feet).truncate().length());
            format!("what stands {away} ahead is not traversable")
        }
        Refusal::NoLedge => "the trace hit no face with a top above it".into(),
        Refusal::TooNarrow { width, limit } => {
            format!("{} wide, needs {}", against(width, limit), rounded(limit, 2))
        }
        Refusal::TooHigh { height, limit, reach } => too_high(height, limit, reach),
        Refusal::NoRoom { probe } => no_room(check, probe),
        Refusal::TooShallow { depth, limit } => {
            format!(
                "a wall stands {} behind the ledge, and a mantle needs {}",
                against(depth, limit),
                cm(limit)
            )
        }
        Refusal::NoMontage => match (check.action, check.obstacle) {
            (Some(action), _) => format!(
                "no row of the {} chooser takes this {}",
                check.chooser.label(),
                action.key()
            ),
            (None, obstacle) => {
                format!("no action fits: {}", obstacle.as_ref().map(shape).unwrap_or_default())
            }
        },
    }
}

pub(super) fn too_high(height: f64, limit: f64, reach: Reach) -> String {
    format!("{} high, and {} reaches {}", against(height, limit), reach.label(), rounded(limit, 2))
}

/// A game's try, with all that it said of it.
pub(crate) fn said(tried: &TraversalCheck) -> String {
    let parts = [
        Some(tried.action.map_or("No traversal", |action| action.label()).to_string()),
        tried.reason.map(|reason| reason.label().into()),
        tried.height.map(|height| format!("{} high", rounded(height, 1))),
        tried.depth.map(|depth| format!("{} deep", rounded(depth, 1))),
        tried.action.and(tried.montage.as_ref()).map(|montage| format!("plays `{montage}`")),
        tried.action.and(tried.start_time).map(|time| format!("from {} s", rounded(time, 2))),
        tried.action.and(tried.play_rate).map(|rate| format!("at rate {}", rounded(rate, 2))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub(super) fn no_room(check: &Check, kind: ProbeKind) -> String {
    let stop = check.probe(kind).and_then(|probe| probe.stop).zip(check.obstacle);
    let place = stop.map_or(String::new(), |(stop, obstacle)| {
        let offset = stop.point - obstacle.front.point;
        let past = -offset.truncate().dot(obstacle.front.normal);
        let height = format!(
            " {} {} the ledge",
            cm(offset.z.abs()),
            if offset.z < 0.0 { "below" } else { "above" }
        );
        match past.round() {
            0.0 => height,
            past => format!(
                "{height} and {} {} it",
                cm(past.abs()),
                if past < 0.0 { "before" } else { "past" }
            ),
        }
    });
    format!("the {} is blocked{place}", kind.label())
}

/// What decides the action.
pub(super) fn shape(obstacle: &Measured) -> String {
    let behind = match (obstacle.back, obstacle.back_drop()) {
        (None, _) => "no back ledge".into(),
        (_, None) => "no floor behind".into(),
        (_, Some(drop)) => format!("a floor {} below the back ledge", whole(drop)),
    };
    format!("{} deep, with {behind}", rounded(obstacle.depth, 1))
}

pub(super) fn pick(Pick { montage, start_time, play_rate }: &Pick) -> String {
    format!("`{montage}` from {} s at rate {}", rounded(*start_time, 2), rounded(*play_rate, 2))
}

/// The key of the row's setting that a column's value fails.
pub(super) fn column_key(
    row: &Row,
    column: Column,
    inputs: &CheckInputs,
    obstacle: &Measured,
) -> String {
    match (column.measure(inputs, obstacle), row.range(column)) {
        (None, _) => column.key().into(),
        (Some(value), [Some(min), _]) if value < min => format!("min_{}", column.key()),
        _ => format!("max_{}", column.key()),
    }
}

/// Such as "speed 500, needs under 100".
pub(super) fn objection(
    row: &Row,
    column: Column,
    inputs: &CheckInputs,
    obstacle: &Measured,
) -> String {
    let name = column.label();
    let needs = |has: bool| format!("needs {} {name}", if has { "no" } else { "a" });
    match (column, column.measure(inputs, obstacle), row.range(column)) {
        (_, Some(value), [Some(min), _]) if value < min => {
            format!("{name} {}, needs {}", against(value, min), rounded(min, 2))
        }
        (_, Some(value), [_, Some(max)]) => {
            format!("{name} {}, needs under {}", against(value, max), rounded(max, 2))
        }
        (Column::BackLedge, ..) => needs(obstacle.back.is_some()),
        (Column::BackFloor, ..) => needs(obstacle.back_floor.is_some()),
        (Column::Mode, ..) => format!("{name}: not for a body {}", inputs.mode().label()),
        (Column::Gait, ..) => format!("{name}: not for {}", inputs.gait.key()),
        (Column::Foot, ..) => format!("{name}: not for the {}", inputs.foot().label()),
        _ => format!("{name}: for a {}", row.action.map_or("?", |action| action.key())),
    }
}

pub(super) fn blocker(by: Blocker, settings: &Settings) -> String {
    match by {
        Blocker::Level => "other geometry".into(),
        Blocker::Actor(actor) => settings.actor_name(actor).into(),
    }
}

/// Such as "too narrow: 69 wide, needs 70".
pub fn verdict(check: &Check) -> String {
    match (&check.verdict, check.action.zip(check.obstacle)) {
        (Verdict::Refused(why), _) => format!("{}: {}", why.reason().label(), refusal(check, *why)),
        (_, Some((action, obstacle))) => {
            format!("{}: {} high, {}", action.key(), whole(obstacle.height), shape(&obstacle))
        }
        _ => "passed".into(),
    }
}

pub(crate) fn log_level(decision: &TraversalDecision) -> Level {
    use TraversalDecision::*;
    match decision {
        Started { moves_body: false, .. } | WarpOpened { target: None, .. } | Blocked { .. } => {
            Level::Warning
        }
        TurnsToWall { .. } | Tried { .. } | Jumped | Started { .. } => Level::Log,
        Began { .. } | WarpOpened { .. } | WarpClosed { .. } | Ended { .. } => Level::Verbose,
    }
}

pub(crate) fn log_text(decision: &TraversalDecision, settings: &Settings) -> String {
    use TraversalDecision::*;
    match decision {
        Began { held: false } => "Jump pressed".into(),
        Began { held: true } => "Jump is still held at the next obstacle".into(),
        TurnsToWall { angle } => format!("In cover: turns to the wall, {}", side(*angle)),
        Tried { check } => format!("Try {}, {}", check.inputs.mode().label(), verdict(check)),
        Jumped => "Jumps".into(),
        Started { action, pick: chosen, moves_body, .. } => {
            let stuck =
                if *moves_body { "" } else { ", but Is Mover Character does not match the pawn" };
            format!("{} plays {}{stuck}", action.label(), pick(chosen))
        }
        WarpOpened { window, name, target: None, .. } => {
            format!("Window {window}, `{name}`, warps nothing")
        }
        WarpOpened { window, name, .. } => format!("Window {window} warps to {name}"),
        WarpClosed { window, .. } => format!("Window {window} ends"),
        Blocked { by, .. } => format!("Runs into {}", blocker(*by, settings)),
        Ended { interrupted: true } => "Jump is interrupted".into(),
        Ended { interrupted: false } => "Jump ends".into(),
    }
}
