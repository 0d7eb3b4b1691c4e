//! JSON Lines, alone or merged with a server's trace.

use super::{choice, examine, file, reopened, seed};
use footwork_session::trace::{import_lines, import_machines};
use footwork_session::{Result, Session};
use std::sync::Arc;

const GAME: &str = include_str!("../seeds/game.jsonl");

pub fn seeds() -> Vec<Vec<u8>> {
    // Without `move_to` no navmesh is baked, which is many times faster.
    let plain = GAME.replace("move_to", "other");
    vec![seed(0, GAME), seed(0, &plain), seed(1, plain)]
}

pub(super) fn import(bytes: &[u8]) -> Result<Arc<Session>> {
    let (choice, bytes) = choice(bytes);
    let (_folder, path) = file("fuzz.jsonl", bytes);
    if choice % 2 == 0 {
        return Ok(import_lines(&path, &[], None)?.session);
    }
    let (_other, server) = file("server.jsonl", GAME.replace("owner", "server").as_bytes());
    Ok(import_machines(&[path, server], &[], None)?.session)
}

pub fn read(bytes: &[u8]) -> Result<()> {
    examine(&reopened(&*import(bytes)?))
}
