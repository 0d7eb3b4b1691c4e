//! Stopwatches, and figures in words.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub(crate) fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64()
}

/// The value that `share` of them do not exceed.
pub(crate) fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

/// The median seconds of `runs` runs.
pub(crate) fn median<T>(runs: usize, mut work: impl FnMut() -> T) -> f64 {
    percentile((0..runs).map(|_| seconds(&mut work)).collect(), 0.5)
}

/// Runs `footwork`. Gives its seconds and, on Linux, its peak memory in megabytes.
pub(crate) fn command(arguments: &[&std::ffi::OsStr]) -> (f64, Option<f64>) {
    let mut footwork = Command::new(env!("CARGO_BIN_EXE_footwork"));
    let (start, mut peak) = (Instant::now(), None);
    let mut child = footwork.args(arguments).stdout(Stdio::null()).spawn().unwrap();
    loop {
        if let Some(status) = child.try_wait().unwrap() {
            assert!(matches!(status.code(), Some(0 | 1)), "footwork {arguments:?}: {status}");
            return (start.elapsed().as_secs_f64(), peak);
        }
        peak = peak_megabytes(child.id()).or(peak);
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub(crate) fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// To about three digits.
pub(crate) fn figure(number: f64) -> String {
    let decimals = (2.0 - number.max(1e-9).log10().floor()).clamp(0.0, 3.0) as usize;
    format!("{number:.decimals$}")
}

pub(crate) fn time(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{} s", figure(seconds)),
        1e-4.. => format!("{} ms", figure(seconds * 1e3)),
        _ => format!("{} µs", figure(seconds * 1e6)),
    }
}

pub(crate) fn memory(megabytes: Option<f64>) -> String {
    megabytes.map_or("memory not measured".into(), |size| format!("{size:.0} MB"))
}
