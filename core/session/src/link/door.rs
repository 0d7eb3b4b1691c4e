//! Accepts connections, and lets one game in at a time.

use super::{Board, Shared};
use serde_json::json;
use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::PoisonError;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

/// A game that reconnects at once waits this long for the rest of its last connection to be read.
const HANDOVER: Duration = Duration::from_secs(2);
/// A connection this silent gives way to a new one: a machine that loses power never says goodbye.
const ABANDONED: Duration = Duration::from_secs(10);

/// Hands each game to `admit`, until the link closes.
pub(super) fn keep(listener: &TcpListener, admit: &Sender<TcpStream>, shared: &Shared) {
    loop {
        let accepted = listener.accept();
        let mut board = shared.board();
        if board.closing {
            return;
        }
        let Ok((stream, peer)) = accepted else {
            // Such as when the process is out of file handles.
            drop(board);
            std::thread::sleep(Duration::from_millis(100));
            continue;
        };
        board.hang_up = board.heard.is_some_and(|heard| heard.elapsed() > ABANDONED);
        let is_taken = |board: &mut Board| board.heard.is_some() && !board.closing;
        let waited = shared.freed.wait_timeout_while(board, HANDOVER, is_taken);
        let (mut board, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if board.closing {
            return;
        }
        if board.heard.is_none() {
            (board.heard, board.hang_up) = (Some(Instant::now()), false);
            admit.send(stream).ok();
        } else {
            drop(board);
            shared.warn(format!("{peer}: turned away, since another game is connected"));
            turn_away(&stream, "another game is connected");
        }
    }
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
