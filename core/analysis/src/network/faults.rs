//! Where the machines disagree about one attempt.

use super::causes::{self, SETTING_DIFFERS, times};
use super::pairing::MAX_LAG;
use super::play::answer_seconds;
use super::{MachineTake, Online};
use crate::cause::{Cause, Symptom};
use crate::finding::Fault;
use crate::words::{cm, rounded};
use crate::{AttemptKind, Harm, Take, Trial};
use footwork_session::Changes;
use footwork_sim::network::Machine;

pub(super) const VISIBLE_CORRECTION: Symptom = Symptom {
    key: "visible_correction",
    noun: ["visible correction", "visible corrections"],
    harm: Harm::Glitch,
};
const STOPS_DIFFER: Symptom = Symptom {
    key: "stops_differ",
    noun: ["mismatched stop", "mismatched stops"],
    harm: Harm::Glitch,
};
const STARTED_TWICE: Symptom =
    Symptom { key: "started_twice", noun: ["double start", "double starts"], harm: Harm::Miss };
pub(super) const NEVER_STARTED: Symptom =
    Symptom { key: "never_started", noun: ["missing start", "missing starts"], harm: Harm::Miss };

/// The faults of a take among several machines, given the `own` that its machine alone shows.
pub(crate) fn with_disagreements(take: &Take, online: &Online, mut own: Vec<Fault>) -> Vec<Fault> {
    if online.own().is_some_and(|machine| machine.starts.is_empty()) {
        return never_started(take, online).into_iter().collect();
    }
    drop_artefacts(take, online, &mut own);
    for remedy in own.iter_mut().flat_map(|fault| &mut fault.remedies) {
        *remedy = online.redirect(std::mem::take(remedy));
    }
    if !online.is_main {
        return own;
    }
    // Machines that did not play it once each have no stops to compare.
    let mut found: Vec<_> =
        never_started(take, online).into_iter().chain(started_twice(take, online)).collect();
    if found.is_empty() {
        found = differences(take, online);
    }
    if take.game.is_some() {
        found.iter_mut().for_each(|fault| fault.remedies.clear());
    }
    own.extend(found);
    own
}

/// A server plays moves in bursts and a copy is placed by updates, so their frames show turns and
/// paths that nobody took. What they show stands if the controlling machine shows it too, or if
/// their settings differ. The server's own misses stand, since it decides who is hit.
fn drop_artefacts(take: &Take, online: &Online, faults: &mut Vec<Fault>) {
    let relayed = online.own().filter(|own| own.told_by.is_some() && !faults.is_empty());
    let Some((own, first)) = relayed.zip(online.first()) else { return };
    if !causes::differences_in(take, [own, first]).is_empty() {
        return;
    }
    let Some(mut original) = online.take_on(first, &take.attempt) else { return };
    original.goal = take.goal;
    let shown = original.faults();
    let decides = !own.is_copy() && take.attempt.kind == AttemptKind::Attack;
    faults.retain(|fault| {
        decides && Harm::Miss.is_of(fault.severity)
            || shown.iter().any(|other| other.symptom == fault.symptom)
    });
}

pub(super) fn never_started(take: &Take, online: &Online) -> Option<Fault> {
    let first = online.first()?;
    let (start, limit) = (first.start_frame()?, take.model.settings.findings.max_correction);
    let began = first.frame(start)?.time;
    let due = began + MAX_LAG + online.link().map_or(0.0, |_| answer_seconds(take.settings()));
    let could_have = |machine: &&MachineTake| {
        let living = machine.samples().filter(|&(frame, _)| frame >= start);
        let last = living.take_while(|(_, sample)| sample.alive).last();
        last.and_then(|(frame, _)| machine.frame(frame)).is_some_and(|frame| frame.time >= due)
    };
    // A trace that reports no attempts may have played this one all the same.
    let followed = |machine: &MachineTake| {
        first.stop.is_none_or(|stop| {
            machine
                .samples()
                .any(|(frame, at)| at.position.distance(stop) <= limit + machine.step_after(frame))
        })
    };
    let missing = online.machines.iter().filter(|each| each.starts.is_empty());
    let missing: Vec<_> =
        missing.filter(could_have).filter(|each| !each.is_silent || !followed(each)).collect();
    // What the server never started, it told nobody of.
    let serves = |each: &&&MachineTake| each.machine() == Some(Machine::Server);
    let root = *missing.iter().find(serves).or(missing.first())?;
    let names: Vec<_> = missing.iter().map(|each| &*each.name).collect();
    let what = format!(
        "{} started on the {}, and {} s later still not on the {}",
        take.attempt.label,
        first.name,
        rounded(root.frames.last()?.time - began, 1),
        names.join(" or the ")
    );
    Some(NEVER_STARTED.fault(start, &what, 100.0, causes::of_no_start(take, online, [root, first])))
}

fn started_twice(take: &Take, online: &Online) -> Option<Fault> {
    let machine = online.machines.iter().find(|each| each.starts.len() > 1)?;
    let once = online.machines.iter().find(|each| each.starts.len() == 1)?;
    let [first, again] = [0, 1].map(|index| machine.starts[index]);
    let what = format!(
        "{} started {} on the {}, in frames {first} and {again}, and once on the {}",
        take.attempt.label,
        times(machine.starts.len()),
        machine.name,
        once.name
    );
    let served = online.authority().and_then(MachineTake::start_frame);
    let cause = if served.is_some_and(|served| first < served && served <= again) {
        let because = "it started ahead of the server, and again once the server had";
        Cause::new("echoed_start", "the server's start played again", because)
    } else {
        Cause::unknown("a predicted start that the server's repeats")
    };
    Some(STARTED_TWICE.fault(again, &what, 50.0, cause))
}

/// Each machine against the server: the worst of each symptom and cause.
fn differences(take: &Take, online: &Online) -> Vec<Fault> {
    let Some(authority) = online.authority() else { return Vec::new() };
    let (limit, label) = (take.model.settings.findings.max_correction, &take.attempt.label);
    let mut faults = Vec::new();
    for machine in online.machines.iter().filter(|each| each.name != authority.name) {
        let cause = |apart| causes::of_disagreement(take, online, [machine, authority], apart);
        let (name, over) = (&machine.name, format!("over the limit of {}", cm(limit)));
        let end = machine.end_frame.unwrap_or(take.attempt.start_frame);
        // A game's machines end it in frames that are out of step.
        let slack =
            if take.game.is_some() { machine.step_after(end.saturating_sub(2)) } else { 0.0 };
        let apart = machine.stop.zip(authority.stop).map(|(own, other)| own.distance(other));
        let apart = apart.filter(|&apart| apart > limit + slack);
        // A copy's correction only ends what its stop began, and may carry a frame's travel.
        let visible = machine.corrections.iter().filter(|each| match machine.is_copy() {
            true => apart.is_none() && each.distance() > limit + machine.step_after(each.frame),
            false => each.distance() > limit,
        });
        if let Some(worst) = visible.max_by(|a, b| a.distance().total_cmp(&b.distance())) {
            let (size, who) = (worst.distance(), take.name(take.attempt.actor));
            let what =
                format!("{who} was corrected by {} on the {name} for {label}, {over}", cm(size));
            faults.push(VISIBLE_CORRECTION.fault(worst.frame, &what, size - limit, cause(size)));
        }
        if let Some(apart) = apart {
            let (other, size) = (&authority.name, cm(apart));
            let what =
                format!("{label} stopped {size} apart on the {name} and the {other}, {over}");
            faults.push(STOPS_DIFFER.fault(end, &what, apart - limit, cause(apart)));
        }
    }
    faults.sort_by(|a, b| b.severity.total_cmp(&a.severity));
    let mut told = Vec::new();
    faults.retain(|fault| {
        let is_new = !told.contains(&(fault.symptom, fault.cause));
        told.push((fault.symptom, fault.cause));
        is_new
    });
    faults
}

/// A setting that differs is not to blame if the fault is just the same with it equal.
pub(crate) fn acquit(trial: &Trial, fault: Fault, changes: &Changes) -> Fault {
    let Some(equalise) = fault.remedies.last().filter(|_| fault.cause == SETTING_DIFFERS) else {
        return fault;
    };
    let equal = changes.clone().into_iter().chain(equalise.clone()).collect();
    let left = trial.what_if(&equal).map(|take| take.faults()).unwrap_or_default();
    let is_same = |other: &Fault| {
        other.symptom == fault.symptom && (other.severity - fault.severity).abs() < 1e-3
    };
    left.into_iter().find(is_same).unwrap_or(fault)
}
