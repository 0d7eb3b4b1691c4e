//! Leg solvers. They hold no state, and work on joints in one space.

use crate::clip::Transform;
use crate::math::TINY;
use glam::{DQuat, DVec3};

const FABRIK_PASSES: usize = 64;
/// FABRIK stops this many centimetres from its target.
const FABRIK_TOLERANCE: f64 = 0.01;

/// Turns a chain about its first joint.
fn turn(chain: &mut [Transform], rotation: DQuat) {
    let pivot = chain[0].translation;
    for joint in chain {
        *joint = Transform {
            translation: pivot + rotation * (joint.translation - pivot),
            rotation: rotation * joint.rotation,
        };
    }
}

/// Turns a chain about its first joint, the short way, until its joint `index` lies toward a point.
fn aim(chain: &mut [Transform], index: usize, toward: DVec3) {
    let [from, to] = [chain[index].translation, toward]
        .map(|point| (point - chain[0].translation).try_normalize());
    if let Some((from, to)) = from.zip(to) {
        let axis = from.cross(to);
        // glam's arc takes a very small turn for none.
        let half = DQuat::from_xyzw(axis.x, axis.y, axis.z, 1.0 + from.dot(to));
        turn(
            chain,
            if half.w > TINY { half.normalize() } else { DQuat::from_rotation_arc(from, to) },
        );
    }
}

/// Bends the second joint about `hinge`, never backwards, and aims the chain's end at `target`.
pub(super) fn two_bone(chain: &mut [Transform], hinge: DVec3, target: DVec3) {
    let last = chain.len() - 1;
    let [hip, knee, ankle] = [0, 1, last].map(|index| chain[index].translation);
    let (upper, lower) = (knee - hip, ankle - knee);
    let [across_upper, across_lower] =
        [upper, lower].map(|bone| bone.reject_from_normalized(hinge));
    let spread = across_upper.length() * across_lower.length();
    if spread > TINY {
        let dot =
            (hip.distance_squared(target) - upper.length_squared() - lower.length_squared()) / 2.0;
        let bend =
            libm::acos(((dot - upper.dot(hinge) * lower.dot(hinge)) / spread).clamp(-1.0, 1.0));
        let now = libm::atan2(
            across_upper.cross(across_lower).dot(hinge),
            across_upper.dot(across_lower),
        );
        turn(&mut chain[1..], DQuat::from_axis_angle(hinge, bend - now));
    }
    aim(chain, last, target);
}

/// Forward and backward reaching over every joint. A straight chain is first bent about `hinge`.
pub(super) fn fabrik(chain: &mut [Transform], hinge: DVec3, target: DVec3) {
    let last = chain.len() - 1;
    let bend = (chain[1].translation - chain[0].translation)
        .normalize_or_zero()
        .cross((chain[last].translation - chain[1].translation).normalize_or_zero())
        .dot(hinge);
    if bend < 0.1 {
        turn(&mut chain[1..], DQuat::from_axis_angle(hinge, 0.1 - bend));
    }
    aim(chain, last, target);
    let mut points: Vec<_> = chain.iter().map(|joint| joint.translation).collect();
    let lengths: Vec<_> = points.windows(2).map(|bone| bone[0].distance(bone[1])).collect();
    for _ in 0..FABRIK_PASSES {
        if points[last].distance(target) < FABRIK_TOLERANCE {
            break;
        }
        points[last] = target;
        for index in (1..last).rev() {
            points[index] = points[index + 1]
                + (points[index] - points[index + 1]).normalize_or_zero() * lengths[index];
        }
        for index in 1..=last {
            points[index] = points[index - 1]
                + (points[index] - points[index - 1]).normalize_or_zero() * lengths[index - 1];
        }
    }
    (0..last).for_each(|index| aim(&mut chain[index..], 1, points[index + 1]));
    // Near full reach it converges slowly, and the knee takes up the rest.
    let axis = (chain[1].translation - chain[0].translation)
        .cross(chain[last].translation - chain[1].translation);
    two_bone(chain, axis.normalize_or(hinge), target);
}

/// Turns a leg about the line from its thigh to its ankle, until the side of the knee is within
/// `most` degrees of the side of the foot.
pub(super) fn limit_twist(chain: &mut [Transform], knee_side: DVec3, foot_side: DVec3, most: f64) {
    let Some(axis) = (chain[chain.len() - 1].translation - chain[0].translation).try_normalize()
    else {
        return;
    };
    let [knee, foot] = [knee_side, foot_side].map(|side| side.reject_from_normalized(axis));
    let twist = libm::atan2(knee.cross(foot).dot(axis), knee.dot(foot));
    turn(
        chain,
        DQuat::from_axis_angle(axis, twist - twist.clamp(-most.to_radians(), most.to_radians())),
    );
}
