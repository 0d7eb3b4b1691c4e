//! One machine's trace, as its own frames on its own clock.

use super::cast::{self, Cast};
use super::events::Waiting;
use super::namesakes::NEAR;
use super::resample::Track;
use super::server_clock::ServerClock;
use super::setup::Setup;
use super::warnings::Warnings;
use crate::data::{Frame, Observation, ObservedEvent, Sample, TraceInfo};
use crate::document::Place;
use crate::error::{Error, Result};
use crate::import::axes::is_position;
use crate::import::inference::Inference;
use crate::import::record::{FrameActor, FrameRecord, HeaderRecord, SAME_TIME};
use crate::limits::ACTORS;
use footwork_sim::{ActorId, Name};
use std::collections::VecDeque;
use std::fmt::Display;

/// The length of a step across a restart of the clock, where none is known.
pub(super) const USUAL_STEP: f64 = 1.0 / 60.0;
/// In seconds. Actors that read the clock one after another in a tick are nearer than this.
pub(super) const SAME_TICK: f64 = 0.0005;

#[derive(Default)]
pub(super) struct Feed {
    pub source: String,
    pub machine: Name,
    pub header: Option<HeaderRecord>,
    pub cast: Cast,
    pub info: TraceInfo,
    pub inference: Inference,
    /// The latest frame, held back for the events that follow it.
    pub pending: Option<Frame>,
    /// Its first line, and whether it is the first of a restarted clock.
    opened: (usize, bool),
    /// The number and time of the latest frame, and the length of the step before it.
    pub latest: Option<(usize, f64, f64)>,
    /// The time of the latest line, which may be a little after that of its frame.
    stamp: f64,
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

    /// A clock that counts milliseconds or ticks makes every actor slow, and hides every fault.
    pub(super) fn doubt_clock(&self) -> Option<Error> {
        let ([steps, _], step) = (self.cast.step_stats.counts(), self.cast.step_stats.step()?);
        let is_stated = self.header.as_ref()?.per_second.is_some();
        let cause = format!(
            "an actor's frames are {step:.1} s apart, so `time` may be milliseconds or ticks; send seconds, or put \"time_unit\":\"ms\" in the header, or \"s\" if that is right"
        );
        (step >= 1.0 && steps >= 10 && !is_stated).then(|| Error::new(&self.source, cause))
    }

    pub(super) fn line(&self) -> usize {
        self.opened.0
    }

    /// The frame that a line at this game time adds to. Lines with one time make one frame.
    pub(super) fn frame_at(
        &mut self,
        line: usize,
        record: &FrameRecord,
        merged: bool,
        warnings: &mut Warnings,
    ) -> Frame {
        let game_time = record.time;
        let mut time = game_time + self.clock_offset;
        let apart = (time - std::mem::replace(&mut self.stamp, time)).abs();
        let Some((number, before, dt)) = self.latest else {
            self.opened = (line, false);
            return Frame { time, ..Frame::default() };
        };
        let is_same_tick = |frame: &mut Frame| {
            let is_new = |seen: &FrameActor| {
                let id = self.cast.find(&seen.name);
                id.is_none_or(|id| self.cast.bearers(id).iter().any(|&id| frame.actors[id].absent))
            };
            (time - before).abs() <= SAME_TIME
                || apart <= SAME_TIME
                || apart < SAME_TICK
                    && !record.actors.is_empty()
                    && record.actors.iter().all(is_new)
        };
        if let Some(frame) = self.pending.take_if(is_same_tick) {
            return frame;
        }
        // Stamps of one tick may come in any order.
        if (before - SAME_TICK..before).contains(&time) {
            time = before;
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
        frame.game_input = record.input.map(|json| json.get().into()).or(frame.game_input);
        let ids = self.identify(&record.actors, &frame, header, setup)?;
        let (mut samples, mut lost) = (Vec::with_capacity(ids.len()), Vec::new());
        for (id, seen) in ids.into_iter().zip(&record.actors) {
            if is_position(header.axes.point(seen.position)) {
                let (_, sample) = samples.push_mut((id, Sample::default()));
                self.cast.sample((id, sample), seen, frame.time, header, setup, &mut self.info)?;
            } else if self.cast.lose(id) {
                let values = seen.values.iter();
                let values = values.filter_map(|(name, value)| Some((name.to_string(), (*value)?)));
                let what = ObservedEvent::NotANumber {
                    values: values.filter(|it| it.1.is_finite()).collect(),
                };
                lost.push(Observation { actor: id, time: frame.time, inferred: true, what });
            }
        }
        frame.actors.add(samples);
        ACTORS
            .check(frame.actors.present().len())
            .map_err(|cause| Error::new("the frame", cause))?;
        frame.observed.extend(lost);
        self.latest = Some((frame.number, frame.time, frame.dt));
        self.pending = Some(frame);
        Ok(())
    }

    /// The id of each of `actors`, which add to `frame`.
    fn identify(
        &mut self,
        actors: &[FrameActor],
        frame: &Frame,
        header: &HeaderRecord,
        setup: &mut Setup,
    ) -> Result<Vec<ActorId>> {
        let mut ids = Vec::with_capacity(actors.len());
        for seen in actors {
            ids.push(self.cast.id(&seen.name, setup)?);
        }
        let are_distinct =
            ids.is_sorted_by(|a, b| a < b) && frame.actors.present().next().is_none();
        if are_distinct && !self.cast.has_namesakes() {
            return Ok(ids);
        }
        let (named, mut order) = (ids.clone(), Vec::from_iter(0..ids.len()));
        order.sort_by_key(|&at| ids[at]);
        for same in order.chunk_by(|&a, &b| named[a] == named[b]) {
            let first = named[same[0]];
            let place = |&at: &usize| cast::feet(&actors[at], first, header, setup);
            // A game may send a line for each actor.
            let earlier = Some(&frame.actors[first]).filter(|it| !it.absent && named.len() == 1);
            let is_elsewhere =
                earlier.is_some_and(|it| it.position.distance(place(&same[0])) > NEAR);
            if same.len() > 1 || is_elsewhere || self.cast.is_shared(first) {
                let places: Vec<_> = same.iter().map(place).collect();
                let now = (frame.time, &frame.actors);
                let apart = self.cast.tell_apart(first, &places, now, setup, &mut self.info)?;
                same.iter().zip(apart).for_each(|(&at, id)| ids[at] = id);
            }
        }
        Ok(ids)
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
                    Waiting::State(_) => {}
                }
            }
        }
    }
}
