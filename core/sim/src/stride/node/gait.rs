//! Which clips play, and how fast.

use super::NodeState;
use crate::stride::foot::{Foot, Motion, Timing};
use crate::stride::legs::ease;
use crate::stride::walker::{Action, Walker};

/// A step under way is finished at no less than this share of the clip's own rate.
const LEAST_RATE: f64 = 0.6;
/// A full stride would span three stairs, so steps are quicker and shorter by this times the slope.
const CLIMB_HURRY: f64 = 1.6;
const MAX_CLIMB: f64 = 0.7;

impl NodeState {
    /// A gait plays at √(speed / its own speed); stride length supplies the rest.
    pub(super) fn play_clips(&mut self, walker: &Walker, motion: &mut Motion) {
        let (rig, dt, blend_time) = (walker.rig, motion.dt, walker.stride.node.blend_time);
        let (speed, blend) = (motion.velocity.length(), &mut self.blend);
        let share = if blend_time > 0.0 { (3.0 * dt / blend_time).min(1.0) } else { 1.0 };
        self.speed += (speed - self.speed) * share;
        blend.running = rig.running_at(self.speed);
        let (own_speed, seconds) = rig.own_pace(blend.running);
        let wanted = (speed / (0.4 * rig.gaits[0].speed)).min(1.0);
        let most = if blend_time > 0.0 { dt / blend_time } else { 1.0 };
        blend.moving += (wanted - blend.moving).clamp(-most, most);
        blend.idle = (blend.idle + dt / rig.idle.seconds.max(dt).max(1e-3)).fract();

        ease(
            &mut blend.action_weight,
            walker.action.as_ref().is_some_and(|action| action.clip.is_some()),
            blend_time / 2.0,
            dt,
        );
        ease(
            &mut blend.action_legs,
            walker.action.as_ref().is_some_and(|action| action.clip.is_some() && action.has_legs),
            blend_time / 2.0,
            dt,
        );
        if let Some(Action { clip: clip @ Some(_), time, .. }) = walker.action {
            (blend.action, blend.action_time) = (clip, time);
        }

        let is_on = |foot: &Foot| foot.weight > 0.0;
        let astray = |&(_, (foot, build)): &(usize, (&Foot, &crate::stride::Build))| {
            is_on(foot) && foot.is_astray(motion, build)
        };
        let stray = self.feet.iter().zip(&rig.builds).enumerate().find(astray).map(|(leg, _)| leg);
        let stepping = speed > 0.0 || stray.is_some();
        if stepping && !self.stepping && blend.moving < 0.5 {
            // From a stand, one foot is where it would be halfway through its swing.
            let leg = stray.unwrap_or(0);
            blend.phase =
                Timing::of(rig, leg, walker.foot_settings(leg), blend.running).mid_swing();
        }
        self.stepping = stepping;
        let least = if speed > 0.0 { LEAST_RATE } else { 1.0 };
        // In the air the legs only drift on.
        let rate = if walker.body.floor.is_none() && walker.action.is_none() {
            0.25
        } else {
            (speed / own_speed).sqrt().max(least)
        };
        let ways = self
            .feet
            .iter()
            .filter(|foot| foot.swing.is_some() && motion.tracer.is_some())
            .map(|foot| foot.next.at - foot.last.at);
        let climb = ways
            .map(|way| way.z.abs() / way.truncate().length().max(rig.builds[0].length / 2.0))
            .fold(0.0, f64::max);
        self.climb = climb.min(MAX_CLIMB).max(self.climb - dt);
        motion.cycles_per_second =
            if stepping { rate * (1.0 + CLIMB_HURRY * self.climb) / seconds } else { 0.0 };
        blend.phase = (blend.phase + motion.cycles_per_second * dt).fract();
        (motion.phase, motion.moving) = (blend.phase, blend.moving);
    }
}
