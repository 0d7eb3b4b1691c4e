//! Follows one order through its frames, and keeps only what judging and showing it needs.

use super::episode::{Overlaps, Tracker};
use crate::base::{Moment, OrderOutcome, OrderRun, SpawnResult, TaskResult, UnitEpisode};
use footwork_session::Frame;
use footwork_sim::crowd::{CrowdDecision, SpawnStatus, TaskOutcome, UnitState};
use footwork_sim::{ActorId, Settings};

/// Past this many positions, every other moment is dropped.
const MAX_POSITIONS: usize = 1_000_000;

pub(crate) struct Watch<'a> {
    order: usize,
    settings: &'a Settings,
    /// The times of the order and of the last frame.
    times: [f64; 2],
    /// Tasks are numbered in turn, so this one's number gives each one's place.
    first_task: Option<usize>,
    tasks: Vec<TaskResult>,
    trackers: Vec<Tracker>,
    spawns: Vec<SpawnResult>,
    /// How many squads have not finished it.
    open: usize,
    overlaps: Overlaps,
    episodes: Vec<UnitEpisode>,
    moments: Vec<Moment>,
    /// A moment is kept every this many frames, and the last.
    stride: usize,
    /// Whether some unit has been held up for longer than is allowed.
    pub has_stalled: bool,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(order: usize, settings: &'a Settings, time: f64) -> Self {
        Self {
            order,
            settings,
            times: [time; 2],
            first_task: None,
            tasks: Vec::new(),
            trackers: Vec::new(),
            spawns: Vec::new(),
            open: 0,
            overlaps: Overlaps::default(),
            episodes: Vec::new(),
            moments: Vec::new(),
            stride: 1,
            has_stalled: false,
        }
    }

    /// Takes a game's tasks, which no decision announces. It is over when each has ended.
    pub(crate) fn give(&mut self, tasks: Vec<TaskResult>) {
        self.trackers.resize_with(tasks.len(), Tracker::default);
        (self.first_task, self.open, self.tasks) = (Some(0), tasks.len(), tasks);
    }

    /// Ends a task, unless it is over.
    pub(crate) fn end(&mut self, index: usize, outcome: TaskOutcome, frame: usize) {
        if let Some(task) = self.tasks.get_mut(index).filter(|task| task.outcome.is_none()) {
            (task.outcome, task.end_frame) = (Some(outcome), Some(frame));
            self.open -= usize::from(task.actor.is_some());
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.open == 0
    }

    pub(crate) fn follow(&mut self, frame: &Frame) {
        self.times[1] = frame.time;
        for event in &frame.events {
            event.crowd().inspect(|decision| self.note(decision, event.actor, frame));
        }
        let first = self.first_task.unwrap_or(0);
        let (mut moving, mut speeds) = (Vec::new(), 0.0);
        for (index, (task, tracker)) in self.tasks.iter_mut().zip(&mut self.trackers).enumerate() {
            let route = frame.crowd.route(task.unit).filter(|route| {
                route.task == first + index && task.end_frame.is_none_or(|end| frame.number <= end)
            });
            match (frame.crowd.units.get(task.unit), route) {
                (Some(unit), Some(route)) => {
                    task.travelled += tracker.follow(
                        task.unit,
                        route,
                        (frame, self.settings),
                        &mut self.episodes,
                    );
                    speeds += unit.velocity().length();
                    self.has_stalled |= tracker.is_stalled();
                    moving.push(task.unit);
                }
                _ => tracker.rest(task.outcome, &mut self.episodes),
            }
        }
        self.overlaps.follow(&moving, frame, self.settings);
        if (frame.number - self.order).is_multiple_of(self.stride) || self.is_over() {
            let units = &frame.crowd.units;
            let position = |task: &TaskResult| {
                units.get(task.unit).map_or(task.slot, |unit| unit.position()).as_vec3()
            };
            self.moments.push(Moment {
                frame: frame.number,
                time: frame.time,
                positions: self.tasks.iter().map(position).collect(),
                finished: self.tasks.iter().filter(|task| task.outcome.is_some()).count(),
                blocked: moving
                    .iter()
                    .filter(|&&unit| units[unit].state != UnitState::Moving)
                    .count(),
                mean_speed: speeds / moving.len().max(1) as f64,
            });
        }
        if self.moments.len() * self.tasks.len() > MAX_POSITIONS && !self.is_over() {
            self.stride *= 2;
            self.moments.retain(|moment| (moment.frame - self.order).is_multiple_of(self.stride));
        }
    }

    fn note(&mut self, decision: &CrowdDecision, lane: ActorId, frame: &Frame) {
        let first = self.first_task;
        let own = |task: usize| task.checked_sub(first?);
        match *decision {
            CrowdDecision::Began { order, .. } if order == self.order => self.open += 1,
            CrowdDecision::Ended { order } if order == self.order => {
                self.open = self.open.saturating_sub(1)
            }
            CrowdDecision::Ordered { job, goal, first_task, ref slots, .. }
                if frame.number == self.order =>
            {
                self.first_task.get_or_insert(first_task);
                let known = slots
                    .iter()
                    .filter_map(|&(unit, slot)| Some((unit, slot, *frame.crowd.roster.get(unit)?)));
                self.tasks
                    .extend(known.map(|(unit, slot, member)| {
                        TaskResult::new(unit, member, job, goal, slot)
                    }));
                self.trackers.resize_with(self.tasks.len(), Tracker::default);
            }
            CrowdDecision::Planned { task, length, short, .. } => {
                if let Some(task) = own(task).and_then(|index| self.tasks.get_mut(index)) {
                    task.path_length = Some(task.path_length.unwrap_or(0.0) + length);
                    task.left = short.unwrap_or(0.0);
                    task.start_frame.get_or_insert(frame.number);
                }
            }
            CrowdDecision::Replanned { unit, .. } => {
                if let Some(task) =
                    frame.crowd.route(unit).and_then(|route| self.tasks.get_mut(own(route.task)?))
                {
                    task.replans += 1;
                }
            }
            CrowdDecision::Finished { task, outcome, left, .. } => {
                if let Some(index) = own(task).filter(|&index| index < self.tasks.len()) {
                    self.tasks[index].left = left;
                    self.end(index, outcome, frame.number);
                }
            }
            CrowdDecision::Spawn { handle, order, status, at, unit, failure }
                if order == self.order =>
            {
                let (squad, frame) = (self.settings.squad_of(lane).unwrap_or(0), frame.number);
                let new = SpawnResult { handle, squad, at, status, frame, tries: 0, unit, failure };
                match self.spawns.binary_search_by_key(&handle, |spawn| spawn.handle) {
                    Ok(index) => {
                        self.spawns[index] = SpawnResult {
                            tries: self.spawns[index].tries
                                + usize::from(status == SpawnStatus::Processing),
                            ..new
                        }
                    }
                    Err(index) => self.spawns.insert(index, new),
                }
            }
            _ => {}
        }
    }

    /// Without its episodes.
    pub(crate) fn so_far(&self) -> OrderRun {
        let (tasks, spawns) = (self.tasks[..].into(), self.spawns[..].into());
        let seconds = self.times[1] - self.times[0];
        let outcome = OrderOutcome { tasks, spawns, seconds, ..OrderOutcome::default() };
        OrderRun { outcome, moments: self.moments.clone(), ..OrderRun::default() }
    }

    pub(crate) fn finish(mut self) -> OrderRun {
        self.trackers.iter_mut().for_each(|tracker| tracker.rest(None, &mut self.episodes));
        let (deepest_overlap, overlaps) = self.overlaps.finish();
        self.episodes.extend(overlaps);
        for episode in &mut self.episodes {
            if let Some(task) = self.tasks.get(episode.unit).filter(|task| task.actor.is_some()) {
                episode.name = task.name(self.settings);
            }
        }
        let (tasks, spawns, seconds) =
            (self.tasks.into(), self.spawns.into(), self.times[1] - self.times[0]);
        OrderRun {
            outcome: OrderOutcome { tasks, spawns, seconds, deepest_overlap, model_error: None },
            moments: self.moments,
            episodes: self.episodes,
            refusal: None,
        }
    }
}
