//! The feet miss a warp target.

use super::{Find, Jump};
use crate::base::remedy::{on, set, word};
use crate::base::{Cause, Fault, Harm, Rule, Symptom};
use crate::systems::traversal::decisions::{Arrival, Decisions, Played, Warp};
use crate::systems::traversal::observed::Observed;
use crate::systems::traversal::wording;
use crate::words::cm;
use footwork_session::Changes;
use footwork_sim::Section;
use footwork_sim::setting::Value;
use footwork_sim::traversal::{ActionType, Movement};

pub(super) const RULE: Rule<Find> = Rule {
    symptom: OFF_LEDGE,
    summary: "The feet missed a warp target by more than Landing Tolerance. In a trace without the \
        montage, only the end is judged.",
    causes: &[
        (
            "is_mover_character",
            "Is Mover Character does not match the pawn, so the montage does not move the body.",
        ),
        ("warp_name_mismatch", "A window's Warp Target Name is wrong."),
        ("no_warp_window", "The montage has no window for that target."),
        ("no_motion_warping", "The pawn has no Motion Warping component."),
        ("ignore_z_axis", "The last window for that target ignores its height."),
        ("blocked", "The body ran into something. No setting mends this."),
    ],
    find,
};

const OFF_LEDGE: Symptom = Symptom {
    key: "lands_off_ledge",
    noun: ["landing off its ledge", "landings off their ledges"],
    harm: Harm::Miss,
};

fn find(jump: &Jump) -> Option<Fault> {
    match *jump {
        Jump::Traversed(decisions, played) => at_targets(decisions, played),
        Jump::TraversedInTrace(decisions, played, observed) => at_end(decisions, played, observed),
        _ => None,
    }
}

fn at_targets(decisions: &Decisions, played: &Played) -> Option<Fault> {
    let tolerance = decisions.settings().findings.landing_tolerance;
    let Arrival { target, frame, error } =
        decisions.arrivals(played).into_iter().find(|arrival| arrival.error > tolerance)?;
    let window = |warp: &Warp| Section::Window(played.pick.montage.clone(), warp.window);
    let (name, montage) = (target.name.key(), &played.pick.montage);
    let cause = match (Decisions::warp_for(played, target.name), played.blocked) {
        _ if !played.moves_body => wrong_path(decisions),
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
        .or_try([on(&decisions.actor_section(), "motion_warping")]),
        (Some(warp @ Warp { ignores_z: true, .. }), None) => Cause::new(
            "ignore_z_axis",
            "Ignore Z Axis",
            format!("window {} of `{montage}` ignores the target's height", warp.window),
        )
        .or_try([set(&window(warp), "ignore_z_axis", Value::Flag(false))]),
        (_, Some((_, by))) => Cause::new(
            "blocked",
            "something in the way",
            format!("the body ran into {}", wording::blocker(by, decisions.settings())),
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

fn wrong_path(decisions: &Decisions) -> Cause {
    let is_mover =
        decisions.settings().declared_movement(decisions.run.attempt.actor) == Movement::Cmc;
    let (set_to, pawn) = if is_mover { ("off", Movement::Mover) } else { ("on", Movement::Cmc) };
    let because = format!(
        "Is Mover Character is {set_to} on a {} pawn, so the montage played without moving the body",
        pawn.label()
    );
    Cause::new("is_mover_character", "Is Mover Character", because)
        .or_try([Changes::from([(decisions.mover_key(), Value::Flag(is_mover))])])
}

/// With no path of the model's to go by, only the end is judged: a mantle ends on the top, and the
/// others behind the front ledge.
fn at_end(decisions: &Decisions, played: &Played, observed: &Observed) -> Option<Fault> {
    let run = decisions.run;
    let (frame, front) = (decisions.finished()?, decisions.best?.1.obstacle?.front);
    let offset = run.sample(run.attempt.actor, frame)?.position - front.point;
    let below = if played.action == ActionType::Mantle { -offset.z } else { 0.0 };
    let error = offset.truncate().dot(front.normal).max(0.0).hypot(below.max(0.0));
    let tolerance = run.model.settings.findings.landing_tolerance;
    let settle = match observed.has_montage_in(&run.model.settings) {
        true => "the model takes another path, so try `footwork fit`",
        false => "the montage in a `settings` line would settle it",
    };
    let because = format!(
        "the cause is unknown; it may be a warp window's name, Is Mover Character or a collision ({settle})"
    );
    let what =
        format!("Ended {} short of the ledge, over the {} allowed", cm(error), cm(tolerance));
    let cause = Cause::new("unknown", "cause unknown", because);
    (error > tolerance).then(|| OFF_LEDGE.fault(frame, &what, error - tolerance, cause))
}

#[cfg(test)]
mod tests {
    use crate::fixtures::course::{assert_found, hurdle};

    #[test]
    fn each_cause_is_named_and_its_fix_mends_a_fresh_run() {
        let off = |set: &str, cause, mends| {
            assert_found(hurdle().set(set), "lands_off_ledge", cause, mends)
        };
        off("montage.hurdle_run.window.0.warp_target_name=Front", "warp_name_mismatch", true);
        off("montage.hurdle_run.window.2.warp_target_name=backfloor", "warp_name_mismatch", true);
        off("actor.hero.movement=mover", "is_mover_character", true);
        off("actor.hero.is_mover_character=true", "is_mover_character", true);
        off("actor.hero.motion_warping=false", "no_motion_warping", true);
        off("montage.hurdle_run.window=[]", "no_warp_window", false);
        off("actor.guard={position=[880,0,0]}", "blocked", false);
    }
}
