//! The Bevy plugin, in its headless example.

use crate::running::{Running, listen};
use crate::support::{Ran, Scratch, assert_near};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

static TARGET: LazyLock<PathBuf> =
    LazyLock::new(|| Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("bevy"));

fn cargo(args: &[&str]) {
    let mut cargo = Command::new("cargo");
    cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets/clients/bevy"));
    cargo.args(args).arg("--locked").env("CARGO_TARGET_DIR", &*TARGET);
    Ran::of(cargo).exits(0);
}

fn charge() -> Command {
    static EXAMPLE: LazyLock<PathBuf> = LazyLock::new(|| {
        cargo(&["build", "--example", "charge"]);
        TARGET.join("debug/examples/charge")
    });
    Command::new(&*EXAMPLE)
}

/// The hero ran along Bevy's −Z, which is Footwork's −Y, by 10 cm a frame.
fn assert_charge(scratch: &Scratch, session: &str) {
    let rows = |actor: &str| scratch.run(&format!("dump {session} --actor {actor}")).rows();
    let hero = rows("hero");
    let run = &hero[hero.len() - 101..];
    for (step, row) in (0..).zip(run) {
        assert_near(&row["x"], if (30..60).contains(&step) { 500.0 } else { 0.0 }, 0.01);
        assert_near(&row["y"], f64::from(step) * -10.0, 0.01);
        assert_near(&row["z"], 0.0, 0.01);
        assert_near(&row["yaw"], -90.0, 0.01);
        assert_near(&row["stamina"], 100.0 - f64::from(step) * 0.1, 0.01);
    }
    assert_eq!(run[1]["state"], "run");

    // 3 m ahead of a post at (3, 0, −11) that faces −X. He is turned 90° + 30° left of the hero.
    let guard = rows("guard").remove(0);
    for (column, expected) in [("x", 0.0), ("y", -1100.0), ("z", 0.0), ("yaw", 150.0)] {
        assert_near(&guard[column], expected, 0.01);
    }

    // The portal at step 60 is announced, so only the bug is found.
    let findings = scratch.run(&format!("check {session} --json")).exits(1).json();
    let [finding] = &findings.as_array().unwrap()[..] else { panic!("{findings}") };
    assert_eq!([&finding["actor"], &finding["symptom"]], ["hero", "teleport"]);
    assert_eq!(finding["frame"].to_string(), run[30]["frame"]);

    let attempts = scratch.run(&format!("attempts {session} --json")).exits(0).json();
    let slash = attempts.as_array().unwrap().iter().find(|it| it["move"] == "slash").unwrap();
    assert_eq!(slash["target"], "guard");
    assert_eq!(slash["hit"], true);
}

#[test]
#[ignore = "needs to build Bevy"]
fn a_bevy_game_is_recorded_live_and_takes_a_value() {
    let (scratch, mut charge) = (Scratch::new(), charge());
    let (mut footwork, messages, port) = listen(&scratch);
    let game = Running::start(charge.args([&port, "0"]));
    messages.after("the game is sending");
    for (value, answer) in [(11, "refused "), (5, "applied ")] {
        footwork.say(&format!("game.run_speed={value}"));
        assert_eq!(footwork.out.after(answer), "game.run_speed");
    }
    game.succeeds();
    footwork.succeeds();
    assert_charge(&scratch, "live.mcap");
}

#[test]
#[ignore = "needs to build Bevy"]
fn a_bevy_game_writes_a_file_beside_an_earlier_one() {
    let scratch = Scratch::with("play.jsonl", "earlier");
    Running::start(charge().env("FOOTWORK_TRACE", scratch.path("play.jsonl"))).succeeds();
    assert_eq!(scratch.read("play.jsonl"), b"earlier");
    assert_eq!(scratch.run("info play-2.jsonl --json").json()["skipped_lines"], 0);
    assert_charge(&scratch, "play-2.jsonl");
}

#[test]
#[ignore = "needs to build Bevy"]
fn a_bevy_game_plays_on_if_its_file_cannot_be_written() {
    let scratch = Scratch::with("file", "");
    Running::start(charge().env("FOOTWORK_TRACE", scratch.path("file/play.jsonl"))).succeeds();
    assert_eq!(scratch.files(), ["file"]);
}

#[test]
#[ignore = "needs to build Bevy"]
fn the_bevy_plugin_passes_its_own_tests() {
    cargo(&["test"]);
}
