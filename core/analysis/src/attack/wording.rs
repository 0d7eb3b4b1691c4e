//! Each decision of attack steering in words. The log, Why and the findings all use these.

use crate::Level;
use crate::words::{cm, rounded, side, whole};
use footwork_sim::Settings;
use footwork_sim::attack::{
    AttackDecision, Candidate, Cut, Idle, NoTarget, PickedBy, Plan, Sighting, SpeedCap,
    StopDistances, Verdict,
};
use footwork_sim::body::Blocker;

/// Each window's decision and each stop distance are logged; the rest is verbose.
pub(crate) fn log_level(decision: &AttackDecision) -> Level {
    match decision {
        AttackDecision::Started { .. }
        | AttackDecision::StopDistance(_)
        | AttackDecision::WindowOpened { .. }
        | AttackDecision::Swing { .. }
        | AttackDecision::Hit(_) => Level::Log,
        _ => Level::Verbose,
    }
}

pub(crate) fn log_text(decision: &AttackDecision, settings: &Settings) -> String {
    let name = |actor: &usize| settings.actor_name(*actor);
    let listed =
        |lines: Vec<String>| lines.iter().map(|line| format!("; {line}")).collect::<String>();
    let weighed = |all: &[Candidate]| listed(all.iter().map(|c| candidate(c, settings)).collect());
    match decision {
        AttackDecision::Started { move_name, style, weapon } => {
            let weapon =
                weapon.as_ref().map_or(String::new(), |weapon| format!(", weapon {weapon}"));
            format!("Attack {move_name} starts: style {style}{weapon}")
        }
        AttackDecision::TargetPicked { target, by, candidates } => {
            format!("Target {}, {}{}", name(target), picked_by(*by), weighed(candidates))
        }
        AttackDecision::NoTarget { reason, candidates } => {
            format!("No target: {}{}", no_target(*reason), weighed(candidates))
        }
        AttackDecision::StopDistance(stop) => stop_distance(stop),
        AttackDecision::WindowOpened { window, window_type, plan: what } => {
            format!("{} {window}: {}", window_type.label(), plan(what, settings))
        }
        AttackDecision::Travel { from, to, seconds, cuts, .. } => {
            let cuts = listed(cuts.iter().map(|each| cut(each, settings)).collect());
            format!("{}{cuts}", travel((to - from).truncate().length(), *seconds))
        }
        AttackDecision::WindowClosed { window, travelled, short_by } => {
            format!("Window {window} ends: {}", arrival(*travelled, *short_by))
        }
        AttackDecision::Swing { reach, arc, enemies, .. } => {
            let nearest = enemies.iter().min_by(|a, b| a.gap.total_cmp(&b.gap));
            let nearest = nearest.map_or("no enemy near".into(), |seen| sighting(seen, settings));
            format!("Swing, reach {}, arc {}°: {nearest}", cm(*reach), whole(*arc))
        }
        AttackDecision::Hit(seen) => format!("Hit {}", sighting(seen, settings)),
        AttackDecision::SwingEnded { .. } => "Swing ends".into(),
        AttackDecision::Ended { interrupted: true } => "Attack is interrupted".into(),
        AttackDecision::Ended { interrupted: false } => "Attack ends".into(),
    }
}

pub(super) fn picked_by(by: PickedBy) -> &'static str {
    match by {
        PickedBy::Lock => "the held lock",
        PickedBy::Score => "the best score",
    }
}

pub(super) fn no_target(reason: NoTarget) -> &'static str {
    match reason {
        NoTarget::SteeringOff => "Steering is Off",
        NoTarget::NoTargeting => "the character has no Targeting component or config",
        NoTarget::NoSteeringWindow => "the section has no window that steers",
        NoTarget::NoCandidate => "targeting found no enemy",
    }
}

pub(super) fn candidate(candidate: &Candidate, settings: &Settings) -> String {
    let verdict = match candidate.verdict {
        Verdict::Eligible { score } => format!("score {score:.2}"),
        Verdict::Dead => "dead".into(),
        Verdict::WrongTeam { team } => format!("team {team} is not targeted"),
        Verdict::NotTargetable => "not targetable".into(),
        Verdict::BeyondScanRadius { limit } => format!("beyond the scan radius of {}", cm(limit)),
    };
    let name = settings.actor_name(candidate.actor);
    format!("{name}, {} away, {}: {verdict}", cm(candidate.distance), side(candidate.angle))
}

pub(super) fn stop_distance(stop: &StopDistances) -> String {
    let (source, distance) = stop.in_force();
    format!("Stop distance {}, from the {}", cm(distance), source.label())
}

pub(super) fn plan(plan: &Plan, settings: &Settings) -> String {
    let name = |actor: usize| settings.actor_name(actor);
    match *plan {
        Plan::Glide { target, distance, seconds, cap } => {
            let pace = match cap {
                Some(cap) if cap.speed * seconds < distance => coverage(cap, distance, seconds),
                Some(cap) => format!("{} is {} cm/s", cap.limit.label(), whole(cap.speed)),
                None => format!("{} cm/s on average", whole(distance / seconds)),
            };
            format!(
                "glide {} to {} in {} s; {pace}",
                cm(distance),
                name(target),
                rounded(seconds, 3)
            )
        }
        Plan::AlreadyInRange { target, gap, stop_distance } => format!(
            "turn only; the gap to {} is {}, within the stop distance of {}",
            name(target),
            cm(gap),
            cm(stop_distance)
        ),
        Plan::BeyondMaxApproachDistance { target, distance, limit } => format!(
            "turn only; {} is {} away, beyond the Max Approach Distance of {}",
            name(target),
            cm(distance),
            cm(limit)
        ),
        Plan::FaceOnly { target, gap } => {
            format!(
                "turn only; the Mode is Face Only, and the gap to {} is {}",
                name(target),
                cm(gap)
            )
        }
        Plan::Idle { ref reason } => format!("no steering; {}", idle(reason)),
    }
}

fn idle(reason: &Idle) -> String {
    match reason {
        Idle::SteeringOff => no_target(NoTarget::SteeringOff).into(),
        Idle::NoTarget => "the attack has no target".into(),
    }
}

/// "Fixed Speed covers 210 of 382 cm at 600 cm/s"
pub(super) fn coverage(cap: SpeedCap, distance: f64, seconds: f64) -> String {
    let covered = whole((cap.speed * seconds).min(distance));
    format!(
        "{} covers {covered} of {} at {} cm/s",
        cap.limit.label(),
        cm(distance),
        whole(cap.speed)
    )
}

pub(super) fn travel(length: f64, seconds: f64) -> String {
    format!("Moved {} cm at {} cm/s", rounded(length, 1), whole(length / seconds.max(1e-9)))
}

pub(super) fn arrival(travelled: f64, short_by: f64) -> String {
    if short_by < 0.5 {
        format!("travelled {}", cm(travelled))
    } else {
        format!("travelled {}, and ended {} from its landing point", cm(travelled), cm(short_by))
    }
}

pub(super) fn cut(cut: &Cut, settings: &Settings) -> String {
    let (what, wanted, allowed) = match *cut {
        Cut::SpeedLimit { cap, wanted, allowed } => (cap.limit.label().into(), wanted, allowed),
        Cut::Blocked { by, wanted, allowed } => (blocker(by, settings), wanted, allowed),
    };
    format!("{what} allowed {} of {} cm", rounded(allowed, 1), rounded(wanted, 1))
}

pub(super) fn blocker(blocker: Blocker, settings: &Settings) -> String {
    match blocker {
        Blocker::Level => "the level".into(),
        Blocker::Actor(actor) => format!("{}'s capsule", settings.actor_name(actor)),
    }
}

pub(super) fn sighting(seen: &Sighting, settings: &Settings) -> String {
    format!(
        "{} at a gap of {}, {}",
        settings.actor_name(seen.actor),
        cm(seen.gap),
        side(seen.angle)
    )
}
