//! Moves every unit by one step: in the order of the grid's cells, in batches, on all threads.

use super::grid::Grid;
use super::near::Search;
use super::steering::{Scene, UnitStep};
use super::{Crowd, Ground, Inspection, Unit, UnitId};
use crate::checksum::Encode;
use rayon::prelude::*;
use std::sync::{Mutex, PoisonError};

/// Fewer units than this are not worth another thread.
const UNITS_PER_TASK: usize = 256;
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
        by_place.par_chunks_mut(UNITS_PER_TASK).enumerate().for_each(|(task, units)| {
            let (mut turns, mut search) = (<[UnitStep; BATCH]>::default(), Search::new());
            for (batch, units) in units.chunks_mut(BATCH).enumerate() {
                let first = task * UNITS_PER_TASK + batch * BATCH;
                step_batch(units, first, (&mut turns, &mut search), &scene);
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
            &mut [Some(&mut unit)],
            grid.places[id] as usize,
            (&mut turns, &mut Search::new()),
            &scene,
        );
        Some(turns[0].inspection(&unit, &scene))
    }
}

/// `units` are those from the place `first` on.
fn step_batch<'a>(
    units: &mut [Option<&mut Unit>],
    first: usize,
    (turns, search): (&mut [UnitStep<'a>], &mut Search),
    scene: &Scene<'a>,
) {
    macro_rules! stage {
        ($stage:ident $(, $more:expr)?) => {
            for (turn, unit) in turns.iter_mut().zip(units.iter_mut()) {
                if let Some(unit) = unit {
                    turn.$stage(unit, $($more,)? scene);
                }
            }
        };
    }
    for ((turn, unit), place) in turns.iter_mut().zip(units.iter()).zip(first..) {
        if let Some(unit) = unit {
            turn.begin(unit, place, scene);
        }
    }
    stage!(look, search);
    stage!(aim);
    stage!(watch_traffic);
    stage!(veer);
    stage!(avoid);
    stage!(accelerate);
    stage!(travel);
    stage!(end);
}
