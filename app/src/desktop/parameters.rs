//! Every declared setting, with the tables that decide the selected attempt first.

use super::editors;
use super::icons::Icon;
use super::theme::{self, ROW};
use super::widgets::{self, Cells, Desk, marked};
use crate::workbench::{Command, Workbench};
use eframe::egui::{
    Align, Frame, Id, Label, Layout, Panel, Rect, RichText, Sense, Ui, UiBuilder, vec2,
};
use footwork_analysis::words;
use footwork_sim::setting::Value;
use footwork_sim::{Entry, Section};
use std::collections::BTreeMap;

type Keyed = (String, Entry);

#[derive(Default)]
pub(super) struct Parameters {
    /// Tables that the user has opened or closed. The others are open while they are in play.
    opened: BTreeMap<Section, bool>,
    /// The key that was last revealed, which stays lit.
    revealed: Option<String>,
    scroll_to_revealed: bool,
    /// The tables in play. They keep their order during a drag, whatever the cursor does.
    in_play: Vec<Section>,
}

enum Row<'a> {
    Heading { table: &'a [Keyed], open: bool, in_play: bool },
    Setting(&'a Keyed),
}

pub(super) fn controls(ui: &mut Ui, desk: &mut Desk) {
    for command in [Command::ResetAll, Command::Redo, Command::Undo] {
        desk.button(ui, command);
    }
}

impl Parameters {
    pub(super) fn reveal(&mut self, key: String) {
        (self.revealed, self.scroll_to_revealed) = (Some(key), true);
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        if let Some(refusal) = bench.tuning.refusal() {
            Panel::bottom("refusal").frame(Frame::NONE.inner_margin(4)).show(ui, |ui| {
                let text = RichText::new(refusal).color(theme::BAD);
                marked(ui, Icon::Cross, theme::BAD, Label::new(text));
            });
        }
        if ui.ctx().dragged_id().is_none() {
            self.in_play = bench.takes.as_ref().map_or(Vec::new(), |t| t.recorded().in_play());
        }
        let wanted = self.revealed.clone().filter(|_| std::mem::take(&mut self.scroll_to_revealed));
        let is_wanted = |(key, _): &Keyed| Some(key) == wanted.as_ref();
        if let Some((_, entry)) = bench.tuning.entries().iter().find(|keyed| is_wanted(keyed)) {
            self.opened.insert(entry.section.clone(), true);
        }
        let rows = self.rows(bench);
        let mut area = widgets::filling();
        if let Some(index) =
            rows.iter().position(|row| matches!(row, Row::Setting(k) if is_wanted(k)))
        {
            let offset = (index as f32 + 0.5) * ROW - ui.available_height() / 2.0;
            area = area.vertical_scroll_offset((offset / ROW).floor().max(0.0) * ROW);
        }
        widgets::list(ui, area, (rows.len(), ROW), |ui, index| match rows[index] {
            Row::Heading { table, open, in_play } => {
                if heading(ui, bench, table, open, in_play) {
                    self.opened.insert(table[0].1.section.clone(), !open);
                }
            }
            Row::Setting(keyed) => {
                setting(ui, desk, keyed, self.revealed.as_ref() == Some(&keyed.0))
            }
        });
    }

    fn rows<'a>(&self, bench: &'a Workbench) -> Vec<Row<'a>> {
        let place = |table: &[Keyed]| self.in_play.iter().position(|s| *s == table[0].1.section);
        let mut tables: Vec<_> =
            bench.tuning.entries().chunk_by(|a, b| a.1.section == b.1.section).collect();
        tables.sort_by_key(|table| place(table).unwrap_or(usize::MAX));
        let mut rows = Vec::new();
        for table in tables {
            let in_play = place(table).is_some();
            let open = self.opened.get(&table[0].1.section).copied().unwrap_or(in_play);
            rows.push(Row::Heading { table, open, in_play });
            if open {
                rows.extend(table.iter().map(Row::Setting));
            }
        }
        rows
    }
}

/// Returns whether it was clicked.
fn heading(ui: &mut Ui, bench: &Workbench, table: &[Keyed], open: bool, in_play: bool) -> bool {
    let text = words::heading(&table[0].1.section, bench.tuning.settings());
    let response = widgets::row(ui, ROW, false, &text);
    ui.painter().rect_filled(response.rect.shrink2(vec2(0.0, 1.0)), 4.0, theme::RAISED);
    let changed = table.iter().filter(|(key, _)| bench.tuning.changes().contains_key(key)).count();
    let (note, color) = match changed {
        _ if bench.tuning.replaced_list(&table[0].0).is_some() => ("replaced".into(), theme::GHOST),
        0 => (if in_play { "in play" } else { "" }.into(), theme::WEAK),
        count => (format!("{count} changed"), theme::GHOST),
    };
    Cells::new(ui, response.rect)
        .icon(if open { Icon::Opened } else { Icon::Pointer }, theme::WEAK)
        .right(&note, theme::small(), color)
        .rest(&text, theme::body(), theme::STRONG);
    response.clicked()
}

fn setting(ui: &mut Ui, desk: &mut Desk, (key, entry): &Keyed, revealed: bool) {
    let tuning = &desk.bench.tuning;
    // A list that was replaced is reset whole.
    let changed = tuning.replaced_list(key).or(tuning.changes().contains_key(key).then_some(key));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    if revealed {
        ui.painter().rect_filled(rect, 4.0, theme::SELECTED.gamma_multiply(0.6));
    }
    let (name, rest) = rect.split_left_right_at_x(rect.left() + (rect.width() * 0.47).min(240.0));
    let (editor, reset) = rest.split_left_right_at_x(rest.right() - 28.0);
    let (mark, color) = changed.map_or((None, theme::TEXT), |_| (Some(Icon::Disc), theme::GHOST));
    if let Some(mark) = mark {
        mark.paint(ui.painter(), name.left_center() + vec2(11.0, 0.0), color);
    }
    let label = name.with_min_x(name.left() + 17.0);
    Cells::new(ui, label).rest(entry.setting.label, theme::body(), color);
    ui.interact(name, Id::new((key, "name")), Sense::hover())
        .on_hover_ui(|ui| help(ui, key, entry, tuning.recorded_value(key)));

    // By key, so that a widget keeps its drag or its focus as the list scrolls.
    let mut cell = |part: &str, rect: Rect| {
        let layout = Layout::left_to_right(Align::Center);
        ui.new_child(UiBuilder::new().id(Id::new((key, part))).max_rect(rect).layout(layout))
    };
    let value = &entry.value;
    if let Some(new) = editors::edit(&mut cell("editor", editor), entry, value, tuning.settings()) {
        desk.emit(Command::Set(key.clone(), new));
    }
    if let Some(changed) = changed {
        let ui = &mut cell("reset", reset.with_min_x(reset.left() + 2.0));
        desk.icon_button(ui, Icon::Reset, Command::Reset(changed.into()));
    }
}

fn help(ui: &mut Ui, key: &str, Entry { setting, .. }: &Entry, recorded: Option<&Value>) {
    ui.set_max_width(340.0);
    ui.strong(setting.label);
    ui.label(setting.help());
    let recorded = recorded.map_or("another list".into(), |value| words::shown(setting, value));
    let default = words::shown(setting, &(setting.default)());
    ui.weak(format!("Recorded: {recorded}. Default: {default}."));
    if setting.range.min < setting.range.max {
        let range = setting.range;
        ui.weak(format!("From {} to {} {}", range.min, range.max, range.unit));
    }
    ui.label(RichText::new(key).monospace().weak());
}
