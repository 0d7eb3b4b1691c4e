//! One machine's trace, as its own frames on its own clock.

use super::SAME_TIME;
use super::events::Waiting;
use super::followers::Followers;
use super::resample::Track;
use super::server_clock::ServerClock;
use super::warnings::Warnings;
use crate::document::Place;
use crate::trace::cast::Cast;
use crate::trace::setup::Setup;
use crate::trace::{FrameRecord, HeaderRecord, TraceInfo};
use crate::{Error, Frame, Observation, Result, Sample};
use footwork_sim::Name;
use std::collections::VecDeque;
use std::fmt::Display;

/// The length of a step across a restart of the clock, where none is known.
pub(super) const USUAL_STEP: f64 = 1.0 / 60.0;

#[derive(Default)]
pub(super) struct Feed {
    pub source: String,
    pub machine: Name,
    pub header: Option<HeaderRecord>,
    pub cast: Cast,
    pub info: TraceInfo,
    pub followers: Followers,
    /// The latest frame, held back for the events that follow it.
    pub pending: Option<Frame>,
    /// Its first line, and whether it is the first of a restarted clock.
    opened: (usize, bool),
    /// The number and time of the latest frame, and the length of the step before it.
    pub latest: Option<(usize, f64, f64)>,
    /// Added to game time, so that the feed's time goes on when the game's clock restarts.
    pub clock_offset: f64,
    /// Each with its game time.
    pub waiting: VecDeque<(f64, Waiting)>,
    pub clock: ServerClock,
    /// Why its clock cannot be aligned with the others.
    pub fault: Option<Error>,
    pub track: Track,
    /// Whether no more frames are to be waited for.
    pub ended: bool,
    /// Whether its server time has been held against those of the other connections.
    pub vetted: bool,
}

impl Feed {
    pub(super) fn new(source: &str, machine: Option<&str>) -> Self {
        Self {
            source: source.into(),
            machine: machine.unwrap_or("owner").into(),
            ..Self::default()
        }
    }

    pub(super) fn place(&self, line: usize) -> Place {
        Place::named(&format!("{}:{line}", self.source))
    }

    pub(super) fn error(&self, line: usize, cause: impl Display) -> Error {
        Error::new(format!("{}:{line}", self.source), cause)
    }

    /// By a word of its name, which `observer` is not.
    fn is_server(&self) -> bool {
        self.machine
            .split(|c: char| !c.is_alphabetic())
            .any(|word| word.eq_ignore_ascii_case("server"))
    }

    /// The lowest leads: the owner, then the other clients, then a server.
    pub(super) fn rank(&self) -> (bool, bool) {
        (&*self.machine != "owner", self.is_server())
    }

    pub(super) fn no_server_time(&self) -> Error {
        let cause = format!(
            "the frames of `{}` have no `server_time`, so its clock cannot be aligned with the other machines'",
            self.machine
        );
        self.error(self.opened.0, cause)
    }

    pub(super) fn line(&self) -> usize {
        self.opened.0
    }

    /// The frame that a line at this game time adds to. Lines with one time make one frame.
    pub(super) fn frame_at(
        &mut self,
        line: usize,
        game_time: f64,
        merged: bool,
        warnings: &mut Warnings,
    ) -> Frame {
        let mut time = game_time + self.clock_offset;
        let Some((number, before, dt)) = self.latest else {
            self.opened = (line, false);
            return Frame { time, ..Frame::default() };
        };
        if let Some(frame) = self.pending.take_if(|_| (time - before).abs() <= SAME_TIME) {
            return frame;
        }
        let restarted = time < before - SAME_TIME;
        self.close_frame(false, merged);
        self.opened = (line, restarted);
        if restarted {
            let was = before - self.clock_offset;
            let cause = format!(
                "the game's clock went back from {was} s to {game_time} s; the session goes on"
            );
            warnings.add(self.error(line, cause));
            time = before + if dt > 0.0 { dt } else { USUAL_STEP };
            self.clock_offset = time - game_time;
            self.cast.lose_track();
            // What waits for a time that will now not come belongs to the first frame of the new clock.
            self.waiting
                .iter_mut()
                .filter(|(at, _)| *at >= was - SAME_TIME && *at > game_time + 1.0)
                .for_each(|(at, _)| *at = game_time);
        }
        let (time, dt) = (time.max(before), (time - before).max(0.0));
        Frame { number: number + 1, time, dt, ..Frame::default() }
    }

    pub(super) fn fill(
        &mut self,
        mut frame: Frame,
        record: FrameRecord,
        header: &HeaderRecord,
        setup: &mut Setup,
    ) -> Result<()> {
        frame.server_time = record.server_time.or(frame.server_time);
        frame.actors.reserve(setup.settings.actors.len().saturating_sub(frame.actors.len()));
        for seen in record.actors {
            let (id, sample) = self.cast.sample(seen, frame.time, header, setup, &mut self.info)?;
            if frame.actors.len() <= id {
                frame.actors.resize_with(id + 1, Sample::absent);
            }
            frame.actors[id] = sample;
        }
        self.latest = Some((frame.number, frame.time, frame.dt));
        self.pending = Some(frame);
        Ok(())
    }

    /// Puts the pending frame on the track. Only a merged feed's clock can be at fault.
    pub(super) fn close_frame(&mut self, is_last: bool, merged: bool) {
        let Some(mut frame) = self.pending.take() else { return };
        let own =
            (self.is_server() && !self.clock.is_told).then_some(frame.time - self.clock_offset);
        self.clock.is_told |= frame.server_time.is_some();
        let server_time = frame.server_time.or(own);
        if let Err(cause) = self.clock.tick(frame.time, server_time) {
            if merged {
                let cause = format!("the clock of `{}` cannot be aligned: {cause}", self.machine);
                self.fault = self.fault.take().or(Some(self.error(self.line(), cause)));
                return;
            }
            self.clock = ServerClock::starting(frame.time, server_time);
        }
        self.deliver(&mut frame, is_last);
        self.track.push(frame, self.clock.now(), self.opened.1);
    }

    /// No frame follows. In a merged session, the others' frames take what still waits.
    pub(super) fn end(&mut self, merged: bool) {
        self.close_frame(true, merged);
        self.ended = true;
        if merged {
            for (time, waiting) in self.waiting.drain(..) {
                match waiting {
                    Waiting::Event(event) => {
                        self.track
                            .events
                            .push(Observation { time: time + self.clock_offset, ..event });
                    }
                    Waiting::Log(note) => self.track.notes.push(note),
                }
            }
        }
    }
}
