//! A change of settings, tried on every attempt of some sessions.

use crate::{Outcome, Take, Trial, Verdict, attempts};
use footwork_session::{Changes, Overlay, Result, Session, Starts, lay_over};
use footwork_sim::Settings;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Lets another thread watch slow work, and end it early.
#[derive(Debug, Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    /// The steps done, and how many there are.
    pub fn steps(&self) -> (usize, usize) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn expect(&self, more: usize) {
        self.total.fetch_add(more, Relaxed);
    }

    pub fn advance(&self) {
        self.done.fetch_add(1, Relaxed);
    }
}

/// How one take came out, without its frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    pub outcome: Outcome,
    pub verdict: Verdict,
}

impl Score {
    pub fn of(take: &Take) -> Self {
        Self { outcome: take.outcome(), verdict: take.verdict() }
    }
}

/// The attempts of some sessions, read once and ready to be played with any change.
#[derive(Clone, Debug, Default)]
pub struct Study {
    /// Each with its score as recorded.
    pub cases: Vec<(Trial, Score)>,
}

impl Study {
    pub fn new(sessions: &[Arc<Session>]) -> Result<Self> {
        let all: Vec<_> =
            sessions.iter().flat_map(|s| attempts(s).into_iter().map(move |a| (s, a))).collect();
        let cases = all.into_par_iter().map(|(session, attempt)| {
            let trial = Trial::new(session, &attempt)?;
            let score = Score::of(trial.recorded());
            Ok((trial, score))
        });
        Ok(Self { cases: cases.collect::<Result<_>>()? })
    }

    /// Each attempt's score with `changes`, in order, on all cores; none if it was cancelled.
    /// A change to a move, montage or actor that a session lacks does not touch that session.
    pub fn scores(&self, changes: &Changes, progress: &Progress) -> Result<Option<Vec<Score>>> {
        progress.expect(self.cases.len());
        let overlay = [Overlay::changes(changes)];
        let recorded = |(trial, _): &(Trial, Score)| trial.recorded().settings().clone();
        // Neighbours share their settings, so those are changed and checked once for each run.
        let runs: Vec<_> =
            self.cases.chunk_by(|a, b| Arc::ptr_eq(&recorded(a), &recorded(b))).collect();
        let runs = runs.into_par_iter().map(|run| {
            let before = recorded(&run[0]);
            let settings: Arc<Settings> =
                lay_over(&before, &overlay, Starts::LeftOut, &mut Vec::new())?.into();
            let scores =
                run.par_iter().filter(|_| !progress.is_cancelled()).map(|(trial, recorded)| {
                    progress.advance();
                    if settings == before || trial.is_disputed() {
                        return Ok(recorded.clone());
                    }
                    Ok(Score::of(&trial.sketch(settings.clone())?))
                });
            scores.collect::<Result<Vec<_>>>()
        });
        let scores = runs.collect::<Result<Vec<_>>>()?.concat();
        Ok((!progress.is_cancelled()).then_some(scores))
    }

    /// Before and after, for every attempt; none if it was cancelled.
    pub fn prove(&self, changes: &Changes, progress: &Progress) -> Result<Option<Proof>> {
        let rows = |scores: Vec<Score>| {
            let rows = self.cases.iter().zip(scores).enumerate();
            rows.map(|(case, ((_, before), after))| ProofRow {
                case,
                before: before.clone(),
                after,
            })
            .collect()
        };
        Ok(self.scores(changes, progress)?.map(|scores| Proof { rows: rows(scores) }))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    pub rows: Vec<ProofRow>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProofRow {
    /// An index into [`Study::cases`].
    pub case: usize,
    pub before: Score,
    pub after: Score,
}

/// What a change does to one attempt; the most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Breaks,
    Fixes,
    LeavesBroken,
    LeavesSound,
}

impl ProofRow {
    pub fn effect(&self) -> Effect {
        match (self.before.verdict.is_sound(), self.after.verdict.is_sound()) {
            (true, false) => Effect::Breaks,
            (false, true) => Effect::Fixes,
            (false, false) => Effect::LeavesBroken,
            (true, true) => Effect::LeavesSound,
        }
    }
}

impl Proof {
    pub fn count(&self, effect: Effect) -> usize {
        self.rows.iter().filter(|row| row.effect() == effect).count()
    }
}

/// "fixes 14, breaks 2, leaves 85"
impl std::fmt::Display for Proof {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (fixes, breaks) = (self.count(Effect::Fixes), self.count(Effect::Breaks));
        write!(f, "fixes {fixes}, breaks {breaks}, leaves {}", self.rows.len() - fixes - breaks)
    }
}
