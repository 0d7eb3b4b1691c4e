//! Sends a session to Rerun. No other module talks to the `rerun` crate.

mod blueprint;
mod entity;
mod feed;
mod feet;
mod findings;
mod focus;
mod frames;
mod ghosts;
mod lanes;
mod machines;
mod plots;
mod scene;
mod sink;
mod space;
mod store;
mod stream;
mod text;
mod trails;
mod viewer;

pub(crate) use stream::Stream;

use super::Destination;
use feed::Feed;
use footwork_session::{Changes, Session};
use sink::Sink;
use std::sync::Arc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Sends the whole session, and the what-if of each attempt if there are `changes`. It blocks.
pub(crate) fn send(
    session: &Arc<Session>,
    changes: &Changes,
    to: &Destination,
) -> std::result::Result<(), String> {
    let sent = Sink::open(to).and_then(|mut sink| {
        Feed::send_whole(&mut sink, session, changes)?;
        sink.finish()
    });
    sent.map_err(|error| error.to_string())
}
