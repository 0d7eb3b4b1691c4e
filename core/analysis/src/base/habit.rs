//! What a game does by design. It would be a finding in another game, so it is listed, once.

use super::coverage::Coverage;
use super::finding::Finding;
use super::group::{assign_scopes, cluster};
use footwork_session::Intent;
use std::collections::{BTreeMap, BTreeSet};

/// What the message of a habit counts besides its occurrences.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    None,
    Destinations,
    States,
    Actors,
    Kinds,
}

#[derive(Debug, PartialEq, Eq)]
pub struct HabitKind {
    pub key: &'static str,
    pub(crate) noun: [&'static str; 2],
    pub(crate) detail: Detail,
    /// Why they are taken to be by design.
    pub evidence: &'static str,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Habit {
    /// The key of a [`HabitKind`], or `intended`.
    pub kind: &'static str,
    /// What `footwork.toml` calls it: the kind, or the group that is intended.
    pub name: String,
    pub message: String,
    /// Worst first.
    pub occurrences: Vec<Finding>,
}

/// What went wrong in a session, worst first, and what it does by design, most frequent first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Review {
    pub findings: Vec<Finding>,
    pub habits: Vec<Habit>,
    pub coverage: Coverage,
}

const INTENDED: &str = "intended";

impl Habit {
    /// Whether the user said so, rather than the evidence.
    pub fn is_intended(&self) -> bool {
        self.kind == INTENDED
    }
}

impl Review {
    /// Sorts findings, by their own evidence and by what the user has said.
    pub fn of(mut all: Vec<Finding>, intent: &Intent) -> Self {
        all.sort_by(|a, b| b.severity.total_cmp(&a.severity).then(a.frame.cmp(&b.frame)));
        let (mut findings, mut habits) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for finding in all {
            let kind =
                finding.habit.filter(|kind| !intent.not_intended.iter().any(|k| k == kind.key));
            // A saved rule is the user's own word that its matches are not intended.
            let fits = |group: &&String| finding.rule().is_none() && finding.fits(group);
            let intended = || intent.intended.iter().find(fits);
            match kind.map(|kind| (kind.key, kind.key)).or_else(|| Some((INTENDED, intended()?))) {
                Some(key) => habits.entry(key).or_default().push(finding),
                None => findings.push(finding),
            }
        }
        assign_scopes(findings.iter_mut());
        let habits = habits.into_iter().map(|((kind, name), occurrences)| Habit {
            kind,
            name: name.into(),
            message: match occurrences[0].habit.filter(|_| kind != INTENDED) {
                Some(kind) => kind.describe(&occurrences),
                None => describe_intended(name, &occurrences),
            },
            occurrences,
        });
        let mut habits: Vec<_> = habits.collect();
        habits.sort_by_key(|habit| std::cmp::Reverse(habit.occurrences.len()));
        Self { findings, habits, coverage: Coverage::default() }
    }

    /// The findings and the habits' occurrences, to be sorted again.
    pub fn into_all(self) -> Vec<Finding> {
        let occurrences = self.habits.into_iter().flat_map(|habit| habit.occurrences);
        self.findings.into_iter().chain(occurrences).collect()
    }
}

fn counted(count: usize, noun: [&str; 2]) -> String {
    format!("{count} {}", noun[usize::from(count != 1)])
}

fn describe_intended(group: &str, all: &[Finding]) -> String {
    format!("{}: `{group}` is marked as intended.", counted(all.len(), all[0].noun))
}

impl HabitKind {
    fn describe(&self, all: &[Finding]) -> String {
        let circumstances = || all.iter().map(|finding| &finding.circumstances);
        let detail = match self.detail {
            Detail::None => String::new(),
            Detail::Destinations => {
                let places: Vec<_> = circumstances().filter_map(|each| each.place).collect();
                let count = BTreeSet::from_iter(cluster(&places)).len();
                format!(" to {}", counted(count, ["destination", "destinations"]))
            }
            Detail::States => {
                commonest(" in ", circumstances().filter_map(|each| Some(&*each.state.as_ref()?.0)))
            }
            Detail::Kinds => {
                commonest(", such as ", circumstances().filter_map(|each| each.kind.as_deref()))
            }
            Detail::Actors => {
                let actors = BTreeSet::from_iter(all.iter().map(|finding| finding.attempt.actor));
                format!(" by {}", counted(actors.len(), ["actor", "actors"]))
            }
        };
        format!("{}{detail}: {}.", counted(all.len(), self.noun), self.evidence)
    }
}

/// The three most frequent names, after `word`; empty if there are none.
fn commonest<'a>(word: &str, names: impl Iterator<Item = &'a str>) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut names = Vec::from_iter(counts);
    names.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let listed: Vec<_> = names.iter().take(3).map(|(name, _)| format!("`{name}`")).collect();
    match names.len() {
        0 => String::new(),
        1..=3 => format!("{word}{}", listed.join(", ")),
        count => format!("{word}{} and {} more", listed.join(", "), count - 3),
    }
}
