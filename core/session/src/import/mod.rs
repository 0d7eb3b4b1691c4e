//! Sessions from a real game.
//!
//! Each format is a folder with an [`Importer`]. It turns its input into records and hands them to a
//! [`TraceRecorder`], which records an ordinary session.

mod ahead;
mod axes;
mod csv;
mod dates;
mod importer;
mod inference;
mod json_lines;
mod lines;
mod options;
mod record;
mod recorder;
mod step_stats;
mod text;
mod unreal_log;

pub use axes::Origin;
pub use csv::{Csv, CsvImporter, PreviewRow, Tracks, text_cell, value_heading};
pub use importer::{ImportRequest, Imported, Importer};
pub(crate) use json_lines::greeting;
pub use json_lines::{JsonLinesImporter, import_lines, import_machines, machine_of};
pub(crate) use lines::LineReader;
pub use lines::{Line, MAX_LINE_BYTES};
pub use options::{AngleUnit, Choice, CsvOptions, Decimal, LengthUnit, TimeUnit};
pub(crate) use record::HeaderRecord;
pub use recorder::TraceRecorder;
pub(crate) use recorder::{Answer, FeedId, Output};
pub use text::has_word;
pub use unreal_log::UnrealLog;

use crate::recording::is_recording;
use std::path::Path;

/// The first that claims a file imports it.
const IMPORTERS: &[&dyn Importer] = &[
    // First, since it knows its files by their start, whatever they are named.
    &json_lines::JsonLinesImporter,
    &csv::CsvImporter,
    &unreal_log::UnrealLogImporter,
];

/// None for a recording, whatever it is named, and for a file of no known format.
pub fn importer_of(path: &Path) -> Option<&'static dyn Importer> {
    IMPORTERS.iter().copied().find(|importer| importer.claims(path)).filter(|_| !is_recording(path))
}
