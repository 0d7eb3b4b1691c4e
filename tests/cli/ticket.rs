//! `ticket`.

use crate::support::{DUEL, Ran, Scratch, shared, short_glide};
use serde_json::{Value as Json, json};

/// With no graphics adapter to be found, which also spares the time of drawing.
fn ticket(scratch: &Scratch, words: &[&str]) -> Ran {
    let mut command = scratch.command(&[&["ticket"], words].concat());
    command.env("WGPU_BACKEND", "noop");
    Ran::of(command)
}

fn files(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(scratch.path(folder)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn findings(scratch: &Scratch, path: &str) -> Vec<Json> {
    Ran::of(scratch.command(&["check", path, "--all", "--json"])).json().as_array().unwrap().clone()
}

/// A minute at 50 frames a second, with 6 cm in each. Frame 1000 has 900 cm more, and 2000 has 400.
fn two_teleports(name: &str) -> Scratch {
    let mut trace = json!({"type": "header", "engine": "footwork"}).to_string();
    for frame in 0..=3000 {
        let x = 6 * frame + 900 * i32::from(frame >= 1000) + 400 * i32::from(frame >= 2000);
        let actors = json!([{"name": name, "position": [x, 50, 0]}]);
        let line = json!({"type": "frame", "time": f64::from(frame) / 50.0, "actors": actors});
        trace += &format!("\n{line}");
    }
    Scratch::with("tests/game.jsonl", trace + "\n")
}

#[test]
fn without_an_adapter_the_text_and_a_short_recording_of_the_chosen_finding_are_written() {
    let scratch = two_teleports("runner");
    let path = scratch.path("tests/game.jsonl").display().to_string();
    let ran = ticket(&scratch, &[&path, "--finding", "2", "-o", "bug"]).exits(0);
    assert!(ran.err.contains("has no GIF: no usable graphics adapter"), "{}", ran.err);
    assert_eq!(files(&scratch, "bug"), ["teleport-2000.ticket.mcap", "ticket.md"]);
    assert_eq!(scratch.read("bug/ticket.md"), ran.out.as_bytes());
    assert!(!ran.out.contains("tests/") && !ran.out.contains(".gif"), "{}", ran.out);
    ran.prints("Who: `runner`")
        .prints("frame 2000, 40 s into")
        .prints("(13300, 50, 0) cm")
        .prints("2 times in 60 s")
        .prints(concat!("`game.jsonl`, checked by Footwork ", env!("CARGO_PKG_VERSION")))
        .prints("opens 4 s of the session on this finding");
    let found = findings(&scratch, "bug/teleport-2000.ticket.mcap");
    assert_eq!(Vec::from_iter(found.iter().map(|it| &it["frame"])), [2000]);
}

#[test]
fn the_fix_in_a_ticket_mends_its_recording() {
    let scratch = Scratch::with("duel.toml", short_glide());
    let text = ticket(&scratch, &["duel.toml", "-o", "bug"]).exits(0).out;
    let fix = text.lines().find_map(|line| line.strip_prefix("- Fix: ")).unwrap().trim_matches('`');
    scratch.run("check bug").exits(1).prints("lands_short, speed_limit");
    scratch.run(&format!("check bug {fix}")).exits(0);
}

#[test]
fn a_name_is_no_markup() {
    let scratch = two_teleports("[a](b) <i>*x*");
    ticket(&scratch, &["tests/game.jsonl", "-o", "bug"])
        .exits(0)
        .prints(r"What: \[a\](b) \<i\>\*x\* moved")
        .prints("Who: `[a](b) <i>*x*`");
}

#[test]
fn a_ticket_beside_its_session_does_not_count_twice() {
    let scratch = two_teleports("runner");
    ticket(&scratch, &["tests/game.jsonl", "-o", "tests/bug"]).exits(0);
    assert_eq!(findings(&scratch, "tests").len(), 2);
}

#[test]
fn a_folder_that_exists_and_a_finding_that_does_not_are_refused() {
    let scratch = Scratch::with("duel.toml", short_glide());
    scratch.write("sound.toml", DUEL);
    scratch.write("old/ticket.md", "mine");
    ticket(&scratch, &["duel.toml", "-o", "old"]).refuses(&["old", "there already"]);
    ticket(&scratch, &["duel.toml", "-o", "absent/bug"]).refuses(&["absent/bug"]);
    ticket(&scratch, &["duel.toml", "--finding", "2", "-o", "bug"]).refuses(&["only 1 finding"]);
    ticket(&scratch, &["sound.toml", "-o", "bug"]).refuses(&["sound.toml", "no findings"]);
    assert_eq!(scratch.files(), ["duel.toml", "old", "sound.toml"]);
    assert_eq!(scratch.read("old/ticket.md"), b"mine");
}

#[test]
#[ignore = "needs ../shared"]
fn the_ticket_of_each_planted_fault_gives_the_same_finding() {
    let cases = std::fs::read_dir(shared("cases")).unwrap().map(|it| it.unwrap().path());
    let cases = cases.map(|it| it.display().to_string()).filter(|it| it.ends_with(".bad.jsonl"));
    let mut checked = 0;
    for case in cases {
        let scratch = Scratch::new();
        let Some(worst) = findings(&scratch, &case).into_iter().next() else { continue };
        ticket(&scratch, &[&case, "-o", "bug"]).exits(0).prints("on this finding");
        let is_same = |it: &Json| ["symptom", "cause", "actor"].iter().all(|&k| it[k] == worst[k]);
        assert!(findings(&scratch, "bug").iter().any(is_same), "{case}");
        checked += 1;
    }
    assert!(checked > 20);
}
