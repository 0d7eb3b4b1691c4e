//! What the open sessions do by design, and what the user says of it.

use crate::state::{Action, Caption, Sessions, Workbench};
use footwork_analysis::Habit;
use footwork_session::{Intent, Project, Result};
use std::path::Path;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum HabitCommand {
    /// The group of the finding of this rank.
    Intend(usize),
    /// Each by its place in [`super::Findings::habits`].
    Report(usize),
    ShowNext(usize),
    /// Takes back a [`Self::Report`], by the habit's kind.
    Excuse(String),
}

pub(crate) struct SessionHabit {
    /// An index into [`Sessions::all`].
    pub session: usize,
    pub habit: Habit,
}

impl Action for HabitCommand {
    fn caption(&self) -> Caption {
        Caption::new(if matches!(self, Self::Intend(_)) { "This is intended" } else { "" })
    }

    /// A saved rule's matches are never intended.
    fn is_allowed(&self, bench: &Workbench) -> bool {
        let Self::Intend(rank) = self else { return true };
        bench.findings.all.get(*rank).is_none_or(|found| found.rule().is_none())
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        let Workbench { findings, sessions, recorder, playback, .. } = &*bench;
        let change = |session, change: &dyn Fn(&mut Intent)| {
            change_intent(sessions, session, recorder.folder.as_deref(), change)
        };
        bench.notices.status = match self {
            Self::Intend(rank) => {
                let Some(found) = findings.all.get(rank) else { return Ok(()) };
                change(found.session, &|intent| {
                    intent.intended.push(found.group_key().to_string())
                })?
            }
            Self::Report(index) => {
                let Some(SessionHabit { session, habit }) = findings.habits.get(index) else {
                    return Ok(());
                };
                change(*session, &|intent| match habit.is_intended() {
                    true => intent.intended.retain(|group| *group != habit.name),
                    false => intent.not_intended.push(habit.name.clone()),
                })?
            }
            Self::Excuse(kind) => {
                change(sessions.shown, &|intent| intent.not_intended.retain(|own| *own != kind))?
            }
            Self::ShowNext(index) => {
                let Some(SessionHabit { session, habit }) = findings.habits.get(index) else {
                    return Ok(());
                };
                let after = Some(playback.cursor).filter(|_| *session == sessions.shown);
                let occurrences = habit.occurrences.iter();
                let next = occurrences.min_by_key(|each| (Some(each.frame) <= after, each.frame));
                let Some(next) = next.cloned() else { return Ok(()) };
                bench.switch_to(*session)?;
                bench.show_finding(&next, None);
                bench.notices.status = next.message;
                return Ok(());
            }
        };
        bench.take_findings(Vec::new(), &[]);
        Ok(())
    }
}

/// In the session's `footwork.toml`, and so for every open session that shares it. A session in
/// the folder of `recordings` goes by the current folder's. Returns the words for the status line.
pub(in crate::state) fn change_intent(
    sessions: &Sessions,
    session: usize,
    recordings: Option<&Path>,
    change: &dyn Fn(&mut Intent),
) -> Result<String> {
    let project_of = |index: usize| {
        let file = sessions.all[index].file.as_ref().or(sessions.source.paths.first());
        let is_live = file.zip(recordings).is_some_and(|(file, all)| file.starts_with(all));
        match if is_live { Project::here()? } else { None } {
            None => file.map(|file| Project::of_or_beside(file)).transpose(),
            here => Ok(here),
        }
    };
    // As the file is now, since it may have been edited.
    let Some(mut project) = project_of(session)? else {
        let own = &sessions.all[session].session;
        let mut intent = own.intent();
        change(&mut intent);
        own.set_intent(intent);
        return Ok("A built-in sample has no folder, so this holds until it is closed.".into());
    };
    change(&mut project.intent);
    project.write_intent(&project.intent)?;
    for (index, open) in sessions.all.iter().enumerate() {
        let theirs = project_of(index).ok().flatten();
        if index == session || theirs.is_some_and(|theirs| theirs.is_same(&project)) {
            open.session.set_intent(project.intent.clone());
        }
    }
    Ok(format!("Saved {}", project.path.display()))
}
