//! Units: they take tasks in order, follow paths over a navmesh, and avoid each other.
//!
//! A step is one pass per phase over flat arrays. The pass that moves the units reads only a
//! snapshot, and each unit writes only itself, so any number of threads gives the same bits.

mod avoidance;
mod command;
mod decision;
mod flat;
mod formation;
mod grid;
mod lanes;
mod movement;
mod navmesh;
mod near;
mod orders;
mod prefetch;
mod route;
mod selection;
mod settings;
mod spawner;
mod standing;
mod steering;
mod tasks;
mod traffic;
mod unit;

pub use command::{Command, Job, Ray, Who};
pub use decision::{CrowdDecision, Replan, SpawnFailure, SpawnStatus, TaskOutcome};
pub use formation::Misplaced;
pub(crate) use formation::muster;
pub use grid::GRID_CELL;
pub use navmesh::{Bake, BakeError, Navmesh, NavmeshData, Spot};
pub use route::Route;
pub use selection::ground_quad;
pub use settings::{CrowdSettings, Squad, SquadStart, UnitSettings};
pub use steering::{Inspection, Neighbour};
pub use tasks::{TaskKind, TaskStatus};
pub use unit::{Member, Unit, UnitState};

use crate::checksum::encode_fields;
use crate::level::Level;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use spawner::Spawner;
use std::collections::VecDeque;
use std::sync::Arc;
use tasks::Task;

/// An index into [`Crowd::units`]. Units are never removed.
pub type UnitId = usize;

/// A long frame moves the units in steps of at most this many seconds.
const MAX_STEP: f64 = 0.05;
/// The steps of a longer frame, such as a leap of a game's clock, are longer instead.
const MAX_STEPS: f64 = 4000.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Crowd {
    pub units: Vec<Unit>,
    /// These two go by unit too. They seldom change, so frames share them.
    pub roster: Arc<Vec<Member>>,
    pub routes: Arc<Vec<Option<Arc<Route>>>>,
    queues: Vec<VecDeque<Task>>,
    /// Each squad's units, by ordinal.
    squads: Vec<Vec<UnitId>>,
    spawner: Spawner,
    open: Vec<orders::OpenOrder>,
    next_task: usize,
    /// The checksum of the navmesh that the units stand on.
    navmesh: Option<u64>,
    #[serde(skip)]
    scratch: movement::Scratch,
}

encode_fields!(Crowd {
    units,
    roster,
    routes,
    queues,
    squads,
    spawner,
    open,
    next_task,
    navmesh,
    scratch
});

/// A character that blocks, as units see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Character {
    pub actor: usize,
    pub position: DVec3,
    pub velocity: DVec2,
    pub radius: f64,
}

/// All that the crowd reads during a step.
pub(crate) struct Ground<'a> {
    pub settings: &'a CrowdSettings,
    pub squads: &'a [Squad],
    pub navmesh: &'a Navmesh,
    pub level: &'a Level,
    pub characters: &'a [Character],
    /// The frame that the step leads to.
    pub frame: usize,
}

/// Takes a decision, with the squad that it is about.
pub(crate) type Decide<'a> = &'a mut dyn FnMut(usize, CrowdDecision);

impl Ground<'_> {
    #[inline]
    fn unit_settings(&self, squad: usize) -> UnitSettings {
        self.squads.get(squad).map_or_else(UnitSettings::default, |squad| squad.settings.clone())
    }
}

impl Crowd {
    /// Frame 0, from each squad's places.
    pub(crate) fn mustered(places: &[Vec<Spot>], navmesh: &Navmesh) -> Self {
        let mut crowd = Self { navmesh: Some(navmesh.checksum()), ..Self::default() };
        for (squad, spots) in places.iter().enumerate() {
            spots.iter().for_each(|&spot| _ = crowd.add(squad, spot));
        }
        crowd
    }

    pub(crate) fn fits(&self, squads: usize) -> bool {
        let count = self.units.len();
        [self.roster.len(), self.routes.len(), self.queues.len()] == [count; 3]
            && self.units.iter().all(|unit| unit.squad < squads)
            && self.squads.iter().flatten().all(|&unit| unit < count)
    }

    fn add(&mut self, squad: usize, spot: Spot) -> UnitId {
        let id = self.units.len();
        self.squads.resize(self.squads.len().max(squad + 1), Vec::new());
        Arc::make_mut(&mut self.roster).push(Member { squad, ordinal: self.squads[squad].len() });
        Arc::make_mut(&mut self.routes).push(None);
        self.squads[squad].push(id);
        self.units.push(Unit::standing_at(squad, spot));
        self.queues.push(VecDeque::new());
        id
    }

    /// Puts the units back on the navmesh, if that has been baked again.
    fn settle_on(&mut self, navmesh: &Navmesh) {
        if self.navmesh.replace(navmesh.checksum()) == Some(navmesh.checksum()) {
            return;
        }
        for unit in &mut self.units {
            if let Some(spot) = navmesh.nearest(unit.spot.position, None) {
                unit.spot = spot;
            }
        }
    }

    pub(crate) fn step<'c>(
        &mut self,
        ground: &Ground,
        commands: impl Iterator<Item = &'c Command>,
        dt: f64,
        decide: Decide,
    ) {
        self.settle_on(ground.navmesh);
        self.obey(ground, &commands.collect::<Vec<_>>(), decide);
        self.spawn(ground, dt, decide);
        self.start_tasks(ground, dt, decide);
        let steps = (dt / MAX_STEP - 1e-9).ceil().min(MAX_STEPS);
        for _ in 0..steps as usize {
            self.move_units(ground, dt / steps);
        }
        self.finish_tasks(ground, decide);
        self.end_orders(decide);
    }

    /// What would steer one unit in the next step.
    pub(crate) fn inspect(&self, ground: &Ground, id: UnitId, dt: f64) -> Option<Inspection> {
        self.try_step(ground, id, dt.min(MAX_STEP))
    }
}
