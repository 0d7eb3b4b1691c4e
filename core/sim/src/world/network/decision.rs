//! What passes between the machines. Recordings store these by their serde names.

use super::Machine;
use crate::id::ActorId;
use crate::setting::choice;
use glam::DVec3;
use serde::{Deserialize, Serialize};

choice! {
    pub enum Message {
        Attack = "attack", "attack";
        Traversal = "traversal", "traversal";
        Correction = "correction", "correction";
        /// The packets of every frame: up with the owner's moves, and down with the server's state.
        Moves = "moves", "moves";
        Update = "update", "update";
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NetworkDecision {
    /// Moves and updates are reported only when they are lost, and then for the first actor.
    Sent {
        message: Message,
        to: Machine,
        /// How long it takes; none if it is lost.
        seconds: Option<f64>,
        /// How often it has been sent before.
        resent: usize,
    },
    /// A montage starts here because another machine started it, in `sent_frame`.
    Received {
        message: Message,
        from: Machine,
        sent_frame: usize,
        /// Beyond the link's plain delay.
        seconds_late: f64,
        /// How often it had to be sent again.
        resent: usize,
    },
    /// On the server: the target that the player reports has changed.
    TargetReported { target: Option<ActorId> },
    /// On the server: Make Room runs, and the owner's position is `distance` from its own.
    TookPosition { distance: f64 },
    /// The body is put where the server's word leads: on the owner by a correction, and for a copy
    /// when its montage ends.
    Corrected {
        from: DVec3,
        to: DVec3,
        /// The frame in which the server said so.
        sent_frame: usize,
        /// How far the smoothed mesh goes in this frame; none where it goes with the capsule.
        #[serde(default)]
        mesh_jump: Option<f64>,
    },
}
