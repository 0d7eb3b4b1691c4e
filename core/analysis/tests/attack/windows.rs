//! The fields of the Approach Window's and the Approach Or Move Window's panels.

use crate::duel::{Duel, HERO, SWING, assert_near, duel};
use footwork_sim::attack::Plan;

fn punch() -> Duel {
    duel().wind_up("approach_or_move")
}

#[test]
fn approach_or_move_steps_with_nobody_in_reach_and_does_not_turn() {
    for empty in [
        punch().dummy_at(0.0, 2000.0),
        punch().dummy_at(0.0, 751.0),
        punch().dummy_at(0.0, 401.0).window("max_approach_distance_override=400"),
    ] {
        empty.always_ends_at(50.0, 0.0);
        assert_eq!(empty.run().end().yaw, 0.0);
        assert!(matches!(empty.run().plans()[..], [Plan::Step { .. }]));
    }
}

#[test]
fn the_step_goes_move_distance_along_move_direction_in_the_bodys_space() {
    let step = punch().dummy_at(2000.0, 0.0).window("move_direction=[3,4,9]");
    let step = step.window("move_distance=40");
    step.always_ends_at(24.0, 32.0);
    step.set("actor.hero.yaw=90").always_ends_at(-32.0, 24.0);
}

#[test]
fn approach_or_move_glides_to_a_target_in_reach_and_only_turns_to_a_close_one() {
    punch().always_ends_at(132.0, 0.0);
    let close = punch().dummy_toward(90.0, 150.0);
    close.always_ends_at(0.0, 0.0);
    assert_near(close.run().end().yaw, 90.0, 1.0);
}

#[test]
fn there_is_no_step_under_face_only_or_in_the_other_modes() {
    let empty = punch().dummy_at(2000.0, 0.0);
    empty.clone().window("mode=face_only").always_ends_at(0.0, 0.0);
    empty.clone().style("steering=off").always_ends_at(0.0, 0.0);
    empty.clone().style("steering=distance_only").always_ends_at(0.0, 0.0);
    empty.window("mode=move_only").always_ends_at(50.0, 0.0);
}

#[test]
fn move_by_offset_moves_instead_of_steering_in_every_mode() {
    for kind in ["approach", "approach_or_move"] {
        for steering in ["toward_target", "distance_only", "off"] {
            let block = duel().wind_up(kind).dummy_at(350.0, 200.0).window("move_by_offset=true");
            let block = block.style(&format!("steering={steering}"));
            block.always_ends_at(-50.0, 0.0);
            assert_eq!(block.run().end().yaw, 0.0);
        }
    }
    let aside = duel().window("move_by_offset=true").window("offset_direction=[0,2,0]");
    aside.window("offset_distance=80").set("actor.hero.yaw=90").always_ends_at(-80.0, 0.0);
    duel().window("offset_distance=80").always_ends_at(132.0, 0.0);
}

#[test]
fn the_speed_limit_follows_the_windows_overrides_and_else_the_style() {
    let far = duel().dummy_at(700.0, 0.0);
    let slow = far.clone().style("speed_limit=fixed_speed").style("max_approach_speed=200");
    let faster = slow.clone().window("max_approach_speed_override=400");
    let fixed = far.clone().window("speed_limit_override=fixed_speed");
    for (duel, x) in [
        (slow.clone(), 70.0),
        (faster.clone(), 140.0),
        (faster.window("override_speed_limit=false"), 70.0),
        (slow.clone().window("override_speed_limit=true"), 482.0),
        (slow.window("speed_limit_override=characters_max_speed"), 175.0),
        (fixed.clone().style("max_approach_speed=200"), 70.0),
        (fixed.clone().style("max_approach_speed=200").window("override_speed_limit=true"), 210.0),
        (fixed.window("override_speed_limit=false"), 482.0),
        (far.style("max_approach_speed=200"), 482.0),
    ] {
        duel.always_ends_at(x, 0.0);
    }
}

#[test]
fn max_approach_distance_is_flat_and_falls_through_to_the_styles() {
    let short = duel().style("max_approach_distance=300");
    short.clone().window("max_approach_distance_override=-1").always_ends_at(0.0, 0.0);
    short.window("max_approach_distance_override=350").always_ends_at(132.0, 0.0);
    duel().window("max_approach_distance_override=0").always_ends_at(0.0, 0.0);
    duel().dummy_on_ledge(740.0, 300.0).always_ends_at(522.0, 0.0);
}

#[test]
fn a_time_curve_shapes_the_glide_and_the_windows_wins() {
    let even = duel().windows(&[("approach", 0.0, 0.4, ""), SWING]);
    let eased = even.clone().style("time_mapping_curve=ease_in_out");
    let keyed = eased.clone().window("time_mapping_curve_override=[[0,0],[0.5,1],[1,1]]");
    let linear = eased.clone().window("time_mapping_curve_override=linear");
    // A quarter of the way through the window.
    for (duel, share) in [(even, 0.25), (eased, 0.15625), (keyed, 0.5), (linear, 0.25)] {
        for rate in [20, 60, 240] {
            let played = duel.clone().set(format!("tick_rate={rate}")).run();
            assert_near(played.at(0.1, HERO).position.x, 132.0 * share, 1e-6);
        }
        duel.always_ends_at(132.0, 0.0);
    }
}

#[test]
fn a_window_steers_only_under_the_components_name() {
    let aside = duel().dummy_at(0.0, 350.0).window("approach_target_name=UPCTarget");
    aside.always_ends_at(0.0, 0.0);
    assert_eq!(aside.run().end().yaw, 0.0);
    aside.style("approach_target_name=UPCTarget").always_ends_at(0.0, 132.0);
}

#[test]
fn a_window_shorter_than_a_frame_still_does_all_its_travel() {
    for kind in ["approach", "skew_warp"] {
        duel().windows(&[(kind, 0.101, 0.102, ""), SWING]).always_ends_at(132.0, 0.0);
    }
}

#[test]
fn of_a_warp_and_an_approach_window_together_only_the_warp_moves_the_body() {
    let both = [("skew_warp", 0.1, 0.45, ""), ("approach", 0.2, 0.45, ""), SWING];
    let both = duel().windows(&both).lunge().style("keep_distance=false");
    both.always_ends_at(132.0, 0.0);
}
