use crate::support::{DUEL, Scratch};

fn export(scenario: &str, flags: &str) -> (Vec<String>, String) {
    let scratch = Scratch::with("duel.toml", scenario);
    let run = scratch.run(&format!("export duel.toml {flags}")).exits(0);
    (run.out.lines().map(|line| line.trim().to_string()).collect(), run.err)
}

#[track_caller]
fn has(lines: &[String], wanted: &[&str]) {
    for wanted in wanted {
        assert!(lines.iter().any(|line| line == wanted), "no `{wanted}` in {lines:#?}");
    }
}

#[test]
fn the_defaults_are_those_of_source_2_in_inches() {
    let (lines, notes) = export(DUEL, "--format kv3");
    assert!(lines[0].starts_with("<!-- kv3 encoding:text:"));
    assert!(lines[1].contains("Untried in Source 2"));
    has(
        &lines,
        &["Tolerance = 0.2", "MaxStretchAmount = 2.0", "MaxOffset = 100.0", "MinOffset = -100.0"],
    );
    has(&lines, &["SpeedScale = 12.0", "MaxLegTwistAngle = 45.0", "ExtensionScale = 0.998"]);
    has(&lines, &["IKSolverType = \"Two Bone\"", "EnableLockBreaking = true", "BlendTime = 0.2"]);
    assert!(notes.contains("no actor has a rig"), "{notes}");
}

#[test]
fn a_constant_speed_is_a_length_and_other_changes_are_noted() {
    let sets =
        "--set stride.root_height_damping.speed_function=constant --set stride.enabled=false";
    let (lines, notes) = export(DUEL, &format!("--format kv3 --changed {sets}"));
    let values: Vec<_> = lines.iter().filter(|line| line.contains(" = ")).collect();
    // 12 cm/s is 600 / 127 in/s.
    assert_eq!(values, ["SpeedFunction = \"Constant\"", "SpeedScale = 4.724409"]);
    assert!(notes.contains("stride.enabled=false is left out"), "{notes}");
}

#[test]
fn names_are_escaped() {
    let foot = "\n[actor.walker]\nposition = [0, 900, 0]\nrig = 'mannequin'\n[stride.foot.left]\nfootstep_landed_tag = 'a\"b\\c'\nmax_left_rotation = 30";
    let (lines, _) = export(&format!("{DUEL}{foot}"), "--format kv3");
    has(&lines, &["Foot = \"left\"", r#"FootstepLandedTag = "a\"b\\c""#, "DisableTag = \"\""]);
    has(&lines, &["MaxLeftRotation = 30.0", "MaxRightRotation = 90.0"]);
}

#[test]
fn the_checklist_has_stride_changes_in_inches_and_struct_text_has_none() {
    let set = "--set stride.lock_breaking.tolerance=5.08";
    let (lines, _) = export(DUEL, &format!("--format checklist {set}"));
    has(
        &lines,
        &[
            "# Settings to change in Source 2",
            "## Stride Retargetting node: Lock Breaking (untried in Source 2)",
            "- [ ] Tolerance: 0.2 in → **2 in**",
        ],
    );
    let (lines, notes) = export(DUEL, &format!("--format unreal --changed {set}"));
    assert!(lines.is_empty(), "{lines:?}");
    assert!(notes.contains("tolerance=5.08 is left out") && notes.contains("kv3"), "{notes}");
}

#[test]
fn each_foot_of_a_rig_has_its_bones() {
    let walker = "seconds = 0.1\nactor.hero = { position = [0, 0, 0], rig = 'mannequin' }";
    let (lines, notes) = export(walker, "--format kv3");
    has(&lines, &["HipBone = \"pelvis\"", "Foot = \"right\"", "TargetBone = \"right_ik_foot\""]);
    has(
        &lines,
        &[r#"IKChain = [ "left_thigh", "left_shin", "left_foot" ]"#, "MaxLeftRotation = 90.0"],
    );
    assert_eq!(notes, "");
}
