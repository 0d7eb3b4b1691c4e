//! The part of the Unreal plugin that needs no engine, in the scenes of `unreal.cpp`.

use crate::compiled::{UNREAL_CORE, compile, source};
use crate::support::{Scratch, assert_near};
use serde_json::{Value as Json, json};
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| compile("unreal"));

fn play_in(scratch: &Scratch, scene: &str, file: &str) {
    assert!(Command::new(&*PROGRAM).arg(scene).arg(scratch.path(file)).status().unwrap().success());
}

/// A folder with the scene's trace as `play.jsonl`.
fn play(scene: &str) -> Scratch {
    let scratch = Scratch::new();
    play_in(&scratch, scene, "play");
    scratch
}

fn lines(scratch: &Scratch, kind: &str) -> Vec<Json> {
    let text = String::from_utf8(scratch.read("play.jsonl")).unwrap();
    let all = text.lines().map(|line| serde_json::from_str::<Json>(line).unwrap());
    all.filter(|line| line["type"] == kind).collect()
}

fn list(line: &Json, key: &str) -> Vec<Json> {
    line[key].as_array().cloned().unwrap_or_default()
}

type Triangle = [[f64; 3]; 3];

/// The triangles of each geometry line that has some near `y`.
fn meshes(scratch: &Scratch, y: f64) -> Vec<Vec<Triangle>> {
    let read = |line: &Json| serde_json::from_value(list(line, "triangles").into()).unwrap();
    let is_near =
        |mesh: &Vec<Triangle>| mesh.first().is_some_and(|it| (it[0][1] - y).abs() < 501.0);
    lines(scratch, "geometry").iter().map(read).filter(is_near).collect()
}

fn area(mesh: &[Triangle]) -> f64 {
    let one = |[a, b, c]: &Triangle| {
        let cross =
            |i: usize, j: usize| (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i]);
        cross(0, 1).hypot(cross(1, 2)).hypot(cross(2, 0)) / 2.0
    };
    mesh.iter().map(one).sum()
}

fn highest(mesh: &[Triangle], axis: usize) -> f64 {
    mesh.iter().flatten().map(|corner| corner[axis]).fold(f64::MIN, f64::max)
}

#[test]
fn the_plugin_carries_the_same_header_as_other_games_use() {
    let read = |folder: &str| std::fs::read(source(folder).join("footwork.hpp")).unwrap();
    let is_same = read(UNREAL_CORE) == read("assets/clients");
    assert!(is_same, "copy assets/clients/footwork.hpp to {UNREAL_CORE}");
}

#[test]
fn joints_orders_deaths_locks_values_and_logs_reach_footwork() {
    let scratch = play("format");
    let dump = scratch.run("dump play.jsonl --joints ball_l").exits(0);
    assert_eq!(dump.err, "");
    let rows = dump.rows();
    let (hero, orc) = (|frame: usize| &rows[2 * frame], |frame: usize| &rows[2 * frame + 1]);
    assert_eq!([&hero(24)["lock"], &hero(25)["lock"]], ["orc", ""]);
    assert_eq!([&orc(24)["alive"], &orc(25)["alive"]], ["1", "0"]);
    assert_eq!([&hero(24)["planted.ball_l"], &hero(25)["planted.ball_l"]], ["1", "0"]);
    let shown = ["state", "stamina", "z", "ball_l.x"].map(|column| &hero(10)[column]);
    assert_eq!(shown, ["patrol", "0.75", "0", "55"]);

    let order = &scratch.run("attempts play.jsonl --json").exits(0).json()[0];
    assert_eq!((&order["goal"], &order["outcome"]), (&json!([200.0, 0.0, 0.0]), &json!("arrived")));
    scratch.run("log play.jsonl").exits(0).prints("[   25] Combat: Warning: orc: struck down");

    // Each is described at the start and at its one change, although the orc's bounds keep growing.
    let actors = lines(&scratch, "actor");
    assert_eq!([&actors[0]["team"], &actors[1]["team"]], [&Json::Null, &json!(1)]);
    let told: Vec<_> =
        actors.iter().map(|it| json!([it["name"], it["weapon"], it["radius"]])).collect();
    let expected =
        json!([["hero", "axe", 30], ["orc", null, 30], ["hero", null, 30], ["orc", null, 30]]);
    assert_eq!(json!(told), expected);
}

#[test]
fn a_newer_montage_does_not_hide_an_attack() {
    let scratch = play("montages");
    let montages = |actor: &str| {
        let rows = scratch.run(&format!("dump play.jsonl --actor {actor}")).exits(0).rows();
        rows.into_iter().map(|row| row["montage"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(montages("hero"), [vec!["speak"; 20], vec!["slash"; 40], vec!["wave"; 10]].concat());
    assert_eq!(montages("orc"), ["lunge"; 70]);
}

#[test]
fn a_traversal_with_an_unset_play_rate_is_kept() {
    let attempts = play("vault").run("attempts play.jsonl --json").exits(0).json();
    assert_eq!((&attempts[0]["action"], &attempts[0]["play_rate"]), (&json!("vault"), &json!(1.0)));
}

#[test]
fn a_client_and_its_server_agree_on_names_and_time() {
    let scratch = play("network");
    scratch.run("import play.server.jsonl play.owner.jsonl -o match.mcap").exits(0);
    for machine in ["server", "owner"] {
        let dump = format!("dump match.mcap --machine {machine} --from 10 --to 10");
        let rows = scratch.run(&dump).exits(0).rows();
        let names: Vec<_> = rows.iter().map(|row| &row["actor"]).collect();
        assert_eq!(names, ["Hero_C_net12", "Keep/Orc_C_1", &format!("Hero_C_1@{machine}")]);
        // 0.2 s at 500 cm/s. Without half the ping, the server would be 25 cm behind.
        assert_near(&rows[0]["x"], 100.0, 0.01);
    }
}

#[test]
fn the_next_level_gets_a_file_of_its_own() {
    let scratch = Scratch::new();
    let file = "Saved/épée/play.jsonl";
    play_in(&scratch, "format", file);
    let first = scratch.read(file);
    play_in(&scratch, "vault", file);
    play_in(&scratch, "montages", file);
    assert_eq!(scratch.read(file), first);
    for (number, frames) in [(2, 50), (3, 70)] {
        let dump = format!("dump Saved/épée/play-{number}.jsonl --actor hero");
        assert_eq!(scratch.run(&dump).exits(0).rows().len(), frames);
    }
}

#[test]
fn what_blocks_a_pawn_and_stays_put_is_sent_once() {
    let scratch = play("level");
    let with_boxes = lines(&scratch, "geometry").into_iter().filter(|it| it["boxes"].is_array());
    let [block, streamed] = &with_boxes.collect::<Vec<_>>()[..] else { panic!("not two boxes") };
    assert_eq!((&block["traversable"], &streamed["traversable"]), (&json!(true), &json!(false)));
    assert_eq!(block["boxes"][0]["size"], json!([40, 200, 100]));
    assert_near(&block["boxes"][0]["yaw"], 0.8_f64.atan2(0.6).to_degrees(), 1e-5);
    assert_eq!(streamed["boxes"][0]["center"], json!([-300, 0, 25]));

    let log = scratch.run("log play.jsonl").exits(0);
    assert_eq!((log.out.lines().count(), &*log.err), (2, ""));
    log.prints("door is left out, because it is movable").prints("statue is left out");
}

#[test]
fn tilted_and_round_shapes_and_landscapes_become_triangles() {
    let scratch = play("level");
    let ramp = meshes(&scratch, 1000.0).concat();
    assert_near(area(&ramp), 2.0 * (100.0 * 20.0 + 100.0 * 10.0 + 20.0 * 10.0), 1e-3);
    assert_near(highest(&ramp, 2), 50.0 * 0.6 + 5.0 * 0.8, 1e-5);

    let pillar = meshes(&scratch, 2000.0).concat();
    let round = std::f64::consts::TAU * 50.0 * (2.0 * 50.0 + 200.0);
    assert_near(area(&pillar), round, 0.02 * round);
    assert_near(highest(&pillar, 2), 150.0, 1e-5);

    // The scan reaches 15 squares along it, which is two tiles of 8. One square is a hole.
    let land = meshes(&scratch, -1000.0).concat();
    assert_near(area(&land), (16.0 * 10.0 - 1.0) * 100.0 * 100.0_f64.hypot(10.0), 1e-3);
    assert_near(highest(&land, 2), 160.0, 1e-5);
}

#[test]
fn a_large_mesh_is_sent_in_pieces_unless_it_is_one_obstacle() {
    let scratch = play("level");
    let road = meshes(&scratch, 3000.0);
    assert!(road.iter().all(|piece| piece.len() <= 250));
    assert_near(area(&road.concat()), 2000.0, 1e-3);
    let [wall] = &meshes(&scratch, 4000.0)[..] else { panic!("the wall is not one line") };
    assert_near(area(wall), 1000.0, 1e-3);
}
