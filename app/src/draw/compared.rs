//! The bodies and paths of the session that the one on show is compared with.

use super::palette::{self, COMPARED};
use super::pen::{Pen, circle};
use super::shape::Shape;
use super::{Switches, above, body, is_crowded};
use footwork_session::Frame;
use footwork_sim::{ActorId, Settings};
use glam::DVec3;
use std::sync::Arc;

/// Paths are raised by this many cm, so that they show beside others along the same line.
const LIFT: f64 = 11.0;
/// The ring that stands for a unit, in cm.
const UNIT_RING: f64 = 30.0;

/// The last of `frames`, with the paths through all. `owner` gives the actor on show that a shape
/// belongs to, by the name of its own; only those of `selected` say the session's name.
pub(crate) fn shapes(
    (name, frames, settings): (&str, &[Arc<Frame>], &Settings),
    owner: impl Fn(&str) -> Option<ActorId>,
    selected: ActorId,
    switches: Switches,
) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let Some(frame) = frames.last() else { return shapes };
    let present = frame.actors.iter().zip(&settings.actors).enumerate();
    for (id, (sample, actor)) in present.filter(|(_, (sample, _))| !sample.absent) {
        let (first, twin) = (shapes.len(), owner(&actor.name));
        let mut pen = Pen { shapes: &mut shapes, actor: id };
        let layers = ["compared_body", "compared_facing", "compared_skeleton"];
        body(
            &mut pen,
            layers,
            (sample, frame),
            settings,
            (palette::with_alpha(COMPARED, 110), switches),
        );
        let way = frames.iter().filter_map(|frame| frame.actors.get(id).filter(|s| !s.absent));
        pen.line("compared_path", COMPARED, way.map(|s| s.position + DVec3::Z * LIFT), 2.5);
        if twin == Some(selected) || twin.is_none() && !is_crowded(frame) {
            let label = format!("{} in {name}", actor.name);
            pen.text("compared_label", COMPARED, above(sample, actor), label);
        }
        shapes[first..].iter_mut().for_each(|shape| shape.actor = twin.unwrap_or(selected));
    }
    let mut pen = Pen { shapes: &mut shapes, actor: selected };
    let units = frame.crowd.units.iter().map(|unit| unit.position());
    pen.segments("compared_units", COMPARED, units.flat_map(|at| circle(at, UNIT_RING)), 2.0);
    if let Some(unit) = frame.crowd.units.first() {
        pen.text("compared_label", COMPARED, unit.position(), format!("units in {name}"));
    }
    shapes
}
