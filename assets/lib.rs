//! The files that are built into Footwork. They are a crate so that the core crates can be packaged.

pub const STYLES: &str = include_str!("styles.toml");
/// The traversal montages and choosers.
pub const TRAVERSAL: &str = include_str!("traversal.toml");
pub const MANNEQUIN: &str = include_str!("mannequin.toml");
/// A scenario, and the OBJ mesh that it is played in.
pub const DEMO: &str = include_str!("demo.toml");
pub const ARENA: &[u8] = include_bytes!("levels/arena.obj");
