//! What the panels share.

pub(super) mod desk;
pub(super) mod icons;
pub(super) mod marks;
pub(super) mod ranges;
pub(super) mod theme;
pub(super) mod time_axis;

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Color32, FontId, Label, Rect, Response, RichText, ScrollArea, Sense, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};
use egui_plot::GridMark;
use footwork_analysis::words::rounded;
use icons::Icon;
use time_axis::round_step;

/// A list that draws only the rows in view.
pub(crate) fn list(
    ui: &mut Ui,
    area: ScrollArea,
    (count, height): (usize, f32),
    mut show: impl FnMut(&mut Ui, usize),
) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, height, count, |ui, rows| rows.for_each(|row| show(ui, row)));
    });
}

/// A scroll area that fills its panel.
pub(super) fn filling() -> ScrollArea {
    ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0)
}

/// The clickable background of a row. `label` is what a screen reader says.
pub(super) fn row(ui: &mut Ui, height: f32, selected: bool, label: &str) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, selected, label));
    if selected || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(
            rect,
            4.0,
            if selected { theme::selected() } else { theme::raised() },
        );
    }
    response
}

/// Writes single lines of text into a row, from either end, and cuts what does not fit.
pub(super) struct Cells<'a> {
    ui: &'a Ui,
    free: Rect,
}

impl<'a> Cells<'a> {
    pub(crate) fn new(ui: &'a Ui, row: Rect) -> Self {
        Self { ui, free: row.shrink2(vec2(6.0, 0.0)) }
    }

    pub(super) fn icon(mut self, icon: Icon, color: Color32) -> Self {
        icon.paint(self.ui.painter(), self.free.left_center() + vec2(5.0, 0.0), color);
        self.free.min.x += 17.0;
        self
    }

    /// A column of this width.
    pub(super) fn column(mut self, width: f32, text: &str, font: FontId, color: Color32) -> Self {
        self.write(text, font, color, (width - 6.0).min(self.free.width()), false);
        self.free.min.x += width;
        self
    }

    pub(super) fn right(mut self, text: &str, font: FontId, color: Color32) -> Self {
        self.free.max.x -= self.write(text, font, color, self.free.width() * 0.6, true) + 6.0;
        self
    }

    pub(super) fn rest(self, text: &str, font: FontId, color: Color32) {
        self.write(text, font, color, self.free.width(), false);
    }

    fn write(&self, text: &str, font: FontId, color: Color32, most: f32, right: bool) -> f32 {
        let mut job = LayoutJob::simple_singleline(text.into(), font, color);
        job.wrap = TextWrapping::truncate_at_width(most.max(1.0));
        let galley = self.ui.painter().layout_job(job);
        let size = galley.size();
        let x = if right { self.free.right() - size.x } else { self.free.left() };
        self.ui.painter().galley(pos2(x, self.free.center().y - size.y / 2.0), galley, color);
        size.x
    }
}

/// Wrapped text with a mark in the margin.
pub(super) fn marked(ui: &mut Ui, icon: Icon, color: Color32, label: Label) -> Response {
    ui.horizontal_top(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(12.0, 15.0), Sense::hover());
        icon.paint(ui.painter(), rect.center(), color);
        ui.add(label.wrap())
    })
    .inner
}

/// What a panel says when it has nothing to show.
pub(super) fn empty(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.vertical_centered(|ui| ui.add(Label::new(RichText::new(text).weak()).wrap()));
}

/// A plot whose bounds its panel sets, and the pointer cannot move.
pub(super) fn fixed_view(plot: egui_plot::Plot<'_>) -> egui_plot::Plot<'_> {
    plot.min_size(vec2(16.0, 16.0))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
}

/// About `count` grid lines at round values; the library's own come only in powers of ten.
pub(super) fn round_steps((from, to): (f64, f64), count: f64) -> Vec<GridMark> {
    let step_size = round_step((to - from) / (count + 1.0));
    let marks = (from / step_size).ceil() as i64..=(to / step_size).floor() as i64;
    marks.map(|mark| GridMark { value: mark as f64 * step_size, step_size }).collect()
}

/// Three decimals, or three digits of a number that they would hide.
pub(super) fn number(value: f64) -> String {
    if value != 0.0 && value.abs() < 0.001 { format!("{value:.2e}") } else { rounded(value, 3) }
}

/// Returns whether it did.
pub(super) fn write_if_it_fits(ui: &Ui, room: Rect, text: &str, color: Color32) -> bool {
    let galley = ui.painter().layout_no_wrap(text.into(), theme::small(), color);
    let fits = room.width() > galley.size().x + 18.0 && room.height() >= 9.0;
    if fits {
        ui.painter().galley(room.left_center() + vec2(9.0, -galley.size().y / 2.0), galley, color);
    }
    fits
}
