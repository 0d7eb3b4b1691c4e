//! The draws of a jump: its checks, the ledges, the warp targets and the two paths.

use super::palette::{self, with_alpha};
use super::pen::Pen;
use super::shape::{Geometry, Rgba};
use footwork_analysis::describe_try;
use footwork_analysis::words::whole;
use footwork_session::Frame;
use footwork_sim::traversal::{
    Check, Ledge, Measured, Pick, Probe, ProbeKind, Refusal, Target, TraversalDecision,
};
use footwork_sim::{ActorId, Settings};
use glam::DVec3;
use std::collections::BTreeMap;
use std::sync::Arc;

/// In centimetres: a ledge's normal, and half an arm of the cross on a failed check.
const NORMAL: f64 = 45.0;
const CROSS: f64 = 16.0;

/// A press of jump that is not over, with the try that stands for it.
pub(super) struct Jump<'a> {
    /// The one of this frame, or else the first of those that passed the most checks.
    check: &'a Check,
    played: Option<Played<'a>>,
}

struct Played<'a> {
    pick: &'a Pick,
    targets: &'a [Target],
    /// From the montage's first frame to now.
    frames: &'a [Arc<Frame>],
}

/// Those that show in the last of `frames`, by actor.
pub(super) fn jumps_at_end_of(frames: &[Arc<Frame>]) -> BTreeMap<ActorId, Jump<'_>> {
    let mut jumps = BTreeMap::<ActorId, Jump>::new();
    for (row, frame) in frames.iter().enumerate() {
        let is_now = row + 1 == frames.len();
        for event in &frame.events {
            match event.traversal() {
                Some(TraversalDecision::Began { .. }) => _ = jumps.remove(&event.actor),
                Some(TraversalDecision::Ended { .. }) if !is_now => _ = jumps.remove(&event.actor),
                Some(TraversalDecision::Tried { check }) => {
                    let best = jumps.get(&event.actor).map(|jump| jump.check.passed());
                    if is_now || best < Some(check.passed()) {
                        jumps.insert(event.actor, Jump { check, played: None });
                    }
                }
                Some(TraversalDecision::Started { pick, targets, .. }) => {
                    if let Some(jump) = jumps.get_mut(&event.actor) {
                        jump.played = Some(Played { pick, targets, frames: &frames[row..] });
                    }
                }
                _ => {}
            }
        }
    }
    jumps
}

impl Jump<'_> {
    pub(super) fn draw(&self, pen: &mut Pen, settings: &Settings) {
        self.check.probes.iter().for_each(|each| probe(pen, each));
        if let Some(Refusal::NotTraversable { point, .. }) = self.check.refusal() {
            cross(pen, point);
        }
        if let Some(obstacle) = &self.check.obstacle {
            self.draw_ledges(pen, obstacle);
        }
        if let Some(played) = &self.played {
            self.draw_targets(pen, "warp_targets", palette::WARP);
            self.draw_paths(pen, played, settings);
        }
    }

    fn draw_ledges(&self, pen: &mut Pen, obstacle: &Measured) {
        let refusal = self.check.refusal();
        let failed = matches!(refusal, Some(Refusal::TooNarrow { .. } | Refusal::TooHigh { .. }));
        let color = if failed { palette::MISS } else { palette::LEDGE };
        pen.line("ledge_width", color, obstacle.ends, 4.0);
        for end in obstacle.ends {
            pen.line("ledge_width", color, [end, end + DVec3::Z * 14.0], 2.5);
        }
        if failed {
            cross(pen, obstacle.front.point);
        }
        for Ledge { point, normal } in [obstacle.front].into_iter().chain(obstacle.back) {
            pen.arrow("ledges", palette::LEDGE, point, point + normal.extend(0.0) * NORMAL);
        }
        if let Some(floor) = obstacle.back_floor {
            pen.ring("back_floor", palette::LEDGE, floor, 25.0);
        }
    }

    pub(super) fn draw_targets(&self, pen: &mut Pen, layer: &'static str, color: Rgba) {
        for target in self.played.iter().flat_map(|played| played.targets) {
            pen.add(layer, color, Geometry::Point { at: target.at, radius: 7.0 });
        }
    }

    /// The root motion as it was made, from where the montage began, and the way that was taken.
    fn draw_paths(&self, pen: &mut Pen, played: &Played, settings: &Settings) {
        let (feet, yaw, start) =
            (self.check.inputs.feet, self.check.inputs.yaw, played.pick.start_time);
        if let Some(montage) = settings.combat.montages.get(&played.pick.montage) {
            let root = &montage.root_motion;
            let times = root.keys.iter().map(|key| key.at).filter(|&at| at > start);
            let way = times.map(|at| feet + root.between(start, at, yaw).travel);
            pen.line("authored_path", palette::NEUTRAL, [feet].into_iter().chain(way), 1.5);
        }
        let actor = pen.actor;
        let way = played.frames.iter().filter_map(|frame| Some(frame.actors.get(actor)?.position));
        pen.line("warped_path", palette::WARP, [feet].into_iter().chain(way), 4.0);
    }

    /// What plays and on what, or why nothing does.
    pub(super) fn label(&self) -> String {
        match (&self.played, self.check.obstacle, self.check.refusal()) {
            (Some(played), Some(Measured { height, depth, .. }), _) => {
                format!("{}\n{} high, {} deep", played.pick.montage, whole(height), whole(depth))
            }
            (.., Some(Refusal::TooNarrow { .. } | Refusal::TooHigh { .. })) => {
                format!("jump\n{}", describe_try(self.check))
            }
            (.., Some(refusal)) => format!("jump\n{}", refusal.reason().label()),
            (.., None) => "jump".into(),
        }
    }
}

/// The capsule where the sweep ended, and the line that its centre took.
fn probe(pen: &mut Pen, probe: &Probe) {
    let color = if probe.passed { palette::PASSED } else { palette::MISS };
    let (radius, half_height) = (probe.capsule.radius, probe.capsule.half_height);
    let (feet, centre) = (probe.stop.map_or(probe.to, |stop| stop.feet), DVec3::Z * half_height);
    let alpha = if probe.passed { 45 } else { 90 };
    pen.add("checks", with_alpha(color, alpha), Geometry::Capsule { feet, radius, half_height });
    pen.line("check_sweeps", with_alpha(color, 170), [probe.from + centre, feet + centre], 1.5);
    match probe.stop {
        _ if !probe.passed => cross(pen, probe.stop.map_or(feet + centre, |stop| stop.point)),
        Some(stop) if probe.kind == ProbeKind::Trace => {
            pen.add("trace_hit", palette::HIT, Geometry::Point { at: stop.point, radius: 5.0 });
        }
        _ => {}
    }
}

/// Marks a failed check, so that colour is not all that tells. It reads from every side.
fn cross(pen: &mut Pen, at: DVec3) {
    for (x, y) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        let arm = DVec3::new(x, y, 1.0) * CROSS;
        pen.line("check_failed", palette::MISS, [at - arm, at + arm], 3.0);
    }
}
