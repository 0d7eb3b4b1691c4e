//! Keep Distance.

use crate::duel::{Duel, HERO, SWING, assert_near, duel};
use footwork_sim::attack::{AttackDecision, Cut};

/// 160 cm of unsteered root motion at a dummy that leaves room for 82.
fn lunging() -> Duel {
    duel().style("steering=off").lunge().dummy_at(300.0, 0.0)
}

#[test]
fn root_motion_stops_on_the_ring_and_the_animation_plays_on() {
    for (side, radius) in [(0.0, 34.0), (50.0, 34.0), (-67.0, 34.0), (90.0, 60.0)] {
        let ring: f64 = 150.0 + 34.0 + radius;
        let duel = lunging().dummy_at(300.0, side).set(format!("actor.dummy.radius={radius}"));
        duel.always_ends_at(300.0 - (ring * ring - side * side).sqrt(), 0.0);
    }
    let played = lunging().run();
    assert_near(played.at(1.0, HERO).montage_time.unwrap(), 1.0, 1e-9);
    assert!(played.decisions().iter().any(|decision| matches!(decision,
        AttackDecision::Travel { cuts, .. } if matches!(cuts[..], [Cut::KeepDistance { enemy: 1, .. }]))));
    lunging().style("keep_distance=false").always_ends_at(160.0, 0.0);
}

#[test]
fn a_glide_or_a_warp_stops_short_of_another_enemy_in_its_path() {
    for kind in ["approach", "skew_warp", "gap_closer_warp", "engine_skew_warp"] {
        let guarded = duel().wind_up(kind).dummy_at(700.0, 0.0).enemy("guard", 400.0, 0.0);
        guarded.input(0.0, "hero", "lock = 'dummy'").always_ends_at(182.0, 0.0);
    }
}

#[test]
fn a_move_toward_a_close_enemy_holds_and_one_away_or_past_goes_through() {
    let close = lunging().dummy_at(108.0, 0.0);
    close.always_ends_at(0.0, 0.0);
    close.clone().root_motion(0.1, 0.45, [-160.0, 0.0]).always_ends_at(-160.0, 0.0);
    close.root_motion(0.1, 0.45, [0.0, 160.0]).always_ends_at(0.0, 160.0);
    lunging().dummy_at(100.0, 69.0).always_ends_at(160.0, 0.0);
}

#[test]
fn only_the_enemies_that_the_scan_finds_and_that_block_count() {
    for ignored in [
        lunging().set("actor.dummy.team=0"),
        lunging().set("actor.dummy.targetable=false"),
        lunging().set("actor.dummy.blocks_characters=false"),
        lunging().set("actor.hero.targeting=false"),
        lunging().style("scan_radius=100"),
        lunging().input(0.0, "dummy", "die = true"),
    ] {
        ignored.always_ends_at(160.0, 0.0);
    }
}

#[test]
fn target_teams_decides_who_counts_and_who_is_taken() {
    lunging().style("target_teams=[2]").always_ends_at(160.0, 0.0);
    lunging().style("target_teams=[2,1]").always_ends_at(82.0, 0.0);
    lunging().style("target_teams=[0]").set("actor.dummy.team=0").always_ends_at(82.0, 0.0);
    let third = duel().enemy("other", 0.0, 400.0).set("actor.other.team=2");
    third.style("target_teams=[2]").always_ends_at(0.0, 182.0);
}

#[test]
fn only_an_attack_montage_stops() {
    for (kind, keys, stops) in [
        ("melee_trace", "", true),
        ("approach", "", true),
        ("approach_or_move", "", true),
        ("skew_warp", "", true),
        ("skew_warp", "warp_target_name='Other'", true),
        ("gap_closer_warp", "", true),
        ("approach", "approach_target_name='Other'", false),
        ("engine_skew_warp", "", false),
    ] {
        let end = lunging().windows(&[(kind, 0.8, 0.9, keys)]).run().end().position.x;
        assert_eq!(end.round(), if stops { 82.0 } else { 160.0 }, "{kind} {keys}");
    }
    lunging().windows(&[]).always_ends_at(160.0, 0.0);
}

#[test]
fn a_killing_blows_follow_through_does_not_run_into_the_limp_body() {
    let kill = duel().root_motion(0.5, 0.7, [160.0, 0.0]).input(0.55, "dummy", "die = true");
    kill.always_ends_at(132.0, 0.0);
    kill.style("keep_distance=false").always_ends_at(292.0, 0.0);
}

#[test]
fn a_windows_stop_distance_counts_only_while_it_plays_and_a_larger_one_holds() {
    let through = lunging().root_motion(0.0, 1.0, [300.0, 0.0]);
    // Held at 82 from 0.27 s, and free for the 0.2 s of the window.
    let brief = through.windows(&[("approach", 0.5, 0.7, "stop_distance_override=0"), SWING]);
    brief.always_ends_at(82.0 + 60.0, 0.0);
    brief.set("move.slash.stop_distance=100").always_ends_at(132.0, 0.0);
}

#[test]
fn the_hold_lets_go_as_the_enemy_backs_away() {
    let played = lunging().dummy_at(218.0, 0.0).set("actor.dummy.velocity=[100,0,0]");
    played.always_ends_at(45.0, 0.0);
}
