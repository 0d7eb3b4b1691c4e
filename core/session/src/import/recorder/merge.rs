//! Picks the session's frames, and records each with every machine's view of that moment.
//!
//! The frames are the main machine's. Where it has none, the next machine in rank lends its own.

use super::feed::USUAL_STEP;
use super::resample::SAME_MOMENT;
use super::{FeedId, TraceRecorder};
use crate::data::{Frame, Given, Header, Observation, TraceInfo};
use crate::error::Result;
use crate::session::Recorder;
use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

/// What one trace tells for all.
const SHARED: [Given; 4] = [Given::Settings, Given::Geometry, Given::Capsule, Given::Team];

#[derive(Default)]
pub(super) struct MergeClock {
    /// Fixed with the first frame.
    pub main: Option<FeedId>,
    /// How long a frame waits for the other machines; for as long as it takes, if none.
    pub patience: Option<Duration>,
    /// The moment up to which frames come too late.
    pub passed: Option<f64>,
    last: Option<Tick>,
    /// The session's time less the main machine's.
    lead: f64,
}

#[derive(Clone, Copy)]
struct Tick {
    number: usize,
    time: f64,
    moment: f64,
    by_main: bool,
}

impl TraceRecorder {
    /// Records the frames that wait for nothing more.
    pub(crate) fn advance(&mut self) -> Result<()> {
        let Some(main) = self.merge_clock.main.or_else(|| self.choose_main()) else {
            return Ok(());
        };
        self.merge_clock.main = Some(main);
        if !self.is_merged() {
            while let Some(next) = self.feeds[main].track.pop() {
                let Frame { number, time, .. } = next.frame;
                self.feeds[main].info.restarts.extend(next.restarted.then_some(number));
                self.merge_clock.last =
                    Some(Tick { number, time, moment: next.moment, by_main: true });
                self.merge_clock.passed = Some(next.moment);
                let mut frame = next.frame;
                self.infer(main, &mut frame);
                self.add_to_session(main, frame)?;
            }
            return Ok(());
        }
        while let Some(pacer) = self.next_pacer(main) {
            self.merge_next(main, pacer)?;
        }
        Ok(())
    }

    /// Once every feed has ended. What comes after the last frame of all gets one more, with nobody in it.
    pub(super) fn record_the_rest(&mut self) -> Result<()> {
        self.advance()?;
        let left =
            |feed: &super::Feed| !(feed.track.events.is_empty() && feed.track.notes.is_empty());
        let (Some(main), Some(last)) = (self.merge_clock.main, self.merge_clock.last) else {
            return Ok(());
        };
        if !self.feeds.iter().any(|feed| feed.track.is_shown && left(feed)) {
            return Ok(());
        }
        let (number, time, dt) = (last.number + 1, last.time + USUAL_STEP, USUAL_STEP);
        let shown = self.feeds.iter_mut().enumerate().filter(|(_, feed)| feed.track.is_shown);
        let frames = shown.map(|(id, feed)| {
            let events = feed.track.events.drain(..);
            let observed = events.map(|event| Observation { time: last.time, ..event }).collect();
            let notes = std::mem::take(&mut feed.track.notes);
            (id, Frame { number, time, dt, observed, notes, ..Frame::default() })
        });
        let frames = frames.collect();
        self.record(main, frames)
    }

    /// The main machine's, with the others' in it.
    pub(super) fn info(&self) -> Cow<'_, TraceInfo> {
        let main = self.merge_clock.main.unwrap_or(0);
        if !self.is_merged() {
            return Cow::Borrowed(&self.feeds[main].info);
        }
        let completed = |id: FeedId| {
            let mut info = self.feeds[id].info.clone();
            for other in self.feeds.iter().map(|feed| &feed.info) {
                info.given.extend(SHARED.into_iter().filter(|&part| other.gives(part)));
                info.sized.add(&other.sized);
                for (key, source) in &other.sources {
                    if !info.sources.contains_key(key) {
                        info.sources.insert(key.clone(), source.clone());
                    }
                }
            }
            TraceInfo { skipped_lines: self.skipped_lines(), ..info }
        };
        let others =
            (0..self.feeds.len()).filter(|&id| id != main && self.feeds[id].track.is_shown);
        let others = others.map(|id| (self.feeds[id].machine.to_string(), Arc::new(completed(id))));
        Cow::Owned(TraceInfo { machines: others.collect(), ..completed(main) })
    }

    fn choose_main(&self) -> Option<FeedId> {
        let feeds = || self.feeds.iter().enumerate();
        let fronts = feeds().filter_map(|(_, feed)| feed.track.ahead.front());
        let Some(earliest) = fronts.map(|front| front.arrived).min() else {
            return (!self.is_merged() && !self.feeds[0].track.unplaced.is_empty()).then_some(0);
        };
        let waits = match self.merge_clock.patience {
            // The machines of one game connect one after another.
            Some(patience) => {
                let named = |feed: &super::Feed| feed.header.iter().any(|h| h.machine.is_some());
                earliest.elapsed() < patience && feeds().any(|(_, feed)| !feed.ended && named(feed))
            }
            None => feeds().any(|(_, feed)| !feed.ended && feed.track.ahead.is_empty()),
        };
        let ready = feeds().filter(|(_, feed)| !waits && !feed.track.ahead.is_empty());
        ready.min_by_key(|(_, feed)| feed.rank()).map(|(id, _)| id)
    }

    /// The machine whose next frame is the session's, if the others have come as far.
    fn next_pacer(&mut self, main: FeedId) -> Option<FeedId> {
        for feed in &mut self.feeds {
            let Some(passed) = self.merge_clock.passed else { break };
            if self.merge_clock.patience.is_some()
                && feed.track.is_shown
                && feed.track.ahead.front().is_some_and(|next| next.moment < passed - SAME_MOMENT)
            {
                let cause = "some of its frames came too late to be merged; their events are kept";
                self.warnings.add_once(
                    format!("late {}", feed.machine),
                    format!("{}: {cause}", feed.source),
                );
            }
            feed.track.pass(passed);
        }
        let mut order: Vec<_> = (0..self.feeds.len()).collect();
        order.sort_by_key(|&id| (id != main, self.feeds[id].rank()));
        let mut best: Option<(FeedId, &super::resample::Timed)> = None;
        for id in order {
            let track = &self.feeds[id].track;
            if let Some(next) = track.ahead.front()
                && best.is_none_or(|(_, best)| next.moment < best.moment - SAME_MOMENT)
            {
                best = Some((id, next));
            }
            if track.is_running() {
                break;
            }
        }
        let (pacer, next) = best?;
        let is_there = |feed: &super::Feed| {
            feed.ended || feed.clock.now().is_some_and(|now| now >= next.moment - SAME_MOMENT)
        };
        let overdue =
            self.merge_clock.patience.is_some_and(|patience| next.arrived.elapsed() >= patience);
        (overdue || self.feeds.iter().all(is_there)).then_some(pacer)
    }

    fn merge_next(&mut self, main: FeedId, pacer: FeedId) -> Result<()> {
        let front = |id: FeedId| {
            self.feeds[id].track.ahead.front().map(|next| (next.frame.time, next.moment))
        };
        let Some((own_time, moment)) = front(pacer) else { return Ok(()) };
        let (by_main, last) = (pacer == main, self.merge_clock.last);
        let time = match last {
            None => front(main).map_or(own_time, |(time, then)| time + (moment - then)),
            Some(last) if by_main && last.by_main => own_time + self.merge_clock.lead,
            Some(last) if moment > last.moment => last.time + (moment - last.moment),
            Some(last) => last.time + USUAL_STEP,
        };
        if by_main {
            self.merge_clock.lead = time - own_time;
        }
        let (number, dt) = last.map_or((0, 0.0), |last| (last.number + 1, time - last.time));
        self.merge_clock.last = Some(Tick { number, time, moment, by_main });
        self.merge_clock.passed = Some(moment);
        let mut frames = Vec::new();
        for (id, feed) in self.feeds.iter_mut().enumerate() {
            feed.track.is_shown |= id == main || feed.clock.now().is_some();
            if feed.track.is_shown {
                let mut frame =
                    Frame { number, time, dt, server_time: Some(moment), ..Frame::default() };
                let restarted = feed.track.pass(moment);
                feed.info.restarts.extend(restarted.then_some(number));
                feed.track.read(moment, &mut frame);
                frames.push((id, frame));
            }
        }
        self.settle(main)?;
        self.retuned |= self.stated.differ(&self.feeds, &mut self.setup, &mut self.warnings);
        self.record(main, frames)
    }

    fn record(&mut self, main: FeedId, frames: Vec<(FeedId, Frame)>) -> Result<()> {
        let (mut whole, mut machines) = (Frame::default(), Vec::new());
        for (id, mut frame) in frames {
            self.infer(id, &mut frame);
            match id == main {
                true => whole = frame,
                false => machines.push((self.feeds[id].machine.clone(), Arc::new(frame))),
            }
        }
        self.add_to_session(main, Frame { machines, ..whole })
    }

    fn infer(&mut self, id: FeedId, frame: &mut Frame) {
        let feed = &mut self.feeds[id];
        feed.inference.follow(frame, &feed.machine, &self.setup.settings, &feed.info);
    }

    fn add_to_session(&mut self, main: FeedId, frame: Frame) -> Result<()> {
        if let Some(recorder) = self.recorder.take() {
            return self.hand_over(recorder, frame);
        }
        let machine = self.feeds[main].machine.to_string();
        let header = Header { machine, ..Header::simulated(&self.source, 0) };
        let (path, renamed) = self.output.claim()?;
        renamed.into_iter().for_each(|words| self.warnings.add_whatever_the_count(words));
        let start = if self.merge_clock.patience.is_some() {
            Recorder::growing
        } else {
            Recorder::importing
        };
        start(header, self.setup.model(), path.as_deref())
            .and_then(|recorder| self.hand_over(recorder, frame))
            .inspect_err(|_| self.output.release(path.as_deref()))
    }

    fn hand_over(&mut self, mut recorder: Recorder, frame: Frame) -> Result<()> {
        recorder.trace(&self.info());
        let (recorder, model) = (self.recorder.insert(recorder), self.setup.model());
        if std::mem::take(&mut self.retuned) && frame.number > 0 {
            recorder.model(frame.number, model)?;
        }
        recorder.grow(model);
        recorder.frame(frame, Vec::new())
    }
}
