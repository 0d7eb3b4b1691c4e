//! A folder of playtests, in the window.

use super::*;
use crate::state::EditCommand;
use crate::state::tests::playtests::{playtests, speed_of};
use crate::ui::panels;
use footwork_analysis::reach::Zone;
use glam::DVec2;

fn settle(window: &mut Window) {
    window.run_steps(2);
    window.state_mut().bench.apply(crate::state::PlaybackCommand::Pause);
    window.state_mut().bench.wait_until_idle();
    window.run();
}

fn top_of(window: &Window, start: &str) -> f32 {
    window.get_by_label_contains(start).rect().top()
}

#[test]
fn a_fix_is_one_click_and_its_proof_is_in_sight_and_a_row_goes_to_its_session() {
    let folder = playtests();
    let mut window = window(folder.path(), [1600.0, 900.0]);
    let title = window.state().bench.findings.groups[0].title.clone();
    assert!(title.starts_with("2 misses from `jab`"), "{title}");
    let fix = "Try the fix for lands_short, speed_limit, frame 27 of mid.toml";
    assert!(window.query_by_label(fix).is_none());
    click(&mut window, &title);
    click(&mut window, fix);
    settle(&mut window);
    window.get_by_label_contains("What-if: hit");
    assert_eq!(window.state().bench.sessions.title(), "mid.toml");
    // The least speed that mends the nearer miss may not mend the farther.
    window.get_by_label_contains(", breaks 0, leaves ");

    // Too slow even for the near one, which glides 132 cm in 0.35 s.
    window.state_mut().bench.apply(EditCommand::ResetAll);
    window.state_mut().bench.apply(speed_of(100.0));
    settle(&mut window);
    click(&mut window, "fixes 0, breaks 1, leaves 2");
    let broken = "breaks, near.toml, 1, hero, jab, 150 cm, hit, 247 cm, lands short";
    assert!(top_of(&window, broken) < top_of(&window, "still broken, far.toml"));
    click(&mut window, "Sort by Gap before");
    assert!(top_of(&window, "still broken, mid.toml") < top_of(&window, "still broken, far.toml"));
    click(&mut window, "Sort by Gap before");
    assert!(top_of(&window, broken) > top_of(&window, "still broken, mid.toml"));

    window.state_mut().bring_forward(panels::reach::PANE);
    settle(&mut window);
    click(&mut window, broken);
    let bench = &window.state().bench;
    assert_eq!((&*bench.sessions.title(), bench.playback.cursor), ("near.toml", 27));
    assert!(!bench.ghost().unwrap().is_sound());
    window.get_by_label("3D view");
}

#[test]
fn several_dropped_files_open_together() {
    let folder = playtests();
    let mut window = window(&folder.path().join("far.toml"), [1280.0, 720.0]);
    for name in ["near.toml", "mid.toml"] {
        window.input_mut().dropped_files.push(Arc::new(Dropped(folder.path().join(name))));
    }
    settle(&mut window);
    assert_eq!(window.state().bench.sessions.title(), "mid.toml");
    click(&mut window, "Session on show");
    click(&mut window, "near.toml  ·  0 findings");
    assert_eq!(window.state().bench.sessions.title(), "near.toml");
}

#[test]
fn the_reach_map_follows_a_held_slider_and_a_dot_goes_to_its_attempt() {
    let folder = playtests();
    let mut window = window(folder.path(), [1600.0, 900.0]);
    assert!(window.state().bench.reach.last.is_none());
    window.state_mut().bring_forward(panels::reach::PANE);
    settle(&mut window);
    let zone = |window: &Window| {
        let map = &window.state().bench.reach.last.as_ref().unwrap().map;
        map.at(DVec2::new(500.0, 0.0)).unwrap().zone
    };
    assert_eq!(zone(&window), Zone::Short);
    window.state_mut().bench.apply(EditCommand::Reveal(SPEED.into()));
    window.run();
    let pointer = drag_speed_to(&mut window, 1000.0, |_| ());
    settle(&mut window);
    assert_eq!(zone(&window), Zone::Hit);
    press(&mut window, pointer, false);

    let dot = "near.toml, frame 1: hit";
    assert!(top_of(&window, "far.toml, frame 1: short") < top_of(&window, dot));
    click(&mut window, dot);
    assert_eq!(window.state().bench.sessions.title(), "near.toml");
}

#[test]
fn an_enemy_picked_during_an_attack_is_explained_and_a_second_pick_selects_it() {
    let folder = playtests();
    let mut window = window(&folder.path().join("far.toml"), [1600.0, 900.0]);
    window.get_by_label_contains("bystander, ").scroll_to_me();
    window.run();
    let line = window.get_by_label_contains("bystander, ").rect().center();
    click_at(&mut window, line);
    window.run();
    window.get_by_label("Why not bystander?");
    window.get_by_label_contains("dummy scored lower");

    window.state_mut().bring_forward(panels::actors::PANE);
    window.run();
    click(&mut window, "dummy");
    window.get_by_label_contains("dummy was chosen");
    window.get_by_label_contains("Recorded: missed");
    click(&mut window, "dummy");
    window.get_by_label_contains("dummy in frame ");
}

#[test]
fn an_attack_that_did_not_steer_says_why_first() {
    let folder = playtests();
    let file = folder.path().join("far.toml");
    let text = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, text.replace("max_approach_speed = 600", "steering = 'off'")).unwrap();
    let window = window(&file, [1600.0, 900.0]);
    assert!(top_of(&window, "Why it did not steer") < top_of(&window, "No target: "));
}
