//! A snapshot of every body, sorted into a grid of cells.

use super::unit::Claim;
use super::{Ground, Unit};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use std::ops::Range;

/// The side of a cell, in centimetres. It doubles while the grid would be mostly empty.
pub const GRID_CELL: f64 = 150.0;
/// Fewer bodies than this are copied sooner than another thread wakes.
pub(super) const COPIES_PER_TASK: usize = 1024;
/// The same for their positions alone.
const POINTS_PER_TASK: usize = 16_384;
/// A unit is asked for this many places before it is copied.
const PREFETCH_AHEAD: usize = 12;

/// A unit or a character, as the step began.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Agent {
    /// A unit's id; for a character, the number of units plus its actor id.
    pub id: usize,
    pub position: DVec2,
    pub velocity: DVec2,
    pub radius: f64,
    /// For a standing unit.
    pub ghost: Option<DVec2>,
    pub heading: DVec2,
    pub claim: Claim,
}

/// A body's place is its index in the order of the cells. The arrays are kept from step to step.
#[derive(Default)]
pub(super) struct Grid {
    low: DVec2,
    cells_per_cm: f64,
    size: [u32; 2],
    /// The place at which each cell's bodies start, row by row.
    starts: Vec<u32>,
    /// These two go by unit and then by character.
    unsorted: Vec<DVec3>,
    pub places: Vec<u32>,
    /// The rest go by place. This is the inverse of `places`.
    order: Vec<u32>,
    /// Apart from the agents, since a search reads many of these for each that it keeps.
    pub positions: Vec<DVec3>,
    pub agents: Vec<Agent>,
    pub units: usize,
    pub largest_radius: f64,
}

impl Grid {
    pub(super) fn fill(&mut self, units: &[Unit], ground: &Ground) {
        let feet = units.par_iter().with_min_len(COPIES_PER_TASK).map(|unit| unit.spot.position);
        feet.collect_into_vec(&mut self.unsorted);
        // Characters may be anywhere; those outside the units' bounds fall into the border cells.
        self.cover_unsorted();
        self.unsorted.extend(ground.characters.iter().map(|each| each.position));
        self.sort();
        self.positions.resize(self.order.len(), DVec3::ZERO);
        // The first touch of so much new memory is worth sharing out.
        self.agents.truncate(self.order.len());
        let more = rayon::iter::repeat_n(Agent::default(), self.order.len() - self.agents.len());
        self.agents.par_extend(more.with_min_len(POINTS_PER_TASK));
        let bodies = (&self.order, &mut self.positions, &mut self.agents).into_par_iter();
        let bodies = bodies.with_min_len(COPIES_PER_TASK).with_max_len(4 * COPIES_PER_TASK);
        bodies.enumerate().for_each(|(place, (&index, position, agent))| {
            let ahead = self.order.get(place + PREFETCH_AHEAD);
            if let Some(unit) = ahead.and_then(|&index| units.get(index as usize)) {
                unit.prefetch();
            }
            *position = agent.copy(units, ground, index as usize);
        });
        let radii = ground.squads.iter().map(|squad| squad.settings.radius);
        let radii = radii.chain(ground.characters.iter().map(|each| each.radius));
        (self.units, self.largest_radius) = (units.len(), radii.fold(0.0, f64::max));
    }

    fn cover_unsorted(&mut self) {
        let none = (DVec2::MAX, DVec2::MIN);
        let both = |a: (DVec2, DVec2), b: (DVec2, DVec2)| (a.0.min(b.0), a.1.max(b.1));
        let parts = self.unsorted.par_chunks(POINTS_PER_TASK);
        let (low, high) = parts
            .map(|part| part.iter().map(|at| (at.truncate(), at.truncate())).fold(none, both))
            .reduce(|| none, both);
        let (extent, mut cell) = ((high - low).max(DVec2::ZERO), GRID_CELL);
        while (extent / cell + 1.0).element_product() > 8.0 * self.unsorted.len() as f64 + 1024.0 {
            cell *= 2.0;
        }
        (self.low, self.cells_per_cm) = (low, 1.0 / cell);
        self.size = (extent / cell).to_array().map(|cells| cells as u32 + 1);
    }

    /// A counting sort. `places` holds each body's cell until its place is known.
    fn sort(&mut self) {
        let (mut places, count) = (std::mem::take(&mut self.places), self.unsorted.len());
        let cells = self.unsorted.par_iter().with_min_len(POINTS_PER_TASK).map(|at| {
            let [x, y] = self.cell_of(at.truncate());
            y * self.size[0] + x
        });
        cells.collect_into_vec(&mut places);
        self.starts.clear();
        self.starts.resize((self.size[0] * self.size[1]) as usize + 2, 0);
        places.iter().for_each(|&cell| self.starts[cell as usize + 2] += 1);
        let mut sum = 0;
        for start in &mut self.starts {
            sum += *start;
            *start = sum;
        }
        self.order.resize(count, 0);
        for (index, place) in (0..).zip(&mut places) {
            let next = &mut self.starts[*place as usize + 1];
            (self.order[*next as usize], *place, *next) = (index, *next, *next + 1);
        }
        self.places = places;
    }

    #[inline]
    fn cell_of(&self, point: DVec2) -> [u32; 2] {
        let cell = (point - self.low) * self.cells_per_cm;
        [(cell.x as u32).min(self.size[0] - 1), (cell.y as u32).min(self.size[1] - 1)]
    }

    /// Runs of places that hold every body within `reach` of a point, along each axis.
    #[inline]
    pub(super) fn rows(&self, at: DVec2, reach: DVec2) -> impl Iterator<Item = Range<usize>> {
        let ([left, top], [right, bottom]) = (self.cell_of(at - reach), self.cell_of(at + reach));
        let start = |cell: u32| self.starts[cell as usize] as usize;
        let rows = (top..bottom + 1).map(|row| row * self.size[0]);
        rows.map(move |row| start(row + left)..start(row + right + 1))
    }
}

impl Agent {
    /// Takes on a body's state in place, and returns its feet. `index` counts the units and then
    /// the characters.
    #[inline]
    fn copy(&mut self, units: &[Unit], ground: &Ground, index: usize) -> DVec3 {
        let Some(unit) = units.get(index) else {
            let character = ground.characters[index - units.len()];
            *self = Self {
                id: units.len() + character.actor,
                position: character.position.truncate(),
                velocity: character.velocity,
                radius: character.radius,
                heading: character.velocity.normalize_or_zero(),
                ..Self::default()
            };
            return character.position;
        };
        *self = Self {
            id: index,
            position: unit.flat(),
            velocity: unit.velocity,
            radius: ground.unit_settings(unit.squad).radius,
            ghost: (!unit.state.is_on_path()).then_some(unit.post.ghost),
            heading: unit.heading,
            claim: unit.claim,
        };
        unit.spot.position
    }
}

#[cfg(test)]
impl Grid {
    /// Bodies with nothing but a position and an id.
    pub(super) fn of_points(points: &[DVec3]) -> Self {
        let mut grid = Self { unsorted: points.to_vec(), ..Self::default() };
        grid.cover_unsorted();
        grid.sort();
        let agents = grid.order.iter().map(|&id| Agent { id: id as usize, ..Agent::default() });
        grid.agents = agents.collect();
        grid.positions = grid.order.iter().map(|&id| points[id as usize]).collect();
        grid
    }
}
