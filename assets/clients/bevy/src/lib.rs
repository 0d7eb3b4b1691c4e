//! Records how a Bevy game's characters move, for Footwork.
//!
//! ```no_run
//! use bevy_app::App;
//! use bevy_ecs::name::Name;
//! use bevy_footwork::{Actor, FootworkPlugin};
//!
//! let mut app = App::new();
//! app.add_plugins(FootworkPlugin::default());
//! app.world_mut().spawn((Name::new("hero"), Actor::default()));
//! ```

mod actor;
mod cast;
mod event;
mod file;
mod link;
mod queue;
mod record;
mod tuning;
mod writer;

pub use actor::Actor;
pub use event::{Action, ActorEvent};
pub use record::ServerTime;
pub use serde_json::Value;
pub use tuning::{OnSet, Tunable};
pub use writer::Output;

use bevy_app::{App, First, Last, Plugin};
use serde_json::json;

/// Records every [`Actor`] at the end of each frame.
pub struct FootworkPlugin {
    /// By default, only a build with debug assertions records.
    pub enabled: bool,
    /// Where the trace goes.
    pub output: Output,
    /// This machine's name in a network game. A client also needs [`ServerTime`].
    pub machine: Option<String>,
    /// The game sends [`Action::Hit`] for every hit, so an attack without one has missed.
    pub reports_hits: bool,
    /// How much may wait to be written. Frames are dropped from half of this on.
    pub queue_bytes: usize,
    /// The numbers that Footwork may change.
    pub tunables: Vec<Tunable>,
    /// Takes the keys that are not tunables. By default they are refused.
    pub on_set: OnSet,
}

impl Default for FootworkPlugin {
    fn default() -> Self {
        Self {
            enabled: cfg!(debug_assertions),
            output: Output::default(),
            machine: None,
            reports_hits: false,
            queue_bytes: 16 << 20,
            tunables: Vec::new(),
            on_set: |_, _, _| false,
        }
    }
}

impl Plugin for FootworkPlugin {
    fn build(&self, app: &mut App) {
        // The game's systems write these whether or not anything records.
        app.add_message::<ActorEvent>();
        if !self.enabled {
            return;
        }
        let mut header = json!({
            "type": "header", "version": 1, "engine": "bevy", "time_unit": "s",
            "reports_hits": self.reports_hits,
        });
        if let Some(machine) = &self.machine {
            header["machine"] = json!(machine);
        }
        match writer::Writer::start(self.output.clone(), format!("{header}\n"), self.queue_bytes) {
            Ok(writer) => {
                let mut tuner = tuning::Tuner::new(self, writer.queue.clone());
                app.insert_resource(writer)
                    .add_systems(First, move |world: &mut _| tuner.run(world))
                    .add_systems(Last, record::record);
            }
            Err(error) => log::error!("Footwork cannot start its thread: {error}"),
        }
    }
}
