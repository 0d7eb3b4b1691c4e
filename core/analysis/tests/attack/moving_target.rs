//! Glides at a target that moves, or that arrives late.

use crate::duel::{DUMMY, Duel, HERO, assert_near, duel};
use footwork_sim::attack::AttackDecision;

/// The dummy is at y = 40 as the window opens, and at 180 as it closes.
fn strafing() -> Duel {
    duel().set("actor.dummy.velocity=[0,400,0]")
}

/// The y that the window aims at in its first step, which ends with the dummy at y = 46⅔.
fn first_aim(duel: &Duel) -> f64 {
    let aim = duel.run().decisions().into_iter().find_map(|decision| match decision {
        AttackDecision::Travel { aim, .. } => aim,
        _ => None,
    });
    aim.unwrap().y
}

#[test]
fn lead_arrives_at_the_stop_distance_in_a_straight_line() {
    let share = 1.0 - 218.0 / 350.0_f64.hypot(180.0);
    for played in strafing().at_every_rate() {
        assert_near(played.gap_at_swing(), 150.0, 0.2);
        played.ends_at(350.0 * share, 180.0 * share);
    }
}

#[test]
fn committed_lands_short_of_where_the_target_stood_as_the_window_opened() {
    let share = 1.0 - 218.0 / 350.0_f64.hypot(40.0);
    strafing().style("moving_target=committed").always_ends_at(350.0 * share, 40.0 * share);
}

#[test]
fn committed_freezes_only_the_aim_so_keep_distance_follows_the_real_body() {
    let charging = duel().style("moving_target=committed").set("actor.dummy.velocity=[-100,0,0]");
    assert!(charging.run().at(0.45, HERO).position.x < 100.0);
    let unkept = charging.style("keep_distance=false").run();
    assert_near(unkept.at(0.45, HERO).position.x, 340.0 - 218.0, 1e-6);
}

#[test]
fn chase_arrives_too() {
    for played in strafing().style("moving_target=chase").at_every_rate() {
        assert_near(played.gap_at_swing(), 150.0, 0.2);
    }
}

#[test]
fn the_aim_follows_the_windows_overrides_and_else_the_style() {
    let (stands, heading) = (400.0 * 7.0 / 60.0, 180.0);
    let chase = strafing().style("moving_target=chase");
    let half = strafing().style("lead_strength=0.5");
    let committed = chase.clone().window("moving_target_override=committed");
    for (duel, y) in [
        (strafing(), heading),
        (chase.clone(), stands),
        (half.clone(), (stands + heading) / 2.0),
        (half.clone().window("lead_strength_override=0"), stands),
        (half.window("lead_strength_override=-1"), (stands + heading) / 2.0),
        (committed.clone(), 40.0),
        (committed.clone().window("override_moving_target=true"), 40.0),
        (committed.window("override_moving_target=false"), stands),
        (chase.window("override_moving_target=true"), heading),
    ] {
        assert_near(first_aim(&duel), y, 1e-6);
    }
}

#[test]
fn a_late_target_is_steered_at_from_where_the_body_stands() {
    for kind in ["approach", "skew_warp"] {
        let late = duel().wind_up(kind).set("actor.hero.target_delay=0.25");
        late.always_ends_at(132.0, 0.0);
        let played = late.run();
        assert_eq!([0.2, 0.3].map(|at| played.at(at, HERO).steering_target), [None, Some(DUMMY)]);
        assert_near(played.at(0.25, HERO).position.x, 0.0, 1e-6);
        assert_near(played.at(0.35, HERO).position.x, 66.0, 1e-6);
    }
    duel().set("actor.hero.target_delay=0.5").always_ends_at(0.0, 0.0);
}

#[test]
fn a_late_target_takes_over_from_the_step_unless_it_is_out_of_reach() {
    let late = duel().wind_up("approach_or_move").set("actor.hero.target_delay=0.275");
    // Half the step of 50, and from there straight at a dummy 400 to the right.
    late.clone().dummy_at(25.0, 400.0).always_ends_at(25.0, 182.0);
    late.dummy_at(25.0, 900.0).always_ends_at(50.0, 0.0);
}

#[test]
fn a_glide_follows_a_target_that_leaves_its_range_and_a_warp_does_not() {
    // The gap is 142 as the window opens, and 177 as it closes.
    let leaving = duel().dummy_at(200.0, 0.0).set("actor.dummy.velocity=[100,0,0]");
    leaving.always_ends_at(27.0, 0.0);
    leaving.wind_up("skew_warp").always_ends_at(0.0, 0.0);
}

#[test]
fn a_target_that_dies_stays_pinned() {
    duel().input(0.05, "dummy", "die = true").always_ends_at(132.0, 0.0);
}
