//! The selected attempt as recorded, and as the tuned settings would have played it.

use super::Tuning;
use footwork_analysis::{Attempt, AttemptKind, Take, Trial};
use footwork_session::{Result, Session, changes_between, with_changes};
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

    pub(crate) fn is_traversal(&self) -> bool {
        self.trial.attempt().kind == AttemptKind::Traversal
    }

    /// For a game's attempt, the model's run with the recorded settings.
    pub(crate) fn model_run(&self) -> Option<&Take> {
        self.recorded().game.as_ref()?.model.as_deref()
    }

    /// Whom the recorded attempt was meant for.
    pub(crate) fn enemy(&self) -> Option<ActorId> {
        self.recorded().outcome().attack()?.meant_for
    }

    /// Whether these are takes of `attempt`, as far as it has been recorded by `last_frame`.
    pub(super) fn are_of(&self, attempt: &Attempt, last_frame: usize) -> bool {
        self.trial.attempt() == attempt
            && (attempt.end_frame.is_some() || self.recorded().frame(last_frame).is_some())
    }

    /// The changes go on the settings that the attempt was recorded with, whatever came later.
    pub(super) fn retune(&mut self, tuning: &Tuning) -> Result<()> {
        if Arc::ptr_eq(&self.tuned, tuning.settings()) {
            return Ok(());
        }
        (self.tuned, self.ghost) = (tuning.settings().clone(), None);
        let then = &self.trial.recorded().model.settings;
        let mut changes = changes_between(tuning.recorded(), tuning.settings());
        if with_changes(then, &changes).is_err() {
            // Some are of actors or moves that came later.
            changes.retain(|key, value| {
                with_changes(then, &[(key.clone(), value.clone())].into()).is_ok()
            });
        }
        if !changes.is_empty() {
            let differs =
                |ghost: &Take| without_overlays(&ghost.model.settings) != without_overlays(then);
            self.ghost = Some(self.trial.what_if(&changes)?).filter(differs);
        }
        Ok(())
    }
}
