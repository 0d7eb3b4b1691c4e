//! The draws of stride retargeting.

use super::figure::Figure;
use super::palette::{self, with_alpha};
use super::pen::{Pen, circle};
use super::shape::{Geometry, Rgba};
use footwork_session::Frame;
use footwork_sim::math::facing;
use footwork_sim::stride::{Build, FootView, Lock, Posture, Rig};
use glam::DVec3;
use std::sync::Arc;

/// A footprint stays for this many seconds.
const PRINT_SECONDS: f64 = 2.5;
/// The radius of the tilt plane, in centimetres.
const PLANE: f64 = 55.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StrideDraw {
    Bodies,
    AuthoredPose,
    Footprints,
    SwingPaths,
    Locks,
    GroundRays,
    TiltPlane,
    HipOffset,
}

impl StrideDraw {
    /// Those that need a rig.
    pub(crate) const OF_RIGS: [Self; 7] = [
        Self::AuthoredPose,
        Self::Footprints,
        Self::SwingPaths,
        Self::Locks,
        Self::GroundRays,
        Self::TiltPlane,
        Self::HipOffset,
    ];

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Bodies => "Bodies",
            Self::AuthoredPose => "Authored Pose",
            Self::Footprints => "Footprints",
            Self::SwingPaths => "Swing Paths",
            Self::Locks => "Foot Locks",
            Self::GroundRays => "Ground Rays",
            Self::TiltPlane => "Tilt Plane",
            Self::HipOffset => "Hip Offset",
        }
    }
}

/// A bit for each draw that is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StrideDraws(u8);

impl Default for StrideDraws {
    fn default() -> Self {
        Self(!(1 << StrideDraw::AuthoredPose as u8 | 1 << StrideDraw::TiltPlane as u8))
    }
}

impl StrideDraws {
    pub(crate) fn has(self, draw: StrideDraw) -> bool {
        self.0 & 1 << draw as u8 != 0
    }

    pub(crate) fn toggle(&mut self, draw: StrideDraw) {
        self.0 ^= 1 << draw as u8;
    }
}

/// Draws the pen's actor in the last of `frames`.
pub(super) fn draw(pen: &mut Pen, frames: &[Arc<Frame>], rig: &Arc<Rig>, draws: StrideDraws) {
    let (id, now) = (pen.actor, frames.last().map_or(0.0, |frame| frame.time));
    let recent = frames.iter().rev().take_while(|frame| now - frame.time < PRINT_SECONDS);
    let postures: Vec<&Posture> =
        recent.map_while(|frame| frame.actors.get(id)?.posture.as_deref()).collect();
    let Some(&posture) = postures.first() else { return };
    let pose = rig.pose(posture);
    if draws.has(StrideDraw::AuthoredPose) {
        let joints = rig.authored_pose(&posture.blend, posture.root);
        let figure = Figure { rig: rig.clone(), joints, scale: 1.0 };
        pen.add("authored_pose", with_alpha(palette::NEUTRAL, 90), Geometry::Figure(figure));
    }
    for (leg, build) in rig.builds.iter().enumerate() {
        let past: Vec<_> = postures.iter().map_while(|posture| posture.feet.get(leg)).collect();
        foot(pen, &past, (build, pose[rig.legs[leg].ball].translation), palette::foot(leg), draws);
    }
    if draws.has(StrideDraw::TiltPlane) {
        let (center, tilt) = (posture.root.translation, posture.tilt);
        let onto = |out: DVec3| center + out - tilt * out.dot(tilt);
        let rim = circle(DVec3::ZERO, PLANE).map(|side| side.map(onto));
        pen.segments(
            "tilt_plane",
            palette::MODEL,
            rim.chain([[center, center + tilt * PLANE]]),
            2.0,
        );
    }
    if draws.has(StrideDraw::HipOffset) && posture.hip_offset.length() > 0.5 {
        let to = pose[rig.hip].translation;
        pen.add("hip_offset", palette::HIT, Geometry::Arrow { from: to - posture.hip_offset, to });
    }
}

/// `past` runs back from now.
fn foot(
    pen: &mut Pen,
    past: &[&FootView],
    (build, ball): (&Build, DVec3),
    color: Rgba,
    draws: StrideDraws,
) {
    let Some(&now) = past.first() else { return };
    let swings = now.lock == Lock::Swinging;
    if draws.has(StrideDraw::Footprints) {
        // Each contact leaves one print, where it ended.
        let spells = past.chunk_by(|a, b| a.lock == b.lock).map(|spell| spell[0]);
        let prints = spells
            .filter(|foot| foot.lock == Lock::Locked)
            .flat_map(|foot| print(build, foot.last_step, foot.last_yaw));
        pen.segments("footprints", with_alpha(color, 150), prints, 1.5);
        if swings {
            pen.segments("next_steps", color, print(build, now.next_step, now.next_yaw), 2.5);
        }
    }
    if draws.has(StrideDraw::SwingPaths) && swings {
        let swing = past.iter().take_while(|foot| foot.lock == Lock::Swinging);
        pen.line("swing_paths", color, swing.map(|foot| foot.target), 2.0);
        pen.line("swing_paths", with_alpha(color, 90), [ball, now.next_step], 1.0);
    }
    if draws.has(StrideDraw::Locks) && matches!(now.lock, Lock::Locked | Lock::Broken) {
        let color = if now.lock == Lock::Locked { palette::WARP } else { palette::MISS };
        pen.ring("foot_locks", color, now.last_step, 1.6 * build.toe);
    }
    if let Some(from) = now.ray.filter(|_| draws.has(StrideDraw::GroundRays) && swings) {
        pen.line("ground_rays", palette::LEDGE, [from, now.next_step], 1.0);
    }
}

/// The outline of a sole whose ball is at `at`.
fn print(build: &Build, at: DVec3, yaw: f64) -> [[DVec3; 2]; 7] {
    let (heel, toe, side) = (-build.heel, build.toe, 0.19 * (build.heel + build.toe));
    let corners = [
        [heel, -0.6],
        [0.0, -1.0],
        [0.7 * toe, -0.7],
        [toe, 0.0],
        [0.7 * toe, 0.7],
        [0.0, 1.0],
        [heel, 0.6],
    ];
    let corners = corners.map(|[x, y]| at + facing(yaw).rotate([x, y * side].into()).extend(0.0));
    std::array::from_fn(|corner| [corners[corner], corners[(corner + 1) % corners.len()]])
}
