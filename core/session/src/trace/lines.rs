//! Splits a stream into lines of bounded size, and imports a file of them.

use super::text::{decoded, start_of};
use super::{Imported, Importer};
use crate::{Error, Overlay, Result};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// A longer line is skipped without being kept in memory.
pub const MAX_LINE_BYTES: usize = 16 << 20;

pub enum Line<'a> {
    /// Without its line end. The last line of a stream need not have one.
    Whole(&'a [u8]),
    TooLong,
    End,
}

/// A read that times out loses nothing: the next call goes on with the same line.
pub struct LineReader<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    too_long: bool,
    /// Whether `line` was handed out, and is to be cleared.
    finished: bool,
}

impl<R: Read> LineReader<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader: BufReader::with_capacity(1 << 16, reader),
            line: Vec::new(),
            too_long: false,
            finished: false,
        }
    }

    pub fn next_line(&mut self) -> io::Result<Line<'_>> {
        if std::mem::take(&mut self.finished) {
            self.line.clear();
            self.too_long = false;
        }
        loop {
            let room = (MAX_LINE_BYTES + 1 - self.line.len()) as u64;
            let read = (&mut self.reader).take(room).read_until(b'\n', &mut self.line)?;
            if read == 0 || self.line.ends_with(b"\n") {
                break;
            }
            if self.line.len() > MAX_LINE_BYTES {
                self.line.clear();
                self.too_long = true;
            }
        }
        self.finished = true;
        Ok(match self.too_long {
            true => Line::TooLong,
            false if self.line.is_empty() => Line::End,
            false => Line::Whole(self.line.trim_ascii_end()),
        })
    }
}

/// Whether the file's first line starts a JSON object.
pub fn starts_as_json(path: &Path) -> bool {
    start_of(path).trim_start().starts_with('{')
}

/// Imports a JSON Lines file as it is read, into the recording `output` or else into memory.
pub fn import_lines(path: &Path, overlays: &[Overlay], output: Option<&Path>) -> Result<Imported> {
    let text = decoded(path).map_err(|cause| Error::reading(path, cause))?;
    let mut lines = LineReader::new(text);
    let mut importer = Importer::new(&path.display().to_string(), overlays, output)?;
    for number in 1.. {
        match lines.next_line().map_err(|cause| Error::reading(path, cause))? {
            Line::End => break,
            line => importer.add_line(number, &line)?,
        };
    }
    importer.finish()
}
