//! A planned path, and how a unit gets along it.

use super::flat::Flat;
use super::{Ground, Replan, Unit};
use crate::checksum::{Encode, encode_fields};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// A unit that has come this many centimetres nearer has made progress.
pub(super) const PROGRESS: f64 = 30.0;
/// How often a unit checks that it is on its path, in seconds.
const LOOK_SECONDS: f64 = 0.5;
/// The cosine of the sharpest turn that a unit takes before it can see round the corner. Sliding
/// along the wall brings it round a gentler one; a sharper one would lead it back.
const BLIND_TURN: f64 = 0.5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// The task that it is for, and the order that gave that.
    pub task: usize,
    pub order: usize,
    /// From where the unit stood; at least two.
    pub points: Vec<DVec3>,
}

encode_fields!(Route { task, order, points });

impl Route {
    /// The flat distance to go from `at`, by way of the point `waypoint`.
    // Inlined, it has the route read from memory even by a unit that knows its last point.
    #[inline(never)]
    pub fn distance_left(&self, at: DVec2, waypoint: usize) -> f64 {
        let ahead = self.points.iter().skip(waypoint).map(|point| point.truncate());
        ahead.fold((0.0, at), |(sum, last), point| (sum + (point - last).norm(), point)).0
    }
}

/// A copy of a unit's waypoint when that ends its route, which saves two waits for memory in most
/// steps. It changes no result, and so is no part of the state.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LastPoint(pub Option<DVec2>);

impl PartialEq for LastPoint {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Encode for LastPoint {
    fn encode(&self, _: &mut Vec<u8>) {}
}

impl Unit {
    /// Whether following its route for `dt` takes more than the copy of its last point.
    #[inline]
    pub(super) fn reads_route(&self, dt: f64) -> bool {
        self.last_point.0.is_none() || self.progress.next_look <= dt
    }

    /// Passes waypoints and notes its progress. Returns the direction and the distance left.
    pub(super) fn follow(
        &mut self,
        id: usize,
        route: &Route,
        ground: &Ground,
        dt: f64,
    ) -> (DVec2, f64) {
        let (at, settings) = (self.flat(), ground.settings);
        self.progress.next_look -= dt;
        let looks = self.progress.next_look <= 0.0;
        let point = match self.last_point.0 {
            Some(point) if !looks => point,
            _ => self.pass_waypoints(id, route, ground, looks),
        };
        let left = self.distance_left(route);
        let progress = &mut self.progress;
        let replans = |stalled: f64| (stalled / settings.replan_seconds) as u64;
        if left < progress.mark - PROGRESS {
            (progress.mark, progress.stalled) = (left, 0.0);
        } else {
            if replans(progress.stalled + dt) > replans(progress.stalled) {
                progress.replan = Some(Replan::NoProgress);
            }
            // One that has been pushed far back need not regain it all to be on its way again.
            (progress.mark, progress.stalled) =
                (progress.mark.max(left - 5.0 * PROGRESS), progress.stalled + dt);
        }
        progress.age += dt;
        ((point - at).unit_or(DVec2::ZERO), left)
    }

    #[inline]
    pub(super) fn distance_left(&self, route: &Route) -> f64 {
        match self.last_point.0 {
            Some(point) => (point - self.flat()).norm(),
            None => route.distance_left(self.flat(), self.waypoint),
        }
    }

    /// Returns the waypoint to make for. One that `looks` also checks that it is on its path.
    #[inline(never)]
    fn pass_waypoints(
        &mut self,
        id: usize,
        Route { points, .. }: &Route,
        ground: &Ground,
        looks: bool,
    ) -> DVec2 {
        let (at, settings) = (self.flat(), ground.settings);
        let is_near =
            |point: DVec3| (point.truncate() - at).norm() <= settings.waypoint_radius.max(1.0);
        while let [before, point, next, ..] = points[self.waypoint - 1..] {
            let [to_point, to_next] =
                [point, next].map(|point| (point.truncate() - at).unit_or(DVec2::ZERO));
            let gone_past = looks && to_point.dot((point - before).truncate()) < 0.0;
            let in_sight = || ground.navmesh.leads_straight(self.spot, next);
            let cuts_corner = (before.truncate() - at).dot((point - before).truncate()) > 0.0;
            let turns_blind =
                to_point.dot(to_next) > BLIND_TURN && (self.waypoint == 1 || !cuts_corner);
            if !(is_near(point) && turns_blind || (is_near(point) || gone_past) && in_sight()) {
                break;
            }
            self.waypoint += 1;
        }
        let point = points[self.waypoint];
        if looks {
            // Spread over the ticks, so that a squad does not look all at once.
            self.progress.next_look = LOOK_SECONDS * (0.75 + (id % 16) as f64 / 32.0);
            let cuts_corner = self.waypoint > 1 && is_near(points[self.waypoint - 1]);
            if !cuts_corner && !ground.navmesh.leads_straight(self.spot, point) {
                self.progress.replan = Some(Replan::OffPath);
            }
        }
        self.last_point.0 = (self.waypoint + 1 == points.len()).then_some(point.truncate());
        point.truncate()
    }
}
