//! Comparisons of generated playtests, in which the truth is known.

use super::playtest::Occurrence;
use super::samples::{Move, Series};
use super::*;
use crate::base::{Finding, Progress};
use crate::fixtures::paths::{actor, found, jump, path, play, shake, walk, with};
use crate::fixtures::stream::import;
use footwork_session::Changes;
use glam::DVec3;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value as Json;

/// What a generated build is like.
#[derive(Clone, Copy)]
struct Game {
    speed: f64,
    hit_rate: f64,
    faults_a_minute: f64,
}

const GAME: Game = Game { speed: 600.0, hit_rate: 0.7, faults_a_minute: 0.7 };

/// Three to eight players, who differ in pace by up to 6%, in skill by up to 10 points, and up to
/// threefold in how often they meet `faults`. They are named after their `team`.
fn generated(game: Game, team: &str, faults: &[Finding], random: &mut impl Rng) -> Playtest {
    let (mut occurrences, mut series) = (Vec::new(), Vec::new());
    let (players, seconds) = (random.random_range(3..=8), random.random_range(120..400));
    for player in 0..players {
        let (pace, luck) = (random.random_range(0.94..1.06), random.random_range(0.5..1.5));
        let skill = game.hit_rate + random.random_range(-0.1..0.1);
        for (second, fault) in (0..seconds).flat_map(|at| faults.iter().map(move |it| (at, it))) {
            if random.random_bool(luck * game.faults_a_minute / 60.0) {
                let mut finding = fault.clone();
                finding.attempt.actor = player;
                occurrences.push(Occurrence {
                    finding,
                    habit: None,
                    time: second.into(),
                    seconds: 0.1,
                });
            }
        }
        let mut add = |name: &str, metric, values| {
            let (of, actor) = (Move::Named(name.into()), format!("{team}{player}").into());
            series.push(Series { of, metric, actor, kind: team.into(), values });
        };
        for name in ["run", "dash", "roll", "swim"] {
            let run = |_| game.speed * pace * random.random_range(0.8..1.0);
            add(name, Metric::Speed, (0..seconds / 10).map(run).collect());
        }
        for name in ["slash", "kick"] {
            let attack = |_| f64::from(random.random_bool(skill));
            add(name, Metric::HitRate, (0..seconds / 10).map(attack).collect());
        }
    }
    let seconds = (0..players).map(|player| (player, f64::from(seconds))).collect();
    Playtest { occurrences, attempts: Vec::new(), seconds, series, coverage: Coverage::default() }
}

/// Of so many seeded comparisons of [`GAME`] with `new`, how many are `wanted`.
fn tally(times: usize, new: Game, wanted: impl Fn(&Report) -> bool) -> usize {
    let faults = [found(jump()), found(shake())].concat();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(23);
    let mut build = |game, team| [generated(game, team, &faults, &mut random)];
    (0..times).filter(|_| wanted(&compare(&build(GAME, "red"), &build(new, "blue")))).count()
}

#[test]
fn one_build_with_other_players_seldom_raises_a_false_alarm() {
    let worse = tally(1000, GAME, |report| report.regressions() > 0);
    let changed = tally(1000, GAME, |report| report.changes() > 0);
    println!("of 1000: {worse} worse, {changed} changed");
    assert!(worse <= 20 && changed <= 50, "of 1000: {worse} worse, {changed} changed");
}

#[test]
fn planted_changes_are_mostly_found_among_such_players() {
    let faster = tally(100, Game { speed: 720.0, ..GAME }, |report| {
        report.moves.iter().any(|change| change.trend() == "Faster" && !change.is_worse())
    });
    let missing = tally(100, Game { hit_rate: 0.35, ..GAME }, |report| {
        report.moves.iter().any(MoveChange::is_worse)
    });
    let faultier = tally(100, Game { faults_a_minute: 3.5, ..GAME }, |report| {
        report.groups.iter().any(|change| change.trend == Trend::MoreFrequent)
    });
    println!("of 100: {faster} faster, {missing} missing, {faultier} faultier");
    assert!(faster.min(missing).min(faultier) >= 85, "{faster}, {missing}, {faultier}");
}

fn compared(old: Vec<Json>, new: Vec<Json>) -> Report {
    let [old, new] = [old, new].map(|lines| {
        Playtest::of(&import(lines, &[]), &Changes::new(), &Progress::default()).unwrap().unwrap()
    });
    compare(&[old], &[new])
}

fn named(report: &Report) -> Vec<(&str, String)> {
    report.moves.iter().map(|change| (change.trend(), change.subject())).collect()
}

#[test]
fn a_higher_jump_and_a_longer_dash_are_measured() {
    // Every 3 s it jumps for 0.8 s, and later dashes for 0.4 s on top of its walk of 300 cm/s.
    let game = |name: &'static str, seconds, height: f64, dash: f64| {
        play(seconds, 60.0, move |n, time| {
            let (laps, phase) = ((n / 180) as f64, (n % 180) as f64 / 60.0);
            let (air, dashed) = ((phase - 0.5) / 0.8, ((phase - 2.0) / 0.4).clamp(0.0, 1.0));
            let z = (4.0 * height * air * (1.0 - air)).max(0.0);
            let body = actor(name, DVec3::new(300.0 * time + dash * (laps + dashed), 0.0, z));
            vec![with(body, "state", if (120..144).contains(&(n % 180)) { "dash" } else { "walk" })]
        })
    };
    let report = compared(game("ann", 30.0, 100.0, 80.0), game("bob", 45.0, 120.0, 130.0));
    let values = |name, metric| {
        let change = report.moves.iter().find(|it| it.name == name && it.metric == metric);
        change.map(|it| it.values.map(f64::round))
    };
    assert_eq!(values("jump", Metric::JumpHeight), Some([100.0, 120.0]));
    assert_eq!(values("dash", Metric::Reach), Some([200.0, 250.0]));
    assert_eq!(values("dash", Metric::Speed), Some([500.0, 625.0]));
    assert_eq!((report.changes(), report.regressions()), (3, 0), "{report:?}");
}

#[test]
fn more_sprinting_is_no_change_of_speed() {
    let game = |sprints: usize| {
        let speed = move |n: usize| if n / 240 % 5 < sprints { 600.0 } else { 300.0 };
        let ways = Vec::from_iter((0..12000).scan(0.0, |way, n| {
            *way += speed(n) / 60.0;
            Some(*way)
        }));
        path(200.0, |n, _| DVec3::X * ways[n])
    };
    assert_eq!(named(&compared(game(1), game(4))), []);
}

#[test]
fn kinds_of_actor_are_compared_one_by_one() {
    let game = |cast: &[(&str, f64)]| {
        play(30.0, 30.0, |_, time| {
            let lanes = cast.iter().zip(0..);
            let at = |speed: f64, lane: i32| DVec3::new(speed * time, f64::from(lane) * 500.0, 0.0);
            lanes.map(|(&(name, speed), lane)| actor(name, at(speed, lane))).collect()
        })
    };
    let old = || game(&[("hero", 600.0), ("Zombie_1", 100.0), ("Bat_1", 900.0)]);
    let other_cast =
        [("knight", 600.0), ("Zombie_7", 100.0), ("Zombie_8", 100.0), ("Slug_1", 30.0)];
    assert_eq!(named(&compared(old(), game(&other_cast))), []);
    let retuned = game(&[("knight", 450.0), ("Zombie_7", 140.0)]);
    let mut changes =
        Vec::from_iter(compared(old(), retuned).moves.iter().map(MoveChange::subject));
    changes.sort();
    assert_eq!(changes, ["running", "running by Zombie"]);
}

#[test]
fn a_fault_that_is_taken_for_a_habit_is_still_a_regression() {
    let smooth = || path(20.0, |_, time| walk(time));
    let in_steps = || path(20.0, |n, _| walk((n / 6 * 6) as f64 / 60.0));
    assert_eq!(found(in_steps()), []);
    let report = compared(smooth(), in_steps());
    assert_eq!((report.regressions(), report.groups[0].habit), (1, Some("moves_in_steps")));
    assert_eq!(compared(in_steps(), smooth()).regressions(), 0);
    assert_eq!(compared(in_steps(), in_steps()).changes(), 0);
}

#[test]
fn one_unexplained_fault_counts_in_a_short_playtest_but_not_in_a_long_one() {
    let game = |seconds, by: f64| {
        path(seconds, |n, time| walk(time) + DVec3::X * if n < 200 { 0.0 } else { by })
    };
    let short = compared(game(10.0, 0.0), game(10.0, 900.0));
    assert_eq!((short.regressions(), short.groups[0].p), (1, None));
    let long = compared(game(120.0, 0.0), game(120.0, 900.0));
    assert_eq!((long.changes(), long.undecided.len()), (0, 1));
}
