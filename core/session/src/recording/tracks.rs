//! A block's observed state, as columns.

use super::container::Outcome;
use super::{pack, unpack};
use crate::{Cell, FIELDS, Frame, Sample};
use footwork_sim::Name;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTracks {
    first_frame: usize,
    time: ByteBuf,
    dt: ByteBuf,
    checksum: Vec<Option<u64>>,
    /// By actor id.
    actors: Vec<StoredTrack>,
}

/// A column that is empty throughout is left out.
#[derive(Default, Serialize, Deserialize)]
struct StoredTrack {
    /// One number per frame, or one for all of them. NaN is empty.
    numbers: BTreeMap<String, ByteBuf>,
    /// The rows at which the text changes, each with its new text.
    texts: BTreeMap<String, Vec<(usize, Option<Name>)>>,
}

impl StoredTracks {
    pub(super) fn of(frames: &[Arc<Frame>]) -> Self {
        let actors = frames.iter().map(|frame| frame.actors.len()).max().unwrap_or(0);
        Self {
            first_frame: frames.first().map_or(0, |frame| frame.number),
            time: pack(frames.iter().map(|frame| frame.time)),
            dt: pack(frames.iter().map(|frame| frame.dt)),
            checksum: frames.iter().map(|frame| frame.checksum).collect(),
            actors: (0..actors).map(|actor| StoredTrack::of(frames, actor)).collect(),
        }
    }

    /// Frames with no inputs or events yet.
    pub(super) fn into_frames(self, actors: usize) -> Outcome<Vec<Frame>> {
        if self.actors.len() > actors {
            return Err("it has tracks of more actors than the settings name".into());
        }
        let rows = unpack(&self.time).zip(unpack(&self.dt)).zip(&self.checksum).enumerate();
        let frames = rows.map(|(row, ((time, dt), &checksum))| {
            let (number, actors) =
                (self.first_frame + row, vec![Sample::default(); self.actors.len()]);
            Frame { number, time, dt, actors, checksum, ..Frame::default() }
        });
        let mut frames: Vec<Frame> = frames.collect();
        for (actor, track) in self.actors.iter().enumerate() {
            track.fill(&mut frames, actor);
        }
        Ok(frames)
    }
}

impl StoredTrack {
    fn of(frames: &[Arc<Frame>], actor: usize) -> Self {
        let mut track = Self::default();
        let mut numbers = Vec::with_capacity(frames.len());
        for field in FIELDS {
            numbers.clear();
            let mut texts: Vec<(usize, Option<Name>)> = Vec::new();
            for (row, frame) in frames.iter().enumerate() {
                let (number, text) = match frame.actors.get(actor).map_or(Cell::Empty, field.get) {
                    Cell::Empty => (f64::NAN, None),
                    Cell::Number(number) => (number, None),
                    Cell::Flag(flag) => (f64::from(flag), None),
                    Cell::Actor(actor) => (actor as f64, None),
                    Cell::Text(text) => (f64::NAN, Some(text)),
                };
                numbers.push(number);
                if text.as_ref() != texts.last().and_then(|(_, last)| last.as_ref()) {
                    texts.push((row, text));
                }
            }
            if numbers.iter().all(|number| number.to_bits() == numbers[0].to_bits()) {
                numbers.truncate(1);
            }
            if !texts.is_empty() {
                track.texts.insert(field.name.into(), texts);
            } else if numbers.iter().any(|number| !number.is_nan()) {
                track.numbers.insert(field.name.into(), pack(numbers.iter().copied()));
            }
        }
        track
    }

    fn fill(&self, frames: &mut [Frame], actor: usize) {
        for field in FIELDS {
            if let Some(bytes) = self.numbers.get(field.name) {
                let numbers: Vec<f64> = unpack(bytes).collect();
                for (frame, &number) in frames.iter_mut().zip(numbers.iter().cycle()) {
                    let cell = if number.is_nan() { Cell::Empty } else { Cell::Number(number) };
                    (field.set)(&mut frame.actors[actor], &cell);
                }
            }
            let changes = self.texts.get(field.name).map_or(&[][..], Vec::as_slice);
            for (index, (row, text)) in changes.iter().enumerate() {
                let until = changes.get(index + 1).map_or(usize::MAX, |&(row, _)| row);
                let cell = text.clone().map_or(Cell::Empty, Cell::Text);
                for frame in frames.iter_mut().take(until).skip(*row) {
                    (field.set)(&mut frame.actors[actor], &cell);
                }
            }
        }
    }
}
