//! A runner replays one attempt with given settings. Fixes, proofs, tuning and ghosts know no more.

use super::replay_check::ReplayCheck;
use super::run::Run;
use footwork_session::{Changes, Result};
use footwork_sim::Settings;
use std::fmt::Debug;
use std::sync::Arc;

/// A slow what-if, after one of its frames.
pub(crate) struct SoFar<'a> {
    /// Whether it is sure to have a fault.
    pub is_faulty: bool,
    /// Unjudged.
    pub run: &'a dyn Fn() -> Run,
}

/// Returns whether the what-if should go on.
pub(crate) type Onlooker<'a> = &'a mut dyn FnMut(SoFar) -> bool;

pub(crate) trait Runner: Debug + Send + Sync {
    /// The attempt as it happened. Its `model_error` says how far an unchanged replay strays.
    fn recorded(&self) -> &Run;

    /// Whether `settings` describe the attempt well enough to compare a replay with the game.
    fn can_replay(&self, settings: &Settings) -> bool;

    /// The attempt from its recorded start. If it cannot be replayed, this is the recorded run.
    fn replay(&self, settings: Arc<Settings>) -> Result<Run>;

    /// As [`Self::replay`], for a run that will be judged and never drawn.
    fn replay_to_judge(&self, settings: Arc<Settings>) -> Result<Run> {
        self.replay(settings)
    }

    /// As [`Self::replay_to_judge`]. A slow one shows each frame to `onlooker`, and fails once it is stopped.
    fn replay_watched(&self, settings: Arc<Settings>, _: Onlooker) -> Result<Run> {
        self.replay_to_judge(settings)
    }

    /// On a trace, the flat distance in cm between `run` and the game, in each frame that counts.
    fn distances_from_game(&self, run: &Run) -> Vec<f64>;

    /// None unless the game itself replays it. The first call waits for the game.
    fn replay_check(&self) -> Result<Option<ReplayCheck>> {
        Ok(None)
    }

    /// Changes that first define a game's move say what the game does, and are no what-if. This is
    /// the runner as if the trace had brought them.
    fn described_by(&self, _: &Changes) -> Result<Option<Arc<dyn Runner>>> {
        Ok(None)
    }
}
