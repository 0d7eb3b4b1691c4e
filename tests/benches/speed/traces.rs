//! Traces from a file and over the live link.

use crate::clock::{figure, median, seconds, time};
use crate::{Row, row};
use footwork_session::link::{Link, State};
use footwork_session::trace::import_lines;
use std::io::Write;
use std::net::TcpStream;
use std::sync::mpsc::sync_channel;

const HEADER: &str = r#"{"type":"header","version":1,"engine":"unreal"}"#;

/// One frame at 60 Hz of a crowd that walks in circles, as an engine's client writes it.
fn frame(number: u32, actors: u32) -> String {
    let time = f64::from(number) / 60.0;
    let each = (0..actors).map(|actor| {
        let angle = time * 0.5 + f64::from(actor);
        let (sin, cos) = angle.sin_cos();
        let (x, y) = (f64::from(actor) * 1000.0 + 300.0 * cos, 300.0 * sin);
        let (yaw, vx, vy) = ((angle.to_degrees() + 90.0) % 360.0, -150.0 * sin, 150.0 * cos);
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
    let (pace, delay) = link(200 * scale as u32);
    vec![
        row(
            "Importing JSON Lines of 2 actors; of 50",
            "50 MB/s",
            format!("{} MB/s; {} MB/s", figure(few), figure(many)),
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
    text.len() as f64 / 1e6 / median(7, || import_lines(&input, &[], Some(&output)).unwrap())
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
