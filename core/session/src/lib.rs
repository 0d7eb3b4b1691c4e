//! Footwork's files: scenarios and parameter files in, recordings out, and back again.
//!
//! ```
//! use footwork_session::{Scenario, verify};
//!
//! let text = "seconds = 1\n[actor.hero]\nposition = [0, 0, 0]\nvelocity = [100, 0, 0]";
//! let session = Scenario::parse("stroll.toml", text, &[])?.run(None)?;
//! assert!((session.frame(60)?.actors[0].position.x - 100.0).abs() < 0.01);
//! assert!(verify(&session)?.is_none());
//! # Ok::<(), footwork_session::Error>(())
//! ```

// From lowest to highest: a module imports only from the groups before its own.
pub mod escape;
mod limits;

mod data;
mod error;

mod file;

mod document;

mod assets;

mod settings;

mod recording;

mod session;

mod import;
mod simulation;

mod compare;
pub mod link;
mod project;
mod scenario;

mod asset_scenario;

pub use asset_scenario::{AssetScenario, Places};
pub use assets::buffer_files;
pub use assets::catalog::{Asset, AssetKind, Assets, Role};
pub use assets::clip::mannequin;
pub use compare::{
    AlignedComparison, Comparison, Difference, apart, compare, compare_aligned, counterpart, verify,
};
pub use data::{
    Activity, ActivityKind, BadStretch, Bookmark, Cell, CrowdFrame, FIELDS, Field, FieldKind,
    Frame, Gap, Header, Intent, Note, Observation, ObservedEvent, Pose, Quantity, Sample, Samples,
    SavedRule, Snapshot, Subject, Threshold, Thresholds, Timeline, TraversalCheck, UnitSample,
};
pub use document::{from_json, key, nearest, to_json};
pub use error::{Error, Result};
pub use file::{AtomicFile, claim_free_name, decode_text, read_text};
pub use project::Project;
pub use recording::is_recording;
pub use scenario::Scenario;
pub use session::{Replayed, Replayer, Session, excerpt, excerpt_while};
pub use settings::{
    Changes, FoundRig, Overlay, Starts, changes_between, changes_tree, is_parameter_file, lay_over,
    settings_tree, with_changes,
};
pub use simulation::{Simulation, replay, replay_while};

/// Sessions from a real game, from files or from the live link.
pub mod trace {
    pub use crate::data::{ActorSet, Engine, Given, TraceInfo};
    pub use crate::import::{
        ImportRequest, Imported, Importer, JsonLinesImporter, Line, MAX_LINE_BYTES, Origin,
        TraceRecorder, UnrealLog, has_word, import_lines, import_machines, importer_of, machine_of,
    };

    /// Tracks from CSV, as people save it.
    pub mod csv {
        pub use crate::assets::mesh::Up;
        pub use crate::import::{
            AngleUnit, Choice, Csv, CsvImporter, CsvOptions, Decimal, LengthUnit, PreviewRow,
            TimeUnit, Tracks, text_cell, value_heading,
        };
    }
}
