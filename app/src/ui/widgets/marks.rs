//! A finding's mark, as the list, the map and the timeline show it. Its colour is its symptom, its
//! shape the kind of harm, and its size how bad it is.

use super::theme;
use crate::draw::palette;
use crate::state::Findings;
use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Shape, vec2};
use footwork_analysis::Harm;

/// In points. Marks nearer than this are merged.
pub(crate) const SPACING: f32 = 18.0;

/// One or more findings in one place on the screen.
pub(crate) struct Mark {
    pub at: Pos2,
    /// The best rank among them, which gives the look.
    pub rank: usize,
    pub count: usize,
}

pub(crate) fn color(findings: &Findings, rank: usize) -> Color32 {
    let place = findings.symptoms.iter().position(|it| *it == findings.all[rank].symptom);
    theme::solid(palette::symptom(place.unwrap_or(0)))
}

impl Mark {
    pub(crate) fn one(at: Pos2, rank: usize) -> Self {
        Self { at, rank, count: 1 }
    }

    pub(crate) fn paint(&self, painter: &Painter, findings: &Findings) {
        let (severity, color) = (findings.all[self.rank].severity, color(findings, self.rank));
        let radius = if self.count > 1 { 7.5 } else { 4.0 + 3.0 * severity.fract() as f32 };
        let outline = (1.2, theme::chrome());
        let polygon = |corners: &[(f32, f32)]| {
            let corners = corners.iter().map(|&(x, y)| self.at + vec2(x, y) * radius).collect();
            painter.add(Shape::convex_polygon(corners, color, outline));
        };
        match severity as u8 {
            harm if harm >= Harm::Miss as u8 => {
                polygon(&[(0.0, -1.25), (1.25, 0.0), (0.0, 1.25), (-1.25, 0.0)]);
            }
            harm if harm == Harm::Intrusion as u8 => {
                polygon(&[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)]);
            }
            _ => _ = painter.circle(self.at, radius, color, outline),
        }
        if self.count > 1 {
            let text = if self.count > 99 { "99+".into() } else { self.count.to_string() };
            let font = FontId::proportional(if self.count > 99 { 8.0 } else { 10.0 });
            painter.text(self.at, Align2::CENTER_CENTER, text, font, theme::chrome());
        }
    }

    /// A ring around the selected finding.
    pub(crate) fn ring(painter: &Painter, at: Pos2) {
        painter.circle_stroke(at, 9.5, (1.5, theme::strong()));
    }

    pub(crate) fn is_under(&self, pointer: Pos2) -> bool {
        self.at.distance(pointer) < SPACING / 2.0
    }

    pub(crate) fn describe(&self, findings: &Findings) -> String {
        let message = findings.all[self.rank].message.replace('`', "");
        let first = message.split_inclusive(". ").next().unwrap_or_default();
        match self.count {
            1 => first.into(),
            count => format!("{count} findings, which part as you zoom in. The worst:\n{first}"),
        }
    }
}
