//! A body climbs stairs by a jump for each step. All the stairs of a session are one finding.

use super::Find;
use crate::base::normal::quantile;
use crate::base::stray::Stray;
use crate::base::track::Track;
use crate::base::{Cause, Harm, Plot, Rule, Symptom};
use crate::systems::movement::episode::Episode;
use crate::systems::movement::scan::{Scan, worst};
use crate::words::{cm, rounded};

pub(super) const RULE: Rule<Find> = Rule {
    symptom: JUDDER,
    summary: "Stairs lift the body a whole step in one frame. This is one finding for the whole \
        session, at the end of the list.",
    causes: &[("steps", "The drawn height is not smoothed.")],
    find,
};

const JUDDER: Symptom =
    Symptom { key: "jitter", noun: ["judder on stairs", "judders on stairs"], harm: Harm::Glitch };

/// The height of a stair's step, in centimetres.
const RISER: std::ops::RangeInclusive<f64> = 5.0..=65.0;
/// A flight has at least so many steps, each within so many seconds of the last.
const FLIGHT: (usize, f64) = (3, 1.0);
/// In seconds.
const KERB: f64 = 0.12;
/// In cm/s. A body that rises or falls faster is in the air.
const LEVEL: f64 = 50.0;

fn find<'a>(scan: &mut Scan<'a>) -> Vec<Episode<'a>> {
    let tracks = &scan.tracks.all;
    let risers: Vec<Vec<_>> = tracks.iter().map(|track| risers(scan, track)).collect();
    let all = || tracks.iter().zip(&risers);
    let flights: Vec<_> =
        all().flat_map(|(track, own)| flights(track, own).map(move |all| (track, all))).collect();
    let kerbs = all().flat_map(|(track, own)| {
        own.chunks(1).filter(|one| is_kerb(track, &one[0])).map(move |one| (track, one))
    });
    let kerbs: Vec<_> = kerbs.collect();
    let (climbs, noun) = if flights.is_empty() { (&kerbs, "steps") } else { (&flights, "flights") };
    if flights.is_empty() && kerbs.len() < FLIGHT.0 {
        return Vec::new();
    }
    let heights = flights.iter().flat_map(|(_, all)| all.iter().map(|riser| riser.by.z.abs()));
    let tallest = 1.1 * quantile(heights.collect(), 0.95);
    for (track, risers) in all() {
        for riser in
            risers.iter().filter(|riser| riser.by.z.abs() <= tallest || is_kerb(track, riser))
        {
            scan.explain(track, riser.step..=riser.step);
        }
    }
    let rise = |all: &[Stray]| all.iter().map(|riser| riser.by.z.abs()).sum::<f64>();
    let &(track, climb) = worst(climbs, |(_, all)| rise(all));
    let span = [climb[0].step, climb[climb.len() - 1].step].map(|step| track.time(step));
    let height = cm(rise(climb) / climb.len() as f64);
    let steps = match climb.len() {
        1 => format!("a step of {height}"),
        count => format!("{count} steps of {height} in {} s", rounded(span[1] - span[0], 2)),
    };
    let others = match climbs.len() {
        1 => String::new(),
        count => format!(", the worst of {count} {noun} in the session"),
    };
    let what = format!(
        "{} went {} {steps}{others}",
        track.name,
        if climb[0].by.z > 0.0 { "up" } else { "down" }
    );
    let cause = Cause::new("steps", "each step is taken at once", "it takes each step in one frame")
        .advise("Smooth the drawn height of the body and the camera over a few frames, or give the stairs a ramp as their collision.")
        .shown_by(&[Plot::VerticalSpeed, Plot::Height]);
    // Many games live with it, so it ranks below whatever else is found.
    vec![Episode { span, what, sums_up: true, ..Episode::new(JUDDER, track, span[0], cause) }]
}

fn flights<'a>(track: &Track, risers: &'a [Stray]) -> impl Iterator<Item = &'a [Stray]> {
    let follows = |a: &Stray, b: &Stray| {
        let (lower, higher) = (a.by.z.abs().min(b.by.z.abs()), a.by.z.abs().max(b.by.z.abs()));
        track.time(b.step) - track.time(a.step) <= FLIGHT.1
            && a.by.z * b.by.z > 0.0
            && higher < 1.5 * lower
    };
    // Landings lift a body too, but it falls in between.
    let climbs = |all: &&[Stray]| {
        let rises = (all[0].step..=all[all.len() - 1].step).map(|step| track.way(step).z);
        all.len() >= FLIGHT.0
            && rises.clone().sum::<f64>().abs() > 0.8 * rises.map(f64::abs).sum::<f64>()
    };
    risers.chunk_by(follows).filter(climbs)
}

/// A lone step: the body is level for a while at one height, and then for a while at another.
fn is_kerb(track: &Track, riser: &Stray) -> bool {
    let time = track.time(riser.step);
    let earlier = track.point_at(time - KERB).min(riser.step.saturating_sub(2));
    let later = track.point_at(time + KERB).max(riser.step + 1);
    let segment = &track.segment_of(riser.step).points;
    let is_new_state =
        track.context.entered([track.time(riser.step - 1).next_up(), time]).is_some();
    let is_level = |points: std::ops::RangeInclusive<usize>| {
        let first = track.points[*points.start()].position.z;
        track.points[points].iter().all(|point| (point.position.z - first).abs() < 1.0)
    };
    segment.contains(&earlier)
        && segment.contains(&later)
        && !is_new_state
        && is_level(earlier..=riser.step - 1)
        && is_level(riser.step..=later)
}

/// The strays that lift or lower a body that is walking on the level.
fn risers(scan: &Scan, track: &Track) -> Vec<Stray> {
    let is_riser = |stray: &&Stray| {
        let (way, segment) = (track.way(stray.step), track.segment_of(stray.step));
        let about = track.velocities_about(segment, stray.step).unwrap_or_default();
        RISER.contains(&stray.by.z.abs())
            && stray.by.z * way.z > 0.0
            && stray.by.z.abs() > stray.beyond.truncate().length()
            && (way.truncate().length() > 0.0 || track.sampling.stride.is_some())
            && about.iter().any(|velocity| velocity.z.abs() < LEVEL)
            && !scan.is_explained(track, stray.step)
    };
    track.strays.iter().filter(is_riser).copied().collect()
}

#[cfg(test)]
mod tests {
    use crate::fixtures::paths::*;
    use glam::DVec3;

    #[test]
    fn all_the_stairs_of_a_session_are_one_finding_at_the_end_of_the_list() {
        let climbs = |n: usize| (n % 240).min(120) / 10 + 12 * (n / 240);
        let pop = |n| DVec3::Y * if n == 200 { 40.0 } else { 0.0 };
        let review = reviewed(path(12.0, |n, time| {
            DVec3::new(300.0 * time, 0.0, 30.0 * climbs(n) as f64) + pop(n)
        }));
        let found: Vec<_> =
            review.findings.iter().map(|each| each.group_key().to_string()).collect();
        assert_eq!(found, ["pop at 1000,0,400", "jitter/steps"]);
        let stairs = &review.findings[1];
        assert!(
            stairs.message.contains("12 steps of 30 cm") && stairs.message.contains("3 flights")
        );
        assert!(stairs.advice.is_some());
    }
}
