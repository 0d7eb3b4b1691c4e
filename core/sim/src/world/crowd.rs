//! Where the crowd meets the rest of the world: its navmesh, its step, and the characters in its way.

use super::{Action, Decision, Event, Input, Model, Settings, World};
use crate::body::Obstacle;
use crate::crowd::{
    Bake, BakeError, Character, Crowd, Ground, Inspection, Misplaced, Navmesh, UnitId, muster,
};
use crate::level::{Capsule, Level};
use glam::DVec3;
use std::sync::{Arc, Mutex, PoisonError};

/// This many navmeshes are kept, so that a slider that moves to and fro does not bake each again.
const KEPT_NAVMESHES: usize = 8;

type Baked = Result<Arc<Navmesh>, BakeError>;

type Kept = (Arc<Level>, Bake, Baked);

/// The navmeshes that a model and its clones have baked, each with what it was baked from.
#[derive(Clone, Debug, Default)]
pub(super) struct Navmeshes(Arc<Mutex<Vec<Kept>>>);

impl Settings {
    /// None when there are no units.
    pub fn bake(&self) -> Option<Bake> {
        let largest = self.squads.iter().map(|squad| squad.settings.radius).reduce(f64::max)?;
        Some(Bake {
            radius: self.crowd.agent_radius.unwrap_or(largest),
            height: self.crowd.agent_height,
            step_height: self.locomotion.step_height,
            steepest_floor: self.locomotion.steepest_floor,
            cell_size: self.crowd.cell_size,
            max_edge_error: self.crowd.max_edge_error,
        })
    }
}

impl Model {
    /// Baked on first use. None when there are no units.
    pub fn navmesh(&self) -> Option<Baked> {
        self.kept_navmesh(|bake| bake.navmesh(&self.level).map(Arc::new))
    }

    /// Takes a navmesh that was baked for these settings and this level, as from a recording.
    pub fn keep_navmesh(&self, navmesh: Arc<Navmesh>) {
        drop(self.kept_navmesh(|_| Ok(navmesh)));
    }

    fn kept_navmesh(&self, make: impl FnOnce(&Bake) -> Baked) -> Option<Baked> {
        let bake = self.settings.bake()?;
        let mut kept = self.navmeshes.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((.., baked)) =
            kept.iter().find(|(level, other, _)| Arc::ptr_eq(level, &self.level) && *other == bake)
        {
            return Some(baked.clone());
        }
        // The first is the recorded one.
        if kept.len() >= KEPT_NAVMESHES {
            drop(kept.remove(1));
        }
        let baked = make(&bake);
        kept.push((self.level.clone(), bake, baked.clone()));
        Some(baked)
    }

    /// The units of frame 0; none without a navmesh.
    pub fn start_crowd(&self) -> Result<Crowd, Misplaced> {
        let Some(Ok(navmesh)) = self.navmesh() else { return Ok(Crowd::default()) };
        let Settings { actors, squads, crowd, .. } = &*self.settings;
        let characters: Vec<_> =
            actors.iter().map(|actor| (actor.start.position, actor.settings.radius)).collect();
        muster(squads, crowd, &navmesh, &characters)
            .map(|places| Crowd::mustered(&places, &navmesh))
    }

    /// The terms that would steer a unit in a step of `dt` from `world`.
    pub fn inspect_unit(&self, world: &World, unit: UnitId, dt: f64) -> Option<Inspection> {
        let (navmesh, characters) = (self.navmesh()?.ok()?, self.characters(world));
        world.crowd.inspect(&self.ground(&navmesh, &characters, world.frame + 1), unit, dt)
    }

    pub(super) fn step_crowd(
        &self,
        world: &mut World,
        dt: f64,
        inputs: &[Input],
        events: &mut Vec<Event>,
    ) {
        let Some(Ok(navmesh)) = self.navmesh() else { return };
        let characters = self.characters(world);
        let commands = inputs.iter().filter_map(|input| {
            if let Action::Crowd(command) = &input.action { Some(&**command) } else { None }
        });
        let mut decide = |squad, decision| {
            events.push(Event {
                actor: self.settings.squad_id(squad),
                decision: Decision::Crowd(decision),
            })
        };
        world.crowd.step(
            &self.ground(&navmesh, &characters, world.frame + 1),
            commands,
            dt,
            &mut decide,
        );
    }

    fn ground<'a>(
        &'a self,
        navmesh: &'a Navmesh,
        characters: &'a [Character],
        frame: usize,
    ) -> Ground<'a> {
        Ground {
            settings: &self.settings.crowd,
            squads: &self.settings.squads,
            navmesh,
            level: &self.level,
            characters,
            frame,
        }
    }

    fn characters(&self, world: &World) -> Vec<Character> {
        let all = world.actors.iter().zip(&self.settings.actors).enumerate();
        let blocking =
            all.filter(|(_, (state, actor))| state.alive && actor.settings.blocks_characters);
        let characters = blocking.map(|(actor, (state, own))| Character {
            actor,
            position: state.body.position,
            velocity: state.body.velocity.truncate(),
            radius: own.settings.radius,
        });
        characters.collect()
    }

    /// The units that a character at `feet` could run into within a step of `dt`.
    pub(super) fn units_around<'a>(
        &'a self,
        world: &'a World,
        feet: DVec3,
        dt: f64,
    ) -> impl Iterator<Item = Obstacle> + 'a {
        // No glide is faster than this many cm/s, nor any body wider than this many centimetres.
        let reach = 20_000.0 * dt + 1500.0;
        let near = world
            .crowd
            .units
            .iter()
            .filter(move |unit| unit.spot.position.distance_squared(feet) < reach * reach);
        near.filter_map(|unit| {
            let radius = self.settings.squads.get(unit.squad)?.settings.radius;
            let capsule = Capsule { radius, half_height: self.settings.crowd.agent_height / 2.0 };
            Some(Obstacle {
                actor: self.settings.squad_id(unit.squad),
                capsule,
                feet: unit.spot.position,
            })
        })
    }
}
