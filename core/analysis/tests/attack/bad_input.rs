//! What is refused, and the misconfigurations that run as they would in the game.

use crate::duel::{Duel, duel};

#[track_caller]
fn assert_refused(duel: Duel, key: &str, cause: &str) {
    let message = duel.scenario().expect_err("it was accepted").to_string();
    assert!(message.contains(key) && message.contains(cause), "{message}");
}

#[test]
fn a_time_curve_must_rise_from_0_to_1() {
    for key in
        ["style.default.time_mapping_curve", "montage.slash.window.0.time_mapping_curve_override"]
    {
        for (keys, cause) in [
            ("[[0,0],[0.4,0.8],[0.6,0.5],[1,1]]", "not monotonic"),
            ("[[0,0],[1,0.9]]", "must end at [1, 1]"),
            ("[[0,0],[0.8,1]]", "must end at [1, 1]"),
            ("[[0,0.2],[1,1]]", "must start at [0, 0]"),
            ("[[0,0],[0.6,0.3],[0.4,0.5],[1,1]]", "out of order"),
            ("[]", "needs keys"),
            ("ease_in_ou", "ease_in_out"),
        ] {
            assert_refused(duel().set(format!("{key}={keys}")), key, cause);
        }
    }
}

#[test]
fn a_facing_curve_needs_angles_in_order() {
    let backwards = duel().style("facing_speed_by_angle=[[90,5],[30,9]]");
    assert_refused(backwards, "style.default.facing_speed_by_angle", "out of order");
}

#[test]
fn root_motion_keys_must_be_in_order_and_inside_the_montage() {
    for (to, cause) in [(0.2, "out of order"), (0.5, "out of order"), (1.3, "length of 1.2")] {
        let keys = duel().root_motion(0.5, to, [160.0, 0.0]);
        assert_refused(keys, "montage.slash.root_motion.1.at", cause);
    }
}

#[test]
fn a_move_must_name_a_move_a_montage_and_a_section_that_exist() {
    for key in ["move.slash.next", "move.slash.montage", "move.slash.section"] {
        assert_refused(duel().set(format!("{key}=finisher")), key, "`finisher`");
    }
}

#[test]
fn a_step_needs_a_flat_direction() {
    let upward = duel().window("offset_direction=[0,0,1]");
    assert_refused(upward, "montage.slash.window.0.offset_direction", "needs an x or a y");
}

#[test]
fn a_field_of_another_kind_of_window_is_refused() {
    assert_refused(duel().window("move_distance=40"), "move_distance", "unknown key");
    let engine = duel().wind_up("engine_skew_warp").window("stop_distance_override=40");
    assert_refused(engine, "stop_distance_override", "unknown key");
}

#[test]
fn a_misconfiguration_that_the_plugin_accepts_runs() {
    for (duel, x) in [
        (duel().window("approach_target_name=target_"), 0.0),
        (duel().wind_up("skew_warp").window("warp_target_name=None"), 0.0),
        (duel().style("target_teams=[]"), 0.0),
        (duel().style("speed_limit=fixed_speed").style("max_approach_speed=0"), 0.0),
        (duel().style("max_approach_distance=100"), 0.0),
        (duel().window("end=1.2"), 132.0),
        (duel().set("move.slash.next=slash").input(0.3, "hero", "attack = 'slash'"), 132.0),
    ] {
        duel.always_ends_at(x, 0.0);
    }
}
