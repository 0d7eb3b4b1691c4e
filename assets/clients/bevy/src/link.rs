//! Writes the trace to the live link, and reads what Footwork sends back.

use crate::queue::{Queue, Set, TICK};
use serde::Deserialize;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::thread;
use std::time::Duration;

/// How long a connection may take, and the wait before the next.
const RETRY: Duration = Duration::from_millis(500);
const MAX_LINE_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Message {
    Set(Set),
    Error { text: String },
}

pub(crate) fn write(address: SocketAddr, header: &str, queue: &Queue) {
    loop {
        if let Ok(stream) = TcpStream::connect_timeout(&address, RETRY) {
            queue.come_up();
            log::info!("Footwork records to {address}");
            if let Err(error) = converse(&stream, header, queue) {
                log::warn!("Footwork lost its link to {address}: {error}");
            }
        }
        queue.go_down();
        if !queue.is_closed() {
            thread::park_timeout(RETRY);
        }
        if queue.is_closed() {
            return;
        }
    }
}

fn converse(stream: &TcpStream, header: &str, queue: &Queue) -> io::Result<()> {
    stream.set_nodelay(true)?;
    thread::scope(|scope| {
        let reader = thread::Builder::new().spawn_scoped(scope, || receive(stream, queue))?;
        let sent = send(stream, header, queue, || reader.is_finished());
        // Closing with input unread would reset the connection and lose the last lines, so the
        // reader goes on until Footwork hangs up.
        stream.shutdown(if sent.is_ok() { Shutdown::Write } else { Shutdown::Both }).ok();
        sent
    })
}

fn send(
    mut stream: &TcpStream,
    header: &str,
    queue: &Queue,
    has_hung_up: impl Fn() -> bool,
) -> io::Result<()> {
    stream.write_all(header.as_bytes())?;
    while !has_hung_up() {
        let (bytes, is_last) = queue.take_batch();
        stream.write_all(&bytes)?;
        if is_last {
            return Ok(());
        }
        thread::park_timeout(TICK);
    }
    Err(ErrorKind::ConnectionAborted.into())
}

fn receive(stream: &TcpStream, queue: &Queue) {
    let (mut stream, mut line) = (BufReader::new(stream), Vec::new());
    while stream.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|n| n > 0) {
        match serde_json::from_slice(&line) {
            Ok(Message::Set(set)) => queue.deliver(set),
            Ok(Message::Error { text }) => log::warn!("Footwork drops the link: {text}"),
            // A later version may send other types.
            Err(_) => {}
        }
        line.clear();
    }
}
