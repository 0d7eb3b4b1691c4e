//! Turns a scene into the plain data that the shaders read.
//!
//! Positions are made relative to the eye before they lose precision, so that a level far from the
//! origin does not jitter.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use eframe::egui::Vec2;
use glam::{DVec3, Mat4, Vec3};

use super::skin_mesh::SkinMesh;
use super::{Camera, Scene};
use crate::draw::palette::FAINT;
use crate::draw::shape::{BONE_WIDTH, Geometry, Rgba, Shape};

/// A capsule whose radius is fewer pixels than this takes the coarse mesh.
const COARSE_BELOW_PIXELS: f64 = 9.0;
/// In points.
const ARROW_WIDTH: f32 = 2.5;
const DOT_WIDTH: f32 = 5.0;
/// The spacing of the grid's strong lines, in cm.
const GRID_PERIOD: f64 = 1000.0;

/// `View` in `view.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct ViewUniform {
    clip_from_eye: Mat4,
    forward: Vec3,
    top_view: f32,
    focus: Vec3,
    distance: f32,
    level_center: Vec3,
    level_height: f32,
    size: [f32; 2],
    grid_phase: [f32; 2],
    pixels_per_point: f32,
    pixel_size: f32,
    ground: f32,
    padding: f32,
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct CapsuleInstance {
    feet: Vec3,
    radius: f32,
    /// Of the cylinder between the two caps, in cm.
    length: f32,
    color: Rgba,
    role: u32,
}

/// Numbered as in `capsule.wgsl`.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Body,
    Selected,
    Ball,
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
pub(super) struct SegmentInstance {
    from: Vec3,
    to: Vec3,
    /// In points.
    width: f32,
    color: Rgba,
    part: u32,
}

/// Numbered as in `line.wgsl`.
#[derive(Clone, Copy)]
enum Part {
    Line,
    Shaft,
    Head,
    Dot,
}

/// Capsules are stored in this order, so that each draw takes one range.
#[derive(Clone, Copy)]
pub(super) enum Group {
    Coarse,
    Fine,
    Selected,
    /// Around a body, whose shadow it casts.
    Faint,
    SeeThrough,
}

#[derive(PartialEq)]
pub(super) struct Batch {
    pub view: ViewUniform,
    /// In pixels.
    pub size: [u32; 2],
    pub capsules: [Vec<CapsuleInstance>; 5],
    /// The opaque ones, and the see-through.
    pub skins: [SkinMesh; 2],
    pub segments: Vec<SegmentInstance>,
}

impl Batch {
    pub(super) fn new(
        scene: &Scene<'_>,
        camera: &Camera,
        size: Vec2,
        pixels_per_point: f32,
    ) -> Self {
        let size = (size * pixels_per_point).round().max(Vec2::splat(1.0));
        let eye = camera.eye();
        let [low, high] = scene.level.bounds().unwrap_or_default();
        let scale = if camera.is_top_view() { 1.0 } else { camera.distance() };
        let view = ViewUniform {
            clip_from_eye: camera.clip_from_eye().as_mat4(),
            forward: camera.axes().z_axis.as_vec3(),
            top_view: camera.is_top_view().into(),
            focus: (camera.focus() - eye).as_vec3(),
            distance: camera.distance() as f32,
            level_center: (low.midpoint(high) - eye).as_vec3(),
            level_height: (high.z - low.z) as f32,
            size: size.into(),
            grid_phase: [eye.x, eye.y].map(|x| x.rem_euclid(GRID_PERIOD) as f32),
            pixels_per_point,
            pixel_size: (2.0 * camera.half_height() / scale) as f32 / size.y,
            ground: (scene.grid_height - eye.z) as f32,
            padding: 0.0,
        };
        let mut batch = Self {
            view,
            size: [size.x as u32, size.y as u32],
            capsules: Default::default(),
            skins: Default::default(),
            segments: Vec::new(),
        };
        let selected = selected_capsule(scene);
        for (index, shape) in scene.shapes.iter().enumerate() {
            let role = if selected == Some(index) { Role::Selected } else { Role::Body };
            batch.add(shape, role, eye);
        }
        // Blending needs the farthest first.
        let depth = |capsule: &CapsuleInstance| capsule.feet.dot(view.forward);
        batch.capsules[Group::SeeThrough as usize].sort_by(|a, b| depth(b).total_cmp(&depth(a)));
        batch
    }

    /// The instances of the groups from `first` to `last`.
    pub(super) fn range(&self, first: Group, last: Group) -> Range<u32> {
        let before = |group: usize| self.capsules[..group].iter().map(|g| g.len() as u32).sum();
        before(first as usize)..before(last as usize + 1)
    }

    fn add(&mut self, shape: &Shape, role: Role, eye: DVec3) {
        let color = shape.color;
        let mut segment = |from: DVec3, to: DVec3, width, part: Part| {
            let [from, to] = [from, to].map(|end| (end - eye).as_vec3());
            if from.is_finite() && to.is_finite() {
                self.segments.push(SegmentInstance { from, to, width, color, part: part as u32 });
            }
        };
        match shape.geometry {
            Geometry::Capsule { feet, radius, half_height } => {
                self.add_capsule(feet - eye, radius, half_height, color, role);
            }
            Geometry::Capsules { ref bodies, radius, half_height } => {
                for body in bodies {
                    self.add_capsule(body.feet - eye, radius, half_height, body.color, role);
                }
            }
            Geometry::Figure(ref figure) if figure.rig.skin.is_some() => {
                self.skins[usize::from(color[3] < u8::MAX)].add(figure, color, eye);
            }
            Geometry::Figure(ref figure) => {
                figure
                    .bones()
                    .into_iter()
                    .for_each(|[from, to]| segment(from, to, BONE_WIDTH, Part::Line));
            }
            Geometry::Segments { ref ends, width } => {
                ends.iter().for_each(|&[from, to]| segment(from, to, width, Part::Line));
            }
            Geometry::Line { ref points, width } => {
                for pair in points.windows(2) {
                    segment(pair[0], pair[1], width, Part::Line);
                }
            }
            Geometry::Arrow { from, to } => {
                segment(from, to, ARROW_WIDTH, Part::Shaft);
                segment(from, to, ARROW_WIDTH, Part::Head);
            }
            Geometry::Point { at, radius } => {
                // The dot shows where the ball is hidden or too small to see.
                segment(at, at, DOT_WIDTH, Part::Dot);
                self.add_capsule(at - DVec3::Z * radius - eye, radius, radius, color, Role::Ball);
            }
            Geometry::Dots { ref points, width } => {
                points.iter().for_each(|&at| segment(at, at, width, Part::Dot));
            }
            Geometry::Text { .. } => {}
        }
    }

    fn add_capsule(&mut self, feet: DVec3, radius: f64, half_height: f64, color: Rgba, role: Role) {
        if !(feet.is_finite() && radius > 0.0) {
            return;
        }
        let depth = if self.view.top_view > 0.0 { 1.0 } else { feet.length() };
        let group = if color[3] == FAINT {
            Group::Faint
        } else if color[3] < u8::MAX {
            Group::SeeThrough
        } else if role == Role::Selected {
            Group::Selected
        } else if radius < COARSE_BELOW_PIXELS * depth * f64::from(self.view.pixel_size) {
            Group::Coarse
        } else {
            Group::Fine
        };
        self.capsules[group as usize].push(CapsuleInstance {
            feet: feet.as_vec3(),
            radius: radius as f32,
            length: (2.0 * (half_height - radius)).max(0.0) as f32,
            color,
            role: role as u32,
        });
    }
}

/// The index of the selected actor's first opaque capsule, or failing that its first of any kind.
fn selected_capsule(scene: &Scene<'_>) -> Option<usize> {
    let actor = scene.selected?;
    (scene.shapes.iter().enumerate())
        .filter(|(_, s)| s.actor == actor && matches!(s.geometry, Geometry::Capsule { .. }))
        .min_by_key(|(_, shape)| shape.color[3] < u8::MAX)
        .map(|(index, _)| index)
}
