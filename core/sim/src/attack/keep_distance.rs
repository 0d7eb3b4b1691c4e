//! Keep Distance: an attack's travel stops the stop distance short of the enemies in its path.

use super::{Attacker, Other};
use crate::id::ActorId;
use crate::math::TINY;
use crate::montage::{Montage, WindowKind};
use glam::DVec2;

/// Whether a montage counts as an attack. A dodge or a hit reaction plays as authored.
pub(super) fn is_attack(attacker: &Attacker, montage: &Montage) -> bool {
    montage.windows.iter().any(|window| match &window.kind {
        WindowKind::Approach(approach) | WindowKind::ApproachOrMove(approach, _) => {
            approach.approach_target_name == attacker.style.approach_target_name
        }
        WindowKind::MeleeTrace(_) | WindowKind::SkewWarp(..) | WindowKind::GapCloserWarp(..) => {
            true
        }
        WindowKind::EngineSkewWarp(..) | WindowKind::Lunge(_) => false,
    })
}

/// Adds the target and the enemies that the scan finds. None is ever taken off, so a body that has
/// gone limp still counts.
pub(super) fn count(
    attacker: &Attacker,
    from: DVec2,
    target: Option<ActorId>,
    counted: &mut Vec<ActorId>,
) {
    let found = attacker.scan(from).chain(attacker.other(target));
    for other in found.filter(|other| other.blocks) {
        if let Err(place) = counted.binary_search(&other.actor) {
            counted.insert(place, other.actor);
        }
    }
}

/// A body's path: the strip that its capsule sweeps along a direction.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub from: DVec2,
    /// A unit vector.
    pub direction: DVec2,
    /// Seconds into the step at which the others are taken.
    pub elapsed: f64,
}

impl Line {
    /// How far the body may go before its gap to `other` is `stop_distance`; negative if it is
    /// closer already. None if the path does not run into `other`.
    pub(super) fn room(
        self,
        attacker: &Attacker,
        other: &Other,
        stop_distance: f64,
    ) -> Option<f64> {
        let offset = other.flat_at(self.elapsed) - self.from;
        let (along, side) = (offset.dot(self.direction), self.direction.perp_dot(offset));
        let radii = attacker.radii(other);
        let ring = radii + stop_distance;
        // With a margin, so that rounding does not decide a slide along a capsule.
        (along > TINY && side.abs() < radii - TINY)
            .then(|| along - (ring * ring - side * side).sqrt())
    }

    /// The one of `others` that leaves the least room, with that room. Ties go to the first.
    pub(super) fn first<'a>(
        self,
        attacker: &Attacker,
        others: impl Iterator<Item = &'a Other>,
        stop_distance: f64,
    ) -> Option<(&'a Other, f64)> {
        let in_path =
            others.filter_map(|other| Some((other, self.room(attacker, other, stop_distance)?)));
        in_path.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
