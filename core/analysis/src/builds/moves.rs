//! Moves whose speed, reach, jump height or hit rate has changed.

use super::chance::{Count, Per, Test, allowed_by_players, exact, significant};
use super::playtest::Playtest;
use super::samples::{Metric, Move, Series};
use super::shift::{FEWEST, shift};
use crate::base::coverage::listed;
use crate::words::{counted, whole};
use footwork_sim::Name;
use std::collections::{BTreeMap, BTreeSet};

/// The significance levels for all speeds and lengths together, and for all hit rates. The first is
/// the stricter because a few players say little of how much players differ.
const LEVELS: (f64, f64) = (0.005, 0.02);
/// A hit rate matters if it has changed by this much, or by this factor.
const HITS_MATTER: (f64, f64) = (0.1, 1.5);
/// So many actors with names of their own are taken to be players, and are also compared as one.
const PLAYERS: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct MoveChange {
    /// An attack or a state, or else `running`, `jump` or `all attacks`.
    pub name: String,
    /// The kind of actor, where kinds were compared one by one.
    pub by: Option<Name>,
    pub metric: Metric,
    /// The usual speed or length, or the share of hits.
    pub values: [f64; 2],
    /// Of runs, jumps or attacks.
    pub counts: [usize; 2],
    /// Before the correction for many tests.
    pub p: f64,
}

impl MoveChange {
    /// Only a lower hit rate is: nothing says that another speed or length was not meant.
    pub fn is_worse(&self) -> bool {
        self.metric == Metric::HitRate && self.values[1] < self.values[0]
    }

    /// Such as "Faster".
    pub fn trend(&self) -> &'static str {
        let words = match self.metric {
            Metric::Speed => ["Slower", "Faster"],
            Metric::Reach => ["Shorter", "Longer"],
            Metric::JumpHeight => ["Lower", "Higher"],
            Metric::HitRate => ["Fewer hits", "More hits"],
        };
        words[usize::from(self.values[1] > self.values[0])]
    }

    /// Such as "running by Zombie".
    pub fn subject(&self) -> String {
        self.by.as_ref().map_or(self.name.clone(), |kind| format!("{} by {kind}", self.name))
    }

    /// Such as "Its speed went from 600 to 660 cm/s (+10%), in 40 runs before and 31 now."
    pub fn message(&self) -> String {
        let ([old, new], [before, now]) = (self.values, self.counts);
        let sized = |unit| {
            let percent = (new / old - 1.0) * 100.0;
            format!("{} to {} {unit} ({percent:+.0}%)", whole(old), whole(new))
        };
        let (what, values, sample) = match self.metric {
            Metric::Speed => ("speed", sized("cm/s"), "run"),
            Metric::Reach => ("reach", sized("cm"), "use"),
            Metric::JumpHeight => ("height", sized("cm"), "jump"),
            Metric::HitRate => (
                "hit rate",
                format!("{}% to {}%", whole(old * 100.0), whole(new * 100.0)),
                "attack",
            ),
        };
        format!(
            "The {what} went from {values}, in {} before and {now} now.",
            counted(before, sample)
        )
    }
}

pub(super) struct Compared {
    pub changes: Vec<MoveChange>,
    pub measures: usize,
    pub left_out: Vec<String>,
}

type Actors<'a> = [Vec<&'a Series>; 2];

struct Tested {
    change: MoveChange,
    test: Test,
    matters: bool,
    is_every_attack: bool,
}

pub(super) fn changes(builds: [&[Playtest]; 2]) -> Compared {
    let mut all = BTreeMap::<_, Actors>::new();
    for (build, playtests) in builds.into_iter().enumerate() {
        for series in playtests.iter().flat_map(|playtest| &playtest.series) {
            all.entry((series.of.clone(), series.metric)).or_default()[build].push(series);
        }
    }
    let attacks =
        all.iter().filter(|((_, metric), actors)| *metric == Metric::HitRate && is_in_both(actors));
    if attacks.clone().count() > 1 {
        let every =
            [0, 1].map(|build| attacks.clone().flat_map(|(_, it)| it[build].clone()).collect());
        all.insert((Move::EveryAttack, Metric::HitRate), every);
    }
    let mut tested = Vec::new();
    for ((of, metric), actors) in &all {
        let each = alike(actors).into_iter();
        tested.extend(each.filter_map(|(by, actors)| test(of, *metric, by, &actors)));
    }
    let known = BTreeSet::from_iter(tested.iter().map(|it| it.change.name.as_str()));
    let others = all.keys().filter(|(of, _)| *of != Move::EveryAttack).map(|(of, _)| of.name());
    let others = Vec::from_iter(BTreeSet::from_iter(others).difference(&known).copied());
    let left_out = (!others.is_empty()).then(|| {
        format!("{}, for want of {FEWEST} samples from like actors in each build", listed(&others))
    });
    let measures = tested.len();
    let (hits, sizes) = tested.into_iter().partition(|it| it.change.metric == Metric::HitRate);
    let mut changes = [holding(hits, LEVELS.1), holding(sizes, LEVELS.0)].concat();
    changes.sort_by(|a, b| b.is_worse().cmp(&a.is_worse()).then(a.p.total_cmp(&b.p)));
    Compared { changes, measures, left_out: Vec::from_iter(left_out) }
}

fn is_in_both(actors: &Actors) -> bool {
    actors.iter().all(|own| !own.is_empty())
}

/// Parts the actors into sets that can be compared. A kind that both builds have is one. The rest
/// are another, unless they are numbered kinds beside shared ones, as one level's monsters are.
fn alike<'a>(actors: &Actors<'a>) -> Vec<(Option<Name>, Actors<'a>)> {
    let only = |keeps: &dyn Fn(&Series) -> bool| -> Actors<'a> {
        actors.each_ref().map(|own| own.iter().copied().filter(|it| keeps(it)).collect())
    };
    let [old, new] =
        actors.each_ref().map(|own| BTreeSet::from_iter(own.iter().map(|it| &it.kind)));
    let shared = &old & &new;
    if shared.is_empty() || old.union(&new).count() == 1 {
        return vec![(None, actors.clone())];
    }
    let (named, is_named) = (only(&|it| it.actor == it.kind), |it: &Series| it.actor == it.kind);
    let rest = match named.iter().all(|own| own.len() >= PLAYERS) {
        true => named,
        false => only(&|it| is_named(it) && !shared.contains(&it.kind)),
    };
    let kinds = shared.iter().map(|&kind| (Some(kind.clone()), only(&|it| it.kind == *kind)));
    kinds.chain([(None, rest)]).collect()
}

fn test(of: &Move, metric: Metric, by: Option<Name>, actors: &Actors) -> Option<Tested> {
    let samples = actors.each_ref().map(|own| Vec::from_iter(own.iter().map(|it| &it.values[..])));
    let counts = samples.each_ref().map(|own| own.iter().map(|it| it.len()).sum::<usize>());
    if counts.iter().any(|&count| count < FEWEST) {
        return None;
    }
    let (values, test, matters) = if metric == Metric::HitRate {
        let hits = |own: &&[f64]| Count {
            events: own.iter().sum::<f64>() as usize,
            out_of: own.len() as f64,
        };
        let [old, new] = samples.map(|own| Vec::from_iter(own.iter().map(hits)));
        let sums = [Count::sum(&old), Count::sum(&new)];
        let test = exact(sums, Per::Attempt, allowed_by_players([&old, &new], Per::Attempt));
        let [a, b] = sums.map(Count::rate);
        ([a, b], test, (a - b).abs() >= HITS_MATTER.0 || a.max(b) > HITS_MATTER.1 * a.min(b))
    } else {
        let shift = shift([&samples[0], &samples[1]])?;
        (shift.values, shift.test, shift.matters)
    };
    let change = MoveChange { name: of.name().into(), by, metric, values, counts, p: test.p };
    Some(Tested { change, test, matters, is_every_attack: *of == Move::EveryAttack })
}

/// Those that are significant and matter, each told once.
fn holding(tested: Vec<Tested>, level: f64) -> Vec<MoveChange> {
    let holds = significant(&Vec::from_iter(tested.iter().map(|it| it.test)), level);
    let held = tested.iter().zip(holds).filter(|(it, holds)| *holds && it.matters);
    let held = Vec::from_iter(held.map(|(it, _)| it));
    let is_told = |it: &Tested| {
        let mut alike = held.iter().filter(|other| other.change.trend() == it.change.trend());
        it.is_every_attack && alike.any(|other| !other.is_every_attack)
    };
    held.iter().filter(|it| !is_told(it)).map(|it| it.change.clone()).collect()
}
