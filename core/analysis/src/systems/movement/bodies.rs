//! Everyone's capsule at one moment, and which of them are near each other.

use crate::base::context::Collider;
use crate::base::track::{Segment, Track, Tracks};
use glam::DVec3;
use rstar::RTree;
use rstar::primitives::GeomWithData;

/// Among so many bodies, it is quicker to try every pair than to build a tree.
const FEW: usize = 64;

pub(super) struct Body<'a> {
    pub track: &'a Track,
    /// It names the body: one that comes back is another.
    pub segment: &'a Segment,
    pub time: f64,
    pub feet: DVec3,
    pub velocity: DVec3,
    /// How far from there it may really be, in centimetres, since its samples may be late.
    pub doubt: f64,
    pub collider: Collider,
}

/// Hands `visit` the bodies that block each other, at each of `times` in order.
pub(super) fn follow<'a>(
    tracks: &'a Tracks,
    times: impl Iterator<Item = f64>,
    mut visit: impl FnMut(f64, &[Body<'a>]),
) {
    let segments = tracks
        .all
        .iter()
        .flat_map(|track| track.segments.iter().map(move |segment| (track, segment)));
    let mut waiting: Vec<_> = segments.collect();
    let start = |(track, segment): &(&Track, &Segment)| track.time(segment.points.start);
    waiting.sort_by(|a, b| start(b).total_cmp(&start(a)));
    let (mut there, mut bodies) = (Vec::new(), Vec::new());
    for time in times {
        // Not in its first frame, in which it may yet be pushed out of where it spawned.
        while let Some((track, segment)) = waiting.pop_if(|next| start(next) < time) {
            there.push((track, segment, segment.points.start));
        }
        bodies.clear();
        there.retain_mut(|(track, segment, next)| {
            while *next < segment.points.end && track.time(*next) < time {
                *next += 1;
            }
            let collider = track.context.colliders.at(time).filter(|collider| collider.blocks);
            if let (true, Some(&collider)) = (*next < segment.points.end, collider) {
                let velocity = track.velocity(*next);
                let feet = track.points[*next].position - velocity * (track.time(*next) - time);
                let doubt = velocity.length() * track.sampling.slack + track.sampling.resolution;
                bodies.push(Body { track, segment, time, feet, velocity, doubt, collider });
            }
            *next < segment.points.end
        });
        visit(time, &bodies);
    }
}

impl Body<'_> {
    /// How deep two upright capsules are in each other, in cm; negative when they are apart.
    pub(super) fn depth_in(&self, other: &Self) -> f64 {
        let (mine, theirs) = (self.collider, other.collider);
        let between = other.feet - self.feet + DVec3::Z * (theirs.half_height - mine.half_height);
        let shaft = |of: Collider| (of.half_height - of.radius).max(0.0);
        let above = (between.z.abs() - shaft(mine) - shaft(theirs)).max(0.0);
        mine.radius + theirs.radius - between.with_z(above).length()
    }
}

/// Visits once each pair whose capsules, seen from above, may be within `gap` of each other.
pub(super) fn for_neighbours<'a>(
    bodies: &[Body<'a>],
    gap: f64,
    mut visit: impl FnMut(&Body<'a>, &Body<'a>),
) {
    let reach = gap + 2.0 * bodies.iter().map(|body| body.collider.radius).fold(1.0, f64::max);
    let place = |body: &Body| body.feet.truncate().to_array();
    if bodies.len() <= FEW {
        for (index, body) in bodies.iter().enumerate() {
            let is_near = |other: &&Body| {
                (other.feet - body.feet).truncate().length_squared() <= reach * reach
            };
            bodies[index + 1..].iter().filter(is_near).for_each(|other| visit(body, other));
        }
        return;
    }
    let points =
        bodies.iter().enumerate().map(|(index, body)| GeomWithData::new(place(body), index));
    let tree = RTree::bulk_load(points.collect());
    for (index, body) in bodies.iter().enumerate() {
        let near = tree.locate_within_distance(place(body), reach * reach);
        near.filter(|other| other.data > index).for_each(|other| visit(body, &bodies[other.data]));
    }
}
