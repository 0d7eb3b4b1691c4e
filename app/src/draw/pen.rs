//! Adds one actor's shapes to a list.

use super::shape::{Geometry, Rgba, Shape};
use footwork_sim::ActorId;
use footwork_sim::math::facing;
use glam::DVec3;

/// Marks on the ground lie this far above it, in centimetres.
const LIFT: DVec3 = DVec3::new(0.0, 0.0, 1.5);

pub(super) struct Pen<'a> {
    pub shapes: &'a mut Vec<Shape>,
    pub actor: ActorId,
}

/// Points on a flat arc, from one yaw to another.
pub(super) fn arc(center: DVec3, radius: f64, from: f64, to: f64) -> impl Iterator<Item = DVec3> {
    let steps = ((to - from).abs() / 6.0).ceil().max(1.0);
    (0..=steps as u32).map(move |step| {
        center + facing(from + (to - from) * f64::from(step) / steps).extend(0.0) * radius
    })
}

impl Pen<'_> {
    pub(super) fn add(&mut self, layer: &'static str, color: Rgba, geometry: Geometry) {
        self.shapes.push(Shape { layer, actor: self.actor, color, geometry });
    }

    /// Nothing is drawn for a line with no length.
    pub(super) fn line(
        &mut self,
        layer: &'static str,
        color: Rgba,
        points: impl IntoIterator<Item = DVec3>,
        width: f32,
    ) {
        let mut points: Vec<_> = points.into_iter().map(|point| point + LIFT).collect();
        points.dedup();
        if points.len() > 1 {
            self.add(layer, color, Geometry::Line { points, width });
        }
    }

    /// An arrow that lies just above the ground.
    pub(super) fn arrow(&mut self, layer: &'static str, color: Rgba, from: DVec3, to: DVec3) {
        let lift = LIFT * 4.0;
        self.add(layer, color, Geometry::Arrow { from: from + lift, to: to + lift });
    }

    pub(super) fn ring(&mut self, layer: &'static str, color: Rgba, center: DVec3, radius: f64) {
        self.line(layer, color, arc(center, radius, 0.0, 360.0), 2.0);
    }

    pub(super) fn text(&mut self, layer: &'static str, color: Rgba, at: DVec3, text: String) {
        self.add(layer, color, Geometry::Text { at, text });
    }
}
