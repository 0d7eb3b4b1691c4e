//! Unsaved tuning, kept on disk at each edit and restored when the same files are opened again.

use super::{Alert, Workbench};
use crate::preferences::{read_json, set_aside, write_json};
use footwork_session::{Changes, Error, Result, from_json, to_json};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(super) struct Drafts {
    /// Without one, nothing is kept.
    pub folder: Option<PathBuf>,
    /// The changes that need no writing.
    pub kept: Changes,
}

#[derive(Serialize, Deserialize)]
struct Draft {
    /// For whoever looks into the folder.
    of: String,
    changes: BTreeMap<String, serde_json::Value>,
}

/// FNV-1a, since the standard hasher may change between releases.
fn hash(text: &str) -> u64 {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

impl Workbench {
    /// The draft's file, and what it is of: the paths that were opened, or a sample's name.
    fn draft(&self) -> Option<(PathBuf, String)> {
        let folder = self.drafts.folder.as_ref()?;
        let mut paths: Vec<_> = self.source.paths.iter().map(|p| p.to_string_lossy()).collect();
        paths.sort();
        let of = if paths.is_empty() { self.session.name().into() } else { paths.join("\n") };
        Some((folder.join(format!("{:016x}.json", hash(&of))), of))
    }

    pub(super) fn keep_draft(&mut self) {
        if *self.tuning.changes() == self.drafts.kept {
            return;
        }
        let Some((file, of)) = self.draft() else { return };
        self.drafts.kept.clone_from(self.tuning.changes());
        let changes = self.drafts.kept.iter().map(|(key, value)| (key.clone(), to_json(value)));
        let result = match self.drafts.kept.is_empty() {
            true if !file.exists() => Ok(()),
            true => std::fs::remove_file(&file).map_err(|cause| Error::writing(&file, cause)),
            false => write_json(&file, &Draft { of, changes: changes.collect() }),
        };
        if let Err(error) = result {
            self.add_errors(vec![format!("Your changes are not being kept: {error}")]);
        }
    }

    pub(super) fn restore_draft(&mut self) {
        let restored = self.draft().map_or(Ok(()), |(file, _)| self.restore_from(&file));
        self.drafts.kept.clone_from(self.tuning.changes());
        if let Err(error) = restored {
            self.add_errors(vec![format!("Unsaved changes were not all restored: {error}")]);
            self.drafts.kept.clear();
        }
    }

    fn restore_from(&mut self, file: &Path) -> Result<()> {
        let Some(Draft { changes, .. }) = read_json(file)? else { return Ok(()) };
        let mut changes: Changes =
            changes.into_iter().map(|(key, json)| (key, from_json(&json))).collect();
        // What the command line sets wins.
        let given = self.tuning.changes().clone();
        changes.retain(|key, _| !given.contains_key(key));
        self.tuning.set_all(changes.clone());
        if let Some(refusal) = self.tuning.refusal().map(String::from) {
            // The file has changed since: take what it still accepts.
            changes.into_iter().for_each(|change| self.tuning.set_all([change].into()));
            return Err(set_aside(file, refusal));
        }
        if *self.tuning.changes() != given {
            let text = "Your unsaved changes from last time are back. Reset All drops them.";
            match &mut self.alert {
                Some(Alert::Error(shown) | Alert::Warning(shown)) => *shown += &format!("\n{text}"),
                none => *none = Some(Alert::Warning(text.into())),
            }
        }
        Ok(())
    }
}
