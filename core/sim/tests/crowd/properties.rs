//! Invariants over seeded levels and orders.

use crate::field::{Field, around, at};
use footwork_sim::crowd::{Command, CrowdDecision, Job, SpawnStatus, TaskOutcome, Who};
use footwork_sim::level::Solid;
use glam::DVec3;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::collections::BTreeMap;

/// Blocks at any yaw between two squads, with three queued orders each and some spawns.
fn scene(seed: u64, count: usize) -> Field {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut any = |most: f64| random.random_range(-most..most);
    let blocks: Vec<_> = (0..10)
        .map(|_| {
            Solid::block(
                DVec3::new(any(700.0), any(1500.0), 100.0),
                DVec3::new(160.0 + any(150.0), 300.0 + any(200.0), 200.0),
                any(180.0),
            )
        })
        .collect();
    let mut field = Field::new(
        blocks.into_iter().chain([Solid::floor(5000.0)]).collect(),
        [around(count, -1600.0, 0.0), around(count, 1600.0, 0.0)],
    );
    for squad in [0, 1, 0, 1, 0, 1] {
        field.command(Command::Order {
            who: Who::Squad(squad),
            job: Job::Move { goal: at(any(1800.0), any(2800.0)) },
            queue: true,
        });
        field.command(Command::Spawn {
            squad,
            at: at(any(2800.0), any(1000.0)),
            count: 1 + squad * 3,
        });
    }
    field
}

#[test]
fn units_stay_on_the_navmesh_tasks_finish_in_order_and_spawns_end() {
    for seed in 0..8 {
        let mut field = scene(seed, 10);
        let navmesh = field.model.navmesh().unwrap().unwrap();
        while field.world.frame < 2
            || field.world.crowd.units.iter().any(|unit| unit.status.is_some())
        {
            field.step();
            assert!(field.world.time < 200.0, "seed {seed}");
            for position in field.positions() {
                assert!(
                    navmesh.nearest(position, None).unwrap().position.distance(position) < 0.01,
                    "seed {seed}: {position}"
                );
            }
        }
        let (mut tasks, mut spawns) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
        for (_, decision) in &field.decisions {
            match *decision {
                CrowdDecision::Finished { unit, task, .. } => {
                    tasks.entry(unit).or_default().push(task)
                }
                CrowdDecision::Spawn { handle, status, .. } => drop(spawns.insert(handle, status)),
                _ => {}
            }
        }
        assert!(
            tasks.len() == 20 && tasks.values().all(|tasks| tasks.len() == 3 && tasks.is_sorted()),
            "seed {seed}"
        );
        assert!(
            spawns.len() == 15
                && spawns
                    .values()
                    .all(|status| matches!(status, SpawnStatus::Succeeded | SpawnStatus::Failed)),
            "seed {seed}"
        );
        assert!(
            field.count(TaskOutcome::Failed) == 0 && field.deepest_overlap < 4.0,
            "seed {seed}"
        );
    }
}

#[test]
fn one_thread_and_two_give_the_same_checksums() {
    let [one, two] = [1, 2].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut field = scene(1, 300);
            let step = |_| {
                field.step();
                field.world.checksum()
            };
            (0..150).map(step).collect::<Vec<_>>()
        })
    });
    assert_eq!(one, two);
    assert_ne!(one[0], one[149]);
}
