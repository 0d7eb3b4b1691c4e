//! Counterflow in the open. A unit looks far ahead now and then, and drifts away from the oncoming
//! and in behind those who go its way, so that lanes have formed by the time two crowds meet.

use super::CrowdSettings;
use super::flat::Flat;
use super::grid::Grid;
use crate::checksum::encode_fields;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use wide::f64x2;

/// The seconds between two looks.
const LOOK_SECONDS: f64 = 0.75;
/// How far the view reaches to each side, as a share of Lane Distance. Lanes are about as wide.
const VIEW_SIDE: f64 = 0.24;
/// A body's course is its heading, and by this share its velocity.
const VELOCITY_SHARE: f64 = 0.25;
/// The drift for each unit of the view's mean side: away from the oncoming, and toward fellows.
const SHUN: f64 = 18.0;
const FOLLOW: f64 = 6.0;
/// The drift to the right from a view that is all oncoming, which breaks a tie.
const KEEP_RIGHT: f64 = 0.35;
/// The share of its fellows' drift that a unit takes up.
const ALIGN: f64 = 0.5;
const MAX_DRIFT: f64 = 0.85;
/// With less drift to the left than this, a unit still veers right.
const LEFT_DRIFT: f64 = 0.1;
/// How fast a counterflow is forgotten, per second.
const FORGET_RATE: f64 = 0.3;

/// What a unit last saw ahead of it. All is zero near a wall, where there is no room for lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Traffic {
    pub is_open: bool,
    /// How far it is in a counterflow, from 0 to 1.
    pub against: f64,
    /// To its right, as a share of its speed.
    pub drift: f64,
}

encode_fields!(Traffic { is_open, against, drift });

/// Sums over the bodies in view, which count less toward its rim: the oncoming, and then fellows.
#[derive(Default)]
struct View {
    bodies: f64x2,
    /// From −1 at the left rim to 1 at the right.
    sides: f64x2,
    /// To the right, in cm/s.
    drifts: f64x2,
}

impl Traffic {
    /// Whether a unit looks in the step of `dt` that ends at `age`. Units take turns.
    #[inline]
    pub(super) fn is_due(id: usize, age: f64, dt: f64) -> bool {
        let looks = |age: f64| (age * (1.0 / LOOK_SECONDS) + (id % 32) as f64 / 32.0) as i32;
        looks(age) != looks(age - dt)
    }

    /// For the unit at `place`, whose path runs straight along `way`.
    pub(super) fn look(
        &mut self,
        grid: &Grid,
        place: usize,
        way: DVec2,
        speed: f64,
        settings: &CrowdSettings,
    ) {
        let reach = settings.lane_distance.max(1.0);
        let (direction, length) = (way.unit_or(DVec2::X), way.norm().clamp(1.0, reach));
        let size = [length / 2.0, reach * VIEW_SIDE];
        let view = View::of(grid, place, (direction, speed), size, settings.agent_height);
        let ([oncoming, fellows], sides) = (view.bodies.to_array(), view.sides.to_array());
        // One oncoming body is no crowd, and is left to the forces.
        let against = (oncoming - 1.0).clamp(0.0, 1.0);
        let choice = KEEP_RIGHT * oncoming - SHUN * sides[0] + FOLLOW * sides[1];
        let drift = choice / (oncoming + fellows + 1.0)
            + ALIGN * view.drifts.to_array()[1] / (speed * (fellows + 1.0));
        *self = Self {
            is_open: true,
            against: against.max(self.against - FORGET_RATE * LOOK_SECONDS),
            // It leaves its lane as it nears its waypoint.
            drift: drift.clamp(-MAX_DRIFT, MAX_DRIFT) * against * length / reach,
        };
    }

    /// The side to which it veers from `direction`: that of its lane, or else the right.
    #[inline]
    pub(super) fn side(&self, direction: DVec2) -> DVec2 {
        if self.drift < -LEFT_DRIFT { -direction.perp() } else { direction.perp() }
    }
}

impl View {
    /// The ellipse with these half axes that lies ahead of the unit at `place`.
    fn of(
        grid: &Grid,
        place: usize,
        (direction, speed): (DVec2, f64),
        [long, wide]: [f64; 2],
        height: f64,
    ) -> Self {
        let (feet, right) = (grid.positions[place], direction.perp());
        let middle = feet.truncate() + direction * long;
        let bounds = [direction, right].map(|axis| (axis * DVec2::new(long, wide)).norm());
        let (ahead, aside) = (direction / long, right / wide);
        let (meant, made) =
            (direction * (1.0 - VELOCITY_SHARE), direction * (VELOCITY_SHARE / speed));
        let mut view = Self::default();
        for row in grid.rows(middle, bounds.into()) {
            for (at, other) in grid.positions[row.clone()].iter().zip(&grid.agents[row]) {
                if (at.z - feet.z).abs() >= height {
                    continue;
                }
                let offset = at.truncate() - middle;
                let (depth, side) = (offset.dot(ahead), offset.dot(aside));
                let weight = f64x2::splat(1.0 - depth * depth - side * side).fast_max(f64x2::ZERO);
                let along = other.heading.dot(meant) + other.velocity.dot(made);
                let body = f64x2::from_array([-along, along]).fast_max(f64x2::ZERO) * weight;
                view.bodies += body;
                view.sides += body * side;
                view.drifts += body * other.velocity.dot(right);
            }
        }
        view
    }
}
