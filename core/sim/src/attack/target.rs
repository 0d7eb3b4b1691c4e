//! Which enemy an attack takes.

use super::{AttackDecision, Attacker, Candidate, NoTarget, Other, PickedBy, Steering, Verdict};
use crate::ActorId;
use crate::body::Body;
use crate::math::{bearing, yaw_of};

/// Decides the target of an attack whose section does or does not have a window that steers.
pub(super) fn pick(attacker: &Attacker, body: &Body, steers: bool) -> AttackDecision {
    let candidates: Vec<_> = attacker.others().map(|other| weigh(attacker, body, other)).collect();
    let choice = if attacker.style.steering == Steering::Off {
        Err(NoTarget::SteeringOff)
    } else if !attacker.targeting {
        Err(NoTarget::NoTargeting)
    } else if !steers {
        Err(NoTarget::NoSteeringWindow)
    } else {
        soft_target(attacker, &candidates).ok_or(NoTarget::NoCandidate)
    };
    match choice {
        Ok((target, by)) => AttackDecision::TargetPicked { target, by, candidates },
        Err(reason) => AttackDecision::NoTarget { reason, candidates },
    }
}

/// The lock if it is eligible, else the best score. Ties go to the lower id.
fn soft_target(attacker: &Attacker, candidates: &[Candidate]) -> Option<(ActorId, PickedBy)> {
    let eligible = candidates.iter().filter_map(|candidate| match candidate.verdict {
        Verdict::Eligible { score } => Some((candidate.actor, score)),
        _ => None,
    });
    match eligible.clone().find(|&(actor, _)| Some(actor) == attacker.controls.lock) {
        Some((locked, _)) => Some((locked, PickedBy::Lock)),
        None => {
            eligible.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(best, _)| (best, PickedBy::Score))
        }
    }
}

fn weigh(attacker: &Attacker, body: &Body, other: &Other) -> Candidate {
    let offset = (other.position - body.position).truncate();
    let distance = offset.length();
    let angle = bearing(yaw_of(attacker.controls.stick).unwrap_or(attacker.controls.aim), offset);
    let scan_radius = attacker.style.scan_radius;
    let verdict = if !other.alive {
        Verdict::Dead
    } else if !attacker.is_enemy(other) {
        Verdict::WrongTeam { team: other.team }
    } else if distance > scan_radius {
        Verdict::BeyondScanRadius { limit: scan_radius }
    } else if !other.targetable {
        Verdict::NotTargetable
    } else {
        Verdict::Eligible { score: distance / scan_radius.max(1.0) + angle.abs() / 180.0 }
    };
    Candidate { actor: other.actor, distance, angle, verdict }
}
