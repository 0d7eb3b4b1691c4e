//! A Motion Warping window: bends the root motion so that it lands at the target.

use super::law::{Law, Moment, Planned, Steer, Stick};
use crate::attack::{Idle, Other, Plan, Steering, WarpTransform};
use crate::checksum::encode_fields;
use crate::id::ActorId;
use crate::math::{TINY, turn_between, yaw_of};
use crate::montage::{self, Span, WindowType};
use glam::DVec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::attack) struct Warp {
    target: ActorId,
    /// False where it only turns.
    travels: bool,
    /// Whether it takes the body up to a higher target.
    leaps: bool,
}

encode_fields!(Warp { target, travels, leaps });

impl Law for Warp {
    const BENDS_ROOT_MOTION: bool = true;

    fn plan(now: &Moment) -> Option<Planned<Self>> {
        let target = check(now, now.window.warp()?).and(match now.attacker.style.steering {
            Steering::DistanceOnly => Err(Idle::DistanceOnly),
            _ => now.target.ok_or(Idle::NoTarget),
        });
        Some(target.map(|target| plan_toward(now, target)))
    }

    fn steer(&mut self, now: &Moment, steer: &mut Steer) {
        let Some(target) = steered_at(now, self.target) else { return };
        let WarpTransform { position, yaw } = transform(now, target);
        steer.turn += turn_between(now.body.yaw + now.authored_left().turn, yaw) * time_share(now);
        let landing = if self.travels { position } else { now.body.position };
        bend(now, target, landing, self.leaps, steer);
    }
}

fn plan_toward(now: &Moment, other: &Other) -> (Plan, Warp) {
    let Moment { attacker, body, stop_distance, slice, .. } = *now;
    let target = other.actor;
    let gap = other.flat_at(slice.elapsed).distance(now.flat()) - attacker.radii(other);
    if gap <= stop_distance + TINY && now.window.window_type() != WindowType::EngineSkewWarp {
        let plan = Plan::AlreadyInRange { target, gap, stop_distance };
        return (plan, Warp { target, travels: false, leaps: false });
    }
    let way = transform(now, other).position - body.position;
    let leaps = way.z > attacker.mover.locomotion.step_height && !ignores_z(now);
    (plan_of(now, other, way.truncate().length()), Warp { target, travels: true, leaps })
}

fn transform(now: &Moment, target: &Other) -> WarpTransform {
    let Moment { attacker, body, stop_distance, .. } = *now;
    let target = target.placement_at(now.until());
    if now.window.window_type() == WindowType::EngineSkewWarp {
        let yaw = yaw_of((target.position - body.position).truncate()).unwrap_or(body.yaw);
        return WarpTransform { position: target.position - now.window.warp_point(yaw), yaw };
    }
    attacker.extensions.landing.warp_transform(&attacker.placement(body), &target, stop_distance)
}

fn ignores_z(now: &Moment) -> bool {
    now.window.window_type() == WindowType::EngineSkewWarp
        && now.window.ignore_z_axis() != Some(false)
}

/// The slice's share of the time that the window has left.
fn time_share(Moment { span, slice, .. }: &Moment) -> f64 {
    (slice.to - slice.from) / (span.end - slice.from)
}

/// What any warp needs of the character and its style.
pub(super) fn check(now: &Moment, window: &montage::Warp) -> Result<(), Idle> {
    let (window, component) = (&window.warp_target_name, &now.attacker.style.warp_target_name);
    if now.attacker.style.steering == Steering::Off {
        Err(Idle::SteeringOff)
    } else if !now.attacker.motion_warping {
        Err(Idle::NoMotionWarping)
    } else if window != component {
        Err(Idle::NameMismatch { window: window.clone(), component: component.clone() })
    } else {
        Ok(())
    }
}

pub(super) fn plan_of(now: &Moment, target: &Other, distance: f64) -> Plan {
    let authored = now.authored_left().travel.truncate().length();
    let seconds = now.seconds_from(now.slice.from);
    Plan::Warp { target: target.actor, distance, authored, seconds }
}

/// None if new settings have made the open window one of another kind.
pub(super) fn steered_at<'a>(now: &Moment<'a>, target: ActorId) -> Option<&'a Other> {
    now.window.warp().and(now.attacker.other(Some(target)))
}

/// Bends the slice's root motion, so that the window's ends at `landing`.
pub(super) fn bend(now: &Moment, target: &Other, landing: DVec3, leaps: bool, steer: &mut Steer) {
    let left = now.authored_left();
    let way = landing - now.body.position;
    let way =
        if leaps { way } else { way.with_z(if ignores_z(now) { 0.0 } else { left.travel.z }) };
    let step = Span { start: now.slice.from, end: now.slice.to };
    steer.travel = now.root_motion.skew(now.span, step, now.body.yaw, way);
    steer.leaps |= leaps;
    steer.stick = Stick::Overridden;
    steer.aim = Some(target.placement_at(now.until()).position);
    steer.landing = Some(now.body.position + way);
}
