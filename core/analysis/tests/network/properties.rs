//! What holds on any link, and in a recording of one.

use crate::game::{Game, MACHINES, duel, hurdles};
use footwork_session::{Overlay, Session, compare, replay, verify};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// With up to 300 ms and 30% loss.
fn on_a_bad_link(game: Game, seed: u64) -> Game {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (round_trip, jitter) = (dice.random_range(0..=300), dice.random_range(0..=60));
    let loss = dice.random_range(0.0..=0.3);
    game.set(format!("network={{round_trip_ms={round_trip},jitter_ms={jitter},loss={loss}}}"))
        .set(format!("tick_rate={}", [30, 60, 120][dice.random_range(0..3)]))
        .set(format!("seed={seed}"))
}

#[test]
fn on_200_bad_links_every_traversal_starts_once_and_the_copies_end_together() {
    for seed in 0..200 {
        let played = on_a_bad_link(hurdles(), seed).run();
        let starts = MACHINES.map(|machine| played.traversal_starts(machine).len());
        assert!(starts[1] >= 1 && starts == [starts[1]; 3], "seed {seed}: {starts:?}");
        played.ends_together();
    }
}

#[test]
fn on_200_bad_links_every_attack_starts_once_and_the_copies_end_together() {
    let fight = duel()
        .input(0.8, "attack = 'slash'")
        .input(2.0, "stick = [-1, 0.5]")
        .input(3.5, "attack = 'slash'\nstick = [0, 0]")
        .set("style.default.make_room_seconds=0.2")
        .set("seconds=9");
    for seed in 0..200 {
        let played = on_a_bad_link(fight.clone(), seed).run();
        assert_eq!(
            MACHINES.map(|machine| played.attack_starts(machine).len()),
            [3; 3],
            "seed {seed}"
        );
        played.ends_together();
    }
}

#[test]
fn a_recording_holds_every_machine_and_verifies() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let game = on_a_bad_link(duel(), 7).set("machine.observer.montage.slash.window.0.end=0.5");
    let made = game.scenario().unwrap().run(Some(file.path())).unwrap();
    let read = Session::open(file.path()).unwrap();
    assert_eq!(read.settings(), made.settings());
    assert_eq!(compare(&read, &game.run().0).unwrap().first, None);
    assert_eq!(verify(&read).unwrap(), None);
    for machine in MACHINES {
        let views = [&read, &made].map(|session| session.on(machine).unwrap().timeline());
        assert_eq!(views[0].activities(), views[1].activities());
    }
    // From a restart state in the file, with packets on their way.
    let last = *read.timeline().frames().end() - 7;
    assert_eq!(
        read.world_at(last).unwrap().map(|world| world.checksum()),
        read.frame(last).unwrap().checksum
    );
}

#[test]
fn a_difference_on_one_machine_alone_is_found_and_named() {
    let first = duel().run().0;
    let overlay = Overlay::assignment("machine.observer.style.default.stop_distance=100").unwrap();
    let second = replay(&first, &[overlay], None, &mut Vec::new()).unwrap();
    let found = compare(&first, &second).unwrap().movement.unwrap();
    assert_eq!((found.machine.as_deref(), &*found.field), (Some("observer"), "x"));
}

#[test]
fn the_seed_the_jitter_and_the_loss_each_change_the_run() {
    let game = hurdles().set("network.jitter_ms=40").set("network.loss=0.1");
    for change in ["seed=1", "network.jitter_ms=0", "network.loss=0"] {
        let other = game.clone().set(change).run();
        assert!(compare(&game.run().0, &other.0).unwrap().movement.is_some(), "{change}");
    }
    let lost = game.set("network.loss=0.25").run().frames("owner");
    let share = lost.iter().flat_map(|frame| &frame.events).filter(|event| {
        use footwork_sim::network::{Message, NetworkDecision::Sent};
        matches!(event.network(), Some(Sent { message: Message::Moves, .. }))
    });
    // Three standard deviations over 540 packets.
    assert!((share.count() as f64 / 540.0 - 0.25).abs() < 0.056);
}
