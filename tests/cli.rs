//! The command line, end to end.

#[path = "support/animations.rs"]
mod animations;
#[path = "cli/archive.rs"]
mod archive;
#[path = "cli/assets.rs"]
mod assets;
#[path = "cli/audit.rs"]
mod audit;
#[path = "cli/builds.rs"]
mod builds;
#[path = "cli/clip.rs"]
mod clip;
#[path = "cli/find.rs"]
mod find;
#[path = "cli/fit.rs"]
mod fit;
#[path = "cli/frozen.rs"]
mod frozen;
#[path = "cli/layout.rs"]
mod layout;
#[path = "cli/learn.rs"]
mod learn;
#[path = "cli/limits.rs"]
mod limits;
#[path = "cli/manual.rs"]
mod manual;
#[path = "cli/playtests.rs"]
mod playtests;
#[path = "cli/rig.rs"]
mod rig;
#[path = "cli/saved.rs"]
mod saved;
mod support;
#[path = "cli/ticket.rs"]
mod ticket;
#[path = "cli/tune.rs"]
mod tune;
#[path = "cli/units.rs"]
mod units;

use support::{DUEL, Ran, Scratch, assert_near, shared, short_glide};

/// Record, verify, find, export and run again, with the numbers of a glide that covers 210 of 382.
fn mend_the_bad_glide(scratch: &Scratch, scenario: &str) {
    let run = |more: &[&str]| Ran::of(scratch.command(&[&["run", scenario], more].concat()));
    run(&["-o", "glide.mcap"]).exits(0).prints("lands_short");
    scratch.run("verify glide.mcap").exits(0).prints("bit for bit");

    let findings = scratch.run("check glide.mcap --json").exits(1).json();
    let [finding] = &findings.as_array().unwrap()[..] else { panic!("{findings}") };
    assert_eq!(
        [&finding["symptom"], &finding["cause"], &finding["actor"]],
        ["lands_short", "speed_limit", "hero"]
    );
    assert_eq!(finding["frame"], 27, "the swing begins at 0.45 s");
    let message = finding["message"].as_str().unwrap();
    assert!(
        message.contains("gap of 322 cm") && message.contains("Fixed Speed covers 210 of 382 cm")
    );

    scratch
        .run("export glide.mcap --set style.default.max_approach_speed=1200 -o fix.toml")
        .exits(0);
    run(&["--params", "fix.toml", "-o", "fixed.mcap"]).exits(0);
    let attempt = &scratch.run("attempts fixed.mcap --json").exits(0).json()[0];
    assert_eq!(attempt["hit"], true);
    assert_near(&attempt["gap_at_swing"], 150.0, 1.0);
    assert_eq!(scratch.run("check fixed.mcap --json").exits(0).json(), serde_json::json!([]));

    let offered = finding["fix"]
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| format!("--set={key}={value}"));
    let offered: Vec<_> = offered.collect();
    assert!(!offered.is_empty());
    run(&offered.iter().map(String::as_str).collect::<Vec<_>>()).exits(0).prints("0 findings");
}

#[test]
fn a_bad_glide_is_found_and_mended() {
    mend_the_bad_glide(&Scratch::with("glide.toml", short_glide()), "glide.toml");
}

#[test]
#[ignore = "needs ../shared"]
fn the_bad_glide_on_a_real_level_is_found_and_mended() {
    mend_the_bad_glide(&Scratch::new(), shared("examples/bad-glide.toml").to_str().unwrap());
}

#[test]
#[ignore = "needs ../shared"]
fn the_quick_start_glides_132_and_swings_150_short() {
    let path = shared("examples/quick-start.toml");
    let attempts =
        Ran::of(Scratch::new().command(&["attempts", "--json", path.to_str().unwrap()])).json();
    assert_near(&attempts[0]["travelled"], 132.0, 0.01);
    assert_near(&attempts[0]["gap_at_swing"], 150.0, 0.01);
}

#[test]
fn a_recording_opens_without_its_scenario_or_mesh() {
    let scratch = Scratch::with(
        "in/duel.toml",
        DUEL.replace(", 0]", ", 200]") + "[level]\nmesh = \"deck.obj\"",
    );
    scratch.write("in/deck.obj", "v -9 2 -9\nv 9 2 -9\nv 9 2 9\nv -9 2 9\nf 1 2 3 4\n");
    scratch.run("run in/duel.toml -o duel.mcap").exits(0);
    std::fs::remove_dir_all(scratch.path("in")).unwrap();
    scratch.run("verify duel.mcap").exits(0);
    scratch.run("replay duel.mcap -o again.mcap --set style.default.stop_distance=50").exits(0);
    let last = scratch.run("dump again.mcap --actor hero --from 90").rows().remove(0);
    assert_near(&last["x"], 232.0, 0.01);
    assert_near(&last["z"], 200.0, 0.01);
}

#[test]
fn info_and_dump_keep_their_fixed_names() {
    let scratch = Scratch::with("duel.toml", DUEL);
    scratch.run("run duel.toml -o duel.mcap").exits(0);
    let info = scratch.run("info duel.mcap --json").exits(0).json();
    assert_eq!(
        (&info["format_version"], &info["frames"], &info["complete"]),
        (&1.into(), &91.into(), &true.into())
    );
    assert_eq!(
        (&info["seconds"], &info["actors"]),
        (&1.5.into(), &serde_json::json!(["hero", "dummy"]))
    );

    let dump = scratch.run("dump duel.mcap --actor hero --from 6 --to 27 --machine owner").exits(0);
    assert!(dump.out.starts_with("frame,time,actor,x,y,z,yaw,"));
    let rows = dump.rows();
    assert_eq!((rows.len(), &*rows[0]["frame"], &*rows[21]["time"]), (22, "6", "0.45"));
    for (step, row) in rows.iter().enumerate() {
        assert_near(&row["x"], 132.0 * step as f64 / 21.0, 1e-6);
    }
}

#[test]
fn the_log_gives_each_decision_and_verbose_gives_the_rest() {
    let scratch = Scratch::with("duel.toml", DUEL);
    let log = scratch.run("log duel.toml").exits(0);
    let log = log.prints("Stop distance 150 cm, from the style").prints("glide 132 cm to dummy");
    assert!(!log.out.contains("Verbose"));
    scratch
        .run("log duel.toml --verbose")
        .prints("Verbose: hero: Target dummy")
        .prints("Moved 6.3 cm");
}

#[test]
fn diff_names_the_first_frame_that_differs_and_the_distance_at_the_end() {
    let scratch = Scratch::with("duel.toml", DUEL);
    scratch.run("run duel.toml -o a.mcap").exits(0);
    scratch.run("replay a.mcap -o same.mcap").exits(0);
    scratch.run("replay a.mcap -o b.mcap --set style.default.stop_distance=100").exits(0);
    scratch.run("diff a.mcap same.mcap").exits(0);
    // The window opens at frame 6, so the first step of the glide leads to frame 7.
    let diff = scratch.run("diff a.mcap b.mcap").exits(1).prints("frame 7, actor hero, field x");
    diff.prints("hero is 50 cm apart").prints("style.default.stop_distance: 150 against 100");
    scratch.run("verify a.mcap --set style.default.stop_distance=100").exits(1).prints("frame 7");
}

#[test]
fn an_export_reloads_to_the_same_bits_in_either_syntax() {
    let scratch = Scratch::with("duel.toml", DUEL);
    let changes = "--set style.default.stop_distance=33.333333333333336 --set montage.slash.window.0.end=0.41";
    scratch.run(&format!("run duel.toml {changes} -o a.mcap")).exits(0);
    for format in ["toml", "json"] {
        let text = scratch.run(&format!("export a.mcap --format {format}")).exits(0).out;
        assert!(["position", "[input", "\"input", "level"].iter().all(|word| !text.contains(word)));
        scratch.write("params", text);
        scratch.run("run duel.toml --params params -o b.mcap").exits(0);
        assert!(!scratch.run("diff a.mcap b.mcap").exits(0).out.contains("Setting"));
    }
}

#[test]
fn a_parameter_file_that_reshapes_a_montage_works_as_a_what_if() {
    let scratch = Scratch::with("glide.toml", short_glide());
    scratch.run("run glide.toml -o glide.mcap").exits(0);
    scratch.write(
        "longer.toml",
        r#"montage.slash.window = [
          { kind = "melee_trace", start = 0.9, end = 1 },
          { kind = "approach", start = 0, end = 0.9 },
          { kind = "melee_trace", start = 1, end = 1.1 }]"#,
    );
    scratch.run("check glide.mcap --params longer.toml").exits(0);
    assert_eq!(
        scratch.run("attempts glide.mcap --params longer.toml --json").json()[0]["swing_frame"],
        54
    );
}

#[test]
fn one_unreadable_file_does_not_stop_a_check() {
    let scratch = Scratch::with("tests/a broken.mcap", "nonsense");
    scratch.write("tests/deep/glide.toml", short_glide());
    let ran = scratch.run("check tests").prints("lands_short").prints("1 finding in 1 session");
    ran.refuses(&["a broken.mcap", "not a recording"]);
}

#[test]
fn bad_scenarios_are_refused_with_file_line_key_and_cause() {
    let cases = [
        ("team = 1", "teem = 1", &["duel.toml:18", "actor.dummy.teem", "`team`"][..]),
        (
            "length = 1.2",
            "length = \"long\"",
            &["duel.toml:4", "montage.slash.length", "expected a number"],
        ),
        ("length = 1.2", "length = -1.2", &["duel.toml:4", "must not be negative"]),
        ("[350, 0, 0]", "[350, nan, 0]", &["duel.toml:17", "actor.dummy.position.1", "NaN"]),
        ("[350, 0, 0]", "[350, 0]", &["duel.toml:17", "three numbers"]),
        ("end = 0.45 }", "end = 0.05 }", &["duel.toml:6", "window.0.end", "before it starts"]),
        ("end = 0.7 }", "end = 7 }", &["duel.toml:7", "after the montage's length"]),
        ("\"approach\"", "\"aproach\"", &["duel.toml:6", "`approach`"]),
        (
            "montage = \"slash\"",
            "montage = \"slosh\"",
            &["duel.toml:11", "no montage is named `slosh`", "`slash`"],
        ),
        ("attack = \"slash\"", "attack = \"stab\"", &["duel.toml:23", "no move is named `stab`"]),
        ("actor = \"hero\"", "actor = \"herb\"", &["duel.toml:22", "no actor is named `herb`"]),
        ("team = 1", "weapon = \"axe\"", &["duel.toml:18", "no weapon is named `axe`"]),
        ("team = 1", "style = \"odd\"", &["duel.toml:18", "no style is named `odd`"]),
        ("team = 1", "radius = 100", &["duel.toml:18", "at least the radius"]),
        ("team = 1", "team = ", &["duel.toml:18", "not valid TOML"]),
        ("seconds = 1.5", "tick_rate = 0", &["duel.toml:1", "tick_rate", "at least 1"]),
        ("seconds = 1.5", "level.mesh = \"gone.obj\"", &["duel.toml:1", "level.mesh", "gone.obj"]),
        ("seconds = 1.5", "level.mesh = \"cut.obj\"", &["cut.obj", "line 2"]),
    ];
    for (good, bad, parts) in cases {
        let scratch = Scratch::with("duel.toml", DUEL.replace(good, bad));
        scratch.write("cut.obj", "v 0 0 0\nv 1 0\n");
        scratch.write("out.mcap", "an older recording");
        scratch.run("run duel.toml -o out.mcap --force").refuses(parts);
        assert_eq!(scratch.read("out.mcap"), b"an older recording");
    }
}

#[test]
fn bad_flags_are_refused_with_their_cause() {
    let scratch = Scratch::with("duel.toml", DUEL);
    scratch.write("params.toml", "\n[style.default]\nstop_distanse = 3");
    scratch.run("run duel.toml -o duel.mcap").exits(0);
    for (line, parts) in [
        ("run duel.toml --set style.default.stop_distanse=1", &["--set", "`stop_distance`"][..]),
        (
            "run duel.toml --set style.defualt.stop_distance=1",
            &["no style is named `defualt`", "`default`"],
        ),
        ("run duel.toml --set actor.dumy.targetable=false", &["no actor is named `dumy`"]),
        ("run duel.toml --set montage.slash.window.2.end=1", &["the list has 2"]),
        ("run duel.toml --set style.default.speed_limit=fixed", &["one of unlimited, fixed_speed"]),
        ("run duel.toml --set seconds", &["KEY=VALUE"]),
        ("check duel.mcap --params params.toml", &["params.toml:3", "`stop_distance`"]),
        ("dump duel.mcap --actor nobody", &["nobody", "hero, dummy"]),
        ("dump duel.mcap --from 9 --to 3", &["--from 9 is after --to 3"]),
        ("dump duel.mcap --from 91", &["0 to 90"]),
        ("dump duel.mcap --machine server", &["only the machine `owner`"]),
        ("dump duel.mcap --set style.default.stop_distance=1", &["replay"]),
        ("screenshot duel.mcap --frame 500 -o x.png", &["no frame 500"]),
        ("run duel.mcap", &["is a recording"]),
        ("info gone.mcap", &["gone.mcap", "cannot be read"]),
        ("run duel.toml -o nowhere/x.mcap", &["nowhere/x.mcap", "cannot be written"]),
    ] {
        scratch.run(line).refuses(parts);
    }
}

#[test]
fn no_command_overwrites_its_input() {
    let scratch = Scratch::with("duel.toml", DUEL);
    scratch.run("run duel.toml -o duel.mcap").exits(0);
    let recording = scratch.read("duel.mcap");
    std::fs::hard_link(scratch.path("duel.mcap"), scratch.path("link.mcap")).unwrap();
    for line in [
        "run duel.toml -o ./duel.toml",
        "replay duel.mcap -o link.mcap",
        "export duel.mcap -o duel.mcap",
    ] {
        scratch.run(line).refuses(&["it is the input"]);
    }
    assert!(scratch.read("duel.toml") == DUEL.as_bytes() && scratch.read("duel.mcap") == recording);
}

#[test]
fn a_scenario_saved_on_windows_gives_the_same_recording() {
    let scratch = Scratch::with("clean/duel.toml", DUEL);
    let windows = format!("\u{feff}{}", DUEL.replace('\n', "\r\n"));
    scratch.write("utf8/duel.toml", &windows);
    scratch.write(
        "utf16/duel.toml",
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    for folder in ["clean", "utf8", "utf16"] {
        scratch.run(&format!("run {folder}/duel.toml -o {folder}.mcap")).exits(0);
        scratch.run(&format!("diff {folder}.mcap clean.mcap")).exits(0);
    }
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let scratch = Scratch::new();
    let help = scratch.run("--help").exits(0).out;
    let listed =
        help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"run") && commands.contains(&"screenshot"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        scratch
            .run(&format!("{command} --help"))
            .exits(0)
            .prints(&format!("  footwork {command} "));
    }
}

/// The scenarios of the sample sessions.
fn samples() -> Vec<std::path::PathBuf> {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../recordings");
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let scenarios: Vec<_> =
        files.filter(|path| path.extension() == Some("toml".as_ref())).collect();
    assert!(scenarios.len() >= 7);
    scenarios
}

#[test]
fn each_sample_replays_and_shows_the_findings_that_its_scenario_names() {
    for path in samples() {
        let text = std::fs::read_to_string(&path).unwrap();
        let scratch = Scratch::with("sample.toml", &text);
        scratch.write("sample.mcap", std::fs::read(path.with_extension("mcap")).unwrap());
        scratch.run("verify sample.mcap").exits(0);
        scratch.run("diff sample.mcap sample.toml").exits(0);
        let named = text.lines().find_map(|line| line.strip_prefix("# Findings: ")).unwrap();
        let findings = scratch.run("check sample.mcap --json").json();
        let word = |finding: &serde_json::Value, key| finding[key].as_str().unwrap().to_string();
        let found = findings.as_array().unwrap().iter();
        let found =
            found.map(|each| format!("{} ({})", word(each, "symptom"), word(each, "cause")));
        let found: std::collections::BTreeSet<_> = found.collect();
        assert_eq!(found, named.split(", ").map(String::from).collect(), "{}", path.display());
    }
}

#[test]
fn the_settings_page_is_what_the_declarations_give() {
    let page = Scratch::new().run("settings").exits(0).out;
    assert!(
        page == include_str!("../docs/settings.md"),
        "run `footwork settings > docs/settings.md`"
    );
    let demo = footwork_session::Scenario::demo().unwrap();
    for entry in demo.model.settings.entries() {
        assert!(page.contains(&format!("| `{}` | {} |", entry.setting.key, entry.setting.label)));
    }
}

#[test]
fn an_mcap_file_of_another_profile_is_refused_whatever_length_it_claims() {
    for length in [4, u32::MAX] {
        let body = [&length.to_le_bytes()[..], b"ros2", &[0; 4]].concat();
        let size = (body.len() as u64).to_le_bytes();
        let scratch = Scratch::with("duel.toml", DUEL);
        scratch.write("other.mcap", [&b"\x89MCAP0\r\n\x01"[..], &size, &body].concat());
        scratch.run("check other.mcap").refuses(&["other.mcap", "not one that Footwork wrote"]);
    }
}
