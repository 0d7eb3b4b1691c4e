//! Attack steering on three machines. A round trip is 100 ms: three frames each way.

use crate::game::{MACHINES, STOP, assert_near, duel, standoff};
use footwork_sim::Decision;
use footwork_sim::attack::{AttackDecision, Plan};

const DUMMY: usize = 1;

#[test]
fn against_a_still_target_all_three_stop_in_one_place_with_no_correction() {
    for round_trip in [0, 35, 100, 300] {
        let played = duel().set(format!("network.round_trip_ms={round_trip}")).run();
        assert_near(played.stops(), [STOP; 3], 0.01);
        assert!(played.corrections().is_empty());
        played.ends_together();
    }
}

#[test]
fn the_server_starts_half_a_round_trip_later_and_the_observer_a_whole_one() {
    let played = duel().run();
    assert_eq!(MACHINES.map(|machine| played.attack_starts(machine)), [[34], [31], [37]]);
}

#[test]
fn the_owner_moves_as_it_would_offline_and_a_perfect_link_changes_nothing() {
    let game = duel()
        .input(0.7, "attack = 'slash'")
        .input(1.0, "stick = [0, 1]\njump = true")
        .set("move.slash.next=slash");
    let track = |frames: Vec<std::sync::Arc<footwork_session::Frame>>| -> Vec<_> {
        frames.iter().map(|frame| frame.actors[0].position).collect()
    };
    let offline = track(game.clone().offline().run().frames("owner"));
    assert_eq!(track(game.run().frames("owner")), offline);
    let perfect = game.set("network.round_trip_ms=0").run();
    for machine in MACHINES {
        let apart =
            track(perfect.frames(machine)).into_iter().zip(&offline).map(|(a, b)| a.distance(*b));
        assert_near([apart.fold(0.0, f64::max)], [0.0], 1e-6);
    }
}

#[test]
fn against_a_target_moving_along_the_line_stops_differ_by_its_speed_over_a_round_trip() {
    for (speed, round_trip) in [(200.0, 100), (100.0, 300), (-100.0, 200)] {
        let game = duel().set(format!("actor.dummy.velocity=[{speed},0,0]")).set("seconds=2.2");
        let played = game.set(format!("network.round_trip_ms={round_trip}")).run();
        let [server, owner, _] = played.stops();
        assert_near([server - owner], [speed * f64::from(round_trip) / 1000.0], 1.0);
        assert_eq!(played.corrections().len(), 1);
    }
}

#[test]
fn the_server_steers_at_the_target_that_was_sent_and_not_at_its_own_pick() {
    // The runner is the nearer one on the server, and not yet on the owner's machine.
    let runner =
        "actor.runner={position=[-1040,0,0],team=1,velocity=[1000,0,0],blocks_characters=false}";
    let played = duel().set(runner).set("actor.hero.yaw=90").run();
    assert_eq!(MACHINES.map(|machine| played.at_swing(machine).steering_target), [Some(DUMMY); 3]);
    let offline =
        standoff().offline().input(0.55, "attack = 'slash'").set(runner).set("actor.hero.yaw=90");
    assert_eq!(offline.run().at_swing("owner").steering_target, Some(2));
}

#[test]
fn between_attacks_the_server_has_the_target_that_was_last_reported() {
    let played =
        standoff().set("actor.far={position=[-900,0,0],team=1}").input(1.0, "lock = 'far'").run();
    let target = |frame| played.hero("server", frame).steering_target;
    assert_eq!([3, 4, 63, 64].map(target), [None, Some(DUMMY), Some(DUMMY), Some(2)]);
}

#[test]
fn the_server_turns_only_when_its_own_attack_facing_says_so_and_then_takes_the_facing_sent() {
    let yaws = |owner: &str, server: &str| {
        let game = standoff().input(0.0, "aim = 70").input(0.5, "attack = 'slash'");
        let game = game.set(format!("machine.owner.style.default.attack_facing={owner}"));
        let played = game.set(format!("machine.server.style.default.attack_facing={server}")).run();
        MACHINES.map(|machine| played.hero(machine, played.attack_starts(machine)[0]).yaw)
    };
    assert_near(yaws("aim", "aim"), [70.0; 3], 1e-6);
    assert_near(yaws("aim", "'none'"), [0.0, 70.0, 0.0], 1e-6);
    assert_near(yaws("'none'", "aim"), [0.0; 3], 1e-6);
}

#[test]
fn steering_mode_and_targeting_do_not_replicate() {
    for setting in ["style.default.steering=off", "actor.hero.targeting=false"] {
        let on = |machine| duel().set(format!("machine.{machine}.{setting}")).run();
        let (server, observer) = (on("server"), on("observer"));
        assert_near([server.stops()[0], server.stops()[1]], [0.0, STOP], 0.01);
        assert_near([server.corrections()[0].x, server.end("owner").x], [-STOP, 0.0], 0.01);
        assert_near(observer.stops(), [STOP, STOP, 0.0], 0.01);
        assert_near([observer.end("observer").x], [STOP], 0.01);
    }
}

#[test]
fn keep_distance_runs_on_all_three() {
    let lunge = duel()
        .set("montage.slash.root_motion=[{at=0.1,offset=[0,0,0]},{at=0.6,offset=[400,0,0]}]")
        .set("style.default.steering=off");
    assert_near(lunge.run().stops(), [STOP; 3], 0.01);
    let careless = lunge.set("machine.observer.style.default.keep_distance=false");
    assert_near(careless.run().stops(), [STOP, STOP, 400.0], 0.01);
}

#[test]
fn the_observer_does_not_know_a_moves_own_stop_distance_and_then_follows_the_server() {
    let played = duel().set("move.slash.stop_distance=50").run();
    assert_near(played.stops(), [STOP + 100.0, STOP + 100.0, STOP], 0.01);
    assert_near([played.end("observer").x], [STOP + 100.0], 0.01);
    let on_window = duel().set("montage.slash.window.0.stop_distance_override=50");
    assert_near(on_window.run().stops(), [STOP + 100.0; 3], 0.01);
}

#[test]
fn a_late_start_gives_a_late_glide_and_one_correction_toward_it() {
    for played in duel().with_a_lost_start() {
        // Sent again after a round trip.
        assert!(played.attack_starts("server")[0] >= 31 + 6 + 3);
        let corrections = played.corrections();
        assert!(corrections.len() == 1 && corrections[0].x < -1.0, "{corrections:?}");
        assert_near(played.stops(), [STOP; 3], 0.01);
    }
}

#[test]
fn a_late_target_takes_over_from_a_step() {
    let game = duel()
        .set("montage.slash.window.0={kind='approach_or_move',move_direction=[0,1,0],move_distance=100}")
        .set("machine.server.actor.hero.target_delay=0.3");
    let played = game.run();
    let plans = played.decided("server", |decision| match decision {
        Decision::Attack(
            AttackDecision::WindowOpened { plan, .. }
            | AttackDecision::WindowRetargeted { plan, .. },
        ) => Some(plan.clone()),
        _ => None,
    });
    assert!(matches!(plans[..], [(_, Plan::Step { .. }), (_, Plan::Glide { target: DUMMY, .. })]));
    let stop = played.at_swing("server").position;
    assert!(stop.y > 1.0);
    assert_near([stop.distance([500.0, 0.0, 0.0].into())], [218.0], 0.01);
}

#[test]
fn make_room_is_predicted_and_a_late_attack_does_not_pull_the_player_back() {
    // The gap is 40, which is 110 inside the stop distance.
    let crowded =
        duel().set("actor.dummy.position=[108,0,0]").set("style.default.make_room_seconds=0.25");
    assert_near(crowded.run().stops(), [-110.0; 3], 0.01);
    for played in crowded.with_a_lost_start() {
        assert_near([played.hero("owner", 45).position.x], [-110.0], 0.01);
        assert_near(played.stops(), [-110.0; 3], 0.01);
        assert!(played.corrections().is_empty());
    }
    let unknown = crowded.set("machine.server.style.default.make_room_seconds=0").run();
    assert_near(
        [unknown.stops()[0], unknown.stops()[1], unknown.corrections()[0].x],
        [0.0, -110.0, 110.0],
        0.01,
    );
}

#[test]
fn a_server_ai_attacks_first_on_the_server_and_death_reaches_everyone() {
    let played = duel().set("actor.hero.controlled_by=server").input(3.0, "die = true").run();
    assert_eq!(MACHINES.map(|machine| played.attack_starts(machine)), [[31], [34], [34]]);
    assert_near(played.stops(), [STOP; 3], 0.01);
    let player = duel().input(3.0, "die = true").run();
    for played in [played, player] {
        assert_eq!(MACHINES.map(|machine| played.hero(machine, 181).alive), [false, true, true]);
        assert_eq!(MACHINES.map(|machine| played.hero(machine, 184).alive), [false; 3]);
    }
}
