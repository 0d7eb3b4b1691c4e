//! An attack whose own travel took it well inside the stop distance of an enemy in its path.

use super::causes::{Cause, OVERSHOOT, SLIDES_INTO_ENEMY, Symptom};
use crate::attack::story::{Leg, Story};
use crate::finding::Fault;
use crate::remedy::on;
use crate::words::cm;
use footwork_sim::ActorId;
use footwork_sim::attack::{Plan, Verdict};
use footwork_sim::montage::WindowType;

/// Capsules that overlap by more than this, in centimetres, are inside each other.
const OVERLAP: f64 = 5.0;

struct Intrusion {
    enemy: ActorId,
    /// How far it went toward the enemy after it should have stopped.
    excess: f64,
    /// Where it came closest.
    frame: usize,
    gap: f64,
    stop_distance: f64,
}

pub(super) fn find(story: &Story) -> Option<Fault> {
    let (take, settings) = (story.take, &story.take.model.settings);
    let steers = |plan: &Plan| !matches!(plan, Plan::Offset { .. });
    if story.swings.is_empty() && !story.steerings.iter().any(|each| steers(each.plan)) {
        return None;
    }
    let worst = story
        .enemies()
        .filter_map(|candidate| measure(story, candidate.actor))
        .filter(|each| {
            each.excess > settings.findings.inside_tolerance
                || each.gap < -OVERLAP && each.excess > OVERLAP
        })
        .max_by(|a, b| a.excess.total_cmp(&b.excess))?;
    let (symptom, cause) = diagnose(story, worst.enemy);
    let (attack, enemy, stop) =
        (&take.attempt.label, take.name(worst.enemy), cm(worst.stop_distance));
    let what = match worst.gap < -OVERLAP {
        true => format!(
            "{attack} ran {} into {enemy}'s capsule, with a stop distance of {stop}",
            cm(-worst.gap)
        ),
        false => format!(
            "{attack} closed to a gap of {} to {enemy}, with a stop distance of {stop}",
            cm(worst.gap)
        ),
    };
    Some(symptom.fault(worst.frame, &what, worst.stop_distance - worst.gap, cause))
}

/// Only the attack's own travel counts: not the enemy's, and not a walk with the stick.
fn measure(story: &Story, enemy: ActorId) -> Option<Intrusion> {
    let (take, settings) = (story.take, &story.take.model.settings);
    let radius = |actor: ActorId| settings.actors.get(actor).map(|actor| actor.settings.radius);
    let radii = radius(take.attempt.actor)? + radius(enemy)?;
    let (_, montage, _) = settings.combat.play(&take.attempt.label)?;
    let own = |leg: &&Leg| leg.landing.is_some() || !montage.root_motion.keys.is_empty();
    let mut found = Intrusion { enemy, excess: 0.0, frame: 0, gap: f64::MAX, stop_distance: 0.0 };
    for leg in story.travels.iter().filter(own) {
        let (from, to) = (leg.from.truncate(), leg.to.truncate());
        let Some(direction) = (to - from).try_normalize() else { continue };
        // The enemy moved during the frame too; whichever end of it is kinder counts.
        let ends = [leg.frame.saturating_sub(1), leg.frame].map(|frame| take.sample(enemy, frame));
        let [Some(before), Some(after)] = ends.map(|sample| Some(sample?.position.truncate()))
        else {
            continue;
        };
        let excess = [before, after].map(|at| {
            let (along, side) = ((at - from).dot(direction), direction.perp_dot(at - from));
            let ring = radii + leg.stop_distance;
            let room = if along > 0.0 && side.abs() < radii {
                along - (ring * ring - side * side).sqrt()
            } else {
                f64::MAX
            };
            (from.distance(to) - room.max(0.0)).max(0.0)
        });
        found.excess += excess[0].min(excess[1]);
        let gap = to.distance(after) - radii;
        if found.excess > 0.0 && gap < found.gap {
            (found.frame, found.gap, found.stop_distance) = (leg.frame, gap, leg.stop_distance);
        }
    }
    Some(found)
}

fn diagnose(story: &Story, enemy: ActorId) -> (Symptom, Cause) {
    let (take, actors) = (story.take, &story.take.model.settings.actors);
    let (me, name) = (take.attempt.actor, take.name(enemy));
    let keeps = story.style().is_some_and(|style| style.keep_distance);
    // Keep Distance hides a warp that does nothing, so with it on the fault is in what it counts.
    let suspects = story
        .steerings
        .iter()
        .filter(|each| !keeps || each.window_type == WindowType::EngineSkewWarp);
    if let Some(cause) = suspects.filter_map(|steering| story.bad_warp(steering)).next() {
        return (OVERSHOOT, cause);
    }
    let verdict = story.candidates.iter().find(|each| each.actor == enemy).map(|each| each.verdict);
    let (mine, theirs) = (&actors[me].settings, &actors[enemy].settings);
    let cause = if !mine.targeting {
        Cause::new(
            "no_targeting",
            "no Targeting config",
            "the character has no Targeting component or config",
        )
        .or_try([on(&story.actor_section(me), "targeting")])
    } else if let Some(Verdict::WrongTeam { team }) = verdict {
        Cause::new(
            "no_targeting",
            "Target Teams",
            format!("Target Teams does not admit team {team}"),
        )
        .or_try(story.admit(enemy))
    } else if !theirs.targetable {
        Cause::new(
            "not_targetable",
            "the enemy is not targetable",
            format!("{name} is not targetable, so Keep Distance does not count it"),
        )
        .or_try([on(&story.actor_section(enemy), "targetable")])
    } else if !theirs.blocks_characters {
        let because =
            format!("{name}'s capsule lets characters through, so Keep Distance does not count it");
        Cause::new("capsule_not_blocking", "the enemy's capsule does not block", because)
            .or_try([on(&story.actor_section(enemy), "blocks_characters")])
    } else if !keeps {
        Cause::new("keep_distance_off", "Keep Distance is off", "Keep Distance is off")
            .or_try([on(&story.style_section(), "keep_distance")])
    } else {
        Cause::unknown(
            "the warp, targeting, the enemy's Targetable, its capsule and Keep Distance being off",
        )
    };
    (SLIDES_INTO_ENEMY, cause)
}
