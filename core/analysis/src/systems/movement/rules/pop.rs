//! A body is put a short way off its path, for a few frames or for good.

use super::Find;
use crate::base::habit::{Detail, HabitKind};
use crate::base::normal::Tail;
use crate::base::stray::Stray;
use crate::base::track::Track;
use crate::base::{Cause, Harm, Rule, Symptom};
use crate::systems::movement::displacement::{
    Entries, Usual, announced, beyond_sampling, is_crouch_jump, parts,
};
use crate::systems::movement::episode::Episode;
use crate::systems::movement::scan::{Scan, worst};
use crate::words::{cm, milliseconds};
use footwork_sim::FindingLimits;
use glam::DVec3;

pub(super) const RULE: Rule<Find> = Rule {
    symptom: POP,
    summary: "The body was put off its path by more than Pop Distance, for a few frames or for good.",
    causes: &[],
    find,
};

const POP: Symptom = Symptom { key: "pop", noun: ["pop", "pops"], harm: Harm::Glitch };
const USUAL_POPS: HabitKind = HabitKind {
    key: "usual_pops",
    noun: ["small pop", "small pops"],
    detail: Detail::Actors,
    evidence: "this game's movement has pops of every size up to these, so a fault that small cannot be told apart",
};
const RULED_OUT: &str = "late or rounded samples, a change of velocity, a step of a stair";

/// A pop that comes back does so within this many seconds.
const AWAY: f64 = 0.3;
/// Radians by which a body may turn within the time that a sample is late.
const LATE_TURN: f64 = 0.2;
/// Entering a state that now and then moves the body may do so by this many times the limit.
const ENTRY: f64 = 2.0;
const RETURNS: Tail = Tail { per_minute: 0.2, margin: 1.5 };

#[derive(Clone, Copy)]
struct Pop {
    /// The steps out and back; the same for one that stays.
    steps: [usize; 2],
    by: DVec3,
}

fn find<'a>(scan: &mut Scan<'a>) -> Vec<Episode<'a>> {
    let tracks = &scan.tracks.all;
    let returns: Vec<_> = tracks.iter().map(|track| out_and_back(scan, track)).collect();
    let sizes = tracks.iter().zip(&returns).flat_map(|(track, pops)| {
        pops.iter().map(move |pop| (track, pop.steps[0], pop.parts(track)))
    });
    let measures = ["return_along", "return_across", "return_vertical"];
    let usual_return =
        Usual::learn(scan.tracks, measures, scan.limits.pop_distance, &[RETURNS], sizes);
    let (usual, entries) = (Usual::of_strays(scan), Entries::count(scan));
    let mut episodes = Vec::new();
    for (track, returns) in tracks.iter().zip(returns) {
        let floor = beyond_sampling(track, scan.limits.pop_distance);
        let judge = |usual: &Usual, pop: Pop| {
            let limit =
                usual.limit(track, pop.steps[0], pop.parts(track)).max(floor) + pop.bend(track);
            (pop.by.length() > floor).then_some((pop, limit))
        };
        // Where states often move the body, two such moves may undo each other by chance.
        let enters = |pop: &Pop| pop.steps.iter().any(|&step| entries.may_move(track, step));
        let pops = returns.into_iter().filter_map(|pop| judge(&usual_return, pop));
        let mut pops: Vec<_> = pops
            .map(|(pop, limit)| (pop, limit * if enters(&pop) { ENTRY } else { 1.0 }))
            .collect();
        pops.retain(|(pop, limit)| {
            pop.by.length() > *limit && announced(track, pop.steps[0]).is_none()
        });
        pops.iter().for_each(|(pop, _)| scan.explain(track, pop.steps[0]..=pop.steps[1]));
        let lasting = track.strays.iter().filter(|stray| {
            !scan.is_explained(track, stray.step)
                && scan.long_frame(track, track.time(stray.step)).is_none()
                && !is_allowed_teleport(scan.limits, stray)
        });
        for stray in lasting {
            let Some((pop, limit)) =
                judge(&usual, Pop { steps: [stray.step; 2], by: stray.beyond })
            else {
                continue;
            };
            let is_usual = pop.by.length()
                <= limit * if entries.may_move(track, stray.step) { ENTRY } else { 1.0 };
            match entries.excuse(track, stray.step).or(is_usual.then_some(&USUAL_POPS)) {
                Some(habit) => {
                    episodes.push(Episode { habit: Some(habit), ..episode(track, &[(pop, limit)]) })
                }
                None => pops.push((pop, limit)),
            }
        }
        pops.sort_by_key(|(pop, _)| pop.steps);
        for bout in
            pops.chunk_by(|(a, _), (b, _)| track.time(b.steps[0]) - track.time(a.steps[1]) <= AWAY)
        {
            scan.explain(track, bout[0].0.steps[0]..=bout[bout.len() - 1].0.steps[1]);
            episodes.push(episode(track, bout));
        }
    }
    episodes
}

/// Whoever raises Teleport Distance does not want the same jumps back as pops.
fn is_allowed_teleport(limits: &FindingLimits, stray: &Stray) -> bool {
    let default = FindingLimits::default().teleport_distance;
    limits.teleport_distance > default && stray.beyond.length() > default
}

impl Pop {
    /// If the body leaves its path in the first step, goes on beside it, and comes back in the second.
    fn between(track: &Track, [out, back]: [usize; 2]) -> Option<Self> {
        let segment = track.segment_of(out);
        let outside =
            [track.velocities_about(segment, out)?[0], track.velocities_about(segment, back)?[1]];
        let [there, home] = [(out, outside[0]), (back, outside[1])].map(|(step, velocity)| {
            let off = track.way(step) - velocity * track.seconds(step);
            let late = (off.dot(velocity) / velocity.length_squared().max(1e-9))
                .clamp(-track.sampling.slack, track.sampling.slack);
            // A stair lifts a body and a landing stops it, but neither takes it the other way.
            let off = off - velocity * late;
            if off.z * track.way(step).z > 0.0 { off } else { off.with_z(0.0) }
        });
        let is_undone = (there + home).length() < 0.4 * (there.length() + home.length());
        let is_sudden = [out, back].iter().all(|&step| track.stray(step).is_some());
        // A bounce makes the velocities outside a poor guide, so it must also leave the straight line.
        let [from, away, to] = [out - 1, out, back].map(|point| track.points[point].position);
        let share = (away - from).dot(to - from) / from.distance_squared(to).max(1e-9);
        let seconds = track.time(back) - track.time(out - 1);
        let [early, late] = [-1.0, 1.0].map(|way| {
            ((track.seconds(out) + way * track.sampling.slack) / seconds).clamp(0.0, 1.0)
        });
        let by = ((there - home) / 2.0)
            .clamp_length_max(1.1 * away.distance(from.lerp(to, share.clamp(early, late))));
        (is_undone && is_sudden).then_some(Self { steps: [out, back], by })
    }

    /// Half of what the velocity changes by across it, as centimetres a step. A body that bounces
    /// between two samples may go anywhere within that.
    fn bend(&self, track: &Track) -> f64 {
        let about = self
            .steps
            .map(|step| track.velocities_about(track.segment_of(step), step).unwrap_or_default());
        let (before, after) = (about[0][0], about[1][1]);
        // A late sample changes the speed, but not the heading.
        let is_late = track.sampling.is_uneven;
        let after = if is_late { after.normalize_or_zero() * before.length() } else { after };
        let stays = self.steps[0] == self.steps[1];
        let turned = if stays { LATE_TURN * before.length() * track.sampling.slack } else { 0.0 };
        if stays || !is_late {
            0.5 * before.distance(after) * track.sampling.interval + turned
        } else {
            0.0
        }
    }

    fn parts(&self, track: &Track) -> [f64; 3] {
        let [out, back] = self.steps;
        // The steps beside a short pop are bent by it, so its heading comes from outside.
        let beside = (out > track.segment_of(out).steps().start && out != back).then(|| out - 1);
        match beside.and_then(|step| track.velocity(step).truncate().try_normalize()) {
            Some(heading) => {
                let flat = self.by.truncate();
                [heading.dot(flat), heading.perp_dot(flat), self.by.z].map(f64::abs)
            }
            None => parts(track, out, self.by),
        }
    }
}

/// Pairs of steps that undo each other, of which at least one strays. Of two that share a step, the larger.
fn out_and_back(scan: &Scan, track: &Track) -> Vec<Pop> {
    let least = scan.limits.pop_distance / RETURNS.margin;
    let is_free = |step: usize| !scan.is_explained(track, step) && !is_crouch_jump(track, step);
    let mut pops = Vec::new();
    for stray in
        track.strays.iter().filter(|stray| stray.by.length() > least && is_free(stray.step))
    {
        let (step, steps) = (stray.step, track.segment_of(stray.step).steps());
        let is_near = |other: &usize| (track.time(*other) - track.time(step)).abs() <= AWAY;
        let earlier = (steps.start..step).rev().take_while(is_near).map(|out| [out, step]);
        let later = (step + 1..steps.end).take_while(is_near).map(|back| [step, back]);
        let pairs = earlier.chain(later).filter_map(|steps| Pop::between(track, steps));
        let pairs =
            pairs.filter(|pop| pop.by.length() > least && pop.steps.into_iter().all(is_free));
        pops.extend(pairs.min_by_key(|pop| pop.steps[1] - pop.steps[0]));
    }
    pops.sort_by_key(|pop| pop.steps);
    pops.dedup_by(|later, first| {
        let meets = later.steps[0] <= first.steps[1];
        if meets && later.by.length() > first.by.length() {
            *first = *later;
        }
        meets
    });
    pops
}

/// Each pop comes with its limit.
fn episode<'a>(track: &'a Track, bout: &[(Pop, f64)]) -> Episode<'a> {
    let (Pop { steps: [out, back], by }, limit) =
        *worst(bout, |(pop, limit)| pop.by.length() - limit);
    let way = match by.z {
        up if up > 0.9 * by.length() => "up",
        down if down < -0.9 * by.length() => "down",
        _ => "off its path",
    };
    let then = match out == back {
        true => "in one frame".into(),
        false => format!("and back after {}", milliseconds(track.time(back) - track.time(out))),
    };
    let again =
        if bout.len() > 1 { format!(" (the worst of {})", bout.len()) } else { String::new() };
    Episode {
        span: [bout[0].0.steps[0], bout[bout.len() - 1].0.steps[1]].map(|step| track.time(step)),
        what: format!(
            "{} popped {} {way} {then}{again}, where up to {} is usual",
            track.name,
            cm(by.length()),
            cm(limit)
        ),
        excess: by.length() - limit,
        ..Episode::new(POP, track, track.time(out), Cause::unknown(RULED_OUT))
    }
}

#[cfg(test)]
mod tests {
    use crate::fixtures::paths::*;
    use glam::DVec3;

    #[test]
    fn three_seconds_are_enough_to_find_one_that_comes_back_and_one_that_stays() {
        let pop = path(3.0, |n, time| {
            walk(time) + DVec3::X * if (90..92).contains(&n) { 50.0 } else { 0.0 }
        });
        assert_eq!(
            only(pop, "pop", "unknown", &["50 cm off its path and back after 33 ms"]).frames(),
            [90, 92]
        );
        let shift = path(3.0, |n, time| walk(time) + DVec3::X * if n >= 90 { 50.0 } else { 0.0 });
        only(shift, "pop", "unknown", &["in one frame"]);
    }
}
