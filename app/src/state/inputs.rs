//! What the user has chosen, from which the other parts of the state derive their results.

use crate::state::{Edits, Playback, Recorder, Selection, Sessions, View};
use footwork_analysis::AttemptKind;
use footwork_session::Session;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub sessions: &'a Sessions,
    pub playback: &'a Playback,
    pub selection: &'a Selection,
    pub edits: &'a Edits,
    pub view: &'a View,
    pub recorder: &'a Recorder,
}

impl<'a> Inputs<'a> {
    pub(crate) fn session(self) -> &'a Arc<Session> {
        self.sessions.current()
    }

    /// Whether any actor has a rig, or joints from a game.
    pub(crate) fn has_joints(self) -> bool {
        self.edits.recorded().actors.iter().any(|actor| actor.rig.is_some())
            || self.session().trace().is_some_and(|trace| !trace.joints.is_empty())
    }

    /// Whether the session on show has an attempt of this kind.
    pub(crate) fn has(self, kind: AttemptKind) -> bool {
        self.sessions.attempts.iter().any(|attempt| attempt.kind == kind)
    }

    pub(crate) fn is_driving(self) -> bool {
        self.recorder.is_driving(self.playback)
    }
}
