//! `check` on many playtests: merged groups, what is normal, and Parquet.

use crate::support::{Ran, Scratch, assert_near, short_glide};
use serde_json::{Value as Json, json};
use std::process::Command;

const MANUAL: &str = include_str!("../../docs/archive.md");
const DOORWAY: usize = 180;

/// A runner goes along X at 150 cm/s and 30 Hz, so it is at 5 cm times the frame's number.
fn trace(level: &str, frames: usize, aside_and_yaw: impl Fn(usize) -> [f64; 2]) -> String {
    let header = json!({ "type": "header", "version": 1, "engine": "unreal", "origin": "feet", "build": "41" });
    let lines = (0..frames).map(|frame| {
        let [y, yaw] = aside_and_yaw(frame);
        let values = json!({ "Hit Points": 7, "hit.points": 8 });
        let actor = json!({ "name": "runner", "position": [5 * frame, y, 0], "yaw": yaw, "values": values });
        json!({ "type": "frame", "time": frame as f64 / 30.0, "actors": [actor] })
    });
    let start = [header, json!({ "type": "level", "name": level })];
    start.into_iter().chain(lines).map(|line| format!("{line}\n")).collect()
}

/// In each, the runner pops once at the doorway, and once at a place of that playtest's own.
fn playtests(levels: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for (day, level) in levels.iter().enumerate() {
        let pops = |frame| [DOORWAY, 400 + 100 * day].contains(&frame);
        let text = trace(level, 1800, |frame| [if pops(frame) { 120.0 } else { 0.0 }, 0.0]);
        scratch.write(&format!("playtests/{day}.jsonl"), text);
    }
    scratch
}

#[test]
fn a_place_that_fails_once_in_each_playtest_is_one_group_for_each_level() {
    let scratch = playtests(&[["yard"; 7].as_slice(), &["roof"; 5]].concat());
    scratch.write("playtests/3-cut.mcap", b"\x89MCAP0\r\n");
    let ran = scratch.run("check playtests").exits(2);
    assert!(ran.err.contains("3-cut.mcap"), "{}", ran.err);
    let ran =
        ran.prints("7 times in 7 playtests of `yard`").prints("5 times in 5 playtests of `roof`");
    let ran = ran.prints("12 times in 12 playtests\n").prints("24 findings in 12 sessions");
    assert_eq!(ran.out.matches("group: pop at 900,").count(), 2, "{}", ran.out);
}

#[test]
fn what_is_normal_in_long_playtests_spares_a_short_one() {
    // As with a mouse, the runner turns twice a second by every amount up to 170°.
    let flicks = |frame: usize| {
        [0.0, ((0..frame / 15).map(|turn| turn * 37 % 171).sum::<usize>() % 360) as f64]
    };
    let scratch = Scratch::with("long/day.jsonl", trace("yard", 3600, flicks));
    scratch.write(
        "short/day.jsonl",
        trace("yard", 300, |frame| [0.0, if frame < 150 { 0.0 } else { 130.0 }]),
    );
    scratch.run("check short").exits(1).prints("snap_turn");
    scratch.run("check long --save-normal normal.json").exits(0);
    scratch.run("check short --normal normal.json").exits(0);
    scratch.write("short/footwork.toml", "normal = '../normal.json'");
    scratch.run("check short").exits(0);

    scratch.run("check long --normal long/day.jsonl").refuses(&["day.jsonl", "--save-normal"]);
    scratch.run("check long --save-normal short/day.jsonl").refuses(&["is not replaced"]);
    scratch.run("check long --parquet normal.json").refuses(&["not a Parquet file"]);
}

fn query(scratch: &Scratch, sql: &str) -> Json {
    let program = "import duckdb, json, sys; print(json.dumps(duckdb.sql(sys.argv[1]).fetchall()))";
    let mut python = Command::new("python3");
    python.args(["-c", program, sql]).current_dir(scratch.path(""));
    Ran::of(python).exits(0).json()
}

fn blocks(language: &str) -> Vec<&'static str> {
    MANUAL
        .split(&format!("```{language}\n"))
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .collect()
}

#[test]
#[ignore = "needs DuckDB for Python"]
fn the_manuals_query_finds_the_doorway_in_the_output_of_three_shards() {
    let scratch = playtests(&["yard"; 9]);
    for line in blocks("sh").into_iter().flat_map(str::lines) {
        let ran = scratch.run(line.strip_prefix("footwork ").unwrap());
        assert!(matches!(ran.status, Some(0 | 1)), "{ran:?}");
    }
    let places = query(&scratch, blocks("sql")[0]);
    assert_eq!(places[0], json!(["41", "yard", "pop", 900.0, 0.0, 9, 9]));
    assert_eq!(places.as_array().unwrap().len(), 10);

    scratch.run("check playtests --normal normal.json --parquet whole.parquet").exits(1);
    let [shards, whole] = ["findings-*", "whole"]
        .map(|name| query(&scratch, &format!("FROM '{name}.parquet' ORDER BY ALL")));
    assert_eq!(shards, whole);
}

#[test]
#[ignore = "needs DuckDB for Python"]
fn parquet_has_the_tracks_and_every_field_of_the_json() {
    let scratch = playtests(&["yard"]);
    scratch.run("dump playtests/0.jsonl --parquet tracks.parquet --build 42").exits(0);
    let sql = "SELECT count(*), max(x), arg_max(frame, y - frame / 1e4), min(build), min(value_hit_points + value_hit_points_2) FROM 'tracks.parquet'";
    assert_eq!(query(&scratch, sql), json!([[1800, 5.0 * 1799.0, DOORWAY, "42", 15.0]]));

    scratch.write("glide.toml", short_glide());
    scratch.run("attempts glide.toml --parquet table.parquet").exits(0);
    let attack =
        query(&scratch, "SELECT hit, travelled FROM 'table.parquet' WHERE kind = 'attack'");
    assert_eq!(attack[0][0], false);
    assert_near(&attack[0][1], 210.0, 0.01);

    for (sample, command) in ["bad-glide", "course", "door-jam", "stairs"]
        .into_iter()
        .flat_map(|it| [(it, "check"), (it, "attempts")])
    {
        scratch.run(&format!("sample {sample} -o it.toml")).exits(0);
        let entries =
            scratch.run(&format!("{command} it.toml --json --parquet table.parquet")).json();
        let entries = entries.as_array().unwrap();
        assert_eq!(query(&scratch, "SELECT count(*) FROM 'table.parquet'")[0][0], entries.len());
        let columns =
            query(&scratch, "SELECT list(column_name) FROM (DESCRIBE FROM 'table.parquet')");
        let has = |name: String| columns[0][0].as_array().unwrap().contains(&name.into());
        for key in entries.iter().flat_map(|entry| entry.as_object().unwrap().keys()) {
            assert!(["", "_x", "_name"].iter().any(|end| has(format!("{key}{end}"))), "{key}");
        }
    }
}

/// Two units meet in a narrow door, and 300 more stand by.
const JAM: &str = r#"
seconds = 30
tick_rate = 30
crowd.give_way = false
findings.stuck_seconds = 10
units.west = { count = 1, around = [-500, 0, 0] }
units.east = { count = 1, around = [500, 0, 0] }
units.idle = { count = 300, around = [-3000, 0, 0] }
level.floor = 9000
level.box = [
  { center = [0, -2290, 75], size = [120, 4420, 150] },
  { center = [0, 2290, 75], size = [120, 4420, 150] },
]
input = [
  { at = 0.5, actor = "west", move_to = [500, 0, 0] },
  { at = 0.5, actor = "east", move_to = [-500, 0, 0] },
]
"#;

#[test]
fn the_search_for_a_fix_in_a_large_crowd_comes_after_the_findings() {
    let scratch = Scratch::with("jam.toml", JAM);
    let findings = scratch.run("check jam.toml --json").exits(1).json();
    assert_eq!((&findings[0]["fix_sought"], &findings[0]["fix"]), (&json!(false), &json!({})));
    let fix =
        scratch.run("check jam.toml --json --fix-seconds 600").exits(1).json()[0]["fix"].take();
    assert_eq!(fix, json!({ "crowd.give_way": true }));
    let text = scratch.run("check jam.toml --fix-seconds 600").exits(1).out;
    let (before, after) = text.split_once("in 1 session").unwrap();
    assert!(!before.contains("fix:") && after.contains("fix: --set crowd.give_way=true"), "{text}");
    assert!(!scratch.run("check jam.toml --fix-seconds 0").exits(1).out.contains("fix"));
}
