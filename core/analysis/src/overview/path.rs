//! An actor's way through the level, thinned out for a map.

use footwork_session::{Frame, Sample};
use glam::{DVec3, Vec3};

/// A body that is not updated for longer than this many seconds has stood still.
pub(super) const STALE: f64 = 0.25;
/// The least time between two points of a path, in seconds.
const SPACING: f64 = 0.08;
/// A step of more centimetres than this, and this many times the one before, is not walked.
const TELEPORT: (f64, f64) = (150.0, 4.0);
/// A body on the ground changes its vertical speed by less than this, in cm/s². Gravity is more.
const STEADY: f64 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathPoint {
    pub frame: u32,
    pub at: Vec3,
    /// False after a teleport, a death or an absence, which no line crosses.
    pub follows: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Path {
    pub points: Vec<PathPoint>,
    /// The time of the last point that stays. The one after it is replaced as the actor moves on.
    kept: f64,
    ends_loose: bool,
}

impl Path {
    pub(super) fn add(&mut self, frame: &Frame, at: DVec3, follows: bool) {
        if self.ends_loose && follows {
            self.points.pop();
        }
        self.points.push(PathPoint { frame: frame.number as u32, at: at.as_vec3(), follows });
        self.ends_loose = follows && frame.time - self.kept < SPACING;
        if !self.ends_loose {
            self.kept = frame.time;
        }
    }

    /// Where it was last seen by that frame, or else first.
    pub fn at(&self, frame: usize) -> Option<DVec3> {
        let passed = self.points.partition_point(|point| point.frame as usize <= frame);
        Some(self.points.get(passed.saturating_sub(1))?.at.as_dvec3())
    }
}

/// A change of position.
pub(super) struct Step {
    pub from: DVec3,
    pub velocity: DVec3,
    pub follows: bool,
    /// Whether it has kept to a level or a walkable slope for three steps.
    pub is_steady: bool,
}

/// Turns samples into steps. Repeated rows make none.
#[derive(Clone, Debug, Default)]
pub(super) struct Stepper {
    /// When it last moved and to where, and when it was last listed.
    last: Option<(f64, DVec3, f64)>,
    length: f64,
    vertical_speed: f64,
    steady_steps: u8,
}

impl Stepper {
    pub(super) fn step(&mut self, time: f64, sample: &Sample) -> Option<Step> {
        let to = sample.position;
        if !sample.alive {
            self.last = None;
            return None;
        }
        if let Some((_, _, listed)) = self.last.as_mut().filter(|last| last.1 == to) {
            *listed = time;
            return None;
        }
        let before = self.last.replace((time, to, time));
        let (moved, from, listed) = before.unwrap_or((time, to, time));
        let seconds = time - if time - moved > STALE { listed } else { moved };
        let length = from.distance(to);
        let earlier = std::mem::replace(&mut self.length, length);
        let is_put = length > TELEPORT.0 && length > TELEPORT.1 * earlier;
        let follows = seconds > 0.0 && !is_put && (seconds <= 1.0 || length <= TELEPORT.0);
        let velocity = if follows { (to - from) / seconds } else { DVec3::ZERO };
        let change = velocity.z - std::mem::replace(&mut self.vertical_speed, velocity.z);
        let keeps_on = follows
            && change.abs() < STEADY * seconds
            && velocity.z.abs() < velocity.truncate().length();
        self.steady_steps = if keeps_on { self.steady_steps.saturating_add(1) } else { 0 };
        Some(Step { from, velocity, follows, is_steady: self.steady_steps >= 2 })
    }
}
