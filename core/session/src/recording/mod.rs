//! The recording format, described in `docs/recordings.md`.

mod block;
mod cast;
mod container;
mod decisions;
mod inputs;
mod level;
mod navmesh;
mod opening;
mod packed;
mod poses;
mod reader;
mod replay_data;
mod restarts;
mod rigs;
mod scan;
mod syncer;
mod tracks;
mod units;
mod varint;
mod writer;
mod writer_thread;

pub(crate) use block::Block;
pub(crate) use container::BlockPlace;
pub use container::is_recording;
pub(crate) use opening::{Opened, open};
pub(crate) use reader::RecordingFile;
pub(crate) use syncer::SYNC_INTERVAL;
pub(crate) use writer::Writer;
pub(crate) use writer_thread::WriterThread;

use crate::data::{Frame, Mark};
use crate::limits::FRAMES;
use container::Outcome;
use footwork_sim::Name;
use glam::DVec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// For a game whose clock stands still while its frames go on.
pub(crate) const MAX_BLOCK_FRAMES: usize = 1000;

/// The kinds of message. The number is the MCAP channel id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Channel {
    Header = 1,
    Level = 2,
    Settings = 3,
    Summary = 4,
    Tracks = 5,
    Inputs = 6,
    Events = 7,
    Restarts = 8,
    Trace = 9,
    Units = 10,
    Navmesh = 11,
    Rigs = 12,
    Poses = 13,
    Bookmarks = 14,
    Cast = 15,
    Replay = 16,
}

impl Channel {
    /// Each with its topic and encoding.
    const ALL: [(Self, &str, &str); 16] = [
        (Self::Header, "/header", "json"),
        (Self::Level, "/level", "msgpack"),
        (Self::Settings, "/settings", "json"),
        (Self::Summary, "/summary", "msgpack"),
        (Self::Tracks, "/tracks", "msgpack"),
        (Self::Inputs, "/inputs", "msgpack"),
        (Self::Events, "/events", "msgpack"),
        (Self::Restarts, "/restarts", "msgpack"),
        (Self::Trace, "/trace", "json"),
        (Self::Units, "/units", "msgpack"),
        (Self::Navmesh, "/navmesh", "msgpack"),
        (Self::Rigs, "/rigs", "msgpack"),
        (Self::Poses, "/poses", "msgpack"),
        (Self::Bookmarks, "/bookmarks", "json"),
        (Self::Cast, "/cast", "json"),
        (Self::Replay, "/replay", "msgpack"),
    ];

    fn from_id(id: u16) -> Option<Self> {
        Self::ALL.iter().map(|&(channel, ..)| channel).find(|&channel| channel as u16 == id)
    }

    /// Whether its messages make up the blocks, which are read only when needed.
    fn is_in_block(self) -> bool {
        matches!(
            self,
            Self::Tracks
                | Self::Units
                | Self::Poses
                | Self::Inputs
                | Self::Events
                | Self::Restarts
                | Self::Replay
        )
    }
}

/// The body of a block's messages and of its summary.
#[derive(Serialize, Deserialize)]
struct OfMachine<T> {
    machine: String,
    data: T,
}

#[derive(Serialize, Deserialize)]
struct StoredSettings {
    from_frame: usize,
    values: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSummary {
    pub first_frame: usize,
    pub times: Vec<f64>,
    pub marks: Vec<Mark>,
}

/// A message's machine and data.
fn body<T: DeserializeOwned>(bytes: &[u8]) -> Outcome<(String, T)> {
    let OfMachine { machine, data } = packed::read(bytes)?;
    Ok((machine, data))
}

fn at(frames: &mut [Frame], number: usize) -> Outcome<&mut Frame> {
    let row = frames.first().and_then(|first| number.checked_sub(first.number));
    row.and_then(|row| frames.get_mut(row))
        .ok_or_else(|| format!("frame {number} is not in it").into())
}

/// Of one block, or of its summary.
fn check_frames(first: usize, mut times: impl ExactSizeIterator<Item = f64>) -> Outcome<()> {
    FRAMES.check(first.saturating_add(times.len()).saturating_sub(1))?;
    if times.len() > MAX_BLOCK_FRAMES {
        return Err(format!("a block has over {MAX_BLOCK_FRAMES} frames").into());
    }
    if times.all(packed::is_plausible) { Ok(()) } else { Err("a time is out of range".into()) }
}

/// The other machines' frames.
fn by_machine(frames: &[Arc<Frame>]) -> Vec<(Name, Vec<Arc<Frame>>)> {
    let mut machines: Vec<(Name, Vec<_>)> = Vec::new();
    for (name, frame) in frames.iter().flat_map(|frame| &frame.machines) {
        match machines.iter_mut().find(|(known, _)| known == name) {
            Some((_, frames)) => frames.push(frame.clone()),
            None => machines.push((name.clone(), vec![frame.clone()])),
        }
    }
    machines
}

/// A block's summary for each machine, that of `main` first.
fn summaries(main: &str, frames: &[Arc<Frame>]) -> Vec<(String, StoredSummary)> {
    let of = |frames: &[Arc<Frame>]| StoredSummary {
        first_frame: frames.first().map_or(0, |frame| frame.number),
        times: frames.iter().map(|frame| frame.time).collect(),
        marks: frames.iter().flat_map(|frame| Mark::of(frame)).collect(),
    };
    let others =
        by_machine(frames).into_iter().map(|(name, frames)| (name.to_string(), of(&frames)));
    [(main.into(), of(frames))].into_iter().chain(others).collect()
}

/// Little-endian 64-bit floats, as one MessagePack `bin`.
fn pack(numbers: impl IntoIterator<Item = f64>) -> serde_bytes::ByteBuf {
    numbers.into_iter().map(f64::to_le_bytes).collect::<Vec<_>>().into_flattened().into()
}

fn unpack(bytes: &[u8]) -> impl ExactSizeIterator<Item = f64> {
    bytes.as_chunks().0.iter().map(|&number| f64::from_le_bytes(number))
}

fn pack_points(points: &[DVec3]) -> serde_bytes::ByteBuf {
    pack(points.iter().flat_map(DVec3::to_array))
}

fn unpack_points(bytes: &[u8]) -> Vec<DVec3> {
    unpack(bytes)
        .collect::<Vec<_>>()
        .as_chunks()
        .0
        .iter()
        .map(|&point| DVec3::from_array(point))
        .collect()
}
