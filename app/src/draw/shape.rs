//! The debug shapes that both the desktop view and Rerun draw. World space, in centimetres.

use super::figure::Figure;
use footwork_sim::crowd::UnitId;
use glam::DVec3;

/// In screen points.
pub(crate) const BONE_WIDTH: f32 = 4.0;

/// sRGB with straight alpha.
pub(crate) type Rgba = [u8; 4];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    /// What it shows, such as `"body"` or `"stop_ring"`: the last part of its Rerun entity path.
    pub layer: &'static str,
    /// The index of the actor that it belongs to.
    pub actor: usize,
    pub color: Rgba,
    pub geometry: Geometry,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Geometry {
    /// Upright. A colour that is not opaque makes it see-through, as for a ghost.
    Capsule {
        feet: DVec3,
        radius: f64,
        half_height: f64,
    },
    /// Many of one size, each in its own colour.
    Capsules {
        bodies: Vec<Body>,
        radius: f64,
        half_height: f64,
    },
    /// Its skin, or its bones where it has none and in Rerun.
    Figure(Figure),
    /// Many separate lines; `width` is in screen points.
    Segments {
        ends: Vec<[DVec3; 2]>,
        width: f32,
    },
    /// A strip through the points; `width` is in screen points.
    Line {
        points: Vec<DVec3>,
        width: f32,
    },
    Arrow {
        from: DVec3,
        to: DVec3,
    },
    /// A ball; `radius` is in centimetres.
    Point {
        at: DVec3,
        radius: f64,
    },
    /// Many dots; `width` is in screen points.
    Dots {
        points: Vec<DVec3>,
        width: f32,
    },
    /// Stands above `at` and faces the camera; may have several lines.
    Text {
        at: DVec3,
        text: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Body {
    pub feet: DVec3,
    pub color: Rgba,
    /// The unit that a click on it picks.
    pub unit: Option<UnitId>,
}
