//! Rigs from files: what is found, what is recorded and what is refused.

use crate::support::{Ran, Scratch, assert_near, shared};
use footwork_session::{Scenario, Session};

const WALKER: &str = "seconds = 2
[actor.hero]
position = [0, 0, 0]
velocity = [120, 0, 0]
rig = { file = 'walk.bvh', units = 'cm' }
";

/// Four strides of a second along the file's −Z, at 100 cm/s, on legs of 90 cm. Its names tell
/// nothing: facing −Z in a right-handed file, the leg `a` at +X is the right one.
fn walk(swing: f64) -> String {
    let leg = |name: &str, x: i32| {
        let joint = |number, offset: &str| {
            format!("JOINT {name}{number}\n{{ OFFSET {offset} CHANNELS 1 Xrotation\n")
        };
        let bones = [joint(1, &format!("{x} 0 0")), joint(2, "0 -45 0"), joint(3, "0 -45 0")];
        bones.concat() + "End Site\n{ OFFSET 0 -5 -15 } } } }\n"
    };
    let frames = (0..=120).map(|frame| {
        let time = f64::from(frame) / 30.0;
        let angles = [0.0, 0.5].map(|shift| {
            let (sin, cos) = ((time + shift) * std::f64::consts::TAU).sin_cos();
            let (thigh, knee) = (swing * sin, -3.0 * swing * cos.max(0.0));
            format!("{} {knee} {}", thigh - knee / 2.0, -thigh - knee / 2.0)
        });
        format!("0 95 {} {}\n", -100.0 * time, angles.join(" "))
    });
    format!(
        "HIERARCHY\nROOT base\n{{ OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition\n{}{}}}\n\
         MOTION\nFrames: 121\nFrame Time: 0.0333333\n{}",
        leg("a", 10),
        leg("b", -10),
        frames.collect::<String>()
    )
}

fn walker() -> Scratch {
    let scratch = Scratch::with("walk.toml", WALKER);
    scratch.write("walk.bvh", walk(14.0));
    scratch
}

#[test]
fn legs_and_facing_are_found_from_the_shape() {
    walker()
        .run("rig walk.toml")
        .exits(0)
        .prints("hip base")
        .prints("leg left: b1 > b2 > b3, 90 cm, ball b3_end")
        .prints("100 cm/s, 1.00 s");
}

#[test]
fn a_recording_keeps_the_rig_and_its_poses() {
    let scratch = walker();
    scratch.run("run walk.toml -o walk.mcap").exits(0);
    let live = Scenario::read(&scratch.path("walk.toml"), &[]).unwrap().run(None).unwrap();
    std::fs::remove_file(scratch.path("walk.bvh")).unwrap();
    scratch.run("verify walk.mcap").exits(0).prints("bit for bit");
    let stored = Session::open(&scratch.path("walk.mcap")).unwrap();
    assert!(stored.settings() == live.settings());
    let rig = live.settings().actors[0].rig.clone().unwrap();
    for number in 1..=120 {
        let frames = [live.frame(number).unwrap(), stored.frame(number).unwrap()];
        let [exact, read] = frames.map(|frame| frame.actors[0].posture.clone().unwrap());
        assert_eq!(exact.feet[1].lock, read.feet[1].lock);
        for (exact, read) in rig.pose(&exact).iter().zip(rig.pose(&read)) {
            assert!(exact.translation.distance(read.translation) < 0.05);
        }
    }
    let row = scratch.run("dump walk.mcap --joints a1,a3,right_ankle --from 90").rows().remove(0);
    assert_near(&row["a1.y"], 10.0, 0.5);
    assert_near(&row["a3.x"], row["right_ankle.x"].parse().unwrap(), 0.05);
}

#[test]
fn a_bad_rig_is_refused_with_the_key_that_settles_it() {
    let scratch = walker();
    scratch.write("cut.bvh", &walk(14.0)[..2000]);
    scratch.write("still.bvh", walk(0.0));
    scratch.write("lame.bvh", walk(14.0).replacen("0 -45 0", "0 -5 0", 2));
    scratch.write("bare.gltf", r#"{"nodes": [{}]}"#);
    scratch.write("packed.gltf", r#"{"extensionsRequired": ["EXT_new_kind_of_mesh"]}"#);
    for (set, cause) in [
        ("actor.hero.rig.file=cut.bvh", "cut.bvh: line"),
        ("actor.hero.rig.file=still.bvh", "`clips.walk`"),
        ("actor.hero.rig.file=lame.bvh", "`rig.feet`"),
        ("actor.hero.rig.file=bare.gltf", "no skin"),
        ("actor.hero.rig.file=packed.gltf", "EXT_new_kind_of_mesh"),
        ("actor.hero.rig.hip_bone=bass", "the nearest is `base`"),
        ("actor.hero.rig.feet=[{name='l',ik_chain=['a1','a3','a2']}]", "`ik_chain`"),
        ("stride.foot.lift.max_left_rotation=5", "the nearest is `left`"),
    ] {
        scratch.run(&format!("rig walk.toml --set {set}")).refuses(&[cause]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_legs_of_real_rigs_are_found() {
    for (file, leg) in [
        ("02_01.bvh", "left: LeftUpLeg > LeftLeg > LeftFoot,"),
        ("02_03.bvh", "right: RightUpLeg > RightLeg > RightFoot,"),
        ("07_01.bvh", "ball LeftToeBase\n"),
        ("131_01_3dsmax.bvh", "left: LeftHip > LeftKnee > LeftAnkle,"),
        ("AnimationLibrary_Godot_Standard.gltf", "left: DEF-thigh.L > DEF-shin.L > DEF-foot.L,"),
        ("Fox.glb", "front_left: b_LeftUpperArm_09 > b_LeftForeArm_010 > b_LeftHand_011,"),
    ] {
        let path = shared(&format!("data/clips/{file}"));
        Ran::of(Scratch::new().command(&["rig", path.to_str().unwrap()])).exits(0).prints(leg);
    }
}

#[test]
fn a_rigs_full_path_is_in_no_recording_and_no_export() {
    let scratch = Scratch::with("robin/body.bvh", walk(14.0));
    let rig = scratch.path("robin/body.bvh");
    let hero = format!("actor.hero = {{ position = [0, 0, 0], rig = '{}' }}", rig.display());
    scratch.write("a.toml", format!("seconds = 0.1\n{hero}"));
    scratch.run("run a.toml -o a.mcap").exits(0);
    let session = footwork_session::Session::open(&scratch.path("a.mcap")).unwrap();
    assert!(!format!("{:?}", session.settings()).contains("robin"));
    assert!(
        !scratch.run("export a.mcap --format kv3").prints("m_hipBoneName").out.contains("robin")
    );
}
