//! Tuning, fitting and sweeps over the open sessions, off the UI thread.

use super::Workbench;
use footwork_analysis::{Fitted, Progress, Study, Sweep, Tuned, Vary};
use footwork_session::Changes;
use std::sync::Arc;

pub(crate) const TUNING: &str = "Tuning";
pub(crate) const FITTING: &str = "Fitting";
pub(crate) const SWEEPING: &str = "Sweeping";

/// The intervals of a plot's range, and of each of a heat map's.
const PLOT_INTERVALS: usize = 30;
const MAP_INTERVALS: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Question {
    pub varied: Vec<Vary>,
    /// The one case of the study to ask it of; none for all.
    pub case: Option<usize>,
    /// The current changes, but for the varied keys.
    base: Changes,
}

/// An answer counts only while its study is the current one.
struct Of<T>(Arc<Study>, T);

pub(crate) type Answer<T> = (Question, Result<T, String>);

#[derive(Default)]
pub(super) struct Searches {
    tuned: Option<Of<Answer<Tuned>>>,
    fitted: Option<Of<Answer<Fitted>>>,
    swept: Option<Of<Answer<Sweep>>>,
    sweep_asked: Option<Of<Question>>,
}

impl Workbench {
    pub(crate) fn question(&self, varied: &[Vary], case: Option<usize>) -> Question {
        let mut base = self.tuning.changes().clone();
        base.retain(|key, _| varied.iter().all(|vary| vary.key != *key));
        Question { varied: varied.into(), case, base }
    }

    pub(crate) fn tuned(&self) -> Option<&Answer<Tuned>> {
        self.current(&self.searches.tuned)
    }

    pub(crate) fn fitted(&self) -> Option<&Answer<Fitted>> {
        self.current(&self.searches.fitted)
    }

    /// The latest sweep, which may be of an earlier question.
    pub(crate) fn swept(&self) -> Option<&Answer<Sweep>> {
        self.current(&self.searches.swept)
    }

    pub(crate) fn sweep_asked(&self) -> Option<&Question> {
        self.current(&self.searches.sweep_asked)
    }

    fn current<'a, T>(&self, kept: &'a Option<Of<T>>) -> Option<&'a T> {
        let Of(study, value) = kept.as_ref()?;
        Arc::ptr_eq(study, &self.study()?).then_some(value)
    }

    pub(super) fn tune(&mut self, question: Question) {
        self.searches.tuned = None;
        self.search(
            TUNING,
            question,
            |study, asked, progress| study.tune(&asked.base, &asked.varied, progress),
            |searches| &mut searches.tuned,
        );
    }

    pub(super) fn fit(&mut self, question: Question) {
        self.searches.fitted = None;
        self.search(
            FITTING,
            question,
            |study, asked, progress| study.fit(&asked.base, &asked.varied, progress),
            |searches| &mut searches.fitted,
        );
    }

    pub(super) fn sweep(&mut self, question: Question) {
        self.searches.sweep_asked = self.study().map(|study| Of(study, question.clone()));
        let work = |study: &Study, asked: &Question, progress: &Progress| {
            let intervals = if asked.varied.len() == 1 { PLOT_INTERVALS } else { MAP_INTERVALS };
            study.sweep(&asked.base, &asked.varied, intervals, progress)
        };
        self.search(SWEEPING, question, work, |searches| &mut searches.swept);
    }

    fn search<T: Send + 'static>(
        &mut self,
        label: &str,
        question: Question,
        work: fn(&Study, &Question, &Progress) -> footwork_session::Result<Option<T>>,
        slot: fn(&mut Searches) -> &mut Option<Of<Answer<T>>>,
    ) {
        let Some(study) = self.study() else { return };
        let work = move |progress: &Progress| {
            let one = question.case.and_then(|case| study.cases.get(case));
            let one = one.map(|case| Study { cases: vec![case.clone()] });
            let answer = work(one.as_ref().unwrap_or(&study), &question, progress);
            let answer = answer.map_err(|error| error.to_string()).transpose();
            Ok(answer.map(|answer| Of(study, (question, answer))))
        };
        self.jobs
            .start_latest(label, work, move |bench, new| *slot(&mut bench.searches) = Some(new));
    }
}
