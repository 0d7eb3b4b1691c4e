//! The world's axes, in the view's lower left corner.

use eframe::egui::{Align2, Color32, FontId, Painter, Rect, Stroke, vec2};
use glam::DVec3;

use super::Camera;

/// In points.
const ARM: f32 = 23.0;
const TIP_RADIUS: f32 = 7.0;

pub(super) fn paint(painter: &Painter, view: Rect, camera: &Camera) {
    let center = view.left_bottom() + vec2(1.0, -1.0) * (ARM + TIP_RADIUS + 10.0);
    let to_view = camera.axes().transpose();
    let mut axes = [
        (to_view * DVec3::X, "X", Color32::from_rgb(236, 104, 104)),
        (to_view * DVec3::Y, "Y", Color32::from_rgb(130, 204, 110)),
        (to_view * DVec3::Z, "Z", Color32::from_rgb(104, 160, 245)),
    ];
    axes.sort_by(|a, b| b.0.z.total_cmp(&a.0.z));
    painter.circle_filled(center, ARM + TIP_RADIUS + 3.0, Color32::from_black_alpha(70));
    for (axis, name, color) in axes {
        let tip = center + vec2(axis.x as f32, -axis.y as f32) * ARM;
        painter.line_segment([center, tip], Stroke::new(2.0, color));
        painter.circle_filled(tip, TIP_RADIUS, color);
        painter.text(tip, Align2::CENTER_CENTER, name, FontId::monospace(10.0), Color32::BLACK);
    }
}
