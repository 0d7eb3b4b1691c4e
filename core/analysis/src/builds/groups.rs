//! Groups of findings that are new, gone, or more or less frequent.

use super::candidate::{Candidate, Member, candidates, everything, pooled};
use super::chance::{Count, Per, Test, allowed_by_players, exact, significant};
use super::playtest::Playtest;
use super::unmistakable::is_unmistakable;
use crate::base::Finding;
use crate::words::{counted, significant as digits};

/// The chance that any group is wrongly reported, and that any state or place within one is.
const LEVELS: (f64, f64) = (0.05, 0.01);
/// A rate that has changed by a smaller factor does not matter.
const MATTERS: f64 = 1.5;
/// Habits come and go with the way people play, so their rates may be this many times apart.
const HABITS_ALLOWED: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trend {
    New,
    MoreFrequent,
    LessFrequent,
    Gone,
}

impl Trend {
    pub fn key(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::MoreFrequent => "more_frequent",
            Self::LessFrequent => "less_frequent",
            Self::Gone => "gone",
        }
    }

    pub fn is_worse(self) -> bool {
        matches!(self, Self::New | Self::MoreFrequent)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct GroupChange {
    /// As `check` names a group, but never after an actor.
    pub group: String,
    pub trend: Trend,
    /// The habit that one session alone takes these for.
    pub habit: Option<&'static str>,
    /// The findings or, of attempts, those that have one.
    pub counts: [usize; 2],
    /// Actor-minutes, or attempts.
    pub out_of: [f64; 2],
    pub is_per_attempt: bool,
    /// Before the correction for many tests. None where the fault is unmistakable without a test.
    pub p: Option<f64>,
    /// The worst of the build that has more, with the index of its playtest.
    pub worst: (usize, Finding),
}

impl GroupChange {
    /// Such as "0 in 3.5 actor-minutes before, and 12 in 4 now".
    pub fn message(&self) -> String {
        let ([old, new], [before, now]) = (self.counts, self.out_of.map(|it| digits(it, 3)));
        let counts = match self.is_per_attempt {
            true => {
                let [before, now] = self.out_of.map(|attempts| attempts as usize);
                format!("{old} of {} before, and {new} of {now} now", counted(before, "attempt"))
            }
            false => format!("{old} in {before} actor-minutes before, and {new} in {now} now"),
        };
        let habit = self.habit.map(|kind| format!(" `check` takes these for the habit `{kind}`."));
        format!("{counts}.{}", habit.unwrap_or_default())
    }
}

/// The changes, and the groups that one build has too seldom to tell.
pub(super) fn changes(builds: [&[Playtest]; 2]) -> (Vec<GroupChange>, Vec<GroupChange>) {
    let all = pooled(builds);
    let (mut wholes, parts): (Vec<_>, Vec<_>) =
        candidates(&all).into_iter().partition(|it| it.part.is_none());
    let groups = wholes.len();
    wholes.extend(everything(&all));
    let (mut changes, mut undecided, mut told) = (Vec::new(), Vec::new(), Vec::new());
    let mut overall = None;
    for (at, (change, holds)) in judged(&wholes, builds, &all, LEVELS.0).into_iter().enumerate() {
        let Some(change) = change else { continue };
        let is_in_one = matches!(change.trend, Trend::New | Trend::Gone);
        if at == groups {
            overall = holds.then_some(change);
        } else if holds || is_in_one && is_unmistakable(&wholes[at], builds, &all) {
            told.push((&wholes[at].identity, change.trend.is_worse()));
            changes.push(GroupChange { p: change.p.filter(|_| holds), ..change });
        } else if is_in_one && change.habit.is_none() {
            undecided.push(change);
        }
    }
    // A part adds nothing to a whole that has gone the same way, nor does the sum to any group.
    for (part, (change, holds)) in parts.iter().zip(judged(&parts, builds, &all, LEVELS.1)) {
        changes.extend(
            change.filter(|it| holds && !told.contains(&(&part.identity, it.trend.is_worse()))),
        );
    }
    let is_told =
        |sum: &GroupChange| changes.iter().any(|it| it.trend.is_worse() == sum.trend.is_worse());
    if let Some(sum) = overall.filter(|sum| !is_told(sum)) {
        undecided.retain(|it| it.is_per_attempt || it.trend.is_worse() != sum.trend.is_worse());
        changes.push(sum);
    }
    for list in [&mut changes, &mut undecided] {
        let severity = |change: &GroupChange| change.worst.1.severity;
        list.sort_by(|a, b| a.trend.cmp(&b.trend).then(severity(b).total_cmp(&severity(a))));
    }
    (changes, undecided)
}

/// Each one's change, if it is large enough to matter, and whether it is significant among them.
fn judged<'a>(
    candidates: &[Candidate<'a>],
    builds: [&[Playtest]; 2],
    all: &'a [Member],
    level: f64,
) -> Vec<(Option<GroupChange>, bool)> {
    let (changes, tests): (Vec<_>, Vec<_>) =
        candidates.iter().map(|it| it.judge(builds, all)).unzip();
    changes.into_iter().zip(significant(&tests, level)).collect()
}

impl<'a> Candidate<'a> {
    fn judge(&self, builds: [&[Playtest]; 2], all: &'a [Member]) -> (Option<GroupChange>, Test) {
        let members = [self.members.clone(), self.sorted_otherwise(all)].concat();
        let of = |build| members.iter().copied().filter(move |it| it.build == build);
        let actors = [0, 1].map(|build| self.counts(builds[build], of(build)));
        let (sums, per) = (actors.each_ref().map(|it| Count::sum(it)), self.identity.per());
        let is_in_one = sums.iter().any(|sum| sum.events == 0);
        let allowed = match (self.identity.habit, is_in_one && self.part.is_none()) {
            (Some(_), _) => HABITS_ALLOWED,
            // Whoever has them, no player of the other build has.
            (None, true) => 1.0,
            (None, false) => allowed_by_players([&actors[0], &actors[1]], per),
        };
        let (test, [old, new]) = (exact(sums, per, allowed), sums.map(Count::rate));
        let trend = match sums.map(|sum| sum.events) {
            [0, _] => Some(Trend::New),
            // What was never tried has not gone.
            [_, 0] => (sums[1].out_of > 0.0).then_some(Trend::Gone),
            _ if new >= MATTERS * old => Some(Trend::MoreFrequent),
            _ => (old >= MATTERS * new).then_some(Trend::LessFrequent),
        };
        let change = trend.and_then(|trend| {
            let build = usize::from(trend.is_worse());
            let worst = self.members.iter().find(|it| it.build == build)?;
            Some(GroupChange {
                group: self.name(&worst.occurrence.finding),
                trend,
                habit: self.identity.habit,
                counts: [0, 1].map(|build| match per {
                    Per::Minute => of(build).count(),
                    Per::Attempt => sums[build].events,
                }),
                out_of: sums.map(|sum| sum.out_of),
                is_per_attempt: per == Per::Attempt,
                p: Some(test.p),
                worst: (worst.playtest, worst.occurrence.finding.clone()),
            })
        });
        (change, test)
    }
}
