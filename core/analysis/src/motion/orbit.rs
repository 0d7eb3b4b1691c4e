//! A body that goes round and round in one place.

use super::episode::{Episode, Symptom};
use super::pace::Step;
use footwork_sim::ActorId;
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;

/// The way is measured in strides of this many centimetres, each within this many seconds.
const STRIDE: f64 = 15.0;
const STRIDE_SECONDS: f64 = 1.0;
/// A wider circle, in centimetres across, is a route.
const WIDEST: f64 = 300.0;
/// Fewer turns are a loop on the way.
const TURNS: f64 = 2.0;
/// More of a turn than this in one stride is a reversal; more than this back is the end of a circle.
const REVERSAL: f64 = 0.35;
const UNWINDING: f64 = 0.03;

/// A run of strides that bend one way.
#[derive(Clone, Copy)]
pub(super) struct Circling {
    start: (DVec3, Step),
    /// The end of the last stride, and that stride.
    last: (DVec3, Step),
    way: Option<DVec2>,
    turns: f64,
}

impl Circling {
    pub(super) fn new(at: DVec3, step: Step) -> Self {
        Self { start: (at, step), last: (at, step), way: None, turns: 0.0 }
    }

    /// Returns whether the run goes on.
    pub(super) fn follow(&mut self, at: DVec3, step: Step) -> bool {
        let stride = (at - self.last.0).truncate();
        if stride.length() < STRIDE {
            return step.time - self.last.1.time <= STRIDE_SECONDS;
        }
        let turn = self.way.map_or(0.0, |way| way.perp_dot(stride).atan2(way.dot(stride)) / TAU);
        let unwinds = turn * self.turns < 0.0 && turn.abs() > UNWINDING;
        if unwinds || turn.abs() > REVERSAL || at.distance(self.start.0) > WIDEST {
            return false;
        }
        (self.last, self.way, self.turns) = ((at, step), Some(stride), self.turns + turn);
        true
    }

    pub(super) fn episode(self, actor: ActorId) -> Option<Episode> {
        let ((place, last), turns) = (self.last, self.turns.abs());
        let episode = Episode::new(Symptom::Orbit { place }, actor, last, turns, TURNS);
        (turns >= TURNS).then_some(Episode { first: self.start.1, ..episode })
    }
}
