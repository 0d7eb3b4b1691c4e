//! What a game says that its actors did.

use crate::cast::Cast;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use serde_json::{Value, json};
use std::borrow::Cow;

/// Write this message in the frame in which an actor does something.
#[derive(Message, Clone, Debug)]
pub struct ActorEvent(pub Entity, pub Action);

/// The events of a trace. A target that is no [`Actor`](crate::Actor) is left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Action {
    /// An attack starts.
    Attack {
        /// The name of the move.
        name: Cow<'static, str>,
        /// Whom it is aimed at.
        target: Option<Entity>,
    },
    /// The attack hits this entity.
    Hit(Entity),
    /// The attack ends.
    AttackEnd {
        /// Whether something cut it short.
        interrupted: bool,
    },
    /// Jump is pressed.
    Jump,
    /// The actor is ordered to this place.
    MoveTo(Vec3),
    /// The game moves the body on purpose.
    Teleport,
    /// The game puts the body back at a start.
    Respawn,
}

impl ActorEvent {
    /// Its line, with its time in seconds. None if the entity is no actor.
    pub(crate) fn line(&self, cast: &Cast, time: f64) -> Option<Value> {
        let Self(actor, action) = self;
        let mut line = match action {
            Action::Attack { name, target } => {
                let target = target.and_then(|target| cast.name(target));
                json!({ "event": "attack", "move": name, "target": target })
            }
            Action::Hit(target) => json!({ "event": "hit", "target": cast.name(*target) }),
            Action::AttackEnd { interrupted } => {
                json!({ "event": "attack_end", "interrupted": interrupted })
            }
            Action::Jump => json!({ "event": "jump" }),
            Action::MoveTo(goal) => json!({ "event": "move_to", "goal": goal.to_array() }),
            Action::Teleport => json!({ "event": "teleport" }),
            Action::Respawn => json!({ "event": "respawn" }),
        };
        line["type"] = json!("event");
        line["actor"] = json!(cast.name(*actor)?);
        line["time"] = json!(time);
        Some(line)
    }
}
