//! The component that marks a character.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// Marks an entity to record. Lengths are in metres, and Y is up.
///
/// It keeps the [`Name`] that it has in its first frame, with a number added if that is taken.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Actor {
    /// The local direction that it faces. Bevy's is −Z, but a glTF character faces +Z.
    pub forward: Vec3,
    /// How far the entity's origin is above its feet: `half_height` for a centred capsule.
    pub origin_height: f32,
    /// The radius of its capsule. Footwork guesses one that is not given.
    pub radius: Option<f32>,
    /// Half of its capsule's whole height, caps included.
    pub half_height: Option<f32>,
    /// Actors of different teams are enemies.
    pub team: Option<i32>,
    /// False while it is dead.
    pub alive: bool,
    /// In metres a second. Without it, Footwork uses the last step.
    pub velocity: Option<Vec3>,
    /// Whether it stands on something.
    pub on_ground: Option<bool>,
    /// The state of its state machine.
    pub state: Option<Cow<'static, str>>,
    /// The animation that plays.
    pub montage: Option<Cow<'static, str>>,
    /// Seconds into that animation.
    pub montage_time: Option<f32>,
    /// Bones to record, each under its [`Name`].
    pub joints: Vec<Entity>,
    /// Any numbers to plot.
    pub values: BTreeMap<Cow<'static, str>, f32>,
}

impl Default for Actor {
    fn default() -> Self {
        Self {
            forward: Vec3::NEG_Z,
            origin_height: 0.0,
            radius: None,
            half_height: None,
            team: None,
            alive: true,
            velocity: None,
            on_ground: None,
            state: None,
            montage: None,
            montage_time: None,
            joints: Vec::new(),
            values: BTreeMap::new(),
        }
    }
}
