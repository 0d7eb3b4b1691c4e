//! Footwork's model of character movement: a deterministic step with no files, clock or UI.
//!
//! [`Model::step`] takes a [`World`], the frame's `dt` and its [`Input`]s, and gives the next
//! world and the [`Event`]s that explain it. Units are centimetres, seconds and degrees; X is
//! forward, Y right and Z up.
//!
//! ```
//! use footwork_sim::{Action, Actor, Input, Model, Settings, level::{Level, Solid}};
//! use std::sync::Arc;
//!
//! let mut settings = Settings::default();
//! settings.actors.push(Actor::named("hero"));
//! let model = Model::new(Arc::new(settings), Arc::new(Level::new(vec![Solid::floor(6000.0)])));
//!
//! let mut world = model.start();
//! let run = Input { actor: 0, action: Action::Stick([1.0, 0.0].into()) };
//! model.step(&mut world, 0.5, &[run], &mut Vec::new());
//! assert!(world.actors[0].body.position.x > 100.0);
//! ```

pub mod attack;
pub mod body;
mod checksum;
pub mod clip;
pub mod crowd;
mod id;
pub mod level;
pub mod math;
pub mod montage;
pub mod setting;
pub mod stride;
pub mod traversal;
mod world;

pub use id::{ActorId, Name};
pub use world::{
    Action, Actor, ActorSettings, ActorState, Actors, Decision, Entry, Event, FindingLimits, Input,
    Model, Section, Settings, Start, World, network,
};

/// Rises whenever the same inputs may give other results, or the layout of [`World`] changes.
pub const MODEL_VERSION: u32 = 6;
