//! The window, driven through its real widgets.

#[path = "../../../../tests/support/animations.rs"]
mod animations;
mod authoring;
mod branching;
mod builds;
mod commanding;
mod comparing;
#[path = "../../../../tests/support/compiled.rs"]
mod compiled;
mod course;
#[path = "../../../../tests/support/dash.rs"]
mod dash;
mod demo;
mod editing;
mod export;
mod habits;
mod importing;
mod listening;
mod looking;
mod machines;
mod matches;
mod orders;
mod overview;
mod playtests;
mod replaying;
mod searching;
mod sharing;
mod shell;
mod snapshots;
mod ticket;
mod walking;

use crate::files::open::open_all;
use crate::state::tests::{SPEED, recorded_glide, run_with};
use crate::state::{EditCommand, menus};
use crate::ui::input::keys;
use crate::ui::shell::Desktop;
use crate::viewport::offscreen;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, Rect, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use footwork_analysis::{Progress, check};
use footwork_session::{Changes, Overlay, Session};
use footwork_sim::setting::Value;
use std::path::{Path, PathBuf};
use std::sync::Arc;

type Window = Harness<'static, Desktop>;

fn desktop(creation: &eframe::CreationContext<'_>, file: &Path) -> Desktop {
    let mut desktop =
        Desktop::new(creation, open_all(&[file.into()], &[], &Progress::default()).unwrap());
    desktop.bench.recorder.folder = file.parent().map(|folder| folder.join("live"));
    desktop.bench.wait_until_idle();
    desktop
}

fn window(file: &Path, size: [f32; 2]) -> Window {
    let builder = Harness::builder().with_size(size).with_step_dt(1.0 / 60.0).with_max_steps(120);
    let mut window = builder.build_eframe(|creation| desktop(creation, file));
    window.run();
    window
}

fn press(window: &mut Window, pos: Pos2, pressed: bool) {
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    window.event(Event::PointerMoved(pos));
    window.event(Event::PointerButton { pos, button, pressed, modifiers });
    window.run_steps(2);
}

fn click_at(window: &mut Window, pos: Pos2) {
    press(window, pos, true);
    press(window, pos, false);
}

fn click(window: &mut Window, label: &str) {
    let pos = window.get_by_label(label).rect().center();
    click_at(window, pos);
    window.run_steps(3);
}

/// Through the Panels menu.
fn show_panel(window: &mut Window, title: &str) {
    click(window, "Panels");
    click(window, &format!("Show {title}"));
}

/// Takes in the jobs that the last input started.
fn finish_jobs(window: &mut Window) {
    window.run_steps(2);
    window.state_mut().bench.wait_until_idle();
    window.run_steps(5);
}

/// Picks an entry of the File menu, and answers its dialog with `path`.
fn file_menu(window: &mut Window, entry: &str, path: &Path) {
    click(window, "File");
    let pos = window.get_all_by_label_contains(entry).next().unwrap().rect().center();
    click_at(window, pos);
    window.run_steps(3);
    window.state_mut().bench.dialog.as_mut().unwrap().place = path.display().to_string();
    window.run_steps(2);
    window.key_press(Key::Enter);
    finish_jobs(window);
}

fn speed_slider(window: &Window) -> Rect {
    window.get_by_role_and_label(Role::Slider, "Max Approach Speed").rect()
}

fn speed(window: &Window) -> f64 {
    window.state().bench.edits.changes().get(SPEED).and_then(Value::number).unwrap_or(600.0)
}

/// Presses on the slider's handle and drags right, without letting go. Returns the pointer.
fn drag_speed_to(window: &mut Window, goal: f64, mut on_the_way: impl FnMut(&Window)) -> Pos2 {
    let slider = speed_slider(window);
    let mut pointer = slider.left_center() + vec2(slider.width() * 0.25, 0.0);
    press(window, pointer, true);
    while speed(window) < goal {
        assert!(slider.contains(pointer), "the slider does not move");
        pointer.x += 1.0;
        window.hover_at(pointer);
        window.step();
        on_the_way(window);
    }
    pointer
}

#[test]
fn a_short_glide_is_found_explained_mended_by_a_drag_and_exported() {
    let folder = recorded_glide();
    let file = folder.path().join("glide.mcap");
    let recording = std::fs::read(&file).unwrap();
    let mut window = window(&file, [1600.0, 900.0]);

    window.key_press(Key::End);
    window.run();
    assert_eq!(window.state().bench.playback.cursor, 90);
    // The swing begins at 0.45 s.
    click(&mut window, "lands_short, speed_limit, frame 27");
    window.key_press(Key::Escape);
    window.run();
    window.get_by_label("frame 27 / 90");
    window.get_by_label_contains("missed dummy at a gap of 322 cm");
    window.get_by_label("Fixed Speed covers 210 of 382 cm at 600 cm/s");
    window.get_by_label("Stop distance 150 cm, from the style");

    let pointer = drag_speed_to(&mut window, 1200.0, |window| {
        let ghost = window.state().bench.ghost().unwrap().sample(0, 27).unwrap().position;
        assert!((ghost.x - (speed(window) * 0.35).min(382.0)).abs() < 0.5, "{ghost}");
    });
    window.step();
    assert_eq!(speed(&window), 1200.0);
    window.get_by_label("What-if: hit, gap 150 cm; sound");
    // The gap plot's own reading of the ghost.
    window.get_by_label("150 cm");
    press(&mut window, pointer, false);

    click(&mut window, "Undo");
    assert!(window.state().bench.ghost().is_none());
    window.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    window.run_steps(2);
    assert_eq!(speed(&window), 1200.0);

    click(&mut window, "Export…");
    click(&mut window, "Export");
    let mended = run_with(folder.path(), "glide-params.toml");
    let mut kinds = mended.timeline().activities().iter().map(|a| a.kind).collect::<Vec<_>>();
    assert_eq!(kinds.pop(), Some(footwork_session::ActivityKind::Hit));
    assert_eq!(check(&mended, &Changes::new()).unwrap(), []);
    assert_eq!(std::fs::read(&file).unwrap(), recording);
}

#[test]
fn each_key_press_is_one_frame_however_many_come_between_two_repaints() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1280.0, 720.0]);
    let (key, modifiers) = (Key::ArrowRight, Modifiers::NONE);
    let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    window.input_mut().events.extend([true, false].repeat(5).into_iter().map(event));
    window.run();
    assert_eq!(window.state().bench.playback.cursor, 27 + 5);
}

#[test]
fn a_click_in_the_timeline_a_plot_or_the_log_moves_the_cursor() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1280.0, 720.0]);
    let cursor = |window: &Window| window.state().bench.playback.cursor;
    click(&mut window, "Timeline track");
    assert_eq!(cursor(&window), 45);
    show_panel(&mut window, "Log");
    click(&mut window, "Frame 1: Attack jab starts: style default");
    assert_eq!(cursor(&window), 1);
    // The plots show from the start until a quarter second after the 1.2 s attack.
    click(&mut window, "Speed plot");
    assert!((43..=44).contains(&cursor(&window)), "{}", cursor(&window));
}

#[test]
fn the_wheel_zooms_the_timeline_around_the_pointer() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1280.0, 720.0]);
    let track = window.get_by_label("Timeline track").rect();
    window.hover_at(track.center());
    window.event(Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: vec2(0.0, 300.0),
        phase: egui::TouchPhase::Move,
        modifiers: Modifiers::NONE,
    });
    window.run_steps(60);
    click_at(&mut window, track.center());
    assert_eq!(window.state().bench.playback.cursor, 45);
    click_at(&mut window, track.left_center() + vec2(1.0, 0.0));
    assert!((23..45).contains(&window.state().bench.playback.cursor));
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_opens_and_a_broken_one_shows_its_error() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1280.0, 720.0]);
    std::fs::write(folder.path().join("broken.toml"), "secnds = 1").unwrap();
    for name in ["glide.toml", "broken.toml"] {
        window.input_mut().dropped_files.push(Arc::new(Dropped(folder.path().join(name))));
        window.step();
        window.state_mut().bench.wait_until_idle();
        window.run();
        assert_eq!(window.state().bench.sessions.title(), "glide.toml");
    }
    window.get_by_label_contains("secnds");
}

#[test]
fn a_line_of_why_reveals_its_setting() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1600.0, 900.0]);
    assert!(window.query_by_role_and_label(Role::Slider, "Reach").is_none());
    click(&mut window, "Missed dummy at a gap of 322 cm, straight ahead");
    window.get_by_role_and_label(Role::Slider, "Reach");
}

#[test]
fn looking_at_every_setting_changes_none_and_a_paused_window_stops_repainting() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1280.0, 720.0]);
    let entries = window.state().bench.edits.entries().to_vec();
    for (key, _) in entries {
        window.state_mut().bench.apply(EditCommand::Reveal(key));
        window.run();
    }
    assert!(!window.state().bench.allows(&EditCommand::Undo));
    assert_eq!(window.run(), 1);
}

#[test]
fn live_play_takes_the_keys_and_the_click_until_escape() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1600.0, 900.0]);
    click(&mut window, "Play Live");
    window.key_down(Key::W);
    window.key_press(Key::Tab);
    window.run_steps(20);
    window.key_up(Key::W);
    let bench = &window.state().bench;
    let hero = &bench.session().frame(bench.playback.cursor).unwrap().actors[0];
    // The camera starts behind the hero, who faces 30°.
    assert!((hero.position.truncate().to_angle().to_degrees() - 30.0).abs() < 0.1);
    assert_eq!(hero.lock, Some(1));

    click(&mut window, "3D view");
    window.key_press(Key::Escape);
    window.run_steps(2);
    let bench = &window.state().bench;
    assert!(
        bench.sessions.attempts.len() == 1 && bench.recorder.live.is_some() && !bench.is_driving()
    );
}

#[test]
fn every_shortcut_is_a_real_key_and_belongs_to_one_command() {
    let window = Harness::new_ui(|_| ());
    let commands = menus().into_iter().flat_map(|(_, groups)| groups).flatten();
    let mut taken = std::collections::BTreeSet::new();
    for command in commands.filter(|command| command.shortcut().is_some()) {
        assert!(taken.insert(keys::text(&window.ctx, &command).unwrap()), "{command:?}");
    }
}

#[test]
#[ignore = "needs a renderer and ../shared"]
fn on_a_real_level_the_bodies_are_in_sight_and_the_ghost_is_drawn_during_the_drag() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/examples/bad-glide.toml");
    let mut window = offscreen::harness([1600, 900], |creation| desktop(creation, &file)).unwrap();
    let count = |window: &mut Window, label: &str, wanted: fn([i32; 3]) -> bool| {
        let (rect, screenshot) =
            (window.get_by_label(label).rect(), offscreen::capture(window).unwrap());
        let inside = |x: u32, y: u32| rect.contains(Pos2::new(x as f32, y as f32));
        let pixels = screenshot.enumerate_pixels().filter(|&(x, y, _)| inside(x, y));
        pixels.filter(|(.., pixel)| wanted([0, 1, 2].map(|c| pixel[c].into()))).count()
    };
    let cyan = |[red, green, blue]: [i32; 3]| green > red + 45 && (0..35).contains(&(blue - green));
    let red = |[red, green, blue]: [i32; 3]| red > green + 45 && (blue - green).abs() < 25;
    assert!(count(&mut window, "3D view", red) > 1000, "the dummy is hidden");
    let before = ["3D view", "Gap plot"].map(|label| count(&mut window, label, cyan));
    drag_speed_to(&mut window, 1200.0, |_| ());
    assert!(count(&mut window, "3D view", cyan) > before[0] + 1000);
    assert!(count(&mut window, "Gap plot", cyan) > before[1] + 50);
}
