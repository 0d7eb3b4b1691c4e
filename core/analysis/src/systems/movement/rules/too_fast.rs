//! A body is thrown at a speed that nothing else in its game comes near.

use super::Find;
use crate::base::context::Event;
use crate::base::habit::{Detail, HabitKind};
use crate::base::normal::{Normal, Tail};
use crate::base::track::{Segment, Track};
use crate::base::{Cause, Harm, Rule, Symptom};
use crate::systems::movement::displacement::{KNOCK_BACK, announced};
use crate::systems::movement::episode::Episode;
use crate::systems::movement::scan::{Scan, worst};
use crate::words::{rounded, whole};
use std::collections::HashMap;

pub(super) const RULE: Rule<Find> = Rule {
    symptom: TOO_FAST,
    summary: "The body kept up more than three times Max Glide Speed, and nothing else in the game \
        comes near that.",
    causes: &[(
        "knock_back",
        "It was hit. This is a habit, unless `footwork.toml` says that it is not intended.",
    )],
    find,
};

const TOO_FAST: Symptom =
    Symptom { key: "too_fast", noun: ["burst of speed", "bursts of speed"], harm: Harm::Glitch };
const FAST_STATE: HabitKind = HabitKind {
    key: "fast_state",
    noun: ["dash", "dashes"],
    detail: Detail::States,
    evidence: "each is brief and begins with its state, or the state is that fast most times",
};

/// A dash may be this many times Max Glide Speed, or the body's usual speed.
const DASH: (f64, f64) = (3.0, 5.0);
/// In seconds.
const LONGEST_DASH: f64 = 0.3;
const TAIL: Tail = Tail { per_minute: 30.0, margin: 2.0 };
/// A hit that adds this share of the usual speed, and this many cm/s, throws the body.
const THROW: (f64, f64) = (0.5, 300.0);

fn find<'a>(scan: &mut Scan<'a>) -> Vec<Episode<'a>> {
    let (tracks, floor) = (&scan.tracks.all, DASH.0 * scan.limits.max_glide_speed);
    let speeds = tracks.iter().flat_map(|track| {
        let steps = track.segments.iter().flat_map(Segment::steps);
        steps.map(move |step| (track, track.time(step), speed(track, step)))
    });
    let normal = Normal::learn(scan.tracks, "speed", floor, &[TAIL], speeds);
    let mut episodes = Vec::new();
    for track in tracks {
        let limit = |step| normal.limit(track, track.time(step)).max(DASH.1 * track.sampling.speed);
        let steps = track
            .segments
            .iter()
            .flat_map(Segment::steps)
            .filter(|&step| speed(track, step) > floor);
        let fast: Vec<_> = steps
            .filter(|&step| speed(track, step) > limit(step) && !scan.is_explained(track, step))
            .collect();
        // One step alone is a teleport or a pop, if it is anything.
        for bout in fast.chunk_by(|a, b| a + 1 == *b).filter(|bout| bout.len() > 1) {
            let step = *worst(bout, |&step| speed(track, step));
            let span = [bout[0], bout[bout.len() - 1]].map(|step| track.time(step));
            let what = format!(
                "{} moved at up to {} cm/s for {} s, where up to {} cm/s is usual",
                track.name,
                whole(speed(track, step)),
                rounded(span[1] - track.time(bout[0] - 1), 2),
                whole(limit(step))
            );
            let excess = bout
                .iter()
                .map(|&step| (speed(track, step) - limit(step)) * track.seconds(step))
                .sum();
            let is_hurt =
                track.context.has_event(track.around([span[0]; 2]), |e| *e == Event::Hurt);
            let is_dash = span[1] - span[0] <= LONGEST_DASH
                && track
                    .context
                    .entered(track.around([track.time(bout[0] - 1), span[0]]))
                    .is_some();
            let habit = announced(track, bout[0])
                .or(is_hurt.then_some(&KNOCK_BACK))
                .or(is_dash.then_some(&FAST_STATE));
            let found =
                Episode::new(TOO_FAST, track, track.time(step), Cause::unknown("a fall, a hit"));
            episodes.push(Episode { span, what, excess, habit, ..found });
        }
    }
    excuse_states(tracks, &mut episodes);
    episodes.extend(tracks.iter().flat_map(knock_backs));
    episodes
}

/// The least that it can have been, and without what a fall adds.
fn speed(track: &Track, step: usize) -> f64 {
    let way = track.way(step);
    way.with_z(way.z.max(0.0)).length() / (track.seconds(step) + track.sampling.slack).max(1e-6)
}

fn excuse_states(tracks: &[Track], episodes: &mut [Episode]) {
    let class = |each: &Episode| {
        Some((each.track.kind.clone(), each.track.context.state(each.moment)?.clone()))
    };
    let mut counts = HashMap::<_, [usize; 2]>::new();
    episodes.iter().filter_map(class).for_each(|class| counts.entry(class).or_default()[0] += 1);
    for track in tracks.iter().filter(|_| !episodes.is_empty()) {
        for state in track.context.states.0.iter().filter_map(|(_, state)| state.clone()) {
            counts.entry((track.kind.clone(), state)).and_modify(|count| count[1] += 1);
        }
    }
    for episode in episodes {
        let count = class(episode).map(|class| counts[&class]);
        let is_usual = count.is_some_and(|[fast, entered]| fast >= 2 && 2 * fast > entered);
        episode.habit = episode.habit.or(is_usual.then_some(&FAST_STATE));
    }
}

/// Each hit that changes the velocity at once.
fn knock_backs(track: &Track) -> Vec<Episode<'_>> {
    let hits = track.context.events.iter().filter(|(_, event)| *event == Event::Hurt);
    let mut throws: Vec<_> = hits.filter_map(|&(time, _)| throw(track, time)).collect();
    throws.dedup_by(|later, first| later.0 <= first.0 + 2);
    let each = throws.into_iter().map(|(step, change)| {
        let what = format!("{} was thrown by {} cm/s", track.name, whole(change));
        let cause = Cause::new("knock_back", "knock-back", "it was hit");
        let found = Episode::new(TOO_FAST, track, track.time(step), cause);
        Episode { what, excess: change / 100.0, habit: Some(&KNOCK_BACK), ..found }
    });
    each.collect()
}

/// The first step after a hit at `time`, and how much it has changed the velocity.
fn throw(track: &Track, time: f64) -> Option<(usize, f64)> {
    let hit = track.point_at(time);
    let steps = track.segment_of(hit).steps();
    let (first, last) = (hit.checked_sub(2)?, hit + 2);
    if !(steps.contains(&first) && steps.contains(&last)) || track.time(last) - time > 0.5 {
        return None;
    }
    let [before, after] = [first..hit, hit + 1..last + 1].map(|steps| track.mean_velocity(steps));
    let change = before.distance(after);
    let is_throw = change > THROW.1.max(THROW.0 * track.sampling.speed) && after.length() > THROW.1;
    is_throw.then_some((hit + 1, change))
}

#[cfg(test)]
mod tests {
    use crate::fixtures::paths::*;
    use glam::DVec3;

    #[test]
    fn a_body_that_is_shot_upward_is_too_fast() {
        let thrown =
            path(3.0, |n, time| walk(time) + DVec3::Z * 110.0 * (n.clamp(90, 120) - 90) as f64);
        only(thrown, "too_fast", "unknown", &["for 0.5 s"]);
    }
}
