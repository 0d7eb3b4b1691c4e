//! The text of a game's files, which come in whatever encoding its tools chose.

use crate::limits::FILE_MIB;
use crate::text::take_within;
use crate::{Error, Result};
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// UTF-16, with or without a byte order mark, comes out as UTF-8; all else as it is.
pub(super) fn decoded(path: &Path) -> io::Result<impl Read> {
    let mut file = BufReader::new(File::open(path)?);
    let encoding = match file.fill_buf()? {
        [1..=255, 0, _, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, ..] => Some(UTF_16BE),
        _ => None,
    };
    let mut builder = DecodeReaderBytesBuilder::new();
    Ok(builder
        .encoding(encoding)
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(file))
}

/// The first few lines of a file; empty if it cannot be read.
pub(super) fn start_of(path: &Path) -> String {
    let mut start = Vec::new();
    if path.is_file() {
        decoded(path).and_then(|text| text.take(1 << 16).read_to_end(&mut start)).ok();
    }
    String::from_utf8_lossy(&start).into()
}

/// With `\n` for every line end. What is not Unicode is Windows-1252, as Excel saves it.
pub(super) fn read_loosely(path: &Path) -> Result<String> {
    let read = decoded(path).and_then(|text| take_within(text, path.metadata()?.len(), FILE_MIB));
    let bytes = read.map_err(|cause| Error::reading(path, cause))?;
    let text = String::from_utf8(bytes)
        .unwrap_or_else(|error| WINDOWS_1252.decode(error.as_bytes()).0.into());
    // A game that crashed may leave zeros at the end, and DOS ends a file with Ctrl+Z.
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    if text.contains('\0') {
        return Err(Error::reading(path, "it is not text"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', ""))
}
