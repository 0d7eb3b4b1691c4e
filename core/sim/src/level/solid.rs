//! The pieces that a level is made of.

use crate::math::{facing, rotate};
use glam::{DVec2, DVec3};

#[derive(Clone, Debug, PartialEq)]
pub struct Solid {
    pub form: Form,
    /// Whether it blocks the Traversable channel.
    pub traversable: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// A square at z = 0 around the origin.
    Floor {
        side: f64,
    },
    Box {
        center: DVec3,
        size: DVec3,
        yaw: f64,
    },
    Mesh {
        vertices: Vec<DVec3>,
        triangles: Vec<[u32; 3]>,
    },
}

impl Solid {
    pub fn floor(side: f64) -> Self {
        Self { form: Form::Floor { side }, traversable: false }
    }

    /// A box that is not traversable.
    pub fn block(center: DVec3, size: DVec3, yaw: f64) -> Self {
        Self { form: Form::Box { center, size, yaw }, traversable: false }
    }
}

/// A box's faces, by corner; a corner's bits 0, 1 and 2 say whether it is on the +X, +Y, +Z side.
const BOX_FACES: [[usize; 4]; 6] =
    [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];

impl Form {
    /// Only a box is known to have an inside.
    pub(super) fn encloses(&self, point: DVec3) -> bool {
        let Self::Box { center, size, yaw } = self else { return false };
        rotate(point - center, facing(-yaw)).abs().cmplt(size / 2.0).all()
    }

    pub fn triangle_count(&self) -> usize {
        match self {
            Self::Floor { .. } => 2,
            Self::Box { .. } => 2 * BOX_FACES.len(),
            Self::Mesh { triangles, .. } => triangles.len(),
        }
    }

    pub(super) fn triangles(&self) -> Vec<[DVec3; 3]> {
        match self {
            Self::Floor { side } => {
                let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
                split(corners.map(|(x, y)| DVec3::new(x, y, 0.0) * side)).into()
            }
            Self::Box { center, size, yaw } => {
                let corner = |index: usize| {
                    let side = |bit: usize| if index & bit == 0 { -0.5 } else { 0.5 };
                    let flat = DVec2::new(side(1) * size.x, side(2) * size.y);
                    center + facing(*yaw).rotate(flat).extend(side(4) * size.z)
                };
                BOX_FACES.iter().flat_map(|face| split(face.map(corner))).collect()
            }
            Self::Mesh { vertices, triangles } => {
                let vertex = |index: u32| vertices.get(index as usize).copied();
                let corners = |&[a, b, c]: &[u32; 3]| Some([vertex(a)?, vertex(b)?, vertex(c)?]);
                triangles.iter().filter_map(corners).collect()
            }
        }
    }
}

fn split([a, b, c, d]: [DVec3; 4]) -> [[DVec3; 3]; 2] {
    [[a, b, c], [a, c, d]]
}
