//! Each symptom and cause, with its fix tried in a fresh run.

use crate::duel::{Duel, duel};
use footwork_analysis::words::assignments;

/// The worst finding is the expected one, and its fix mends the duel when set from the start.
#[track_caller]
fn assert_mended(duel: Duel, symptom: &str, cause: &str) {
    let finding = duel.run().findings().remove(0);
    assert_eq!((finding.symptom, finding.cause), (symptom, cause), "{}", finding.message);
    assert!(!finding.fix.is_empty(), "no fix for: {}", finding.message);
    let mended = assignments(&finding.fix).into_iter().fold(duel, Duel::set).run();
    assert!(mended.outcome().hit && mended.faults().is_empty(), "{:?}", finding.fix);
}

#[test]
fn a_turn_without_a_glide() {
    assert_mended(
        duel().dummy_toward(30.0, 800.0),
        "turn_without_glide",
        "beyond_max_approach_distance",
    );
    assert_mended(duel().window("mode=face_only"), "turn_without_glide", "face_only");
}

#[test]
fn a_stop_beyond_reach_names_its_source() {
    assert_mended(
        duel().set("move.slash.stop_distance=200"),
        "stops_too_far",
        "move_stop_distance",
    );
    assert_mended(
        duel().window("stop_distance_override=200"),
        "stops_too_far",
        "window_stop_distance",
    );
    assert_mended(duel().sword(200.0), "stops_too_far", "weapon_stop_distance");
    assert_mended(duel().style("stop_distance=200"), "stops_too_far", "style_stop_distance");
}

#[test]
fn a_glide_that_lands_short() {
    let far = duel().dummy_at(600.0, 0.0);
    assert_mended(far.clone().style("speed_limit=fixed_speed"), "lands_short", "speed_limit");
    assert_mended(
        far.clone().style("speed_limit=characters_max_speed"),
        "lands_short",
        "speed_limit",
    );
    assert_mended(far.window("end=1.1"), "lands_short", "window_ends_after_swing");
}

#[test]
fn a_wall_in_the_way_has_no_fix() {
    let walled = duel().set("level.box=[{center=[100,0,100],size=[20,400,200]}]").run();
    assert_eq!(walled.faults(), [("lands_short", "blocked")]);
    assert!(walled.findings()[0].fix.is_empty());
}

#[test]
fn a_target_that_outruns_the_glide_is_named() {
    let fleeing = duel().style("speed_limit=fixed_speed").set("actor.dummy.velocity=[450,0,0]");
    assert_eq!(fleeing.run().faults(), [("lands_short", "target_moved")]);
}

#[test]
fn one_fix_mends_two_faults_that_hide_each_other() {
    let both =
        duel().dummy_at(800.0, 0.0).style("speed_limit=fixed_speed").style("stop_distance=200");
    assert_mended(
        both.window("end=0.6").set("montage.slash.window.1.start=0.6"),
        "turn_without_glide",
        "beyond_max_approach_distance",
    );
}

#[test]
fn a_setting_alone_is_no_finding_and_nor_is_empty_air() {
    for sound in [
        duel().style("speed_limit=fixed_speed"),
        duel().dummy_at(200.0, 0.0).window("mode=face_only"),
        duel().dummy_at(200.0, 0.0).style("stop_distance=300"),
        duel().dummy_at(2000.0, 0.0),
        duel().dummy_at(800.0, 0.0).input(0.3, "dummy", "die = true"),
        duel().dummy_at(800.0, 0.0).input(0.5, "hero", "die = true"),
    ] {
        assert_eq!(sound.run().faults(), []);
    }
}
