//! Slow work runs on its own thread, and its result comes back through a channel.

use crate::state::{Action, Caption, Workbench};
use footwork_analysis::Progress;
use footwork_session::{AtomicFile, Error};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

/// What a finished job does to the workbench, back on the UI thread.
pub(crate) type Finish = Box<dyn FnOnce(&mut Workbench) -> Result<(), String> + Send>;
type Work = Box<dyn FnOnce() -> Finish + Send>;

pub(crate) struct Job {
    id: u64,
    /// Such as "Saving duel.mcap".
    pub label: String,
    /// None for a job that cannot be cancelled.
    pub progress: Option<Arc<Progress>>,
    /// Whether closing the window waits for it.
    writes_file: bool,
    /// Until it gets a thread, which is when the cancelled job before it has ended.
    waiting: Option<Work>,
}

impl Job {
    fn is_cancelled(&self) -> bool {
        self.progress.as_ref().is_some_and(|progress| progress.is_cancelled())
    }
}

pub(crate) struct Jobs {
    jobs: Vec<Job>,
    started: u64,
    sender: Sender<(u64, Finish)>,
    receiver: Receiver<(u64, Finish)>,
    /// Wakes the UI thread.
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Jobs {
    pub(super) fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        let (sender, receiver) = channel();
        Self { jobs: Vec::new(), started: 0, sender, receiver, wake: Arc::new(wake) }
    }

    /// Those whose results are still wanted, oldest first.
    pub(crate) fn running(&self) -> impl Iterator<Item = &Job> {
        self.jobs.iter().filter(|job| !job.is_cancelled())
    }

    pub(crate) fn is_running(&self, label: &str) -> bool {
        self.running().any(|job| job.label == label)
    }

    pub(super) fn waker(&self) -> Arc<dyn Fn() + Send + Sync> {
        self.wake.clone()
    }

    pub(super) fn is_writing(&self) -> bool {
        self.jobs.iter().any(|job| job.writes_file)
    }

    /// Runs `work` off the UI thread, and then `finish` on it.
    pub(crate) fn start<T: Send + 'static>(
        &mut self,
        label: String,
        writes_file: bool,
        work: impl FnOnce() -> Result<T, String> + Send + 'static,
        finish: impl FnOnce(&mut Workbench, T) + Send + 'static,
    ) {
        let work = guarded(&label, || work().map(Some), finish);
        self.spawn(self.started, work);
        self.add(label, None, writes_file, None);
    }

    /// As [`Self::start`], for work that shows its progress and gives none once it is cancelled.
    /// It cancels the job of the same label, whose result is dropped, and waits for that thread.
    pub(super) fn start_latest<T: Send + 'static>(
        &mut self,
        label: &str,
        work: impl FnOnce(&Progress) -> Result<Option<T>, String> + Send + 'static,
        finish: impl FnOnce(&mut Workbench, T) + Send + 'static,
    ) {
        self.cancel(label);
        let progress = Arc::new(Progress::default());
        let watched = progress.clone();
        let work = guarded(label, move || work(&watched), finish);
        self.add(label.into(), Some(progress), false, Some(work));
        self.start_waiting(label);
    }

    /// As [`Self::start_latest`], for work that writes files. Closing the window waits for it.
    pub(super) fn start_writing<T: Send + 'static>(
        &mut self,
        label: &str,
        work: impl FnOnce(&Progress) -> Result<Option<T>, String> + Send + 'static,
        finish: impl FnOnce(&mut Workbench, T) + Send + 'static,
    ) {
        self.start_latest(label, work, finish);
        self.jobs.last_mut().into_iter().for_each(|job| job.writes_file = true);
    }

    /// As [`Self::start_writing`], for work that writes `path`.
    pub(super) fn start_saving(
        &mut self,
        path: PathBuf,
        save: impl FnOnce(&Path, &Progress) -> footwork_session::Result<()> + Send + 'static,
    ) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let (label, done) = (format!("Saving {name}"), format!("Saved {}", path.display()));
        let work = move |progress: &Progress| {
            save(&path, progress).map(Some).map_err(|error| error.to_string())
        };
        self.start_writing(&label, work, |bench, ()| bench.notices.status = done);
    }

    /// Has `make` give the bytes in the background, which go to `path` unless it is cancelled.
    pub(crate) fn save_bytes(
        &mut self,
        path: PathBuf,
        make: impl FnOnce(&Progress) -> footwork_session::Result<Vec<u8>> + Send + 'static,
    ) {
        self.start_saving(path, move |path, progress| match make(progress)? {
            _ if progress.is_cancelled() => Err(Error::writing(path, "cancelled")),
            bytes => AtomicFile::write(path, &bytes),
        });
    }

    /// Its `finish` never runs, even if its work is done already.
    pub(super) fn cancel(&mut self, label: &str) {
        self.jobs.retain(|job| job.label != label || job.waiting.is_none());
        let named = self.jobs.iter().filter(|job| job.label == label);
        named.flat_map(|job| &job.progress).for_each(|progress| progress.cancel());
    }

    /// A job that has ended. With `wait`, none only when nothing is running.
    pub(super) fn next_finished(&mut self, wait: bool) -> Option<Finish> {
        let blocks = wait && !self.jobs.is_empty();
        let (id, finish) =
            if blocks { self.receiver.recv().ok() } else { self.receiver.try_recv().ok() }?;
        let job = self.jobs.remove(self.jobs.iter().position(|job| job.id == id)?);
        self.start_waiting(&job.label);
        Some(if job.is_cancelled() { Box::new(|_| Ok(())) } else { finish })
    }

    fn add(
        &mut self,
        label: String,
        progress: Option<Arc<Progress>>,
        writes_file: bool,
        waiting: Option<Work>,
    ) {
        self.jobs.push(Job { id: self.started, label, progress, writes_file, waiting });
        self.started += 1;
    }

    fn start_waiting(&mut self, label: &str) {
        let first = self.jobs.iter_mut().find(|job| job.label == label && job.progress.is_some());
        if let Some((id, work)) = first.and_then(|job| Some((job.id, job.waiting.take()?))) {
            self.spawn(id, work);
        }
    }

    fn spawn(&self, id: u64, work: Work) {
        let (sender, wake) = (self.sender.clone(), self.wake.clone());
        std::thread::spawn(move || {
            // A pool of its own: in a shared one, a repaint or a short job would queue behind a long job.
            let finish = match rayon::ThreadPoolBuilder::new().build() {
                Ok(pool) => pool.install(work),
                Err(_) => work(),
            };
            // Nobody listens once the window has closed.
            if sender.send((id, finish)).is_ok() {
                wake();
            }
        });
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum JobCommand {
    /// The job of this label.
    Cancel(String),
    /// Starts again whatever was cancelled.
    Resume,
}

impl Action for JobCommand {
    fn caption(&self) -> Caption {
        match self {
            Self::Cancel(_) => Caption::NONE,
            Self::Resume => Caption::new("Resume"),
        }
    }

    fn perform(self, bench: &mut Workbench) -> footwork_session::Result<()> {
        match self {
            Self::Cancel(label) => bench.jobs.cancel(&label),
            Self::Resume => bench.resume_jobs(),
        }
        Ok(())
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        self.jobs.iter().flat_map(|job| &job.progress).for_each(|progress| progress.cancel());
    }
}

/// Turns a panic in `work` into an error.
fn guarded<T: Send + 'static>(
    label: &str,
    work: impl FnOnce() -> Result<Option<T>, String> + Send + 'static,
    finish: impl FnOnce(&mut Workbench, T) + Send + 'static,
) -> Work {
    let crashed = format!("{label} failed on an internal error");
    Box::new(move || {
        let result = catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(crashed));
        Box::new(|bench| result.map(|value| value.map_or((), |value| finish(bench, value))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use rayon::prelude::*;
    use std::sync::Barrier;

    #[test]
    fn a_job_that_fills_its_threads_does_not_hold_up_the_windows_own_parallel_work() {
        let mut jobs = Jobs::new(|| {});
        let everyone = Arc::new(Barrier::new(rayon::current_num_threads() + 1));
        let (job, (release, released)) = (everyone.clone(), channel::<()>());
        let released = std::sync::Mutex::new(released);
        let work = move || {
            let waits = rayon::broadcast(|_| {
                job.wait();
                // Only so that a broken test ends.
                released.lock().unwrap().recv_timeout(std::time::Duration::from_secs(20))
            });
            Ok(waits)
        };
        jobs.start("Busy".into(), false, work, |_, _| {});
        everyone.wait();
        assert_eq!((1..=100).into_par_iter().sum::<u32>(), 5050);
        assert!(jobs.next_finished(false).is_none());
        assert_eq!(release.send(()), Ok(()), "the job has given up waiting");
        drop(release);
        assert!(jobs.next_finished(true).is_some());
    }
}
