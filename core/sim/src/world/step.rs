//! The deterministic step.

use super::crowd::Navmeshes;
use super::network::Remote;
use super::{Action, ActorState, Decision, Event, Input, Settings, World};
use crate::attack::{self, AttackState, Attacker, Extensions, Other, Style};
use crate::body::{Body, Controls, Mover, Obstacle};
use crate::id::ActorId;
use crate::level::Level;
use crate::math::wrap_degrees;
use crate::stride::StrideState;
use crate::traversal::{self, Check, CheckInputs, Pawn, TraversalState};
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// The parts of a simulation that do not change: settings and level.
#[derive(Clone, Debug)]
pub struct Model {
    pub settings: Arc<Settings>,
    pub level: Arc<Level>,
    /// A recording does not hold these: it replays only with the same ones.
    pub extensions: Extensions,
    /// For the network's jitter and loss.
    pub seed: u64,
    /// For an actor whose style nothing defines.
    fallback_style: Style,
    pub(super) navmeshes: Navmeshes,
}

/// One actor's turn in a step.
pub(super) struct ActorStep<'a> {
    pub id: ActorId,
    /// As the step began.
    pub everyone: &'a [Other],
    pub mover: &'a Mover<'a>,
    /// For a pawn that another machine controls.
    pub relayed: Option<&'a Relayed<'a>>,
}

/// What the controlling machine decided, in place of this one's buttons.
pub(super) struct Relayed<'a> {
    pub attack: attack::Relayed<'a>,
    pub traversal: traversal::Relayed<'a>,
}

impl Model {
    pub fn new(settings: Arc<Settings>, level: Arc<Level>) -> Self {
        Self {
            settings,
            level,
            extensions: Extensions::default(),
            seed: 0,
            fallback_style: Style::default(),
            navmeshes: Navmeshes::default(),
        }
    }

    /// Frame 0. It has no units if they cannot be placed; [`Self::start_crowd`] says why.
    pub fn start(&self) -> World {
        let actors = self.settings.actors.iter().enumerate().map(|(id, actor)| {
            let yaw = wrap_degrees(actor.start.yaw);
            let velocity = actor.start.velocity.unwrap_or_default().with_z(0.0);
            let mut body =
                Body { position: actor.start.position, yaw, velocity, ..Body::default() };
            self.mover(id, &[], DVec2::ZERO).settle(&mut body);
            let controls = Controls { aim: yaw, ..Controls::default() };
            let (attack, traversal) = (AttackState::default(), TraversalState::default());
            let mut state = ActorState {
                body,
                controls,
                alive: true,
                attack,
                traversal,
                stride: StrideState::default(),
                mesh_offset: DVec3::ZERO,
            };
            self.step_stride(
                id,
                &mut state,
                &self.mover(id, &[], DVec2::ZERO),
                0.0,
                &mut Vec::new(),
            );
            state
        });
        let mut world = World {
            frame: 0,
            time: 0.0,
            actors: actors.collect(),
            crowd: self.start_crowd().unwrap_or_default(),
            remote: None,
        };
        world.remote = self.settings.network.as_ref().map(|_| Remote::of(&world));
        world
    }

    /// Whether a state from elsewhere has this model's actors, and lists that go with each other.
    pub fn fits(&self, world: &World) -> bool {
        let actors = self.settings.actors.len();
        world.actors.len() == actors
            && world.remote.as_ref().is_none_or(|remote| remote.fits(actors))
            && world.crowd.fits(self.settings.squads.len())
    }

    /// Advances `world` by one frame of `dt` seconds, and adds what was decided to `events`.
    pub fn step(&self, world: &mut World, dt: f64, inputs: &[Input], events: &mut Vec<Event>) {
        if self.settings.network.is_none() && world.remote.is_none() {
            return self.step_some(world, dt, inputs, events, |_, _| false);
        }
        self.step_machines(world, dt, inputs, events);
        self.end_step(world, dt, inputs, events);
    }

    /// As [`Self::step`], but `follow` is offered each actor in its turn. Where it returns true it
    /// has set that actor's new state itself, as from a recorded track. It steps one machine alone.
    pub fn step_some(
        &self,
        world: &mut World,
        dt: f64,
        inputs: &[Input],
        events: &mut Vec<Event>,
        mut follow: impl FnMut(ActorId, &mut ActorState) -> bool,
    ) {
        for input in inputs {
            if let Some(state) = world.actors.get_mut(input.actor) {
                self.apply(&input.action, state);
            }
        }
        // Steering sees everyone as the step began; collision sees those who have moved already.
        let everyone = self.everyone(&world.actors);
        for id in 0..everyone.len() {
            if !follow(id, &mut world.actors[id]) {
                let obstacles = self.obstacles(&world.actors, world, id, dt);
                let mover = self.mover(id, &obstacles, world.actors[id].controls.stick);
                let turn = ActorStep { id, everyone: &everyone, mover: &mover, relayed: None };
                self.step_actor(&turn, &mut world.actors[id], dt, events);
                self.step_stride(id, &mut world.actors[id], &mover, dt, events);
            }
        }
        self.end_step(world, dt, inputs, events);
    }

    fn end_step(&self, world: &mut World, dt: f64, inputs: &[Input], events: &mut Vec<Event>) {
        self.step_crowd(world, dt, inputs, events);
        world.frame += 1;
        world.time += dt;
    }

    /// The plugin's Get Effective Stop Distance: the one in force, or the one that an attack with
    /// none of its own would have now.
    pub fn effective_stop_distance(&self, world: &World, actor: ActorId) -> Option<f64> {
        let ActorState { controls, attack, .. } = world.actors.get(actor)?;
        let (style, weapon) = self.settings.loadout(actor, &controls.style, &controls.weapon)?;
        let combat = &self.settings.combat;
        let playing = attack.playing.as_ref().map(|attack| attack.stop_distance);
        let weapon = weapon.and_then(|name| combat.weapons.get(name)?.attack_stop_distance);
        playing
            .or(weapon)
            .or(Some(combat.styles.get(style).unwrap_or(&self.fallback_style).stop_distance))
    }

    /// What a jump by `actor` would do from `inputs`. None for an actor that there is not.
    pub fn check_traversal(&self, actor: ActorId, inputs: CheckInputs) -> Option<Check> {
        self.settings.actors.get(actor)?;
        Some(self.pawn(actor, &self.mover(actor, &[], DVec2::ZERO)).check(inputs))
    }

    /// Where `actor` would stand, if there is ground within a step of `feet`.
    pub fn footing(&self, actor: ActorId, feet: DVec3) -> Option<DVec3> {
        self.settings.actors.get(actor)?;
        let mut body = Body { position: feet, ..Body::default() };
        self.mover(actor, &[], DVec2::ZERO).settle(&mut body);
        body.floor.map(|_| body.position)
    }

    pub(super) fn apply(&self, action: &Action, state: &mut ActorState) {
        let controls = &mut state.controls;
        match *action {
            Action::Attack(ref name) => state.attack.pressed = Some(name.clone()),
            Action::Lock(target) => controls.lock = target,
            Action::Aim(yaw) => controls.aim = wrap_degrees(yaw),
            Action::Stick(stick) => controls.stick = stick.clamp_length_max(1.0),
            Action::Gait(gait) => controls.gait = gait,
            Action::Jump(held) => {
                state.traversal.pressed |= held && !controls.jump;
                controls.jump = held;
            }
            Action::Cover(taken) => controls.cover = taken,
            Action::Tags(ref tags) => controls.tags.clone_from(tags),
            Action::Reset => state.stride.wants_reset = true,
            Action::Style(ref name) => controls.style = Some(name.clone()),
            Action::Weapon(ref name) => controls.weapon = Some(name.clone().unwrap_or_default()),
            Action::Die => state.alive = false,
            Action::Crowd(_) => {}
        }
    }

    pub(super) fn step_actor(
        &self,
        turn: &ActorStep,
        state: &mut ActorState,
        dt: f64,
        events: &mut Vec<Event>,
    ) {
        let &ActorStep { id, mover, relayed, .. } = turn;
        let (pawn, from) = (self.pawn(id, mover), state.body.position);
        let ActorState { body, controls, alive, attack, traversal, .. } = state;
        let event = |decision| Event { actor: id, decision };
        let mut decide = |decision| events.push(event(Decision::Traversal(decision)));
        let mut free = dt;
        if *alive {
            let relayed = relayed.map(|relayed| &relayed.traversal);
            free = traversal.step(&pawn, body, controls, relayed, dt, &mut decide);
        } else {
            traversal.stop(&mut decide);
        }
        if !*alive || free < dt {
            attack.stop(&mut |decision| events.push(event(Decision::Attack(decision))));
        }
        self.attack_or_walk(turn, state, free, events);
        let ActorState { body, controls, traversal, .. } = state;
        let travel = body.position - from;
        traversal.follow(&pawn, body, controls, travel, &mut |decision| {
            events.push(event(Decision::Traversal(decision)))
        });
        if dt > 0.0 {
            body.velocity = travel / dt;
        }
    }

    pub(super) fn attacker<'a>(
        &'a self,
        turn: &ActorStep<'a>,
        controls: &'a Controls,
    ) -> Attacker<'a> {
        let &ActorStep { id, everyone, mover, relayed } = turn;
        let (combat, actor) = (&self.settings.combat, &self.settings.actors[id]);
        let loadout = self.settings.loadout(id, &controls.style, &controls.weapon);
        let (style_name, weapon_name) = loadout.unwrap_or((&actor.settings.style, None));
        Attacker {
            actor: id,
            team: actor.settings.team,
            targeting: actor.settings.targeting,
            motion_warping: actor.settings.motion_warping,
            target_delay: actor.settings.target_delay,
            extensions: &self.extensions,
            style_name,
            weapon_name,
            controls,
            combat,
            style: combat.styles.get(style_name).unwrap_or(&self.fallback_style),
            weapon: weapon_name.and_then(|name| combat.weapons.get(name)),
            everyone,
            mover,
            relayed: relayed.map(|relayed| &relayed.attack),
        }
    }

    fn attack_or_walk(
        &self,
        turn: &ActorStep,
        state: &mut ActorState,
        dt: f64,
        events: &mut Vec<Event>,
    ) {
        let (&ActorStep { id, mover, .. }, locomotion) = (turn, &self.settings.locomotion);
        let ActorState { body, controls, alive, attack, .. } = state;
        let (actor, attacker) = (&self.settings.actors[id], self.attacker(turn, controls));
        let mut decide =
            |decision| events.push(Event { actor: id, decision: Decision::Attack(decision) });
        let free = attack.step(&attacker, body, dt, &mut decide);
        if free > 0.0 {
            let stick = if *alive { controls.stick } else { DVec2::ZERO };
            let travel = match actor.start.velocity.filter(|_| *alive) {
                Some(velocity) => velocity.truncate() * free,
                None => body.accelerate(stick, controls.gait, locomotion, free),
            };
            if *alive {
                attack.facing.turn_freely(&attacker, body, free);
            }
            mover.travel(body, travel, free);
        }
    }

    fn pawn<'a>(&'a self, id: ActorId, mover: &'a Mover) -> Pawn<'a> {
        let actor = &self.settings.actors[id].settings;
        Pawn {
            traversal: &self.settings.traversal,
            montages: &self.settings.combat.montages,
            mover,
            movement: actor.movement,
            declared: self.settings.declared_movement(id),
            motion_warping: actor.motion_warping,
            first_person: actor.first_person,
        }
    }

    pub(super) fn mover<'a>(
        &'a self,
        id: ActorId,
        obstacles: &'a [Obstacle],
        stick: DVec2,
    ) -> Mover<'a> {
        let capsule = self.settings.actors[id].capsule();
        Mover {
            capsule,
            level: &self.level,
            obstacles,
            locomotion: &self.settings.locomotion,
            stick,
        }
    }

    pub(super) fn everyone(&self, states: &[ActorState]) -> Vec<Other> {
        let pairs = states.iter().zip(&self.settings.actors).enumerate();
        pairs
            .map(|(id, (state, actor))| Other {
                actor: id,
                position: state.body.position,
                yaw: state.body.yaw,
                velocity: state.body.velocity,
                capsule: actor.capsule(),
                team: actor.settings.team,
                alive: state.alive,
                targetable: actor.settings.targetable,
                blocks: state.alive && actor.settings.blocks_characters,
            })
            .collect()
    }

    /// The bodies that stop `mover`. One that lets others through passes through them too.
    pub(super) fn obstacles(
        &self,
        states: &[ActorState],
        world: &World,
        mover: ActorId,
        dt: f64,
    ) -> Vec<Obstacle> {
        let actors = &self.settings.actors;
        let blocks = |id: ActorId| states[id].alive && actors[id].settings.blocks_characters;
        let others = (0..states.len().min(actors.len())).filter(|&id| id != mover);
        others
            .filter(|&id| blocks(id) && blocks(mover))
            .map(|id| Obstacle {
                actor: id,
                capsule: actors[id].capsule(),
                feet: states[id].body.position,
            })
            .chain(
                self.units_around(world, states[mover].body.position, dt).filter(|_| blocks(mover)),
            )
            .collect()
    }
}
