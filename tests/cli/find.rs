//! `find`, and the saved rules that `check` enforces.

use crate::support::{Ran, Scratch};
use serde_json::{Value as Json, json};

const RULE: &str = "[rules]\nfast_dash = 'speed > 900 and state == \"dash\"'\n";

/// Three seconds at 10 frames a second. The hero runs at 800 cm/s, but at 1000 from frame 10 to
/// 19, and dashes from 15 to 24. With `values` it has them, and the orc, who stands, has none.
fn trace(values: Json) -> String {
    let mut x = 0.0;
    let frames = (0..30).map(|frame| {
        let speed = if (10..20).contains(&frame) { 1000.0 } else { 800.0 };
        let state = if (15..25).contains(&frame) { "dash" } else { "run" };
        x += speed / 10.0;
        let hero = json!({
            "name": "hero", "position": [x, 0, 0], "velocity": [speed, 0, 0], "state": state,
            "values": values,
        });
        let orc = json!({"name": "orc", "position": [0, 900, 0], "velocity": [0, 0, 0]});
        // The orc is listed in every other frame, and is away from frame 8 to 22.
        let is_listed = frame % 2 == 0 && !(9..22).contains(&frame);
        let actors = if is_listed { vec![hero, orc] } else { vec![hero] };
        format!(
            "{}\n",
            json!({"type": "frame", "time": 5.0 + f64::from(frame) / 10.0, "actors": actors})
        )
    });
    let header = json!({"type": "header", "version": 1, "engine": "unreal", "origin": "feet"});
    format!("{header}\n{}", frames.collect::<String>())
}

fn find(scratch: &Scratch, file: &str, condition: &str) -> Ran {
    Ran::of(scratch.command(&["find", file, condition, "--json"]))
}

fn stretches(ran: Ran) -> Vec<String> {
    let all = ran.exits(0).json();
    let each = all.as_array().unwrap().iter();
    each.map(|it| format!("{} {}-{}", it["actor"].as_str().unwrap(), it["frame"], it["end_frame"]))
        .collect()
}

#[test]
fn consecutive_samples_are_one_match_until_a_long_absence() {
    let scratch = Scratch::with("run.jsonl", trace(json!({})));
    let found = find(&scratch, "run.jsonl", "speed > 900 and state == \"dash\"").exits(0).json();
    let expected = json!([{
        "actor": "hero", "frame": 15, "end_frame": 19, "time": 1.5, "end_time": 1.9,
        "values": {"speed": 1000.0, "state": "dash"},
    }]);
    assert_eq!(found, expected);
    assert_eq!(stretches(find(&scratch, "run.jsonl", "speed == 0")), ["orc 0-8", "orc 22-28"]);
    scratch.run("find run.jsonl speed>900").exits(0).prints("10-19").prints("1 match\n");
}

#[test]
fn a_games_own_values_are_named_whatever_they_are_called() {
    let values = json!({"health": 5, "hit points": 7, "speed": 2, "stick_x": 1, "aim": 4});
    let scratch = Scratch::with("run.jsonl", trace(values));
    for condition in [
        "health < 10",
        "values['hit points'] == 7.0",
        "-values.speed == -2",
        "stick_x and aim == 4",
    ] {
        assert_eq!(stretches(find(&scratch, "run.jsonl", condition)), ["hero 0-29"], "{condition}");
    }
    scratch.run("find run.jsonl").exits(0).prints("values[\"hit points\"]").prints("\"dash\"");
    find(&scratch, "run.jsonl", "x > 0 or helth < 10").refuses(&["column 10", "`health`"]);
    // The trace does not say who is in the air.
    find(&scratch, "run.jsonl", "not grounded").refuses(&["no `grounded`"]);
    let slip = find(&scratch, "run.jsonl", "state == 'Dash'").exits(0);
    assert!(slip.err.contains("the nearest is \"dash\""), "{slip:?}");
}

#[test]
fn units_are_searched_and_a_rule_names_the_unit() {
    let scratch = Scratch::with("jam.toml", include_str!("../../recordings/door-jam.toml"));
    let first = find(&scratch, "jam.toml", "speed > 0").exits(0).json()[0].clone();
    let (unit, frame) = (first["actor"].as_str().unwrap(), &first["frame"]);
    assert!(unit.contains('.'), "{unit}");
    let rule = format!("rules.moves = 'actor == \"{unit}\" and frame == {frame} and speed > 0'");
    scratch.write("footwork.toml", rule);
    let findings = scratch.run("check jam.toml --json").exits(1).json();
    let own = findings.as_array().unwrap().iter().filter(|it| it["group"] == "rule moves");
    assert_eq!(Vec::from_iter(own.map(|it| &it["actor"])), [unit]);
}

#[test]
fn check_reports_each_rule_as_a_group_that_nothing_excuses() {
    let scratch = Scratch::with("run.jsonl", trace(json!({})));
    scratch.run("check run.jsonl").exits(0);
    let rules = format!("{RULE}stands = 'speed == 0'\nflies = 'z > 100'\n");
    scratch.write("footwork.toml", format!("intended = ['rule', 'rule stands']\n{rules}"));
    let findings = scratch.run("check run.jsonl --json").exits(1).json();
    let each = findings.as_array().unwrap().iter();
    let found = Vec::from_iter(each.map(|it| json!([it["group"], it["actor"], it["frame"]])));
    // The longest come first.
    let expected = json!([
        ["rule stands", "orc", 0],
        ["rule stands", "orc", 22],
        ["rule fast_dash", "hero", 15]
    ]);
    assert_eq!(Json::from(found), expected);
    scratch.run("check run.jsonl").exits(1).prints("2 matches of `stands`").prints("for 0.4 s");
}

#[test]
fn a_bad_rule_is_refused_with_its_file_line_and_cause() {
    let scratch = Scratch::with("run.jsonl", trace(json!({})));
    for (rule, cause) in [
        ("bad = 'speed >> 1'", "column 8"),
        ("bad = 'sped > 1'", "`speed`"),
        ("bad = 900", "expected a condition in quotes"),
    ] {
        scratch.write("footwork.toml", format!("{RULE}{rule}\n"));
        scratch.run("check run.jsonl").refuses(&["footwork.toml:3: rules.bad", cause]);
    }
}

#[test]
fn a_session_that_lacks_a_rules_value_fails_unless_the_rule_allows_that() {
    let scratch = Scratch::with("all/new.jsonl", trace(json!({"health": 5})));
    scratch.write("all/old.jsonl", trace(json!({})));
    scratch.write("footwork.toml", format!("{RULE}undead = 'health < 0'"));
    // The other rule is still checked in both.
    let ran = scratch.run("check all --junit out.xml").prints("2 matches of `fast_dash`");
    assert!(!ran.err.contains("new.jsonl"), "{ran:?}");
    ran.refuses(&["footwork.toml:3", "old.jsonl", "no `health`"]);
    assert!(String::from_utf8(scratch.read("out.xml")).unwrap().contains("errors=\"1\""));

    scratch.write("footwork.toml", "rules.undead = 'health is defined and health < 0'");
    let ran = scratch.run("check all").exits(0);
    assert!(ran.err.contains("old.jsonl: rule `undead`: this session has no `health`"), "{ran:?}");
}
