//! Scenarios and parameter files as editors save them.

use crate::support::{Ran, Scratch, short_glide};

const PARAMETERS: &str = "# 90° à gauche\n[style.default]\nmax_approach_speed = 900.5\n";

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[test]
fn every_encoding_line_end_and_path_gives_the_result_of_the_clean_files() {
    let saves: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("{text}\u{1a}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        latin_1,
    ];
    let attempts = |folder: &str, save: fn(&str) -> Vec<u8>| {
        let [scenario, parameters] = ["a b.toml", "P.TOML"].map(|name| format!("{folder}/{name}"));
        let scratch = Scratch::with(&scenario, save(&format!("# ±5°\n{}", short_glide())));
        scratch.write(&parameters, save(PARAMETERS));
        Ran::of(scratch.command(&["dump", &scenario, "--params", &parameters])).exits(0).out
    };
    let clean = attempts("clean", |text| text.into());
    assert_ne!(clean, Scratch::with("a.toml", short_glide()).run("dump a.toml").exits(0).out);
    for (number, save) in saves.into_iter().enumerate() {
        assert!(attempts("Мои игры/勇者 (2)", save) == clean, "save {number}");
    }
}

#[test]
fn what_cannot_be_read_for_certain_is_refused_with_its_cause() {
    let refuses = |bytes: &[u8], parts: &[&str]| {
        Scratch::with("a.toml", bytes).run("run a.toml").refuses(parts)
    };
    refuses(
        &latin_1("\nactor.'héros'.position = [0, 0, 0]"),
        &["a.toml:2", "save the file as UTF-8"],
    );
    refuses("seconds =\u{a0}1".as_bytes(), &["a.toml:1", "no-break"]);
    refuses("level.mesh = “a.obj”".as_bytes(), &["a.toml:1", "curly quotes"]);
    refuses(br#"level.mesh = "C:\Levels\a.obj""#, &["a.toml:1", "single quotes"]);
}
