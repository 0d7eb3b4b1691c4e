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
    // Every default that the schema of the node states.
    let defaults = r#"_class = "CFootLockAnimNode", m_flBlendTime = 0.2, m_bApplyFootRotationLimits = true,
        m_bResetChild = true, m_ikSolverType = "IKSOLVER_TwoBone", m_bAlwaysUseFallbackHinge = true,
        m_flMaxLegTwist = 45.0, m_flStrideCurveScale = 1.0, m_flStrideCurveLimitScale = 0.25,
        m_bModulateStepHeight = true, m_flStepHeightDecreaseScale = 1.0, m_flHipShiftScale = 0.5,
        m_flTiltPlanePitchSpringStrength = 5.0, m_flTiltPlaneRollSpringStrength = 5.0,
        m_bEnableLockBreaking = true, m_flLockBreakTolerance = 0.2, m_flLockBreakBlendTime = 0.2,
        m_flMaxStretchAmount = 2.0, m_flStretchExtensionScale = 0.998, m_flMaxRootHeightOffset = 100.0,
        m_flMinRootHeightOffset = -100.0"#;
    has(&lines, &Vec::from_iter(defaults.split(',').map(str::trim)));
    let damping = r#"m_rootHeightDamping = { _class = "CAnimInputDamping" m_speedFunction = "Spring" m_fSpeedScale = 12.0 m_fFallingSpeedScale = 12.0 }"#;
    assert!(lines.join(" ").contains(damping), "{lines:#?}");
    assert!(notes.contains("no actor has a rig"), "{notes}");
}

#[test]
fn a_constant_speed_is_a_length_and_other_changes_are_noted() {
    let sets =
        "--set stride.root_height_damping.speed_function=constant --set stride.enabled=false";
    let (lines, notes) = export(DUEL, &format!("--format kv3 --changed {sets}"));
    let values: Vec<_> =
        lines.iter().filter(|line| line.contains(" = ") && line.starts_with("m_")).collect();
    // 12 cm/s is 600 / 127 in/s.
    assert_eq!(values, ["m_speedFunction = \"Constant\"", "m_fSpeedScale = 4.724409"]);
    assert!(notes.contains("stride.enabled=false is left out"), "{notes}");
}

#[test]
fn a_foot_is_an_item_and_its_tag_is_noted() {
    let foot = "\n[actor.walker]\nposition = [0, 900, 0]\nrig = 'mannequin'\n[stride.foot.left]\nfootstep_landed_tag = 'step'\nmax_left_rotation = 30";
    let (lines, notes) = export(&format!("{DUEL}{foot}"), "--format kv3");
    has(
        &lines,
        &["m_footName = \"left\"", "m_flMaxRotationLeft = 30.0", "m_flMaxRotationRight = 90.0"],
    );
    assert!(notes.contains("footstep_landed_tag=step is left out"), "{notes}");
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
    has(
        &lines,
        &[
            "m_hipBoneName = \"pelvis\"",
            "m_footName = \"right\"",
            "m_targetBoneName = \"right_ik_foot\"",
        ],
    );
    assert!(notes.contains("IK chain that ModelDoc defines"), "{notes}");
    let (lines, _) = export(walker, "--format kv3 --changed --set stride.blend_time=0.1");
    assert_eq!(lines[3..], ["{", "_class = \"CFootLockAnimNode\"", "m_flBlendTime = 0.1", "}"]);
}
