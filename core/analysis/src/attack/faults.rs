//! What went wrong in an attack, and why.

use super::remedies::{number, round_up, word};
use super::story::{Steering, Story, Swing};
use super::wording;
use crate::finding::Fault;
use crate::words::{cm, rounded};
use footwork_session::Changes;
use footwork_sim::attack::{Cut, Plan, Sighting, StopSource};
use footwork_sim::montage::SpeedLimit;

pub(super) fn find(story: &Story) -> Vec<Fault> {
    Miss::of(story).and_then(|miss| miss.diagnose()).into_iter().collect()
}

/// A swing that played to its end without hitting the living enemy that it was meant for.
struct Miss<'a> {
    story: &'a Story<'a>,
    swing: &'a Swing<'a>,
    seen: &'a Sighting,
    /// The last window to open before the swing.
    steering: &'a Steering<'a>,
}

impl<'a> Miss<'a> {
    fn of(story: &'a Story) -> Option<Self> {
        let (swing, enemy) = (story.swings.first()?, story.meant_for()?);
        let alive = story.take.sample(enemy, swing.ended?)?.alive;
        let steering = story.steerings.iter().rfind(|steering| steering.after_swings == 0)?;
        (alive && !story.hit()).then_some(Self {
            story,
            swing,
            seen: swing.sighting(enemy)?,
            steering,
        })
    }

    fn fault(&self, names: [&'static str; 2], because: &str, remedies: Vec<Changes>) -> Fault {
        let (take, [symptom, cause]) = (self.story.take, names);
        let (attack, enemy) = (&take.attempt.label, take.name(self.seen.actor));
        let (gap, reach) = (cm(self.seen.gap), cm(self.swing.reach));
        let message = format!(
            "{attack} missed {enemy} at a gap of {gap}, with a reach of {reach}: {because}."
        );
        let by = (self.seen.gap - self.swing.reach).max(0.0);
        let severity = crate::Harm::Miss.severity(by);
        Fault {
            symptom,
            cause,
            noun: ["miss", "misses"],
            blame: cause,
            frame: self.swing.frame,
            message,
            severity,
            remedies,
        }
    }

    fn diagnose(&self) -> Option<Fault> {
        let window = self.story.window_section(self.steering.window);
        match *self.steering.plan {
            Plan::Idle { .. } | Plan::Offset { .. } | Plan::Step { .. } => None,
            Plan::BeyondMaxApproachDistance { distance, limit, .. } => Some(self.fault(
                ["turn_without_glide", "beyond_max_approach_distance"],
                &format!(
                    "it stood {} away, and Max Approach Distance is {}",
                    cm(distance),
                    cm(limit)
                ),
                vec![number(&window, "max_approach_distance_override", round_up(distance, 50.0))],
            )),
            Plan::FaceOnly { .. } => Some(self.fault(
                ["turn_without_glide", "face_only"],
                "the window's Mode is Face Only",
                vec![word(&window, "mode", "move_and_face")],
            )),
            Plan::Glide { .. } | Plan::Warp { .. } | Plan::AlreadyInRange { .. } => {
                self.stops_too_far().or_else(|| self.lands_short())
            }
        }
    }

    fn stops_too_far(&self) -> Option<Fault> {
        let stop = self.steering.stop?;
        let (source, distance) = stop.in_force();
        let cause = match source {
            StopSource::Move => "move_stop_distance",
            StopSource::Window => "window_stop_distance",
            StopSource::Weapon => "weapon_stop_distance",
            StopSource::Style => "style_stop_distance",
        };
        let within_reach = (self.swing.reach - 10.0).max(0.0).min(stop.style);
        (distance > self.swing.reach).then(|| {
            self.fault(
                ["stops_too_far", cause],
                &format!("the {} sets a stop distance of {}", source.label(), cm(distance)),
                vec![number(&self.story.move_section(), "stop_distance", within_reach)],
            )
        })
    }

    fn lands_short(&self) -> Option<Fault> {
        let (story, steering) = (self.story, self.steering);
        let (span, swing_span) = (story.span(steering.window)?, story.span(self.swing.window)?);
        let tolerance = story.take.model.settings.findings.landing_tolerance;
        let blocked = steering.cuts.iter().rev().find_map(|cut| match cut {
            Cut::Blocked { by, wanted, allowed } if *allowed < wanted * 0.9 => Some(*by),
            _ => None,
        });
        if let Some(by) = blocked {
            let because =
                format!("{} stopped the glide", wording::blocker(by, &story.take.model.settings));
            return Some(self.fault(["lands_short", "blocked"], &because, Vec::new()));
        }
        if let Plan::Glide { distance, seconds, cap: Some(cap), .. } = *steering.plan
            && cap.speed * seconds < distance - tolerance.min(self.seen.gap - self.swing.reach)
        {
            let style = story.style_section();
            let mut faster =
                number(&style, "max_approach_speed", round_up(distance / seconds, 50.0));
            if cap.limit != SpeedLimit::FixedSpeed {
                faster.extend(word(&style, "speed_limit", "fixed_speed"));
            }
            let because = wording::coverage(cap, distance, seconds);
            return Some(self.fault(["lands_short", "speed_limit"], &because, vec![faster]));
        }
        if span.end > swing_span.start && span.start < swing_span.start {
            let (end, start) = (rounded(span.end, 3), rounded(swing_span.start, 3));
            let because =
                format!("the window ends at {end} s, after the swing begins at {start} s");
            let earlier = number(&story.window_section(steering.window), "end", swing_span.start);
            return Some(self.fault(
                ["lands_short", "window_ends_after_swing"],
                &because,
                vec![earlier],
            ));
        }
        let at = |frame| Some(story.take.sample(self.seen.actor, frame)?.position.truncate());
        let moved = at(steering.frame)?.distance(at(self.swing.frame)?);
        (moved > tolerance).then(|| {
            let because = format!("it moved {} after the window opened", cm(moved));
            self.fault(["lands_short", "target_moved"], &because, Vec::new())
        })
    }
}
