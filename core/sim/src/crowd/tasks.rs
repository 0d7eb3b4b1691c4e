//! Each unit's queue of tasks: first in, first out.

use super::grid::COPIES_PER_TASK;
use super::unit::{Post, Progress};
use super::{
    Crowd, CrowdDecision, CrowdSettings, Decide, Ground, Route, Spot, TaskOutcome, Unit, UnitId,
    UnitState,
};
use crate::checksum::encode_fields;
use crate::setting::choice;
use glam::DVec3;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;

choice! {
    /// The tag that a unit wears for a task.
    pub enum TaskKind {
        Move = "move", "Move";
        Gather = "gather", "Gather";
    }
}

choice! {
    pub enum TaskStatus {
        Ready = "ready", "Ready";
        Running = "running", "Running";
        Finished = "finished", "Finished";
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Task {
    pub id: usize,
    pub order: usize,
    pub kind: TaskKind,
    /// The leg that it is on or begins with, and for gathering the way to the drop-off.
    pub leg: Leg,
    pub back: Option<Leg>,
    /// The seconds of work done at the resource.
    pub worked: f64,
}

encode_fields!(Task { id, order, kind, leg, back, worked });

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Leg {
    pub slot: DVec3,
    /// How far that is from a goal that is out of reach.
    pub short: Option<f64>,
}

encode_fields!(Leg { slot, short });

impl Unit {
    /// Makes its first task Ready, or works on it.
    #[inline]
    fn attend_to(&mut self, queue: &mut VecDeque<Task>, settings: &CrowdSettings, dt: f64) {
        if self.tag.is_none() {
            self.tag = queue.front().map(|task| task.kind);
            self.status = self.tag.map(|_| TaskStatus::Ready);
            if self.tag.is_some() {
                self.halt(UnitState::Waiting, settings.acceleration);
            }
        }
        if self.state == UnitState::Working
            && let Some(task) = queue.front_mut()
        {
            task.worked += dt;
            if task.worked >= settings.gather_seconds - 1e-9 {
                task.leg = task.back.take().unwrap_or(task.leg);
                (self.state, self.loaded) = (UnitState::Waiting, true);
            }
        }
    }

    /// Whether it has come to the end of its path, or gives up.
    #[inline]
    pub(super) fn is_due(&self, settings: &CrowdSettings) -> bool {
        self.state.is_on_path()
            && (self.progress.arrived || self.progress.stalled >= settings.give_up_seconds)
    }
}

impl Crowd {
    /// Makes first tasks Ready, and gives paths to as many units as the tick allows.
    pub(super) fn start_tasks(&mut self, ground: &Ground, dt: f64, decide: Decide) {
        let settings = ground.settings;
        let units = self.units.par_iter_mut().zip(&mut self.queues).enumerate();
        let wanting = units.with_min_len(COPIES_PER_TASK).filter_map(|(id, (unit, queue))| {
            unit.attend_to(queue, settings, dt);
            let again = unit.state.is_on_path() && unit.progress.replan.is_some();
            (again || unit.state == UnitState::Waiting).then_some((again, id))
        });
        let wanting: Vec<_> = wanting.collect();
        // First paths go before second ones.
        let ids = |again| wanting.iter().filter(move |each| each.0 == again).map(|each| each.1);
        let starting: Vec<_> =
            ids(false).chain(ids(true)).take(settings.paths_per_tick as usize).collect();
        let paths: Vec<_> =
            starting.par_iter().with_min_len(16).map(|&id| self.plan(id, ground)).collect();
        for (id, points) in starting.into_iter().zip(paths) {
            self.take_path(id, points, ground, decide);
        }
    }

    fn plan(&self, id: UnitId, ground: &Ground) -> Option<Vec<DVec3>> {
        let (from, navmesh) = (self.units[id].spot, ground.navmesh);
        let goal: Spot =
            navmesh.nearest(self.queues[id].front()?.leg.slot, Some(navmesh.island(from)))?;
        navmesh.path(from, goal)
    }

    fn take_path(
        &mut self,
        id: UnitId,
        points: Option<Vec<DVec3>>,
        ground: &Ground,
        decide: Decide,
    ) {
        let unit = &mut self.units[id];
        let (replan, is_new) = (unit.progress.replan.take(), unit.state == UnitState::Waiting);
        let (Some(points), Some(task)) = (points, self.queues[id].front()) else {
            if is_new {
                self.finish(id, TaskOutcome::Failed, ground, decide);
            }
            return;
        };
        let length = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let route = Route { task: task.id, order: task.order, points };
        (unit.waypoint, unit.last_point.0) = (1, None);
        if is_new {
            let mark = route.distance_left(unit.flat(), 1);
            unit.progress =
                Progress { mark, age: unit.progress.age, next_look: 0.25, ..Progress::default() };
            (unit.state, unit.status) = (UnitState::Moving, Some(TaskStatus::Running));
            decide(
                unit.squad,
                CrowdDecision::Planned { unit: id, task: task.id, length, short: task.leg.short },
            );
        } else if let Some(why) = replan {
            decide(unit.squad, CrowdDecision::Replanned { unit: id, why });
        }
        Arc::make_mut(&mut self.routes)[id] = Some(Arc::new(route));
    }

    pub(super) fn finish_tasks(&mut self, ground: &Ground, decide: Decide) {
        let mut due = std::mem::take(&mut self.scratch.due);
        due.sort_unstable();
        for id in due.drain(..) {
            let unit = &mut self.units[id];
            if !unit.is_due(ground.settings) {
                continue;
            }
            let Some(task) = self.queues[id].front() else { continue };
            if !unit.progress.arrived {
                self.finish(id, TaskOutcome::Failed, ground, decide);
                continue;
            }
            let end = self.routes[id].as_ref().and_then(|route| route.points.last());
            (unit.post, unit.state) =
                (Post::at(end.map_or(unit.flat(), |end| end.truncate())), UnitState::Working);
            match (task.leg.short, task.back) {
                (Some(_), _) => self.finish(id, TaskOutcome::Partial, ground, decide),
                (None, None) => self.finish(id, TaskOutcome::Arrived, ground, decide),
                (None, Some(_)) => Arc::make_mut(&mut self.routes)[id] = None,
            }
        }
        self.scratch.due = due;
    }

    /// Takes the tag off, and crosses the first task off the list.
    pub(super) fn finish(
        &mut self,
        id: UnitId,
        outcome: TaskOutcome,
        ground: &Ground,
        decide: Decide,
    ) {
        let Some(task) = self.queues[id].pop_front() else { return };
        let unit = &mut self.units[id];
        let (state, left) = match outcome {
            TaskOutcome::Arrived => (UnitState::Arrived, 0.0),
            TaskOutcome::Partial => (UnitState::Unreachable, task.leg.short.unwrap_or(0.0)),
            TaskOutcome::Failed => (UnitState::Failed, unit.spot.position.distance(task.leg.slot)),
            TaskOutcome::Cancelled => (UnitState::Idle, unit.spot.position.distance(task.leg.slot)),
        };
        unit.halt(state, ground.settings.acceleration);
        (unit.tag, unit.status, unit.loaded) = (None, Some(TaskStatus::Finished), false);
        let squad = unit.squad;
        Arc::make_mut(&mut self.routes)[id] = None;
        decide(squad, CrowdDecision::Finished { unit: id, task: task.id, outcome, left });
        self.close(task.order, squad);
    }
}
