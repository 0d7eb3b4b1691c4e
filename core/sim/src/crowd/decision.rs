//! What the crowd decides. Recordings store these by their serde names.

use super::{TaskKind, UnitId};
use crate::setting::choice;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// All that is ordered in one frame is one order, whose number is that frame's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum CrowdDecision {
    /// A squad has its first task or spawn request of an order. `job` is none for a spawn.
    Began {
        order: usize,
        job: Option<TaskKind>,
    },
    /// The last of them is over.
    Ended {
        order: usize,
    },
    /// Tasks join the queues: one for each slot, numbered from `first_task`.
    Ordered {
        job: TaskKind,
        goal: DVec3,
        queue: bool,
        first_task: usize,
        slots: Vec<(UnitId, DVec3)>,
    },
    /// An order that named no unit that exists.
    NobodyOrdered,
    /// A leg of a task has its path. `short` is how far its end is from a goal that is out of reach.
    Planned {
        unit: UnitId,
        task: usize,
        length: f64,
        short: Option<f64>,
    },
    Replanned {
        unit: UnitId,
        why: Replan,
    },
    /// `left` is the distance to the goal of a task that did not arrive.
    Finished {
        unit: UnitId,
        task: usize,
        outcome: TaskOutcome,
        left: f64,
    },
    /// The whole selection, after a click or a drag.
    Selected {
        units: Vec<UnitId>,
        quad: Option<[DVec2; 4]>,
    },
    /// A spawn request changes state. `unit` is the one made.
    Spawn {
        handle: usize,
        order: usize,
        status: SpawnStatus,
        at: DVec3,
        unit: Option<UnitId>,
        failure: Option<SpawnFailure>,
    },
}

impl CrowdDecision {
    /// The unit that it is about, if it is about one alone.
    pub fn unit(&self) -> Option<UnitId> {
        match *self {
            Self::Planned { unit, .. }
            | Self::Replanned { unit, .. }
            | Self::Finished { unit, .. } => Some(unit),
            Self::Ordered { ref slots, .. } if slots.len() == 1 => Some(slots[0].0),
            Self::Spawn { unit, .. } => unit,
            _ => None,
        }
    }
}

choice! {
    #[derive(PartialOrd, Ord)]
    pub enum TaskOutcome {
        Arrived = "arrived", "arrived";
        /// It stopped at the reachable point nearest to its goal.
        Partial = "partial", "partial";
        Failed = "failed", "failed";
        Cancelled = "cancelled", "cancelled";
    }
}

choice! {
    pub enum Replan {
        OffPath = "off_path", "pushed off its path";
        NoProgress = "no_progress", "making no progress";
    }
}

choice! {
    pub enum SpawnStatus {
        Pending = "pending", "Pending";
        Processing = "processing", "Processing";
        Succeeded = "succeeded", "Succeeded";
        Failed = "failed", "Failed";
        RetryPending = "retry_pending", "RetryPending";
    }
}

choice! {
    pub enum SpawnFailure {
        Occupied = "spot_occupied", "another body is on the spot";
        OffNavmesh = "off_navmesh", "the spot is off the navmesh";
    }
}
