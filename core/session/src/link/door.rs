//! Accepts connections, and lets in one game: alone, or one connection for each of its machines.

use super::{Board, Shared, receiver};
use serde_json::json;
use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A game that reconnects at once waits this long for the rest of its last connection to be read.
const HANDOVER: Duration = Duration::from_secs(2);
/// A connection this silent gives way to a new one: a machine that loses power never says goodbye.
const ABANDONED: Duration = Duration::from_secs(10);
/// Each takes two threads.
const MAX_CONNECTIONS: usize = 64;

/// A connection that is being read.
pub(super) struct Seat {
    /// None before its header, and for a game that names no machine: either has the link to itself.
    pub machine: Option<String>,
    /// When it last sent a line.
    pub heard: Instant,
    /// Asks its receiver to drop it.
    pub hang_up: bool,
}

/// Starts a receiver for each connection. Returns when the link closes.
pub(super) fn keep(listener: &TcpListener, shared: &Arc<Shared>) {
    for number in 0.. {
        let accepted = listener.accept();
        if shared.board().closing {
            return;
        }
        let Ok((stream, peer)) = accepted else {
            // Such as when the process is out of file handles.
            std::thread::sleep(Duration::from_millis(100));
            continue;
        };
        let (mut board, is_free) = await_leaving(shared, |_, seat| seat.machine.is_none());
        if board.closing {
            return;
        }
        if is_free && board.seats.len() < MAX_CONNECTIONS {
            board
                .seats
                .insert(number, Seat { machine: None, heard: Instant::now(), hang_up: false });
            let shared = shared.clone();
            std::thread::spawn(move || receiver::receive(number, &stream, &shared));
        } else {
            drop(board);
            let why = if is_free {
                "too many machines are connected"
            } else {
                "another game is connected"
            };
            shared.warn(format!("{peer}: turned away, since {why}"));
            turn_away(&stream, why);
        }
    }
}

/// Gives the connection `number` its machine, or says why it cannot have it.
pub(super) fn claim(shared: &Shared, number: usize, machine: Option<&str>) -> Result<(), String> {
    let is_rival = |other: usize, seat: &Seat| {
        other != number && (machine.is_none() || seat.machine.as_deref() == machine)
    };
    let (mut board, is_free) = await_leaving(shared, is_rival);
    if !is_free {
        return Err(match machine {
            Some(name) => format!(
                "another connection is the machine `{name}`; each needs a `machine` of its own"
            ),
            None => "another game is connected, and the header has no `machine` to merge by".into(),
        });
    }
    board.seats.entry(number).and_modify(|seat| seat.machine = machine.map(Into::into));
    Ok(())
}

/// Waits a little for the connections that are in the way to end, and says whether they have.
fn await_leaving(
    shared: &Shared,
    in_the_way: impl Fn(usize, &Seat) -> bool,
) -> (MutexGuard<'_, Board>, bool) {
    let mut board = shared.board();
    for (&number, seat) in &mut board.seats {
        seat.hang_up |= in_the_way(number, seat) && seat.heard.elapsed() > ABANDONED;
    }
    let is_taken =
        |board: &Board| board.seats.iter().any(|(&number, seat)| in_the_way(number, seat));
    let waited =
        shared.freed.wait_timeout_while(board, HANDOVER, |board| is_taken(board) && !board.closing);
    let (board, _) = waited.unwrap_or_else(PoisonError::into_inner);
    let is_free = !is_taken(&board);
    (board, is_free)
}

/// Tells the other end why, if it cares to read.
pub(super) fn turn_away(mut stream: &TcpStream, why: &str) {
    let line = format!("{}\n", json!({ "type": "error", "text": why }));
    stream.set_nonblocking(true).and_then(|()| stream.write_all(line.as_bytes())).ok();
    stream.shutdown(Shutdown::Both).ok();
}

/// Wakes [`keep`] from its wait for a connection, so that it sees the link close.
pub(super) fn knock(mut address: SocketAddr) -> bool {
    if address.ip().is_unspecified() {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    TcpStream::connect_timeout(&address, HANDOVER).is_ok()
}
