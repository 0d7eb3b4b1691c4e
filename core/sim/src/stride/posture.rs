//! What the node made of one frame. With the rig it gives every joint, and needs no simulation.

use crate::checksum::encode_fields;
use crate::clip::Transform;
use crate::setting::choice;
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// Which clips play, and where. All are shares from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blend {
    /// Through the gaits' cycle, which starts as the first foot lands; and through the idle.
    pub phase: f64,
    pub idle: f64,
    /// The gaits against the idle, and the run against the walk.
    pub moving: f64,
    pub running: f64,
    /// An index into the rig's actions, the place in it, and its weight above and below the hips.
    pub action: Option<usize>,
    pub action_time: f64,
    pub action_weight: f64,
    pub action_legs: f64,
}

encode_fields!(Blend {
    phase,
    idle,
    moving,
    running,
    action,
    action_time,
    action_weight,
    action_legs
});

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Posture {
    pub blend: Blend,
    /// The model's origin in the world: the feet of the capsule, with the height damped.
    pub root: Transform,
    /// The rig's `solved` joints, each relative to its parent.
    pub joints: Vec<Transform>,
    /// By leg.
    pub feet: Vec<FootView>,
    /// How far hip shift and hip drop have moved the hips, in the world.
    pub hip_offset: DVec3,
    /// The normal of the tilt plane.
    pub tilt: DVec3,
}

choice! {
    #[derive(Default)]
    pub enum Lock {
        /// The node is off, the foot's Disable Tag is on, or the body is in the air or traversing.
        #[default]
        Off = "off", "off";
        Locked = "locked", "locked";
        Swinging = "swinging", "swinging";
        /// Planted, but out of the leg's reach.
        Broken = "broken", "broken";
    }
}

/// One foot, in the world. Steps are on the ground, under the ball.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FootView {
    pub lock: Lock,
    pub last_step: DVec3,
    pub last_yaw: f64,
    /// The same as the last while it is planted.
    pub next_step: DVec3,
    pub next_yaw: f64,
    /// Where the ankle is to be: the target bone.
    pub target: DVec3,
    /// With ground tracing, the start of the ray that found the next step.
    pub ray: Option<DVec3>,
    /// The distance from the thigh to the target, over the leg's length.
    pub extension: f64,
}
