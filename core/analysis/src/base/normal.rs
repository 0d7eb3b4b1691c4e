//! How large something gets in ordinary play, for each kind of actor and each of its states.

use super::track::{Track, Tracks};
use footwork_session::{Threshold, Thresholds};
use footwork_sim::Name;
use std::collections::{BTreeMap, HashMap};
use std::sync::PoisonError;

/// Fewer occurrences than this teach nothing, so a short trace keeps the defaults.
const FEWEST: usize = 4;
/// Among several playtests, sizes within this ratio count as one.
const BIN: f64 = 1.01;

/// 0 for no numbers.
pub(crate) fn quantile(mut numbers: Vec<f64>, share: f64) -> f64 {
    let Some(last) = numbers.len().checked_sub(1) else { return 0.0 };
    let at = ((numbers.len() as f64 * share) as usize).min(last);
    *numbers.select_nth_unstable_by(at, f64::total_cmp).1
}

/// Ordinary play reaches up to `margin` times the size that it passes `per_minute` times a minute.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tail {
    pub per_minute: f64,
    pub margin: f64,
}

/// A kind of actor, in one state or in any.
type Class = (Name, Option<Name>);

pub(crate) struct Normal {
    floor: f64,
    limits: HashMap<Class, f64>,
}

/// The sizes that some playtests have shown. It grows with their variety, and not with their number.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OrdinaryPlay {
    minutes: HashMap<Class, f64>,
    measures: BTreeMap<&'static str, Histograms>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Histograms {
    floor: f64,
    tails: Vec<Tail>,
    /// How many sizes are just under each power of [`BIN`].
    counts: BTreeMap<Class, BTreeMap<i32, usize>>,
}

impl OrdinaryPlay {
    pub fn add(&mut self, other: Self) {
        for (class, minutes) in other.minutes {
            *self.minutes.entry(class).or_default() += minutes;
        }
        for (measure, Histograms { floor, tails, counts }) in other.measures {
            let own = self.measures.entry(measure).or_default();
            (own.floor, own.tails) = (own.floor.max(floor), tails);
            for (class, bins) in counts {
                let own = own.counts.entry(class).or_default();
                bins.into_iter().for_each(|(bin, count)| *own.entry(bin).or_default() += count);
            }
        }
    }

    /// Those that are above the defaults.
    pub fn thresholds(&self) -> Thresholds {
        let each = self.measures.iter().flat_map(|(&measure, own)| {
            own.counts.iter().filter_map(move |(class, bins)| {
                let sizes = bins.iter().map(|(&bin, &count)| (BIN.powi(bin), count));
                let minutes = self.minutes.get(class).copied().unwrap_or(0.0);
                let limit = grow(sizes, own.floor, &own.tails, minutes);
                (limit > own.floor).then(|| Threshold {
                    measure: measure.into(),
                    kind: class.0.to_string(),
                    state: class.1.as_deref().map(String::from),
                    limit: (limit * 100.0).round() / 100.0,
                })
            })
        });
        Thresholds::new(each.collect())
    }
}

impl Normal {
    /// From each occurrence's actor, time and size, unless the game's thresholds are given. No
    /// limit is below `floor`.
    pub(crate) fn learn<'a>(
        tracks: &Tracks,
        measure: &'static str,
        floor: f64,
        tails: &[Tail],
        occurrences: impl Iterator<Item = (&'a Track, f64, f64)>,
    ) -> Self {
        let mut sizes: HashMap<Class, Vec<f64>> = HashMap::new();
        let widest = tails.iter().map(|tail| tail.margin).fold(1.0, f64::max);
        for (track, time, size) in occurrences.filter(|(.., size)| size * widest > floor) {
            for class in classes(track, time) {
                sizes.entry(class).or_default().push(size);
            }
        }
        let mut seen = tracks.ordinary.lock().unwrap_or_else(PoisonError::into_inner);
        if seen.minutes.is_empty() {
            seen.minutes = minutes(tracks);
        }
        let (mut counts, mut limits) = (BTreeMap::new(), HashMap::new());
        for (class, mut sizes) in sizes {
            sizes.sort_by(f64::total_cmp);
            let bins: &mut BTreeMap<_, _> = counts.entry(class.clone()).or_default();
            sizes
                .iter()
                .for_each(|size| *bins.entry(size.log(BIN).ceil() as i32).or_default() += 1);
            let minutes = seen.minutes.get(&class).copied().unwrap_or(0.0);
            limits.insert(
                class,
                grow(sizes.into_iter().map(|size| (size, 1)), floor, tails, minutes),
            );
        }
        seen.measures.insert(measure, Histograms { floor, tails: tails.into(), counts });
        if let Some(given) = &tracks.thresholds {
            let own = given.thresholds.iter().filter(|it| it.measure == measure);
            limits = own
                .map(|it| ((Name::from(&*it.kind), it.state.as_deref().map(Name::from)), it.limit))
                .collect();
        }
        Self { floor, limits }
    }

    pub(crate) fn limit(&self, track: &Track, time: f64) -> f64 {
        let known = classes(track, time).filter_map(|class| self.limits.get(&class).copied());
        known.fold(self.floor, f64::max)
    }
}

fn classes(track: &Track, time: f64) -> impl Iterator<Item = Class> {
    let state = track.context.state(time).map(|state| Some(state.clone()));
    [None].into_iter().chain(state).map(|state| (track.kind.clone(), state))
}

/// Raises the limit from the floor for as long as ordinary sizes reach up to it. Sizes that stand
/// apart from those are never reached, so a fault teaches nothing, however common it is.
/// The `sizes` rise, and each has its count.
fn grow(
    sizes: impl Iterator<Item = (f64, usize)>,
    floor: f64,
    tails: &[Tail],
    minutes: f64,
) -> f64 {
    // Each with how many there are up to it.
    let ranks = sizes.scan(0, |rank, (size, count)| {
        *rank += count;
        Some((size, *rank))
    });
    let (sizes, mut limit) = (Vec::from_iter(ranks), floor);
    loop {
        let within =
            sizes[..sizes.partition_point(|&(size, _)| size <= limit)].last().map_or(0, |it| it.1);
        let reaches = tails.iter().filter_map(|tail| {
            let below = within.checked_sub(((minutes * tail.per_minute) as usize).max(FEWEST))?;
            Some(sizes[sizes.partition_point(|&(_, rank)| rank <= below)].0 * tail.margin)
        });
        match reaches.reduce(f64::max) {
            Some(higher) if higher > limit => limit = higher,
            _ => return limit,
        }
    }
}

/// How long each class was there for.
fn minutes(tracks: &Tracks) -> HashMap<Class, f64> {
    let mut minutes: HashMap<Class, f64> = HashMap::new();
    for track in &tracks.all {
        let states = &track.context.states.0;
        for segment in &track.segments {
            let [start, end] =
                [segment.points.start, segment.points.end - 1].map(|at| track.time(at));
            let changes = states[states.partition_point(|(time, _)| *time <= start)..].iter();
            let ends = changes.map(|(time, _)| *time).take_while(|&time| time < end).chain([end]);
            ends.fold(start, |from, to| {
                for class in classes(track, from) {
                    *minutes.entry(class).or_default() += (to - from) / 60.0;
                }
                to
            });
        }
    }
    minutes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_grows_over_an_unbroken_range_and_stops_at_a_gap() {
        let ordinary = (1..=40).map(|size| (f64::from(size), 1));
        let tails = [Tail { per_minute: 1.0, margin: 2.0 }];
        // The fifth largest ordinary size is 36.
        assert_eq!(grow(ordinary.clone(), 10.0, &tails, 5.0), 72.0);
        assert_eq!(grow(ordinary.chain([(150.0, 1000)]), 10.0, &tails, 5.0), 72.0);
        assert_eq!(grow([(9.0, 3)].into_iter(), 10.0, &tails, 0.05), 10.0);
        assert_eq!(grow([(8.0, 1), (9.0, 3)].into_iter(), 10.0, &tails, 0.05), 16.0);
    }
}
