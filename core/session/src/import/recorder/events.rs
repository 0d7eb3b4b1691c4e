//! A machine's events, log lines and snapshots, which wait for the frame that they belong to.

use super::MAX_TIME;
use super::feed::{Feed, SAME_TICK};
use super::setup::Setup;
use super::warnings::Warnings;
use crate::data::{Frame, Given, Note, Observation, ObservedEvent, Snapshot};
use crate::error::Result;
use crate::import::axes::Axes;
use crate::import::inference::{read_goal, read_try};
use crate::import::record::{EventRecord, LogRecord, SAME_TIME, StateRecord};

const EVENTS: [&str; 8] =
    ["attack", "hit", "attack_end", "jump", "traversal", "move_to", "teleport", "respawn"];
/// Beyond this many that wait, the next frame takes the oldest.
const MAX_WAITING: usize = 100_000;

pub(super) enum Waiting {
    Event(Observation),
    Log(Note),
    State(Snapshot),
}

pub(super) fn is_attack(event: &Observation) -> bool {
    matches!(event.what, ObservedEvent::Attack { .. })
}

/// An attack shows first in the frame after its time, as an input does; all else in the frame at it.
pub(super) fn is_due(is_attack: bool, time: f64, frame: &Frame) -> bool {
    match is_attack {
        true => frame.number > 0 && time < frame.time - SAME_TIME,
        false => time <= frame.time + SAME_TIME,
    }
}

impl Feed {
    /// Returns whether it changed the settings.
    pub(super) fn add_event(
        &mut self,
        line: usize,
        event: EventRecord,
        axes: Axes,
        setup: &mut Setup,
        warnings: &mut Warnings,
    ) -> Result<bool> {
        let EventRecord { time, actor, event, move_name, target, interrupted, fields } = event;
        let event = event.trim().to_lowercase();
        if !EVENTS.contains(&&*event) {
            return Ok(false);
        }
        if actor.is_empty() || time.abs() > MAX_TIME {
            return Err(self.error(line, "an event needs an actor, and a time in seconds"));
        }
        let actor = self.cast.id(&actor, setup)?;
        let target = self.cast.named(target.as_deref(), setup)?;
        let (given, what) = match &*event {
            "attack" => {
                let move_name =
                    move_name.filter(|name| !name.is_empty()).unwrap_or("attack".into()).into();
                (Some(Given::Attack), ObservedEvent::Attack { move_name, target })
            }
            "hit" => (Some(Given::Hit), ObservedEvent::Hit { target }),
            "attack_end" => (
                Some(Given::AttackEnd),
                ObservedEvent::AttackEnd { interrupted: interrupted == Some(true) },
            ),
            "teleport" => (None, ObservedEvent::Teleport),
            "respawn" => (None, ObservedEvent::Respawn),
            "jump" => (Some(Given::Jump), ObservedEvent::Jump),
            "traversal" => {
                let tried = read_try(&fields, axes).map_err(|cause| self.error(line, cause))?;
                (Some(Given::Traversal), ObservedEvent::Traversal(tried))
            }
            _ => {
                let goal = read_goal(&fields, axes).map_err(|cause| self.error(line, cause))?;
                (Some(Given::MoveTo), ObservedEvent::MoveTo { goal })
            }
        };
        self.info.given.extend(given);

        let retuned =
            matches!(given, Some(Given::Jump | Given::Traversal)) && setup.use_traversal()?;
        if self
            .pending
            .as_ref()
            .is_some_and(|frame| time + self.clock_offset < frame.time - frame.dt - 0.25)
        {
            let cause =
                "the event comes after frames that are later than it; keep lines in order of time";
            warnings.add(self.error(line, cause));
        }
        let bearers = self.cast.bearers(actor);
        let is_ambiguous =
            bearers.len() > 1 || target.is_some_and(|id| self.cast.bearers(id) != [id]);
        // Whichever of them jumps was meant to.
        if is_ambiguous && !matches!(what, ObservedEvent::Teleport | ObservedEvent::Respawn) {
            self.info.ambiguous_events += 1;
            let cause = "the event is left out, since several actors have its name; give each a name of its own";
            warnings.add_once("ambiguous".into(), self.error(line, cause));
            return Ok(retuned);
        }
        let each = bearers.into_iter().map(|actor| Observation {
            actor,
            time,
            inferred: false,
            what: what.clone(),
        });
        self.waiting.extend(each.map(|event| (time, Waiting::Event(event))));
        Ok(retuned)
    }

    pub(super) fn add_log(&mut self, log: LogRecord, setup: &Setup) {
        let LogRecord { time, actor, category, level, text } = log;
        self.info.given.insert(Given::Log);
        let actor = actor.and_then(|name| self.cast.find(&name).or_else(|| setup.actor_id(&name)));
        let note = Note {
            actor,
            category: category.unwrap_or("Game".into()),
            level: level.unwrap_or_default(),
            text,
        };
        self.waiting.push_back((time.unwrap_or(f64::MIN), Waiting::Log(note)));
    }

    pub(super) fn add_state(&mut self, line: usize, state: StateRecord) -> Result<()> {
        let StateRecord { time, data } = state;
        if time.abs() > MAX_TIME {
            return Err(self.error(line, "its time is out of range"));
        }
        self.info.given.insert(Given::State);
        let snapshot = Snapshot { time, json: data.get().into() };
        self.waiting.push_back((time - SAME_TICK, Waiting::State(snapshot)));
        Ok(())
    }

    /// Whether it is a hit whose attack, of the same instant, has yet to show.
    fn awaits_attack(&self, event: &Observation, game_time: f64) -> bool {
        let is_its_start = |(time, held): &(f64, Waiting)| {
            (time - game_time).abs() <= SAME_TIME
                && matches!(held, Waiting::Event(it) if is_attack(it) && it.actor == event.actor)
        };
        matches!(event.what, ObservedEvent::Hit { .. })
            && self.waiting.iter().rev().take(64).any(is_its_start)
    }

    /// Moves what is due into one of the machine's own frames.
    pub(super) fn deliver(&mut self, frame: &mut Frame, is_last: bool) {
        let overflow = self.waiting.len().saturating_sub(MAX_WAITING);
        for (index, (game_time, waiting)) in
            std::mem::take(&mut self.waiting).into_iter().enumerate()
        {
            let time = game_time + self.clock_offset;
            let starts = matches!(&waiting, Waiting::Event(event) if is_attack(event));
            let follows =
                matches!(&waiting, Waiting::Event(event) if self.awaits_attack(event, game_time));
            let due = is_due(starts, time, frame) && !follows || (is_last && !starts);
            match waiting {
                _ if !due && index >= overflow => self.waiting.push_back((game_time, waiting)),
                Waiting::Event(event) => frame.observed.push(Observation { time, ..event }),
                Waiting::Log(note) => frame.notes.push(note),
                // One with no frame of its own time could start no replay.
                Waiting::State(snapshot) => {
                    if (snapshot.time + self.clock_offset - frame.time).abs() <= SAME_TICK {
                        frame.snapshot = Some(snapshot);
                    }
                }
            }
        }
    }
}
