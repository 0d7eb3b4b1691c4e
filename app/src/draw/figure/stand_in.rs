//! The mannequin for a character with no rig, posed from one sample. Nothing is measured from it.

use super::Figure;
use footwork_session::{Sample, mannequin};
use footwork_sim::clip::Transform;
use footwork_sim::stride::{Blend, Rig};
use footwork_sim::{Actor, Settings};
use glam::DQuat;

/// The half height of the capsule that the mannequin fills.
const HALF_HEIGHT: f64 = 88.0;
/// One cadence for every speed, so that the phase never jumps; the stride's length does the rest.
const CYCLE_SECONDS: f64 = 0.7;
/// An action fades in and out over this share of its length.
const FADE: f64 = 0.12;
/// The phase that the legs hold in the air.
const LEAP: f64 = 0.36;

pub(super) fn posed(sample: &Sample, time: f64, actor: &Actor, settings: &Settings) -> Figure {
    let (rig, scale) = (mannequin(), actor.settings.half_height / HALF_HEIGHT);
    let yaw = (sample.yaw + sample.root_offset).to_radians();
    let velocity = sample.velocity.truncate() / scale;
    let running = rig.running_at(velocity.length());
    let (own_speed, seconds) = rig.own_pace(running);
    let backs = velocity.dot(glam::DVec2::from_angle(yaw)) < -0.5 * velocity.length();
    let cycles = if backs { -time } else { time } / CYCLE_SECONDS;
    let mut blend = Blend {
        phase: cycles.rem_euclid(1.0),
        idle: if sample.alive { (time / rig.idle.seconds).rem_euclid(1.0) } else { 0.0 },
        moving: (velocity.length() * CYCLE_SECONDS / (own_speed * seconds)).min(1.0),
        running,
        ..Blend::default()
    };
    if let Some((clip, share)) = action(&rig, sample, settings) {
        let weight = (share.min(1.0 - share) / FADE).clamp(0.0, 1.0);
        (blend.action, blend.action_time, blend.action_weight) = (Some(clip), share, weight);
        blend.action_legs = if sample.move_name.is_some() { 0.0 } else { weight };
    } else if !sample.grounded && sample.velocity.z != 0.0 {
        (blend.phase, blend.moving, blend.running) = (LEAP, blend.moving.max(0.5), 1.0);
    }
    let root = Transform { rotation: DQuat::from_rotation_z(yaw), ..Transform::default() };
    let mut joints = rig.authored_pose(&blend, root);
    for joint in &mut joints {
        joint.translation = sample.position + joint.translation * scale;
    }
    Figure { rig, joints, scale }
}

/// The rig's action, and the share of it that has played.
fn action(rig: &Rig, sample: &Sample, settings: &Settings) -> Option<(usize, f64)> {
    let time = sample.montage_time?;
    if let Some(name) = &sample.move_name {
        // A game's move that the settings lack is taken to last a second.
        let share = settings
            .combat
            .play(name)
            .map_or(time, |(.., section)| (time - section.start) / section.seconds());
        return Some((rig.action("", "attack")?, share));
    }
    let name = sample.montage.as_ref()?;
    let montage = settings.combat.montages.get(name)?;
    let start = montage.root_motion.take_off().unwrap_or(0.0);
    let share = (time - start) / (montage.settings.length - start).max(1e-3);
    let kind = ["hurdle", "mantle"].into_iter().find(|kind| name.to_lowercase().contains(kind));
    Some((rig.action("", kind.unwrap_or("vault"))?, share))
}
