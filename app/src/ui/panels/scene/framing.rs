//! Where the camera goes so that one view shows a whole attempt.

use crate::state::Workbench;
use crate::viewport::Camera;
use footwork_analysis::{AttemptKind, best_try};
use footwork_session::Frame;
use footwork_sim::ActorId;
use footwork_sim::level::Level;
use footwork_sim::math::yaw_of;
use glam::DVec3;
use std::sync::Arc;

/// The room, in cm, that is left above a head for its label, and around a body for its ring.
const LABEL_ROOM: f64 = 70.0;
const SIDE_ROOM: f64 = 110.0;
/// Another body is in the way if this height of it, in cm, looms in the view.
const HEAD: f64 = 150.0;
/// The room around a unit, for its neighbours.
const UNIT_ROOM: f64 = 380.0;
/// From the side, others within this many cm are shown too.
const SIDE_REACH: f64 = 900.0;
/// Plain movement is shown over these seconds around the cursor, and this many cm far.
const WAY_SECONDS: [f64; 2] = [-0.6, 0.4];
const WAY_REACH: f64 = 700.0;
/// A close-up looks down by this many degrees.
const CLOSE_PITCH: f64 = 10.0;
/// The angles to look down at and the turns from the attempt's heading, in degrees, best first. At
/// -90 the attempt runs from left to right.
const PITCHES: [f64; 4] = [24.0, 40.0, 58.0, 80.0];
const TURNS: [f64; 6] = [-90.0, 90.0, -60.0, -120.0, 60.0, 120.0];

/// Shows the selected attempt from a side that no wall or body hides; far from one, the audited ledges
/// or the actor alone.
pub(super) fn frame_selection(camera: &mut Camera, bench: &Workbench, now: &Frame, level: &Level) {
    if let Some(places) = among_units(bench, now) {
        camera.look_along(-90.0);
        // From nearly overhead, no wall hides a jam.
        camera.look_down(PITCHES[if places.len() == 1 { 3 } else { 2 }]);
        let sides = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y];
        return camera.frame(places.iter().flat_map(|&at| sides.map(|side| at + side * UNIT_ROOM)));
    }
    let actor = bench.selection.actor;
    let mut bodies: Vec<_> = upright(bench, now, actor).into_iter().collect();
    if let (Some(turn), Some(&body)) = (bench.view.close_up, bodies.first()) {
        camera.look_along(now.actors[actor].yaw + 180.0 + turn);
        camera.look_down(CLOSE_PITCH);
        return camera.frame(body);
    }
    let mut heading = camera.yaw() + 90.0;
    let mut ledge = None;
    let near = bench.what_if.runs.as_ref().filter(|runs| {
        runs.recorded().frames.iter().any(|frame| (frame.time - now.time).abs() < 1.0)
    });
    let audit = bench.audit.last.as_ref().filter(|audit| !audit.segments.is_empty());
    if let (Some(audit), None) = (audit, near) {
        camera.look_along(35.0);
        camera.look_down(PITCHES[1]);
        return camera.frame(audit.segments.iter().flat_map(|segment| [segment.from, segment.to]));
    }
    if let Some(runs) = near {
        let (frames, enemy) = (&runs.recorded().frames, runs.enemy());
        // A walk may cross the level, and its feet are what matters.
        let is_walk = runs.recorded().attempt.kind == AttemptKind::Stride;
        let shown = frames.iter().filter(|frame| !is_walk || (frame.time - now.time).abs() < 0.4);
        let some = shown.clone().step_by(shown.count().div_ceil(16).max(1));
        for id in [actor].into_iter().chain(enemy) {
            bodies.extend(some.clone().filter_map(|frame| upright(bench, frame, id)));
        }
        // A refused jump may never get to its obstacle.
        let checked = runs.model_run().unwrap_or(runs.recorded());
        ledge = best_try(checked).and_then(|(_, check)| check.obstacle).map(|it| it.front.point);
        let start = |id: ActorId| frames[0].actors.get(id).filter(|sample| !sample.absent);
        let toward = start(actor).zip(enemy.and_then(start));
        let toward = toward.and_then(|(me, it)| yaw_of((it.position - me.position).truncate()));
        heading = toward.or(start(actor).map(|me| me.yaw)).unwrap_or(heading);
    }
    if near.is_none()
        || bench.selected_finding().is_some_and(|it| it.attempt.kind == AttemptKind::Movement)
    {
        let way = way_around(bench, now, actor);
        let travel = way.last().zip(way.first()).map(|(to, from)| (to[0] - from[0]).truncate());
        let facing = now.actors.get(actor).map(|sample| sample.yaw);
        heading =
            travel.filter(|it| it.length() > 50.0).and_then(yaw_of).or(facing).unwrap_or(heading);
        bodies.extend(way);
    }
    if bodies.is_empty() {
        bodies.extend((0..now.actors.len()).find_map(|id| upright(bench, now, id)));
    }
    let sides = [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y];
    let room = bodies
        .iter()
        .flatten()
        .chain(&ledge)
        .flat_map(|&at| sides.map(|side| at + side * SIDE_ROOM));
    if let Some(axis) = bench.session().trace().and_then(|trace| trace.depth_axis) {
        // So that the game's one flat axis runs from left to right.
        camera.look_along(if axis == 1 { -90.0 } else { 0.0 });
        camera.look_down(0.0);
        let others = (0..now.actors.len()).filter_map(|id| upright(bench, now, id));
        let near =
            |at: &DVec3| bodies.first().is_some_and(|[feet, _]| feet.distance(*at) < SIDE_REACH);
        return camera.frame(room.chain(others.flatten().filter(near)));
    }
    let views = PITCHES.into_iter().flat_map(|pitch| TURNS.map(|turn| (pitch, turn)));
    let views = views.map(|(pitch, turn)| {
        let mut view = camera.clone();
        view.look_along(heading + turn);
        view.look_down(pitch);
        view.frame(room.clone());
        view
    });
    let hidden = |view: &Camera| {
        let watched = bodies.iter().flat_map(|&[feet, top]| [feet.lerp(top, 0.05), top]);
        let behind_walls = watched.filter(|&point| !level.is_clear_between(view.eye(), point));
        let nearest =
            bodies.iter().map(|body| body[0].distance(view.eye())).fold(f64::MAX, f64::min);
        let (seen, units) = (view.projector(), now.crowd.units.iter().map(|unit| unit.position()));
        let others = now.actors.present().map(|(_, sample)| sample.position).chain(units);
        let heads = others.map(|feet| feet + DVec3::Z * HEAD);
        let in_front =
            heads.filter(|&at| at.distance(view.eye()) < 0.7 * nearest && seen(at).is_some());
        behind_walls.count() + 4 * in_front.count()
    };
    if let Some(best) = views.min_by_key(hidden) {
        *camera = best;
    }
}

/// The actor just before and after `now`, but not where it was teleported from.
fn way_around(bench: &Workbench, now: &Frame, actor: ActorId) -> Vec<[DVec3; 2]> {
    let timeline = bench.session().timeline();
    let [first, last] = WAY_SECONDS.map(|seconds| timeline.frame_at(now.time + seconds));
    let frames = bench.sessions.frames(first..=last);
    let body = |frame: &Arc<Frame>| upright(bench, frame, actor);
    // One whose position is not a number is shown where it was last seen.
    let here = frames.iter().filter(|frame| frame.number <= now.number).rev().find_map(body);
    let is_near =
        |[feet, _]: &[DVec3; 2]| here.is_some_and(|[at, _]| at.distance(*feet) < WAY_REACH);
    frames.iter().filter_map(body).filter(is_near).collect()
}

/// An actor's feet, and the top of its label.
pub(super) fn upright(bench: &Workbench, frame: &Frame, actor: ActorId) -> Option<[DVec3; 2]> {
    let feet = frame.actors.get(actor).filter(|sample| !sample.absent)?.position;
    let height = 2.0 * bench.edits.settings().actors.get(actor)?.settings.half_height;
    Some([feet, feet + DVec3::Z * (height + LABEL_ROOM)])
}

/// The selected unit's feet.
pub(super) fn selected_unit(bench: &Workbench, frame: &Frame) -> Option<DVec3> {
    Some(frame.crowd.units.get(bench.selection.unit?)?.position())
}

/// The places to show of a unit, a finding's subject or a squad; none for a character.
fn among_units(bench: &Workbench, now: &Frame) -> Option<Vec<DVec3>> {
    let subject = bench.selected_finding().and_then(|finding| finding.subject.as_ref());
    let subject = subject.filter(|it| (it.frames[0]..=it.frames[1]).contains(&now.number));
    if let Some(place) = selected_unit(bench, now).or(subject.map(|subject| subject.place)) {
        return Some(vec![place]);
    }
    bench.edits.settings().squad_of(bench.selection.actor)?;
    let order = bench.what_if.runs.iter().filter_map(|runs| runs.recorded().order.as_ref());
    let slots = order.flat_map(|order| order.outcome.tasks.iter().map(|task| task.slot));
    Some(now.crowd.units.iter().map(|unit| unit.position()).chain(slots).collect())
}
