//! The what-ifs of a session's attempts and the model's runs of a game's, each played as its first frame comes up.

use super::Result;
use footwork_analysis::{Attempt, Take, Trial, attempts};
use footwork_session::{Changes, Session};
use footwork_sim::ActorId;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

pub(super) struct Ghosts<'a> {
    session: &'a Arc<Session>,
    changes: &'a Changes,
    to_come: VecDeque<Attempt>,
    /// An actor's next attempt replaces its last.
    playing: BTreeMap<(ActorId, Role), Take>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    WhatIf,
    Model,
}

impl<'a> Ghosts<'a> {
    pub(super) fn new(session: &'a Arc<Session>, changes: &'a Changes) -> Self {
        let to_come = if changes.is_empty() && session.trace().is_none() {
            VecDeque::new()
        } else {
            attempts(session).into()
        };
        Self { session, changes, to_come, playing: BTreeMap::new() }
    }

    /// The takes that show in `frame`. Frames are asked for in order.
    pub(super) fn at(&mut self, frame: usize) -> Result<Vec<(Role, &Take)>> {
        while let Some(attempt) = self.to_come.pop_front_if(|next| next.start_frame <= frame) {
            let trial = Trial::new(self.session, &attempt)?;
            if !self.changes.is_empty() {
                self.playing.insert((attempt.actor, Role::WhatIf), trial.what_if(self.changes)?);
            }
            if let Some(run) = trial.recorded().game.as_ref().and_then(|game| game.model.as_deref())
            {
                self.playing.insert((attempt.actor, Role::Model), run.clone());
            }
        }
        // A ghost stays until both it and the recorded attempt are over.
        self.playing.retain(|_, take| {
            take.frame(frame).is_some() || take.attempt.end_frame.is_none_or(|end| frame <= end)
        });
        Ok(self.playing.iter().map(|(&(_, role), take)| (role, take)).collect())
    }
}
