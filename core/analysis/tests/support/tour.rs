//! What a character does on flat ground, with every setting at its default.

use std::fmt::Write;

pub(crate) const CLIPS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/clips");
pub(crate) const BIPEDS: [&str; 5] = [
    "02_01.bvh",
    "07_01.bvh",
    "02_03.bvh",
    "131_01_3dsmax.bvh",
    "AnimationLibrary_Godot_Standard.gltf",
];

/// The mannequin, or a file of `CLIPS`.
pub(crate) fn rig_file(rig: &str) -> String {
    if rig == "mannequin" { rig.into() } else { format!("{CLIPS}/{rig}") }
}

/// A scenario: a glide from a stand and one out of a run, and then in each gait a start, a quarter
/// turn, a reversal, a stop, a tap of the stick and a slow stretch.
pub(crate) fn tour(rig: &str) -> String {
    let mut text = format!(
        "seconds = 48
        level.floor = 100000
        montage.slash = {{ length = 0.9, window = [{{ kind = 'approach', start = 0.1, end = 0.45 }}] }}
        move.slash.montage = 'slash'
        actor.hero = {{ position = [0, 0, 0], rig = '{}' }}
        actor.dummy = {{ position = [500, 0, 0], team = 1 }}\n",
        rig_file(rig)
    );
    let mut input = |at: f64, keys: &str| {
        writeln!(text, "[[input]]\nat = {at}\nactor = 'hero'\n{keys}").unwrap();
    };
    input(0.2, "attack = 'slash'");
    input(2.0, "stick = [-1, 0]");
    input(3.5, "stick = [1, 0]");
    input(4.8, "stick = [0, 0]\nattack = 'slash'");
    for (start, gait) in [(7.0, "walk"), (20.0, "run"), (33.0, "sprint")] {
        input(start, &format!("gait = '{gait}'\nstick = [-1, 0]"));
        for (after, stick) in [
            (3.0, [0.0, 1.0]),
            (4.5, [0.0, -1.0]),
            (6.0, [-0.6, -0.8]),
            (7.0, [0.0, 0.0]),
            (9.0, [-1.0, 0.0]),
            (9.2, [0.0, 0.0]),
            (10.0, [0.0, 0.4]),
            (11.5, [0.0, 0.0]),
        ] {
            input(start + after, &format!("stick = {stick:?}"));
        }
    }
    text
}
