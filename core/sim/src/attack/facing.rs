//! Attack Facing: the snap as an attack starts, and handing the facing back afterwards.

use super::{AttackFacing, Attacker, Move, RotationMode, TurnedTo};
use crate::body::Body;
use crate::checksum::encode_fields;
use crate::math::{turn_toward, wrap_degrees, yaw_of};
use crate::montage::{Montage, Span};
use serde::{Deserialize, Serialize};

/// What attacks leave behind in a character's facing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facing {
    /// How far the mesh is turned from the capsule, to hide a snap.
    pub root_offset: f64,
    /// How fast that blends out, in °/s.
    blend_rate: f64,
    /// An attack has let go, and the body has not yet caught up with the camera.
    pub(super) handing_back: bool,
}

encode_fields!(Facing { root_offset, blend_rate, handing_back });

/// The yaw that an attack snaps to as it starts, if any. A server turns only when its own Attack
/// Facing says to, and then takes the facing that was sent.
pub(super) fn snap(
    attacker: &Attacker,
    body: &Body,
    play: (&Move, &Montage, Span),
) -> Option<(f64, TurnedTo)> {
    let own = own_snap(attacker, body, play);
    let Some(relayed) = attacker.relayed else { return own };
    let sent = relayed.start?.yaw;
    let turns = if relayed.is_copy { sent != body.yaw } else { own.is_some() };
    turns.then_some((sent, TurnedTo::Sent))
}

fn own_snap(
    attacker: &Attacker,
    body: &Body,
    (settings, montage, section): (&Move, &Montage, Span),
) -> Option<(f64, TurnedTo)> {
    let Attacker { controls, style, .. } = attacker;
    let stick = yaw_of(controls.stick).map(|yaw| (yaw, TurnedTo::Stick));
    let lock = attacker.other(controls.lock).filter(|other| other.alive);
    let lock = lock.and_then(|other| yaw_of((other.position - body.position).truncate()));
    let lock = lock.map(|yaw| (yaw, TurnedTo::Lock));
    if settings.turn_to_stick && stick.is_some() {
        return stick;
    }
    let turns = montage.windows_in(section).any(|(_, window, _)| {
        window.warp().is_none_or(|warp| warp.warp_target_name == style.warp_target_name)
    });
    match style.attack_facing {
        _ if !turns => None,
        AttackFacing::Aim => lock.or(Some((controls.aim, TurnedTo::Aim))),
        AttackFacing::Movement => stick,
        AttackFacing::LockTarget => lock,
        AttackFacing::None => None,
    }
}

impl Facing {
    /// Leaves the mesh where it was, as an Animation Blueprint does in On Attack Turned.
    pub(super) fn hide_snap(&mut self, attacker: &Attacker, degrees: f64) {
        let style = attacker.style;
        if degrees.abs() >= style.root_offset_threshold && style.root_offset_seconds > 0.0 {
            self.root_offset = wrap_degrees(self.root_offset - degrees);
            self.blend_rate = self.root_offset.abs() / style.root_offset_seconds;
        }
    }

    pub(crate) fn blend_out(&mut self, dt: f64) {
        self.root_offset = turn_toward(self.root_offset, 0.0, self.blend_rate * dt + 1e-9);
    }

    /// Turns a body that no attack holds.
    pub(crate) fn turn_freely(&mut self, attacker: &Attacker, body: &mut Body, dt: f64) {
        let Attacker { controls, style, mover, .. } = attacker;
        match style.rotation_mode {
            RotationMode::Movement => body.face_movement(controls.stick, mover.locomotion, dt),
            RotationMode::Camera if self.handing_back && style.ease_facing_back => {
                let rate = Some(style.facing_hand_back_rate).filter(|&rate| rate > 0.0);
                let rate = rate.unwrap_or(mover.locomotion.turn_rate);
                body.yaw = turn_toward(body.yaw, controls.aim, rate * dt);
            }
            RotationMode::Camera => body.yaw = controls.aim,
        }
        self.handing_back &=
            style.rotation_mode == RotationMode::Camera && body.yaw != controls.aim;
    }
}
