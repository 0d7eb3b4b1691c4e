//! The waits that a user feels. `docs/speed.md` has the targets and the figures.

#[path = "speed/crowd.rs"]
mod crowd;
#[path = "../../core/analysis/tests/tune/playtest.rs"]
mod playtest;
#[path = "speed/stride.rs"]
mod stride;
#[path = "speed/traces.rs"]
mod traces;
#[path = "speed/traversal.rs"]
mod traversal;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use footwork_analysis::{Progress, Trial, attempts};
use footwork_session::{Changes, Overlay, Scenario, Session};
use footwork_sim::setting::Value;
use std::fmt::Write;
use std::hint::black_box;

/// Two fighters who circle each other and each attack every two seconds.
fn duel(seconds: u32, overlays: &[Overlay]) -> Scenario {
    let mut text = format!(
        r#"seconds = {seconds}
        montage.slash = {{ length = 0.9, window = [
          {{ kind = "approach", start = 0.1, end = 0.45 }},
          {{ kind = "melee_trace", start = 0.45, end = 0.7 }}] }}
        move.slash.montage = "slash"
        level.floor = 100000
        actor.hero = {{ position = [0, 0, 0] }}
        actor.rival = {{ position = [450, 0, 0], team = 1 }}
        "#
    );
    for second in 0..seconds {
        let [attacker, walker] =
            if second % 2 == 0 { ["hero", "rival"] } else { ["rival", "hero"] };
        let (x, y) = f64::from(second).sin_cos();
        let _ = write!(
            text,
            "[[input]]\nat = {second}\nactor = '{attacker}'\nstick = [0, 0]\nattack = 'slash'\n\
             [[input]]\nat = {second}\nactor = '{walker}'\ngait = 'walk'\nstick = [{x:?}, {y:?}]\n"
        );
    }
    Scenario::parse("duel.toml", &text, overlays).unwrap()
}

/// Its throughput is in simulated seconds per second: the multiple of real time.
fn simulate(criterion: &mut Criterion) {
    let (scenario, file) = (duel(60, &[]), tempfile::NamedTempFile::new().unwrap());
    let mut group = criterion.benchmark_group("duel");
    group.throughput(Throughput::Elements(60)).sample_size(20);
    group.bench_function("in_memory", |b| b.iter(|| scenario.run(None).unwrap()));
    group.bench_function("recorded", |b| b.iter(|| scenario.run(Some(file.path())).unwrap()));
    let link = "network = { round_trip_ms = 150, jitter_ms = 20, loss = 0.05 }";
    let online = duel(60, &[Overlay::assignment(link).unwrap()]);
    group.bench_function("online_in_memory", |b| b.iter(|| online.run(None).unwrap()));
    group.bench_function("online_recorded", |b| b.iter(|| online.run(Some(file.path())).unwrap()));
}

fn an_hour(criterion: &mut Criterion) {
    let file = tempfile::NamedTempFile::new().unwrap();
    duel(3600, &[]).run(Some(file.path())).unwrap();
    let session = Session::open(file.path()).unwrap();
    let mut group = criterion.benchmark_group("hour");
    group.sample_size(20);
    group.bench_function("open", |b| b.iter(|| Session::open(file.path()).unwrap()));

    // Each seek lands two blocks on, so the cache has long dropped a block when its turn returns.
    let mut frame = 0;
    group.bench_function("seek", |b| {
        b.iter(|| {
            frame = (frame + 127) % 216_000;
            session.frame(black_box(frame)).unwrap()
        })
    });

    let attempt = &attempts(&session)[1800];
    let changes = Changes::from([("style.default.stop_distance".into(), Value::Number(100.0))]);
    group.bench_function("what_if", |b| {
        b.iter(|| Trial::new(&session, attempt).unwrap().what_if(&changes).unwrap())
    });
}

/// A hundred sessions of one attack each, so that every what-if also checks its own settings.
fn a_playtest(criterion: &mut Criterion) {
    let (study, progress) = (playtest::faulty(1, 100), Progress::default());
    let changes = Changes::from([("move.slash.stop_distance".into(), Value::Number(140.0))]);
    let mut group = criterion.benchmark_group("playtest");
    group.throughput(Throughput::Elements(100)).sample_size(10);
    group.bench_function("what_ifs", |b| b.iter(|| study.scores(&changes, &progress).unwrap()));
    group.bench_function("tune", |b| {
        b.iter(|| study.tune(&Changes::new(), &playtest::ranges(), &progress).unwrap())
    });
}

criterion_group!(
    benches,
    simulate,
    an_hour,
    a_playtest,
    traces::import,
    traces::link,
    traversal::nav_test,
    crowd::crowd,
    stride::node
);
criterion_main!(benches);
