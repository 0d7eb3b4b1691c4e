//! `footwork fit`, and what the other commands make of a trace's movement.

use crate::support::{DUEL, Scratch};
use serde_json::json;

const PARAMS: &str = r#"
montage.slash = { length = 0.8, window = [{ kind = "approach", start = 0.1, end = 0.5 }] }
move.slash.montage = "slash"
"#;
const VARY: &str = "--vary style.default.stop_distance";

/// One attack from a gap of 300 cm, with the hero's place at each time.
fn trace(x: impl Fn(f64) -> f64) -> Scratch {
    let head = [
        json!({"type": "header", "version": 1, "engine": "footwork"}),
        json!({"type": "actor", "name": "orc", "team": 1}),
        json!({"type": "event", "time": 0, "actor": "hero", "event": "attack", "move": "slash", "target": "orc"}),
    ];
    let frames = (0..100).map(|n| f64::from(n) / 50.0).map(|time| {
        let hero = json!({"name": "hero", "position": [x(time), 0, 0]});
        json!({"type": "frame", "time": time, "actors": [hero, {"name": "orc", "position": [368, 0, 0]}]})
    });
    let lines: String = head.into_iter().chain(frames).map(|line| format!("{line}\n")).collect();
    let scratch = Scratch::with("game.jsonl", lines);
    scratch.write("game.toml", PARAMS);
    scratch
}

#[test]
fn a_recording_of_a_trace_is_fitted_on_the_base_that_params_gives() {
    let scratch = trace(|time| 190.0 * ((time - 0.1) / 0.4).clamp(0.0, 1.0));
    scratch.run("import game.jsonl -o game.mcap").exits(0).prints("walls are unknown");
    let fit = |rest: &str| scratch.run(&format!("fit game.mcap -o out.toml {rest}"));
    fit(&format!("{VARY}=50..250")).refuses(&["no move `slash`", "--params"]);
    fit(&format!("--params game.toml {VARY}=140..250")).exits(1).prints("still over 15 cm");
    fit(&format!("--params game.toml {VARY}=50..250")).exits(0).prints("110 cm");
    let attempts = scratch.run("attempts game.jsonl --params game.toml --params out.toml --json");
    crate::support::assert_near(&attempts.exits(0).json()[0]["model_error"], 0.0, 0.5);
}

#[test]
fn fitting_many_files_searches_some_and_measures_every_one() {
    let scratch = trace(|time| 190.0 * ((time - 0.1) / 0.4).clamp(0.0, 1.0));
    let other = trace(|time| 100.0 * ((time - 0.1) / 0.4).clamp(0.0, 1.0));
    for file in 0..120 {
        let game = if file % 10 == 3 { &other } else { &scratch };
        scratch.write(&format!("plays/{file}.jsonl"), game.read("game.jsonl"));
    }
    scratch
        .run(&format!("fit plays --params game.toml {VARY}=50..250 -o out.toml"))
        .exits(1)
        .prints("110 cm")
        .prints("Searched 100 of 120 files")
        .prints("in 12 of 120 attempts");
}

#[test]
fn a_session_that_is_no_trace_is_refused() {
    let scratch = Scratch::with("duel.toml", DUEL);
    scratch
        .run(&format!("fit duel.toml {VARY}=50..250 -o out.toml"))
        .refuses(&["duel.toml", "no trace"]);
    assert!(!scratch.path("out.toml").exists());
}

#[test]
fn a_teleport_is_a_failed_case_in_junit_and_reaches_rerun() {
    let scratch = trace(|time| if time < 1.9 { 0.0 } else { -900.0 });
    scratch.run("check game.jsonl --junit out.xml").exits(1).prints("1 teleport");
    let xml = String::from_utf8(scratch.read("out.xml")).unwrap();
    assert!(
        xml.contains("hero: movement at frame 95") && xml.contains(r#"type="teleport""#),
        "{xml}"
    );
    scratch.run("rerun game.jsonl --params game.toml --save out.rrd").exits(0);
}
