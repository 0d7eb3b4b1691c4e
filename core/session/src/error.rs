//! The one error type: where, and why.

use std::fmt::Display;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

/// Input that was refused, or a file that could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct Error {
    place: String,
    cause: String,
    /// The table and the name, where a name that the settings lack is the cause.
    pub(crate) unknown: Option<(&'static str, String)>,
    unknown_key: Option<String>,
}

impl Error {
    /// `place` names the file or flag, with the line and key where there are any.
    pub fn new(place: impl Display, cause: impl Display) -> Self {
        Self {
            place: place.to_string(),
            cause: cause.to_string(),
            unknown: None,
            unknown_key: None,
        }
    }

    pub(crate) fn of_unknown_key(self, key: String) -> Self {
        Self { unknown_key: Some(key), ..self }
    }

    /// The dotted key, if all that is wrong is that there is no such setting.
    pub(crate) fn unknown_key(&self) -> Option<&str> {
        self.unknown_key.as_deref()
    }

    pub(crate) fn place(&self) -> &str {
        &self.place
    }

    /// For an error about a draft, which the user knows by the name of its target.
    pub(crate) fn renaming(self, draft: &Path, target: &Path) -> Self {
        let is_about_draft = self.place == draft.display().to_string();
        if is_about_draft { Self { place: target.display().to_string(), ..self } } else { self }
    }

    pub fn reading(path: &Path, cause: impl Display) -> Self {
        Self::new(path.display(), format!("cannot be read: {cause}"))
    }

    pub fn writing(path: &Path, cause: impl Display) -> Self {
        Self::new(path.display(), format!("cannot be written: {cause}"))
    }
}
