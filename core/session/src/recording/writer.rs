//! Writes a recording's messages.

use super::container::{ChunkWriter, Message, Outcome};
use super::inputs::StoredInput;
use super::navmesh::StoredNavmesh;
use super::poses::PackedPoses;
use super::rigs::{Rigs, StoredRigs, rigs_of};
use super::tracks::StoredTracks;
use super::units::StoredUnits;
use super::{
    BlockPlace, Channel, OfMachine, Source, StoredSettings, by_machine, decisions, level, summaries,
};
use crate::session::Block;

use crate::trace::TraceInfo;
use crate::{Bookmark, Draft, Error, Frame, Header, Result, Starts, settings_tree};
use footwork_sim::Model;
use footwork_sim::crowd::Navmesh;
use footwork_sim::level::Level;
use serde::Serialize;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) struct Writer {
    chunks: ChunkWriter,
    path: PathBuf,
    /// Until the first block makes it a recording, the file does not take the place of an older one.
    draft: Option<Draft>,
    machine: String,
    /// The level last written, and the time of the last block.
    level: Option<Arc<Level>>,
    time: f64,
    /// The navmesh and the rigs last written.
    navmesh: Option<Arc<Navmesh>>,
    rigs: Rigs,
}

impl Writer {
    pub(crate) fn create(path: &Path, header: &Header, model: &Model) -> Result<Self> {
        let draft = Draft::of(path)?;
        let chunks = File::create(draft.path()).map_err(Into::into).and_then(ChunkWriter::create);
        let chunks = chunks.map_err(|cause| Error::writing(path, cause))?;
        let machine = header.machine.clone();
        let mut writer = Self {
            chunks,
            path: path.into(),
            draft: Some(draft),
            machine,
            level: None,
            time: 0.0,
            navmesh: None,
            rigs: Rigs::new(),
        };
        writer.twice(|_| Ok(vec![(Channel::Header, serde_json::to_vec(header)?)]))?;
        writer.model(0, model)?;
        Ok(writer)
    }

    /// Reads back what is written.
    pub(super) fn source(&self) -> Result<Source> {
        let file = File::open(self.draft.as_ref().map_or(&*self.path, Draft::path));
        Ok(Source::new(&self.path, file.map_err(|cause| Error::reading(&self.path, cause))?))
    }

    /// The settings from a frame on, after the level, the navmesh and the rigs if those are new.
    pub(crate) fn model(&mut self, from_frame: usize, model: &Model) -> Result<()> {
        let known = self.level.replace(model.level.clone());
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
            let values = settings_tree(&model.settings, Starts::Included);
            messages.push((
                Channel::Settings,
                serde_json::to_vec(&StoredSettings { from_frame, values })?,
            ));
            Ok(messages)
        })
    }

    pub(crate) fn trace(&mut self, info: &TraceInfo) -> Result<()> {
        self.twice(|_| Ok(vec![(Channel::Trace, serde_json::to_vec(info)?)]))
    }

    pub(crate) fn bookmarks(&mut self, bookmarks: &[Bookmark]) -> Result<()> {
        if !bookmarks.is_empty() {
            self.twice(|_| Ok(vec![(Channel::Bookmarks, serde_json::to_vec(bookmarks)?)]))?;
        }
        Ok(())
    }

    /// A block, and after it the summary that makes it count.
    pub(crate) fn block(&mut self, Block { frames, restarts }: &Block) -> Result<BlockPlace> {
        self.time = frames.first().map_or(self.time, |frame| frame.time);
        let machines = by_machine(frames);
        let place = self.chunk(|writer| {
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
        })?;
        self.chunk(|writer| {
            let all = summaries(&writer.machine, frames).into_iter();
            all.map(|(machine, summary)| message(Channel::Summary, &machine, summary)).collect()
        })?;
        self.draft.take().map_or(Ok(()), Draft::persist)?;
        Ok(place)
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.chunks.finish().map_err(|cause| Error::writing(&self.path, cause))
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
    let poses = PackedPoses::of(frames);
    if !poses.is_empty() {
        messages.push(message(Channel::Poses, machine, poses)?);
    }
    Ok(messages)
}
