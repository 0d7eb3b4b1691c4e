//! The findings of all open sessions as they were recorded, ranked and grouped.

pub(super) mod habits;
pub(super) mod overlay;

use crate::state::{Inputs, Jobs, Notices, Sessions};
use footwork_analysis::{Attempt, Finding, Group, Progress, Review, group, review, seek_fixes};
use footwork_session::{Changes, Result, Session};
use footwork_sim::ActorId;
use habits::SessionHabit;
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

const CHECKING: &str = "Checking sessions";
const MENDING: &str = "Seeking a fix";

#[derive(Default)]
pub(crate) struct Findings {
    /// In the order of their groups. A finding's place here is its rank.
    pub all: Vec<SessionFinding>,
    pub groups: Vec<Group>,
    pub habits: Vec<SessionHabit>,
    /// The symptoms that there are, the worst first. Each has its own colour.
    pub symptoms: Vec<&'static str>,
    unchecked: Vec<Arc<Session>>,
    /// All ranks, by session, actor and frame.
    by_actor: Vec<usize>,
    /// All ranks, by session and frame.
    by_frame: Vec<usize>,
    /// By session and attempt, the rank of its first finding.
    by_attempt: HashMap<(usize, Attempt), usize>,
    /// The finding whose fix was last asked for.
    mending: Option<SessionFinding>,
}

/// A session, and what a check of it found.
pub(crate) type Checked = (Arc<Session>, Result<Vec<Finding>>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Checking {
    Running,
    Done,
    /// It failed, or was cancelled.
    Unfinished,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SessionFinding {
    /// An index into [`Sessions::all`].
    pub session: usize,
    pub finding: Finding,
}

impl SessionFinding {
    /// Whether both are one occurrence, in whichever group.
    fn is_same(&self, other: &Self) -> bool {
        (self.session, self.symptom, &self.attempt, self.frame, &self.subject)
            == (other.session, other.symptom, &other.attempt, other.frame, &other.subject)
    }
}

impl std::ops::Deref for SessionFinding {
    type Target = Finding;

    fn deref(&self) -> &Finding {
        &self.finding
    }
}

impl Findings {
    pub(crate) fn get(&self, rank: Option<usize>) -> Option<&Finding> {
        self.all.get(rank?).map(|found| &found.finding)
    }

    pub(crate) fn checking(&self, jobs: &Jobs) -> Checking {
        match (jobs.is_running(CHECKING), self.unchecked.is_empty()) {
            (true, _) => Checking::Running,
            (false, true) => Checking::Done,
            (false, false) => Checking::Unfinished,
        }
    }

    /// The ranks of an actor's findings in a session, in order of frame.
    pub(crate) fn of_actor(&self, session: usize, actor: ActorId) -> &[usize] {
        let whose = |&rank: &usize| (self.all[rank].session, self.all[rank].attempt.actor);
        let (ranks, wanted) = (&self.by_actor, (session, actor));
        let rest = &ranks[ranks.partition_point(|rank| whose(rank) < wanted)..];
        &rest[..rest.partition_point(|rank| whose(rank) == wanted)]
    }

    /// The ranks of a session's findings, in order of frame.
    pub(crate) fn of_session(&self, session: usize) -> &[usize] {
        let before = |it| self.by_frame.partition_point(|&rank| self.all[rank].session < it);
        &self.by_frame[before(session)..before(session + 1)]
    }

    /// The rank of the first finding of an attempt in a session.
    pub(crate) fn first_of(&self, session: usize, attempt: &Attempt) -> Option<usize> {
        self.by_attempt.get(&(session, attempt.clone())).copied()
    }

    /// A group's members have consecutive ranks.
    pub(crate) fn group_of(&self, rank: usize) -> Option<&Group> {
        self.groups[..self.groups.partition_point(|group| group.members[0] <= rank)].last()
    }

    pub(super) fn rank_of(&self, found: &SessionFinding) -> Option<usize> {
        self.all.iter().position(|each| each.is_same(found))
    }

    pub(crate) fn is_seeking_fix(&self, jobs: &Jobs) -> bool {
        jobs.is_running(MENDING)
    }

    /// Seeks the selected finding's fix, if checking spared itself that.
    pub(super) fn refresh(&mut self, inputs: Inputs, jobs: &mut Jobs) {
        let found = inputs.selection.finding.and_then(|rank| self.all.get(rank));
        let is_new = |found: &&SessionFinding| self.mending.as_ref() != Some(found);
        let Some(found) = found.filter(|found| !found.fix_sought).filter(is_new).cloned() else {
            return;
        };
        let session = inputs.sessions.all[found.session].session.clone();
        let mut finding = found.finding.clone();
        self.mending = Some(found.clone());
        let work = move |progress: &Progress| {
            seek_fixes(&session, &Changes::new(), [&mut finding], progress)
                .map_err(|e| e.to_string())?;
            Ok(Some(finding))
        };
        jobs.start_latest(MENDING, work, move |bench, mended| {
            if let Some(own) = bench.findings.all.iter_mut().find(|each| each.is_same(&found)) {
                // Its group may have changed meanwhile.
                let circumstances = own.circumstances.clone();
                own.finding = mended;
                own.finding.circumstances = circumstances;
            }
        });
    }

    pub(super) fn forget(&mut self, jobs: &mut Jobs) {
        jobs.cancel(CHECKING);
        jobs.cancel(MENDING);
        *self = Self::default();
    }

    pub(super) fn resume(&mut self, jobs: &mut Jobs) {
        self.mending = None;
        if self.checking(jobs) == Checking::Unfinished {
            self.check_the_rest(jobs);
        }
    }

    pub(crate) fn check(&mut self, sessions: &Sessions, jobs: &mut Jobs) {
        self.unchecked = sessions.all.iter().map(|open| open.session.clone()).collect();
        self.check_the_rest(jobs);
    }

    fn check_the_rest(&self, jobs: &mut Jobs) {
        let sessions = self.unchecked.clone();
        let work = move |progress: &Progress| {
            progress.expect(sessions.len());
            let each = sessions.into_par_iter().map(|session| {
                let check = || review(&session, &Changes::new(), progress);
                let found = (!progress.is_cancelled()).then(check)?.or_else(|error| {
                    // A large recording was opened without looking for damage.
                    session.find_gaps();
                    if session.gaps().is_empty() { Err(error) } else { check() }
                });
                let found = found.transpose()?;
                let refused = found.iter().flat_map(|it| it.coverage.refused_rules.clone());
                let refused = Vec::from_iter(refused);
                progress.advance();
                Some(((session, found.map(Review::into_all)), refused))
            });
            Ok(each.collect())
        };
        jobs.start_latest(CHECKING, work, |bench, (results, refused): (Vec<Checked>, Vec<_>)| {
            refused.into_iter().flatten().for_each(|error| bench.notices.add_error(error));
            // What was found while a game ran gives way to what the whole session shows.
            let redone: Vec<_> = results
                .iter()
                .filter_map(|(session, _)| bench.sessions.index_of(session))
                .collect();
            bench.take_findings(results, &redone);
        });
    }

    /// The sessions that are `redone` lose the findings that they had. Returns the new ones,
    /// habits among them.
    pub(super) fn merge(
        &mut self,
        results: Vec<Checked>,
        redone: &[usize],
        inputs: Inputs,
        notices: &mut Notices,
    ) -> Vec<SessionFinding> {
        self.all.retain(|found| !redone.contains(&found.session));
        self.habits.retain(|each| !redone.contains(&each.session));
        let known = self.all.len();
        for (checked, found) in results {
            let Some(session) = inputs.sessions.index_of(&checked) else { continue };
            match found {
                Ok(found) => {
                    self.unchecked.retain(|each| !Arc::ptr_eq(each, &checked));
                    self.all.extend(
                        found.into_iter().map(|finding| SessionFinding { session, finding }),
                    );
                }
                Err(error) => notices.add_error(error),
            }
        }
        let new = self.all[known..].to_vec();
        self.sort_out_habits(inputs);
        self.regroup();
        new
    }

    /// Sorts each session's findings and habits anew.
    fn sort_out_habits(&mut self, Inputs { sessions, recorder, .. }: Inputs) {
        let mut all = vec![Vec::new(); sessions.all.len()];
        self.all.drain(..).for_each(|found| all[found.session].push(found.finding));
        self.habits.drain(..).for_each(|each| all[each.session].extend(each.habit.occurrences));
        for (session, mut own) in all.into_iter().enumerate() {
            recorder.listening.iter().for_each(|listening| listening.excuse(&mut own));
            let Review { findings, habits, .. } =
                Review::of(own, &sessions.all[session].session.intent());
            self.all
                .extend(findings.into_iter().map(|finding| SessionFinding { session, finding }));
            self.habits.extend(habits.into_iter().map(|habit| SessionHabit { session, habit }));
        }
    }

    /// Puts the findings in the order of their groups, which is then the order of the keys.
    fn regroup(&mut self) {
        let place = |found: &SessionFinding| (found.session, found.frame);
        self.all.sort_by(|a, b| b.severity.total_cmp(&a.severity).then(place(a).cmp(&place(b))));
        self.groups = group(self.all.iter().map(|found| &found.finding));
        let ranked = std::mem::take(&mut self.all);
        for member in self.groups.iter_mut().flat_map(|group| &mut group.members) {
            self.all.push(ranked[*member].clone());
            *member = self.all.len() - 1;
        }
        self.symptoms.clear();
        for symptom in self.groups.iter().map(|group| self.all[group.members[0]].symptom) {
            self.symptoms.extend((!self.symptoms.contains(&symptom)).then_some(symptom));
        }
        // Backwards, so that an attempt's first finding is the one that stays.
        let ranked = self.all.iter().enumerate().rev();
        self.by_attempt =
            ranked.map(|(rank, found)| ((found.session, found.attempt.clone()), rank)).collect();
        self.by_frame = (0..self.all.len()).collect();
        self.by_frame.sort_by_cached_key(|&rank| place(&self.all[rank]));
        self.by_actor = (0..self.all.len()).collect();
        self.by_actor.sort_by_cached_key(|&rank| {
            let found = &self.all[rank];
            (found.session, found.attempt.actor, found.frame)
        });
    }
}
