//! Finds the bodies nearest to a unit. Which of two is nearer cannot be foreseen, so neither the
//! search nor the sort branches on it.

use super::grid::{Agent, Grid};
use glam::DVec2;
use wide::i32x4;

pub(super) const MAX_NEIGHBOURS: usize = 16;
/// How many bodies a search holds before it drops all but the nearest. A power of two.
const CANDIDATES: usize = 64;

/// A body's squared distance and its place in the grid.
type Found = (f64, u32);

/// The bodies near a unit, the nearest first and ties by id.
#[derive(Default)]
pub(super) struct Near {
    /// Each with its distance and its place in the grid.
    found: [(f64, u32); MAX_NEIGHBOURS],
    count: usize,
}

/// Room for one search at a time.
pub(super) struct Search {
    found: [Found; CANDIDATES],
    sorted: [Found; CANDIDATES],
    keys: [i32; CANDIDATES],
}

impl Near {
    #[inline]
    pub(super) fn iter<'a>(&self, grid: &'a Grid) -> impl Iterator<Item = (&'a Agent, f64)> {
        let found = self.found[..self.count].iter();
        found.map(|&(distance, place)| (&grid.agents[place as usize], distance))
    }

    /// The distance of the `nth` nearest, counted from 1.
    pub(super) fn distance_of(&self, nth: usize) -> Option<f64> {
        self.found[..self.count].get(nth.checked_sub(1)?).map(|&(distance, _)| distance)
    }

    /// How many of the nearest `most` are within `radius`.
    pub(super) fn count_within(&self, most: usize, radius: f64) -> usize {
        let nearest = &self.found[..self.count.min(most)];
        nearest.iter().rposition(|&(distance, _)| distance <= radius).map_or(0, |last| last + 1)
    }
}

impl Search {
    pub(super) fn new() -> Self {
        let found = [(0.0, 0); CANDIDATES];
        Self { found, sorted: found, keys: [0; CANDIDATES] }
    }

    /// Those within `reach` of the body at place `own`, and less than `height` above or below it.
    pub(super) fn run(
        &mut self,
        grid: &Grid,
        own: usize,
        reach: f64,
        height: f64,
        near: &mut Near,
    ) {
        let (at, mut count) = (grid.positions[own], 0);
        for row in grid.rows(at.truncate(), DVec2::splat(reach)) {
            for (other, place) in grid.positions[row.clone()].iter().zip(row) {
                if count == CANDIDATES {
                    self.sort(grid, count);
                    (self.found, count) = (self.sorted, MAX_NEIGHBOURS);
                }
                let offset = *other - at;
                let squared = offset.truncate().length_squared();
                self.found[count % CANDIDATES] = (squared, place as u32);
                count += usize::from(
                    (squared <= reach * reach) & (offset.z.abs() < height) & (place != own),
                );
            }
        }
        self.sort(grid, count);
        near.count = count.min(MAX_NEIGHBOURS);
        for (kept, &(squared, place)) in near.found[..near.count].iter_mut().zip(&self.sorted) {
            *kept = (squared.sqrt(), place);
        }
    }

    /// From `found` into `sorted`. A body's rank is the number of lower keys, where a key is its
    /// rounded distance and then its index. A last pass mends what the rounding has swapped.
    fn sort(&mut self, grid: &Grid, count: usize) {
        let (found, low_bits) = (&self.found[..count], CANDIDATES as i32 - 1);
        for ((key, &(squared, _)), index) in self.keys.iter_mut().zip(found).zip(0..) {
            *key = (squared as f32).to_bits() as i32 & !low_bits | index;
        }
        for (keys, found) in self.keys.as_chunks::<16>().0.iter().zip(found.chunks(16)) {
            let fours = keys.as_chunks::<4>().0;
            let keys = [0, 1, 2, 3].map(|four| i32x4::from_array(fours[four]));
            let mut ranks = [i32x4::splat(0); 4];
            for &other in &self.keys[..count] {
                for (rank, key) in ranks.iter_mut().zip(keys) {
                    // True is −1.
                    *rank -= key.simd_gt(i32x4::splat(other));
                }
            }
            for (&rank, &body) in ranks.map(i32x4::to_array).as_flattened().iter().zip(found) {
                self.sorted[rank as usize % CANDIDATES] = body;
            }
        }
        let id = |place: u32| grid.agents[place as usize].id;
        let is_before = |a: Found, b: Found| a.0 <= b.0 && (a.0 < b.0 || id(a.1) < id(b.1));
        let sorted = &mut self.sorted[..count];
        for mut slot in 1..count {
            while slot > 0 && is_before(sorted[slot], sorted[slot - 1]) {
                sorted.swap(slot, slot - 1);
                slot -= 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DVec3;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    #[test]
    fn a_search_finds_what_sorting_every_body_finds() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        // A lattice on two floors gives ties, shared points, and ties but for the last bits.
        let mut point = |_| {
            let [x, y, z, nudge] =
                [20, 20, 2, 2].map(|most| f64::from(random.random_range(0..most)));
            DVec3::new(x * 50.0 + nudge * 1e-9, y * 50.0, z * 300.0)
        };
        let points: Vec<_> = (0..900).map(&mut point).collect();
        let (grid, mut search, mut near) =
            (Grid::of_points(&points), Search::new(), Near::default());
        for (id, reach) in (0..points.len()).zip([10.0, 100.0, 160.0, 700.0].into_iter().cycle()) {
            let squared = |other: usize| (points[other] - points[id]).truncate().length_squared();
            let mut all: Vec<_> = (0..points.len())
                .filter(|&other| {
                    other != id
                        && points[other].z == points[id].z
                        && squared(other) <= reach * reach
                })
                .collect();
            all.sort_by(|&a, &b| squared(a).total_cmp(&squared(b)));
            search.run(&grid, grid.places[id] as usize, reach, 176.0, &mut near);
            let wanted =
                all.iter().take(MAX_NEIGHBOURS).map(|&other| (other, squared(other).sqrt()));
            assert!(
                near.iter(&grid).map(|(agent, distance)| (agent.id, distance)).eq(wanted),
                "{id}"
            );
        }
    }
}
