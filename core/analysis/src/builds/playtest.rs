//! All that a comparison keeps of one session, so that a folder of them fits in memory.

use super::samples::{Series, measure};
use crate::base::context::Event;
use crate::base::coverage::{Coverage, seconds_followed};
use crate::base::habit::Review;
use crate::base::track::Tracks;
use crate::base::{Attempt, AttemptKind, Finding, Progress, attempts};
use crate::review::check::review;
use crate::search::learn::gather;
use footwork_session::{Changes, Error, Result, Session};
use footwork_sim::ActorId;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Habits that rest only on being common, as a frequent fault is too.
const COMMON: [&str; 7] = [
    "usual_pops",
    "usual_sway",
    IN_STEPS,
    "stops_dead",
    "fast_turns",
    "state_change",
    "teleporter",
];
/// It has one occurrence for a kind of actor, which stands for all of their time.
pub(super) const IN_STEPS: &str = "moves_in_steps";

pub struct Playtest {
    pub(super) occurrences: Vec<Occurrence>,
    pub(super) attempts: Vec<Attempt>,
    /// How many seconds each actor was there for.
    pub(super) seconds: BTreeMap<ActorId, f64>,
    pub(super) series: Vec<Series>,
    pub(super) coverage: Coverage,
}

/// A finding, or an occurrence of a habit that may be a fault.
#[derive(Clone)]
pub(super) struct Occurrence {
    pub finding: Finding,
    pub habit: Option<&'static str>,
    /// When it starts and how long it lasts, in seconds.
    pub time: f64,
    pub seconds: f64,
}

impl Playtest {
    /// `changes` apply to the findings, as in [`review`]. None if it was cancelled.
    pub fn of(
        session: &Arc<Session>,
        changes: &Changes,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let Some(Review { findings, habits, coverage }) = review(session, changes, progress)?
        else {
            return Ok(None);
        };
        if let Some(error) = coverage.refused_rules.first() {
            return Err(error.clone());
        }
        if coverage.is_blind && findings.is_empty() {
            let cause = format!("most of it cannot be examined: {}", coverage.left_out.join("; "));
            return Err(Error::new(session.name(), cause));
        }
        let (timeline, intent) = (session.timeline(), session.intent());
        let tracks = gather::tracks(session, *timeline.frames().end())?;
        let occurrence = |finding: Finding, habit: Option<&'static str>| {
            let [time, end] = finding.times(&timeline);
            Occurrence { finding, habit, time, seconds: end - time }
        };
        let mut occurrences: Vec<_> = findings.into_iter().map(|it| occurrence(it, None)).collect();
        for habit in habits {
            let may_be_fault = |finding: &Finding| {
                let span = finding.frames().map(|frame| timeline.time_of(frame));
                let is_doubtful = COMMON.contains(&habit.kind)
                    || habit.kind == "respawn" && !has_respawned(&tracks, finding, span);
                is_doubtful && !intent.intended.iter().any(|group| finding.fits(group))
            };
            let doubtful = habit.occurrences.into_iter().filter(may_be_fault);
            occurrences.extend(doubtful.map(|finding| occurrence(finding, Some(habit.kind))));
        }
        let mut attempts = attempts(session);
        attempts.retain(|attempt| attempt.kind != AttemptKind::Movement);
        let series = measure(session, &tracks, &attempts)?;
        let seconds = tracks.all.iter().map(|it| (it.actor, seconds_followed(it))).collect();
        Ok(Some(Self { occurrences, attempts, seconds, series, coverage }))
    }
}

/// Whether the trace itself says so, with an event, a death or an absence.
fn has_respawned(tracks: &Tracks, finding: &Finding, span: [f64; 2]) -> bool {
    tracks.of_actor(finding.attempt.actor).is_some_and(|track| {
        let [from, to] = track.around([span[0] - 1.0, span[1]]);
        let mut starts = track.segments.iter().map(|segment| track.time(segment.points.start));
        track.context.has_event([from, to], |event| *event == Event::Respawn)
            || starts.any(|time| (from..=to).contains(&time))
    })
}
