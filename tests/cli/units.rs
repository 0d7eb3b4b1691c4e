//! Units on the command line.

use crate::support::{Ran, Scratch, assert_near, shared};
use std::collections::BTreeSet;

/// No actors: two red units walk 6 m, and a blue one stands aside.
const WALK: &str = r#"seconds = 8
tick_rate = 30

[units.red]
count = 2
around = [0, 0, 0]

[units.blue]
count = 1
around = [0, 600, 0]

[[input]]
at = 0.1
actor = "red"
move_to = [600, 0, 0]
"#;

/// The goal is inside a block whose face is 150 cm from it.
fn walled_off() -> String {
    WALK.to_string() + "\n[[level.box]]\ncenter = [600, 0, 150]\nsize = [300, 300, 300]\n"
}

fn names(dump: &Ran) -> Vec<String> {
    let names: BTreeSet<_> = dump.rows().into_iter().map(|row| row["actor"].clone()).collect();
    names.into_iter().collect()
}

#[test]
fn units_are_counted_listed_and_picked_by_name_or_group() {
    let scratch = Scratch::with("walk.toml", WALK);
    scratch.run("run walk.toml -o walk.mcap").exits(0).prints("3 units, 1 attempt");
    let info = scratch.run("info walk.mcap --json").exits(0).json();
    let mut listed: Vec<String> = serde_json::from_value(info["actors"].clone()).unwrap();
    listed.sort();
    assert_eq!(listed, ["blue.0", "red.0", "red.1"]);
    assert_eq!(names(&scratch.run("dump walk.mcap")), listed);
    assert_eq!(names(&scratch.run("dump walk.mcap --actor red")), ["red.0", "red.1"]);
    let blue = scratch.run("dump walk.mcap --actor blue.0 --from 240").rows();
    assert_eq!(blue.len(), 1);
    assert_near(&blue[0]["y"], 600.0, 1.0);
    scratch.run("dump walk.mcap --actor red.2").refuses(&["red.2", "red.0 to red.1"]);

    let log = scratch.run("log walk.mcap -v --actor red.1").prints("red.1: task").prints("2 units");
    assert!(!log.out.contains("red.0"), "{}", log.out);
    assert_eq!(scratch.run("log walk.mcap -v --actor blue").exits(0).out, "");
}

#[test]
fn dumped_units_import_back() {
    let scratch = Scratch::with("walk.toml", WALK);
    let dumped = scratch.run("dump walk.toml").exits(0);
    scratch.write("walk.csv", &dumped.out);
    scratch.run("import walk.csv -o back.mcap").exits(0);
    let places = |dump: &Ran| -> BTreeSet<_> {
        let rows = dump.rows().into_iter();
        rows.map(|row| ["frame", "actor", "x", "y", "z"].map(|key| row[key].clone())).collect()
    };
    assert_eq!(places(&dumped).len(), 3 * 241);
    assert_eq!(places(&scratch.run("dump back.mcap")), places(&dumped));
}

#[test]
fn check_and_diff_name_the_unit() {
    let scratch = Scratch::with("walled.toml", walled_off());
    let found = scratch.run("check walled.toml --json --junit out.xml").exits(1).json();
    let who = found[0]["actor"].as_str().unwrap();
    assert!(["red.0", "red.1"].contains(&who), "{found}");
    scratch.run("check walled.toml").prints(&format!(", {who}\n"));
    let xml = String::from_utf8(scratch.read("out.xml")).unwrap();
    assert!(xml.contains("red: move at frame") && xml.contains(&format!(", {who}: ")), "{xml}");

    scratch.write("walk.toml", WALK);
    scratch.run("run walk.toml --set units.red.speed=100 -o slow.mcap").exits(0);
    let diff = scratch.run("diff walk.toml slow.mcap").exits(1);
    diff.prints("actor red.").prints("units.red.speed: 140 against 100");
}

#[test]
fn crowd_settings_export_without_places_and_lay_over_again() {
    let scratch = Scratch::with("walk.toml", WALK);
    scratch.run("run walk.toml -o walk.mcap").exits(0);
    let set = "--set units.red.speed=180 --set crowd.separation_stiffness=300";
    let toml = scratch.run(&format!("export walk.mcap --format toml {set}")).exits(0).out;
    assert!(!toml.contains("around") && !toml.contains("count ="), "{toml}");
    scratch.write("out.toml", toml);
    scratch.run("run walk.toml --params out.toml -o a.mcap").exits(0);
    scratch.run(&format!("run walk.toml {set} -o b.mcap")).exits(0);
    scratch.run("diff a.mcap b.mcap").exits(0);
    scratch
        .run(&format!("export walk.mcap --format checklist {set}"))
        .prints("Mass Avoidance trait (untried in Unreal)")
        .prints("`Movement.DefaultDesiredSpeed`: 140 cm/s → **180 cm/s**");
}

#[test]
fn tune_mends_an_order_and_names_what_hides_a_crowd_key() {
    let scratch = Scratch::with("walled.toml", walled_off());
    let tune = |rest: &str| scratch.run(&format!("tune walled.toml {rest} -o out.toml"));
    tune("--vary crowd.goal_tolerance=75..400").prints("0 sound before, 1 after");
    scratch.run("check walled.toml --params out.toml").exits(0);
    tune("--set crowd.neighbours=0 --vary crowd.separation_stiffness=100..300")
        .prints("hidden from 1 attempt: `crowd.neighbours` is 0");
}

#[test]
#[ignore = "needs ../shared"]
fn the_squad_walks_there_and_back() {
    let scratch =
        Scratch::with("squad.toml", std::fs::read(shared("examples/squad.toml")).unwrap());
    scratch.run("run squad.toml -o squad.mcap").exits(0).prints("12 units");
    assert_eq!(names(&scratch.run("dump squad.mcap --to 0")).len(), 12);
    let entries = scratch.run("attempts squad.mcap --json").exits(0).json();
    let entries = entries.as_array().unwrap();
    assert_eq!(entries.len(), 24);
    assert!(entries.iter().all(|each| each["kind"] == "move" && each["outcome"] == "arrived"));
    scratch.run("verify squad.mcap").exits(0);
    scratch.run("check squad.mcap").exits(0).prints("0 findings");
}

#[test]
fn a_task_that_is_not_over_has_no_distance_left() {
    let text = "seconds = 1\nunits.red.positions = [[0, 0, 0]]\n\
        input = [{ at = 0, actor = 'red', move_to = [900, 0, 0] }]";
    let task = Scratch::with("far.toml", text).run("attempts far.toml --json").json()[0].clone();
    assert!(task["outcome"] == "running" && task["distance_left"].is_null(), "{task}");
}
