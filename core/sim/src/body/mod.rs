//! The capsule that every character is: how it walks, jumps, falls and collides.

mod locomotion;
mod mover;

pub use locomotion::{Controls, Gait, Locomotion};
pub(crate) use mover::{Mover, Obstacle};

use crate::ActorId;
use crate::checksum::encode_fields;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// The feet: the lowest point of the capsule.
    pub position: DVec3,
    pub yaw: f64,
    /// How far it really went in the last step, over that step's time.
    pub velocity: DVec3,
    /// The part of its motion that the stick has built up, in cm/s.
    pub walk_velocity: DVec2,
    /// Upward, in cm/s; 0 on the ground.
    pub rise_speed: f64,
    /// The height at which it touches the ground; none in the air.
    pub floor: Option<f64>,
}

encode_fields!(Body { position, yaw, velocity, walk_velocity, rise_speed, floor });

/// What stopped a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blocker {
    Level,
    Actor(ActorId),
}
