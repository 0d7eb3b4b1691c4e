//! Three machines: the owner predicts, the server decides, and an observer follows.
//!
//! A [`World`] is the owner's. Its [`Remote`] holds the other two and all that is on its way
//! between them, so a clone of it is still a complete restart state.

mod copies;
mod decision;
mod link;
mod message;
mod owner;
mod server;
mod settings;
mod smoothing;

pub use decision::{Message, NetworkDecision};
pub use settings::{Controller, Differences, LinkSettings, Machine, Network, Smoothing};

use super::{Action, ActorState, Decision, Event, Input, Model, World};
use crate::checksum::Encode;
use crate::id::ActorId;
use copies::Viewer;
use link::{Clock, Link};
use message::{Announcement, Update, Upload};
use owner::Prediction;
use serde::{Deserialize, Serialize};
use server::Authority;
use std::borrow::Cow;
use std::sync::Arc;

/// Copies of a body that are no further apart than this, in centimetres, agree.
const AGREEMENT_CM: f64 = 0.5;
/// Moves and montage starts that have found no way through in this many seconds are given up.
const PATIENCE_SECONDS: f64 = 2.0;

/// The server, the observer, and the link.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remote {
    server: Vec<ActorState>,
    observer: Vec<ActorState>,
    uplink: Link<Upload>,
    /// By actor id; idle for those that the server controls.
    predictions: Vec<Prediction>,
    authorities: Vec<Authority>,
    /// What the owner and the observer have heard from the server.
    viewers: [Viewer; 2],
    /// Of the last step, on the server and on the observer.
    #[serde(skip)]
    events: [Vec<Event>; 2],
}

impl Encode for Remote {
    fn encode(&self, bytes: &mut Vec<u8>) {
        let Self { server, observer, uplink, predictions, authorities, viewers, events: _ } = self;
        let parts: [&dyn Encode; 7] =
            [server, observer, uplink, predictions, authorities, &viewers[0], &viewers[1]];
        parts.iter().for_each(|part| part.encode(bytes));
    }
}

impl Remote {
    /// All three machines agree on `world`, and nothing is on its way.
    pub(super) fn of(world: &World) -> Box<Self> {
        let actors: Vec<_> = world.actors.iter().map(without_stride).collect();
        let authorities = vec![Authority::at(world.frame); actors.len()];
        let update = Arc::new(Update::of(world.frame, world.time, &actors, &authorities));
        Box::new(Self {
            uplink: Link::default(),
            predictions: vec![Prediction::default(); actors.len()],
            authorities,
            viewers: [Viewer::new(update.clone()), Viewer::new(update)],
            events: Default::default(),
            observer: actors.clone(),
            server: actors,
        })
    }

    pub(super) fn fits(&self, actors: usize) -> bool {
        let lists = [
            self.server.len(),
            self.observer.len(),
            self.predictions.len(),
            self.authorities.len(),
        ];
        lists == [actors; 4]
            && self.viewers.iter().all(|viewer| viewer.latest.actors.len() == actors)
    }

    /// The server and the observer, each with its actors and what it decided in the last step.
    pub fn machines(&self) -> [(Machine, &[ActorState], &[Event]); 2] {
        [
            (Machine::Server, &self.server, &self.events[0]),
            (Machine::Observer, &self.observer, &self.events[1]),
        ]
    }
}

/// Feet are animated on the owner's machine alone.
fn without_stride(state: &ActorState) -> ActorState {
    let ActorState { body, controls, alive, attack, traversal, mesh_offset, stride: _ } = state;
    ActorState {
        body: body.clone(),
        controls: controls.clone(),
        alive: *alive,
        attack: attack.clone(),
        traversal: traversal.clone(),
        mesh_offset: *mesh_offset,
        stride: Default::default(),
    }
}

fn event(actor: ActorId, decision: NetworkDecision) -> Event {
    Event { actor, decision: Decision::Network(decision) }
}

/// One machine during one step.
struct Host<'a> {
    /// With the machine's own settings.
    model: &'a Model,
    shared: &'a Model,
    clock: &'a Clock<'a>,
    /// For its units, which do not replicate: every machine sees the same ones.
    world: &'a World,
}

impl Model {
    /// The model as `machine` has it: its own settings, and no network.
    pub fn on(&self, machine: Machine) -> Self {
        let mut model = self.clone();
        if self.settings.network.is_some() {
            model.settings = Arc::new(self.settings.on(machine));
        }
        model
    }

    /// As [`Self::on`], but only for moving bodies, and cheap enough for every step.
    fn moving_on(&self, machine: Machine) -> Cow<'_, Self> {
        let Some(own) = self.settings.differences(machine) else { return Cow::Borrowed(self) };
        let mut model = self.clone();
        model.settings = own.settings.clone();
        Cow::Owned(model)
    }

    pub(super) fn step_machines(
        &self,
        world: &mut World,
        dt: f64,
        inputs: &[Input],
        events: &mut Vec<Event>,
    ) {
        let mut remote = world.remote.take().unwrap_or_else(|| Remote::of(world));
        let mut own = std::mem::take(&mut world.actors);
        // Machines that have lost their `network` table go on over a perfect link.
        let perfect = LinkSettings::default();
        let link = self.settings.network.as_ref().map_or(&perfect, |network| &network.link);
        let clock =
            Clock { frame: world.frame + 1, time: world.time + dt, dt, link, seed: self.seed };
        let models = Machine::ALL.map(|machine| self.moving_on(machine));
        let [server, owner, observer] =
            models.each_ref().map(|model| Host { model, shared: self, clock: &clock, world });
        remote.events.iter_mut().for_each(Vec::clear);

        let first_event = events.len();
        let started = if link.listen_server {
            self.apply_all(inputs, &mut own, None);
            let started = server.step_all(&mut own, events);
            remote.mirror(&own, &events[first_event..], clock.frame);
            started
        } else {
            self.apply_all(inputs, &mut own, Some(&mut remote.server));
            remote.predict(&owner, &mut own, events);
            remote.serve(&server)
        };
        remote.replicate(&clock, &started);
        if !link.listen_server {
            remote.viewers[0].follow(&owner, &mut own, |id| !self.is_player(id), events);
            remote.reconcile(&owner, &mut own, events);
        }
        let Remote { viewers, observer: copies, events: [_, observed], .. } = &mut *remote;
        viewers[1].follow(&observer, copies, |_| true, observed);

        for (id, state) in own.iter_mut().enumerate() {
            self.step_stride(id, state, &self.mover(id, &[], state.controls.stick), dt, events);
        }
        (world.actors, world.remote) = (own, Some(remote));
    }

    fn is_player(&self, actor: ActorId) -> bool {
        let controller = self.settings.actors.get(actor).and_then(|a| a.settings.controlled_by);
        controller == Some(Controller::Owner)
    }

    /// Each input acts on the machine that controls its actor. Death is the server's to decide.
    fn apply_all(
        &self,
        inputs: &[Input],
        own: &mut [ActorState],
        mut server: Option<&mut [ActorState]>,
    ) {
        for Input { actor, action } in inputs {
            let is_local = match action {
                Action::Die => false,
                Action::Reset => true,
                _ => self.is_player(*actor),
            };
            let actors = server.as_deref_mut().filter(|_| !is_local).unwrap_or(own);
            if let Some(state) = actors.get_mut(*actor) {
                self.apply(action, state);
            }
        }
    }
}

impl Remote {
    /// A listen server is the owner's own machine: nothing is predicted, and nothing starts twice.
    fn mirror(&mut self, own: &[ActorState], events: &[Event], frame: usize) {
        self.server = own.iter().map(without_stride).collect();
        self.events[0].extend_from_slice(events);
        self.uplink = Link::default();
        self.predictions.fill(Prediction::default());
        self.authorities.fill(Authority::at(frame));
    }

    /// Sends the server's state, and the montages that it has started, to those who show copies.
    fn replicate(&mut self, clock: &Clock, started: &[Announcement]) {
        let update = Arc::new(Update::of(clock.frame, clock.time, &self.server, &self.authorities));
        let [owner, observer] = &mut self.viewers;
        observer.send(clock, Machine::Observer, &update, started.iter(), &mut self.events[0]);
        if clock.link.listen_server {
            *owner = Viewer::new(update);
        } else {
            let not_own = started.iter().filter(|start| !start.is_relayed);
            owner.send(clock, Machine::Owner, &update, not_own, &mut self.events[0]);
        }
    }
}
