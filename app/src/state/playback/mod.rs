//! The one cursor, and how it moves.

pub(super) mod command;
mod prefetch;

use footwork_session::Timeline;
use prefetch::Prefetch;
use std::ops::RangeInclusive;

/// A moment plays at this speed, and rests for this many real seconds on its frame.
const SLOW: f64 = 0.25;
const REST: f64 = 0.7;

/// A slow loop around a finding, which leaves the user's own range and speed as they are.
#[derive(Clone)]
pub(crate) struct Moment {
    pub frames: RangeInclusive<usize>,
    /// The finding's own.
    pub frame: usize,
    rests_for: f64,
}

#[derive(Default)]
pub(crate) struct Playback {
    pub cursor: usize,
    pub playing: bool,
    /// Seconds of the session per second of real time.
    pub speed: f64,
    pub looping: bool,
    /// The frames that a loop plays; none for all of them.
    pub range: Option<RangeInclusive<usize>>,
    /// It lasts until the next pause or seek.
    pub moment: Option<Moment>,
    /// The session's time that play has reached, which lies between two frames.
    time: f64,
    /// Until the user moves the cursor, the worst finding takes it as soon as it is known.
    pub untouched: bool,
    prefetch: Prefetch,
}

impl Playback {
    pub(crate) const SPEEDS: [f64; 7] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

    pub(super) fn new(timeline: &Timeline) -> Self {
        let cursor = *timeline.frames().start();
        let time = timeline.time_of(cursor);
        Self { cursor, speed: 1.0, time, ..Self::default() }
    }

    /// Pauses on the frame, or on the nearest that there is.
    pub(super) fn seek(&mut self, timeline: &Timeline, frame: usize) {
        (self.playing, self.moment) = (false, None);
        self.put(timeline, frame);
    }

    /// Loops these frames slowly, from the cursor on.
    pub(super) fn watch(&mut self, frames: RangeInclusive<usize>) {
        self.moment = Some(Moment { frames, frame: self.cursor, rests_for: REST });
        self.playing = true;
    }

    /// The frame that text is about, which holds still while a moment loops.
    pub(crate) fn steady_frame(&self) -> usize {
        self.moment.as_ref().filter(|_| self.playing).map_or(self.cursor, |moment| moment.frame)
    }

    pub(crate) fn speed_now(&self) -> f64 {
        if self.moment.is_some() && self.playing { SLOW } else { self.speed }
    }

    /// Moves the cursor without pausing.
    pub(crate) fn put(&mut self, timeline: &Timeline, frame: usize) {
        self.cursor = frame.clamp(*timeline.frames().start(), *timeline.frames().end());
        self.time = timeline.time_of(self.cursor);
    }

    /// From the last frame, play starts over.
    pub(crate) fn play(&mut self, timeline: &Timeline) {
        if self.cursor == *timeline.frames().end() {
            self.put(timeline, 0);
        }
        (self.playing, self.moment) = (true, None);
    }

    /// Also turns the loop on.
    fn set_range(&mut self, range: RangeInclusive<usize>) {
        (self.range, self.looping, self.moment) = (Some(range), true, None);
    }

    /// The range then runs to its old end, if that is still ahead.
    fn start_range(&mut self, timeline: &Timeline) {
        let end = self.range.as_ref().map(|range| *range.end()).filter(|&end| end > self.cursor);
        self.set_range(self.cursor..=end.unwrap_or(*timeline.frames().end()));
    }

    fn end_range(&mut self, timeline: &Timeline) {
        let start = self.range.as_ref().map(|range| *range.start()).filter(|&at| at < self.cursor);
        self.set_range(start.unwrap_or(*timeline.frames().start())..=self.cursor);
    }

    /// Keeps the cursor and the range as far as the new `timeline` has their frames.
    pub(super) fn carry_over(&mut self, timeline: &Timeline) {
        self.range.take_if(|range| range.end() > timeline.frames().end());
        self.moment.take_if(|moment| moment.frames.end() > timeline.frames().end());
        self.put(timeline, self.cursor);
        self.untouched = false;
    }

    pub(crate) fn advance(&mut self, timeline: &Timeline, real_seconds: f64) {
        if let Some(moment) = self.moment.take() {
            self.moment = Some(self.advance_in(moment, timeline, real_seconds));
            return;
        }
        let last = *timeline.frames().end();
        let looped = self.range.clone().filter(|_| self.looping).unwrap_or(timeline.frames());
        if self.looping && !(*looped.start()..*looped.end()).contains(&self.cursor) {
            return self.put(timeline, *looped.start());
        }
        self.time += real_seconds * self.speed;
        self.cursor = timeline.frame_at(self.time).min(*looped.end());
        self.playing = self.cursor < last || self.looping;
    }

    fn advance_in(&mut self, mut moment: Moment, timeline: &Timeline, real_seconds: f64) -> Moment {
        moment.rests_for -= real_seconds;
        if moment.rests_for > 0.0 {
            return moment;
        }
        if self.cursor >= *moment.frames.end() {
            self.put(timeline, *moment.frames.start());
            return moment;
        }
        let was_before = self.cursor < moment.frame;
        self.time += real_seconds * SLOW;
        self.cursor = timeline.frame_at(self.time).min(*moment.frames.end());
        if was_before && self.cursor >= moment.frame {
            self.put(timeline, moment.frame);
            moment.rests_for = REST;
        }
        moment
    }
}
