//! Searching with a condition, stepping through the matches, and saving it as a rule.

use super::*;

/// With the line ends of Windows, and a comment at the end that belongs to `[import]`.
const PROJECT: &str =
    "# Our game\r\n[import]\r\nunits  = 'cm' # as in the editor\r\n# fps = 30\r\n";

/// Ten seconds at 10 frames a second. The hero dashes in frames 20 to 29, and the orc from 60.
fn dashes() -> (tempfile::TempDir, Window) {
    let folder = tempfile::tempdir().unwrap();
    let rows = (0..100).flat_map(|frame| {
        [("hero", 0, 20..30), ("orc", 900, 60..70)].map(|(name, y, dash)| {
            let state = if dash.contains(&frame) { "dash" } else { "run" };
            format!("{},{name},{},{y},0,{state}\n", f64::from(frame) / 10.0, frame * 50)
        })
    });
    let file = folder.path().join("run.csv");
    std::fs::write(&file, format!("time,actor,x,y,z,state\n{}", rows.collect::<String>())).unwrap();
    std::fs::write(folder.path().join("footwork.toml"), PROJECT).unwrap();
    let window = window(&file, [1280.0, 720.0]);
    (folder, window)
}

fn enter(window: &mut Window, text: &str) {
    window.key_press_modifiers(Modifiers::COMMAND, Key::A);
    window.event(Event::Text(text.into()));
    window.run_steps(2);
    window.key_press(Key::Enter);
    finish_jobs(window);
}

fn search(window: &mut Window, condition: &str) {
    window.key_press_modifiers(Modifiers::COMMAND, Key::F);
    window.run_steps(3);
    finish_jobs(window);
    enter(window, condition);
}

fn place(window: &Window) -> (usize, usize) {
    (window.state().bench.selection.actor, window.state().bench.playback.cursor)
}

#[test]
fn slips_are_pointed_out_and_then_keys_and_clicks_go_to_the_matches() {
    let (_folder, mut window) = dashes();
    search(&mut window, "sped > 400");
    window.get_by_label_contains("Column 1: this session has no `sped`");
    window.get_by_label("Name state");
    // A mistake hands the keys back to the field.
    enter(&mut window, "speed > 400 and state == \"Dash\"");
    window.get_by_label_contains("the nearest is \"dash\"");
    window.get_by_label("0 matches");

    search(&mut window, "speed > 400 and state == \"dash\"");
    for (modifiers, expected) in [
        (Modifiers::NONE, (0, 20)),
        (Modifiers::NONE, (1, 60)),
        (Modifiers::NONE, (0, 20)),
        (Modifiers::SHIFT, (1, 60)),
    ] {
        window.key_press_modifiers(modifiers, Key::F3);
        window.run_steps(3);
        assert_eq!(place(&window), expected);
    }
    click(&mut window, "hero, frame 20");
    assert_eq!(place(&window), (0, 20));
}

#[test]
fn a_saved_rule_keeps_the_file_as_written_and_its_matches_become_findings() {
    let (folder, mut window) = dashes();
    let written = || std::fs::read_to_string(folder.path().join("footwork.toml")).unwrap();
    let titles = |window: &Window| {
        Vec::from_iter(window.state().bench.findings.groups.iter().map(|it| it.title.clone()))
    };
    for (condition, title) in [
        ("state == \"dash\"", "2 matches of `no dash`: your rule"),
        ("state == \"dash\" and y > 0", "1 match of `no dash`: your rule"),
    ] {
        search(&mut window, condition);
        click(&mut window, "Rule's name");
        enter(&mut window, "no dash");
        assert_eq!(written(), format!("{PROJECT}\r\n[rules]\r\n\"no dash\" = '{condition}'\r\n"));
        assert_eq!(titles(&window), [title]);
    }
    window.state_mut().bench.apply(crate::state::MatchCommand::DeleteRule("no dash".into()));
    finish_jobs(&mut window);
    assert!(titles(&window).is_empty() && !written().contains("dash"));
}

#[test]
fn a_rule_that_cannot_be_checked_is_an_error_in_the_window() {
    let (folder, _) = dashes();
    let project = format!("{PROJECT}[rules]\nundead = 'health < 0'");
    std::fs::write(folder.path().join("footwork.toml"), project).unwrap();
    let window = window(&folder.path().join("run.csv"), [1280.0, 720.0]);
    window.get_by_label_contains("footwork.toml:6: rules.undead");
}
