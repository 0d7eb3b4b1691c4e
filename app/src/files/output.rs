//! Which files an output may replace: only one of its own kind, and never an input or a live capture.

use super::samples;
use footwork_session::{Error, Overlay, Result, Session, is_recording};
use std::io::Read;
use std::path::Path;

pub(crate) const SCENARIO_HEADING: &str =
    "# Footwork saved this scenario, and replaces it only while this line stands.\n";

/// What Footwork writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Recording,
    Parameters,
    /// A built-in scenario, as long as nobody has edited it.
    Sample,
    /// One that was made from animations, as long as it keeps its first line.
    Scenario,
    Checklist,
    UnrealText,
    Kv3,
    Junit,
    Rerun,
    Png,
    Gif,
    Tracks,
    Parquet,
    Normal,
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Recording => "a recording",
            Self::Parameters => "a parameter file",
            Self::Sample => "an unchanged sample",
            Self::Scenario => "a scenario that Footwork saved",
            Self::Checklist => "a checklist from Footwork",
            Self::UnrealText => "text for Unreal",
            Self::Kv3 => "a KV3 file from Footwork",
            Self::Junit => "a JUnit report from Footwork",
            Self::Rerun => "a Rerun file",
            Self::Png => "a PNG picture",
            Self::Gif => "a GIF",
            Self::Tracks => "a table of tracks from Footwork",
            Self::Parquet => "a Parquet file",
            Self::Normal => "a file from --save-normal",
        }
    }

    /// `head` is the start of the file.
    fn fits(self, path: &Path, head: &[u8]) -> bool {
        let text = String::from_utf8_lossy(head);
        let second_line = text.lines().nth(1).unwrap_or_default();
        match self {
            Self::Recording => false,
            Self::Parameters => Overlay::read(path).is_ok_and(|file| file.holds_only_settings()),
            Self::Sample => samples::ALL.iter().any(|sample| sample.text == text),
            Self::Scenario => text.starts_with(SCENARIO_HEADING),
            Self::Checklist => text.starts_with("# Settings to change in "),
            Self::UnrealText => {
                let copied = text.strip_prefix('{').map(str::trim_start);
                copied.is_some_and(|rest| rest.starts_with("\"Tagged\""))
                    || (text.starts_with("; ") && second_line.starts_with('('))
            }
            Self::Kv3 => second_line.starts_with("// ") && second_line.contains("Stride Retarget"),
            Self::Junit => second_line.starts_with("<testsuites name=\"footwork"),
            Self::Rerun => head.starts_with(b"RRF"),
            Self::Png => head.starts_with(b"\x89PNG"),
            Self::Parquet => head.starts_with(b"PAR1"),
            Self::Normal => second_line.contains("\"footwork_normal\""),
            Self::Gif => head.starts_with(b"GIF8"),
            // A game's own log would name the actor, or start with a coordinate.
            Self::Tracks => {
                let columns = text.lines().next().and_then(|line| line.strip_prefix("frame,time,"));
                columns.is_some_and(|columns| columns.split(',').all(|name| name.contains(' ')))
            }
        }
    }
}

/// In bytes. Every sample is shorter.
const HEAD: u64 = 1 << 16;

/// Refuses to put a `kind` of file at `path` if something would be lost. `remedy` ends the message.
pub(crate) fn check_replaceable(path: &Path, kind: Kind, remedy: &str) -> Result<()> {
    if !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        return Ok(());
    }
    let mut head = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(HEAD).read_to_end(&mut head))
        .map_err(|cause| Error::reading(path, cause))?;
    let what = match is_recording(path).then(|| Session::open(path)) {
        Some(Ok(old)) if old.header().is_live_capture() => {
            "a live capture, which cannot be made again".into()
        }
        Some(Ok(_)) if kind == Kind::Recording => return Ok(()),
        Some(Ok(_)) => format!("a recording, not {}", kind.noun()),
        None if kind.fits(path, &head) => return Ok(()),
        _ => format!("there already, and is not {}", kind.noun()),
    };
    Err(Error::new(path.display(), format!("is not replaced: it is {what}; {remedy}")))
}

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
