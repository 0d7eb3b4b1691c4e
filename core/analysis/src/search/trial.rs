//! One attempt, read and ready to be replayed any number of times.

use crate::base::{Attempt, ReplayCheck, Run, Runner};
use crate::runners;
use footwork_session::{Changes, Result, Session, with_changes};
use footwork_sim::Settings;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Trial {
    session: Arc<Session>,
    pub(super) runner: Arc<dyn Runner>,
}

impl Trial {
    pub fn new(session: &Arc<Session>, attempt: &Attempt) -> Result<Self> {
        Ok(Self { session: session.clone(), runner: runners::of(session, attempt)? })
    }

    pub fn session(&self) -> &Arc<Session> {
        &self.session
    }

    pub fn attempt(&self) -> &Attempt {
        &self.recorded().attempt
    }

    pub fn recorded(&self) -> &Run {
        self.runner.recorded()
    }

    /// Whether a what-if says something about the real thing: always for the model's own sessions,
    /// and for a trace while an unchanged replay stays within Max Model Error of the game.
    pub fn is_trusted(&self) -> bool {
        self.recorded().is_trusted()
    }

    /// Whether the game itself replays the attempt as recorded; none if the session has no game.
    pub fn replay_check(&self) -> Result<Option<ReplayCheck>> {
        self.runner.replay_check()
    }

    /// The recorded run or, if there are `changes`, their what-if.
    pub fn run(&self, changes: &Changes) -> Result<Run> {
        match self.described_by(changes)? {
            Some(described) => Ok(described.recorded().clone()),
            None if changes.is_empty() => Ok(self.recorded().clone()),
            None => self.what_if(changes),
        }
    }

    /// The attempt with `changes` on the settings that it was recorded with.
    pub fn what_if(&self, changes: &Changes) -> Result<Run> {
        self.play(Arc::new(with_changes(self.recorded().settings(), changes)?))
    }

    /// As [`Self::what_if`], for an order. After each frame, `goes_on` is handed a way to get the
    /// run so far, which has no verdict yet. It fails if that returns false.
    pub fn stream_what_if(
        &self,
        changes: &Changes,
        mut goes_on: impl FnMut(&dyn Fn() -> Run) -> bool,
    ) -> Result<Run> {
        let settings = Arc::new(with_changes(self.recorded().settings(), changes)?);
        match self.recorded().game {
            Some(_) => self.play(settings),
            None => self.runner.replay_watched(settings, &mut |so_far| goes_on(so_far.run)),
        }
    }

    /// The attempt with `settings`, which have the session's actors in the session's order. If they
    /// lack a game's move, nothing can be played, and this is the recorded run. So it is for other
    /// values of the game's own, unless the game is there and replays the attempt.
    pub fn play(&self, settings: Arc<Settings>) -> Result<Run> {
        let recorded = self.recorded();
        match settings.game == recorded.settings().game || recorded.has_game() {
            true => self.runner.replay(settings),
            false => Ok(recorded.clone()),
        }
    }

    /// See [`Runner::described_by`].
    pub(super) fn described_by(&self, changes: &Changes) -> Result<Option<Self>> {
        let runner = self.runner.described_by(changes)?;
        Ok(runner.map(|runner| Self { session: self.session.clone(), runner }))
    }
}
