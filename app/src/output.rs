//! Writes finished files without harming others.

use footwork_session::{Draft, Error, Result};
use std::path::Path;

/// Refuses an output that is one of the inputs, by any path or link.
pub(crate) fn check_distinct<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    // Comparing opens both, which on a named pipe would wait for a writer.
    let mut files = inputs.into_iter().filter(|input| input.is_file() && output.is_file());
    match files.find(|input| same_file::is_same_file(input, output).unwrap_or(false)) {
        Some(input) => Err(Error::writing(output, format!("it is the input {}", input.display()))),
        None => Ok(()),
    }
}

/// Refuses an output that the shell has made standard input.
pub(crate) fn check_not_standard_input(output: &Path) -> Result<()> {
    use same_file::Handle;
    let is_it = |input| Handle::from_path(output).is_ok_and(|output| output == input);
    match output.is_file() && Handle::stdin().is_ok_and(is_it) {
        true => Err(Error::writing(output, "it is the input, on standard input")),
        false => Ok(()),
    }
}

/// Replaces the file in one step: if writing fails, an older file stays as it was.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Draft::replace(path, |draft| {
        std::fs::write(draft, bytes).map_err(|cause| Error::writing(path, cause))
    })
}
