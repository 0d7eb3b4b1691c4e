use super::*;
use base64::Engine;
use serde_json::{Value, json};
use std::f32::consts::FRAC_1_SQRT_2 as HALF;

/// A property, its interpolation, and its values at 0 s and 0.7 s.
type Channel<'a> = (&'a str, &'a str, &'a [f32]);

const DASH: Channel = ("translation", "LINEAR", &[0.0, 0.0, 1.0, -0.5, 0.25, 3.0]);

/// An animation of the bone `root` under the node `rig`, and its buffer.
fn document(channels: &[Channel]) -> (Value, Vec<u8>) {
    let mut floats = vec![0.0, 0.7];
    let accessor = |at: usize, count: usize, shape: &str| json!({"bufferView": 0, "byteOffset": 4 * at, "componentType": 5126, "count": count, "type": shape});
    let (mut accessors, mut samplers, mut targets) =
        (vec![accessor(0, 2, "SCALAR")], vec![], vec![]);
    for (index, &(path, interpolation, values)) in channels.iter().enumerate() {
        let width = if path == "rotation" { 4 } else { 3 };
        accessors.push(accessor(floats.len(), values.len() / width, &format!("VEC{width}")));
        floats.extend(values);
        samplers.push(json!({"input": 0, "output": index + 1, "interpolation": interpolation}));
        targets.push(json!({"sampler": index, "target": {"node": 1, "path": path}}));
    }
    let bytes: Vec<_> = floats.into_iter().flat_map(f32::to_le_bytes).collect();
    let document = json!({
        "nodes": [{"name": "rig", "children": [1]}, {"name": "root"}],
        "animations": [{"name": "Dash", "channels": targets, "samplers": samplers}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len()}],
    });
    (document, bytes)
}

fn read_changed(
    channels: &[Channel],
    clip: &str,
    change: impl Fn(&mut Value),
) -> Result<Read, String> {
    let (mut document, bytes) = document(channels);
    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
    document["buffers"][0]["uri"] = format!("data:application/gltf-buffer;base64,{data}").into();
    change(&mut document);
    read("a.gltf", document.to_string(), &format!("clip = '{clip}'"))
}

fn read_channels(channels: &[Channel]) -> Result<Read, String> {
    read_changed(channels, "a.gltf", |_| {})
}

#[test]
fn a_binary_file_faces_plus_z_with_minus_x_to_its_right() {
    let (document, bytes) = document(&[DASH]);
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |n: usize| (n as u32).to_le_bytes().to_vec();
    let head = [b"glTF".to_vec(), word(2), word(28 + text.len() + bytes.len())].concat();
    let file =
        [head, word(text.len()), b"JSON".into(), text, word(bytes.len()), b"BIN\0".into(), bytes];
    let read = read("a.glb", file.concat(), "clip = 'a.glb'").unwrap();
    assert_eq!((read.keys.len(), read.length), (2, 0.7));
    read.assert_at(0.7, [200.0, 50.0, 25.0], 0.0);
}

#[test]
fn a_parent_scales_and_tilts_the_travel() {
    // A quarter turn about X takes the bone's +Y to the file's +Z.
    let rig = json!({"children": [1], "scale": [0.01, 0.01, 0.01], "rotation": [HALF, 0, 0, HALF]});
    let along_y = ("translation", "LINEAR", &[0.0, 0.0, 0.0, 0.0, 150.0, 0.0][..]);
    let read = read_changed(&[along_y], "a.gltf", |file| file["nodes"][0] = rig.clone());
    read.unwrap().assert_at(0.7, [150.0, 0.0, 0.0], 0.0);
}

#[test]
fn a_root_that_starts_turned_travels_and_turns_from_there() {
    // From facing +X to facing +Z, which is to its right.
    let turn = ("rotation", "LINEAR", &[0.0, HALF, 0.0, HALF, 0.0, 0.0, 0.0, 1.0][..]);
    let read = read_channels(&[DASH, turn]).unwrap();
    read.assert_at(0.175, [-12.5, 50.0, 6.25], 22.5);
    read.assert_at(0.7, [-50.0, 200.0, 25.0], 90.0);
}

#[test]
fn steps_hold_and_cubic_keys_curve() {
    let steps = read_channels(&[("translation", "STEP", DASH.2)]).unwrap();
    steps.assert_at(0.699, [0.0; 3], 0.0);
    steps.assert_at(0.7, [200.0, 50.0, 25.0], 0.0);
    // z = t³ + t, whose slope is 1 at the start and 2.47 at the end.
    let values = [9.0, 0.0, 1.0, 2.47, 1.043, 9.0].map(|z| [0.0, 0.0, z]).concat();
    let cubic = read_channels(&[("translation", "CUBICSPLINE", &values)]).unwrap();
    for t in [0.1, 0.33, 0.6] {
        cubic.assert_at(t, [100.0 * (t * t * t + t), 0.0, 0.0], 0.0);
    }
}

#[test]
fn one_of_several_animations_must_be_named() {
    let two = |clip| {
        read_changed(&[DASH], clip, |file| {
            file["animations"].as_array_mut().unwrap().insert(0, json!({"name": "Idle"}));
        })
    };
    two("a.gltf#Dash").unwrap().assert_at(0.7, [200.0, 50.0, 25.0], 0.0);
    assert_refused(two("a.gltf"), "Idle, Dash");
    assert_refused(two("a.gltf#dsh"), "the nearest is `Dash`");
}

#[test]
fn faulty_animations_are_refused() {
    assert_refused(read_channels(&[("translation", "LINEAR", &[1.0; 6])]), "plays in place");
    assert_refused(read_channels(&[("translation", "LINEAR", &[f32::NAN; 6])]), "NaN");
    assert_refused(read_channels(&[("translation", "CUBICSPLINE", DASH.2)]), "2 values for 2");
    assert_refused(read_channels(&[("rotation", "LINEAR", &[0.0; 8])]), "zero rotation");
    for (pointer, value, cause) in [
        ("/animations/0/channels/0/target/node", 7, "node 7 is not in the scene"),
        ("/animations/0/channels/0/sampler", 7, "sampler 7 does not exist"),
        ("/accessors/1/count", 70, "end beyond buffer view"),
        ("/accessors/0/byteOffset", 4, "times must rise"),
    ] {
        let change = |file: &mut Value| *file.pointer_mut(pointer).unwrap() = value.into();
        assert_refused(read_changed(&[DASH], "a.gltf", change), cause);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_library_gives_its_root_bone_s_travel_and_refuses_its_in_place_clips() {
    let library = |name: &str| read_shared(&format!("AnimationLibrary_Godot_Standard.gltf#{name}"));
    // The time and Z of the root bone's last key in the buffer.
    for (name, length, metres) in
        [("Roll_RM", 1.458333, 4.991432), ("Sword_Attack_RM", 1.5, 1.500506)]
    {
        let read = library(name).unwrap();
        assert_eq!((read.length, &*read.warnings), (length, ""));
        read.assert_at(length, [100.0 * metres, 0.0, 0.0], 0.0);
    }
    for name in ["Walk_Loop", "Sprint_Loop", "Sword_Attack"] {
        assert_refused(library(name), "plays in place");
    }
    assert_refused(read_shared("Fox.glb#Run"), "plays in place");
}
