//! The Approach Window: turns toward the target and glides into range.

use super::playback::{Slice, Steer};
use super::{Attacker, Cut, Idle, Other, Plan, SpeedCap, Steering};
use crate::body::Body;
use crate::math::{bearing, wrap_degrees};
use crate::montage::{Approach, Span, SpeedLimit, WindowMode};

/// One approach window while it plays.
pub(super) struct Glide<'a> {
    pub attacker: &'a Attacker<'a>,
    pub approach: &'a Approach,
    pub span: Span,
    pub stop_distance: f64,
}

impl Glide<'_> {
    /// Decided once, when the window gets its target.
    pub(super) fn plan(
        &self,
        body: &Body,
        target: Option<&Other>,
        time: f64,
        elapsed: f64,
    ) -> Plan {
        let style = self.attacker.style;
        if style.steering == Steering::Off {
            return Plan::Idle { reason: Idle::SteeringOff };
        }
        let Some(other) = target else { return Plan::Idle { reason: Idle::NoTarget } };
        let target = other.actor;
        let distance = other.flat_at(elapsed).distance(body.position.truncate());
        let gap = distance - self.attacker.radii(other);
        let limit = self.approach.max_approach_distance_override;
        let limit = limit.unwrap_or(style.max_approach_distance);
        if self.approach.mode == WindowMode::FaceOnly {
            Plan::FaceOnly { target, gap }
        } else if distance > limit {
            Plan::BeyondMaxApproachDistance { target, distance, limit }
        } else if gap <= self.stop_distance {
            Plan::AlreadyInRange { target, gap, stop_distance: self.stop_distance }
        } else {
            let (distance, seconds) = (gap - self.stop_distance, self.span.end - time);
            Plan::Glide { target, distance, seconds, cap: self.speed_cap() }
        }
    }

    fn speed_cap(&self) -> Option<SpeedCap> {
        let Attacker { style, controls, mover, .. } = self.attacker;
        let speed = match style.speed_limit {
            SpeedLimit::Unlimited => return None,
            SpeedLimit::FixedSpeed => style.max_approach_speed,
            SpeedLimit::CharactersMaxSpeed => mover.locomotion.speed(controls.gait),
        };
        Some(SpeedCap { limit: style.speed_limit, speed })
    }

    /// The turn and, if the window `moves`, the travel for one slice.
    pub(super) fn steer(&self, body: &Body, target: &Other, moves: bool, slice: Slice) -> Steer {
        let aim = target.flat_at(slice.elapsed + slice.dt);
        let offset = aim - body.position.truncate();
        let mut steer = Steer { aim: Some(aim.extend(target.position.z)), ..Steer::still(body) };
        if self.approach.mode != WindowMode::MoveOnly {
            let speed = self.attacker.style.facing_interp_speed;
            let share = if speed == 0.0 { 1.0 } else { (slice.dt * speed).min(1.0) };
            steer.yaw = wrap_degrees(body.yaw + bearing(body.yaw, offset) * share);
        }
        if moves {
            let direction = offset.normalize_or_zero();
            let left =
                (offset.length() - self.attacker.radii(target) - self.stop_distance).max(0.0);
            let on_time = left * (slice.to - slice.from) / (self.span.end - slice.from);
            let cap = self.speed_cap();
            let step = cap.map_or(on_time, |cap| left.min(cap.speed * slice.dt));
            if let Some(cap) = cap.filter(|_| step < on_time) {
                steer.cuts.push(Cut::SpeedLimit { cap, wanted: on_time, allowed: step });
            }
            steer.travel = direction * step;
            steer.landing = Some(body.position + (direction * left).extend(0.0));
        }
        steer
    }
}
