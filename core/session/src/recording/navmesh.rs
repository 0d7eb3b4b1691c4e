//! The baked navmesh as a recording stores it.

use super::container::Outcome;
use super::packed::is_plausible;
use super::{pack_points, unpack, unpack_points};
use footwork_sim::crowd::{Navmesh, NavmeshData};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredNavmesh {
    vertices: ByteBuf,
    polygons: Vec<Vec<u32>>,
    surfaces: Vec<ByteBuf>,
    origin: [f64; 2],
    unit: f64,
}

impl StoredNavmesh {
    pub(super) fn of(navmesh: &Navmesh) -> Self {
        let NavmeshData { vertices, polygons, surfaces, origin, unit } = navmesh.data();
        let surfaces =
            surfaces.iter().map(|triangles| pack_points(triangles.as_flattened())).collect();
        Self {
            vertices: pack_points(vertices),
            polygons: polygons.clone(),
            surfaces,
            origin: origin.to_array(),
            unit: *unit,
        }
    }

    pub(super) fn restore(self) -> Outcome<Navmesh> {
        let Self { vertices, polygons, surfaces, origin, unit } = self;
        let points = surfaces.iter().chain([&vertices]).flat_map(|bytes| unpack(bytes));
        if unit < 1.0 || !points.chain(origin).chain([unit]).all(is_plausible) {
            return Err("a coordinate of its navmesh is out of range".into());
        }
        let surfaces =
            surfaces.iter().map(|bytes| unpack_points(bytes).as_chunks().0.to_vec()).collect();
        let data = NavmeshData {
            vertices: unpack_points(&vertices),
            polygons,
            surfaces,
            origin: origin.into(),
            unit,
        };
        Ok(Navmesh::new(data).ok_or("its navmesh is not whole")?)
    }
}
