//! Opens a recording, and reads its blocks on demand.

use super::container::{self, Message, Outcome, PackedChunk};
use super::decisions::StoredEvent;
use super::inputs::StoredInput;
use super::navmesh::StoredNavmesh;
use super::poses::StoredPoses;
use super::rigs::{Rigs, StoredRigs};
use super::tracks::StoredTracks;
use super::units::StoredUnits;
use super::{BlockPlace, Channel, FORMAT_VERSION, OfMachine, StoredSettings, StoredSummary, level};
use crate::document::{Node, Place, Table};
use crate::scenario::read_settings;
use crate::session::Block;
use crate::trace::TraceInfo;
use crate::{Bookmark, Error, Frame, Header, Result, Session};
use footwork_sim::crowd::Navmesh;
use footwork_sim::level::Level;
use footwork_sim::{MODEL_VERSION, Model, Name};
use serde::de::DeserializeOwned;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// The file behind a session.
pub(crate) struct Source {
    path: PathBuf,
    file: Mutex<File>,
}

impl Source {
    pub(super) fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|cause| Error::reading(path, cause))?;
        Ok(Self { path: path.into(), file: Mutex::new(file) })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn block(
        &self,
        place: BlockPlace,
        first: usize,
        header: &Header,
        actors: usize,
    ) -> Result<Block> {
        self.messages(place).and_then(|messages| decode_block(&messages, header, actors)).map_err(
            |cause| {
                let cause = format!(
                    "the block from frame {first}, at byte {}, is damaged: {cause}",
                    place.0
                );
                Error::new(self.path.display(), cause)
            },
        )
    }

    fn messages(&self, place: BlockPlace) -> Outcome<Vec<Message>> {
        let packed =
            PackedChunk::read(&self.file.lock().unwrap_or_else(PoisonError::into_inner), place);
        packed?.messages()
    }
}

fn body<T: DeserializeOwned>(bytes: &[u8]) -> Outcome<(String, T)> {
    let OfMachine { machine, data } = rmp_serde::from_slice(bytes)?;
    Ok((machine, data))
}

/// A block's frames by machine, while its messages are read.
#[derive(Default)]
struct Machines(Vec<(String, Vec<Frame>)>);

impl Machines {
    /// A message's data, and the frames that it adds to.
    fn read<T: DeserializeOwned>(&mut self, bytes: &[u8]) -> Outcome<(T, &mut [Frame])> {
        let (machine, data) = body(bytes)?;
        let found = self.0.iter_mut().find(|(name, _)| *name == machine);
        Ok((data, &mut found.ok_or_else(|| format!("the tracks of `{machine}` are missing"))?.1))
    }

    /// The first machine's frames, with the others' in them.
    fn into_frames(self) -> Outcome<Vec<Arc<Frame>>> {
        let mut machines = self.0.into_iter();
        let (_, mut frames) = machines.next().ok_or("its tracks are missing")?;
        for (name, others) in machines {
            let name = Name::from(name);
            for other in others {
                at(&mut frames, other.number)?.machines.push((name.clone(), Arc::new(other)));
            }
        }
        Ok(frames.into_iter().map(Arc::new).collect())
    }
}

fn at(frames: &mut [Frame], number: usize) -> Outcome<&mut Frame> {
    let row = frames.first().and_then(|first| number.checked_sub(first.number));
    row.and_then(|row| frames.get_mut(row))
        .ok_or_else(|| format!("frame {number} is not in it").into())
}

fn decode_block(messages: &[Message], header: &Header, actors: usize) -> Outcome<Block> {
    let (mut machines, mut restarts) = (Machines::default(), Vec::new());
    for (channel, bytes) in messages {
        match channel {
            Channel::Tracks => {
                let (machine, tracks) = body::<StoredTracks>(bytes)?;
                machines.0.push((machine, tracks.into_frames(actors)?));
            }
            Channel::Units => {
                let (units, frames) = machines.read::<StoredUnits>(bytes)?;
                units.fill(frames)?;
            }
            Channel::Poses => {
                let (poses, frames) = machines.read::<Vec<StoredPoses>>(bytes)?;
                poses.into_iter().try_for_each(|poses| poses.fill(frames))?;
            }
            Channel::Inputs => {
                let (inputs, frames) = machines.read::<Vec<StoredInput>>(bytes)?;
                for input in inputs {
                    at(frames, input.frame)?.inputs.push(input.into_input());
                }
            }
            Channel::Events => {
                let (events, frames) = machines.read::<Vec<StoredEvent>>(bytes)?;
                for event in events {
                    let frame = at(frames, event.frame)?;
                    event.add_to(frame);
                }
            }
            Channel::Restarts if header.model_version == MODEL_VERSION => restarts = body(bytes)?.1,
            _ => {}
        }
    }
    Ok(Block { frames: machines.into_frames()?, restarts })
}

/// What opening has gathered so far.
#[derive(Default)]
struct Contents {
    header: Option<Header>,
    trace: Option<TraceInfo>,
    bookmarks: Vec<Bookmark>,
    level: Option<Arc<Level>>,
    navmesh: Option<Arc<Navmesh>>,
    rigs: Rigs,
    models: Vec<(usize, Model)>,
    blocks: Vec<(BlockPlace, StoredSummary)>,
    /// The summaries of the other machines.
    others: Vec<(String, StoredSummary)>,
    /// The last block, until its summary follows.
    unsummarised: Option<BlockPlace>,
}

impl Contents {
    fn add(&mut self, (channel, bytes): &Message) -> Outcome<()> {
        match channel {
            Channel::Header => self.header = Some(read_header(bytes)?),
            Channel::Trace => self.trace = Some(serde_json::from_slice(bytes)?),
            Channel::Bookmarks => self.bookmarks = serde_json::from_slice(bytes)?,
            Channel::Level => {
                self.level = Some(Arc::new(level::restore(rmp_serde::from_slice(bytes)?)))
            }
            Channel::Navmesh => {
                self.navmesh =
                    Some(Arc::new(rmp_serde::from_slice::<StoredNavmesh>(bytes)?.restore()?))
            }
            Channel::Rigs => self.rigs = rmp_serde::from_slice::<StoredRigs>(bytes)?.restore()?,
            Channel::Settings => {
                let StoredSettings { from_frame, values } = serde_json::from_slice(bytes)?;
                let root = Node::from_json(&values, &Place::named("its settings"));
                let mut settings = read_settings(&Table::new(&root, String::new())?, &[])?;
                for (actor, rig) in settings.actors.iter_mut().zip(&self.rigs) {
                    actor.rig.clone_from(rig);
                }
                let level = self.level.clone().ok_or("its level is missing")?;
                self.models.pop_if(|(from, _)| *from == from_frame);
                let mut model = Model::new(Arc::new(settings), level);
                model.seed = self.header.as_ref().map_or(0, |header| header.seed);
                if let Some(navmesh) = &self.navmesh {
                    model.keep_navmesh(navmesh.clone());
                }
                self.models.push((from_frame, model));
            }
            Channel::Summary => {
                let (machine, summary) = body::<StoredSummary>(bytes)?;
                if self.header.as_ref().is_some_and(|header| header.machine != machine) {
                    self.others.push((machine, summary));
                    return Ok(());
                }
                let expected =
                    self.blocks.last().map(|(_, last)| last.first_frame + last.times.len());
                if expected.is_some_and(|frame| frame != summary.first_frame) {
                    return Err("a block is missing".into());
                }
                self.blocks.push((self.unsummarised.take().ok_or("a block is missing")?, summary));
            }
            _ => {}
        }
        Ok(())
    }
}

fn read_header(bytes: &[u8]) -> Outcome<Header> {
    let json: serde_json::Value = serde_json::from_slice(bytes)?;
    match json["format_version"].as_u64() {
        Some(version) if version > u64::from(FORMAT_VERSION) => Err(format!(
            "its format is version {version}, newer than this Footwork reads ({FORMAT_VERSION}); update Footwork"
        )
        .into()),
        _ => Ok(serde_json::from_value(json)?),
    }
}

/// A file that is cut off or damaged opens up to there, and is not complete.
pub(crate) fn open(path: &Path) -> Result<Session> {
    let refuse = |cause: &dyn std::fmt::Display| Error::new(path.display(), cause);
    let source = Source::open(path)?;
    let scan = container::scan(&source.file.lock().unwrap_or_else(PoisonError::into_inner));
    let scan = scan.map_err(|cause| refuse(&cause))?;
    let mut contents = Contents::default();
    let read = scan.chunks.iter().try_for_each(|&(place, is_block)| {
        if is_block {
            contents.unsummarised = Some(place);
            return Ok(());
        }
        let added =
            source.messages(place).and_then(|all| all.iter().try_for_each(|m| contents.add(m)));
        added.map_err(|cause| format!("the recording cannot be read at byte {}: {cause}", place.0))
    });
    let mut models = contents.models.into_iter();
    let (Some(header), Some((_, first)), false) =
        (contents.header, models.next(), contents.blocks.is_empty())
    else {
        return Err(refuse(
            &read.err().unwrap_or("the recording is cut off before its first frame".into()),
        ));
    };
    let session = Session::empty(header, first, Some(source));
    session.set_bookmarks(contents.bookmarks);
    if let Some(info) = contents.trace {
        session.set_trace(info);
    }
    for (from_frame, model) in models {
        session.add_model(from_frame, model);
    }
    for (place, summary) in contents.blocks {
        session.add_stored(place, summary.first_frame, &summary.times, &summary.marks);
    }
    for (machine, summary) in contents.others {
        session.add_summary_of(&machine, summary.first_frame, &summary.times, &summary.marks);
    }
    if scan.complete && read.is_ok() && contents.unsummarised.is_none() {
        session.set_complete();
    }
    Ok(session)
}
