//! The engine clients, in small games that talk to `footwork listen` or to the test's own socket.

#[path = "clients/bevy.rs"]
mod bevy;
#[path = "support/compiled.rs"]
mod compiled;
#[path = "clients/running.rs"]
mod running;
mod support;
#[path = "clients/unity.rs"]
mod unity;
#[path = "clients/unreal.rs"]
mod unreal;

use compiled::{compile, source};
use running::{PATIENCE, Running, listen, wait_for};
use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Instant;
use support::Scratch;

const SPEED: &str = "montage.slash.window.0.max_approach_speed_override";
/// What the scene `flood` plays.
const FLOOD_FRAMES: usize = 100_000;
const FLOOD_JUMPS: usize = 99;

static GAME: LazyLock<PathBuf> = LazyLock::new(|| compile("game"));

fn play(scene: &str, to: impl ToString) -> Running {
    Running::start(Command::new(&*GAME).args([scene, &to.to_string()]))
}

/// The frames and other lines that the game dropped, and its problem.
fn losses(game: Running) -> (usize, usize, String) {
    let line = game.out.after("dropped ");
    game.succeeds();
    let words: Vec<_> = line.splitn(3, ' ').collect();
    (words[0].parse().unwrap(), words[1].parse().unwrap(), words[2].into())
}

fn bind() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

fn accept(listener: &TcpListener) -> TcpStream {
    let (stream, _) = wait_for(|| listener.accept().ok());
    stream.set_nonblocking(false).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream
}

fn records(stream: &TcpStream) -> impl Iterator<Item = Json> {
    let start = Instant::now();
    BufReader::new(stream).lines().map(move |line| {
        assert!(start.elapsed() < PATIENCE, "the game never ends");
        serde_json::from_str(&line.unwrap()).unwrap()
    })
}

fn count(records: &[Json], field: &str, value: &str) -> usize {
    records.iter().filter(|record| record[field] == value).count()
}

/// Records the game that `start` starts on a port, and sends it the fix for its first attack.
fn retune(start: impl FnOnce(&str) -> Running) -> Running {
    let scratch = Scratch::new();
    let (mut footwork, _messages, port) = listen(&scratch);
    let game = start(&port);

    footwork.out.after("(lands_short, speed_limit)");
    let fix = footwork.out.after("fix: ");
    footwork.say("own.knob=1");
    assert_eq!(footwork.out.after("refused "), "own.knob");
    for change in fix.split(' ') {
        footwork.say(change);
        assert_eq!(footwork.out.after("applied "), change.split_once('=').unwrap().0);
    }
    let summary = footwork.out.after("Recorded ");
    assert!(summary.ends_with("2 attempts, 1 finding"), "{summary}");
    footwork.succeeds();
    let attempts = scratch.run("attempts live.mcap --json").exits(0).json();
    let hits: Vec<_> = attempts.as_array().unwrap().iter().map(|attempt| &attempt["hit"]).collect();
    assert_eq!(hits, [false, true]);
    game
}

#[test]
fn a_file_from_the_cpp_client_shows_why_its_attack_lands_short() {
    let scratch = Scratch::new();
    let game = play("once", scratch.path("game.jsonl").display());
    assert_eq!(losses(game), (0, 0, String::new()));
    let findings = scratch.run("check game.jsonl --json").exits(1).json();
    let [finding] = &findings.as_array().unwrap()[..] else { panic!("{findings}") };
    assert_eq!(finding["symptom"], "lands_short");
    assert_eq!(finding["cause"], "speed_limit");
    assert_eq!(finding["actor"], "héro \"one\"\\\t");
}

#[test]
fn the_cpp_client_names_a_file_that_it_cannot_write() {
    let path = Scratch::new().path("nowhere/game.jsonl").display().to_string();
    let (frames, _, problem) = losses(play("once", &path));
    // The opening frame and the attack's 60.
    assert_eq!((frames, problem), (61, format!("cannot write to {path}")));
}

#[test]
fn the_cpp_game_hits_once_it_is_sent_the_printed_fix() {
    let (frames, others, _) = losses(retune(|port| play("retune", port)));
    assert_eq!((frames, others), (0, 0));
}

#[test]
fn with_no_listener_the_cpp_client_counts_every_line_as_dropped() {
    // Compiled first, so that the port is not left free for long.
    LazyLock::force(&GAME);
    let port = bind().1;
    let problem = format!("nothing listens on 127.0.0.1:{port}");
    assert_eq!(losses(play("flood", port)), (FLOOD_FRAMES, FLOOD_JUMPS, problem));
}

#[test]
fn a_listener_that_does_not_read_costs_whole_frames_but_no_events() {
    let (listener, port) = bind();
    let game = play("flood", port);
    let stream = accept(&listener);
    game.out.after("played");
    let heard: Vec<_> = records(&stream).collect();
    drop(stream);
    let (frames, others, _) = losses(game);
    assert!(frames > 0);
    assert_eq!(count(&heard, "type", "frame") + frames, FLOOD_FRAMES);
    assert_eq!((count(&heard, "event", "jump"), others), (FLOOD_JUMPS, 0));
}

#[test]
fn a_new_connection_gets_the_setup_again_with_the_values_taken_since() {
    let set_speed = |mut stream: &TcpStream, speed: u32| {
        writeln!(stream, "{}", json!({ "type": "set", "id": 1, "values": { SPEED: speed } }))
            .unwrap();
    };
    let is_setup = |record: &Json| record["type"] != "frame";
    let (listener, port) = bind();
    let game = play("reconnect", port);

    let first = accept(&listener);
    set_speed(&first, 700);
    let before: Vec<_> = records(&first).take_while(|record| record["type"] != "applied").collect();
    drop(first);
    let mut setup: Vec<_> = before.into_iter().take_while(is_setup).collect();
    assert_eq!(["header", "actor", "geometry"].map(|kind| count(&setup, "type", kind)), [1, 2, 2]);
    setup.push(json!({ "type": "settings", "values": { SPEED: 700 } }));

    let second = accept(&listener);
    set_speed(&second, 2000);
    let after: Vec<_> = records(&second).collect();
    drop(second);
    game.succeeds();
    assert_eq!(after[..setup.len()], setup);
    assert_eq!(["attack", "hit"].map(|event| count(&after, "event", event)), [1, 1]);
}

#[test]
#[ignore = "needs Godot 3, as godot3-server on PATH"]
fn the_godot_knight_hits_once_he_is_sent_the_printed_fix() {
    let home = Scratch::new();
    let game = retune(|port| {
        let mut godot = Command::new("godot3-server");
        godot.arg("--path").arg(source("assets/clients/godot")).arg(format!("--port={port}"));
        Running::start(godot.env("HOME", home.path("")))
    });
    game.out.after("missed");
    game.out.after("hit");
    game.succeeds();
}
