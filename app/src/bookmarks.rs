//! Bookmarks are kept in a small file beside the session's, so that adding one never rewrites a
//! recording. Saving or clipping the session takes them inside.

use crate::output;
use footwork_session::{Bookmark, Error, Result, Session, read_text};
use std::path::{Path, PathBuf};

fn beside(session_file: &Path) -> PathBuf {
    session_file.with_added_extension("bookmarks.json")
}

/// Those beside `session_file`, if there are any, take the place of those in it.
pub(crate) fn load(session_file: &Path, session: &Session) -> Result<()> {
    let path = beside(session_file);
    if path.is_file() {
        let read = serde_json::from_str::<Vec<Bookmark>>(&read_text(&path)?);
        session.set_bookmarks(read.map_err(|cause| Error::reading(&path, cause))?);
    }
    Ok(())
}

#[expect(dead_code, reason = "the window has no bookmarks yet")]
pub(crate) fn store(session_file: &Path, session: &Session) -> Result<()> {
    let path = beside(session_file);
    let text = serde_json::to_vec_pretty(&session.bookmarks());
    output::write(&path, &text.map_err(|cause| Error::writing(&path, cause))?)
}
