//! A change of settings, tried on every attempt of some sessions.

use super::baseline::{Baseline, samples_of};
use super::proof::{Proof, ProofRow};
use crate::base::habit::Review;
use crate::base::{Attempt, AttemptKind, Outcome, Progress, Run, Verdict, attempts};
use crate::systems::movement;
use footwork_session::{Changes, Overlay, Result, Session, Starts, lay_over};
use footwork_sim::Settings;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// A corpus keeps its first trials in memory up to this many samples, and a search works on no more.
/// A rigged sample takes about 0.7 kB.
const KEPT_SAMPLES: usize = 150_000;
/// A search plays each of its attempts some hundred times.
const SEARCHED_ATTEMPTS: usize = 1000;

/// Ranks the places of a list so that those of the lowest ranks, however many, lie evenly across it.
pub fn spread(place: usize) -> u64 {
    // 2^64 over the golden ratio.
    (place as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// A session's attempts and, if its game is there to replay them, its faults of movement.
fn replayable(session: &Session) -> Result<Vec<Attempt>> {
    let mut all = attempts(session);
    if session.game().is_some() {
        let frames = session.frames(session.timeline().frames());
        let found = movement::findings_in(session, frames, &session.settings())?;
        all.extend(Review::of(found, &session.intent()).findings.into_iter().map(|it| it.attempt));
        all.sort_by_key(|attempt| attempt.start_frame);
        all.dedup();
    }
    Ok(all)
}

/// A fault of movement during a failed attack, jump or order is a part of that, and counts once.
fn drop_repeats(baselines: &mut Vec<Baseline>) {
    let mut failed = HashMap::new();
    baselines.retain(|baseline| {
        let Attempt { actor, kind, start_frame, end_frame, .. } = *baseline.attempt();
        let who = (Arc::as_ptr(baseline.session()), actor);
        match kind {
            AttemptKind::Movement if !baseline.attempt().is_marked() => {
                return failed.get(&who).is_none_or(|&end| start_frame > end);
            }
            AttemptKind::Movement | AttemptKind::Stride => {}
            _ if baseline.score.verdict.is_sound() => {}
            _ => _ = failed.insert(who, end_frame.unwrap_or(usize::MAX)),
        }
        true
    });
}

/// How one run came out, without its frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    pub outcome: Outcome,
    pub verdict: Verdict,
    /// See [`Run::guess`].
    pub is_guess: bool,
}

impl Score {
    pub fn of(run: &Run) -> Self {
        Self { outcome: run.outcome(), verdict: run.verdict(), is_guess: run.guess.is_some() }
    }
}

/// The attempts of some sessions, ready to be played with any change.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    /// Session by session, in order of time, so that neighbours read the same blocks.
    pub baselines: Vec<Baseline>,
}

impl Corpus {
    pub fn new(sessions: &[Arc<Session>]) -> Result<Self> {
        let mut corpus = Self::default();
        corpus.add(sessions, &Progress::default())?;
        Ok(corpus)
    }

    /// Adds the attempts of `sessions`, or none of them if it fails or is cancelled.
    pub fn add(&mut self, sessions: &[Arc<Session>], progress: &Progress) -> Result<()> {
        let mut samples: usize = self.baselines.iter().map(|baseline| baseline.samples).sum();
        let each = sessions.iter().map(|session| Ok((session, replayable(session)?)));
        let each = each.collect::<Result<Vec<_>>>()?.into_iter();
        let all = each.flat_map(|(session, own)| own.into_iter().map(move |it| (session, it)));
        let all = all.map(|(session, attempt)| {
            let keep = samples < KEPT_SAMPLES;
            samples += samples_of(session, &attempt);
            (session, attempt, keep)
        });
        let all = all.collect::<Vec<_>>().into_par_iter().filter(|_| !progress.is_cancelled());
        let baselines = all.map(|(session, attempt, keep)| Baseline::read(session, attempt, keep));
        let mut baselines = baselines.collect::<Result<Vec<_>>>()?;
        drop_repeats(&mut baselines);
        if !progress.is_cancelled() {
            self.baselines.extend(baselines);
        }
        Ok(())
    }

    /// The index of an attempt's baseline.
    pub fn find(&self, session: &Arc<Session>, attempt: &Attempt) -> Option<usize> {
        let mut first = 0;
        loop {
            let rest = &self.baselines[first..];
            let of = rest.first()?.session();
            let own = &rest[..rest.partition_point(|baseline| Arc::ptr_eq(baseline.session(), of))];
            if Arc::ptr_eq(of, session) {
                let start = |baseline: &Baseline| baseline.attempt().start_frame;
                let from = own.partition_point(|baseline| start(baseline) < attempt.start_frame);
                let mut near = own[from..]
                    .iter()
                    .take_while(|baseline| start(baseline) == attempt.start_frame);
                return Some(
                    first + from + near.position(|baseline| baseline.attempt() == attempt)?,
                );
            }
            first += own.len();
        }
    }

    /// The baselines with these indices.
    pub(crate) fn only(&self, baselines: &[usize]) -> Self {
        Self {
            baselines: baselines.iter().map(|&baseline| self.baselines[baseline].clone()).collect(),
        }
    }

    /// What a search works on: every baseline if they fit in memory, or else some from all over. In order.
    pub(crate) fn working_set(&self) -> Vec<usize> {
        let mut chosen: Vec<_> = (0..self.baselines.len()).collect();
        chosen.sort_by_key(|&baseline| spread(baseline));
        let mut samples = 0;
        chosen.retain(|&baseline| {
            let more = samples + self.baselines[baseline].samples;
            let fits = samples == 0 || more <= KEPT_SAMPLES;
            samples = if fits { more } else { samples };
            fits
        });
        chosen.truncate(SEARCHED_ATTEMPTS);
        chosen.sort_unstable();
        chosen
    }

    /// The baselines with these indices, in memory.
    pub(crate) fn loaded(&self, baselines: &[usize]) -> Result<Self> {
        let baselines = baselines.par_iter().map(|&baseline| self.baselines[baseline].loaded());
        Ok(Self { baselines: baselines.collect::<Result<_>>()? })
    }

    /// Each attempt's score with `changes`, in order, on all cores; none if it was cancelled.
    /// A change to a move, montage or actor that a session lacks does not touch that session.
    pub fn scores(&self, changes: &Changes, progress: &Progress) -> Result<Option<Vec<Score>>> {
        progress.expect(self.baselines.len());
        let overlay = [Overlay::changes(changes)];
        // Neighbours share their settings, so those are changed and checked once for each run.
        let batches: Vec<_> =
            self.baselines.chunk_by(|a, b| Arc::ptr_eq(a.settings(), b.settings())).collect();
        let batches = batches.into_par_iter().map(|alike| {
            let before = alike[0].settings();
            let settings: Arc<Settings> =
                lay_over(before, &overlay, Starts::LeftOut, &mut Vec::new())?.into();
            let is_same = settings == *before;
            let scores = alike.par_iter().filter(|_| !progress.is_cancelled()).map(|baseline| {
                progress.advance();
                if is_same || !baseline.is_trusted(&settings) {
                    return Ok(baseline.score.clone());
                }
                let trial = baseline.trial()?;
                match trial
                    .runner
                    .replay_watched(settings.clone(), &mut |_| !progress.is_cancelled())
                {
                    _ if progress.is_cancelled() => Ok(baseline.score.clone()),
                    run => Ok(Score::of(&run?)),
                }
            });
            scores.collect::<Result<Vec<_>>>()
        });
        let scores = batches.collect::<Result<Vec<_>>>()?.concat();
        Ok((!progress.is_cancelled()).then_some(scores))
    }

    /// Before and after, for every attempt; none if it was cancelled.
    pub fn prove(&self, changes: &Changes, progress: &Progress) -> Result<Option<Proof>> {
        let settings = self.settings_with(changes)?;
        let rows = |scores: Vec<Score>| {
            let rows =
                self.baselines.iter().zip(scores).enumerate().map(|(baseline, (own, after))| {
                    let is_trusted = own.is_trusted(&settings[baseline]);
                    ProofRow { baseline, before: own.score.clone(), after, is_trusted }
                });
            rows.collect()
        };
        Ok(self.scores(changes, progress)?.map(|scores| Proof { rows: rows(scores) }))
    }
}
