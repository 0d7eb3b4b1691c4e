//! The force kernel on two neighbours at once, in vector instructions.
//!
//! It rounds exactly as the plain formulas in [`super::avoidance`] do: the same operations in the
//! same order, with no fused multiply-add and no approximate reciprocal.

use super::CrowdSettings;
use super::avoidance::{
    self, HEADWAY_GAIN, HEADWAY_RADIUS, HEADWAY_RATE, PREDICTION_RADIUS, SEPARATION_RADIUS,
};
use super::flat::Flat;
use super::grid::Agent;
use super::near::MAX_NEIGHBOURS;
use crate::math::TINY;
use glam::DVec2;
use wide::f64x2;

const ZERO: f64x2 = f64x2::ZERO;
const ONE: f64x2 = f64x2::ONE;

/// A vector in each lane.
#[derive(Clone, Copy, Default)]
struct Vectors {
    x: f64x2,
    y: f64x2,
}

impl Vectors {
    #[inline]
    fn of(a: DVec2, b: DVec2) -> Self {
        Self { x: f64x2::from_array([a.x, b.x]), y: f64x2::from_array([a.y, b.y]) }
    }

    #[inline]
    fn both(vector: DVec2) -> Self {
        Self::of(vector, vector)
    }

    #[inline]
    fn dot(self, other: Self) -> f64x2 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }

    #[inline]
    fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline]
    fn times(self, scale: f64x2) -> Self {
        Self { x: self.x * scale, y: self.y * scale }
    }

    /// Zero in the lanes outside a mask.
    #[inline]
    fn only(self, mask: f64x2) -> Self {
        Self { x: self.x & mask, y: self.y & mask }
    }

    #[inline]
    fn add_to(self, sum: DVec2) -> DVec2 {
        let (x, y) = (self.x.to_array(), self.y.to_array());
        sum + DVec2::new(x[0], y[0]) + DVec2::new(x[1], y[1])
    }
}

/// From 0 at a gap of `over` to 1 at none. A division for each pair would be slow.
#[inline]
fn share(gap: f64x2, over: f64) -> f64x2 {
    (ONE - gap * over.max(TINY).recip()).fast_max(ZERO).fast_min(ONE)
}

/// Two bodies, as one unit sees them.
#[derive(Clone, Copy, Default)]
struct Pair {
    /// From each to the unit, and that as a unit vector.
    offset: Vectors,
    away: Vectors,
    distance: f64x2,
    velocity: Vectors,
    radius: f64x2,
    weight: f64x2,
    /// A mask of those that have a heading.
    moves: f64x2,
}

/// The bodies near a unit, the nearest first. An odd one fills both lanes of its pair.
#[derive(Default)]
pub(super) struct Lanes {
    pairs: [Pair; MAX_NEIGHBOURS / 2],
    contacts: [Contact; MAX_NEIGHBOURS / 2],
    count: usize,
}

impl Lanes {
    #[inline]
    pub(super) fn load<'a>(
        &mut self,
        me: &Agent,
        mut near: impl Iterator<Item = (&'a Agent, f64)>,
        settings: &CrowdSettings,
    ) {
        self.count = 0;
        for pair in &mut self.pairs {
            let Some(first @ (a, to_a)) = near.next() else { break };
            let (b, to_b) = near.next().unwrap_or(first);
            let offset = Vectors::both(me.position).minus(Vectors::of(a.position, b.position));
            let (distance, heading) =
                (f64x2::from_array([to_a, to_b]), Vectors::of(a.heading, b.heading));
            *pair = Pair {
                offset,
                away: match to_a > TINY {
                    true => Vectors { x: offset.x / distance, y: offset.y / distance },
                    false => {
                        Vectors::of(avoidance::away(me, a, to_a), avoidance::away(me, b, to_b))
                    }
                },
                distance,
                velocity: Vectors::of(a.velocity, b.velocity),
                radius: f64x2::from_array([a.radius, b.radius]),
                weight: f64x2::from_array([
                    avoidance::weight(a, settings),
                    avoidance::weight(b, settings),
                ]),
                moves: heading.x.simd_ne(ZERO) | heading.y.simd_ne(ZERO),
            };
            self.count += 1;
        }
    }

    /// How far the moving bodies that are not leaving are in the way, from 0 to 1.
    pub(super) fn blocking(
        &self,
        me: &Agent,
        (direction, distance_left): (DVec2, f64),
        speed: f64,
        settings: &CrowdSettings,
    ) -> f64 {
        let (direction, mut most) = (Vectors::both(direction), ZERO);
        for pair in &self.pairs[..self.count] {
            let ahead = (-pair.away.dot(direction)).fast_max(ZERO);
            let staying = share(pair.velocity.dot(direction), speed);
            let close = share(pair.distance - me.radius - pair.radius, settings.veer_distance);
            let counts = pair.distance.simd_lt(f64x2::splat(distance_left)) & pair.moves;
            most = most.fast_max((ahead * staying * close) & counts);
        }
        let [a, b] = most.to_array();
        a.max(b)
    }

    /// The change to `velocity` that keeps its headway to the nearest `count`.
    pub(super) fn headway(&self, me: &Agent, count: usize, velocity: DVec2) -> DVec2 {
        let (mut change, mut index) = (DVec2::ZERO, f64x2::from_array([0.0, 1.0]));
        for pair in &self.pairs[..count.div_ceil(2)] {
            let closing = pair.velocity.minus(Vectors::both(velocity)).dot(pair.away);
            let allowed = (pair.distance - HEADWAY_RADIUS * me.radius - pair.radius) * HEADWAY_RATE;
            let counts = index.simd_lt(f64x2::splat(count as f64));
            change =
                pair.away.times((closing - allowed).fast_max(ZERO)).only(counts).add_to(change);
            index += f64x2::splat(2.0);
        }
        change * HEADWAY_GAIN
    }

    /// The sums of separation and of prediction over the nearest `count`.
    ///
    /// A prediction is a long chain of square roots and divisions. Each link is made for all pairs
    /// before the next, so that the processor works on them at once.
    pub(super) fn forces(
        &mut self,
        me: &Agent,
        count: usize,
        distance_left: f64,
        settings: &CrowdSettings,
    ) -> [DVec2; 2] {
        let (mut separation, mut prediction) = (DVec2::ZERO, DVec2::ZERO);
        let (speed, mut index) = (me.velocity.norm(), f64x2::from_array([0.0, 1.0]));
        let pairs = &self.pairs[..count.div_ceil(2)];
        for (pair, contact) in pairs.iter().zip(&mut self.contacts) {
            contact.find(pair, me, settings);
        }
        for (pair, contact) in pairs.iter().zip(&mut self.contacts) {
            contact.measure(pair, me, settings);
        }
        for (pair, contact) in pairs.iter().zip(&self.contacts) {
            let counts = index.simd_lt(f64x2::splat(count as f64));
            separation = pair.separation(me, settings).only(counts).add_to(separation);
            let (force, time) = (contact.force(pair, me, settings), contact.time);
            // A contact that would come after the goal will not happen.
            let in_time = (time * speed).simd_le(f64x2::splat(distance_left));
            prediction = force.only(counts & in_time).add_to(prediction);
            index += f64x2::splat(2.0);
        }
        [separation, prediction]
    }
}

impl Pair {
    #[inline]
    fn separation(&self, me: &Agent, settings: &CrowdSettings) -> Vectors {
        let gap = self.distance - SEPARATION_RADIUS * me.radius - self.radius;
        let close = share(gap, settings.separation_distance);
        self.away.times(close * close * settings.separation_stiffness * self.weight)
    }
}

/// Where a unit and a pair will first touch, or else be closest.
#[derive(Clone, Copy, Default)]
struct Contact {
    time: f64x2,
    /// The reciprocal of the speed between them.
    slowness: f64x2,
    /// Between their centres then.
    distance: f64x2,
    push: Vectors,
    push_length: f64x2,
}

impl Contact {
    #[inline]
    fn find(&mut self, pair: &Pair, me: &Agent, settings: &CrowdSettings) {
        let (p, v) = (pair.offset, Vectors::both(me.velocity).minus(pair.velocity));
        let (radii, speed_squared, closing) =
            (pair.radius + PREDICTION_RADIUS * me.radius, v.dot(v), -p.dot(v));
        let discriminant = closing * closing - speed_squared * (p.dot(p) - radii * radii);
        let slowness = ONE / speed_squared.fast_max(f64x2::splat(TINY));
        let time = (closing - discriminant.fast_max(ZERO).sqrt()) * slowness;
        self.time = time.fast_max(ZERO).fast_min(f64x2::splat(settings.prediction_time));
        self.slowness = slowness.sqrt();
    }

    #[inline]
    fn measure(&mut self, pair: &Pair, me: &Agent, settings: &CrowdSettings) {
        let v = Vectors::both(me.velocity).minus(pair.velocity);
        let q = pair.offset.plus(v.times(self.time));
        let aside = Vectors { x: -v.y, y: v.x }.times(settings.side_preference * self.slowness);
        self.push = q.plus(aside.only(self.time.simd_gt(ZERO)));
        (self.distance, self.push_length) = (q.dot(q).sqrt(), self.push.dot(self.push).sqrt());
    }

    #[inline]
    fn force(&self, pair: &Pair, me: &Agent, settings: &CrowdSettings) -> Vectors {
        let radii = pair.radius + PREDICTION_RADIUS * me.radius;
        let close = share(self.distance - radii, settings.prediction_distance);
        let size = close
            * close
            * settings.prediction_stiffness
            * (ONE - self.time * settings.prediction_time.recip());
        let scale = ONE / self.push_length;
        let is_sound = scale.simd_lt(f64x2::splat(f64::INFINITY)) & scale.simd_gt(ZERO);
        self.push.times(scale).only(is_sound).times(size * pair.weight)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    /// A quarter of the vectors are zero, so that bodies stand still and share points.
    fn any_agent(random: &mut impl Rng) -> Agent {
        let mut vector = |most: f64| match random.random_range(0..4) {
            0 => DVec2::ZERO,
            _ => DVec2::new(random.random_range(-most..most), random.random_range(-most..most)),
        };
        let (position, velocity, heading) = (vector(150.0), vector(200.0), vector(1.0));
        Agent {
            id: random.random_range(0..1000),
            position,
            velocity,
            radius: random.random_range(10.0..60.0),
            ghost: (heading == DVec2::ZERO).then_some(position),
            heading,
            ..Agent::default()
        }
    }

    #[test]
    fn the_lanes_give_the_same_bits_as_the_plain_formulas() {
        let (mut random, settings) =
            (Xoshiro256PlusPlus::seed_from_u64(1), CrowdSettings::default());
        let mut lanes = Lanes::default();
        for round in 0..5000 {
            let me = any_agent(&mut random);
            let others: Vec<_> =
                (0..round % (MAX_NEIGHBOURS + 1)).map(|_| any_agent(&mut random)).collect();
            let mut near: Vec<_> =
                others.iter().map(|other| (other, other.position.distance(me.position))).collect();
            near.sort_by(|a, b| a.1.total_cmp(&b.1));
            let (count, left) =
                (random.random_range(0..=near.len()), random.random_range(0.0..400.0));
            let (mut plain, mut headway) = ([DVec2::ZERO; 2], DVec2::ZERO);
            for &(other, distance) in &near[..count] {
                plain[0] += avoidance::separation(&me, other, distance, &settings);
                headway += avoidance::headway(&me, other, distance);
                let (force, time) = avoidance::prediction(&me, other, &settings);
                if time * me.velocity.length() <= left {
                    plain[1] += force;
                }
            }
            lanes.load(&me, near.iter().copied(), &settings);
            assert_eq!(lanes.forces(&me, count, left, &settings), plain);
            assert_eq!(lanes.headway(&me, count, me.velocity), headway * HEADWAY_GAIN);
            assert_eq!(
                lanes.blocking(&me, (me.heading, left), 140.0, &settings),
                avoidance::blocking(&me, (me.heading, left), &near, 140.0, &settings)
            );
        }
    }
}
