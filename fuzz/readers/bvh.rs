//! BVH, as a montage's root motion and as a rig.

use super::{choice, file, scenario, seed};
use footwork_session::{Result, Scenario};
use std::f64::consts::TAU;

const USES: [&str; 2] = [
    "actor.hero.position = [0, 0, 0]\nmove.m.montage = 'm'\nmontage.m.clip = 'a.bvh'\n\
     input = [{ at = 0, actor = 'hero', attack = 'm' }]\nseconds = 0.1",
    "actor.hero = { position = [0, 0, 0], rig.file = 'a.bvh' }\n\
     input = [{ at = 0, actor = 'hero', stick = [1, 0] }]\nseconds = 0.1",
];

/// Two legs that walk for three seconds.
pub fn seeds() -> Vec<Vec<u8>> {
    let leg = |side: &str, x: i32| {
        format!(
            "JOINT {side}UpLeg {{ OFFSET {x} 0 0 CHANNELS 1 Xrotation\n\
             JOINT {side}Leg {{ OFFSET 0 -45 0 CHANNELS 1 Xrotation\n\
             JOINT {side}Foot {{ OFFSET 0 -45 0 CHANNELS 0\n\
             End Site {{ OFFSET 0 -5 12 }} }} }} }}\n"
        )
    };
    let swing = |phase: f64| {
        let (sin, cos) = (phase * TAU).sin_cos();
        format!("{:.0} {:.0}", -22.0 * sin, 5.0 + 50.0 * cos.max(0.0))
    };
    let frames = (0..36).map(|frame| {
        let time = f64::from(frame) / 12.0;
        format!("0 93 {:.0} 0 {} {}\n", 150.0 * time, swing(time), swing(time + 0.5))
    });
    let text = format!(
        "HIERARCHY\nROOT Hips {{ OFFSET 0 0 0 CHANNELS 4 Xposition Yposition Zposition Yrotation\n\
         {}{}}}\nMOTION\nFrames: 36\nFrame Time: 0.083333\n{}",
        leg("Left", 10),
        leg("Right", -10),
        frames.collect::<String>()
    );
    vec![seed(0, &text), seed(1, text)]
}

pub fn read(bytes: &[u8]) -> Result<()> {
    let (choice, bytes) = choice(bytes);
    let (folder, _) = file("a.bvh", bytes);
    let path = folder.path().join("fuzz.toml");
    std::fs::write(&path, USES[choice % USES.len()]).unwrap();
    scenario::play(&Scenario::read(&path, &[])?)
}
