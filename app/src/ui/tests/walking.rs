use super::*;
use crate::state::PlaybackCommand;
use footwork_analysis::AttemptKind;

const WALK: &str = r#"
seconds = 4
actor.hero = { position = [0, 0, 0], rig = "mannequin" }
input = [{ at = 0.2, actor = "hero", stick = [0.3, 0] }, { at = 3.2, actor = "hero", stick = [0, 0] }]
"#;
const LIFT: &str = "stride.foot.left.walk_lift";

fn walk(folder: &Path) -> std::path::PathBuf {
    let file = folder.join("walk.toml");
    std::fs::write(&file, WALK).unwrap();
    file
}

#[test]
fn a_drag_of_a_contacts_end_is_a_what_if_and_one_undo_step() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = window(&walk(folder.path()), [1600.0, 900.0]);
    window.state_mut().bench.apply(PlaybackCommand::Seek(100));
    show_panel(&mut window, "Rig");
    let found = window.state().bench.edits.recorded().rigs()[0].gaits[0].feet[0].clone();
    let [land, lift] =
        ["left walk land", "left walk lift"].map(|end| window.get_by_label(end).rect().center());
    // The first foot lands at phase 0, so three quarters of the way is three quarters of the phase.
    press(&mut window, lift, true);
    for share in [0.9, 0.8, 0.75] {
        window.hover_at(land.lerp(lift, share));
        window.run_steps(2);
    }
    press(&mut window, land.lerp(lift, 0.75), false);
    let bench = &window.state().bench;
    assert_eq!(bench.edits.changes().keys().collect::<Vec<_>>(), [LIFT]);
    let set = bench.edits.changes()[LIFT].number().unwrap();
    assert!((set - 0.75 * found.lift).abs() < 0.011, "{set} of {}", found.lift);
    assert_eq!(bench.ghost().unwrap().attempt.kind, AttemptKind::Stride);
    window.get_by_label("Leg extension plot");

    click(&mut window, "Undo");
    assert!(window.state().bench.edits.changes().is_empty());
}

#[test]
fn a_walk_has_a_lane_for_each_foot_and_one_of_them_is_always_down() {
    let folder = tempfile::tempdir().unwrap();
    let window = window(&walk(folder.path()), [1280.0, 720.0]);
    let feet: Vec<_> = window.state().bench.contacts.of(0).collect();
    assert_eq!(feet.iter().map(|(name, _)| &***name).collect::<Vec<_>>(), ["left", "right"]);
    // Three seconds hold at least two cycles.
    assert!(feet.iter().all(|(_, foot)| foot.down.len() >= 3), "{feet:?}");
    let is_down =
        |frame| feet.iter().flat_map(|(_, foot)| &foot.down).any(|run| run.contains(&frame));
    assert!((1..=240).all(is_down), "{feet:?}");
}

#[test]
fn without_a_rig_the_panel_says_how_to_get_one() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1280.0, 720.0]);
    window.state_mut().bring_forward(crate::ui::panels::rig::PANE);
    window.run();
    window.get_by_label_contains("rig = \"mannequin\"");
}
