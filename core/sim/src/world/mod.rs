//! The whole state, and the step that decides who moves each body.

mod actors;
mod crowd;
mod input;
pub mod network;
mod settings;
mod step;
mod stride;

pub use actors::Actors;
pub use input::{Action, Input};
pub use settings::{Actor, ActorSettings, Entry, FindingLimits, Section, Settings, Start};
pub use step::Model;

use crate::attack::{AttackDecision, AttackState};
use crate::body::{Body, Controls};
use crate::checksum::{checksum, encode_fields};
use crate::crowd::{Crowd, CrowdDecision};
use crate::id::ActorId;
use crate::stride::{StrideDecision, StrideState};
use crate::traversal::{TraversalDecision, TraversalState};
use network::{NetworkDecision, Remote};
use serde::{Deserialize, Serialize};

/// Everything that changes from frame to frame. A clone of it is a complete restart state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    /// How many steps have been taken.
    pub frame: usize,
    pub time: f64,
    pub actors: Vec<ActorState>,
    pub crowd: Crowd,
    /// With a network, this world is the owner's, and these are the other machines.
    pub remote: Option<Box<Remote>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActorState {
    pub body: Body,
    pub controls: Controls,
    pub alive: bool,
    pub attack: AttackState,
    pub traversal: TraversalState,
    pub stride: StrideState,
    /// From the capsule to the mesh of a remote copy, while a correction is smoothed.
    pub mesh_offset: glam::DVec3,
}

encode_fields!(World { frame, time, actors, crowd, remote });
encode_fields!(ActorState { body, controls, alive, attack, traversal, stride, mesh_offset });

impl World {
    /// False when a step with no inputs surely begins no attempt.
    pub fn may_begin_attempt(&self) -> bool {
        self.actors.iter().any(|state| {
            state.controls.jump || state.attack.has_queued() || state.stride.is_between_stretches()
        })
    }

    /// Equal for equal states, on any machine.
    pub fn checksum(&self) -> u64 {
        checksum(self)
    }
}

/// Something that the model decided about an actor during a step.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub actor: ActorId,
    pub decision: Decision,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    Attack(AttackDecision),
    Traversal(TraversalDecision),
    Crowd(CrowdDecision),
    Stride(StrideDecision),
    Network(NetworkDecision),
}

impl Event {
    pub fn attack(&self) -> Option<&AttackDecision> {
        match &self.decision {
            Decision::Attack(decision) => Some(decision),
            _ => None,
        }
    }

    pub fn traversal(&self) -> Option<&TraversalDecision> {
        match &self.decision {
            Decision::Traversal(decision) => Some(decision),
            _ => None,
        }
    }

    pub fn crowd(&self) -> Option<&CrowdDecision> {
        match &self.decision {
            Decision::Crowd(decision) => Some(decision),
            _ => None,
        }
    }

    pub fn stride(&self) -> Option<&StrideDecision> {
        match &self.decision {
            Decision::Stride(decision) => Some(decision),
            _ => None,
        }
    }

    pub fn network(&self) -> Option<&NetworkDecision> {
        match &self.decision {
            Decision::Network(decision) => Some(decision),
            _ => None,
        }
    }

    /// Whether an attempt begins with it.
    pub fn begins_attempt(&self) -> bool {
        matches!(
            self.decision,
            Decision::Attack(AttackDecision::Started { .. })
                | Decision::Traversal(TraversalDecision::Began { .. })
                | Decision::Crowd(CrowdDecision::Began { .. })
                | Decision::Stride(StrideDecision::Began)
        )
    }
}
