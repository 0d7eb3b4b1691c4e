//! What-ifs of a playtest: sessions of one attack each, so that every one also checks its own settings.

#[path = "../../../core/analysis/tests/tune/playtest.rs"]
mod playtest;

use crate::clock::{figure, median, seconds, time};
use crate::{Row, row};
use footwork_analysis::Progress;
use footwork_session::Changes;
use footwork_sim::setting::Value;

pub(crate) fn rows(scale: usize) -> Vec<Row> {
    let count = 100 * scale;
    let (study, progress) = (playtest::faulty(1, count), Progress::default());
    let changes = Changes::from([("move.slash.stop_distance".into(), Value::Number(140.0))]);
    let all = median(15, || study.scores(&changes, &progress).unwrap());
    let tuning = seconds(|| study.tune(&Changes::new(), &playtest::ranges(), &progress).unwrap());
    vec![
        row(
            format!("What-ifs of {count} single attacks, on two cores"),
            "1,000 a second",
            format!("{} a second", figure(count as f64 / all)),
        ),
        row("Tuning 3 keys on them", "10 s for 100", time(tuning)),
    ]
}
