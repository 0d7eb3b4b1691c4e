//! The three steering modes, and the controls that work without them.

use crate::duel::{DUMMY, Duel, SWING, assert_near, duel};
use footwork_sim::attack::{AttackDecision, AttackFacing, PickedBy, Steering};
use footwork_sim::math::facing;

/// A lunge with a lock on an enemy off to the side, and another enemy in its path.
fn crossroads(kind: &str) -> Duel {
    duel().wind_up(kind).lunge().dummy_at(300.0, 400.0).input(0.0, "hero", "lock = 'dummy'")
}

fn pick(duel: &Duel) -> Option<(usize, PickedBy)> {
    duel.run().decisions().into_iter().find_map(|decision| match decision {
        AttackDecision::TargetPicked { target, by, .. } => Some((target, by)),
        _ => None,
    })
}

#[test]
fn off_plays_its_own_travel_where_it_was_aimed() {
    for kind in ["approach", "approach_or_move", "skew_warp", "gap_closer_warp"] {
        let off = duel().wind_up(kind).lunge().style("steering=off").dummy_at(350.0, 200.0);
        off.always_ends_at(160.0, 0.0);
        assert_eq!(off.run().end().yaw, 0.0);
        off.set("actor.hero.yaw=-90").always_ends_at(0.0, -160.0);
    }
}

#[test]
fn toward_target_turns_and_lands_the_stop_distance_short() {
    for played in crossroads("skew_warp").at_every_rate() {
        played.ends_at(0.6 * 282.0, 0.8 * 282.0);
        assert_near(played.end().yaw, 4.0_f64.atan2(3.0).to_degrees(), 1e-6);
    }
}

#[test]
fn distance_only_goes_as_animated_and_stops_short_of_the_enemy_in_its_path() {
    for kind in ["approach", "approach_or_move", "skew_warp", "engine_skew_warp"] {
        let straight = crossroads(kind).style("steering=distance_only");
        straight.always_ends_at(160.0, 0.0);
        for played in straight.enemy("other", 320.0, 0.0).at_every_rate() {
            played.ends_at(102.0, 0.0);
            assert_eq!(played.end().yaw, 0.0);
        }
    }
}

#[test]
fn steering_off_still_snaps_to_the_aim_and_keeps_its_distance() {
    let off = duel().lunge().style("steering=off").style("attack_facing=aim");
    for degrees in [0.0, 70.0, -155.0] {
        let end = facing(degrees) * 82.0;
        let aimed = off.clone().input(0.0, "hero", &format!("aim = {degrees:?}"));
        aimed.dummy_toward(degrees, 300.0).always_ends_at(end.x, end.y);
    }
}

#[test]
fn steering_works_without_a_snap_or_keep_distance() {
    duel().style("keep_distance=false").dummy_at(0.0, -350.0).always_ends_at(0.0, -132.0);
}

#[test]
fn distance_only_takes_the_first_living_enemy_on_its_line_and_else_the_soft_target() {
    let aside = duel().style("steering=distance_only").dummy_at(150.0, 100.0);
    assert_eq!(pick(&aside), Some((DUMMY, PickedBy::Score)));
    let row = aside.enemy("far", 900.0, 0.0).enemy("near", 700.0, 60.0);
    assert_eq!(pick(&row), Some((3, PickedBy::FacingLine)));
    assert_eq!(
        pick(&row.clone().set("actor.near.targetable=false")),
        Some((2, PickedBy::FacingLine))
    );
    let row = row.input(0.0, "near", "die = true");
    assert_eq!(pick(&row), Some((2, PickedBy::FacingLine)));
    assert_eq!(pick(&row.input(0.0, "far", "die = true")), Some((DUMMY, PickedBy::Score)));
}

#[test]
fn the_facing_line_is_the_one_after_the_snap() {
    let aimed = duel()
        .style("steering=distance_only")
        .style("attack_facing=aim")
        .enemy("other", 0.0, 900.0)
        .input(0.0, "hero", "aim = 90");
    assert_eq!(pick(&aimed), Some((2, PickedBy::FacingLine)));
}

#[test]
fn an_attack_outside_the_action_graph_only_keeps_its_distance() {
    let ability = duel()
        .set("move.slash.from_action_graph=false")
        .set("move.slash.stop_distance=25")
        .style("attack_facing=aim")
        .style("make_room_seconds=0.15")
        .input(0.0, "hero", "aim = 40");
    let played = ability.run();
    played.ends_at(0.0, 0.0);
    assert_eq!((played.end().yaw, pick(&ability)), (0.0, None));
    ability.clone().dummy_at(108.0, 0.0).always_ends_at(0.0, 0.0);
    ability.lunge().always_ends_at(132.0, 0.0);
}

#[test]
fn a_section_with_only_a_melee_window_turns_and_keeps_its_distance_but_steers_at_no_one() {
    let plain = duel()
        .windows(&[SWING])
        .lunge()
        .style("attack_facing=aim")
        .dummy_at(0.0, 300.0)
        .input(0.0, "hero", "aim = 90");
    plain.always_ends_at(0.0, 82.0);
    assert_eq!(pick(&plain), None);
}

#[test]
fn the_built_in_styles_steer_and_make_room_as_the_demo_does() {
    let scenario = duel().scenario().unwrap();
    let styles = &scenario.model.settings.combat.styles;
    for (name, steering, seconds) in [
        ("freeflow", Steering::TowardTarget, 0.15),
        ("over_shoulder", Steering::DistanceOnly, 0.15),
        ("soulslike", Steering::Off, 0.0),
    ] {
        assert_eq!((styles[name].steering, styles[name].make_room_seconds), (steering, seconds));
    }
    assert_eq!(styles["over_shoulder"].attack_facing, AttackFacing::Aim);
}
