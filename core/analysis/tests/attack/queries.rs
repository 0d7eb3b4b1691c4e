//! What a program can ask of the model, and the rules that it can replace.

use crate::duel::{DUMMY, Duel, HERO, Played, assert_near, duel};
use footwork_sim::attack::{LandingRule, Placement, WarpTransform};
use glam::DVec3;
use std::sync::Arc;

/// Get Effective Stop Distance and Get Steering Target, `seconds` in.
fn ask(duel: &Duel, seconds: f64) -> (Option<f64>, Option<usize>) {
    let scenario = duel.scenario().unwrap();
    let mut simulation = scenario.start(None).unwrap();
    while simulation.world().time < seconds && scenario.advance(&mut simulation).unwrap() {}
    let world = simulation.world();
    let stop_distance = simulation.model().effective_stop_distance(world, HERO);
    (stop_distance, world.actors[HERO].attack.steering_target())
}

#[test]
fn the_queries_follow_the_attack_and_fall_back_between_attacks() {
    let sword = duel().sword(100.0).window("stop_distance_override=40");
    assert_eq!(ask(&duel(), 0.0), (Some(150.0), None));
    assert_eq!(ask(&sword, 0.0), (Some(100.0), None));
    assert_eq!(ask(&sword, 0.3), (Some(40.0), Some(DUMMY)));
    assert_eq!(ask(&sword, 0.6), (Some(100.0), Some(DUMMY)));
    let bash = sword.set("move.slash.stop_distance=25");
    assert_eq!(ask(&bash, 0.6), (Some(25.0), Some(DUMMY)));
    assert_eq!(ask(&bash, 1.3), (Some(100.0), None));
}

/// Lands on the target's +y side, facing it.
#[derive(Debug)]
struct Beside;

impl LandingRule for Beside {
    fn warp_transform(&self, own: &Placement, target: &Placement, stop: f64) -> WarpTransform {
        let position = target.position + DVec3::Y * (own.radius + target.radius + stop);
        WarpTransform { position, yaw: -90.0 }
    }
}

fn run_beside(duel: &Duel) -> Played {
    let mut scenario = duel.scenario().unwrap();
    scenario.model.extensions.landing = Arc::new(Beside);
    Played(scenario.run(None).unwrap())
}

#[test]
fn a_landing_rule_of_ones_own_decides_where_both_warps_land() {
    for kind in ["skew_warp", "gap_closer_warp"] {
        let played = run_beside(&duel().wind_up(kind).lunge());
        played.ends_at(350.0, 218.0);
        assert_near(played.end().yaw, -90.0, 1e-6);
    }
    run_beside(&duel()).ends_at(132.0, 0.0);
}
