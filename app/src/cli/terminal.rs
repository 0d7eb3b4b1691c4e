//! What the commands print goes through here, so that no name or log line of a game can move the
//! cursor, reorder a line or start one.

use footwork_session::escape::{is_control, one_line, spelt_out};
use serde::Serializer;
use serde_json::Value as Json;
use std::fmt::{Arguments, Display};
use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

/// Standard output. Each `writeln!` is one line, with any empty ones before it. Plain bytes are a
/// document in a format with its own escapes, and are altered only on a terminal.
pub(super) struct Out {
    stream: BufWriter<Stdout>,
    is_terminal: bool,
}

impl Out {
    pub(super) fn new() -> Self {
        Self { stream: BufWriter::new(io::stdout()), is_terminal: io::stdout().is_terminal() }
    }
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.is_terminal {
            true => WithoutControls(&mut self.stream).write(bytes),
            false => self.stream.write(bytes),
        }
    }

    fn write_fmt(&mut self, text: Arguments) -> io::Result<()> {
        let text = text.to_string();
        let line = text.trim_start_matches('\n');
        let before = &text[..text.len() - line.len()];
        let (line, end) = line.strip_suffix('\n').map_or((line, ""), |line| (line, "\n"));
        write!(self.stream, "{before}{}{end}", one_line(line))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

/// Writes controls other than line feeds and tabs as JSON's escapes.
struct WithoutControls<'a>(&'a mut dyn Write);

impl Write for WithoutControls<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for chunk in bytes.utf8_chunks() {
            let text = spelt_out(chunk.valid(), |c| is_control(c) && !matches!(c, '\n' | '\t'));
            self.0.write_all(text.as_bytes())?;
            // Part of a character that the writer's buffer has split.
            self.0.write_all(chunk.invalid())?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Pretty JSON, with the controls escaped that serde leaves as they are.
pub(super) fn json(out: &mut dyn Write, value: &Json) -> io::Result<()> {
    serde_json::to_writer_pretty(WithoutControls(out), value)?;
    writeln!(out)
}

/// As [`json`], without holding the whole list.
pub(super) fn json_list(out: &mut dyn Write, items: impl Iterator<Item = Json>) -> io::Result<()> {
    serde_json::Serializer::pretty(WithoutControls(out)).collect_seq(items)?;
    writeln!(out)
}

/// A line on standard error. Unlike `eprintln!`, this does not panic when that is closed.
pub(super) fn say(line: impl Display) {
    writeln!(io::stderr(), "{}", one_line(&line.to_string())).ok();
}
