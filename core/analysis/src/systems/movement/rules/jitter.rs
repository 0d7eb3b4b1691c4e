//! A body shakes about its own path.

use super::Find;
use crate::base::habit::{Detail, HabitKind};
use crate::base::normal::{Normal, Tail, quantile};
use crate::base::track::{Segment, Track};
use crate::base::{Advice, Cause, Harm, Plot, Rule, Symptom};
use crate::systems::movement::episode::Episode;
use crate::systems::movement::scan::{Scan, worst};
use crate::words::{cm, rounded};
use footwork_session::trace::Engine::{Godot, Unity, Unreal};
use glam::DVec3;
use rayon::prelude::*;
use std::collections::BTreeMap;

pub(super) const RULE: Rule<Find> = Rule {
    symptom: JITTER,
    summary: "The body swung about its own path by more than Jitter Distance several times, each \
        within 0.25 s of the last.",
    causes: &[(
        "step_over_arrival_radius",
        "Each step is longer than the distance within which its waypoint counts as reached.",
    )],
    find,
};

const JITTER: Symptom =
    Symptom { key: "jitter", noun: ["bout of jitter", "bouts of jitter"], harm: Harm::Glitch };
const USUAL_SWAY: HabitKind = HabitKind {
    key: "usual_sway",
    noun: ["bout of swaying", "bouts of swaying"],
    detail: Detail::Actors,
    evidence: "this game's movement sways by every amount up to these, so jitter that small cannot be told apart",
};
const MOVES_IN_STEPS: HabitKind = HabitKind {
    key: "moves_in_steps",
    noun: ["kind of actor moves in steps", "kinds of actor move in steps"],
    detail: Detail::Kinds,
    evidence: "they cover most of their way in equal steps at a regular beat, and stand in the frames between",
};

const ARRIVE: Advice = Advice {
    any: "Count a waypoint as reached within the length of one step, or shorten the last step \
          to end on it.",
    engines: &[
        (Godot, "raise `path_desired_distance` and `target_desired_distance`"),
        (Unity, "use `Vector3.MoveTowards`, or raise `stoppingDistance`"),
        (Unreal, "raise the Acceptance Radius"),
    ],
};

/// Each swing comes within this many seconds of the last.
const QUIET: f64 = 0.25;
/// Fewer swings are a bump or a dodge.
const SWINGS: usize = 6;
/// So many swings, nearly one for each sample, are no game's ordinary movement.
const RELENTLESS: usize = 14;
/// Swings are rapid under this many samples for each, and even within this ratio of size.
const RAPID: f64 = 1.4;
const EVEN: f64 = 3.0;
/// Rapid swings need only this share of the size that slow ones need.
const RAPID_SHARE: f64 = 0.1;
/// Where bodies often swerve, some swerves follow each other by chance.
const LONE_SWINGS: Tail = Tail { per_minute: 5.0, margin: 1.5 };
const BRIEF_SHAKES: Tail = Tail { per_minute: 0.2, margin: 1.5 };

/// Samples in a row that lie to one side of the path.
#[derive(Clone, Copy)]
struct Swing {
    /// The first and the last of them.
    points: [usize; 2],
    /// The furthest, in centimetres.
    off: DVec3,
}

/// Swings in a row, with how large they all are.
struct Shake {
    swings: std::ops::Range<usize>,
    time: f64,
    /// In centimetres: if they are even, and if they are rapid; else 0. A game whose characters
    /// dodge to and fro has a high limit for the first, and still a low one for the second.
    sizes: [f64; 2],
    is_relentless: bool,
}

fn find<'a>(scan: &mut Scan<'a>) -> Vec<Episode<'a>> {
    let (tracks, floor) = (&scan.tracks.all, scan.limits.jitter_distance);
    let claims = &*scan;
    let measured = tracks.par_iter().map(|track| {
        let swings: Vec<_> = track
            .segments
            .iter()
            .flat_map(|segment| swings(track, segment, floor / 2.0))
            .filter(|swing| !claims.is_claimed(track, track.time(swing.points[0])))
            .collect();
        (shakes(track, &swings), swings)
    });
    let measured: Vec<_> = measured.collect();
    let all = || tracks.iter().zip(&measured);
    let lone = all().flat_map(|(track, (shakes, swings))| {
        let is_lone = |index: &usize| {
            let later = &shakes[shakes.partition_point(|shake| shake.swings.end <= *index)..];
            later
                .iter()
                .take_while(|shake| shake.swings.start <= *index)
                .all(|shake| shake.sizes == [0.0; 2])
        };
        let lone = (0..swings.len()).filter(is_lone).map(|index| swings[index]);
        lone.map(move |swing| (track, track.time(swing.points[0]), swing.off.length()))
    });
    let brief = all().flat_map(|(track, (shakes, _))| {
        let bouts = shakes.chunk_by(|a, b| b.swings.start < a.swings.end);
        bouts.filter(|bout| bout.iter().all(|shake| !shake.is_relentless)).map(move |bout| {
            let shake = worst(bout, |shake| shake.sizes[1]);
            (track, shake.time, shake.sizes[1])
        })
    });
    let normals = [
        Normal::learn(scan.tracks, "swing", floor, &[LONE_SWINGS], lone),
        Normal::learn(scan.tracks, "shake", floor, &[BRIEF_SHAKES], brief),
    ];
    let mut episodes = steppers(tracks);
    episodes.retain(|each| !scan.is_claimed(each.track, each.moment));
    for (track, (shakes, swings)) in tracks.iter().zip(&measured) {
        // The lowest limit that it is over.
        let passed = |shake: &Shake| {
            let [even, rapid] = normals.each_ref().map(|normal| normal.limit(track, shake.time));
            let over = [even, rapid.max(RAPID_SHARE * even)]
                .into_iter()
                .zip(shake.sizes)
                .filter(|(limit, size)| size > limit);
            over.map(|(limit, _)| limit)
                .chain((shake.is_relentless && shake.sizes[1] > floor).then_some(floor))
                .reduce(f64::min)
        };
        for all in shakes.chunk_by(|a, b| b.swings.start < a.swings.end) {
            let large: Vec<_> =
                all.iter().filter_map(|shake| Some((shake, passed(shake)?))).collect();
            if large.is_empty()
                && all.iter().any(|shake| shake.sizes.iter().any(|&size| size > floor))
            {
                let own = &swings[all[0].swings.start..all[all.len() - 1].swings.end];
                episodes
                    .push(Episode { habit: Some(&USUAL_SWAY), ..episode(scan, track, own, floor) });
            }
            for bout in large.chunk_by(|(a, _), (b, _)| b.swings.start < a.swings.end + SWINGS) {
                let own = &swings[bout[0].0.swings.start..bout[bout.len() - 1].0.swings.end];
                // A far larger jump in the middle of it is a fault of its own.
                let most = 4.0 * usual_swing(own);
                let is_part =
                    |step: &usize| track.stray(*step).is_none_or(|stray| stray.by.length() < most);
                for step in (own[0].points[0]..=own[own.len() - 1].points[1] + 1).filter(is_part) {
                    scan.explain(track, step..=step);
                }
                episodes.push(episode(scan, track, own, worst(bout, |(_, limit)| -limit).1));
            }
        }
    }
    episodes
}

fn usual_swing(swings: &[Swing]) -> f64 {
    quantile(swings.iter().map(|swing| swing.off.length()).collect(), 0.5)
}

/// How far a point lies from steady movement between its neighbours, beyond what a late stamp,
/// rounding, a stair or walking in steps explains.
fn off_path(track: &Track, point: usize) -> DVec3 {
    let (sampling, into, out) = (&track.sampling, track.way(point), track.way(point + 1));
    // Stairs and rough ground lift a body unevenly, but it does not come down in between.
    let [into, out] =
        [into, out].map(|way| if into.z * out.z < 0.0 { way } else { way.with_z(0.0) });
    let (before, chord) = (track.seconds(point), into + out);
    let seconds = before + track.seconds(point + 1);
    let [early, late] =
        [-1.0, 1.0].map(|way| ((before + way * sampling.slack) / seconds).clamp(0.0, 1.0));
    // Steady by the clock or by the frame: a game with a fixed step may stamp its frames unevenly.
    let share = into.dot(chord) / chord.length_squared().max(1e-12);
    let share = if (share - 0.5).abs() < 1e-3 { share } else { share.clamp(early, late) };
    let mut off = into - chord * share;
    for axis in (0..3).filter(|&axis| into[axis] * out[axis] >= 0.0) {
        off[axis] -= off[axis].clamp(-sampling.resolution, sampling.resolution);
    }
    match sampling.stride {
        Some(_) if into.dot(out) >= 0.0 || seconds > 1.5 * sampling.interval => DVec3::ZERO,
        Some(_) => off.clamp_length_max(into.length().min(out.length())),
        None => off,
    }
}

fn swings(track: &Track, segment: &Segment, floor: f64) -> Vec<Swing> {
    let mut swings: Vec<Swing> = Vec::new();
    for point in segment.points.start + 1..segment.points.end - 1 {
        let off = off_path(track, point);
        let traverses = || track.context.traversing.at(track.time(point)) == Some(&true);
        if off.is_nan() || off.length() <= floor || traverses() {
            continue;
        }
        let is_near = |last: &&mut Swing| track.time(point) - track.time(last.points[1]) < QUIET;
        match swings.last_mut().filter(is_near).filter(|last| last.off.dot(off) >= 0.0) {
            Some(last) if last.off.length() < off.length() => {
                *last = Swing { points: [last.points[0], point], off }
            }
            Some(last) => last.points[1] = point,
            None => swings.push(Swing { points: [point; 2], off }),
        }
    }
    swings
}

fn shakes(track: &Track, swings: &[Swing]) -> Vec<Shake> {
    let follows = |pair: &[Swing]| {
        let [from, to] = [pair[0].points[0], pair[1].points[0]];
        track.time(to) - track.time(from) < QUIET && to < track.segment_of(from).points.end
    };
    // Samples for each swing; none unless they all follow each other.
    let pace = |own: &[Swing]| {
        let samples = own[own.len() - 1].points[0] - own[0].points[1];
        own.windows(2).all(follows).then(|| samples as f64 / (own.len() - 1) as f64)
    };
    let shakes = swings.windows(SWINGS).enumerate().filter_map(|(first, own)| {
        let (samples, time) = (pace(own)?, track.time(own[0].points[0]));
        let size = quantile(own.iter().map(|swing| swing.off.length()).collect(), 0.2);
        let is_even = worst(own, |swing| swing.off.length()).off.length() < EVEN * size;
        let starts = (first + SWINGS).saturating_sub(RELENTLESS)..=first;
        let mut longer = starts.filter_map(|start| pace(swings.get(start..start + RELENTLESS)?));
        let is_relentless = longer.any(|pace| pace < RAPID);
        let is_rapid = samples < RAPID && (is_even || is_relentless);
        let sizes = [is_even, is_rapid].map(|counts| if counts { size } else { 0.0 });
        Some(Shake { swings: first..first + SWINGS, time, sizes, is_relentless })
    });
    shakes.collect()
}

fn episode<'a>(scan: &Scan, track: &'a Track, swings: &[Swing], limit: f64) -> Episode<'a> {
    let span = [swings[0].points[0], swings[swings.len() - 1].points[1]].map(|at| track.time(at));
    let widest = worst(swings, |swing| swing.off.length());
    let what = format!(
        "{} shook back and forth {} times in {} s, by up to {} cm, over the limit of {} cm",
        track.name,
        swings.len() - 1,
        rounded(span[1] - span[0], 2),
        rounded(widest.off.length(), 1),
        rounded(limit, 1)
    );
    let excess = (usual_swing(swings) - limit).max(0.0) * (swings.len() as f64).sqrt();
    let ruled_out = "uneven frame times, rounded positions, stairs, steady movement";
    let cause = shuttles(scan, track, swings).unwrap_or_else(|| Cause::unknown(ruled_out));
    Episode {
        span,
        what,
        excess,
        ..Episode::new(JITTER, track, track.time(widest.points[0]), cause)
    }
}

/// It comes at full speed, and then steps to and fro along that line at the same speed.
fn shuttles(scan: &Scan, track: &Track, swings: &[Swing]) -> Option<Cause> {
    let (first, last) = (swings[0].points[0], swings[swings.len() - 1].points[1]);
    let came =
        first.checked_sub(1).filter(|step| track.segment_of(first).steps().contains(step))?;
    let velocity = track.velocity(came);
    let is_full = |step: &usize| {
        (track.velocity(*step).dot(velocity).abs() / velocity.length_squared() - 1.0).abs() < 0.15
            && track.way(*step).dot(track.way(step - 1)) < 0.0
    };
    let length = track.way(first + 1).length();
    let stays = track.points[first].position.distance(track.points[last].position) < 2.0 * length;
    let because = format!(
        "it steps {} cm at a time across one point, at the speed at which it came",
        rounded(length, 1)
    );
    (stays && 10 * (first + 1..=last).filter(is_full).count() >= 7 * (last - first)).then(|| {
        Cause::new("step_over_arrival_radius", "a step longer than the arrival radius", because)
            .advise(scan.advice(&ARRIVE))
            .shown_by(&[Plot::Heading, Plot::Travel])
    })
}

/// One for each kind of actor that moves in steps.
fn steppers(tracks: &[Track]) -> Vec<Episode<'_>> {
    let mut kinds = BTreeMap::<_, &Track>::new();
    for track in tracks.iter().filter(|track| track.sampling.stride.is_some()) {
        let longest = kinds.entry(&track.kind).or_insert(track);
        *longest = if track.points.len() > longest.points.len() { track } else { longest };
    }
    let each = kinds.into_values().filter_map(|track| {
        let (stride, beat) = (track.sampling.stride?, track.sampling.interval);
        let mut steps = track.segments.iter().flat_map(Segment::steps);
        let step = steps.find(|&step| track.way(step).length() > 0.9 * stride)?;
        let what =
            format!("{} moves {} at once, every {} s", track.name, cm(stride), rounded(beat, 3));
        let cause =
            Cause::new("no_interpolation", "no interpolation", "it stands in the frames between");
        let found = Episode::new(JITTER, track, track.time(step), cause);
        Some(Episode { what, excess: stride, habit: Some(&MOVES_IN_STEPS), ..found })
    });
    each.collect()
}

#[cfg(test)]
mod tests {
    use crate::fixtures::paths::*;

    #[test]
    fn full_steps_to_and_fro_never_reach_a_waypoint() {
        let lines = frames(|n, _| vec![at("a", 10.0 * n.min(60 - n % 2) as f64, 0.0)]);
        only(lines, "jitter", "step_over_arrival_radius", &["10 cm at a time"]);
    }

    #[test]
    fn shaking_on_the_run_is_one_bout_of_jitter() {
        only(shake(), "jitter", "unknown", &["up to 5 cm", "limit of 2 cm"]);
    }
}
