//! Attack Facing, the turn in a window, the root offset and easing back.

use crate::duel::{Duel, HERO, assert_near, duel};
use footwork_sim::attack::{AttackDecision, TurnedTo};

/// The camera looks 40° right, and the dummy stands 90° left.
fn aiming(attack_facing: &str) -> Duel {
    duel()
        .style(&format!("attack_facing={attack_facing}"))
        .dummy_at(0.0, -350.0)
        .input(0.0, "hero", "aim = 40")
}

/// What On Attack Turned fired with, to the degree.
fn snap(duel: &Duel) -> Option<(f64, TurnedTo)> {
    duel.run().decisions().into_iter().find_map(|decision| match decision {
        AttackDecision::Turned { degrees, to } => Some((degrees.round(), to)),
        _ => None,
    })
}

#[test]
fn each_attack_facing_snaps_to_its_own_source_or_not_at_all() {
    let [aim, lock, stick] =
        [(40.0, TurnedTo::Aim), (-90.0, TurnedTo::Lock), (135.0, TurnedTo::Stick)].map(Some);
    for (mode, expected) in [
        ("aim", [aim, lock, aim]),
        ("movement", [None, None, stick]),
        ("lock_target", [None, lock, None]),
        ("none", [None; 3]),
    ] {
        let found = ["gait = 'run'", "lock = 'dummy'", "stick = [-1, 1]"]
            .map(|held| snap(&aiming(mode).input(0.0, "hero", held)));
        assert_eq!(found, expected, "{mode}");
    }
}

#[test]
fn the_turn_is_reported_the_short_way_and_the_aim_starts_as_the_yaw() {
    let turned = aiming("aim").set("actor.hero.yaw=-170");
    assert_eq!(snap(&turned), Some((-150.0, TurnedTo::Aim)));
    let unaimed = duel().style("attack_facing=aim").style("steering=off").set("actor.hero.yaw=70");
    assert_near(unaimed.run().end().yaw, 70.0, 1e-9);
}

#[test]
fn a_move_that_turns_to_the_stick_does_so_instead_while_one_is_held() {
    let free = aiming("aim").set("move.slash.turn_to_stick=true");
    assert_eq!(snap(&free), Some((40.0, TurnedTo::Aim)));
    let held = free.input(0.0, "hero", "stick = [0, 1]\nlock = 'dummy'");
    assert_eq!(snap(&held), Some((90.0, TurnedTo::Stick)));
    assert_eq!(snap(&held.style("attack_facing=none")), Some((90.0, TurnedTo::Stick)));
}

#[test]
fn the_snap_needs_a_melee_window_an_approach_window_or_a_warp_on_the_components_name() {
    for (kind, keys, snaps) in [
        ("melee_trace", "", true),
        ("approach", "", true),
        ("approach", "approach_target_name='Other'", true),
        ("approach_or_move", "", true),
        ("skew_warp", "", true),
        ("gap_closer_warp", "", true),
        ("engine_skew_warp", "", true),
        ("skew_warp", "warp_target_name='Other'", false),
        ("engine_skew_warp", "warp_target_name='Other'", false),
    ] {
        let only = aiming("aim").windows(&[(kind, 0.1, 0.45, keys)]);
        assert_eq!(snap(&only).is_some(), snaps, "{kind} {keys}");
    }
    assert_eq!(snap(&aiming("aim").windows(&[])), None);
    let before_the_windows = "montage.slash.section=[{name='draw',start=0,end=0.1}]";
    assert_eq!(snap(&aiming("aim").set(before_the_windows)), None);
}

#[test]
fn a_character_without_targeting_still_snaps() {
    let played = aiming("aim").set("actor.hero.targeting=false").run();
    played.ends_at(0.0, 0.0);
    assert_near(played.end().yaw, 40.0, 1e-9);
}

#[test]
fn an_attack_snaps_then_turns_in_its_window_then_keeps_that_facing_whatever_the_stick_does() {
    let played = aiming("aim").input(0.5, "hero", "stick = [-1, 0]").run();
    assert_near(played.at(0.1, HERO).yaw, 40.0, 1e-9);
    let left = -90.0 + 130.0 * 0.8_f64.powi(21);
    assert_near(played.at(0.45, HERO).yaw, left, 1e-6);
    assert_near(played.at(1.2, HERO).yaw, left, 1e-6);
    assert_near(played.end().yaw.abs(), 180.0, 1e-6);
}

#[test]
fn the_turn_speed_falls_from_the_windows_curve_through_to_the_styles_speed() {
    let style = duel().dummy_toward(90.0, 200.0).style("facing_interp_speed=6");
    let style_curve = style.clone().style("facing_speed_by_angle=[[0,6],[180,30]]");
    let window = style_curve.clone().window("facing_interp_speed_override=3");
    let window_curve = window.clone().window("facing_speed_by_angle_override=[[0,0],[60,24]]");
    let unset = style.clone().window("facing_interp_speed_override=-1");
    let too_fast = style.clone().style("facing_interp_speed=100");
    for (duel, speed) in [
        (style, 6.0),
        (style_curve, 18.0),
        (window, 3.0),
        (window_curve, 24.0),
        (unset, 6.0),
        (too_fast, 60.0),
    ] {
        assert_near(duel.run().at(7.0 / 60.0, HERO).yaw, 90.0 * speed / 60.0, 1e-6);
    }
}

#[test]
fn a_large_snap_hides_behind_a_root_offset_that_blends_out_in_a_tenth_of_a_second() {
    let snapped = |aim: f64| aiming("aim").input(0.0, "hero", &format!("aim = {aim:?}"));
    for aim in [120.0, -60.0] {
        let played = snapped(aim).run();
        assert_near(played.at(0.05, HERO).yaw, aim, 1e-9);
        assert_near(played.at(0.05, HERO).root_offset, -aim / 2.0, 1e-6);
        assert_eq!(played.at(0.1, HERO).root_offset, 0.0);
    }
    for unhidden in [snapped(20.0), snapped(120.0).style("root_offset_seconds=0")] {
        assert_eq!(unhidden.run().at(0.02, HERO).root_offset, 0.0);
    }
}

#[test]
fn only_a_body_that_follows_the_camera_eases_back_to_it() {
    let turned = duel().dummy_toward(90.0, 200.0).style("facing_interp_speed=0");
    let camera = turned.clone().style("rotation_mode=camera");
    // A tenth of a second after the montage's end.
    for (duel, yaw) in [
        (turned, 90.0),
        (camera.clone(), 54.0),
        (camera.clone().set("locomotion.turn_rate=100"), 80.0),
        (camera.clone().style("facing_hand_back_rate=600"), 30.0),
        (camera.clone().style("ease_facing_back=false"), 0.0),
    ] {
        assert_near(duel.run().at(1.3, HERO).yaw, yaw, 1e-6);
    }
    // Once it has caught up, it follows at once again.
    let caught_up = camera.set("seconds=2").input(1.6, "hero", "aim = -120").run();
    assert_near(caught_up.at(1.62, HERO).yaw, -120.0, 1e-9);
}
