//! What passes between the game and the writer's thread.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::mem::take;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How long the writer rests between batches.
pub(crate) const TICK: Duration = Duration::from_millis(10);
/// Any more stay unanswered, which Footwork reports.
const MAX_SETS: usize = 64;

#[derive(Deserialize)]
pub(crate) struct Set {
    pub id: Value,
    pub values: Map<String, Value>,
}

#[derive(Default)]
struct State {
    bytes: Vec<u8>,
    sets: Vec<Set>,
    /// How many times the output has come back.
    connection: u64,
    is_down: bool,
    is_closed: bool,
    dropped_frames: u64,
    dropped_others: u64,
}

#[derive(Clone)]
pub(crate) struct Queue {
    max_bytes: usize,
    /// Never held across input, output or encoding.
    state: Arc<Mutex<State>>,
}

impl Queue {
    /// It starts up, so that the first frames wait for the output to open.
    pub(crate) fn new(max_bytes: usize) -> Self {
        Self { max_bytes, state: Arc::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// None while nothing is written. A new number is a listener that knows nothing yet.
    pub(crate) fn connection(&self) -> Option<u64> {
        let state = self.state();
        (!state.is_down).then_some(state.connection)
    }

    /// Returns whether there was room.
    pub(crate) fn push(&self, line: &impl Serialize) -> bool {
        let has_room = self.state().bytes.len() < self.max_bytes;
        match has_room {
            true => self.append(line),
            false => self.state().dropped_others += 1,
        }
        has_room
    }

    /// Frames leave half of the queue to the other lines, which cannot be interpolated.
    pub(crate) fn push_frame<T: Serialize>(&self, frame: impl FnOnce() -> T) {
        let has_room = self.state().bytes.len() < self.max_bytes / 2;
        match has_room {
            true => self.append(&frame()),
            false => self.state().dropped_frames += 1,
        }
    }

    fn append(&self, line: &impl Serialize) {
        // Only a map whose keys are not text fails to encode.
        let Ok(mut bytes) = serde_json::to_vec(line) else { return };
        bytes.push(b'\n');
        self.state().bytes.append(&mut bytes);
    }

    /// Whole lines to write, with a note of any that were dropped, and whether they are the last.
    pub(crate) fn take_batch(&self) -> (Vec<u8>, bool) {
        let mut state = self.state();
        let (mut bytes, is_last) = (take(&mut state.bytes), state.is_closed);
        let (frames, others) = (take(&mut state.dropped_frames), take(&mut state.dropped_others));
        drop(state);
        if frames + others > 0 {
            let text = format!("dropped {frames} frames and {others} other lines");
            log::warn!("Footwork's queue was full, and {text}");
            let note =
                json!({ "type": "log", "category": "Footwork", "level": "Warning", "text": text });
            bytes.extend(format!("{note}\n").bytes());
        }
        (bytes, is_last)
    }

    pub(crate) fn deliver(&self, set: Set) {
        let mut state = self.state();
        if state.sets.len() < MAX_SETS {
            state.sets.push(set);
        }
    }

    pub(crate) fn take_sets(&self) -> Vec<Set> {
        take(&mut self.state().sets)
    }

    pub(crate) fn go_down(&self) {
        self.state().is_down = true;
    }

    /// Forgets what was meant for the connection before, if there was one.
    pub(crate) fn come_up(&self) {
        let mut state = self.state();
        if state.is_down {
            let (connection, is_closed) = (state.connection + 1, state.is_closed);
            *state = State { connection, is_closed, ..State::default() };
        }
    }

    pub(crate) fn close(&self) {
        self.state().is_closed = true;
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.state().is_closed
    }
}
