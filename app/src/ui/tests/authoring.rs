//! The window on a game's own montage, with no scenario written.

use super::animations::writer::MontageSpec;
use super::animations::{slash, write_project};
use super::*;
use crate::state::AssetCommand;
use footwork_session::Scenario;
use glam::DVec3;

fn opened() -> (tempfile::TempDir, Window) {
    let folder = tempfile::tempdir().unwrap();
    write_project(folder.path(), &slash());
    let window = window(&folder.path().join("Content"), [1600.0, 900.0]);
    (folder, window)
}

fn target(window: &Window) -> DVec3 {
    window.state().bench.session().frame(0).unwrap().actors[1].position
}

fn point_in(window: &mut Window, view: Rect, point: DVec3) -> Pos2 {
    let ndc = window.state_mut().panels.scene().camera().projector()(point).unwrap();
    view.center() + vec2(ndc.x as f32, -ndc.y as f32) * view.size() / 2.0
}

fn hit_time(window: &Window) -> f64 {
    window.state().bench.edits.settings().combat.montages["Slash"].windows[0].span.start
}

#[test]
fn a_target_is_dragged_in_one_undo_step_and_saved_with_a_changed_window() {
    let (folder, mut window) = opened();
    let (first, view) = (target(&window), window.get_by_label("3D view").rect());
    assert!(window.state().bench.session().settings().actors[0].rig.is_some());
    let centre = first + DVec3::Z * 88.0;
    let mut pointer = point_in(&mut window, view, centre);
    press(&mut window, pointer, true);
    for _ in 0..4 {
        pointer.x += 15.0;
        window.hover_at(pointer);
        finish_jobs(&mut window);
    }
    let moved = target(&window);
    let seen = point_in(&mut window, view, moved + DVec3::Z * 88.0);
    assert!(moved.distance(first) > 20.0 && seen.distance(pointer) < 3.0, "{seen} {pointer}");
    press(&mut window, pointer, false);
    for (command, expected) in [(EditCommand::Undo, first), (EditCommand::Redo, moved)] {
        window.state_mut().bench.apply(command);
        finish_jobs(&mut window);
        assert_eq!(target(&window), expected);
    }

    let edit = EditCommand::Set("montage.Slash.window.0.start".into(), Value::Number(0.25));
    window.state_mut().bench.apply(edit);
    let path = folder.path().join("duel.toml");
    file_menu(&mut window, "Save as a Scenario", &path);
    let saved = Scenario::read(&path, &[]).unwrap().model.settings;
    assert_eq!(saved.actors[1].start.position, moved);
    assert_eq!(saved.combat.montages["Slash"].windows[0].span.start, 0.25);
}

#[test]
fn a_changed_role_is_kept_beside_the_content_folder() {
    let (folder, mut window) = opened();
    window.get_by_label("What the notifies mean");
    let command = AssetCommand::SetRole("Whoosh".into(), footwork_session::Role::Hit);
    window.state_mut().bench.apply(command);
    finish_jobs(&mut window);
    assert_eq!(hit_time(&window), 0.4);
    let kept = std::fs::read_to_string(folder.path().join("footwork.toml")).unwrap();
    assert!(kept.contains("Whoosh = \"hit\""), "{kept}");
}

#[test]
fn a_montage_that_is_saved_again_is_reloaded_and_its_target_stays() {
    let (folder, mut window) = opened();
    let bench = &mut window.state_mut().bench;
    bench.settle_in(None, None);
    bench.apply(AssetCommand::Place("target".into(), DVec3::X * 500.0));
    finish_jobs(&mut window);
    save_again(folder.path(), &mut window);
    assert_eq!(target(&window).x, 500.0);
}

/// Moves the hit in the montage's file, and waits until the window has it.
fn save_again(folder: &Path, window: &mut Window) {
    write_project(folder, &MontageSpec { notifies: &[("Hit", 0.625)], ..slash() });
    let reloaded = (0..1000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        finish_jobs(window);
        hit_time(window) == 0.625
    });
    assert!(reloaded);
}

#[test]
fn a_trace_follows_the_montages_of_its_project() {
    let folder = tempfile::tempdir().unwrap();
    write_project(folder.path(), &slash());
    std::fs::write(folder.path().join("footwork.toml"), "assets = 'Content'").unwrap();
    std::fs::write(folder.path().join("play.jsonl"), dash::trace(9.0)).unwrap();
    let mut window = window(&folder.path().join("play.jsonl"), [1600.0, 900.0]);
    assert_eq!(hit_time(&window), 0.5);
    window.state_mut().bench.settle_in(None, None);
    save_again(folder.path(), &mut window);
}

#[test]
fn an_attack_has_its_reach_mapped() {
    let (_folder, mut window) = opened();
    window.state_mut().bench.apply(crate::state::PlaybackCommand::Seek(30));
    window.state_mut().bring_forward(crate::ui::panels::reach::PANE);
    finish_jobs(&mut window);
    assert!(window.state().bench.reach.last.is_some());
}

#[test]
fn a_double_click_on_the_ground_places_the_target() {
    let (_folder, mut window) = opened();
    let (spot, view) = (DVec3::new(150.0, 120.0, 0.0), window.get_by_label("3D view").rect());
    let pointer = point_in(&mut window, view, spot);
    (0..2).for_each(|_| click_at(&mut window, pointer));
    finish_jobs(&mut window);
    assert!(target(&window).distance(spot) < 5.0, "{}", target(&window));
}

#[test]
fn an_instant_hit_is_dragged_earlier_on_the_timeline() {
    let (_folder, mut window) = opened();
    let track = window.get_by_label("Timeline track").rect();
    // The session lasts 2 s, and the attack begins at 0.3 s.
    let at = |time: f32| track.left_top() + vec2(track.width() * (0.3 + time) / 2.0, 30.0);
    super::editing::drag(&mut window, at(0.5), at(0.3));
    finish_jobs(&mut window);
    assert!((hit_time(&window) - 0.3).abs() < 0.02, "{}", hit_time(&window));
    assert!(window.state().bench.ghost().is_some());
}
