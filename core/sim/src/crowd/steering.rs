//! One unit's step: what it wants, what its neighbours do to that, and where it ends up.

use super::avoidance::{self, Limit, away};
use super::grid::{Agent, Grid, MAX_NEIGHBOURS, Near};
use super::standing::aside;
use super::unit::Claim;
use super::{CrowdSettings, Ground, Route, Unit, UnitId, UnitState};
use crate::ActorId;
use glam::{DVec2, DVec3};

/// Avoidance fades in over a path's first second, and down to a tenth over its last half.
const FADE_IN_SECONDS: f64 = 1.0;
const FADE_OUT_SECONDS: f64 = 0.5;
const FADED: f64 = 0.1;
/// How long a held-up unit keeps its right of way, and how long another goes on making way.
const CLAIM_SECONDS: f64 = 3.0;
const YIELD_SECONDS: f64 = 0.3;
/// A claim reaches across a gap of this many centimetres.
const CLAIM_GAP: f64 = 20.0;
/// A unit that has made no progress for this many seconds shows as blocked.
const BLOCKED_SECONDS: f64 = 1.0;
/// A unit turns to face its movement at this rate, per second, once it is over this many cm/s.
const FACING_RATE: f64 = 8.0;
const FACING_SPEED: f64 = 20.0;

/// The ground is looked for this many centimetres above and below the navmesh.
const GROUND_REACH: f64 = 50.0;

/// The terms behind one unit's step. Forces are in cm/s².
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Inspection {
    pub neighbours: Vec<Neighbour>,
    pub wanted_velocity: DVec2,
    pub steering: DVec2,
    pub separation: DVec2,
    pub prediction: DVec2,
    pub walls: DVec2,
    /// A standing unit's post and ghost, and the push on the ghost.
    pub standing: Option<[DVec2; 3]>,
    /// The held-up unit that it makes way for.
    pub gives_way_to: Option<UnitId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// One of these two.
    pub unit: Option<UnitId>,
    pub actor: Option<ActorId>,
    pub position: DVec2,
    /// The seconds until they come close, and where this unit and the other will be.
    pub contact: Option<(f64, [DVec2; 2])>,
}

/// Where a unit means to go in this step.
struct Aim {
    direction: DVec2,
    /// To where it must stop.
    distance: f64,
}

impl Unit {
    pub(super) fn step(
        &mut self,
        id: UnitId,
        route: Option<&Route>,
        (ground, grid): (&Ground, &Grid),
        dt: f64,
        inspection: &mut Option<Inspection>,
    ) {
        let (settings, me) = (ground.settings, self.as_agent(id, ground));
        let speed = ground.unit_settings(self.squad).speed;
        let top_speed = settings.max_speed.max(speed);
        let near = self.look_around(&me, (ground, grid), top_speed * dt);
        let neighbours = near
            .iter(grid)
            .take(settings.neighbours as usize)
            .take_while(|&(_, distance)| distance <= settings.neighbour_radius);

        let route = route.filter(|_| self.state.is_on_path());
        let mut aim = match route {
            Some(route) => {
                let (direction, distance) = self.follow(id, route, ground, dt);
                Aim { direction, distance }
            }
            None => {
                self.progress.age = 0.0;
                let (push, goal) = self.stand(&me, neighbours.clone(), settings, dt);
                if let Some(inspection) = inspection {
                    inspection.standing = Some([self.post.at, self.post.ghost, push]);
                }
                let way = goal.map_or(DVec2::ZERO, |goal| goal - me.position);
                Aim { direction: way.normalize_or_zero(), distance: way.length() }
            }
        };
        self.heading = if route.is_some() { aim.direction } else { DVec2::ZERO };
        self.settle_claims(&me, near.iter(grid), settings, dt);
        if self.claim.yields {
            aim = Aim { direction: self.claim.direction, distance: f64::MAX };
        } else if route.is_some() && self.claim.seconds == 0.0 {
            aim.direction =
                avoidance::veer(&me, aim.direction, aim.distance, near.iter(grid), speed, settings);
        }
        // Half of its acceleration brings it to rest on the point.
        let wanted = aim.direction * speed.min((settings.acceleration * aim.distance).sqrt());
        let steering = (wanted - self.velocity) / settings.reaction_time.max(dt);
        let mut forces = [DVec2::ZERO; 3];
        if route.is_some() && !self.claim.yields {
            forces = self.avoid(&me, neighbours.clone(), ground, &aim, speed);
        }
        let force =
            (steering + forces.iter().sum::<DVec2>()).clamp_length_max(settings.acceleration);
        let velocity = self.brake(
            (self.velocity + force * dt).clamp_length_max(top_speed),
            &aim,
            settings,
            dt,
        );
        self.travel(velocity * dt, &me, (&near, grid), ground, dt);

        if let Some(route) = route {
            self.progress.arrived =
                route.distance_left(self.flat(), self.waypoint) <= settings.arrival_radius;
            self.state = match self.progress.stalled > BLOCKED_SECONDS {
                _ if self.claim.yields => UnitState::GivingWay,
                true => UnitState::Blocked,
                false => UnitState::Moving,
            };
        }
        if let Some(inspection) = inspection {
            [inspection.separation, inspection.prediction, inspection.walls] = forces;
            (inspection.wanted_velocity, inspection.steering) = (wanted, steering);
            inspection.gives_way_to = self.claim.yields.then_some(self.claim.owner);
            inspection.neighbours =
                neighbours.map(|(other, _)| Neighbour::seen(&me, other, grid, settings)).collect();
        }
    }

    /// Its neighbours, and everyone whom a step of `stride` could touch.
    fn look_around(&mut self, me: &Agent, (ground, grid): (&Ground, &Grid), stride: f64) -> Near {
        let settings = ground.settings;
        let touching = me.radius
            + grid.largest_radius
            + (2.0 * stride).max(CLAIM_GAP).max(settings.veer_distance);
        let look = |reach: f64| {
            grid.near(me.id, self.spot.position, reach.max(touching), settings.agent_height)
        };
        let (wanted, guess) = (
            settings.neighbours as usize,
            (self.sight + 2.0 * stride).min(settings.neighbour_radius),
        );
        let mut near = look(guess);
        if wanted > 0 && near.distance_of(wanted).is_none() && guess < settings.neighbour_radius {
            near = look(settings.neighbour_radius);
        }
        self.sight = near.distance_of(wanted).unwrap_or(settings.neighbour_radius);
        near
    }

    /// Separation, prediction and walls.
    fn avoid<'a>(
        &self,
        me: &Agent,
        neighbours: impl Iterator<Item = (&'a Agent, f64)>,
        ground: &Ground,
        aim: &Aim,
        speed: f64,
    ) -> [DVec2; 3] {
        let settings = ground.settings;
        let (mut separation, mut prediction) = (DVec2::ZERO, DVec2::ZERO);
        for (other, distance) in neighbours {
            separation += avoidance::separation(me, other, distance, settings);
            // A contact that would come after the goal will not happen.
            let (force, time) = avoidance::prediction(me, other, settings);
            prediction +=
                if time * me.velocity.length() <= aim.distance { force } else { DVec2::ZERO };
        }
        let walls = avoidance::walls(me, ground.navmesh.walls_near(self.spot.position), settings);
        let ending = (aim.distance / (speed * FADE_OUT_SECONDS)).min(1.0);
        let fade =
            (self.progress.age / FADE_IN_SECONDS).min(1.0) * (FADED + (1.0 - FADED) * ending);
        // The path is known to clear the walls, so they only steer; and one with the right of way
        // is not held back by those who must make way.
        let sideways = |force: DVec2| force - aim.direction * force.dot(aim.direction).min(0.0);
        let pressing =
            |force: DVec2| if self.claim.seconds > 0.0 { sideways(force) * FADED } else { force };
        [pressing(separation), pressing(prediction), pressing(sideways(walls))]
            .map(|force| force * fade)
    }

    /// Claims the right of way when held up, and gives it to a stronger claim that presses on it.
    fn settle_claims<'a>(
        &mut self,
        me: &Agent,
        near: impl Iterator<Item = (&'a Agent, f64)>,
        settings: &CrowdSettings,
        dt: f64,
    ) {
        let claim = &mut self.claim;
        claim.seconds -= dt;
        if claim.seconds <= 0.0 || !settings.give_way {
            *claim = Claim::default();
        }
        if !settings.give_way {
            return;
        }
        let held_up = self.heading != DVec2::ZERO && self.progress.stalled > settings.patience;
        if held_up && (claim.seconds == 0.0 || claim.owner >= me.id) {
            // The longer it waits, the deeper into the crowd its claim goes.
            let reach = 1 + 2 * (self.progress.stalled / settings.patience).min(6.0) as usize;
            *claim = Claim { owner: me.id, reach, seconds: CLAIM_SECONDS, ..Claim::default() };
        }
        if !claim.yields && claim.seconds > 0.0 {
            claim.direction = self.heading;
        }
        for (other, distance) in near {
            let theirs = &other.claim;
            // It keeps its claim for as long as someone has to back away from it.
            if theirs.yields
                && theirs.owner == me.id
                && claim.owner == me.id
                && claim.seconds > 0.0
                && other.heading.dot(self.heading) < 0.0
            {
                claim.seconds = claim.seconds.max(CLAIM_SECONDS / 2.0);
            }
            if theirs.seconds == 0.0
                || theirs.reach == 0
                || theirs.owner == me.id
                || distance - me.radius - other.radius > CLAIM_GAP
            {
                continue;
            }
            let away = away(me, other, distance);
            let stronger =
                claim.seconds == 0.0 || (theirs.owner, claim.reach) < (claim.owner, theirs.reach);
            if stronger && away.dot(theirs.direction) > 0.3 {
                // One whose own way leads out of theirs keeps it.
                let yields =
                    self.heading.dot(theirs.direction) < 0.5 || self.heading.dot(away) < 0.5;
                let direction = if yields { aside(away, theirs.direction) } else { self.heading };
                *claim = Claim {
                    owner: theirs.owner,
                    reach: theirs.reach - 1,
                    direction,
                    seconds: YIELD_SECONDS,
                    yields,
                };
            }
        }
    }

    /// Keeps to a speed from which it can still stop, so that it neither orbits nor overshoots.
    fn brake(&self, velocity: DVec2, aim: &Aim, settings: &CrowdSettings, dt: f64) -> DVec2 {
        let (rate, distance) = (0.8 * settings.acceleration, aim.distance.min(1e12));
        // It brakes in whole steps, which takes half a step's travel more than braking smoothly.
        let lag = rate * dt / 2.0;
        let stoppable = ((lag * lag + 2.0 * rate * distance).sqrt() - lag).min(distance / dt);
        velocity
            .clamp_length_max(stoppable.max(self.velocity.length() - settings.acceleration * dt))
    }

    /// Goes as far as the others and the navmesh allow.
    fn travel(
        &mut self,
        step: DVec2,
        me: &Agent,
        (near, grid): (&Near, &Grid),
        ground: &Ground,
        dt: f64,
    ) {
        let (mut limits, mut count) = ([Limit::default(); MAX_NEIGHBOURS], 0);
        let reach = step.length();
        for (other, distance) in near.iter(grid) {
            // A character does not keep to its half, and blocks whatever the setting.
            let (gap, is_unit) = (distance - me.radius - other.radius, other.id < grid.units);
            let room = if is_unit { gap / 2.0 } else { gap };
            if room < reach + 1.0 && (ground.settings.hard_separation || !is_unit) {
                limits[count] = Limit {
                    toward: -away(me, other, distance),
                    room: room.max(-ground.settings.max_speed * dt / 2.0),
                };
                count += 1;
            }
        }
        let (from, limits) = (self.spot, &limits[..count]);
        let step = avoidance::slide(step, limits);
        if step != DVec2::ZERO {
            self.spot = ground.navmesh.walk(from, step);
            // Sliding along a wall may have turned it into someone.
            let slid = self.flat() - me.position;
            let share = avoidance::allowed_share(slid, limits);
            if share < 1.0 {
                self.spot = ground.navmesh.walk(from, slid * share);
            }
            // The navmesh only roughly follows slopes and stairs.
            if !ground.navmesh.is_level(self.spot) {
                let (feet, reach) = (self.spot.position, DVec3::Z * GROUND_REACH);
                self.spot.position.z =
                    ground.level.first_hit(feet + reach, feet - reach).map_or(feet.z, |hit| hit.z);
            }
        }
        self.velocity = (self.flat() - me.position) / dt;
        if let (direction, speed) = self.velocity.normalize_and_length()
            && speed > FACING_SPEED
        {
            // A nudge to the side, so that it also comes round from dead astern.
            let pull = direction + self.facing.perp() * 0.05 * self.facing.dot(direction).min(0.0);
            self.facing =
                self.facing.lerp(pull, (FACING_RATE * dt).min(1.0)).normalize_or(direction);
        }
    }
}

impl Neighbour {
    fn seen(me: &Agent, other: &Agent, grid: &Grid, settings: &CrowdSettings) -> Self {
        let (force, time) = avoidance::prediction(me, other, settings);
        let then = [me, other].map(|agent| agent.position + agent.velocity * time);
        Self {
            unit: Some(other.id).filter(|&id| id < grid.units),
            actor: other.id.checked_sub(grid.units),
            position: other.position,
            contact: (force != DVec2::ZERO && time > 0.0 && me.ghost.is_none())
                .then_some((time, then)),
        }
    }
}
