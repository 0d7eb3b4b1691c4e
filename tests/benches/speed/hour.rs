//! An hour of 20 rigged characters at 60 Hz, who walk in circles in pairs and each attack every 10 s.

use crate::clock::{command, figure, median, memory, percentile, seconds, time};
use crate::{Row, row};
use footwork_analysis::{AttemptKind, Trial, attempts};
use footwork_session::{Changes, Scenario, Session};
use footwork_sim::setting::Value;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::fmt::Write;
use std::sync::Arc;

const ACTORS: usize = 20;

fn scenario(length: usize) -> Scenario {
    let mut text = format!(
        r#"seconds = {length}
        level.floor = 1000000
        montage.slash = {{ length = 0.9, window = [
          {{ kind = "approach", start = 0.1, end = 0.45 }},
          {{ kind = "melee_trace", start = 0.45, end = 0.7 }}] }}
        move.slash.montage = "slash"
        "#
    );
    for actor in 0..ACTORS {
        let (team, pair) = (actor % 2, actor / 2);
        let position = [team * 450, pair * 3000, 0];
        let _ = writeln!(
            text,
            "actor.a{actor} = {{ position = {position:?}, team = {team}, rig = 'mannequin' }}"
        );
    }
    for (second, actor) in
        (0..length).step_by(2).flat_map(|second| (0..ACTORS).map(move |actor| (second, actor)))
    {
        let (x, y) = (second as f64 * 0.45 + (actor / 2) as f64).sin_cos();
        let action = match (second / 2 + actor) % 5 {
            0 => "stick = [0, 0]\nattack = 'slash'".into(),
            _ => format!("gait = 'walk'\nstick = [{x:.4}, {y:.4}]"),
        };
        let at = second as f64 + actor as f64 * 0.03;
        let _ = writeln!(text, "[[input]]\nat = {at}\nactor = 'a{actor}'\n{action}");
    }
    Scenario::parse("hour.toml", &text, &[]).unwrap()
}

pub(crate) fn rows(scale: usize) -> Vec<Row> {
    let (length, file) = (3600 * scale, tempfile::NamedTempFile::with_suffix(".mcap").unwrap());
    scenario(length).run(Some(file.path())).unwrap();
    let opening = median(3, || Session::open(file.path()).unwrap());
    let session = Session::open(file.path()).unwrap();

    // Far more blocks than the cache holds, and each seek unpacks every pose, as a picture would.
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    let seeks = (0..500).map(|_| {
        let number = dice.random_range(session.timeline().frames());
        seconds(|| {
            let frame = session.frame(number).unwrap();
            frame
                .actors
                .iter()
                .flat_map(|sample| &sample.posture)
                .map(|pose| pose.joints.len())
                .sum::<usize>()
        })
    });
    let seeking = percentile(seeks.collect(), 0.99);
    let size = std::fs::metadata(file.path()).unwrap().len() as f64 / 1e6;
    let (checking, peak) = command(&["check".as_ref(), file.path().as_ref()]);
    let [attack, walk] = [
        (AttemptKind::Attack, "style.default.stop_distance"),
        (AttemptKind::Stride, "stride.lock_breaking.tolerance"),
    ]
    .map(|(kind, key)| ghost(&session, kind, key));
    let mut rows = vec![
        row(
            format!("Opening {scale} h of {ACTORS} rigged characters, to its timeline"),
            "",
            time(opening),
        ),
        row("Seeking to any frame of it, 99th percentile", "16 ms", time(seeking)),
        row("Its size on disk", "500 MB an hour", format!("{} MB", figure(size))),
        row(
            format!("`check` on its {} attempts", attempts(&session).len()),
            "10 s an hour",
            format!("{}, {}", time(checking), memory(peak)),
        ),
        row("A slider's change to its ghost: an attack in it", "16 ms", time(attack)),
        row("The same for its longest stretch of walking", "16 ms", time(walk)),
    ];
    rows.extend(crate::window::rows_of(file.path(), "that session"));
    rows
}

/// The seconds from a new value of `key` to the judged what-if of the longest attempt of a kind.
fn ghost(session: &Arc<Session>, kind: AttemptKind, key: &str) -> f64 {
    let own = attempts(session).into_iter().filter(|attempt| attempt.kind == kind);
    let longest = own.max_by_key(|attempt| attempt.end_frame.map(|end| end - attempt.start_frame));
    let (trial, mut value) = (Trial::new(session, &longest.unwrap()).unwrap(), 5.0);
    median(21, || {
        value += 1.0;
        trial.what_if(&Changes::from([(key.into(), Value::Number(value))])).unwrap().verdict()
    })
}
