//! One character's jump button: the turn in cover, the tries, the plain jump and the traversal.

use super::{Check, CheckInputs, Pawn, Pick, Playing, TraversalDecision, Verdict};
use crate::body::{Body, Controls};
use crate::checksum::encode_fields;
use crate::level::Contact;
use crate::math::{facing, turn_between, turn_toward, yaw_of};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// A plain jump's attempt does not wait longer than this many seconds for the landing.
const MAX_JUMP_SECONDS: f64 = 2.0;
/// In cover, the wall is looked for in this many directions.
const COVER_DIRECTIONS: u32 = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TraversalState {
    pub playing: Option<Playing>,
    /// The pose history; see [`CheckInputs::phase`].
    pub phase: f64,
    /// What a game was seen to play. A try that passes plays this instead of the chooser's pick.
    pub directed: Option<Pick>,
    /// Whether a press waits for its first try.
    pub(crate) pressed: bool,
    /// The yaw that faces the cover, while the body turns to it.
    wall: Option<f64>,
    /// Seconds since the open attempt began.
    attempt: Option<f64>,
}

encode_fields!(TraversalState { playing, phase, directed, pressed, wall, attempt });

/// What the machine that controls a pawn did in one step. No other runs the checks.
pub(crate) struct Relayed<'a> {
    /// The check that passed.
    pub start: Option<&'a Check>,
    pub jumps: bool,
    /// The yaw that it reached while turning to its cover.
    pub turned_to: Option<f64>,
}

type Decide<'a> = &'a mut dyn FnMut(TraversalDecision);

impl TraversalState {
    /// Returns the seconds of `dt` in which the body is free.
    pub(crate) fn step(
        &mut self,
        pawn: &Pawn,
        body: &mut Body,
        controls: &mut Controls,
        relayed: Option<&Relayed>,
        dt: f64,
        decide: Decide,
    ) -> f64 {
        if let Some(relayed) = relayed.filter(|_| self.playing.is_none()) {
            if let Some(yaw) = relayed.turned_to {
                (body.yaw, body.walk_velocity) = (yaw, DVec2::ZERO);
                return 0.0;
            }
            if let Some(check) = relayed.start {
                self.attempt = Some(0.0);
                decide(TraversalDecision::Began { held: false });
                self.act_on(pawn, check.clone(), body, controls, decide);
            } else if relayed.jumps {
                body.jump(pawn.mover.locomotion);
            }
        } else if self.playing.is_none() {
            if self.pressed && self.wall.is_none() {
                self.begin(pawn, body, controls, decide);
            }
            if let Some(wall) = self.wall.filter(|&wall| wall != body.yaw && body.floor.is_some()) {
                let rate = pawn.mover.locomotion.turn_rate;
                // A body that cannot turn would wait for ever.
                body.yaw = if rate > 0.0 { turn_toward(body.yaw, wall, rate * dt) } else { wall };
                (body.walk_velocity, self.pressed) = (DVec2::ZERO, true);
                return 0.0;
            }
            self.wall = None;
            if self.pressed || controls.jump {
                self.try_once(pawn, body, controls, decide);
            }
        }
        self.pressed = false;
        self.attempt = self.attempt.map(|seconds| seconds + dt);
        let Some(playing) = &mut self.playing else { return dt };
        if playing.turns_view {
            controls.aim =
                turn_toward(controls.aim, playing.yaw, pawn.settings().view_turn_rate * dt);
        }
        let Some(left) = playing.play(pawn, body, dt, decide) else { return 0.0 };
        playing.finish(pawn, body);
        self.playing = None;
        self.end(false, decide);
        left
    }

    /// After the body has moved by `travel`: keeps the pose history, and closes a plain jump.
    pub(crate) fn follow(
        &mut self,
        pawn: &Pawn,
        body: &Body,
        controls: &Controls,
        travel: DVec3,
        decide: Decide,
    ) {
        let grounded = body.floor.is_some();
        if grounded {
            self.phase =
                (self.phase + travel.truncate().length() / pawn.settings().cycle_length).fract();
        }
        let busy = self.playing.is_some() || self.wall.is_some() || controls.jump;
        if !busy && self.attempt.is_some_and(|seconds| grounded || seconds > MAX_JUMP_SECONDS) {
            self.end(false, decide);
        }
    }

    pub(crate) fn turns_to_cover(&self) -> bool {
        self.wall.is_some()
    }

    /// Ends whatever goes on.
    pub(crate) fn stop(&mut self, decide: Decide) {
        self.end(true, decide);
        *self = Self { phase: self.phase, ..Self::default() };
    }

    fn end(&mut self, interrupted: bool, decide: Decide) {
        if self.attempt.take().is_some() {
            decide(TraversalDecision::Ended { interrupted });
        }
    }

    fn begin(&mut self, pawn: &Pawn, body: &Body, controls: &Controls, decide: Decide) {
        self.end(false, decide);
        self.attempt = Some(0.0);
        decide(TraversalDecision::Began { held: false });
        let wall = (controls.cover && body.floor.is_some())
            .then(|| pawn.cover_yaw(body.position))
            .flatten();
        self.wall =
            wall.filter(|&wall| turn_between(body.yaw, wall).abs() > pawn.settings().cover_angle);
        if let Some(wall) = self.wall {
            decide(TraversalDecision::TurnsToWall { angle: turn_between(body.yaw, wall) });
        }
    }

    fn try_once(&mut self, pawn: &Pawn, body: &mut Body, controls: &mut Controls, decide: Decide) {
        let grounded = body.floor.is_some();
        let check = pawn.check(CheckInputs {
            feet: body.position,
            yaw: body.yaw,
            velocity: body.velocity.truncate(),
            grounded,
            gait: controls.gait,
            phase: self.phase,
        });
        self.act_on(pawn, check, body, controls, decide);
    }

    fn act_on(
        &mut self,
        pawn: &Pawn,
        check: Check,
        body: &mut Body,
        controls: &mut Controls,
        decide: Decide,
    ) {
        let playing = self.playing_for(pawn, &check, controls);
        if self.attempt.is_none() {
            if playing.is_none() {
                return;
            }
            self.attempt = Some(0.0);
            decide(TraversalDecision::Began { held: true });
        }
        decide(TraversalDecision::Tried { check: Box::new(check) });
        if let Some(playing) = playing {
            decide(TraversalDecision::Started {
                action: playing.action,
                pick: playing.pick.clone(),
                targets: playing.targets.clone(),
                moves_body: pawn.movement == pawn.declared,
                view_turn: playing.turns_view.then(|| turn_between(controls.aim, playing.yaw)),
            });
            (body.floor, body.rise_speed, body.walk_velocity) = (None, 0.0, DVec2::ZERO);
            (self.playing, controls.cover) = (Some(playing), false);
        } else if self.pressed && body.floor.is_some() {
            body.jump(pawn.mover.locomotion);
            decide(TraversalDecision::Jumped);
        }
    }

    fn playing_for(&self, pawn: &Pawn, check: &Check, controls: &Controls) -> Option<Playing> {
        let Verdict::Plays(pick) = &check.verdict else { return None };
        let directed =
            self.directed.as_ref().filter(|pick| pawn.montages.contains_key(&pick.montage));
        let (pick, action, obstacle) =
            (directed.unwrap_or(pick).clone(), check.action?, check.obstacle?);
        let yaw = yaw_of(-obstacle.front.normal)?;
        Some(Playing {
            action,
            time: pick.start_time,
            targets: obstacle.targets(action, pawn.montages.get(&pick.montage)?),
            pick,
            solid: obstacle.solid,
            yaw,
            turns_view: pawn.first_person
                && turn_between(controls.aim, yaw).abs() > pawn.settings().view_angle,
            blocked: false,
        })
    }
}

impl Pawn<'_> {
    /// The yaw that faces the nearest wall.
    fn cover_yaw(&self, feet: DVec3) -> Option<f64> {
        let is_wall = |contact: &Contact| !self.mover.is_walkable(contact.normal.abs());
        let walls = (0..COVER_DIRECTIONS).filter_map(|step| {
            let way = facing(360.0 * f64::from(step) / f64::from(COVER_DIRECTIONS))
                * self.settings().cover_reach;
            self.mover.level.sweep_where(self.mover.capsule, feet, way.extend(0.0), is_wall)
        });
        yaw_of(-walls.min_by(|a, b| a.fraction.total_cmp(&b.fraction))?.normal.truncate())
    }
}
