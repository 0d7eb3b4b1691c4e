//! The 3D view's legends of machines and of trails.

use crate::draw::machines::Machines;
use crate::draw::palette;
use crate::draw::trail::Tint;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::theme;
use eframe::egui::{Align2, Color32, Pos2, Rect, Shape, Ui, vec2};
use footwork_analysis::words::whole;

const LEGEND_ROW: f32 = 16.0;

/// In the top right corner of `view`.
pub(super) fn show(ui: &Ui, view: Rect, Machines { names, shown }: &Machines) {
    let painter = ui.painter_at(view);
    let rows = names.iter().enumerate().map(|(machine, name)| match machine == *shown {
        true => painter.layout_no_wrap(format!("{name}, on show"), theme::small(), theme::strong()),
        false => painter.layout_no_wrap(name.to_string(), theme::small(), theme::text()),
    });
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|row| row.size().x).fold(0.0, f32::max) + 15.0;
    let size = vec2(width, rows.len() as f32 * LEGEND_ROW);
    let rect = Align2::RIGHT_TOP.align_size_within_rect(size, view.shrink2(vec2(16.0, 13.0)));
    painter.rect_filled(rect.expand2(vec2(8.0, 5.0)), 5.0, theme::backing());
    for (machine, row) in rows.into_iter().enumerate() {
        let left = rect.left_top() + vec2(0.0, (machine as f32 + 0.5) * LEGEND_ROW);
        Icon::Disc.paint(&painter, left + vec2(4.0, 0.0), theme::machine(machine));
        painter.galley(left + vec2(15.0, -row.size().y / 2.0), row, theme::text());
    }
}

/// In the top left corner of `view`. States have their colours on the timeline.
pub(super) fn trails(ui: &Ui, view: Rect, tint: Tint) {
    let Tint::Speed(top) = tint else { return };
    let (painter, mut at) = (ui.painter_at(view), view.left_top() + vec2(10.0, 14.0));
    let text = |at, text: String| {
        painter.text(at, Align2::LEFT_CENTER, text, theme::small(), theme::text())
    };
    let swatch = |at: Pos2, [red, green, blue, _]: [u8; 4]| {
        let rect = Rect::from_min_size(at - vec2(0.0, 2.5), vec2(9.0, 5.0));
        painter.rect_filled(rect, 0.0, Color32::from_rgb(red, green, blue));
        rect.right()
    };
    let (backing, start) = (painter.add(Shape::Noop), at);
    at.x = text(at, "0".into()).right() + 4.0;
    palette::SPEEDS.into_iter().for_each(|color| at.x = swatch(at, color));
    at.x = text(at + vec2(4.0, 0.0), format!("{} cm/s", whole(top))).right() + 10.0;
    at.x = swatch(at, palette::MISS) + 4.0;
    let last = text(at, format!("over {}", whole(top * palette::TOO_FAST)));
    let whole = last.with_min_x(start.x).expand2(vec2(6.0, 3.0));
    painter.set(backing, Shape::rect_filled(whole, 4.0, theme::backing()));
}
