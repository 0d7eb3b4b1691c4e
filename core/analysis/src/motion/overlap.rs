//! Capsules inside each other. Overlaps that share a body are one pile.

use super::episode::{Episode, Symptom};
use super::pace::Step;
use footwork_session::trace::TraceInfo;
use footwork_sim::{ActorId, ActorSettings, Settings};
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};

/// A body has left its pile after this many seconds clear of it.
const QUIET: f64 = 0.5;
/// A long frame explains an overlap that is undone within this many seconds.
const RECOVERY: f64 = 0.25;

#[derive(Default)]
pub(super) struct Piles {
    /// By a number of their own, each with everyone who has been in it.
    open: BTreeMap<usize, (Episode, BTreeSet<ActorId>)>,
    made: usize,
    /// By actor id: its last pile, and when it was last in it.
    member_of: Vec<Option<(usize, f64)>>,
}

impl Piles {
    pub(super) fn follow(
        &mut self,
        bodies: &[Body],
        settings: &Settings,
        info: &TraceInfo,
        step: Step,
        ended: &mut Vec<Episode>,
    ) {
        let since = step.time - step.dt - QUIET;
        self.end_before(since, ended);
        self.member_of.resize(settings.actors.len().max(self.member_of.len()), None);
        let (limit, default) = (settings.findings.max_overlap, ActorSettings::default().radius);
        for_neighbours(bodies, 0.0, |a, b| {
            let depth = a.depth_in(b);
            if depth > limit {
                let guessed =
                    |body: &Body| body.of.radius == default && !info.sized.contains(&body.id);
                let guessed_radius = (guessed(a) || guessed(b)).then_some(default);
                let (actor, with) = (a.id.min(b.id), a.id.max(b.id));
                let symptom = Symptom::Overlap { with, place: a.feet, guessed_radius };
                self.add([actor, with], Episode::new(symptom, actor, step, depth, limit), since);
            }
        });
    }

    fn add(&mut self, pair: [ActorId; 2], overlap: Episode, since: f64) {
        let [a, b] = pair.map(|id| self.member_of[id].filter(|m| m.1 >= since).map(|m| m.0));
        let number = a.into_iter().chain(b).min().unwrap_or(self.made);
        self.made = self.made.max(number + 1);
        let joining = a.max(b).filter(|&other| other != number);
        let joining = joining.and_then(|other| Some((other, self.open.remove(&other)?)));
        let (pile, members) = self.open.entry(number).or_insert((overlap, BTreeSet::new()));
        pile.absorb(overlap);
        if let Some((other, (episode, theirs))) = joining {
            pile.absorb(episode);
            for id in theirs {
                members.insert(id);
                self.member_of[id].iter_mut().filter(|m| m.0 == other).for_each(|m| m.0 = number);
            }
        }
        for (id, was_in) in pair.into_iter().zip([a, b]) {
            members.extend(was_in.is_none().then_some(id));
            self.member_of[id] = Some((number, overlap.last.time));
        }
    }

    pub(super) fn end_all(&mut self, ended: &mut Vec<Episode>) {
        self.end_before(f64::INFINITY, ended);
    }

    fn end_before(&mut self, time: f64, ended: &mut Vec<Episode>) {
        self.open.retain(|_, (pile, members)| {
            let is_over = pile.last.time < time;
            if is_over {
                let hitch = Some(pile.first).filter(|s| s.is_hitch() && pile.seconds() <= RECOVERY);
                ended.push(Episode { hitch, bodies: members.len(), ..*pile });
            }
            !is_over
        });
    }
}

pub(super) struct Body<'a> {
    pub id: ActorId,
    pub feet: DVec3,
    pub of: &'a ActorSettings,
}

impl Body<'_> {
    /// How deep two upright capsules are in each other, in cm; negative when they are apart.
    pub(super) fn depth_in(&self, other: &Self) -> f64 {
        let (mine, theirs) = (self.of, other.of);
        let between = other.feet - self.feet + DVec3::Z * (theirs.half_height - mine.half_height);
        let shaft = |of: &ActorSettings| (of.half_height - of.radius).max(0.0);
        let above = (between.z.abs() - shaft(mine) - shaft(theirs)).max(0.0);
        mine.radius + theirs.radius - between.with_z(above).length()
    }
}

/// Visits once each pair that shares a cell of a flat grid, or stands in cells that touch:
/// among them, all that are within `gap` of each other.
pub(super) fn for_neighbours<'a>(
    bodies: &[Body<'a>],
    gap: f64,
    mut visit: impl FnMut(&Body<'a>, &Body<'a>),
) {
    let width = gap + 2.0 * bodies.iter().map(|body| body.of.radius).fold(1.0, f64::max);
    let cell = |body: &Body| [body.feet.x, body.feet.y].map(|at| (at / width).floor() as i64);
    let mut cells: Vec<_> = bodies.iter().map(|body| (cell(body), body)).collect();
    cells.sort_by_key(|&(cell, _)| cell);
    for (index, &([x, y], body)) in cells.iter().enumerate() {
        let later = &cells[index + 1..];
        let beside = &later[later.partition_point(|(cell, _)| *cell < [x + 1, y - 1])..];
        for (run, end) in [(later, [x, y + 1]), (beside, [x + 1, y + 1])] {
            run.iter()
                .take_while(|(cell, _)| *cell <= end)
                .for_each(|(_, other)| visit(body, other));
        }
    }
}
