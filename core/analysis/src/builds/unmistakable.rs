//! Faults that need no repeats to be believed. No test can tell one finding from none, and yet a
//! short playtest in which the player falls through a wall has found a regression.

use super::candidate::{Candidate, Member};
use super::chance::{Count, Per};
use super::playtest::{IN_STEPS, Playtest};
use crate::base::Harm;
use std::collections::BTreeSet;
use std::ops::Range;

/// A fault fills a playtest if it takes this share of the actors' time, or comes this often in an
/// actor-minute. Shipped games have less than one finding in an actor-minute, of all groups.
const FILLS: (f64, f64) = (0.02, 2.0);
/// Or if this share of the attempts of its kind have it: with a known cause, and without.
const FAILS: (f64, f64) = (0.2, 0.5);
/// A habit has to come at least this many times, and this often in an actor-minute.
const HABIT: (usize, f64) = (5, 8.0);

/// For a group that only one of the `builds` has.
pub(super) fn is_unmistakable(group: &Candidate, builds: [&[Playtest]; 2], all: &[Member]) -> bool {
    let (identity, Member { build, occurrence: worst, .. }) = (&group.identity, group.members[0]);
    let own = builds[*build];
    let mut others = all.iter().filter(|it| it.build != *build).map(|it| &it.occurrence);
    match identity.habit {
        Some(IN_STEPS) => true,
        Some(_) => {
            let count = Count::sum(&group.counts(own, group.members.iter().copied()));
            count.events >= HABIT.0 && count.rate() >= HABIT.1
        }
        None if group.has_cause() => {
            let is_severe =
                identity.per() == Per::Minute && !Harm::Glitch.is_of(worst.finding.severity);
            let playtests = BTreeSet::from_iter(group.members.iter().map(|it| it.playtest));
            is_severe || playtests.into_iter().any(|at| fills(group, own, at..at + 1, FAILS.0))
        }
        // With no cause to go by, the other build has to be clean.
        None => {
            fills(group, own, 0..own.len(), FAILS.1)
                && !others.any(|it| it.habit.is_none() || it.finding.symptom == identity.symptom)
        }
    }
}

/// Whether the group fills `some` of a build's playtests.
fn fills(group: &Candidate, build: &[Playtest], some: Range<usize>, failing: f64) -> bool {
    let members = group.members.iter().copied().filter(|it| some.contains(&it.playtest));
    let events = Count::sum(&group.counts(build, members.clone())).events as f64;
    let playtests = build[some.clone()].iter();
    match group.identity.per() {
        Per::Attempt => {
            let attempts = playtests.flat_map(|it| &it.attempts);
            events >= failing * attempts.filter(|it| it.kind == group.identity.kind).count() as f64
        }
        Per::Minute => {
            let seconds: f64 = playtests.flat_map(|it| it.seconds.values()).sum();
            let taken: f64 = members.map(|it| it.occurrence.seconds).sum();
            taken >= FILLS.0 * seconds || events >= FILLS.1 * seconds / 60.0
        }
    }
}
