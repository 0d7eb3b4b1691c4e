//! Onion skins of the frames around the cursor.

use super::pen::Pen;
use super::shape::Shape;
use super::{Switches, body, palette};
use footwork_session::Frame;
use footwork_sim::crowd::UnitId;
use footwork_sim::{ActorId, Settings};

/// The frames from the cursor that get an onion skin.
pub(crate) const SKINS: [isize; 6] = [-18, -12, -6, 6, 12, 18];

/// The actor or unit in `frame`, which is `offset` frames from the cursor.
pub(crate) fn onion_skin(
    (frame, offset): (&Frame, isize),
    settings: &Settings,
    (actor, unit): (ActorId, Option<UnitId>),
    switches: Switches,
) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let mut pen = Pen { shapes: &mut shapes, actor };
    let tint = if offset < 0 { palette::SWING } else { palette::LEDGE };
    let color = palette::with_alpha(tint, 120 - 4 * offset.unsigned_abs().min(25) as u8);
    let feet = if let Some(unit) = unit.and_then(|unit| frame.crowd.units.get(unit)) {
        pen.ring("onion_body", tint, unit.position(), 25.0);
        unit.position()
    } else if let Some(sample) =
        frame.actors.get(actor).filter(|s| !s.absent && actor < settings.actors.len())
    {
        let layers = ["onion_body", "onion_facing", "onion_skeleton"];
        body(&mut pen, layers, (sample, frame), settings, (color, switches));
        sample.position
    } else {
        return shapes;
    };
    if offset.abs() == SKINS[0].abs() {
        pen.text("onion_label", tint, feet, format!("{offset:+}"));
    }
    shapes.retain(|shape| shape.layer != "onion_facing");
    shapes
}
