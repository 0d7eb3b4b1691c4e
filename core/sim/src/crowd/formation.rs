//! Formations: a grid of slots on the navmesh, and who takes which.

use super::{CrowdSettings, Navmesh, Spot, Squad, SquadStart};
use glam::{DVec2, DVec3};
// These maps are never iterated, so their order cannot change a result.
use rustc_hash::FxHashMap;
use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BinaryHeap};

/// Up to this many units get the best assignment there is. More are first halved by position.
const EXACT_UNITS: usize = 100;

/// A set of grid points, with a word for each block of 8 by 8, so that a large one stays in the cache.
#[derive(Default)]
struct Seen(FxHashMap<[i64; 2], u64>);

impl Seen {
    fn block_and_bit([x, y]: [i64; 2]) -> ([i64; 2], u64) {
        ([x >> 3, y >> 3], 1 << (8 * (y & 7) + (x & 7)))
    }

    fn contains(&self, node: [i64; 2]) -> bool {
        let (block, bit) = Self::block_and_bit(node);
        self.0.get(&block).is_some_and(|bits| bits & bit != 0)
    }

    fn insert(&mut self, node: [i64; 2]) {
        let (block, bit) = Self::block_and_bit(node);
        *self.0.entry(block).or_default() |= bit;
    }
}

pub(super) struct Formation<'a> {
    pub navmesh: &'a Navmesh,
    pub settings: &'a CrowdSettings,
    pub center: Spot,
    /// Of its largest unit.
    pub radius: f64,
}

impl Formation<'_> {
    fn spacing(&self) -> f64 {
        2.0 * self.radius + self.settings.formation_gap
    }

    fn point(&self, [x, y]: [i64; 2]) -> DVec2 {
        self.center.position.truncate() + DVec2::new(x as f64, y as f64) * self.spacing()
    }

    /// The heights at which bodies cover each grid point, up to `rings` points from the centre.
    fn blocked(
        &self,
        taken: impl Iterator<Item = (DVec3, f64)>,
        rings: f64,
    ) -> FxHashMap<[i64; 2], Vec<f64>> {
        let (spacing, origin) = (self.spacing(), self.center.position.truncate());
        let mut blocked: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (at, radius) in taken {
            let reach = radius
                + self.radius
                + self.settings.personal_space.min(self.settings.formation_gap / 2.0);
            if (at.truncate() - origin).abs().max_element() > rings * spacing + reach {
                continue;
            }
            let [low, high] = [-reach, reach].map(|side| (at.truncate() + side - origin) / spacing);
            let nodes = (low.x.ceil() as i64..=high.x as i64)
                .flat_map(|x| (low.y.ceil() as i64..=high.y as i64).map(move |y| [x, y]));
            nodes
                .filter(|&node| self.point(node).distance(at.truncate()) < reach)
                .for_each(|node| blocked.entry(node).or_default().push(at.z));
        }
        blocked
    }

    /// The `count` grid points nearest to the centre, or as many as there are. It spreads over the
    /// navmesh, so it does not pass through walls, and keeps clear of bodies at `taken` places.
    pub(super) fn slots(
        &self,
        count: usize,
        taken: impl Iterator<Item = (DVec3, f64)> + Clone,
    ) -> Vec<Spot> {
        // Only the bodies as far out as it has spread are looked at closely.
        let (mut covered, mut blocked) = (-1, FxHashMap::default());
        let (mut slots, mut reached) = (Vec::new(), vec![self.center]);
        let (mut seen, mut frontier) =
            (Seen::default(), BinaryHeap::from([Reverse((0, [0, 0], 0))]));
        seen.insert([0, 0]);
        while slots.len() < count
            && let Some(Reverse((squared, node @ [x, y], index))) = frontier.pop()
        {
            if squared > covered {
                // In the open, the slots reach to a squared distance of `count` / π.
                covered = 4 * squared + count as i64 / 3 + 16;
                blocked = self.blocked(taken.clone(), (covered as f64).sqrt() + 1.0);
            }
            let spot: Spot = reached[index];
            if blocked.get(&node).is_none_or(|heights| {
                heights.iter().all(|z| (z - spot.position.z).abs() >= self.settings.agent_height)
            }) {
                slots.push(spot);
            }
            for next in [
                [x + 1, y],
                [x - 1, y],
                [x, y + 1],
                [x, y - 1],
                [x + 1, y + 1],
                [x + 1, y - 1],
                [x - 1, y + 1],
                [x - 1, y - 1],
            ] {
                if seen.contains(next) {
                    continue;
                }
                let end = self.navmesh.walk(spot, self.point(next) - spot.position.truncate());
                if end.position.truncate().distance(self.point(next)) < 0.1 {
                    seen.insert(next);
                    frontier.push(Reverse((
                        next[0] * next[0] + next[1] * next[1],
                        next,
                        reached.len(),
                    )));
                    reached.push(end);
                }
            }
        }
        slots
    }
}

/// A unit or a slot.
#[derive(Clone, Copy)]
struct Point {
    index: usize,
    at: DVec3,
    /// How far it is along the axis of the last cut.
    along: f64,
}

impl Point {
    fn order(&self, other: &Self) -> Ordering {
        self.along.total_cmp(&other.along).then(self.index.cmp(&other.index))
    }
}

/// For each unit, the index of its slot, with a low total squared distance. There are as many of each.
pub(super) fn assign(units: &[DVec3], slots: &[DVec3]) -> Vec<usize> {
    let [mut units, mut slots] = [units, slots].map(|all| {
        Vec::from_iter(all.iter().enumerate().map(|(index, &at)| Point { index, at, along: 0.0 }))
    });
    pair_up(&mut units, &mut slots);
    let mut chosen = vec![0; units.len()];
    units.iter().zip(slots).for_each(|(unit, slot)| chosen[unit.index] = slot.index);
    chosen
}

/// Reorders both, so that each unit is at the same place in its list as its slot.
fn pair_up(units: &mut [Point], slots: &mut [Point]) {
    if units.len() <= EXACT_UNITS {
        return pair_up_exactly(units, slots);
    }
    let (low, high) = slots
        .iter()
        .fold((DVec3::MAX, DVec3::MIN), |(low, high), slot| (low.min(slot.at), high.max(slot.at)));
    // A little askew, so that the rows of a grid are cut the same way in both sets.
    let axis = if high.x - low.x > high.y - low.y {
        DVec3::new(1.0, 1e-4, 0.0)
    } else {
        DVec3::new(1e-4, 1.0, 0.0)
    };
    let half = units.len() / 2;
    let [units, slots] = [units, slots].map(|points| {
        points.iter_mut().for_each(|point| point.along = point.at.dot(axis));
        points.select_nth_unstable_by(half, Point::order);
        points.split_at_mut(half)
    });
    rayon::join(|| pair_up(units.0, slots.0), || pair_up(units.1, slots.1));
}

fn pair_up_exactly(units: &mut [Point], slots: &mut [Point]) {
    // The solver breaks ties by this order.
    units.sort_unstable_by(Point::order);
    slots.sort_unstable_by(Point::order);
    // Moving either set changes no choice, and the solver is quickest when they lie together.
    let sum = |points: &[Point]| points.iter().map(|point| point.at).sum::<DVec3>();
    let shift = (sum(slots) - sum(units)) / units.len().max(1) as f64;
    let cost = |unit: &Point, slot: &Point| (unit.at + shift).distance_squared(slot.at);
    let solve = || {
        let mut costs = Vec::with_capacity(units.len() * slots.len());
        units.iter().for_each(|unit| costs.extend(slots.iter().map(|slot| cost(unit, slot))));
        // The rows come back in order.
        lsap::solve(units.len(), slots.len(), &costs, false).ok().map(|(_, columns)| columns)
    };
    if let Some(columns) = nearest_slots(units, slots, shift).or_else(solve) {
        let chosen: Vec<_> = columns.into_iter().map(|column| slots[column]).collect();
        slots.copy_from_slice(&chosen);
    }
}

/// Each shifted unit's nearest slot, unless two share one. No assignment is better, and units that
/// stand in formation already have one.
fn nearest_slots(units: &[Point], slots: &[Point], shift: DVec3) -> Option<Vec<usize>> {
    let mut is_taken = [false; EXACT_UNITS];
    let nearest = units.iter().map(|unit| {
        let (at, mut best) = (unit.at + shift, (f64::INFINITY, 0));
        for (column, slot) in slots.iter().enumerate() {
            let cost = at.distance_squared(slot.at);
            if cost < best.0 {
                best = (cost, column);
            }
        }
        (!std::mem::replace(&mut is_taken[best.1], true)).then_some(best.1)
    });
    nearest.collect()
}

/// Why a squad cannot start where it is told to.
#[derive(Clone, Debug, PartialEq)]
pub enum Misplaced {
    /// `ordinal` is none for the centre of a formation.
    OffNavmesh {
        squad: usize,
        ordinal: Option<usize>,
        nearest: DVec3,
    },
    /// Each is a squad and an ordinal.
    Inside {
        unit: (usize, usize),
        other: (usize, usize),
        depth: f64,
    },
    NoRoom {
        squad: usize,
        fits: usize,
    },
}

/// Each squad's places at frame 0. Formations keep clear of `characters` and of other units.
pub(crate) fn muster(
    squads: &[Squad],
    settings: &CrowdSettings,
    navmesh: &Navmesh,
    characters: &[(DVec3, f64)],
) -> Result<Vec<Vec<Spot>>, Misplaced> {
    let on_mesh = |squad, ordinal, point: DVec3| match navmesh.nearest(point, None) {
        Some(spot) if spot.stands_for(point, settings) => Ok(spot),
        spot => Err(Misplaced::OffNavmesh {
            squad,
            ordinal,
            nearest: spot.map_or(point, |spot| spot.position),
        }),
    };
    let mut places = vec![Vec::new(); squads.len()];
    for (squad, each) in squads.iter().enumerate() {
        if let SquadStart::At(points) = &each.start {
            let spots = points
                .iter()
                .enumerate()
                .map(|(ordinal, &point)| on_mesh(squad, Some(ordinal), point));
            places[squad] = spots.collect::<Result<_, _>>()?;
        }
    }
    refuse_overlaps(squads, &places, settings.agent_height)?;
    for (squad, each) in squads.iter().enumerate() {
        let SquadStart::Around { count, center } = each.start else { continue };
        let formation = Formation {
            navmesh,
            settings,
            center: on_mesh(squad, None, center)?,
            radius: each.settings.radius,
        };
        let units = places.iter().zip(squads).flat_map(|(spots, other)| {
            spots.iter().map(|spot| (spot.position, other.settings.radius))
        });
        let slots = formation.slots(count, units.chain(characters.iter().copied()));
        if slots.len() < count {
            return Err(Misplaced::NoRoom { squad, fits: slots.len() });
        }
        places[squad] = slots;
    }
    Ok(places)
}

/// Units less than half of the smaller radius into each other are left to step apart.
fn refuse_overlaps(squads: &[Squad], places: &[Vec<Spot>], height: f64) -> Result<(), Misplaced> {
    let side = 2.0 * squads.iter().map(|squad| squad.settings.radius).fold(1.0, f64::max);
    let mut cells: BTreeMap<[i64; 2], Vec<(usize, usize)>> = BTreeMap::new();
    for (squad, spots) in places.iter().enumerate() {
        for (ordinal, spot) in spots.iter().enumerate() {
            let [x, y] = (spot.position.truncate() / side).floor().as_i64vec2().to_array();
            let around =
                (0..9).filter_map(|index| cells.get(&[x + index % 3 - 1, y + index / 3 - 1]));
            for &other in around.flatten() {
                let offset = places[other.0][other.1].position - spot.position;
                let radii = [squad, other.0].map(|squad| squads[squad].settings.radius);
                let depth = radii[0] + radii[1] - offset.truncate().length();
                if depth > radii[0].min(radii[1]) / 2.0 && offset.z.abs() < height {
                    return Err(Misplaced::Inside { unit: (squad, ordinal), other, depth });
                }
            }
            cells.entry([x, y]).or_default().push((squad, ordinal));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_that_are_nearest_to_one_slot_keep_their_order() {
        let [units, slots] =
            [[10.0, -10.0, 0.0], [-300.0, 0.0, 300.0]].map(|all| all.map(|x| DVec3::X * x));
        assert_eq!(assign(&units, &slots), [2, 0, 1]);
    }

    #[test]
    fn a_block_that_is_moved_keeps_its_shape_at_any_size() {
        for side in [5, 40] {
            let units: Vec<_> = (0..side * side)
                .map(|index| {
                    DVec3::new(f64::from(index % side), f64::from(index / side), 0.0) * 130.0
                })
                .collect();
            let slots: Vec<_> =
                units.iter().rev().map(|unit| unit + DVec3::new(9000.0, 700.0, 0.0)).collect();
            assert!(assign(&units, &slots).into_iter().eq((0..units.len()).rev()));
        }
    }
}
