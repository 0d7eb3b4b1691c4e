//! The copies that a machine shows of pawns that it does not control. A copy follows the server's
//! updates, and plays montages itself.

use super::link::{Clock, Link};
use super::message::{Announcement, Update};
use super::server::Pawn;
use super::{AGREEMENT_CM, Host, Machine, Message, NetworkDecision, PATIENCE_SECONDS, event};
use crate::checksum::Encode;
use crate::id::ActorId;
use crate::world::step::Relayed;
use crate::world::{ActorState, Event};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// With no news, a copy keeps its velocity for this many seconds, and then waits.
const MAX_EXTRAPOLATION: f64 = 0.1;

/// What one machine has heard from the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Viewer {
    pub latest: Arc<Update>,
    link: Link<Arc<Update>>,
    /// Not yet played, oldest first. Those later than the latest update are still on their way.
    starts: Vec<Announcement>,
}

impl Encode for Viewer {
    fn encode(&self, bytes: &mut Vec<u8>) {
        let Self { latest, link, starts } = self;
        [latest.frame, starts.len()].encode(bytes);
        link.encode(bytes);
    }
}

impl Viewer {
    pub(super) fn new(latest: Arc<Update>) -> Self {
        Self { latest, link: Link::default(), starts: Vec::new() }
    }

    /// The server's half: sends this frame's update.
    pub(super) fn send<'a>(
        &mut self,
        clock: &Clock,
        to: Machine,
        update: &Arc<Update>,
        started: impl Iterator<Item = &'a Announcement>,
        events: &mut Vec<Event>,
    ) {
        let seconds = clock.flight(to);
        let sent = |message| NetworkDecision::Sent { message, to, seconds, resent: 0 };
        let (oldest, heard) = (clock.time - clock.one_way() - PATIENCE_SECONDS, self.latest.frame);
        self.starts.retain(|start| start.frame <= heard || start.time >= oldest);
        for start in started {
            events.push(event(start.actor, sent(start.start.message())));
            self.starts.push(start.clone());
        }
        if seconds.is_none() {
            events.push(event(0, sent(Message::Update)));
        }
        self.link.send(clock, seconds, update.clone());
    }

    /// Takes the updates that have arrived, and moves each actor that `is_copy`.
    pub(super) fn follow(
        &mut self,
        host: &Host,
        actors: &mut [ActorState],
        is_copy: impl Fn(ActorId) -> bool,
        events: &mut Vec<Event>,
    ) {
        for update in self.link.receive(host.clock) {
            if update.frame > self.latest.frame {
                self.latest = update;
            }
        }
        let any_plays = !self.starts.is_empty() || actors.iter().any(plays);
        let everyone = if any_plays { host.model.everyone(actors) } else { Vec::new() };
        for id in (0..actors.len()).filter(|&id| is_copy(id)) {
            let (snapshot, state) = (&self.latest.actors[id], &mut actors[id]);
            state.controls.clone_from(&snapshot.controls);
            state.alive = snapshot.alive;
            let start = self.next_start(host.clock, id, state, events);
            let played = start.is_some() || plays(state);
            if played {
                let mut relayed = Relayed::of_copy(start.as_ref().map(|start| &*start.start));
                // A jump in the middle of an attack shows only in the updates.
                relayed.traversal.jumps = self.latest.actors[id].body.rise_speed > 0.0;
                let pawn = Pawn { host, id, everyone: &everyone };
                pawn.step(actors, host.clock.dt, Some(&relayed), events);
            }
            let state = &mut actors[id];
            let (link, from, offset) = (host.clock.link, state.body.position, state.mesh_offset);
            if !plays(state) {
                self.place(host.clock, id, state);
            }
            let (to, sent_frame) = (state.body.position, self.latest.frame);
            let is_corrected = played && from.distance(to) > AGREEMENT_CM;
            if is_corrected {
                link.hold_mesh(state, to - from);
            }
            link.smooth_mesh(state, host.clock.dt);
            if is_corrected {
                let mesh_jump = Some((to + state.mesh_offset).distance(from + offset));
                events.push(event(
                    id,
                    NetworkDecision::Corrected { from, to, sent_frame, mesh_jump },
                ));
            }
        }
    }

    /// Puts the body where the server's stood as the montage began.
    fn next_start(
        &mut self,
        clock: &Clock,
        id: ActorId,
        state: &mut ActorState,
        events: &mut Vec<Event>,
    ) -> Option<Announcement> {
        let is_due = |start: &Announcement| start.actor == id && start.frame <= self.latest.frame;
        let place =
            self.starts.iter().position(is_due).filter(|_| state.traversal.playing.is_none())?;
        let start = self.starts.remove(place);
        state.body.clone_from(&start.from);
        events.push(event(
            id,
            NetworkDecision::Received {
                message: start.start.message(),
                from: Machine::Server,
                sent_frame: start.frame,
                seconds_late: (clock.time - start.time - clock.one_way()).max(0.0),
                resent: 0,
            },
        ));
        Some(start)
    }

    /// Shows the server's body as it was half a round trip ago.
    fn place(&self, clock: &Clock, id: ActorId, state: &mut ActorState) {
        let age = clock.time - clock.one_way() - self.latest.time;
        state.body.clone_from(&self.latest.actors[id].body);
        if age > 1e-6 {
            state.body.position += state.body.velocity * age.min(MAX_EXTRAPOLATION);
        }
        state.attack.facing.blend_out(clock.dt);
    }
}

fn plays(state: &ActorState) -> bool {
    state.attack.playing.is_some() || state.traversal.playing.is_some()
}
