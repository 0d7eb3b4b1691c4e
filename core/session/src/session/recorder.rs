//! Adds frames to a session, and writes each block as it fills.

use super::Session;
use super::sink::Sink;
use crate::data::{Bookmark, Frame, Header, TraceInfo};
use crate::error::{Error, Result};
use crate::limits::FRAMES;
use crate::recording::{MAX_BLOCK_FRAMES, Writer, WriterThread};
use footwork_sim::{Model, World};
use std::path::Path;
use std::sync::Arc;

/// A little under a second, so that 60 frames at 60 Hz fill a block whatever the rounding.
const BLOCK_SECONDS: f64 = 1.0 - 1e-6;
/// A jump to a frame decodes its block, so one of a crowd ends at so many frames and samples.
const CROWD_BLOCK: (usize, usize) = (10, 100_000);
/// An import with no recording keeps so many bytes of frames in memory.
const IMPORT_MEMORY: usize = 32 << 20;

pub(crate) struct Recorder {
    session: Arc<Session>,
    sink: Sink,
    /// The time and number of the open block's first frame.
    block: Option<(f64, usize)>,
    /// The latest model with its first frame, and whether the file has it as it now is.
    model: (usize, Model, bool),
    /// Whether the file has the session's trace info as it now is.
    trace_written: bool,
    is_empty: bool,
}

impl Recorder {
    /// The file comes to `path` when it is finished.
    pub(crate) fn new(header: Header, model: &Model, path: Option<&Path>) -> Result<Self> {
        let writer = path.map(|path| Writer::create(path, &header, model)).transpose()?;
        let source = writer.as_ref().map_or(Ok(None), Writer::source)?;
        let session = Arc::new(Session::empty(header, model.clone(), source));
        Ok(Self {
            session,
            sink: writer.map(Box::new).map_or(Sink::Memory, Sink::File),
            block: None,
            model: (0, model.clone(), true),
            trace_written: true,
            is_empty: true,
        })
    }

    /// As [`Self::new`], for a file that opens while it grows and after a kill.
    pub(crate) fn growing(header: Header, model: &Model, path: Option<&Path>) -> Result<Self> {
        let is_live = header.is_live_capture();
        let mut recorder = Self::new(header, model, path)?;
        recorder.sink.write(move |writer| writer.grow_in_place(is_live))?;
        Ok(recorder)
    }

    /// As [`Self::new`], for frames that come as fast as they are taken. Blocks are written in the
    /// background, and with no `path` those that memory has no room for go to a scratch file.
    pub(crate) fn importing(header: Header, model: &Model, path: Option<&Path>) -> Result<Self> {
        let mut recorder = Self::new(header, model, path)?;
        recorder.sink = match std::mem::replace(&mut recorder.sink, Sink::Memory) {
            Sink::File(writer) => Sink::Background(WriterThread::start(*writer)),
            _ => Sink::MemoryFor(IMPORT_MEMORY),
        };
        Ok(recorder)
    }

    pub(crate) fn session(&self) -> &Arc<Session> {
        &self.session
    }

    /// Whether `frame` would be the first of a block.
    pub(crate) fn starts_block(&self, frame: &Frame) -> bool {
        self.block.is_none_or(|(time, number)| {
            let frames = frame.number - number;
            frame.time - time >= BLOCK_SECONDS
                || frames >= MAX_BLOCK_FRAMES
                || frames >= CROWD_BLOCK.0 && frames * frame.crowd.units.len() >= CROWD_BLOCK.1
        })
    }

    pub(crate) fn frame(&mut self, frame: Frame, restarts: Vec<Arc<World>>) -> Result<()> {
        FRAMES.check(frame.number).map_err(|cause| Error::new(self.session.name(), cause))?;
        let new_block = self.starts_block(&frame);
        let written = if new_block { self.end_block() } else { Ok(()) };
        if new_block {
            self.block = Some((frame.time, frame.number));
        }
        // Kept in memory even when the disk has failed.
        self.session.add_frame(frame, restarts, new_block);
        // The first frame is a block of its own: from then on, there is a file that opens.
        if std::mem::take(&mut self.is_empty) { self.end_block() } else { written }
    }

    /// Other values or another level, from a frame on.
    pub(crate) fn model(&mut self, from_frame: usize, model: &Model) -> Result<()> {
        let Model { settings, level, .. } = &self.model.1;
        let is_same_level =
            Arc::ptr_eq(&model.level, level) || model.level.solids().starts_with(level.solids());
        if is_same_level && (Arc::ptr_eq(&model.settings, settings) || model.settings == *settings)
        {
            return Ok(());
        }
        let written = self.write_model();
        self.model = (from_frame, model.clone(), false);
        self.session.add_model(from_frame, model.clone());
        written
    }

    /// The same values with a larger cast or level, which hold for the frames so far as well.
    pub(crate) fn grow(&mut self, model: &Model) {
        let (from_frame, known, _) = &self.model;
        if !Arc::ptr_eq(&known.settings, &model.settings)
            || !Arc::ptr_eq(&known.level, &model.level)
        {
            self.session.add_model(*from_frame, model.clone());
            self.model = (*from_frame, model.clone(), false);
        }
    }

    pub(crate) fn trace(&mut self, info: &TraceInfo) {
        if self.session.trace().is_none_or(|known| *known != *info) {
            self.session.set_trace(info.clone());
            self.trace_written = false;
        }
    }

    pub(crate) fn bookmarks(&mut self, bookmarks: Vec<Bookmark>) -> Result<()> {
        self.session.set_bookmarks(bookmarks.clone());
        self.sink.write(move |writer| writer.bookmarks(&bookmarks))
    }

    /// Writes the open block, after what it needs to be read; the next frame starts another.
    pub(crate) fn end_block(&mut self) -> Result<()> {
        let was_open = self.block.take().is_some();
        self.write_model()?;
        if let Some(info) =
            self.session.trace().filter(|_| !std::mem::replace(&mut self.trace_written, true))
        {
            self.sink.write(move |writer| writer.trace(&info))?;
        }
        if was_open { self.sink.store_last_block(&self.session) } else { Ok(()) }
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        self.end_block()?;
        std::mem::replace(&mut self.sink, Sink::Memory).finish()?;
        self.session.set_complete();
        Ok(())
    }

    fn write_model(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.model.2, true) {
            return Ok(());
        }
        let (from_frame, model, _) = self.model.clone();
        self.sink.write(move |writer| writer.model(from_frame, &model))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // Whoever wants to hear of an error calls `finish` first. A temporary file is given up.
        if !matches!(&self.sink, Sink::File(writer) if writer.is_in_place()) {
            self.sink = Sink::Memory;
        }
        self.finish().ok();
    }
}
