//! Settings as files that can be laid over a scenario again.

use footwork_session::{Changes, Error, Result, Starts, changes_tree, settings_tree};
use footwork_sim::Settings;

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
