//! The stretches of a session in which a condition holds.

use super::names::{Row, Source, each_frame};
use super::tree::Condition;
use crate::base::Progress;
use crate::words::rounded;
use footwork_session::{Cell, Result, Session, Subject};
use footwork_sim::{ActorId, Name};
use glam::DVec3;

/// In seconds. A game may list an actor in only some frames, so a shorter absence ends no match.
const LONGEST_ABSENCE: f64 = 1.0;

/// Consecutive samples of one actor or unit for which a condition holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Match {
    pub subject: Subject,
    /// For a unit, its squad.
    pub actor: ActorId,
    pub who: Name,
    /// The first and the last, and their seconds from the session's first frame.
    pub frames: [usize; 2],
    pub times: [f64; 2],
    /// In the first frame: where it was, and each value that the condition reads.
    pub(crate) place: DVec3,
    values: Vec<Cell>,
}

impl Match {
    fn starting(row: &Row, condition: &Condition) -> Self {
        let Row { subject, frame, time, settings } = *row;
        let read = |source: &Source| match source.read(row) {
            Cell::Actor(actor) => Cell::Text(settings.actor_name(actor).into()),
            cell => cell,
        };
        let (actor, place) = match subject {
            Subject::Actor(actor) => (actor, frame.actors[actor].position),
            Subject::Unit(unit) => {
                let squad = frame.crowd.roster.get(unit).map_or(0, |member| member.squad);
                (settings.squad_id(squad), frame.crowd.units[unit].position())
            }
        };
        Self {
            subject,
            actor,
            who: subject.name(frame, settings).into(),
            frames: [frame.number; 2],
            times: [time; 2],
            place,
            values: condition.variables.iter().map(|it| read(&it.source)).collect(),
        }
    }

    /// What the `condition` that found it reads in its first frame, by name.
    pub fn values<'a>(
        &'a self,
        condition: &'a Condition,
    ) -> impl Iterator<Item = (&'a str, &'a Cell)> {
        condition.variables.iter().map(|it| &*it.name).zip(&self.values)
    }

    /// Those values in words, as in "speed 1020 cm/s, state dash", but for who and when.
    pub fn describe(&self, condition: &Condition) -> String {
        let each = condition.variables.iter().zip(&self.values).filter_map(|(variable, cell)| {
            let value = match (&variable.source, cell) {
                (Source::Actor | Source::Time | Source::Frame, _) => return None,
                (_, Cell::Number(number)) => match variable.unit {
                    "" | "s" => rounded(*number, 3),
                    _ => rounded(*number, 1),
                },
                (_, Cell::Flag(flag)) => flag.to_string(),
                (_, Cell::Text(text)) => text.to_string(),
                _ => return Some(format!("no {}", variable.name)),
            };
            let space = if matches!(variable.unit, "" | "°") { "" } else { " " };
            Some(format!("{} {value}{space}{}", variable.name, variable.unit))
        });
        Vec::from_iter(each).join(", ")
    }
}

/// In order of first frame, with a step of `progress` for each frame. None if it was cancelled.
pub fn search(
    session: &Session,
    condition: &Condition,
    progress: &Progress,
) -> Result<Option<Vec<Match>>> {
    Ok(search_all(session, &[condition], progress)?.and_then(|mut all| all.pop()))
}

/// As [`search`] for each of `conditions`, reading the frames once.
pub(crate) fn search_all(
    session: &Session,
    conditions: &[&Condition],
    progress: &Progress,
) -> Result<Option<Vec<Vec<Match>>>> {
    let (timeline, trace) = (session.timeline(), session.trace());
    let start = timeline.time_of(*timeline.frames().start());
    let mut scans = vec![Scan::default(); conditions.len()];
    let mut next = 0;
    let is_done = each_frame(session, progress, |frame, settings| {
        // Nothing goes on across a restart of the game's clock, or the lost frames of a recording.
        let follows = std::mem::replace(&mut next, frame.number + 1) == frame.number
            && trace.as_ref().is_none_or(|trace| !trace.restarts.contains(&frame.number));
        // Sums of `dt` carry noise far below a microsecond.
        let time = ((frame.time - start) * 1e6).round() / 1e6;
        for (scan, condition) in scans.iter_mut().zip(conditions) {
            if !follows {
                scan.open = Default::default();
            }
            let actors = frame.actors.present().map(|(actor, _)| Subject::Actor(actor));
            for subject in actors.chain((0..frame.crowd.units.len()).map(Subject::Unit)) {
                scan.add(&Row { subject, frame, time, settings }, condition);
            }
        }
    })?;
    Ok(is_done.then(|| scans.into_iter().map(|scan| scan.matches).collect()))
}

#[derive(Clone, Default)]
struct Scan {
    matches: Vec<Match>,
    /// By actor and by unit, the index of the match that its last sample was a part of.
    open: [Vec<Option<usize>>; 2],
}

impl Scan {
    fn add(&mut self, row: &Row, condition: &Condition) {
        let (all, id) = match row.subject {
            Subject::Actor(actor) => (&mut self.open[0], actor),
            Subject::Unit(unit) => (&mut self.open[1], unit),
        };
        if id >= all.len() {
            all.resize(id + 1, None);
        }
        if condition.test.holds(row) != Some(true) {
            all[id] = None;
            return;
        }
        let goes_on = |open: &&mut Match| {
            open.frames[1] + 1 == row.frame.number || row.time - open.times[1] <= LONGEST_ABSENCE
        };
        match all[id].map(|index| &mut self.matches[index]).filter(goes_on) {
            Some(open) => (open.frames[1], open.times[1]) = (row.frame.number, row.time),
            None => {
                all[id] = Some(self.matches.len());
                self.matches.push(Match::starting(row, condition));
            }
        }
    }
}
