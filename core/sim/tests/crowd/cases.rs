//! Set-ups with known right results.

use crate::field::{Field, around, at, these, wall};
use footwork_sim::crowd::{CrowdDecision, TaskOutcome, UnitState};
use footwork_sim::level::Solid;
use footwork_sim::math::facing;
use glam::DVec3;

#[test]
fn two_units_swap_places_exactly_head_on() {
    for (yaw, rate) in [(0.0, 30.0), (90.0, 60.0), (45.0, 20.0), (197.0, 144.0)] {
        let end = facing(yaw).extend(0.0) * 500.0;
        let mut field = Field::new(vec![Solid::floor(2000.0)], [these([-end]), these([end])]);
        field.dt = 1.0 / rate;
        field.send(0, end);
        field.send(1, -end);
        field.finish_within(12.0);
        field.run(1.0);
        assert!(
            field.positions()[0].distance(end) < 1.0 && field.positions()[1].distance(-end) < 1.0
        );
        assert!(field.deepest_overlap <= 0.0);
    }
}

#[test]
fn ten_against_ten_pass_through_a_door() {
    for (thickness, shift, rate) in [
        (20.0, 0.0, 30.0),
        (50.0, 0.0, 60.0),
        (50.0, 7.0, 30.0),
        (100.0, 200.0, 60.0),
        (40.0, 333.0, 20.0),
        (200.0, 11.0, 30.0),
        (50.0, 0.0, 30.0),
        (20.0, 0.0, 60.0),
        (100.0, 0.0, 30.0),
        (30.0, -50.0, 60.0),
        (200.0, 0.0, 60.0),
    ] {
        let walls = [
            wall([0.0, -1500.0], [thickness, shift - 100.0]),
            wall([0.0, shift + 100.0], [thickness, 1500.0]),
        ];
        let mut field = Field::new(
            [Solid::floor(3000.0)].into_iter().chain(walls).collect(),
            [around(10, -600.0, 0.0), around(10, 700.0, 0.0)],
        );
        field.dt = 1.0 / rate;
        field.send(0, at(700.0, 0.0));
        field.send(1, at(-600.0, 0.0));
        field.finish_within(60.0);
        assert_eq!(field.count(TaskOutcome::Arrived), 20);
        assert!(field.deepest_overlap < 4.0);
    }
}

#[test]
fn thirty_form_up_beside_a_cliff_and_stand_still() {
    let mut field = Field::new(vec![Solid::floor(4000.0)], [around(30, 0.0, 0.0)]);
    field.send(0, at(1850.0, 0.0));
    field.finish_within(60.0);
    field.run(3.0);
    let (rest, units) = (field.positions(), &field.world.crowd.units);
    assert!(
        units.iter().all(|unit| unit.state == UnitState::Arrived && unit.velocity.length() < 1.0)
    );
    for (index, a) in rest.iter().enumerate() {
        assert!(
            a.x <= 1960.0 && a.z == 0.0 && rest[..index].iter().all(|b| a.distance(*b) > 100.0)
        );
    }
    field.run(2.0);
    assert!(field.positions().iter().zip(rest).all(|(now, then)| now.distance(then) < 1.0));
}

#[test]
fn one_walks_through_a_standing_block_which_gives_way_and_returns() {
    for spacing in [90.0, 100.0, 130.0] {
        let posts: Vec<_> = (0..25)
            .map(|index| at(f64::from(index % 5 - 2), f64::from(index / 5 - 2)) * spacing)
            .collect();
        // Walls beside the block leave no way round.
        let side = 2.0 * spacing + 110.0;
        let solids = vec![
            Solid::floor(3000.0),
            wall([-400.0, -1500.0], [400.0, -side]),
            wall([-400.0, side], [400.0, 1500.0]),
        ];
        let mut field = Field::new(solids, [these(posts.clone()), these([at(-700.0, 0.0)])]);
        field.run(3.0);
        let (before, mut furthest) = (field.positions(), 0.0_f64);
        field.send(1, at(700.0, 0.0));
        for _ in 0..25 * 30 {
            field.step();
            furthest = field
                .positions()
                .iter()
                .zip(&before[..25])
                .map(|(a, b)| a.distance(*b))
                .fold(furthest, f64::max);
        }
        assert_eq!(field.count(TaskOutcome::Arrived), 1, "{spacing}");
        assert!(furthest > 15.0 && field.deepest_overlap < 4.0);
        assert!(
            field.positions().iter().zip(&before[..25]).all(|(a, b)| a.distance(*b) < 5.0),
            "{spacing}"
        );
    }
}

#[test]
fn a_very_fast_unit_neither_orbits_nor_turns_back() {
    let mut field = Field::with(vec![Solid::floor(6000.0)], [these([at(0.0, 0.0)])], |settings| {
        settings.squads[0].settings.speed = 5000.0;
        (settings.crowd.max_speed, settings.crowd.acceleration) = (5000.0, 20_000.0);
    });
    field.dt = 0.05;
    field.send(0, at(2500.0, 0.0));
    for _ in 0..60 {
        field.step();
        let unit = field.world.crowd.units[0];
        assert!(
            unit.velocity.x >= -1e-6
                && unit.spot.position.x <= 2500.001
                && unit.spot.position.y.abs() < 1.0,
            "{unit:?}"
        );
    }
    assert!(
        field.positions()[0].distance(at(2500.0, 0.0)) < 1.0
            && field.count(TaskOutcome::Arrived) == 1
    );
}

#[test]
fn a_goal_on_an_island_ordered_every_tick_ends_partial_at_the_nearest_point() {
    let island = Solid::block(DVec3::new(2000.0, 0.0, -50.0), DVec3::new(600.0, 600.0, 100.0), 0.0);
    let mut field = Field::new(vec![Solid::floor(2000.0), island], [these([at(0.0, 0.0)])]);
    for _ in 0..300 {
        field.send(0, at(2000.0, 0.0));
        field.step();
    }
    field.run(1.0);
    let end = field.positions()[0];
    assert!((930.0..=960.0).contains(&end.x) && end.y.abs() < 1.0, "{end}");
    let last = field.decisions.iter().rev().find_map(|(_, d)| {
        if let CrowdDecision::Finished { outcome, left, .. } = d {
            Some((*outcome, *left))
        } else {
            None
        }
    });
    assert!(
        last.is_some_and(|(outcome, left)| outcome == TaskOutcome::Partial
            && (left - (2000.0 - end.x)).abs() < 1.0),
        "{last:?}"
    );
}

#[test]
fn a_goal_on_the_floor_above_is_reached_by_the_stairs() {
    let mut solids = vec![
        Solid::floor(3000.0),
        Solid::block(DVec3::new(0.0, 0.0, 290.0), DVec3::new(1000.0, 1000.0, 20.0), 0.0),
    ];
    for step in 0..15 {
        let height = 300.0 - 20.0 * f64::from(step);
        solids.push(Solid::block(
            DVec3::new(515.0 + 30.0 * f64::from(step), 0.0, height / 2.0),
            DVec3::new(30.0, 300.0, height),
            0.0,
        ));
    }
    let mut field = Field::new(solids, [these([at(0.0, 0.0)])]);
    field.send(0, DVec3::Z * 300.0);
    field.finish_within(30.0);
    field.run(1.0);
    assert!(
        field.positions()[0].distance(DVec3::Z * 300.0) < 1.0
            && field.count(TaskOutcome::Arrived) == 1
    );
}

#[test]
fn four_groups_cross_between_pillars() {
    let pillars = (0..4)
        .map(|index| facing(45.0 + 90.0 * f64::from(index)) * 500.0)
        .map(|at| wall((at - 100.0).into(), (at + 100.0).into()));
    let sides = [0.0, 90.0, 180.0, 270.0].map(|yaw| facing(yaw) * 1500.0);
    let mut field = Field::new(
        pillars.chain([Solid::floor(5000.0)]).collect(),
        sides.map(|side| around(25, side.x, side.y)),
    );
    sides.iter().enumerate().for_each(|(squad, side)| field.send(squad, -side.extend(0.0)));
    field.finish_within(90.0);
    assert!(field.count(TaskOutcome::Arrived) == 100 && field.deepest_overlap < 4.0);
}

#[test]
fn a_squad_rounds_the_end_of_a_thin_wall() {
    for thickness in [5.0, 50.0] {
        let mut field = Field::new(
            vec![Solid::floor(3000.0), wall([0.0, -400.0], [thickness, 1500.0])],
            [around(12, -300.0, 500.0)],
        );
        field.send(0, at(300.0, 500.0));
        field.finish_within(60.0);
        assert_eq!(field.count(TaskOutcome::Arrived), 12);
    }
}
