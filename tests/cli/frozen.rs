//! The files in `recordings/format-1`, which every release must open whole.

use crate::support::{Scratch, assert_near};
use footwork_session::{Frame, Session};
use serde_json::{Value as Json, json};
use std::path::Path;
use std::sync::Arc;

/// A folder with a copy of each.
fn frozen() -> Scratch {
    let scratch = Scratch::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../recordings/format-1");
    for entry in std::fs::read_dir(folder).unwrap().map(Result::unwrap) {
        scratch.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    scratch
}

/// What one machine saw, in the terms of `contents.json`.
fn tally(session: &Session) -> Json {
    let frames: Vec<_> = session.frames(0..=usize::MAX).map(Result::unwrap).collect();
    let count = |of: fn(&Frame) -> usize| frames.iter().map(|frame| of(frame)).sum::<usize>();
    let present = frames.iter().flat_map(|frame| frame.actors.iter()).filter(|actor| !actor.absent);
    json!({
        "frames": frames.len(),
        "events": count(|frame| frame.events.len() + frame.observed.len() + frame.notes.len()),
        "units": count(|frame| frame.crowd.units.len()),
        "poses": count(|frame| frame.actors.iter().filter(|it| it.posture.is_some()).count()),
        "sum_of_xyz": present.map(|actor| actor.position.element_sum()).sum::<f64>().round(),
    })
}

#[test]
fn each_recording_holds_what_an_independent_reader_counted() {
    let scratch = frozen();
    let contents: Json = serde_json::from_slice(&scratch.read("contents.json")).unwrap();
    assert_eq!(contents.as_object().unwrap().len(), 4);
    for (file, expected) in contents.as_object().unwrap() {
        let session = Session::open(&scratch.path(file)).unwrap();
        let on = |machine: &str| tally(&session.on(machine).unwrap());
        let machines = session.machines().into_iter().map(|it| (it.to_string(), on(&it)));
        let inputs = |frame: Result<Arc<Frame>, _>| frame.unwrap().inputs.len();
        let found = json!({
            "inputs": session.frames(0..=usize::MAX).map(inputs).sum::<usize>(),
            "bookmarks": session.bookmarks(),
            "machines": machines.collect::<serde_json::Map<_, _>>(),
        });
        assert_eq!(&found, expected, "{file}");
        assert!(session.is_complete() && session.gaps().is_empty(), "{file}");
        assert_ne!(scratch.run(&format!("check {file}")).status, Some(2), "{file}");
    }
}

#[test]
fn each_scenario_is_read_with_the_settings_that_its_recording_holds() {
    let scratch = frozen();
    for name in ["four-systems", "three-machines"] {
        let settings = |kind| scratch.run(&format!("export {name}.{kind} --format json")).exits(0);
        let (read, recorded) = (settings("toml"), settings("mcap"));
        assert_eq!(read.err, "", "{name}");
        let [mut read, mut recorded] = [read.json(), recorded.json()];
        // The scenarios leave these to the defaults, which now follow the engines.
        let montages = read["traversal"]["chooser"]["cmc"].as_array().into_iter().flatten();
        let montages = montages.map(|row| format!("/montage/{}", row["montage"].as_str().unwrap()));
        let defaults = [
            "/traversal/chooser",
            "/traversal/mantle_depth",
            "/traversal/landing_depth",
            "/stride/damping",
        ];
        for pointer in Vec::from_iter(montages.chain(defaults.map(String::from))) {
            let (table, key) = pointer.rsplit_once('/').unwrap();
            for settings in [&mut read, &mut recorded] {
                settings.pointer_mut(table).and_then(Json::as_object_mut).map(|it| it.remove(key));
            }
        }
        assert_eq!(read, recorded, "{name}");
    }
}

#[test]
fn the_parameter_file_has_its_effect() {
    let ran = frozen().run("attempts four-systems.toml --params parameters.toml --json").exits(0);
    let all = ran.json();
    let lunge = all.as_array().unwrap().iter().find(|it| it["kind"] == "attack").unwrap();
    // The file's own Stop Distance.
    assert_near(&lunge["gap_at_swing"], 120.0, 1.0);
    assert_eq!(ran.err, "");
}

#[test]
fn the_trace_imports_to_the_tracks_that_it_gave_then() {
    let scratch = frozen();
    let dump = |file| scratch.run(&format!("dump {file} --joints foot_l,pelvis")).exits(0);
    let (now, then) = (dump("game.jsonl"), dump("game.mcap"));
    assert_eq!((&now.out, &*now.err), (&then.out, ""));
    // Three actors in four frames, of which the last lacks one.
    assert_eq!(now.rows().len(), 11);
}

#[test]
fn another_models_recording_shows_and_says_why_it_is_not_compared() {
    let scratch = frozen();
    scratch.run("check older-model.mcap").exits(1).prints("Fixed Speed");
    scratch.run("verify older-model.mcap").refuses(&["older-model.mcap", "model version 3"]);
}

#[test]
fn a_newer_format_is_refused_with_its_version() {
    let scratch = frozen();
    scratch.write("next.toml", "format_version = 999\n");
    scratch.write("next.jsonl", r#"{"type":"header","version":999,"engine":"unreal"}"#);
    for command in [
        "info version-999.mcap",
        "info next.toml",
        "info next.jsonl",
        "info four-systems.toml --params next.toml",
    ] {
        scratch.run(command).refuses(&["999", "newer than this Footwork reads", "update Footwork"]);
    }
}
