//! The built-in obstacle course, as it opens and as it is played.

use super::*;

fn course_window(folder: &Path) -> Window {
    let mut window = window(&folder.join("glide.mcap"), [1600.0, 900.0]);
    click(&mut window, "File");
    let item = window.get_by_label_contains("Open the Obstacle Course").rect().center();
    click_at(&mut window, item);
    window.state_mut().bench.wait_until_idle();
    window.run_steps(3);
    window
}

#[test]
fn the_course_shows_every_action_and_one_click_says_why_the_post_was_jumped() {
    let folder = recorded_glide();
    let mut window = course_window(folder.path());
    let bench = &window.state().bench;
    let heros = bench.sessions.attempts.iter().filter(|attempt| attempt.actor == 0);
    let actions: Vec<_> = heros.map(|attempt| &*attempt.label).collect();
    assert_eq!(actions, ["hurdle", "hurdle", "hurdle", "mantle", "vault", "mantle"]);
    let mut causes: Vec<_> = bench.findings.all.iter().map(|finding| finding.cause).collect();
    causes.sort_unstable();
    assert_eq!(causes, ["too_narrow"]);

    let post =
        bench.findings.all.iter().find(|finding| finding.cause == "too_narrow").unwrap().frame;
    window.key_press(Key::End);
    click(&mut window, "1 jump at an obstacle: Min Ledge Width");
    assert_eq!(window.state().bench.playback.cursor, post);
    let why = window.state().bench.what_if.runs.as_ref().unwrap().recorded().why(post);
    let mut lines = why.parts.iter().flat_map(|part| &part.lines);
    let line = lines.find(|line| line.text.contains("69 wide, needs 70")).unwrap();
    assert!(window.query_all_by_label(&line.text).next().is_some());
    window.get_by_label("Height plot");
}

#[test]
fn the_course_is_played_live_with_jump_held_and_a_key_for_cover() {
    let folder = recorded_glide();
    let mut window = course_window(folder.path());
    click(&mut window, "Play Live");
    window.key_press(Key::C);
    window.run_steps(2);
    assert!(window.state().bench.recorder.live.as_ref().unwrap().is_in_cover());
    window.key_press(Key::C);
    window.key_down(Key::W);
    window.key_down(Key::Space);
    window.run_steps(150);
    assert!(
        window.state().bench.sessions.attempts.iter().any(|attempt| &*attempt.label == "hurdle")
    );
}
