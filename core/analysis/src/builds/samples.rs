//! Measures each run, jump and attack once. Frames follow from each other, so none is a sample.

use crate::base::context::Event;
use crate::base::normal::quantile;
use crate::base::track::{Segment, Track, Tracks};
use crate::base::{Attempt, AttemptKind};
use crate::search::trial::Trial;
use footwork_session::{Result, Session};
use footwork_sim::Name;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// A longer stretch of one state is cut into runs of about this many seconds.
const RUN: f64 = 2.0;
/// A speed is measured over at least this many seconds, and this many updates if they are uneven.
const WINDOW: (f64, f64) = (0.1, 4.0);
/// A run's speed is the one that this share of it stays under, which leaves out speeding up.
const HELD: f64 = 0.7;
/// Below this many cm/s a body stands, and a move that ends within this many cm goes nowhere.
const SLOWEST: f64 = 20.0;
const SHORTEST: f64 = 20.0;
/// A lower rise, in centimetres, is a step.
const LOWEST: f64 = 20.0;
/// A state is timed by the game if the middle half of its lengths agree within this share.
const TIMED: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Metric {
    /// Over the ground, in cm/s.
    Speed,
    /// The flat distance from where a move starts to where it ends, in centimetres.
    Reach,
    JumpHeight,
    /// 1 for a hit, and 0 for a miss.
    HitRate,
}

impl Metric {
    pub fn key(self) -> &'static str {
        match self {
            Self::Speed => "speed",
            Self::Reach => "reach",
            Self::JumpHeight => "jump_height",
            Self::HitRate => "hit_rate",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Move {
    /// In no named state.
    Running,
    Jump,
    /// An attack, a state, a montage or a mode.
    Named(Name),
    EveryAttack,
}

impl Move {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Running => "running",
            Self::Jump => "jump",
            Self::Named(name) => name,
            Self::EveryAttack => "all attacks",
        }
    }
}

/// One actor's samples of one move, in order of time.
pub(super) struct Series {
    pub of: Move,
    pub metric: Metric,
    pub actor: Name,
    pub kind: Name,
    pub values: Vec<f64>,
}

type Samples = BTreeMap<(Move, Metric), Vec<f64>>;

pub(super) fn measure(
    session: &Arc<Session>,
    tracks: &Tracks,
    attempts: &[Attempt],
) -> Result<Vec<Series>> {
    let attacks = Vec::from_iter(attempts.iter().filter(|it| it.kind == AttemptKind::Attack));
    let (names, timeline) = (attacks.iter().map(|it| &it.label).collect(), session.timeline());
    let each = tracks.all.par_iter().map(|track| {
        let (mut samples, mut busy, mut uses) = (Samples::new(), Vec::new(), Vec::new());
        for attack in attacks.iter().filter(|attack| attack.actor == track.actor) {
            let end = attack.end_frame.unwrap_or(*timeline.frames().end());
            let span = [attack.start_frame.saturating_sub(1), end].map(|at| timeline.time_of(at));
            busy.push(span);
            add_attack(&mut samples, &Trial::new(session, attack)?, track, span);
        }
        for segment in &track.segments {
            uses.extend(add_speeds(&mut samples, track, segment, &names, &busy));
            for height in jumps(track, segment) {
                add(&mut samples, &Move::Jump, Metric::JumpHeight, Some(height));
            }
        }
        add_reaches(&mut samples, track, uses);
        let series = samples.into_iter().map(|((of, metric), values)| Series {
            of,
            metric,
            actor: track.name.clone(),
            kind: track.kind.clone(),
            values,
        });
        Ok(Vec::from_iter(series))
    });
    Ok(each.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn add(samples: &mut Samples, of: &Move, metric: Metric, value: Option<f64>) {
    if let Some(value) = value.filter(|value| value.is_finite()) {
        samples.entry((of.clone(), metric)).or_default().push(value);
    }
}

fn add_attack(samples: &mut Samples, trial: &Trial, track: &Track, span: [f64; 2]) {
    let (attempt, outcome) = (trial.attempt(), trial.recorded().outcome());
    let Some(attack) = outcome.attack() else { return };
    let (of, is_whole) = (Move::Named(attempt.label.clone()), attempt.end_frame.is_some());
    let has_missed = is_whole && !attack.interrupted && attack.meant_for.is_some();
    if attack.hit_is_known && (attack.hit || has_missed) {
        add(samples, &of, Metric::HitRate, Some(f64::from(attack.hit)));
    }
    if is_whole && !attack.interrupted {
        add(samples, &of, Metric::Reach, reach(track, span));
        add(samples, &of, Metric::Speed, speed(track, span));
    }
}

/// `attacks` are measured as such, so their states and their `busy` times are left out.
/// Returns the brief uses of states that it saw from start to end.
fn add_speeds(
    samples: &mut Samples,
    track: &Track,
    segment: &Segment,
    attacks: &BTreeSet<&Name>,
    busy: &[[f64; 2]],
) -> Vec<(Move, [f64; 2])> {
    let mut uses = Vec::new();
    let [start, end] = [segment.points.start, segment.points.end - 1].map(|at| track.time(at));
    let states = &track.context.states.0;
    let changes = states[states.partition_point(|(time, _)| *time <= start)..].iter();
    let changes = changes.map(|(time, _)| *time).take_while(|&time| time < end);
    let bounds: Vec<_> = [start].into_iter().chain(changes).chain([end]).collect();
    for pair in bounds.windows(2) {
        let ([from, to], state) = ([pair[0], pair[1]], track.context.state(pair[0]));
        if state.is_some_and(|it| attacks.contains(it)) || track.context.is_reeling(from) {
            continue;
        }
        let of = state.map_or(Move::Running, |state| Move::Named(state.clone()));
        let is_free = |[from, to]: [f64; 2]| {
            let next = busy.get(busy.partition_point(|attack| attack[1] <= from));
            next.is_none_or(|attack| attack[0] >= to)
        };
        let runs = ((to - from) / RUN).round().max(1.0);
        if state.is_some() && runs == 1.0 && start < from && to < end && is_free([from, to]) {
            uses.push((of.clone(), [from, to]));
        }
        for run in 0..runs as usize {
            let span = [run, run + 1].map(|at| from + (to - from) * at as f64 / runs);
            add(samples, &of, Metric::Speed, speed(track, span).filter(|_| is_free(span)));
        }
    }
    uses
}

/// Only a state that the game times has a reach. In the others, the player chooses how far to go.
fn add_reaches(samples: &mut Samples, track: &Track, mut uses: Vec<(Move, [f64; 2])>) {
    uses.sort_by(|a, b| a.0.cmp(&b.0));
    for own in uses.chunk_by(|a, b| a.0 == b.0) {
        let seconds = Vec::from_iter(own.iter().map(|(_, [from, to])| to - from));
        let [low, usual, high] = [0.25, 0.5, 0.75].map(|share| quantile(seconds.clone(), share));
        if high - low <= TIMED * usual {
            own.iter().for_each(|(of, span)| add(samples, of, Metric::Reach, reach(track, *span)));
        }
    }
}

fn reach(track: &Track, [from, to]: [f64; 2]) -> Option<f64> {
    Some((track.position_at(to) - track.position_at(from)).truncate().length().max(SHORTEST))
}

/// The speed that it holds while it moves. None if it stands.
fn speed(track: &Track, [from, to]: [f64; 2]) -> Option<f64> {
    let updates = if track.sampling.is_uneven { WINDOW.1 } else { 1.0 };
    let window = WINDOW.0.max(updates * track.sampling.interval);
    let count = ((to - from) / window + 1e-6).floor();
    let seconds = (to - from) / count;
    let at = |n: usize| track.position_at(from + seconds * n as f64).truncate();
    let speeds = (0..count as usize).map(|n| at(n).distance(at(n + 1)) / seconds);
    let moving: Vec<_> = speeds.filter(|&speed| speed >= SLOWEST).collect();
    (!moving.is_empty()).then(|| quantile(moving, HELD))
}

/// The heights of the rises that start at once, slow down and turn into falls, as no slope does.
fn jumps(track: &Track, segment: &Segment) -> Vec<f64> {
    let own = segment.steps();
    let rising: Vec<_> = own.clone().filter(|&step| track.way(step).z > 0.0).collect();
    let rises = rising.chunk_by(|a, b| a + 1 == *b).filter_map(|steps| {
        let rise = steps[0]..steps[steps.len() - 1] + 1;
        let [from, to] = track.span(&rise);
        let z = |share: f64| track.position_at(from + share * (to - from)).z;
        let height = z(1.0) - z(0.0);
        // A parabola makes three quarters of its height in half of its time.
        let is_arc = steps.len() >= 3 && (0.62..0.85).contains(&((z(0.5) - z(0.0)) / height));
        let falls = rise.end + 1 < own.end && z(1.6) < z(1.0) - 0.1 * height;
        let is_thrown = track.context.has_event(track.around([from, to]), |it| *it == Event::Hurt);
        let is_own = own.start < rise.start && !is_thrown && !track.context.is_traversing(to);
        (height >= LOWEST && is_arc && falls && is_own).then_some(height)
    });
    rises.collect()
}
