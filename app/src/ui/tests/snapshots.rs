//! Images of the main views, so that a change to the window is seen.
//!
//! `UPDATE_SNAPSHOTS=1` renews them. A failure leaves `NAME.new.png` and `NAME.diff.png` beside each.

use super::*;
use crate::files::open::{Batch, Opened};
use crate::files::samples::{self, Sample};
use crate::state::{
    EditCommand, SearchCommand, Sheet, ShellCommand, Theme, WindowCommand, Workbench,
};
use crate::ui::panels::{self, Pane};
use crate::ui::shell::Desktop;
use egui_kittest::SnapshotOptions;
use footwork_session::trace::{Line, TraceRecorder};
use footwork_session::{BadStretch, Bookmark};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/snapshots");
/// Renderers differ a little along edges. One changed word is more pixels than this.
const MOST_DIFFERING_PIXELS: usize = 40;

/// The window on a sample's worst finding, once `prepare` and its jobs are done.
fn snapshot(name: &str, sample: &Sample, prepare: impl FnOnce(&mut Workbench)) {
    snapshot_of(name, sample.scenario().unwrap().run(None).unwrap(), panels::scene::PANE, prepare);
}

fn snapshot_of(
    name: &str,
    session: Arc<Session>,
    front: Pane,
    prepare: impl FnOnce(&mut Workbench),
) {
    snapshot_opened(name, Opened::new(session, Changes::new(), Vec::new()), front, prepare);
}

fn snapshot_opened(name: &str, opened: Opened, front: Pane, prepare: impl FnOnce(&mut Workbench)) {
    let build = |creation: &mut eframe::CreationContext| {
        let mut desktop = Desktop::new(creation, Batch::one(opened, None));
        // Before the first repaint, or the camera would depend on which job ends first.
        desktop.bench.wait_until_idle();
        desktop
    };
    let mut window = offscreen::harness([1280, 720], build).unwrap();
    finish_jobs(&mut window);
    window.state_mut().bring_forward(front);
    prepare(&mut window.state_mut().bench);
    finish_jobs(&mut window);
    let options =
        SnapshotOptions::new().output_path(FOLDER).max_failed_pixels(MOST_DIFFERING_PIXELS);
    egui_kittest::image_snapshot_options(&offscreen::capture(&mut window).unwrap(), name, &options);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        compress(&Path::new(FOLDER).join(name).with_extension("png"));
    }
}

/// kittest writes for speed, and these files stay in the history.
fn compress(png: &Path) {
    let image = image::open(png).unwrap().into_rgb8();
    let file = std::fs::File::create(png).unwrap();
    let encoder = PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::Adaptive);
    image.write_with_encoder(encoder).unwrap();
}

#[test]
#[ignore = "needs a renderer"]
fn an_attack_with_its_fix_tried() {
    snapshot("attack", &samples::DEMO, |bench| {
        let fix = bench.selected_finding().unwrap().fix.clone();
        bench.apply(EditCommand::TryFix(fix));
        bench.apply(WindowCommand::ShowProof);
    });
}

#[test]
#[ignore = "needs a renderer"]
fn a_jump_in_the_light_theme() {
    snapshot("traversal", &samples::COURSE, |bench| bench.apply(ShellCommand::Theme(Theme::Light)));
}

#[test]
#[ignore = "needs a renderer"]
fn a_playtest_with_its_group_overlaid() {
    let folder = super::overview::playtest();
    let mut opened = crate::files::open::open(&folder.path().join("play.csv"), &[]).unwrap();
    opened.warnings.clear();
    snapshot_opened("playtest", opened, panels::map::PANE, |bench| {
        bench.apply(crate::state::ViewCommand::ToggleOverlay);
        bench.notices.status.clear();
    });
}

#[test]
#[ignore = "needs a renderer"]
fn a_crowd() {
    snapshot("crowd", &samples::DOOR_JAM, |_| ());
}

#[test]
#[ignore = "needs a renderer"]
fn a_walk_under_the_command_palette() {
    snapshot("stride", &samples::STAIRS, |bench| bench.apply(ShellCommand::Toggle(Sheet::Palette)));
}

#[test]
#[ignore = "needs a renderer"]
fn a_games_dash_and_what_was_learnt_of_it() {
    let mut recorder = TraceRecorder::new("dash.jsonl", &[], None).unwrap();
    for (index, line) in dash::trace(9.0).lines().enumerate() {
        recorder.add_line(index + 1, &Line::Whole(line.as_bytes())).unwrap();
    }
    let session = recorder.finish().unwrap().session;
    footwork_analysis::learn_undescribed(&session, &[]).unwrap();
    snapshot_of("learnt", session, panels::learn::PANE, |bench| bench.apply(SearchCommand::Learn));
}

#[test]
#[ignore = "needs a renderer"]
fn a_marked_stretch_of_a_game_that_can_replay() {
    let folder = tempfile::tempdir().unwrap();
    compiled::record_platformer(&folder.path().join("play.jsonl"), &[]);
    let mut recorder = TraceRecorder::new("play.jsonl", &[], None).unwrap();
    for line in std::fs::read_to_string(folder.path().join("play.jsonl")).unwrap().lines() {
        recorder.add_line(1, &Line::Whole(line.as_bytes())).unwrap();
    }
    let session = recorder.finish().unwrap().session;
    let goal = [1150.0, 200.0, 0.0].into();
    let bad = BadStretch { actor: "hero".into(), end_frame: 470, goal, within: 50.0 };
    session.set_bookmarks(vec![Bookmark {
        frame: 440,
        note: "off the lane".into(),
        bad: Some(bad),
    }]);
    snapshot_of("marked", session, panels::bookmarks::PANE, |bench| bench.show_frame(470));
}

#[test]
#[ignore = "needs a renderer"]
fn a_montage_with_a_problem() {
    use super::animations::{slash, write_project, writer::MontageSpec};
    let folder = tempfile::tempdir().unwrap();
    write_project(folder.path(), &MontageSpec { warps: &[("Foe", 0.1, 0.5)], ..slash() });
    let file = folder.path().join("Content/Attacks/Slash.uasset");
    let opened = crate::files::open::open(&file, &[]).unwrap();
    snapshot_opened("assets", opened, panels::assets::PANE, |_| ());
}
