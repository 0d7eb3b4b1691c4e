//! The entity tree, which `docs/rerun.md` outlines. An actor's name is always one part of a path.

use rerun::{EntityPath, EntityPathPart};

fn path(parts: &[&str]) -> EntityPath {
    EntityPath::new(parts.iter().map(|&part| EntityPathPart::new(part)).collect())
}

/// Where Rerun looks for a recording's name.
pub(super) fn properties() -> EntityPath {
    EntityPath::properties()
}

pub(super) fn world() -> EntityPath {
    path(&["world"])
}

pub(super) fn level() -> EntityPath {
    path(&["world", "level"])
}

pub(super) fn layer(machine: Option<&str>, actor: &str, layer: &str) -> EntityPath {
    match machine {
        Some(machine) => path(&["world", "machines", machine, actor, layer]),
        None => path(&["world", "actors", actor, layer]),
    }
}

pub(super) fn machines() -> EntityPath {
    path(&["world", "machines"])
}

pub(super) fn trails(part: &str) -> EntityPath {
    path(&["world", "trails", part])
}

pub(super) fn finding_places() -> EntityPath {
    path(&["world", "findings"])
}

pub(super) fn lanes() -> EntityPath {
    path(&["lanes"])
}

pub(super) fn lane(actor: &str, name: &[&str]) -> EntityPath {
    path(&[&["lanes", actor], name].concat())
}

pub(super) fn plot(measure: &str) -> EntityPath {
    path(&["plots", measure])
}

pub(super) fn series(measure: &str, actor: &str, line: &[&str]) -> EntityPath {
    path(&[&["plots", measure, actor], line].concat())
}

pub(super) fn log() -> EntityPath {
    path(&["log"])
}

pub(super) fn machine_logs() -> EntityPath {
    path(&["log", "machines"])
}

pub(super) fn log_of(machine: Option<&str>, actor: Option<&str>) -> EntityPath {
    match (machine, actor) {
        (Some(machine), Some(actor)) => path(&["log", "machines", machine, actor]),
        (Some(machine), None) => path(&["log", "machines", machine]),
        (None, Some(actor)) => path(&["log", "actors", actor]),
        (None, None) => path(&["log", "session"]),
    }
}

pub(super) fn findings_log() -> EntityPath {
    path(&["log", "findings"])
}

pub(super) fn findings() -> EntityPath {
    path(&["findings"])
}
