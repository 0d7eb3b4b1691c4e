//! One attempt as each machine played it.

use super::attempt::Attempt;
use super::run::Run;
use footwork_session::{Changes, Frame, Sample, key};
use footwork_sim::attack::StopSource;
use footwork_sim::network::{LinkSettings, Machine};
use footwork_sim::{ActorId, Model, Name, Section};
use glam::DVec3;
use std::sync::Arc;

/// An attack or a traversal on one machine.
#[derive(Clone, Debug)]
pub struct MachineRun {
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
    pub(crate) actor: ActorId,
    pub(crate) began: Option<usize>,
    pub(crate) stop_source: Option<StopSource>,
    /// The machine whose message started it.
    pub(crate) told_by: Option<Machine>,
    /// A trace that reports no such attempts at all.
    pub(crate) is_silent: bool,
}

/// The body is put elsewhere on the server's word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    pub frame: usize,
    pub from: DVec3,
    pub to: DVec3,
    /// How far the mesh goes in that frame, if it is smoothed.
    pub mesh_jump: Option<f64>,
}

impl Correction {
    /// The share of it that shows at once.
    pub(crate) fn share_seen(&self) -> f64 {
        self.mesh_jump.map_or(1.0, |jump| jump / self.distance())
    }

    pub(crate) fn seen(&self) -> f64 {
        self.mesh_jump.unwrap_or(self.distance())
    }

    pub fn distance(&self) -> f64 {
        self.from.distance(self.to)
    }
}

impl MachineRun {
    /// None if it never started here.
    pub fn start_frame(&self) -> Option<usize> {
        self.starts.first().copied()
    }

    /// The attempt's actor in each frame that has it, with the frame's number.
    pub fn samples(&self) -> impl Iterator<Item = (usize, &Sample)> {
        self.frames.iter().filter_map(|frame| {
            Some((frame.number, frame.actors.get(self.actor).filter(|sample| !sample.absent)?))
        })
    }

    pub(crate) fn frame(&self, number: usize) -> Option<&Frame> {
        self.frames.iter().find(|frame| frame.number == number).map(|frame| &**frame)
    }

    /// How far the body goes in one frame, just after `frame`: by so much two machines' frames may
    /// be out of step.
    pub(crate) fn step_after(&self, frame: usize) -> f64 {
        let at =
            |frame| Some(self.frame(frame)?.actors.get(self.actor).filter(|s| !s.absent)?.position);
        at(frame).zip(at(frame + 1)).map_or(0.0, |(from, to)| from.distance(to))
    }

    pub(crate) fn machine(&self) -> Option<Machine> {
        Machine::from_key(&self.name)
    }

    /// A copy plays the montage only to show it.
    pub(crate) fn is_copy(&self) -> bool {
        self.told_by == Some(Machine::Server)
    }
}

/// What a run knows of the other machines.
#[derive(Clone, Debug)]
pub(crate) struct Online {
    /// With the settings that all machines share, and the network.
    pub model: Model,
    /// The machine whose run it is, and whether that is the session's main view.
    pub view: Name,
    pub is_main: bool,
    /// Empty where there is no montage to compare.
    pub machines: Vec<MachineRun>,
}

impl Online {
    pub(crate) fn link(&self) -> Option<&LinkSettings> {
        self.model.settings.network.as_ref().map(|network| &network.link)
    }

    pub(crate) fn own(&self) -> Option<&MachineRun> {
        self.machines.iter().find(|each| each.name == self.view)
    }

    /// The machine that started it first; of equals, the main view.
    pub(crate) fn first(&self) -> Option<&MachineRun> {
        let started = self.machines.iter().filter(|each| !each.starts.is_empty());
        started.min_by_key(|each| (each.start_frame(), each.told_by.is_some()))
    }

    /// The one that the others are compared with: the server, if it played.
    pub(crate) fn authority(&self) -> Option<&MachineRun> {
        let serves =
            |each: &&MachineRun| each.machine() == Some(Machine::Server) && !each.starts.is_empty();
        self.machines.iter().find(serves).or(self.first())
    }

    /// Each other machine, paired with the authority.
    pub(crate) fn against_authority(&self) -> impl Iterator<Item = [&MachineRun; 2]> {
        let authority = self.authority();
        let pairs = self.machines.iter().filter_map(move |each| Some([each, authority?]));
        pairs.filter(|[each, authority]| each.name != authority.name)
    }

    /// The attempt of `run` on one machine, alone.
    pub(crate) fn run_on(&self, machine: &MachineRun, run: &Run) -> Option<Run> {
        let (start_frame, end_frame) = (machine.began?, machine.end_frame);
        let span = start_frame.saturating_sub(1)..=end_frame.unwrap_or(usize::MAX);
        let frames = machine.frames.iter().filter(|frame| span.contains(&frame.number));
        let attempt = Attempt { start_frame, end_frame, ..run.attempt.clone() };
        Some(run.again(attempt, self.model.on(machine.machine()?), frames.cloned().collect()))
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

    pub(crate) fn redirect(&self, remedy: Changes) -> Changes {
        remedy.into_iter().map(|(key, value)| (self.key(key), value)).collect()
    }
}
