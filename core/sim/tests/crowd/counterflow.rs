//! Crowds that meet in the open, against the time of a free walk.

use crate::field::{Field, around, at, these};
use footwork_sim::crowd::{TaskOutcome, UnitSettings, UnitState};
use footwork_sim::level::Solid;
use footwork_sim::math::facing;
use glam::{DVec2, DVec3};

fn free_seconds(distance: f64) -> f64 {
    distance / UnitSettings::default().speed
}

/// The mean of the distances to the ends of the routes.
fn distance_left(field: &Field) -> f64 {
    let crowd = &field.world.crowd;
    let each = crowd.units.iter().zip(crowd.routes.iter()).filter_map(|(unit, route)| {
        Some(route.as_ref()?.distance_left(unit.spot.position.truncate(), unit.waypoint))
    });
    each.sum::<f64>() / crowd.units.len() as f64
}

#[test]
fn a_circle_of_250_crosses_to_the_opposite_points() {
    for rate in [30.0, 60.0] {
        let points: Vec<_> = (0..250)
            .map(|index| facing(f64::from(index) * 360.0 / 250.0).extend(0.0) * 5000.0)
            .collect();
        let mut field = Field::new(vec![Solid::floor(12_000.0)], [these(points.clone())]);
        field.dt = 1.0 / rate;
        points.iter().enumerate().for_each(|(ordinal, &point)| field.send_unit(0, ordinal, -point));
        field.finish_within(1.25 * free_seconds(10_000.0));
        assert_eq!(field.count(TaskOutcome::Arrived), 250);
        assert!(field.deepest_overlap < 1.0, "{}", field.deepest_overlap);
    }
}

#[test]
fn two_round_blocks_of_250_swap_places() {
    for (rate, aside) in [(30.0, 0.0), (20.0, 100.0)] {
        let squads = [around(250, -1300.0, 0.0), around(250, 1300.0, aside)];
        let mut field = Field::new(vec![Solid::floor(9000.0)], squads);
        field.dt = 1.0 / rate;
        field.send(0, at(1300.0, aside));
        field.send(1, at(-1300.0, 0.0));
        field.finish_within(2.5 * free_seconds(2600.0));
        assert_eq!(field.count(TaskOutcome::Arrived), 500);
        assert!(field.deepest_overlap < 1.0, "{}", field.deepest_overlap);
    }
}

#[test]
fn two_blocks_of_1000_keep_their_pace_in_the_thick_of_a_crossing() {
    let squads = [around(1000, -2500.0, 0.0), around(1000, 2500.0, 0.0)];
    let mut field = Field::new(vec![Solid::floor(12_000.0)], squads);
    field.send(0, at(2500.0, 0.0));
    field.send(1, at(-2500.0, 0.0));
    field.run(15.0);
    let before = distance_left(&field);
    field.run(5.0);
    let pace = (before - distance_left(&field)) / 5.0 / UnitSettings::default().speed;
    assert!((0.9..1.05).contains(&pace), "{pace}");
    assert!(field.deepest_overlap < 1.0, "{}", field.deepest_overlap);
}

#[test]
fn two_blocks_of_500_in_rows_pass_through_each_other_and_none_is_held_up() {
    for (yaw, rate) in [(0.0, 30.0), (33.0, 60.0)] {
        let turned = |x: f64, y: f64| -> DVec3 { facing(yaw).rotate(DVec2::new(x, y)).extend(0.0) };
        let block = |middle: f64| {
            these((0..500).map(|index| {
                let (row, file) = (f64::from(index / 25) - 9.5, f64::from(index % 25) - 12.0);
                turned(middle + row * 120.0, file * 120.0)
            }))
        };
        let mut field = Field::new(vec![Solid::floor(10_000.0)], [block(-2000.0), block(2000.0)]);
        field.dt = 1.0 / rate;
        field.send(0, turned(2000.0, 0.0));
        field.send(1, turned(-2000.0, 0.0));
        // A unit shows as blocked a second after it last came nearer.
        let mut held_seconds = [0; 1000];
        while field.count(TaskOutcome::Arrived) < 1000 {
            field.run(1.0);
            for (held, unit) in held_seconds.iter_mut().zip(&field.world.crowd.units) {
                let is_held = matches!(unit.state, UnitState::Blocked | UnitState::GivingWay);
                *held = if is_held { *held + 1 } else { 0 };
                assert!(*held < 10, "{yaw}: {unit:?}");
            }
            assert!(field.world.time < 2.0 * free_seconds(4000.0), "{yaw}");
        }
        println!("done in {:.0} s", field.world.time);
        assert!(field.deepest_overlap < 1.0, "{}", field.deepest_overlap);
    }
}

#[test]
fn a_crowd_on_the_floor_above_turns_nobody_aside() {
    let deck = Solid::block(DVec3::Z * 390.0, DVec3::new(4000.0, 2000.0, 20.0), 0.0);
    let above = (0..9).map(|index| DVec3::new(1000.0, f64::from(index - 4) * 150.0, 400.0));
    let mut field =
        Field::new(vec![Solid::floor(4000.0), deck], [these([at(-1000.0, 0.0)]), these(above)]);
    field.send(0, at(1500.0, 0.0));
    field.send(1, DVec3::new(-1500.0, 0.0, 400.0));
    field.run(7.0);
    assert!(field.positions()[0].y.abs() < 1.0 && field.positions()[1].z > 300.0);
}
