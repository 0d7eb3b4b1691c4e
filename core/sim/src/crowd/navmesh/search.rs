//! Shortest paths: the only code that talks to polyanya.

use super::{Navmesh, NavmeshData, Spot};
use glam::{DVec2, DVec3, Vec2};
use polyanya::{Coords, Mesh, Polygon, Vertex};
use std::borrow::Cow;

/// The ends of a search are moved this many centimetres into their polygons: the first that is
/// clear of rounding, which can lose a point that lies on an edge or in line with one.
const INSETS: [f64; 5] = [0.02, 0.3, 3.0, 30.0, f64::MAX];
/// How many times polyanya's own limit of steps a search is given, until it finds a path.
const PATIENCE: [usize; 4] = [1, 8, 64, 512];
/// Holds a search to 21 million steps, and its padding to 64 MiB.
const MAX_PADDED: usize = 1 << 21;

pub(super) struct Search(Mesh);

impl NavmeshData {
    fn to_search(&self, point: DVec2) -> Vec2 {
        ((point - self.origin) / self.unit).as_vec2()
    }
}

impl Search {
    /// Built from our own polygons: polyanya's import of a Recast mesh is quadratic in vertices.
    pub(super) fn over(data: &NavmeshData) -> Option<Self> {
        let mut around = vec![Vec::new(); data.vertices.len()];
        for (index, corners) in data.polygons.iter().enumerate() {
            corners.iter().for_each(|&corner| around[corner as usize].push(index as u32));
        }
        // Where two parts of the mesh touch at a vertex alone, each gets its own, or a path would
        // squeeze through.
        let (mut vertices, mut polygons) = (Vec::new(), data.polygons.clone());
        for (vertex, mut around) in (0..).zip(around) {
            let corners = |polygon: u32| &data.polygons[polygon as usize];
            while let Some(first) = around.pop() {
                let (mut fan, mut next) = (vec![first], 0);
                while let Some(&known) = fan.get(next) {
                    fan.extend(around.extract_if(.., |&mut other| {
                        corners(other)
                            .iter()
                            .any(|corner| *corner != vertex && corners(known).contains(corner))
                    }));
                    next += 1;
                }
                for &polygon in &fan {
                    let slots = polygons[polygon as usize].iter_mut().zip(corners(polygon));
                    slots
                        .filter(|&(_, &corner)| corner == vertex)
                        .for_each(|(slot, _)| *slot = vertices.len() as u32);
                }
                vertices.push(Vertex::new(
                    data.to_search(data.vertices[vertex as usize].truncate()),
                    fan,
                ));
            }
        }
        let polygons = polygons.into_iter().map(|corners| Polygon::new(corners, false));
        let mut mesh = Mesh::new(vertices, polygons.collect()).ok()?;
        mesh.reorder_neighbors_ccw_and_fix_corners();
        mesh.update_is_one_way();
        mesh.set_search_delta((INSETS[0] / data.unit) as f32).set_search_steps(8);
        Some(Self(mesh))
    }

    /// polyanya gives up after ten steps a polygon, as if there were no path, and a detour among
    /// pillars takes more. Empty polygons are the only way to raise that and still name the floor
    /// of each end.
    fn with_patience(&self, times: usize) -> Cow<'_, Mesh> {
        let mut mesh = Cow::Borrowed(&self.0);
        let count = self.0.layers[0].polygons.len();
        let padded = (count * times).min(MAX_PADDED);
        if padded > count {
            mesh.to_mut().layers[0].polygons.resize(padded, Polygon::EMPTY);
        }
        mesh
    }
}

impl Navmesh {
    /// The shortest path, with both of its ends; none between islands, which is known at once.
    pub fn path(&self, from: Spot, to: Spot) -> Option<Vec<DVec3>> {
        if self.island(from) != self.island(to) {
            return None;
        }
        let straight = self.walk(from, (to.position - from.position).truncate());
        if straight.position.distance(to.position) < 1e-4 {
            return Some(vec![from.position, to.position]);
        }
        let found = PATIENCE.into_iter().find_map(|times| {
            let mesh = self.search.with_patience(times);
            let search = |inset| mesh.path(self.coords(from, inset)?, self.coords(to, inset)?);
            INSETS.into_iter().find_map(search)
        })?;
        let passed: Vec<usize> =
            found.polygons().into_iter().map(|(_, polygon)| polygon as usize).collect();
        let (mut points, mut ahead) = (vec![from.position], &passed[..]);
        for &corner in &found.path[..found.path.len().saturating_sub(1)] {
            // A corner is a vertex of a polygon on the way, which tells its floor.
            let is_it = |at: &DVec3| self.data.to_search(at.truncate()).distance(corner) < 1e-4;
            let vertex_of = |polygon: usize| {
                self.data.polygons[polygon]
                    .iter()
                    .map(|&vertex| self.data.vertices[vertex as usize])
                    .find(is_it)
            };
            let flat = self.data.origin + corner.as_dvec2() * self.data.unit;
            points.push(
                match ahead
                    .iter()
                    .enumerate()
                    .find_map(|(index, &polygon)| Some((index, vertex_of(polygon)?)))
                {
                    Some((index, vertex)) => {
                        ahead = &ahead[index..];
                        self.spot(ahead[0], vertex.truncate()).position
                    }
                    None => {
                        self.nearest(
                            flat.extend(points[points.len() - 1].z),
                            Some(self.island(from)),
                        )?
                        .position
                    }
                },
            );
        }
        points.push(to.position);
        Some(points)
    }

    fn coords(&self, spot: Spot, inset: f64) -> Option<Coords> {
        let edges = &self.polygons.get(spot.polygon)?.edges;
        let middle = edges.iter().map(|edge| edge.from).sum::<DVec2>() / edges.len() as f64;
        // The crate has no way to name a polygon but to find the point in it again.
        let point = self.data.to_search(spot.position.truncate().move_towards(middle, inset));
        let found = self.search.0.get_closest_points(point);
        found.into_iter().find(|coords| coords.polygon() as usize == spot.polygon)
    }
}
