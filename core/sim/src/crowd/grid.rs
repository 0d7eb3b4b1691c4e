//! A snapshot of every body, sorted into a grid of cells.

use super::unit::Claim;
use super::{Ground, Unit};
use glam::{DVec2, DVec3};

/// The side of a cell, in centimetres. It doubles while the grid would be mostly empty.
pub const GRID_CELL: f64 = 150.0;
pub(super) const MAX_NEIGHBOURS: usize = 16;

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

pub(super) struct Grid {
    low: DVec2,
    cell: f64,
    size: [usize; 2],
    /// Where each cell's bodies start, row by row.
    starts: Vec<u32>,
    /// Apart from the rest, since a search reads many of these for each agent that it keeps.
    positions: Vec<DVec3>,
    agents: Vec<Agent>,
    pub units: usize,
    pub largest_radius: f64,
}

/// The bodies near a unit, the nearest first and ties by id.
#[derive(Default)]
pub(super) struct Near {
    /// Each with its squared distance and its place in the grid.
    found: [(f64, u32); MAX_NEIGHBOURS],
    count: usize,
}

impl Near {
    pub(super) fn iter<'a>(
        &'a self,
        grid: &'a Grid,
    ) -> impl Iterator<Item = (&'a Agent, f64)> + Clone {
        self.found[..self.count]
            .iter()
            .map(|&(squared, place)| (&grid.agents[place as usize], squared.sqrt()))
    }

    /// The distance of the `nth` nearest, counted from 1.
    pub(super) fn distance_of(&self, nth: usize) -> Option<f64> {
        self.found[..self.count].get(nth.checked_sub(1)?).map(|&(squared, _)| squared.sqrt())
    }
}

impl Grid {
    pub(super) fn over(units: &[Unit], ground: &Ground) -> Self {
        let places = || {
            units
                .iter()
                .map(|unit| unit.spot.position)
                .chain(ground.characters.iter().map(|each| each.position))
        };
        // Characters may be anywhere; those outside the units' bounds fall into the border cells.
        let bounds = units.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), unit| {
            (low.min(unit.flat()), high.max(unit.flat()))
        });
        let (count, extent) =
            (units.len() + ground.characters.len(), (bounds.1 - bounds.0).max(DVec2::ZERO));
        let mut cell = GRID_CELL;
        while (extent / cell + 1.0).element_product() > 8.0 * count as f64 + 1024.0 {
            cell *= 2.0;
        }
        let size = (extent / cell).to_array().map(|cells| cells as usize + 1);
        let radii = ground
            .squads
            .iter()
            .map(|squad| squad.settings.radius)
            .chain(ground.characters.iter().map(|each| each.radius));
        let mut grid = Self {
            low: bounds.0,
            cell,
            size,
            starts: vec![0; size[0] * size[1] + 2],
            positions: Vec::new(),
            agents: Vec::new(),
            units: units.len(),
            largest_radius: radii.fold(0.0, f64::max),
        };
        let cells: Vec<usize> =
            places().map(|at| grid.cell_of(at.truncate())).map(|[x, y]| y * size[0] + x).collect();
        cells.iter().for_each(|&cell| grid.starts[cell + 2] += 1);
        (2..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
        let mut order = vec![0_u32; count];
        for (index, &cell) in cells.iter().enumerate() {
            order[grid.starts[cell + 1] as usize] = index as u32;
            grid.starts[cell + 1] += 1;
        }
        (grid.positions, grid.agents) =
            order.iter().map(|&index| snapshot(units, ground, index as usize)).unzip();
        grid
    }

    fn cell_of(&self, point: DVec2) -> [usize; 2] {
        let cell = (point - self.low) / self.cell;
        [(cell.x as usize).min(self.size[0] - 1), (cell.y as usize).min(self.size[1] - 1)]
    }

    /// Those within `reach` of unit `id`, and less than `height` above or below it.
    pub(super) fn near(&self, id: usize, at: DVec3, reach: f64, height: f64) -> Near {
        let mut near = Near::default();
        let ([left, top], [right, bottom]) =
            (self.cell_of(at.truncate() - reach), self.cell_of(at.truncate() + reach));
        for row in (top..=bottom).map(|row| row * self.size[0]) {
            let places = self.starts[row + left]..self.starts[row + right + 1];
            for (other, place) in
                self.positions[places.start as usize..places.end as usize].iter().zip(places)
            {
                let squared = (*other - at).truncate().length_squared();
                if squared > reach * reach || (other.z - at.z).abs() >= height {
                    continue;
                }
                let id_at = |place: u32| self.agents[place as usize].id;
                if squared == 0.0 && id_at(place) == id {
                    continue;
                }
                let mut slot = near.count;
                while slot > 0
                    && (near.found[slot - 1].0 > squared
                        || near.found[slot - 1].0 == squared
                            && id_at(near.found[slot - 1].1) > id_at(place))
                {
                    if slot < MAX_NEIGHBOURS {
                        near.found[slot] = near.found[slot - 1];
                    }
                    slot -= 1;
                }
                if slot < MAX_NEIGHBOURS {
                    near.found[slot] = (squared, place);
                    near.count = (near.count + 1).min(MAX_NEIGHBOURS);
                }
            }
        }
        near
    }
}

fn snapshot(units: &[Unit], ground: &Ground, index: usize) -> (DVec3, Agent) {
    let Some(unit) = units.get(index) else {
        let character = ground.characters[index - units.len()];
        let agent = Agent {
            id: units.len() + character.actor,
            position: character.position.truncate(),
            velocity: character.velocity,
            radius: character.radius,
            heading: character.velocity.normalize_or_zero(),
            ..Agent::default()
        };
        return (character.position, agent);
    };
    (unit.spot.position, unit.as_agent(index, ground))
}

impl Unit {
    pub(super) fn as_agent(&self, id: usize, ground: &Ground) -> Agent {
        Agent {
            id,
            position: self.flat(),
            velocity: self.velocity,
            radius: ground.unit_settings(self.squad).radius,
            ghost: (!self.state.is_on_path()).then_some(self.post.ghost),
            heading: self.heading,
            claim: self.claim,
        }
    }
}
