//! Orders, in a session with no actors.

use super::*;
use crate::state::{PlaybackCommand, SelectCommand, Workbench};

/// 6 m at 140 cm/s takes over 4 s, so in frame 60 the second order is still queued.
pub(crate) const THERE_AND_BACK: &str = r#"
seconds = 14
tick_rate = 30
units.red = { count = 1, around = [0, 0, 0] }
input = [
  { at = 0.1, actor = "red", move_to = [600, 0, 0] },
  { at = 1, actor = "red", move_to = [0, 0, 0], queue = true },
]
"#;

fn bench() -> Workbench {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("walk.toml");
    std::fs::write(&file, THERE_AND_BACK).unwrap();
    bench_on(open(&file, &[]).unwrap().session)
}

#[test]
fn the_running_order_is_shown_until_a_queued_one_is_picked() {
    let mut bench = bench();
    let shown = |bench: &Workbench| bench.what_if.runs.as_ref().unwrap().recorded().attempt.clone();
    bench.apply(PlaybackCommand::Seek(60));
    assert_eq!(shown(&bench), bench.sessions.attempts[0]);
    bench.apply(SelectCommand::Attempt(bench.sessions.attempts[1].clone()));
    bench.apply(PlaybackCommand::Seek(60));
    assert_eq!(shown(&bench), bench.sessions.attempts[1]);
}

#[test]
fn an_orders_ghost_comes_from_a_job_and_is_of_the_last_change() {
    let mut bench = bench();
    set(&mut bench, "units.red.speed", 190.0);
    set(&mut bench, "units.red.speed", 60.0);
    assert!(bench.ghost().is_none());
    bench.wait_until_idle();
    let seconds = bench.ghost().unwrap().outcome().order().unwrap().seconds;
    assert!((9.5..12.0).contains(&seconds), "6 m at 60 cm/s took {seconds} s");
}

#[test]
fn an_orders_ghost_is_streamed_frame_by_frame_and_can_be_stopped() {
    let bench = bench();
    let trial =
        footwork_analysis::Trial::new(bench.session(), &bench.sessions.attempts[0]).unwrap();
    let changes = Changes::from([("units.red.speed".into(), Value::Number(60.0))]);
    let mut parts = Vec::new();
    let stopped = trial.stream_what_if(&changes, |so_far| {
        parts.push(so_far());
        parts.len() < 60
    });
    assert!(stopped.is_err() && parts.len() == 60);
    let whole = trial.what_if(&changes).unwrap();
    let [early, late] = [&parts[29], &parts[59]].map(|part| {
        let end = part.attempt.end_frame.unwrap();
        let [so_far, in_the_end] =
            [part, &whole].map(|run| run.order.as_ref().unwrap().positions_at(end));
        assert_eq!(so_far, in_the_end);
        so_far[0].x
    });
    assert!((late - early - 60.0).abs() < 1.0, "a second took it from {early} to {late}");
}
