//! The first screen on a game's own trace, and looking at one of its findings.

use super::*;
use crate::state::{PlaybackCommand, SelectCommand};
use std::fmt::Write;

/// The frames in which the runner pops 60 cm to its right for one frame.
const POPS: [usize; 3] = [300, 900, 1500];

/// Half a minute of a runner who circles at 400 cm/s, and of a guard who stands 50 m off.
pub(super) fn playtest() -> tempfile::TempDir {
    let mut csv = String::from("time,actor,x,y,z,yaw,state,stamina,stick_x\n");
    for frame in 0..1800 {
        let time = frame as f64 / 60.0;
        let (angle, radius) = (time * 0.2, if POPS.contains(&frame) { 1940.0 } else { 2000.0 });
        let (x, y, yaw) = (radius * angle.cos(), radius * angle.sin(), angle.to_degrees() + 90.0);
        let (state, stamina) = (if frame % 600 < 295 { "jog" } else { "sprint" }, 100 - frame / 60);
        writeln!(csv, "{time},runner,{x},{y},0,{yaw},{state},{stamina},1").unwrap();
        writeln!(csv, "{time},guard,5000,0,0,0,idle,100,0").unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("play.csv"), csv).unwrap();
    folder
}

fn open() -> (tempfile::TempDir, Window) {
    let folder = playtest();
    let window = window(&folder.path().join("play.csv"), [1600.0, 900.0]);
    (folder, window)
}

fn in_view(window: &Window) -> Vec<&'static str> {
    let tree = &window.state().tree;
    let tiles = tree.tiles.tile_ids().filter(|&tile| tree.is_visible(tile));
    let mut titles: Vec<_> = tiles.filter_map(|it| Some(tree.tiles.get_pane(&it)?.title)).collect();
    titles.sort_unstable();
    titles
}

fn finding_frame(window: &Window) -> usize {
    window.state().bench.selected_finding().unwrap().frame
}

#[test]
fn six_panels_are_open_at_first_and_the_menu_offers_only_those_that_apply() {
    let (_folder, mut window) = open();
    assert_eq!(in_view(&window), ["3D", "Findings", "Map", "Plots", "Timeline", "Why"]);
    click(&mut window, "Panels");
    for absent in ["Parameters", "Reach", "Tune", "Units", "Rig", "Sessions"] {
        assert!(window.query_by_label(&format!("Show {absent}")).is_none(), "{absent}");
    }
    click(&mut window, "Show Inspector");
    assert!(in_view(&window).contains(&"Inspector"));

    let folder = recorded_glide();
    let window = super::window(&folder.path().join("glide.mcap"), [1600.0, 900.0]);
    assert_eq!(in_view(&window), ["3D", "Findings", "Parameters", "Plots", "Timeline", "Why"]);
}

#[test]
fn why_gives_the_state_speed_neighbour_input_and_changes_of_plain_movement() {
    let (_folder, mut window) = open();
    window.state_mut().bench.apply(PlaybackCommand::Seek(297));
    window.run();
    window.get_by_label("State sprint, for 0.03 s since frame 295");
    window.get_by_label_contains("400 cm/s over the ground; ");
    window.get_by_label("Moving straight ahead");
    window.get_by_label_contains("The nearest actor is guard");
    window.get_by_label("stick_x 1");
    window.get_by_label("Frame 295: state jog to sprint");
    window.state_mut().bench.apply(PlaybackCommand::Seek(300));
    window.run();
    // 60 cm to the side and 6.6 cm ahead, in a sixtieth of a second.
    window.get_by_label_contains("Frame 300: speed 400 to 362");
    window.get_by_label("Frame 300: stamina 96 to 95");
}

#[test]
fn a_click_loops_the_moment_slowly_and_a_pause_returns_to_it() {
    let (_folder, mut window) = open();
    let frame = finding_frame(&window);
    let row = window.get_by_label_contains(&format!(", frame {frame}")).rect().center();
    click_at(&mut window, row);
    let cursors: Vec<_> = (0..420)
        .map(|_| {
            window.step();
            window.state().bench.playback.cursor
        })
        .collect();
    let ends = [cursors.iter().min(), cursors.iter().max()].map(|it| *it.unwrap());
    // From 0.6 s before to 0.4 s after, to within a frame.
    assert!(ends[0].abs_diff(frame - 36) <= 1 && ends[1].abs_diff(frame + 24) <= 1, "{ends:?}");
    assert!(cursors.windows(5).all(|it| it[4] <= it[0] + 2));
    window.key_press(Key::Escape);
    window.run();
    let playback = &window.state().bench.playback;
    assert_eq!((playback.cursor, playback.speed, playback.range.clone()), (frame, 1.0, None));
}

#[test]
fn keys_go_round_a_group_and_its_overlay_lines_the_pops_up() {
    let (_folder, mut window) = open();
    let mut visited = Vec::new();
    for _ in 0..4 {
        visited.push(finding_frame(&window));
        window.key_press(Key::ArrowDown);
        window.run();
    }
    assert_eq!(visited.pop(), Some(visited[0]));
    visited.sort_unstable();
    assert_eq!(visited, POPS);

    click(&mut window, "Overlay 3");
    finish_jobs(&mut window);
    let bench = &window.state().bench;
    assert_eq!(bench.overlay.others.len(), 2);
    // Turned and moved onto the selected one, each stretch of the circle is the same.
    for pose in bench.overlay.others.iter().flatten() {
        let own = bench.session().timeline().frame_at(pose.time + 1e-6);
        let own = bench.session().frame(own).unwrap().actors[0].position;
        assert!(pose.position.distance(own) < 0.1);
    }
}

#[test]
fn a_click_on_the_map_goes_to_the_path_under_it() {
    let (_folder, mut window) = open();
    window.state_mut().bench.apply(SelectCommand::Actor(0));
    let map = window.get_by_label("Map view").rect();
    // The paths span 70 m along X, which is up, and the guard stands at the top, 35 m from the middle.
    let scale = ((map.width() - 52.0) / 4000.0).min((map.height() - 52.0) / 7000.0);
    click_at(&mut window, map.center() - vec2(0.0, 3500.0 * scale));
    assert_eq!(window.state().bench.selection.actor, 1);
}

#[test]
fn a_value_of_the_games_gets_a_lane() {
    let (_folder, mut window) = open();
    click(&mut window, "Lanes");
    click(&mut window, "stamina");
    finish_jobs(&mut window);
    let series = &window.state().bench.tracks.series[0];
    assert_eq!((&*series.name, series.value(600)), ("runner.stamina", Some(90.0)));
    assert!(!in_view(&window).contains(&"Tracks"));
}
