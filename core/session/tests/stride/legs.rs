//! The solvers and the dampers, alone.

use footwork_sim::clip::Transform;
use footwork_sim::stride::{Damped, Damping, Solver, SpeedFunction, Stride};
use glam::DVec3;
use proptest::prelude::*;

fn chain(points: &[[f64; 3]]) -> Vec<Transform> {
    points
        .iter()
        .map(|&point| Transform { translation: point.into(), ..Transform::default() })
        .collect()
}

/// How far forward the knee of a 45 + 45 leg is, as its target goes from 86 to 92 below and back.
fn knees(stride: &Stride, authored_knee: f64) -> Vec<f64> {
    let targets =
        (0..=60).chain((0..60).rev()).map(|step| DVec3::NEG_Z * (86.0 + f64::from(step) / 10.0));
    let knees = targets.map(|target| {
        let drop = (45.0 * 45.0 - authored_knee * authored_knee).sqrt();
        let mut leg = chain(&[[0.0; 3], [authored_knee, 0.0, -drop], [0.0, 0.0, -2.0 * drop]]);
        stride.stretch(&mut leg, 90.0, target);
        stride.solve(&mut leg, DVec3::Y, target);
        assert!(
            target.z < -90.0 && !stride.stretch.enabled
                || leg[2].translation.distance(target) < 0.02,
            "{target}"
        );
        leg[1].translation.x
    });
    knees.collect()
}

fn pop(knees: &[f64]) -> f64 {
    knees.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f64::max)
}

#[test]
fn a_knee_near_full_reach_never_flips_and_stretch_lessens_its_pop() {
    let mut stride = Stride::default();
    for authored in [10.0, 0.0, -2.0] {
        let knees = knees(&stride, authored);
        assert!(knees.iter().all(|&knee| knee > -1e-6));
        assert!((knees[0] - (45.0_f64 * 45.0 - 43.0 * 43.0).sqrt()).abs() < 1e-6);
    }
    let plain = pop(&knees(&stride, 10.0));
    stride.stretch.enabled = true;
    assert!(plain > 2.0 && pop(&knees(&stride, 10.0)) < plain / 2.0);
}

#[test]
fn without_the_fallback_hinge_a_hyperextended_clip_bends_the_knee_backwards() {
    let mut stride = Stride::default();
    stride.ik.always_use_fallback_hinge = false;
    assert!(knees(&stride, -2.0)[0] < -13.0 && knees(&stride, 0.0)[0] > 13.0);
}

#[test]
fn a_spring_has_its_speed_scale_as_angular_frequency_and_constant_as_speed() {
    let after = |speed_function, target: f64| {
        let (mut damped, damping) = (
            Damped::default(),
            Damping {
                speed_function,
                speed_scale: 4.0,
                speed_scale_falling: 8.0,
                ..Damping::default()
            },
        );
        (0..30).map(|_| damped.follow(target, &damping, 1.0 / 60.0)).last().unwrap() / target
    };
    let sprung = |turns: f64| 1.0 - (1.0 + turns) * (-turns).exp();
    use SpeedFunction::*;
    for (found, expected) in [
        (after(NoDamping, 10.0), 1.0),
        (after(Constant, 10.0), 0.2),
        (after(Spring, -10.0), sprung(2.0)),
        (after(AsymmetricSpring, 10.0), sprung(2.0)),
        (after(AsymmetricSpring, -10.0), sprung(4.0)),
    ] {
        assert!((found - expected).abs() < 1e-9, "{found} against {expected}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_damping_passes_its_target(
        function in 0..4_usize,
        (speed_scale, speed_scale_falling, min_speed) in (0.0..200.0, 0.0..200.0, 0.0..100.0),
        limit_speed: bool,
        steps in prop::collection::vec((-50.0..50.0_f64, 0.001..0.3_f64), 40),
    ) {
        let speed_function = SpeedFunction::from_key(SpeedFunction::CHOICES[function].key).unwrap();
        let (mut damped, damping) = (Damped::default(), Damping { speed_function, speed_scale, speed_scale_falling, limit_speed, min_speed, max_speed: 150.0 });
        for (target, dt) in steps.into_iter().flat_map(|step| [step; 3]) {
            let before = damped.value;
            prop_assert!((target - damped.follow(target, &damping, dt)) * (target - before) >= 0.0);
        }
    }

    #[test]
    fn both_solvers_keep_a_long_chains_bones_and_reach_what_they_can(fabrik: bool, target in prop::array::uniform3(-70.0..70.0_f64)) {
        let mut stride = Stride::default();
        stride.ik.ik_solver_type = if fabrik { Solver::Fabrik } else { Solver::TwoBone };
        let before = chain(&[[0.0; 3], [10.0, 0.0, -35.0], [-5.0, 0.0, -60.0], [0.0, 0.0, -80.0]]);
        let (mut leg, target) = (before.clone(), DVec3::from(target));
        stride.solve(&mut leg, DVec3::Y, target);
        for (was, now) in before.windows(2).zip(leg.windows(2)) {
            prop_assert!((was[0].inverse() * was[1]).translation.distance((now[0].inverse() * now[1]).translation) < 1e-6);
        }
        prop_assert!(!(20.0..80.0).contains(&target.length()) || leg[3].translation.distance(target) < 0.1);
    }
}
