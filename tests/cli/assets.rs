//! A game's own animations: listed, checked, written as settings and found by traces.

use crate::animations::writer::{self, MontageSpec};
use crate::animations::{slash, write_project};
use crate::support::{Ran, Scratch, assert_near, shared};
use serde_json::{Value as Json, json};

fn project(montage: &MontageSpec) -> Scratch {
    let scratch = Scratch::new();
    write_project(&scratch.path(""), montage);
    scratch
}

fn named(list: &Json, name: &str) -> Json {
    let found = list.as_array().unwrap().iter().find(|entry| entry["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {list}")).clone()
}

fn written(scratch: &Scratch, path: &str) -> Json {
    scratch.run(&format!("assets {path} -o moves.toml")).exits(0);
    toml::from_str(&String::from_utf8(scratch.read("moves.toml")).unwrap()).unwrap()
}

#[test]
fn a_folder_is_listed_and_an_absent_value_is_unknown() {
    let list = project(&slash()).run("assets Content --json").exits(0).json();
    let kinds = list.as_array().unwrap().iter().map(|entry| entry["kind"].as_str().unwrap());
    assert_eq!(kinds.collect::<Vec<_>>(), ["montage", "clip", "skeleton", "character"]);
    let (montage, hero) = (named(&list, "Slash"), named(&list, "Hero"));
    assert_near(&montage["travel"], 200.0, 0.01);
    assert_near(&named(&montage["notifies"], "AN_ComboHit")["time"], 0.5, 1e-6);
    assert_eq!(montage["problems"], json!([]));
    assert_eq!([&hero["radius"], &hero["half_height"]], [&json!(40.0), &Json::Null]);
}

#[test]
fn each_unreadable_file_has_its_own_message_and_stops_no_other() {
    let scratch = project(&MontageSpec { sequence: "/Game/Gone", ..slash() });
    let patched = |at: usize, value: i32| {
        let mut bytes = writer::other();
        bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
        bytes
    };
    let files = [
        ("a.uasset", b"version https://git-lfs.github.com/spec/v1\n".to_vec(), "Git LFS"),
        ("b.uasset", patched(writer::FLAGS_BYTE, i32::MIN), "cooked"),
        ("c.uasset", patched(writer::VERSION_BYTE, 1040), "too new"),
        ("d.fbx", b"version https://git-lfs.github.com/spec/v1\n".to_vec(), "Git LFS"),
        ("e.fbx", b"no model".to_vec(), "cannot be read as FBX"),
        ("f.anim", b"a: &a [1]\nb: *a".to_vec(), "line 2"),
        ("g.anim", "- ".repeat(100_000).into_bytes(), "nesting"),
    ];
    for (name, bytes, cause) in &files {
        scratch.write(&format!("Content/{name}"), bytes);
        scratch.run(&format!("assets Content/{name}")).refuses(&[name, cause]);
    }
    let ran = scratch.run("assets Content --json").exits(0);
    assert!(files.iter().all(|(name, ..)| ran.err.contains(name)), "{}", ran.err);
    assert!(ran.err.contains("/Game/Gone is not found"));
    assert_eq!(named(&ran.json(), "Slash")["travel"], Json::Null);
}

#[test]
fn the_written_moves_play_as_the_montage_does() {
    let scratch = project(&slash());
    let tables = written(&scratch, "Content");
    assert_eq!(tables["move"], json!({"Slash": {"montage": "Slash"}}));
    let duel = "actor.hero.position = [0, 0, 0]\nactor.orc = { position = [350, 0, 0], team = 1 }
        input = [{ at = 0, actor = 'hero', attack = 'Slash' }]";
    scratch.write("duel.toml", duel);
    let attempt = &scratch.run("attempts duel.toml --params moves.toml --json").exits(0).json()[0];
    assert_eq!(attempt["hit"], true);
    assert_near(&attempt["gap_at_swing"], 350.0 - 200.0 - 68.0, 1.0);
    scratch.run("assets Content -o Content/Rock.uasset --force").refuses(&["it is the input"]);
}

#[test]
fn a_guess_is_shown_and_the_project_file_overrules_it() {
    let scratch = project(&slash());
    scratch.run("assets Content").exits(0).prints("AN_ComboHit: hit (a guess)");
    scratch.write("footwork.toml", "[notifies]\nAN_ComboHit = 'none'\nWhoosh = 'hit'");
    let windows = &written(&scratch, "Content/Attacks/Slash.uasset")["montage"]["Slash"]["window"];
    assert_eq!(windows.as_array().unwrap().len(), 1);
    assert_near(&windows[0]["start"], 0.4, 1e-6);
    scratch.write("footwork.toml", "[notifies]\nWhoosh = 'swing'");
    scratch.run("assets Content").refuses(&["footwork.toml", "Whoosh", "approach"]);
}

#[test]
fn sections_that_run_on_are_one_move_and_the_others_their_own() {
    let sections = &[("Raise", 0.0, Some("Cut")), ("Cut", 0.2, None), ("Thrust", 0.6, None)];
    let notifies = &[("Hit", 0.3), ("Hit", 0.7)];
    let tables = written(&project(&MontageSpec { sections, notifies, ..slash() }), "Content");
    assert_near(&tables["montage"]["Slash"]["section"][0]["end"], 0.6, 1e-6);
    assert_eq!(tables["move"]["Slash_Thrust"]["section"], "Thrust");
}

#[test]
fn what_cannot_work_is_reported_and_its_sound_twin_is_not() {
    let problems = |warps, notifies, name: &str| {
        let scratch = project(&slash());
        let montage =
            MontageSpec { warps, notifies, warp_flags: &[("bIgnoreZAxis", false)], ..slash() };
        scratch.write(&format!("Content/{name}.uasset"), writer::montage(&montage));
        let list = scratch.run("assets Content --json").exits(0).json();
        named(&list, name)["problems"].as_array().unwrap().clone()
    };
    let is_only = |found: Vec<Json>, part: &str| {
        assert!(found.len() == 1 && found[0].as_str().unwrap().contains(part), "{found:?}");
    };
    assert!(problems(&[("Foe", 0.1, 0.4)], &[("Hit", 0.5)], "A").is_empty());
    is_only(problems(&[("Foe", 0.55, 0.15)], &[], "A"), "no root travel to scale");
    is_only(problems(&[("Foe", 0.1, 0.4)], &[("Hit", 0.3)], "A"), "opens at 0.300 s, before");
    is_only(problems(&[("Foe", 0.1, 0.8)], &[], "A"), "blend-out begins at 0.750 s");

    let scratch = project(&slash());
    let root = [[0.0; 3], [0.0, 50.0, 90.0]];
    scratch.write("Content/Up.uasset", writer::sequence(1.0, "/Game/Body", &[("root", &root)]));
    let mantle = MontageSpec {
        sequence: "/Game/Up",
        warps: &[("FrontLedge", 0.0, 0.5)],
        warp_flags: &[("bIgnoreZAxis", false)],
        notifies: &[],
        ..slash()
    };
    for name in ["Mantle_1m", "Mantle_2m", "Mantle"] {
        scratch.write(&format!("Content/{name}.uasset"), writer::montage(&mantle));
    }
    scratch.write("footwork.toml", "params = 'rows.toml'");
    scratch
        .write("rows.toml", "traversal.chooser.cmc = [{ montage = 'Mantle', max_height = 190 }]");
    let list = scratch.run("assets Content --json").exits(0).json();
    let problems = |name| named(&list, name)["problems"].as_array().unwrap().clone();
    assert!(problems("Mantle_1m").is_empty());
    is_only(problems("Mantle_2m"), "200 cm, which is more than twice its own rise of 90 cm");
    is_only(problems("Mantle"), "190 cm");
}

#[test]
fn a_trace_finds_its_montage_among_the_assets() {
    let scratch = project(&slash());
    let frames = (0..120).map(|frame| {
        let (time, played) = (f64::from(frame) / 60.0, f64::from(frame - 30) / 60.0);
        let mut hero =
            json!({"name": "hero", "position": [400.0 * played.clamp(0.0, 0.5), 0, 0], "yaw": 0});
        if (0.0..1.0).contains(&played) {
            (hero["montage"], hero["montage_time"]) = ("Slash".into(), played.into());
        }
        let orc = json!({"name": "orc", "position": [350, 0, 0]});
        format!("{}\n", json!({"type": "frame", "time": time, "actors": [hero, orc]}))
    });
    let header = r#"{"type":"header","engine":"unreal","origin":"feet"}"#;
    scratch.write("play.jsonl", format!("{header}\n{}", frames.collect::<String>()));
    scratch.write("footwork.toml", "assets = 'Content'");
    let attempt = &scratch.run("attempts play.jsonl --json").exits(0).json()[0];
    assert_eq!(attempt["move"], "Slash");
    assert!(attempt["model_error"].as_f64().unwrap() < 10.0, "{attempt}");
    scratch.write("footwork.toml", "assets = 'Contents'");
    scratch.run("attempts play.jsonl").refuses(&["footwork.toml", "Contents"]);
    std::fs::create_dir(scratch.path("Contents")).unwrap();
    scratch.write("Contents/Slash.uasset", "version https://git-lfs.github.com/spec/v1\n");
    scratch.run("attempts play.jsonl").refuses(&["footwork.toml", "Slash.uasset", "Git LFS"]);
}

#[test]
fn the_checklist_undoes_a_rate_scale() {
    let scenario = "actor.hero.position = [0, 0, 0]\nmove.m.montage = 'm'
        montage.m = { length = 1, rate_scale = 2, window = [{ kind = 'melee_trace', start = 0.2, end = 0.5 }] }";
    let scratch = Scratch::with("a.toml", scenario);
    let line = "export a.toml --set montage.m.window.0.start=0.3 --changed -o list.md";
    scratch.run(line).exits(0);
    assert!(String::from_utf8(scratch.read("list.md")).unwrap().contains("enter **0.600 s**"));
}

/// In centimetres with Z up. A slab 4 m wide has its top at 50 cm. In the take `Dash`, a bone goes
/// 300 cm along −Y in 2 s; the take `Pose` holds no motion.
const FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "UpAxisSign", "int", "Integer", "",1
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "CoordAxis", "int", "Integer", "",0
  P: "CoordAxisSign", "int", "Integer", "",1
  P: "UnitScaleFactor", "double", "Number", "",1
  P: "TimeMode", "enum", "", "",6
} }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 { a: -200,-200,50,200,-200,50,200,200,50,-200,200,50 }
    PolygonVertexIndex: *4 { a: 0,1,2,-4 }
  }
  Model: 2, "Model::Slab", "Mesh" { }
  Model: 3, "Model::Root", "LimbNode" { }
  NodeAttribute: 4, "NodeAttribute::", "LimbNode" { }
  AnimationStack: 5, "AnimStack::Pose", "" { }
  AnimationStack: 6, "AnimStack::Dash", "" { Properties70: {
    P: "LocalStart", "KTime", "Time", "",0
    P: "LocalStop", "KTime", "Time", "",92372316000
  } }
  AnimationLayer: 7, "AnimLayer::", "" { }
  AnimationCurveNode: 8, "AnimCurveNode::T", "" { }
  AnimationCurve: 9, "AnimCurve::", "" {
    KeyTime: *2 { a: 0,92372316000 }
    KeyValueFloat: *2 { a: 0,-300 }
    KeyAttrFlags: *1 { a: 4 }
    KeyAttrDataFloat: *4 { a: 0,0,0,0 }
    KeyAttrRefCount: *1 { a: 2 }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,0
  C: "OO",4,3
  C: "OO",7,6
  C: "OO",8,7
  C: "OP",8,3, "Lcl Translation"
  C: "OP",9,8, "d|Y"
}
"#;

#[test]
fn an_fbx_gives_a_level_and_the_take_that_holds_motion() {
    let scenario =
        "level = { mesh = 'a.fbx', traversable = ['Slab'] }\nactor.hero.position = [0, 0, 60]
        montage.m.clip = { file = 'a.fbx', end = 1 }\nmove.m.montage = 'm'
        input = [{ at = 0, actor = 'hero', attack = 'm' }]";
    let scratch = Scratch::with("a.fbx", FBX);
    scratch.write("a.toml", scenario);
    let session = footwork_session::Scenario::read(&scratch.path("a.toml"), &[]).unwrap();
    let end = session.run(None).unwrap().frame(100).unwrap().actors[0].position;
    assert!(end.distance(glam::DVec3::new(150.0, 0.0, 50.0)) < 1.0, "{end}");
}

#[test]
fn unitys_files_give_clip_ranges_and_events() {
    let meta = "fileFormatVersion: 2\r\nModelImporter:\r\n  animations:\r\n    clipAnimations:\r
    - name: 7\r\n      takeName: Dash\r\n      firstFrame: 15\r\n      lastFrame: 30\r
      events:\r\n      - time: 0.5\r\n        functionName: Hit\r\n";
    let anim = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!74 &7400000\nAnimationClip:
  m_PositionCurves:\n  - curve:\n      m_Curve:
      - {time: 0, value: {x: 1, y: 0, z: 0}}\n      - {time: 2, value: {x: 4, y: 0, z: 4}}\n    path: 
  m_AnimationClipSettings: {m_StartTime: 0, m_StopTime: 2}
  m_Events:\n  - {time: 1.5, functionName: Hit}\n";
    let scratch = Scratch::with("a.FBX", FBX);
    scratch.write("a.FBX.meta", meta);
    scratch.write("Step.anim", anim);
    let list = scratch.run("assets . --json").exits(0).json();
    for (name, length, travel, hit) in [("7", 0.5, 75.0, 0.25), ("Step", 2.0, 500.0, 1.5)] {
        let clip = named(&list, name);
        assert_near(&clip["length"], length, 1e-4);
        assert_near(&clip["travel"], travel, 0.1);
        assert_near(&clip["notifies"][0]["time"], hit, 1e-4);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_samples_have_their_known_values() {
    let scratch = Scratch::new();
    let run = |command: &str, path: &str| {
        Ran::of(scratch.command(&[command, shared(path).to_str().unwrap(), "--json"]))
    };
    let unreal = run("assets", "data/unreal").exits(0);
    assert!(!unreal.err.contains("error"), "{}", unreal.err);
    let (unreal, unity) = (unreal.json(), run("assets", "data/unity").exits(0).json());
    let clips = [
        (&unreal, "MM_Attack_01", 1.0, 150.6),
        (&unreal, "MF_Unarmed_Walk_Fwd", 1.5, 450.0),
        (&unreal, "ALS_N_LandRoll_F", 1.5, 275.0),
        // The curve of its hips ends 448 cm ahead and 121 cm to the side.
        (&unity, "mixamo.com", 3.4, 448_f64.hypot(121.0)),
    ];
    for (list, name, length, travel) in clips {
        assert_near(&named(list, name)["length"], length, 1e-3);
        assert_near(&named(list, name)["travel"], travel, 1.0);
    }
    let kick = written(&scratch, shared("data/unity/Kicking.fbx").to_str().unwrap());
    let keys = kick["montage"]["Kicking"]["root_motion"].as_array().unwrap();
    assert_near(&keys[keys.len() - 1]["offset"][0], 448.0, 0.5);
    let hit = |montage| named(&named(&unreal, montage)["notifies"], "AN_ComboHit")["time"].clone();
    assert_near(hit("MM_Attack_01_Montage"), 0.364, 1e-3);
    assert_near(hit("MM_Attack_02_Montage"), 0.43165, 1e-5);
    assert_eq!(named(&unreal, "MM_Attack_02_Montage")["travel"], Json::Null);
    assert_near(&named(&unreal, "MM_ChargedAttack_Montage")["length"], 1.49305, 1e-5);
    assert_near(
        &named(&unreal, "ALS_N_LandRoll_F_Montage_Default")["windows"][0]["end"],
        0.93,
        1e-3,
    );

    let anims = "data/unreal/ue5.6/Content/Characters/Mannequins/Anims/Unarmed";
    let files = [
        format!("{anims}/Attack/MM_Attack_01_Montage.uasset"),
        format!("{anims}/Walk/MF_Unarmed_Walk_Fwd.uasset"),
        named(&unreal, "ALS_N_LandRoll_F_Montage_Default")["file"].as_str().unwrap().into(),
        "data/unity/Kicking.fbx".into(),
    ];
    for file in files {
        let made = footwork_session::AssetScenario::open(&shared(&file), &[]).unwrap().scenario;
        let has_rig = made.model.settings.actors.iter().any(|actor| actor.rig.is_some());
        assert!(has_rig && made.warnings.is_empty(), "{file}: {:?}", made.warnings);
    }
    scratch.write("kick.fbx", std::fs::read(shared("data/unity/Kicking.fbx")).unwrap());
    assert_eq!(scratch.run("assets kick.fbx --json").exits(0).json().as_array().unwrap().len(), 1);
}

#[test]
fn a_montage_runs_alone_and_exports_its_changed_window() {
    let (scratch, file) = (project(&slash()), "Content/Attacks/Slash.uasset");
    scratch.run(&format!("run {file} -o a.mcap")).exits(0).prints("0 findings");
    scratch.run("verify a.mcap").exits(0).prints("bit for bit");
    scratch.run(&format!("export {file} --set montage.Slash.window.0.start=0.3 -o a.md")).exits(0);
    let list = String::from_utf8(scratch.read("a.md")).unwrap();
    assert!(list.contains("Start: 0.5 s → **0.3 s**"), "{list}");
}

#[test]
fn a_renamed_skeleton_is_found_by_its_bones() {
    let scratch = project(&slash());
    std::fs::rename(scratch.path("Content/Body.uasset"), scratch.path("Content/New.uasset"))
        .unwrap();
    scratch.write("Content/Door.uasset", writer::skeleton(&[("hinge", None, [0.0; 3])]));
    let made = footwork_session::AssetScenario::open(&scratch.path("Content"), &[]).unwrap();
    let rig = made.scenario.model.settings.actors[0].rig.clone().unwrap();
    assert_eq!((&*rig.name, rig.actions.len()), ("New.uasset", 1));
}

#[test]
fn a_traversal_keeps_its_warp_point_and_its_blend_out_notify() {
    let scratch = Scratch::new();
    let bones = [("root", None, [0.0; 3]), ("attach", Some(0), [0.0; 3])];
    // Clips face +Y. The bone stays at the ledge, 300 ahead and 100 up, as the root runs at it.
    let root = [[0.0; 3], [0.0, 400.0, 0.0]];
    let attach = [[0.0, 300.0, 100.0], [0.0, -100.0, 100.0]];
    let clip = writer::sequence(1.0, "/Game/Body", &[("root", &root), ("attach", &attach)]);
    let hurdle = |bone| MontageSpec {
        sequence: "/Game/Over",
        warps: &[("FrontLedge", 0.0, 0.51)],
        warp_bone: Some(bone),
        states: &[("BP_NotifyState_MontageBlendOut", 0.75, 0.2)],
        notifies: &[],
        ..slash()
    };
    scratch.write("Content/Body.uasset", writer::skeleton(&bones));
    scratch.write("Content/Over.uasset", clip);
    scratch.write("Content/Hurdle.uasset", writer::montage(&hurdle("attach")));
    scratch.write("Content/Vault.uasset", writer::montage(&hurdle("hand")));
    scratch.run("assets Content -o found.toml").prints("in place of the warp point `hand`");
    let found: toml::Value = toml::from_slice(&scratch.read("found.toml")).unwrap();
    let montage = serde_json::to_value(&found["montage"]["Hurdle"]).unwrap();
    assert_eq!(montage["blend_out_notify"], 0.75);
    assert_eq!(montage["window"][0]["warp_point"], serde_json::json!([96.0, 0.0, 100.0]));
    assert_eq!(montage["window"][0]["ignore_z_axis"], true);
}
