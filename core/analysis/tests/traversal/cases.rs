//! Obstacles with known answers.

use crate::course::{Course, FACE, assert_near, hurdle, run_up};
use footwork_session::{Scenario, verify};
use footwork_sim::level::{Form, Level, Solid};
use footwork_sim::traversal::{ActionType, CheckInputs, ProbeKind, Refusal, TraversalDecision};
use glam::DVec3;
use std::sync::Arc;

fn at_every_rate(course: &Course) -> [Course; 4] {
    let at = |rate| course.clone().set(format!("tick_rate={rate}"));
    [at(30), at(60), at(144), course.clone().input(1.6, "hitch = 0.25")]
}

#[test]
fn a_thin_wall_with_floor_behind_is_hurdled_and_the_run_goes_on() {
    for course in at_every_rate(&hurdle()) {
        let ran = course.run();
        let outcome = ran.outcome();
        assert_eq!(ran.result(), "hurdle");
        assert_near(outcome.height.unwrap(), 100.0, 0.01);
        assert_near(outcome.depth.unwrap(), 40.0, 0.01);
        assert!(outcome.warp_error.unwrap() < 0.01 && ran.findings().is_empty());
        assert!(ran.landing().grounded);
        assert_near(ran.samples().last().unwrap().velocity.x, 500.0, 0.01);
        assert_eq!(verify(&ran.0).unwrap(), None);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_example_is_a_hurdle() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/examples/hurdle.toml");
    let ran = crate::course::Ran(Scenario::read(path.as_ref(), &[]).unwrap().run(None).unwrap());
    assert_eq!((ran.result(), ran.findings().len()), ("hurdle", 0));
}

#[test]
fn at_the_edge_of_a_drop_it_is_vaulted_and_ends_falling() {
    for course in at_every_rate(&hurdle().drop_at(FACE + 40.0, 200.0)) {
        let ran = course.run();
        assert_eq!(
            (ran.result(), ran.landing().grounded, ran.findings().len()),
            ("vault", false, 0)
        );
        assert_near(ran.samples().last().unwrap().position.z, -200.0, 0.5);
    }
}

#[test]
fn deep_blocks_are_mantled_up_to_their_limit() {
    for (height, result) in
        [(100.0, "mantle"), (250.0, "mantle"), (275.0, "mantle"), (300.0, "too_high")]
    {
        let ran = run_up().obstacle(height, 200.0, 300.0).run();
        assert_eq!((ran.result(), ran.findings().len()), (result, 0), "{height}");
        assert_near(ran.outcome().height.unwrap(), height, 0.01);
        assert_near(ran.outcome().depth.unwrap(), 200.0, 0.01);
        assert_near(ran.landing().position.z, if result == "mantle" { height } else { 0.0 }, 0.5);
    }
    assert_eq!(run_up().obstacle(150.0, 40.0, 300.0).run().result(), "too_high");
}

#[test]
fn against_a_wall_there_is_no_back_ledge_and_the_depth_is_to_the_wall() {
    let ran = run_up().obstacle(100.0, 200.0, 300.0).wall(FACE + 200.0).run();
    assert_eq!((ran.result(), ran.check().obstacle.unwrap().back), ("mantle", None));
    assert_near(ran.outcome().depth.unwrap(), 200.0, 0.1);
    for (depth, result) in [(40.0, "too_shallow"), (58.0, "too_shallow"), (59.0, "mantle")] {
        assert_eq!(
            run_up().obstacle(100.0, depth, 300.0).wall(FACE + depth).run().result(),
            result
        );
    }
}

#[test]
fn width_alone_is_what_narrow_means() {
    let narrow = run_up().obstacle(100.0, 40.0, 69.0).run();
    assert_eq!(narrow.result(), "too_narrow");
    assert!(narrow.why().contains("69 wide, needs 70"), "{}", narrow.why());
    for (depth, width) in [(40.0, 70.0), (40.0, 71.0), (5.0, 300.0)] {
        assert_eq!(run_up().obstacle(100.0, depth, width).run().result(), "hurdle");
    }
}

#[test]
fn the_contact_keeps_half_the_minimum_width_from_each_end() {
    for side in [-1.0, 1.0] {
        let ran = hurdle().set(format!("actor.hero.position=[0,{},0]", 160.0 * side)).run();
        assert_near(ran.check().obstacle.unwrap().front.point.y, 115.0 * side, 0.01);
    }
}

#[test]
fn a_low_ceiling_leaves_no_room_and_shows_the_blocked_sweep() {
    for (from, probe) in [(0.0, ProbeKind::Front), (FACE, ProbeKind::Across)] {
        let ceiling = ([(from + 1000.0) / 2.0, 0.0, 230.0], [1000.0 - from, 300.0, 20.0]);
        for keys in ["", "traversable = true"] {
            let check = run_up()
                .obstacle(100.0, 200.0, 300.0)
                .block(ceiling.0, ceiling.1, keys)
                .run()
                .check();
            assert_eq!(check.refusal(), Some(Refusal::NoRoom { probe }));
            assert_near(check.obstacle.unwrap().height, 100.0, 0.01);
            let blocked = check.probe(probe).unwrap();
            assert!(
                !blocked.passed
                    && (220.0..=240.01).contains(&(blocked.stop.unwrap().point.z + 0.001))
            );
        }
    }
}

#[test]
fn every_landing_on_a_turned_block_is_supported_and_clear() {
    for offset in (-60..=60).step_by(5) {
        let course = run_up().block(
            [940.0, 0.0, 60.0],
            [200.0, 200.0, 120.0],
            "yaw = 45\ntraversable = true",
        );
        let ran = course.set(format!("actor.hero.position=[0,{offset},0]")).run();
        let (landing, model) = (ran.landing(), ran.0.model_at(0));
        assert_eq!(
            (ran.result(), landing.grounded, ran.findings().len()),
            ("mantle", true, 0),
            "{offset}"
        );
        assert_near(landing.position.z, 120.0, 0.5);
        assert!((landing.position.x - 940.0).abs() + landing.position.y.abs() < 141.0);
        assert!(
            model.level.penetration(model.settings.actors[0].capsule(), landing.position) < 0.1
        );
    }
}

#[test]
fn the_floor_behind_decides_the_action_of_a_thin_obstacle() {
    for (below, result) in [
        (5.0, "mantle"),
        (10.0, "mantle"),
        (30.0, "no_montage"),
        (50.0, "hurdle"),
        (137.0, "hurdle"),
        (139.0, "vault"),
    ] {
        assert_eq!(hurdle().drop_at(FACE + 40.0, below - 100.0).run().result(), result, "{below}");
    }
}

#[test]
fn only_traversable_geometry_is_considered() {
    assert_eq!(run_up().run().result(), "no_obstacle");
    assert_eq!(run_up().wall(FACE).run().result(), "not_traversable");
}

#[test]
fn stacked_and_adjoining_boxes_make_one_obstacle() {
    let stacked = run_up()
        .obstacle(100.0, 200.0, 300.0)
        .block([900.0, 0.0, 150.0], [200.0, 300.0, 100.0], "traversable = true")
        .run();
    assert_near(stacked.outcome().height.unwrap(), 200.0, 0.01);
    let row = run_up()
        .obstacle(100.0, 40.0, 50.0)
        .block([820.0, 50.0, 50.0], [40.0, 50.0, 100.0], "traversable = true")
        .run();
    assert_near(row.outcome().width.unwrap(), 100.0, 0.01);
    assert_eq!((stacked.findings(), row.findings(), row.result()), (vec![], vec![], "hurdle"));
}

/// A profile of (x, z) corners, drawn out 300 along Y.
fn prism(profile: &[(f64, f64)]) -> Solid {
    let vertices = profile
        .iter()
        .flat_map(|&(x, z)| [-150.0, 150.0].map(|y| DVec3::new(FACE + x, y, z)))
        .collect();
    let sides = (0..profile.len() as u32 - 1)
        .map(|i| 2 * i)
        .flat_map(|i| [[i, i + 1, i + 2], [i + 1, i + 3, i + 2]]);
    Solid { form: Form::Mesh { vertices, triangles: sides.collect() }, traversable: true }
}

#[test]
fn leaning_faces_and_lips_are_measured() {
    let shapes: [(&[(f64, f64)], _, f64); 4] = [
        (
            &[(0.0, 0.0), (20.0, 100.0), (220.0, 100.0), (220.0, 0.0)],
            Some(ActionType::Mantle),
            200.0,
        ),
        (
            &[(20.0, 0.0), (0.0, 100.0), (200.0, 100.0), (200.0, 0.0)],
            Some(ActionType::Mantle),
            200.0,
        ),
        (
            &[(10.0, 0.0), (10.0, 90.0), (0.0, 90.0), (0.0, 100.0), (200.0, 100.0)],
            Some(ActionType::Mantle),
            200.0,
        ),
        (&[(0.0, 0.0), (300.0, 150.0)], None, 0.0),
    ];
    for (profile, action, depth) in shapes {
        let mut scenario = hurdle().scenario().unwrap();
        scenario.model.level = Arc::new(Level::new(vec![Solid::floor(6000.0), prism(profile)]));
        let inputs = CheckInputs {
            feet: DVec3::X * 600.0,
            velocity: [500.0, 0.0].into(),
            grounded: true,
            ..CheckInputs::default()
        };
        let check = scenario.model.check_traversal(0, inputs).unwrap();
        assert_eq!(
            (check.action, check.refusal()),
            (action, action.is_none().then_some(Refusal::NoLedge)),
            "{profile:?}"
        );
        if let Some(obstacle) = check.obstacle {
            assert_near(obstacle.height, 100.0, 0.1);
            assert_near(obstacle.depth, depth, 0.1);
            assert_eq!(
                crate::course::Ran(scenario.run(None).unwrap()).findings(),
                [],
                "{profile:?}"
            );
        }
    }
}

fn on_prism(profile: &[(f64, f64)]) -> crate::course::Ran {
    let mut scenario = hurdle().scenario().unwrap();
    scenario.model.level = Arc::new(Level::new(vec![Solid::floor(6000.0), prism(profile)]));
    crate::course::Ran(scenario.run(None).unwrap())
}

#[test]
fn a_sloped_top_stops_the_sweep_across_it() {
    // 25° up to a ridge.
    let roof = on_prism(&[(0.0, 0.0), (0.0, 100.0), (150.0, 170.0), (300.0, 100.0), (300.0, 0.0)]);
    assert_eq!(roof.check().refusal(), Some(Refusal::NoRoom { probe: ProbeKind::Across }));
    // The sweep starts 2 above the ledge and 36 before it, and meets a 10° slope well past 59.
    let gentle = on_prism(&[(0.0, 0.0), (0.0, 100.0), (200.0, 135.0), (200.0, 0.0)]);
    assert_eq!((gentle.result(), gentle.check().obstacle.unwrap().back), ("mantle", None));
}

#[test]
fn ground_that_rises_before_a_ledge_does_not_hide_it() {
    let ran = on_prism(&[(-150.0, 0.0), (0.0, 50.0), (0.0, 140.0), (200.0, 140.0), (200.0, 0.0)]);
    assert_eq!(ran.result(), "mantle");
    assert_near(ran.check().obstacle.unwrap().front.point.z, 140.0, 0.01);
}

#[test]
fn a_hurdle_lands_as_far_beyond_the_back_ledge_as_its_animation_does() {
    // `hurdle_run` is on its back ledge at 410.
    let ran = hurdle().set("montage.hurdle_run.root_motion.5.offset=[590,0,0]").run();
    let closed = ran.decisions().into_iter().filter_map(|decision| match decision {
        TraversalDecision::WarpClosed { at, .. } => Some(at),
        _ => None,
    });
    assert!(closed.last().unwrap().distance(DVec3::X * (FACE + 40.0 + 180.0)) < 0.5);
}

#[test]
fn the_run_up_stays_on_the_ground_and_takes_off_where_the_animation_does() {
    let ran = run_up().obstacle(270.0, 200.0, 300.0).run();
    let take_off = ran
        .samples()
        .into_iter()
        .rfind(|it| it.position.z < 0.5 && it.position.x < FACE)
        .unwrap()
        .position;
    // `climb_run` leaves the ground 100 before its ledge, and a frame is under 10 cm.
    assert!((FACE - 110.0..=FACE - 99.0).contains(&take_off.x), "{take_off}");
    assert_near(
        ran.check().obstacle.unwrap().distance,
        (FACE - ran.check().inputs.feet.x).hypot(270.0),
        0.2,
    );
}

#[test]
fn a_blend_out_notify_ends_it_early_and_cleanly() {
    let flying = |course: Course| {
        let ran = course.run();
        assert!(!ran.outcome().interrupted && ran.findings().is_empty());
        ran.samples().iter().filter(|sample| sample.montage.is_some()).count() as f64 / 60.0
    };
    let long = hurdle().set("montage.hurdle_run.length=2");
    let notified = long.clone().set("montage.hurdle_run.blend_out_notify=1.2");
    assert_near(flying(long) - flying(notified), 0.8, 0.02);
}

#[test]
fn a_last_window_that_ignores_height_is_blamed() {
    let flat = run_up()
        .obstacle(140.0, 200.0, 300.0)
        .set("montage.mantle_run.window.0.ignore_z_axis=true");
    crate::course::assert_found(flat, "lands_off_ledge", "ignore_z_axis", true);
}
