//! One unit's step: what it wants, what its neighbours do to that, and where it ends up.

use super::avoidance::{self, Limit, away};
use super::flat::Flat;
use super::grid::{Agent, Grid};
use super::lanes::Lanes;
use super::near::{MAX_NEIGHBOURS, Near, Search};
use super::prefetch::prefetch;
use super::route::PROGRESS;
use super::standing::aside;
use super::traffic::Traffic;
use super::unit::Claim;
use super::{CrowdSettings, Ground, Route, Unit, UnitId, UnitState};
use crate::id::ActorId;
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// Avoidance fades in over a path's first second, and down to a tenth over its last half.
const FADE_IN_SECONDS: f64 = 1.0;
const FADE_OUT_SECONDS: f64 = 0.5;
const FADED: f64 = 0.1;
/// How long a held-up unit keeps its right of way, and how long another goes on making way.
const CLAIM_SECONDS: f64 = 3.0;
const YIELD_SECONDS: f64 = 0.3;
/// A claim reaches across a gap of this many centimetres.
const CLAIM_GAP: f64 = 20.0;
/// With this many moving neighbours in the open, a unit claims only after this many times Patience.
const CRUSH_MOVERS: usize = 3;
const CRUSH_PATIENCE: f64 = 8.0;
/// In the open, a late unit veers by this share of what it would beside a wall.
const OPEN_VEER: f64 = 0.4;
/// Headway is judged at a velocity that is this share of the way from the wanted one to its own.
const HEADWAY_LAG: f64 = 0.7;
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
#[derive(Default)]
struct Aim {
    direction: DVec2,
    /// To where it must stop.
    distance: f64,
}

/// All that a unit's step reads, besides the unit.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub ground: &'a Ground<'a>,
    pub grid: &'a Grid,
    pub routes: &'a [Option<Arc<Route>>],
    pub dt: f64,
}

/// What the stages of one unit's step hand on to each other. They run in the order written.
#[derive(Default)]
pub(super) struct UnitStep<'a> {
    /// In the grid.
    place: usize,
    route: Option<&'a Route>,
    speed: f64,
    near: Near,
    /// How many of those it avoids.
    neighbours: usize,
    /// Whether any body near it holds a claim.
    meets_claim: bool,
    lanes: Lanes,
    aim: Aim,
    /// On a standing unit's ghost.
    push: DVec2,
    /// Separation, prediction and walls.
    forces: [DVec2; 3],
    wanted: DVec2,
    steering: DVec2,
    step: DVec2,
    /// Where it went, if fast enough to turn that way.
    course: Option<DVec2>,
}

impl<'a> UnitStep<'a> {
    pub(super) fn begin(&mut self, unit: &Unit, place: usize, scene: &Scene<'a>) {
        let route = scene.routes[scene.grid.agents[place].id].as_deref();
        (self.place, self.route) = (place, route.filter(|_| unit.state.is_on_path()));
        self.speed = scene.ground.unit_settings(unit.squad).speed;
        if let Some(route) = self.route.filter(|_| unit.reads_route(scene.dt)) {
            prefetch(&route.points);
        }
    }

    /// Finds its neighbours, and everyone whom a step could touch.
    pub(super) fn look(&mut self, unit: &mut Unit, search: &mut Search, scene: &Scene) {
        let Scene { ground: Ground { settings, .. }, grid, dt, .. } = *scene;
        if let Some(route) = self.route.filter(|_| unit.reads_route(dt)) {
            route.points.get(unit.waypoint).into_iter().for_each(prefetch);
        }
        let stride = settings.max_speed.max(self.speed) * dt;
        let veer_gap =
            if self.readiness_to_veer(unit) > 0.0 { settings.veer_distance } else { 0.0 };
        let touching = grid.agents[self.place].radius
            + grid.largest_radius
            + (2.0 * stride).max(CLAIM_GAP).max(veer_gap);
        let mut look = |reach: f64, near: &mut Near| {
            search.run(grid, self.place, reach.max(touching), settings.agent_height, near)
        };
        let (wanted, radius) = (settings.neighbours as usize, settings.neighbour_radius);
        // One that has never looked begins halfway.
        let sight = if unit.sight > 0.0 { unit.sight } else { radius / 2.0 };
        let guess = (sight + 2.0 * stride).min(radius);
        look(guess, &mut self.near);
        if wanted > 0 && self.near.distance_of(wanted).is_none() && guess < radius {
            look(radius, &mut self.near);
        }
        unit.sight = self.near.distance_of(wanted).unwrap_or(radius);
        self.neighbours = self.near.count_within(wanted, radius);
        self.meets_claim =
            self.near.iter(grid).fold(false, |any, (other, _)| any | (other.claim.seconds > 0.0));
    }

    /// Along its path, after its ghost, or out of another's way.
    pub(super) fn aim(&mut self, unit: &mut Unit, scene: &Scene) {
        let Scene { ground, grid, dt, .. } = *scene;
        let (me, settings) = (&grid.agents[self.place], ground.settings);
        if let Some(route) = self.route {
            let (direction, distance) = unit.follow(me.id, route, ground, dt);
            (self.aim, unit.heading) = (Aim { direction, distance }, direction);
        } else {
            (unit.progress.age, unit.heading) = (0.0, DVec2::ZERO);
            let (push, goal) =
                unit.stand(me, self.near.iter(grid).take(self.neighbours), settings, dt);
            let way = goal.map_or(DVec2::ZERO, |goal| goal - me.position);
            (self.aim, self.push) =
                (Aim { direction: way.unit_or(DVec2::ZERO), distance: way.norm() }, push);
        }
        let claimants =
            self.near.iter(grid).take(if self.meets_claim { MAX_NEIGHBOURS } else { 0 });
        // A crush in the open dissolves by veering, and claims would only lock it up.
        let is_held_up = unit.progress.stalled > settings.patience
            && (unit.progress.stalled > CRUSH_PATIENCE * settings.patience
                || !self.is_in_a_crush(unit, scene));
        unit.settle_claims(me, is_held_up, claimants, settings, dt);
        if unit.claim.yields {
            self.aim = Aim { direction: unit.claim.direction, distance: f64::MAX };
        }
    }

    /// Among other movers, with room to go round them.
    fn is_in_a_crush(&self, unit: &Unit, scene: &Scene) -> bool {
        let near = self.near.iter(scene.grid).take(self.neighbours);
        scene.ground.settings.veer_distance > 0.0
            && near.filter(|(other, _)| other.heading != DVec2::ZERO).count() >= CRUSH_MOVERS
            && scene.ground.navmesh.is_open_at(unit.spot.position)
    }

    fn avoids(&self, unit: &Unit) -> bool {
        self.route.is_some() && !unit.claim.yields
    }

    /// From 0 while it makes progress at its own speed, to 1 at half of that.
    fn lateness(&self, unit: &Unit) -> f64 {
        (unit.progress.stalled * self.speed / PROGRESS - 1.0).clamp(0.0, 1.0)
    }

    /// In the open, veering from each slower body ahead would bring a whole crowd to a crawl.
    fn readiness_to_veer(&self, unit: &Unit) -> f64 {
        if unit.traffic.is_open { OPEN_VEER * self.lateness(unit) } else { 1.0 }
    }

    pub(super) fn watch_traffic(&self, unit: &mut Unit, scene: &Scene) {
        let Scene { ground, grid, dt, .. } = *scene;
        let Some(route) = self.route.filter(|_| ground.settings.lane_distance > 0.0) else {
            unit.traffic = Traffic::default();
            return;
        };
        if !Traffic::is_due(grid.agents[self.place].id, unit.progress.age, dt) {
            return;
        }
        if ground.navmesh.is_open_at(unit.spot.position) {
            let point = unit.last_point.0.unwrap_or_else(|| route.points[unit.waypoint].truncate());
            let way = point - unit.flat();
            unit.traffic.look(grid, self.place, way, self.speed, ground.settings);
        } else {
            unit.traffic = Traffic::default();
        }
    }

    pub(super) fn veer(&mut self, unit: &Unit, scene: &Scene) {
        let (me, settings) = (&scene.grid.agents[self.place], scene.ground.settings);
        if !self.avoids(unit) {
            return;
        }
        let readiness = self.readiness_to_veer(unit);
        let count = if readiness > 0.0 { MAX_NEIGHBOURS } else { self.neighbours };
        self.lanes.load(me, self.near.iter(scene.grid).take(count), settings);
        if readiness > 0.0 && unit.claim.seconds == 0.0 {
            let Aim { direction, distance } = self.aim;
            let blocking =
                readiness * self.lanes.blocking(me, (direction, distance), self.speed, settings);
            let late = self.lateness(unit);
            let has_room =
                late * blocking > 0.0 && scene.ground.navmesh.is_open_at(unit.spot.position);
            let (side, backing) = (unit.traffic.side(direction), if has_room { late } else { 0.0 });
            self.aim.direction = avoidance::veer(direction, side, blocking, backing);
        }
    }

    pub(super) fn avoid(&mut self, unit: &Unit, scene: &Scene) {
        if !self.avoids(unit) {
            self.forces = [DVec2::ZERO; 3];
            return;
        }
        let (me, ground, aim) = (&scene.grid.agents[self.place], scene.ground, &self.aim);
        let [separation, prediction] =
            self.lanes.forces(me, self.neighbours, aim.distance, ground.settings);
        let walls =
            avoidance::walls(me, ground.navmesh.walls_near(unit.spot.position), ground.settings);
        let ending = (aim.distance / (self.speed * FADE_OUT_SECONDS)).min(1.0);
        let fade =
            (unit.progress.age / FADE_IN_SECONDS).min(1.0) * (FADED + (1.0 - FADED) * ending);
        // The path is known to clear the walls, so they only steer; and one with the right of way
        // is not held back by those who must make way.
        let sideways = |force: DVec2| force - aim.direction * force.dot(aim.direction).min(0.0);
        let pressing =
            |force: DVec2| if unit.claim.seconds > 0.0 { sideways(force) * FADED } else { force };
        self.forces = [
            pressing(separation) * fade,
            pressing(prediction) * fade,
            pressing(sideways(walls)) * fade,
        ];
    }

    pub(super) fn accelerate(&mut self, unit: &Unit, scene: &Scene) {
        let (settings, dt, aim) = (scene.ground.settings, scene.dt, &self.aim);
        // Half of its acceleration brings it to rest on the point.
        self.wanted = aim.direction * self.speed.min((settings.acceleration * aim.distance).sqrt());
        let Traffic { against, drift, .. } = unit.traffic;
        if against > 0.0 && self.avoids(unit) && unit.claim.seconds == 0.0 {
            self.wanted += unit.heading.perp() * (drift * self.speed);
            let (me, velocity) =
                (&scene.grid.agents[self.place], self.wanted.lerp(unit.velocity, HEADWAY_LAG));
            self.wanted += self.lanes.headway(me, self.neighbours, velocity) * against;
        }
        self.steering = (self.wanted - unit.velocity) / settings.reaction_time.max(dt);
        let force =
            (self.steering + self.forces.iter().sum::<DVec2>()).at_most(settings.acceleration);
        let velocity = (unit.velocity + force * dt).at_most(settings.max_speed.max(self.speed));
        self.step = unit.brake(velocity, aim, settings, dt) * dt;
    }

    pub(super) fn travel(&self, unit: &mut Unit, scene: &Scene) {
        let Scene { ground, grid, dt, .. } = *scene;
        unit.travel(self.step, &grid.agents[self.place], (&self.near, grid), ground, dt);
    }

    /// Notes its velocity and its state.
    pub(super) fn end(&mut self, unit: &mut Unit, scene: &Scene) {
        unit.velocity = (unit.flat() - scene.grid.agents[self.place].position) / scene.dt;
        self.course =
            (unit.velocity.norm() > FACING_SPEED).then(|| unit.velocity.unit_or(DVec2::X));
        if let Some(route) = self.route {
            unit.progress.arrived =
                unit.distance_left(route) <= scene.ground.settings.arrival_radius;
            unit.state = match unit.progress.stalled > BLOCKED_SECONDS {
                _ if unit.claim.yields => UnitState::GivingWay,
                true => UnitState::Blocked,
                false => UnitState::Moving,
            };
        }
    }

    pub(super) fn face(&self, unit: &mut Unit, scene: &Scene) {
        let (Some(course), facing) = (self.course, unit.facing) else { return };
        // A nudge to the side, so that it also comes round from dead astern.
        let pull = course + facing.perp() * 0.05 * facing.dot(course).min(0.0);
        unit.facing = facing.lerp(pull, (FACING_RATE * scene.dt).min(1.0)).unit_or(course);
    }

    /// The terms of the step that `unit` has just taken.
    pub(super) fn inspection(&self, unit: &Unit, scene: &Scene) -> Inspection {
        let (grid, [separation, prediction, walls]) = (scene.grid, self.forces);
        let seen = |(other, _)| {
            Neighbour::seen(&grid.agents[self.place], other, grid, scene.ground.settings)
        };
        Inspection {
            neighbours: self.near.iter(grid).take(self.neighbours).map(seen).collect(),
            wanted_velocity: self.wanted,
            steering: self.steering,
            separation,
            prediction,
            walls,
            standing: self.route.is_none().then_some([unit.post.at, unit.post.ghost, self.push]),
            gives_way_to: unit.claim.yields.then_some(unit.claim.owner),
        }
    }
}

impl Unit {
    /// Claims the right of way when held up, and gives it to a stronger claim that presses on it.
    fn settle_claims<'a>(
        &mut self,
        me: &Agent,
        is_held_up: bool,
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
        if is_held_up
            && self.heading != DVec2::ZERO
            && (claim.seconds == 0.0 || claim.owner >= me.id)
        {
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
        velocity.at_most(stoppable.max(self.velocity.norm() - settings.acceleration * dt))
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
        let reach = step.norm();
        let furthest = me.radius + grid.largest_radius + 2.0 * (reach + 1.0);
        for (other, distance) in near.iter(grid).take_while(|&(_, distance)| distance < furthest) {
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
