//! What can go wrong once a traversal's montage plays.

use super::story::{Arrival, Played, Story, Warp};
use super::wording;
use crate::Harm;
use crate::cause::{Cause, Symptom};
use crate::finding::Fault;
use crate::remedy::{number, on, round_up, word};
use crate::words::{cm, rounded};
use footwork_session::Changes;
use footwork_sim::Section;
use footwork_sim::level::Capsule;
use footwork_sim::setting::Value;
use footwork_sim::traversal::{ActionType, Measured, Movement};
use glam::DVec3;

pub(super) const OFF_LEDGE: Symptom = Symptom {
    key: "lands_off_ledge",
    noun: ["landing off its ledge", "landings off their ledges"],
    harm: Harm::Miss,
};
const UNSUPPORTED: Symptom = Symptom {
    key: "lands_unsupported",
    noun: ["unsupported landing", "unsupported landings"],
    harm: Harm::Miss,
};
const PASSES_THROUGH: Symptom = Symptom {
    key: "passes_through",
    noun: ["pass through geometry", "passes through geometry"],
    harm: Harm::Intrusion,
};
const STRETCHED: Symptom = Symptom {
    key: "warp_stretched",
    noun: ["stretched warp", "stretched warps"],
    harm: Harm::Glitch,
};

/// A warp that adds less than this many centimetres does not show, whatever its ratio.
const UNSEEN_STRETCH: f64 = 50.0;

pub(super) fn faults(story: &Story, played: &Played) -> Vec<Fault> {
    // A body that is off its ledge is unsupported or inside something for that reason.
    let landing = off_ledge(story, played)
        .or_else(|| unsupported(story, played))
        .or_else(|| passes_through(story, played));
    landing.into_iter().chain(stretched(story, played)).collect()
}

fn off_ledge(story: &Story, played: &Played) -> Option<Fault> {
    let tolerance = story.settings().findings.landing_tolerance;
    let Arrival { target, frame, error } =
        story.arrivals(played).into_iter().find(|arrival| arrival.error > tolerance)?;
    let window = |warp: &Warp| Section::Window(played.pick.montage.clone(), warp.window);
    let (name, montage) = (target.name.key(), &played.pick.montage);
    let cause = match (Story::warp_for(played, target.name), played.blocked) {
        _ if !played.moves_body => wrong_path(story),
        (None, _) => Cause::new(
            "no_warp_window",
            "a missing warp window",
            format!("`{montage}` plays no window named `{name}`"),
        ),
        (Some(warp), _) if &**warp.name != name => {
            let because = format!(
                "window {} of `{montage}` is named `{}`, not `{name}`, and warps nothing",
                warp.window, warp.name
            );
            Cause::new("warp_name_mismatch", "Warp Target Name", because).or_try([word(
                &window(warp),
                "warp_target_name",
                name,
            )])
        }
        (Some(Warp { target: None, .. }), _) => Cause::new(
            "no_motion_warping",
            "no Motion Warping component",
            "the pawn has no Motion Warping component",
        )
        .or_try([on(&story.actor_section(), "motion_warping")]),
        (_, Some((_, by))) => Cause::new(
            "blocked",
            "something in the way",
            format!("the body ran into {}", wording::blocker(by, story.settings())),
        ),
        _ => Cause::unknown("the window's name, Is Mover Character and a collision"),
    };
    let measured = format!(
        "Missed the {} by {}, over the {} allowed",
        target.name.label(),
        cm(error),
        cm(tolerance)
    );
    Some(OFF_LEDGE.fault(frame, &measured, error - tolerance, cause))
}

fn wrong_path(story: &Story) -> Cause {
    let is_mover = story.settings().declared_movement(story.take.attempt.actor) == Movement::Cmc;
    let (set_to, pawn) = if is_mover { ("off", Movement::Mover) } else { ("on", Movement::Cmc) };
    let because = format!(
        "Is Mover Character is {set_to} on a {} pawn, so the montage played without moving the body",
        pawn.label()
    );
    Cause::new("is_mover_character", "Is Mover Character", because)
        .or_try([Changes::from([(story.mover_key(), Value::Flag(is_mover))])])
}

pub(super) fn unsupported(story: &Story, played: &Played) -> Option<Fault> {
    let frame = story.finished().filter(|_| played.action != ActionType::Vault)?;
    let (obstacle, feet) =
        (story.best?.1.obstacle?, story.take.sample(story.take.attempt.actor, frame)?.position);
    // Resting on the rim of the capsule is no footing. A thin top may be walked off within the frame.
    let step = story.settings().locomotion.step_height + 1.0;
    let level = &story.take.model.level;
    if !level.is_clear_between(feet + DVec3::Z * step, feet - DVec3::Z * step) {
        return None;
    }
    let past = -(feet - obstacle.front.point).truncate().dot(obstacle.front.normal);
    let cause = match obstacle.back {
        _ if played.action != ActionType::Mantle => {
            Cause::unknown("the warps, which met their targets")
        }
        None => {
            let because = format!(
                "the top is too thin to stand on; its depth of {} was measured to what stands behind it",
                cm(obstacle.depth)
            );
            Cause::new("top_too_thin", "a top too thin", because).or_try([deeper(&obstacle)])
        }
        Some(_) => {
            let because = format!(
                "`{}` ends {} past the ledge, and the top is {} deep",
                played.pick.montage,
                cm(past),
                cm(obstacle.depth)
            );
            Cause::new("top_too_thin", "a top too thin", because).or_try([deeper(&obstacle)])
        }
    };
    Some(UNSUPPORTED.fault(
        frame,
        &format!("Ended with no ground within {} of the feet", cm(step - 1.0)),
        past,
        cause,
    ))
}

/// Keeps the obstacle from being mantled.
fn deeper(obstacle: &Measured) -> Changes {
    number(&Section::Traversal, "mantle_depth", round_up(obstacle.depth, 5.0))
}

pub(super) fn passes_through(story: &Story, played: &Played) -> Option<Fault> {
    let (obstacle, capsule) = (story.best?.1.obstacle?, story.capsule()?);
    let (level, limit) = (&story.take.model.level, story.settings().findings.max_overlap);
    let others = level.without(obstacle.solid);
    // The obstacle is what lies below its top, with room for a top that slopes.
    let top =
        obstacle.front.point.z.max(obstacle.back.map_or(f64::MIN, |back| back.point.z)) + limit;
    let depths = story.path(played).flat_map(|(frame, feet)| {
        let above =
            Capsule { half_height: capsule.half_height - (top - feet.z).max(0.0) / 2.0, ..capsule };
        let own = (above.half_height >= above.radius)
            .then(|| level.penetration(above, feet.with_z(feet.z.max(top))));
        [(frame, own.unwrap_or(0.0), true), (frame, others.penetration(capsule, feet), false)]
    });
    let (frame, depth, same_mesh) =
        depths.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|&(_, depth, _)| depth > limit)?;
    let cause = match same_mesh {
        true => Cause::new(
            "same_mesh",
            "one mesh for obstacle and surroundings",
            "it is part of the obstacle's own mesh, all of which a traversal ignores",
        ),
        false => Cause::unknown("the obstacle's own mesh, which alone is ignored"),
    };
    Some(PASSES_THROUGH.fault(
        frame,
        &format!("Passed {} into geometry, over the {} allowed", cm(depth), cm(limit)),
        depth - limit,
        cause,
    ))
}

fn stretched(story: &Story, played: &Played) -> Option<Fault> {
    let (limit, check) = (story.settings().findings.max_warp_stretch, story.best?.1);
    let mut warps = played.warps.iter().filter(|_| played.moves_body).filter_map(|warp| {
        Some((
            warp,
            played.targets.iter().find(|target| Some(target.name) == warp.target)?.at - warp.from,
        ))
    });
    let too_far =
        |way: f64, authored: f64| way > authored * limit && way - authored > UNSEEN_STRETCH;
    let (warp, high, way, authored) = warps.find_map(|(warp, way)| {
        let flat = (false, way.truncate().length(), warp.authored.truncate().length());
        let parts = [flat, (true, way.z.abs(), warp.authored.z.abs())];
        parts
            .into_iter()
            .find(|&(_, way, authored)| too_far(way, authored))
            .map(|(high, way, authored)| (warp, high, way, authored))
    })?;
    let because = format!("`{}` has {} of its own there", played.pick.montage, cm(authored));
    let (cause, column) = match high {
        true => (
            Cause::new("ledge_too_high_for_montage", "a montage for lower ledges", because),
            "max_height",
        ),
        false => (
            Cause::new("ledge_too_far_for_montage", "a montage for nearer ledges", because),
            "max_distance",
        ),
    };
    // Narrowing the row hands the obstacle to a later one, or to a later try of a held jump.
    let row = Section::ChooserRow(check.chooser, check.rows.len().saturating_sub(1));
    let cause = cause.or_try([number(
        &row,
        column,
        (authored * limit).max(authored + UNSEEN_STRETCH).floor(),
    )]);
    let measured = format!(
        "The {} warp had to {} {}, more than {} times its root motion",
        warp.name,
        if high { "rise or fall" } else { "cover" },
        cm(way),
        rounded(limit, 2)
    );
    Some(STRETCHED.fault(warp.frame, &measured, way - authored * limit, cause))
}
