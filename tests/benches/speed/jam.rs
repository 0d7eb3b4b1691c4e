//! The waits of a large crowd: its findings, and the ghost of a move order.

use crate::clock::{command, figure, median, percentile, seconds, time};
use crate::{Row, row};
use footwork_analysis::{Trial, attempts};
use footwork_session::{Changes, Scenario};
use footwork_sim::setting::Value;
use std::time::Instant;

const SECONDS: f64 = 11.0;
const RUNS: usize = 3;

/// Two blocks walk into each other, and neither forms lanes nor gives way.
fn jam(units: usize) -> String {
    let (x, half) = (54.0 * (units as f64).sqrt() + 100.0, units / 2);
    format!(
        "seconds = {SECONDS}
        tick_rate = 30
        level.floor = {}
        crowd = {{ lane_distance = 0, give_way = false }}
        findings.stuck_seconds = 2
        units.red = {{ count = {half}, around = [-{x}, 0, 0] }}
        units.blue = {{ count = {half}, around = [{x}, 0, 0] }}
        input = [
          {{ at = 0, actor = 'red', move_to = [{x}, 0, 0] }},
          {{ at = 0, actor = 'blue', move_to = [-{x}, 0, 0] }},
        ]",
        7.0 * x
    )
}

pub(crate) fn rows(scale: usize) -> Vec<Row> {
    let mut rows = Vec::from([1000, 2500, 10_000].map(|units| findings(units * scale)));
    rows.push(ghost(10_000 * scale));
    rows
}

fn findings(units: usize) -> Row {
    let file = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
    std::fs::write(&file, jam(units)).unwrap();
    let simulating =
        median(RUNS, || Scenario::parse("jam.toml", &jam(units), &[]).unwrap().run(None));
    let [run, check] = [&["run"][..], &["check", "--fix-seconds=0"]].map(|words| {
        let words =
            Vec::from_iter(words.iter().map(AsRef::as_ref).chain([file.path().as_os_str()]));
        time(percentile((0..RUNS).map(|_| command(&words).0).collect(), 0.5))
    });
    row(
        format!("Simulating {SECONDS} s of {units} jammed units; `run`; `check` to its findings"),
        "twice the simulation",
        format!("{}; {run}; {check}", time(simulating)),
    )
}

fn ghost(units: usize) -> Row {
    let session = Scenario::parse("jam.toml", &jam(units), &[]).unwrap().run(None).unwrap();
    let trial = Trial::new(&session, &attempts(&session)[0]).unwrap();
    let changes = Changes::from([("crowd.give_way".into(), Value::Flag(true))]);
    let (start, mut first, mut frames) = (Instant::now(), None, 0.0);
    let whole = seconds(|| {
        let ghost = trial.stream_what_if(&changes, |so_far| {
            first.get_or_insert_with(|| (so_far(), start.elapsed().as_secs_f64()).1);
            frames += 1.0;
            true
        });
        ghost.unwrap()
    });
    row(
        format!("The ghost of a move order among {units} units: its first frames; its pace"),
        "100 ms; 5 × real time",
        format!("{}; {} × real time", time(first.unwrap()), figure(frames / 30.0 / whole)),
    )
}
