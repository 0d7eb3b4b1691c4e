//! The forces of moving avoidance, in cm/s², and the hard separation that has the last word.
//!
//! A step takes the forces between bodies from [`super::lanes`], which is tested against these.

use super::CrowdSettings;
use super::flat::Flat;
use super::grid::Agent;
use super::navmesh::Wall;
use crate::math::TINY;
use glam::DVec2;

/// The shares of a unit's own radius that separation and prediction count, as in Unreal.
pub(super) const SEPARATION_RADIUS: f64 = 0.9;
pub(super) const PREDICTION_RADIUS: f64 = 0.65;

/// In a lane a unit keeps this many of its radii clear, closes the rest of a gap at no more than
/// this rate per second, and makes up for an excess this many times. Bodies that touch would wedge.
pub(super) const HEADWAY_RADIUS: f64 = 1.6;
pub(super) const HEADWAY_RATE: f64 = 2.2;
pub(super) const HEADWAY_GAIN: f64 = 1.2;

/// The tangent of the furthest that a unit veers without backing off.
const VEER: f64 = 3.0;

/// From 0 at a gap of `over` to 1 at none, squared.
pub(super) fn closeness(gap: f64, over: f64) -> f64 {
    let share = (1.0 - gap * over.max(TINY).recip()).clamp(0.0, 1.0);
    share * share
}

/// From `other` to `me`, which are `distance` apart. Two at one point part by their ids.
#[inline]
pub(super) fn away(me: &Agent, other: &Agent, distance: f64) -> DVec2 {
    match distance > TINY {
        true => (me.position - other.position) / distance,
        false if me.id < other.id => DVec2::NEG_X,
        false => DVec2::X,
    }
}

#[inline]
pub(super) fn weight(other: &Agent, settings: &CrowdSettings) -> f64 {
    if other.ghost.is_some() { settings.standing_scale } else { 1.0 }
}

#[cfg(test)]
pub(super) fn separation(
    me: &Agent,
    other: &Agent,
    distance: f64,
    settings: &CrowdSettings,
) -> DVec2 {
    let gap = distance - SEPARATION_RADIUS * me.radius - other.radius;
    away(me, other, distance)
        * (settings.separation_stiffness
            * closeness(gap, settings.separation_distance)
            * weight(other, settings))
}

/// The force, and the seconds until first contact or else the closest approach.
pub(super) fn prediction(me: &Agent, other: &Agent, settings: &CrowdSettings) -> (DVec2, f64) {
    let (p, v) = (me.position - other.position, me.velocity - other.velocity);
    let (radii, speed_squared, closing) =
        (PREDICTION_RADIUS * me.radius + other.radius, v.length_squared(), -p.dot(v));
    let discriminant = closing * closing - speed_squared * (p.length_squared() - radii * radii);
    let slowness = speed_squared.max(TINY).recip();
    let time = (closing - discriminant.max(0.0).sqrt()) * slowness;
    let time = time.clamp(0.0, settings.prediction_time);
    let q = p + v * time;
    let size = settings.prediction_stiffness
        * closeness(q.length() - radii, settings.prediction_distance)
        * (1.0 - time * settings.prediction_time.recip());
    if size == 0.0 {
        return (DVec2::ZERO, time);
    }
    let aside = if time > 0.0 {
        v.perp() * (settings.side_preference * slowness.sqrt())
    } else {
        DVec2::ZERO
    };
    ((q + aside).normalize_or_zero() * (size * weight(other, settings)), time)
}

/// The change of velocity that leaves it closing on `other` no faster than their gap allows.
#[cfg(test)]
pub(super) fn headway(me: &Agent, other: &Agent, distance: f64) -> DVec2 {
    let away = away(me, other, distance);
    let allowed = (distance - HEADWAY_RADIUS * me.radius - other.radius) * HEADWAY_RATE;
    away * ((other.velocity - me.velocity).dot(away) - allowed).max(0.0)
}

/// How far the moving bodies that are not leaving are in the way, from 0 to 1.
#[cfg(test)]
pub(super) fn blocking(
    me: &Agent,
    (direction, distance_left): (DVec2, f64),
    near: &[(&Agent, f64)],
    speed: f64,
    settings: &CrowdSettings,
) -> f64 {
    let each = near
        .iter()
        .filter(|&&(other, distance)| distance < distance_left && other.heading != DVec2::ZERO)
        .map(|&(other, distance)| {
            let ahead = -away(me, other, distance).dot(direction);
            let staying = (1.0 - other.velocity.dot(direction) * speed.recip()).clamp(0.0, 1.0);
            let gap = distance - me.radius - other.radius;
            ahead.max(0.0)
                * staying
                * (1.0 - gap * settings.veer_distance.max(TINY).recip()).clamp(0.0, 1.0)
        });
    each.fold(0.0, f64::max)
}

/// `direction`, turned to `side` as far as it is blocked. When all turn right, a crush turns into a
/// roundabout. By `backing`, from 0 to 1, it turns past square, which takes the pressure off the front.
#[inline]
pub(super) fn veer(direction: DVec2, side: DVec2, blocking: f64, backing: f64) -> DVec2 {
    let turn = side - direction * backing;
    (direction + turn * (VEER * blocking)).unit_or(DVec2::ZERO)
}

/// From the nearest wall, and from the first one ahead. The navmesh already keeps a radius from
/// each, so the distance to its edge is the gap.
pub(super) fn walls<'a>(
    me: &Agent,
    walls: impl Iterator<Item = &'a Wall>,
    settings: &CrowdSettings,
) -> DVec2 {
    let (mut nearest, mut first) =
        ((settings.wall_distance, DVec2::ZERO), (settings.prediction_time, DVec2::ZERO));
    for wall in walls {
        let (offset, inward) = (me.position - wall.from, wall.along.perp());
        let height = offset.dot(inward);
        if height < -0.01 {
            continue;
        }
        let gap = wall.gap_to(me.position);
        let distance = gap.norm();
        if distance < nearest.0 {
            nearest = (distance, if distance > 0.01 { gap.unit_or(inward) } else { inward });
        }
        let (closing, height) = (-me.velocity.dot(inward), height.max(0.0));
        if closing > TINY && height < closing * first.0 && distance < Wall::RANGE {
            let time = height / closing;
            if (0.0..=wall.length).contains(&(offset + me.velocity * time).dot(wall.along)) {
                first = (time, inward);
            }
        }
    }
    nearest.1 * (settings.wall_stiffness * closeness(nearest.0, settings.wall_distance))
        + first.1
            * (settings.wall_prediction_stiffness * (1.0 - first.0 / settings.prediction_time))
}

/// A step may go at most `room` along `toward`. Two units that each keep to half of their gap
/// cannot meet, whatever the other does.
#[derive(Clone, Copy, Default)]
pub(super) struct Limit {
    pub toward: DVec2,
    pub room: f64,
}

/// The step nearest to `step` that keeps the limits, and undoes overlaps as far as they allow.
pub(super) fn slide(mut step: DVec2, limits: &[Limit]) -> DVec2 {
    for _ in 0..4 {
        let before = step;
        for limit in limits {
            step -= limit.toward * (step.dot(limit.toward) - limit.room).max(0.0);
        }
        if step == before {
            break;
        }
    }
    step * allowed_share(step, limits)
}

/// How much of `step` deepens no overlap.
pub(super) fn allowed_share(step: DVec2, limits: &[Limit]) -> f64 {
    let shares = limits.iter().map(|limit| {
        // A little give, in centimetres, lets touching units slide past each other.
        let room = limit.room.max(0.0) + if limit.room > -0.25 { 0.05 } else { TINY };
        room / step.dot(limit.toward).max(room)
    });
    shares.fold(1.0, f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agent(id: usize, x: f64, speed: f64) -> Agent {
        Agent {
            id,
            position: DVec2::X * x,
            velocity: DVec2::X * speed,
            radius: 40.0,
            ..Agent::default()
        }
    }

    #[test]
    fn separation_follows_its_formula_and_counts_less_against_a_standing_unit() {
        let (me, mut other, settings) =
            (agent(0, 0.0, 0.0), agent(1, 113.5, 0.0), CrowdSettings::default());
        // (36 + 40 + 75 − 113.5) / 75 is a half.
        assert_eq!(separation(&me, &other, 113.5, &settings), DVec2::NEG_X * 62.5);
        other.ghost = Some(other.position);
        assert_eq!(separation(&me, &other, 113.5, &settings), DVec2::NEG_X * 62.5 * 0.65);
    }

    #[test]
    fn prediction_acts_at_first_contact_or_else_the_closest_approach() {
        let (me, mut other) = (agent(0, 0.0, 100.0), agent(1, 266.0, -100.0));
        let plain = CrowdSettings { side_preference: 0.0, ..CrowdSettings::default() };
        // Contact is at 26 + 40, a second away.
        let (force, time) = prediction(&me, &other, &plain);
        assert!(force.distance(DVec2::NEG_X * 700.0 * 0.6) < 1e-9 && (time - 1.0).abs() < 1e-9);
        assert!(
            prediction(&me, &other, &CrowdSettings::default()).0.y > 0.0,
            "it passes on the right"
        );
        other.position = DVec2::new(200.0, 103.5);
        assert!(
            prediction(&me, &other, &plain).0.distance(DVec2::NEG_Y * 700.0 * 0.25 * 0.6) < 1e-9
        );
    }
}
