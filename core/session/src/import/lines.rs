//! Splits a stream into lines of bounded size.

use std::io::{self, BufRead, BufReader, Read};

/// A longer line is skipped without being kept in memory.
pub const MAX_LINE_BYTES: usize = crate::limits::LINE_MIB.bytes() as usize;

pub enum Line<'a> {
    /// Without its line end. The last line of a stream need not have one.
    Whole(&'a [u8]),
    TooLong,
    End,
}

impl Line<'_> {
    /// Its start, to end a message with.
    pub(crate) fn quoted(&self) -> String {
        let Self::Whole(bytes) = self else { return String::new() };
        format!(", in `{:.80}`", String::from_utf8_lossy(&bytes[..bytes.len().min(400)]))
    }
}

/// A read that times out loses nothing: the next call goes on with the same line.
pub(crate) struct LineReader<R> {
    reader: BufReader<R>,
    line: Vec<u8>,
    too_long: bool,
    /// Whether `line` was handed out, and is to be cleared.
    finished: bool,
}

impl<R: Read> LineReader<R> {
    pub(crate) fn new(reader: R) -> Self {
        Self {
            reader: BufReader::with_capacity(1 << 16, reader),
            line: Vec::new(),
            too_long: false,
            finished: false,
        }
    }

    pub(crate) fn source(&mut self) -> &mut R {
        self.reader.get_mut()
    }

    pub(crate) fn next_line(&mut self) -> io::Result<Line<'_>> {
        Ok(match self.next_raw_line()? {
            Line::Whole(line) => Line::Whole(line.trim_ascii_end()),
            other => other,
        })
    }

    /// With its line end, and any tabs before that.
    pub(super) fn next_raw_line(&mut self) -> io::Result<Line<'_>> {
        if std::mem::take(&mut self.finished) {
            self.line.clear();
            self.too_long = false;
        }
        loop {
            let buffer = match self.reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read?,
            };
            let end = memchr::memchr(b'\n', buffer);
            let taken = end.map_or(buffer.len(), |end| end + 1);
            self.too_long |= self.line.len() + end.unwrap_or(taken) > MAX_LINE_BYTES;
            if !self.too_long {
                self.line.extend_from_slice(&buffer[..taken]);
            }
            self.reader.consume(taken);
            if end.is_some() || taken == 0 {
                break;
            }
        }
        self.finished = true;
        Ok(match self.too_long {
            true => Line::TooLong,
            false if self.line.is_empty() => Line::End,
            false => Line::Whole(&self.line),
        })
    }
}
