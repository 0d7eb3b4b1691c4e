//! Bodies that are packed and barely advance. Those held up together are one jam.

use super::episode::{Episode, Symptom};
use super::overlap::{Body, for_neighbours};
use super::pace::Step;
use footwork_sim::ActorId;
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};

/// Bodies are looked at this often, in seconds.
const LOOK: f64 = 0.25;
/// One that stays within this many centimetres barely advances.
const ADVANCE: f64 = 100.0;
/// Capsules within this gap, in centimetres, are packed.
const PACKED: f64 = 20.0;
/// Slower than this, in cm/s, a body is at rest.
const REST: f64 = 2.0;
/// Waits within this many centimetres and seconds of each other are of one jam.
const REACH: f64 = 250.0;
const QUIET: f64 = 2.0;
/// Two who stay close are more likely in a fight or a talk.
const FEWEST: usize = 3;

/// One body's stay near one place.
#[derive(Clone, Copy)]
struct Wait {
    actor: ActorId,
    place: DVec3,
    now: DVec3,
    first: Step,
    last: Step,
    /// Whether it walked here.
    came: bool,
    /// How often it was looked at, and found packed, and found in motion.
    looks: usize,
    packed: usize,
    restless: usize,
}

impl Wait {
    fn new(body: &Body, step: Step, came: bool) -> Self {
        let (actor, place, first, last) = (body.id, body.feet, step, step);
        Self { actor, place, now: place, first, last, came, looks: 0, packed: 0, restless: 0 }
    }

    fn seconds(&self) -> f64 {
        self.last.time - self.first.time
    }

    fn is_packed(&self) -> bool {
        2 * self.packed > self.looks
    }

    /// One at rest may have arrived, or not have set out yet, unless it both came and goes on.
    fn is_held_up(&self, goes_on: bool, limit: f64) -> bool {
        let presses = 2 * self.restless > self.looks;
        let on_its_way = if presses { self.came || goes_on } else { self.came && goes_on };
        on_its_way && self.is_packed() && self.seconds() >= limit
    }

    fn meets(&self, other: &Self) -> bool {
        self.place.distance_squared(other.place) < REACH * REACH
            && self.first.time <= other.last.time + QUIET
            && other.first.time <= self.last.time + QUIET
    }
}

#[derive(Default)]
pub(super) struct Jams {
    looked_at: Option<f64>,
    /// Stuck Seconds.
    limit: f64,
    open: BTreeMap<ActorId, Wait>,
    /// Over, but their jam may not be.
    held: Vec<Wait>,
}

impl Jams {
    pub(super) fn follow(&mut self, bodies: &[Body], step: Step, limit: f64) {
        if self.looked_at.is_some_and(|time| step.time - time < LOOK) {
            return;
        }
        (self.looked_at, self.limit) = (Some(step.time), limit);
        let mut packed = BTreeSet::new();
        for_neighbours(bodies, PACKED, |a, b| {
            if a.depth_in(b) > -PACKED {
                packed.extend([a.id, b.id]);
            }
        });
        for body in bodies {
            let wait = self.open.entry(body.id).or_insert_with(|| Wait::new(body, step, false));
            if body.feet.distance(wait.place) > ADVANCE {
                self.held.extend(wait.is_held_up(true, limit).then_some(*wait));
                *wait = Wait::new(body, step, true);
            }
            let moved = body.feet.truncate().distance(wait.now.truncate());
            wait.restless += usize::from(moved > REST * (step.time - wait.last.time));
            wait.packed += usize::from(packed.contains(&body.id));
            (wait.now, wait.last, wait.looks) = (body.feet, step, wait.looks + 1);
        }
    }

    /// It has gone, died, or can no longer be compared with where it was.
    pub(super) fn lose(&mut self, actor: ActorId) {
        self.held.extend(self.open.remove(&actor).filter(|w| w.is_held_up(false, self.limit)));
    }

    /// Whether an overlap of this actor's may yet turn out to be part of a jam.
    pub(super) fn may_hold(&self, actor: ActorId) -> bool {
        self.held.iter().any(|wait| wait.actor == actor)
            || self.open.get(&actor).is_some_and(|wait| wait.is_held_up(true, self.limit))
    }

    /// Adds the jams that are over to `ended`, and joins the overlaps of each into one.
    pub(super) fn report(&mut self, ended: &mut Vec<Episode>) {
        let mut left = std::mem::take(&mut self.held);
        while let Some(first) = left.pop() {
            let (mut jam, mut next) = (vec![first], 0);
            while let Some(&known) = jam.get(next) {
                jam.extend(left.extract_if(.., |other| other.meets(&known)));
                next += 1;
            }
            let mut waiting = self.open.values().filter(|wait| wait.is_packed());
            if waiting.any(|wait| jam.iter().any(|known| known.meets(wait))) {
                self.held.extend(jam);
            } else {
                self.close(&jam, ended);
            }
        }
    }

    fn close(&self, jam: &[Wait], ended: &mut Vec<Episode>) {
        let members: BTreeSet<_> = jam.iter().map(|wait| wait.actor).collect();
        let place = jam.iter().map(|wait| wait.place).sum::<DVec3>() / jam.len() as f64;
        let episodes = jam.iter().map(|wait| {
            let symptom = Symptom::Stuck { place, within: ADVANCE };
            let episode = Episode::new(symptom, wait.actor, wait.last, wait.seconds(), self.limit);
            Episode { first: wait.first, ..episode }
        });
        let Some(whole) = Episode::join(episodes).filter(|_| members.len() >= FEWEST) else {
            return;
        };
        let pile = Episode::join(ended.extract_if(.., |each| {
            let Symptom::Overlap { place, .. } = each.symptom else { return false };
            jam.iter().any(|wait| wait.place.distance(place) < REACH)
                && each.first.time <= whole.last.time + self.limit
                && whole.first.time <= each.last.time + self.limit
        }));
        ended.extend(pile.map(|pile| Episode { jammed: true, bodies: members.len(), ..pile }));
        ended.push(Episode { bodies: members.len(), ..whole });
    }
}
