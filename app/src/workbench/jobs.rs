//! Slow work runs on its own thread, and its result comes back through a channel.

use super::Workbench;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

/// What a finished job does to the workbench, back on the UI thread.
pub(super) type Finish = Box<dyn FnOnce(&mut Workbench) -> Result<(), String> + Send>;

struct Running {
    id: u64,
    label: String,
    /// Whether closing the window waits for it.
    writes_file: bool,
}

pub(crate) struct Jobs {
    running: Vec<Running>,
    started: u64,
    sender: Sender<(u64, Finish)>,
    receiver: Receiver<(u64, Finish)>,
    /// Wakes the UI thread.
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Jobs {
    pub(super) fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, receiver) = channel();
        Self { running: Vec::new(), started: 0, sender, receiver, wake: Arc::new(wake) }
    }

    /// What is running, such as "Opening duel.mcap".
    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        self.running.iter().map(|job| job.label.as_str())
    }

    pub(super) fn is_writing(&self) -> bool {
        self.running.iter().any(|job| job.writes_file)
    }

    /// Runs `work` off the UI thread, and then `finish` on it.
    pub(super) fn start<T: Send + 'static>(
        &mut self,
        label: String,
        writes_file: bool,
        work: impl FnOnce() -> Result<T, String> + Send + 'static,
        finish: impl FnOnce(&mut Workbench, T) + Send + 'static,
    ) {
        self.started += 1;
        let (id, sender, wake) = (self.started, self.sender.clone(), self.wake.clone());
        let crashed = format!("{label} failed on an internal error");
        self.running.push(Running { id, label, writes_file });
        std::thread::spawn(move || {
            let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(crashed));
            let finish: Finish = Box::new(|bench| result.map(|value| finish(bench, value)));
            // Nobody listens once the window has closed.
            if sender.send((id, finish)).is_ok() {
                wake();
            }
        });
    }

    /// A job that has ended. With `wait`, none only when nothing is running.
    pub(super) fn next_finished(&mut self, wait: bool) -> Option<Finish> {
        let blocks = wait && !self.running.is_empty();
        let (id, finish) =
            if blocks { self.receiver.recv().ok() } else { self.receiver.try_recv().ok() }?;
        self.running.retain(|job| job.id != id);
        Some(finish)
    }
}
