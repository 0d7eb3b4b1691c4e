//! Imports that are longer than a batch of any thread, and than the frames that memory keeps.

use footwork_session::trace::{ImportRequest, Imported, importer_of};
use footwork_session::{Result, Session};
use std::fmt::Write;
use std::path::{Path, PathBuf};

const ACTORS: usize = 100;
/// Their samples take about 60 MB.
const FRAMES: usize = 1500;
/// An unreadable line follows each of these frames.
const FLAWED: [usize; 2] = [700, 1400];

/// In cm. Each walks along x at 120 cm/s.
fn place(frame: usize, actor: usize) -> [usize; 2] {
    [2 * frame, 100 * actor]
}

fn write(path: PathBuf, heading: &str, lines: impl Fn(usize) -> String, flaw: &str) -> PathBuf {
    let mut text = format!("{heading}\n");
    for frame in 0..FRAMES {
        text += &lines(frame);
        if FLAWED.contains(&frame) {
            writeln!(text, "{flaw}").unwrap();
        }
    }
    std::fs::write(&path, text).unwrap();
    path
}

fn json_lines(folder: &Path) -> PathBuf {
    let line = |frame| {
        let each = (0..ACTORS).map(|actor| {
            let [x, y] = place(frame, actor);
            format!(r#"{{"name":"a{actor}","position":[{x},{y},0],"state":"s{}"}}"#, frame / 7)
        });
        let (time, actors) = (frame as f64 / 60.0, Vec::from_iter(each).join(","));
        format!(r#"{{"type":"frame","time":{time},"actors":[{actors}]}}"#) + "\n"
    };
    write(folder.join("game.jsonl"), r#"{"type":"header","engine":"footwork"}"#, line, "{")
}

fn csv(folder: &Path) -> PathBuf {
    let rows = |frame| {
        let each = (0..ACTORS).map(|actor| {
            let ([x, y], quote) = (place(frame, actor), if actor % 3 == 0 { "\"" } else { " " });
            format!("{},{quote}a{actor}{quote},{x},{y},0,s{}\n", frame as f64 / 60.0, frame / 7)
        });
        Vec::from_iter(each).concat()
    };
    write(folder.join("game.csv"), "time (s),actor,x (cm),y (cm),z (cm),state", rows, "1,2")
}

fn import(path: &Path, output: Option<&Path>) -> Result<Imported> {
    importer_of(path).unwrap().import(path, &ImportRequest { output, ..ImportRequest::default() })
}

fn assert_whole(session: &Session) {
    assert!(session.is_complete());
    assert_eq!(session.frames(0..=usize::MAX).map(Result::unwrap).count(), FRAMES);
    for frame in session.frames(0..=usize::MAX).map(Result::unwrap) {
        assert_eq!(frame.actors.present().len(), ACTORS);
        let state = format!("s{}", frame.number / 7);
        for (actor, sample) in frame.actors.present() {
            let expected = place(frame.number, actor).map(|part| part as f64);
            assert_eq!(sample.position.truncate().to_array(), expected);
            assert_eq!(sample.state.as_deref(), Some(&*state));
        }
    }
}

#[test]
fn every_frame_and_warning_comes_in_order_with_a_recording_and_without() {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("game.mcap");
    for (path, lines_a_frame) in [(json_lines(folder.path()), 1), (csv(folder.path()), ACTORS)] {
        for output in [None, Some(&*output)] {
            let Imported { session, warnings, .. } = import(&path, output).unwrap();
            assert_eq!(session.path(), output);
            assert_whole(&session);
            for (earlier, frame) in FLAWED.into_iter().enumerate() {
                let line = 2 + (frame + 1) * lines_a_frame + earlier;
                let place = format!("{}:{line}:", path.display());
                assert!(warnings[earlier].starts_with(&place), "{warnings:?}");
            }
        }
        assert_whole(&Session::open(&output).unwrap());
    }
}

#[test]
fn an_import_that_fails_at_its_end_leaves_the_older_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let (path, output) = (json_lines(folder.path()), folder.path().join("game.mcap"));
    let text = std::fs::read_to_string(&path).unwrap();
    std::fs::write(&path, text + r#"{"type":"header","engine":"other"}"#).unwrap();
    std::fs::write(&output, "older").unwrap();
    assert!(import(&path, Some(&output)).is_err());
    assert_eq!(std::fs::read_to_string(&output).unwrap(), "older");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}
