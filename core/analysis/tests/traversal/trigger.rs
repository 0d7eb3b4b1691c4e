//! The trace, the held jump, cover, first person, and the flight.

use crate::course::{FACE, assert_near, hurdle, run_up, still};
use footwork_analysis::{Level, attempts, log_lines};
use footwork_sim::traversal::{CheckInputs, Refusal, TraversalDecision};
use glam::DVec3;

#[test]
fn the_trace_grows_with_forward_speed_and_is_short_in_the_air() {
    let model = hurdle().scenario().unwrap().model;
    let way = |velocity: [f64; 2], grounded| {
        let inputs = CheckInputs { velocity: velocity.into(), grounded, ..CheckInputs::default() };
        let trace = model.check_traversal(0, inputs).unwrap().probes[0];
        (trace.to - trace.from, trace.capsule.radius, trace.from.z)
    };
    for (velocity, length) in
        [([0.0, 500.0], 75.0), ([-100.0, 0.0], 75.0), ([250.0, 0.0], 212.5), ([700.0, 0.0], 350.0)]
    {
        assert_eq!(way(velocity, true), (DVec3::X * length, 30.0, 28.0));
    }
    assert_eq!(way([500.0, 0.0], false), (DVec3::new(75.0, 0.0, 50.0), 34.0, 0.0));
}

#[test]
fn a_held_jump_jumps_once_retries_each_frame_and_is_one_attempt() {
    let ran = still()
        .obstacle(250.0, 200.0, 300.0)
        .input(0.0, "stick = [1, 0]")
        .input(0.9, "jump = true")
        .run();
    let (outcome, check) = (ran.outcome(), ran.check());
    assert_eq!((attempts(&ran.0).len(), ran.result(), check.inputs.grounded), (1, "mantle", false));
    assert!(outcome.height.unwrap() <= 200.0);
    assert_eq!(outcome.tries, outcome.try_frame.unwrap() - attempts(&ran.0)[0].start_frame + 1);
    assert_eq!(ran.decisions().iter().filter(|d| **d == TraversalDecision::Jumped).count(), 1);
    let lines = ran
        .0
        .frames(0..=usize::MAX)
        .flat_map(|frame| log_lines(&frame.unwrap(), &ran.0.settings(), Level::Log));
    assert_eq!(lines.filter(|line| line.text.starts_with("Try")).count(), outcome.tries);
}

#[test]
fn an_attempt_reports_the_try_that_passed_the_most_checks() {
    let ran = run_up().obstacle(100.0, 40.0, 69.0).run();
    let tries: Vec<_> = ran
        .decisions()
        .into_iter()
        .filter_map(|d| match d {
            TraversalDecision::Tried { check } => check.refusal(),
            _ => None,
        })
        .collect();
    assert!(matches!(tries[..], [Refusal::TooNarrow { .. }, Refusal::NoObstacle { .. }, ..]));
    assert_eq!(ran.result(), "too_narrow");
}

#[test]
fn a_jump_held_past_one_hurdle_takes_the_next_as_a_new_attempt() {
    let course = still().obstacle(100.0, 40.0, 300.0).block(
        [1500.0, 0.0, 50.0],
        [40.0, 300.0, 100.0],
        "traversable = true",
    );
    let ran = course.input(0.0, "stick = [1, 0]").input(1.3, "jump = true").run();
    assert_eq!(
        attempts(&ran.0).iter().map(|a| &*a.label).collect::<Vec<_>>(),
        ["hurdle", "hurdle"]
    );
}

#[test]
fn in_cover_and_facing_away_the_body_first_turns_to_the_wall() {
    let backed = still()
        .obstacle(100.0, 40.0, 300.0)
        .set("actor.hero.position=[760,0,0]")
        .set("actor.hero.yaw=180");
    assert_eq!(backed.clone().tap(0.5).run().result(), "no_obstacle");
    let ran = backed.input(0.0, "cover = true").tap(0.5).run();
    assert_eq!((ran.result(), ran.outcome().tries), ("hurdle", 1));
    // Half a turn at 360°/s.
    assert_near(ran.0.timeline().time_of(ran.outcome().try_frame.unwrap()), 1.0, 0.04);
}

#[test]
fn in_first_person_the_view_turns_to_a_ledge_more_than_15_degrees_off() {
    for (first_person, aim, expected) in
        [(true, 16.0, 0.0), (true, -40.0, 0.0), (true, 14.0, 14.0), (false, 40.0, 40.0)]
    {
        let ran = hurdle()
            .set(format!("actor.hero.first_person={first_person}"))
            .input(0.0, &format!("aim = {aim}"))
            .run();
        assert_near(ran.landing().aim, expected, 1e-9);
    }
}

#[test]
fn the_body_flies_and_ignores_that_obstacle_alone() {
    let flat = "montage.hurdle_run={root_motion=[{at=0.9,offset=[900,0,0]}],window=[]}";
    let ran = hurdle().wall(FACE + 300.0).set(flat).run();
    assert!(ran.samples().iter().any(|s| s.mode.as_deref() == Some("flying")
        && !s.grounded
        && (s.position.x - FACE).abs() < 20.0));
    assert_near(ran.landing().position.x, FACE + 300.0 - 34.0, 0.1);
}

#[test]
fn a_traversal_interrupts_an_attack_and_death_interrupts_a_traversal() {
    let armed = hurdle()
        .set("montage.swing.length=2")
        .set("move.swing.montage=swing")
        .set("locomotion.braking=0");
    let ran = armed.input(1.28, "attack = 'swing'").input(1.5, "attack = 'swing'").run();
    let kinds: Vec<_> =
        attempts(&ran.0).iter().map(|a| (a.kind.key(), a.end_frame.unwrap())).collect();
    assert!(matches!(kinds[..], [("attack", 79), ("traversal", _)]), "{kinds:?}");
    let dead = hurdle().input(1.5, "die = true").run();
    assert!(dead.outcome().interrupted && dead.findings().is_empty());
}
