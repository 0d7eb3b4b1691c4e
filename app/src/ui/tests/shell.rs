//! The welcome screen, the palette, the preferences, reloading and unsaved edits.

use super::*;
use crate::state::{EditCommand, PlaybackCommand, SelectCommand, SessionCommand, System};
use crate::ui::panels::{self, Pane};
use crate::ui::shell::Desktop;

const GLIDE: &str = include_str!("../../../../recordings/bad-glide.toml");

/// A window on `file`, which keeps what it remembers under `home`.
fn start(home: &Path, file: &Path, overlays: &[Overlay]) -> Window {
    let builder = Harness::builder().with_size([1280.0, 720.0]).with_max_steps(120);
    let mut window = builder.with_step_dt(1.0 / 60.0).build_eframe(|creation| {
        let batch = open_all(&[file.into()], overlays, &Progress::default()).unwrap();
        let mut desktop = Desktop::new(creation, batch);
        desktop.bench.settle_in(Some(&home.join("config")), Some(&home.join("data")));
        desktop
    });
    settle(&mut window);
    window
}

fn settle(window: &mut Window) {
    window.run_steps(3);
    window.state_mut().bench.wait_until_idle();
    window.run_steps(4);
}

fn home() -> (tempfile::TempDir, PathBuf) {
    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("glide.toml");
    std::fs::write(&file, GLIDE).unwrap();
    (home, file)
}

fn from_palette(window: &mut Window, typed: &str) {
    window.key_press_modifiers(Modifiers::COMMAND, Key::K);
    window.run_steps(3);
    window.event(Event::Text(typed.into()));
    window.run_steps(2);
    window.key_press(Key::Enter);
    settle(window);
}

fn tune(window: &mut Window, speed: f64) {
    window.state_mut().bench.apply(EditCommand::Set(SPEED.into(), Value::Number(speed)));
    settle(window);
}

fn in_front(window: &Window, pane: Pane) -> bool {
    let tree = &window.state().tree;
    tree.tiles.find_pane(&pane).is_some_and(|tile| tree.active_tiles().contains(&tile))
}

/// Saves as an editor does, by renaming, and waits for the window to show `outcome`.
fn save(window: &mut Window, file: &Path, text: &str, outcome: impl Fn(&Window) -> bool) {
    std::fs::write(file.with_extension("swp"), text).unwrap();
    std::fs::rename(file.with_extension("swp"), file).unwrap();
    let came = (0..500).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        settle(window);
        outcome(window)
    });
    assert!(came, "{:?}", window.state().bench.notices.alert);
}

#[test]
fn the_welcome_screen_opens_a_sample_in_its_layout_and_a_recent_file() {
    let (home, file) = home();
    let mut window = start(home.path(), &file, &[]);
    from_palette(&mut window, "welcome");
    click(&mut window, "Show at start");
    click(&mut window, "Obstacle Run");
    settle(&mut window);
    assert_eq!(window.state().bench.sessions.title(), "obstacle-course");
    assert_eq!(window.state().bench.shell.layout, System::Traversal);
    from_palette(&mut window, "welcome");
    click(&mut window, "Open glide.toml");
    settle(&mut window);
    assert_eq!(window.state().bench.sessions.title(), "glide.toml");
    assert!(!start(home.path(), &file, &[]).state().bench.shell.preferences.welcome_at_start);
}

#[test]
fn the_palette_reaches_commands_draws_and_panels_and_f1_lists_the_keys() {
    let (home, file) = home();
    let mut window = start(home.path(), &file, &[]);
    from_palette(&mut window, "tp vw");
    assert!(window.state().bench.view.top);
    from_palette(&mut window, "draw steer");
    assert!(!window.state().bench.view.draws.steering);
    from_palette(&mut window, "panel sess");
    window.get_by_label_contains("to list its sessions");
    window.key_press(Key::F1);
    window.run_steps(3);
    window.get_by_label("Previous Finding");
    window.key_press(Key::Escape);
    window.run_steps(3);
    assert!(window.query_by_label("Shortcuts").is_none());
}

#[test]
fn each_layout_and_the_scale_outlast_the_window_until_reset() {
    let (home, file) = home();
    let mut window = start(home.path(), &file, &[]);
    from_palette(&mut window, "panel actors");
    from_palette(&mut window, "crowd layout");
    assert!(!in_front(&window, panels::actors::PANE));
    from_palette(&mut window, "panel units");
    assert!(in_front(&window, panels::units::PANE));
    window.key_press_modifiers(Modifiers::COMMAND, Key::Minus);
    settle(&mut window);

    let mut window = start(home.path(), &file, &[]);
    assert_eq!(window.ctx.zoom_factor(), 0.9);
    assert!(in_front(&window, panels::actors::PANE) && !in_front(&window, panels::units::PANE));
    from_palette(&mut window, "reset layout");
    assert!(!in_front(&start(home.path(), &file, &[]), panels::actors::PANE));
}

#[test]
fn damaged_preferences_are_reported_and_set_aside() {
    let (home, file) = home();
    let config = home.path().join("config");
    std::fs::create_dir(&config).unwrap();
    std::fs::write(config.join("preferences.json"), "{ oops").unwrap();
    start(home.path(), &file, &[]).get_by_label_contains("It is set aside as");
    assert_eq!(std::fs::read(config.join("preferences.aside-1.json")).unwrap(), b"{ oops");
    assert_eq!(start(home.path(), &file, &[]).state().bench.notices.alert, None);
}

#[test]
fn tuning_outlasts_a_crash_and_another_file_until_it_is_reset() {
    let (home, file) = home();
    let mut crashed = start(home.path(), &file, &[]);
    tune(&mut crashed, 900.0);

    let mut window = start(home.path(), &file, &[]);
    window.get_by_label_contains("unsaved changes from last time");
    from_palette(&mut window, "sample group");
    assert!(window.state().bench.edits.changes().is_empty());
    window.state_mut().bench.apply(SessionCommand::Open(vec![file.clone()]));
    settle(&mut window);
    assert_eq!(speed(&window), 900.0);

    click(&mut window, "Changed only");
    assert_eq!(window.query_all_by_role(Role::Slider).count(), 1);
    click(&mut window, "Reset All");
    window.get_by_label_contains("You have changed nothing yet");
    assert!(start(home.path(), &file, &[]).state().bench.edits.changes().is_empty());
}

#[test]
fn a_saved_scenario_reloads_in_place_and_a_broken_one_leaves_the_last_good_state() {
    let (home, file) = home();
    let mut window = start(home.path(), &file, &[]);
    tune(&mut window, 900.0);
    window.state_mut().bench.apply(PlaybackCommand::Seek(40));
    window.state_mut().bench.apply(SelectCommand::Actor(1));
    let shows = |label| move |window: &Window| window.query_by_label_contains(label).is_some();
    save(&mut window, &file, "seconds = [", shows("The last good state stays"));
    window.get_by_label("frame 40 / 96");
    let longer = GLIDE.replace("seconds = 1.6", "seconds = 1.5");
    save(&mut window, &file, &longer, shows("frame 40 / 90"));
    let bench = &window.state().bench;
    assert_eq!((speed(&window), bench.selection.actor, &bench.notices.alert), (900.0, 1, &None));
}

#[test]
fn a_saved_mesh_and_a_saved_parameter_file_reload() {
    let (home, file) = home();
    let (mesh, params) = (home.path().join("floor.obj"), home.path().join("params.toml"));
    let floor = |side: u8| format!("v -{side} 0 -9\nv 0 0 9\nv {side} 0 -9\nf 1 2 3\n");
    std::fs::write(&mesh, floor(9)).unwrap();
    std::fs::write(&file, "level.mesh = 'floor.obj'\nactor.hero.position = [0, 0, 0]").unwrap();
    std::fs::write(&params, "seconds = 1").unwrap();
    let mut window = start(home.path(), &file, &[Overlay::read(&params).unwrap()]);
    let before = window.state().bench.session().clone();
    save(&mut window, &mesh, &floor(8), |w| !Arc::ptr_eq(w.state().bench.session(), &before));
    save(&mut window, &params, "seconds = 0.5", |w| w.query_by_label_contains("/ 30").is_some());
}

#[test]
fn a_parameter_file_over_a_recording_reloads_as_the_what_if() {
    let folder = recorded_glide();
    let params = folder.path().join("params.toml");
    std::fs::write(&params, format!("{SPEED} = 700")).unwrap();
    let overlays = [Overlay::read(&params).unwrap()];
    let mut window = start(folder.path(), &folder.path().join("glide.mcap"), &overlays);
    save(&mut window, &params, &format!("{SPEED} = 800"), |window| speed(window) == 800.0);
}

#[test]
fn a_folder_lists_its_sessions_by_their_findings() {
    let (home, _) = home();
    std::fs::write(home.path().join("calm.toml"), "actor.hero.position = [0, 0, 0]").unwrap();
    let mut window = start(home.path(), home.path(), &[]);
    let top = |label| window.get_by_label(label).rect().top();
    assert!(top("Show glide.toml, 1 finding") < top("Show calm.toml, no findings"));
    click(&mut window, "Show calm.toml, no findings");
    assert_eq!(window.state().bench.sessions.title(), "calm.toml");
}
