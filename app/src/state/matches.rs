//! The search of the session on show with a condition, and saving that condition as a rule.

use super::findings::habits::change_intent;
use crate::state::{Action, Caption, Inputs, Jobs, Request, Selection, Subject, Workbench};
use footwork_analysis::Progress;
use footwork_analysis::condition::{Condition, Match, Mistake, Names, search};
use footwork_session::{Intent, Result, Session};
use std::sync::Arc;

const SEARCHING: &str = "Searching the session";

#[derive(Default)]
pub(crate) struct Matches {
    /// The condition that was last asked for; empty for none.
    pub typed: String,
    /// Both are none until the job has answered.
    pub names: Option<Arc<Names>>,
    pub answer: Option<std::result::Result<Found, Mistake>>,
    /// The match that was last gone to.
    pub current: Option<usize>,
    /// No frame is read for this until the panel has been on show.
    pub is_wanted: bool,
    /// The session that the rest is about, and how many frames it had.
    read: Option<(Arc<Session>, usize)>,
    /// It stays so if the job is cancelled.
    is_asked: bool,
}

pub(crate) struct Found {
    pub condition: Condition,
    /// In order of first frame.
    pub all: Vec<Match>,
}

impl Matches {
    pub(crate) fn found(&self) -> Option<&Found> {
        self.answer.as_ref()?.as_ref().ok()
    }

    pub(crate) fn is_searching(&self, jobs: &Jobs) -> bool {
        jobs.is_running(SEARCHING)
    }

    pub(super) fn refresh(&mut self, inputs: Inputs, jobs: &mut Jobs) {
        if !self.is_wanted {
            return;
        }
        let (session, typed) = (inputs.session().clone(), self.typed.clone());
        let count = session.timeline().frame_count();
        // While frames keep coming, they are read only when the user asks.
        let waits = self.is_asked && inputs.recorder.is_recording();
        let is_read = self.read.as_ref().is_some_and(|(known, frames)| {
            Arc::ptr_eq(known, &session) && (waits || *frames == count)
        });
        if !is_read {
            (self.read, self.names, self.is_asked) = (Some((session.clone(), count)), None, false);
        }
        if std::mem::replace(&mut self.is_asked, true) {
            return;
        }
        (self.answer, self.current) = (None, None);
        let names = self.names.clone();
        let work = move |progress: &Progress| {
            answer(&session, names, &typed, progress).map_err(|error| error.to_string())
        };
        jobs.start_latest(SEARCHING, work, |bench, (names, answer)| {
            (bench.matches.names, bench.matches.answer) = (Some(names), answer);
        });
    }

    /// From the current match while the cursor is in it, and otherwise from the cursor. It wraps.
    fn beside(&self, cursor: usize, forward: bool) -> Option<usize> {
        let all = &self.found()?.all;
        let is_under = |&at: &usize| (all[at].frames[0]..=all[at].frames[1]).contains(&cursor);
        let [before, after] = match self.current.filter(is_under) {
            Some(current) => [current, current + 1],
            None => [all.partition_point(|each| each.frames[0] < cursor); 2],
        };
        (if forward { after + all.len() } else { (before + all.len()).checked_sub(1)? })
            .checked_rem(all.len())
    }
}

type Answer = (Arc<Names>, Option<std::result::Result<Found, Mistake>>);

/// None if it was cancelled.
fn answer(
    session: &Session,
    names: Option<Arc<Names>>,
    typed: &str,
    progress: &Progress,
) -> Result<Option<Answer>> {
    let names = match names {
        None => Names::of(session, progress)?.map(Arc::new),
        known => known,
    };
    let Some(names) = names else { return Ok(None) };
    Ok(match Condition::new(typed, &names) {
        _ if typed.is_empty() => Some((names, None)),
        Err(mistake) => Some((names, Some(Err(mistake)))),
        Ok(condition) => search(session, &condition, progress)?
            .map(|all| (names, Some(Ok(Found { condition, all })))),
    })
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum MatchCommand {
    Show,
    /// An empty condition only lists the names.
    Find(String),
    Next,
    Previous,
    GoTo(usize),
    /// The condition that was found, under this name.
    SaveRule(String),
    DeleteRule(String),
}

impl Action for MatchCommand {
    fn caption(&self) -> Caption {
        match self {
            Self::Show => Caption::new("Search").key("F").ctrl(),
            Self::Next => Caption::new("Next Match").key("F3"),
            Self::Previous => Caption::new("Previous Match").key("F3").shift(),
            _ => Caption::NONE,
        }
    }

    fn is_allowed(&self, bench: &Workbench) -> bool {
        let found = bench.matches.found();
        match self {
            Self::Next | Self::Previous => found.is_some_and(|found| !found.all.is_empty()),
            Self::SaveRule(name) => found.is_some() && !name.trim().is_empty(),
            _ => true,
        }
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        let matches = &mut bench.matches;
        match self {
            Self::Show => bench.requests.push(Request::ShowSearch),
            Self::Find(typed) => {
                matches.typed = typed.trim_end().into();
                (matches.is_wanted, matches.is_asked) = (true, false);
            }
            Self::Next | Self::Previous => {
                let index = matches.beside(bench.playback.cursor, self == Self::Next);
                index.into_iter().for_each(|index| go_to(bench, index));
            }
            Self::GoTo(index) => go_to(bench, index),
            Self::SaveRule(name) => {
                let typed = matches.typed.clone();
                change_rules(bench, &|intent| intent.set_rule(name.trim(), typed.trim()))?;
            }
            Self::DeleteRule(name) => {
                change_rules(bench, &|intent| intent.rules.retain(|rule| rule.name != name))?;
            }
        }
        Ok(())
    }
}

fn go_to(bench: &mut Workbench, index: usize) {
    let Some(Found { all, .. }) = bench.matches.found() else { return };
    let Some(&Match { subject, actor, frames: [first, _], .. }) = all.get(index) else { return };
    bench.notices.status = format!("Match {} of {}", index + 1, all.len());
    bench.matches.current = Some(index);
    bench.selection = Selection::of_actor(actor);
    if let Subject::Unit(unit) = subject {
        bench.selection.unit = Some(unit);
    }
    bench.seek(first);
    bench.requests.push(Request::FrameSelection);
}

fn change_rules(bench: &mut Workbench, change: &dyn Fn(&mut Intent)) -> Result<()> {
    let Workbench { sessions, recorder, findings, jobs, notices, playback, .. } = bench;
    notices.status = change_intent(sessions, sessions.shown, recorder.folder.as_deref(), change)?;
    // The new findings must not take the cursor.
    playback.untouched = false;
    findings.check(sessions, jobs);
    Ok(())
}
