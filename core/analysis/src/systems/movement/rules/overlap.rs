//! Capsules are inside each other. Overlaps that share a body are one pile.

use super::Find;
use super::stuck::{MAKE_ROOM, REACH};
use crate::base::habit::{Detail, HabitKind};
use crate::base::track::Track;
use crate::base::{Advice, Cause, Harm, Plot, Rule, Symptom};
use crate::systems::movement::bodies;
use crate::systems::movement::bodies::{Body, for_neighbours};
use crate::systems::movement::episode::Episode;
use crate::systems::movement::scan::{Jam, Scan};
use crate::words::{cm, rounded};
use footwork_session::trace::Engine::{Godot, Unity, Unreal};
use footwork_session::trace::has_word;
use footwork_sim::{ActorId, ActorSettings};
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub(super) const RULE: Rule<Find> = Rule {
    symptom: OVERLAP,
    summary: "Two capsules were more than Max Overlap inside each other.",
    causes: &[
        ("crowding", "The bodies press on each other in a jam."),
        (
            "no_avoidance",
            "A body under a move order kept its course and speed all the way through the other.",
        ),
        ("hitch", "A long frame explains it."),
    ],
    find,
};

const OVERLAP: Symptom =
    Symptom { key: "overlap", noun: ["overlap", "overlaps"], harm: Harm::Glitch };
const PASSING: HabitKind = HabitKind {
    key: "passing",
    noun: ["overlap", "overlaps"],
    detail: Detail::None,
    evidence: "in a game that is seen from the side, characters have no way round each other",
};

const SHARED_SPAWN: HabitKind = HabitKind {
    key: "shared_spawn",
    noun: ["overlap", "overlaps"],
    detail: Detail::None,
    evidence: "each begins as an actor is spawned or teleported onto another",
};

const CONTACT: HabitKind = HabitKind {
    key: "contact",
    noun: ["contact", "contacts"],
    detail: Detail::None,
    evidence: "the trace gives no radius, and bodies keep stopping at one distance, so they are \
               thinner than was guessed",
};

const AVOID: Advice = Advice {
    any: "Turn avoidance on, and let it look further than two bodies close in on each other in \
          a second.",
    engines: &[
        (
            Godot,
            "check `avoidance_enabled` and `neighbor_distance`, and move by the result of \
              `velocity_computed`",
        ),
        (Unity, "check the NavMeshAgent's Obstacle Avoidance quality and radius"),
        (Unreal, "check Use RVO Avoidance and Avoidance Consideration Radius"),
    ],
};

pub(super) const PLATFORMS: [&str; 5] = ["platform", "elevator", "lift", "conveyor", "escalator"];
/// In centimetres.
const RIDER_HEIGHT: f64 = 5.0;
/// So many overlaps of one sort show that the game allows them.
const PASSES: usize = 3;
/// So many overlaps that end at one distance, to within this share, show where bodies touch.
const CONTACTS: (usize, f64) = (6, 0.02);
/// A body has left its pile after this many seconds clear of it.
const QUIET: f64 = 0.5;
/// A long frame explains an overlap that is undone within this many seconds.
const RECOVERY: f64 = 0.25;

#[derive(Clone, Copy)]
struct Deepest<'a> {
    pair: [&'a Track; 2],
    time: f64,
    place: DVec3,
    depth: f64,
}

struct Pile<'a> {
    deepest: Deepest<'a>,
    span: [f64; 2],
    members: BTreeSet<ActorId>,
}

impl Pile<'_> {
    fn absorb(&mut self, other: Self) {
        if other.deepest.depth > self.deepest.depth {
            self.deepest = other.deepest;
        }
        self.span = [self.span[0].min(other.span[0]), self.span[1].max(other.span[1])];
        self.members.extend(other.members);
    }
}

#[derive(Default)]
struct Piles<'a> {
    /// By a number of their own.
    all: BTreeMap<usize, Pile<'a>>,
    made: usize,
    /// Each actor's last pile, and when it was last in it.
    member_of: HashMap<ActorId, (usize, f64)>,
}

impl<'a> Piles<'a> {
    /// Those who were in a pile `since` then are still in it.
    fn add(&mut self, overlap: Deepest<'a>, since: f64) {
        let pair = overlap.pair.map(|track| track.actor);
        let [a, b] = pair.map(|id| self.member_of.get(&id).filter(|m| m.1 >= since).map(|m| m.0));
        let number = a.into_iter().chain(b).min().unwrap_or(self.made);
        self.made = self.made.max(number + 1);
        let mut new = Pile { deepest: overlap, span: [overlap.time; 2], members: pair.into() };
        if let Some(other) = a.max(b).filter(|&other| other != number)
            && let Some(joining) = self.all.remove(&other)
        {
            for id in &joining.members {
                self.member_of
                    .entry(*id)
                    .and_modify(|m| m.0 = if m.0 == other { number } else { m.0 });
            }
            new.absorb(joining);
        }
        match self.all.get_mut(&number) {
            Some(pile) => pile.absorb(new),
            None => drop(self.all.insert(number, new)),
        }
        self.member_of.extend(pair.map(|id| (id, (number, overlap.time))));
    }
}

fn find<'a>(scan: &mut Scan<'a>) -> Vec<Episode<'a>> {
    let (tracks, mut piles, mut before) = (scan.tracks, Piles::default(), f64::MIN);
    let mut platforms = BTreeSet::new();
    bodies::follow(tracks, tracks.times.iter().copied(), |time, bodies| {
        for_neighbours(bodies, 0.0, |a, b| {
            let depth = a.depth_in(b);
            if depth - a.doubt - b.doubt > scan.limits.max_overlap {
                platforms.extend(
                    [[a, b], [b, a]]
                        .iter()
                        .filter(|[a, b]| rides(a, b))
                        .map(|[_, b]| b.track.actor),
                );
                let mut pair = [a.track, b.track];
                pair.sort_by_key(|track| track.actor);
                piles.add(Deepest { pair, time, place: a.feet, depth }, before - QUIET);
            }
        });
        before = time;
    });
    // Late samples of a bounce can put two bodies in each other for as long as they are late.
    let is_sure = |pile: &Pile| {
        let [a, b] = pile.deepest.pair.map(|track| track.sampling);
        pile.span[1] - pile.span[0] + 0.25 * a.interval >= a.slack + b.slack
    };
    let (mut piles, mut episodes) = (
        Vec::from_iter(piles.all.into_values().filter(is_sure).filter(|pile| {
            pile.deepest.pair.iter().all(|track| !platforms.contains(&track.actor))
        })),
        Vec::new(),
    );
    for jam in &scan.jams {
        let margin = scan.limits.stuck_seconds;
        let jammed = piles.extract_if(.., |pile| {
            jam.places.iter().any(|place| place.distance(pile.deepest.place) < REACH)
                && pile.span[0] <= jam.span[1] + margin
                && jam.span[0] <= pile.span[1] + margin
        });
        let whole = jammed.reduce(|mut all, more| {
            all.absorb(more);
            all
        });
        episodes.extend(whole.map(|pile| episode(scan, &pile, Some(jam))));
    }
    let habit = (scan.info.is_side_on() && piles.len() >= PASSES).then_some(&PASSING);
    let spawned: Vec<_> = piles.iter().map(|pile| has_spawned(scan, pile)).collect();
    let is_usual = spawned.iter().filter(|&&spawned| spawned).count() >= PASSES;
    let contact = contact_depth(scan, &piles);
    episodes.extend(piles.iter().zip(spawned).map(|(pile, spawned)| {
        let touches = pile.deepest.is_guessed(scan)
            && contact.is_some_and(|depth| pile.deepest.depth - depth <= scan.limits.max_overlap);
        let habit = habit.or(touches.then_some(&CONTACT));
        let habit = habit.or((spawned && is_usual).then_some(&SHARED_SPAWN));
        Episode { habit, ..episode(scan, pile, None) }
    }));
    episodes
}

impl Deepest<'_> {
    /// Whether either radius is only the default.
    fn is_guessed(&self, scan: &Scan) -> bool {
        self.pair.iter().any(|track| {
            let own = track.context.colliders.at(self.time);
            own.is_some_and(|own| own.radius == ActorSettings::default().radius)
                && !scan.info.sized.contains(track.actor)
        })
    }
}

/// How deep bodies of a guessed size seem to be in each other when they only touch.
fn contact_depth(scan: &Scan, piles: &[Pile]) -> Option<f64> {
    let width = 2.0 * ActorSettings::default().radius;
    let guessed = piles.iter().filter(|pile| pile.deepest.is_guessed(scan));
    // Bodies that pass through each other also share a distance, which is none.
    let mut distances: Vec<_> =
        guessed.map(|pile| width - pile.deepest.depth).filter(|&it| it > width / 4.0).collect();
    distances.sort_by(f64::total_cmp);
    // Among many overlaps, a few share a distance by chance.
    let count = CONTACTS.0.max(distances.len() / 8);
    let shared = distances.windows(count).find(|it| it[count - 1] - it[0] <= CONTACTS.1 * it[0]);
    Some(width - shared?[0])
}

/// A platform is no capsule. It is known by its name, or by a rider whom it carries above its origin.
fn rides(rider: &Body, platform: &Body) -> bool {
    let height = rider.feet.z - platform.feet.z;
    let carries = || {
        let is_level = |from: f64| {
            let then = rider.time + from;
            (rider.track.position_at(then).z - platform.track.position_at(then).z - height).abs()
                < 1.0
        };
        let is_along =
            (rider.velocity - platform.velocity).length() < 0.1 * platform.velocity.length();
        is_along && (is_level(-QUIET) || is_level(QUIET))
    };
    height >= RIDER_HEIGHT && carries() || has_word(&platform.track.kind, &PLATFORMS)
}

/// Whether one of it was put there as it began.
fn has_spawned(scan: &Scan, pile: &Pile) -> bool {
    pile.members.iter().filter_map(|&actor| scan.tracks.of_actor(actor)).any(|track| {
        let [from, to] = track.around([pile.span[0]; 2]);
        (track.point_at(from)..=track.point_at(to)).any(|point| {
            let is_put = point > 0 && track.way(point).length() > scan.limits.teleport_distance;
            is_put
                && (point == track.segment_of(point).points.start
                    || scan.is_explained(track, point))
        })
    })
}

/// Whether one is under a move order, and both keep their velocities from before until after `span`.
fn ignore_each_other(pair: [&Track; 2], [start, end]: [f64; 2]) -> bool {
    let times =
        [start - 2.0 * RECOVERY, start - RECOVERY, start, start.midpoint(end), end, end + RECOVERY];
    let velocities = |track: &Track| {
        Vec::from_iter(
            times
                .windows(2)
                .map(|it| (track.position_at(it[1]) - track.position_at(it[0])) / (it[1] - it[0])),
        )
    };
    let is_steady =
        |all: &Vec<DVec3>| all.iter().all(|it| it.distance(all[0]) <= 0.1 * all[0].length());
    let [a, b] = pair.map(velocities);
    pair.iter().any(|track| track.context.goal(start).is_some())
        && a[0] != b[0]
        && is_steady(&a)
        && is_steady(&b)
}

fn episode<'a>(scan: &Scan, pile: &Pile<'a>, jam: Option<&Jam>) -> Episode<'a> {
    let (Deepest { pair: [track, other], time, depth, .. }, span) = (pile.deepest, pile.span);
    let (limit, seconds) = (scan.limits.max_overlap, span[1] - span[0]);
    let extent = match (jam, pile.members.len()) {
        (Some(jam), _) => format!("the worst in a jam of {}", jam.bodies),
        (None, ..=2) if seconds == 0.0 => "for one frame".into(),
        (None, ..=2) => format!("for {} s", rounded(seconds, 2)),
        (None, bodies) => format!("in a pile of {bodies} that lasted {} s", rounded(seconds, 2)),
    };
    let mut cause = match scan.long_frame(track, span[0]).filter(|_| seconds <= RECOVERY) {
        _ if jam.is_some() => {
            Cause::new("crowding", "crowding", "they press on each other").advise(MAKE_ROOM)
        }
        Some(frame) => scan.hitch(frame),
        None if ignore_each_other([track, other], span) => {
            let because = "neither slowed or turned, before, during or after it";
            Cause::new("no_avoidance", "no avoidance", because)
                .advise(scan.advice(&AVOID))
                .shown_by(&[Plot::Travel, Plot::Heading])
        }
        None => Cause::unknown("a long frame, a dead body, different floors"),
    };
    if pile.deepest.is_guessed(scan) {
        let radius = cm(ActorSettings::default().radius);
        cause.because +=
            &format!(". The radius of {radius} is a guess: an `actor` line's `radius` settles it");
    }
    let what = format!(
        "{} and {} overlapped by {}, over the limit of {}, {extent}",
        track.name,
        other.name,
        cm(depth),
        cm(limit)
    );
    Episode { span, what, excess: depth - limit, ..Episode::new(OVERLAP, track, time, cause) }
}

#[cfg(test)]
mod tests {
    use crate::fixtures::paths::*;
    use serde_json::json;

    #[test]
    fn an_overlap_says_when_its_radii_are_guessed() {
        only(squeeze(), "overlap", "unknown", &["by 28 cm", "is a guess"]);
        let sizes = ["a", "b"].map(|name| json!({"type": "actor", "name": name, "radius": 34}));
        let finding = only([sizes.into(), squeeze()].concat(), "overlap", "unknown", &["by 28 cm"]);
        assert!(!finding.message.contains("guess"));
    }

    #[test]
    fn bodies_of_no_given_size_that_keep_stopping_at_one_distance_only_touch() {
        let pair = |i: u8, gap: f64| {
            let x = f64::from(i) * 1000.0;
            [at(&format!("a{i}"), x, 0.0), at(&format!("b{i}"), x + gap, 0.0)]
        };
        let gaps = [32.0, 32.1, 32.0, 32.3, 32.2, 32.0, 45.0, 12.0];
        let all = found(frames(|_, _| (0..).zip(gaps).flat_map(|(i, gap)| pair(i, gap)).collect()));
        let left: Vec<_> = all.iter().filter(|finding| finding.habit.is_none()).collect();
        assert!(left.len() == 1 && left[0].message.starts_with("a7 and b7"), "{left:?}");
    }

    #[test]
    fn a_pile_of_two_hundred_is_one_finding_and_a_distant_pair_another() {
        let body = |i: u8| at(&i.to_string(), f64::from(i % 20) * -45.0, f64::from(i / 20) * 45.0);
        let pair = [at("a", 9000.0, 0.0), at("b", 9030.0, -30.0)];
        let findings = found(frames(|_, _| (0..200).map(body).chain(pair.clone()).collect()));
        let piles: Vec<_> = findings.iter().map(|f| f.message.contains("a pile of 200")).collect();
        assert_eq!(piles, [false, true]);
    }
}
