//! The level audit's ledges: solid where a traversal plays, dashed where it is refused.

use super::pen::Pen;
use super::shape::{Rgba, Shape};
use footwork_analysis::audit::{Audit, Fate};
use footwork_sim::ActorId;
use footwork_sim::traversal::{ActionType, Reason};

const LAYER: &str = "audit";
/// A dash and its gap, in centimetres.
const DASH: f64 = 50.0;
/// The longest ledges of each fate carry its name.
const NAMED: usize = 2;

pub(crate) fn color(fate: Fate) -> Rgba {
    match fate {
        Fate::Plays(ActionType::Vault) => [190, 240, 90, 255],
        Fate::Plays(ActionType::Hurdle) => [80, 200, 255, 255],
        Fate::Plays(ActionType::Mantle) => [70, 220, 130, 255],
        Fate::Refused(Reason::TooHigh) => [255, 85, 85, 255],
        Fate::Refused(Reason::TooNarrow) => [255, 160, 40, 255],
        Fate::Refused(Reason::NoRoom) => [245, 120, 225, 255],
        Fate::Refused(Reason::TooShallow) => [255, 190, 190, 255],
        Fate::Refused(Reason::NoMontage) => [255, 235, 100, 255],
        Fate::Refused(Reason::NoLedge) => [255, 255, 255, 255],
        Fate::Refused(Reason::NoObstacle) => [165, 135, 255, 255],
        Fate::Refused(Reason::NotTraversable) => [215, 165, 130, 255],
        Fate::Hidden => [150, 185, 205, 255],
        Fate::NoFooting => [165, 165, 170, 255],
    }
}

/// In screen points.
pub(crate) fn width(fate: Fate) -> f32 {
    if matches!(fate, Fate::Hidden | Fate::NoFooting) { 1.5 } else { 3.5 }
}

pub(crate) fn shapes(audit: &Audit, actor: ActorId) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let mut pen = Pen { shapes: &mut shapes, actor };
    for (fate, segments) in audit.by_fate() {
        for segment in segments {
            let (count, filled) = match fate.is_dead() {
                true => ((segment.length() / DASH).ceil().min(200.0), [0.2, 0.8]),
                false => (1.0, [0.0, 1.0]),
            };
            for dash in 0..count as u32 {
                let ends = filled
                    .map(|share| segment.from.lerp(segment.to, (f64::from(dash) + share) / count));
                pen.line(LAYER, color(fate), ends, width(fate));
            }
        }
        for segment in segments.iter().take(NAMED).filter(|each| each.tried.is_some()) {
            pen.text(LAYER, color(fate), segment.middle(), fate.label());
        }
    }
    shapes
}
