//! The selected attempt as recorded, and as the edited settings would have played it.

pub(super) mod game;
pub(super) mod proof;
pub(super) mod reach;
pub(super) mod searches;

use crate::state::{Edits, Inputs, Jobs};
use footwork_analysis::{Attempt, AttemptKind, Baseline, Progress, Run, Trial};
use footwork_session::{Changes, Result, changes_between, with_changes};
use footwork_sim::{ActorId, Settings};
use proof::Proofs;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

const REPLAYING: &str = "Playing the order again";
const ASKING: &str = "Asking the game";
/// How often the ghost of an order hands over the frames that it has so far.
const STREAM_EVERY: Duration = Duration::from_millis(100);

/// Reads an attempt once, and plays it again only when the settings change.
pub(crate) struct Runs {
    trial: Trial,
    ghost: Option<Run>,
    /// The first frames of an order's ghost, while the rest are played, and where later ones arrive.
    streamed: Option<Run>,
    arriving: Arc<Mutex<Option<Run>>>,
    /// The settings that `ghost` stands for.
    edited: Arc<Settings>,
}

/// Debug Overlay Approach moves nobody, so it alone makes no ghost.
fn without_overlays(settings: &Settings) -> Settings {
    let mut settings = settings.clone();
    settings.actors.iter_mut().for_each(|actor| actor.settings.debug_overlay_approach = false);
    settings.combat.styles.values_mut().for_each(|style| style.debug_overlay_approach = false);
    settings
}

#[derive(Default)]
pub(crate) struct WhatIf {
    /// Of the attempt under the cursor.
    pub runs: Option<Runs>,
}

impl WhatIf {
    pub(crate) fn recorded(&self) -> Option<&Run> {
        self.runs.as_ref().map(Runs::recorded)
    }

    pub(crate) fn attempt(&self) -> Option<&Attempt> {
        self.recorded().map(|run| &run.attempt)
    }

    pub(super) fn take_in_streamed(&mut self) {
        if let Some(Runs { streamed, arriving, .. }) = &mut self.runs {
            let latest = arriving.lock().unwrap_or_else(PoisonError::into_inner).take();
            *streamed = latest.or(streamed.take());
        }
    }

    /// What there is of an order's ghost while it is played. It has no verdict.
    pub(crate) fn streamed(&self) -> Option<&Run> {
        self.runs.as_ref()?.streamed.as_ref()
    }

    /// An order is in memory, and its what-if is too slow to throw away.
    pub(super) fn forget_unless_order(&mut self) {
        self.runs.take_if(|runs| runs.recorded().order.is_none());
    }

    pub(super) fn forget(&mut self, jobs: &mut Jobs) {
        [REPLAYING, ASKING].into_iter().for_each(|label| jobs.cancel(label));
        self.runs = None;
    }

    /// Only an order or a game's what-if is played in a job, which may have been cancelled.
    pub(super) fn resume(&mut self) {
        self.runs.take_if(|runs| {
            runs.recorded().order.is_some() || runs.trial.session().game().is_some()
        });
    }

    pub(super) fn refresh(
        &mut self,
        attempt: Option<&Attempt>,
        inputs: Inputs,
        proofs: &Proofs,
        jobs: &mut Jobs,
    ) -> Result<()> {
        let (kept, last) = (self.runs.take(), *inputs.session().timeline().frames().end());
        let Some(attempt) = attempt else { return Ok(()) };
        if attempt.kind == AttemptKind::Order {
            if let Some(trial) =
                proofs.baseline_of(inputs.session(), attempt).and_then(Baseline::kept)
            {
                self.refresh_order(kept, trial, inputs, jobs);
            }
            return Ok(());
        }
        let runs = match kept.filter(|runs| runs.are_of(attempt, last)) {
            Some(runs) => runs,
            None => Runs::of(Trial::new(inputs.session(), attempt)?),
        };
        let runs = self.runs.insert(runs);
        if inputs.session().game().is_some() {
            runs.ask_the_game(inputs.edits, jobs);
        } else if let Some(changes) = runs.follow_edits(inputs.edits) {
            runs.set_ghost(runs.trial.what_if(&changes)?);
        }
        Ok(())
    }

    /// An order may have thousands of units and frames, so none of it is read or played on the UI
    /// thread: it comes from the corpus, which live play renews at each pause.
    fn refresh_order(
        &mut self,
        kept: Option<Runs>,
        trial: &Trial,
        inputs: Inputs,
        jobs: &mut Jobs,
    ) {
        let kept = kept.filter(|runs| runs.are_of_order(trial));
        let runs = self.runs.insert(kept.unwrap_or_else(|| Runs::of(trial.clone())));
        if inputs.is_driving() {
            return;
        }
        if !Arc::ptr_eq(&runs.edited, inputs.edits.settings()) {
            jobs.cancel(REPLAYING);
        }
        let Some(changes) = runs.follow_edits(inputs.edits) else { return };
        let (trial, edited) = (trial.clone(), runs.edited.clone());
        let (arriving, wake) = (runs.arriving.clone(), jobs.waker());
        let work = move |progress: &Progress| {
            let mut due = Instant::now();
            let ghost = trial.stream_what_if(&changes, |so_far| {
                if Instant::now() >= due {
                    let run = so_far();
                    *arriving.lock().unwrap_or_else(PoisonError::into_inner) = Some(run);
                    due = Instant::now() + STREAM_EVERY;
                    wake();
                }
                !progress.is_cancelled()
            });
            Ok(Some((trial, ghost.map_err(|error| error.to_string())?)))
        };
        jobs.start_latest(REPLAYING, work, move |bench, (trial, ghost)| {
            if let Some(runs) = &mut bench.what_if.runs
                && runs.are_of_order(&trial)
                && Arc::ptr_eq(&runs.edited, &edited)
            {
                runs.set_ghost(ghost);
            }
        });
    }
}

impl Runs {
    fn of(trial: Trial) -> Self {
        trial.recorded().remember();
        Self {
            edited: trial.recorded().settings().clone(),
            trial,
            ghost: None,
            streamed: None,
            arriving: Arc::default(),
        }
    }

    pub(crate) fn recorded(&self) -> &Run {
        self.trial.recorded()
    }

    /// None while the settings are those that the attempt was recorded with.
    pub(crate) fn ghost(&self) -> Option<&Run> {
        self.ghost.as_ref()
    }

    pub(crate) fn is_attack(&self) -> bool {
        self.trial.attempt().kind == AttemptKind::Attack
    }

    pub(crate) fn is_traversal(&self) -> bool {
        self.trial.attempt().kind == AttemptKind::Traversal
    }

    pub(crate) fn is_stride(&self) -> bool {
        self.trial.attempt().kind == AttemptKind::Stride
    }

    /// For a game's attempt, the model's run with the recorded settings.
    pub(crate) fn model_run(&self) -> Option<&Run> {
        self.recorded().game.as_ref().filter(|game| !game.has_game)?.model.as_deref()
    }

    /// Whom the recorded attempt was meant for.
    pub(crate) fn enemy(&self) -> Option<ActorId> {
        self.recorded().outcome().attack()?.meant_for
    }

    /// Whether these are takes of `attempt`, as far as it has been recorded by `last_frame`.
    fn are_of(&self, attempt: &Attempt, last_frame: usize) -> bool {
        self.trial.attempt() == attempt
            && (attempt.end_frame.is_some() || self.recorded().frame(last_frame).is_some())
    }

    /// Whether these come from the same reading of an order as `trial`.
    fn are_of_order(&self, trial: &Trial) -> bool {
        let orders = self.recorded().order.as_ref().zip(trial.recorded().order.as_ref());
        orders.is_some_and(|(own, other)| Arc::ptr_eq(own, other))
    }

    /// Drops a ghost that is out of date, and returns the changes for a new one.
    /// They go on the settings that the attempt was recorded with, whatever came later.
    fn follow_edits(&mut self, edits: &Edits) -> Option<Changes> {
        if Arc::ptr_eq(&self.edited, edits.settings()) {
            return None;
        }
        (self.edited, self.ghost) = (edits.settings().clone(), None);
        (self.streamed, self.arriving) = Default::default();
        let then = self.trial.recorded().settings();
        let mut changes = changes_between(edits.recorded(), edits.settings());
        if with_changes(then, &changes).is_err() {
            // Some are of actors or moves that came later.
            changes.retain(|key, value| {
                with_changes(then, &[(key.clone(), value.clone())].into()).is_ok()
            });
        }
        (!changes.is_empty()).then_some(changes)
    }

    /// While a slider moves, each ghost stays until the next has come, and no replay is thrown away.
    fn ask_the_game(&mut self, edits: &Edits, jobs: &mut Jobs) {
        if jobs.is_running(ASKING) || Arc::ptr_eq(&self.edited, edits.settings()) {
            return;
        }
        let shown = self.ghost.take();
        let Some(changes) = self.follow_edits(edits) else { return };
        self.ghost = shown;
        let (trial, edited) = (self.trial.clone(), self.edited.clone());
        let work = move |_: &Progress| {
            let ghost = trial.what_if(&changes).map_err(|error| error.to_string())?;
            Ok(Some((trial, ghost)))
        };
        jobs.start_latest(ASKING, work, move |bench, (trial, ghost)| {
            if let Some(runs) = &mut bench.what_if.runs
                && runs.trial.attempt() == trial.attempt()
                && Arc::ptr_eq(runs.trial.session(), trial.session())
                && Arc::ptr_eq(&runs.edited, &edited)
            {
                runs.set_ghost(ghost);
            }
        });
    }

    fn set_ghost(&mut self, ghost: Run) {
        ghost.remember();
        (self.streamed, self.arriving) = Default::default();
        let then = without_overlays(self.recorded().settings());
        self.ghost = (without_overlays(ghost.settings()) != then).then_some(ghost);
    }
}
