//! A game whose names would mean something to a terminal, a shell, a spreadsheet or a parser.

use crate::outputs::trace;
use crate::support::{Ran, Scratch};
use footwork_session::Session;
use serde_json::json;
use std::process::Command;

/// Whatever follows its line break must never start a line.
const ODD: &str = "=a\u{1b}[2J\u{9b}\u{202e}\r\nFORGED <b>&`*|\"' $(touch ran) \\u0041;,";
const NAMES: [&str; 14] = [
    "+1", "-x", "@SUM(A1)", "'quoted", "''", "'=1", "\t=1", " pad ", "\"q\"", "7.0", "a;=1",
    "a\n# b", "勇者\\", "\u{feff}",
];
const ACTIVE: [char; 5] = ['\u{1b}', '\u{9b}', '\u{202e}', '\r', '\u{feff}'];

/// The short glide, with every name odd.
fn odd_game() -> Scratch {
    let [hero, dummy, style, slash] =
        ["hero", "dummy", "style", "slash"].map(|name| format!("{ODD}{name}"));
    let values = NAMES.into_iter().chain([ODD, "team", "values.a", "_"]).map(|name| (name, -1.5));
    let values: serde_json::Value = values.collect();
    let extras = NAMES.iter().zip(1..).map(|(name, place)| {
        json!({ "name": name, "position": [0, 1000 * place, 0], "montage": name, "section": name,
            "values": values, "joints": { *name: [1, 2, 3] } })
    });
    let more = [
        json!({ "type": "actor", "name": hero, "style": style }),
        json!({ "type": "settings", "values": { "move": { ODD: { ODD: 1 } } } }),
        json!({ "type": "frame", "time": 0, "actors": extras.collect::<Vec<_>>() }),
        json!({ "type": "log", "time": 0, "actor": hero, "category": ODD, "text": ODD }),
        json!({ "type": "event", "time": 0, "actor": hero, "event": ODD }),
    ];
    let text = trace(&more.map(|line| line.to_string()).join("\n"), [&hero, &dummy]);
    let text = text.replace("\"slash\"", &json!(slash).to_string());
    let scratch =
        Scratch::with("game.jsonl", text.replace("\"default\"", &json!(style).to_string()));
    assert_is_text(&scratch.run("import game.jsonl -o game.mcap").exits(0));
    scratch
}

#[track_caller]
fn assert_is_text(ran: &Ran) {
    let all = format!("{}\n{}", ran.out, ran.err);
    assert!(!all.contains(ACTIVE) && !all.contains("\nFORGED"), "{ran:?}");
}

/// Runs a line as a shell reads it.
fn in_a_shell(scratch: &Scratch, line: &str) -> Ran {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("\"$0\" {line}"), env!("CARGO_BIN_EXE_footwork")]);
    shell.current_dir(scratch.path(""));
    Ran::of(shell)
}

#[test]
fn odd_names_stay_text_in_every_command_and_a_fix_can_be_pasted() {
    let scratch = odd_game();
    let found = scratch.run("check game.mcap --junit out.xml").exits(1);
    let fix = found.out.lines().find_map(|line| line.trim().strip_prefix("fix: ")).unwrap();
    in_a_shell(&scratch, &format!("check game.mcap {fix}")).exits(0);
    let style = footwork_session::key::join("style", &format!("{ODD}style"));
    let vary = format!("--vary '{}.max_approach_speed=300..2000'", style.replace('\'', r"'\''"));
    let exports =
        ["checklist", "unreal", "kv3"].map(|it| format!("export game.mcap --format {it} {fix}"));
    let searches = ["tune", "fit"].map(|it| format!("{it} game.mcap {vary} -o {it}.toml"));
    let lines = [
        "info game.jsonl",
        "info game.mcap --json",
        "log game.mcap -v",
        "dump game.mcap",
        "attempts game.mcap",
        "attempts game.mcap --json",
        "check game.mcap",
        "check game.mcap --json",
        "clip game.mcap -o clip.mcap",
        "diff game.mcap game.jsonl",
        "rerun game.mcap --save out.rrd",
    ];
    for line in lines.map(String::from).into_iter().chain(exports).chain(searches) {
        let ran = in_a_shell(&scratch, &line);
        assert_is_text(&ran);
        assert!(matches!(ran.status, Some(0 | 1)), "{line}: {ran:?}");
    }
    for line in
        ["dump game.mcap --actor nobody", "audit game.mcap --actor nobody", "verify game.mcap"]
    {
        assert_is_text(&scratch.run(line).exits(2));
    }
    assert!(!scratch.path("ran").exists());

    let hero = format!("{ODD}hero");
    assert_eq!(scratch.run("check game.mcap --json").json()[0]["actor"], hero);
    let xml = String::from_utf8(scratch.read("out.xml")).unwrap();
    let report = roxmltree::Document::parse(&xml).unwrap();
    assert!(!xml.contains(ACTIVE) && report.descendants().all(|node| !node.has_tag_name("b")));
    for format in ["toml", "json"] {
        let file = format!("out.{format}");
        in_a_shell(&scratch, &format!("export game.mcap {fix} -o {file}")).exits(0);
        scratch.run(&format!("check game.mcap --params {file}")).exits(0);
    }
}

#[test]
fn dump_has_no_formula_and_imports_back_with_the_same_names() {
    let scratch = odd_game();
    let dump = |file| {
        let joints = ["+1", "'quoted", "a\n# b"].map(|name| format!("--joints={name}"));
        let mut command = scratch.command(&["dump", file]);
        command.args(joints);
        Ran::of(command).exits(0)
    };
    let first = dump("game.mcap");
    for cell in first.rows().iter().flatten().flat_map(|(heading, cell)| [heading, cell]) {
        let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.contains(';');
        assert!(!is_formula || cell.parse::<f64>().is_ok() && cell != "+1", "{cell:?}");
    }
    scratch.write("dump.csv", &first.out);
    scratch.run("import dump.csv -o back.mcap").exits(0);
    assert_eq!(dump("back.mcap").rows(), first.rows());
    let back = Session::open(&scratch.path("back.mcap")).unwrap();
    for name in NAMES {
        let id = back.settings().actor_id(name).unwrap_or_else(|| panic!("{name:?} is lost"));
        assert_eq!(back.frame(0).unwrap().actors[id].montage.as_deref(), Some(name));
        assert!(back.trace().unwrap().values.iter().any(|value| value == name), "{name:?}");
    }
}
