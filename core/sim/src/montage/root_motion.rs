//! The travel that an animation has of its own.

use super::Span;
use crate::math::{facing, rotate};
use glam::DVec3;

/// Straight between its keys, and at rest at time 0 unless a key says otherwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RootMotion {
    /// In order of time. With none, the montage is animated on the spot.
    pub keys: Vec<RootKey>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RootKey {
    pub at: f64,
    /// From the montage's start, in the space that the body has there.
    pub offset: DVec3,
    /// The turn since the start; it may pass 180.
    pub yaw: f64,
}

/// A stretch of root motion, in the world.
#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub travel: DVec3,
    pub turn: f64,
}

impl RootMotion {
    pub fn at(&self, time: f64) -> RootKey {
        let next = self.keys.partition_point(|key| key.at <= time);
        let before = self.keys.get(next.wrapping_sub(1)).copied().unwrap_or_default();
        let Some(after) = self.keys.get(next) else { return before };
        let share = (time - before.at) / (after.at - before.at);
        let yaw = before.yaw + (after.yaw - before.yaw) * share;
        RootKey { at: time, offset: before.offset.lerp(after.offset, share), yaw }
    }

    /// What plays between two times, for a body that faces `yaw` at the first.
    pub fn between(&self, from: f64, to: f64, yaw: f64) -> Motion {
        if self.keys.is_empty() {
            return Motion { travel: DVec3::ZERO, turn: 0.0 };
        }
        let (from, to) = (self.at(from), self.at(to));
        Motion {
            travel: rotate(to.offset - from.offset, facing(yaw - from.yaw)),
            turn: to.yaw - from.yaw,
        }
    }

    /// When it is first a centimetre or more off its starting height, to the key before.
    pub fn take_off(&self) -> Option<f64> {
        self.sloping_legs()
            .find(|(_, after)| after.offset.z.abs() >= 1.0)
            .map(|(before, _)| before.at)
    }

    /// Whether the time between `from` and `to` is part of a leap: it has begun to rise or fall,
    /// and has not yet done so for the last time.
    pub(crate) fn leaps(&self, from: f64, to: f64) -> bool {
        self.sloping_legs().any(|(before, _)| before.at < to)
            && self.sloping_legs().any(|(_, after)| after.at > from)
    }

    fn sloping_legs(&self) -> impl Iterator<Item = (RootKey, RootKey)> {
        let keys = self.keys.iter().copied();
        let legs = std::iter::once(RootKey::default()).chain(keys.clone()).zip(keys);
        legs.filter(|(before, after)| before.offset.z != after.offset.z)
    }

    /// The first key after `time` at which a rise or fall bends. A long frame that skipped it
    /// would cut across the arc, and into whatever the leap clears.
    pub(crate) fn next_bend_of_leap(&self, time: f64) -> Option<f64> {
        let mut ends = self.sloping_legs().flat_map(|(before, after)| [before.at, after.at]);
        ends.find(|&at| at > time)
    }
}

/// Less travel than this is none, in centimetres, as in Unreal's `IsNearlyZero`.
const NEARLY_ZERO: f64 = 1e-4;

impl RootMotion {
    /// Unreal's skew warp: bends the root motion of `step`, within `window`, so that what is left
    /// of the window's comes to `way`. The body faces `yaw`.
    pub(crate) fn skew(&self, window: Span, step: Span, yaw: f64, way: DVec3) -> DVec3 {
        let travel = |from, to| self.between(from, to, yaw).travel;
        let is_none = |travel: DVec3| travel.abs().max_element() <= NEARLY_ZERO;
        let (own, left) = (travel(step.start, step.end), travel(step.start, window.end));
        if is_none(travel(window.start, window.end)) {
            own + (way - left) * step.seconds() / (window.end - step.start)
        } else if is_none(left) {
            own
        } else {
            own + (way - left) * own.dot(left) / left.length_squared()
        }
    }
}
