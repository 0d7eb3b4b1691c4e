//! Steering that does its job but looks wrong: a blink across the gap, or a snap of the facing.

use super::causes::{Cause, GLIDE_TOO_FAST, SNAP_TURN};
use crate::attack::story::{Leg, Steering, Story};
use crate::finding::Fault;
use crate::words::{cm, rounded, whole};
use footwork_sim::attack::Plan;
use footwork_sim::math::turn_between;
use footwork_sim::montage::MovingTarget;

/// A frame this many times the usual length is a hitch.
const HITCH: f64 = 2.0;

pub(super) fn too_fast(story: &Story) -> Option<Fault> {
    let limit = story.take.model.settings.findings.max_glide_speed;
    let speed = |leg: &Leg| (leg.to - leg.from).truncate().length() / leg.seconds;
    let glides = |each: &&Steering| {
        matches!(each.plan, Plan::Glide { .. } | Plan::AlreadyInRange { .. })
            && story.window(each.window).is_some_and(|window| window.approach().is_some())
    };
    let legs = story.steerings.iter().filter(glides).flat_map(|steering| {
        // A sliver of a frame has no speed that anyone could see.
        let own = move |leg: &&Leg| leg.window == Some(steering.window) && leg.seconds > 1e-4;
        story.travels.iter().filter(own).map(move |leg| (steering, leg))
    });
    let (steering, leg) = legs.max_by(|a, b| speed(a.1).total_cmp(&speed(b.1)))?;
    let peak = Some(speed(leg)).filter(|&peak| peak > limit + 0.5)?;
    let what = format!(
        "{} glided at {} cm/s, over the limit of {}",
        story.take.attempt.label,
        whole(peak),
        whole(limit)
    );

    let (window, span) = (steering.window, story.span(steering.window)?);
    let travelled = steering.closed.map_or(0.0, |closed| closed.travelled);
    let earlier = story.open_earlier(window, travelled / (limit * 0.9));
    let mut cause = why_so_fast(story, steering, peak)?;
    if span.seconds() < story.take.model.settings.findings.short_window {
        cause = cause.or_try(earlier.clone());
    }
    // The stick adds to a capped glide, so a lower cap is tried too.
    let cause = cause
        .or_try(story.fixed_speed(window, limit))
        .or_try(story.fixed_speed(window, limit * 2.0 / 3.0));
    let cause = cause.or_try(story.fixed_speed(window, limit).into_iter().chain(earlier));
    Some(GLIDE_TOO_FAST.fault(leg.frame, &what, (peak - limit) / 10.0, cause))
}

fn why_so_fast(story: &Story, steering: &Steering, peak: f64) -> Option<Cause> {
    let (take, limits) = (story.take, &story.take.model.settings.findings);
    let (span, approach) =
        (story.span(steering.window)?, story.window(steering.window)?.approach()?);
    let (distance, seconds, cap) = match *steering.plan {
        Plan::Glide { distance, seconds, cap, .. } => (distance, seconds, cap),
        _ => (0.0, span.seconds(), None),
    };
    let spread = format!("{} in {} s", cm(distance), rounded(seconds, 3));
    let at = |frame| Some(take.sample(story.target.ok()?.0, frame)?.position.truncate());
    let moved = at(steering.frame)?
        .distance(at(steering.closed.map_or(usize::MAX, |closed| closed.frame))?);
    let planned_well = distance / span.seconds() <= limits.max_glide_speed;

    Some(if let Some(cap) = cap {
        Cause::new(
            "max_approach_speed",
            cap.limit.label(),
            format!("{} is {} cm/s", cap.limit.label(), whole(cap.speed)),
        )
    } else if let Some((_, late)) =
        story.late.filter(|_| seconds < span.seconds() - 1e-6 && planned_well)
    {
        Cause::new(
            "late_target",
            "a late target",
            format!("its target arrived {} s late, which left {spread}", rounded(late, 3)),
        )
    } else if planned_well
        && moved > limits.landing_tolerance
        && peak > 1.05 * distance / seconds
        && approach.moving_target().or(story.style().map(|style| style.moving_target))
            == Some(MovingTarget::Chase)
    {
        let because =
            format!("Moving Target is Chase, and the target moved {} during the window", cm(moved));
        Cause::new("chase", "Chase", because).or_try(story.lead(steering.window))
    } else if span.seconds() < limits.short_window {
        Cause::new("short_window", "a short window", format!("its window is short: {spread}"))
    } else {
        Cause::new(
            "unlimited_speed",
            "Unlimited speed",
            format!("the Speed Limit is Unlimited, and it had to cover {spread}"),
        )
    })
}

pub(super) fn snap_turn(story: &Story) -> Option<Fault> {
    let (take, limit) = (story.take, story.take.model.settings.findings.max_turn_per_frame);
    let turns = story.travels.iter().filter_map(|leg| {
        let yaw = |frame| take.sample(take.attempt.actor, frame).map(|sample| sample.yaw);
        let snapped = story
            .turned
            .filter(|_| leg.frame == take.attempt.start_frame)
            .map_or(0.0, |(degrees, _)| degrees);
        Some((
            leg.frame,
            leg.window?,
            turn_between(yaw(leg.frame.saturating_sub(1))? + snapped, yaw(leg.frame)?).abs(),
        ))
    });
    let (frame, window, turn) =
        turns.max_by(|a, b| a.2.total_cmp(&b.2)).filter(|&(.., turn)| turn > limit + 1e-6)?;
    let what = format!(
        "{} turned {}° in one frame, over the limit of {}°",
        take.attempt.label,
        whole(turn),
        whole(limit)
    );

    let mut lengths: Vec<f64> = take.frames.iter().skip(1).map(|frame| frame.dt).collect();
    lengths.sort_by(f64::total_cmp);
    let (dt, usual) = (take.frame(frame)?.dt, *lengths.get(lengths.len() / 2)?);
    let milliseconds = |seconds: f64| whole(seconds * 1000.0);
    let approach = story.window(window)?.approach();
    let speed = approach.and_then(|own| {
        own.facing_interp_speed_override.or(Some(story.style()?.facing_interp_speed))
    });
    let mut cause = if dt > usual * HITCH && speed != Some(0.0) {
        Cause::new(
            "hitch",
            "a hitch",
            format!(
                "that frame took {} ms, against the usual {}",
                milliseconds(dt),
                milliseconds(usual)
            ),
        )
    } else if let Some(speed) = speed {
        let because = match speed {
            0.0 => "a Facing Interp Speed of 0 snaps".into(),
            _ => format!(
                "its Facing Interp Speed closes that much in a frame of {} ms",
                milliseconds(dt)
            ),
        };
        Cause::new("facing_interp_speed", "Facing Interp Speed", because)
    } else {
        let because =
            format!("its warp has only {} s to turn in", rounded(story.span(window)?.seconds(), 3));
        Cause::new("short_window", "a short window", because)
            .or_try(story.open_earlier(window, 0.3))
    };
    if approach.is_some() {
        // The fastest that keeps even a half turn within the limit; no faster than the default.
        let fastest = (limit / 180.0 / dt * 10.0).floor() / 10.0;
        cause = cause.or_try(story.turn_speed(window, fastest.clamp(0.1, 12.0)));
    }
    Some(SNAP_TURN.fault(frame, &what, turn - limit, cause))
}
