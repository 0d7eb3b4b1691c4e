//! A game or a listener that runs beside the test.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

pub(crate) const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = poll() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "it never came about");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// The lines of a pipe. Waiting for one fails rather than hangs.
pub(crate) struct Lines(mpsc::Receiver<String>);

impl Lines {
    pub(crate) fn of(pipe: impl Read + Send + 'static) -> Self {
        let (sender, lines) = mpsc::channel();
        let mut read = BufReader::new(pipe).lines().map_while(Result::ok);
        std::thread::spawn(move || read.try_for_each(|line| sender.send(line)));
        Self(lines)
    }

    /// What follows `part` in the next line that has it.
    #[track_caller]
    pub(crate) fn after(&self, part: &str) -> String {
        let (deadline, mut passed) = (Instant::now() + PATIENCE, Vec::new());
        while let Ok(line) = self.0.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            match line.split_once(part) {
                Some((_, rest)) => return rest.into(),
                None => passed.push(line),
            }
        }
        panic!("no {part:?} in {passed:#?}");
    }
}

/// A process that does not outlive its test.
pub(crate) struct Running {
    pub child: Child,
    pub out: Lines,
}

impl Running {
    pub(crate) fn start(command: &mut Command) -> Self {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("{command:?}: {error}"));
        Self { out: Lines::of(child.stdout.take().unwrap()), child }
    }

    pub(crate) fn say(&mut self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    pub(crate) fn succeeds(mut self) {
        assert!(wait_for(|| self.child.try_wait().unwrap()).success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// `footwork listen` recording to `live.mcap`, its messages, and the port that it chose.
pub(crate) fn listen(scratch: &crate::support::Scratch) -> (Running, Lines, String) {
    let mut command = scratch.command(&["listen", "--port", "0", "-o", "live.mcap"]);
    let mut footwork = Running::start(command.stderr(Stdio::piped()));
    let messages = Lines::of(footwork.child.stderr.take().unwrap());
    let port = messages.after("listening on 127.0.0.1:");
    (footwork, messages, port)
}
