//! The toolbar's machine picker, and the 3D view's legend of machines.

use super::icons::Icon;
use super::widgets::Desk;
use super::{hud, theme};
use crate::draw::machines::Machines;
use crate::draw::palette;
use crate::workbench::Command;
use eframe::egui::{Align2, Color32, ComboBox, Rect, Ui, WidgetInfo, WidgetType, vec2};

const LEGEND_ROW: f32 = 16.0;

pub(super) fn color(machine: usize) -> Color32 {
    theme::solid(palette::machine(machine))
}

pub(super) fn picker(ui: &mut Ui, desk: &mut Desk) {
    let Some(Machines { names, shown }) = desk.bench.machines() else { return };
    let enabled = desk.bench.allows(&Command::ShowMachine(names[shown].clone()));
    ui.add_enabled_ui(enabled, |ui| {
        let list = ComboBox::from_id_salt("machine").selected_text(format!("On {}", names[shown]));
        let list = list.show_ui(ui, |ui| {
            for (index, name) in names.iter().enumerate() {
                if ui.selectable_label(index == shown, &**name).clicked() {
                    desk.emit(Command::ShowMachine(name.clone()));
                }
            }
        });
        list.response
            .on_hover_text("The machine whose view the panels show")
            .on_disabled_hover_text("Stop recording to see another machine's view")
            .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, enabled, "Machine on show"));
    });
}

/// In the top right corner of `view`.
pub(super) fn legend(ui: &Ui, view: Rect, Machines { names, shown }: &Machines) {
    let painter = ui.painter_at(view);
    let rows = names.iter().enumerate().map(|(machine, name)| match machine == *shown {
        true => painter.layout_no_wrap(format!("{name}, on show"), theme::small(), theme::strong()),
        false => painter.layout_no_wrap(name.to_string(), theme::small(), theme::text()),
    });
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|row| row.size().x).fold(0.0, f32::max) + 15.0;
    let size = vec2(width, rows.len() as f32 * LEGEND_ROW);
    let rect = Align2::RIGHT_TOP.align_size_within_rect(size, view.shrink2(vec2(16.0, 13.0)));
    painter.rect_filled(rect.expand2(vec2(8.0, 5.0)), 5.0, hud::backing());
    for (machine, row) in rows.into_iter().enumerate() {
        let left = rect.left_top() + vec2(0.0, (machine as f32 + 0.5) * LEGEND_ROW);
        Icon::Disc.paint(&painter, left + vec2(4.0, 0.0), color(machine));
        painter.galley(left + vec2(15.0, -row.size().y / 2.0), row, theme::text());
    }
}
