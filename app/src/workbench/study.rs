//! The attempts of all open sessions, and the proof of the changes on them.

use super::Workbench;
use footwork_analysis::{Attempt, Case, Progress, Proof, Study};
use footwork_session::{Changes, Result};
use std::sync::Arc;

const READING: &str = "Reading attempts";
const PROVING: &str = "Proving the changes";

#[derive(Default)]
pub(super) struct Studies {
    study: Option<Arc<Study>>,
    /// How far live play or a game had got when a study was last asked for: otherwise 0.
    asked_at: Option<usize>,
    proved: Option<Proved>,
    /// The changes that were last sent to be proved on `study`.
    asked_of: Option<Changes>,
}

/// Some changes, tried on every case of a study.
pub(crate) struct Proved {
    pub study: Arc<Study>,
    pub changes: Changes,
    /// An error if some session refuses the changes.
    pub proof: std::result::Result<Arc<Proof>, String>,
}

impl Workbench {
    /// Every attempt of the open sessions; none until they are read. In live play it is as of
    /// the last pause.
    pub(crate) fn study(&self) -> Option<Arc<Study>> {
        self.studies.study.clone()
    }

    /// An attempt of the session on show, if `study` has it.
    pub(crate) fn case_of<'a>(&self, study: &'a Study, attempt: &Attempt) -> Option<&'a Case> {
        study.cases.get(study.find(&self.session, attempt)?)
    }

    /// The latest proof, which during a drag may be of earlier changes. None without changes.
    pub(crate) fn proved(&self) -> Option<&Proved> {
        self.studies.proved.as_ref()
    }

    /// Whether the changes are being tried, or will be once the attempts are read.
    pub(crate) fn is_proving(&self) -> bool {
        self.jobs.is_running(READING) || self.jobs.is_running(PROVING)
    }

    /// Selects a case of [`Self::study`] in its session, at its swing.
    pub(super) fn select_case(&mut self, case: usize) -> Result<()> {
        let Some(study) = self.study() else { return Ok(()) };
        let Some(case) = study.cases.get(case) else { return Ok(()) };
        let Some(session) = self.index_of(case.session()) else { return Ok(()) };
        let switched = self.switch_to(session);
        self.select_attempt(case.attempt());
        self.seek(case.score.outcome.key_frame().unwrap_or(case.attempt().start_frame));
        switched
    }

    pub(super) fn forget_study(&mut self) {
        [READING, PROVING].into_iter().for_each(|label| self.jobs.cancel(label));
        self.studies = Studies::default();
    }

    /// Starts again whatever was cancelled.
    pub(super) fn resume_study(&mut self) {
        self.studies.asked_of = None;
        if self.studies.study.is_none() || self.live.is_some() {
            self.studies.asked_at = None;
        }
    }

    pub(super) fn refresh_study(&mut self) {
        let played = self.live.as_ref().map_or(0, |_| *self.session.timeline().frames().end());
        let played = self.listening.as_ref().map_or(played, |listening| listening.progress());
        if !self.is_driving() && self.studies.asked_at.replace(played) != Some(played) {
            self.read_attempts();
        }
        let changes = self.tuning.changes();
        if changes.is_empty() {
            self.jobs.cancel(PROVING);
            (self.studies.proved, self.studies.asked_of) = (None, None);
        } else if let Some(study) = self.study()
            && self.studies.asked_of.as_ref() != Some(changes)
        {
            let changes = self.studies.asked_of.insert(changes.clone()).clone();
            let work = move |progress: &Progress| {
                let proof = study.prove(&changes, progress).map_err(|error| error.to_string());
                let proof = proof.transpose().map(|proof| proof.map(Arc::new));
                Ok(proof.map(|proof| Proved { study, changes, proof }))
            };
            self.jobs.start_latest(PROVING, work, |bench, new| bench.studies.proved = Some(new));
        }
    }

    /// A session that cannot be read is reported, and left out.
    fn read_attempts(&mut self) {
        let sessions: Vec<_> = self.sessions.iter().map(|open| open.session.clone()).collect();
        let work = move |progress: &Progress| {
            let (mut study, mut errors) = (Study::default(), Vec::new());
            progress.expect(sessions.len());
            for session in sessions.into_iter().take_while(|_| !progress.is_cancelled()) {
                errors.extend(study.add(&[session], progress).err().map(|error| error.to_string()));
                progress.advance();
            }
            Ok(Some((study, errors)))
        };
        self.jobs.start_latest(READING, work, |bench, (study, errors)| {
            (bench.studies.study, bench.studies.asked_of) = (Some(Arc::new(study)), None);
            bench.add_errors(errors);
        });
    }
}
