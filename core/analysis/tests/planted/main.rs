//! The detector against attacks that a seeded generator makes, sound or with faults planted in
//! them. `docs/findings.md` gives the figures; `-- --nocapture` prints them.

mod attack;
mod plants;

use attack::Attack;
use footwork_analysis::words::assignments;
use footwork_analysis::{Finding, Trial, attempts, check};
use footwork_session::{Changes, Overlay, Scenario, Session};
use plants::{PLANTS, Plant};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use std::sync::Arc;

const ATTACKS: u64 = 500;

fn run(attack: &Attack, fix: &Changes) -> Arc<Session> {
    let sets = attack.sets.iter().cloned().chain(assignments(fix));
    let overlays: Vec<_> = sets.map(|set| Overlay::assignment(&set).unwrap()).collect();
    Scenario::parse("planted.toml", &attack.text(), &overlays).unwrap().run(None).unwrap()
}

fn findings(attack: &Attack, fix: &Changes) -> Vec<Finding> {
    check(&run(attack, fix), &Changes::new()).unwrap()
}

fn hits(session: &Arc<Session>) -> bool {
    let outcome = Trial::new(session, &attempts(session)[0])
        .unwrap()
        .recorded()
        .outcome()
        .into_attack()
        .unwrap();
    outcome.hit
}

/// Every fix is tried in a fresh run of the whole scenario, not in the what-if that confirmed it.
/// Returns whether the worst finding has one.
fn assert_fixes_mend(attack: &Attack, found: &[Finding]) -> bool {
    for finding in found.iter().filter(|finding| !finding.fix.is_empty()) {
        let mended = hits(&run(attack, &finding.fix)) && findings(attack, &finding.fix).is_empty();
        assert!(mended, "{:?} does not mend {attack:?}", finding.fix);
    }
    found.first().is_some_and(|worst| !worst.fix.is_empty())
}

fn names(finding: &Finding, plant: &Plant) -> bool {
    (finding.symptom, finding.cause) == (plant.symptom, plant.cause)
}

#[test]
fn sound_attacks_give_no_finding() {
    (0..ATTACKS).into_par_iter().for_each(|seed| {
        let attack = Attack::sound(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        assert!(hits(&run(&attack, &Changes::new())), "the generator made a miss: {attack:?}");
        assert_eq!(findings(&attack, &Changes::new()), [], "{attack:?}");
    });
}

#[test]
fn one_planted_fault_gets_its_cause_and_every_fix_mends_it() {
    let each = (0..ATTACKS).into_par_iter().map(|seed| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1000 + seed);
        let plant = &PLANTS[seed as usize % PLANTS.len()];
        let mut attack = Attack::new(plant.on, &mut random);
        (plant.plant)(&mut attack, &mut random);
        let found = findings(&attack, &Changes::new());
        let right = found.first().is_some_and(|worst| names(worst, plant));
        if !right {
            let worst = found.first().map(|worst| (worst.symptom, worst.cause, &worst.message));
            println!("planted {} {}, found {worst:?}", plant.symptom, plant.cause);
        }
        (u64::from(right), u64::from(assert_fixes_mend(&attack, &found)))
    });
    let (right, fixed) = each.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    println!("one fault: {right} of {ATTACKS} right, {fixed} with a fix");
    assert!(right * 100 >= ATTACKS * 98, "{right} of {ATTACKS}");
    assert!(fixed * 100 >= ATTACKS * 75, "{fixed} of {ATTACKS}");
}

#[test]
fn of_two_planted_faults_one_is_named_and_every_fix_mends_both() {
    let each = (0..ATTACKS).into_par_iter().map(|seed| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(2000 + seed);
        let first = &PLANTS[seed as usize % PLANTS.len()];
        let fits =
            |other: &&Plant| other.on == first.on && other.combines && other.cause != first.cause;
        let others: Vec<_> = PLANTS.iter().filter(fits).collect();
        let second = others[random.random_range(0..others.len())];
        let mut attack = Attack::new(first.on, &mut random);
        (first.plant)(&mut attack, &mut random);
        (second.plant)(&mut attack, &mut random);
        let found = findings(&attack, &Changes::new());
        let right = found
            .first()
            .is_some_and(|worst| [first, second].iter().any(|plant| names(worst, plant)));
        if !right {
            let worst = found.first().map(|worst| (worst.symptom, worst.cause));
            println!("planted {} and {}, found {worst:?}", first.cause, second.cause);
        }
        (u64::from(right), u64::from(assert_fixes_mend(&attack, &found)))
    });
    let (right, fixed) = each.reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    println!("two faults: {right} of {ATTACKS} right, {fixed} with a fix");
    assert!(right * 100 >= ATTACKS * 85, "{right} of {ATTACKS}");
}
