//! Attack steering: an attack takes a target, turns to it, closes the gap and stops short of it.

mod decision;
mod glide;
mod playback;
mod settings;
mod stop_distance;
mod swing;
mod target;

pub use decision::{
    AttackDecision, Candidate, Cut, Idle, NoTarget, PickedBy, Plan, Sighting, SpeedCap, Verdict,
};
pub use playback::{Attack, AttackState};
pub use settings::{Combat, Move, Steering, Style, Weapon};
pub use stop_distance::{StopDistances, StopSource};

use crate::ActorId;
use crate::body::{Controls, Mover};
use crate::level::Capsule;
use glam::{DVec2, DVec3};

/// Another character, as it stood when the step began.
#[derive(Clone, Debug)]
pub(crate) struct Other {
    pub actor: ActorId,
    pub position: DVec3,
    pub velocity: DVec3,
    pub capsule: Capsule,
    pub team: i32,
    pub alive: bool,
    pub targetable: bool,
}

impl Other {
    /// Where it is `elapsed` seconds into the step, if it keeps its velocity.
    fn flat_at(&self, elapsed: f64) -> DVec2 {
        (self.position + self.velocity * elapsed).truncate()
    }
}

/// All that one character's attack reads during a step.
pub(crate) struct Attacker<'a> {
    pub actor: ActorId,
    pub team: i32,
    /// Whether it has a Targeting component with a config.
    pub targeting: bool,
    pub controls: &'a Controls,
    pub combat: &'a Combat,
    pub style: &'a Style,
    pub weapon: Option<&'a Weapon>,
    /// Every character by id, this one included.
    pub everyone: &'a [Other],
    pub mover: &'a Mover<'a>,
}

impl Attacker<'_> {
    fn others(&self) -> impl Iterator<Item = &Other> {
        self.everyone.iter().filter(|other| other.actor != self.actor)
    }

    fn other(&self, actor: Option<ActorId>) -> Option<&Other> {
        self.everyone.get(actor?)
    }

    fn is_enemy(&self, other: &Other) -> bool {
        other.team != self.team
    }

    /// The distance between the centres when the two capsules touch.
    fn radii(&self, other: &Other) -> f64 {
        self.mover.capsule.radius + other.capsule.radius
    }
}
