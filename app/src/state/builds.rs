//! The comparison of two builds: which they are, and what it found.

use crate::files::playtests::Build;
use crate::state::{
    Action, Caption, Command, HabitCommand, Inputs, Jobs, Request, SelectCommand, Workbench,
};
use footwork_analysis::builds::{GroupChange, Playtest, Report, compare};
use footwork_analysis::{Finding, Progress};
use footwork_session::{Changes, Result, Session};
use std::path::PathBuf;
use std::sync::{Arc, Weak};

pub(crate) const COMPARING_BUILDS: &str = "Comparing builds";

#[derive(Default)]
pub(crate) struct Builds {
    /// Each is a session or a folder of them. The open sessions stand for the one that is missing.
    pub old: Option<PathBuf>,
    pub new: Option<PathBuf>,
    /// The report and the files' warnings, or why there is none.
    pub answer: Option<Result<(Report, Vec<String>)>>,
    /// The open sessions that the answer is about.
    compared: Vec<Weak<Session>>,
}

impl Builds {
    pub(crate) fn is_chosen(&self) -> bool {
        self.old.is_some() || self.new.is_some()
    }

    /// Drops an answer about sessions that are no longer the open ones.
    pub(super) fn refresh(&mut self, inputs: Inputs, jobs: &mut Jobs) {
        let open = inputs.sessions.all.iter().map(|open| Arc::as_ptr(&open.session));
        if !self.compared.is_empty() && !open.eq(self.compared.iter().map(Weak::as_ptr)) {
            jobs.cancel(COMPARING_BUILDS);
            (self.answer, self.compared) = (None, Vec::new());
        }
    }

    /// What shows the worst finding of a `change`, if its session is open.
    pub(crate) fn way_to(change: &GroupChange, bench: &Workbench) -> Option<Command> {
        let (worst, findings) = (&change.worst.1, &bench.findings);
        let is_worst = |it: &Finding| {
            (it.frame, &it.attempt, &it.message) == (worst.frame, &worst.attempt, &worst.message)
        };
        let rank = findings.all.iter().position(|it| is_worst(it));
        rank.map(|rank| SelectCommand::Finding(rank).into()).or_else(|| {
            let mut habits = findings.habits.iter();
            let habit = habits.position(|it| it.habit.occurrences.iter().any(is_worst))?;
            Some(HabitCommand::ShowNext(habit).into())
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BuildsCommand {
    Show,
    SetOld(PathBuf),
    /// None for the open sessions.
    SetNew(Option<PathBuf>),
    Compare,
}

impl Action for BuildsCommand {
    fn caption(&self) -> Caption {
        match self {
            Self::Show => Caption::new("Compare Builds"),
            Self::SetNew(None) => Caption::new("Use the Open Sessions"),
            Self::Compare => Caption::new("Compare the Builds"),
            Self::SetOld(_) | Self::SetNew(_) => Caption::NONE,
        }
    }

    fn is_allowed(&self, bench: &Workbench) -> bool {
        *self != Self::Compare || bench.builds.is_chosen()
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        bench.requests.push(Request::ShowBuilds);
        match self {
            Self::Show => return Ok(()),
            Self::SetOld(path) => bench.builds.old = Some(path),
            Self::SetNew(path) => bench.builds.new = path,
            Self::Compare => {}
        }
        start(bench);
        Ok(())
    }
}

fn start(Workbench { builds, sessions, jobs, .. }: &mut Workbench) {
    if !builds.is_chosen() {
        return builds.answer = None;
    }
    let paths = [builds.old.clone(), builds.new.clone()];
    let open =
        sessions.all.iter().filter(|_| paths.contains(&None)).map(|open| open.session.clone());
    let open = Vec::from_iter(open);
    (builds.answer, builds.compared) = (None, open.iter().map(Arc::downgrade).collect());
    let work = move |progress: &Progress| Ok(answer(&paths, &open, progress).transpose());
    jobs.start_latest(COMPARING_BUILDS, work, |bench, answer| bench.builds.answer = Some(answer));
}

/// None if it was cancelled.
fn answer(
    [old, new]: &[Option<PathBuf>; 2],
    open: &[Arc<Session>],
    progress: &Progress,
) -> Result<Option<(Report, Vec<String>)>> {
    let read = |path: &Option<PathBuf>| match path {
        Some(path) => Build::read(path, &[], None, progress),
        None => {
            let each = open.iter().map(|session| Playtest::of(session, &Changes::new(), progress));
            let playtests: Option<_> = each.collect::<Result<_>>()?;
            Ok(playtests.map(|playtests| Build { playtests, ..Build::default() }))
        }
    };
    let Some(old) = read(old)? else { return Ok(None) };
    let Some(new) = read(new)? else { return Ok(None) };
    Ok(Some((compare(&old.playtests, &new.playtests), [old.warnings, new.warnings].concat())))
}
