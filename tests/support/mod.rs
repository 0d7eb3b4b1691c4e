//! Runs the real binary in a scratch folder.
#![allow(dead_code, reason = "each test target uses its own share of these")]

use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A swing on the spot with a dummy 350 cm ahead: a gap of 282, and so a glide of 132.
pub(crate) const DUEL: &str = r#"seconds = 1.5

[montage.slash]
length = 1.2
window = [
  { kind = "approach", start = 0.1, end = 0.45 },
  { kind = "melee_trace", start = 0.45, end = 0.7 },
]

[move.slash]
montage = "slash"

[actor.hero]
position = [0, 0, 0]

[actor.dummy]
position = [350, 0, 0]
team = 1

[[input]]
at = 0
actor = "hero"
attack = "slash"
"#;

/// The duel with the dummy at 600 and Fixed Speed: 0.35 s at 600 cm/s covers 210 of 382 cm.
pub(crate) fn short_glide() -> String {
    DUEL.replace("350, 0, 0", "600, 0, 0") + "\n[style.default]\nspeed_limit = \"fixed_speed\"\n"
}

/// A file of the material that is kept beside the repository.
pub(crate) fn shared(path: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

pub(crate) struct Scratch(tempfile::TempDir);

#[derive(Debug)]
pub(crate) struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let scratch = Self::new();
        scratch.write(name, contents);
        scratch
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The names in the folder itself, hidden ones too, in order.
    pub(crate) fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_footwork"));
        command.args(args).current_dir(self.0.path());
        command
    }

    /// Runs `footwork` with the words of `line`.
    pub(crate) fn run(&self, line: &str) -> Ran {
        Ran::of(self.command(&line.split_whitespace().collect::<Vec<_>>()))
    }
}

impl Ran {
    pub(crate) fn of(mut command: Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub(crate) fn prints(self, part: &str) -> Self {
        assert!(self.out.contains(part), "no {part:?} in:\n{}", self.out);
        self
    }

    /// Exit status 2, with every one of `parts` in the message.
    #[track_caller]
    pub(crate) fn refuses(self, parts: &[&str]) {
        let Self { err, .. } = self.exits(2);
        for part in parts {
            assert!(err.contains(part), "no {part:?} in: {err}");
        }
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Json {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// The rows of CSV output, by column name.
    pub(crate) fn rows(&self) -> Vec<BTreeMap<String, String>> {
        csv::Reader::from_reader(self.out.as_bytes()).deserialize().map(Result::unwrap).collect()
    }
}

#[track_caller]
pub(crate) fn assert_near(found: impl ToString, expected: f64, within: f64) {
    let found: f64 = found.to_string().parse().unwrap();
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
