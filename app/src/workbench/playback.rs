//! The one cursor, and how it moves.

use footwork_session::Timeline;
use std::ops::RangeInclusive;

#[derive(Debug)]
pub(crate) struct Playback {
    pub cursor: usize,
    pub playing: bool,
    /// Seconds of the session per second of real time.
    pub speed: f64,
    pub looping: bool,
    /// The frames that a loop plays; none for all of them.
    pub range: Option<RangeInclusive<usize>>,
    /// The session's time that play has reached, which lies between two frames.
    time: f64,
}

impl Playback {
    pub(crate) const SPEEDS: [f64; 7] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

    pub(super) fn new(timeline: &Timeline) -> Self {
        let cursor = *timeline.frames().start();
        let time = timeline.time_of(cursor);
        Self { cursor, playing: false, speed: 1.0, looping: false, range: None, time }
    }

    /// Pauses on the frame, or on the nearest that there is.
    pub(super) fn seek(&mut self, timeline: &Timeline, frame: usize) {
        self.playing = false;
        self.put(timeline, frame);
    }

    /// Moves the cursor without pausing.
    pub(super) fn put(&mut self, timeline: &Timeline, frame: usize) {
        self.cursor = frame.clamp(*timeline.frames().start(), *timeline.frames().end());
        self.time = timeline.time_of(self.cursor);
    }

    /// From the last frame, play starts over.
    pub(super) fn play(&mut self, timeline: &Timeline) {
        if self.cursor == *timeline.frames().end() {
            self.put(timeline, 0);
        }
        self.playing = true;
    }

    pub(super) fn advance(&mut self, timeline: &Timeline, real_seconds: f64) {
        let last = *timeline.frames().end();
        let looped = self.range.clone().filter(|_| self.looping).unwrap_or(timeline.frames());
        if self.looping && !(*looped.start()..*looped.end()).contains(&self.cursor) {
            return self.put(timeline, *looped.start());
        }
        self.time += real_seconds * self.speed;
        self.cursor = timeline.frame_at(self.time).min(*looped.end());
        self.playing = self.cursor < last || self.looping;
    }
}
