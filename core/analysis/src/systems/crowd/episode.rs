//! Stretches of time in which one unit did badly.

use super::why::blocker_of;
use crate::base::{Trouble, UnitEpisode};
use footwork_session::Frame;
use footwork_sim::Settings;
use footwork_sim::crowd::{Route, TaskOutcome, UnitId};
use glam::{DVec2, DVec3};
use std::collections::{BTreeMap, HashMap};

/// Coming this many centimetres nearer is progress, even from this many further back than before.
const PROGRESS: f64 = 30.0;
const SETBACK: f64 = 150.0;
/// Jitter is this many swings, each within this many seconds of the last.
const JITTER_SWINGS: usize = 6;
const SWING_SECONDS: f64 = 0.25;
/// Among more units than this, overlaps are looked for only this often, in seconds.
const MANY_UNITS: usize = 500;
const OVERLAP_SECONDS: f64 = 0.25;

/// In centimetres. A body further off is not being avoided.
const COMPANY: f64 = 500.0;

impl UnitEpisode {
    fn at(
        unit: UnitId,
        trouble: Trouble,
        first: usize,
        (frame, settings): (&Frame, &Settings),
    ) -> Self {
        let (name, place) =
            (settings.unit_name(frame.crowd.roster[unit]), frame.crowd.units[unit].position());
        Self {
            unit,
            name,
            trouble,
            place,
            frame: frame.number,
            frames: [first, frame.number],
            size: 0.0,
        }
    }
}

/// One unit on its path.
#[derive(Default)]
pub(super) struct Tracker {
    last: Option<DVec2>,
    /// The distance left when it last made progress, and the frame and time of that.
    mark: (f64, usize, f64),
    stall: Option<UnitEpisode>,
    /// The waypoint that it heads for, and the turns that it has made about it.
    circled: (DVec3, f64),
    orbit: Option<UnitEpisode>,
    /// Its travel since it last turned back, the time of that, and the first frame and count of the run.
    swing: (DVec2, f64, usize, usize),
    jitter: Option<UnitEpisode>,
}

impl Tracker {
    /// Returns how far it went.
    pub(super) fn follow(
        &mut self,
        id: UnitId,
        route: &Route,
        now @ (frame, settings): (&Frame, &Settings),
        ended: &mut Vec<UnitEpisode>,
    ) -> f64 {
        let unit = &frame.crowd.units[id];
        let (at, Some(&point)) = (unit.position().truncate(), route.points.get(unit.waypoint()))
        else {
            return 0.0;
        };
        let left = route.distance_left(at, unit.waypoint());
        let Some(last) = self.last.replace(at) else {
            self.mark = (left, frame.number, frame.time);
            return 0.0;
        };

        if left < self.mark.0 - PROGRESS {
            self.mark = (left, frame.number, frame.time);
            ended.extend(self.stall.take());
        }
        self.mark.0 = self.mark.0.max(left - SETBACK);
        let seconds = frame.time - self.mark.2;
        if seconds >= settings.findings.stuck_seconds {
            let held_up = || {
                let by = blocker_of(frame, settings, id);
                Trouble::HeldUp { by, for_good: false, at_goal: left < 200.0 }
            };
            let stall =
                self.stall.get_or_insert_with(|| UnitEpisode::at(id, held_up(), self.mark.1, now));
            (stall.size, stall.frames[1]) = (seconds, frame.number);
        }

        if self.circled.0 != point {
            self.circled = (point, 0.0);
            ended.extend(self.orbit.take());
        }
        let [from, to] = [last, at].map(|at| at - point.truncate());
        let (across, along) = (from.perp_dot(to), from.dot(to));
        // Nearly every angle is small enough to be its own tangent, to a part in 30,000.
        let angle = if across.abs() < 0.01 * along { across / along } else { across.atan2(along) };
        self.circled.1 += angle / std::f64::consts::TAU;
        if self.circled.1.abs() >= 1.0 {
            let orbit = self
                .orbit
                .get_or_insert_with(|| UnitEpisode::at(id, Trouble::Orbit, self.mark.1, now));
            (orbit.size, orbit.frames[1]) = (self.circled.1.abs(), frame.number);
        }

        self.follow_swings(id, at - last, now, ended);
        at.distance(last)
    }

    pub(super) fn is_stalled(&self) -> bool {
        self.stall.is_some()
    }

    fn follow_swings(
        &mut self,
        id: UnitId,
        step: DVec2,
        now @ (frame, settings): (&Frame, &Settings),
        ended: &mut Vec<UnitEpisode>,
    ) {
        let (travel, turned_at, first, count) = &mut self.swing;
        if travel.dot(step) < 0.0 {
            // A swing crosses the path, so it is twice the distance to either side.
            let swings = travel.length() > 2.0 * settings.findings.jitter_distance
                && frame.time - *turned_at <= SWING_SECONDS;
            (*first, *count) = if swings { (*first, *count + 1) } else { (frame.number, 0) };
            (*travel, *turned_at) = (DVec2::ZERO, frame.time);
            if *count >= JITTER_SWINGS {
                let jitter = self.jitter.get_or_insert_with(|| {
                    let units = frame.crowd.units.iter().map(|unit| unit.position());
                    let bodies = units.chain(frame.actors.present().map(|(_, it)| it.position));
                    let own = frame.crowd.units[id].position();
                    let is_alone = bodies.filter(|at| at.distance(own) < COMPANY).count() == 1;
                    UnitEpisode::at(id, Trouble::Jitter { is_alone }, *first, now)
                });
                (jitter.size, jitter.frames[1]) = (*count as f64, frame.number);
            } else {
                ended.extend(self.jitter.take());
            }
        }
        *travel += step;
    }

    /// It is on this task's path no longer; `outcome` is none if the task is not over.
    pub(super) fn rest(&mut self, outcome: Option<TaskOutcome>, ended: &mut Vec<UnitEpisode>) {
        if self.last.is_none() {
            return;
        }
        let Self { mut stall, orbit, jitter, .. } = std::mem::take(self);
        if let Some(Trouble::HeldUp { for_good, .. }) =
            stall.as_mut().map(|stall| &mut stall.trouble)
        {
            *for_good = matches!(outcome, None | Some(TaskOutcome::Failed));
        }
        // One that circles its goal comes no nearer for that reason.
        ended.extend(orbit.or(stall).into_iter().chain(jitter));
    }
}

/// The deepest that each of an order's units was in another.
#[derive(Default)]
pub(super) struct Overlaps {
    looked_at: Option<f64>,
    deepest: f64,
    worst: BTreeMap<UnitId, UnitEpisode>,
}

impl Overlaps {
    pub(super) fn follow(&mut self, moving: &[UnitId], frame: &Frame, settings: &Settings) {
        let crowd = &frame.crowd;
        let waits = crowd.units.len() > MANY_UNITS
            && self.looked_at.is_some_and(|time| frame.time - time < OVERLAP_SECONDS);
        if moving.is_empty() || waits {
            return;
        }
        self.looked_at = Some(frame.time);
        let radius = |id: UnitId| {
            settings.squads.get(crowd.roster[id].squad).map_or(0.0, |squad| squad.settings.radius)
        };
        let side =
            2.0 * settings.squads.iter().map(|squad| squad.settings.radius).fold(1.0, f64::max);
        let cell = |id: UnitId| {
            (crowd.units[id].position().truncate() / side).floor().as_ivec2().to_array()
        };
        let mut cells: HashMap<[i32; 2], Vec<UnitId>> = HashMap::new();
        // For a few units it is quicker to try everyone than to sort everyone.
        let everyone = if moving.len() > 8 { 0..0 } else { 0..crowd.units.len() };
        (everyone.end..crowd.units.len())
            .for_each(|id| cells.entry(cell(id)).or_default().push(id));
        for &id in moving {
            let [x, y] = cell(id);
            let around = (0..9)
                .filter_map(|index| cells.get(&[x + index % 3 - 1, y + index / 3 - 1]))
                .flatten()
                .copied();
            for other in around.chain(everyone.clone()).filter(|&other| other != id) {
                let offset = crowd.units[other].position() - crowd.units[id].position();
                let depth = radius(id) + radius(other) - offset.truncate().length();
                if depth <= 0.0 || offset.z.abs() >= settings.crowd.agent_height {
                    continue;
                }
                self.deepest = self.deepest.max(depth);
                if depth
                    > self.worst.get(&id).map_or(settings.findings.max_overlap, |worst| worst.size)
                {
                    let episode = UnitEpisode::at(
                        id,
                        Trouble::Overlap { with: other },
                        frame.number,
                        (frame, settings),
                    );
                    self.worst.insert(id, UnitEpisode { size: depth, ..episode });
                }
            }
        }
    }

    pub(super) fn finish(self) -> (f64, impl Iterator<Item = UnitEpisode>) {
        (self.deepest, self.worst.into_values())
    }
}
