//! One actor's attacks, traversals and corrections on each machine, gathered frame by frame.

use crate::base::{AttemptKind, Correction};
use footwork_session::{Frame, ObservedEvent, Sample};
use footwork_sim::attack::{AttackDecision, StopSource};
use footwork_sim::network::{Machine, Message, NetworkDecision};
use footwork_sim::traversal::TraversalDecision;
use footwork_sim::{ActorId, Decision, Name};
use glam::DVec3;
use std::sync::Arc;

/// One attack or jump on one machine.
#[derive(Clone, Debug)]
pub(crate) struct Play {
    pub kind: AttemptKind,
    pub label: Name,
    pub began: usize,
    /// The frame in which its montage started; none for a plain jump.
    pub started: Option<usize>,
    pub ended: Option<usize>,
    pub received: Option<Received>,
    pub target: Option<ActorId>,
    pub stop_distance: Option<f64>,
    pub stop_source: Option<StopSource>,
    pub stop: Option<DVec3>,
    pub hit: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Received {
    pub from: Machine,
    pub sent_frame: usize,
    pub seconds_late: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Lane {
    pub name: Name,
    pub actor: ActorId,
    pub frames: Vec<Arc<Frame>>,
    pub plays: Vec<Play>,
    /// Each with the frame in which the server sent it.
    pub corrections: Vec<(usize, Correction)>,
    /// The frames in which a start that it sent was lost, and to whom.
    pub lost: Vec<(usize, Machine)>,
}

/// A lane for each of `names`, of which the first is the session's main view.
pub(crate) fn lanes(names: &[Name], actor: ActorId) -> Vec<Lane> {
    let lane = |name: &Name| Lane {
        name: name.clone(),
        actor,
        frames: Vec::new(),
        plays: Vec::new(),
        corrections: Vec::new(),
        lost: Vec::new(),
    };
    names.iter().map(lane).collect()
}

/// `frame` is the main view's.
pub(crate) fn add(lanes: &mut [Lane], frame: &Arc<Frame>) {
    for (index, lane) in lanes.iter_mut().enumerate() {
        if let Some(own) = if index == 0 { Some(frame) } else { frame.on(&lane.name) } {
            lane.add(own);
        }
    }
}

pub(crate) fn present(frame: &Frame, actor: ActorId) -> Option<&Sample> {
    frame.actors.get(actor).filter(|sample| !sample.absent)
}

impl Lane {
    pub(crate) fn is(&self, machine: Machine) -> bool {
        &*self.name == machine.key()
    }

    fn add(&mut self, frame: &Arc<Frame>) {
        let (number, actor) = (frame.number, self.actor);
        let sample = present(frame, actor);
        let before = self.frames.last().and_then(|last| present(last, actor));
        // A server may play several moves in a frame, and a copy is placed as its montage ends.
        // So the body is followed by the decisions, and not by where the frame leaves it.
        let mut at = before.map(|sample| sample.position);
        let mut received = None;
        for event in frame.events.iter().filter(|event| event.actor == actor) {
            match &event.decision {
                Decision::Network(decision) => self.hear(frame, decision, &mut received),
                Decision::Attack(decision) => self.attack(number, decision, &mut at, &mut received),
                Decision::Traversal(decision) => self.jump(number, decision, sample, &mut received),
                _ => {}
            }
        }
        for seen in frame.observed.iter().filter(|seen| seen.actor == actor) {
            self.observe(number, &seen.what, sample);
        }
        if let Some((play, sample)) = self.open(AttemptKind::Attack).zip(sample) {
            play.target = play.target.or(sample.steering_target);
            if play.stop_source.is_none() {
                play.stop_distance = sample.stop_distance.or(play.stop_distance);
            }
        }
        self.frames.push(frame.clone());
    }

    fn open(&mut self, kind: AttemptKind) -> Option<&mut Play> {
        self.plays.iter_mut().rfind(|play| play.kind == kind).filter(|play| play.ended.is_none())
    }

    fn begin(&mut self, kind: AttemptKind, label: Name, frame: usize, received: Option<Received>) {
        self.end(kind, frame, None);
        self.plays.push(Play {
            kind,
            label,
            began: frame,
            started: (kind == AttemptKind::Attack).then_some(frame),
            ended: None,
            received,
            target: None,
            stop_distance: None,
            stop_source: None,
            stop: None,
            hit: false,
        });
    }

    fn end(&mut self, kind: AttemptKind, frame: usize, at: Option<DVec3>) {
        if let Some(play) = self.open(kind) {
            (play.ended, play.stop) = (Some(frame), play.stop.or(at));
        }
    }

    fn traverse(&mut self, frame: usize, action: &str) {
        if self.open(AttemptKind::Traversal).is_none_or(|play| play.started.is_some()) {
            self.begin(AttemptKind::Traversal, action.into(), frame, None);
        }
        if let Some(play) = self.open(AttemptKind::Traversal) {
            (play.started, play.label) = (Some(frame), action.into());
        }
    }

    fn hear(&mut self, frame: &Frame, decision: &NetworkDecision, received: &mut Option<Received>) {
        match *decision {
            NetworkDecision::Received { from, sent_frame, seconds_late, .. } => {
                *received = Some(Received { from, sent_frame, seconds_late });
            }
            NetworkDecision::Corrected { from, to, sent_frame, mesh_jump } => {
                self.corrections
                    .push((sent_frame, Correction { frame: frame.number, from, to, mesh_jump }));
            }
            NetworkDecision::Sent {
                message: Message::Attack | Message::Traversal,
                to,
                seconds: None,
                ..
            } => self.lost.push((frame.number, to)),
            _ => {}
        }
    }

    fn attack(
        &mut self,
        frame: usize,
        decision: &AttackDecision,
        at: &mut Option<DVec3>,
        received: &mut Option<Received>,
    ) {
        use AttackDecision::*;
        match (decision, self.open(AttemptKind::Attack)) {
            (Started { move_name, .. }, _) => {
                self.begin(AttemptKind::Attack, move_name.clone(), frame, received.take());
            }
            (&TargetPicked { target, .. }, Some(play)) => play.target = Some(target),
            // A window's own holds only while it is open, and is the one that it steers by.
            (StopDistance { sources, .. }, Some(play))
                if play.stop_source != Some(StopSource::Window) =>
            {
                (play.stop_source, play.stop_distance) = Some(sources.in_force()).unzip();
            }
            (&(Travel { to, .. } | SteppedBack { to, .. }), _) => *at = Some(to),
            (Hit(_), Some(play)) => play.hit = true,
            (Ended { .. }, _) => self.end(AttemptKind::Attack, frame, *at),
            _ => {}
        }
    }

    fn jump(
        &mut self,
        frame: usize,
        decision: &TraversalDecision,
        sample: Option<&Sample>,
        received: &mut Option<Received>,
    ) {
        use TraversalDecision::*;
        let kind = AttemptKind::Traversal;
        match (decision, self.open(kind)) {
            (Began { .. }, _) => self.begin(kind, "jump".into(), frame, received.take()),
            (Started { action, .. }, _) => self.traverse(frame, action.key()),
            (&WarpClosed { at, .. }, Some(play)) => play.stop = Some(at),
            (Ended { .. }, _) => self.end(kind, frame, sample.map(|sample| sample.position)),
            _ => {}
        }
    }

    fn observe(&mut self, frame: usize, what: &ObservedEvent, sample: Option<&Sample>) {
        let (attack, at) = (AttemptKind::Attack, sample.map(|sample| sample.position));
        match what {
            ObservedEvent::Attack { move_name, target } => {
                self.begin(attack, move_name.clone(), frame, None);
                self.open(attack).into_iter().for_each(|play| play.target = *target);
            }
            ObservedEvent::Hit { .. } => {
                self.open(attack).into_iter().for_each(|play| play.hit = true)
            }
            ObservedEvent::AttackEnd { .. } => self.end(attack, frame, at),
            ObservedEvent::Jump => self.begin(AttemptKind::Traversal, "jump".into(), frame, None),
            ObservedEvent::Traversal(tried) => {
                tried.action.into_iter().for_each(|action| self.traverse(frame, action.key()));
            }
            ObservedEvent::JumpEnd { .. } => self.end(AttemptKind::Traversal, frame, at),
            _ => {}
        }
    }

    /// The time of `frame`, or of the nearest that it has.
    pub(crate) fn time_of(&self, frame: usize) -> f64 {
        let row = self.frames.partition_point(|each| each.number < frame);
        self.frames.get(row).or(self.frames.last()).map_or(0.0, |frame| frame.time)
    }
}
