//! Real levels, made by others.

use crate::scene::{Scene, scene};
use footwork_analysis::{Trial, attempts};
use footwork_sim::crowd::TaskOutcome;
use glam::DVec3;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const LEVELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/levels");

fn on(mesh: &str, seconds: f64, units: &str) -> Scene {
    scene(seconds, units).set("level.floor=0").set(format!("level.mesh='{LEVELS}/{mesh}'"))
}

#[test]
#[ignore = "needs ../shared"]
fn the_pairs_of_nav_test_arrive_or_are_partial_where_the_mesh_has_no_connection() {
    let text = std::fs::read_to_string(format!("{LEVELS}/nav_mesh_test.txt")).unwrap();
    let pairs: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("pf ")).collect();
    assert_eq!(pairs.len(), 21);
    let mut arrivals = 0;
    for line in pairs {
        let numbers: Vec<f64> =
            line.split_whitespace().take(6).map(|word| word.parse().unwrap()).collect();
        let [from, to] =
            [0, 3].map(|at| DVec3::new(numbers[at], numbers[at + 2], numbers[at + 1]) * 100.0);
        let session = on("nav_test.obj", 240.0, &format!("units.red.positions = [{from}]"))
            .input(0.0, &format!("actor='red'\nmove_to={to}"))
            .run();
        let outcome = Trial::new(&session, &attempts(&session)[0]).unwrap().recorded().outcome();
        let (task, navmesh) =
            (&outcome.order().unwrap().tasks[0], session.model_at(0).navmesh().unwrap().unwrap());
        let [start, goal] =
            [from, to].map(|point| navmesh.island(navmesh.nearest(point, None).unwrap()));
        assert_eq!(
            task.outcome,
            Some(if start == goal { TaskOutcome::Arrived } else { TaskOutcome::Partial }),
            "{line}"
        );
        let end = session.frame(7200).unwrap().crowd.units[0].position();
        assert!(start != goal || end.distance(to) < 75.0, "{line}");
        assert!(task.travelled < 1.1 * task.path_length.unwrap(), "{line}");
        arrivals += usize::from(start == goal);
    }
    println!("{arrivals} of 21 arrive");
}

#[test]
#[ignore = "needs ../shared"]
fn every_two_points_of_one_island_have_a_path_that_stays_on_the_mesh() {
    for mesh in ["nav_test.obj", "undulating.obj", "landmass_playground.glb"] {
        let navmesh = on(mesh, 0.0, "units.red.count = 0")
            .scenario()
            .unwrap()
            .model
            .navmesh()
            .unwrap()
            .unwrap();
        let (mut random, vertices) =
            (Xoshiro256PlusPlus::seed_from_u64(1), &navmesh.data().vertices);
        for _ in 0..1000 {
            // Vertices and edges are the hard cases.
            let mut point = || {
                vertices[random.random_range(0..vertices.len())]
                    + DVec3::X * f64::from(random.random_range(-1..=1)) * 77.0
            };
            let from = navmesh.nearest(point(), None).unwrap();
            // Just off a vertex, which has no one side to walk from.
            let corners = &navmesh.data().polygons[from.polygon];
            let middle = corners.iter().map(|&corner| vertices[corner as usize]).sum::<DVec3>()
                / corners.len() as f64;
            let from =
                navmesh.walk(from, (middle - from.position).truncate().clamp_length_max(0.1));
            let to = navmesh.nearest(point(), Some(navmesh.island(from))).unwrap();
            let path =
                navmesh.path(from, to).unwrap_or_else(|| panic!("{mesh}: {from:?} to {to:?}"));
            // In short steps, as a unit goes: each leg takes no more of them than its length.
            let end = path.windows(2).fold(from, |start, leg| {
                let steps = (leg[0].distance(leg[1]) / 10.0) as usize + 20;
                (0..steps).fold(start, |spot, _| {
                    navmesh.walk(spot, (leg[1] - spot.position).truncate().clamp_length_max(10.0))
                })
            });
            assert!(
                end.position.truncate().distance(to.position.truncate()) < 2.0,
                "{mesh}: {path:?} ends at {end:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_squad_crosses_rolling_ground_five_kilometres_out() {
    let model = on("undulating.obj", 0.0, "units.red.count = 0").scenario().unwrap().model;
    let ground = |at: DVec3| model.level.first_hit(at.with_z(2000.0), at.with_z(-2000.0)).unwrap();
    let [from, to] = [502_000.0, 507_500.0].map(|at| ground(DVec3::splat(at)));
    let session = on("undulating.obj", 90.0, &format!("units.red = {{count=9,around={from}}}"))
        .input(0.0, &format!("actor='red'\nmove_to={to}"))
        .run();
    let trial = Trial::new(&session, &attempts(&session)[0]).unwrap();
    assert_eq!(trial.recorded().outcome().order().unwrap().count(Some(TaskOutcome::Arrived)), 9);
    for frame in session.frames(10..=2700).step_by(10) {
        for at in frame.unwrap().crowd.units.iter().map(|unit| unit.position()) {
            assert!((at.z - ground(at).z).abs() < 0.5, "{at} over {}", ground(at));
        }
    }
}
