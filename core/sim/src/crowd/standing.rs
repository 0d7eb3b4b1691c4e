//! Standing avoidance: a ghost gives way near the unit's post, and the unit follows it.

use super::avoidance::away;
use super::flat::Flat;
use super::grid::Agent;
use super::{CrowdSettings, Unit};
use crate::math::TINY;
use glam::DVec2;

/// The angular frequency, per second, of the damped spring that holds a ghost to its post.
const RETURN_RATE: f64 = 2.5;
/// Within this many centimetres, and centimetres a second, a ghost or a unit is at rest.
const REST: f64 = 1.0;

impl Unit {
    /// Moves the ghost. Returns the force on it, and the point that the unit is to walk to.
    pub(super) fn stand<'a>(
        &mut self,
        me: &Agent,
        neighbours: impl Iterator<Item = (&'a Agent, f64)>,
        settings: &CrowdSettings,
        dt: f64,
    ) -> (DVec2, Option<DVec2>) {
        let post = &mut self.post;
        let ghost = Agent { position: post.ghost, ..*me };
        let pushes = neighbours.map(|(other, _)| {
            let moves = other.ghost.is_none() && other.heading != DVec2::ZERO;
            let scale = if moves { settings.mover_scale } else { 1.0 };
            let other = Agent { position: other.ghost.unwrap_or(other.position), ..*other };
            let distance = (ghost.position - other.position).norm();
            let share = (1.0
                - (distance - me.radius - other.radius)
                    / (settings.personal_space * scale).max(TINY))
            .clamp(0.0, 1.0);
            let direction = away(&ghost, &other, distance);
            // Out of a mover's way, rather than on ahead of it.
            let direction = if moves { aside(direction, other.heading) } else { direction };
            direction * (settings.ghost_stiffness * scale * share)
        });
        let push: DVec2 = pushes.sum();
        let spring = (post.at - post.ghost) * RETURN_RATE * RETURN_RATE;
        post.ghost_velocity =
            (post.ghost_velocity + (push + spring) * dt) / (1.0 + 2.0 * RETURN_RATE * dt);
        let moved = post.at
            + (post.ghost + post.ghost_velocity * dt - post.at).at_most(settings.ghost_leash);
        (post.ghost_velocity, post.ghost) = ((moved - post.ghost) / dt, moved);
        let settled = post.ghost_velocity.norm() < 2.0 * RETURN_RATE * REST;
        if settled && push == DVec2::ZERO && (post.ghost - post.at).norm() < 2.0 * REST {
            (post.ghost, post.ghost_velocity) = (post.at, DVec2::ZERO);
        }
        let apart = (post.ghost - me.position).norm();
        let is_home = post.ghost == post.at && apart < REST / 10.0;
        post.following = apart > settings.ghost_slack || post.following && !is_home;
        (push, post.following.then_some(post.ghost))
    }
}

/// `away`, bent to the side of a body that comes along `heading`. One dead ahead goes to its left.
pub(super) fn aside(away: DVec2, heading: DVec2) -> DVec2 {
    let side = if heading.perp_dot(away) > 0.0 { heading.perp() } else { -heading.perp() };
    (away + side * away.dot(heading).max(0.0)).unit_or(away)
}
