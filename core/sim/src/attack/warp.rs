//! Motion Warping windows: which of them warp, and where they land.

use super::drive::{Drive, Moment, Steer, Stick};
use super::keep_distance::Line;
use super::{Idle, Other, Plan, Steering, WarpTransform};
use crate::math::{TINY, facing, turn_between, yaw_of};
use crate::montage::{Warp, WindowType, skew};
use glam::DVec3;

pub(super) struct Warping<'a> {
    pub now: Moment<'a>,
    pub window: &'a Warp,
    pub kind: WindowType,
}

impl Warping<'_> {
    /// Decided as the window opens, and again if its target arrives later.
    pub(super) fn plan(&self, target: Option<&Other>) -> (Plan, Drive) {
        let (attacker, style) = (self.now.attacker, self.now.attacker.style);
        let (window, component) = (&self.window.warp_target_name, &style.warp_target_name);
        let planned = match style.steering {
            Steering::Off => Err(Idle::SteeringOff),
            _ if !attacker.motion_warping => Err(Idle::NoMotionWarping),
            _ if window != component => {
                Err(Idle::NameMismatch { window: window.clone(), component: component.clone() })
            }
            Steering::DistanceOnly if self.kind != WindowType::GapCloserWarp => {
                Err(Idle::DistanceOnly)
            }
            Steering::DistanceOnly => self.plan_dash(target),
            Steering::TowardTarget => {
                target.map(|target| self.plan_toward(target)).ok_or(Idle::NoTarget)
            }
        };
        planned.unwrap_or_else(|reason| (Plan::Idle { reason }, Drive::Idle))
    }

    fn plan_toward(&self, other: &Other) -> (Plan, Drive) {
        let Moment { attacker, body, stop_distance, slice, .. } = self.now;
        let target = other.actor;
        let gap = other.flat_at(slice.elapsed).distance(self.now.flat()) - attacker.radii(other);
        if gap <= stop_distance + TINY && self.kind != WindowType::EngineSkewWarp {
            let plan = Plan::AlreadyInRange { target, gap, stop_distance };
            return (plan, Drive::Warp { target, travels: false, leaps: false });
        }
        let way = self.transform(other).position - body.position;
        let leaps = way.z > attacker.mover.locomotion.step_height;
        (
            self.warp_plan(other, way.truncate().length()),
            Drive::Warp { target, travels: true, leaps },
        )
    }

    /// Lands in front of the first enemy on the facing line, who need not be the attack's target.
    fn plan_dash(&self, target: Option<&Other>) -> Result<(Plan, Drive), Idle> {
        let Moment { attacker, body, stop_distance, slice, .. } = self.now;
        target.ok_or(Idle::NoTarget)?;
        let line =
            Line { from: self.now.flat(), direction: facing(body.yaw), elapsed: slice.elapsed };
        let (enemy, _) =
            line.first(attacker, attacker.scan(line.from), 0.0).ok_or(Idle::NoEnemyOnLine)?;
        let way = line.room(attacker, enemy, stop_distance).unwrap_or(0.0).max(0.0);
        let (direction, landing) = (line.direction, line.from + line.direction * way);
        Ok((self.warp_plan(enemy, way), Drive::Dash { target: enemy.actor, direction, landing }))
    }

    fn warp_plan(&self, target: &Other, distance: f64) -> Plan {
        let authored = self.now.authored_left().travel.truncate().length();
        let seconds = self.now.seconds_from(self.now.slice.from);
        Plan::Warp { target: target.actor, distance, authored, seconds }
    }

    fn transform(&self, target: &Other) -> WarpTransform {
        let Moment { attacker, body, stop_distance, .. } = self.now;
        let target = target.placement_at(self.now.until());
        if self.kind == WindowType::EngineSkewWarp {
            let yaw = yaw_of((target.position - body.position).truncate()).unwrap_or(body.yaw);
            return WarpTransform { position: target.position, yaw };
        }
        attacker.extensions.landing.warp_transform(
            &attacker.placement(body),
            &target,
            stop_distance,
        )
    }

    /// Bends the slice's root motion.
    pub(super) fn steer(&self, drive: &mut Drive, steer: &mut Steer) {
        let Moment { attacker, body, span, stop_distance, slice, .. } = self.now;
        let time_share = (slice.to - slice.from) / (span.end - slice.from);
        let left = self.now.authored_left();
        let (target, landing, leaps) = match drive {
            &mut Drive::Warp { target, travels, leaps } => {
                let Some(target) = attacker.other(Some(target)) else { return };
                let WarpTransform { position, yaw } = self.transform(target);
                steer.turn += turn_between(body.yaw + left.turn, yaw) * time_share;
                (target, if travels { position } else { body.position }, leaps)
            }
            Drive::Dash { target, direction, landing } => {
                let Some(target) = attacker.other(Some(*target)) else { return };
                // An enemy that has left the line leaves the landing point where it was.
                let line = Line {
                    from: self.now.flat(),
                    direction: *direction,
                    elapsed: self.now.until(),
                };
                if let Some(way) = line.room(attacker, target, stop_distance) {
                    *landing = line.from + line.direction * way.max(0.0);
                }
                (target, landing.extend(target.position.z), false)
            }
            _ => return,
        };
        let way = landing - body.position;
        let way: DVec3 = if leaps { way } else { way.with_z(left.travel.z) };
        steer.travel = skew(steer.travel, left.travel, way, time_share);
        steer.leaps |= leaps;
        steer.stick = Stick::Overridden;
        steer.aim = Some(target.placement_at(self.now.until()).position);
        steer.landing = Some(body.position + way);
    }
}
