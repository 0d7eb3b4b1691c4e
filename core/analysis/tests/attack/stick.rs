//! The stick during an attack, and the movement input that a glide reports.

use crate::duel::{Duel, HERO, assert_near, duel};

/// The stick goes right as the window opens. With no travel left, the window adds none of its own.
fn pushing() -> Duel {
    duel().style("stop_distance=400").input(0.1, "hero", "stick = [0, 1]")
}

/// How far a run goes in its first 0.2 s, at 2048 cm/s².
const RUN_UP: f64 = 1024.0 * 0.04;

#[test]
fn the_stick_adds_to_a_glide() {
    let played = duel().input(0.1, "hero", "stick = [0, 1]").run();
    let midway = played.at(0.3, HERO).position;
    assert!(midway.x > 70.0 && (RUN_UP / 2.0..=RUN_UP).contains(&midway.y), "{midway}");
}

#[test]
fn block_movement_input_follows_the_windows_override_and_else_the_style() {
    let blocked = pushing().style("block_movement_input=true");
    let own = pushing().window("block_movement_input_override=true");
    for (duel, y) in [
        (pushing(), RUN_UP),
        (blocked.clone(), 0.0),
        (blocked.clone().window("block_movement_input_override=false"), RUN_UP),
        (blocked.clone().window("override_block_movement_input=true"), RUN_UP),
        (own.clone(), 0.0),
        (own.window("override_block_movement_input=false"), RUN_UP),
    ] {
        assert_near(duel.run().at(0.3, HERO).position.y, y, 1e-6);
    }
    assert_near(blocked.run().at(0.65, HERO).position.y, RUN_UP, 1e-6);
}

#[test]
fn root_motion_overrides_the_stick() {
    let played = pushing().lunge().dummy_at(2000.0, 0.0).run();
    let end = played.at(1.2, HERO);
    assert_near(end.position.truncate().distance([160.0, 0.0].into()), 0.0, 1e-6);
    assert_near(end.yaw, 0.0, 1e-9);
}

#[test]
fn keep_distance_holds_the_sticks_travel_until_the_attack_ends() {
    for played in duel().input(0.0, "hero", "stick = [1, 0]").at_every_rate() {
        assert_near(played.at(1.15, HERO).position.x, 132.0, 1e-6);
        assert!(played.end().position.x > 200.0);
    }
}

#[test]
fn a_glide_reports_its_direction_as_movement_input_and_moves_no_further_for_it() {
    let aside = duel().dummy_at(0.0, -350.0);
    let inputs = |duel: &Duel| {
        let played = duel.run();
        played.ends_at(0.0, -132.0);
        [0.05, 0.3, 0.6].map(|at| played.at(at, HERO).movement_input.round().to_array())
    };
    assert_eq!(inputs(&aside), [[0.0, 0.0], [0.0, -1.0], [0.0, 0.0]]);
    assert_eq!(inputs(&aside.style("report_glide_as_movement_input=false")), [[0.0; 2]; 3]);
}
