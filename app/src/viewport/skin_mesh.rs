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
        let own = &mut self.vertices[first as usize..];
        for &[a, b, c] in figure.rig.skin.as_ref().map_or(&[][..], |skin| &skin.triangles) {
            self.triangles.push([first + a, first + b, first + c]);
            let (a, b, c) = (a as usize, b as usize, c as usize);
            let normal =
                (own[b].position - own[a].position).cross(own[c].position - own[a].position);
            own[a].normal += normal;
            own[b].normal += normal;
            own[c].normal += normal;
        }
    }
}
