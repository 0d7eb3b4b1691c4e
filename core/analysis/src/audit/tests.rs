use super::*;
use footwork_session::Scenario;

/// Traversable boxes on the floor, each a centre and a size.
fn boxes(boxes: &[([i32; 3], [i32; 3])], more: &str) -> Model {
    let boxes = boxes.iter().map(|(center, size)| {
        format!("[[level.box]]\ncenter = {center:?}\nsize = {size:?}\ntraversable = true\n")
    });
    let text = format!("actor.hero.position = [-900, 0, 0]\n{more}\n{}", boxes.collect::<String>());
    Scenario::parse("boxes", &text, &[]).unwrap().model
}

/// Each fate with its number of segments and their length.
fn totals(model: &Model, gait: Gait) -> Vec<(&'static str, usize, f64)> {
    let audit = Audit::of(model, 0, gait, &Progress::default()).unwrap();
    audit.by_fate().map(|(fate, all)| (fate.key(), all.len(), total_length(all).round())).collect()
}

#[test]
fn a_fence_is_hurdled_from_its_sides_and_too_narrow_from_its_ends() {
    let fence = boxes(&[([0, 0, 50], [30, 400, 100])], "");
    for gait in GAITS {
        assert_eq!(totals(&fence, gait), [("hurdle", 2, 800.0), ("too_narrow", 2, 60.0)]);
    }
    let first = Audit::of(&fence, 0, Gait::Run, &Progress::default()).unwrap().segments[0];
    let Measured { height, depth, width, .. } = first.obstacle.unwrap();
    assert!(DVec3::new(height, depth, width).abs_diff_eq(DVec3::new(100.0, 30.0, 400.0), 0.5));
}

#[test]
fn the_reach_decides_a_tall_block() {
    let block = [([0, 0, 140], [200, 200, 280])];
    assert_eq!(totals(&boxes(&block, ""), Gait::Run), [("too_high", 4, 800.0)]);
    let taller = boxes(&block, "traversal.max_mantle_height = 300");
    assert_eq!(totals(&taller, Gait::Run)[0].2, 800.0);
    assert_ne!(totals(&taller, Gait::Run)[0].0, "too_high");
}

#[test]
fn a_step_a_seam_and_an_underside_are_no_ledges() {
    assert_eq!(totals(&boxes(&[([0, 0, 20], [200, 200, 40])], ""), Gait::Run), []);
    let pair = boxes(&[([0, 0, 50], [200, 200, 100]), ([0, 200, 50], [200, 200, 100])], "");
    assert_eq!(totals(&pair, Gait::Run), [("mantle", 4, 1200.0)]);
    let floating = boxes(&[([0, 0, 110], [200, 200, 80])], "");
    assert_eq!(totals(&floating, Gait::Run), [("mantle", 4, 800.0)]);
}

#[test]
fn a_ledge_over_nothing_is_not_tried() {
    let island = boxes(&[([9000, 0, 50], [200, 200, 100])], "");
    assert_eq!(totals(&island, Gait::Walk), [("nowhere_to_stand", 4, 800.0)]);
}

#[test]
fn a_cancelled_audit_gives_nothing() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(
        Audit::of(&boxes(&[([0, 0, 50], [30, 400, 100])], ""), 0, Gait::Run, &progress),
        None
    );
}

#[test]
fn a_slab_that_the_trace_passes_under_is_too_high_only_when_out_of_reach() {
    let slab = |z| totals(&boxes(&[([0, 0, z], [200, 200, 20])], ""), Gait::Run);
    assert_eq!(slab(240), [("no_obstacle", 4, 800.0)]);
    assert_eq!(slab(400), [("too_high", 4, 800.0)]);
}

#[test]
fn a_gap_between_level_tops_is_no_dead_ledge() {
    let pair = [([9000, 0, 50], [400, 400, 100]), ([9000, 500, 50], [400, 400, 100])];
    assert_eq!(totals(&boxes(&pair, ""), Gait::Run), [("nowhere_to_stand", 8, 3200.0)]);
}
