//! A swing that played to its end without hitting the living enemy that it was meant for.

use super::causes::{
    BACKS_OFF, Cause, DASH_PLAYS_OWN_TRAVEL, LANDS_SHORT, NO_STEERING, STOPS_TOO_FAR, Symptom,
    TURN_WITHOUT_GLIDE, UNWARPED,
};
use crate::attack::story::{Steering, Story, Swing};
use crate::attack::wording;
use crate::finding::Fault;
use crate::remedy::{number, on, round_up, word};
use crate::words::{cm, rounded, side, whole};
use footwork_sim::attack::{
    Cut, Idle, NoTarget, Plan, Sighting, StopDistances, StopSource, Verdict,
};
use footwork_sim::montage::WindowType;

pub(super) struct Miss<'a> {
    pub story: &'a Story<'a>,
    pub swing: &'a Swing<'a>,
    /// The enemy as the swing began.
    pub seen: Sighting,
}

pub(super) fn find(story: &Story) -> Option<Fault> {
    let (enemy, swing) = (story.missed()?, story.swings.first()?);
    let miss = Miss { story, swing, seen: story.sighting(swing, enemy)? };
    let (symptom, cause) = miss.diagnose();
    let (Sighting { gap, angle, .. }, take) = (miss.seen, story.take);
    let (measured, size) = if miss.is_wide() {
        (
            format!("{}, with an arc of {}°", side(angle), whole(swing.arc)),
            angle.abs() - swing.arc / 2.0,
        )
    } else {
        (format!("at a gap of {}, with a reach of {}", cm(gap), cm(swing.reach)), gap - swing.reach)
    };
    let what = format!("{} missed {} {measured}", take.attempt.label, take.name(enemy));
    Some(symptom.fault(swing.frame, &what, size, cause))
}

impl Miss<'_> {
    /// Near enough, but facing elsewhere.
    pub(super) fn is_wide(&self) -> bool {
        self.seen.gap <= self.swing.reach
    }

    fn diagnose(&self) -> (Symptom, Cause) {
        if let Some(found) = self.held_off() {
            return found;
        }
        let Some(steering) = self.steering() else {
            return (NO_STEERING, self.no_target());
        };
        let mut plan = steering.plan;
        if let Plan::Step { instead_of, .. } = plan {
            plan = instead_of;
        }
        let window = self.story.window_section(steering.window);
        match *plan {
            Plan::Idle { ref reason } => self.idle(steering, reason),
            Plan::BeyondMaxApproachDistance { distance, limit, .. } => {
                let because = format!(
                    "it stood {} away, and Max Approach Distance is {}",
                    cm((distance - 1e-6).ceil()),
                    cm(limit)
                );
                let cause =
                    Cause::new("beyond_max_approach_distance", "Max Approach Distance", because);
                let further =
                    number(&window, "max_approach_distance_override", round_up(distance, 50.0));
                (TURN_WITHOUT_GLIDE, cause.or_try([further]))
            }
            Plan::FaceOnly { .. } if !self.is_wide() => {
                let cause = Cause::new("face_only", "Face Only", "the window's Mode is Face Only");
                (TURN_WITHOUT_GLIDE, cause.or_try([word(&window, "mode", "move_and_face")]))
            }
            _ if steering.after_swings > 0 => (LANDS_SHORT, self.opens_late(steering)),
            _ => match steering.stop.filter(|stop| self.out_of_reach(stop, steering.window_type)) {
                Some(stop) => (STOPS_TOO_FAR, self.stop_distance(&stop)),
                None => self.fell_short(steering),
            },
        }
    }

    /// The window that should have brought it there: the last to act before the swing, or else
    /// the last that did not, or else one that came too late.
    fn steering(&self) -> Option<&Steering<'_>> {
        let all =
            self.story.steerings.iter().filter(|each| !matches!(each.plan, Plan::Offset { .. }));
        let before = all.clone().filter(|each| each.after_swings == 0);
        let acts = |each: &&Steering| matches!(each.plan, Plan::Glide { .. } | Plan::Warp { .. });
        before.clone().rfind(acts).or(before.clone().next_back()).or(all.clone().next())
    }

    fn out_of_reach(&self, stop: &StopDistances, window_type: WindowType) -> bool {
        stop.in_force().1 > self.swing.reach
            && !self.is_wide()
            && window_type != WindowType::EngineSkewWarp
    }

    /// Make Room or Keep Distance kept it further off than the swing reaches.
    fn held_off(&self) -> Option<(Symptom, Cause)> {
        let (story, enemy) = (self.story, self.seen.actor);
        let first = story
            .stops
            .first()
            .map(|&(_, stop)| stop)
            .filter(|stop| stop.in_force().1 > self.swing.reach);
        if let (Some(room), Some(stop)) =
            (story.room.as_ref().filter(|room| room.enemy == enemy), first)
        {
            let mut cause = self.stop_distance(&stop);
            cause.because += &format!(", so Make Room stepped {} back", cm(room.stepped));
            let symptom =
                if stop.in_force().0 == StopSource::Weapon { BACKS_OFF } else { STOPS_TOO_FAR };
            return Some((symptom, cause));
        }
        let held_at = story.cuts.iter().rev().find_map(|(_, cut)| match **cut {
            Cut::KeepDistance { enemy: held_by, stop_distance, .. } if held_by == enemy => {
                Some(stop_distance)
            }
            _ => None,
        });
        let held_at = held_at.filter(|&distance| distance > self.swing.reach && !self.is_wide())?;
        let (_, stop) = story.stops.iter().rfind(|(_, stop)| stop.in_force().1 == held_at)?;
        Some((STOPS_TOO_FAR, self.stop_distance(stop)))
    }

    fn stop_distance(&self, stop: &StopDistances) -> Cause {
        let (source, distance) = stop.in_force();
        let (key, blame) = match source {
            StopSource::Move => ("move_stop_distance", "the move's Stop Distance"),
            StopSource::Window => ("window_stop_distance", "the window's Stop Distance Override"),
            StopSource::Weapon => ("weapon_stop_distance", "the weapon's Attack Stop Distance"),
            StopSource::Style => ("style_stop_distance", "the style's Stop Distance"),
        };
        let within_reach = ((self.swing.reach * 0.9 / 5.0).floor() * 5.0).min(stop.style);
        let cause = Cause::new(
            key,
            blame,
            format!("the {} sets a stop distance of {}", source.label(), cm(distance)),
        );
        let own = number(&self.story.move_section(), "stop_distance", within_reach);
        let at_source = self
            .story
            .stop_key(source, stop)
            .map(|key| [(key, footwork_sim::setting::Value::Number(within_reach))].into());
        // A window's own override is narrower still than the move's distance.
        match (source, at_source) {
            (StopSource::Window, Some(at_source)) => cause.or_try([at_source]).or_try([own]),
            (_, at_source) => cause.or_try([own]).or_try(at_source),
        }
    }

    fn idle(&self, steering: &Steering, reason: &Idle) -> (Symptom, Cause) {
        let story = self.story;
        let (window, style) = (story.window_section(steering.window), story.style_section());
        let (because, toward) = (wording::idle(reason), word(&style, "steering", "toward_target"));
        let is_warp = story.window(steering.window).is_some_and(|window| window.warp().is_some());
        match reason {
            _ if story.target == Err(NoTarget::NotFromActionGraph) => {
                (NO_STEERING, self.no_target())
            }
            _ if let Some(cause) = story.bad_warp(steering) => (UNWARPED, cause),
            Idle::DistanceOnly if is_warp => {
                let because =
                    format!("its warp is a {}, and {because}", steering.window_type.label());
                let cause = Cause::new("not_a_gap_closer", "not a UPC Gap Closer Warp", because);
                (
                    DASH_PLAYS_OWN_TRAVEL,
                    cause.or_try([word(&window, "kind", WindowType::GapCloserWarp.key())]),
                )
            }
            Idle::NoEnemyOnLine => {
                let cause = Cause::new("no_enemy_on_line", "no enemy on the facing line", because);
                (
                    DASH_PLAYS_OWN_TRAVEL,
                    cause.or_try([word(&style, "attack_facing", "aim")]).or_try([toward]),
                )
            }
            Idle::SteeringOff | Idle::DistanceOnly => (
                NO_STEERING,
                Cause::new("steering_off", "the Steering mode", because).or_try([toward]),
            ),
            Idle::NameMismatch { component, .. } => {
                let cause = Cause::new("target_name_mismatch", "Approach Target Name", because);
                (NO_STEERING, cause.or_try([word(&window, "approach_target_name", component)]))
            }
            Idle::NoTarget | Idle::NoMotionWarping => (NO_STEERING, self.no_target()),
        }
    }

    fn no_target(&self) -> Cause {
        let (story, enemy) = (self.story, self.seen.actor);
        let cause = |because: &str| Cause::new("no_target", "no target", because);
        let Err(reason) = story.target else {
            return match story.late {
                Some((_, late)) => cause(&format!(
                    "its target arrived {} s late, after the window",
                    rounded(late, 3)
                )),
                None if story
                    .steerings
                    .iter()
                    .any(|each| matches!(each.plan, Plan::Offset { .. })) =>
                {
                    cause("its window has Move by Offset on, and steers at no one")
                }
                None => cause("its target had not arrived"),
            };
        };
        let because = wording::no_target(reason);
        let weighed = story.candidates.iter().find(|candidate| candidate.actor == enemy);
        match (reason, weighed) {
            (NoTarget::NotFromActionGraph, _) => {
                Cause::new("not_from_action_graph", "played outside the action graph", because)
                    .or_try([on(&story.move_section(), "from_action_graph")])
            }
            (NoTarget::SteeringOff, _) => Cause::new("steering_off", "the Steering mode", because)
                .or_try([word(&story.style_section(), "steering", "toward_target")]),
            (NoTarget::NoTargeting, _) => cause(because)
                .or_try([on(&story.actor_section(story.take.attempt.actor), "targeting")]),
            (NoTarget::NoCandidate, Some(weighed)) => {
                let cause = cause(&format!(
                    "targeting passed over {}",
                    wording::candidate(weighed, &story.take.model.settings)
                ));
                cause.or_try(match weighed.verdict {
                    Verdict::NotTargetable => Some(on(&story.actor_section(enemy), "targetable")),
                    Verdict::WrongTeam { .. } => story.admit(enemy),
                    _ => Some(number(
                        &story.style_section(),
                        "scan_radius",
                        round_up(weighed.distance, 100.0),
                    )),
                })
            }
            _ => cause(because),
        }
    }
}
