//! How an order came out.

use crate::words::rounded;
use footwork_sim::crowd::{Member, SpawnFailure, SpawnStatus, TaskKind, TaskOutcome, UnitId};
use footwork_sim::{ActorId, Settings};
use glam::{DVec3, Vec3};
use std::sync::Arc;

/// What is kept of an order's frames.
#[derive(Clone, Debug, Default)]
pub struct OrderRun {
    pub outcome: OrderOutcome,
    /// In order of time. A large order keeps only some of its frames.
    pub moments: Vec<Moment>,
    pub(crate) episodes: Vec<UnitEpisode>,
    /// For the recorded run of a trace: why the model cannot play it.
    pub(crate) refusal: Option<String>,
}

/// An order's units in one frame.
#[derive(Clone, Debug)]
pub struct Moment {
    pub frame: usize,
    pub time: f64,
    /// One for each of the outcome's tasks.
    pub positions: Arc<[Vec3]>,
    /// How many of the tasks are over, and how many are held up.
    pub finished: usize,
    pub blocked: usize,
    /// Of those on their way, in cm/s.
    pub mean_speed: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OrderOutcome {
    pub tasks: Arc<[TaskResult]>,
    pub spawns: Arc<[SpawnResult]>,
    /// From the order until the last of it was over, or the run ended.
    pub seconds: f64,
    pub deepest_overlap: f64,
    /// On a trace, the largest flat distance between the model and the game.
    pub model_error: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TaskResult {
    pub unit: UnitId,
    pub member: Member,
    /// On a trace, whose task it is. Then `unit` and `member` only number the order's tasks.
    pub actor: Option<ActorId>,
    pub kind: TaskKind,
    /// The point that was ordered, and the unit's own place there.
    pub goal: DVec3,
    pub slot: DVec3,
    /// None while it is queued or running.
    pub outcome: Option<TaskOutcome>,
    /// As first planned; for gathering, of both legs. None if it never started. In a game, as walked.
    pub path_length: Option<f64>,
    /// The distance to a goal that it did not reach.
    pub left: f64,
    pub travelled: f64,
    pub replans: usize,
    pub start_frame: Option<usize>,
    pub end_frame: Option<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpawnResult {
    pub handle: usize,
    pub squad: usize,
    pub at: DVec3,
    /// Its last state, and the frame of that.
    pub status: SpawnStatus,
    pub frame: usize,
    pub tries: usize,
    pub unit: Option<UnitId>,
    pub failure: Option<SpawnFailure>,
}

impl TaskResult {
    pub(crate) fn new(
        unit: UnitId,
        member: Member,
        kind: TaskKind,
        goal: DVec3,
        slot: DVec3,
    ) -> Self {
        Self {
            unit,
            member,
            actor: None,
            kind,
            goal,
            slot,
            outcome: None,
            path_length: None,
            left: 0.0,
            travelled: 0.0,
            replans: 0,
            start_frame: None,
            end_frame: None,
        }
    }

    /// Of its unit or actor.
    pub fn name(&self, settings: &Settings) -> String {
        self.actor.map_or_else(
            || settings.unit_name(self.member),
            |actor| settings.actor_name(actor).into(),
        )
    }

    /// Its outcome's key, or `running`.
    pub fn verdict(&self) -> &'static str {
        self.outcome.map_or("running", TaskOutcome::key)
    }
}

impl OrderOutcome {
    pub fn count(&self, outcome: Option<TaskOutcome>) -> usize {
        self.tasks.iter().filter(|task| task.outcome == outcome).count()
    }

    pub fn spawned(&self, status: SpawnStatus) -> usize {
        self.spawns.iter().filter(|spawn| spawn.status == status).count()
    }

    /// The worst that any of its tasks or requests came to.
    pub fn verdict(&self) -> &'static str {
        let has = |outcome| self.count(outcome) > 0;
        if has(Some(TaskOutcome::Failed)) || self.spawned(SpawnStatus::Failed) > 0 {
            "failed"
        } else if has(Some(TaskOutcome::Partial)) {
            "partial"
        } else if has(None) || self.spawned(SpawnStatus::Succeeded) < self.spawns.len() {
            "running"
        } else if has(Some(TaskOutcome::Cancelled)) {
            "cancelled"
        } else if self.tasks.is_empty() {
            "spawned"
        } else {
            "arrived"
        }
    }

    /// Such as "11 of 12 arrived in 20.4 s".
    pub fn summary(&self) -> String {
        format!("{} in {} s", self.tally(None), rounded(self.seconds, 1))
    }

    /// Such as "11 of 12 arrived", of one squad or of all.
    pub fn tally(&self, squad: Option<usize>) -> String {
        let counts = |own| squad.is_none_or(|squad| squad == own);
        let tasks = self.tasks.iter().filter(|task| counts(task.member.squad));
        let spawns = self.spawns.iter().filter(|spawn| counts(spawn.squad));
        let arrived = tasks.clone().filter(|task| task.outcome == Some(TaskOutcome::Arrived));
        let spawned = spawns.clone().filter(|spawn| spawn.status == SpawnStatus::Succeeded);
        let (done, all, word) = match tasks.count() {
            0 => (spawned.count(), spawns.count(), "spawned"),
            all => (arrived.count(), all, "arrived"),
        };
        format!("{done} of {all} {word}")
    }
}

impl OrderRun {
    /// Where each task's unit is in a frame, between the moments that were kept.
    pub fn positions_at(&self, frame: usize) -> Vec<DVec3> {
        let next = self.moments.partition_point(|moment| moment.frame <= frame);
        let Some(before) = self.moments.get(next.saturating_sub(1)) else { return Vec::new() };
        let after = self.moments.get(next).unwrap_or(before);
        let share =
            frame.saturating_sub(before.frame) as f32 / (after.frame - before.frame).max(1) as f32;
        before
            .positions
            .iter()
            .zip(after.positions.iter())
            .map(|(a, b)| a.lerp(*b, share.min(1.0)).as_dvec3())
            .collect()
    }
}

/// A stretch of time in which one unit did badly.
#[derive(Clone, Debug)]
pub(crate) struct UnitEpisode {
    pub unit: UnitId,
    pub name: String,
    pub trouble: Trouble,
    /// Where and when it shows best.
    pub place: DVec3,
    pub frame: usize,
    pub frames: [usize; 2],
    /// Seconds held up, turns about the point, swings, or centimetres of overlap.
    pub size: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Trouble {
    HeldUp {
        by: Option<Blocker>,
        for_good: bool,
        at_goal: bool,
    },
    Orbit,
    /// Alone, it has no other unit or character to avoid.
    Jitter {
        is_alone: bool,
    },
    Overlap {
        with: UnitId,
    },
}

/// The body in a unit's way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blocker {
    Actor(ActorId),
    Standing(UnitId),
    /// One that wants to go the other way, or across.
    Oncoming(UnitId),
    /// One that wants to go the same way.
    Ahead(UnitId),
}
