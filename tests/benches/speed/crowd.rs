//! Crowds that cross, beside dodgy_2d's ORCA and DetourCrowd on the same scenes.

#[path = "crowd/crossing.rs"]
mod crossing;
#[path = "crowd/growth.rs"]
mod growth;
#[path = "crowd/runners.rs"]
mod runners;

use crate::Row;
use crate::clock::{command, percentile};
use crossing::{Crossing, DT, RADIUS};
use footwork_session::Scenario;
use glam::DVec2;
use runners::{Detour, Dodgy, Footwork, Runner};
use std::path::Path;

/// Steps are timed once the blocks have walked into each other for this many.
const WARM_STEPS: usize = 600;
/// Runners take turns of this many steps, and overlaps are looked for after each.
const TURN: usize = 10;
/// The peers would take minutes to finish the timed crossing, so arrivals are timed on smaller
/// scenes, for at most this many seconds.
const ARRIVAL_SECONDS: f64 = 150.0;

const NAMES: [&str; 5] =
    ["Two threads", "one thread", "dodgy_2d", "DetourCrowd", "DetourCrowd sampling coarsely"];

pub(crate) fn rows(scale: usize) -> Vec<Row> {
    let (folder, units) = (tempfile::tempdir().unwrap(), 10_000 * scale);
    // DetourCrowd cannot hold more than 16,383 agents.
    let detour = (scale == 1).then(|| Detour::compile(folder.path()));
    let mut rows = vec![beside_peers(units, detour.as_deref(), (5 / scale).max(2))];
    if scale == 1 {
        rows.extend([
            arrivals("such a crossing", &Crossing::blocks(500), detour.as_deref()),
            arrivals("a circle", &Crossing::circle(250), detour.as_deref()),
            ten_times(&Crossing::after(units, WARM_STEPS), folder.path()),
        ]);
    }
    rows.push(recording(units, folder.path()));
    rows.extend(growth::rows(scale));
    rows
}

struct Lane<'a> {
    scene: &'a Crossing,
    runner: Box<dyn Runner>,
}

/// Distances are in centimetres.
struct Outcome {
    step_ms: f64,
    deepest_overlap: f64,
    /// The seconds at which units first came within a radius of their goals, in order.
    arrivals: Vec<f64>,
    /// How fast the mean unit came nearer to its goal, in cm/s.
    pace: f64,
}

impl Lane<'_> {
    fn distances_left(&self) -> Vec<f64> {
        let each = self.scene.units().zip(self.runner.positions());
        each.map(|([.., goal], at)| at.distance(goal)).collect()
    }
}

/// In the order of [`NAMES`].
fn lanes<'a>(scene: &'a Crossing, detour: Option<&Path>) -> Vec<Lane<'a>> {
    let mut runners: Vec<Box<dyn Runner>> = vec![
        Box::new(Footwork::new(scene, 2)),
        Box::new(Footwork::new(scene, 1)),
        Box::new(Dodgy::new(scene)),
    ];
    if let Some(program) = detour {
        runners.push(Box::new(Detour::new(program, scene, false)));
        runners.push(Box::new(Detour::new(program, scene, true)));
    }
    runners.into_iter().map(|runner| Lane { scene, runner }).collect()
}

/// A runner stops early once all of its units have arrived.
fn race(mut lanes: Vec<Lane>, turns: usize) -> Vec<Outcome> {
    let starts: Vec<_> = lanes.iter().map(Lane::distances_left).collect();
    let mut records: Vec<_> =
        starts.iter().map(|left| (Vec::new(), 0.0_f64, vec![None; left.len()])).collect();
    for turn in 1..=turns {
        for (lane, (times, deepest, arrivals)) in lanes.iter_mut().zip(&mut records) {
            if !arrivals.contains(&None) {
                continue;
            }
            times.extend((0..TURN).map(|_| lane.runner.step()));
            *deepest = deepest.max(deepest_overlap(lane.runner.positions()));
            for (arrival, left) in arrivals.iter_mut().zip(lane.distances_left()) {
                *arrival = arrival.or((left <= RADIUS).then_some((turn * TURN) as f64 * DT));
            }
        }
    }
    let each = lanes.iter().zip(starts).zip(records);
    let outcomes = each.map(|((lane, start), (times, deepest_overlap, arrivals))| {
        let gain = start.iter().sum::<f64>() - lane.distances_left().iter().sum::<f64>();
        let pace = gain / (start.len() * times.len()) as f64 / DT;
        let mut arrivals: Vec<f64> = arrivals.into_iter().flatten().collect();
        arrivals.sort_by(f64::total_cmp);
        Outcome { step_ms: percentile(times, 0.5) * 1e3, deepest_overlap, arrivals, pace }
    });
    outcomes.collect()
}

fn deepest_overlap(mut positions: Vec<DVec2>) -> f64 {
    positions.sort_by(|a, b| a.x.total_cmp(&b.x));
    let depths = positions.iter().enumerate().flat_map(|(index, a)| {
        let beside = positions[index + 1..].iter().take_while(|b| b.x - a.x < 2.0 * RADIUS);
        beside.filter(|b| (b.y - a.y).abs() < 2.0 * RADIUS).map(|b| 2.0 * RADIUS - a.distance(*b))
    });
    depths.fold(0.0, f64::max)
}

/// Each runner makes its own way into the crossing, so that none inherits another's jam or lanes.
fn beside_peers(units: usize, detour: Option<&Path>, turns: usize) -> Row {
    let scene = Crossing::blocks(units);
    let mut lanes = lanes(&scene, detour);
    for lane in &mut lanes {
        for _ in scene.world.frame..WARM_STEPS {
            lane.runner.step();
        }
    }
    let outcomes = race(lanes, turns);
    let each = NAMES.iter().zip(&outcomes).enumerate().map(|(index, (name, outcome))| {
        let ratio = match index {
            0 | 1 => String::new(),
            _ => format!(", {:.1} times ours", outcome.step_ms / outcomes[0].step_ms),
        };
        format!(
            "{name} {:.2} ms{ratio} (overlap {:.1} cm, {:.0} cm/s toward the goal)",
            outcome.step_ms, outcome.deepest_overlap, outcome.pace
        )
    });
    [
        format!("One step of {} units in two crossing blocks", thousands(units)),
        format!(
            "3 times as fast as dodgy_2d{}, at the best peer's pace",
            detour.map_or("", |_| ", 6 times as fast as DetourCrowd")
        ),
        each.collect::<Vec<_>>().join("; "),
    ]
}

fn arrivals(what: &str, scene: &Crossing, detour: Option<&Path>) -> Row {
    let units = scene.world.crowd.units.len();
    let outcomes = race(lanes(scene, detour), (ARRIVAL_SECONDS / DT) as usize / TURN);
    let each = NAMES.iter().zip(outcomes).map(|(name, outcome)| {
        let Outcome { step_ms, deepest_overlap, arrivals, .. } = outcome;
        let [half, all] = [units / 2, units].map(|count| match arrivals.get(count - 1) {
            Some(seconds) => format!("{seconds:.0} s"),
            None => format!("over {ARRIVAL_SECONDS} s"),
        });
        format!(
            "{name}: half in {half}, all in {all} ({step_ms:.2} ms a step, overlap {deepest_overlap:.1} cm)"
        )
    });
    [
        format!("Arrival in {what} of {units}"),
        "as soon as the best peer, with no more overlap".into(),
        each.collect::<Vec<_>>().join("; "),
    ]
}

fn ten_times(scene: &Crossing, folder: &Path) -> Row {
    let units = scene.world.crowd.units.len();
    let large = Crossing::after(10 * units, WARM_STEPS);
    let lanes =
        [scene, &large].map(|scene| Lane { scene, runner: Box::new(Footwork::new(scene, 2)) });
    let outcomes = race(lanes.into(), 5);
    let Outcome { step_ms, deepest_overlap, .. } = outcomes[1];
    let memory = match [units, 10 * units].map(|units| peak_megabytes(units, folder)) {
        [Some(small), Some(large)] => format!("{large:.0} MB, {:.1} times", large / small),
        _ => "memory is measured on Linux only".into(),
    };
    [
        format!("The same with {}", thousands(10 * units)),
        "under 33 ms, and at most 12 times the time and the memory".into(),
        format!(
            "{step_ms:.1} ms, {:.1} times (overlap {deepest_overlap:.1} cm); {memory}",
            step_ms / outcomes[0].step_ms
        ),
    ]
}

/// The most memory that `footwork run` holds as it records four seconds of a crossing.
fn peak_megabytes(units: usize, folder: &Path) -> Option<f64> {
    let scenario = folder.join("crossing.toml");
    std::fs::write(&scenario, crossing::text(units, 4)).unwrap();
    let recording = folder.join(format!("{units}.mcap"));
    command(&["run".as_ref(), scenario.as_ref(), "-o".as_ref(), recording.as_ref()]).1
}

/// The whole file counts, with its checkpoints and decisions.
fn recording(units: usize, folder: &Path) -> Row {
    let (seconds, file) = (if units > 10_000 { 10 } else { 30 }, folder.join("recorded.mcap"));
    let scenario = Scenario::parse("crossing.toml", &crossing::text(units, seconds), &[]).unwrap();
    scenario.run(Some(&file)).unwrap();
    let samples = units as f64 * f64::from(seconds) / DT;
    [
        format!("Recording {} moving units for {seconds} s", thousands(units)),
        "under 12 bytes per unit and frame".into(),
        format!("{:.1} bytes", file.metadata().unwrap().len() as f64 / samples),
    ]
}

fn thousands(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        high => format!("{},{:03}", thousands(high), count % 1000),
    }
}
