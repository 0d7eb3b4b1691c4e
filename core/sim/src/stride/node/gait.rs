//! Which clips play, and how fast.

use super::NodeState;
use crate::math::TINY;
use crate::stride::foot::Motion;
use crate::stride::legs::ease;
use crate::stride::timing::Timing;
use crate::stride::walker::{Action, FootControl, Walker};
use glam::{DVec3, FloatExt};

/// A step under way is finished at no less than this share of the clip's own rate. A run, or a body
/// with no foot down, is never slowed, or it would hang in the air.
const LEAST_RATE: f64 = 0.6;
/// A sprinter's cadence is about this many times a jogger's. More speed comes from the stride.
const MAX_RUN_RATE: f64 = 1.5;
/// A full stride would span three stairs, so steps are quicker and shorter by this times the slope.
const CLIMB_HURRY: f64 = 1.6;
const MAX_CLIMB: f64 = 0.7;
/// The cycle catches up with a foot that lifted early: it is quicker by this times the foot's lead.
const CATCH_UP: f64 = 3.0;

impl NodeState {
    /// A gait plays at √(speed / its own speed); stride length supplies the rest.
    pub(super) fn play_clips(&mut self, walker: &Walker, motion: &mut Motion) {
        let (rig, dt, blend_time) = (walker.rig, motion.dt, walker.stride.node.blend_time);
        let (speed, blend) = (motion.velocity.length(), &mut self.blend);
        let share = if blend_time > 0.0 { (3.0 * dt / blend_time).min(1.0) } else { 1.0 };
        self.speed += (speed - self.speed) * share;
        let most = if blend_time > 0.0 { dt / blend_time } else { 1.0 };
        blend.running += (rig.running_at(self.speed) - blend.running).clamp(-most, most);
        let (own_speed, seconds) = rig.own_pace(blend.running);
        let wanted = (speed / (0.4 * rig.gaits[0].speed)).min(1.0);
        blend.moving += (wanted - blend.moving).clamp(-most, most);
        blend.idle = (blend.idle + dt / rig.idle.seconds.max(dt).max(1e-3)).fract();

        let is_posed = walker.action.as_ref().is_some_and(|action| action.clip.is_some());
        ease(&mut blend.action_weight, is_posed, blend_time / 2.0, dt);
        // Hips that stand on their feet take longer to come and go.
        let seconds_for_legs = if walker.stands() { blend_time } else { blend_time / 2.0 };
        ease(&mut blend.action_legs, is_posed, seconds_for_legs, dt);
        if let Some(Action { clip: clip @ Some(_), time, feet }) = walker.action {
            let before = *blend;
            (blend.action, blend.action_time) = (clip, time);
            let is_cut = clip != before.action || time < before.action_time;
            if is_cut && feet != FootControl::Unlocked {
                self.cut +=
                    rig.authored_place(rig.hip, &before) - rig.authored_place(rig.hip, blend);
            }
        }
        self.cut = (self.cut * (1.0 - share)).move_towards(DVec3::ZERO, dt);

        let stray = self.feet.iter().enumerate().position(|(leg, foot)| {
            foot.weight > 0.0 && foot.is_astray(motion, rig.home(leg, blend), &rig.builds[leg])
        });
        let stepping = speed > 0.0 || stray.is_some();
        if stepping && !self.stepping && blend.moving < 0.5 {
            // From a stand, one foot is where it would be halfway through its swing.
            let leg = stray.unwrap_or(0);
            blend.phase =
                Timing::of(rig, leg, walker.foot_settings(leg), blend.running).mid_swing();
        }
        self.stepping = stepping;
        let has_foot_down = self.feet.iter().any(|foot| foot.swing.is_none());
        let least =
            if speed > 0.0 && has_foot_down { LEAST_RATE.lerp(1.0, blend.running) } else { 1.0 };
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
        let leads = self.feet.iter().enumerate().filter_map(|(leg, foot)| {
            Some(
                foot.swing?.y
                    - Timing::of(rig, leg, walker.foot_settings(leg), blend.running).swing,
            )
        });
        let hurry = 1.0 + CLIMB_HURRY * self.climb + CATCH_UP * leads.fold(0.0, f64::max);
        let rate = (rate * hurry).min(MAX_RUN_RATE / blend.running.max(TINY));
        motion.cycles_per_second = if stepping { rate / seconds } else { 0.0 };
        blend.phase = (blend.phase + motion.cycles_per_second * dt).fract();
        (motion.phase, motion.moving) = (blend.phase, blend.moving);
    }
}
