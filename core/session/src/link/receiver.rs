//! Reads each connection into the importer.

use super::{SOURCE, Shared, State, door};
use crate::trace::{Imported, Importer, Line, LineReader};
use crate::{Changes, Error, Result};
use serde_json::Value as Json;
use std::io::ErrorKind::{TimedOut, WouldBlock};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How long a frame is held back for the events that follow it.
const QUIET: Duration = Duration::from_millis(40);
/// With no new frame for this long, the game has stalled.
const STALL: Duration = Duration::from_secs(1);
/// How often a receiver with nothing to do looks whether the link has closed.
const IDLE: Duration = Duration::from_millis(200);

/// Records game after game, until the link closes or the recording fails.
pub(super) fn record(
    mut importer: Importer,
    games: Receiver<TcpStream>,
    shared: &Shared,
) -> Result<Imported> {
    while !shared.board().closing {
        let stream = match games.recv_timeout(IDLE) {
            Ok(stream) => stream,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        importer.expect_header();
        let mut connection = Connection {
            importer: &mut importer,
            shared,
            stream: &stream,
            last_frame: None,
            grew: Instant::now(),
            held: None,
        };
        let read = connection.read().and_then(|()| connection.importer.save());
        connection.publish();
        stream.shutdown(Shutdown::Both).ok();
        let mut board = shared.board();
        board.sets.disconnect();
        board.heard = None;
        board.state = match board.state {
            _ if read.is_err() => State::Failed,
            State::Waiting => State::Waiting,
            _ => State::Gone,
        };
        drop(board);
        shared.freed.notify_all();
        (shared.wake)();
        read?;
    }
    importer.finish()
}

struct Connection<'a> {
    importer: &'a mut Importer,
    shared: &'a Shared,
    stream: &'a TcpStream,
    /// The session's last frame, and when it came.
    last_frame: Option<usize>,
    grew: Instant,
    /// Since when the importer may be holding a frame back.
    held: Option<Instant>,
}

impl Connection<'_> {
    /// Until the connection ends. An error is the end of the recording, too.
    fn read(&mut self) -> Result<()> {
        self.stream.set_nodelay(true).ok();
        let mut lines = LineReader::new(self.stream);
        let (mut number, mut broken, mut timeout) = (0, false, None);
        loop {
            let wanted = Some(if self.held.is_some() { QUIET } else { IDLE });
            if std::mem::replace(&mut timeout, wanted) != wanted {
                self.stream.set_read_timeout(wanted).ok();
            }
            match lines.next_line() {
                Ok(Line::End) => return Ok(()),
                Ok(line) => {
                    number += 1;
                    if let Some(why) = self.take(number, &line)? {
                        self.shared.warn(format!("{why}; the connection was dropped"));
                        door::turn_away(self.stream, &why.to_string());
                        return Ok(());
                    }
                }
                Err(error) if matches!(error.kind(), WouldBlock | TimedOut) => self.flush()?,
                // One more read hands over the line that the game died in.
                Err(_) if !broken => broken = true,
                Err(_) => return Ok(()),
            }
            self.publish();
            if self.held.is_some_and(|since| since.elapsed() > 2 * QUIET) {
                self.flush()?;
                self.publish();
            }
            self.notice_stall()?;
            let board = self.shared.board();
            if board.closing || board.hang_up {
                return Ok(());
            }
        }
    }

    /// Takes in a line, or says why the connection cannot go on.
    fn take(&mut self, number: usize, line: &Line) -> Result<Option<Error>> {
        let now = Instant::now();
        self.shared.board().heard = Some(now);
        self.held.get_or_insert(now);
        let (greeted, place) = (self.importer.has_header(), || format!("{SOURCE}:{number}"));
        match self.importer.add_line(number, line) {
            Ok(Some((id, refused))) if greeted => self.answer(&id, &refused)?,
            Ok(_) => {}
            Err(error) if error.place() == place() => return Ok(Some(error)),
            Err(error) => return Err(error),
        }
        if !self.importer.has_header() {
            let cause =
                r#"a game starts with a header: {"type":"header","version":1,"engine":"unreal"}"#;
            return Ok((!matches!(line, Line::Whole([]))).then(|| Error::new(place(), cause)));
        }
        if !greeted {
            self.grew = now;
            let mut board = self.shared.board();
            board.state = State::Connected;
            if let Err(cause) = board.sets.connect(self.stream) {
                board.warn(format!("{SOURCE}: no value can be sent to it: {cause}"));
            }
            drop(board);
            (self.shared.wake)();
        }
        Ok(None)
    }

    fn answer(&mut self, id: &Json, refused: &[String]) -> Result<()> {
        let applied = self.shared.board().sets.answer(id, refused);
        let Some(applied) = applied else {
            self.shared.warn(format!("{SOURCE}: it answered a `set` that is not awaited"));
            return Ok(());
        };
        self.flush()?;
        // A game may have settings of its own, which must not cost the model the others.
        if !applied.is_empty() && self.importer.applied(&applied).is_err() {
            for change in applied {
                if let Err(error) = self.importer.applied(&Changes::from([change])) {
                    self.shared
                        .warn(format!("the game took a value that the model cannot: {error}"));
                }
            }
        }
        (self.shared.wake)();
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.held = None;
        self.importer.flush()
    }

    fn notice_stall(&mut self) -> Result<()> {
        if self.grew.elapsed() > STALL && self.shared.board().state == State::Connected {
            self.importer.save()?;
            self.shared.board().state = State::Stalled;
            (self.shared.wake)();
        }
        Ok(())
    }

    /// Tells the link's owner what is new.
    fn publish(&mut self) {
        let (warnings, now) = (self.importer.take_warnings(), Instant::now());
        let session = self.importer.session();
        let last_frame = session.map(|session| *session.timeline().frames().end());
        let grew = std::mem::replace(&mut self.last_frame, last_frame) != last_frame;
        let mut board = self.shared.board();
        if grew {
            (self.grew, self.held) = (now, self.held.and(Some(now)));
            board.session = session.cloned();
            if board.state == State::Stalled {
                board.state = State::Connected;
            }
        }
        let news = board.sets.give_up(now) | grew | !warnings.is_empty();
        board.bad_lines = self.importer.skipped_lines();
        warnings.into_iter().for_each(|warning| board.warn(warning));
        drop(board);
        if news {
            (self.shared.wake)();
        }
    }
}
