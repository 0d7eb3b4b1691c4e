//! Moves a point over the navmesh, from polygon to polygon and along its edges.

use super::{Edge, Navmesh, Spot};
use crate::crowd::flat::Flat;
use glam::{DVec2, DVec3};

/// A point this many centimetres outside an edge is on it.
const ON_EDGE: f64 = 1e-7;
const MAX_SLIDES: usize = 4;
/// A walk that crosses this many edges without moving is going round a vertex, and ends.
const MAX_IDLE_CROSSINGS: usize = 24;

impl Navmesh {
    /// Where a flat `step` ends. It slides along the edge of the mesh, and never leaves it.
    pub fn walk(&self, from: Spot, step: DVec2) -> Spot {
        let (mut polygon, mut at) = (from.polygon, from.position.truncate());
        let (mut end, mut slides, mut idle) = (at + step, 0, 0);
        if polygon >= self.polygons.len() {
            return from;
        }
        while let Some((edge, crossing)) = self.exit(polygon, at, end) {
            idle = if crossing.distance_squared(at) < ON_EDGE { idle + 1 } else { 0 };
            at = crossing;
            match edge.beyond {
                Some(next) => polygon = next,
                None => (end, slides) = (at + edge.along * edge.along.dot(end - at), slides + 1),
            }
            if slides > MAX_SLIDES || idle > MAX_IDLE_CROSSINGS || (end - at).dot(step) <= 0.0 {
                end = at;
                break;
            }
        }
        self.spot(polygon, end)
    }

    /// The edge by which a line leaves a polygon, and where.
    fn exit(&self, polygon: usize, from: DVec2, to: DVec2) -> Option<(Edge, DVec2)> {
        let mut best: Option<(f64, Edge, DVec2)> = None;
        for edge in &self.polygons[polygon].edges {
            let outside = -edge.depth(to);
            if outside > ON_EDGE {
                let inside = edge.depth(from).max(0.0);
                let crossing = from.lerp(to, inside / (inside + outside));
                let on_edge = edge.nearest(crossing);
                // The line meets the true exit within its ends. At a vertex a way on goes before a wall.
                let miss =
                    (on_edge - crossing).norm() + if edge.beyond.is_none() { ON_EDGE } else { 0.0 };
                best = best.filter(|&(least, ..)| least <= miss).or(Some((miss, *edge, on_edge)));
            }
        }
        best.map(|(_, edge, crossing)| (edge, crossing))
    }

    /// Whether walking straight at a point gets there, grazing the mesh's edge at most.
    pub(in crate::crowd) fn leads_straight(&self, from: Spot, to: DVec3) -> bool {
        let miss = self.walk(from, (to - from.position).truncate()).position - to;
        miss.truncate().length() < 2.0 && miss.z.abs() < 50.0
    }
}
