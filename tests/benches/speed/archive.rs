//! A studio's archive: many files, and one file of many attempts. Each is measured at two sizes, a
//! factor of ten apart.

use crate::clock::{command, memory, time};
use crate::{Row, row};
use footwork_session::Scenario;
use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

/// One attack whose glide is too slow.
const DUEL: &str = r#"seconds = 0.6
    montage.slash = { length = 0.5, window = [
      { kind = "approach", start = 0.05, end = 0.4 },
      { kind = "melee_trace", start = 0.4, end = 0.45 }] }
    move.slash.montage = "slash"
    style.default.speed_limit = "fixed_speed"
    actor.hero.position = [0, 0, 0]
    actor.dummy = { position = [600, 0, 0], team = 1 }
    input = [{ at = 0, actor = "hero", attack = "slash" }]"#;

/// Two pairs who each attack four times a second: one pair within reach, and one that falls short.
fn brawl(attacks: usize) -> String {
    let mut text = format!(
        r#"seconds = {}
        level.floor = 100000
        montage.slash = {{ length = 0.2, window = [
          {{ kind = "approach", start = 0.02, end = 0.1 }},
          {{ kind = "melee_trace", start = 0.1, end = 0.15 }}] }}
        move.slash.montage = "slash"
        style.default.stop_distance = 250
        "#,
        attacks / 16 + 1
    );
    for (actor, [x, y]) in [[0, 0], [150, 0], [0, 3000], [318, 3000]].into_iter().enumerate() {
        let (team, yaw) = (actor % 2, actor % 2 * 180);
        let _ = writeln!(
            text,
            "actor.a{actor} = {{ position = [{x}, {y}, 0], team = {team}, yaw = {yaw} }}"
        );
    }
    for attack in 0..attacks {
        let (at, actor) = ((attack / 4) as f64 * 0.25, attack % 4);
        let _ = writeln!(text, "[[input]]\nat = {at}\nactor = 'a{actor}'\nattack = 'slash'");
    }
    text
}

/// The time and memory of `footwork VERB INPUT MORE…`.
fn measure(verb: &str, input: &Path, more: &[&OsStr]) -> String {
    let (seconds, peak) = command(&[&[verb.as_ref(), input.as_os_str()], more].concat());
    format!("{}, {}", time(seconds), memory(peak))
}

/// How many lines `log` prints.
fn logged(recording: &Path) -> usize {
    let log = Command::new(env!("CARGO_BIN_EXE_footwork")).arg("log").arg(recording).output();
    log.unwrap().stdout.iter().filter(|&&byte| byte == b'\n').count()
}

pub(crate) fn rows(scale: usize) -> Vec<Row> {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let (duel, tuned, junit) = (path("duel.mcap"), path("tuned.toml"), path("junit.xml"));
    Scenario::parse("duel.toml", DUEL, &[]).unwrap().run(Some(&duel)).unwrap();
    let files = [100, 1000].map(|count| count * scale);
    let [few, many] = files.map(|count| {
        let plays = path(&format!("plays-{count}"));
        std::fs::create_dir(&plays).unwrap();
        for file in 0..count {
            std::fs::copy(&duel, plays.join(format!("{file}.mcap"))).unwrap();
        }
        let vary = ["--vary", "style.default.max_approach_speed=600..1500", "-o"].map(OsStr::new);
        [
            measure("check", &plays, &[]),
            measure("check", &plays, &["--shard", "1/4"].map(OsStr::new)),
            measure("tune", &plays, &[&vary[..], &[tuned.as_os_str()]].concat()),
        ]
    });
    let attacks = [2000, 20_000].map(|count| count * scale);
    let mut lines = Vec::new();
    let [short, long] = attacks.map(|count| {
        let (scenario, recording) = (path("brawl.toml"), path("brawl.mcap"));
        std::fs::write(&scenario, brawl(count)).unwrap();
        let run = measure("run", &scenario, &["-o".as_ref(), recording.as_ref()]);
        lines.push(logged(&recording));
        [
            run,
            measure("check", &recording, &["--junit".as_ref(), junit.as_ref()]),
            measure("log", &recording, &[]),
        ]
    });
    let both = |[small, large]: [usize; 2]| format!("{small}; {large}");
    let (flat, linear) = ("flat memory", "10 × the time");
    let works = [
        (format!("`check` on {} files", both(files)), flat),
        ("The same with `--shard 1/4`".into(), ""),
        ("`tune` on them, with its proof".into(), flat),
        (format!("`run` of a scenario with {} attacks as inputs", both(attacks)), linear),
        ("`check --junit` on those attempts, half of them faulty".into(), linear),
        (format!("`log` of their {} lines", both([lines[0], lines[1]])), linear),
    ];
    let measured = few.into_iter().chain(short).zip(many.into_iter().chain(long));
    let rows = works.into_iter().zip(measured);
    rows.map(|((work, target), (small, large))| row(work, target, format!("{small}; {large}")))
        .collect()
}
