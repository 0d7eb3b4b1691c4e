//! What the rules about a body that is put elsewhere share: how far is usual, and what is by design.

use super::scan::Scan;
use crate::base::context::Event;
use crate::base::habit::{Detail, HabitKind};
use crate::base::history::Break;
use crate::base::normal::{Normal, Tail};
use crate::base::stray::Stray;
use crate::base::track::{Track, Tracks};
use footwork_sim::Name;
use glam::DVec3;
use std::collections::HashMap;

pub(super) const RESPAWN: HabitKind = HabitKind {
    key: "respawn",
    noun: ["respawn", "respawns"],
    detail: Detail::Destinations,
    evidence: "each follows a death, an absence, a long dead stop or a `respawn` event, puts everyone elsewhere at once, or ends where others arrive",
};
pub(super) const TELEPORT_EVENT: HabitKind = HabitKind {
    key: "teleport_event",
    noun: ["teleport", "teleports"],
    detail: Detail::Destinations,
    evidence: "the game sent a `teleport` event with each",
};
pub(super) const KNOCK_BACK: HabitKind = HabitKind {
    key: "knock_back",
    noun: ["knock-back", "knock-backs"],
    detail: Detail::Actors,
    evidence: "each comes as the actor is hit or loses health",
};
pub(super) const STATE_CHANGE: HabitKind = HabitKind {
    key: "state_change",
    noun: ["jump into place", "jumps into place"],
    detail: Detail::States,
    evidence: "the body is put in place most times that it enters the state",
};

pub(super) const CROUCH_JUMP: HabitKind = HabitKind {
    key: "crouch_jump",
    noun: ["jump of the feet", "jumps of the feet"],
    detail: Detail::Actors,
    evidence: "each is straight up or down as the actor crouches or stands up in the air, which moves the bottom of its capsule",
};

/// A crouch lifts the feet by no more than this many centimetres.
const TUCK: f64 = 150.0;
/// A hit throws no body further than this many centimetres in one step.
const FURTHEST_THROW: f64 = 300.0;
/// A jump within this many seconds of a death, or of an event, goes with it.
const AT_ONCE: f64 = 0.25;
/// In cm/s². Between two samples a body may change its velocity this fast, unseen.
const UNSEEN_ACCELERATION: f64 = 2000.0;

/// A stray's size along the movement, across it, and up or down.
pub(super) fn parts(track: &Track, step: usize, by: DVec3) -> [f64; 3] {
    let about = track.velocities_about(track.segment_of(step), step).unwrap_or_default();
    match (about[0] + about[1]).truncate().try_normalize() {
        Some(heading) => [heading.dot(by.truncate()), heading.perp_dot(by.truncate()), by.z],
        None => [0.0, by.truncate().length(), by.z],
    }
    .map(f64::abs)
}

/// The least stray of `size` that sampling alone cannot have made, in centimetres.
pub(super) fn beyond_sampling(track: &Track, size: f64) -> f64 {
    let sampling = &track.sampling;
    let unseen = 0.5 * UNSEEN_ACCELERATION * sampling.interval.powi(2);
    2.0 * sampling.resolution
        + sampling.stride.map_or(size + unseen, |stride| size.max(1.3 * stride))
}

/// How far steps stray in ordinary play, in each of the [`parts`].
pub(super) struct Usual([Normal; 3]);

impl Usual {
    pub(super) fn learn<'a>(
        tracks: &Tracks,
        measures: [&'static str; 3],
        floor: f64,
        tails: &[Tail],
        sizes: impl Iterator<Item = (&'a Track, usize, [f64; 3])>,
    ) -> Self {
        let sizes: Vec<_> = sizes.collect();
        Self([0, 1, 2].map(|part| {
            let each = sizes.iter().map(|&(track, step, all)| (track, track.time(step), all[part]));
            Normal::learn(tracks, measures[part], floor, tails, each)
        }))
    }

    pub(super) fn of_strays(scan: &Scan) -> Self {
        const TAILS: [Tail; 2] =
            [Tail { per_minute: 0.2, margin: 1.4 }, Tail { per_minute: 2.0, margin: 2.5 }];
        let sizes = scan.tracks.all.iter().flat_map(|track| {
            let each = track.strays.iter();
            each.map(move |stray| (track, stray.step, parts(track, stray.step, stray.beyond)))
        });
        let measures = ["pop_along", "pop_across", "pop_vertical"];
        Self::learn(scan.tracks, measures, scan.limits.pop_distance, &TAILS, sizes)
    }

    /// The length that something in the direction of `sizes` may have.
    pub(super) fn limit(&self, track: &Track, step: usize, sizes: [f64; 3]) -> f64 {
        let limits = self.0.each_ref().map(|normal| {
            let either = [step - 1, step].map(|point| normal.limit(track, track.time(point)));
            either[0].max(either[1])
        });
        let sizes = DVec3::from(sizes);
        sizes.length() / (sizes / DVec3::from(limits)).length().max(1e-12)
    }
}

/// For each kind of actor and state: how often it was entered, and how often with a jump.
pub(super) struct Entries(HashMap<(Name, Name), [usize; 2]>);

impl Entries {
    pub(super) fn count(scan: &Scan) -> Self {
        let mut counts = HashMap::<_, [usize; 2]>::new();
        for track in &scan.tracks.all {
            for (time, state) in track.context.states.0.iter().skip(1) {
                let Some(state) = state else { continue };
                let is_large = |stray: &Stray| stray.beyond.length() > scan.limits.pop_distance;
                let step = track.point_at(*time);
                let jumps = [step, step + 1].iter().any(|&n| track.stray(n).is_some_and(is_large));
                let count = counts.entry((track.kind.clone(), state.clone())).or_default();
                *count = [count[0] + 1, count[1] + usize::from(jumps)];
            }
        }
        Self(counts)
    }

    /// Whether the step enters a state that now and then moves the body.
    pub(super) fn may_move(&self, track: &Track, step: usize) -> bool {
        let entered = track.context.entered([track.time(step - 1).next_up(), track.time(step)]);
        let counts = entered.and_then(|state| self.0.get(&(track.kind.clone(), state.clone())));
        counts.is_some_and(|[all, jumps]| *jumps >= 2 && 20 * jumps > *all)
    }

    /// Why a step that puts the body elsewhere for good is by design, if it is.
    pub(super) fn excuse(&self, track: &Track, step: usize) -> Option<&'static HabitKind> {
        let (time, context) = (track.time(step), &track.context);
        let now = track.around([track.time(step - 1), time]);
        let entered =
            context.entered([now[0], time]).map(|state| (track.kind.clone(), state.clone()));
        let counts = entered.and_then(|class| self.0.get(&class));
        let is_hurt =
            context.has_event(now, |event| *event == Event::Hurt) || context.is_reeling(time);
        announced(track, step)
            .or(is_crouch_jump(track, step).then_some(&CROUCH_JUMP))
            .or((is_hurt && track.way(step).length() <= FURTHEST_THROW).then_some(&KNOCK_BACK))
            .or(counts
                .filter(|[all, jumps]| *jumps >= 3 && 2 * jumps > *all)
                .and(Some(&STATE_CHANGE)))
    }
}

pub(super) fn is_crouch_jump(track: &Track, step: usize) -> bool {
    let is_upright = |by: DVec3| by.z.abs() > by.truncate().length() && by.z.abs() < TUCK;
    let about = track.velocities_about(track.segment_of(step), step).unwrap_or_default();
    track.stray(step).is_some_and(|stray| is_upright(stray.beyond))
        && about.iter().any(|velocity| velocity.z != 0.0)
        && track
            .context
            .has_event(track.around([track.time(step); 2]), |event| *event == Event::Crouch)
}

/// The game says that it puts the body elsewhere: by an event, or by a death.
pub(super) fn announced(track: &Track, step: usize) -> Option<&'static HabitKind> {
    let (time, segment) = (track.time(step), track.segment_of(step));
    let near = track.around([time - AT_ONCE, time + AT_ONCE]);
    let has = |wanted: Event| track.context.has_event(near, |event| *event == wanted);
    let was_dead =
        segment.after == Some(Break::Death) && track.time(segment.points.start) >= near[0];
    if has(Event::Teleport) {
        Some(&TELEPORT_EVENT)
    } else {
        (was_dead || has(Event::Respawn)).then_some(&RESPAWN)
    }
}
