//! Seeded obstacles of random size, heading and approach speed.

use crate::course::hurdle;
use footwork_sim::level::{Level, Solid};
use footwork_sim::math::facing;
use footwork_sim::traversal::TraversalDecision::{Ended, Started, Tried, WarpClosed};
use footwork_sim::{Action, Input};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::collections::BTreeMap;

#[test]
fn a_thousand_obstacles_get_the_action_of_their_true_dimensions() {
    let (mut model, mut seen) = (hurdle().scenario().unwrap().model, BTreeMap::new());
    for seed in 0..1000 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut any = |from: f64, to: f64| random.random_range(from..to);
        let thin = any(0.0, 1.0) < 0.6;
        let (height, depth) = if thin {
            (any(50.0, 150.0), any(3.0, 58.9))
        } else {
            (any(50.0, 320.0), any(59.0, 400.0))
        };
        let (width, heading, speed) = (any(50.0, 400.0), any(-180.0, 180.0), any(0.0, 700.0));
        let (drop, skew, dt) = (
            [0.0, 200.0][usize::from(any(0.0, 1.0) < 0.4)],
            any(-35.0, 35.0),
            1.0 / any(30.0, 144.0),
        );
        // In the obstacle's own space its face is at x = 0, and the ground ends under its back.
        let place = |x: f64, y: f64, z: f64| facing(heading).rotate([x, y].into()).extend(z);
        let obstacle = Solid::block(
            place(depth / 2.0, 0.0, height / 2.0),
            [depth, width, height].into(),
            heading,
        );
        model.level = Level::new(vec![
            Solid { traversable: true, ..obstacle },
            Solid::block(
                place(depth - 1000.0, 0.0, -500.0),
                [2000.0, 2000.0, 1000.0].into(),
                heading,
            ),
            Solid::block(
                place(depth + 1000.0, 0.0, -drop - 50.0),
                [2000.0, 2000.0, 100.0].into(),
                heading,
            ),
        ])
        .into();
        let length = 75.0 + 275.0 * (speed / 500.0).min(1.0);
        let away = facing(skew) * any(45.0, length + 25.0);
        let mut world = model.start();
        let body = &mut world.actors[0].body;
        (body.position, body.floor) =
            (place(-away.x, any(-0.2, 0.2) * width - away.y, 0.0), Some(0.0));
        (body.yaw, body.velocity) = (heading + skew, (facing(heading + skew) * speed).extend(0.0));

        let mut events = Vec::new();
        let tap = [true, false].map(|held| Input { actor: 0, action: Action::Jump(held) });
        model.step(&mut world, dt, &tap, &mut events);
        while !matches!(events.last().and_then(|event| event.traversal()), Some(Ended { .. })) {
            model.step(&mut world, dt, &[], &mut events);
        }
        let decisions = || events.iter().filter_map(|event| event.traversal());
        let check = decisions()
            .find_map(|d| if let Tried { check } = d { Some(check) } else { None })
            .unwrap();
        let expected = match (thin, drop + height > 138.0) {
            _ if width < 70.0 => "too_narrow",
            _ if height > if thin { 125.0 } else { 275.0 } => "too_high",
            (true, true) => "vault",
            (true, false) => "hurdle",
            (false, _) => "mantle",
        };
        let found = check
            .refusal()
            .map_or_else(|| check.action.unwrap().key(), |refusal| refusal.reason().key());
        assert_eq!(found, expected, "seed {seed}");
        *seen.entry(found).or_insert(0) += 1;
        let measured = check.obstacle.unwrap();
        assert!(
            (measured.height - height).abs() < 1.0 && (measured.depth - depth).abs() < 1.0,
            "seed {seed}"
        );

        let Some(Started { targets, .. }) = decisions().find(|d| matches!(d, Started { .. }))
        else {
            continue;
        };
        // The last window of each montage is its run-up.
        let met: Vec<_> = decisions()
            .filter_map(|d| match d {
                WarpClosed { at, window } if *window < targets.len() => Some(*at),
                _ => None,
            })
            .collect();
        assert_eq!(met.len(), targets.len(), "seed {seed}");
        // How far each hurdle's animation lands beyond its back ledge.
        let beyond = if speed < 100.0 {
            50.0
        } else if speed < 250.0 {
            62.0
        } else {
            86.0
        };
        for ((at, target), (x, z)) in
            met.iter().zip(targets).zip([(0.0, height), (depth, height), (depth + beyond, 0.0)])
        {
            assert!(at.distance(target.at) < 2.0, "seed {seed}");
            assert!(
                (at.truncate().dot(facing(heading)) - x).abs() < 2.0 && (at.z - z).abs() < 2.0,
                "seed {seed}"
            );
        }
        let end = &world.actors[0].body;
        assert!(
            model.level.penetration(model.settings.actors[0].capsule(), end.position) < 0.1,
            "seed {seed}"
        );
        assert_eq!(end.floor.is_none(), found == "vault", "seed {seed}");
    }
    assert!(seen.len() == 5 && seen.values().all(|&count| count > 30), "{seen:?}");
}
