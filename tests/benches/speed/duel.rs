//! A duel, simulated and recorded: with rigs, and on three machines.

use crate::clock::{figure, median};
use crate::{Row, row};
use footwork_session::{Overlay, Scenario};
use std::fmt::Write;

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

pub(crate) fn rows(scale: usize) -> Vec<Row> {
    let (seconds, file) = (60 * scale as u32, tempfile::NamedTempFile::new().unwrap());
    let cost = |set: &str| {
        let scenario = duel(seconds, &[Overlay::assignment(set).unwrap()]);
        [Some(file.path()), None].map(|path| median(15, || scenario.run(path).unwrap()))
    };
    let [rigged, _] = cost("actor = { hero.rig = 'mannequin', rival.rig = 'mannequin' }");
    let (one, three) =
        (cost("seed = 0"), cost("network = { round_trip_ms = 150, jitter_ms = 20, loss = 0.05 }"));
    let pace = |cost: f64| format!("{} × real time", figure(f64::from(seconds) / cost));
    let ratio = |side: usize| figure(three[side] / one[side]);
    vec![
        row(
            format!("A duel of {seconds} s with rigs and stride, recorded"),
            "500 × real time",
            pace(rigged),
        ),
        row("The same without rigs", "", pace(one[0])),
        row(
            "That on three machines, against one",
            "at most 4 ×",
            format!("{} × recorded, {} × in memory", ratio(0), ratio(1)),
        ),
    ]
}
