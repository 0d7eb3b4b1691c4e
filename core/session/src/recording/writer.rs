//! Writes a recording's messages.

use super::cast::{SMALL_CAST, StoredCast};
use super::container::{ChunkWriter, Message, Outcome};
use super::inputs::StoredInput;
use super::navmesh::StoredNavmesh;
use super::poses::PackedPoses;
use super::replay_data::StoredReplayData;
use super::rigs::{Rigs, StoredRigs, rigs_of};
use super::syncer::Syncer;
use super::tracks::StoredTracks;
use super::units::StoredUnits;
use super::{
    Block, BlockPlace, Channel, OfMachine, RecordingFile, StoredSettings, by_machine, decisions,
    level, summaries,
};
use crate::data::{Bookmark, Frame, Header, TraceInfo};
use crate::error::{Error, Result};
use crate::file::AtomicFile;
use crate::limits::ACTORS;
use crate::settings::{Starts, settings_tree};
use footwork_sim::crowd::Navmesh;
use footwork_sim::level::Level;
use footwork_sim::{Model, Settings};
use serde::Serialize;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tempfile::NamedTempFile;

pub(crate) struct Writer {
    chunks: ChunkWriter,
    path: PathBuf,
    /// None once the file is at its path.
    atomic_file: Option<AtomicFile>,
    /// Whether it goes to its path with the first block, so that it survives a kill.
    grows_in_place: bool,
    syncer: Option<Syncer>,
    machine: String,
    /// The level last written, and the time of the last block.
    level: Option<Arc<Level>>,
    time: f64,
    /// The navmesh and the rigs last written.
    navmesh: Option<Arc<Navmesh>>,
    rigs: Rigs,
    settings: Option<Arc<Settings>>,
    trace: Option<TraceInfo>,
    /// The frame of the last change, if only the cast was written for it.
    cast_from: Option<usize>,
}

impl Writer {
    pub(crate) fn create(path: &Path, header: &Header, model: &Model) -> Result<Self> {
        let atomic_file = AtomicFile::of(path)?;
        let mut writer = Self::to(atomic_file.file()?, path, header)?;
        writer.atomic_file = Some(atomic_file);
        writer.twice(|_| Ok(vec![(Channel::Header, serde_json::to_vec(header)?)]))?;
        writer.model(0, model)?;
        Ok(writer)
    }

    /// For [`Self::frames`] alone, in a file with no name, which goes when its reader does.
    pub(crate) fn scratch(header: &Header) -> Result<(Self, RecordingFile)> {
        let folder = std::env::temp_dir();
        let files = NamedTempFile::new().and_then(|file| Ok((file.reopen()?, file.into_file())));
        let (reader, file) = files.map_err(|cause| Error::writing(&folder, cause))?;
        let mut writer = Self::to(file, &folder, header)?;
        // The file's own start comes before the first block's place.
        writer.chunk(|_| Ok(Vec::new()))?;
        Ok((writer, RecordingFile::new(&folder, reader)))
    }

    fn to(file: File, path: &Path, header: &Header) -> Result<Self> {
        Ok(Self {
            chunks: ChunkWriter::create(file).map_err(|cause| Error::writing(path, cause))?,
            path: path.into(),
            atomic_file: None,
            grows_in_place: false,
            syncer: None,
            machine: header.machine.clone(),
            level: None,
            time: 0.0,
            navmesh: None,
            rigs: Rigs::new(),
            settings: None,
            trace: None,
            cast_from: None,
        })
    }

    /// Reads back what is written. It is asked for before the first block.
    pub(crate) fn source(&self) -> Result<Option<RecordingFile>> {
        self.atomic_file
            .as_ref()
            .map(|atomic_file| Ok(RecordingFile::new(&self.path, atomic_file.reader()?)))
            .transpose()
    }

    /// A live capture always grows in place, and is synced as it does. Anything else does only
    /// where no older file would be lost to a failure.
    pub(crate) fn grow_in_place(&mut self, is_live: bool) -> Result<()> {
        self.grows_in_place = is_live || !self.path.exists();
        if let Some(atomic_file) = self.atomic_file.as_ref().filter(|_| is_live) {
            self.syncer = Some(Syncer::start(atomic_file.file()?));
        }
        Ok(())
    }

    pub(crate) fn is_in_place(&self) -> bool {
        self.atomic_file.is_none()
    }

    /// The settings from a frame on, after the level, the navmesh and the rigs if those are new.
    pub(crate) fn model(&mut self, from_frame: usize, model: &Model) -> Result<()> {
        let known = self.level.replace(model.level.clone());
        let old = self.settings.replace(model.settings.clone());
        let old =
            old.filter(|_| known.as_ref().is_some_and(|known| Arc::ptr_eq(known, &model.level)));
        if let Some(cast) =
            old.and_then(|old| StoredCast::between(&old, &model.settings, from_frame))
        {
            self.cast_from = Some(from_frame);
            return self.twice(|_| Ok(vec![(Channel::Cast, serde_json::to_vec(&cast)?)]));
        }
        self.cast_from = None;
        let navmesh = model.navmesh().and_then(std::result::Result::ok);
        let written = std::mem::replace(&mut self.navmesh, navmesh.clone());
        let old_rigs = std::mem::replace(&mut self.rigs, rigs_of(&model.settings));
        self.twice(|writer| {
            let mut messages = Vec::new();
            if writer.rigs != old_rigs {
                messages
                    .push((Channel::Rigs, rmp_serde::to_vec_named(&StoredRigs::of(&writer.rigs))?));
            }
            if let Some(new) =
                navmesh.filter(|new| !written.is_some_and(|old| Arc::ptr_eq(new, &old)))
            {
                messages
                    .push((Channel::Navmesh, rmp_serde::to_vec_named(&StoredNavmesh::of(&new))?));
            }
            if !known.is_some_and(|known| Arc::ptr_eq(&known, &model.level)) {
                messages
                    .push((Channel::Level, rmp_serde::to_vec_named(&level::stored(&model.level))?));
            }
            messages.push(settings_message(from_frame, &model.settings)?);
            Ok(messages)
        })
    }

    pub(crate) fn trace(&mut self, info: &TraceInfo) -> Result<()> {
        let is_large = self.settings.as_ref().is_some_and(|all| all.actors.len() > SMALL_CAST);
        let old = self.trace.replace(info.clone()).filter(|_| is_large);
        let news = old.map(|old| info.without_actors_of(&old));
        self.twice(|_| {
            Ok(vec![(Channel::Trace, serde_json::to_vec(news.as_ref().unwrap_or(info))?)])
        })
    }

    pub(crate) fn bookmarks(&mut self, bookmarks: &[Bookmark]) -> Result<()> {
        if !bookmarks.is_empty() {
            self.twice(|_| Ok(vec![(Channel::Bookmarks, serde_json::to_vec(bookmarks)?)]))?;
        }
        Ok(())
    }

    /// A block, and after it the summary that makes it count.
    pub(crate) fn block(&mut self, block: &Block) -> Result<BlockPlace> {
        let place = self.frames(block)?;
        self.chunk(|writer| {
            let all = summaries(&writer.machine, &block.frames).into_iter();
            all.map(|(machine, summary)| message(Channel::Summary, &machine, summary)).collect()
        })?;
        self.atomic_file.take_if(|_| self.grows_in_place).map_or(Ok(()), AtomicFile::persist)?;
        let synced = self.syncer.as_ref().map_or(Ok(()), Syncer::check);
        synced.map_err(|cause| Error::writing(&self.path, cause))?;
        Ok(place)
    }

    /// A block with no summary.
    pub(crate) fn frames(&mut self, Block { frames, restarts }: &Block) -> Result<BlockPlace> {
        self.time = frames.first().map_or(self.time, |frame| frame.time);
        let machines = by_machine(frames);
        self.chunk(|writer| {
            let own = &writer.machine;
            let inputs =
                frames.iter().flat_map(|f| f.inputs.iter().map(|i| StoredInput::of(f.number, i)));
            let mut messages = observed(own, frames)?;
            messages.push(message(Channel::Inputs, own, inputs.collect::<Vec<_>>())?);
            messages.push(message(Channel::Restarts, own, restarts.states()?)?);
            for (machine, frames) in &machines {
                messages.extend(observed(machine, frames)?);
            }
            Ok(messages)
        })
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        // Other programs take the actors' names from the last settings.
        let last = self.settings.take().filter(|all| all.actors.len() <= ACTORS.most);
        if let Some((from_frame, settings)) = self.cast_from.zip(last) {
            self.twice(|_| Ok(vec![settings_message(from_frame, &settings)?]))?;
        }
        self.chunks.finish().map_err(|cause| Error::writing(&self.path, cause))?;
        self.atomic_file.map_or(Ok(()), AtomicFile::persist)
    }

    /// For what every later block depends on, so that one damaged byte cannot cost them all.
    fn twice(&mut self, messages: impl FnOnce(&Self) -> Outcome<Vec<Message>>) -> Result<()> {
        let written = messages(self).and_then(|messages| {
            (0..2).try_for_each(|_| self.chunks.chunk(self.time, &messages).map(drop))
        });
        written.map_err(|cause| Error::writing(&self.path, cause))
    }

    fn chunk(
        &mut self,
        messages: impl FnOnce(&Self) -> Outcome<Vec<Message>>,
    ) -> Result<BlockPlace> {
        messages(self)
            .and_then(|messages| self.chunks.chunk(self.time, &messages))
            .map_err(|cause| Error::writing(&self.path, cause))
    }
}

fn settings_message(from_frame: usize, settings: &Settings) -> Outcome<Message> {
    let values = settings_tree(settings, Starts::Included);
    Ok((Channel::Settings, serde_json::to_vec(&StoredSettings { from_frame, values })?))
}

fn message(channel: Channel, machine: &str, data: impl Serialize) -> Outcome<Message> {
    Ok((channel, rmp_serde::to_vec_named(&OfMachine { machine: machine.into(), data })?))
}

/// What one machine saw and decided. The tracks come first: the other messages add to their frames.
fn observed(machine: &str, frames: &[Arc<Frame>]) -> Outcome<Vec<Message>> {
    let events: Vec<_> = frames.iter().flat_map(|frame| decisions::stored(frame)).collect();
    let mut messages = vec![
        message(Channel::Tracks, machine, StoredTracks::of(frames))?,
        message(Channel::Events, machine, events)?,
    ];
    if let Some(units) = StoredUnits::of(frames) {
        messages.push(message(Channel::Units, machine, units)?);
    }
    if let Some(data) = StoredReplayData::of(frames) {
        messages.push(message(Channel::Replay, machine, data)?);
    }
    let poses = PackedPoses::of(frames);
    if !poses.is_empty() {
        messages.push(message(Channel::Poses, machine, poses)?);
    }
    Ok(messages)
}
