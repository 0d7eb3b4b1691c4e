//! What a trace has told of itself.

use super::Engine;
use footwork_sim::ActorId;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// The optional parts of the format. What a trace does not give, Footwork has to infer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Given {
    /// `yaw`, `forward` or `rotation`.
    Facing,
    Velocity,
    Mode,
    /// An `actor` line's `radius`.
    Capsule,
    Team,
    Settings,
    Geometry,
    Attack,
    Hit,
    AttackEnd,
    Jump,
    Traversal,
    MoveTo,
    MontageTime,
    SteeringTarget,
    StopDistance,
    Joints,
    Values,
    Log,
    /// One that a later Footwork knows.
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TraceInfo {
    pub engine: Engine,
    pub given: BTreeSet<Given>,
    /// For a dotted key, the asset and property where the game sets it.
    pub sources: BTreeMap<String, String>,
    /// The names in the actors' `values` and `joints`.
    pub values: BTreeSet<String>,
    pub joints: BTreeSet<String>,
    /// The actors whose radius it gives, and those that some frame shows with no facing.
    pub sized: BTreeSet<ActorId>,
    pub unfaced: BTreeSet<ActorId>,
    /// The first frame after each restart of the game's clock.
    pub restarts: BTreeSet<usize>,
    /// How many lines could not be read.
    pub skipped_lines: usize,
    /// In a merged session, the same for each of the other machines.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub machines: BTreeMap<String, Arc<TraceInfo>>,
}

impl TraceInfo {
    pub fn gives(&self, part: Given) -> bool {
        self.given.contains(&part)
    }
}
