use crate::support::{DUEL, Ran, Scratch};
use serde_json::json;

const PASTE: &str = "export duel.toml --format unreal --paste copied.txt";

/// Pastes each row's key and first value, and expects its second value back.
#[track_caller]
fn round_trip(flags: &str, rows: &[(&str, &str, &str)]) -> Ran {
    let scratch = Scratch::with("duel.toml", DUEL);
    let old: Vec<_> = rows.iter().map(|(key, old, _)| [key, old]).collect();
    let new: Vec<_> = rows.iter().map(|(key, _, new)| [key, new]).collect();
    scratch.write("copied.txt", json!({ "Tagged": old }).to_string());
    let ran = scratch.run(&format!("{PASTE} {flags}")).exits(0);
    assert_eq!(ran.out.trim_end(), json!({ "Tagged": new }).to_string(), "{}", ran.err);
    ran
}

fn sets(table: &str, assignments: &str) -> String {
    assignments.split(' ').map(|each| format!(" --set {table}.{each}")).collect()
}

#[test]
fn struct_text_has_one_line_for_each_place() {
    let scratch = Scratch::with("duel.toml", DUEL);
    let flags =
        sets("style.default", "stop_distance=90 steering=off time_mapping_curve=ease_in_out")
            + &sets("montage.slash.window.0", "move_by_offset=true offset_direction=[0,1,0]");
    let ran = scratch.run(&format!("export duel.toml --format unreal --changed {flags}")).exits(0);
    let lines: Vec<_> = ran.out.lines().filter(|line| !line.starts_with(';')).collect();
    let window = "(bMoveByOffset=True,OffsetDirection=(X=0.0,Y=1.0,Z=0.0))";
    assert_eq!(lines, [window, "(StopDistance=90.0)", "(Steering=Off)"]);
    assert!(ran.err.contains("time_mapping_curve=ease_in_out is left out"));
    scratch.run("export duel.toml --format unreal").prints("StopDistanceOverride=-1.0,");
}

#[test]
fn a_styles_keys_come_back_in_order_and_in_the_manner_of_the_old_values() {
    let changes = "stop_distance=92.5 speed_limit=fixed_speed steering=distance_only \
        keep_distance=false block_movement_input=true max_approach_speed=1200 attack_facing=lock_target";
    let curve = "/Script/Engine.CurveFloat'/Game/Ease.Ease'";
    let ran = round_trip(
        &sets("style.default", changes),
        &[
            ("Fragments[0].DefaultStopDistance", "150.000000", "92.500000"),
            ("Sparkle", "7", "7"),
            ("SpeedLimit", "EUPCSpeedLimit::Unlimited", "EUPCSpeedLimit::FixedSpeed"),
            ("Steering Mode", "Toward Target", "Distance Only"),
            ("attack_facing", "AF_NONE", "AF_LOCK_TARGET"),
            ("KeepDistance", "On", "Off"),
            ("bBlockMovementInput", "False", "True"),
            ("MaxApproachSpeed_12_0123456789ABCDEF0123456789ABCDEF", "600", "1200"),
            ("LeadStrength", "1.00e0", "1.00e0"),
            ("bLeadStrength", "3", "3"),
            ("DefaultTimeMappingCurve", curve, curve),
        ],
    );
    assert!(ran.err.contains("unchanged: Sparkle, bLeadStrength"), "{}", ran.err);
}

#[test]
fn a_windows_switches_vectors_and_unset_values_are_written_as_the_panel_holds_them() {
    round_trip(
        &sets("montage.slash.window.0", "moving_target_override=chase offset_direction=[0,0.25,0]"),
        &[
            ("OffsetDirection", "(X=-1.000,Y=0.0,Z=0.000)", "(X=0.000,Y=0.25,Z=0.000)"),
            ("OffsetDirection.X", "-1.000", "0.000"),
            ("OffsetDirection.Y", "0.0", "0.25"),
            ("OffsetDirection.Z", "0.000", "0.000"),
            ("StopDistanceOverride", "40.0", "-1.0"),
            ("bOverrideMovingTarget", "false", "true"),
            ("MovingTargetOverride", "Lead", "Chase"),
            ("MaxApproachSpeedOverride", "600.0", "600.0"),
        ],
    );
}

#[test]
fn a_value_that_is_not_the_sessions_is_named_and_with_changed_left_alone() {
    let set = "--set style.default.lead_strength=0.5";
    let lead = ("LeadStrength", "1.0", "0.5");
    let ran = round_trip(set, &[lead, ("StopDistance", "80.0", "150.0")]);
    assert!(ran.err.contains("StopDistance was 80.0 where the session had 150 cm"));
    round_trip(&format!("{set} --changed"), &[lead, ("StopDistance", "80.0", "80.0")]);
    assert!(round_trip(set, &[("LeadStrength", "1,0", "1,0")]).err.contains("set it by hand"));
}

#[test]
fn the_owner_is_inferred_by_keys_then_changes_then_use_or_else_asked_for() {
    let both = "--set style.default.stop_distance=90 --set move.slash.stop_distance=25";
    round_trip(both, &[("StopDistance", "-1.0", "25.0")]);
    round_trip(both, &[("DefaultStopDistance", "150.0", "90.0")]);
    round_trip("--set style.freeflow.stop_distance=60", &[("StopDistance", "150.0", "60.0")]);
    round_trip("", &[("Steering", "Off", "TowardTarget")]);
    round_trip(&format!("{both} --for move.slash"), &[("StopDistance", "150.0", "25.0")]);
    let scratch = Scratch::with("duel.toml", DUEL);
    scratch.write("copied.txt", r#"{"Tagged":[["StopDistance","150.0"]]}"#);
    scratch.run(&format!("{PASTE} {both}")).refuses(&["move.slash, style.default;", "--for"]);
    scratch.run(&format!("{PASTE} --for style.defalt")).refuses(&["style.defalt", "style.default"]);
}

#[test]
fn utf16_and_byte_order_marks_are_read_from_a_file_and_from_standard_input() {
    let text =
        "\u{feff}{\"Tagged\": [\r\n\t[\"LeadStrength\", \"1.0\"], [\"Größe\", \"\\u0041\"]]}";
    let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [little, big, text.as_bytes().to_vec()] {
        let scratch = Scratch::with("duel.toml", DUEL);
        scratch.write("copied.txt", bytes);
        for from in ["copied.txt", "-"] {
            let set = "style.default.lead_strength=2";
            let mut command =
                scratch.command(&["export", "duel.toml", "--set", set, "--paste", from]);
            command.stdin(std::fs::File::open(scratch.path("copied.txt")).unwrap());
            assert_eq!(Ran::of(command).exits(0).out, text[3..].replace("1.0", "2.0") + "\n");
        }
    }
}

#[test]
fn text_that_is_no_category_is_refused_and_no_file_is_touched() {
    let scratch = Scratch::with("duel.toml", DUEL);
    scratch.write("out.txt", "kept");
    let tagged = ["[]", r#"[["A"]]"#, r#"[["A",1]]"#, r#"[["A","1"]"#, r#"[["A","1","2"]]"#];
    let tagged = tagged.map(|rows| format!("{{\"Tagged\":{rows}}}"));
    for text in
        ["", "150.0", "(StopDistance=1.0)", "{}"].into_iter().chain(tagged.iter().map(|t| &**t))
    {
        scratch.write("copied.txt", text);
        scratch
            .run(&format!("{PASTE} -o out.txt"))
            .refuses(&["copied.txt", "not a Details category"]);
    }
    scratch.run(&format!("{PASTE} -o copied.txt")).refuses(&["it is the input"]);
    scratch.run("export duel.toml --format toml --paste copied.txt").refuses(&["--format unreal"]);
    assert_eq!(scratch.read("out.txt"), b"kept");
}

#[test]
fn a_run_speed_goes_to_the_forward_speed_of_the_sample_projects_character() {
    let set = "--changed --set locomotion.run_speed=550";
    round_trip(
        set,
        &[
            ("RunSpeeds", "(X=500.0,Y=350.0,Z=300.0)", "(X=550.0,Y=350.0,Z=300.0)"),
            ("RunSpeeds.X", "500.0", "550.0"),
            ("RunSpeeds.Y", "350.0", "350.0"),
            ("MaxWalkSpeed", "500.0", "500.0"),
        ],
    );
    let scratch = Scratch::with("duel.toml", DUEL);
    scratch
        .run(&format!("export duel.toml --format unreal {set}"))
        .prints("\n(RunSpeeds=(X=550.0))\n");
}

#[test]
fn avoidance_has_the_names_of_the_mass_traits() {
    let changes =
        sets("crowd", "separation_stiffness=300 wall_distance=40 mover_scale=2 reaction_time=0.5");
    let crowd = "seconds = 0.1\nunits.red = { count = 2, around = [0, 0, 0] }";
    let scratch = Scratch::with("crowd.toml", crowd);
    let export = format!("export crowd.toml --format unreal --changed {changes}");
    scratch.run(&export).exits(0).prints("\n(MovingSteering=(ReactionTime=0.5))\n").prints(
        "\n(MovingParameters=(ObstacleSeparationStiffness=300.0,EnvironmentSeparationDistance=40.0),\
         StandingParameters=(MovingObstacleAvoidanceScale=2.0,MovingObstaclePersonalSpaceScale=2.0))\n",
    );
    let copied = |moving: &str, distance: &str| {
        json!({ "Tagged": [
            ["MovingSteering.ReactionTime", moving],
            ["StandingSteering.ReactionTime", "0.3"],
            ["MovingParameters", format!("(EndOfPathDuration=0.5,EnvironmentSeparationDistance={distance})")],
        ]})
        .to_string()
    };
    scratch.write("copied.txt", copied("0.3", "50.0"));
    scratch.run(&format!("{export} --paste copied.txt")).exits(0).prints(&copied("0.5", "40.0"));
}
