//! What a session holds: frames, with their samples and events, and what is known of the whole.

mod actor_set;
mod bookmark;
mod crowd;
mod engine;
mod fields;
mod frame;
mod gap;
mod header;
mod intent;
mod observation;
mod pose;
mod quantity;
mod samples;
mod timeline;
mod trace_info;

pub use actor_set::ActorSet;
pub use bookmark::{BadStretch, Bookmark};
pub use crowd::{CrowdFrame, UnitSample};
pub use engine::Engine;
pub use fields::{Cell, FIELDS, Field};
pub(crate) use fields::{FieldKind, InCsv, MOVEMENT_FIELDS};
pub(crate) use frame::JOINT_STEPS;
pub use frame::{Frame, Note, Sample, Snapshot};
pub use gap::Gap;
pub(crate) use header::FORMAT_VERSION;
pub use header::Header;
pub use intent::{Intent, SavedRule};
pub use observation::{Observation, ObservedEvent, TraversalCheck};
pub(crate) use pose::PackedPostures;
pub use pose::Pose;
pub use quantity::{Quantity, Subject};
pub use samples::Samples;
pub(crate) use timeline::Mark;
pub use timeline::{Activity, ActivityKind, Timeline};
pub use trace_info::{Given, TraceInfo};
