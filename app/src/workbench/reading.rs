//! Which frames a picture reads. A large recording is decoded as it is shown, so the next blocks are read
//! ahead, and a fast drag reads only the frame under the cursor.

use super::Workbench;
use crate::draw::{self, crowd::CrowdDraw};
use std::ops::RangeInclusive;
use std::thread::JoinHandle;

/// A recording with more samples than this does not stay decoded.
const LARGE: usize = 200_000;
/// In frames: about one block of a recording.
const BLOCK: usize = 60;
/// In frames: enough for the plots, and for most attempts that are about to begin.
const AHEAD: usize = 600;
/// Skimming ends when the cursor has made no jump for this many seconds.
const REST: f64 = 0.15;

#[derive(Default)]
pub(super) struct Reading {
    /// The seconds until skimming ends.
    skims_for: f64,
    /// The block that the cursor was in when reading ahead last began, and the thread that does it.
    ahead: Option<(usize, JoinHandle<()>)>,
}

impl Workbench {
    /// Whether the cursor is being dragged over a large recording by seconds at a time.
    pub(crate) fn is_skimming(&self) -> bool {
        self.reading.skims_for > 0.0
    }

    /// The frames up to the cursor that the 3D view has a use for.
    pub(crate) fn history(&self) -> RangeInclusive<usize> {
        let heat = CrowdDraw::HEAT_MAPS.into_iter().any(|map| self.view.draws.crowd.has(map));
        let earlier = match self.tuning.settings().actors.is_empty() {
            _ if self.is_skimming() => 0,
            true if !heat && !self.looking.trails => BLOCK,
            _ => draw::HISTORY,
        };
        self.playback.cursor.saturating_sub(earlier)..=self.playback.cursor
    }

    fn is_large(&self) -> bool {
        let settings = self.session.settings();
        let units = self.session.frame(self.playback.cursor).map_or(0, |it| it.crowd.units.len());
        self.session.path().is_some()
            && self.session.timeline().frame_count() * (settings.actors.len() + units) > LARGE
    }

    pub(super) fn drag_to(&mut self, frame: usize) {
        let skims = frame.abs_diff(self.playback.cursor) > BLOCK && self.is_large();
        self.seek(frame);
        if skims {
            self.reading.skims_for = REST;
            // An order is in memory, and its what-if is too slow to throw away.
            self.takes.take_if(|takes| takes.recorded().order.is_none());
        }
    }

    pub(super) fn tend_reading(&mut self, real_seconds: f64) {
        if self.is_skimming() {
            self.reading.skims_for -= real_seconds;
            if !self.is_skimming() {
                self.refresh();
            }
        }
        let (cursor, session) = (self.playback.cursor, self.session.clone());
        let is_due = |(block, thread): &(usize, JoinHandle<()>)| {
            *block != cursor / BLOCK && thread.is_finished()
        };
        if self.is_skimming()
            || self.is_driving()
            || !self.reading.ahead.as_ref().is_none_or(is_due)
            || !self.is_large()
        {
            return;
        }
        // Few blocks of a crowd fit in the cache.
        let ahead = if session.settings().squads.is_empty() { AHEAD } else { 2 * BLOCK };
        let read = move || {
            // Damage is reported from the session's gaps.
            for frame in session.frames(cursor..=cursor + ahead).map_while(Result::ok) {
                if frame.number <= cursor + 2 * BLOCK {
                    let unpacked = frame.actors.iter().map(|sample| sample.posture.as_deref());
                    unpacked.for_each(|posture| _ = std::hint::black_box(posture));
                }
            }
        };
        self.reading.ahead = Some((cursor / BLOCK, std::thread::spawn(read)));
    }
}
