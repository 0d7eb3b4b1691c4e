//! A game on the other end of the live link: a hero, and a dummy 600 cm ahead.
#![allow(dead_code, reason = "each test target uses its own share of these")]

use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

pub(crate) const HEADER: &str = r#"{"type":"header","version":1,"engine":"footwork"}"#;
pub(crate) const SETTINGS: &str = concat!(
    r#"{"type":"settings","values":{"move":{"slash":{"montage":"slash"}},"#,
    r#""style":{"default":{"speed_limit":"fixed_speed","stop_distance":150}},"#,
    r#""montage":{"slash":{"length":1.2,"window":[{"kind":"approach","start":0.1,"end":0.45},"#,
    r#"{"kind":"melee_trace","start":0.45,"end":0.7}]}}}}"#
);
/// Only so that a broken test ends.
pub(crate) const PATIENCE: Duration = Duration::from_secs(20);

#[track_caller]
pub(crate) fn until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never came about");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub(crate) struct Game {
    socket: BufReader<TcpStream>,
    /// How many it has sent, at 60 Hz.
    pub frames: usize,
}

impl Game {
    pub(crate) fn connect(address: SocketAddr) -> Self {
        let socket = TcpStream::connect(address).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { socket: BufReader::new(socket), frames: 0 }
    }

    /// Connects, and describes itself.
    pub(crate) fn start(address: SocketAddr) -> Self {
        let mut game = Self::connect(address);
        let hero = r#"{"type":"actor","name":"hero","team":0}"#;
        let dummy = r#"{"type":"actor","name":"dummy","team":1}"#;
        game.say(&[HEADER, SETTINGS, hero, dummy].join("\n"));
        game
    }

    pub(crate) fn write(&mut self, text: &str) {
        self.socket.get_mut().write_all(text.as_bytes()).unwrap();
    }

    pub(crate) fn say(&mut self, line: &str) {
        self.write(&format!("{line}\n"));
    }

    pub(crate) fn hear(&mut self) -> Json {
        let mut line = String::new();
        self.socket.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// Answers the next `set`, and returns its values.
    pub(crate) fn answer(&mut self, refused: &[&str]) -> Json {
        let set = self.hear();
        assert_eq!(set["type"], "set");
        self.say(&json!({ "type": "applied", "id": set["id"], "refused": refused }).to_string());
        set["values"].clone()
    }

    pub(crate) fn stand(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.frame(0.0));
    }

    /// A glide at 600 cm/s for 0.35 s, which leaves the dummy out of reach.
    pub(crate) fn fall_short(&mut self) {
        let time = (self.frames - 1) as f64 / 60.0;
        let attack = json!({ "type": "event", "time": time, "actor": "hero", "event": "attack",
            "move": "slash", "target": "dummy" });
        self.say(&attack.to_string());
        for step in 1..=80 {
            self.frame(600.0 * (f64::from(step) / 60.0 - 0.1).clamp(0.0, 0.35));
        }
    }

    pub(crate) fn frame(&mut self, x: f64) {
        let frame = json!({ "type": "frame", "time": self.frames as f64 / 60.0, "actors": [
            { "name": "hero", "position": [x, 0, 0], "yaw": 0 },
            { "name": "dummy", "position": [600, 0, 0], "yaw": 180 }] });
        self.frames += 1;
        self.say(&frame.to_string());
    }
}
