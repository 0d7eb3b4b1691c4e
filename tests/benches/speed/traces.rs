//! Traces from a file and over the live link.

use criterion::{Criterion, SamplingMode, Throughput};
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

pub(crate) fn import(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("crowd.jsonl"), folder.path().join("crowd.mcap"));
    let mut group = criterion.benchmark_group("import");
    for (name, actors, seconds) in [("2_actors", 2, 600), ("50_actors", 50, 30)] {
        let text = crowd(actors, seconds);
        std::fs::write(&input, &text).unwrap();
        group.throughput(Throughput::BytesDecimal(text.len() as u64));
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        group
            .bench_function(name, |b| b.iter(|| import_lines(&input, &[], Some(&output)).unwrap()));
    }
}

pub(crate) fn link(criterion: &mut Criterion) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let listen = || {
        let (wake, woken) = sync_channel(1);
        let wake = move || wake.try_send(()).unwrap_or(());
        let link = Link::listen(([127, 0, 0, 1], 0).into(), &[], Some(file.path()), wake).unwrap();
        (TcpStream::connect(link.address()).unwrap(), link, woken)
    };
    let mut group = criterion.benchmark_group("link");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);

    // The worst case: no further frame comes to push this one out.
    let (mut game, link, woken) = listen();
    writeln!(game, "{HEADER}").unwrap();
    let mut sent = 0;
    group.bench_function("delay", |b| {
        b.iter(|| {
            game.write_all(frame(sent, 200).as_bytes()).unwrap();
            while link.session().is_none_or(|it| *it.timeline().frames().end() < sent as usize) {
                woken.recv().unwrap();
            }
            sent += 1;
        })
    });
    drop(link);

    // In frames a second, until the last is on disk; the game needs 60.
    let text = crowd(200, 10);
    group.throughput(Throughput::Elements(600)).bench_function("200_actors", |b| {
        let play = |(game, link, woken): &mut (TcpStream, Link, std::sync::mpsc::Receiver<()>)| {
            game.write_all(text.as_bytes()).unwrap();
            game.shutdown(std::net::Shutdown::Write).unwrap();
            while link.state() != State::Gone {
                woken.recv().unwrap();
            }
        };
        b.iter_batched_ref(listen, play, criterion::BatchSize::PerIteration)
    });
}
