use super::bvh::walk;
use super::*;
use footwork_session::{Session, Starts, settings_tree, verify};

const CLIP: &str = "clip = 'a.bvh'\n";
const KEYS: &str = "root_motion = [{ at = 0, offset = [0, 0, 0] }, { at = 1, offset = [7, 0, 0] }]";

fn with_set(montage: &str, assignment: &str) -> Result<Read, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = write(folder.path(), ("a.bvh", walk().as_bytes()), montage);
    let file = folder.path().join("over.toml");
    std::fs::write(&file, format!("montage.m.{assignment}")).unwrap();
    read_path(&path, &[Overlay::read(&file).unwrap()])
}

#[test]
fn a_clip_and_keys_replace_each_other_but_do_not_share_a_file() {
    assert_refused(read("a.bvh", walk(), &format!("{CLIP}{KEYS}")), "not both");
    let keys = with_set(CLIP, KEYS).unwrap();
    keys.assert_at(1.0, [7.0, 0.0, 0.0], 0.0);
    assert_eq!(keys.length, 2.0);
    with_set(&format!("length = 2\n{KEYS}"), CLIP).unwrap().assert_at(1.0, [100.0, 0.0, 0.0], 0.0);
}

#[test]
fn an_overlay_settles_one_thing_about_a_clip() {
    with_set(CLIP, "clip.units = 3").unwrap().assert_at(1.0, [300.0, 0.0, 0.0], 0.0);
    let part = with_set(CLIP, "clip = { start = 0.25, end = 1.01 }").unwrap();
    assert_eq!(part.length, 0.76);
    part.assert_at(0.76, [76.0, 0.0, 0.0], 0.0);
    assert_refused(with_set(CLIP, "clip.end = 3"), "the clip lasts 2 s");
    let short = with_set(CLIP, "length = 0.5").unwrap();
    assert!(short.warnings.contains("cut at the montage's length"));
    assert_eq!(short.keys.last().unwrap().offset, DVec3::X * 50.0);
}

#[test]
fn the_body_travels_as_the_clip_does_and_neither_recording_nor_export_needs_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("{CLIP}[[input]]\nat = 0.5\nactor = 'hero'\nattack = 'm'");
    let path = write(folder.path(), ("a.bvh", walk().as_bytes()), &script);
    let turned = [Overlay::assignment("actor.hero.yaw=90").unwrap()];
    let scenario = Scenario::read(&path, &turned).unwrap();
    let (recording, export) = (folder.path().join("a.mcap"), folder.path().join("a.json"));
    scenario.run(Some(&recording)).unwrap();
    std::fs::remove_file(folder.path().join("a.bvh")).unwrap();

    let session = Session::open(&recording).unwrap();
    let end = session.frame(150).unwrap().actors[0].position;
    assert!(end.distance(DVec3::Y * 200.0) < 0.5, "{end}");
    assert!(verify(&session).unwrap().is_none());

    std::fs::write(&export, settings_tree(&session.settings(), Starts::LeftOut).to_string())
        .unwrap();
    let again = read_path(&path, &[Overlay::read(&export).unwrap()]).unwrap();
    assert_eq!((again.keys, &*again.warnings), (Read::of(&scenario).keys, ""));
}
