//! When a foot lifts and lands in the clips, and its path between.

use super::{Cycle, FootSettings, Rig};
use crate::math::turn_between;
use glam::{DVec3, FloatExt};

/// The least share of a cycle that a foot is planted, or swings.
const LEAST_SPAN: f64 = 0.03;

/// A foot's cycle in the blend of the gaits.
pub(super) struct Timing<'a> {
    /// Each gait, with this foot's touch-down and lift-off in it.
    gaits: [(&'a Cycle, f64, f64); 2],
    running: f64,
    leg: usize,
    lift: f64,
    /// The share of a cycle in the air.
    pub swing: f64,
}

fn swing_between(land: f64, lift: f64) -> f64 {
    (land - lift).rem_euclid(1.0).clamp(LEAST_SPAN, 1.0 - LEAST_SPAN)
}

impl<'a> Timing<'a> {
    pub(super) fn of(rig: &'a Rig, leg: usize, own: &FootSettings, running: f64) -> Self {
        let gait = |cycle: &'a Cycle, land: Option<f64>, lift: Option<f64>| {
            (cycle, land.unwrap_or(cycle.feet[leg].land), lift.unwrap_or(cycle.feet[leg].lift))
        };
        let walk = gait(&rig.gaits[0], own.walk_land, own.walk_lift);
        let run = rig.gaits.get(1).map_or(walk, |run| gait(run, own.run_land, own.run_lift));
        let land = walk.1 + turn_between(walk.1 * 360.0, run.1 * 360.0) / 360.0 * running;
        let swing = swing_between(walk.1, walk.2).lerp(swing_between(run.1, run.2), running);
        Self { gaits: [walk, run], running, leg, lift: land - swing, swing }
    }

    /// How far through its swing a phase is; over 1 while it is planted.
    pub(super) fn swung(&self, phase: f64) -> f64 {
        (phase - self.lift).rem_euclid(1.0) / self.swing
    }

    /// The share of a cycle from a phase to the landing.
    pub(super) fn until_landing(&self, phase: f64) -> f64 {
        (self.lift + self.swing - phase).rem_euclid(1.0)
    }

    /// The authored travel of a cycle.
    pub(super) fn stride(&self) -> f64 {
        self.gaits[0].0.stride().lerp(self.gaits[1].0.stride(), self.running)
    }

    pub(super) fn mid_swing(&self) -> f64 {
        (self.lift + self.swing / 2.0).rem_euclid(1.0)
    }

    fn blended(&self, of: impl Fn(&Cycle, f64, f64) -> DVec3) -> DVec3 {
        let ([walk, run], value) = (self.gaits, |(cycle, land, lift)| of(cycle, land, lift));
        if self.running == 0.0 { value(walk) } else { value(walk).lerp(value(run), self.running) }
    }

    /// The ball under the body, halfway through its contact.
    pub(super) fn stance(&self) -> DVec3 {
        self.blended(|cycle, land, lift| {
            let foot = &cycle.feet[self.leg];
            foot.ball_at(land).midpoint(foot.ball_at(lift))
        })
    }

    /// At a share of the swing: the authored progression, and the offset to the right and up.
    pub(super) fn authored(&self, share: f64) -> DVec3 {
        self.blended(|cycle, land, lift| {
            let (foot, swing) = (&cycle.feet[self.leg], swing_between(land, lift));
            let at = |share: f64| {
                foot.ball_at(lift + swing * share) + DVec3::X * (cycle.stride() * swing * share)
            };
            let (from, now, to) = (at(0.0), at(share), at(1.0));
            (now - from.lerp(to, share)).with_x((now.x - from.x) / (to.x - from.x).max(1.0))
        })
    }
}
