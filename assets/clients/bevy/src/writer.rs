//! The thread that does all input and output.

use crate::queue::Queue;
use crate::{file, link};
use bevy_ecs::resource::Resource;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// How long a listener that does not read may hold up the game's exit.
const LINGER: Duration = Duration::from_secs(1);

/// By default, the file that `FOOTWORK_TRACE` names, or else the live link on 127.0.0.1:7878.
#[derive(Clone, Debug)]
pub enum Output {
    /// Where Footwork listens. Nothing is recorded while it does not.
    Link(SocketAddr),
    /// If `play.jsonl` exists, the trace goes to `play-2.jsonl`, and so on.
    File(PathBuf),
}

impl Default for Output {
    fn default() -> Self {
        match std::env::var_os("FOOTWORK_TRACE").filter(|path| !path.is_empty()) {
            Some(path) => Self::File(path.into()),
            None => Self::Link((Ipv4Addr::LOCALHOST, 7878).into()),
        }
    }
}

/// Dropping it, as the app does when it ends, writes what waits.
#[derive(Resource)]
pub(crate) struct Writer {
    pub queue: Queue,
    thread: JoinHandle<()>,
    is_link: bool,
}

impl Writer {
    pub(crate) fn start(output: Output, header: String, bytes: usize) -> std::io::Result<Self> {
        let (queue, is_link) = (Queue::new(bytes), matches!(output, Output::Link(_)));
        let shared = queue.clone();
        let thread = thread::Builder::new().name("footwork".into()).spawn(move || {
            match output {
                Output::Link(address) => link::write(address, &header, &shared),
                Output::File(path) => {
                    file::write(&path, &header, &shared).unwrap_or_else(|error| {
                        log::error!("Footwork cannot write to {}: {error}", path.display());
                    })
                }
            }
            shared.go_down();
        })?;
        Ok(Self { queue, thread, is_link })
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.queue.close();
        self.thread.thread().unpark();
        let start = Instant::now();
        while !self.thread.is_finished() {
            if self.is_link && start.elapsed() > LINGER {
                return log::warn!("Footwork did not answer in time, so the trace may end early");
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}
