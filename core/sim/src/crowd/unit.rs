//! One unit's state.

use super::route::LastPoint;
use super::traffic::Traffic;
use super::{Replan, Spot, TaskKind, TaskStatus};
use crate::checksum::encode_fields;
use crate::setting::choice;
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// A unit's name is its squad's, a dot and its ordinal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Member {
    pub squad: usize,
    pub ordinal: usize,
}

encode_fields!(Member { squad, ordinal });

choice! {
    /// What a unit does or, if it stands still, why.
    #[derive(Default, PartialOrd, Ord)]
    pub enum UnitState {
        #[default]
        Idle = "idle", "no task";
        Waiting = "waiting", "waiting for a path";
        Moving = "moving", "moving";
        Blocked = "blocked", "blocked";
        GivingWay = "giving_way", "giving way";
        Working = "working", "working";
        Arrived = "arrived", "arrived";
        Unreachable = "unreachable", "unreachable";
        Failed = "failed", "gave up";
    }
}

impl UnitState {
    pub fn is_on_path(self) -> bool {
        matches!(self, Self::Moving | Self::Blocked | Self::GivingWay)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub squad: usize,
    pub spot: Spot,
    pub velocity: DVec2,
    pub facing: DVec2,
    pub state: UnitState,
    /// The label of its first task, from when that is Ready until it is Finished.
    pub tag: Option<TaskKind>,
    pub status: Option<TaskStatus>,
    pub selected: bool,
    /// Whether it carries what it has gathered.
    pub loaded: bool,
    /// An index into its route's points.
    pub waypoint: usize,
    pub(super) progress: Progress,
    pub(super) post: Post,
    pub(super) claim: Claim,
    pub(super) traffic: Traffic,
    /// Where it wants to go, as a unit vector; zero while it stands.
    pub(super) heading: DVec2,
    /// How far it had to look for its neighbours, which is where the next search starts.
    pub(super) sight: f64,
    #[serde(skip)]
    pub(super) last_point: LastPoint,
}

encode_fields!(Unit {
    squad,
    spot,
    velocity,
    facing,
    state,
    tag,
    status,
    selected,
    loaded,
    waypoint,
    progress,
    post,
    claim,
    traffic,
    heading,
    sight,
    last_point
});

/// How a unit gets on along its path. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Progress {
    /// Since it last stood.
    pub age: f64,
    /// The distance left when it last came nearer, and the time since.
    pub mark: f64,
    pub stalled: f64,
    /// Until it next checks that it is on its path.
    pub next_look: f64,
    pub arrived: bool,
    pub replan: Option<Replan>,
}

encode_fields!(Progress { age, mark, stalled, next_look, arrived, replan });

/// Where a unit stands, and the ghost that gives way for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Post {
    pub at: DVec2,
    pub ghost: DVec2,
    pub ghost_velocity: DVec2,
    pub following: bool,
}

encode_fields!(Post { at, ghost, ghost_velocity, following });

/// Right of way. A held-up unit claims it, and those that make way pass its claim on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Claim {
    /// Whose it is, and through how many more units it may pass.
    pub owner: usize,
    pub reach: usize,
    /// Where the holder pushes.
    pub direction: DVec2,
    /// How long it lasts; 0 is no claim.
    pub seconds: f64,
    /// Whether the holder has left its own way for it.
    pub yields: bool,
}

encode_fields!(Claim { owner, reach, direction, seconds, yields });

impl Post {
    pub(super) fn at(at: DVec2) -> Self {
        Self { at, ghost: at, ghost_velocity: DVec2::ZERO, following: true }
    }
}

impl Unit {
    pub(super) fn standing_at(squad: usize, spot: Spot) -> Self {
        Self {
            squad,
            spot,
            facing: DVec2::X,
            post: Post::at(spot.position.truncate()),
            ..Self::default()
        }
    }

    pub(super) fn flat(&self) -> DVec2 {
        self.spot.position.truncate()
    }

    /// Takes up a post where it can brake to.
    pub(super) fn halt(&mut self, state: UnitState, acceleration: f64) {
        if self.state.is_on_path() {
            self.post = Post::at(
                self.flat() + self.velocity * self.velocity.length() / (2.0 * acceleration),
            );
        }
        self.state = state;
    }
}
