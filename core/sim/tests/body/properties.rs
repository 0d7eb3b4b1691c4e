//! A body never tunnels and never sinks in, whatever its speed and the frame's length.

use crate::support::*;
use footwork_sim::Actor;
use footwork_sim::level::{Form, Solid};
use footwork_sim::math::facing;
use glam::{DVec2, DVec3, dvec3};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

/// In centimetres.
const MAX_DEPTH: f64 = 0.2;
/// From the room's middle to its walls.
const ROOM: f64 = 500.0;
const CEILING: f64 = 400.0;

/// As likely in each decade.
fn magnitude(low: f64, high: f64) -> impl Strategy<Value = f64> {
    (libm::log(low)..libm::log(high)).prop_map(libm::exp)
}

/// Each frame's length, and whether it starts with a jump.
fn frames() -> impl Strategy<Value = Vec<(f64, bool)>> {
    let dt = prop_oneof![4 => magnitude(1.0 / 240.0, 0.1), 1 => magnitude(0.1, 4.0)];
    prop::collection::vec((dt, prop::bool::weighted(0.2)), 1..12)
}

/// A box or a ramp, clear of the room's middle.
fn clutter() -> impl Strategy<Value = Solid> {
    let size = [magnitude(0.1, 200.0), magnitude(0.1, 200.0), magnitude(1.0, 400.0)];
    let block = (0.0..360.0, 220.0..ROOM, 0.0..250.0, size, 0.0..360.0).prop_map(
        |(bearing, distance, z, size, yaw)| {
            Solid::block((facing(bearing) * distance).extend(z), size.into(), yaw)
        },
    );
    let slope = (80.0..400.0, 5.0..89.0).prop_map(|(x, degrees)| ramp(x, 300.0, degrees));
    prop_oneof![4 => block, 1 => slope]
}

/// Six slabs around the origin, turned by `yaw`.
fn room(thickness: f64, yaw: f64) -> impl Iterator<Item = Solid> {
    let side = 4.0 * ROOM;
    let walls = [0.0, 90.0, 180.0, 270.0].map(|turn| {
        let center = facing(yaw + turn) * (ROOM + thickness / 2.0);
        Solid::block(center.extend(0.0), dvec3(thickness, side, side), yaw + turn)
    });
    let flats = [-thickness / 2.0, CEILING + thickness / 2.0]
        .map(|z| Solid::block(DVec3::Z * z, dvec3(side, side, thickness), yaw));
    walls.into_iter().chain(flats)
}

fn traveller(position: DVec3, velocity: DVec2) -> Actor {
    let mut actor = actor_at(position);
    actor.start.velocity = Some(velocity.extend(0.0));
    actor
}

/// How deep the default capsule is in an upright box, worked out without the level's queries.
fn depth_in_box(solid: &Solid, feet: DVec3) -> f64 {
    let Form::Box { center, size, yaw } = solid.form else { return 0.0 };
    let offset = feet + DVec3::Z * HEIGHT / 2.0 - center;
    let local = facing(-yaw).rotate(offset.truncate()).extend(offset.z);
    let reach = size / 2.0 + DVec3::Z * (HEIGHT / 2.0 - RADIUS);
    RADIUS - (local.abs() - reach).max(DVec3::ZERO).length()
}

fn depth_in_body(a: DVec3, b: DVec3) -> f64 {
    let apart = ((a.z - b.z).abs() - (HEIGHT - 2.0 * RADIUS)).max(0.0);
    2.0 * RADIUS - (a - b).with_z(apart).length()
}

proptest! {
    #![proptest_config(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    })]

    #[test]
    fn a_body_stays_in_a_thin_walled_room_and_out_of_everything_in_it(
        (thickness, yaw) in (magnitude(0.001, 10.0), 0.0..90.0),
        clutter in prop::collection::vec(clutter(), 0..10),
        (heading, speed) in (0.0..360.0, magnitude(10.0, 100_000.0)),
        height in prop_oneof![Just(0.0), 0.0..200.0],
        frames in frames(),
    ) {
        let hero = traveller(DVec3::Z * height, facing(heading) * speed);
        let capsule = hero.capsule();
        let mut run = Run::new(room(thickness, yaw).chain(clutter).collect(), vec![hero]);
        for (dt, jump) in frames {
            run.dt = dt;
            let feet = if jump { run.jump().step() } else { run.step() }.position;
            let level = &run.model.level;
            prop_assert!(facing(-yaw).rotate(feet.truncate()).abs().max_element() < ROOM);
            prop_assert!((-MAX_DEPTH..CEILING).contains(&feet.z));
            prop_assert!(level.penetration(capsule, feet) < MAX_DEPTH);
            prop_assert!(level.solids().iter().all(|solid| depth_in_box(solid, feet) < MAX_DEPTH));
        }
    }

    #[test]
    fn a_falling_body_lands_on_a_floor_of_no_thickness(
        height in magnitude(1.0, 20_000.0),
        (heading, speed) in (0.0..360.0, magnitude(1.0, 100_000.0)),
        dt in magnitude(1.0 / 240.0, 5.0),
    ) {
        let hero = traveller(DVec3::Z * height, facing(heading) * speed);
        let mut run = Run::new(vec![Solid::floor(4e6)], vec![hero]);
        run.dt = dt;
        while run.hero().floor.is_none() {
            prop_assert!(run.step().position.z > -MAX_DEPTH);
        }
        prop_assert_eq!(run.hero().position.z, 0.0);
    }

    #[test]
    fn two_bodies_never_pass_each_other_in_a_narrow_corridor(
        (width, side) in (70.0..130.0, -1.0..1.0),
        (heading, speed) in (-40.0..40.0, magnitude(100.0, 100_000.0)),
        oncoming in prop_oneof![Just(0.0), magnitude(100.0, 100_000.0)],
        frames in frames(),
    ) {
        let walls = [-0.5, 0.5]
            .map(|side| Solid::block(DVec3::Y * side * width, dvec3(2e5, 0.01, 900.0), 0.0));
        let actors = vec![
            traveller(DVec3::ZERO, facing(heading) * speed),
            traveller(dvec3(150.0, side * (width / 2.0 - RADIUS - 0.1), 0.0), -DVec2::X * oncoming),
        ];
        // The roof leaves no room to jump over.
        let flats = [-1.0, HEIGHT + 101.0]
            .map(|z| Solid::block(DVec3::Z * z, dvec3(2e5, 900.0, 2.0), 0.0));
        let ends = [-1000.0, 1000.0].map(|x| Solid::block(DVec3::X * x, DVec3::splat(900.0), 0.0));
        let mut run = Run::new([walls, flats, ends].concat(), actors);
        for (dt, jump) in frames {
            run.dt = dt;
            let hero = if jump { run.jump().step() } else { run.step() }.position;
            let other = run.world.actors[1].body.position;
            prop_assert!(hero.x < other.x);
            prop_assert!(depth_in_body(hero, other) < MAX_DEPTH);
            prop_assert!(hero.y.abs() + RADIUS < width / 2.0 + MAX_DEPTH);
        }
    }
}
