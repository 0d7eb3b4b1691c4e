//! The Unity package, in the games of `unity/Game.cs` on a stand-in for the engine.

use crate::compiled::source;
use crate::running::{Running, listen, wait_for};
use crate::support::{Ran, Scratch, assert_near};
use crate::{accept, bind, records};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const FOLDER: &str = "Logs/Footwork";
const MIB: u64 = 1 << 20;

static GAME: LazyLock<PathBuf> = LazyLock::new(|| build("Game", "editor").join("Game.dll"));

fn dotnet() -> Command {
    let mut command = Command::new("dotnet");
    command.env_remove("FOOTWORK_TRACE").envs([
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
        ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1"),
        ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    ]);
    command
}

/// For the `editor` or a `player`. Returns the folder of the result.
fn build(project: &str, target: &str) -> PathBuf {
    let artifacts = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("unity-{target}"));
    let mut command = dotnet();
    command.arg("build").arg(source(&format!("tests/clients/unity/{project}.csproj")));
    command.args(["--disable-build-servers", "-m:1", "--artifacts-path"]).arg(&artifacts);
    command.arg(format!("-p:Player={}", target == "player"));
    Ran::of(command).exits(0);
    artifacts.join(format!("bin/{project}/debug"))
}

fn game(scratch: &Scratch, scene: &str, port: impl ToString) -> Command {
    let mut command = dotnet();
    command.arg(&*GAME).args([scene, &port.to_string()]).current_dir(scratch.path(""));
    command
}

fn closed_port() -> u16 {
    // Built first, so that the port is not left free for long.
    LazyLock::force(&GAME);
    bind().1
}

/// Plays a scene into `play.jsonl`.
fn record(scratch: &Scratch, scene: &str) -> Ran {
    let mut command = game(scratch, scene, closed_port());
    command.env("FOOTWORK_TRACE", "play.jsonl");
    Ran::of(command).exits(0)
}

fn stop(mut game: Running) {
    game.say("stop");
    game.succeeds();
}

/// The lines of a trace, but for those with a NaN, which is not JSON.
fn lines(path: impl AsRef<Path>) -> impl Iterator<Item = Json> {
    let lines = BufReader::new(File::open(path).unwrap()).lines().map(Result::unwrap);
    lines.filter(|line| !line.contains("NaN")).map(|line| serde_json::from_str(&line).unwrap())
}

fn of_type(path: impl AsRef<Path>, kind: &str) -> Vec<Json> {
    lines(path).filter(|line| line["type"] == kind).collect()
}

/// Each event's frame, actor and kind.
fn events(path: impl AsRef<Path>) -> Json {
    let brief = |it: &Json| json!([frame_number(it), it["actor"], it["event"]]);
    of_type(path, "event").iter().map(brief).collect()
}

fn frame_number(line: &Json) -> i64 {
    (line["time"].as_f64().unwrap() * 50.0).round() as i64
}

fn each(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

fn numbers(json: &Json) -> Vec<f64> {
    json.as_f64().map_or_else(|| each(json).flat_map(numbers).collect(), |number| vec![number])
}

#[track_caller]
fn assert_all_near(found: &Json, expected: &[f64]) {
    assert_eq!(numbers(found).len(), expected.len(), "{found}");
    numbers(found).iter().zip(expected).for_each(|(it, wanted)| assert_near(it, *wanted, 1e-4));
}

/// The files that are written while nothing listens, oldest first.
fn saved(scratch: &Scratch) -> Vec<PathBuf> {
    let files = std::fs::read_dir(scratch.path(FOLDER)).into_iter().flatten();
    BTreeSet::from_iter(files.map(|file| file.unwrap().path())).into_iter().collect()
}

#[track_caller]
fn assert_opens_whole(lines: impl Iterator<Item = Json>) {
    let kinds: Vec<_> = lines.take(4).map(|line| line["type"].clone()).collect();
    assert_eq!(kinds, ["header", "level", "actor", "geometry"]);
}

#[test]
fn every_file_of_the_package_has_a_meta_file_with_its_own_guid() {
    // Unity ignores a file without one in a package that it cannot write to.
    let (mut folders, mut guids) = (vec![source("assets/clients/unity")], BTreeSet::new());
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|file| file.unwrap().path()) {
            if path.extension().is_some_and(|it| it == "meta") {
                assert!(path.with_extension("").exists(), "{path:?}");
                continue;
            }
            let meta = std::fs::read_to_string(path.with_added_extension("meta"));
            let meta = meta.unwrap_or_else(|error| panic!("{path:?}: {error}"));
            let guid = meta.lines().find_map(|line| line.strip_prefix("guid: ")).unwrap();
            assert!(guid.len() == 32 && guids.insert(guid.to_owned()), "{path:?}");
            folders.extend(path.is_dir().then_some(path));
        }
    }
}

#[test]
#[ignore = "needs the .NET 8 SDK"]
fn the_package_compiles_outside_the_editor() {
    assert!(build("Runtime", "player").join("Footwork.dll").exists());
}

#[test]
#[ignore = "needs the .NET 8 SDK"]
fn each_kind_of_body_is_sent_at_its_feet_with_its_size_pose_and_events() {
    let scratch = Scratch::new();
    record(&scratch, "bodies");
    let (path, hero) = (scratch.path("play.jsonl"), "Hé\"ro\\");
    let (frames, sizes) = (of_type(&path, "frame"), of_type(&path, "actor"));
    assert_eq!(Vec::from_iter(frames.iter().map(frame_number)), [0, 1, 2, 3]);
    let actor = |frame: usize, name: &str| {
        each(&frames[frame]["actors"]).find(|it| it["name"] == name).unwrap()
    };
    // The crate and the limb are no actors.
    assert_eq!(each(&frames[0]["actors"]).count(), 4);
    for (name, feet, size) in [
        (hero, [0.0, 0.0, 0.0], [0.5, 1.08]),
        ("Orc", [5.0, 0.0, 0.0], [1.0, 2.0]),
        ("Robot", [-5.0, 0.0, 0.0], [0.3, 1.0]),
        ("Ball", [0.0, 0.0, 9.0], [0.5, 0.5]),
    ] {
        assert_all_near(&actor(0, name)["position"], &feet);
        let sent = sizes.iter().find(|it| it["name"] == name).unwrap();
        assert_all_near(&json!([sent["radius"], sent["half_height"]]), &size);
    }
    assert_all_near(&actor(0, "Robot")["velocity"], &[0.0, 0.0, -1.5]);
    // Facing +x, the left is +z.
    assert_all_near(&actor(0, hero)["joints"]["foot_l"], &[0.0, 0.1, 0.1]);
    assert_all_near(&actor(0, hero)["joints"]["calf_r"], &[0.0, 0.5, -0.1]);
    assert_eq!(actor(3, hero)["joints"], Json::Null, "its animator is culled");
    let states = [actor(0, hero), actor(3, hero), actor(0, "Orc")].map(|it| it["state"].clone());
    assert_eq!(states, ["Run", "Leap", "Crawl"]);
    let expected = json!([
        [1, hero, "attack"],
        [1, "Orc", "move_to"],
        [2, hero, "hit"],
        [2, hero, "attack_end"],
        [3, hero, "jump"],
        [3, "Orc", "move_to"],
    ]);
    assert_eq!(events(&path), expected);

    let rows = scratch.run("dump play.jsonl --actor Orc").exits(0).rows();
    assert_near(&rows[0]["x"], -500.0, 0.01);
    scratch.run("check play.jsonl --json").exits(1).prints("not_a_number");
}

#[test]
#[ignore = "needs the .NET 8 SDK"]
fn fixed_colliders_are_sent_once_and_one_that_cannot_be_is_named() {
    let scratch = Scratch::new();
    record(&scratch, "level").prints("the level lacks every TerrainCollider");
    let geometry = of_type(scratch.path("play.jsonl"), "geometry");
    // The first may come both in the file's opening and in its turn.
    let boxes = BTreeSet::from_iter(geometry.iter().flat_map(|it| each(&it["boxes"])).map(|it| {
        let wall = json!([it["center"], it["size"], it["yaw"]]);
        assert_all_near(&wall, &[4.0, 1.0, 0.0, 1.0, 2.0, 3.0, 30.0]);
        wall.to_string()
    }));
    assert_eq!(boxes.len(), 1);

    let all = geometry.iter().flat_map(|it| each(&it["triangles"]));
    let triangles = BTreeSet::from_iter(all.map(Json::to_string));
    let triangles = Vec::from_iter(triangles.iter().map(|it| numbers(&it.parse().unwrap())));
    // Of the closed shape round x: its volume, by the divergence theorem, and its reach on each axis.
    let measure = |x: f64| {
        let (mut volume, mut reach) = (0.0, [0.0_f64; 3]);
        for corners in triangles.iter().filter(|it| (it[0] - x).abs() < 5.0) {
            let [a, b, c] = [0, 3, 6].map(|at| [corners[at] - x, corners[at + 1], corners[at + 2]]);
            for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
                volume += a[i] * (b[j] * c[k] - b[k] * c[j]) / 6.0;
                reach[i] = reach[i].max(a[i]).max(b[i]).max(c[i]);
            }
        }
        (volume, json!(reach))
    };
    let ball = |radius: f64| 4.0 / 3.0 * std::f64::consts::PI * radius.powi(3);
    let log = ball(0.5) + std::f64::consts::PI * 0.25;
    for (x, volume, reach) in [
        (10.0, 1.0, [0.5, 0.5_f64.sqrt(), 0.5_f64.sqrt()]),
        (20.0, ball(2.0), [2.0; 3]),
        (30.0, log, [1.0, 0.5, 0.5]),
        (40.0, 0.0, [1.0, 0.0, 1.0]),
    ] {
        // Facets cut a little off a round shape.
        assert_near(measure(x).0, volume, 0.07 * volume + 1e-6);
        assert_all_near(&measure(x).1, &reach);
    }
    scratch.run("import play.jsonl -o play.mcap").exits(0);
}

#[test]
#[ignore = "needs the .NET 8 SDK"]
fn clones_get_their_own_names_and_pooled_ones_respawn() {
    let scratch = Scratch::with("play.jsonl", "an earlier play");
    record(&scratch, "pool");
    assert_eq!(scratch.read("play.jsonl"), b"an earlier play");
    let path = scratch.path("play-2.jsonl");
    let names = |frame: &Json| Json::from_iter(each(&frame["actors"]).map(|it| it["name"].clone()));
    let present = Json::from_iter(of_type(&path, "frame").iter().map(names));
    assert_eq!(present, json!([["Orc", "Orc_2"], ["Orc_2"], ["Orc"], ["Orc", "Orc_2"]]));
    assert_eq!(events(&path), json!([[2, "Orc", "respawn"], [3, "Orc_2", "respawn"]]));
}

#[test]
#[ignore = "needs the .NET 8 SDK"]
fn with_no_listener_each_level_and_each_play_gets_a_file_and_a_menu_gets_none() {
    let scratch = Scratch::new();
    Ran::of(game(&scratch, "scenes", closed_port())).exits(0);
    let summary = |path: &PathBuf| {
        scratch.run(&format!("info {FOLDER}/{}", path.file_name().unwrap().display())).exits(0);
        let mut walls = Vec::from_iter(
            of_type(path, "geometry").iter().map(|it| it["boxes"][0]["center"][0].clone()),
        );
        walls.dedup();
        let frames = Vec::from_iter(of_type(path, "frame").iter().map(frame_number));
        json!([frames, walls, events(path)]).to_string()
    };
    let expected = [
        json!([[2, 3], [2], [[2, "Hero", "jump"]]]),
        json!([[4, 5], [3], [[4, "Hero", "teleport"]]]),
        json!([[0, 1], [], []]),
    ];
    let found = BTreeSet::from_iter(saved(&scratch).iter().map(summary));
    assert_eq!(found, expected.iter().map(Json::to_string).collect());
}

#[test]
#[ignore = "needs the .NET 8 SDK"]
fn a_release_build_records_nothing() {
    let scratch = Scratch::new();
    assert_eq!(record(&scratch, "release").out.trim(), "stopped");
    assert_eq!(scratch.files(), [""; 0]);
}

#[test]
#[ignore = "needs the .NET 8 SDK"]
fn a_file_that_cannot_be_written_is_reported_and_the_game_goes_on() {
    let scratch = Scratch::with("Logs", "no folder");
    let ran = Ran::of(game(&scratch, "pool", closed_port())).exits(0);
    ran.prints("warning: Footwork: recording has stopped").prints("stopped\n");
}

#[test]
#[ignore = "needs the .NET 8 SDK"]
fn serialised_fields_are_tunables_that_the_listener_can_set() {
    let scratch = Scratch::new();
    record(&scratch, "pool");
    let expected = json!({
        "Orc_Mover_speed": { "source": "Mover.speed", "value": 3, "min": 0.1, "max": 10 },
        "Orc_Mover_dash_seconds": { "source": "Mover.dash.seconds", "value": 0.25 },
        "Orc_Mover_Glides": { "source": "Mover.Glides", "value": false },
        "Orc_Mover_jumps": { "source": "Mover.jumps", "value": 2, "whole": true, "min": 1 },
    });
    assert_eq!(of_type(scratch.path("play.jsonl"), "tunables")[0]["values"], expected);

    let (mut footwork, _messages, port) = listen(&scratch);
    let mut game = Running::start(&mut game(&scratch, "tune", port));
    for (answer, key, value) in [
        ("applied ", "game.Hero_Mover_speed", "4.5"),
        ("applied ", "game.Hero_Mover_Glides", "true"),
        ("applied ", "game.Hero_Mover_dash_seconds", "1e-3"),
        ("applied ", "game.Hero_Mover_jumps", "3"),
        ("applied ", "game.Orc_NavMeshAgent_speed", "7"),
        ("refused ", "game.Hero_Mover_jumps", "2.5"),
        ("refused ", "game.Hero_Mover_speed", "11"),
        ("refused ", "game.Hero_Mover_speed", "true"),
        ("refused ", "game.Hero_Mover_speed", "[1,2]"),
        ("refused ", "game.Hero_Mover_hidden", "2"),
        ("refused ", "game.\"é: {,\"", "2"),
    ] {
        footwork.say(&format!("{key}={value}"));
        assert_eq!(footwork.out.after(answer), key);
    }
    game.say("stop");
    // All but the first and the last are of a copy that was spawned afterwards.
    assert_eq!(game.out.after("values "), "4.5 4.5 True 0.001 7");
    game.succeeds();
    footwork.succeeds();
    assert!(saved(&scratch).is_empty());
}

#[test]
#[ignore = "needs the .NET 8 SDK"]
fn steady_frames_allocate_nothing_and_all_reach_the_listener() {
    LazyLock::force(&GAME);
    let scratch = Scratch::new();
    let (footwork, _messages, port) = listen(&scratch);
    Ran::of(game(&scratch, "steady", port)).exits(0).prints("allocated 0\n");
    let summary = footwork.out.after("Recorded ");
    assert!(summary.contains("700 frames in 13.98 s, 12 actors"), "{summary}");
    footwork.succeeds();
    let rows = scratch.run("dump live.mcap --actor Hero --joints ball_l").exits(0).rows();
    // The attacker is named first. It goes 6 cm a frame along z at x = 6 m, its left foot at 5.9.
    assert_near(&rows[699]["y"], 699.0 * 6.0, 0.01);
    assert_near(&rows[699]["ball_l.x"], -590.0, 0.01);
}

#[test]
#[ignore = "needs the .NET 8 SDK"]
fn the_trace_moves_to_a_listener_that_comes_late_and_back_when_it_turns_the_game_away() {
    let (scratch, port) = (Scratch::new(), closed_port());
    let game = Running::start(&mut game(&scratch, "wait", port));
    game.out.after(FOLDER);
    let listener = std::net::TcpListener::bind(("127.0.0.1", port)).unwrap();
    listener.set_nonblocking(true).unwrap();
    let mut stream = accept(&listener);
    let heard: Vec<_> = records(&stream).take(5).collect();
    writeln!(stream, "{}", json!({ "type": "error", "text": "a \"second\" game" })).unwrap();
    assert_eq!(game.out.after("turned the game away: "), "a \"second\" game");
    game.out.after(FOLDER);
    stop(game);

    let [before, after] = &saved(&scratch)[..] else { panic!("{:?}", saved(&scratch)) };
    let last_saved = of_type(before, "frame").pop().unwrap();
    assert_eq!(frame_number(&heard[4]), frame_number(&last_saved) + 1);
    assert_opens_whole(heard.into_iter());
    assert_opens_whole(lines(after));
}

#[test]
#[ignore = "needs the .NET 8 SDK"]
fn a_listener_that_never_reads_is_given_up_for_files_of_a_bounded_size() {
    let scratch = Scratch::new();
    std::fs::create_dir_all(scratch.path(FOLDER)).unwrap();
    let [old, renamed] = ["play-20200101-120000-000.jsonl", "play-boss.jsonl"].map(|name| {
        let path = scratch.path(FOLDER).join(name);
        File::create(&path).unwrap().set_len(600 * MIB).unwrap();
        path
    });
    let (_listener, port) = bind();
    let mut game = Running::start(&mut game(&scratch, "flood", port));
    game.out.after("the live link is lost");
    let first = game.out.after("recording to ");
    assert!(old.exists(), "600 MiB leave room for one file of 256");
    let second = game.out.after("recording to ");
    wait_for(|| (!old.exists()).then_some(()));
    game.say("stop");
    game.out.after("lines were dropped");
    game.succeeds();

    assert!(renamed.exists());
    // A file may run over by what was waiting.
    assert!((256 * MIB..273 * MIB).contains(&std::fs::metadata(first).unwrap().len()));
    assert_opens_whole(lines(second));
}
