//! What the feet do to the hips: shift, tilt and drop. All is in the model's space.

use super::{Damped, Damping, Stride};
use crate::checksum::encode_fields;
use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// Hip drop keeps a leg to this share of its length, and moves the hips by at most this share.
const DROP_EXTENSION: f64 = 0.99;
const MAX_DROP: f64 = 0.6;
/// The hips sink and rise at no more than this many cm/s, against the root.
const SINK_SPEED: f64 = 130.0;
const RISE_SPEED: f64 = 45.0;
/// With the root damped, it keeps them to this many cm/s in the world.
const DAMPED_SPEED: f64 = 215.0;
/// Feet nearer together than this many centimetres say little about the slope.
const TILT_BASE: f64 = 15.0;
const MAX_SLOPE: f64 = 0.4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Hips {
    forward: Damped,
    right: Damped,
    pitch: Damped,
    roll: Damped,
    drop: f64,
    /// Their height in the world in the last step.
    was_at: Option<f64>,
}

encode_fields!(Hips { forward, right, pitch, roll, drop, was_at });

/// One leg, as the hips see it.
#[derive(Clone, Copy, Default)]
pub(super) struct Pull {
    pub thigh: DVec3,
    /// The ankle as authored, and its target.
    pub ankle: DVec3,
    pub target: DVec3,
    /// The ground under the foot.
    pub ground: DVec3,
    pub length: f64,
}

impl Hips {
    pub(super) fn shift(&mut self, pulls: &[Pull], stride: &Stride, dt: f64) -> DVec3 {
        let scale = if stride.hip_shift.enabled { stride.hip_shift.hip_shift_scale } else { 0.0 };
        let goal = pulls.iter().map(|pull| pull.target - pull.ankle).sum::<DVec3>() * scale
            / pulls.len() as f64;
        if goal == DVec3::ZERO && (self.forward, self.right) == Default::default() {
            return DVec3::ZERO;
        }
        DVec3::new(
            self.forward.follow(goal.x, &stride.damping, dt),
            self.right.follow(goal.y, &stride.damping, dt),
            0.0,
        )
    }

    /// From upright to the normal of the plane through the feet.
    pub(super) fn tilt(&mut self, pulls: &[Pull], stride: &Stride, dt: f64) -> DQuat {
        if !stride.tilt.enabled {
            (self.pitch, self.roll) = Default::default();
            return DQuat::IDENTITY;
        }
        let middle = pulls.iter().map(|pull| pull.ground).sum::<DVec3>() / pulls.len() as f64;
        let offsets = pulls.iter().map(|pull| pull.ground - middle);
        let (rises, spread) =
            offsets.fold((DVec2::ZERO, TILT_BASE * TILT_BASE), |(rises, spread), at| {
                (rises + at.truncate() * at.z, spread + at.truncate().length_squared())
            });
        let slope = (rises / spread).clamp_length_max(MAX_SLOPE);
        let pitch =
            self.pitch.follow(slope.x, &Damping::spring(stride.tilt.tilt_plane_pitch_strength), dt);
        let roll = self.roll.follow(
            slope.y,
            &Damping::spring(stride.tilt.tilt_plane_roll_spring_strength),
            dt,
        );
        DQuat::from_rotation_arc(DVec3::Z, DVec3::new(-pitch, -roll, 1.0).normalize())
    }

    /// How far the hips rise: with the lowest foot's ground, and no further than every leg reaches.
    /// `height` is theirs in the world without that, while the body is on the ground.
    pub(super) fn drop(
        &mut self,
        pulls: &[Pull],
        height: Option<f64>,
        stride: &Stride,
        dt: f64,
    ) -> f64 {
        let allowed = pulls.iter().filter(|_| stride.ground_ik.apply_hip_drop).map(|pull| {
            let reach = (DROP_EXTENSION * pull.length)
                .max(pull.thigh.distance(pull.ankle).min(pull.length));
            let above = (reach * reach - (pull.target - pull.thigh).truncate().length_squared())
                .max(0.0)
                .sqrt();
            (pull.target.z + above - pull.thigh.z)
                .min(pull.ground.z.max(0.0))
                .max(-MAX_DROP * pull.length)
        });
        let goal = allowed.reduce(f64::min).unwrap_or(0.0);
        let mut goal = goal.clamp(self.drop - SINK_SPEED * dt, self.drop + RISE_SPEED * dt);
        // On stairs the drop must not add to the root's and the clip's own sinking, and make a pop.
        if let Some((now, was)) = height.zip(self.was_at)
            && stride.ground_ik.apply_hip_drop
            && stride.root_height_damping.enabled
        {
            let smooth = goal.clamp(was - now - DAMPED_SPEED * dt, was - now + DAMPED_SPEED * dt);
            goal = smooth.clamp(self.drop - SINK_SPEED * dt, self.drop + SINK_SPEED * dt);
        }
        (self.drop, self.was_at) = (goal, height.map(|height| height + goal));
        self.drop
    }
}
