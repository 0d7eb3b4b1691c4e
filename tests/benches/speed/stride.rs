//! One step of a walking character, with and without a rig. The difference is the stride node.

use criterion::Criterion;
use footwork_session::Scenario;
use footwork_sim::{Action, Input};

pub(crate) fn node(criterion: &mut Criterion) {
    let traced = "rig = 'mannequin'\n[stride.ground_ik]\nenabled = true\napply_hip_drop = true";
    for (name, keys) in [("no_rig", ""), ("defaults", "rig = 'mannequin'"), ("ground_ik", traced)] {
        let text = format!("level.floor = 1e8\n[actor.hero]\nposition = [0, 0, 0]\n{keys}");
        let model = Scenario::parse("walk.toml", &text, &[]).unwrap().model;
        let (mut world, mut events) = (model.start(), Vec::new());
        let stroll = [Input { actor: 0, action: Action::Stick([0.6, 0.0].into()) }];
        criterion.bench_function(&format!("stride/{name}"), |b| {
            b.iter(|| {
                events.clear();
                model.step(&mut world, 1.0 / 60.0, &stroll, &mut events);
            });
        });
    }
}
