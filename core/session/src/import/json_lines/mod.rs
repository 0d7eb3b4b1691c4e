//! JSON Lines, the format of `docs/your-game.md`: from a file, or line by line from the live link.

mod lenient;
mod machines;
mod parse;

pub use machines::{import_machines, machine_of};

use super::ahead::{BATCH_BYTES, for_each_ahead};
use super::importer::{ImportRequest, Imported, Importer};
use super::lines::{Line, LineReader};
use super::record::{HeaderRecord, Record, Unreadable};
use super::recorder::{Answer, FeedId, TraceRecorder};
use super::text::{decoded, has_extension, start_of};
use crate::error::{Error, Result};
use crate::session::Replayed;
use crate::settings::Overlay;
use serde_json::Value as Json;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

pub struct JsonLinesImporter;

impl Importer for JsonLinesImporter {
    fn extensions(&self) -> &'static [&'static str] {
        &["jsonl", "ndjson", "json"]
    }

    fn claims(&self, path: &Path) -> bool {
        has_extension(path, self.extensions()) || start_of(path).trim_start().starts_with('{')
    }

    fn import(&self, path: &Path, request: &ImportRequest) -> Result<Imported> {
        import_lines(path, request.overlays, request.output)
    }
}

impl TraceRecorder {
    /// Reads one line of JSON. An `applied` line is handed back, as its `id` and the refused keys.
    /// A bad line is counted and skipped; an error means that the import cannot go on.
    pub fn add_line(&mut self, number: usize, line: &Line) -> Result<Option<(Json, Vec<String>)>> {
        self.add_line_of(0, number, line)
    }

    pub(crate) fn add_line_of(
        &mut self,
        id: FeedId,
        number: usize,
        line: &Line,
    ) -> Result<Option<(Json, Vec<String>)>> {
        self.add_parsed(id, number, Record::of_line(line))
    }
}

impl Answer {
    /// Gives the result with its last line. Here a line that cannot be read is an error.
    pub(crate) fn add_line(&mut self, number: usize, line: &Line) -> Result<Option<Replayed>> {
        match Record::of_line(line) {
            Ok(Some(record)) => self.add(number, record),
            Ok(None) | Err(Unreadable::UnknownType(_)) => Ok(None),
            Err(Unreadable::Line(cause) | Unreadable::Header(cause)) => {
                Err(Error::new(format!("its answer:{number}"), format!("{cause}{}", line.quoted())))
            }
        }
    }
}

/// The header that a connection starts with; none for an empty line.
pub(crate) fn greeting(line: &Line) -> std::result::Result<Option<HeaderRecord>, String> {
    match Record::of_line(line) {
        Ok(None) => Ok(None),
        Ok(Some(Record::Header(header))) => Ok(Some(header)),
        Err(Unreadable::Header(cause)) => Err(format!("the header: {cause}")),
        _ => Err(r#"a game starts with a header: {"type":"header","version":1,"engine":"unreal"}"#
            .into()),
    }
}

/// Imports a JSON Lines file as it is read, into the recording `output` or else into memory.
pub fn import_lines(path: &Path, overlays: &[Overlay], output: Option<&Path>) -> Result<Imported> {
    let text = decoded(path).map_err(|cause| Error::reading(path, cause))?;
    let mut lines = LineReader::new(text);
    let mut recorder = TraceRecorder::new(&path.display().to_string(), overlays, output)?;
    let (mut number, mut has_ended) = (0, false);
    let batches = std::iter::from_fn(|| {
        let batch = (!has_ended).then(|| Batch::read(&mut lines))?;
        has_ended = batch.as_ref().map_or(true, |batch| batch.is_last);
        Some(batch.map(|batch| Parsed::new(batch, |batch| batch.records())))
    });
    for_each_ahead(batches, |parsed| {
        parsed.map_err(|cause| Error::reading(path, cause))?.with_dependent_mut(|_, records| {
            records.drain(..).try_for_each(|record| {
                number += 1;
                recorder.add_parsed(0, number, record).map(drop)
            })
        })
    })?;
    recorder.finish()
}

/// One for each line.
type Records<'a> = Vec<std::result::Result<Option<Record<'a>>, Unreadable>>;

self_cell::self_cell! {
    /// Records, with the text that they borrow from.
    struct Parsed {
        owner: Batch,
        #[not_covariant]
        dependent: Records,
    }
}

struct Batch {
    bytes: Vec<u8>,
    /// None for one that is too long.
    lines: Vec<Option<Range<usize>>>,
    is_last: bool,
}

impl Batch {
    fn read(reader: &mut LineReader<impl Read>) -> io::Result<Self> {
        let (mut bytes, mut lines, mut is_last) =
            (Vec::with_capacity(2 * BATCH_BYTES), Vec::new(), false);
        // Empty lines take room too.
        while !is_last && bytes.len() + 32 * lines.len() < BATCH_BYTES {
            match reader.next_line()? {
                Line::Whole(line) => {
                    lines.push(Some(bytes.len()..bytes.len() + line.len()));
                    bytes.extend_from_slice(line);
                }
                Line::TooLong => lines.push(None),
                Line::End => is_last = true,
            }
        }
        Ok(Self { bytes, lines, is_last })
    }

    fn records(&self) -> Records<'_> {
        let line = |place: Range<usize>| Line::Whole(&self.bytes[place]);
        let lines = self.lines.iter().map(|place| place.clone().map_or(Line::TooLong, line));
        lines.map(|line| Record::of_line(&line)).collect()
    }
}
