//! Sends a session to Rerun. No other module talks to the `rerun` crate.

mod blueprint;
mod entity;
mod frames;
mod ghosts;
mod machines;
mod plots;
mod scene;
mod sink;
mod space;
mod store;
mod text;
mod viewer;

use crate::draw;
use crate::draw::machines::Machines;
use blueprint::Focus;
use footwork_analysis::check;
use footwork_session::{Changes, Session};
use frames::FrameSender;
use ghosts::Ghosts;
use rerun::{RecordingInfo, StoreKind};
use sink::Sink;
use space::Space;
use std::path::PathBuf;
use std::sync::Arc;
use store::Store;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// An `.rrd` file.
    File(PathBuf),
    /// A running viewer: its URL as the user typed it, or `host:port`.
    Viewer(String),
    /// A new viewer, which stays open afterwards.
    Spawn,
}

/// Sends the whole session, and the what-if of each attempt if there are `changes`. It blocks.
pub(crate) fn send(
    session: &Arc<Session>,
    changes: &Changes,
    to: &Destination,
) -> std::result::Result<(), String> {
    let sent = Sink::open(to).and_then(|mut sink| {
        send_session(session, changes, &mut sink)?;
        sink.finish()
    });
    sent.map_err(|error| error.to_string())
}

fn send_session(session: &Arc<Session>, changes: &Changes, sink: &mut Sink) -> Result<()> {
    let findings = check(session, &Changes::new())?;
    let what_if = if changes.is_empty() { Vec::new() } else { check(session, changes)? };
    let focus = Focus::of(session, findings.first())?;
    let space = Space::around(focus.center);
    let timeline = session.timeline();
    let model = session.model_at(*timeline.frames().start());

    let mut store = Store::open(sink, StoreKind::Recording)?;
    store.constant(entity::properties(), &RecordingInfo::new().with_name(session.name()))?;
    blueprint::send(store.sink(), &focus, space, &timeline)?;
    scene::send_level(&mut store, space, draw::level_triangles(&model.level))?;
    text::send_findings(&mut store, session, space, &findings, changes, &what_if)?;

    let mut ghosts = Ghosts::new(session, changes);
    let mut sender = FrameSender::new(space, Machines::of(session));
    for frame in session.frames(timeline.frames()) {
        let frame = frame?;
        let model = session.model_at(frame.number);
        let takes = ghosts.at(frame.number)?;
        let whole = session.whole().frame(frame.number)?;
        sender.add(&mut store, [frame, whole], &model, &takes)?;
    }
    sender.flush(&mut store, &session.settings())
}
