//! A block's observed state, as columns.

use super::cast::SMALL_CAST;
use super::container::Outcome;
use super::packed::is_plausible;
use super::varint::{pack_columns, unpack_columns};
use super::{check_frames, pack, unpack};
use crate::data::{Cell, FIELDS, FieldKind, Frame, JOINT_STEPS, Sample, Samples};
use crate::limits::ACTORS;
use footwork_sim::{ActorId, Name};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredTracks {
    first_frame: usize,
    time: ByteBuf,
    dt: ByteBuf,
    checksum: Vec<Option<u64>>,
    /// Empty where no frame has one.
    #[serde(default)]
    server_time: ByteBuf,
    /// By actor id.
    actors: Vec<StoredTrack>,
    /// Those past the first 5,000 that are in the block, each with its id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    later_actors: Vec<(ActorId, StoredTrack)>,
}

/// A column that is empty throughout is left out.
#[derive(Default, Serialize, Deserialize)]
struct StoredTrack {
    /// One number per frame, or one for all of them. NaN is empty.
    numbers: BTreeMap<Cow<'static, str>, ByteBuf>,
    /// The rows at which the text changes, each with its new text.
    texts: BTreeMap<Cow<'static, str>, Vec<(usize, Option<Name>)>>,
    /// A game's own named numbers, one per frame, and its joints, three per frame.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    values: BTreeMap<Name, ByteBuf>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    joints: BTreeMap<Name, ByteBuf>,
    /// In place of `joints`, for a rig.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    landmarks: Option<Landmarks>,
}

/// Joints that are the same in every frame, and lie on a grid: three columns for each.
#[derive(Serialize, Deserialize)]
struct Landmarks {
    names: Vec<Name>,
    columns: ByteBuf,
}

impl Landmarks {
    fn of(samples: &[&Sample]) -> Option<Self> {
        let first = samples.first().filter(|first| first.posture.is_some())?;
        let names: Vec<_> = first.joints.iter().map(|(name, _)| name.clone()).collect();
        let mut table = Vec::with_capacity(samples.len() * names.len() * 3);
        for sample in samples {
            sample.joints.iter().map(|(name, _)| name).eq(&names).then_some(())?;
            for part in sample.joints.iter().flat_map(|(_, at)| (at * JOINT_STEPS).to_array()) {
                table.push(Some(part as i64).filter(|&steps| steps as f64 == part)?);
            }
        }
        Some(Self { columns: pack_columns(&table, names.len() * 3).into(), names })
    }

    fn fill(&self, samples: &mut [Sample]) -> Outcome<()> {
        let rows = samples.len();
        crate::limits::JOINTS.check(self.names.len())?;
        let table = unpack_columns(&self.columns, self.names.len() * 3, rows);
        let table = table.ok_or("its landmarks are cut off")?;
        for (row, sample) in samples.iter_mut().enumerate() {
            let joints = self.names.iter().enumerate().map(|(joint, name)| {
                let at = [0, 1, 2].map(|axis| table[(joint * 3 + axis) * rows + row] as f64);
                (name.clone(), DVec3::from(at) / JOINT_STEPS)
            });
            sample.joints = joints.collect();
        }
        Ok(())
    }
}

impl StoredTracks {
    pub(super) fn of<'a>(frames: &'a [Arc<Frame>]) -> Self {
        let cast = frames.iter().map(|frame| frame.actors.len()).max().unwrap_or(0);
        let mut present = BTreeSet::new();
        for (index, frame) in frames.iter().enumerate() {
            let ids = |frame: &'a Arc<Frame>| frame.actors.present().map(|(id, _)| id);
            if index == 0 || !ids(frame).eq(ids(&frames[index - 1])) {
                present.extend(ids(frame));
            }
        }
        let listed = present.range(..ACTORS.most).next_back().map_or(0, |id| id + 1);
        let actors = if cast <= SMALL_CAST { cast } else { listed };
        let track = |id| match present.contains(&id) {
            true => StoredTrack::of(frames, id),
            false => StoredTrack::absent(),
        };
        Self {
            first_frame: frames.first().map_or(0, |frame| frame.number),
            time: pack(frames.iter().map(|frame| frame.time)),
            dt: pack(frames.iter().map(|frame| frame.dt)),
            checksum: frames.iter().map(|frame| frame.checksum).collect(),
            server_time: match frames.iter().any(|frame| frame.server_time.is_some()) {
                true => pack(frames.iter().map(|frame| frame.server_time.unwrap_or(f64::NAN))),
                false => ByteBuf::new(),
            },
            actors: (0..actors).map(track).collect(),
            later_actors: present.range(actors..).map(|&id| (id, track(id))).collect(),
        }
    }

    /// Frames with no inputs or events yet.
    pub(super) fn into_frames(self, actors: usize) -> Outcome<Vec<Frame>> {
        let later = self.later_actors.iter().map(|(id, track)| (*id, track));
        let tracks = self.actors.iter().enumerate().chain(later);
        let cast = tracks.clone().map(|(id, _)| id.saturating_add(1)).max().unwrap_or(0);
        if cast > actors {
            return Err("it has tracks of more actors than the settings name".into());
        }
        check_frames(self.first_frame, unpack(&self.time))?;
        // Times far from zero are rounded, and so may be their differences.
        if !unpack(&self.dt).all(|dt| dt > -1e-3 && is_plausible(dt)) {
            return Err("a step's length is out of range".into());
        }
        let rows = unpack(&self.time).zip(unpack(&self.dt)).zip(&self.checksum).enumerate();
        let frames = rows.map(|(row, ((time, dt), &checksum))| {
            let (number, actors) =
                (self.first_frame + row, Samples::with_room(cast, self.actors.len()));
            Frame { number, time, dt, actors, checksum, ..Frame::default() }
        });
        let mut frames: Vec<Frame> = frames.collect();
        for (frame, time) in frames.iter_mut().zip(unpack(&self.server_time)) {
            frame.server_time = Some(time).filter(|time| !time.is_nan());
        }
        let mut samples = Vec::new();
        for (actor, track) in tracks.filter(|(_, track)| !track.is_absent()) {
            samples.resize_with(frames.len(), Sample::default);
            track.fill(&mut samples);
            track.landmarks.iter().try_for_each(|landmarks| landmarks.fill(&mut samples))?;
            frames
                .iter_mut()
                .zip(samples.drain(..))
                .for_each(|(frame, own)| frame.actors.put(actor, own));
        }
        Ok(frames)
    }
}

impl StoredTrack {
    fn absent() -> Self {
        Self { numbers: [("absent".into(), pack([1.0]))].into(), ..Self::default() }
    }

    fn is_absent(&self) -> bool {
        self.numbers.get("absent").is_some_and(|column| unpack(column).eq([1.0]))
    }

    fn of(frames: &[Arc<Frame>], actor: usize) -> Self {
        let samples: Vec<_> = frames.iter().map(|frame| &frame.actors[actor]).collect();
        let mut track = Self {
            values: named_columns(&samples, |sample| &sample.values, |&value| [value]),
            landmarks: Landmarks::of(&samples),
            ..Self::default()
        };
        if track.landmarks.is_none() {
            track.joints = named_columns(&samples, |sample| &sample.joints, DVec3::to_array);
        }
        let mut numbers = Vec::with_capacity(frames.len());
        for field in FIELDS {
            if field.kind == FieldKind::Text {
                let texts = (field.texts)(&samples);
                track.texts.extend((!texts.is_empty()).then(|| (field.name.into(), texts)));
                continue;
            }
            numbers.clear();
            (field.numbers)(&samples, &mut numbers);
            if numbers.iter().all(|number| number.to_bits() == numbers[0].to_bits()) {
                numbers.truncate(1);
            }
            if numbers.iter().any(|number| !number.is_nan()) {
                track.numbers.insert(field.name.into(), pack(numbers.iter().copied()));
            }
        }
        track
    }

    fn fill(&self, samples: &mut [Sample]) {
        for (name, bytes) in &self.values {
            for (sample, value) in
                samples.iter_mut().zip(unpack(bytes)).filter(|(_, value)| !value.is_nan())
            {
                sample.values.push((name.clone(), value));
            }
        }
        for (name, bytes) in &self.joints {
            let numbers: Vec<f64> = unpack(bytes).collect();
            for (sample, &at) in
                samples.iter_mut().zip(numbers.as_chunks::<3>().0).filter(|(_, at)| !at[0].is_nan())
            {
                sample.joints.push((name.clone(), at.into()));
            }
        }
        let mut numbers = Vec::new();
        for field in FIELDS {
            if let Some(bytes) = self.numbers.get(field.name) {
                numbers.clear();
                numbers.extend(unpack(bytes));
                (field.set_numbers)(samples, &numbers);
            }
            let changes = self.texts.get(field.name).map_or(&[][..], Vec::as_slice);
            for (index, (row, text)) in changes.iter().enumerate() {
                let until = changes.get(index + 1).map_or(usize::MAX, |&(row, _)| row);
                if let Some(run) = samples.get_mut(*row..until.min(samples.len())) {
                    (field.fill)(run, &text.clone().map_or(Cell::Empty, Cell::Text));
                }
            }
        }
    }
}

/// One column for each name that any of the samples has, with `N` numbers a frame.
fn named_columns<T, const N: usize>(
    samples: &[&Sample],
    list: fn(&Sample) -> &Vec<(Name, T)>,
    numbers: fn(&T) -> [f64; N],
) -> BTreeMap<Name, ByteBuf> {
    let mut columns: BTreeMap<&Name, Vec<[f64; N]>> = BTreeMap::new();
    for (row, sample) in samples.iter().enumerate() {
        for (name, item) in list(sample) {
            columns.entry(name).or_insert_with(|| vec![[f64::NAN; N]; samples.len()])[row] =
                numbers(item);
        }
    }
    columns
        .into_iter()
        .map(|(name, column)| (name.clone(), pack(column.into_iter().flatten())))
        .collect()
}
