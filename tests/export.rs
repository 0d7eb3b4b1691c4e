//! `footwork export` and `footwork check`, through the real binary.

#[path = "export/check.rs"]
mod check;
#[path = "export/checklist.rs"]
mod checklist;
#[path = "export/kv3.rs"]
mod kv3;
#[path = "export/parameters.rs"]
mod parameters;
mod support;
#[path = "export/unreal.rs"]
mod unreal;
