//! What is wrong with the feet in a stretch: the worst case of each symptom, the root of it first.

use super::causes;
use super::story::Story;
use crate::Harm;
use crate::cause::Symptom;
use crate::finding::Fault;
use crate::words::{rounded, whole};
use footwork_sim::stride::Lock;
use glam::{DQuat, DVec3};

const fn glitch(key: &'static str, one: &'static str, many: &'static str) -> Symptom {
    Symptom { key, noun: [one, many], harm: Harm::Glitch }
}

const SKATING: Symptom = glitch("skating", "skating walk", "skating walks");
const IN_GROUND: Symptom = glitch("foot_in_ground", "foot in the ground", "feet in the ground");
const FLOATING: Symptom = glitch("foot_floating", "floating foot", "floating feet");
const KNEE_POP: Symptom = glitch("knee_pop", "knee pop", "knee pops");
const KNEE_FLIP: Symptom = glitch("knee_flip", "knee flip", "knee flips");
const PELVIS_POP: Symptom = glitch("pelvis_pop", "pelvis pop", "pelvis pops");
const BREAKING: Symptom =
    glitch("locks_breaking", "walk with broken locks", "walks with broken locks");

/// Pops are measured over this many seconds.
const FRAME: f64 = 1.0 / 60.0;
/// A knee bent by fewer degrees is straight, and one bent by more than the second shows its axis.
const STRAIGHT: f64 = 4.0;
const BENT: f64 = 10.0;
/// Slower than this, in cm/s, a foot is at rest.
const AT_REST: f64 = 10.0;
/// The seconds for which a foot must rest in the air, or all feet be in it: longer than a run's flight.
const HOVER: f64 = 0.15;
const FLIGHT: f64 = 0.5;
/// Locks keep breaking if they do so this often.
const LEAST_BREAKS: usize = 3;

pub(super) fn faults(story: &Story) -> Vec<Fault> {
    let each = [in_ground, floating, skating, breaking, pelvis_pop, knee_flip, knee_pop];
    each.into_iter().filter_map(|find| find(story)).collect()
}

/// The leg and row with the largest measure.
fn worst<'a>(
    story: &'a Story,
    measure: impl Fn(&str, usize) -> Option<f64>,
) -> Option<(&'a str, usize, f64)> {
    let all = story.legs.iter().flat_map(|leg| story.rows().map(move |row| (&**leg, row)));
    all.filter_map(|(leg, row)| Some((leg, row, measure(leg, row)?)))
        .max_by(|a, b| a.2.total_cmp(&b.2))
}

fn past(measured: f64, limit: f64, unit: &str, label: &str) -> String {
    format!("{}{unit} ({label} is {})", rounded(measured, 1), rounded(limit, 1))
}

fn skating(story: &Story) -> Option<Fault> {
    let limit = story.limits().max_foot_slide;
    let worst = story.worst_contact().filter(|contact| contact.slide > limit)?;
    let count = story.contacts.iter().filter(|contact| contact.slide > limit).count();
    let what = format!(
        "The {} foot slid {} while planted, and {count} of {} contacts slid too far",
        worst.leg,
        past(worst.slide, limit, " cm", "Max Foot Slide"),
        story.contacts.len()
    );
    let cause = causes::of_skating(story, worst);
    Some(SKATING.fault(story.frame(worst.middle()), &what, worst.slide - limit, cause))
}

fn in_ground(story: &Story) -> Option<Fault> {
    let limit = story.limits().max_foot_depth;
    let depth = |leg: &str, row| Some(-story.foot(row, leg)?.height);
    let (leg, row, depth) = worst(story, depth).filter(|worst| worst.2 > limit)?;
    let what =
        format!("The {leg} foot was {} in the ground", past(depth, limit, " cm", "Max Foot Depth"));
    Some(IN_GROUND.fault(
        story.frame(row),
        &what,
        depth - limit,
        causes::of_height(story, leg, row),
    ))
}

fn floating(story: &Story) -> Option<Fault> {
    let limit = story.limits().max_foot_float;
    let is_up = |leg: &str, row| story.foot(row, leg).map(|f| f.over_level && f.height > limit);
    let hovers = story.legs.iter().flat_map(|leg| {
        let rests = story.runs(HOVER, |row| {
            let before = row.checked_sub(1)?;
            let moved = story.foot(row, leg)?.ball - story.foot(before, leg)?.ball;
            Some(is_up(leg, row)? && moved.length() < AT_REST * story.seconds(before, row))
        });
        let all_up = |row| Some(story.legs.iter().all(|leg| is_up(leg, row) == Some(true)));
        rests.into_iter().chain(story.runs(FLIGHT, all_up)).filter_map(move |rows| {
            let heights = rows.filter_map(|row| Some((leg, row, story.foot(row, leg)?.height)));
            heights.min_by(|a, b| a.2.total_cmp(&b.2))
        })
    });
    let (leg, row, height) = hovers.max_by(|a, b| a.2.total_cmp(&b.2))?;
    let what = format!(
        "The {leg} foot stood {} above the ground",
        past(height, limit, " cm", "Max Foot Float")
    );
    Some(FLOATING.fault(
        story.frame(row),
        &what,
        height - limit,
        causes::of_height(story, leg, row),
    ))
}

/// A game does not say when a lock breaks, but a straight leg that drags its foot shows it.
fn breaking(story: &Story) -> Option<Fault> {
    let is_broken = |leg: &str, row| match story.lock(row, leg) {
        Some(Lock::Off | Lock::Swinging) => None,
        Some(lock) => Some(lock == Lock::Broken),
        None => {
            let foot = story.foot(row, leg).filter(|foot| foot.contact)?;
            Some(foot.slide > AT_REST && is_straighter(foot.leg?, STRAIGHT))
        }
    };
    let (mut breaks, mut planted) = (Vec::new(), 0);
    for leg in &story.legs {
        breaks.extend(story.runs(0.0, |row| is_broken(leg, row)));
        planted += story.rows().filter(|&row| is_broken(leg, row).is_some()).count();
    }
    let percent =
        100.0 * breaks.iter().map(|rows| rows.len()).sum::<usize>() as f64 / planted as f64;
    let limit = story.limits().max_broken_locks;
    let longest = breaks.iter().max_by_key(|rows| rows.len())?;
    (breaks.len() >= LEAST_BREAKS && percent > limit).then(|| {
        let what = format!(
            "Locks broke {} times, for {} of the planted frames",
            breaks.len(),
            past(percent, limit, "%", "Max Broken Locks")
        );
        BREAKING.fault(story.frame(longest.start), &what, percent - limit, causes::of_reach(story))
    })
}

/// The row a 60th of a second earlier, and what scales a change since then to that time.
fn frame_before(story: &Story, row: usize) -> Option<(usize, f64)> {
    let before = (0..row).rev().find(|&before| story.seconds(before, row) > 0.9 * FRAME)?;
    Some((before, (FRAME / story.seconds(before, row)).min(1.0)))
}

fn pelvis_pop(story: &Story) -> Option<Fault> {
    let limit = story.limits().max_pelvis_pop;
    let pops = story.rows().filter_map(|row| {
        let (before, scale) = frame_before(story, row)?;
        let rise = story.footing(row)?.pelvis_height? - story.footing(before)?.pelvis_height?;
        Some((before, row, rise.abs() * scale))
    });
    let (before, row, pop) = pops.filter(|pop| pop.2 > limit).max_by(|a, b| a.2.total_cmp(&b.2))?;
    let what = format!(
        "The pelvis jumped {} in a 60th of a second",
        past(pop, limit, " cm", "Max Pelvis Pop")
    );
    let cause = causes::of_pelvis_pop(story, before, row);
    Some(PELVIS_POP.fault(story.frame(row), &what, pop - limit, cause))
}

/// In degrees from straight.
fn bend([hip, knee, ankle]: [DVec3; 3]) -> f64 {
    (knee - hip).angle_between(ankle - knee).to_degrees()
}

/// Whether the bend is under `degrees`, without the cost of measuring it.
fn is_straighter([hip, knee, ankle]: [DVec3; 3], degrees: f64) -> bool {
    let (thigh, calf) = (knee - hip, ankle - knee);
    thigh.dot(calf)
        > degrees.to_radians().cos() * (thigh.length_squared() * calf.length_squared()).sqrt()
}

/// Near full reach, a small move of the foot is a large one of the knee.
fn knee_pop(story: &Story) -> Option<Fault> {
    let limit = story.limits().max_knee_pop;
    let snap = |leg: &str, row| {
        let (before, scale) = frame_before(story, row)?;
        let (was, now) = (story.foot(before, leg)?.leg?, story.foot(row, leg)?.leg?);
        let is_at_full_reach = is_straighter(was, STRAIGHT) || is_straighter(now, STRAIGHT);
        is_at_full_reach.then(|| (bend(now) - bend(was)).abs() * scale).filter(|&snap| snap > limit)
    };
    let (leg, row, snap) = worst(story, snap)?;
    let what = format!(
        "The {leg} knee snapped {} at full reach in a 60th of a second",
        past(snap, limit, "°", "Max Knee Pop")
    );
    Some(KNEE_POP.fault(story.frame(row), &what, snap - limit, causes::of_reach(story)))
}

/// The knee's axis turns round, both in the world and on the body, which may itself have spun.
fn knee_flip(story: &Story) -> Option<Fault> {
    let axis = |leg: &str, row| {
        let [hip, knee, ankle] =
            story.foot(row, leg)?.leg.filter(|&leg| !is_straighter(leg, BENT))?;
        Some((row, (knee - hip).cross(ankle - knee)))
    };
    let on_body = |(row, axis): (usize, DVec3)| {
        let body = story.sample(row)?;
        Some(DQuat::from_rotation_z(-(body.yaw + body.root_offset).to_radians()) * axis)
    };
    let turn = |leg: &str, row| {
        let now = axis(leg, row)?;
        let recent = (0..row).rev().take_while(|&before| story.seconds(before, row) < HOVER);
        let was = recent
            .into_iter()
            .find_map(|before| axis(leg, before))
            .filter(|was| was.1.dot(now.1) < 0.0)?;
        Some(
            was.1.angle_between(now.1).min(on_body(was)?.angle_between(on_body(now)?)).to_degrees(),
        )
    };
    let (leg, row, turn) = worst(story, turn).filter(|worst| worst.2 > 120.0)?;
    let what = format!("The {leg} knee flipped by {}°", whole(turn));
    Some(KNEE_FLIP.fault(story.frame(row), &what, turn, causes::of_flip(story)))
}
