//! The traversal check and the level audit, on Recast's `nav_test.obj`.

use crate::clock::{median, time};
use crate::{Row, row};
use footwork_analysis::Progress;
use footwork_analysis::audit::{Audit, Fate, GAITS};
use footwork_session::Scenario;
use std::path::Path;

pub(crate) fn rows(_scale: usize) -> Vec<Row> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/levels/nav_test.obj");
    let model = match Scenario::of_mesh(&path, &[]) {
        Ok(scenario) => scenario.model,
        Err(error) => {
            return vec![row("Traversal on `nav_test.obj`", "", format!("not measured: {error}"))];
        }
    };
    let audit = || GAITS.map(|gait| Audit::of(&model, 0, gait, &Progress::default()).unwrap());

    // Each of these passes every check and the chooser.
    let played = audit().into_iter().flat_map(|audit| audit.segments);
    let played = played.filter(|segment| matches!(segment.fate, Fate::Plays(_)));
    let inputs: Vec<_> = played.filter_map(|segment| segment.tried).collect();
    let mut inputs = inputs.into_iter().cycle();
    let check = median(2000, || model.check_traversal(0, inputs.next().unwrap()));
    vec![
        row(
            "A traversal check that reaches the chooser, on Recast's `nav_test.obj`",
            "0.2 ms",
            time(check),
        ),
        row("The audit of that level at all three gaits", "10 s", time(median(3, audit))),
    ]
}
