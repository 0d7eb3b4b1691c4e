//! The owner's side of a player's pawn: it moves at once, tells the server, and takes corrections.

use super::message::{Correction, Move, Reliable, Start, Upload};
use super::{Host, Machine, Message, NetworkDecision, PATIENCE_SECONDS, Remote, event};
use crate::attack::AttackDecision;
use crate::checksum::Encode;
use crate::id::ActorId;
use crate::traversal::{TraversalDecision, TraversalState};
use crate::world::step::ActorStep;
use crate::world::{ActorState, Event};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// At most this many of a pawn's starts are sent before the oldest has got through.
const SEND_WINDOW: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Prediction {
    /// Those that the server has not confirmed, oldest first.
    pub moves: VecDeque<Move>,
    outbox: Vec<Reliable>,
    starts: usize,
    corrections: usize,
}

/// A move is a past state, and was in the checksum then.
impl Encode for Prediction {
    fn encode(&self, bytes: &mut Vec<u8>) {
        let Self { moves, outbox, starts, corrections } = self;
        [moves.len(), outbox.len(), *starts, *corrections].encode(bytes);
    }
}

impl Remote {
    /// Moves the players' pawns, and sends the frame's packet.
    pub(super) fn predict(&mut self, host: &Host, own: &mut [ActorState], events: &mut Vec<Event>) {
        let (clock, everyone) = (host.clock, host.model.everyone(own));
        let flight = clock.flight(Machine::Server);
        let mut starts = Vec::new();
        for id in (0..own.len()).filter(|&id| host.shared.is_player(id)) {
            let obstacles = host.model.obstacles(own, host.world, id, clock.dt);
            let mover = host.model.mover(id, &obstacles, own[id].controls.stick);
            let turn = ActorStep { id, everyone: &everyone, mover: &mover, relayed: None };
            let prediction = &mut self.predictions[id];
            prediction.step(host, &turn, &mut own[id], events);
            starts.extend(prediction.send(host, id, flight, events).into_iter().map(|s| (id, s)));
        }
        if flight.is_none() {
            let (message, to) = (Message::Moves, Machine::Server);
            events.push(event(0, NetworkDecision::Sent { message, to, seconds: None, resent: 0 }));
        }
        self.uplink.send(clock, flight, Upload { frame: clock.frame, starts });
    }

    /// Takes what the latest update says of the players' pawns.
    pub(super) fn reconcile(
        &mut self,
        host: &Host,
        own: &mut [ActorState],
        events: &mut Vec<Event>,
    ) {
        let update = &self.viewers[0].latest;
        for id in (0..own.len()).filter(|&id| host.shared.is_player(id)) {
            let (snapshot, prediction) = (&update.actors[id], &mut self.predictions[id]);
            own[id].alive = snapshot.alive;
            if let Some(correction) = &snapshot.correction
                && correction.number > prediction.corrections
            {
                prediction.corrections = correction.number;
                let from = own[id].body.position;
                prediction.replay(host, id, correction, own);
                let (to, sent_frame) = (own[id].body.position, correction.sent_frame);
                events.push(event(
                    id,
                    NetworkDecision::Corrected { from, to, sent_frame, mesh_jump: None },
                ));
            }
            let oldest = host.clock.time - 2.0 * host.clock.one_way() - PATIENCE_SECONDS;
            prediction.moves.retain(|each| each.frame > snapshot.played && each.time >= oldest);
        }
    }
}

impl Prediction {
    fn step(
        &mut self,
        host: &Host,
        turn: &ActorStep,
        state: &mut ActorState,
        events: &mut Vec<Event>,
    ) {
        let (clock, first) = (host.clock, events.len());
        let (controls, yaw) = (state.controls.clone(), state.body.yaw);
        let target =
            state.attack.target_to_report(&host.model.attacker(turn, &controls), &state.body);
        host.model.step_actor(turn, state, clock.dt, events);

        let decided = &events[first..];
        let start = Start::among(decided, yaw);
        if let Some(start) = start.clone() {
            self.starts += 1;
            let (number, frame, time) = (self.starts, clock.frame, clock.time);
            self.outbox.push(Reliable { number, frame, time, start, resent: 0, send_at: time });
        }
        let stepped = |e: &Event| matches!(e.attack(), Some(AttackDecision::SteppedBack { .. }));
        let playing = state.attack.playing.as_ref().filter(|_| decided.iter().any(stepped));
        self.moves.push_back(Move {
            frame: clock.frame,
            time: clock.time,
            dt: clock.dt,
            controls,
            jumps: decided.iter().any(|e| e.traversal() == Some(&TraversalDecision::Jumped)),
            turned_to: state.traversal.turns_to_cover().then_some(state.body.yaw),
            stepped_back: playing.map(|attack| attack.move_name.clone()),
            target,
            position: state.body.position,
            traverses: state.traversal.playing.is_some(),
            attack: state.attack.clone(),
            start,
            starts: self.starts,
            corrections: self.corrections,
        });
    }

    /// The starts that go into this frame's packet. If that is lost, they stay to be sent again.
    fn send(
        &mut self,
        Host { clock, .. }: &Host,
        id: ActorId,
        seconds: Option<f64>,
        events: &mut Vec<Event>,
    ) -> Vec<Reliable> {
        let window = ..self.outbox.len().min(SEND_WINDOW);
        let sent = self.outbox.extract_if(window, |each| {
            if !clock.has_reached(each.send_at) {
                return false;
            }
            let (message, to, resent) = (each.start.message(), Machine::Server, each.resent);
            events.push(event(id, NetworkDecision::Sent { message, to, seconds, resent }));
            if seconds.is_none() {
                (each.resent, each.send_at) = (resent + 1, clock.overdue_at());
            }
            seconds.is_some()
        });
        sent.collect()
    }

    /// Plays the moves since the corrected one again, from where the server had the body. Montages
    /// keep their time: only the body is taken.
    fn replay(&self, host: &Host, id: ActorId, correction: &Correction, own: &mut [ActorState]) {
        let corrected = self.moves.iter().find(|each| each.frame == correction.move_frame);
        let mut state = ActorState {
            body: correction.body.clone(),
            attack: corrected.map(|each| each.attack.clone()).unwrap_or_default(),
            traversal: TraversalState::default(),
            ..super::without_stride(&own[id])
        };
        let everyone = host.model.everyone(own);
        let obstacles = host.model.obstacles(own, host.world, id, host.clock.dt);
        for each in self.moves.iter().filter(|each| each.frame > correction.move_frame) {
            state.controls.clone_from(&each.controls);
            let mover = host.model.mover(id, &obstacles, each.controls.stick);
            let relayed = each.relayed(each.start.as_deref());
            let turn =
                ActorStep { id, everyone: &everyone, mover: &mover, relayed: Some(&relayed) };
            host.model.step_actor(&turn, &mut state, each.dt, &mut Vec::new());
        }
        own[id].body = state.body;
    }
}
