//! Judges the movement in a trace: whole, or the last stretch of it while a game adds frames.

use crate::base::coverage::Coverage;
use crate::base::history::Histories;
use crate::base::track::Tracks;
use crate::base::{AttemptKind, Finding};
use crate::systems::attack::{Unsteered, doubt_lunges};
use crate::systems::{crowd, movement, stride};
use footwork_session::{Changes, Result, Session, with_changes};
use footwork_sim::Settings;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// An episode is over once it has been quiet for this many seconds.
const QUIET: f64 = 0.4;
/// A live game is judged on at least its last so many seconds, and on about this many points.
const WINDOW: (f64, usize) = (20.0, 60_000);
/// It is judged again once its window has grown by this share.
const GROWTH: f64 = 0.03;

/// Follows a trace as far as it has come, and reports each episode once it is over. It knows only
/// the recent past, so [`crate::review`] of the finished session has the last word.
#[derive(Default)]
pub struct MovementWatch {
    changes: Changes,
    /// The latest settings as recorded, and with the changes.
    settings: Option<[Arc<Settings>; 2]>,
    histories: Histories,
    /// The first frame that has not been read.
    unread: usize,
    unsteered: Unsteered,
    coverage: Coverage,
    /// The time of the last frame that was judged, and the episodes that have been reported:
    /// each one's actor, symptom, first frame and last frame.
    judged: Option<f64>,
    reported: Vec<(usize, &'static str, [usize; 2])>,
}

impl MovementWatch {
    /// `changes` may move the limits and the capsules.
    pub fn new(changes: &Changes) -> Self {
        Self { changes: changes.clone(), ..Self::default() }
    }

    /// Reads `frames`, which follow those of the last call, and returns the episodes that have
    /// ended, habits included. A session that is no trace has none.
    pub fn advance(
        &mut self,
        session: &Session,
        frames: RangeInclusive<usize>,
    ) -> Result<Vec<Finding>> {
        self.read(session, frames)?;
        let Some([first, now]) = self.histories.span() else { return Ok(Vec::new()) };
        if !self.is_due(now) {
            return Ok(Vec::new());
        }
        self.judged = Some(now);
        let found = self.judge(session, self.histories.clone(), &mut []);
        let timeline = session.timeline();
        let found = self.news(found, timeline.frame_at(now - QUIET));
        let kept = (now - first) * WINDOW.1 as f64 / self.histories.len().max(1) as f64;
        let since = now - kept.max(WINDOW.0);
        self.histories.forget_before(since);
        self.reported.retain(|(.., [_, last])| timeline.time_of(*last) >= since);
        Ok(found)
    }

    /// As [`Self::advance`], with all frames that are new since the last call.
    pub fn catch_up(&mut self, session: &Session) -> Result<Vec<Finding>> {
        let last = *session.timeline().frames().end();
        let frames = std::mem::replace(&mut self.unread, last + 1)..=last;
        self.advance(session, frames)
    }

    /// The episodes that were still going on.
    pub fn finish(&mut self, session: &Session) -> Vec<Finding> {
        let histories = std::mem::take(&mut self.histories);
        let found = self.judge(session, histories, &mut []);
        self.news(found, usize::MAX)
    }

    /// Whether a frame at this time would have the window judged again.
    pub fn is_due(&self, now: f64) -> bool {
        let seconds = self.histories.span().map_or(0.0, |[first, _]| now - first);
        self.judged.is_none_or(|then| now - then >= GROWTH * seconds.min(WINDOW.0))
    }

    /// As the movement so far shows them.
    pub fn unsteered(&self) -> &Unsteered {
        &self.unsteered
    }

    fn read(&mut self, session: &Session, frames: RangeInclusive<usize>) -> Result<()> {
        // Fixed first, so that `info` knows of every frame even while a game adds more.
        let frames = session.frames(frames);
        let Some(info) = session.trace() else { return Ok(()) };
        for frame in frames {
            let frame = frame?;
            let model = session.model_at(frame.number);
            self.histories.add_level(frame.time, &model.level);
            let settings = self.changed(model.settings)?;
            self.histories.add(&frame, &settings, &info);
        }
        Ok(())
    }

    /// The whole session may speak against a cause of the `known` findings of its attempts.
    fn judge(
        &mut self,
        session: &Session,
        histories: Histories,
        known: &mut [Finding],
    ) -> Vec<Finding> {
        let (Some([_, settings]), Some(info)) = (&self.settings, session.trace()) else {
            return Vec::new();
        };
        let tracks = Tracks::of(histories, settings, session);
        self.unsteered = Unsteered::learn(&tracks, settings, &info);
        doubt_lunges(&tracks, &session.timeline(), known);
        self.coverage = Coverage::of(&tracks, &info);
        self.coverage.left_out.extend(stride::unknown_joints(&info, settings));

        let found = movement::findings(&tracks, &settings.findings, &info, &session.timeline());
        self.coverage.ordinary = tracks.ordinary.into_inner().unwrap_or_default();
        found
    }

    /// Those that ended before the frame `until`, and that no earlier report meets.
    fn news(&mut self, mut found: Vec<Finding>, until: usize) -> Vec<Finding> {
        found.retain(|finding| {
            let (actor, [first, last]) = (finding.attempt.actor, finding.frames());
            let meets = |&(known, symptom, [from, to]): &(usize, &str, [usize; 2])| {
                (known, symptom) == (actor, finding.symptom) && from <= last && first <= to
            };
            last < until && !self.reported.iter().any(meets)
        });
        self.reported
            .extend(found.iter().map(|each| (each.attempt.actor, each.symptom, each.frames())));
        found
    }

    fn changed(&mut self, recorded: Arc<Settings>) -> Result<Arc<Settings>> {
        let changed = match &self.settings {
            Some([known, changed]) if Arc::ptr_eq(known, &recorded) => changed.clone(),
            _ if self.changes.is_empty() => recorded.clone(),
            _ => with_changes(&recorded, &self.changes)?.into(),
        };
        self.settings = Some([recorded, changed.clone()]);
        Ok(changed)
    }
}

/// Adds the findings of movement in a whole session to those of its attempts, leaving out what an
/// attempt's finding already explains.
pub(super) fn add_findings(
    session: &Session,
    changes: &Changes,
    findings: &mut Vec<Finding>,
) -> Result<Coverage> {
    let mut watch = MovementWatch::new(changes);
    watch.read(session, session.timeline().frames())?;
    let histories = std::mem::take(&mut watch.histories);
    let mut found = watch.judge(session, histories, findings);
    watch.unsteered.excuse(findings);
    let known: HashSet<_> =
        findings.iter().map(|known| (known.symptom, known.attempt.actor, known.frame)).collect();
    let of_orders: Vec<_> =
        findings.iter().filter(|known| known.attempt.kind == AttemptKind::Order).collect();
    let of = |symptom| Vec::from_iter(findings.iter().filter(|known| known.symptom == symptom));
    let (overshoots, corrections) = (of("overshoot_or_spin"), of("visible_correction"));
    found.retain(|new| {
        let [first, last] = new.frames();
        let has = |symptom| {
            (first..=last).any(|frame| known.contains(&(symptom, new.attempt.actor, frame)))
        };
        let is_explained = match new.symptom {
            "teleport" | "pop" | "too_fast" | "freeze" => {
                has("glide_too_fast") || has("visible_correction")
            }
            "overlap" if overshoots.iter().any(|known| meets(known, new)) => true,
            "jitter" if corrections.iter().any(|known| meets(known, new)) => true,
            symptom => known.contains(&(symptom, new.attempt.actor, new.frame)),
        };
        !is_explained && !of_orders.iter().any(|known| crowd::is_repeat(known, new))
    });
    // An attempt that failed for no known reason is told once, by the movement that explains it.
    let explained: Vec<_> =
        found.iter().filter(|it| it.cause != "unknown" && it.habit.is_none()).collect();
    findings.retain(|known| {
        let explains = |new: &&Finding| {
            let symptoms = (known.symptom, new.symptom);
            matches!(
                symptoms,
                ("stuck", "jitter" | "travels_sideways")
                    | ("orbit", "travels_sideways")
                    | ("passes_through", "passes_through")
                    | ("skating", "snaps_back")
            ) && (meets(known, new)
                || known.subject.as_ref().is_some_and(|it| {
                    *it.name == *session.settings().actor_name(new.attempt.actor)
                }) && overlap(known, new))
        };
        known.cause != "unknown" && known.symptom != "orbit" || !explained.iter().any(explains)
    });
    findings.extend(found);
    Ok(watch.coverage)
}

fn overlap(a: &Finding, b: &Finding) -> bool {
    let ([a_first, a_last], [b_first, b_last]) = (a.frames(), b.frames());
    a_first <= b_last && b_first <= a_last
}

/// Whether they are of one actor at one time.
fn meets(a: &Finding, b: &Finding) -> bool {
    a.attempt.actor == b.attempt.actor && overlap(a, b)
}
