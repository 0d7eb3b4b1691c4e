//! Traces from a file and over the live link.

use crate::clock::{command, figure, median, memory, percentile, seconds, time};
use crate::{Row, row};
use footwork_session::link::{Link, State};
use footwork_session::trace::csv::{CsvImporter, CsvOptions};
use footwork_session::trace::{Engine, ImportRequest, Importer, import_lines};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc::sync_channel;

const HEADER: &str = r#"{"type":"header","version":1,"engine":"unreal"}"#;
const PLAYTEST_ACTORS: u32 = 20;
/// Every so many frames, one actor is shown this many centimetres off its path.
const POP: (u32, f64) = (18_000, 200.0);
const RUNS: usize = 7;

/// Loads a file into a table as often as it is told, and prints the seconds of each time.
const DUCKDB: &str = "
import duckdb, sys, time
for _ in range(int(sys.argv[2])):
    database = duckdb.connect()
    database.execute('SET enable_progress_bar = false')
    start = time.perf_counter()
    database.execute('CREATE TABLE tracks AS FROM read_csv(?)', [sys.argv[1]])
    print(time.perf_counter() - start)
";

/// The x, y, yaw and velocity of one of a crowd that walks in circles, in a frame at 60 Hz.
fn walker(number: u32, actor: u32) -> [f64; 5] {
    let angle = f64::from(number) / 120.0 + f64::from(actor);
    let (sin, cos) = angle.sin_cos();
    let pops = number % POP.0 == POP.0 / 2 && number / POP.0 % PLAYTEST_ACTORS == actor;
    let x = f64::from(actor) * 1000.0 + 300.0 * cos + if pops { POP.1 } else { 0.0 };
    [x, 300.0 * sin, (angle.to_degrees() + 90.0) % 360.0, -150.0 * sin, 150.0 * cos]
}

/// As an engine's client writes it.
fn frame(number: u32, actors: u32) -> String {
    let time = f64::from(number) / 60.0;
    let each = (0..actors).map(|actor| {
        let [x, y, yaw, vx, vy] = walker(number, actor);
        format!(
            r#"{{"name":"walker_{actor}","position":[{x:.3},{y:.3},88],"yaw":{yaw:.3},"velocity":[{vx:.3},{vy:.3},0],"mode":"walking"}}"#
        )
    });
    let actors = each.collect::<Vec<_>>().join(",");
    format!("{{\"type\":\"frame\",\"time\":{time:.5},\"actors\":[{actors}]}}\n")
}

fn crowd(actors: u32, seconds: u32) -> String {
    (0..seconds * 60).fold(format!("{HEADER}\n"), |text, number| text + &frame(number, actors))
}

pub(crate) fn rows(scale: usize) -> Vec<Row> {
    let [few, many] =
        [(2, 600), (50, 30)].map(|(actors, length)| import(actors, length * scale as u32));
    let (ours, duckdb) = csv(300 * scale as u32);
    let (checking, peak) = playtest(3600 * scale as u32);
    let (pace, delay) = link(200 * scale as u32);
    vec![
        row(
            "Importing JSON Lines of 2 actors; of 50",
            "200 MB/s",
            format!("{} MB/s; {} MB/s", figure(few), figure(many)),
        ),
        row(
            format!(
                "Importing {} min of {PLAYTEST_ACTORS} actors from CSV; DuckDB reading it",
                5 * scale
            ),
            "twice DuckDB's time",
            format!("{}; {}", time(ours), time(duckdb)),
        ),
        row(
            format!("`check` on {scale} h of {PLAYTEST_ACTORS} actors, from JSON Lines"),
            "10 s and 500 MB an hour",
            format!("{}, {}", time(checking), memory(peak)),
        ),
        row(
            format!("Recording {} actors over the live link", 200 * scale),
            "60 frames a second",
            format!("{} a second", figure(pace)),
        ),
        row("From sending such a frame to its being in the session", "100 ms", time(delay)),
    ]
}

/// In megabytes a second.
fn import(actors: u32, length: u32) -> f64 {
    let (folder, text) = (tempfile::tempdir().unwrap(), crowd(actors, length));
    let (input, output) = (folder.path().join("crowd.jsonl"), folder.path().join("crowd.mcap"));
    std::fs::write(&input, &text).unwrap();
    text.len() as f64 / 1e6 / median(RUNS, || import_lines(&input, &[], Some(&output)).unwrap())
}

fn write(path: &Path, heading: &str, lines: impl Iterator<Item = String>) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    writeln!(file, "{heading}").unwrap();
    for line in lines {
        file.write_all(line.as_bytes()).unwrap();
    }
    file.into_inner().unwrap().sync_all().unwrap();
}

/// The seconds that Footwork takes to make a recording of it, and DuckDB a table in memory.
fn csv(length: u32) -> (f64, f64) {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("crowd.csv"), folder.path().join("crowd.mcap"));
    let lines = (0..length * 60 * PLAYTEST_ACTORS).map(|line| {
        let (number, actor) = (line / PLAYTEST_ACTORS, line % PLAYTEST_ACTORS);
        let (time, [x, y, yaw, vx, vy]) = (f64::from(number) / 60.0, walker(number, actor));
        format!("{time:.5},walker_{actor},{x:.3},{y:.3},88,{yaw:.3},{vx:.3},{vy:.3},0,walking\n")
    });
    write(&input, "time,actor,x,y,z,yaw,vx,vy,vz,mode", lines);
    let flags = CsvOptions { engine: Some(Engine::Unreal), ..CsvOptions::default() };
    let request =
        ImportRequest { flags: Some(&flags), output: Some(&output), ..ImportRequest::default() };
    let ours = median(RUNS, || CsvImporter.import(&input, &request).unwrap());

    let mut python = Command::new("python3");
    let ran = python.args(["-c", DUCKDB]).arg(&input).arg(RUNS.to_string()).output().unwrap();
    assert!(ran.status.success(), "DuckDB failed: {}", String::from_utf8_lossy(&ran.stderr));
    let printed = String::from_utf8(ran.stdout).unwrap();
    (ours, percentile(printed.lines().map(|line| line.parse().unwrap()).collect(), 0.5))
}

/// The seconds and the peak megabytes of the whole command, from the trace to its findings.
fn playtest(length: u32) -> (f64, Option<f64>) {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("playtest.jsonl");
    write(&trace, HEADER, (0..length * 60).map(|number| frame(number, PLAYTEST_ACTORS)));
    command(&["check".as_ref(), trace.as_ref()])
}

/// A folder of recordings of four actors, in each of which one pops.
pub(crate) fn archive_rows(scale: usize) -> Vec<Row> {
    let folder = tempfile::tempdir().unwrap();
    let (trace, recording) = (folder.path().join("one.jsonl"), folder.path().join("one.mcap"));
    std::fs::write(&trace, crowd(4, 300)).unwrap();
    import_lines(&trace, &[], Some(&recording)).unwrap();
    let counts = [100, 1000].map(|count| count * scale);
    let [few, many] = counts.map(|count| {
        let plays = folder.path().join(count.to_string());
        std::fs::create_dir(&plays).unwrap();
        (0..count).for_each(|it| {
            std::fs::hard_link(&recording, plays.join(format!("{it}.mcap"))).unwrap()
        });
        let table = plays.with_extension("parquet");
        let (seconds, peak) =
            command(&["check".as_ref(), plays.as_ref(), "--parquet".as_ref(), table.as_ref()]);
        format!("{}, {}", time(seconds), memory(peak))
    });
    let work = format!("`check --parquet` on {} five-minute sessions; on {}", counts[0], counts[1]);
    vec![row(work, "flat memory", format!("{few}; {many}"))]
}

/// Frames a second until the last is on disk, and the delay of a frame that no other pushes out.
fn link(actors: u32) -> (f64, f64) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let listen = || {
        let (wake, woken) = sync_channel(1);
        let wake = move || wake.try_send(()).unwrap_or(());
        let link = Link::listen(([127, 0, 0, 1], 0).into(), &[], Some(file.path()), wake).unwrap();
        (TcpStream::connect(link.address()).unwrap(), link, woken)
    };
    let (mut game, link, woken) = listen();
    writeln!(game, "{HEADER}").unwrap();
    let mut sent = 0;
    let delay = median(21, || {
        game.write_all(frame(sent, actors).as_bytes()).unwrap();
        while link.session().is_none_or(|it| *it.timeline().frames().end() < sent as usize) {
            woken.recv().unwrap();
        }
        sent += 1;
    });
    drop(link);

    let (text, (mut game, link, woken)) = (crowd(actors, 10), listen());
    let whole = seconds(|| {
        game.write_all(text.as_bytes()).unwrap();
        game.shutdown(std::net::Shutdown::Write).unwrap();
        while link.state() != State::Gone {
            woken.recv().unwrap();
        }
    });
    (600.0 / whole, delay)
}
