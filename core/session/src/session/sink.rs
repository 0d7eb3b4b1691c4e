//! Where a recorder's full blocks go.

use super::{Session, Stored};
use crate::error::Result;
use crate::recording::{RecordingFile, Writer, WriterThread};
use std::sync::Arc;

pub(super) enum Sink {
    Memory,
    /// Memory for so many more bytes, and then a scratch file.
    MemoryFor(usize),
    /// Blocks that it cannot take stay in memory.
    Scratch(WriterThread, Arc<RecordingFile>),
    /// Each is in the file before the next frame is added.
    File(Box<Writer>),
    /// For a file that nobody reads before it is finished.
    Background(WriterThread),
}

impl Sink {
    /// For what only a recording holds.
    pub(super) fn write(
        &mut self,
        job: impl FnOnce(&mut Writer) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        match self {
            Self::File(writer) => job(writer),
            Self::Background(thread) => thread.add(0, job),
            _ => Ok(()),
        }
    }

    /// From the moment that it is written, the session reads it back from the file.
    pub(super) fn store_last_block(&mut self, session: &Arc<Session>) -> Result<()> {
        let Some((first, Stored::InMemory(block))) = session.contents().blocks.last().cloned()
        else {
            return Ok(());
        };
        let session = session.clone();
        match self {
            Self::Memory => {}
            Self::MemoryFor(0) => {
                *self = Writer::scratch(&session.header).map_or(Self::Memory, |(writer, file)| {
                    Self::Scratch(WriterThread::start(writer), file.into())
                });
                return self.store_last_block(&session);
            }
            Self::MemoryFor(room) => *room = room.saturating_sub(block.bytes()),
            Self::Scratch(thread, file) => {
                let file = file.clone();
                let added = thread.add(block.bytes(), move |writer| {
                    session.move_block(first, Stored::InScratch(file, writer.frames(&block)?));
                    Ok(())
                });
                if added.is_err() {
                    *self = Self::Memory;
                }
            }
            Self::File(writer) => {
                session.move_block(first, Stored::InFile(writer.block(&block)?));
                session.cache.put(first, block);
            }
            Self::Background(thread) => thread.add(block.bytes(), move |writer| {
                session.move_block(first, Stored::InFile(writer.block(&block)?));
                Ok(())
            })?,
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        match self {
            Self::File(writer) => writer.finish(),
            Self::Background(mut thread) => thread.join()?.map_or(Ok(()), Writer::finish),
            _ => Ok(()),
        }
    }
}
