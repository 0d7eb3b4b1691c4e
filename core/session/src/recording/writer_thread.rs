//! A writer that encodes, compresses and writes on a thread of its own, while more frames are made.

use super::Writer;
use crate::error::Result;
use std::panic::resume_unwind;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::JoinHandle;

/// Waking a thread takes longer than writing a small block, so jobs are sent once they hold so much.
const BATCH_BYTES: usize = 1 << 20;
const WAITING_BATCHES: usize = 2;

type Job = Box<dyn FnOnce(&mut Writer) -> Result<()> + Send>;
type Batch = Vec<Job>;

/// Jobs are done in order, up to the first that fails. A later call reports that one.
pub(crate) struct WriterThread {
    batch: Batch,
    bytes: usize,
    /// None once it has ended.
    running: Option<(SyncSender<Batch>, JoinHandle<Result<Writer>>)>,
}

impl WriterThread {
    pub(crate) fn start(mut writer: Writer) -> Self {
        let (sender, batches) = sync_channel::<Batch>(WAITING_BATCHES);
        let thread = std::thread::spawn(move || {
            batches.into_iter().flatten().try_for_each(|job| job(&mut writer))?;
            Ok(writer)
        });
        Self { batch: Vec::new(), bytes: 0, running: Some((sender, thread)) }
    }

    /// `job` holds `bytes` of memory until it is done. This waits while the thread is far behind.
    pub(crate) fn add(
        &mut self,
        bytes: usize,
        job: impl FnOnce(&mut Writer) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.batch.push(Box::new(job));
        self.bytes += bytes;
        if self.bytes < BATCH_BYTES || self.send() { Ok(()) } else { self.join().map(drop) }
    }

    /// Waits for all jobs. There is no writer if a failure has been reported before.
    pub(crate) fn join(&mut self) -> Result<Option<Writer>> {
        self.send();
        let thread = self.running.take().map(|(_, thread)| thread);
        let ended = thread.map(|thread| thread.join().unwrap_or_else(|it| resume_unwind(it)));
        ended.transpose()
    }

    fn send(&mut self) -> bool {
        self.bytes = 0;
        let batch = std::mem::take(&mut self.batch);
        self.running.as_ref().is_some_and(|(sender, _)| sender.send(batch).is_ok())
    }
}

/// So that a temporary file is gone before the program can end.
impl Drop for WriterThread {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.running.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}
