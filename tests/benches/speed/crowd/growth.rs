//! Work besides the step, each at a size and at a tenth of it.

use super::crossing::{self, Crossing, DT};
use super::thousands;
use crate::Row;
use crate::clock::{percentile, seconds};
use footwork_session::Scenario;
use footwork_sim::crowd::Bake;
use footwork_sim::level::{Level, Solid};
use glam::DVec3;
use std::fmt::Write;

pub(super) fn rows(scale: usize) -> [Row; 3] {
    [
        row("Loading and obeying N orders, one to each unit", 1000 * scale, orders),
        row("Assigning formation slots to N units", 10_000 * scale, slots),
        row("Baking a level with N pillars, one to every 36 m²", 250 * scale, bake),
    ]
}

fn row(work: &str, size: usize, time: fn(usize) -> f64) -> Row {
    let [small, large] =
        [size / 10, size].map(|size| percentile((0..3).map(|_| time(size)).collect(), 0.5));
    [
        work.replace('N', &thousands(size)),
        "at most 11 times the time of a tenth".into(),
        format!("{:.0} ms, {:.1} times", large * 1e3, large / small),
    ]
}

/// Less the time of the same scenario without them.
fn orders(count: usize) -> f64 {
    let head = format!(
        "seconds = 1\nlevel.floor = 20000\ncrowd.cell_size = 200\nunits.red = {{ count = {count}, around = [0, 0, 0] }}\n"
    );
    let mut text = head.clone();
    for unit in 0..count {
        let _ = writeln!(
            text,
            "[[input]]\nat = 0\nactor = 'red.{unit}'\nmove_to = [{}, 8000, 0]",
            unit % 5000
        );
    }
    let [without, with] = [head, text].map(|text| {
        seconds(|| {
            let scenario = Scenario::parse("orders.toml", &text, &[]).unwrap();
            scenario.advance(&mut scenario.start(None).unwrap()).unwrap()
        })
    });
    with - without
}

fn slots(units: usize) -> f64 {
    let Crossing { model, mut world, .. } = Crossing::after(units, 0);
    seconds(|| model.step(&mut world, DT, &crossing::orders(units), &mut Vec::new()))
}

fn bake(pillars: usize) -> f64 {
    let across = (pillars as f64).sqrt().ceil() as usize;
    let along = |index: usize| (index as f64 + 0.5 - across as f64 / 2.0) * 600.0;
    let solids = (0..pillars).map(|index| {
        let center = DVec3::new(along(index % across), along(index / across), 150.0);
        Solid::block(center, DVec3::new(150.0, 200.0, 300.0), index as f64 * 37.0)
    });
    let level = Level::new(solids.chain([Solid::floor(across as f64 * 600.0)]).collect());
    let bake = Bake {
        radius: crossing::RADIUS,
        height: 176.0,
        step_height: 45.0,
        steepest_floor: 45.0,
        cell_size: Some(20.0),
        max_edge_error: 1.3,
    };
    seconds(|| bake.navmesh(&level).unwrap())
}
