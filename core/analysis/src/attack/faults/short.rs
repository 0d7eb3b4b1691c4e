//! A miss by an attack that did steer: what kept it from arriving, or from facing its enemy.

use super::causes::{Cause, LANDS_SHORT, SWINGS_WIDE, Symptom, UNWARPED};
use super::miss::Miss;
use crate::attack::story::Steering;
use crate::attack::wording;
use crate::remedy::{number, round_up, word};
use crate::words::{cm, rounded, whole};
use footwork_sim::attack::{Cut, Plan, SpeedCap};
use footwork_sim::math::bearing;
use footwork_sim::montage::{MovingTarget, Span, WindowMode};

impl Miss<'_> {
    pub(super) fn fell_short(&self, steering: &Steering) -> (Symptom, Cause) {
        if self.is_wide() {
            let cause = self.slow_turn(steering).or_else(|| self.ends_late(steering));
            let unknown = || {
                Cause::unknown(
                    "the window's Mode, its turning speed, its timing and a moving enemy",
                )
            };
            return match (cause, self.target_moved(steering), self.story.bad_warp(steering)) {
                (Some(cause), ..) => (SWINGS_WIDE, cause),
                (_, Some(cause), _) => (LANDS_SHORT, cause),
                (.., Some(cause)) => (UNWARPED, cause),
                _ => (SWINGS_WIDE, unknown()),
            };
        }
        let cause = (self.blocked(steering).or_else(|| self.speed_limit(steering)))
            .or_else(|| self.ends_late(steering))
            .or_else(|| self.target_moved(steering));
        let ruled_out = "the stop distance, anything in the way, the speed limit, the window's timing and a moving enemy";
        (LANDS_SHORT, cause.unwrap_or_else(|| Cause::unknown(ruled_out)))
    }

    fn spans(&self, steering: &Steering) -> Option<[Span; 2]> {
        Some([self.story.span(steering.window)?, self.story.span(self.swing.window)?])
    }

    /// How much nearer than the stop distance the swing would still have hit.
    fn slack(&self, steering: &Steering) -> f64 {
        self.swing.reach - steering.stop.map_or(0.0, |stop| stop.in_force().1)
    }

    /// Something still stood in the way as the window ran out, or took off more than it could spare.
    fn blocked(&self, steering: &Steering) -> Option<Cause> {
        let settings = &self.story.take.model.settings;
        let short_by = steering.closed?.short_by;
        let stops = steering.cuts.iter().filter_map(|cut| match **cut {
            Cut::Blocked { by, wanted, allowed } => {
                Some((wording::blocker(by, settings), wanted - allowed))
            }
            Cut::KeepDistance { enemy, wanted, allowed, .. } if enemy != self.seen.actor => Some((
                format!("Keep Distance from {}", settings.actor_name(enemy)),
                wanted - allowed,
            )),
            _ => None,
        });
        let (lost, last) = stops.fold((0.0, None), |(lost, _), (by, more)| (lost + more, Some(by)));
        let because = format!("{} stopped it {} short of its landing point", last?, cm(short_by));
        let slack = self.slack(steering);
        (short_by > slack && lost > slack)
            .then(|| Cause::new("blocked", "something in the way", because))
    }

    /// It could not have arrived in time even if the enemy had stood still.
    fn speed_limit(&self, steering: &Steering) -> Option<Cause> {
        let Plan::Glide { distance, seconds, cap: Some(cap), .. } = *steering.plan else {
            return None;
        };
        let [window, swing] = self.spans(steering)?;
        let seconds = seconds - (window.end - swing.end).max(0.0);
        let needed = distance - self.slack(steering);
        (cap.speed * seconds < needed).then(|| {
            let cause = Cause::new(
                "speed_limit",
                cap.limit.label(),
                wording::coverage(cap, distance, seconds),
            );
            self.or_faster(cause, steering, cap, [distance / seconds, needed / seconds])
        })
    }

    /// The speed that arrives, the least that hits, and the fastest that is no finding.
    fn or_faster(
        &self,
        cause: Cause,
        steering: &Steering,
        cap: SpeedCap,
        [arrives, hits]: [f64; 2],
    ) -> Cause {
        let (story, most) = (self.story, self.story.take.model.settings.findings.max_glide_speed);
        let speeds = [round_up(arrives, 50.0), round_up(hits, 10.0), most];
        let speeds = speeds.into_iter().filter(|&speed| speed > cap.speed && speed <= most);
        let cause = speeds
            .fold(cause, |cause, speed| cause.or_try(story.fixed_speed(steering.window, speed)));
        match story.open_earlier(steering.window, f64::MAX) {
            Some(earlier) => {
                cause.or_try(story.fixed_speed(steering.window, most).into_iter().chain([earlier]))
            }
            None => cause,
        }
    }

    fn ends_late(&self, steering: &Steering) -> Option<Cause> {
        let [window, swing] = self.spans(steering)?;
        // One that ends during the swing has arrived in time for the rest of it.
        (window.end > swing.end).then(|| {
            let (end, start) = (rounded(window.end, 3), rounded(swing.start, 3));
            let because =
                format!("the window ends at {end} s, after the swing that begins at {start} s");
            let section = self.story.window_section(steering.window);
            let cause =
                Cause::new("window_ends_after_swing", "the window ends after the swing", because);
            cause
                .or_try([number(&section, "end", swing.start)])
                .or_try([number(&section, "end", swing.end)])
        })
    }

    pub(super) fn opens_late(&self, steering: &Steering) -> Cause {
        let Some([window, swing]) = self.spans(steering) else { return Cause::unknown("nothing") };
        let (opens, start) = (rounded(window.start, 3), rounded(swing.start, 3));
        let because =
            format!("the window opens only at {opens} s, and the swing begins at {start} s");
        let section = self.story.window_section(steering.window);
        let earlier =
            self.story.open_earlier(steering.window, window.end - swing.start + window.seconds());
        Cause::new("window_ends_after_swing", "the window ends after the swing", because)
            .or_try(earlier.into_iter().chain([number(&section, "end", swing.start)]))
    }

    fn target_moved(&self, steering: &Steering) -> Option<Cause> {
        let (story, take) = (self.story, self.story.take);
        let at = |frame| Some(take.sample(self.seen.actor, frame)?.position.truncate());
        let moved = at(steering.frame)?.distance(at(self.swing.frame)?);
        if moved <= take.model.settings.findings.landing_tolerance {
            return None;
        }
        let approach = story.window(steering.window)?.approach();
        let mode = approach
            .and_then(|approach| approach.moving_target().or(Some(story.style()?.moving_target)));
        let how = match (mode, steering.plan) {
            (Some(MovingTarget::Committed), _) => ", and Moving Target is Committed".into(),
            (_, Plan::Glide { cap: Some(cap), .. }) => {
                format!(", and {} is {} cm/s", cap.limit.label(), whole(cap.speed))
            }
            _ => String::new(),
        };
        let because = format!("it moved {} after the window opened{how}", cm(moved));
        let mut cause = Cause::new("target_moved", "the target moved", because);
        if approach.is_some() {
            cause = cause.or_try(story.lead(steering.window));
        }
        if let Plan::Glide { distance, seconds, cap: Some(cap), .. } = *steering.plan {
            let hits = (distance + moved - self.slack(steering)) / seconds;
            cause = self.or_faster(cause, steering, cap, [(distance + moved) / seconds, hits]);
        }
        Some(cause)
    }

    /// The body did not come round to the point that the window aimed at.
    fn slow_turn(&self, steering: &Steering) -> Option<Cause> {
        let story = self.story;
        let (approach, section) =
            (story.window(steering.window)?.approach()?, story.window_section(steering.window));
        if approach.mode == WindowMode::MoveOnly {
            let cause = Cause::new("move_only", "Move Only", "the window's Mode is Move Only");
            return Some(cause.or_try([word(&section, "mode", "move_and_face")]));
        }
        let me = story.take.sample(story.take.attempt.actor, self.swing.frame)?;
        let aim = story
            .travels
            .iter()
            .rev()
            .filter(|leg| leg.frame <= self.swing.frame)
            .find_map(|leg| leg.aim)?;
        let left = bearing(me.yaw, (aim - me.position).truncate()).abs();
        (left > self.swing.arc / 2.0).then(|| {
            let because =
                format!("the window turns too slowly, and left {}° of the turn", whole(left));
            let cause = Cause::new("facing_interp_speed", "Facing Interp Speed", because);
            [8.0, 12.0, 20.0, 30.0]
                .into_iter()
                .fold(cause, |cause, speed| cause.or_try(story.turn_speed(steering.window, speed)))
        })
    }
}
