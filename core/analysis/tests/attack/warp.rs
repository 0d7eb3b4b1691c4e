//! Root motion, and the warps that bend it.

use crate::duel::{Duel, HERO, assert_near, duel};
use footwork_sim::attack::{Idle, Plan};
use footwork_sim::math::{facing, turn_between};

/// Keep Distance is off, so that the warp alone decides where the body lands.
fn warping(kind: &str) -> Duel {
    duel().wind_up(kind).lunge().style("keep_distance=false")
}

fn dashing() -> Duel {
    warping("gap_closer_warp").style("steering=distance_only")
}

#[test]
fn both_warps_land_the_stop_distance_short_and_facing_the_target() {
    for kind in ["skew_warp", "gap_closer_warp"] {
        for (degrees, distance) in [(0.0, 250.0), (40.0, 600.0), (-135.0, 400.0), (180.0, 1000.0)] {
            for played in warping(kind).dummy_toward(degrees, distance).at_every_rate() {
                let end = facing(degrees) * (distance - 218.0);
                played.ends_at(end.x, end.y);
                assert_near(turn_between(played.end().yaw, degrees), 0.0, 1e-6);
            }
        }
        warping(kind).window("stop_distance_override=30").always_ends_at(252.0, 0.0);
        warping(kind).sword(75.0).always_ends_at(207.0, 0.0);
    }
}

#[test]
fn a_warp_keeps_the_pace_of_the_animation_and_spreads_evenly_where_there_is_none() {
    let late = warping("skew_warp").root_motion(0.25, 0.45, [50.0, 0.0]).run();
    assert_near(late.at(0.25, HERO).position.x, 0.0, 1e-6);
    assert_near(late.at(0.35, HERO).position.x, 66.0, 1e-6);
    let on_the_spot = duel().wind_up("skew_warp");
    assert_near(on_the_spot.run().at(0.2, HERO).position.x, 132.0 * 0.1 / 0.35, 1e-6);
    on_the_spot.always_ends_at(132.0, 0.0);
}

#[test]
fn a_warp_keeps_an_authored_spin_and_still_ends_facing_the_target() {
    let keys = "[{at=0.1,offset=[0,0,0]},{at=0.45,offset=[160,0,0],yaw=360}]";
    let spin = warping("skew_warp").set(format!("montage.slash.root_motion={keys}"));
    assert_near(spin.run().at(0.2, HERO).yaw, 360.0 * 0.1 / 0.35, 1e-6);
    for played in spin.at_every_rate() {
        played.ends_at(132.0, 0.0);
        assert_near(played.end().yaw, 0.0, 1e-6);
    }
}

#[test]
fn a_warp_that_starts_inside_the_stop_distance_only_turns() {
    for played in warping("skew_warp").dummy_toward(60.0, 150.0).at_every_rate() {
        played.ends_at(0.0, 0.0);
        assert_near(played.end().yaw, 60.0, 1e-6);
    }
}

#[test]
fn a_warp_follows_a_moving_target() {
    for played in warping("skew_warp").set("actor.dummy.velocity=[100,300,0]").at_every_rate() {
        assert_near(played.gap_at_swing(), 150.0, 1e-6);
    }
}

#[test]
fn a_warp_with_the_wrong_name_or_no_component_or_no_target_plays_its_own_travel() {
    let aside = warping("skew_warp").dummy_at(400.0, 300.0);
    let mismatch = Idle::NameMismatch { window: "Target".into(), component: "UPCTarget".into() };
    for (duel, reason) in [
        (aside.clone().window("warp_target_name=Target"), mismatch),
        (aside.clone().set("actor.hero.motion_warping=false"), Idle::NoMotionWarping),
        (aside.clone().set("actor.dummy.team=0"), Idle::NoTarget),
    ] {
        duel.always_ends_at(160.0, 0.0);
        assert_eq!(duel.run().plans(), [Plan::Idle { reason }]);
    }
    let renamed = aside.window("warp_target_name=Foe").style("warp_target_name=Foe");
    renamed.always_ends_at(0.8 * 282.0, 0.6 * 282.0);
}

#[test]
fn the_engines_warp_goes_for_the_targets_centre_unless_keep_distance_holds_it() {
    let engine = warping("engine_skew_warp");
    engine.always_ends_at(282.0, 0.0);
    engine.clone().set("actor.dummy.blocks_characters=false").always_ends_at(350.0, 0.0);
    engine.style("keep_distance=true").always_ends_at(132.0, 0.0);
}

#[test]
fn the_engines_warp_spins_once_it_is_through_the_target() {
    let played = warping("engine_skew_warp")
        .root_motion(0.1, 0.3, [160.0, 0.0])
        .set("actor.dummy.blocks_characters=false")
        .set("actor.dummy.velocity=[-50,0,0]")
        .run();
    assert_near(played.end().yaw.abs(), 180.0, 1e-6);
}

#[test]
fn a_dash_lands_in_front_of_the_first_enemy_on_its_line_without_turning() {
    let landing = 600.0 - (218.0_f64 * 218.0 - 40.0 * 40.0).sqrt();
    for played in dashing().dummy_at(600.0, 40.0).enemy("far", 900.0, 0.0).at_every_rate() {
        played.ends_at(landing, 0.0);
        assert_eq!(played.end().yaw, 0.0);
    }
    let kept = dashing().style("keep_distance=true");
    kept.dummy_at(40.0, -600.0).set("actor.hero.yaw=-90").always_ends_at(0.0, -landing);
    dashing().dummy_at(250.0, 0.0).always_ends_at(32.0, 0.0);
    dashing().dummy_at(150.0, 0.0).always_ends_at(0.0, 0.0);
}

#[test]
fn a_dash_with_nobody_on_its_line_plays_its_own_travel() {
    for (x, y) in [(600.0, 200.0), (100.0, -69.0), (-100.0, 0.0)] {
        let clear = dashing().style("keep_distance=true").dummy_at(x, y);
        clear.always_ends_at(160.0, 0.0);
        assert_eq!(clear.run().plans(), [Plan::Idle { reason: Idle::NoEnemyOnLine }]);
    }
}

#[test]
fn an_approach_window_on_root_motion_adds_only_the_shortfall() {
    let far = warping("approach").dummy_at(500.0, 0.0);
    far.always_ends_at(282.0, 0.0);
    assert!(matches!(far.run().plans()[..], [Plan::Glide { distance, .. }] if distance == 122.0));
    // Fixed Speed limits what is added, and the swing's own travel is never taken back.
    let slow = far.style("speed_limit=fixed_speed").style("max_approach_speed=100");
    slow.always_ends_at(160.0 + 35.0, 0.0);
    warping("approach").always_ends_at(160.0, 0.0);
}

#[test]
fn a_glide_leaves_height_to_gravity() {
    for played in duel().dummy_on_ledge(500.0, 120.0).at_every_rate() {
        played.ends_at(282.0, 0.0);
        assert_near(played.peak(), 0.0, 0.2);
    }
    let falling = duel().set("actor.hero.position=[0,0,400]").run();
    assert_near(falling.at(0.4, HERO).position.z, 400.0 - 490.0 * 0.16, 0.01);
    falling.ends_at(132.0, 0.0);
}

#[test]
fn root_motion_leaps_and_comes_down_again() {
    let keys = "[{at=0.1,offset=[0,0,0]},{at=0.3,offset=[80,0,100]},{at=0.45,offset=[160,0,0]}]";
    for (kind, x) in [("melee_trace", 160.0), ("skew_warp", 382.0)] {
        let leap =
            warping(kind).dummy_at(600.0, 0.0).set(format!("montage.slash.root_motion={keys}"));
        assert_near(leap.run().peak(), 100.0, 0.2);
        for played in leap.at_every_rate() {
            played.ends_at(x, 0.0);
            assert!(played.end().grounded && played.end().position.z < 0.2);
        }
    }
}

#[test]
fn a_warp_leaps_to_a_higher_target_and_then_falls() {
    let played = warping("skew_warp").dummy_on_ledge(500.0, 120.0).run();
    assert_near(played.at(0.45, HERO).position.z, 120.0, 0.2);
    played.ends_at(282.0, 0.0);
    assert!(played.end().grounded && played.end().position.z < 0.2);
}

#[test]
fn a_warp_lands_on_its_targets_ledge_if_the_animations_arc_clears_the_edge() {
    let ledge = warping("skew_warp")
        .set("level.box=[{center=[550,0,60],size=[500,400,120]}]")
        .set("actor.dummy.position=[700,0,120]");
    let arc = "[{at=0.1,offset=[0,0,0]},{at=0.3,offset=[80,0,100]},{at=0.45,offset=[160,0,0]}]";
    for played in ledge.set(format!("montage.slash.root_motion={arc}")).at_every_rate() {
        played.ends_at(482.0, 0.0);
        assert!(played.end().grounded);
        assert_near(played.end().position.z, 120.0, 0.2);
    }
}

#[test]
fn a_leap_that_is_cut_short_falls() {
    let played = duel()
        .set("montage.slash.root_motion=[{at=0.2,offset=[0,0,100]},{at=1,offset=[0,0,0]}]")
        .input(0.2, "hero", "die = true")
        .run();
    assert_near(played.at(0.4, HERO).position.z, 100.0 - 490.0 * 0.04, 0.2);
}

#[test]
fn root_motion_follows_the_facing_and_its_own_turn() {
    let keys =
        "[{at=0.2,offset=[100,0,0]},{at=0.3,offset=[100,0,0],yaw=90},{at=0.5,offset=[100,50,0]}]";
    let corner = duel().windows(&[]).set(format!("montage.slash.root_motion={keys}"));
    for played in corner.set("actor.hero.yaw=-90").at_every_rate() {
        played.ends_at(50.0, -100.0);
        assert_near(played.end().yaw, 0.0, 1e-6);
    }
}

#[test]
fn a_window_that_turns_a_root_motion_swing_still_lands_at_the_stop_distance() {
    for degrees in [45.0, 120.0, 180.0] {
        for played in warping("approach").dummy_toward(degrees, 600.0).at_every_rate() {
            assert_near(played.gap_at_swing(), 150.0, 1e-6);
        }
    }
}

#[test]
fn a_dash_follows_an_enemy_along_its_line() {
    let retreating = dashing().dummy_at(600.0, 0.0).set("actor.dummy.velocity=[200,0,0]");
    retreating.always_ends_at(690.0 - 218.0, 0.0);
}

#[test]
fn a_window_lets_a_swing_draw_back_as_far_as_the_stop_distance() {
    let drawing_back = warping("approach").root_motion(0.1, 0.45, [-50.0, 0.0]);
    drawing_back.clone().dummy_at(108.0, 0.0).always_ends_at(-50.0, 0.0);
    drawing_back.dummy_at(198.0, 0.0).always_ends_at(-20.0, 0.0);
}

#[test]
fn a_warp_stops_following_once_the_root_has_stopped() {
    // The root rests from 0.3 s, when the target is at 350 + 400 × 0.3.
    let early = warping("skew_warp").root_motion(0.1, 0.3, [160.0, 0.0]);
    early.set("actor.dummy.velocity=[400,0,0]").run().ends_at(470.0 - 218.0, 0.0);
}

#[test]
fn a_swing_that_overshoots_its_end_is_scaled_with_no_clamp() {
    // It goes three times as far as it ends, and ends at 132.
    let keys = "[{at=0.1,offset=[0,0,0]},{at=0.3,offset=[30,0,0]},{at=0.45,offset=[10,0,0]}]";
    let swing = warping("skew_warp").set(format!("montage.slash.root_motion={keys}"));
    let played = swing.set("actor.dummy.blocks_characters=false").set("tick_rate=20").run();
    assert_near(played.at(0.15, HERO).position.x, 132.0 * 0.75, 1e-6);
}

#[test]
fn the_engines_warp_brings_its_warp_point_to_the_target_and_ignores_height_unless_told() {
    let engine = warping("engine_skew_warp").window("warp_point=[150,0,0]");
    engine.clone().dummy_at(300.0, 400.0).always_ends_at(0.6 * 350.0, 0.8 * 350.0);
    let high = engine.dummy_on_ledge(500.0, 120.0);
    assert_near(high.run().peak(), 0.0, 0.2);
    assert_near(high.window("ignore_z_axis=false").run().peak(), 120.0, 0.2);
}
