//! Replaces a file in one step, so that a failure leaves the older one as it was.

use crate::{Error, Result};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::TempPath;

/// The files of all drafts, for a program that must end without unwinding.
static OPEN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn open_drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A new file beside the one that it is to replace. Dropped, it is removed.
#[derive(Debug)]
pub struct Draft {
    /// As the user named it, and with links followed.
    named: PathBuf,
    target: PathBuf,
    /// None for a device or a pipe, which is written to and not replaced.
    beside: Option<TempPath>,
}

impl Draft {
    pub fn of(path: &Path) -> Result<Self> {
        let failed = |cause: std::io::Error| Error::writing(path, cause);
        let old = std::fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self { named: path.into(), target: path.into(), beside: None });
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let mut open = open_drafts();
        // Made as any new file is, so that it gets the usual permissions rather than private ones.
        let made = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |path| File::create_new(path));
        let beside = made.map_err(failed)?.into_temp_path();
        if let Some(old) = old {
            if old.permissions().readonly() {
                return Err(Error::writing(path, "it is read-only"));
            }
            std::fs::set_permissions(&beside, old.permissions()).map_err(failed)?;
        }
        open.push(beside.to_path_buf());
        Ok(Self { named: path.into(), target, beside: Some(beside) })
    }

    /// Where to write.
    pub fn path(&self) -> &Path {
        self.beside.as_deref().unwrap_or(&self.target)
    }

    /// Fills the file at the path that `fill` is given, and only then puts it at `path`.
    pub fn replace<T>(path: &Path, fill: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let draft = Self::of(path)?;
        let filled = fill(draft.path()).map_err(|error| error.renaming(draft.path(), path))?;
        draft.persist().map(|()| filled)
    }

    pub fn persist(mut self) -> Result<()> {
        let Some(beside) = self.beside.take() else { return Ok(()) };
        let mut open = open_drafts();
        open.retain(|path| **path != *beside);
        beside.persist(&self.target).map_err(|refused| Error::writing(&self.named, refused.error))
    }

    /// Removes every draft, just before the program ends. A thread that then touches one waits forever.
    pub fn abandon_all() {
        let open = open_drafts();
        for path in open.iter() {
            std::fs::remove_file(path).ok();
        }
        std::mem::forget(open);
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if let Some(beside) = self.beside.take() {
            let mut open = open_drafts();
            open.retain(|path| **path != *beside);
            drop(beside);
        }
    }
}
