use crate::support::{DUEL, Scratch, short_glide};

/// Each line of the checklist, after its heading.
fn lines(scratch: &Scratch, flags: &str) -> Vec<String> {
    let text = scratch.run(&format!("export duel.toml --format checklist {flags}")).exits(0).out;
    let mut heading = "";
    let lines = text.lines().filter_map(|line| {
        heading = line.strip_prefix("## ").unwrap_or(heading);
        line.strip_prefix("- [ ] ").map(|item| format!("{heading} | {item}"))
    });
    lines.collect()
}

#[test]
fn each_change_stands_under_the_place_where_it_is_set() {
    let scratch = Scratch::with("duel.toml", DUEL.to_string() + "[weapon.sword]");
    for (set, line) in [
        (
            "style.default.stop_distance=90",
            "Style `default`: Approach fragment | Stop Distance: 150 cm → **90 cm**",
        ),
        ("style.default.steering=off", "Targeting fragment | Steering: Toward Target → **Off**"),
        ("style.default.attack_facing=aim", "Rotation fragment | Attack Facing: None → **Aim**"),
        (
            "style.default.keep_distance=false",
            "component of its characters | Keep Distance: on → **off**",
        ),
        (
            "montage.slash.window.0.end=0.4",
            "`slash`: Approach Window, 0.1 to 0.45 s | End: 0.45 s → **0.4 s**",
        ),
        (
            "move.slash.stop_distance=25",
            "Play Montage node | Stop Distance: -1 (unset) → **25 cm**",
        ),
        (
            "weapon.sword.attack_stop_distance=75",
            "Weapon `sword`: Equippable fragment | Attack Stop",
        ),
        ("actor.dummy.targetable=false", "Character `dummy`: components | UPC Targetable"),
        (
            "montage.slash.window.1.reach=90",
            "Footwork's alone: nothing to set in Unreal | Montage `slash`",
        ),
    ] {
        let lines = lines(&scratch, &format!("--set {set}"));
        assert!(lines.len() == 1 && lines[0].contains(line), "{lines:?}");
    }
}

#[test]
fn an_override_brings_its_switch_and_the_other_value_that_the_switch_takes_over() {
    let scratch = Scratch::with("duel.toml", short_glide());
    let lines = lines(&scratch, "--set montage.slash.window.0.max_approach_speed_override=1200");
    assert_eq!(lines.len(), 3, "{lines:?}");
    assert!(lines[0].ends_with("Override Speed Limit: off → **on**"));
    assert!(lines[1].contains("Speed Limit Override: unset → **Fixed Speed** (the style's value"));
    assert!(lines[2].ends_with("**1200 cm/s** (needs Override Speed Limit ticked)"));
}

#[test]
fn a_new_kind_is_a_new_root_motion_modifier_even_in_a_reordered_list() {
    let scratch = Scratch::with("duel.toml", DUEL.replace("\"approach\"", "\"engine_skew_warp\""));
    scratch.write(
        "new.toml",
        r#"montage.slash.window = [{ kind = "approach", start = 0, end = 0.1 },
             { kind = "skew_warp", start = 0.1, end = 0.45 }]"#,
    );
    let modifier = "Montage `slash`: Motion Warping window, 0.1 to 0.45 s | \
        Root Motion Modifier: Engine Skew Warp → **UPC Skew Warp**";
    assert_eq!(lines(&scratch, "--set montage.slash.window.0.kind=skew_warp"), [modifier]);
    let removed = "Montage `slash` | Remove the Melee Trace Window, 0.45 to 0.7 s";
    let added = "Montage `slash`: Approach Window, 0 to 0.1 s | Add this window";
    assert_eq!(lines(&scratch, "--params new.toml"), [removed, added, modifier]);
}

#[test]
fn with_no_changes_it_lists_what_differs_from_the_defaults_and_names_stay_text() {
    let text = short_glide().replace("actor.dummy", "actor.\"`<b>*x*\\n# y\"");
    let scratch = Scratch::with("duel.toml", text);
    scratch.run("export duel.toml --format checklist").prints("differs from the defaults");
    let lines = lines(&scratch, "");
    assert_eq!(lines.len(), 2, "{lines:?}");
    assert!(lines[0].ends_with("Speed Limit: Unlimited → **Fixed Speed**"));
    assert!(lines[1].ends_with("Character `` `<b>*x*\\n# y ``: Team: 0 → **1**"), "{lines:?}");
}
