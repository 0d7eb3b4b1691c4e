//! One frame of a session: what was done, what was observed and what was decided.

use super::{CrowdFrame, Observation, Pose, Samples};
use footwork_sim::body::Gait;
use footwork_sim::{ActorId, ActorState, Event, Input, Name, World};
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// A rig's landmarks are kept in this many steps to the centimetre.
pub(crate) const JOINT_STEPS: f64 = 128.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub number: usize,
    pub time: f64,
    /// The length of the step that led here; 0 in frame 0.
    pub dt: f64,
    /// What acted in that step.
    pub inputs: Vec<Input>,
    pub actors: Samples,
    pub crowd: CrowdFrame,
    pub events: Vec<Event>,
    /// In a trace, what the game says has happened.
    pub observed: Vec<Observation>,
    pub notes: Vec<Note>,
    /// In a trace, the JSON of what the game read to produce this frame.
    pub game_input: Option<Arc<str>>,
    pub snapshot: Option<Snapshot>,
    /// The server's clock, where a game gives it.
    pub server_time: Option<f64>,
    /// Of the model's whole state on all machines, where the model made the frame.
    pub checksum: Option<u64>,
    /// The same moment on the session's other machines, each by its name. Those frames have this
    /// one's number, time and cast.
    pub machines: Vec<(Name, Arc<Frame>)>,
}

/// A game's state just after a frame. Only the game can read it.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    /// On the game's own clock, which may have restarted since the session began.
    pub time: f64,
    pub json: Arc<str>,
}

/// A line of the game's own log, or a recorded decision that this model does not know.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub actor: Option<ActorId>,
    pub category: String,
    /// As the game spells it; may be empty.
    pub level: String,
    pub text: String,
}

/// An actor as observed in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    /// In a trace, the actor is not in this frame, and the other fields mean nothing.
    pub absent: bool,
    /// The feet.
    pub position: DVec3,
    pub yaw: f64,
    /// Degrees above the level, where a game's rotation has any.
    pub pitch: Option<f64>,
    pub velocity: DVec3,
    pub grounded: bool,
    pub alive: bool,
    pub stick: DVec2,
    pub aim: f64,
    pub gait: Gait,
    pub lock: Option<ActorId>,
    /// Those switched to in play, if any; `Settings::loadout` gives the ones in force.
    pub style: Option<Name>,
    pub weapon: Option<Name>,
    /// What the animation graph sees: a glide's direction if that is reported, else the stick.
    pub movement_input: DVec2,
    /// How far the mesh is turned from the capsule, to hide a snap.
    pub root_offset: f64,
    /// From the capsule to the mesh, while a correction is smoothed.
    pub mesh_offset: DVec3,
    /// The attack that is playing.
    pub move_name: Option<Name>,
    pub montage_time: Option<f64>,
    pub steering_target: Option<ActorId>,
    pub stop_distance: Option<f64>,
    /// The movement mode, montage and section as a game gives them. The model gives the first two
    /// during a traversal.
    pub mode: Option<Name>,
    pub montage: Option<Name>,
    pub section: Option<Name>,
    /// The state of a game's own state machine.
    pub state: Option<Name>,
    /// A game's named numbers and world positions, in order of name.
    pub values: Vec<(Name, f64)>,
    pub joints: Vec<(Name, DVec3)>,
    /// For an actor with a rig, whose landmarks are the `joints`.
    pub posture: Option<Pose>,
}

impl Frame {
    /// What can be seen of `world`, which a step of `dt` with these inputs and events led to.
    pub fn observe(world: &World, dt: f64, inputs: Vec<Input>, events: Vec<Event>) -> Self {
        let actors = world.actors.iter().map(Sample::observe).collect();
        let (number, time) = (world.frame, world.time);
        let remote = world.remote.iter().flat_map(|remote| remote.machines());
        let machines = remote.map(|(machine, actors, events)| {
            let (actors, events) = (actors.iter().map(Sample::observe).collect(), events.to_vec());
            let frame = Self { number, time, dt, actors, events, ..Self::default() };
            (machine.key().into(), Arc::new(frame))
        });
        Self {
            machines: machines.collect(),
            number,
            time,
            dt,
            inputs,
            actors,
            crowd: CrowdFrame::observe(&world.crowd),
            events,
            ..Self::default()
        }
    }

    /// An estimate of the memory that it holds now, on all machines.
    pub fn bytes(&self) -> usize {
        let of_sample = |sample: &Sample| {
            size_of::<Sample>()
                + size_of_val(&*sample.joints)
                + size_of_val(&*sample.values)
                + sample.posture.as_ref().map_or(0, Pose::bytes)
        };
        size_of::<Self>()
            + self.actors.present().map(|(_, sample)| of_sample(sample)).sum::<usize>()
            + size_of_val(&*self.crowd.units)
            + size_of_val(&*self.events)
            + self.game_input.as_ref().map_or(0, |json| json.len())
            + self.machines.iter().map(|(_, other)| other.bytes()).sum::<usize>()
    }

    /// The same moment on another machine.
    pub fn on(&self, machine: &str) -> Option<&Arc<Self>> {
        self.machines.iter().find(|(name, _)| &**name == machine).map(|(_, frame)| frame)
    }
}

impl Sample {
    pub fn absent() -> Self {
        Self { absent: true, ..Self::default() }
    }

    pub fn observe(
        ActorState { body, controls, alive, attack, traversal, stride, mesh_offset }: &ActorState,
    ) -> Self {
        let movement_input = attack.reported_input.unwrap_or(controls.stick);
        let steering_target = attack.steering_target();
        let (root_offset, attack) = (attack.facing.root_offset, attack.playing.as_ref());
        let traversal = traversal.playing.as_ref();
        Self {
            position: body.position,
            yaw: body.yaw,
            velocity: body.velocity,
            grounded: body.floor.is_some(),
            alive: *alive,
            stick: controls.stick,
            aim: controls.aim,
            gait: controls.gait,
            lock: controls.lock,
            style: controls.style.clone(),
            weapon: controls.weapon.clone(),
            movement_input,
            root_offset,
            mesh_offset: *mesh_offset,
            move_name: attack.map(|attack| attack.move_name.clone()),
            montage_time: attack
                .map(|attack| attack.time)
                .or(traversal.map(|playing| playing.time)),
            montage: traversal.map(|playing| playing.pick.montage.clone()),
            joints: stride
                .landmarks
                .iter()
                .map(|(name, at)| (name.clone(), (at * JOINT_STEPS).round() / JOINT_STEPS))
                .collect(),
            posture: stride.posture.clone().map(Pose::from),
            mode: traversal.map(|_| "flying".into()),
            steering_target,
            stop_distance: attack.map(|attack| attack.stop_distance),
            ..Self::default()
        }
    }

    /// Makes the model's state of an actor follow what was observed.
    pub fn impose(&self, ActorState { body, controls, alive, .. }: &mut ActorState) {
        body.position = self.position;
        body.yaw = self.yaw;
        body.velocity = self.velocity;
        body.floor = self.grounded.then_some(self.position.z);
        *alive = self.alive;
        controls.stick = self.stick;
        controls.aim = self.aim;
        controls.gait = self.gait;
        controls.lock = self.lock;
        controls.style.clone_from(&self.style);
        controls.weapon.clone_from(&self.weapon);
    }
}
