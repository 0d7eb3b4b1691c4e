//! Moves a body through the level: slides along walls, steps up, keeps to the floor and falls.

use super::{Blocker, Body, Locomotion};
use crate::ActorId;
use crate::level::{Capsule, Contact, Level, sweep_against_capsule};
use crate::math::{TINY, facing};
use glam::{DVec2, DVec3};

/// A move is cut into pieces of at most this length and time, so that a long frame follows the
/// same ground and the same arc as many short ones.
const PIECE_CM: f64 = 30.0;
const PIECE_SECONDS: f64 = 0.05;
const MAX_PIECES: f64 = 4000.0;
const MAX_SLIDES: usize = 6;
/// Unreal's terminal velocity, in cm/s.
const MAX_FALL_SPEED: f64 = 4000.0;
/// How far past a limit, in centimetres, still counts as within it.
const SLACK: f64 = 0.1;

/// Another body that blocks.
pub(crate) struct Obstacle {
    pub actor: ActorId,
    pub capsule: Capsule,
    pub feet: DVec3,
}

/// Everything that one body's moves depend on.
pub(crate) struct Mover<'a> {
    pub capsule: Capsule,
    pub level: &'a Level,
    pub obstacles: &'a [Obstacle],
    pub locomotion: &'a Locomotion,
}

#[derive(Clone, Copy)]
struct Hit {
    contact: Contact,
    blocker: Blocker,
}

struct Slide {
    end: DVec3,
    /// The first wall met.
    wall: Option<Hit>,
}

/// A place to stand.
struct Footing {
    feet: DVec3,
    floor: f64,
}

impl Mover<'_> {
    /// Moves `body` by the flat `travel` over `dt` seconds, and leaves its height to the ground
    /// and to gravity.
    pub(crate) fn travel(&self, body: &mut Body, travel: DVec2, dt: f64) -> Option<Blocker> {
        if body.floor.is_some() && travel.length() < TINY {
            return None;
        }
        let pieces = (travel.length() / PIECE_CM).max(dt / PIECE_SECONDS).ceil();
        let pieces = pieces.clamp(1.0, MAX_PIECES);
        let mut blocker = None;
        for _ in 0..pieces as usize {
            let wall = match body.floor {
                Some(floor) => self.walk(body, floor, travel / pieces),
                None => self.fall(body, travel / pieces, dt / pieces),
            };
            if let Some(wall) = wall {
                let normal = wall.contact.normal.truncate().normalize_or_zero();
                body.walk_velocity -= normal * body.walk_velocity.dot(normal).min(0.0);
                blocker = blocker.or(Some(wall.blocker));
            }
        }
        blocker
    }

    /// Stands a newly placed body on the ground, if that is within a step of its feet.
    pub(crate) fn settle(&self, body: &mut Body) {
        let reach = self.locomotion.step_height.max(1.0);
        // From the lower start first: a low ceiling may be in the way of the higher one.
        let footing = [1.0, reach]
            .into_iter()
            .map(|lift| (body.position + DVec3::Z * lift, lift + reach))
            .filter(|&(from, _)| self.level.penetration(self.capsule, from) < SLACK)
            .find_map(|(from, depth)| self.footing(from, depth));
        if let Some(footing) = footing {
            footing.place(body);
        }
    }

    fn walk(&self, body: &mut Body, floor: f64, travel: DVec2) -> Option<Hit> {
        let from = body.position;
        let mut slide = self.slide_on_ground(from, travel);
        if slide.wall.is_some_and(|wall| wall.blocker == Blocker::Level) {
            let progress = |end: DVec3| (end - from).truncate().dot(travel.normalize_or_zero());
            if let Some((footing, wall)) = self.step_up(from, floor, travel)
                && progress(footing.feet) > progress(slide.end) + TINY
            {
                footing.place(body);
                return wall;
            }
        }
        let slope = facing(self.locomotion.steepest_floor);
        let drop = self.locomotion.step_height.max(travel.length() * slope.y / slope.x) + SLACK;
        // On an edge the feet hang below the contact, and on a slope the contact is above them.
        let lowest = floor - drop - self.capsule.radius * (1.0 - slope.x);
        match self.footing(slide.end, drop).filter(|footing| footing.floor >= lowest) {
            Some(footing) => footing.place(body),
            None => (body.position, body.floor) = (slide.end, None),
        }
        slide.wall.take()
    }

    /// Up by the step height, forward, and down again.
    fn step_up(&self, from: DVec3, floor: f64, travel: DVec2) -> Option<(Footing, Option<Hit>)> {
        let highest = floor + self.locomotion.step_height + SLACK;
        let up = DVec3::Z * (highest - from.z).max(0.0);
        let raised = from + up * self.sweep(from, up).map_or(1.0, |hit| hit.contact.fraction);
        let ahead = self.slide_on_ground(raised, travel);
        let footing = self.footing(ahead.end, ahead.end.z - from.z + SLACK)?;
        (footing.floor <= highest).then_some((footing, ahead.wall))
    }

    /// Keeps the flat speed up ramps, and treats everything steeper as an upright wall.
    fn slide_on_ground(&self, from: DVec3, travel: DVec2) -> Slide {
        let mut slide = Slide { end: from, wall: None };
        let mut left = travel.extend(0.0);
        let mut last_wall = DVec2::ZERO;
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(&mut slide.end, &mut left) else { break };
            let normal = hit.contact.normal;
            if hit.blocker == Blocker::Level && self.is_walkable(normal) {
                left.z = -normal.truncate().dot(left.truncate()) / normal.z;
                continue;
            }
            slide.wall = slide.wall.or(Some(hit));
            let wall = normal.truncate().normalize_or_zero();
            let along = wall.perp() * wall.perp().dot(left.truncate());
            if along.dot(last_wall) < -TINY || along.dot(travel) <= 0.0 {
                break;
            }
            (left, last_wall) = (along.extend(0.0), wall);
        }
        slide
    }

    fn fall(&self, body: &mut Body, travel: DVec2, dt: f64) -> Option<Hit> {
        let before = body.rise_speed;
        body.rise_speed = (before - self.locomotion.gravity * dt).max(-MAX_FALL_SPEED);
        let mut left = travel.extend((before + body.rise_speed) / 2.0 * dt);
        let mut wall = None;
        let mut last_normal = DVec3::ZERO;
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(&mut body.position, &mut left) else { break };
            if left.z <= 0.0 && self.supports(hit) {
                let floor = hit.contact.point.z;
                Footing { feet: body.position, floor }.place(body);
                return wall.or(self.walk(body, floor, left.truncate()));
            }
            let mut normal = hit.contact.normal;
            if normal.z < -0.1 {
                body.rise_speed = body.rise_speed.min(0.0);
            }
            if !self.is_walkable(normal.abs()) {
                wall = wall.or(Some(hit));
                // Pushing against a steep slope must not carry the body up it.
                if left.reject_from_normalized(normal).z > left.z.max(0.0) {
                    normal = normal.with_z(0.0).normalize_or(normal);
                }
            }
            left = left.reject_from_normalized(normal);
            if left.dot(last_normal) < -TINY {
                let crease = normal.cross(last_normal).normalize_or_zero();
                left = crease * crease.dot(left);
            }
            last_normal = normal;
        }
        wall
    }

    /// Moves `feet` along `left` as far as is free, and leaves the rest in `left`.
    fn advance(&self, feet: &mut DVec3, left: &mut DVec3) -> Option<Hit> {
        let hit = self.sweep(*feet, *left);
        let free = *left * hit.map_or(1.0, |hit| hit.contact.fraction);
        *feet += free;
        *left -= free;
        hit
    }

    /// The ground within `depth` below `feet`.
    fn footing(&self, feet: DVec3, depth: f64) -> Option<Footing> {
        let down = DVec3::NEG_Z * depth;
        let hit = self.sweep(feet, down)?;
        let feet = feet + down * hit.contact.fraction;
        if self.supports(hit) {
            return Some(Footing { feet, floor: hit.contact.point.z });
        }
        // At the foot of a steep slope the sweep may meet the slope just before the floor.
        let ground = self.level.ray(feet + DVec3::Z, DVec3::NEG_Z * 2.0)?;
        self.is_walkable(ground.normal).then_some(Footing { feet, floor: ground.point.z })
    }

    /// Whether a body can stand on a contact: a floor, or the edge of one.
    fn supports(&self, Hit { contact, blocker }: Hit) -> bool {
        if blocker != Blocker::Level || contact.normal.z < 0.01 {
            return false;
        }
        let past_edge = contact.point - contact.normal.with_z(0.0).normalize_or_zero() * 0.5;
        self.is_walkable(contact.normal)
            || self
                .level
                .ray(past_edge + DVec3::Z * 2.0, DVec3::NEG_Z * 4.0)
                .is_some_and(|top| self.is_walkable(top.normal))
    }

    fn is_walkable(&self, normal: DVec3) -> bool {
        normal.z >= facing(self.locomotion.steepest_floor).x - 1e-9
    }

    fn sweep(&self, feet: DVec3, delta: DVec3) -> Option<Hit> {
        if delta.length() < TINY {
            return None;
        }
        let level = self.level.sweep(self.capsule, feet, delta);
        let level = level.map(|contact| Hit { contact, blocker: Blocker::Level });
        let bodies = self.obstacles.iter().filter_map(|other| {
            sweep_against_capsule((self.capsule, feet), delta, (other.capsule, other.feet))
                .map(|contact| Hit { contact, blocker: Blocker::Actor(other.actor) })
        });
        level
            .into_iter()
            .chain(bodies)
            .min_by(|a, b| a.contact.fraction.total_cmp(&b.contact.fraction))
    }
}

impl Footing {
    fn place(self, body: &mut Body) {
        body.position = self.feet;
        body.floor = Some(self.floor);
        body.rise_speed = 0.0;
    }
}
