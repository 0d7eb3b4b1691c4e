//! The loop range, steps, bookmarks, the Inspector, Tracks, the log's filter and the ruler.

use super::*;
use crate::state::{PlaybackCommand, SelectCommand};
use crate::ui::panels::{self, Pane};
use footwork_session::Bookmark;

/// Two actors for 20 s: one walks at 100 cm/s, and the other attacks at 2 s and at 15 s.
const STROLL: &str = r#"
seconds = 20
move.jab.montage = "jab"
montage.jab = { length = 1, window = [{ kind = "melee_trace", start = 0.4, end = 0.6 }] }
actor."-walker" = { position = [0, 0, 0], velocity = [100, 0, 0] }
actor.boxer = { position = [0, 400, 0] }
input = [{ at = 2, actor = "boxer", attack = "jab" }, { at = 15, actor = "boxer", attack = "jab" }]
"#;

fn stroll() -> (tempfile::TempDir, Window) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("stroll.toml"), STROLL).unwrap();
    let mut window = window(&folder.path().join("stroll.toml"), [1600.0, 900.0]);
    tap(&mut window, Key::Home);
    (folder, window)
}

fn settle(window: &mut Window) {
    window.run_steps(2);
    window.state_mut().bench.wait_until_idle();
    window.run_steps(3);
}

fn tap(window: &mut Window, key: Key) -> usize {
    window.key_press(key);
    settle(window);
    window.state().bench.playback.cursor
}

fn write(window: &mut Window, field: &str, text: &str) {
    click(window, field);
    window.event(Event::Text(text.into()));
    settle(window);
    tap(window, Key::Enter);
}

fn show(window: &mut Window, pane: Pane) {
    window.state_mut().bring_forward(pane);
    settle(window);
}

#[test]
fn a_drag_on_the_ruler_sets_the_range_that_play_loops_over() {
    let (_folder, mut window) = stroll();
    let ruler = window.get_by_label("Timeline ruler").rect();
    let at = |seconds: f32| ruler.left_center() + vec2(ruler.width() * seconds / 20.0, 0.0);
    press(&mut window, at(5.5), true);
    window.hover_at(at(5.0));
    window.run_steps(3);
    press(&mut window, at(5.0), false);
    assert_eq!(window.state().bench.playback.range, Some(300..=330));
    window.key_press(Key::Space);
    window.run_steps(3);
    let seen = (0..70).map(|_| {
        window.step();
        window.state().bench.playback.cursor
    });
    let seen: Vec<_> = seen.collect();
    assert_eq!((seen.iter().min(), seen.iter().max()), (Some(&300), Some(&330)));
}

#[test]
fn keys_step_to_attempts_and_to_the_lines_that_the_filter_keeps() {
    let (_folder, mut window) = stroll();
    // An input acts in the step that follows its time.
    assert_eq!([Key::A; 3].map(|key| tap(&mut window, key)), [121, 901, 901]);
    tap(&mut window, Key::Home);
    show_panel(&mut window, "Log");
    click(&mut window, "Filter Log");
    write(&mut window, "Log text", "STARTS jab");
    assert_eq!(window.query_all_by_label_contains("Attack jab starts").count(), 2);
    assert_eq!(window.state().bench.log.counts().0, 2);
    assert_eq!([Key::E; 2].map(|key| tap(&mut window, key)), [121, 901]);
    click(&mut window, "Log level");
    click(&mut window, "Warning");
    window.get_by_label_contains("The filter keeps none");
}

#[test]
fn a_bookmark_is_stored_at_once_stepped_to_and_deleted() {
    let (folder, mut window) = stroll();
    let reopened = || {
        crate::files::open::open(&folder.path().join("stroll.toml"), &[])
            .unwrap()
            .session
            .bookmarks()
    };
    tap(&mut window, Key::ArrowRight);
    tap(&mut window, Key::M);
    write(&mut window, "Note at frame 1", "first step");
    assert_eq!(reopened(), [Bookmark { frame: 1, note: "first step".into(), bad: None }]);
    tap(&mut window, Key::Home);
    assert_eq!(tap(&mut window, Key::J), 1);
    click(&mut window, "Delete the bookmark at frame 1");
    assert_eq!(reopened(), []);

    drop(folder);
    tap(&mut window, Key::M);
    window.get_by_label_contains("kept in memory only");
    assert_eq!(window.state().bench.session().bookmarks().len(), 1);
}

#[test]
fn the_inspector_marks_a_change_and_its_number_is_plotted_and_exported() {
    let (folder, mut window) = stroll();
    let walker = window.state().bench.session().settings().actor_id("-walker").unwrap();
    window.state_mut().bench.apply(SelectCommand::Actor(walker));
    window.state_mut().bench.apply(PlaybackCommand::Seek(60));
    show(&mut window, panels::inspector::PANE);
    window.get_by_label("x = 100, was 98.333");
    window.get_by_label("y = 0");
    click(&mut window, "Plot x");
    settle(&mut window);
    window.get_by_label("-walker.x is 100");
    click(&mut window, "Track plots");
    window.get_by_label("-walker.x is 1000");

    click(&mut window, "CSV…");
    click(&mut window, "Export");
    settle(&mut window);
    let csv = std::fs::read_to_string(folder.path().join("stroll-tracks.csv")).unwrap();
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!((rows[0], rows.len()), ("frame,time,'-walker.x", 1202));
    let last: Vec<f64> = rows[1201].split(',').map(|cell| cell.parse().unwrap()).collect();
    assert!(
        last.iter().zip([1200.0, 20.0, 2000.0]).all(|(got, want)| (got - want).abs() < 0.01),
        "{last:?}"
    );
}

#[test]
fn the_ruler_measures_between_two_clicks_on_the_ground() {
    let (_folder, mut window) = stroll();
    tap(&mut window, Key::R);
    let view = window.get_by_label("3D view").rect();
    click_at(&mut window, view.center_bottom() - vec2(200.0, 80.0));
    window.get_by_label("Ruler: click the second point");
    click_at(&mut window, view.center_bottom() - vec2(-200.0, 80.0));
    window.get_by_label_contains("height 0 cm");
    assert!(window.query_by_label_contains("Length 0 cm").is_none());
}
