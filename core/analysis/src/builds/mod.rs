//! Whether a new build is worse than an old one, from playtests that share no inputs.

mod candidate;
mod chance;
mod groups;
mod moves;
mod playtest;
mod samples;
mod shift;
#[cfg(test)]
mod tests;
mod unmistakable;

pub use groups::{GroupChange, Trend};
pub use moves::MoveChange;
pub use playtest::Playtest;
pub use samples::Metric;

use crate::base::coverage::Coverage;
use crate::words::counted;

/// What differs between two builds. In every pair of values, the old build's comes first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// Those that got worse come first.
    pub groups: Vec<GroupChange>,
    pub moves: Vec<MoveChange>,
    /// Groups that only one build has, but too seldom to tell from chance.
    pub undecided: Vec<GroupChange>,
    pub playtests: [usize; 2],
    pub coverage: [Coverage; 2],
    /// How many measures of moves both builds had enough samples of.
    pub measures: usize,
    /// What could not be compared, each with its reason.
    pub left_out: Vec<String>,
}

pub fn compare(old: &[Playtest], new: &[Playtest]) -> Report {
    let builds = [old, new];
    let (groups, undecided) = groups::changes(builds);
    let moves::Compared { changes: moves, measures, left_out } = moves::changes(builds);
    let coverage = builds.map(|playtests| {
        let mut all = Coverage::default();
        for Playtest { coverage, .. } in playtests {
            all.attempts += coverage.attempts;
            all.actors += coverage.actors;
            all.actor_seconds += coverage.actor_seconds;
        }
        all
    });
    let playtests = builds.map(<[_]>::len);
    Report { groups, moves, undecided, playtests, coverage, measures, left_out }
}

impl Report {
    /// How many changes are for the worse.
    pub fn regressions(&self) -> usize {
        let groups = self.groups.iter().filter(|change| change.trend.is_worse());
        groups.count() + self.moves.iter().filter(|change| change.is_worse()).count()
    }

    pub fn changes(&self) -> usize {
        self.groups.len() + self.moves.len()
    }

    /// The answer in one sentence.
    pub fn verdict(&self) -> String {
        match (self.regressions(), self.changes()) {
            (0, 0) => "The new build is no worse, and nothing changed beyond chance.".into(),
            (0, all) => format!("The new build is no worse, with {}.", counted(all, "change")),
            (worse, all) => {
                let others = (all > worse).then(|| counted(all - worse, "other change"));
                let others = others.map(|words| format!(" and {words}")).unwrap_or_default();
                format!("The new build is worse, with {}{others}.", counted(worse, "regression"))
            }
        }
    }

    /// For each build, such as "2 playtests with 5 attempts".
    pub fn examined(&self) -> [String; 2] {
        [0, 1].map(|build| {
            let playtests = counted(self.playtests[build], "playtest");
            format!("{playtests}, with {}", self.coverage[build].examined())
        })
    }
}
