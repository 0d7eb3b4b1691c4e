//! Make Room.

use crate::duel::{DUMMY, Duel, HERO, assert_near, duel};
use footwork_sim::math::facing;

/// The gap is 40, which is 110 inside the stop distance.
fn crowded() -> Duel {
    duel().dummy_at(108.0, 0.0).style("make_room_seconds=0.15")
}

#[test]
fn an_attack_that_starts_too_close_holds_unless_it_makes_room() {
    duel().dummy_at(108.0, 0.0).always_ends_at(0.0, 0.0);
    crowded().always_ends_at(-110.0, 0.0);
    crowded().dummy_at(218.0, 0.0).always_ends_at(0.0, 0.0);
    crowded().sword(75.0).always_ends_at(-35.0, 0.0);
    let played = crowded().run();
    assert_near(played.at(0.05, HERO).position.x, -110.0 / 3.0, 1e-6);
    assert_near(played.at(0.15, HERO).position.x, -110.0, 1e-6);
    assert_eq!(played.at(1.5, DUMMY).position, played.at(0.0, DUMMY).position);
}

#[test]
fn the_step_is_directly_away_from_the_target_and_keeps_the_facing() {
    for degrees in [35.0, -90.0, 180.0] {
        let aside = crowded().dummy_toward(degrees, 108.0).window("mode=move_only");
        let end = facing(degrees) * -110.0;
        aside.always_ends_at(end.x, end.y);
        assert_eq!(aside.run().end().yaw, 0.0);
    }
}

#[test]
fn keep_distance_holds_the_swing_where_the_step_ended() {
    crowded().lunge().always_ends_at(-110.0, 0.0);
    crowded().lunge().wind_up("skew_warp").always_ends_at(-110.0, 0.0);
    crowded().lunge().style("steering=off").always_ends_at(-110.0, 0.0);
}

#[test]
fn a_wall_or_a_body_behind_cuts_the_step_short() {
    crowded().set("level.box=[{center=[-94,0,100],size=[20,400,200]}]").always_ends_at(-50.0, 0.0);
    let friend = crowded().set("actor.friend={position=[-118,0,0]}");
    friend.always_ends_at(-50.0, 0.0);
    // It stops at a glancing touch too, and does not slide off its line.
    let glancing = crowded().set("actor.friend={position=[-118,32,0]}");
    glancing.always_ends_at(-58.0, 0.0);
}

#[test]
fn a_moves_own_seconds_take_over_from_the_styles() {
    crowded().set("move.slash.make_room_seconds=0").always_ends_at(0.0, 0.0);
    crowded().set("move.slash.make_room_seconds=-1").always_ends_at(-110.0, 0.0);
    let own = duel().dummy_at(108.0, 0.0).set("move.slash.make_room_seconds=0.4");
    assert_near(own.run().at(0.2, HERO).position.x, -55.0, 1e-6);
    own.always_ends_at(-110.0, 0.0);
}

#[test]
fn the_enemy_is_the_target_under_toward_target_and_else_the_deepest_on_the_facing_line() {
    let ringed = crowded()
        .dummy_at(200.0, 0.0)
        .enemy("deep", 120.0, 50.0)
        .enemy("beside", 0.0, 80.0)
        .input(0.0, "hero", "lock = 'dummy'");
    ringed.always_ends_at(-18.0, 0.0);
    for steering in ["steering=distance_only", "steering=off"] {
        let unsteered = ringed.clone().style(steering);
        unsteered.always_ends_at(-88.0 * 12.0 / 13.0, -88.0 * 5.0 / 13.0);
        unsteered.set("actor.deep.targetable=false").always_ends_at(-18.0, 0.0);
        crowded().style(steering).dummy_at(0.0, 108.0).always_ends_at(0.0, 0.0);
    }
}

#[test]
fn the_line_is_the_one_after_the_snap() {
    let aimed = crowded().style("steering=off").style("attack_facing=aim").dummy_at(0.0, 108.0);
    aimed.input(0.0, "hero", "aim = 90").always_ends_at(0.0, -110.0);
}

#[test]
fn a_dodge_makes_no_room() {
    crowded().windows(&[]).always_ends_at(0.0, 0.0);
}

#[test]
fn two_bodies_at_one_point_part_along_the_facing() {
    crowded().dummy_at(0.0, 0.0).always_ends_at(-218.0, 0.0);
}

#[test]
fn the_step_is_to_the_stop_distance_in_force_as_the_attack_starts() {
    let closer = crowded().window("stop_distance_override=100");
    closer.clone().window("start=0").always_ends_at(-60.0, 0.0);
    // A later window glides in again from the style's distance.
    let later = closer.window("start=0.2");
    assert_near(later.run().at(0.2, HERO).position.x, -110.0, 1e-6);
    later.always_ends_at(-60.0, 0.0);
}

#[test]
fn a_step_back_in_the_air_leaves_the_fall_as_it_was() {
    let falling = crowded().set("actor.hero.position=[0,0,400]");
    assert_near(falling.run().at(0.4, HERO).position.z, 400.0 - 490.0 * 0.16, 0.01);
    falling.always_ends_at(-110.0, 0.0);
}

#[test]
fn the_step_comes_first_even_without_keep_distance() {
    let unkept = crowded().style("keep_distance=false").root_motion(0.2, 0.4, [100.0, 0.0]);
    assert_near(unkept.run().at(0.15, HERO).position.x, -110.0, 1e-6);
    unkept.always_ends_at(-10.0, 0.0);
}
