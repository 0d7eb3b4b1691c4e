//! The spawner: a queue of requests, worked through within a time budget for each tick.

use super::formation::Formation;
use super::{Crowd, CrowdDecision, Decide, Ground, SpawnFailure, SpawnStatus, Spot, UnitId};
use crate::checksum::encode_fields;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Spawner {
    /// Fresh requests go before retries.
    pending: VecDeque<Request>,
    retrying: VecDeque<Request>,
    next_handle: usize,
}

encode_fields!(Spawner { pending, retrying, next_handle });

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Request {
    handle: usize,
    order: usize,
    squad: usize,
    at: DVec3,
    retries: usize,
    /// Seconds until it may be tried again.
    wait: f64,
}

encode_fields!(Request { handle, order, squad, at, retries, wait });

impl Request {
    fn tell(
        &self,
        status: SpawnStatus,
        unit: Option<UnitId>,
        failure: Option<SpawnFailure>,
        decide: Decide,
    ) {
        let Self { handle, order, squad, at, .. } = *self;
        decide(squad, CrowdDecision::Spawn { handle, order, status, at, unit, failure });
    }
}

impl Crowd {
    pub(super) fn request_spawns(
        &mut self,
        ground: &Ground,
        squad: usize,
        at: DVec3,
        count: usize,
        decide: Decide,
    ) {
        let (navmesh, settings) = (ground.navmesh, ground.settings);
        let center =
            navmesh.nearest(at, None).filter(|spot| count > 1 && spot.stands_for(at, settings));
        let slots = center.map_or(Vec::new(), |center| {
            Formation { navmesh, settings, center, radius: ground.unit_settings(squad).radius }
                .slots(count, self.bodies(ground))
        });
        for index in 0..count {
            let at = slots.get(index).map_or(at, |slot| slot.position);
            let request = Request {
                handle: self.spawner.next_handle,
                order: ground.frame,
                squad,
                at,
                retries: 0,
                wait: 0.0,
            };
            self.open(ground.frame, squad, None, decide);
            request.tell(SpawnStatus::Pending, None, None, decide);
            self.spawner.pending.push_back(request);
            self.spawner.next_handle += 1;
        }
    }

    /// The budget is charged from the cost of a spawn, never from a clock.
    pub(super) fn spawn(&mut self, ground: &Ground, dt: f64, decide: Decide) {
        let settings = ground.settings;
        self.spawner.retrying.iter_mut().for_each(|request| request.wait -= dt);
        let (mut again, mut done) = (Vec::new(), 0.0);
        while done == 0.0
            || (done + 1.0) * settings.spawn_cost_ms <= settings.spawn_budget_ms + 1e-9
        {
            let Spawner { pending, retrying, .. } = &mut self.spawner;
            let Some(request) = pending
                .pop_front()
                .or_else(|| retrying.pop_front_if(|request| request.wait <= 1e-9))
            else {
                break;
            };
            done += 1.0;
            request.tell(SpawnStatus::Processing, None, None, decide);
            match self.free_spot(ground, &request) {
                Ok(spot) => request.tell(
                    SpawnStatus::Succeeded,
                    Some(self.add(request.squad, spot)),
                    None,
                    decide,
                ),
                Err(failure @ SpawnFailure::Occupied)
                    if request.retries < settings.spawn_retries as usize =>
                {
                    request.tell(SpawnStatus::RetryPending, None, Some(failure), decide);
                    again.push(Request {
                        retries: request.retries + 1,
                        wait: settings.spawn_retry_seconds,
                        ..request
                    });
                    continue;
                }
                Err(failure) => request.tell(SpawnStatus::Failed, None, Some(failure), decide),
            }
            self.close(request.order, request.squad);
        }
        self.spawner.retrying.extend(again);
    }

    fn free_spot(&self, ground: &Ground, request: &Request) -> Result<Spot, SpawnFailure> {
        let spot = ground
            .navmesh
            .nearest(request.at, None)
            .filter(|spot| spot.stands_for(request.at, ground.settings));
        let (spot, own) =
            (spot.ok_or(SpawnFailure::OffNavmesh)?, ground.unit_settings(request.squad).radius);
        let mut offsets = self.bodies(ground).map(|(at, radius)| (at - spot.position, radius));
        match offsets.any(|(offset, radius)| {
            offset.truncate().length() < own + radius
                && offset.z.abs() < ground.settings.agent_height
        }) {
            true => Err(SpawnFailure::Occupied),
            false => Ok(spot),
        }
    }

    /// Every unit and character, with its radius.
    fn bodies(&self, ground: &Ground) -> impl Iterator<Item = (DVec3, f64)> + Clone {
        let units = self
            .units
            .iter()
            .map(|unit| (unit.spot.position, ground.unit_settings(unit.squad).radius));
        units
            .chain(ground.characters.iter().map(|character| (character.position, character.radius)))
    }
}
