//! The game itself, started by a command and kept running, which replays on request.

mod child;
mod process;
mod request;

use crate::document::to_json;
use crate::error::{Error, Result};
use crate::import::Answer;
use crate::session::{Replayed, Replayer, Session};
use footwork_sim::Model;
use footwork_sim::setting::Value;
use process::{Failure, Process};
use request::Request;
use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// One runs for each core, up to this many.
const MAX_PROCESSES: usize = 8;
/// A replay may take this many seconds, and so many more for each second that it plays.
const PATIENCE: (f64, f64) = (10.0, 2.0);

pub struct Game {
    command: String,
    words: Vec<String>,
    pool: Mutex<Pool>,
    /// Told when a process becomes idle, and when the game stops.
    changed: Condvar,
    replays: AtomicU64,
}

#[derive(Default)]
struct Pool {
    idle: Vec<Process>,
    /// How many more may be started.
    room: usize,
    /// Why the game has stopped. It is not started again.
    stopped: Option<Error>,
}

impl Game {
    /// Splits `command` into words as a shell would, runs it without one, and waits for its header.
    /// The command must be the user's own, and never come from a session or a project's files.
    pub fn start(command: &str) -> Result<Arc<Self>> {
        let refuse = |cause| Error::new(format!("the game `{command}`"), cause);
        // There, a backslash separates folders.
        #[cfg(windows)]
        let words = Some(winsplit::split(command));
        #[cfg(not(windows))]
        let words = shlex::split(command);
        let words = words.ok_or_else(|| refuse("a quote is left open"))?;
        if words.is_empty() {
            return Err(refuse("the command is empty"));
        }
        let room = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_PROCESSES);
        let pool = Mutex::new(Pool { room, ..Pool::default() });
        let (changed, replays) = Default::default();
        let game = Self { command: command.into(), words, pool, changed, replays };
        game.give_back(game.take()?);
        Ok(Arc::new(game))
    }

    pub fn command(&self) -> &str {
        &self.command
    }

    /// How many replays it has been asked for.
    pub fn replays(&self) -> u64 {
        self.replays.load(Ordering::Relaxed)
    }

    /// Fails once the game has hung, crashed or been stopped.
    pub fn check(&self) -> Result<()> {
        self.pool().stopped.clone().map_or(Ok(()), Err)
    }

    /// Ends its idle processes now, and the others when they have answered.
    pub fn stop(&self) {
        self.fail(Failure { cause: "it was stopped".into(), output: Vec::new() });
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Result<Process> {
        let is_busy = |it: &mut Pool| it.stopped.is_none() && it.idle.is_empty() && it.room == 0;
        let waited = self.changed.wait_while(self.pool(), is_busy);
        let mut pool = waited.unwrap_or_else(PoisonError::into_inner);
        pool.stopped.clone().map_or(Ok(()), Err)?;
        if let Some(process) = pool.idle.pop() {
            return Ok(process);
        }
        pool.room -= 1;
        drop(pool);
        Process::start(&self.words).map_err(|failure| self.fail(failure))
    }

    fn give_back(&self, process: Process) {
        let mut pool = self.pool();
        if pool.stopped.is_none() {
            pool.idle.push(process);
            self.changed.notify_one();
        }
    }

    /// Returns the first failure, which the others most likely follow from.
    fn fail(&self, Failure { cause, output }: Failure) -> Error {
        let printed = output.iter().rev().map(|line| Error::new("its last output", line));
        let error = printed.chain([Error::new(format!("the game `{}`", self.command), cause)]);
        let error = error.reduce(|later, error| error.followed_by(later));
        let mut pool = self.pool();
        pool.idle.clear();
        self.changed.notify_all();
        pool.stopped.get_or_insert(error.expect("the chain is not empty")).clone()
    }
}

impl Replayer for Game {
    fn replay(
        &self,
        session: &Session,
        frames: RangeInclusive<usize>,
        model: &Model,
    ) -> Result<Replayed> {
        let request = Request::of(session, frames)?;
        let mut process = self.take()?;
        let (id, header) = (self.replays.fetch_add(1, Ordering::Relaxed) + 1, &process.header);
        let prepared = request.line(id, &model.settings, header.per_second).and_then(|line| {
            Ok((
                line,
                Answer::new((id, header), session, (request.start(), &request.times), model)?,
            ))
        });
        let (line, answer) = match prepared {
            Ok(prepared) => prepared,
            Err(error) => {
                self.give_back(process);
                return Err(Error::new(session.name(), error));
            }
        };
        let patience = (PATIENCE.0 + PATIENCE.1 * request.seconds()).min(600.0);
        let replayed = process.ask(&line, answer, Duration::from_secs(patience as u64));
        let replayed = replayed.map_err(|mut failure| {
            failure.cause += &circumstances(session, request.start().number, model);
            self.fail(failure)
        })?;
        self.give_back(process);
        Ok(replayed)
    }
}

/// What the game was asked, so that the user can try it again.
fn circumstances(session: &Session, frame: usize, model: &Model) -> String {
    let recorded = session.model_at(frame).settings;
    let changed = model.settings.game.iter().filter_map(|(name, it)| {
        let old = &recorded.game.get(name).filter(|old| *old != it)?.value;
        let is_whole = |value: &Value| value.number().is_some_and(|it| it.fract() == 0.0);
        let hint = match is_whole(old) && !is_whole(&it.value) {
            true => r#" (if that must be a whole number, give the tunable "whole":true)"#,
            false => "",
        };
        Some(format!(" with {name} = {}{hint}", to_json(&it.value)))
    });
    let values = changed.collect::<Vec<_>>().join(" and");
    format!("; it was replaying {} from frame {frame}{values}", session.name())
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Game({})", self.command)
    }
}
