//! A stretch of frames in which one thing was wrong, and its wording as a finding.

use super::pace::Step;
use crate::crowd::point;
use crate::words::{cm, rounded, whole};
use crate::{Attempt, Finding, Harm, Subject};
use footwork_session::Changes;
use footwork_sim::{ActorId, Settings};
use glam::DVec3;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Symptom {
    /// `allowed` is the distance, in cm, that a usual frame would have explained.
    Teleport {
        allowed: f64,
    },
    Overlap {
        with: ActorId,
        place: DVec3,
        guessed_radius: Option<f64>,
    },
    Jitter,
    SnapTurn,
    /// Each body stayed `within` so many cm, about `place`.
    Stuck {
        place: DVec3,
        within: f64,
    },
    Orbit {
        place: DVec3,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Episode {
    /// At its worst: what it was, whose, when, and how much against which limit (cm, degrees,
    /// seconds or turns).
    pub symptom: Symptom,
    pub actor: ActorId,
    pub worst: Step,
    pub size: f64,
    pub limit: f64,
    /// The long frame that explains all of it.
    pub hitch: Option<Step>,
    pub first: Step,
    pub last: Step,
    /// How many times it happened.
    pub count: usize,
    /// How many characters it happened to.
    pub bodies: usize,
    /// It stands for all the overlaps of a jam of that many.
    pub jammed: bool,
}

impl Episode {
    pub(super) fn new(symptom: Symptom, actor: ActorId, step: Step, size: f64, limit: f64) -> Self {
        let (worst, first, last) = (step, step, step);
        Self {
            symptom,
            actor,
            worst,
            size,
            limit,
            hitch: None,
            first,
            last,
            count: 1,
            bodies: 1,
            jammed: false,
        }
    }

    pub(super) fn join(episodes: impl Iterator<Item = Self>) -> Option<Self> {
        episodes.reduce(|mut all, more| {
            all.absorb(more);
            all
        })
    }

    /// Takes in more of the same.
    pub(super) fn absorb(&mut self, other: Self) {
        *self = Self {
            hitch: self.hitch.and(other.hitch),
            first: if other.first.frame < self.first.frame { other.first } else { self.first },
            last: if other.last.frame > self.last.frame { other.last } else { self.last },
            count: self.count + other.count,
            ..if other.size > self.size { other } else { *self }
        };
    }

    pub(super) fn seconds(&self) -> f64 {
        self.last.time - self.first.time
    }

    pub(super) fn finding(&self, settings: &Settings) -> Finding {
        let (symptom, noun, harm) = match self.symptom {
            Symptom::Teleport { .. } => ("teleport", ["teleport", "teleports"], Harm::Glitch),
            Symptom::Overlap { .. } => ("overlap", ["overlap", "overlaps"], Harm::Intrusion),
            Symptom::Jitter => ("jitter", ["bout of jitter", "bouts of jitter"], Harm::Glitch),
            Symptom::SnapTurn => ("snap_turn", ["snap turn", "snap turns"], Harm::Glitch),
            Symptom::Stuck { .. } => ("stuck", ["jam", "jams"], Harm::Miss),
            Symptom::Orbit { .. } => ("orbit", ["orbit", "orbits"], Harm::Glitch),
        };
        let ms = |seconds: f64| whole(seconds * 1000.0);
        let (cause, blame, because) = match self.hitch {
            Some(Step { dt, usual, .. }) => {
                let because =
                    format!("a frame took {} ms, against the usual {}", ms(dt), ms(usual));
                ("hitch", "a hitch", because)
            }
            None if self.jammed => ("crowding", "crowding", "they press on each other".into()),
            None if matches!(self.symptom, Symptom::Stuck { .. }) => {
                let because = "they were on their way, and had no room to go on";
                ("crowding", "crowding", because.into())
            }
            None => {
                let because = format!("the cause is unknown; ruled out: {}", self.ruled_out());
                ("unknown", "cause unknown", because)
            }
        };
        Finding {
            symptom,
            cause,
            noun,
            blame,
            attempt: Attempt {
                actor: self.actor,
                kind: crate::AttemptKind::Movement,
                label: "movement".into(),
                start_frame: self.first.frame,
                end_frame: Some(self.last.frame),
            },
            frame: self.worst.frame,
            message: format!("{}: {because}.{}", self.measured(settings), self.doubt()),
            blamed_key: None,
            fix_sought: true,
            subject: match self.symptom {
                Symptom::Stuck { place, .. } | Symptom::Orbit { place } => Some(Subject {
                    spread: 0.0,
                    unit: None,
                    name: settings.actor_name(self.actor).into(),
                    place,
                    frames: [self.first.frame, self.last.frame],
                }),
                _ => None,
            },
            fix: Changes::new(),
            severity: harm.severity(self.size - self.limit),
        }
    }

    fn measured(&self, settings: &Settings) -> String {
        let Self { size, limit, count, bodies, .. } = *self;
        let (name, seconds) = (settings.actor_name(self.actor), rounded(self.seconds(), 2));
        let again = match (bodies, count) {
            (1, 1) => String::new(),
            (1, _) => format!(" (the worst of {count} in {seconds} s)"),
            _ => format!(" (the worst of {bodies} characters)"),
        };
        match self.symptom {
            Symptom::Teleport { allowed } => format!(
                "{name} moved {} in one frame{again}, over the limit of {} beyond the {} that speed explains",
                cm(size),
                cm(limit),
                cm(allowed)
            ),
            Symptom::Overlap { with, .. } => format!(
                "{name} and {} overlapped by {}, over the limit of {}, {}",
                settings.actor_name(with),
                cm(size),
                cm(limit),
                match (bodies, self.first.frame == self.last.frame) {
                    _ if self.jammed => format!("the worst in a jam of {bodies}"),
                    (..=2, true) => "for one frame".into(),
                    (..=2, false) => format!("for {seconds} s"),
                    _ => format!("in a pile of {bodies} that lasted {seconds} s"),
                }
            ),
            Symptom::Jitter => format!(
                "{name} shook back and forth {count} times in {seconds} s, by up to {} cm, over the limit of {} cm",
                rounded(size, 1),
                rounded(limit, 1)
            ),
            Symptom::Stuck { place, within } => format!(
                "{bodies} characters were jammed around {} for {} s; {name} advanced less than {} in {} s, over the limit of {} s",
                point(place),
                rounded(self.seconds(), 1),
                cm(within),
                rounded(size, 1),
                rounded(limit, 1)
            ),
            Symptom::Orbit { place } => format!(
                "{name} circled {} times in {seconds} s at {}, over the limit of {limit}",
                rounded(size, 1),
                point(place)
            ),
            Symptom::SnapTurn => format!(
                "{name} turned {}° in one frame{again}, over the limit of {}°",
                whole(size),
                whole(limit)
            ),
        }
    }

    fn ruled_out(&self) -> &'static str {
        match self.symptom {
            Symptom::Teleport { .. } => "a long frame, its own speed, a spawn, a restarted clock",
            Symptom::Overlap { .. } => "a long frame, a dead body, different floors",
            Symptom::Jitter => "uneven frame times, steady movement",
            Symptom::SnapTurn => "a long frame, the start of an attack, a spawn",
            Symptom::Stuck { .. } => "a group that stands",
            Symptom::Orbit { .. } => "a wide circuit, turning on the spot, a lock on a target",
        }
    }

    fn doubt(&self) -> String {
        let Symptom::Overlap { guessed_radius: Some(radius), .. } = self.symptom else {
            return String::new();
        };
        format!(" The radius of {} is a guess: an `actor` line's `radius` settles it.", cm(radius))
    }
}

/// One long frame makes everyone jump, and is one episode.
pub(super) fn join_hitches(episodes: Vec<Episode>) -> Vec<Episode> {
    let (mut joined, mut places) = (Vec::<Episode>::new(), BTreeMap::new());
    for episode in episodes {
        let shared = match episode.symptom {
            Symptom::Teleport { .. } => episode.hitch.map(|step| (step.frame, 0)),
            Symptom::SnapTurn => episode.hitch.map(|step| (step.frame, 1)),
            _ => None,
        };
        let place = shared.map(|shared| *places.entry(shared).or_insert(joined.len()));
        match place.and_then(|place| joined.get_mut(place)) {
            Some(known) => {
                let bodies = known.bodies + 1;
                known.absorb(episode);
                known.bodies = bodies;
            }
            None => joined.push(episode),
        }
    }
    joined
}
