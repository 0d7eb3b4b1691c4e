//! Stands in for a viewer: just enough HTTP/2 to take what Rerun's client sends, on a free port.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Manner {
    /// Hangs up on every caller. The port stays ours, so no other test can get it.
    #[default]
    Absent,
    Takes,
    /// Accepts, and never reads or writes.
    Silent,
    /// Greets, and never reads.
    Deaf,
}

#[derive(Default)]
struct State {
    manner: Manner,
    sockets: Vec<TcpStream>,
    taken: Arc<Mutex<Vec<u8>>>,
}

pub(crate) struct Server {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

/// SETTINGS with an initial window of 2^30, and a WINDOW_UPDATE of as much for the connection.
const GREETING: &[u8] = b"\0\0\x06\x04\0\0\0\0\0\0\x04\x40\0\0\0\0\0\x04\x08\0\0\0\0\0\x40\0\0\0";
const NO_SETTINGS: &[u8] = b"\0\0\0\x04\0\0\0\0\0";
const SETTINGS_ACK: &[u8] = b"\0\0\0\x04\x01\0\0\0\0";

impl Server {
    pub(crate) fn start(manner: Manner) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Arc::new(Mutex::new(State { manner, ..State::default() }));
        let server = Self { address: listener.local_addr().unwrap(), state: state.clone() };
        std::thread::spawn(move || {
            for mut socket in listener.incoming().flatten() {
                let mut state = state.lock().unwrap();
                match state.manner {
                    Manner::Absent => continue,
                    Manner::Silent => {}
                    Manner::Deaf => drop(socket.write_all(NO_SETTINGS)),
                    Manner::Takes => {
                        let (socket, taken) = (socket.try_clone().unwrap(), state.taken.clone());
                        std::thread::spawn(move || take(socket, &taken));
                    }
                }
                state.sockets.push(socket);
            }
        });
        server
    }

    /// Drops its connections, and forgets what it took.
    pub(crate) fn restart(&self, manner: Manner) {
        let mut state = self.state.lock().unwrap();
        for socket in std::mem::replace(&mut *state, State { manner, ..State::default() }).sockets {
            socket.shutdown(Shutdown::Both).ok();
        }
    }

    /// How often `text` has arrived. Within one machine, nothing is compressed.
    pub(crate) fn count(&self, text: &str) -> usize {
        let taken = self.state.lock().unwrap().taken.lock().unwrap().clone();
        String::from_utf8_lossy(&taken).matches(text).count()
    }
}

fn take(mut socket: TcpStream, taken: &Mutex<Vec<u8>>) -> io::Result<()> {
    const DATA: u8 = 0;
    const SETTINGS: u8 = 4;
    socket.read_exact(&mut [0; 24])?;
    socket.write_all(GREETING)?;
    loop {
        let mut header = [0; 9];
        socket.read_exact(&mut header)?;
        let mut body = vec![0; u32::from_be_bytes([0, header[0], header[1], header[2]]) as usize];
        socket.read_exact(&mut body)?;
        // The lowest flag ends a stream of DATA, and marks SETTINGS as an answer.
        match (header[3], header[4] & 1 == 1) {
            (SETTINGS, false) => socket.write_all(SETTINGS_ACK)?,
            (DATA, ends) => {
                taken.lock().unwrap().extend(body);
                if ends {
                    return socket.shutdown(Shutdown::Both);
                }
            }
            _ => {}
        }
    }
}
