//! What the node is told about its character.

use super::ground::Tracer;
use super::{FootSettings, Rig, Stride};
use crate::body::{Body, Mover};
use crate::id::Name;
use glam::DVec3;

/// A montage that poses the body.
pub(crate) struct Action {
    /// An index into the rig's actions, and the share of it that has played.
    pub clip: Option<usize>,
    pub time: f64,
    pub feet: FootControl,
}

/// What places the feet during a montage.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FootControl {
    /// The gait steps under a body that travels, and the clip's feet lead once it stands.
    Gait,
    /// The travel is the clip's own, so its feet lead throughout.
    Clip,
    /// The clip alone, with the locks off.
    Unlocked,
}

/// All that one character's node reads during a step.
pub(crate) struct Walker<'a> {
    pub rig: &'a Rig,
    pub stride: &'a Stride,
    pub mover: &'a Mover<'a>,
    pub body: &'a Body,
    /// The mesh's, which may lag the capsule's.
    pub yaw: f64,
    pub tags: &'a [Name],
    pub action: Option<Action>,
    /// The animation graph does not hear of this travel, so the feet are dragged along.
    pub is_carried: bool,
    /// The seconds until a glide ends.
    pub glide_left: Option<f64>,
}

impl Walker<'_> {
    pub(super) fn foot_settings(&self, leg: usize) -> &FootSettings {
        static DEFAULT: std::sync::LazyLock<FootSettings> =
            std::sync::LazyLock::new(FootSettings::default);
        self.stride.feet.get(&self.rig.legs[leg].name).unwrap_or(&DEFAULT)
    }

    pub(super) fn stands(&self) -> bool {
        self.body.floor.is_some() && self.foot_control() != FootControl::Unlocked
    }

    pub(super) fn foot_control(&self) -> FootControl {
        self.action.as_ref().map_or(FootControl::Gait, |action| action.feet)
    }

    pub(super) fn tracer(&self) -> Option<Tracer<'_>> {
        let (ground_ik, feet) = (&self.stride.ground_ik, self.body.position);
        let slope = || {
            self.mover
                .level
                .ray(feet + DVec3::Z * 10.0, DVec3::NEG_Z * 60.0)
                .map_or(DVec3::Z, |hit| hit.normal)
        };
        let up = || {
            if ground_ik.angle_traces_with_slope > 0.0 {
                DVec3::Z.lerp(slope(), ground_ik.angle_traces_with_slope).normalize()
            } else {
                DVec3::Z
            }
        };
        ground_ik.enabled.then(|| Tracer { mover: self.mover, height: feet.z, up: up() })
    }
}
