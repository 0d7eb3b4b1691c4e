//! Adds one actor's shapes to a list.

use super::shape::{Body, Geometry, Rgba, Shape};
use footwork_sim::ActorId;
use footwork_sim::math::facing;
use glam::DVec3;
use std::sync::LazyLock;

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

/// A coarse ring, for a batch of many.
pub(super) fn circle(center: DVec3, radius: f64) -> impl Iterator<Item = [DVec3; 2]> {
    static CORNERS: LazyLock<[DVec3; 17]> =
        LazyLock::new(|| std::array::from_fn(|step| facing(step as f64 * 22.5).extend(0.0)));
    CORNERS.windows(2).map(move |side| [side[0], side[1]].map(|out| center + out * radius))
}

impl Pen<'_> {
    pub(super) fn capsules(
        &mut self,
        layer: &'static str,
        bodies: impl Iterator<Item = Body>,
        radius: f64,
        half_height: f64,
    ) {
        let bodies: Vec<_> = bodies.collect();
        if let Some(&Body { color, .. }) = bodies.first() {
            self.add(layer, color, Geometry::Capsules { bodies, radius, half_height });
        }
    }

    pub(super) fn segments(
        &mut self,
        layer: &'static str,
        color: Rgba,
        ends: impl IntoIterator<Item = [DVec3; 2]>,
        width: f32,
    ) {
        let ends: Vec<_> = ends.into_iter().map(|ends| ends.map(|end| end + LIFT)).collect();
        if !ends.is_empty() {
            self.add(layer, color, Geometry::Segments { ends, width });
        }
    }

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
