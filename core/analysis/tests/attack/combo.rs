//! Combos: what each hit decides again, and what lasts for the montage.

use crate::duel::{DUMMY, Duel, HERO, assert_near, duel};
use footwork_sim::attack::AttackDecision;

/// Two hits of 0.6 s in one montage, with the second press during the first.
fn combo() -> Duel {
    duel()
        .set("seconds=2.5")
        .set("montage.slash.section=[{name='one',start=0,end=0.6},{name='two',start=0.6,end=1.2}]")
        .windows(&[
            ("approach", 0.1, 0.45, ""),
            ("melee_trace", 0.45, 0.55, ""),
            ("approach", 0.7, 1.0, ""),
            ("melee_trace", 1.0, 1.1, ""),
        ])
        .set("move.finisher={montage='slash',section='two'}")
        .set("move.slash.next=finisher")
        .input(0.15, "hero", "attack = 'slash'")
}

fn started(duel: &Duel) -> Vec<String> {
    let name = |decision| match decision {
        AttackDecision::Started { move_name, .. } => Some(move_name.to_string()),
        _ => None,
    };
    duel.run().decisions().into_iter().filter_map(name).collect()
}

#[test]
fn a_press_waits_for_the_sections_end_and_plays_the_next_hit() {
    let played = combo().run();
    let playing = [0.55, 0.65, 1.3].map(|at| played.at(at, HERO).move_name);
    assert_eq!(playing, [Some("slash".into()), Some("finisher".into()), None]);
    assert_eq!(started(&combo().input(0.3, "hero", "attack = 'slash'")), ["slash", "finisher"]);
    let again = combo().input(0.9, "hero", "attack = 'slash'");
    assert_eq!(started(&again), ["slash", "finisher", "slash"]);
    assert_eq!(started(&combo().input(0.3, "hero", "die = true")), ["slash"]);
}

#[test]
fn another_move_takes_over_at_once_and_drops_the_queue() {
    let dodge = combo().set("montage.dodge.length=0.3").set("move.dodge.montage=dodge").input(
        0.2,
        "hero",
        "attack = 'dodge'",
    );
    assert_eq!(started(&dodge), ["slash", "dodge"]);
    dodge.run().ends_at(132.0 * 0.1 / 0.35, 0.0);
}

#[test]
fn each_hit_pins_a_target_of_its_own_and_releases_it_at_its_end() {
    let switched = combo().enemy("other", 132.0, 400.0).input(0.1, "hero", "lock = 'other'");
    switched.always_ends_at(132.0, 182.0);
    let played = switched.run();
    let targets = [0.0, 0.55, 0.65, 1.3].map(|at| played.at(at, HERO).steering_target);
    assert_eq!(targets, [None, Some(DUMMY), Some(2), None]);
}

#[test]
fn each_hit_snaps_again() {
    let aimed = combo().style("attack_facing=aim").style("steering=off");
    let played = aimed.input(0.3, "hero", "aim = 70").run();
    assert_eq!([0.55, 0.65].map(|at| played.at(at, HERO).yaw), [0.0, 70.0]);
}

#[test]
fn the_first_hit_stops_at_the_swords_distance_and_the_last_reaches_contact() {
    let sword = combo().sword(100.0).set("montage.slash.window.2.stop_distance_override=0");
    for played in sword.at_every_rate() {
        assert_near(played.at(0.55, HERO).position.x, 182.0, 1e-6);
        played.ends_at(282.0, 0.0);
    }
    let played = sword.run();
    let in_force = [0.3, 0.65, 0.8, 1.05].map(|at| played.at(at, HERO).stop_distance);
    assert_eq!(in_force, [100.0, 100.0, 0.0, 100.0].map(Some));
}

#[test]
fn a_limp_body_counts_through_the_montages_sections_and_no_further() {
    let kill = combo().root_motion(0.7, 1.0, [160.0, 0.0]).input(0.5, "dummy", "die = true");
    kill.always_ends_at(132.0, 0.0);
    kill.clone().input(1.5, "hero", "attack = 'finisher'").always_ends_at(292.0, 0.0);
    let other = "montage.other={length=0.6,window=[{kind='melee_trace',start=0.4,end=0.5}],\
                 root_motion=[{at=0.3,offset=[100,0,0]}]}";
    let elsewhere = kill.set(other).set("move.finisher.montage=other");
    let elsewhere = elsewhere.set("montage.other.section=[{name='two',start=0,end=0.6}]");
    elsewhere.always_ends_at(232.0, 0.0);
}

#[test]
fn a_section_without_windows_of_an_attack_montage_keeps_its_distance() {
    let recovery = combo().wind_up("approach").set("montage.slash.window.1.end=0.55");
    recovery.root_motion(0.7, 1.0, [160.0, 0.0]).always_ends_at(132.0, 0.0);
}
