//! Streams the lines of a file, and the records of its table.

use super::row_cells::{Batch, Cells};
use super::table::{Fault, Table, comment};
use crate::import::ahead::BATCH_BYTES;
use crate::import::lines::{Line, LineReader};
use crate::import::text::decoded;
use crate::limits::{COLUMNS, LINE_MIB};
use csv::{ReaderBuilder, StringRecord};
use memchr::{memchr, memchr2};
use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::Path;

pub(super) struct Lines {
    reader: LineReader<Box<dyn Read + Send>>,
    /// The rest of a line that had lone carriage returns in it.
    waiting: VecDeque<String>,
    number: usize,
}

impl Lines {
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let reader = LineReader::new(Box::new(decoded(path)?) as Box<dyn Read + Send>);
        Ok(Self { reader, waiting: VecDeque::new(), number: 0 })
    }

    /// Puts the next line in `text`, and returns its number.
    pub(super) fn next(&mut self, text: &mut String) -> Result<Option<usize>, Fault> {
        self.number += 1;
        let refuse = |cause: String| (self.number, cause);
        if let Some(waiting) = self.waiting.pop_front() {
            *text = waiting;
            return Ok(Some(self.number));
        }
        let line = match self
            .reader
            .next_raw_line()
            .map_err(|error| refuse(format!("cannot be read: {error}")))?
        {
            Line::End => return Ok(None),
            Line::TooLong => return Err(refuse(format!("the line is {}", LINE_MIB.exceeded()))),
            Line::Whole(bytes) => std::str::from_utf8(bytes).ok(),
        };
        // A game that crashed may leave zeros at the end, and DOS ends a file with Ctrl+Z.
        let line = line.map(|line| line.trim_end_matches(['\n', '\r', '\0', '\u{1a}']));
        let is_plain = line.is_some_and(|line| memchr2(0, b'\r', line.as_bytes()).is_none());
        let line = line.filter(|line| is_plain || !line.contains('\0'));
        let line = line.ok_or_else(|| refuse("not UTF-8 text; save the file as UTF-8".into()))?;
        let line = line.trim_start_matches('\u{feff}');
        text.clear();
        if is_plain {
            text.push_str(line);
        } else {
            let mut parts = line.split('\r');
            text.extend(parts.next());
            self.waiting.extend(parts.map(String::from));
        }
        if text.len() > COLUMNS.most {
            let cells = [',', ';', '\t'].map(|delimiter| text.split(delimiter).count());
            let most = cells.into_iter().fold(text.split_whitespace().count(), usize::max);
            COLUMNS.check(most).map_err(|cause| refuse(format!("the line is {cause}")))?;
        }
        Ok(Some(self.number))
    }
}

/// The file with every line that is no row left empty. It is read a line at a time.
struct Body<'a> {
    lines: Lines,
    table: &'a Table,
    line: io::Cursor<String>,
    number: usize,
    fault: Option<Fault>,
}

impl Body<'_> {
    /// Goes on to the next line, if there is one.
    fn advance(&mut self) -> Result<bool, Fault> {
        let text = self.line.get_mut();
        let Some(number) = self.lines.next(text)? else { return Ok(false) };
        let is_heading = self.table.heading.as_ref() == Some(text);
        if number < self.table.first_row || is_heading || comment(text).is_some() {
            text.clear();
        } else if self.table.delimiter == b' ' {
            *text = text.replace('\t', " ");
        }
        text.push('\n');
        self.line.set_position(0);
        self.number = number;
        Ok(true)
    }
}

impl Read for Body<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64 {
            self.advance().map_err(|fault| {
                self.fault = Some(fault);
                io::ErrorKind::InvalidData
            })?;
        }
        self.line.read(buffer)
    }
}

fn reader<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text)
}

fn tidy(raw: &StringRecord, delimiter: u8, cells: &mut Cells) {
    let kept = raw.iter().map(str::trim).filter(|cell| !(delimiter == b' ' && cell.is_empty()));
    // A quote after a space is not the csv crate's to take off.
    cells.set(kept.map(|c| c.strip_prefix('"').and_then(|c| c.strip_suffix('"')).unwrap_or(c)));
}

/// The cells of one line.
pub(super) fn split(line: &str, delimiter: u8) -> Cells {
    let line = if delimiter == b' ' { line.replace('\t', " ") } else { line.into() };
    let (mut raw, mut cells) = Default::default();
    if reader(line.as_bytes(), delimiter).read_record(&mut raw).is_ok() {
        tidy(&raw, delimiter, &mut cells);
    }
    cells
}

pub(super) struct Records<'a> {
    reader: csv::Reader<Body<'a>>,
    raw: StringRecord,
}

impl<'a> Records<'a> {
    pub(super) fn of(path: &Path, table: &'a Table) -> Result<Self, Fault> {
        let lines = Lines::of(path).map_err(|error| (1, format!("cannot be read: {error}")))?;
        let body = Body { lines, table, line: io::Cursor::default(), number: 0, fault: None };
        Ok(Self { reader: reader(body, table.delimiter), raw: StringRecord::new() })
    }

    /// The rows that are not empty, up to a fault.
    pub(super) fn batches(mut self) -> impl Iterator<Item = Result<Batch, Fault>> {
        let (mut cells, mut end) = (Cells::default(), None);
        std::iter::from_fn(move || {
            if let Some(fault) = &mut end {
                return Option::take(fault).map(Err);
            }
            let mut batch = Batch::default();
            while end.is_none() && batch.bytes() < BATCH_BYTES {
                match self.next(&mut cells) {
                    Ok(Some(line)) => batch.push(line, &cells),
                    ended => end = Some(ended.err()),
                }
            }
            Some(Ok(batch))
        })
    }

    /// Puts the next row that is not empty in `cells`, and returns the line that it ends on.
    fn next(&mut self, cells: &mut Cells) -> Result<Option<usize>, Fault> {
        while self.reader.get_mut().advance()? {
            let Body { line, table, .. } = self.reader.get_ref();
            match memchr(b'"', line.get_ref().as_bytes()) {
                None => cells.split(line.get_ref().trim_end_matches('\n'), table.delimiter),
                Some(_) => self.read_quoted(cells)?,
            }
            if cells.filled() > 0 {
                return Ok(Some(self.reader.get_ref().number));
            }
        }
        Ok(None)
    }

    /// The row that starts on this line, and may go on over more.
    fn read_quoted(&mut self, cells: &mut Cells) -> Result<(), Fault> {
        let read = self.reader.read_record(&mut self.raw);
        let body = self.reader.get_mut();
        let (line, table) = (body.number, body.table);
        read.map_err(|error| body.fault.take().unwrap_or((line, error.to_string())))?;
        let text = self.raw.as_slice();
        if text.ends_with('\n') || self.raw.len() < table.width && text.contains('\n') {
            let start = (line + usize::from(text.ends_with('\n')))
                .saturating_sub(text.matches('\n').count());
            return Err((start, "a quote opens here and is never closed".into()));
        }
        tidy(&self.raw, table.delimiter, cells);
        Ok(())
    }
}
