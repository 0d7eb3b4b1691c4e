//! The log: every decision of a frame as a line of text.

use crate::attack;
use footwork_session::Frame;
use footwork_sim::{ActorId, Decision, Settings};

/// As in Unreal: `Verbose` lines are shown only when asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Warning,
    Log,
    Verbose,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LogLine {
    pub frame: usize,
    pub time: f64,
    pub actor: Option<ActorId>,
    pub category: String,
    pub level: Level,
    pub text: String,
}

/// The lines of one frame, down to the level `most`.
pub fn log_lines(frame: &Frame, settings: &Settings, most: Level) -> Vec<LogLine> {
    let line = |actor, category: &str, level, text| LogLine {
        frame: frame.number,
        time: frame.time,
        actor,
        category: category.into(),
        level,
        text,
    };
    let decisions = frame.events.iter().filter_map(|event| match &event.decision {
        Decision::Attack(decision) => {
            let level = Some(attack::log_level(decision)).filter(|&level| level <= most)?;
            let text = attack::log_text(decision, settings);
            Some(line(Some(event.actor), "LogUPCApproach", level, text))
        }
    });
    let notes = frame.notes.iter().map(|n| line(n.actor, &n.category, Level::Log, n.text.clone()));
    decisions.chain(notes).collect()
}
