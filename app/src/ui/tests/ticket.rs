//! Tickets from the window, and what a colleague's window makes of them.

use super::*;
use crate::state::{Alert, Request, Workbench};
use image::AnimationDecoder;
use serde_json::json;

/// At 50 frames a second with 6 cm in each, `runner` goes 900 cm more in frame 300, and `other`
/// 400 more in frame 320.
fn two_teleports(folder: &Path) -> PathBuf {
    let mut trace = json!({"type": "header", "engine": "footwork"}).to_string();
    for frame in 0..1000 {
        let actors = json!([
            {"name": "runner", "position": [6 * frame + 900 * i32::from(frame >= 300), 0, 0]},
            {"name": "other", "position": [6 * frame + 400 * i32::from(frame >= 320), 2000, 0]},
        ]);
        let line = json!({"type": "frame", "time": f64::from(frame) / 50.0, "actors": actors});
        trace += &format!("\n{line}");
    }
    let file = folder.join("game.jsonl");
    std::fs::write(&file, trace + "\n").unwrap();
    file
}

fn opened(file: &Path) -> Workbench {
    let batch = open_all(&[file.into()], &[], &Progress::default()).unwrap();
    let mut bench = Workbench::new(batch, || ());
    bench.recorder.folder = file.parent().map(|folder| folder.join("data/live"));
    bench.wait_until_idle();
    bench
}

/// Returns the text for the clipboard.
fn write_ticket(bench: &mut Workbench) -> String {
    bench.write_ticket(|_, _, _| Ok(b"GIF89a".into()));
    bench.wait_until_idle();
    let copied = bench.requests.drain(..).find_map(|request| match request {
        Request::CopyText(text) => Some(text),
        _ => None,
    });
    copied.unwrap_or_else(|| panic!("{:?}", bench.notices.alert))
}

#[test]
fn a_ticket_opens_on_its_own_finding_though_its_recording_has_a_worse_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = opened(&two_teleports(folder.path()));
    bench.select_finding(1);
    let text = write_ticket(&mut bench);
    let ticket = folder.path().join("game-teleport-320");
    assert_eq!(std::fs::read_to_string(ticket.join("ticket.md")).unwrap(), text);
    assert!(bench.notices.status.contains(ticket.to_str().unwrap()), "{}", bench.notices.status);

    let colleague = opened(&ticket.join("teleport-320.ticket.mcap"));
    assert_eq!(colleague.findings.all[0].frame, 300);
    assert_eq!(colleague.selected_finding().map(|finding| finding.frame), Some(320));
    assert_eq!(colleague.playback.cursor, 320);
}

#[test]
fn a_finding_that_its_recording_does_not_give_is_read_from_the_bookmark() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = opened(&two_teleports(folder.path()));
    bench.select_finding(1);
    bench.findings.all[1].finding.cause = "seen_in_the_whole_session";
    assert!(write_ticket(&mut bench).contains("on a bookmark"));

    let colleague = opened(&folder.path().join("game-teleport-320/teleport-320.ticket.mcap"));
    assert_eq!((colleague.playback.cursor, colleague.selection.finding), (320, None));
    assert_eq!(colleague.session().settings().actor_name(colleague.selection.actor), "other");
    let Some(Alert::Warning(shown)) = &colleague.notices.alert else { panic!() };
    assert!(shown.contains(&bench.findings.all[1].message), "{shown}");
}

#[test]
fn a_second_ticket_gets_a_second_folder_and_one_with_no_place_goes_among_the_users_data() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = opened(&two_teleports(folder.path()));
    write_ticket(&mut bench);
    let first = folder.path().join("game-teleport-300/ticket.md");
    std::fs::write(&first, "mine").unwrap();
    write_ticket(&mut bench);
    assert_eq!(std::fs::read(first).unwrap(), b"mine");
    assert!(folder.path().join("game-teleport-300-2/ticket.md").is_file());

    bench.sessions.all[0].file = Some(folder.path().join("unplugged/game.jsonl"));
    write_ticket(&mut bench);
    assert!(folder.path().join("data/tickets/game-teleport-300/ticket.md").is_file());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn one_key_writes_a_small_gif_in_which_the_actor_moves() {
    let folder = recorded_glide();
    let mut window = window(&folder.path().join("glide.mcap"), [1280.0, 720.0]);
    window.key_press_modifiers(Modifiers::COMMAND, Key::T);
    finish_jobs(&mut window);
    let gif = std::fs::read(folder.path().join("glide-lands_short-27/lands_short-27.gif")).unwrap();
    assert!(gif.len() < 2 << 20, "{} bytes", gif.len());
    let frames = image::codecs::gif::GifDecoder::new(std::io::Cursor::new(gif)).unwrap();
    let frames = frames.into_frames().collect_frames().unwrap();
    // The hero is blue, and glides from left to right.
    let hero = |frame: &image::Frame| {
        let blue = frame
            .buffer()
            .enumerate_pixels()
            .filter(|(.., it)| it[2] > 170 && it[0] < 120 && it[1] < 170);
        let columns: Vec<_> = blue.map(|(x, ..)| x).collect();
        columns.iter().sum::<u32>() / columns.len() as u32
    };
    assert!(hero(&frames[0]) + 40 < hero(frames.last().unwrap()));
}
