//! Which enemy an attack takes.

use crate::duel::{DUMMY, Duel, duel};
use footwork_sim::attack::{AttackDecision, Verdict};

const OTHER: usize = 2;

fn target(duel: &Duel) -> Option<usize> {
    duel.run().outcome().target
}

#[test]
fn the_lowest_sum_of_distance_and_angle_wins() {
    // The dummy scores 350 / 1200 = 0.29. At 200 cm, 20° scores 0.28 and 25° scores 0.31.
    let beside = |degrees: f64| {
        duel().enemy(
            "other",
            200.0 * degrees.to_radians().cos(),
            200.0 * degrees.to_radians().sin(),
        )
    };
    assert_eq!(target(&beside(20.0)), Some(OTHER));
    assert_eq!(target(&beside(25.0)), Some(DUMMY));
}

#[test]
fn the_angle_is_from_the_stick_if_held_and_else_from_the_aim() {
    let pair = duel().enemy("other", 0.0, 350.0);
    assert_eq!(target(&pair), Some(DUMMY));
    assert_eq!(target(&pair.clone().set("actor.hero.yaw=80")), Some(OTHER));
    let aimed = pair.input(0.0, "hero", "aim = 80");
    assert_eq!(target(&aimed), Some(OTHER));
    assert_eq!(target(&aimed.input(0.0, "hero", "stick = [1, 0]")), Some(DUMMY));
}

#[test]
fn a_lock_wins_while_it_is_a_candidate() {
    let locked = duel().enemy("other", -600.0, 0.0).input(0.0, "hero", "lock = 'other'");
    assert_eq!(target(&locked), Some(OTHER));
    assert_eq!(target(&locked.clone().input(0.0, "other", "die = true")), Some(DUMMY));
    assert_eq!(target(&locked.input(0.0, "hero", "lock = false")), Some(DUMMY));
}

#[test]
fn an_attack_keeps_the_target_that_it_took() {
    duel()
        .enemy("other", 0.0, 350.0)
        .input(0.05, "hero", "lock = 'other'")
        .run()
        .ends_at(132.0, 0.0);
}

#[test]
fn each_refusal_says_why() {
    for (duel, expected) in [
        (duel().input(0.0, "dummy", "die = true"), Verdict::Dead),
        (duel().set("actor.dummy.team=0"), Verdict::WrongTeam { team: 0 }),
        (duel().set("actor.dummy.targetable=false"), Verdict::NotTargetable),
        (duel().dummy_at(1201.0, 0.0), Verdict::BeyondScanRadius { limit: 1200.0 }),
    ] {
        let played = duel.run();
        played.ends_at(0.0, 0.0);
        let verdict = played.decisions().into_iter().find_map(|decision| match decision {
            AttackDecision::NoTarget { candidates, .. } => Some(candidates[0].verdict),
            _ => None,
        });
        assert_eq!(verdict, Some(expected));
    }
}

#[test]
fn a_character_without_targeting_steers_nothing() {
    duel().set("actor.hero.targeting=false").run().ends_at(0.0, 0.0);
}
