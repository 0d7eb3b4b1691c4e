//! The last steps of the node: stretch, the lock test, IK and the twist limit.

use super::foot::Foot;
use super::ik::{fabrik, limit_twist, two_bone};
use super::{Build, Solver, Stride};
use crate::clip::Transform;
use glam::{DQuat, DVec3};

/// A knee whose bend has a sine under this shows no axis of its own.
const STRAIGHT: f64 = 0.01;

/// Moves `share` toward 1 or 0, taking `seconds` for the whole way.
pub(super) fn ease(share: &mut f64, is_on: bool, seconds: f64, dt: f64) {
    let step = if seconds > 0.0 { dt / seconds } else { 1.0 };
    *share = (*share + if is_on { step } else { -step }).clamp(0.0, 1.0);
}

impl Stride {
    /// Moves the root of a chain toward a target that it cannot reach.
    pub fn stretch(&self, chain: &mut [Transform], length: f64, target: DVec3) {
        let (direction, distance) = (target - chain[0].translation).normalize_and_length();
        let amount = (distance - length * self.stretch.extension_scale)
            .clamp(0.0, self.stretch.max_stretch_amount);
        chain
            .iter_mut()
            .filter(|_| self.stretch.enabled)
            .for_each(|joint| joint.translation += direction * amount);
    }

    /// Brings a chain's end to a target. `fallback` is the hinge in the thigh's space.
    pub fn solve(&self, chain: &mut [Transform], fallback: DVec3, target: DVec3) {
        let [hip, knee, ankle] = [0, 1, chain.len() - 1].map(|index| chain[index].translation);
        let bent = (knee - hip).normalize_or_zero().cross((ankle - knee).normalize_or_zero());
        let hinge = if self.ik.always_use_fallback_hinge || bent.length() < STRAIGHT {
            chain[0].rotation * fallback
        } else {
            bent.normalize()
        };
        match self.ik.ik_solver_type {
            Solver::TwoBone => two_bone(chain, hinge, target),
            Solver::Fabrik => fabrik(chain, hinge, target),
        }
    }

    pub(super) fn limit_twist(&self, chain: &mut [Transform], build: &Build, foot_turn: DQuat) {
        if self.ik.limit_leg_twist {
            // A knee that points backwards, as a foreleg's does, has its hinge the other way.
            let hinge = chain[0].rotation * build.hinge;
            limit_twist(
                chain,
                hinge * hinge.y.signum(),
                foot_turn * DVec3::Y,
                self.ik.max_leg_twist_angle,
            );
        }
    }
}

impl Foot {
    /// Returns how far out of reach the target is, if the lock has just broken.
    pub(super) fn test_lock(&mut self, beyond: f64, stride: &Stride, dt: f64) -> Option<f64> {
        let (breaking, was) = (&stride.lock_breaking, self.broken);
        let is_planted = self.swing.is_none() && self.weight == 1.0;
        self.broken =
            breaking.enabled && is_planted && beyond > if was { 0.0 } else { breaking.tolerance };
        ease(&mut self.grip, !self.broken, breaking.blend_time, dt);
        (self.broken && !was).then_some(beyond)
    }
}
