//! The edges at which a traversable top ends. Nothing here reads a winding.

use footwork_sim::level::Level;
use glam::{DVec2, DVec3};
use std::collections::BTreeMap;

/// Corners are welded on a grid of this many centimetres.
const WELD: f64 = 0.1;
/// Edges whose directions differ by less than this, in radians, are one.
const STRAIGHT: f64 = 0.01;
/// A top has air this many centimetres above it, for twice as far to each side of its edge.
const AIR: f64 = 1.5;
/// How far before an edge the next step is felt for, in centimetres.
const TREAD: f64 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: DVec3,
    pub to: DVec3,
    /// Flat, away from the top.
    pub out: DVec2,
    /// How far the top rises for each centimetre behind the edge.
    rise: f64,
}

fn weld(point: DVec3) -> [i64; 3] {
    (point / WELD).round().as_i64vec3().to_array()
}

/// The outline of the traversable faces that are no steeper than `slope`, undersides included.
pub(super) fn outline(level: &Level, slope: f64) -> Vec<Edge> {
    // Each runs with its face on the same hand, so two faces that join give opposite edges.
    let mut edges = BTreeMap::new();
    for triangle in level.triangles().iter().filter(|each| level.solids()[each.solid].traversable) {
        let [a, b, c] = triangle.corners;
        let normal = (b - a).cross(c - a);
        let downhill = normal.truncate() / normal.z;
        if normal.z == 0.0 || downhill.length() > slope {
            continue;
        }
        let [b, c] = if normal.z > 0.0 { [b, c] } else { [c, b] };
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let out = -(to - from).truncate().normalize_or_zero().perp();
            edges.insert((weld(from), weld(to)), Edge { from, to, out, rise: downhill.dot(out) });
        }
    }
    let is_open = |&(from, to): &_| !edges.contains_key(&(to, from));
    let open = edges.iter().filter(|(ends, _)| is_open(ends));
    straightened(open.map(|(_, &edge)| edge).collect())
}

/// Joins the edges that continue each other.
fn straightened(mut edges: Vec<Edge>) -> Vec<Edge> {
    let mut starting = BTreeMap::<_, Vec<usize>>::new();
    for (index, edge) in edges.iter().enumerate() {
        starting.entry(weld(edge.from)).or_default().push(index);
    }
    let mut joined = vec![false; edges.len()];
    let way = |edge: &Edge| (edge.to - edge.from).normalize();
    for index in 0..edges.len() {
        while !joined[index] {
            let mut next = starting.get(&weld(edges[index].to)).into_iter().flatten();
            let Some(&next) = next.find(|&&next| {
                next != index
                    && !joined[next]
                    && way(&edges[next]).distance(way(&edges[index])) < STRAIGHT
            }) else {
                break;
            };
            (edges[index].to, joined[next]) = (edges[next].to, true);
        }
    }
    edges.into_iter().zip(joined).filter(|(_, joined)| !joined).map(|(edge, _)| edge).collect()
}

impl Edge {
    /// The first surface within `depth` below a point of the edge, at `distance` before it.
    pub(super) fn below(
        &self,
        level: &Level,
        at: DVec3,
        distance: f64,
        depth: f64,
    ) -> Option<DVec3> {
        let from = at + (self.out * distance).extend(AIR);
        level.first_hit(from, from.with_z(at.z - depth))
    }

    /// False under a wall, as at the rim of an underside, and at a seam or a stair.
    pub(super) fn drops_at(&self, level: &Level, at: DVec3, step: f64, slope: f64) -> bool {
        let over = |before: f64| at + (self.out * before).extend(AIR - before.min(0.0) * self.rise);
        // The bend is off the edge, so that an upright wall is crossed and not just touched.
        let path = [2.0 * AIR, WELD, -2.0 * AIR].map(over);
        let [near, far] =
            [TREAD, 2.0 * TREAD].map(|distance| self.below(level, at, distance, step + WELD));
        let is_step =
            near.zip(far).is_some_and(|(near, far)| (near.z - far.z).abs() <= TREAD * slope);
        !is_step && path.windows(2).all(|leg| level.is_clear_between(leg[0], leg[1]))
    }
}
