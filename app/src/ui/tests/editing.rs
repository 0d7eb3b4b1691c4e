//! The console, window edges and curves, through their widgets.

use super::*;
use crate::state::{Curve, CurveKind, EditCommand};
use crate::ui::panels;

const END: &str = "montage.jab.window.0.end";

fn glide_window() -> (tempfile::TempDir, Window) {
    let folder = recorded_glide();
    let window = window(&folder.path().join("glide.mcap"), [1600.0, 900.0]);
    (folder, window)
}

fn keys(window: &mut Window, text: &str, keys: &[Key]) {
    if !text.is_empty() {
        window.event(Event::Text(text.into()));
    }
    for &key in keys {
        window.run_steps(2);
        window.key_press(key);
    }
    window.run_steps(3);
}

pub(super) fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    press(window, from, true);
    for step in 1..=8 {
        window.hover_at(from.lerp(to, step as f32 / 8.0));
        window.step();
    }
    press(window, to, false);
}

fn changed(window: &Window, key: &str) -> Option<Value> {
    window.state().bench.edits.changes().get(key).cloned()
}

/// A time of the 1.5 s session, in the hero's lane.
fn in_lane(window: &Window, time: f32) -> Pos2 {
    let track = window.get_by_label("Timeline track").rect();
    track.left_top() + vec2(track.width() * time / 1.5, 30.0)
}

#[test]
fn the_console_completes_a_command_runs_it_and_recalls_it() {
    let (_folder, mut window) = glide_window();
    let approach = |window: &Window| window.state().bench.view.draws.approach;
    window.key_press(Key::Backtick);
    keys(&mut window, "`", &[]);
    keys(&mut window, "upc.d", &[]);
    window.get_by_label("UPC.Debug.Steering.Draw");
    keys(&mut window, "", &[Key::ArrowDown, Key::Tab]);
    keys(&mut window, "0", &[Key::Enter]);
    window.get_by_label("UPC.Debug.Approach = 0");
    assert!(!approach(&window));

    for label in ["Draws", "Approach", "Draws"] {
        click(&mut window, label);
    }
    assert!(approach(&window));
    keys(&mut window, "", &[Key::Backtick, Key::ArrowUp, Key::Enter]);
    assert!(!approach(&window));
    keys(&mut window, "stat fps", &[Key::Enter]);
    window.get_by_label_contains("Unknown command `stat`");

    window.state_mut().bring_forward(panels::log::PANE);
    window.run_steps(2);
    window.get_by_label_contains("The approach log is off");
    assert!(window.query_by_label_contains("Attack jab starts").is_none());
}

#[test]
fn dragging_a_windows_end_is_one_what_if_that_stays_inside_the_montage() {
    let (_folder, mut window) = glide_window();
    // Just inside the approach window, which ends where the swing begins.
    let [from, to, far] = [0.448, 0.798, 1.49].map(|time| in_lane(&window, time));
    drag(&mut window, from, to);
    let end = changed(&window, END).unwrap().number().unwrap();
    assert!((end - 0.8).abs() < 0.003, "{end}");
    let bench = &window.state().bench;
    assert_eq!((bench.playback.cursor, bench.edits.changes().len()), (27, 1));
    // 0.7 s at 600 cm/s is enough for the whole 382 cm.
    assert!((bench.ghost().unwrap().sample(0, 50).unwrap().position.x - 382.0).abs() < 0.5);

    drag(&mut window, to, far);
    assert_eq!(changed(&window, END), Some(Value::Number(1.2)));
    let [from, before] = [1.199, 0.01].map(|time| in_lane(&window, time));
    drag(&mut window, from, before);
    assert_eq!(changed(&window, END), Some(Value::Number(0.11)));
    (0..3).for_each(|_| click(&mut window, "Undo"));
    assert!(window.state().bench.edits.changes().is_empty());
}

#[test]
fn a_click_on_an_edge_and_a_drag_across_one_scrub() {
    let (_folder, mut window) = glide_window();
    let [edge, from, to] = [0.7, 0.3, 1.0].map(|time| in_lane(&window, time));
    click_at(&mut window, edge);
    assert_eq!(window.state().bench.playback.cursor, 42);
    drag(&mut window, from, to);
    assert_eq!(window.state().bench.playback.cursor, 60);
    assert!(window.state().bench.edits.changes().is_empty());
}

#[test]
fn parameters_lists_the_windows_that_replace_the_recorded_ones() {
    let (_folder, mut window) = glide_window();
    let swing = [
        ("kind", Value::Text("melee_trace".into())),
        ("start", Value::Number(0.2)),
        ("end", Value::Number(0.3)),
    ];
    let list = Value::List(vec![Value::Table(swing.map(|(k, v)| (k.into(), v)).into())]);
    let bench = &mut window.state_mut().bench;
    bench.apply(EditCommand::Set("montage.jab.window".into(), list));
    bench.apply(EditCommand::Set("montage.jab.window.0.reach".into(), Value::Number(90.0)));
    bench.apply(EditCommand::Reveal("montage.jab.window.0.reach".into()));
    assert!(bench.edits.entries().iter().all(|(key, _)| !key.contains("window.1")));
    window.run();
    let reach = window.get_by_role_and_label(Role::Slider, "Reach");
    assert_eq!(egui_kittest::kittest::NodeT::accesskit_node(&reach).numeric_value(), Some(90.0));
}

/// Gives a curve of the style its first preset, and returns the place of a point of its plot.
fn plot(window: &mut Window, key: &str, kind: CurveKind) -> impl Fn(f32, f32) -> Pos2 + use<> {
    let bench = &mut window.state_mut().bench;
    bench.apply(EditCommand::Set(key.into(), kind.presets().remove(0).0));
    bench.apply(EditCommand::EndEdit);
    bench.apply(EditCommand::Reveal(key.into()));
    window.run();
    let (_, entry) = window.state().bench.edits.entries().iter().find(|e| e.0 == key).unwrap();
    let rect = window.get_by_label(&format!("{} plot", entry.setting.label)).rect().shrink(7.0);
    move |x, y| rect.lerp_inside(vec2(x, 1.0 - y))
}

fn curve_keys(window: &Window, key: &str, kind: CurveKind) -> Vec<[f64; 2]> {
    let curve = Curve::of(kind, &changed(window, key).unwrap()).unwrap();
    curve.keys.into_iter().map(Into::into).collect()
}

#[test]
fn a_time_curves_keys_are_added_dragged_and_removed_and_it_stays_valid() {
    let (_folder, mut window) = glide_window();
    let (key, kind) = ("style.default.time_mapping_curve", CurveKind::Time);
    let at = plot(&mut window, key, kind);
    for pos in [at(0.3, 0.5), at(0.7, 0.8)] {
        window.run_steps(60);
        (0..2).for_each(|_| click_at(&mut window, pos));
    }
    assert_eq!(curve_keys(&window, key, kind), [[0.0, 0.0], [0.3, 0.5], [0.7, 0.8], [1.0, 1.0]]);
    drag(&mut window, at(0.3, 0.5), at(1.2, 1.4));
    assert_eq!(curve_keys(&window, key, kind)[1], [0.69, 0.8]);
    assert_eq!(window.state().bench.edits.refusal(), None);

    click(&mut window, "Undo");
    let (pos, button, modifiers) = (at(0.7, 0.8), PointerButton::Secondary, Modifiers::NONE);
    window.hover_at(pos);
    for pressed in [true, false] {
        window.event(Event::PointerButton { pos, button, pressed, modifiers });
    }
    window.run_steps(3);
    assert_eq!(curve_keys(&window, key, kind), [[0.0, 0.0], [0.3, 0.5], [1.0, 1.0]]);
}

#[test]
fn an_angle_curves_key_stops_at_no_speed_and_before_its_neighbour() {
    let (_folder, mut window) = glide_window();
    let (key, kind) = ("style.default.facing_speed_by_angle", CurveKind::Angle);
    let at = plot(&mut window, key, kind);
    // The plot goes up to 30.
    drag(&mut window, at(0.0, 12.0 / 30.0), at(1.1, -0.5));
    assert_eq!(curve_keys(&window, key, kind), [[179.0, 0.0], [180.0, 12.0]]);
}

#[test]
fn a_setting_that_does_nothing_is_greyed_out_until_it_does() {
    let (_folder, mut window) = glide_window();
    let limit = Value::Text("unlimited".into());
    window.state_mut().bench.apply(EditCommand::Set("style.default.speed_limit".into(), limit));
    window.run();
    let slider = speed_slider(&window);
    drag(&mut window, slider.center(), slider.right_center());
    assert_eq!(changed(&window, SPEED), None);
    click(&mut window, "Undo");
    drag(&mut window, slider.center(), slider.right_center());
    assert!(speed(&window) > 2000.0);
}
