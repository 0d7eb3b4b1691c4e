//! What a check has examined and what it could not, so that an all-clear means something.

use super::context::Event;
use super::track::{Track, Tracks};
use crate::words::{counted, rounded};
use footwork_session::Error;
use footwork_session::trace::{Given, TraceInfo};
use std::collections::BTreeMap;

/// Between samples further apart than this many seconds, a body can get anywhere.
const LONGEST_STEP: f64 = 2.0;
/// Of a list of names, so many are given.
const NAMED: usize = 3;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    pub attempts: usize,
    /// In a trace, the actors whose movement was judged, and their time in all.
    pub actors: usize,
    pub actor_seconds: f64,
    /// How many attempts the game itself replayed unchanged, and how many of them matched.
    pub replayed: usize,
    pub matched: usize,
    /// What could not be examined, each with its reason.
    pub left_out: Vec<String>,
    /// Whether most of the trace is among that, so that no findings say nothing.
    pub is_blind: bool,
    /// The saved rules that could not be checked, and what may be a slip in the others.
    pub refused_rules: Vec<Error>,
    pub rule_notes: Vec<String>,
    pub ordinary: super::normal::OrdinaryPlay,
}

impl Coverage {
    pub(crate) fn of(tracks: &Tracks, info: &TraceInfo) -> Self {
        let mut coverage = Self::default();
        let mut unjudged = BTreeMap::<&str, Vec<&str>>::new();
        let (mut judged_rows, mut other_rows) = (0, 0);
        for track in &tracks.all {
            let seconds = seconds_followed(track);
            let reason = match track.rows {
                0 => "which never had a position",
                1 => "seen only once",
                _ if track.sampling.interval > LONGEST_STEP || seconds == 0.0 => "seen too seldom",
                _ => {
                    coverage.actors += 1;
                    coverage.actor_seconds += seconds;
                    judged_rows += track.rows;
                    continue;
                }
            };
            other_rows += track.rows;
            unjudged.entry(reason).or_default().push(&track.name);
        }
        for (name, rows) in &tracks.never_alive {
            other_rows += rows;
            unjudged.entry("dead throughout").or_default().push(name);
        }
        let actors = unjudged.iter().map(|(reason, names)| format!("{}, {reason}", listed(names)));
        coverage.left_out.extend(actors.chain(missing(info)));
        coverage.left_out.extend(unexamined_falls(tracks, info));
        if judged_rows + other_rows == 0 && tracks.all.is_empty() {
            coverage.left_out.insert(0, "movement, since it lists no actor".into());
        }
        coverage.is_blind = judged_rows <= other_rows || info.skipped_lines > judged_rows;
        coverage
    }

    /// "the movement of 8 actors (17.0 actor-minutes) and 3 attempts"
    pub fn examined(&self) -> String {
        let attempts = counted(self.attempts, "attempt");
        let time = match self.actor_seconds {
            _ if self.actors == 0 => return attempts,
            seconds @ ..120.0 => format!("{} actor-seconds", rounded(seconds, 1)),
            seconds => format!("{} actor-minutes", rounded(seconds / 60.0, 1)),
        };
        let attempts = if self.attempts > 0 { format!(" and {attempts}") } else { String::new() };
        format!("the movement of {} ({time}){attempts}", counted(self.actors, "actor"))
    }
}

pub(crate) fn seconds_followed(track: &Track) -> f64 {
    let segments = track.segments.iter();
    segments
        .map(|segment| track.time(segment.points.end - 1) - track.time(segment.points.start))
        .sum()
}

/// A game that puts bodies back after their jumps has ledges to miss.
fn unexamined_falls(tracks: &Tracks, info: &TraceInfo) -> Option<String> {
    let falls = |track: &Track| {
        let mut respawns =
            track.context.events.iter().filter(|(_, event)| *event == Event::Respawn);
        respawns.any(|(time, _)| {
            track.position_at(time - 0.1).z < track.position_at(time - 0.4).z - 100.0
        })
    };
    let has_jumps = info.has_jumps() || info.gives(Given::Traversal);
    let lacks = match tracks.level(f64::MAX) {
        None => "`geometry`",
        Some(_) if !has_jumps => "`jump` events",
        Some(_) => return None,
    };
    let words = format!("whether its falls were missed ledges, since it has no {lacks}");
    tracks.all.iter().any(falls).then_some(words)
}

fn missing(info: &TraceInfo) -> impl Iterator<Item = String> {
    let (lines, events) = (info.skipped_lines, info.ambiguous_events);
    let parts = [
        (!info.gives(Given::Facing)).then(|| "turns, since it gives no facing".into()),
        (lines > 0).then(|| format!("{} that could not be read", counted(lines, "line"))),
        (events > 0).then(|| format!("{} of actors that share a name", counted(events, "event"))),
    ];
    parts.into_iter().flatten()
}

/// "`a`, `b`, `c` and 4 more"
pub(crate) fn listed(names: &[&str]) -> String {
    let shown = names[..names.len().min(NAMED)].join("`, `");
    match names.len().saturating_sub(NAMED) {
        0 => format!("`{shown}`"),
        more => format!("`{shown}` and {more} more"),
    }
}
