//! The attempts of all open sessions, and the proof of the changes on them.

use super::REPLAYING;
use crate::state::{Inputs, Jobs, Recorder, Sessions};
use footwork_analysis::{Attempt, Baseline, Corpus, Progress, Proof};
use footwork_session::{Changes, Session};
use std::sync::Arc;

const READING: &str = "Reading attempts";
const PROVING: &str = "Proving the changes";

#[derive(Default)]
pub(crate) struct Proofs {
    corpus: Option<Arc<Corpus>>,
    /// How far live play or a game had got when a corpus was last asked for: otherwise 0.
    asked_at: Option<usize>,
    proved: Option<Proved>,
    /// The changes that were last sent to be proved on `corpus`.
    asked_of: Option<Changes>,
}

/// Some changes, tried on every baseline of a corpus.
pub(crate) struct Proved {
    pub corpus: Arc<Corpus>,
    pub changes: Changes,
    /// An error if some session refuses the changes.
    pub proof: std::result::Result<Arc<Proof>, String>,
}

impl Proofs {
    /// Every attempt of the open sessions; none until they are read. In live play it is as of
    /// the last pause.
    pub(crate) fn corpus(&self) -> Option<Arc<Corpus>> {
        self.corpus.clone()
    }

    /// An attempt of `session`, if it has been read.
    pub(crate) fn baseline_of(
        &self,
        session: &Arc<Session>,
        attempt: &Attempt,
    ) -> Option<&Baseline> {
        let corpus = self.corpus.as_ref()?;
        corpus.baselines.get(corpus.find(session, attempt)?)
    }

    /// The latest proof, which during a drag may be of earlier changes. None without changes.
    pub(crate) fn proved(&self) -> Option<&Proved> {
        self.proved.as_ref()
    }

    /// Whether the changes are being tried, or will be once the attempts are read.
    pub(crate) fn is_proving(&self, jobs: &Jobs) -> bool {
        [READING, REPLAYING, PROVING].into_iter().any(|label| jobs.is_running(label))
    }

    pub(crate) fn forget(&mut self, jobs: &mut Jobs) {
        [READING, PROVING].into_iter().for_each(|label| jobs.cancel(label));
        *self = Self::default();
    }

    /// Starts again whatever was cancelled.
    pub(crate) fn resume(&mut self, recorder: &Recorder) {
        self.asked_of = None;
        if self.corpus.is_none() || recorder.live.is_some() {
            self.asked_at = None;
        }
    }

    pub(crate) fn refresh(&mut self, inputs: Inputs, jobs: &mut Jobs) {
        let played = inputs
            .recorder
            .live
            .as_ref()
            .map_or(0, |_| *inputs.session().timeline().frames().end());
        let played =
            inputs.recorder.listening.as_ref().map_or(played, |listening| listening.progress());
        if !inputs.is_driving() && self.asked_at.replace(played) != Some(played) {
            read_attempts(inputs.sessions, jobs);
        }
        let changes = inputs.edits.changes();
        if changes.is_empty() {
            jobs.cancel(PROVING);
            (self.proved, self.asked_of) = (None, None);
        } else if jobs.is_running(REPLAYING) {
            // The ghost gets both cores, and the proof then takes over its result.
            jobs.cancel(PROVING);
            self.asked_of = None;
        } else if let Some(corpus) = self.corpus()
            && self.asked_of.as_ref() != Some(changes)
        {
            let changes = self.asked_of.insert(changes.clone()).clone();
            let work = move |progress: &Progress| {
                let proof = corpus.prove(&changes, progress).map_err(|error| error.to_string());
                let proof = proof.transpose().map(|proof| proof.map(Arc::new));
                Ok(proof.map(|proof| Proved { corpus, changes, proof }))
            };
            jobs.start_latest(PROVING, work, |bench, new| bench.proofs.proved = Some(new));
        }
    }
}

/// A session that cannot be read is reported, and left out.
fn read_attempts(sessions: &Sessions, jobs: &mut Jobs) {
    let sessions: Vec<_> = sessions.all.iter().map(|open| open.session.clone()).collect();
    let work = move |progress: &Progress| {
        let (mut corpus, mut errors) = (Corpus::default(), Vec::new());
        progress.expect(sessions.len());
        for session in sessions.into_iter().take_while(|_| !progress.is_cancelled()) {
            errors.extend(corpus.add(&[session], progress).err().map(|error| error.to_string()));
            progress.advance();
        }
        Ok(Some((corpus, errors)))
    };
    jobs.start_latest(READING, work, |bench, (corpus, errors)| {
        (bench.proofs.corpus, bench.proofs.asked_of) = (Some(Arc::new(corpus)), None);
        errors.into_iter().for_each(|error| bench.notices.add_error(error));
    });
}
