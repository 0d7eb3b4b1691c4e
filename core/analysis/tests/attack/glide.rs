//! The Approach Window.

use crate::duel::{DUMMY, HERO, assert_near, duel};
use footwork_sim::attack::StopSource;
use footwork_sim::math::turn_between;

#[test]
fn the_glide_travels_132_at_any_tick_rate_and_does_not_drift_afterwards() {
    for played in duel().at_every_rate() {
        assert_near(played.gap_at_swing(), 150.0, 1e-6);
        assert_near(played.outcome().travelled, 132.0, 1e-6);
        played.ends_at(132.0, 0.0);
        assert!(played.outcome().hit && played.faults().is_empty());
    }
}

#[test]
fn the_gap_is_measured_between_the_capsules_at_any_angle_and_size() {
    for (degrees, radius) in [(0.0, 20.0), (57.0, 60.0), (-130.0, 45.5)] {
        let played =
            duel().dummy_toward(degrees, 500.0).set(format!("actor.dummy.radius={radius}")).run();
        assert_near(played.end().position.length(), 500.0 - 34.0 - radius - 150.0, 1e-6);
    }
}

#[test]
fn fixed_speed_lands_short_of_a_far_target() {
    for played in duel().dummy_at(700.0, 0.0).style("speed_limit=fixed_speed").at_every_rate() {
        played.ends_at(210.0, 0.0);
        assert_near(played.gap_at_swing(), 422.0, 1e-6);
        assert_eq!(played.faults(), [("lands_short", "speed_limit")]);
    }
}

#[test]
fn fixed_speed_arrives_early_at_a_near_one() {
    let played = duel().style("speed_limit=fixed_speed").run();
    assert_near(played.at(0.2, HERO).position.x, 60.0, 1e-6);
    assert_near(played.at(0.34, HERO).position.x, 132.0, 1e-6);
    played.ends_at(132.0, 0.0);
}

#[test]
fn the_characters_max_speed_is_that_of_its_gait() {
    let limited = duel().dummy_at(700.0, 0.0).style("speed_limit=characters_max_speed");
    limited.run().ends_at(500.0 * 0.35, 0.0);
    limited.input(0.0, "hero", "gait = 'walk'").run().ends_at(200.0 * 0.35, 0.0);
}

#[test]
fn a_target_beyond_max_approach_distance_gets_a_turn_and_no_glide() {
    let played = duel().dummy_toward(30.0, 800.0).run();
    played.ends_at(0.0, 0.0);
    // Each of the window's 21 steps closes 12 / 60 of the angle.
    assert_near(played.end().yaw, 30.0 * (1.0 - 0.8_f64.powi(21)), 1e-6);
    duel().dummy_at(750.0, 0.0).run().ends_at(532.0, 0.0);
    duel()
        .dummy_at(800.0, 0.0)
        .window("max_approach_distance_override=800")
        .run()
        .ends_at(582.0, 0.0);
}

#[test]
fn max_approach_distance_is_tested_once() {
    let played = duel().dummy_at(700.0, 0.0).set("actor.dummy.velocity=[300,0,0]").run();
    assert!(played.at(0.3, DUMMY).position.x > 750.0);
    assert_near(played.gap_at_swing(), 150.0, 1e-6);
}

#[test]
fn a_target_already_in_range_only_turns_the_body() {
    let played = duel().dummy_toward(40.0, 108.0).style("facing_interp_speed=0").run();
    played.ends_at(0.0, 0.0);
    assert_near(played.at(0.12, HERO).yaw, 40.0, 1e-9);
}

#[test]
fn face_only_turns_and_move_only_glides() {
    let aside = duel().dummy_at(0.0, 350.0);
    let faced = aside.clone().window("mode=face_only").run();
    faced.ends_at(0.0, 0.0);
    assert_near(faced.end().yaw, 90.0, 1.0);
    let moved = aside.window("mode=move_only").run();
    moved.ends_at(0.0, 132.0);
    assert_eq!(moved.end().yaw, 0.0);
}

#[test]
fn the_stop_distance_comes_from_the_move_then_the_window_then_the_weapon_then_the_style() {
    let sword = duel().sword(100.0);
    let window = sword.clone().window("stop_distance_override=0");
    let own = window.clone().set("move.slash.stop_distance=25");
    let passed_down =
        own.clone().set("move.slash.stop_distance=-1").window("stop_distance_override=-1");
    for (duel, source, gap) in [
        (duel(), StopSource::Style, 150.0),
        (sword, StopSource::Weapon, 100.0),
        (window, StopSource::Window, 0.0),
        (own, StopSource::Move, 25.0),
        (passed_down, StopSource::Weapon, 100.0),
    ] {
        for played in duel.at_every_rate() {
            assert_eq!(played.outcome().stop_distance, Some((source, gap)));
            assert_near(played.gap_at_swing(), gap, 0.06);
        }
    }
}

#[test]
fn of_overlapping_windows_the_later_counts_even_if_it_sets_nothing() {
    let played = duel()
        .set(
            "montage.slash.window=[{kind='approach',start=0.3,end=0.45},\
             {kind='approach',start=0.1,end=0.45,stop_distance_override=100}]",
        )
        .run();
    assert_eq!(
        [0.2, 0.4].map(|time| played.at(time, HERO).stop_distance),
        [Some(100.0), Some(150.0)]
    );
    played.ends_at(132.0, 0.0);
}

#[test]
fn a_target_straight_behind_gets_one_turn_that_never_changes_sign() {
    for degrees in [179.9, 180.0, -179.9] {
        for played in duel().dummy_toward(degrees, 350.0).at_every_rate() {
            let frames = played.frames();
            let yaws = frames.windows(2).map(|pair| [0, 1].map(|i| pair[i].actors[HERO].yaw));
            let turns: Vec<_> = yaws.map(|[from, to]| turn_between(from, to)).collect();
            let total: f64 = turns.iter().sum();
            assert!((170.0..=180.0 + 1e-9).contains(&total.abs()), "turned {total}");
            assert!(turns.iter().all(|turn| turn * total >= 0.0), "{degrees}: {turns:?}");
        }
    }
}

#[test]
fn two_bodies_at_one_point_give_no_nan() {
    let played = duel().dummy_at(0.0, 0.0).run();
    played.ends_at(0.0, 0.0);
    assert_eq!(played.end().yaw, 0.0);
    assert_near(played.gap_at_swing(), -68.0, 1e-9);
}

#[test]
fn steering_off_neither_turns_nor_glides() {
    let played = duel().dummy_at(350.0, 200.0).style("steering=off").run();
    played.ends_at(0.0, 0.0);
    assert_eq!((played.end().yaw, played.outcome().target), (0.0, None));
}

#[test]
fn a_hit_is_any_moment_within_reach_and_arc() {
    let still = duel().style("steering=off");
    let hits = |duel: crate::duel::Duel| {
        duel.at_every_rate().map(|played| played.outcome().hit).collect::<Vec<_>>()
    };
    assert_eq!(hits(still.clone().dummy_toward(59.0, 227.0)), [true; 6]);
    assert_eq!(hits(still.clone().dummy_toward(61.0, 227.0)), [false; 6]);
    assert_eq!(hits(still.clone().dummy_toward(0.0, 229.0)), [false; 6]);
    // At 40 m/s it is within reach for 20 ms, between two frames at 20 Hz.
    assert_eq!(
        hits(
            still
                .dummy_at(224.0, -2100.0)
                .set("actor.dummy.velocity=[0,4000,0]")
                .set("level.floor=20000")
        ),
        [true; 6]
    );
}
