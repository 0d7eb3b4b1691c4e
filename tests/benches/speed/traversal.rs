//! The traversal check and the level audit, on Recast's `nav_test.obj`.

use criterion::Criterion;
use footwork_analysis::Progress;
use footwork_analysis::audit::{Audit, Fate, GAITS};
use footwork_session::Scenario;
use std::path::Path;

pub(crate) fn nav_test(criterion: &mut Criterion) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/levels/nav_test.obj");
    let model = match Scenario::of_mesh(&path, &[]) {
        Ok(scenario) => scenario.model,
        Err(error) => return eprintln!("nav_test is not measured: {error}"),
    };
    let audit = || GAITS.map(|gait| Audit::of(&model, 0, gait, &Progress::default()).unwrap());
    let mut group = criterion.benchmark_group("nav_test");
    // Each of these passes every check and the chooser.
    let played = audit().into_iter().flat_map(|audit| audit.segments);
    let played = played.filter(|segment| matches!(segment.fate, Fate::Plays(_)));
    let inputs: Vec<_> = played.filter_map(|segment| segment.tried).collect();
    let mut inputs = inputs.into_iter().cycle();
    group.bench_function("check", |b| b.iter(|| model.check_traversal(0, inputs.next().unwrap())));
    group.sample_size(10).bench_function("audit", |b| b.iter(audit));
}
