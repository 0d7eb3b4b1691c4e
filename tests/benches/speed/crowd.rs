//! Two crossing blocks of units, beside dodgy_2d's ORCA and DetourCrowd on the same scene.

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
/// The peers would take minutes to finish the timed crossing, so arrivals are counted on one of
/// this many units, after this many seconds.
const SMALL_UNITS: usize = 500;
const SMALL_SECONDS: f64 = 90.0;

const NAMES: [&str; 5] =
    ["Two threads", "one thread", "dodgy_2d", "DetourCrowd", "DetourCrowd sampling coarsely"];

pub(crate) fn rows(scale: usize) -> Vec<Row> {
    let (folder, units) = (tempfile::tempdir().unwrap(), 10_000 * scale);
    let scene = Crossing::after(units, WARM_STEPS);
    // DetourCrowd cannot hold more than 16,383 agents.
    let detour = (scale == 1).then(|| Detour::compile(folder.path()));
    let mut rows = vec![beside_peers(&scene, detour.as_deref(), (5 / scale).max(2))];
    if scale == 1 {
        rows.extend([arrivals(detour.as_deref()), ten_times(&scene, folder.path())]);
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
    /// How many end within a radius of their goals.
    arrived: usize,
    /// How much nearer to its goal the mean unit has come.
    gain: f64,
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

fn race(mut lanes: Vec<Lane>, turns: usize) -> Vec<Outcome> {
    let mut records = vec![(Vec::new(), 0.0_f64); lanes.len()];
    for _ in 0..turns {
        for (Lane { runner, .. }, (times, deepest)) in lanes.iter_mut().zip(&mut records) {
            times.extend((0..TURN).map(|_| runner.step()));
            *deepest = deepest.max(deepest_overlap(runner.positions()));
        }
    }
    let outcomes = lanes.iter().zip(records).map(|(lane, (times, deepest_overlap))| {
        let (ends, mut arrived, mut gain) = (lane.runner.positions(), 0, 0.0);
        for ([start, _, goal], end) in lane.scene.units().zip(&ends) {
            arrived += usize::from(end.distance(goal) <= RADIUS);
            gain += (start.distance(goal) - end.distance(goal)) / ends.len() as f64;
        }
        Outcome { step_ms: percentile(times, 0.5) * 1e3, deepest_overlap, arrived, gain }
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

fn beside_peers(scene: &Crossing, detour: Option<&Path>, turns: usize) -> Row {
    let outcomes = race(lanes(scene, detour), turns);
    let each = NAMES.iter().zip(&outcomes).enumerate().map(|(index, (name, outcome))| {
        let ratio = match index {
            0 | 1 => String::new(),
            _ => format!(", {:.1} times ours", outcome.step_ms / outcomes[0].step_ms),
        };
        format!(
            "{name} {:.2} ms{ratio} (overlap {:.1} cm, {:.0} cm/s toward the goal)",
            outcome.step_ms,
            outcome.deepest_overlap,
            outcome.gain / ((turns * TURN) as f64 * DT)
        )
    });
    [
        format!(
            "One step of {} units in two crossing blocks",
            thousands(scene.world.crowd.units.len())
        ),
        format!(
            "3 times as fast as dodgy_2d{}",
            detour.map_or("", |_| ", 6 times as fast as DetourCrowd")
        ),
        each.collect::<Vec<_>>().join("; "),
    ]
}

fn arrivals(detour: Option<&Path>) -> Row {
    // By then every unit has its path, from which the peers take their goals.
    let scene = Crossing::after(SMALL_UNITS, TURN);
    let outcomes = race(lanes(&scene, detour), (SMALL_SECONDS / DT) as usize / TURN);
    let each =
        NAMES.iter().zip(outcomes).map(|(name, Outcome { arrived, deepest_overlap, .. })| {
            format!("{name} {arrived} (overlap {deepest_overlap:.1} cm)")
        });
    [
        format!("Arrivals after {SMALL_SECONDS} s of such a crossing of {SMALL_UNITS}"),
        "all, with no overlap".into(),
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
        "at most 12 times the time and the memory".into(),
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
