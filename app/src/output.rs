//! Writes finished files without harming others.

use footwork_session::{Error, Result};
use std::path::Path;

/// Refuses an output that is one of the inputs, by any path or link.
pub(crate) fn check_distinct<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    match inputs.into_iter().find(|input| same_file::is_same_file(input, output).unwrap_or(false)) {
        Some(input) => Err(Error::writing(output, format!("it is the input {}", input.display()))),
        None => Ok(()),
    }
}

/// Replaces the file in one step: if writing fails, an older file stays as it was.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, |draft| std::fs::write(draft, bytes).map_err(|cause| Error::writing(path, cause)))
}

/// As [`write`], for a file that `fill` writes at the path that it is given.
pub(crate) fn replace<T>(path: &Path, fill: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let failed = |cause: std::io::Error| Error::writing(path, cause);
    let old = std::fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe is written to, not replaced.
        return fill(path);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.into());
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Made as any new file is, so that it gets the usual permissions rather than private ones.
    let draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path));
    let draft = draft.map_err(failed)?.into_temp_path();
    let filled = fill(&draft)?;
    if let Some(old) = old {
        std::fs::set_permissions(&draft, old.permissions()).map_err(failed)?;
    }
    draft.persist(&path).map_err(|refused| failed(refused.error))?;
    Ok(filled)
}
