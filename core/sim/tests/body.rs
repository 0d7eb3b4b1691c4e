//! The capsule against geometry whose answers are known.

#[path = "body/properties.rs"]
mod properties;
mod support;

use footwork_sim::Action;
use footwork_sim::body::Gait;
use footwork_sim::level::Solid;
use footwork_sim::math::facing;
use glam::{DVec2, DVec3, dvec3};
use support::*;

const RATES: [f64; 5] = [10.0, 30.0, 60.0, 144.0, 240.0];
const ACCELERATION: f64 = 2048.0;
const GRAVITY: f64 = 980.0;
const JUMP_SPEED: f64 = 500.0;
const JUMP_HEIGHT: f64 = JUMP_SPEED * JUMP_SPEED / (2.0 * GRAVITY);

#[test]
fn each_gait_has_its_speed_and_braking_distance_at_any_tick_rate() {
    for (gait, speed) in [(Gait::Walk, 200.0), (Gait::Run, 500.0), (Gait::Sprint, 700.0)] {
        for rate in RATES {
            let mut run = Run::on_floor([]).at_rate(rate);
            let braking = speed * speed / (2.0 * ACCELERATION);
            let gone = run.press(Action::Gait(gait)).stick(facing(30.0)).after(2.0);
            assert_near(gone.length(), 2.0 * speed - braking, 1e-3);
            assert_near(run.hero().velocity.length(), speed, 1e-3);
            assert_near(run.stick(DVec2::ZERO).after(1.0).distance(gone), braking, 1e-3);
            assert_eq!(run.hero().velocity, DVec3::ZERO);
        }
    }
}

#[test]
fn a_body_turns_to_its_stick_at_the_turn_rate() {
    let track = Run::on_floor([]).stick(facing(-120.0)).track(0.5);
    assert_near(track[14].yaw, -90.0, 1e-6);
    assert_near(track[29].yaw, -120.0, 1e-6);
}

#[test]
fn feet_read_a_flat_floor_exactly() {
    for start in [-20.0, 0.0, 0.3, 30.0] {
        let mut run = Run::new(with_floor([]), vec![actor_at(dvec3(7.0, 3.0, start))]);
        assert_eq!(run.hero().position.z, 0.0);
        for turn in 0..12 {
            let track = run.stick(facing(f64::from(turn) * 105.0)).track(1.0);
            assert!(track.iter().all(|body| body.position.z == 0.0 && body.floor == Some(0.0)));
            assert_eq!(run.jump().after(1.2).z, 0.0);
        }
    }
}

#[test]
fn a_jump_follows_its_parabola_and_fires_once_per_press() {
    for rate in RATES {
        let track = Run::on_floor([]).at_rate(rate).jump().track(3.0);
        let in_air = track.iter().filter(|body| body.floor.is_none()).count() as f64;
        assert_near(highest(&track), JUMP_HEIGHT, GRAVITY / (8.0 * rate * rate));
        assert_near(in_air / rate, 2.0 * JUMP_SPEED / GRAVITY, 1.0 / rate);
    }
}

#[test]
fn a_wall_50_away_allows_50_of_travel() {
    for rate in RATES.into_iter().chain([0.5]) {
        for push in [0.1, 1.0] {
            let mut run = Run::on_floor([platform(RADIUS + 50.0, 300.0)]).at_rate(rate);
            let end = run.stick(DVec2::X * push).after(2.0);
            assert!(end.distance(dvec3(50.0, 0.0, 0.0)) < 0.1, "{end}");
        }
    }
}

#[test]
fn a_body_slides_along_a_wall_at_any_angle() {
    for wall_yaw in [0.0, 17.0, 45.0, 200.0] {
        for angle in [1.0, 10.0, 45.0, -60.0, 80.0, 89.0] {
            let (into, along) = (facing(wall_yaw), facing(wall_yaw + 90.0));
            let center = (into * (RADIUS + 11.0)).extend(150.0);
            let mut run = Run::on_floor([Solid::block(center, dvec3(20.0, 9e3, 300.0), wall_yaw)]);
            let end = run.stick(facing(wall_yaw + angle)).after(4.0).truncate();
            assert_near(end.dot(into), 1.0, 0.1);
            assert_near(run.hero().velocity.truncate().dot(along), 500.0 * facing(angle).y, 1.0);
        }
    }
}

#[test]
fn a_body_runs_on_where_its_wall_bends_inward() {
    let bend = Solid::block(dvec3(100.0, 600.0, 0.0), dvec3(9000.0, 1.0, 900.0), 120.0);
    let mut run = Run::on_floor([platform(100.0, 300.0), bend]);
    run.stick(facing(70.0)).after(0.5);
    assert!(run.track(3.0).iter().all(|body| body.velocity.length() > 250.0));
    assert_near(run.hero().velocity.truncate().dot(facing(120.0)), 500.0 * facing(50.0).x, 1.0);
}

#[test]
fn a_body_comes_to_rest_in_a_corner() {
    for half_angle in [10.0, 30.0, 45.0, 70.0, 80.0] {
        let walls = [half_angle, -half_angle].map(|yaw: f64| {
            let outward = facing(yaw + 90.0_f64.copysign(-yaw));
            let center = DVec2::X * 600.0 + outward * 5.0;
            Solid::block(center.extend(150.0), dvec3(4000.0, 10.0, 300.0), yaw)
        });
        let mut run = Run::on_floor(walls);
        let end = run.stick(facing(5.0)).after(4.0);
        assert_near(end.x, 600.0 - RADIUS / facing(half_angle).y, 0.3);
        for body in run.track(1.0) {
            assert!(body.position.distance(end) < 1e-3, "{half_angle}°: {end}, then {body:?}");
        }
    }
}

/// Tracks of a body that pushes at a step: fast and very slowly, straight and at a slant.
fn tries_at_a_step(height: f64) -> impl Iterator<Item = Vec<footwork_sim::body::Body>> {
    let tries = [(1.0, 0.0), (1.0, 45.0), (1.0, 80.0), (0.02, 0.0), (0.04, 60.0)];
    [30.0, 240.0].into_iter().flat_map(move |rate| {
        tries.map(|(push, yaw)| {
            let mut run = Run::on_floor([platform(RADIUS + 5.0, height)]).at_rate(rate);
            run.stick(facing(yaw) * push).track(5.0)
        })
    })
}

#[test]
fn steps_up_to_45_are_climbed() {
    for height in [0.5, 5.0, 20.0, 34.0, 44.0, 45.0] {
        for track in tries_at_a_step(height) {
            assert_eq!(track.last().unwrap().position.z, height);
            assert!(keeps_to_the_ground(&track));
        }
    }
}

#[test]
fn higher_steps_are_walls() {
    for height in [46.0, 50.0, 60.0, 78.0] {
        for track in tries_at_a_step(height) {
            assert_eq!(highest(&track), 0.0);
            assert_near(track.last().unwrap().position.x, 5.0, 0.1);
        }
    }
}

#[test]
fn a_step_is_climbed_only_with_headroom() {
    for (room, climbed) in [(HEIGHT + 1.0, true), (HEIGHT - 10.0, false)] {
        let roof = between(dvec3(-500.0, -500.0, 30.0 + room), dvec3(900.0, 500.0, 400.0));
        let end = Run::on_floor([platform(100.0, 30.0), roof]).stick(DVec2::X).after(1.0);
        assert_eq!(end.x > 100.0, climbed, "{end}");
    }
}

#[test]
fn stairs_are_taken_up_and_down_at_full_speed_without_leaving_the_ground() {
    for rate in RATES {
        for (gait, speed) in [(Gait::Walk, 200.0), (Gait::Sprint, 700.0)] {
            let stairs = (1..=12).map(f64::from).map(|n| platform(100.0 + 28.0 * n, 18.0 * n));
            let mut run = Run::on_floor(stairs).at_rate(rate);
            let up = run.press(Action::Gait(gait)).stick(DVec2::X).track(3.0);
            assert_eq!(run.hero().position.z, 12.0 * 18.0);
            assert_near(run.hero().position.x, speed * (3.0 - speed / ACCELERATION / 2.0), 1.0);
            let down = run.stick(-DVec2::X).track(4.0);
            assert_eq!(run.hero().position.z, 0.0);
            assert!(keeps_to_the_ground(&up) && keeps_to_the_ground(&down));
        }
    }
}

#[test]
fn a_gentle_slope_is_followed_up_and_down() {
    for (degrees, yaw) in [(5.0, 0.0), (40.0, 0.0), (40.0, 50.0), (44.5, 0.0)] {
        for rate in RATES {
            let mut run = Run::on_floor([ramp(100.0, 3000.0, degrees)]).at_rate(rate);
            let mut track = run.stick(facing(yaw)).track(2.0);
            assert_near(run.hero().velocity.truncate().length(), 500.0, 0.1);
            track.extend(run.stick(-facing(yaw)).track(3.0));
            assert!(keeps_to_the_ground(&track));
            let slope = facing(degrees);
            for feet in track.iter().map(|body| body.position) {
                // The round end touches the slope beside its lowest point.
                let resting = ((feet.x - 100.0) * slope.y + RADIUS) / slope.x - RADIUS;
                assert_near(feet.z, resting.max(0.0), 0.1);
            }
        }
    }
}

#[test]
fn a_leaning_wall_does_not_hide_the_floor_beside_it() {
    for degrees in [82.0, 89.0, 89.9] {
        let stairs = (0..5).map(f64::from).map(|n| {
            between(dvec3(-500.0, -500.0, 0.0), dvec3(500.0, 100.0 + 28.0 * n, 90.0 - 18.0 * n))
        });
        let solids = with_floor(stairs.chain([ramp(50.0, 60.0, degrees)]));
        let mut run = Run::new(solids, vec![actor_at(DVec3::Z * 90.0)]);
        assert!(keeps_to_the_ground(&run.stick(facing(45.0)).track(2.0)), "{degrees}°");
        assert_near(run.hero().position.z, 0.0, 0.5);
    }
}

#[test]
fn a_body_stands_still_on_a_slope() {
    let hero = actor_at(dvec3(500.0, 0.0, 600.0));
    let mut run = Run::new(vec![ramp(0.0, 3000.0, 40.0)], vec![hero]);
    let landed = run.after(1.0);
    assert_near(landed.x, 500.0, 1e-6);
    assert!(run.track(10.0).iter().all(|body| body.position == landed && body.floor.is_some()));
}

#[test]
fn a_steep_slope_is_not_climbed_by_walking_or_by_jumping() {
    for (degrees, yaw) in [(46.0, 0.0), (50.0, 0.0), (50.0, 60.0), (80.0, 20.0)] {
        for rate in RATES {
            let mut run = Run::on_floor([ramp(100.0, 3000.0, degrees)]).at_rate(rate);
            let walk = run.stick(facing(yaw)).track(2.0);
            assert!(highest(&walk) < 0.5 && keeps_to_the_ground(&walk), "{degrees}° at {rate}");
            let hops: Vec<_> = (0..rate as usize * 5).map(|_| run.jump().step()).collect();
            assert_near(highest(&hops), JUMP_HEIGHT, 2.0);
            assert_near(run.after(3.0).z, 0.0, 0.5);
        }
    }
}

#[test]
fn a_body_caught_between_steep_slopes_stands_and_can_walk_and_jump() {
    for degrees in [50.0, 75.0] {
        let ditch = vec![ramp(0.0, 500.0, degrees), ramp(0.0, -500.0, degrees)];
        let mut run = Run::new(ditch, vec![actor_at(dvec3(20.0, 0.0, 400.0))]);
        let bottom = run.after(2.0).z;
        assert_near(bottom, RADIUS / facing(degrees).x - RADIUS, 0.5);
        assert!(keeps_to_the_ground(&run.stick(DVec2::Y).track(1.0)));
        assert_near(run.hero().velocity.y, 500.0, 1.0);
        assert_near(highest(&run.jump().track(1.0)) - bottom, JUMP_HEIGHT, 0.5);
    }
}

#[test]
fn a_body_steps_down_a_step_and_falls_off_anything_higher() {
    for (height, falls) in [(45.0, false), (60.0, true), (300.0, true)] {
        for rate in [30.0, 60.0, 240.0] {
            let hero = actor_at(dvec3(200.0, 0.0, height));
            let mut run = Run::new(with_floor([platform(0.0, height)]), vec![hero]).at_rate(rate);
            let track = run.stick(-DVec2::X).track(2.0);
            assert_eq!(!keeps_to_the_ground(&track), falls, "{height} at {rate}");
            assert_eq!(run.hero().position.z, 0.0);
            assert_near(run.hero().velocity.x, -500.0, 1e-3);
        }
    }
}

#[test]
fn a_fall_off_an_edge_takes_as_long_as_gravity_needs() {
    let hero = actor_at(dvec3(200.0, 0.0, 300.0));
    let mut run = Run::new(with_floor([platform(0.0, 300.0)]), vec![hero]).at_rate(240.0);
    let track = run.stick(-DVec2::X).track(2.0);
    let fastest = track.iter().map(|body| -body.velocity.z).fold(0.0, f64::max);
    assert_near(fastest, (2.0 * GRAVITY * 300.0).sqrt(), 25.0);
}

#[test]
fn a_ceiling_ends_a_jump() {
    let roof = between(dvec3(-900.0, -900.0, HEIGHT + 40.0), dvec3(900.0, 900.0, HEIGHT + 41.0));
    let mut run = Run::on_floor([roof]).at_rate(240.0);
    run.stick(DVec2::X).after(0.5);
    let track = run.jump().track(1.0);
    let rise = (JUMP_SPEED - (JUMP_SPEED * JUMP_SPEED - 2.0 * GRAVITY * 40.0).sqrt()) / GRAVITY;
    let in_air = track.iter().filter(|body| body.floor.is_none()).count() as f64;
    assert_near(highest(&track), 40.0, 0.1);
    assert_near(in_air / 240.0, rise + (2.0 * 40.0 / GRAVITY).sqrt(), 0.01);
    assert!(track.iter().all(|body| (body.velocity.x - 500.0).abs() < 1e-3));
}

#[test]
fn only_a_body_that_blocks_stops_another() {
    let end = |side: f64, blocks: bool| {
        let mut other = actor_at(dvec3(300.0, side, 0.0));
        other.settings.blocks_characters = blocks;
        let mut run = Run::new(with_floor([]), vec![actor_at(DVec3::ZERO), other]);
        assert_eq!(highest(&run.stick(DVec2::X).track(2.0)), 0.0);
        assert_eq!(run.world.actors[1].body.position, dvec3(300.0, side, 0.0));
        run.hero().position
    };
    assert!(end(0.0, true).distance(dvec3(300.0 - 2.0 * RADIUS, 0.0, 0.0)) < 0.1);
    assert!(end(0.0, false).x > 900.0);
    let around = end(40.0, true);
    assert!(around.x > 600.0 && around.y < 40.0 - 2.0 * RADIUS + 0.1, "{around}");
}

#[test]
fn a_body_that_lands_on_a_head_slides_off() {
    for side in [0.0, 0.01, 20.0] {
        let actors = vec![actor_at(dvec3(side, 0.0, 250.0)), actor_at(DVec3::ZERO)];
        let end = Run::new(with_floor([]), actors).after(3.0);
        assert_eq!(end.z, 0.0);
        assert!(end.length() > 2.0 * RADIUS - 0.1);
    }
}

#[test]
fn a_body_placed_partly_in_a_wall_or_another_body_can_leave() {
    let actors = vec![actor_at(DVec3::ZERO), actor_at(DVec3::ZERO)];
    let mut run = Run::new(with_floor([platform(20.0, 300.0)]), actors);
    assert!(run.hero().floor.is_some());
    assert_near(run.stick(DVec2::X).after(1.0).x, 0.0, 0.1);
    assert!(run.stick(-DVec2::X).after(1.0).x < -400.0);
}

#[test]
fn a_capsule_is_never_shorter_than_it_is_wide() {
    let mut ball = actor_at(DVec3::ZERO);
    ball.settings.half_height = 10.0;
    let roof = between(dvec3(-900.0, -900.0, 100.0), dvec3(900.0, 900.0, 101.0));
    let track = Run::new(with_floor([roof]), vec![ball]).jump().track(1.0);
    assert_near(highest(&track), 100.0 - 2.0 * RADIUS, 0.1);
}

#[test]
fn a_course_is_the_same_5_km_from_the_origin_and_among_2_km_boxes() {
    let course = |origin: DVec3, size: f64| {
        let solids = [
            (dvec3(-size, -size, -size), dvec3(size, size, 0.0)),
            (dvec3(200.0, -size, 0.0), dvec3(size, size, 40.0)),
            (dvec3(600.0, -size, 0.0), dvec3(size, size, size)),
        ];
        let solids = solids.map(|(low, high)| between(origin + low, origin + high));
        let mut run = Run::new(solids.into(), vec![actor_at(origin)]);
        let mut track = run.stick(facing(25.0)).track(2.0);
        track.extend(run.jump().track(1.5));
        track.extend(run.stick(facing(190.0)).track(2.0));
        track.into_iter().map(move |body| body.position - origin)
    };
    let far = dvec3(500_000.3, -500_000.7, 20_000.1);
    for (origin, size) in [(far, 3000.0), (DVec3::ZERO, 100_000.0), (far, 100_000.0)] {
        for (found, expected) in course(origin, size).zip(course(DVec3::ZERO, 3000.0)) {
            assert!(found.distance(expected) < 0.01, "{found} against {expected}");
        }
    }
}
