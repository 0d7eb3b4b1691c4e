//! Which frames a repaint reads. A large recording is decoded as it is shown, so the next blocks
//! are read ahead, and a far jump at first reads only the frame under the cursor.

use super::Playback;
use crate::draw;
use crate::draw::crowd::CrowdDraw;
use crate::state::View;
use footwork_session::Session;
use footwork_sim::Settings;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::thread::JoinHandle;

/// A recording with more samples than this does not stay decoded.
const LARGE: usize = 200_000;
/// In frames: about one block of a recording.
const BLOCK: usize = 60;
/// In frames: enough for the plots, and for most attempts that are about to begin.
const AHEAD: usize = 600;
/// Skimming ends when the cursor has made no jump for this many seconds.
const REST: f64 = 0.15;
/// The frames around it are read in the background once it has made none for this many.
const PAUSE: f64 = 0.025;

#[derive(Default)]
pub(crate) struct Prefetch {
    /// The seconds until skimming ends.
    skims_for: f64,
    /// The block that the cursor was in when reading ahead last began, and the thread that does it.
    ahead: Option<(usize, JoinHandle<()>)>,
}

fn is_large(session: &Session, cursor: usize) -> bool {
    let units = session.frame(cursor).map_or(0, |frame| frame.crowd.units.len());
    let samples = session.timeline().frame_count() * (session.settings().actors.len() + units);
    // A long trace is kept in a scratch file.
    (session.path().is_some() || session.trace().is_some()) && samples > LARGE
}

impl Playback {
    /// Whether the cursor is crossing a large recording by seconds at a time.
    pub(crate) fn is_skimming(&self) -> bool {
        self.prefetch.skims_for > 0.0
    }

    /// The frames up to the cursor that the 3D view has a use for.
    pub(crate) fn history(&self, view: &View, settings: &Settings) -> RangeInclusive<usize> {
        let heat = CrowdDraw::HEAT_MAPS.into_iter().any(|map| view.draws.crowd.has(map));
        let earlier = match settings.actors.is_empty() {
            _ if self.is_skimming() => 0,
            true if !heat => BLOCK,
            _ => draw::HISTORY,
        };
        self.cursor.saturating_sub(earlier)..=self.cursor
    }

    /// Returns whether a jump from the cursor to `frame` skims.
    pub(super) fn skim_to(&mut self, session: &Session, frame: usize) -> bool {
        let skims = frame.abs_diff(self.cursor) > BLOCK && is_large(session, self.cursor);
        if skims {
            self.prefetch.skims_for = REST;
        }
        skims
    }

    /// Returns whether skimming has just ended.
    pub(crate) fn rest(&mut self, real_seconds: f64) -> bool {
        let was_skimming = self.is_skimming();
        self.prefetch.skims_for = (self.prefetch.skims_for - real_seconds).max(0.0);
        was_skimming && !self.is_skimming()
    }

    pub(crate) fn read_ahead(&mut self, session: &Arc<Session>) {
        let (cursor, session) = (self.cursor, session.clone());
        let is_due = |(block, thread): &(usize, JoinHandle<()>)| {
            *block != cursor / BLOCK && thread.is_finished()
        };
        if self.prefetch.skims_for > REST - PAUSE
            || !self.prefetch.ahead.as_ref().is_none_or(is_due)
            || !is_large(&session, cursor)
        {
            return;
        }
        // Few blocks of a crowd fit in the cache.
        let ahead = if session.settings().squads.is_empty() { AHEAD } else { 2 * BLOCK };
        let behind = if session.settings().actors.is_empty() { BLOCK } else { draw::HISTORY };
        let first = cursor.saturating_sub(if self.is_skimming() { behind } else { 0 });
        let read = move || {
            // Damage is reported from the session's gaps.
            for frame in (first..=cursor + ahead).map_while(|number| session.frame(number).ok()) {
                if (cursor..=cursor + 2 * BLOCK).contains(&frame.number) {
                    let unpacked = frame.actors.iter().map(|sample| sample.posture.as_deref());
                    unpacked.for_each(|posture| _ = std::hint::black_box(posture));
                }
            }
        };
        self.prefetch.ahead = Some((cursor / BLOCK, std::thread::spawn(read)));
    }
}
