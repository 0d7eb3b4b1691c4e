//! A figure's skin as triangles for `figure.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3};

use crate::draw::figure::Figure;
use crate::draw::shape::Rgba;

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct SkinVertex {
    position: Vec3,
    normal: Vec3,
    color: Rgba,
}

#[derive(Default, PartialEq)]
pub(super) struct SkinMesh {
    pub vertices: Vec<SkinVertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl SkinMesh {
    /// A vertex's normal is the mean of its faces', by area.
    pub(super) fn add(&mut self, figure: &Figure, color: Rgba, eye: DVec3) {
        let first = self.vertices.len() as u32;
        let positions = figure.vertices().into_iter().map(|at| (at - eye).as_vec3());
        self.vertices.extend(positions.map(|position| SkinVertex {
            position,
            normal: Vec3::ZERO,
            color,
        }));
        for triangle in figure.rig.skin.iter().flat_map(|skin| &skin.triangles) {
            let corners = triangle.map(|corner| first + corner);
            let [a, b, c] = corners.map(|corner| self.vertices[corner as usize].position);
            let normal = (b - a).cross(c - a);
            corners.iter().for_each(|&corner| self.vertices[corner as usize].normal += normal);
            self.triangles.push(corners);
        }
    }
}
