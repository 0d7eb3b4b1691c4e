//! The chooser's columns, its result, and its refusals.

use crate::course::{Course, FACE, assert_near, hurdle, run_up};
use footwork_sim::traversal::{CheckInputs, Column, Verdict};
use glam::DVec3;

fn with_rows(rows: &str) -> Course {
    hurdle().set(format!("traversal.chooser.cmc=[{rows}]"))
}

#[test]
fn each_column_can_rule_a_row_out_and_the_first_match_wins() {
    let foot = hurdle().run().check().inputs.foot().key();
    let other_foot = format!("foot='{}'", if foot == "left" { "right" } else { "left" });
    let columns = [
        ("action='vault'", Column::Action),
        ("back_ledge=false", Column::BackLedge),
        ("back_floor=false", Column::BackFloor),
        ("min_height=101", Column::Height),
        ("max_height=100", Column::Height),
        ("min_depth=41", Column::Depth),
        ("max_depth=39", Column::Depth),
        ("min_drop=101", Column::Drop),
        ("max_drop=99", Column::Drop),
        ("min_distance=300", Column::Distance),
        ("max_distance=150", Column::Distance),
        ("mode='air'", Column::Mode),
        ("gait='walk'", Column::Gait),
        ("min_speed=501", Column::Speed),
        ("max_speed=499", Column::Speed),
        (&other_foot, Column::Foot),
    ];
    let rows: String =
        columns.iter().map(|(keys, _)| format!("{{montage='hurdle_walk',{keys}}},")).collect();
    let ran = with_rows(&format!(
        "{rows}{{montage='hurdle_run',foot='{foot}'}},{{montage='hurdle_stand'}}"
    ))
    .run();
    let expected: Vec<_> = columns.iter().map(|&(_, column)| Some(column)).chain([None]).collect();
    assert_eq!(ran.check().rows, expected);
    assert_eq!(&*ran.outcome().pick.unwrap().montage, "hurdle_run");
    assert!(ran.why().contains("3 hurdle_walk: height 100, needs 101"), "{}", ran.why());
}

fn pick(course: &Course, distance: f64, speed: f64, phase: f64) -> footwork_sim::traversal::Pick {
    let inputs = CheckInputs {
        feet: DVec3::X * (800.0 - distance),
        velocity: [speed, 0.0].into(),
        grounded: true,
        phase,
        ..CheckInputs::default()
    };
    match course.scenario().unwrap().model.check_traversal(0, inputs).unwrap().verdict {
        Verdict::Plays(pick) => pick,
        refused => panic!("{refused:?}"),
    }
}

#[test]
fn speed_bands_split_at_100_and_250() {
    for (speed, name) in [
        (99.0, "hurdle_stand"),
        (100.0, "hurdle_walk"),
        (249.0, "hurdle_walk"),
        (250.0, "hurdle_run"),
    ] {
        assert_eq!(&*pick(&hurdle(), 90.0, speed, 0.0).montage, name);
    }
}

#[test]
fn the_start_time_matches_the_distance_and_leans_toward_the_pose() {
    // `hurdle_run` starts 380 from its ledge and runs up at 500 cm/s.
    let as_animated = run_up().obstacle(85.0, 40.0, 300.0);
    let blind = as_animated.clone().set("traversal.pose_weight=0");
    assert_near(pick(&blind, 280.0, 500.0, 0.0).start_time, 0.2, 0.005);
    // 100 cm in, the clip is half a cycle on.
    let [behind, matched, ahead] =
        [0.25, 0.5, 0.75].map(|phase| pick(&as_animated, 280.0, 500.0, phase).start_time);
    assert_near(matched, 0.2, 0.005);
    assert!(behind < matched && matched < ahead);
}

#[test]
fn the_play_rate_shortens_the_move() {
    let seconds = |rate: f64| {
        let ran = with_rows(&format!("{{montage='hurdle_run',play_rate={rate}}}")).run();
        ran.samples().iter().filter(|sample| sample.montage.is_some()).count() as f64 / 60.0
    };
    assert_near(seconds(2.0), seconds(1.0) / 2.0, 0.02);
}

#[test]
fn is_mover_character_selects_the_table() {
    let mover = hurdle()
        .set("actor.hero.movement=mover")
        .set("traversal.chooser.mover=[{montage='hurdle_walk'}]");
    for key in ["traversal", "actor.hero"] {
        let ran = mover.clone().set(format!("{key}.is_mover_character=true")).run();
        assert_eq!(&*ran.outcome().pick.unwrap().montage, "hurdle_walk");
        assert!(ran.outcome().warp_error.unwrap() < 0.01);
    }
}

#[test]
fn a_row_with_an_empty_range_or_a_missing_montage_is_refused_by_name() {
    for (row, words) in [
        (
            "montage='hurdle_run',min_speed=250,max_speed=100",
            "cmc.0.max_speed: the row of `hurdle_run` can never match",
        ),
        ("montage='hurdle_run',max_height=0", "cmc.0.max_height: the row of `hurdle_run`"),
        (
            "montage='hurdle_rnu'",
            "cmc.0.montage: no montage is named `hurdle_rnu`; the nearest is `hurdle_run`",
        ),
        ("action='vault'", "cmc.0.montage: missing"),
        ("montage='hurdle_run',latest_start=9", "cmc.0.latest_start: 9 s is not before the end"),
    ] {
        let error = with_rows(&format!("{{{row}}}")).scenario().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn climbs_start_at_150_and_the_air_has_its_own_rows() {
    for (height, depth, grounded, name) in [
        (149.0, 200.0, true, "mantle_stand"),
        (150.0, 200.0, true, "climb_stand"),
        (49.0, 200.0, false, "catch_mantle_low"),
        (99.0, 200.0, false, "catch_mantle_middle"),
        (200.0, 200.0, false, "catch_mantle_high"),
        (90.0, 40.0, false, "catch_vault_high"),
    ] {
        let aloft = if grounded { 0.0 } else { 100.0 };
        let model = run_up().obstacle(aloft + height, depth, 300.0).scenario().unwrap().model;
        let inputs = CheckInputs {
            feet: DVec3::new(FACE - 50.0, 0.0, aloft),
            grounded,
            ..CheckInputs::default()
        };
        let verdict = model.check_traversal(0, inputs).unwrap().verdict;
        assert!(
            matches!(&verdict, Verdict::Plays(pick) if &*pick.montage == name),
            "{name}: {verdict:?}"
        );
    }
}

#[test]
fn a_row_that_tests_the_drop_decides_the_action() {
    let rows = "{montage='hurdle_run',action='hurdle',max_depth=59,min_drop=20}";
    for (drop, result) in [(30.0, "hurdle"), (15.0, "no_montage")] {
        assert_eq!(with_rows(rows).drop_at(FACE + 40.0, drop - 100.0).run().result(), result);
    }
}
