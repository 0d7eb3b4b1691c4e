//! Going to a frame, a finding or an attempt, which moves the cursor and the selection together.

use super::Workbench;
use crate::state::{Break, Checked, Request, Selection, Sessions, Stop, plays_in};
use footwork_analysis::{Attempt, Baseline, Finding};
use footwork_session::Result;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// How many seconds a finding's loop has before it and after it.
const MOMENT: [f64; 2] = [-0.6, 0.4];

impl Workbench {
    pub(crate) fn selected_finding(&self) -> Option<&Finding> {
        self.findings.get(self.selection.finding)
    }

    pub(crate) fn attempt_under_cursor(&self) -> Option<&Attempt> {
        self.selection.attempt_at(self.playback.steady_frame(), &self.sessions, &self.findings)
    }

    pub(crate) fn is_selected(&self, baseline: &Baseline) -> bool {
        Arc::ptr_eq(baseline.session(), self.session())
            && self.what_if.attempt() == Some(baseline.attempt())
    }

    /// The frames that an excerpt or a GIF takes, and what they are in words.
    pub(crate) fn shared_range(&self) -> (RangeInclusive<usize>, String) {
        if let Some(range) = &self.playback.range {
            return (range.clone(), "the loop range".into());
        }
        let (first, last) = self.session().timeline().frames().into_inner();
        let Some(attempt) = self.attempt_under_cursor() else {
            return (first..=last, "the whole session".into());
        };
        // An attempt is played again from the state before it.
        let from = attempt.start_frame.saturating_sub(1).max(first);
        (from..=attempt.end_frame.unwrap_or(last), format!("the selected {}", attempt.label))
    }

    /// Live play resumes at its last frame, wherever the cursor was.
    pub(crate) fn play(&mut self) {
        let timeline = self.session().timeline();
        self.playback.untouched = false;
        self.playback.play(&timeline);
        if let Some(live) = &mut self.recorder.live {
            live.resume();
            self.selection.actor = live.player;
            self.playback.put(&timeline, usize::MAX);
        }
    }

    pub(crate) fn seek(&mut self, frame: usize) {
        self.playback.untouched = false;
        self.recorder.set_following(frame == usize::MAX);
        self.playback.seek(&self.sessions.current().timeline(), frame);
    }

    pub(crate) fn step_to(&mut self, stop: Stop, forward: bool) {
        let (cursor, attempts) = (self.playback.cursor, &self.sessions.attempts);
        let nearest = |frames: &mut dyn Iterator<Item = usize>| match forward {
            true => frames.filter(|&frame| frame > cursor).min(),
            false => frames.filter(|&frame| frame < cursor).max(),
        };
        let (what, frame) = match stop {
            Stop::Event => ("line in the Log", self.log.frame_beside(cursor, forward)),
            Stop::Attempt => ("attempt", nearest(&mut attempts.iter().map(|a| a.start_frame))),
            Stop::Bookmark => {
                ("bookmark", nearest(&mut self.session().bookmarks().iter().map(|mark| mark.frame)))
            }
        };
        if frame.is_none() && stop == Stop::Event && self.log.is_partial() {
            self.notices.status =
                "No line near the cursor, so the whole log was read: step again".into();
            return self.log.read_all();
        }
        let Some(frame) = frame else {
            self.notices.status =
                format!("No {} {what}", if forward { "later" } else { "earlier" });
            return;
        };
        // Of those that start together, the selected actor's.
        let starting = attempts.iter().filter(|a| stop == Stop::Attempt && a.start_frame == frame);
        match starting.min_by_key(|attempt| attempt.actor != self.selection.actor).cloned() {
            Some(attempt) => self.select_attempt(&attempt),
            None => self.seek(frame),
        }
    }

    /// Goes to `frame`, and selects whoever is attempting something there.
    pub(crate) fn show_frame(&mut self, frame: usize) {
        let Sessions { attempts, shown, .. } = &self.sessions;
        let playing = attempts.iter().rfind(|attempt| plays_in(attempt, frame));
        self.selection.actor = playing.map_or(self.selection.actor, |attempt| attempt.actor);
        self.selection.finding =
            playing.and_then(|attempt| self.findings.first_of(*shown, attempt));
        self.seek(frame);
        self.requests.push(Request::FrameSelection);
        self.refresh();
    }

    pub(crate) fn select_finding(&mut self, rank: usize) {
        let Some(found) = self.findings.all.get(rank).cloned() else { return };
        let switched = self.switch_to(found.session);
        self.notices.report(switched);
        self.show_finding(&found, Some(rank));
    }

    /// Selects a finding, and loops its moment slowly unless something is being recorded.
    pub(crate) fn watch_finding(&mut self, rank: usize) {
        self.select_finding(rank);
        let Some(finding) = self.selected_finding() else { return };
        let timeline = self.session().timeline();
        let [first, last] =
            MOMENT.map(|it| timeline.frame_at(timeline.time_of(finding.frame) + it));
        if !self.recorder.is_recording() {
            self.playback.watch(first..=last);
        }
    }

    /// An occurrence of a habit has no `rank`.
    pub(crate) fn show_finding(&mut self, finding: &Finding, rank: Option<usize>) {
        self.selection = Selection::of_finding(finding, rank);
        self.seek(finding.frame);
        self.requests.extend((!finding.plots.is_empty()).then_some(Request::ShowPlots));
        self.requests.push(Request::FrameSelection);
    }

    pub(crate) fn select_attempt(&mut self, attempt: &Attempt) {
        let finding = self.findings.first_of(self.sessions.shown, attempt);
        self.selection = Selection::of_attempt(attempt, finding);
        self.seek(attempt.start_frame);
        self.requests.push(Request::FrameSelection);
    }

    /// Selects a baseline of the corpus in its session, at its swing.
    pub(crate) fn select_baseline(&mut self, baseline: usize) -> Result<()> {
        let Some(corpus) = self.proofs.corpus() else { return Ok(()) };
        let Some(baseline) = corpus.baselines.get(baseline) else { return Ok(()) };
        let Some(session) = self.sessions.index_of(baseline.session()) else { return Ok(()) };
        let switched = self.switch_to(session);
        self.select_attempt(baseline.attempt());
        self.seek(baseline.score.outcome.key_frame().unwrap_or(baseline.attempt().start_frame));
        switched
    }

    /// The selected finding stays selected, unless a new one takes the cursor. The sessions that
    /// are `redone` lose the findings that they had.
    pub(crate) fn take_findings(&mut self, results: Vec<Checked>, redone: &[usize]) {
        let selected = self.selection.finding.and_then(|rank| self.findings.all.get(rank)).cloned();
        let mut new = self.findings.merge(results, redone, inputs!(self), &mut self.notices);
        if !self.recorder.is_running(&self.playback) {
            new.clear();
        }
        let breaking =
            self.recorder.breaking.first_finding(new, self.sessions.shown, &self.findings);
        self.selection.finding = selected.and_then(|old| self.findings.rank_of(&old));
        if self.playback.untouched {
            self.select_first_finding();
        }
        if let Some(found) = breaking
            && let Some(rank) = self.findings.rank_of(&found)
        {
            self.select_finding(rank);
            let (frame, why) = (found.frame, found.message.clone());
            self.recorder.breaking.met = Some(Break { frame, actor: None, why });
        }
    }
}
