//! What a trace has told of itself.

use super::{ActorSet, Engine};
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
    /// `state` lines, from which the game can replay.
    State,
    /// One that a later Footwork knows.
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TraceInfo {
    pub engine: Engine,
    /// The game's own name for its build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    /// The names of its levels, each from a frame on.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub levels: BTreeMap<usize, String>,
    pub given: BTreeSet<Given>,
    /// For a dotted key, the asset and property where the game sets it.
    pub sources: BTreeMap<String, String>,
    /// The keys of `settings` lines that are the game's own, which the model does not read.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub own_settings: BTreeSet<String>,
    /// The names in the actors' `values` and `joints`.
    pub values: BTreeSet<String>,
    pub joints: BTreeSet<String>,
    /// The actors whose radius it gives, and those that some frame shows with no facing.
    pub sized: ActorSet,
    pub unfaced: ActorSet,
    /// Those that pass through everything by design.
    #[serde(skip_serializing_if = "is_default")]
    pub intangible: ActorSet,
    /// The first frame after each restart of the game's clock.
    pub restarts: BTreeSet<usize>,
    /// For a 2D game that is seen from the side, the flat axis along which nothing moves: 0 is x.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth_axis: Option<usize>,
    /// How many events named an actor whose name others had too, and so were left out.
    #[serde(skip_serializing_if = "is_default")]
    pub ambiguous_events: usize,
    /// How many lines, or actors in a line, could not be read.
    pub skipped_lines: usize,
    /// In a merged session, the same for each of the other machines.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub machines: BTreeMap<String, Arc<TraceInfo>>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl TraceInfo {
    pub fn level_at(&self, frame: usize) -> Option<&str> {
        self.levels.range(..=frame).next_back().map(|(_, name)| &**name)
    }

    pub fn gives(&self, part: Given) -> bool {
        self.given.contains(&part)
    }

    /// Whether its jumps are attempts: it reports them, or it can be replayed and shows them.
    pub fn has_jumps(&self) -> bool {
        self.gives(Given::Jump) || self.gives(Given::State) && self.gives(Given::Mode)
    }

    /// Whether the actor's yaw is the game's own, and not worked out from its movement.
    pub fn faces(&self, actor: ActorId) -> bool {
        self.gives(Given::Facing) && !self.unfaced.contains(actor)
    }

    /// With only the actors that `old` does not list, for a recording that has `old` already.
    pub(crate) fn without_actors_of(&self, old: &Self) -> Self {
        let mut news = self.clone();
        news.combine_actors(old, ActorSet::remove);
        news
    }

    pub(crate) fn add_actors_of(&mut self, old: &Self) {
        self.combine_actors(old, ActorSet::add);
    }

    fn combine_actors(&mut self, other: &Self, combine: fn(&mut ActorSet, &ActorSet)) {
        combine(&mut self.sized, &other.sized);
        combine(&mut self.unfaced, &other.unfaced);
        combine(&mut self.intangible, &other.intangible);
        for (name, own) in &mut self.machines {
            if let Some(other) = other.machines.get(name) {
                Arc::make_mut(own).combine_actors(other, combine);
            }
        }
    }

    pub fn is_side_on(&self) -> bool {
        self.depth_axis.is_some()
    }
}
