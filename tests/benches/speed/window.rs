//! The window's waits, and a crowd to measure them on.

use crate::clock::{memory, peak_megabytes, time};
use crate::{Row, row};
use footwork_session::Scenario;
use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// Two blocks that march side by side for 20 seconds.
pub(crate) fn rows(scale: usize) -> Vec<Row> {
    let (count, x) = (5000 * scale, 5400.0 * (scale as f64).sqrt());
    let mut text = format!("seconds = 20\nlevel.floor = {}\n", 8.0 * x);
    for (squad, x) in [("red", -x), ("blue", x)] {
        text += &format!("units.{squad} = {{ count = {count}, around = [{x}, 0, 0] }}\n");
    }
    for (squad, x) in [("red", -x), ("blue", x)] {
        text += &format!("[[input]]\nat = 0\nactor = '{squad}'\nmove_to = [{x}, 2500, 0]\n");
    }
    let file = tempfile::NamedTempFile::with_suffix(".mcap").unwrap();
    Scenario::parse("march.toml", &text, &[]).unwrap().run(Some(file.path())).unwrap();
    rows_of(file.path(), &format!("{} units", 2 * count))
}

/// With this and a file, the benchmark times the window on that file and prints JSON.
pub(crate) const ALONE: &str = "--window-alone";

pub(crate) fn print_timings(file: &Path) {
    let timings = crate::timing::measure(file, || peak_megabytes(std::process::id()));
    println!("{}", timings.unwrap());
}

pub(crate) fn rows_of(file: &Path, what: &str) -> Vec<Row> {
    // In a process of its own, so that the peak memory is the window's.
    let output =
        Command::new(std::env::current_exe().unwrap()).arg(ALONE).arg(file).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let all: Value = serde_json::from_slice(&output.stdout).unwrap();
    let wait = |seconds: &Value| time(seconds.as_f64().unwrap());
    let spread =
        |of: &Value| format!("{}; 99th percentile {}", wait(&of["median"]), wait(&of["p99"]));
    let stage = |key| format!("{}, {}", wait(&all[key]), memory(all["megabytes"][key].as_f64()));
    let mut rows = vec![
        row(
            format!("The window on {what}, to its first picture"),
            "1 s, 500 MB",
            stage("first_repaint"),
        ),
        row("The same, until every attempt is checked", "", stage("idle")),
        row("The CPU's share of a picture, playing", "5 ms", spread(&all["playing"])),
        row("The same, dragging along the whole timeline", "5 ms", spread(&all["scrubbing"])),
        row("A jump to a far frame, to its first picture", "16 ms", spread(&all["jumping"])),
    ];
    for kind in ["attack", "walk", "order"].into_iter().filter(|kind| !all["ghost"][kind].is_null())
    {
        let work = format!("A slider's change to the picture of its ghost: the longest {kind}");
        rows.push(row(
            work,
            if kind == "order" { "100 ms" } else { "16 ms" },
            wait(&all["ghost"][kind]["median"]),
        ));
    }
    rows.push(row(
        "The window's peak memory in all that",
        "500 MB",
        memory(all["megabytes"]["peak"].as_f64()),
    ));
    rows
}
