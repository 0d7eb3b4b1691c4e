//! Adds frames to a session, and writes each block as it fills.

use super::{Source, Writer};
use crate::{Frame, Header, Result, Session};
use footwork_sim::{Model, World};
use std::path::Path;
use std::sync::Arc;

/// A little under a second, so that 60 frames at 60 Hz fill a block whatever the rounding.
const BLOCK_SECONDS: f64 = 1.0 - 1e-6;

pub(crate) struct Recorder {
    session: Arc<Session>,
    /// None for a session that lives in memory alone.
    writer: Option<Writer>,
    /// When the open block began.
    block_time: Option<f64>,
}

impl Recorder {
    pub(crate) fn new(header: Header, model: &Model, path: Option<&Path>) -> Result<Self> {
        let writer = path.map(|path| Writer::create(path, &header, model)).transpose()?;
        let source = path.map(Source::open).transpose()?;
        let session = Arc::new(Session::empty(header, model.clone(), source));
        Ok(Self { session, writer, block_time: None })
    }

    pub(crate) fn session(&self) -> &Arc<Session> {
        &self.session
    }

    /// Whether a frame at `time` would be the first of a block.
    pub(crate) fn starts_block(&self, time: f64) -> bool {
        self.block_time.is_none_or(|start| time - start >= BLOCK_SECONDS)
    }

    pub(crate) fn frame(&mut self, frame: Frame, restarts: Vec<Arc<World>>) -> Result<()> {
        let new_block = self.starts_block(frame.time);
        let written = if new_block { self.write_block() } else { Ok(()) };
        if new_block {
            self.block_time = Some(frame.time);
        }
        // Kept in memory even when the disk has failed.
        self.session.add_frame(frame, restarts, new_block);
        written
    }

    pub(crate) fn model(&mut self, from_frame: usize, model: &Model) -> Result<()> {
        self.session.add_model(from_frame, model.clone());
        self.writer.as_mut().map_or(Ok(()), |writer| writer.model(from_frame, model))
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        self.write_block()?;
        self.writer.take().map_or(Ok(()), Writer::finish)?;
        self.session.set_complete();
        Ok(())
    }

    fn write_block(&mut self) -> Result<()> {
        let Some(writer) = &mut self.writer else { return Ok(()) };
        self.session.store_last_block(|block| writer.block(block))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // Whoever wants to hear of an error calls `finish` first.
        self.finish().ok();
    }
}
