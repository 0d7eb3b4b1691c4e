//! Tune and Sweep, on a glide that needs 372 cm in 0.35 s to come within reach.

use super::*;
use crate::state::{JobCommand, PlaybackCommand, Question, SearchCommand, TUNING};
use crate::ui::panels::{self, Pane};

const NEEDED: f64 = 372.0 / 0.35;

fn settle(window: &mut Window) {
    window.run_steps(2);
    window.state_mut().bench.wait_until_idle();
    window.run_steps(3);
}

fn open_tab(file: &Path, pane: Pane) -> Window {
    let mut window = window(file, [1280.0, 720.0]);
    window.state_mut().bring_forward(pane);
    settle(&mut window);
    window
}

fn pick(window: &mut Window, menu: &str, key: &str) {
    click(window, menu);
    window.event(Event::Text(key.into()));
    window.run_steps(3);
    click(window, key);
    settle(window);
}

fn changed(window: &Window) -> Vec<f64> {
    window.state().bench.edits.changes().values().filter_map(Value::number).collect()
}

#[test]
fn tune_starts_from_the_findings_fix_and_one_click_applies_its_result() {
    let folder = recorded_glide();
    let mut window = open_tab(&folder.path().join("glide.mcap"), panels::tune::PANE);
    click(&mut window, "Tune on 1 attempt");
    settle(&mut window);
    window.get_by_label("1 of 1");
    assert!(changed(&window).is_empty());
    click(&mut window, "Apply as the what-if");
    assert!(window.state().bench.ghost().unwrap().is_sound());
    assert!((NEEDED..NEEDED * 1.2).contains(&changed(&window)[0]), "{:?}", changed(&window));
}

#[test]
fn tune_names_a_hidden_key_and_a_broken_attempts_row_goes_to_its_swing() {
    let folder = recorded_glide();
    let mut window = open_tab(&folder.path().join("glide.mcap"), panels::tune::PANE);
    let fix = window.state().bench.findings.all[0].fix.keys().next().unwrap().clone();
    pick(&mut window, &fix, "style.freeflow.stop_distance");
    click(&mut window, "Tune on 1 attempt");
    settle(&mut window);
    window.get_by_label_contains("no attempt uses Style freeflow");
    window.state_mut().bench.apply(PlaybackCommand::GoToEnd);
    click(&mut window, "Still broken: glide.mcap, frame 1");
    assert_eq!(window.state().bench.playback.cursor, 27);
}

#[test]
fn a_cancelled_tune_leaves_no_result() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1280.0, 720.0]);
    let bench = &mut window.state_mut().bench;
    let varied = [format!("{SPEED}=0..3000").parse().unwrap()];
    bench.apply(SearchCommand::Tune(Question::new(&bench.edits, &varied, None)));
    bench.apply(JobCommand::Cancel(TUNING.into()));
    bench.wait_until_idle();
    assert!(bench.searches.tuned(&bench.proofs).is_none());
}

#[test]
fn a_click_on_a_sweep_applies_that_point_of_the_plot_or_the_heat_map() {
    let folder = recorded_glide();
    let mut window = open_tab(&folder.path().join("glide.mcap"), panels::sweep::PANE);
    // The range is 0 to 3000 cm/s.
    let chart = window.get_by_label("Sweep chart").rect();
    click_at(&mut window, chart.lerp_inside(vec2(0.41, 0.5)));
    assert_eq!(changed(&window), [1200.0]);
    assert!(window.state().bench.ghost().unwrap().is_sound());

    pick(&mut window, "Add a second setting", "move.jab.stop_distance");
    click(&mut window, "Selected attempt");
    settle(&mut window);
    // The top row is a stop distance of 400 cm, far beyond the reach.
    let corner = window.get_by_label("Sweep chart").rect().right_top() + vec2(-8.0, 8.0);
    window.hover_at(corner);
    window.run_steps(60);
    window.get_by_label("Stops too far: 1");
    click_at(&mut window, corner);
    assert!(changed(&window).contains(&400.0) && changed(&window).contains(&3000.0));
}

#[test]
fn one_button_learns_the_moves_and_the_result_is_saved_as_a_parameter_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.jsonl"), dash::trace(9.0)).unwrap();
    let mut window = open_tab(&folder.path().join("a.jsonl"), panels::learn::PANE);
    click(&mut window, "Learn the Moves");
    settle(&mut window);
    window.get_by_label("9 m/s");
    click(&mut window, "Save as a Parameter File…");
    click(&mut window, "Save");
    let saved = std::fs::read_to_string(folder.path().join("a-learnt.toml")).unwrap();
    assert!(saved.contains("speed = 900"), "{saved}");
}
