//! The Approach Window: turns toward the target and glides into range, or steps without one.

use super::drive::{Drive, Moment, Steer, Stick};
use super::{Cut, Idle, Other, Plan, SpeedCap, Steering, Step};
use crate::math::{TINY, bearing, facing};
use crate::montage::{Approach, MoveWithoutTarget, MovingTarget, SpeedLimit, WindowMode};
use crate::setting::TimeCurve;
use glam::DVec2;

pub(super) struct Glide<'a> {
    pub now: Moment<'a>,
    pub window: &'a Approach,
}

impl Glide<'_> {
    /// Decided as the window opens, and again if its target arrives later.
    pub(super) fn plan(
        &self,
        target: Option<&Other>,
        move_name: &str,
        or_move: Option<&MoveWithoutTarget>,
    ) -> (Plan, Drive) {
        let (Moment { attacker, body, .. }, window) = (self.now, self.window);
        if window.move_by_offset {
            let step =
                Step { direction: window.offset_direction, distance: window.offset_distance };
            return (Plan::Offset { distance: step.distance }, self.drive_of(step));
        }
        let (plan, drive) = match self.target(target) {
            Ok(target) => self.plan_toward(target),
            Err(reason) => (Plan::Idle { reason }, Drive::Idle),
        };
        let may_step = attacker.style.steering == Steering::TowardTarget
            && window.mode != WindowMode::FaceOnly
            && matches!(plan, Plan::Idle { .. } | Plan::BeyondMaxApproachDistance { .. });
        let authored =
            or_move.map(|own| Step { direction: own.move_direction, distance: own.move_distance });
        let ask = || {
            attacker.extensions.step.move_without_target(
                &attacker.placement(body),
                move_name,
                authored,
            )
        };
        match may_step.then(ask).flatten() {
            Some(step) => (
                Plan::Step { distance: step.distance, instead_of: plan.into() },
                self.drive_of(step),
            ),
            None => (plan, drive),
        }
    }

    fn drive_of(&self, step: Step) -> Drive {
        let direction =
            facing(self.now.body.yaw).rotate(step.direction.truncate().normalize_or_zero());
        Drive::Step { left: direction * step.distance }
    }

    fn target<'t>(&self, target: Option<&'t Other>) -> Result<&'t Other, Idle> {
        let style = self.now.attacker.style;
        let (window, component) = (&self.window.approach_target_name, &style.approach_target_name);
        match style.steering {
            Steering::Off => Err(Idle::SteeringOff),
            Steering::DistanceOnly => Err(Idle::DistanceOnly),
            Steering::TowardTarget if window != component => {
                Err(Idle::NameMismatch { window: window.clone(), component: component.clone() })
            }
            Steering::TowardTarget => target.ok_or(Idle::NoTarget),
        }
    }

    fn plan_toward(&self, other: &Other) -> (Plan, Drive) {
        let Moment { attacker, stop_distance, slice, .. } = self.now;
        let (target, opened_at) = (other.actor, other.flat_at(slice.elapsed));
        let offset = opened_at - self.now.flat();
        let (distance, gap) = (offset.length(), offset.length() - attacker.radii(other));
        let limit = self
            .window
            .max_approach_distance_override
            .unwrap_or(attacker.style.max_approach_distance);
        let plan = if self.window.mode == WindowMode::FaceOnly {
            Plan::FaceOnly { target, gap }
        } else if distance > limit + TINY {
            Plan::BeyondMaxApproachDistance { target, distance, limit }
        } else if gap <= stop_distance + TINY {
            Plan::AlreadyInRange { target, gap, stop_distance }
        } else {
            let authored = self.authored_toward(offset);
            let (distance, seconds) =
                ((gap - stop_distance - authored).max(0.0), self.now.seconds_from(slice.from));
            Plan::Glide { target, distance, authored, seconds, cap: self.speed_cap() }
        };
        let glides = matches!(plan, Plan::Glide { .. } | Plan::AlreadyInRange { .. });
        (plan, Drive::Approach { target, glides, opened_at })
    }

    /// How much of the way along `offset` the window's own root motion will still cover.
    fn authored_toward(&self, offset: DVec2) -> f64 {
        self.now.authored_left().travel.truncate().dot(offset.normalize_or_zero())
    }

    fn speed_cap(&self) -> Option<SpeedCap> {
        let attacker = self.now.attacker;
        let limit = self.window.speed_limit().unwrap_or(attacker.style.speed_limit);
        let speed = match limit {
            SpeedLimit::Unlimited => return None,
            SpeedLimit::FixedSpeed => {
                self.window.max_approach_speed().unwrap_or(attacker.style.max_approach_speed)
            }
            SpeedLimit::CharactersMaxSpeed => {
                attacker.mover.locomotion.speed(attacker.controls.gait)
            }
        };
        Some(SpeedCap { limit, speed })
    }

    /// Adds the window's turn and travel for the slice.
    pub(super) fn steer(&self, drive: &mut Drive, steer: &mut Steer) {
        let (Moment { attacker, body, .. }, style) = (self.now, self.now.attacker.style);
        let glide = match drive {
            Drive::Step { left } => {
                steer.landing = Some(body.position + left.extend(0.0));
                let step = *left * self.share();
                *left -= step;
                step
            }
            &mut Drive::Approach { target, glides, opened_at } => {
                let Some(target) = attacker.other(Some(target)) else { return };
                let aim = self.aim(target, opened_at);
                let offset = aim - self.now.flat();
                steer.aim = Some(aim.extend(target.position.z));
                if self.window.mode != WindowMode::MoveOnly {
                    steer.turn += self.turn(bearing(body.yaw, offset));
                }
                if glides { self.glide(target, offset, steer) } else { DVec2::ZERO }
            }
            _ => return,
        };
        steer.travel += glide.extend(0.0);
        if style.report_glide_as_movement_input && glide.length() > TINY {
            steer.reported = Some(glide.normalize());
        }
        if self.window.block_movement_input().unwrap_or(style.block_movement_input) {
            steer.stick = steer.stick.max(Stick::Blocked);
        }
    }

    fn aim(&self, target: &Other, opened_at: DVec2) -> DVec2 {
        let (now, style) = (self.now, self.now.attacker.style);
        let strength = self.window.lead_strength_override.unwrap_or(style.lead_strength);
        match self.window.moving_target().unwrap_or(style.moving_target) {
            MovingTarget::Lead => {
                target.flat_at(now.until() + strength * now.seconds_from(now.slice.to))
            }
            MovingTarget::Chase => target.flat_at(now.until()),
            MovingTarget::Committed => opened_at,
        }
    }

    /// The window's own values come before the style's, and a curve before a single speed.
    fn turn(&self, angle: f64) -> f64 {
        let (window, style) = (self.window, self.now.attacker.style);
        let speed = (window.facing_speed_by_angle_override.as_ref().map(|curve| curve.at(angle)))
            .or(window.facing_interp_speed_override)
            .or(style.facing_speed_by_angle.as_ref().map(|curve| curve.at(angle)))
            .unwrap_or(style.facing_interp_speed);
        let share = if speed == 0.0 { 1.0 } else { (self.now.slice.dt * speed).min(1.0) };
        // Rounding must not make a finished turn twitch back.
        if angle.abs() < 1e-9 { 0.0 } else { angle * share }
    }

    fn glide(&self, target: &Other, offset: DVec2, steer: &mut Steer) -> DVec2 {
        let Moment { attacker, body, stop_distance, slice, .. } = self.now;
        let direction = offset.normalize_or_zero();
        // Negative inside the stop distance, where root motion may draw back at no cost.
        let way = offset.length() - attacker.radii(target) - stop_distance;
        steer.landing = Some(body.position + (direction * way.max(0.0)).extend(0.0));
        // Root motion that goes sideways meets the ring farther on.
        let ring = attacker.radii(target) + stop_distance;
        let side = direction.perp_dot(steer.travel.truncate());
        let farther = ring - (ring * ring - side * side).max(0.0).sqrt();
        let shortfall = (way + farther - self.authored_toward(offset)).max(0.0);
        let Some(cap) = self.speed_cap() else { return direction * shortfall * self.share() };
        let allowed = shortfall.min(cap.speed * slice.dt);
        let wanted = shortfall * (slice.to - slice.from) / (self.now.span.end - slice.from);
        if allowed + TINY < wanted {
            steer.cuts.push(Cut::SpeedLimit { cap, wanted, allowed });
        }
        direction * allowed
    }

    /// The share of the distance left that the time curve gives this slice.
    fn share(&self) -> f64 {
        let Moment { attacker, span, slice, .. } = self.now;
        let curve = self
            .window
            .time_mapping_curve_override
            .as_ref()
            .or(attacker.style.time_mapping_curve.as_ref());
        let [from, to] = [slice.from, slice.to].map(|time| (time - span.start) / span.seconds());
        curve.unwrap_or(&TimeCurve::Linear).share(from, to)
    }
}
