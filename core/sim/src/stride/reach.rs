//! How a leg keeps from locking straight: soft IK, and a heel that rises about the ball.

use crate::math::TINY;
use glam::{DQuat, DVec3};

/// Shares of the leg's length. Soft IK begins at the first, and nears the second, where the knee
/// is still bent by 11°.
const SOFT: f64 = 0.97;
const FULL: f64 = 0.995;
/// A heel rises by at most this many radians, and never brings the foot nearer than the second to
/// the line of the leg, where much more turn would gain little.
pub(super) const MAX_HEEL: f64 = 0.6;
const IN_LINE: f64 = 0.3;

/// A leg in this frame's pose.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub thigh: DVec3,
    /// From the ball to the ankle.
    pub instep: DVec3,
    pub length: f64,
}

impl Reach {
    /// How far from the thigh soft IK puts an ankle whose target is `distance` away.
    fn softened(&self, distance: f64) -> f64 {
        let (from, range) = (SOFT * self.length, (FULL - SOFT) * self.length);
        if distance <= from {
            return distance;
        }
        from + range * (1.0 - libm::exp((from - distance) / range))
    }

    /// The turn about `ball`, of at most `most` radians, that brings the ankle to that distance.
    fn heel(&self, ball: DVec3, most: f64) -> DQuat {
        let leg = self.thigh - ball;
        let distance = leg.distance(self.instep);
        let (wanted, axis) = (self.softened(distance), self.instep.cross(leg));
        if wanted == distance || axis.length() < TINY {
            return DQuat::IDENTITY;
        }
        let cosine = (self.instep.length_squared() + leg.length_squared() - wanted * wanted)
            / (2.0 * self.instep.length() * leg.length());
        let now = libm::atan2(axis.length(), self.instep.dot(leg));
        let rise = now - libm::acos(cosine.clamp(-1.0, 1.0)).max(IN_LINE);
        DQuat::from_axis_angle(axis.normalize(), rise.clamp(0.0, most))
    }

    /// Softens an ankle's target by `weight`, and returns it with the heel's turn. A planted ball
    /// stays where it is. One that has `swung` some share of its way is drawn in toward the thigh.
    pub(super) fn ease(&self, target: DVec3, swung: Option<f64>, weight: f64) -> (DVec3, DQuat) {
        let ball = target - self.instep;
        let aloft = swung.map_or(0.0, |share| 4.0 * share * (1.0 - share));
        let heel = self.heel(ball, MAX_HEEL * (1.0 - aloft));
        let leg = ball + heel * self.instep - self.thigh;
        let most = swung.map_or(f64::MAX, |_| self.softened(target.distance(self.thigh)));
        let eased = self.thigh + leg.clamp_length_max(most);
        (target.lerp(eased, weight), DQuat::IDENTITY.lerp(heel, weight))
    }

    /// Whether the ball can stand there with the knee bent, and the heel up by at most `most`.
    pub(super) fn holds(&self, ball: DVec3, most: f64) -> bool {
        self.thigh.distance(ball + self.heel(ball, most) * self.instep) <= FULL * self.length
    }
}
