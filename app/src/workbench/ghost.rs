//! The selected attempt as recorded, and as the tuned settings would have played it.

use footwork_analysis::{Attempt, Outcome, Take, Trial};
use footwork_session::{Result, Session};
use footwork_sim::{ActorId, Settings};
use std::sync::Arc;

/// Reads an attempt once, and plays it again only when the settings change.
pub(crate) struct Takes {
    trial: Trial,
    ghost: Option<Take>,
    /// The settings that `ghost` stands for.
    tuned: Arc<Settings>,
}

/// Debug Overlay Approach moves nobody, so it alone makes no ghost.
fn without_overlays(settings: &Settings) -> Settings {
    let mut settings = settings.clone();
    settings.actors.iter_mut().for_each(|actor| actor.settings.debug_overlay_approach = false);
    settings.combat.styles.values_mut().for_each(|style| style.debug_overlay_approach = false);
    settings
}

impl Takes {
    pub(super) fn read(session: &Arc<Session>, attempt: &Attempt) -> Result<Self> {
        let trial = Trial::new(session, attempt)?;
        Ok(Self { tuned: trial.recorded().model.settings.clone(), trial, ghost: None })
    }

    pub(crate) fn recorded(&self) -> &Take {
        self.trial.recorded()
    }

    /// None while the settings are those that the attempt was recorded with.
    pub(crate) fn ghost(&self) -> Option<&Take> {
        self.ghost.as_ref()
    }

    /// Whom the recorded attempt was meant for.
    pub(crate) fn enemy(&self) -> Option<ActorId> {
        let Outcome::Attack(outcome) = self.recorded().outcome();
        outcome.meant_for
    }

    /// Whether these are takes of `attempt`, as far as it has been recorded by `last_frame`.
    pub(super) fn are_of(&self, attempt: &Attempt, last_frame: usize) -> bool {
        self.trial.attempt() == attempt
            && (attempt.end_frame.is_some() || self.recorded().frame(last_frame).is_some())
    }

    pub(super) fn retune(&mut self, settings: &Arc<Settings>) -> Result<()> {
        if !Arc::ptr_eq(&self.tuned, settings) {
            (self.tuned, self.ghost) = (settings.clone(), None);
            if without_overlays(settings) != without_overlays(&self.recorded().model.settings) {
                self.ghost = Some(self.trial.play(settings.clone())?);
            }
        }
        Ok(())
    }
}
