//! Text files as editors save them.

use crate::{Error, Result};
use encoding_rs::{Encoding, UTF_8};
use std::path::Path;

/// Reads UTF-8, or UTF-16 with a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|cause| Error::reading(path, cause))?;
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    let (text, malformed) = encoding.decode_without_bom_handling(&bytes[mark..]);
    match text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) {
        None => Ok(text.into_owned()),
        Some(at) => Err(Error::new(
            format!("{}:{}", path.display(), text[..at].matches('\n').count() + 1),
            format!("not {} text; save the file as UTF-8", encoding.name()),
        )),
    }
}
