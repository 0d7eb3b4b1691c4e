//! How long a frame took, against how long frames usually take.

use footwork_session::Frame;
use std::collections::VecDeque;

/// A frame this many times the usual length is a hitch.
const HITCH: f64 = 2.0;
/// The usual length is the median of this many frames.
const REMEMBERED: usize = 15;

/// The step that led to a frame. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub frame: usize,
    pub time: f64,
    pub dt: f64,
    pub usual: f64,
}

impl Step {
    pub(super) fn is_hitch(self) -> bool {
        self.dt > self.usual * HITCH
    }
}

#[derive(Default)]
pub(super) struct Pace {
    recent: VecDeque<f64>,
}

impl Pace {
    pub(super) fn step(&mut self, frame: &Frame) -> Step {
        if frame.dt > 0.0 {
            self.recent.push_front(frame.dt);
            self.recent.truncate(REMEMBERED);
        }
        let mut lengths = Vec::from(self.recent.clone());
        lengths.sort_by(f64::total_cmp);
        let usual = lengths.get(lengths.len() / 2).copied().unwrap_or(0.0);
        Step { frame: frame.number, time: frame.time, dt: frame.dt, usual }
    }
}
