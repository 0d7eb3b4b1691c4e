//! What the window remembers between starts.

use crate::files::json::{read_json, set_aside};
use footwork_session::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const MOST_RECENT: usize = 10;
/// In percent.
pub(super) const SCALES: std::ops::RangeInclusive<u16> = 50..=250;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Theme {
    #[default]
    Dark,
    Light,
    System,
}

/// What a layout of the panels is made for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum System {
    #[default]
    Attack,
    Traversal,
    Crowd,
    Stride,
    Online,
    /// A trace of a game.
    Playtest,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    pub welcome_at_start: bool,
    /// In percent.
    pub scale: u16,
    pub theme: Theme,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    /// What the user last typed to start a game.
    pub game_command: String,
    /// Only the window reads them.
    pub layouts: BTreeMap<System, serde_json::Value>,
}

impl Default for Preferences {
    fn default() -> Self {
        let (theme, recent, game_command, layouts) = Default::default();
        Self { welcome_at_start: true, scale: 100, theme, recent, game_command, layouts }
    }
}

impl Preferences {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let read: Self = read_json(path)?.unwrap_or_default();
        if !SCALES.contains(&read.scale) {
            let (least, most) = SCALES.into_inner();
            return Err(set_aside(path, format!("scale: expected {least} to {most}")));
        }
        Ok(read)
    }

    pub(super) fn add_recent(&mut self, path: &Path) {
        // JSON cannot hold any other path.
        if path.to_str().is_some() {
            self.recent.retain(|known| known != path);
            self.recent.insert(0, path.into());
            self.recent.truncate(MOST_RECENT);
        }
    }
}
