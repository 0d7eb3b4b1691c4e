//! One step of a walking character, with and without a rig. The difference is the stride node.

use crate::clock::{median, time};
use crate::{Row, row};
use footwork_session::Scenario;
use footwork_sim::{Action, Input};

fn step(keys: &str) -> f64 {
    const STEPS: u32 = 2000;
    let text = format!("level.floor = 1e8\n[actor.hero]\nposition = [0, 0, 0]\n{keys}");
    let model = Scenario::parse("walk.toml", &text, &[]).unwrap().model;
    let (mut world, mut events) = (model.start(), Vec::new());
    let stroll = [Input { actor: 0, action: Action::Stick([0.6, 0.0].into()) }];
    let walk = || {
        events.clear();
        (0..STEPS).for_each(|_| model.step(&mut world, 1.0 / 60.0, &stroll, &mut events));
    };
    median(21, walk) / f64::from(STEPS)
}

pub(crate) fn rows(_scale: usize) -> Vec<Row> {
    let traced = "rig = 'mannequin'\n[stride.ground_ik]\nenabled = true\napply_hip_drop = true";
    let [bare, plain, traced] = ["", "rig = 'mannequin'", traced].map(step);
    let measured = format!("{}; {}", time(plain - bare), time(traced - bare));
    vec![row("A step of the stride node; with ground tracing and hip drop", "10 µs", measured)]
}
