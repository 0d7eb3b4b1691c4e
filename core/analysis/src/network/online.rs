//! One attempt as each machine played it.

use super::lanes::{Lane, Run, present};
use super::pairing::Paired;
use crate::{Attempt, Take};
use footwork_session::{Changes, Frame, Sample, key};
use footwork_sim::attack::StopSource;
use footwork_sim::network::{LinkSettings, Machine};
use footwork_sim::{ActorId, Model, Name, Section, Settings};
use glam::DVec3;
use std::sync::Arc;

/// An attack or a traversal on one machine.
#[derive(Clone, Debug)]
pub struct MachineTake {
    pub name: Name,
    /// The machine's own, from before the first machine's start until all have settled.
    pub frames: Vec<Arc<Frame>>,
    /// Each frame in which its montage started: one, if all is well.
    pub starts: Vec<usize>,
    pub end_frame: Option<usize>,
    /// Beyond the link's plain delay or, in a trace, the session's usual one.
    pub seconds_late: f64,
    /// How many packets with its start were lost on their way here; unknown in a trace.
    pub lost: usize,
    pub target: Option<ActorId>,
    pub stop_distance: Option<f64>,
    /// The feet as an attack ended, or as a traversal's last warp did, before any correction.
    pub stop: Option<DVec3>,
    pub hit: bool,
    pub corrections: Vec<Correction>,
    actor: ActorId,
    pub(super) began: Option<usize>,
    pub(super) stop_source: Option<StopSource>,
    /// The machine whose message started it.
    pub(super) told_by: Option<Machine>,
    /// A trace that reports no such attempts at all.
    pub(super) is_silent: bool,
}

/// The body is put elsewhere on the server's word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    pub frame: usize,
    pub from: DVec3,
    pub to: DVec3,
}

impl Correction {
    pub fn distance(&self) -> f64 {
        self.from.distance(self.to)
    }
}

impl MachineTake {
    pub(super) fn of(lane: &Lane, runs: &[&Run], from_frame: usize) -> Self {
        let (first, last) = (runs.first(), runs.last());
        let received = first.and_then(|run| run.received);
        Self {
            name: lane.name.clone(),
            frames: lane.frames.iter().filter(|f| f.number + 1 >= from_frame).cloned().collect(),
            starts: runs.iter().filter_map(|run| run.started).collect(),
            end_frame: last.and_then(|run| run.ended),
            seconds_late: received.map_or(0.0, |received| received.seconds_late),
            lost: 0,
            target: first.and_then(|run| run.target),
            stop_distance: first.and_then(|run| run.stop_distance),
            stop: last.filter(|run| run.ended.is_some()).and_then(|run| run.stop),
            hit: runs.iter().any(|run| run.hit),
            corrections: Vec::new(),
            actor: lane.actor,
            began: first.map(|run| run.began),
            stop_source: first.and_then(|run| run.stop_source),
            told_by: received.map(|received| received.from),
            is_silent: false,
        }
    }

    /// None if it never started here.
    pub fn start_frame(&self) -> Option<usize> {
        self.starts.first().copied()
    }

    /// The attempt's actor in each frame that has it, with the frame's number.
    pub fn samples(&self) -> impl Iterator<Item = (usize, &Sample)> {
        self.frames.iter().filter_map(|frame| Some((frame.number, present(frame, self.actor)?)))
    }

    pub(super) fn frame(&self, number: usize) -> Option<&Frame> {
        self.frames.iter().find(|frame| frame.number == number).map(|frame| &**frame)
    }

    /// How far the body goes in one frame, just after `frame`: by so much two machines' frames may
    /// be out of step.
    pub(super) fn step_after(&self, frame: usize) -> f64 {
        let at = |frame| Some(present(self.frame(frame)?, self.actor)?.position);
        at(frame).zip(at(frame + 1)).map_or(0.0, |(from, to)| from.distance(to))
    }

    pub(super) fn machine(&self) -> Option<Machine> {
        Machine::from_key(&self.name)
    }

    /// A copy plays the montage only to show it.
    pub(super) fn is_copy(&self) -> bool {
        self.told_by == Some(Machine::Server)
    }
}

/// What a take knows of the other machines.
#[derive(Clone, Debug)]
pub(crate) struct Online {
    /// With the settings that all machines share, and the network.
    pub model: Model,
    /// The machine whose take it is, and whether that is the session's main view.
    pub view: Name,
    pub is_main: bool,
    /// Empty where there is no montage to compare.
    pub machines: Vec<MachineTake>,
}

impl Online {
    pub(super) fn link(&self) -> Option<&LinkSettings> {
        self.model.settings.network.as_ref().map(|network| &network.link)
    }

    pub(super) fn own(&self) -> Option<&MachineTake> {
        self.machines.iter().find(|each| each.name == self.view)
    }

    /// The machine that started it first; of equals, the main view.
    pub(super) fn first(&self) -> Option<&MachineTake> {
        let started = self.machines.iter().filter(|each| !each.starts.is_empty());
        started.min_by_key(|each| (each.start_frame(), each.told_by.is_some()))
    }

    /// The one that the others are compared with: the server, if it played.
    pub(super) fn authority(&self) -> Option<&MachineTake> {
        let serves = |each: &&MachineTake| {
            each.machine() == Some(Machine::Server) && !each.starts.is_empty()
        };
        self.machines.iter().find(serves).or(self.first())
    }

    /// The take of `attempt` on one machine, alone.
    pub(super) fn take_on(&self, machine: &MachineTake, attempt: &Attempt) -> Option<Take> {
        let (start_frame, end_frame) = (machine.began?, machine.end_frame);
        let span = start_frame.saturating_sub(1)..=end_frame.unwrap_or(usize::MAX);
        let frames = machine.frames.iter().filter(|frame| span.contains(&frame.number));
        let attempt = Attempt { start_frame, end_frame, ..attempt.clone() };
        Some(Take::new(attempt, self.model.on(machine.machine()?), frames.cloned().collect()))
    }

    /// The tables that the network adds to those `in_play`.
    pub(crate) fn sections(&self, in_play: &[Section]) -> Vec<Section> {
        let Some(network) = &self.model.settings.network else { return Vec::new() };
        let own = network.machines.iter().flat_map(|(&machine, own)| {
            let used = own.keys.iter().filter(|(section, _)| in_play.contains(section));
            used.map(move |(section, _)| Section::Machine(machine, section.clone().into()))
        });
        let mut sections: Vec<_> = own.chain([Section::Network]).collect();
        sections.dedup();
        sections
    }

    /// Where a setting is set for this machine: under `machine.NAME`, if it has its own value.
    pub(crate) fn key(&self, shared: String) -> String {
        let hosts = self.link().is_some_and(|link| link.listen_server);
        let machine = match Machine::from_key(&self.view) {
            Some(Machine::Owner) if hosts => Machine::Server,
            Some(machine) => machine,
            None => return shared,
        };
        let keys = self.model.settings.differences(machine).into_iter().flat_map(|own| &own.keys);
        let mut keys = keys.filter(|(section, name)| key::of(section, name) == shared);
        let own = keys.next().map(|(section, name)| {
            key::of(&Section::Machine(machine, section.clone().into()), name)
        });
        own.unwrap_or(shared)
    }

    pub(super) fn redirect(&self, remedy: Changes) -> Changes {
        remedy.into_iter().map(|(key, value)| (self.key(key), value)).collect()
    }
}

/// The model's machines, whose events say what was lost and corrected.
pub(super) fn of_model(lanes: &[Lane], paired: &Paired, first: &Run) -> Vec<MachineTake> {
    let Some(sent) = first.started else { return Vec::new() };
    let server = lanes.iter().zip(paired).find(|(lane, _)| lane.is(Machine::Server));
    let served = server.and_then(|(_, runs)| runs.first()?.started);
    let next_on = |lane: &Lane, after: usize| {
        lane.runs.iter().filter_map(|run| run.started).find(|&f| f > after).unwrap_or(usize::MAX)
    };
    let each = lanes.iter().zip(paired).map(|(lane, runs)| {
        let mut own = MachineTake::of(lane, runs, first.began);
        let (from, until) = match served {
            Some(served) if !lane.is(Machine::Server) => (served, served),
            _ => (sent, own.start_frame().unwrap_or(usize::MAX)),
        };
        let lost = lanes.iter().flat_map(|sender| &sender.lost);
        own.lost =
            lost.filter(|&&(frame, to)| lane.is(to) && (from..=until).contains(&frame)).count();
        // A copy is placed as its montage ends; a player, for as long as the server has this one.
        let is_own = |&&(said, correction): &&(usize, Correction)| match server.zip(served) {
            _ if own.is_copy() => Some(correction.frame) == own.end_frame,
            Some(((server, _), served)) => (served..next_on(server, served)).contains(&said),
            None => correction.frame >= sent,
        };
        own.corrections = lane.corrections.iter().filter(is_own).map(|&(_, each)| each).collect();
        own
    });
    each.collect()
}

impl Take {
    /// An attack or a traversal as each machine played it, the main view first. Empty with one
    /// machine, and for a plain jump.
    pub fn machines(&self) -> &[MachineTake] {
        self.online.as_ref().map_or(&[], |online| &online.machines)
    }

    /// The settings that changes are laid over. With a network they are those that all machines
    /// share, while [`Self::model`] has this machine's own.
    pub fn settings(&self) -> &Arc<Settings> {
        self.online.as_ref().map_or(&self.model.settings, |online| &online.model.settings)
    }
}
