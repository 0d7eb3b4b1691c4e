//! A level's triangles, made ready for drawing.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, I8Vec3, Vec3};
use rayon::prelude::*;

use super::camera::bounds;
use crate::draw::shape::Rgba;

/// Faces that meet at less than 25° are one surface, with no outline between them.
const SMOOTH_COSINE: f32 = 0.906;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct LevelVertex {
    /// From the level's centre, in cm.
    position: [f32; 3],
    normal: [i8; 3],
    /// Above zero if the triangle's edge opposite this corner is outlined.
    outlined: i8,
    color: Rgba,
}

/// Build it once for each level: the view uploads it again only when given another. Clones are
/// cheap and count as the same level. The default is empty.
#[derive(Clone, Default)]
pub(crate) struct LevelMesh {
    pub(super) vertices: Arc<Vec<LevelVertex>>,
    bounds: Option<[DVec3; 2]>,
}

impl LevelMesh {
    /// Takes triangles of any winding, in cm. Alpha is ignored, as are triangles with no area.
    pub(crate) fn new(triangles: impl Iterator<Item = ([DVec3; 3], Rgba)>) -> Self {
        let faces: Vec<_> = triangles
            .filter_map(|([a, b, c], color)| {
                Some(([a, b, c], (b - a).cross(c - a).try_normalize()?, color))
            })
            .collect();
        let bounds = bounds(faces.iter().flat_map(|face| face.0));
        let center = bounds.map_or(DVec3::ZERO, |[low, high]| low.midpoint(high));
        let mut vertices = Vec::with_capacity(faces.len() * 3);
        for (corners, normal, color) in faces {
            let normal = (normal * 127.0).round().as_i8vec3().to_array();
            vertices.extend(corners.map(|corner| LevelVertex {
                position: (corner - center).as_vec3().to_array(),
                normal,
                outlined: i8::MAX,
                color,
            }));
        }
        erase_smooth_edges(&mut vertices);
        Self { vertices: Arc::new(vertices), bounds }
    }

    /// The lowest and highest corners of the box around the level, unless it is empty.
    pub(crate) fn bounds(&self) -> Option<[DVec3; 2]> {
        self.bounds
    }
}

/// Leaves outlines only on creases and open edges.
fn erase_smooth_edges(vertices: &mut [LevelVertex]) {
    let edge_opposite = |corner: usize| {
        let position = |step: usize| vertices[corner - corner % 3 + (corner + step) % 3].position;
        // Adding zero makes −0 and 0 the same bits.
        let [a, b] = [1, 2].map(|step| position(step).map(|x| (x + 0.0).to_bits()));
        let mut hasher = DefaultHasher::new();
        [a.min(b), a.max(b)].hash(&mut hasher);
        (hasher.finish(), corner)
    };
    let mut edges: Vec<_> = (0..vertices.len()).into_par_iter().map(edge_opposite).collect();
    edges.par_sort_unstable();
    let normal = |vertex: LevelVertex| -> Vec3 { I8Vec3::from(vertex.normal).as_vec3() / 127.0 };
    for shared in edges.chunk_by(|a, b| a.0 == b.0).filter(|shared| shared.len() > 1) {
        let first = normal(vertices[shared[0].1]);
        if shared.iter().all(|edge| normal(vertices[edge.1]).dot(first).abs() > SMOOTH_COSINE) {
            for &(_, corner) in shared {
                vertices[corner].outlined = 0;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outlines(far_corner: DVec3) -> Vec<bool> {
        let triangles = [[DVec3::ZERO, DVec3::X, DVec3::Y], [far_corner, DVec3::X, DVec3::Y]];
        let mesh = LevelMesh::new(triangles.into_iter().map(|corners| (corners, [255; 4])));
        mesh.vertices.iter().map(|vertex| vertex.outlined > 0).collect()
    }

    #[test]
    fn a_shared_edge_is_outlined_only_where_it_folds() {
        assert_eq!(outlines(DVec3::new(1.0, 1.0, 0.0)), [false, true, true, false, true, true]);
        assert_eq!(outlines(DVec3::ONE), [true; 6]);
    }

    #[test]
    fn triangles_with_no_area_or_no_numbers_are_left_out() {
        assert_eq!(outlines(DVec3::X).len(), 3);
        assert_eq!(outlines(DVec3::NAN).len(), 3);
    }
}
