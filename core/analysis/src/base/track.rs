//! Each actor's path on its own sample times. A row that is left out and one that is repeated
//! give the same track.

use super::context::{Context, Event};
use super::history::{Break, Histories, History, Point, Seam};
use super::normal::{OrdinaryPlay, quantile};
use super::sampling::Sampling;
use super::stray;
use super::stray::Stray;
use footwork_session::{Session, Thresholds};
use footwork_sim::level::Level;
use footwork_sim::{ActorId, Name, Settings};
use glam::DVec3;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

/// An actor with fewer points is taken to be sampled as the others of its kind are.
const OWN_SAMPLING: usize = 200;
/// An absence is a skipped row if it is this many frames long at most, or ends this near in
/// centimetres. For an actor that is left out this share of the time, it may last this many seconds.
const SKIP: (f64, f64) = (2.0, 100.0);
const OFTEN_SKIPPED: (f64, f64) = (0.2, 1.0);
/// A trace with this many skipped rows skips them on purpose.
const SPARSE: usize = 10;
/// Up to this many seconds without an update are stale rows, if the body then catches up.
const STALE: f64 = 0.2;

/// A stretch in which an actor is there and alive.
#[derive(Clone, Debug)]
pub(crate) struct Segment {
    pub points: Range<usize>,
    /// What parts it from the segment before.
    pub after: Option<Break>,
}

pub(crate) struct Track {
    pub actor: ActorId,
    pub name: Name,
    /// Its name without a number: actors of one kind share what is normal.
    pub kind: Name,
    /// Two points in one place are a rest. Step `n` leads to point `n`.
    pub points: Vec<Point>,
    pub segments: Vec<Segment>,
    pub sampling: Sampling,
    /// In order of step.
    pub strays: Vec<Stray>,
    pub context: Context,
    /// How many frames list it. With none, its one point only stands in for a position.
    pub rows: usize,
}

pub(crate) struct Tracks {
    /// In order of actor.
    pub all: Vec<Track>,
    /// The others, each with the number of frames that list it.
    pub never_alive: Vec<(Name, usize)>,
    /// Of the frames, and their usual length in seconds.
    pub times: Vec<f64>,
    pub frame: f64,
    levels: Vec<(f64, Arc<Level>)>,
    /// The game's log lines, each with its time and its actor, and with its numbers left out.
    pub lines: Vec<(f64, Option<ActorId>, Name)>,
    /// What is normal in the game, if that is given, and the sizes that the rules have seen here.
    pub thresholds: Option<Arc<Thresholds>>,
    pub ordinary: Mutex<OrdinaryPlay>,
}

/// `Zombie` for `Zombie_12`, `Zombie (3)` and `Zombie(Clone)`.
fn kind_of(name: &str) -> Name {
    let is_mark = |c: char| c.is_ascii_digit() || " _-.#@:()".contains(c);
    let stem = name.trim_end_matches(is_mark);
    stem.strip_suffix("(Clone").unwrap_or(stem).trim_end_matches(is_mark).into()
}

/// Rather than a time out of sight, or out of the game. `frame` is the usual length of one.
fn is_skip(history: &History, seam: &Seam, frame: f64) -> bool {
    let (from, to) = (history.points[seam.next - 1], history.points[seam.next]);
    let is_often = history.seams.len() as f64 >= OFTEN_SKIPPED.0 * history.points.len() as f64;
    let longest = if is_often { OFTEN_SKIPPED.1 } else { (SKIP.0 + 1.5) * frame };
    seam.kind == Break::Absence
        && (to.time - seam.left <= longest || from.position.distance(to.position) <= SKIP.1)
}

impl Tracks {
    pub(crate) fn of(histories: Histories, settings: &Settings, session: &Session) -> Self {
        let Histories { mut actors, times, lines, levels, .. } = histories;
        let mut never_alive = Vec::new();
        actors.retain(|&id, History { points, context, rows, seen, .. }| {
            let is_lost = || context.events.iter().any(|(_, event)| *event == Event::NotANumber);
            if points.is_empty() && is_lost() {
                points.push(Point { time: *seen, position: DVec3::ZERO });
            } else if points.is_empty() && *rows > 0 {
                never_alive.push((settings.actor_name(id).into(), *rows));
            }
            !points.is_empty()
        });
        let frame = quantile(times.windows(2).map(|pair| pair[1] - pair[0]).collect(), 0.5);
        let skips =
            actors.values().flat_map(|h| h.seams.iter().filter(|seam| is_skip(h, seam, frame)));
        let is_sparse = skips.count() >= SPARSE;
        let mut kinds: BTreeMap<Name, Vec<&[Point]>> = BTreeMap::new();
        for (&id, history) in &actors {
            kinds.entry(kind_of(settings.actor_name(id))).or_default().push(&history.points);
        }
        let pooled =
            kinds.into_iter().map(|(kind, all)| (kind, Sampling::of(&all, frame, is_sparse)));
        let pooled: BTreeMap<_, _> = pooled.collect();
        let tracks = actors.into_par_iter().map(|(actor, history)| {
            let name = Name::from(settings.actor_name(actor));
            let kind = kind_of(&name);
            let sampling = match pooled[&kind] {
                shared if shared.stride.is_some() || history.points.len() < OWN_SAMPLING => shared,
                _ => Sampling::of(&[&history.points], frame, is_sparse),
            };
            let (points, segments) =
                with_rests(&history, &sampling, |seam| is_sparse && is_skip(&history, seam, frame));
            let (strays, context, rows) = (Vec::new(), history.context, history.rows);
            let track =
                Track { actor, name, kind, points, segments, sampling, strays, context, rows };
            Track { strays: stray::find(&track), ..track }
        });
        let (thresholds, ordinary) = (session.intent().normal, Mutex::default());
        Self {
            all: tracks.collect(),
            never_alive,
            times,
            frame,
            lines,
            levels,
            thresholds,
            ordinary,
        }
    }

    pub(crate) fn of_actor(&self, actor: ActorId) -> Option<&Track> {
        self.all.binary_search_by_key(&actor, |track| track.actor).ok().map(|at| &self.all[at])
    }

    /// The geometry that the trace had sent by then, if any.
    pub(crate) fn level(&self, time: f64) -> Option<&Level> {
        let sent = self.levels.partition_point(|(since, _)| *since <= time);
        Some(&*self.levels[sent.checked_sub(1)?].1).filter(|level| !level.solids().is_empty())
    }

    /// How many frames end within `span`, after its start.
    pub(crate) fn frames_in(&self, span: [f64; 2]) -> usize {
        let [before, last] = span.map(|time| self.times.partition_point(|&own| own <= time));
        last - before
    }

    /// The length of the frame that ends at `time`.
    pub(crate) fn frame_before(&self, time: f64) -> f64 {
        let at = self.times.partition_point(|&own| own < time);
        at.checked_sub(1).map_or(0.0, |before| time - self.times[before])
    }
}

/// Parts a history into segments, and ends each rest with a point, one update before the body moves on.
fn with_rests(
    history: &History,
    sampling: &Sampling,
    is_skip: impl Fn(&Seam) -> bool,
) -> (Vec<Point>, Vec<Segment>) {
    let breaks = history.seams.iter().filter(|seam| !is_skip(seam));
    let ends = breaks.map(|seam| (seam.next, seam.left, Some(seam.kind)));
    let last = (history.points.len(), history.seen, None);
    let (mut points, mut segments) = (Vec::with_capacity(history.points.len()), Vec::new());
    let (mut from, mut after) = (0, None);
    for (end, left, before) in ends.chain([last]) {
        let (own, first) = (&history.points[from..end], points.len());
        for (index, &point) in own.iter().enumerate() {
            if index > 0 && has_rested(&own[index.saturating_sub(2)..=index], sampling) {
                points.push(Point { time: point.time - sampling.interval, ..own[index - 1] });
            }
            points.push(point);
        }
        let standing = own.last().filter(|last| left - last.time > sampling.longest);
        points.extend(standing.map(|&last| Point { time: left, ..last }));
        segments.push(Segment { points: first..points.len(), after });
        (from, after) = (end, before);
    }
    (points, segments)
}

/// Whether the body stood still before the last of these points.
fn has_rested(points: &[Point], sampling: &Sampling) -> bool {
    let [.., from, to] = points else { return false };
    let seconds = to.time - from.time;
    let catches_up = || {
        let [earlier, _, _] = points else { return false };
        let expected =
            from.position.distance(earlier.position) * seconds / (from.time - earlier.time);
        (0.5..1.5).contains(&(to.position.distance(from.position) / expected))
    };
    seconds > sampling.longest && !(seconds < STALE && catches_up())
}

impl Track {
    pub(crate) fn time(&self, point: usize) -> f64 {
        self.points[point].time
    }

    pub(crate) fn way(&self, step: usize) -> DVec3 {
        self.points[step].position - self.points[step - 1].position
    }

    pub(crate) fn seconds(&self, step: usize) -> f64 {
        self.time(step) - self.time(step - 1)
    }

    pub(crate) fn is_rest(&self, step: usize) -> bool {
        self.way(step) == DVec3::ZERO
    }

    pub(crate) fn steps(&self) -> impl Iterator<Item = usize> {
        self.segments.iter().flat_map(Segment::steps)
    }

    /// From the start of the first step to the end of the last.
    pub(crate) fn span(&self, steps: &Range<usize>) -> [f64; 2] {
        [self.time(steps.start - 1), self.time(steps.end - 1)]
    }

    pub(crate) fn velocity(&self, step: usize) -> DVec3 {
        self.mean_velocity(step..step + 1)
    }

    pub(crate) fn mean_velocity(&self, steps: Range<usize>) -> DVec3 {
        let (from, to) = (self.points[steps.start - 1], self.points[steps.end - 1]);
        (to.position - from.position) / (to.time - from.time).max(1e-6)
    }

    /// The first point at or after `time`, or else the last.
    pub(crate) fn point_at(&self, time: f64) -> usize {
        self.points.partition_point(|point| point.time < time).min(self.points.len() - 1)
    }

    /// Between two points of a segment it is taken to move steadily.
    pub(crate) fn position_at(&self, time: f64) -> DVec3 {
        let point = self.point_at(time);
        match point > self.segment_of(point).points.start && time < self.time(point) {
            true => self.points[point].position - self.velocity(point) * (self.time(point) - time),
            false => self.points[point].position,
        }
    }

    pub(crate) fn segment_of(&self, point: usize) -> &Segment {
        &self.segments[self.segments.partition_point(|segment| segment.points.end <= point)]
    }

    /// `span` and a little more: what happens in it happens at once, as far as samples can tell.
    pub(crate) fn around(&self, [from, to]: [f64; 2]) -> [f64; 2] {
        let margin = 1.5 * self.sampling.interval;
        [from - margin, to + margin]
    }
}

impl Segment {
    pub(crate) fn steps(&self) -> Range<usize> {
        self.points.start + 1..self.points.end
    }
}
