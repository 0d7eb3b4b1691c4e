//! Saying what is intended, and setting a game up from the import dialog.

use super::importing::{drop_text, settle};
use super::*;

/// At 30 ticks a second and 10 units a tick, with a jump of 20 m. Its facing flips four times.
fn platformer() -> String {
    let row = |tick: usize| {
        let (x, facing) =
            (tick * 10 + if tick < 70 { 0 } else { 2000 }, 1 - 2 * (tick as i32 / 30 % 2));
        format!("{tick},hero,{x},0,{facing}\n")
    };
    format!("tick,name,x,y,facing\n{}", (0..150).map(row).collect::<String>())
}

fn set_up(text: &str) -> (tempfile::TempDir, Window) {
    let folder = recorded_glide();
    std::fs::write(folder.path().join("footwork.toml"), text).unwrap();
    let mut window = window(&folder.path().join("glide.mcap"), [1600.0, 900.0]);
    drop_text(&mut window, folder.path().join("run.csv"), &platformer());
    (folder, window)
}

fn written(folder: &tempfile::TempDir) -> String {
    std::fs::read_to_string(folder.path().join("footwork.toml")).unwrap()
}

fn counts(window: &Window) -> (usize, usize) {
    (window.state().bench.findings.all.len(), window.state().bench.findings.habits.len())
}

#[test]
fn the_import_dialog_writes_its_options_for_the_next_file() {
    let (folder, mut window) = set_up("# Our game\n[import]\nup = 'y' # as in the editor\n");
    for label in ["FPS", "Remember for this game, in footwork.toml", "Import"] {
        click(&mut window, label);
        settle(&mut window);
    }
    assert_eq!(
        written(&folder),
        "# Our game\n[import]\nup = \"y\" # as in the editor\nfps = 60.0\n"
    );
    drop_text(&mut window, folder.path().join("next.csv"), &platformer());
    assert_eq!(window.state().bench.sessions.title(), "next.csv");
    // From the side, with x to the right.
    assert_eq!(window.state_mut().panels.scene().aim(), -90.0);
}

#[test]
fn a_group_becomes_a_habit_and_a_habit_findings_for_good() {
    let (folder, mut window) = set_up("[import]\nup = 'y'\nfps = 30\nunits = 'cm'\n");
    assert_eq!(counts(&window), (1, 1));
    click(&mut window, "This is intended");
    settle(&mut window);
    assert_eq!(counts(&window), (0, 2));
    assert!(written(&folder).starts_with("intended = [\"teleport at 2700,0,0\"]"));

    for label in ["2 habits left out as by design", "Show next: Facing flip"] {
        click(&mut window, label);
        settle(&mut window);
    }
    assert_eq!(window.state().bench.playback.cursor, 90);
    click(&mut window, "Not intended: Facing flip");
    drop_text(&mut window, folder.path().join("next.csv"), &platformer());
    assert_eq!(counts(&window), (4, 1));

    for label in ["Intended after all: Facing flip", "Not intended: Intended"] {
        click(&mut window, label);
        settle(&mut window);
    }
    assert_eq!(counts(&window), (1, 1));
}

#[test]
fn a_finding_opens_the_plots_of_its_evidence() {
    // 5 cm in each frame, at 60 frames a second and then at 30.
    let time = |n: u32| f64::from(n.min(90)) / 60.0 + f64::from(n.saturating_sub(90)) / 30.0;
    let rows: String = (0..180).map(|n| format!("{},hero,{},0,0\n", time(n), 5 * n)).collect();
    let (folder, mut window) = set_up("");
    click(&mut window, "Cancel");
    let trace = format!("time_s,actor,x_cm,y_cm,z_cm\n{rows}");
    drop_text(&mut window, folder.path().join("fps.csv"), &trace);
    window.get_by_label_contains("150 cm/s at 30 frames a second");
    window.get_by_label("Speed over the frame plot");
    window.get_by_label("Frame time plot");
    assert!(window.query_by_label("Gap plot").is_none());
}
