//! Importing traces, end to end.

mod support;

use support::{DUEL, Ran, Scratch, assert_near, shared};

/// Two actors over three frames, in Footwork's own units.
const CLEAN: &str = "time,actor,x,y,z,yaw
0,hero,100.5,200,0,10
0,orc,400,-50.25,0,-90
0.5,hero,150.5,200,0,20
0.5,orc,400,-75.25,0,-90
1,hero,200.5,200,0,30
1,orc,400,-100.25,0,-90
";

/// Time, actor, x, y, z and yaw of each row, to a thousandth.
fn tracks(scratch: &Scratch, session: &str) -> Vec<String> {
    let rows = scratch.run(&format!("dump {session}")).exits(0).rows();
    let number = |text: &String| (text.parse::<f64>().unwrap() * 1000.0).round() / 1000.0 + 0.0;
    let cells = |row: &std::collections::BTreeMap<String, String>| {
        let [time, x, y, z, yaw] = ["time", "x", "y", "z", "yaw"].map(|key| number(&row[key]));
        format!("{time},{},{x},{y},{z},{yaw}", row["actor"])
    };
    rows.iter().map(cells).collect()
}

#[track_caller]
fn assert_reads_as_clean(contents: impl AsRef<[u8]>, flags: &str) {
    let scratch = Scratch::with("tracks.csv", contents);
    scratch.run(&format!("import tracks.csv {flags} -o out.mcap")).exits(0);
    assert_eq!(tracks(&scratch, "out.mcap"), CLEAN.lines().skip(1).collect::<Vec<_>>());
}

#[test]
fn csv_reads_the_same_however_it_is_saved() {
    let utf16 = format!("\u{feff}{}", CLEAN.replace(',', "\t"));
    assert_reads_as_clean(utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "");
    for text in [
        CLEAN.to_string(),
        CLEAN.replace(',', ";").replace('.', ","),
        CLEAN.replace(',', "   "),
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        format!(
            "Playtest 4\n\n# by the logger\n{}",
            CLEAN.replace("\n0.5,hero", "\n\n,,,,,\n0.5,hero")
        ),
        CLEAN
            .replace("time,actor,x,y,z,yaw", "Time (s),Name,PositionX,PositionY,PositionZ,Heading"),
    ] {
        assert_reads_as_clean(text, "");
    }
}

#[test]
fn columns_and_rows_may_be_in_any_order_and_the_header_may_give_units() {
    assert_reads_as_clean(
        "YAW,z/m,y/m,x/m,id,time [ms]
        10,0,2,1.005,hero,0\n20,0,2,1.505,hero,500\n30,0,2,2.005,hero,1000
        -90,0,-0.5025,4,orc,0\n-90,0,-0.7525,4,orc,500\n-90,0,-1.0025,4,orc,1000",
        "",
    );
}

#[test]
fn flags_say_what_the_file_does_not() {
    let bare = "0 hero 1.005 7 2 10\n0 orc 4 7 -0.5025 -90\n1 hero 1.505 7 2 20\n1 orc 4 7 -0.7525 -90\n\
                2 hero 2.005 7 2 30\n2 orc 4 7 -1.0025 -90";
    assert_reads_as_clean(bare, "--columns frame,actor,x,_,y,yaw --fps 2 --units m");

    let scratch = Scratch::with("unity.csv", "t,x,y,z\n0,1,2,3\n0.1,1,2,3.5");
    scratch.run("import unity.csv --engine unity -o out.mcap").exits(0);
    assert!(tracks(&scratch, "out.mcap")[0].starts_with("0,actor,-100,300,200,"));
}

#[test]
fn what_is_ambiguous_is_refused_with_the_flag_that_settles_it() {
    for (text, flag) in [
        ("frame,actor,x,y,z\n0,a,100,0,0\n1,a,110,0,0", "--fps"),
        ("time,actor,x,y,z\n0,a,1.5,0.25,0\n0.1,a,1.6,0.5,0\n0.2,a,1.7,0.75,0", "--units"),
        ("time;actor;x;y;z\n0;a;1.234;500;0\n1;a;1.250;500;0", "--decimal"),
        ("0,a,100,0,0\n1,a,110,0,0", "--columns"),
    ] {
        let scratch = Scratch::with("tracks.csv", text);
        scratch.write("out.mcap", "older");
        scratch.run("import tracks.csv -o out.mcap --force").refuses(&["tracks.csv:", flag]);
        assert_eq!(scratch.read("out.mcap"), b"older");
    }
}

#[test]
fn what_dump_prints_imports_as_it_is_with_its_attack() {
    let scratch = Scratch::with("duel.toml", DUEL);
    scratch.write("duel.csv", scratch.run("dump duel.toml").exits(0).out);
    scratch.run("import duel.csv --params duel.toml -o again.mcap").exits(0);
    assert_eq!(tracks(&scratch, "again.mcap"), tracks(&scratch, "duel.toml"));
    let attempt = &scratch.run("attempts again.mcap --json").exits(0).json()[0];
    assert_eq!(
        (&attempt["move"], &attempt["target"], &attempt["hit"]),
        (&"slash".into(), &"dummy".into(), &true.into())
    );
    assert_near(&attempt["model_error"], 0.0, 0.01);
    scratch.run("check duel.csv").exits(0);
}

#[test]
fn a_dump_keeps_its_controls_through_an_import() {
    let held = "[[input]]\nat = 0\nactor = 'dummy'\nstick = [0.6, -0.8]\naim = 30\nlock = 'hero'\n";
    let scratch = Scratch::with("duel.toml", format!("{DUEL}{held}"));
    let first = scratch.run("dump duel.toml").exits(0);
    scratch.write("duel.csv", &first.out);
    let again = scratch.run("dump duel.csv").exits(0).rows();
    for (key, expected) in [("stick_y", "-0.8"), ("aim", "30"), ("lock", "hero")] {
        assert_eq!(again[3][key], expected);
    }
    assert_eq!(again, first.rows());
}

#[test]
fn an_unusable_control_in_a_dump_is_named_with_its_line() {
    let scratch = Scratch::with("duel.toml", DUEL);
    let dump = scratch.run("dump duel.toml").exits(0).out;
    let mut lines: Vec<Vec<_>> = dump.lines().map(|line| line.split(',').collect()).collect();
    let aim = lines[0].iter().position(|name| *name == "aim").unwrap();
    for (cell, is_named) in [("45", false), ("2e6", true), ("left", true)] {
        lines[4][aim] = cell;
        let text: String = lines.iter().map(|cells| cells.join(",") + "\n").collect();
        scratch.write("duel.csv", text);
        let said = scratch.run("import duel.csv -o again.mcap").exits(0).err;
        assert_eq!(said.contains("duel.csv:5: `aim` is not a number"), is_named, "{said}");
    }
}

const TRACE: &str = r#"{"type":"header","version":1,"engine":"unreal"}
{"type":"frame","time":0,"actors":[{"name":"a","position":[0,0,88],"values":{"rage":3},"joints":{"head":[1,2,170]}}]}
{"type":"frame","time":1,"actors":[{"name":"a","position":[9,0,88]},{"name":"b","position":[500,0,88]}]}
{"type":"log","time":1,"category":"LogAI","text":"spotted"}
{"type":"frame","time":2,"actors":[{"name":"b","position":[500,0,88]}]}
"#;

#[test]
fn dump_gives_a_traces_values_and_joints_and_leaves_out_who_is_absent() {
    let scratch = Scratch::with("game.jsonl", TRACE);
    let rows = scratch.run("dump game.jsonl --joints head").exits(0).rows();
    assert_eq!(
        rows.iter().map(|row| format!("{}{}", row["frame"], row["actor"])).collect::<Vec<_>>(),
        ["0a", "1a", "1b", "2b"]
    );
    assert_eq!([&rows[0]["rage"], &rows[0]["head.z"], &rows[1]["head.z"]], ["3", "170", ""]);
    scratch.run("dump game.jsonl --joints tail").refuses(&["tail"]);
    scratch.run("import game.jsonl --fps 30 -o out.mcap").refuses(&["flags for CSV"]);
    scratch.run("verify game.jsonl").refuses(&["trace"]);
}

#[test]
fn an_unreal_log_is_laid_beside_a_trace_and_filtered_by_category() {
    let scratch = Scratch::with("game.jsonl", TRACE);
    scratch.write(
        "Game.log",
        "[2026.01.31-11.59.59:000][  0]LogWorld: Bringing World /Game/Arena up for play\r\n\
         [2026.01.31-12.00.00:000][ 60]LogUPCApproach: Warning: no target\r\n  on a second line\r\n",
    );
    scratch.run("import game.jsonl --log Game.log -o out.mcap").exits(0);
    let log = scratch.run("log out.mcap --category logupcapproach").exits(0);
    let log = log.prints("[    1] LogUPCApproach: Warning: no target").prints("on a second line");
    assert!(!log.out.contains("spotted"));
    scratch.run("log out.mcap").prints("LogAI: spotted");
    scratch.run("import game.jsonl --log Game.log --log-offset 1 -o late.mcap").exits(0);
    scratch.run("log late.mcap").prints("[    2] LogUPCApproach");
}

fn import_shared(path: &str, flags: &[&str]) -> Scratch {
    let (scratch, path) = (Scratch::new(), shared(path));
    Ran::of(
        scratch.command(&[&["import", path.to_str().unwrap(), "-o", "out.mcap"], flags].concat()),
    )
    .exits(0);
    scratch
}

#[test]
#[ignore = "needs ../shared"]
fn the_unreal_example_follows_the_quick_start() {
    let params = shared("examples/quick-start.toml");
    let scratch =
        import_shared("examples/unreal-trace.jsonl", &["--params", params.to_str().unwrap()]);
    let attempt = &scratch.run("attempts out.mcap --json").json()[0];
    assert_near(&attempt["gap_at_swing"], 150.0, 0.01);
    assert_near(&attempt["model_error"], 0.0, 0.1);
    scratch.run("check out.mcap").exits(0);
}

#[test]
#[ignore = "needs ../shared"]
fn the_bottleneck_has_75_people_in_metres_at_25_frames_a_second() {
    let scratch = import_shared("data/traces/juelich_bottleneck.txt", &[]);
    assert_eq!(scratch.run("info out.mcap --json").json()["actors"].as_array().unwrap().len(), 75);
    // The file's second row.
    let row = scratch.run("dump out.mcap --actor 1 --from 1 --to 1").rows().remove(0);
    for (key, expected) in [("time", 0.04), ("x", 214.98), ("y", 266.53)] {
        assert_near(&row[key], expected, 1e-6);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_head_trace_is_in_unitys_axes_and_milliseconds() {
    let scratch = import_shared("data/traces/eyenavgs_user101_london.csv", &["--engine", "unity"]);
    // The file's third row: (-0.875, -0.061, 0.743) at 14 ms.
    let row = scratch.run("dump out.mcap --from 2 --to 2").rows().remove(0);
    for (key, expected) in [("time", 0.014), ("x", 87.5), ("y", 74.3), ("z", -6.1)] {
        assert_near(&row[key], expected, 1e-6);
    }
}

/// Four seconds of a run along x at 12 units a tick, as `row` writes each tick and its x.
fn run(header: &str, row: impl Fn(usize, usize) -> String) -> String {
    (0..120).fold(format!("{header}\n"), |text, tick| text + &row(tick, tick * 12) + "\n")
}

#[test]
fn import_says_how_it_read_each_column() {
    let text = run("Tic,player,x,y,facing,state,airborne,anim,percent,note", |tick, x| {
        format!(
            "{tick},p1,{x},{},{},DASH_AIR,0,run,3,hello",
            5 + tick / 100,
            if tick < 60 { 1 } else { -1 }
        )
    });
    let scratch = Scratch::with("game.csv", text);
    scratch.run("import game.csv --fps 30 --scale 2.5 -o out.mcap").refuses(&["--up y"]);
    let said = scratch.run("import game.csv --fps 30 --scale 2.5 --up y -o out.mcap").exits(0);
    let words = said.out.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in [
        "Tic the frame, 30 a second",
        "x, y the position of the feet, in units of 2.5 cm, with y up, seen from the side",
        "percent kept as plain values",
        "note not used",
        "typical speed is 900 cm/s",
        "step time is 33.3 ms",
    ] {
        assert!(words.contains(part), "no {part:?} in {}", said.out);
    }
    let rows = scratch.run("dump out.mcap").rows();
    let cells = |row: usize| {
        ["x", "y", "z", "yaw", "state", "montage", "grounded"].map(|key| &*rows[row][key])
    };
    assert_eq!(cells(1), ["30", "0", "12.5", "0", "DASH_AIR", "run", "1"]);
    assert_eq!(cells(60)[3], "180");
}

#[test]
fn an_absurd_speed_or_step_time_is_refused_with_its_flag() {
    let scratch = Scratch::with("game.csv", run("tick,x,y", |tick, x| format!("{tick},{x},0")));
    let import = |flags: &str| scratch.run(&format!("import game.csv {flags} -o out.mcap"));
    import("--fps 30 --units m").refuses(&["36000.0 cm/s", "--units"]);
    import("--fps 30 --scale 0.01").refuses(&["3.6 cm/s", "--scale"]);
    import("--fps 0.1 --units m").refuses(&["10.00000 s apart", "--fps"]);
    import("--fps 600").refuses(&["7200 units a second", "--scale"]);
    import("--fps 30 --units m --any-speed").exits(0);
}

#[test]
fn a_time_column_never_displaces_the_ticks_in_silence() {
    let text = run("tick,x,y,simtime", |tick, x| format!("{},{x},0,{}", tick + 900, tick % 50));
    let scratch = Scratch::with("game.csv", text);
    scratch.run("check game.csv").refuses(&["`simtime`", "`tick`", "--fps"]);
    scratch
        .run("import game.csv --fps 30 -o out.mcap")
        .exits(0)
        .prints("simtime  kept as plain values");
    // Ticks under the heading of a time.
    scratch.write("game.csv", run("time,x,y", |tick, x| format!("{tick},{x},0")));
    scratch.run("check game.csv").refuses(&["ticks", "--fps"]);
    scratch.run("import game.csv --fps 30 -o out.mcap").exits(0).prints("360 cm/s");
}

#[test]
fn without_a_clock_an_actor_begins_where_its_first_row_is() {
    let scratch = Scratch::with(
        "game.csv",
        "name,x,y\na,100,0\na,110,0\na,120,0\nb,500,0\na,130,0\nb,510,0\n",
    );
    scratch.run("import game.csv --fps 10 -o out.mcap").exits(0);
    assert_eq!(tracks(&scratch, "out.mcap")[2..4], ["0.2,a,120,0,0,0", "0.2,b,500,0,0,0"]);
    scratch.write("game.csv", "name,x,y\na,100,0\na,110,0\na,120,0\nb,500,0\nb,510,0\n");
    scratch
        .run("import game.csv --fps 10 -o out.mcap")
        .refuses(&["game.csv:1", "when each begins"]);
}

#[test]
fn a_game_is_set_up_once() {
    let jump = |tick, x| format!("{tick},hero,{},40", if tick < 60 { x } else { x + 2000 });
    let scratch = Scratch::with("game/monday/a.csv", run("tick,name,x,y", jump));
    scratch.write("game/tuning.toml", "actor.hero.radius = 20");
    let set_up = "params = 'tuning.toml'\n[import]\nfps = 30\nunits = 'in'\n";
    scratch.write("game/footwork.toml", set_up);
    let found = scratch.run("check game --json").exits(1).json();
    assert_eq!(
        (found.as_array().unwrap().len(), &found[0]["group"]),
        (1, &"teleport at 6900,100,0".into())
    );
    assert_eq!(
        (&found[0]["time"], &found[0]["end_time"], found[0].get("advice")),
        (&2.0.into(), &2.0.into(), Some(&().into()))
    );
    scratch.run("export game/monday/a.csv --format toml").prints("radius = 20");
    scratch.run("import game/monday/a.csv --scale 1 -o game/a.mcap").exits(0).prints("360 cm/s");
    scratch.run("import game/monday/a.csv -o game/footwork.toml").refuses(&["is the input"]);

    // What `dump` prints is in Footwork's units wherever it is saved.
    scratch.write("game/dump.csv", scratch.run("dump game/monday/a.csv").out);
    assert_eq!(tracks(&scratch, "game/dump.csv"), tracks(&scratch, "game/monday/a.csv"));

    scratch.write("game/footwork.toml", format!("intended = ['teleport at 6900,100,0']\n{set_up}"));
    scratch.run("check game/monday/a.csv").exits(0).prints("Left out as by design: teleport at");
    let habits = scratch.run("habits game/monday/a.csv --json").exits(0).json();
    assert_eq!((&habits[0]["kind"], &habits[0]["count"]), (&"intended".into(), &1.into()));

    scratch.write("game/footwork.toml", "[import]\nunit = 'in'");
    scratch.run("check game/monday/a.csv").refuses(&["footwork.toml:2", "`units`"]);
}

#[test]
fn a_scenario_that_is_named_footwork_toml_still_runs() {
    let scratch = Scratch::with("footwork.toml", DUEL);
    scratch.run("run footwork.toml -o duel.mcap").exits(0);
    scratch.run("check .").exits(0).prints("in 2 sessions");
}

/// Four seconds of a walk along X at 120 cm/s beside an orc, with `lines` after the frame at 1 s.
fn walk_with(before: &str, lines: &str) -> Scratch {
    let frame = |n: u32| {
        let actors = format!(
            r#"{{"name":"hero","position":[{},0,0]}},{{"name":"orc","position":[130,90,0]}}"#,
            2 * n
        );
        format!(r#"{{"type":"frame","time":{},"actors":[{actors}]}}"#, f64::from(n) / 60.0) + "\n"
    };
    let [early, late] = [0..61, 61..240].map(|frames| String::from_iter(frames.map(frame)));
    let header = r#"{"type":"header","version":1,"engine":"footwork","reports_hits":true}"#;
    Scratch::with("game.jsonl", format!("{header}\n{before}\n{early}{lines}\n{late}"))
}

#[test]
fn a_hit_in_the_instant_of_its_attack_belongs_to_it() {
    let events = r#"{"type":"event","time":1,"actor":"hero","event":"attack","target":"orc"}
        {"type":"event","time":1,"actor":"hero","event":"hit","target":"orc"}"#;
    assert_eq!(walk_with("", events).run("attempts game.jsonl --json").json()[0]["hit"], true);
}

#[test]
fn the_walls_of_one_level_do_not_stand_in_the_next() {
    // The level changes at x = 120.
    for (x, next, status) in [(300, "keep", 1), (300, "field", 0), (60, "field", 1)] {
        let wall = format!(
            r#"{{"type":"level","name":"keep"}}
            {{"type":"geometry","boxes":[{{"center":[{x},-500,150],"size":[20,1060,300]}}]}}"#
        );
        let scratch = walk_with(&wall, &format!(r#"{{"type":"level","name":"{next}"}}"#));
        scratch.run("import game.jsonl -o game.mcap").exits(0);
        scratch.run("check game.jsonl").exits(status);
        scratch.run("check game.mcap").exits(status);
    }
}
