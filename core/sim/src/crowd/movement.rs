//! Moves every unit by one step: in the order of the grid's cells, in batches, on all threads.

use super::grid::Grid;
use super::near::Search;
use super::prefetch::prefetch;
use super::steering::{Scene, UnitStep};
use super::{Crowd, Ground, Inspection, Unit, UnitId};
use crate::checksum::Encode;
use rayon::prelude::*;
use std::sync::{Mutex, PoisonError};

/// Fewer units than this are not worth another thread.
const UNITS_PER_TASK: usize = 256;
/// A large crowd is parted into this many tasks for each thread.
const TASKS_PER_THREAD: usize = 32;
/// Each stage runs for this many units before the next begins. One unit's step is a long chain of
/// square roots and divisions, and this lets the processor work on several chains at once.
const BATCH: usize = 16;

/// Memory that one step leaves to the next. It is no part of the state: a clone starts without it.
#[derive(Default)]
pub(super) struct Scratch {
    grid: Grid,
    /// Empty; it keeps the allocation of the list of units by place.
    by_place: Vec<usize>,
    /// The units whose leg may be over, in no order.
    pub due: Vec<UnitId>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Scratch {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Scratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Scratch")
    }
}

impl Encode for Scratch {
    fn encode(&self, _: &mut Vec<u8>) {}
}

/// An empty list in the allocation of another, whose items are of the same size.
fn recycle<A, B>(list: Vec<A>) -> Vec<B> {
    list.into_iter().map_while(|_| None).collect()
}

impl Crowd {
    pub(super) fn move_units(&mut self, ground: &Ground, dt: f64) {
        let Scratch { grid, by_place: spare, due } = &mut self.scratch;
        grid.fill(&self.units, ground);
        // A character's place stays empty.
        let mut by_place: Vec<Option<&mut Unit>> = recycle(std::mem::take(spare));
        by_place.resize_with(grid.agents.len(), || None);
        for (unit, &place) in self.units.iter_mut().zip(&grid.places) {
            by_place[place as usize] = Some(unit);
        }
        let (scene, due) = (Scene { ground, grid, routes: &self.routes, dt }, Mutex::new(due));
        // Left to itself, rayon makes a few long tasks, and one thread waits for the other's last.
        let size = by_place.len() / (TASKS_PER_THREAD * rayon::current_num_threads());
        let size = size.max(UNITS_PER_TASK);
        let tasks = by_place.par_chunks_mut(size).with_max_len(1);
        tasks.enumerate().for_each(|(task, units)| {
            let (mut turns, mut search) = (<[UnitStep; BATCH]>::default(), Search::new());
            for start in (0..units.len()).step_by(BATCH) {
                let (first, rest) = (task * size + start, &mut units[start..]);
                let (units, next) = rest.split_at_mut(BATCH.min(rest.len()));
                step_batch((units, next), first, (&mut turns, &mut search), &scene);
                for (unit, agent) in units.iter().zip(&scene.grid.agents[first..]) {
                    if unit.as_ref().is_some_and(|unit| unit.is_due(ground.settings)) {
                        due.lock().unwrap_or_else(PoisonError::into_inner).push(agent.id);
                    }
                }
            }
        });
        *spare = recycle(by_place);
    }

    /// What would steer one unit in a step of `dt`.
    pub(super) fn try_step(&self, ground: &Ground, id: UnitId, dt: f64) -> Option<Inspection> {
        let (mut unit, mut grid) = (*self.units.get(id)?, Grid::default());
        grid.fill(&self.units, ground);
        let (scene, mut turns) =
            (Scene { ground, grid: &grid, routes: &self.routes, dt }, [UnitStep::default()]);
        step_batch(
            (&mut [Some(&mut unit)], &[]),
            grid.places[id] as usize,
            (&mut turns, &mut Search::new()),
            &scene,
        );
        Some(turns[0].inspection(&unit, &scene))
    }
}

/// `units` are those from the place `first` on, and `next` those after them.
fn step_batch<'a>(
    (units, next): (&mut [Option<&mut Unit>], &[Option<&mut Unit>]),
    first: usize,
    (turns, search): (&mut [UnitStep<'a>], &mut Search),
    scene: &Scene<'a>,
) {
    macro_rules! stage {
        ($stage:ident) => {
            for (turn, unit) in turns.iter_mut().zip(units.iter_mut()) {
                if let Some(unit) = unit {
                    turn.$stage(unit, scene);
                }
            }
        };
    }
    for ((turn, unit), place) in turns.iter_mut().zip(units.iter()).zip(first..) {
        if let Some(unit) = unit {
            turn.begin(unit, place, scene);
        }
    }
    let mut next = next.iter().zip(&scene.grid.agents[first + units.len()..]);
    for (turn, unit) in turns.iter_mut().zip(units.iter_mut()) {
        // One at a time, since the processor can wait for only a few lines at once.
        if let Some((Some(unit), agent)) = next.next() {
            unit.prefetch();
            prefetch(&scene.routes[agent.id]);
        }
        if let Some(unit) = unit {
            turn.look(unit, search, scene);
        }
    }
    stage!(aim);
    stage!(watch_traffic);
    stage!(veer);
    stage!(avoid);
    stage!(accelerate);
    stage!(travel);
    stage!(end);
    stage!(face);
}
