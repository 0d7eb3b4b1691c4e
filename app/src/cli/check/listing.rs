//! The findings of many files in groups, in memory that grows with their variety.

use footwork_analysis::{Alike, Finding, GroupKey, regroup};
use std::cmp::Ordering;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// How many of a group's findings are listed, unless all are asked for.
const WORST: usize = 3;

/// A finding, with what names it outside its session.
pub(super) struct Found {
    /// Its file's index, and its rank in that file.
    pub place: (usize, usize),
    pub file: Arc<str>,
    pub machine: Arc<str>,
    pub level: Option<String>,
    pub who: String,
    /// Its start and its end, in seconds from the session's first frame.
    pub times: [f64; 2],
    pub finding: Finding,
}

/// Worst first, and then in the order of the files.
fn ranking(a: &Found, b: &Found) -> Ordering {
    b.finding.severity.total_cmp(&a.finding.severity).then(a.place.cmp(&b.place))
}

#[derive(Default)]
pub(super) struct Group {
    pub count: usize,
    /// The indices of the files that it is in.
    pub files: Vec<usize>,
    /// Those that will be listed, the worst first.
    pub members: Vec<Found>,
}

impl Group {
    fn tidy(&mut self, listed: usize) {
        self.members.sort_by(ranking);
        self.members.truncate(listed);
    }

    /// The level that its place is in.
    pub(super) fn level(&self) -> Option<&str> {
        let Found { level, finding, .. } = &self.members[0];
        level.as_deref().filter(|_| finding.group_key().is_of_a_place())
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// The group that its own session gave it.
    Own(GroupKey),
    /// With its level, until every session is in and they can be grouped together.
    Merged(Option<String>, Alike),
}

/// Counts every finding, and keeps those that will be listed. They may come in any order.
pub(super) struct Listing {
    listed: usize,
    merges: bool,
    parts: HashMap<Key, Group>,
}

impl Listing {
    pub(super) fn new(all: bool, merges: bool) -> Self {
        Self { listed: if all { usize::MAX } else { WORST }, merges, parts: HashMap::new() }
    }

    pub(super) fn add(&mut self, found: Found) {
        let key = match self.merges {
            true => Key::Merged(found.level.clone(), found.finding.alike()),
            false => Key::Own(found.finding.group_key()),
        };
        let part = self.parts.entry(key).or_default();
        part.count += 1;
        if part.files.last() != Some(&found.place.0) {
            part.files.push(found.place.0);
        }
        part.members.push(found);
        if part.members.len() > self.listed {
            part.tidy(self.listed);
        }
    }

    /// The worst first.
    pub(super) fn into_groups(self) -> Vec<Group> {
        let mut parts = Vec::from_iter(self.parts.into_values());
        parts.iter_mut().for_each(|part| part.tidy(self.listed));
        parts.sort_by(|a, b| ranking(&a.members[0], &b.members[0]));
        let mut groups = if self.merges { merge(parts) } else { parts };
        for group in &mut groups {
            group.tidy(self.listed);
            group.files.sort_unstable();
            group.files.dedup();
        }
        groups.sort_by_key(|group| group.members[0].finding.group_rank(group.count));
        groups
    }
}

/// Both lists have the worst first.
fn merge(mut parts: Vec<Group>) -> Vec<Group> {
    let mut levels: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for Group { count, members, .. } in &mut parts {
        let Found { level, finding, .. } = &mut members[0];
        levels.entry(level.clone()).or_default().push((finding, *count));
    }
    levels.into_values().for_each(|of_one| regroup(of_one.into_iter()));
    let (mut groups, mut indices) = (Vec::<Group>::new(), HashMap::new());
    for mut part in parts {
        if let [first, rest @ ..] = &mut part.members[..] {
            rest.iter_mut().for_each(|each| each.finding.join_group_of(&first.finding));
        }
        let key = (part.members[0].finding.group_key(), part.level().map(String::from));
        let index = *indices.entry(key).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => {
                group.count += part.count;
                group.files.extend(part.files);
                group.members.extend(part.members);
            }
            None => groups.push(part),
        }
    }
    groups
}
