//! What the panels share: the way to the workbench, buttons for commands, and list rows.

use super::icons::Icon;
use super::{keys, theme};
use crate::workbench::{Command, Workbench};
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Button, Color32, FontId, Label, Rect, Response, RichText, ScrollArea, Sense, Ui, WidgetInfo,
    WidgetType, pos2, vec2,
};

/// A panel reads the workbench, and changes it only by commands.
pub(super) struct Desk<'a> {
    pub bench: &'a Workbench,
    pub commands: Vec<Command>,
}

impl Desk<'_> {
    pub(super) fn emit(&mut self, command: Command) {
        self.commands.push(command);
    }

    pub(super) fn button(&mut self, ui: &mut Ui, command: Command) {
        self.button_as(ui, command.label(), command);
    }

    /// A button with a shorter text than the command's label.
    pub(super) fn button_as(&mut self, ui: &mut Ui, text: &str, command: Command) {
        let button = Button::new(text).selected(self.bench.is_on(&command) == Some(true));
        let response = ui.add_enabled(self.bench.allows(&command), button);
        self.wire(response, command);
    }

    pub(super) fn checkbox(&mut self, ui: &mut Ui, command: Command) {
        let mut on = self.bench.is_on(&command) == Some(true);
        self.wire(ui.checkbox(&mut on, command.label()), command);
    }

    pub(super) fn icon_button(&mut self, ui: &mut Ui, icon: Icon, command: Command) {
        let height = ui.spacing().interact_size.y;
        let (rect, response) = ui.allocate_exact_size(vec2(height + 2.0, height), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, command.label()));
        let visuals = ui.style().interact(&response);
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, visuals.corner_radius, visuals.bg_fill);
        }
        icon.paint(ui.painter(), rect.center(), visuals.text_color());
        self.wire(response, command);
    }

    fn wire(&mut self, mut response: Response, command: Command) {
        if let Some(keys) = keys::text(&response.ctx, &command) {
            response = response.on_hover_text(format!("{} ({keys})", command.label()));
        }
        if let Some(line) = command.console_line() {
            response = response.on_hover_text(RichText::new(line).monospace());
        }
        if response.clicked() {
            self.emit(command);
        }
    }
}

/// A list that draws only the rows in view.
pub(super) fn list(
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
    pub(super) fn new(ui: &'a Ui, row: Rect) -> Self {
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

/// "1 change" or "3 changes".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
