//! Units against people: 75 who pass a gap of 50 cm, filmed by Forschungszentrum Jülich.

use crate::field::{Field, at, these, wall};
use footwork_sim::level::Solid;
use glam::DVec3;
use std::collections::BTreeMap;

const FRAMES_PER_SECOND: f64 = 25.0;
/// People turn their shoulders to pass, so this is about half the depth of a chest.
const FITTED_RADIUS: f64 = 11.0;
const FITTED_SPEED: f64 = 90.0;

/// Each person's positions, frame by frame.
fn tracks() -> Vec<Vec<DVec3>> {
    let path = "../../../shared/data/traces/juelich_bottleneck.txt";
    let text = std::fs::read_to_string(path).unwrap();
    let mut tracks: BTreeMap<u32, Vec<_>> = BTreeMap::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let cells: Vec<_> = line.split_whitespace().collect();
        let [x, y] = [2, 3].map(|column| cells[column].parse::<f64>().unwrap() * 100.0);
        tracks.entry(cells[0].parse().unwrap()).or_default().push(at(x, y));
    }
    tracks.into_values().collect()
}

/// The experiment's barriers, as PedPy gives them. The gap's bevelled mouth is at y = 0.
fn barriers() -> impl Iterator<Item = Solid> {
    [-1.0, 1.0].into_iter().flat_map(|side: f64| {
        let part = |[near, far]: [f64; 2], [low, high]: [f64; 2]| {
            wall([(side * near).min(side * far), low], [(side * near).max(side * far), high])
        };
        let bevel = 15.0 * std::f64::consts::SQRT_2;
        [
            part([25.0, 70.0], [-110.0, -15.0]),
            part([40.0, 305.0], [-30.0, 0.0]),
            part([280.0, 305.0], [0.0, 670.0]),
            Solid::block(
                DVec3::new(side * 40.0, -15.0, 150.0),
                DVec3::new(bevel, bevel, 300.0),
                45.0,
            ),
        ]
    })
}

/// Bodies a second that enter the gap, from the first to the last.
fn flow(tracks: &[Vec<DVec3>]) -> f64 {
    let entries = tracks.iter().map(|track| track.iter().position(|at| at.y < 0.0).unwrap());
    let frames = entries.clone().max().unwrap() - entries.min().unwrap();
    (tracks.len() - 1) as f64 * FRAMES_PER_SECOND / frames as f64
}

#[test]
#[ignore = "needs ../shared"]
fn fitted_units_pass_a_gap_at_the_rate_of_people() {
    let people = tracks();
    // The people did not leave by the back of the room.
    let back = wall([-305.0, 670.0], [305.0, 700.0]);
    let solids: Vec<_> = barriers().chain([back, Solid::floor(2000.0)]).collect();
    // The speeds on either side show that the fit is no accident.
    for speed in [-3.0, 0.0, 3.0].map(|off| FITTED_SPEED + off) {
        let start = these(people.iter().map(|track| track[0]));
        let mut field = Field::with(solids.clone(), [start], |settings| {
            let unit = &mut settings.squads[0].settings;
            (unit.radius, unit.speed) = (FITTED_RADIUS, speed);
            // The last in the queue wait for a minute, and do not push in.
            (settings.crowd.patience, settings.crowd.give_up_seconds) = (60.0, 120.0);
        });
        field.dt = 1.0 / FRAMES_PER_SECOND;
        field.send(0, at(0.0, -620.0));
        let mut units = vec![Vec::new(); people.len()];
        while field.positions().iter().any(|at| at.y >= 0.0) {
            field.step();
            units.iter_mut().zip(field.positions()).for_each(|(track, at)| track.push(at));
            assert!(field.world.time < 120.0, "they wedge at {speed} cm/s");
        }
        let (ours, theirs) = (flow(&units), flow(&people));
        println!("{ours:.2} a second at {speed} cm/s, against {theirs:.2}");
        assert!((ours / theirs - 1.0).abs() < 0.15 && field.deepest_overlap < 1.0);
    }
}
