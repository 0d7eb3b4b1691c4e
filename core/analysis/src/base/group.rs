//! Findings that are one problem: the same symptom and cause, in the same move, state or place.

use super::attempt::AttemptKind;
use super::finding::Finding;
use super::normal::quantile;
use crate::words::whole;
use footwork_sim::Name;
use glam::DVec3;
use rstar::RTree;
use rstar::primitives::GeomWithData;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::fmt::Display;

/// Findings within this many centimetres are in one place.
pub(crate) const PLACE: f64 = 300.0;

/// So many findings in one state or place are a group, unless they are few among their like.
const BY_NO_CHANCE: usize = 4;
/// Among merged sessions, so is a place with this many times the findings of the median place.
const STANDS_OUT: usize = 8;

/// What was so when a finding came about, of which its group picks one thing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Circumstances {
    /// The move or the state, and whether the finding goes with it rather than just falling in it.
    pub(crate) state: Option<(Name, bool)>,
    pub(crate) place: Option<DVec3>,
    /// Of actor.
    pub(crate) kind: Option<Name>,
    pub(crate) scope: Scope,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    #[default]
    Anywhere,
    State(Name),
    /// In whole metres.
    Place([i64; 3]),
    Kind(Name),
    /// The matches of a saved rule, by its name.
    Rule(Name),
}

impl Circumstances {
    /// The move or the state.
    pub fn state(&self) -> Option<&str> {
        self.state.as_ref().map(|(name, _)| &**name)
    }

    /// For a finding of an attempt.
    pub(crate) fn of_move(label: &Name) -> Self {
        let (state, scope) = (Some((label.clone(), true)), Scope::State(label.clone()));
        Self { state, scope, ..Self::default() }
    }
}

/// Shown as, for example, `lands_short/speed_limit in slash`, `pop by Zombie` or `teleport at 300,-1200,0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GroupKey {
    symptom: &'static str,
    cause: &'static str,
    scope: Scope,
}

impl Display for GroupKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.symptom)?;
        if self.cause != "unknown" {
            write!(f, "/{}", self.cause)?;
        }
        match &self.scope {
            Scope::Anywhere => Ok(()),
            Scope::State(state) => write!(f, " in {state}"),
            Scope::Place(metres) => write!(f, " at {}", centimetres(metres, ",")),
            Scope::Kind(kind) => write!(f, " by {kind}"),
            Scope::Rule(name) => write!(f, " {name}"),
        }
    }
}

fn centimetres(metres: &[i64; 3], between: &str) -> String {
    metres.map(|part| whole(part as f64 * 100.0)).join(between)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Such as "14 misses from `slash`: Fixed Speed".
    pub title: String,
    /// Indices into the findings, in their order.
    pub members: Vec<usize>,
}

/// Groups ranked findings, the worst group first.
pub fn group<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Group> {
    let mut groups: Vec<(&Finding, Vec<usize>)> = Vec::new();
    let mut places = HashMap::new();
    for (index, finding) in findings.into_iter().enumerate() {
        let place = *places.entry(finding.group_key()).or_insert(groups.len());
        match groups.get_mut(place) {
            Some((_, members)) => members.push(index),
            None => groups.push((finding, vec![index])),
        }
    }
    groups.sort_by_key(|(first, members)| first.group_rank(members.len()));
    let titled = |(first, members): (&Finding, Vec<_>)| Group {
        title: first.group_title(members.len()),
        members,
    };
    groups.into_iter().map(titled).collect()
}

impl Finding {
    pub fn group_key(&self) -> GroupKey {
        self.key_in(self.circumstances.scope.clone())
    }

    /// The name of the saved rule that it is a match of, if it is one.
    pub fn rule(&self) -> Option<&str> {
        if let Scope::Rule(name) = &self.circumstances.scope { Some(name) } else { None }
    }

    pub(crate) fn key_in(&self, scope: Scope) -> GroupKey {
        GroupKey { symptom: self.symptom, cause: self.cause, scope }
    }

    /// For a group of `count` of which it is the worst; the lowest comes first, and equals keep
    /// the order of their worst. Attempts rank by how many fail, and movement by how it looks.
    pub fn group_rank(&self, count: usize) -> Reverse<(u8, usize)> {
        let is_movement = self.attempt.kind == AttemptKind::Movement;
        Reverse((self.severity as u8, if is_movement { 0 } else { count }))
    }

    /// For a group of `count` of which it is the worst.
    pub fn group_title(&self, count: usize) -> String {
        let scope = match (self.attempt.kind, &self.circumstances.scope) {
            (_, Scope::Anywhere) | (AttemptKind::Stride, _) => String::new(),
            (_, Scope::Place(metres)) => format!(" at ({})", centimetres(metres, ", ")),
            (_, Scope::Kind(name) | Scope::Rule(name)) => format!(" of `{name}`"),
            (AttemptKind::Movement, Scope::State(state)) => format!(" in `{state}`"),
            // A plain jump or a spawn plays no move to name.
            (kind, Scope::State(label)) => match (kind, &**label) {
                (AttemptKind::Traversal, "jump") | (AttemptKind::Order, "spawn") => String::new(),
                _ => format!(" from `{label}`"),
            },
        };
        format!("{count} {}{scope}: {}", self.noun[usize::from(count != 1)], self.blame)
    }

    /// Whether it fits the group of this name, which may come from another session.
    pub(crate) fn fits(&self, name: &str) -> bool {
        let Circumstances { state, place, kind, .. } = &self.circumstances;
        let Some(scope) = name.strip_prefix(&self.key_in(Scope::Anywhere).to_string()) else {
            return false;
        };
        match scope.trim_start().split_once(' ') {
            _ if !scope.starts_with(' ') => scope.is_empty(),
            Some(("in", named)) => state.as_ref().is_some_and(|(state, _)| **state == *named),
            Some(("by", named)) => kind.as_deref() == Some(named),
            Some(("at", named)) => {
                let parts: Vec<f64> = named.split(',').flat_map(|n| n.trim().parse()).collect();
                let named = <[f64; 3]>::try_from(parts).ok().map(DVec3::from);
                // A group is named after its place to the nearest metre.
                named.zip(*place).is_some_and(|(a, b)| a.distance(b) <= PLACE + 100.0)
            }
            _ => false,
        }
    }
}

/// For each place, the index of the first one within [`PLACE`] of it that stands for itself.
pub(crate) fn cluster(places: &[DVec3]) -> Vec<usize> {
    let mut firsts = RTree::<GeomWithData<[f64; 3], usize>>::new();
    let each = places.iter().map(DVec3::to_array).enumerate().map(|(index, place)| {
        let near = firsts.locate_within_distance(place, PLACE * PLACE);
        near.map(|first| first.data).min().unwrap_or_else(|| {
            firsts.insert(GeomWithData::new(place, index));
            index
        })
    });
    each.collect()
}

/// Findings of different sessions that end in one group, whatever others there are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Alike(GroupKey, Option<(Name, bool)>, Option<Name>);

impl Finding {
    pub fn alike(&self) -> Alike {
        let Circumstances { state, place, kind, .. } = &self.circumstances;
        match place.filter(|_| self.rule().is_none()) {
            Some(place) => {
                Alike(self.key_in(Scope::Place(metres(place))), state.clone(), kind.clone())
            }
            None => Alike(self.group_key(), None, None),
        }
    }

    /// Puts it in the group of `other`, which is [`Alike`].
    pub fn join_group_of(&mut self, other: &Self) {
        self.circumstances.scope = other.circumstances.scope.clone();
    }
}

impl GroupKey {
    pub fn is_of_a_place(&self) -> bool {
        matches!(self.scope, Scope::Place(_))
    }
}

fn metres(place: DVec3) -> [i64; 3] {
    (place / 100.0).round().as_i64vec3().to_array()
}

/// Some circumstances, and how many findings have them.
type Counted<'a> = (&'a mut Circumstances, usize);

/// Picks what the findings of movement share: a state that they begin with, else a place, else a
/// state that they fall in, else their kind of actor.
pub(crate) fn assign_scopes<'a>(findings: impl Iterator<Item = &'a mut Finding>) {
    assign(findings.map(|finding| (finding, 1)), false);
}

/// Groups the findings of several sessions in one level anew. Each stands for so many that are
/// [`Alike`], and a place is named after the first that is there.
pub fn regroup<'a>(findings: impl Iterator<Item = (&'a mut Finding, usize)>) {
    assign(findings, true);
}

fn assign<'a>(findings: impl Iterator<Item = (&'a mut Finding, usize)>, are_merged: bool) {
    let mut alike: BTreeMap<_, Vec<Counted>> = BTreeMap::new();
    for (finding, count) in
        findings.filter(|(it, _)| it.circumstances.place.is_some() && it.rule().is_none())
    {
        alike
            .entry((finding.symptom, finding.cause))
            .or_default()
            .push((&mut finding.circumstances, count));
    }
    let total = |all: &[Counted]| all.iter().map(|(_, count)| count).sum::<usize>();
    // Some of many findings share a state or a place by chance.
    let shared =
        2.max(alike.values().map(|all| total(all)).sum::<usize>().div_ceil(4).min(BY_NO_CHANCE));
    for mut rest in alike.into_values() {
        let states = |rest: &[Counted], any: bool| {
            let states = rest
                .iter()
                .map(|(each, _)| each.state.clone().filter(|(_, goes_with)| any || *goes_with));
            Vec::from_iter(states.map(|state| Some(Scope::State(state?.0))))
        };
        let fewest = if total(&rest) == 1 { 1 } else { shared.max(total(&rest).div_ceil(8)) };
        let entered = states(&rest, false);
        take_shared(&mut rest, &entered, fewest);
        let places: Vec<_> = rest.iter().filter_map(|(each, _)| each.place).collect();
        let places =
            cluster(&places).into_iter().map(|first| Some(Scope::Place(metres(places[first]))));
        let places = Vec::from_iter(places);
        // In an archive, one doorway has a small share of all, yet far more than a usual place has.
        let usual = quantile(counts(&rest, &places).values().map(|&it| it as f64).collect(), 0.5);
        let stands_out = if are_merged { STANDS_OUT * usual as usize } else { fewest };
        take_shared(&mut rest, &places, fewest.min(stands_out));
        let during = states(&rest, true);
        take_shared(&mut rest, &during, fewest);
        let kind =
            rest.first().and_then(|(first, _)| first.kind.clone()).filter(|kind| !kind.is_empty());
        let kind =
            kind.filter(|kind| rest.iter().all(|(each, _)| each.kind.as_ref() == Some(kind)));
        for (each, _) in rest {
            each.scope = kind.clone().map_or(Scope::Anywhere, Scope::Kind);
        }
    }
}

fn counts<'a>(all: &[Counted], scopes: &'a [Option<Scope>]) -> HashMap<&'a Scope, usize> {
    let mut counts = HashMap::new();
    for ((_, count), scope) in all.iter().zip(scopes) {
        scope.iter().for_each(|scope| *counts.entry(scope).or_default() += count);
    }
    counts
}

/// Takes those out of `rest` whose scope at least `fewest` have, and gives it to them.
fn take_shared(rest: &mut Vec<Counted>, scopes: &[Option<Scope>], fewest: usize) {
    let counts = counts(rest, scopes);
    let mut scopes = scopes.iter().map(|s| s.as_ref().filter(|scope| counts[scope] >= fewest));
    rest.retain_mut(|(each, _)| {
        scopes.next().flatten().map(|scope| each.scope = scope.clone()).is_none()
    });
}
