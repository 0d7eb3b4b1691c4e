//! A body is put elsewhere on the server's word.

use super::Find;
use super::stops_differ::stops_apart;
use crate::base::{Cause, Correction, Fault, Finding, Harm, Online, Plot, Rule, Run, Symptom};
use crate::systems::network::causes::of_disagreement;
use crate::systems::network::lanes::Lane;
use crate::systems::network::pairing::MAX_LAG;
use crate::systems::network::scan::{Scan, finding, montages};
use crate::systems::network::{jumps, lanes, speeds};
use crate::words::{cm, whole};
use footwork_session::Result;
use footwork_sim::ActorId;
use footwork_sim::network::Machine;
use std::collections::HashMap;

pub(super) const RULE: Rule<Find> = Rule {
    symptom: VISIBLE_CORRECTION,
    summary: "A correction moved the mesh by more than Max Correction in one frame, after any \
        smoothing. In a trace, a correction is a \
        lone jump toward the server's body that the server did not make, so one that the game \
        smooths is not seen.",
    causes: &[
        (
            "own_stop_distance",
            "The server stops by the move's own Stop Distance, which a copy does not know.",
        ),
        (
            "setting_differs",
            "A setting in play has two values. It is not blamed if the fault is the same with \
            them equal.",
        ),
        (
            "moving_target",
            "The target's speed over the round trip explains at least half of the difference.",
        ),
        ("lost_packet", "A packet was lost on its way."),
        ("jitter", "The start came late."),
        (
            "speed_differs",
            "In a trace, the two machines walk the body at different speeds. Then smaller corrections count too.",
        ),
    ],
    find: Find { in_attempt: Some(in_attempt), in_session: Some(while_walking) },
};

const VISIBLE_CORRECTION: Symptom = Symptom {
    key: "visible_correction",
    noun: ["visible correction", "visible corrections"],
    harm: Harm::Glitch,
};

/// Corrections that follow each other within this many seconds are one finding.
const QUIET: f64 = 1.0;
/// A long session is read in parts of this many frames.
const PART: usize = 3600;

fn in_attempt(run: &Run, online: &Online) -> Vec<Fault> {
    let (limit, label) = (run.model.settings.findings.max_correction, &run.attempt.label);
    let faults = online.against_authority().filter_map(|pair @ [machine, _]| {
        // A copy's correction only ends what its stop began, and may carry a frame's travel.
        let visible = machine.corrections.iter().filter(|each| match machine.is_copy() {
            true => {
                stops_apart(run, pair).is_none()
                    && each.seen() > limit + machine.step_after(each.frame) * each.share_seen()
            }
            false => each.seen() > limit,
        });
        let worst = visible.max_by(|a, b| a.seen().total_cmp(&b.seen()))?;
        let (size, who, name) = (worst.distance(), run.name(run.attempt.actor), &machine.name);
        let mesh =
            worst.mesh_jump.map_or(String::new(), |it| format!(" and its mesh jumped {},", cm(it)));
        let what = format!(
            "{who} was corrected by {} on the {name} for {label},{mesh} over the limit of {}",
            cm(size),
            cm(limit)
        );
        let cause = of_disagreement(run, online, pair, size);
        Some(VISIBLE_CORRECTION.fault(worst.frame, &what, worst.seen() - limit, cause))
    });
    faults.collect()
}

/// Visible corrections that belong to no attack or traversal.
fn while_walking(scan: &Scan, _: &[Finding]) -> Result<Vec<Finding>> {
    let (session, timeline) = (scan.session, scan.session.timeline());
    let (names, limit) = (session.machines(), scan.settings.findings.max_correction);
    let views = names.iter().map(|name| Ok(montages(&*session.on(name)?)));
    let played = views.collect::<Result<Vec<_>>>()?.concat();
    let is_walking = |actor: ActorId, frame: usize| {
        let since = timeline.frame_at(timeline.time_of(frame) - 2.0 * scan.answer);
        !played.iter().any(|each| {
            (each.actor == actor && each.start_frame <= frame)
                && each.end_frame.is_none_or(|end| end >= since)
        })
    };
    let mut all: Vec<(ActorId, usize, Correction)> = Vec::new();
    // By actor, machine and frame: the speeds of that machine and the server, where they differ.
    let mut differing = HashMap::new();
    for first in timeline.frames().step_by(PART) {
        // A jump is judged by the second on either side of it.
        let time = |frame| timeline.time_of(frame);
        let span = timeline.frame_at(time(first) - MAX_LAG)
            ..=timeline.frame_at(time(first + PART) + MAX_LAG);
        let frames = session.frames(span).collect::<Result<Vec<_>>>()?;
        for actor in 0..scan.settings.actors.len() {
            let mut lanes = lanes::lanes(&names, actor);
            frames.iter().for_each(|frame| lanes::add(&mut lanes, frame));
            for (index, lane) in lanes.iter().enumerate() {
                let mut own = corrections_of(scan, lane, &lanes);
                own.retain(|each| each.seen() > limit);
                if let Some(server) =
                    lanes.iter().find(|it| it.is(Machine::Server) && session.trace().is_some())
                {
                    let by_speed = speeds::corrections(lane, server);
                    for bout in by_speed.chunk_by(|a, b| time(b.frame) - time(a.frame) <= QUIET) {
                        let Some(speeds) = speeds::speeds(lane, server, bout) else { continue };
                        differing
                            .extend(bout.iter().map(|each| ((actor, index, each.frame), speeds)));
                        own.retain(|known| bout.iter().all(|each| each.frame != known.frame));
                        own.extend(bout);
                    }
                }
                let own = own.into_iter().filter(|each| {
                    (first..first + PART).contains(&each.frame) && is_walking(actor, each.frame)
                });
                all.extend(own.map(|each| (actor, index, each)));
            }
        }
    }
    all.sort_by_key(|&(actor, machine, each)| (actor, machine, each.frame));
    let bouts = all.chunk_by(|a, b| {
        (a.0, a.1) == (b.0, b.1)
            && timeline.time_of(b.2.frame) - timeline.time_of(a.2.frame) <= QUIET
    });
    let found = bouts.filter_map(|bout| {
        let &(actor, machine, worst) =
            bout.iter().max_by(|a, b| a.2.distance().total_cmp(&b.2.distance()))?;
        let (name, size, count) = (&names[machine], worst.distance(), bout.len());
        let again = if count > 1 { format!(" (the worst of {count})") } else { String::new() };
        let measure = match size > limit {
            true => format!("over the limit of {}", cm(limit)),
            false => format!("{} in all", cm(bout.iter().map(|each| each.2.distance()).sum())),
        };
        let who = scan.settings.actor_name(actor);
        let what = format!("{who} was corrected by {} on the {name}{again}, {measure}", cm(size));
        let speeds = bout.iter().find_map(|each| differing.get(&(actor, machine, each.2.frame)));
        let cause = match speeds.zip(session.trace()) {
            Some((&[own, other], info)) => {
                let because = format!(
                    "it moves at {} cm/s there, and at {} on the server",
                    whole(own),
                    whole(other)
                );
                let cause = Cause::new("speed_differs", "a speed that differs", because);
                cause.advise(speeds::SAME_SPEED.for_engine(info.engine)).shown_by(&[Plot::Travel])
            }
            None => scan.cause(actor, name, false),
        };
        let fault = VISIBLE_CORRECTION.fault(worst.frame, &what, size - limit, cause);
        Some(finding(fault, actor, [bout.first()?.2.frame, bout.last()?.2.frame]))
    });
    Ok(found.collect())
}

fn corrections_of(scan: &Scan, lane: &Lane, lanes: &[Lane]) -> Vec<Correction> {
    match lanes.iter().find(|lane| lane.is(Machine::Server)) {
        Some(server) if scan.session.trace().is_some() => jumps::corrections(lane, server),
        _ => lane.corrections.iter().map(|&(_, each)| each).collect(),
    }
}

#[cfg(test)]
mod tests {
    use crate::fixtures::scenes::*;
    use footwork_sim::network::{Message, NetworkDecision};

    #[test]
    fn a_start_that_was_lost_is_blamed_for_its_correction() {
        let mut corrected = 0;
        for seed in 0..16 {
            let seed = format!("seed={seed}");
            let session = run(DUEL, &[LINK, "network.loss=0.3", &seed]);
            let (mut was_lost, mut is_visible) = (false, false);
            for frame in session.frames(0..=usize::MAX) {
                for decision in frame.unwrap().events.iter().filter_map(|event| event.network()) {
                    match *decision {
                        NetworkDecision::Sent {
                            message: Message::Attack, seconds: None, ..
                        } => was_lost = true,
                        NetworkDecision::Corrected { from, to, .. } => {
                            is_visible |= from.distance(to) > LIMIT
                        }
                        _ => {}
                    }
                }
            }
            let wanted =
                Vec::from_iter(is_visible.then_some(("visible_correction", "lost_packet")));
            assert_eq!(names(&findings(&session)), wanted, "{seed}");
            assert!(was_lost || !is_visible, "{seed}");
            corrected += usize::from(is_visible);
        }
        assert!(corrected > 0);
    }

    #[test]
    fn a_server_that_accelerates_slower_corrects_a_walk() {
        let strict =
            [LINK, "machine.server.locomotion.acceleration=200", "findings.max_correction=1"];
        let found = findings(&run(WALK, &strict));
        assert_eq!(names(&found), [("visible_correction", "setting_differs")]);
        assert!(found[0].message.contains("`locomotion.acceleration`"));
    }
}
