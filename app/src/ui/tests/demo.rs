//! The built-in demo, as it opens and as it is played.

use super::*;
use crate::files::open::Batch;
use crate::ui::panels;
use crate::ui::shell::Desktop;
use crate::ui::shell::start::demo;
use footwork_analysis::Measures;
use footwork_session::ActivityKind;

fn demo_window(folder: &Path) -> Window {
    let builder = Harness::builder().with_size([1600.0, 900.0]).with_step_dt(1.0 / 60.0);
    let mut window =
        builder.build_eframe(|c| Desktop::new(c, Batch::one(demo(&[]).unwrap(), None)));
    window.state_mut().bench.recorder.folder = Some(folder.into());
    window.state_mut().bench.wait_until_idle();
    window.run_steps(3);
    window
}

#[test]
fn the_demo_plays_every_move_and_opens_on_a_short_glide_with_its_fix_in_view() {
    let folder = tempfile::tempdir().unwrap();
    let window = demo_window(folder.path());
    let bench = &window.state().bench;
    for name in bench.edits.settings().combat.moves.keys() {
        assert!(bench.sessions.attempts.iter().any(|attempt| attempt.label == *name), "{name}");
    }
    let timeline = bench.session().timeline();
    let hits = timeline.activities().iter().filter(|a| a.kind == ActivityKind::Hit).count();
    // All but the fault and the punch at empty air.
    assert_eq!(hits, bench.sessions.attempts.len() - 2);
    let causes: Vec<_> = bench.findings.all.iter().map(|finding| finding.cause).collect();
    assert_eq!(causes, ["speed_limit"]);
    assert!(bench.findings.all.iter().all(|finding| !finding.fix.is_empty()));
    assert!(speed_slider(&window).is_positive());
}

#[test]
fn each_move_brings_its_weapon_and_stops_at_its_distance() {
    let folder = tempfile::tempdir().unwrap();
    for (button, stop) in [
        ("1  sword_1", 75.0),
        ("3  two_handed_chop", 110.0),
        ("4  unarmed_1", 25.0),
        ("5  unarmed_dash", 25.0),
    ] {
        let mut window = demo_window(folder.path());
        for label in ["Play Live", button, "3D view"] {
            click(&mut window, label);
        }
        window.run_steps(40);
        let bench = &window.state().bench;
        let frame = bench.session().frame(bench.playback.cursor).unwrap();
        let gap = Measures::of(&frame, bench.edits.settings(), 0, None).unwrap().gap.unwrap();
        assert!((gap - stop).abs() < 0.5, "{button}: {gap}");
    }
}

#[test]
fn keys_switch_style_and_weapon_and_a_second_click_chains() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = demo_window(folder.path());
    click(&mut window, "Play Live");
    for key in [Key::Q, Key::Num1, Key::E] {
        window.key_press(key);
    }
    (0..2).for_each(|_| click(&mut window, "3D view"));
    window.run_steps(45);
    let bench = &window.state().bench;
    let hero = &bench.session().frame(bench.playback.cursor).unwrap().actors[0];
    let held = [&hero.style, &hero.weapon, &hero.move_name].map(|name| name.as_deref().unwrap());
    assert_eq!(held, ["over_shoulder", "two_handed", "sword_2"]);
}

#[test]
fn an_actors_checkbox_sets_its_overlay_and_makes_no_ghost() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = demo_window(folder.path());
    window.state_mut().bring_forward(panels::actors::PANE);
    window.run_steps(2);
    click(&mut window, "Debug Overlay Approach: show the approach of guard alone");
    let bench = &window.state().bench;
    assert!(bench.edits.settings().actors[1].settings.debug_overlay_approach);
    assert!(bench.ghost().is_none());
}
