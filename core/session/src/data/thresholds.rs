//! What is normal in a game, learnt once from many playtests and kept in a file.

use crate::error::{Error, Result};
use crate::file::read_text;
use serde::{Deserialize, Serialize};
use std::path::Path;

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Thresholds {
    footwork_normal: u32,
    pub thresholds: Vec<Threshold>,
}

/// How large a measure gets in ordinary play, for a kind of actor in one state or in any.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    pub measure: String,
    pub kind: String,
    pub state: Option<String>,
    pub limit: f64,
}

impl Thresholds {
    pub fn new(thresholds: Vec<Threshold>) -> Self {
        Self { footwork_normal: VERSION, thresholds }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let refuse = |cause: String| Error::new(path.display(), cause);
        let read: Self = serde_json::from_str(&read_text(path)?)
            .map_err(|cause| refuse(format!("not a file from `check --save-normal`: {cause}")))?;
        match read.footwork_normal {
            VERSION => Ok(read),
            other => {
                Err(refuse(format!("its version is {other}, and this Footwork reads {VERSION}")))
            }
        }
    }
}
