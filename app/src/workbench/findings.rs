//! The findings of all open sessions as they were recorded, ranked and grouped.

use super::{Alert, Workbench};
use footwork_analysis::{Attempt, Finding, Progress, Trial, check, group};
use footwork_session::{Changes, Result, Session};
use rayon::prelude::*;
use std::sync::Arc;

const CHECKING: &str = "Checking sessions";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Checking {
    Running,
    Done,
    /// It failed, or was cancelled.
    Unfinished,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Found {
    /// An index into [`Workbench::sessions`].
    pub session: usize,
    pub finding: Finding,
}

impl std::ops::Deref for Found {
    type Target = Finding;

    fn deref(&self) -> &Finding {
        &self.finding
    }
}

impl Workbench {
    pub(crate) fn checking(&self) -> Checking {
        match (self.jobs.is_running(CHECKING), self.unchecked.is_empty()) {
            (true, _) => Checking::Running,
            (false, true) => Checking::Done,
            (false, false) => Checking::Unfinished,
        }
    }

    /// Those of the session on show.
    pub(crate) fn shown_findings(&self) -> impl Iterator<Item = &Found> {
        self.findings.iter().filter(|found| found.session == self.shown)
    }

    /// The rank of the first finding of an attempt in the session on show.
    pub(crate) fn rank_of(&self, attempt: &Attempt) -> Option<usize> {
        self.ranks.get(&(self.shown, attempt.clone())).copied()
    }

    pub(super) fn forget_findings(&mut self) {
        self.jobs.cancel(CHECKING);
        (self.findings, self.groups, self.ranks, self.unchecked) = Default::default();
    }

    pub(super) fn check_sessions(&mut self) {
        self.unchecked = self.sessions.iter().map(|open| open.session.clone()).collect();
        self.check_the_rest();
    }

    pub(super) fn check_the_rest(&mut self) {
        let sessions = self.unchecked.clone();
        let work = move |progress: &Progress| {
            progress.expect(sessions.len());
            let each = sessions.into_par_iter().map(|session| {
                let found = (!progress.is_cancelled()).then(|| check(&session, &Changes::new()))?;
                progress.advance();
                Some((session, found))
            });
            Ok(each.collect())
        };
        self.jobs.start_latest(CHECKING, work, Self::add_findings);
    }

    /// Checks one attempt of a session that is still growing.
    pub(super) fn check_attempt(&mut self, attempt: Attempt) {
        let session = self.session.clone();
        let work = move || {
            let found = Trial::new(&session, &attempt).and_then(|t| t.findings(&Changes::new()));
            Ok(vec![(session, found)])
        };
        self.jobs.start("Checking an attempt".into(), false, work, Self::add_findings);
    }

    pub(super) fn add_findings(&mut self, results: Vec<(Arc<Session>, Result<Vec<Finding>>)>) {
        let selected = self.selection.finding.and_then(|rank| self.findings.get(rank)).cloned();
        let mut errors = Vec::new();
        let known = self.findings.len();
        for (checked, found) in results {
            let Some(session) = self.index_of(&checked) else { continue };
            match found {
                Ok(found) => {
                    self.unchecked.retain(|each| !Arc::ptr_eq(each, &checked));
                    self.findings
                        .extend(found.into_iter().map(|finding| Found { session, finding }));
                }
                Err(error) => errors.push(error.to_string()),
            }
        }
        self.add_errors(errors);
        let breaking = self.finding_to_break_on(known);
        self.regroup();
        self.selection.finding = self.findings.iter().position(|f| Some(f) == selected.as_ref());
        if self.untouched {
            self.select_finding(0);
        }
        breaking.into_iter().for_each(|found| self.break_on_finding(&found));
    }

    /// Adds to the errors on show, so that one bad file does not hide another.
    pub(super) fn add_errors(&mut self, errors: Vec<String>) {
        for error in errors {
            match &mut self.alert {
                Some(Alert::Error(shown)) if shown.contains(&error) => {}
                Some(Alert::Error(shown)) => *shown += &format!("\n{error}"),
                other => *other = Some(Alert::Error(error)),
            }
        }
    }

    /// Puts the findings in the order of their groups, which is then the order of the keys.
    fn regroup(&mut self) {
        let place = |found: &Found| (found.session, found.frame);
        self.findings
            .sort_by(|a, b| b.severity.total_cmp(&a.severity).then(place(a).cmp(&place(b))));
        self.groups = group(self.findings.iter().map(|found| &found.finding));
        let ranked = std::mem::take(&mut self.findings);
        for member in self.groups.iter_mut().flat_map(|group| &mut group.members) {
            self.findings.push(ranked[*member].clone());
            *member = self.findings.len() - 1;
        }
        // Backwards, so that an attempt's first finding is the one that stays.
        let ranked = self.findings.iter().enumerate().rev();
        self.ranks =
            ranked.map(|(rank, found)| ((found.session, found.attempt.clone()), rank)).collect();
    }
}
