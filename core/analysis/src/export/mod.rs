//! Settings on their way out: as parameter files, as a designer's checklist, and as an engine's text.

mod category;
mod checklist;
mod inches;
mod kv3;
mod literal;
mod names;
mod paste;
mod place;
mod property;
mod structs;

pub use category::Category;

use crate::base::Attempt;
use footwork_session::trace::TraceInfo;
use footwork_session::{
    Changes, Error, Result, Starts, changes_between, changes_tree, settings_tree,
};
use footwork_sim::Settings;

/// A session's settings, before and after the user's changes.
#[derive(Clone, Copy, Debug)]
pub struct Export<'a> {
    pub before: &'a Settings,
    pub after: &'a Settings,
    /// They tell which styles, moves and weapons are in use.
    pub attempts: &'a [Attempt],
    /// For a game's session, which may say where each key is set.
    pub trace: Option<&'a TraceInfo>,
    /// Leaves out the values that did not change.
    pub changed_only: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exported {
    pub text: String,
    /// What the text cannot say, or what deserves a look before it is used.
    pub notes: Vec<String>,
}

impl Export<'_> {
    /// A file that can be laid over a scenario again.
    pub fn parameters(&self, syntax: Syntax) -> Result<Exported> {
        let text = if self.changed_only {
            only(&changes_between(self.before, self.after), syntax)?
        } else {
            everything(self.after, syntax)?
        };
        Ok(Exported { text, notes: Vec::new() })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Toml,
    Json,
}

/// Every setting in force, without the level, the inputs or the starting positions.
pub fn everything(settings: &Settings, syntax: Syntax) -> Result<String> {
    write(&settings_tree(settings, Starts::LeftOut), syntax)
}

/// The changed values alone.
pub fn only(changes: &Changes, syntax: Syntax) -> Result<String> {
    write(&changes_tree(changes), syntax)
}

fn write(tree: &serde_json::Value, syntax: Syntax) -> Result<String> {
    match syntax {
        Syntax::Toml => toml::to_string(tree).map_err(|cause| Error::new("export", cause)),
        Syntax::Json => Ok(format!("{tree:#}\n")),
    }
}
