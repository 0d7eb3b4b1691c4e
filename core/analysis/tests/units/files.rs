//! Units in scenarios and recordings.

use crate::scene::{Scene, scene};
use footwork_session::{Overlay, Session, compare, replay, verify};

/// Every kind of input for units.
fn busy() -> Scene {
    scene(13.0, "units.red = {count=6,around=[-700,0,0]}\nunits.blue.count = 0\nactor.hero.position = [0,900,0]")
        .input(0.1, "drag=[[-1200,-500],[0,500]]")
        .input(0.2, "move_to=[300,0,0]")
        .input(0.5, "actor='blue'\nspawn=[700,700,0]\ncount=9")
        .input(1.5, "click=[700,700,0]\nadd=true")
        .input(1.6, "click={from=[830,700,900],to=[830,700,0]}\nadd=true")
        .input(2.0, "gather=[0,-600,0]\ndrop_off=[-600,-600,0]\nqueue=true")
        .input(3.0, "actor='blue.8'\nmove_to=[0,0,0]")
        .input(4.0, "hitch=0.5")
}

#[test]
fn a_recording_gives_back_every_frame_and_its_navmesh_and_replays() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (kept, _) = (busy().run(), busy().scenario().unwrap().run(Some(file.path())).unwrap());
    let opened = Session::open(file.path()).unwrap();
    for number in kept.timeline().frames() {
        assert_eq!(kept.frame(number).unwrap(), opened.frame(number).unwrap());
    }
    let last = opened.frame(*kept.timeline().frames().end()).unwrap();
    assert_eq!(
        (last.crowd.units.len(), last.crowd.units.iter().filter(|unit| unit.selected).count()),
        (15, 8)
    );
    let [baked, stored] =
        [&kept, &opened].map(|session| session.model_at(0).navmesh().unwrap().unwrap());
    assert_eq!(baked.data(), stored.data());
    assert_eq!(verify(&opened).unwrap(), None);
    assert_eq!(
        opened.world_at(290).unwrap().unwrap().checksum(),
        opened.frame(290).unwrap().checksum.unwrap()
    );

    let slower = replay(
        &opened,
        &[Overlay::assignment("units.red.speed=100").unwrap()],
        None,
        &mut Vec::new(),
    )
    .unwrap();
    assert!(
        compare(&opened, &slower).unwrap().movement.unwrap().actor.unwrap().starts_with("red.")
    );
}

#[test]
fn bad_input_is_refused_with_its_place_and_cause() {
    let lone = || scene(1.0, "units.red.positions = [[0,0,0]]");
    for (scene, words) in [
        (lone().set("level.floor=0"), "level: the level has no walkable ground"),
        (
            lone().set("units.red.positions=[[0,0,0],[5000,0,0]]"),
            "units.red.positions: red.1 is off the navmesh",
        ),
        (lone().set("units.red.positions=[[0,0,0],[10,0,0]]"), "red.1 starts 70 cm inside red.0"),
        (
            scene(1.0, "units.red = {count=900,around=[0,0,0]}"),
            "units.toml:4: units.red.count: the navmesh there has room for only",
        ),
        (lone().set("units.red.count=3"), "either `positions`, or `count` with `around`"),
        (
            lone().send("rde", [0.0, 0.0]),
            "units.toml:7: input.0.actor: no unit or group of units is named `rde`; the nearest is `red`",
        ),
        (lone().send("red.1", [0.0, 0.0]), "there is no `red.1`"),
        (lone().input(0.0, "actor='red'\nqueue=true"), "does nothing without `move_to`"),
        (lone().input(0.0, "actor='red'\ngather=[0,0,0]"), "drop_off: missing"),
        (lone().input(0.0, "drag=[[0,0],[1,1],[2,2]]"), "expected four [x, y] corners"),
        (lone().set("actor.red.position=[500,0,0]"), "an actor is named `red` too"),
    ] {
        let error = scene.scenario().unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
