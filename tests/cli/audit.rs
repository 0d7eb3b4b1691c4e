//! `audit`, and the marks that make a mesh traversable.

use crate::support::{Ran, Scratch, assert_near, shared};
use serde_json::{Value as Json, json};

/// The faces of a block, by corners whose bits are x, y and z.
const QUADS: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

/// A fence 0.3 m deep and 4 m wide, with Y up.
fn corners(top: f32) -> [[f32; 3]; 8] {
    std::array::from_fn(|i| [[-0.15, 0.15][i & 1], [0.0, top][i >> 1 & 1], [-2.0, 2.0][i >> 2]])
}

/// An untidy one has every other triangle flipped, and some with no area.
fn triangles(untidy: bool) -> Vec<[usize; 3]> {
    let pairs = QUADS.map(|[a, b, c, d]| [[a, b, c], if untidy { [a, d, c] } else { [a, c, d] }]);
    [pairs.as_flattened(), if untidy { &[[2, 2, 6], [3, 7, 3], [1, 1, 1]] } else { &[] }].concat()
}

fn fence(untidy: bool) -> Scratch {
    let points = corners(1.0).map(|[x, y, z]| format!("v {x} {y} {z}\n")).concat();
    let faces: String = triangles(untidy)
        .iter()
        .map(|[a, b, c]| format!("f {} {} {}\n", a + 1, b + 1, c + 1))
        .collect();
    let pillar = "usemtl M_Stone\nv 9 1 0\nv 11 1 0\nv 9 1 2\nf 9 10 11\n";
    let scratch = Scratch::with(
        "fence.obj",
        format!("o Yard\ng Fence_01 Props\n{points}usemtl M_Wood\n{faces}{pillar}"),
    );

    let points: Vec<_> =
        triangles(untidy).as_flattened().iter().map(|&i| corners(-0.8)[i]).collect();
    let bytes: Vec<_> = points.as_flattened().iter().flat_map(|x| x.to_le_bytes()).collect();
    let gltf = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "Yard", "scale": [1, -1.25, 1], "children": [1]}, {"name": "Fence_01", "mesh": 0}],
        "meshes": [{"name": "SM_Fence", "primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"name": "M_Wood"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": points.len(), "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": "fence.bin"}],
    });
    scratch.write("fence.gltf", gltf.to_string());
    scratch.write("fence.bin", bytes);
    scratch
}

fn audit(scratch: &Scratch, level: &str) -> Ran {
    scratch.write(
        "yard.toml",
        format!("actor.hero.position = [-500, 0, 0]\n[level]\nfloor = 6000\n{level}"),
    );
    scratch.run("audit yard.toml --gait run --json")
}

const BOX: &str = "box = [{ center = [0, 0, 50], size = [30, 400, 100], traversable = true }]";

fn results(ledges: &Json) -> Vec<&str> {
    ledges.as_array().unwrap().iter().map(|ledge| ledge["result"].as_str().unwrap()).collect()
}

#[test]
fn a_box_an_obj_and_a_mirrored_gltf_give_the_same_ledges() {
    let marked = |file, mark| format!("mesh = 'fence.{file}'\ntraversable = {mark}");
    let gltf = ["true", "['Yard']", "['F*e_*1']", "['SM_*']", "['M_Wood']"]
        .map(|mark| marked("gltf", mark));
    for scratch in [false, true].map(fence) {
        for level in gltf.iter().chain(&[BOX.into(), marked("obj", "['*Wood']")]) {
            let ledges = audit(&scratch, level).exits(1).json();
            assert_eq!(
                results(&ledges),
                ["hurdle", "hurdle", "too_narrow", "too_narrow"],
                "{level}"
            );
            for (key, size) in [("height", 100.0), ("depth", 30.0), ("width", 400.0)] {
                assert_near(&ledges[0][key], size, 0.5);
                assert_near(&ledges[1][key], size, 0.5);
            }
        }
    }
}

#[test]
fn an_obj_is_marked_by_object_or_group_too() {
    for mark in ["true", "['Yard']", "['Props']", "['Fence*']"] {
        let ledges =
            audit(&fence(false), &format!("mesh = 'fence.obj'\ntraversable = {mark}")).json();
        assert!(results(&ledges).len() > 4 && results(&ledges)[..2] == ["hurdle"; 2], "{mark}");
    }
}

#[test]
fn a_mark_that_marks_nothing_is_refused() {
    let scratch = fence(false);
    audit(&scratch, "mesh = 'fence.obj'\ntraversable = ['M_Wod']").refuses(&[
        "level.traversable",
        "`M_Wod`",
        "nearest is `M_Wood`",
    ]);
    audit(&scratch, "mesh = 'fence.obj'\ntraversable = [1]").refuses(&["a list of names"]);
    audit(&scratch, "traversable = true").refuses(&["level.traversable", "applies to a mesh"]);
    audit(&scratch, "mesh = 'fence.obj'").refuses(&["nothing in its level is traversable"]);
}

#[test]
fn a_recording_is_audited_under_changed_settings() {
    let scratch = Scratch::new();
    audit(&scratch, BOX);
    scratch.run("run yard.toml -o yard.mcap").exits(0);
    scratch.run("audit yard.mcap").exits(1).prints("2 dead ledges").prints("walk, run, sprint");
    scratch
        .run("audit yard.mcap --set traversal.min_ledge_width=20")
        .exits(0)
        .prints("No dead ledges");
    scratch.run("audit yard.mcap --actor nobody").refuses(&["no such actor"]);
}

#[test]
fn a_mesh_with_no_ground_gets_a_warning_whose_advice_works() {
    let scratch = fence(false);
    assert!(scratch.run("audit fence.gltf").err.contains("--set level.floor=10000"));
    let grounded = scratch.run("audit fence.gltf --set level.floor=10000").prints("hurdle");
    assert_eq!(grounded.err, "");
}

#[test]
#[ignore = "needs ../shared"]
fn the_ledges_of_real_levels_keep_to_the_limits() {
    // The playground is bare sheets, with no face to climb.
    for (file, climbs) in [("nav_test.obj", true), ("landmass_playground.glb", false)] {
        let path = shared(&format!("data/levels/{file}"));
        let scratch = Scratch::new();
        let ledges =
            Ran::of(scratch.command(&["audit", path.to_str().unwrap(), "--json"])).exits(1).json();
        assert_eq!(results(&ledges).contains(&"mantle"), climbs, "{file}");
        for ledge in ledges.as_array().unwrap() {
            let measure = |key: &str| ledge[key].as_f64().unwrap();
            match ledge["result"].as_str().unwrap() {
                "mantle" => {
                    assert!(measure("height") < 275.1 && measure("width") > 69.9, "{ledge}")
                }
                "too_high" => assert!(measure("height") > 125.0, "{ledge}"),
                _ => {}
            }
        }
    }
}
