//! Two sessions under one cursor.

use super::*;
use crate::ui::panels;

/// The glide against one that begins half a second later, at `speed`.
fn compared(speed: u32) -> (tempfile::TempDir, Window) {
    let folder = recorded_glide();
    let text = std::fs::read_to_string(folder.path().join("glide.toml")).unwrap();
    let text = text.replace("at = 0,", "at = 0.5,").replace("seconds = 1.5", "seconds = 2");
    let later = folder.path().join("later.toml");
    std::fs::write(&later, text.replace("speed = 600", &format!("speed = {speed}"))).unwrap();
    let mut window = window(&folder.path().join("glide.mcap"), [1600.0, 900.0]);
    show_panel(&mut window, "Compare");
    window.get_by_label_contains("Lay another session under the same cursor");
    click(&mut window, "Why");
    file_menu(&mut window, "Compare with a File", &later);
    (folder, window)
}

fn align_by_attempt(window: &mut Window) {
    click(window, "Alignment");
    click(window, "jab of hero at 31");
    finish_jobs(window);
}

#[test]
fn the_same_attack_at_another_time_differs_until_it_is_aligned() {
    let (_folder, mut window) = compared(600);
    // At the swing, one has glided 600 cm/s for 0.35 s and the other has not begun.
    window.get_by_label("Its frame 27: hero is 210 cm apart");
    window.get_by_label("Their settings are the same.");
    window.get_by_label_contains("First difference: frame 1, actor hero").click();
    window.run_steps(3);
    assert_eq!(window.state().bench.playback.cursor, 1);
    align_by_attempt(&mut window);
    window.get_by_label("No difference in the frames that they share.");
    click(&mut window, "Stop Comparing");
    assert_eq!(panels::scene::shapes::compared(&window.state().bench), []);
}

#[test]
fn a_faster_glide_shows_its_setting_its_lead_and_its_body() {
    use crate::draw::shape::Geometry;
    let (folder, mut window) = compared(900);
    align_by_attempt(&mut window);
    window.get_by_label(&format!("{SPEED}: 600 against 900"));
    window.get_by_label("Its frame 57: hero is 105 cm apart");
    let shapes = panels::scene::shapes::compared(&window.state().bench);
    assert!(shapes.iter().any(|shape| {
        matches!(shape.geometry, Geometry::Capsule { feet, .. } if (feet.x - 315.0).abs() < 0.5)
    }));
    file_menu(&mut window, "Save Clip", &folder.path().join("later.toml"));
    window.get_by_label_contains("it is the input");
}
