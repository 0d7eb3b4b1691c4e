//! Every declared setting, with the tables that decide the selected attempt first.

use super::icons::Icon;
use super::theme::{self, ROW};
use super::widgets::{self, Cells, Desk, marked};
use super::{curve, editors, link};
use crate::workbench::{Command, Curve, CurveKind, Workbench};
use eframe::egui::{
    Align, Align2, Frame, Id, Label, Layout, Panel, Rect, RichText, Sense, TextEdit, Ui, UiBuilder,
    WidgetInfo, WidgetType, vec2,
};
use footwork_analysis::words;
use footwork_sim::setting::{Origin, Value};
use footwork_sim::{Entry, Section, Settings};
use std::collections::{BTreeMap, BTreeSet};

type Keyed = (String, Entry);

/// How many rows high a curve's plot is.
const PLOT_ROWS: usize = 4;

#[derive(Default)]
pub(super) struct Parameters {
    /// Tables that the user has opened or closed. The others are open while they are in play.
    opened: BTreeMap<Section, bool>,
    /// The key that was last revealed, which stays lit.
    revealed: Option<String>,
    scroll_to_revealed: bool,
    /// The tables in play. They keep their order during a drag, whatever the cursor does.
    in_play: Vec<Section>,
    /// Tables whose unset overrides are listed. The others fold them into one row.
    unfolded: BTreeSet<Section>,
    /// Whether the chooser rows and traversal montages that are not in play are listed.
    lists_library: bool,
    /// Only settings with all these words in their label or key are listed.
    filter: String,
    /// Whether only the settings that differ from the recorded ones are listed.
    changed_only: bool,
    /// Whether the filter has just changed, so that the list starts at its top.
    refiltered: bool,
    /// The key last brought into view: the one that the selected finding blames, or its fix's first.
    followed: Option<String>,
}

enum Row<'a> {
    Heading {
        table: &'a [Keyed],
        open: bool,
        in_play: bool,
    },
    Setting(&'a Keyed),
    /// Stands for the chooser rows and traversal montages that are not in play.
    Library,
    /// The buttons that try a network, sweep its round trip and take it away.
    Link,
    /// One of the rows that a curve's plot covers, counted from its top.
    Plot(&'a Keyed, usize),
    Overrides {
        section: &'a Section,
        unset: usize,
        open: bool,
    },
}

impl Parameters {
    pub(super) fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        for command in [Command::ResetAll, Command::Redo, Command::Undo] {
            desk.button(ui, command);
        }
        let only = ui.toggle_value(&mut self.changed_only, "Δ");
        only.widget_info(|| {
            WidgetInfo::selected(WidgetType::Checkbox, true, self.changed_only, "Changed only")
        });
        let only = only.on_hover_text("Changed only: list the settings that you have changed");
        let width = (ui.available_width() - 100.0).clamp(30.0, 150.0);
        let filter = TextEdit::singleline(&mut self.filter).hint_text("Filter");
        let filter = ui.add(filter.background_color(theme::raised()).desired_width(width));
        self.refiltered |= filter.changed() || only.changed();
    }

    pub(super) fn reveal(&mut self, key: String) {
        (self.revealed, self.scroll_to_revealed) = (Some(key), true);
        self.filter.clear();
        self.changed_only = false;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        link::sender(ui, desk);
        if let Some(refusal) = bench.tuning.refusal() {
            Panel::bottom("refusal").frame(Frame::NONE.inner_margin(4)).show(ui, |ui| {
                let text = RichText::new(refusal).color(theme::bad());
                marked(ui, Icon::Cross, theme::bad(), Label::new(text));
            });
        }
        if ui.ctx().dragged_id().is_none() {
            self.in_play = bench.takes.as_ref().map_or(Vec::new(), |t| t.recorded().in_play());
            // The link and the machines' differences bear on every attempt.
            let sections = bench.tuning.entries().iter().map(|(_, entry)| &entry.section);
            let online =
                sections.filter(|it| matches!(it, Section::Network | Section::Machine(..)));
            self.in_play.splice(..0, online.cloned());
        }
        let fix = bench
            .selected_finding()
            .and_then(|finding| finding.blamed_key.as_ref().or(finding.fix.keys().next()));
        if self.followed.as_ref() != fix {
            self.followed = fix.cloned();
            if !self.scroll_to_revealed {
                (self.revealed, self.scroll_to_revealed) = (fix.cloned(), true);
            }
        }
        let wanted = self.revealed.clone().filter(|_| std::mem::take(&mut self.scroll_to_revealed));
        let is_wanted = |(key, _): &Keyed| Some(key) == wanted.as_ref();
        if let Some((_, entry)) = bench.tuning.entries().iter().find(|keyed| is_wanted(keyed)) {
            self.opened.insert(entry.section.clone(), true);
        }
        let rows = self.rows(bench);
        if rows.is_empty() {
            let text = match self.filter.trim() {
                "" => "You have changed nothing yet. Turn Δ off to list every setting.",
                _ => "No setting matches. The filter looks in keys and labels.",
            };
            return widgets::empty(ui, text);
        }
        let mut area = widgets::filling();
        if std::mem::take(&mut self.refiltered) {
            area = area.vertical_scroll_offset(0.0);
        }
        if let Some(index) =
            rows.iter().position(|row| matches!(row, Row::Setting(k) if is_wanted(k)))
        {
            let offset = (index as f32 + 0.5) * ROW - ui.available_height() / 2.0;
            // A row of the first page keeps its table's heading in view.
            let offset =
                if (index + 1) as f32 * ROW <= ui.available_height() { 0.0 } else { offset };
            area = area.vertical_scroll_offset((offset / ROW).floor().max(0.0) * ROW);
        }
        let mut plotted = None;
        widgets::list(ui, area, (rows.len(), ROW), |ui, index| match rows[index] {
            Row::Plot(keyed, row) => {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
                // The first of its rows that is in view draws the whole plot.
                if plotted.replace(&keyed.0) != Some(&keyed.0) {
                    let top = rect.min - vec2(0.0, row as f32 * ROW);
                    let size = vec2(rect.width(), PLOT_ROWS as f32 * ROW);
                    plot(ui, desk, keyed, Rect::from_min_size(top, size));
                }
            }
            Row::Overrides { section, unset, open } => {
                let text = widgets::counted(unset, "unset override");
                if fold(ui, &text, open) && !self.unfolded.remove(section) {
                    self.unfolded.insert(section.clone());
                }
            }
            Row::Link => link_buttons(ui, desk),
            Row::Library => {
                self.lists_library ^=
                    fold(ui, "Other chooser rows and traversal montages", self.lists_library);
            }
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
        tables.retain(|table| place(table).is_some() || can_matter(&table[0].1.section, bench));
        let is_shelved = |table: &[Keyed]| {
            place(table).is_none() && is_library(&table[0].1.section, bench.tuning.settings())
        };
        tables.sort_by_cached_key(|table| (place(table).unwrap_or(usize::MAX), is_shelved(table)));
        let mut has_library_row = false;
        let (mut rows, filtering) =
            (Vec::new(), self.changed_only || !self.filter.trim().is_empty());
        for table in tables {
            let in_play = place(table).is_some();
            let open = self.opened.get(&table[0].1.section).copied().unwrap_or(in_play);
            if !filtering && is_shelved(table) {
                if !std::mem::replace(&mut has_library_row, true) {
                    rows.push(Row::Library);
                }
                let changed = table.iter().any(|(key, _)| bench.tuning.changes().contains_key(key));
                if !(self.lists_library || open || changed) {
                    continue;
                }
            }
            let mut matching: Vec<_> = table.iter().filter(|keyed| self.matches(keyed)).collect();
            // A row stays while it is dragged through its recorded value.
            let tuning = &bench.tuning;
            matching.retain(|(key, _)| {
                let is_changed =
                    tuning.changes().contains_key(key) || tuning.replaced_list(key).is_some();
                !self.changed_only || is_changed || tuning.is_editing_key(key)
            });
            if matching.is_empty() {
                continue;
            }
            let open = open || filtering;
            rows.push(Row::Heading { table, open, in_play });
            if !open {
                continue;
            }
            // By the recorded value, so that a row stays where it is while it is edited.
            let (overrides, plain): (Vec<_>, Vec<_>) =
                matching.into_iter().partition(|(key, entry)| {
                    let recorded = bench.tuning.recorded_value(key).unwrap_or(&entry.value);
                    !filtering
                        && entry.setting.key.contains("override")
                        && *recorded == Value::Unset
                });
            rows.extend(plain.into_iter().flat_map(rows_of));
            let section = &table[0].1.section;
            let open = self.unfolded.contains(section);
            let is_unset = |(_, entry): &Keyed| entry.value == Value::Unset;
            let unset = overrides.iter().filter(|keyed| is_unset(keyed)).count();
            if !overrides.is_empty() {
                rows.push(Row::Overrides { section, unset, open });
            }
            let listed = |keyed: &&Keyed| {
                open || !is_unset(keyed) || self.revealed.as_ref() == Some(&keyed.0)
            };
            rows.extend(overrides.into_iter().filter(listed).flat_map(rows_of));
            rows.extend((*section == Section::Network).then_some(Row::Link));
        }
        rows.extend((!filtering && bench.allows(&Command::TryOnline)).then_some(Row::Link));
        rows
    }

    fn matches(&self, (key, entry): &Keyed) -> bool {
        self.filter.split_whitespace().all(|word| {
            format!("{key} {}", entry.setting.label).to_lowercase().contains(&word.to_lowercase())
        })
    }
}

/// Whether the session has anything that the table's settings could move.
fn can_matter(section: &Section, bench: &Workbench) -> bool {
    let settings = bench.tuning.settings();
    match section {
        Section::Stride | Section::StridePart(_) | Section::Foot(_) => bench.has_joints(),
        Section::Crowd => !settings.squads.is_empty(),
        Section::Traversal => {
            !(settings.traversal.cmc.is_empty() && settings.traversal.mover.is_empty())
        }
        Section::Style(_) => !settings.actors.is_empty(),
        _ => true,
    }
}

/// Whether it is a chooser's row, or part of a montage that one plays.
fn is_library(section: &Section, settings: &Settings) -> bool {
    match section {
        Section::ChooserRow(..) => true,
        Section::Montage(name) | Section::MontageSection(name, _) | Section::Window(name, _) => {
            settings
                .traversal
                .cmc
                .iter()
                .chain(&settings.traversal.mover)
                .any(|row| row.montage == *name)
        }
        _ => false,
    }
}

/// A row that stands for others. Returns whether it was clicked.
fn fold(ui: &mut Ui, text: &str, open: bool) -> bool {
    let response = widgets::row(ui, ROW, false, text);
    Cells::new(ui, response.rect)
        .icon(if open { Icon::Opened } else { Icon::Pointer }, theme::weak())
        .rest(text, theme::body(), theme::weak());
    response.clicked()
}

fn link_buttons(ui: &mut Ui, desk: &mut Desk) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let ui = &mut cell(ui, ("network", "buttons"), rect.with_min_x(rect.left() + 23.0), true);
    for command in [Command::TryOnline, Command::SweepRoundTrip, Command::GoOffline] {
        if desk.bench.allows(&command) {
            desk.button(ui, command);
        }
    }
}

fn curve_of(entry: &Entry) -> Option<Curve> {
    Curve::of(CurveKind::of(entry.setting.kind)?, &entry.value)
}

fn rows_of(keyed: &Keyed) -> impl Iterator<Item = Row<'_>> {
    let plot = 0..curve_of(&keyed.1).map_or(0, |_| PLOT_ROWS);
    [Row::Setting(keyed)].into_iter().chain(plot.map(move |row| Row::Plot(keyed, row)))
}

/// A row's name, editor and reset button.
fn columns(row: Rect) -> [Rect; 3] {
    let (name, rest) = row.split_left_right_at_x(row.left() + (row.width() * 0.47).min(240.0));
    let (editor, reset) = rest.split_left_right_at_x(rest.right() - 28.0);
    [name.with_min_x(name.left() + 17.0), editor, reset.with_min_x(reset.left() + 2.0)]
}

/// By key, so that a widget keeps its drag or its focus as the list scrolls.
fn cell(ui: &mut Ui, id: (&str, &str), rect: Rect, enabled: bool) -> Ui {
    let layout = Layout::left_to_right(Align::Center);
    let mut cell = ui.new_child(UiBuilder::new().id(Id::new(id)).max_rect(rect).layout(layout));
    if !enabled {
        cell.disable();
    }
    cell
}

fn plot(ui: &mut Ui, desk: &mut Desk, (key, entry): &Keyed, rect: Rect) {
    let Some(curve) = curve_of(entry) else { return };
    let [name, editor, _] = columns(rect);
    let at = name.left_center() + vec2(16.0, 0.0);
    ui.painter().text(at, Align2::LEFT_CENTER, curve::HELP, theme::small(), theme::weak());
    let changed = desk.bench.tuning.changes().contains_key(key);
    let color = if changed { theme::ghost() } else { theme::accent() };
    let ui = &mut cell(ui, (key, "plot"), editor, entry.enabled);
    let new = curve::edit(ui, entry.setting.label, &curve, &entry.value, color);
    desk.commands.extend(new.map(|new| Command::Set(key.clone(), new)));
}

/// Returns whether it was clicked.
fn heading(ui: &mut Ui, bench: &Workbench, table: &[Keyed], open: bool, in_play: bool) -> bool {
    let text = words::heading(&table[0].1.section, bench.tuning.settings());
    let response = widgets::row(ui, ROW, false, &text);
    ui.painter().rect_filled(response.rect.shrink2(vec2(0.0, 1.0)), 4.0, theme::raised());
    let changed = table.iter().filter(|(key, _)| bench.tuning.changes().contains_key(key)).count();
    let (note, color) = match changed {
        _ if bench.tuning.replaced_list(&table[0].0).is_some() => {
            ("replaced".into(), theme::ghost())
        }
        0 => (if in_play { "in play" } else { "" }.into(), theme::weak()),
        count => (format!("{count} changed"), theme::ghost()),
    };
    Cells::new(ui, response.rect)
        .icon(if open { Icon::Opened } else { Icon::Pointer }, theme::weak())
        .right(&note, theme::small(), color)
        .rest(&text, theme::body(), theme::strong());
    response.clicked()
}

fn setting(ui: &mut Ui, desk: &mut Desk, (key, entry): &Keyed, revealed: bool) {
    let tuning = &desk.bench.tuning;
    // A list that was replaced is reset whole.
    let changed = tuning.replaced_list(key).or(tuning.changes().contains_key(key).then_some(key));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    if revealed {
        ui.painter().rect_filled(rect, 4.0, theme::selected().gamma_multiply(0.6));
    }
    let [name, editor, reset] = columns(rect);
    if changed.is_some() {
        Icon::Disc.paint(ui.painter(), rect.left_center() + vec2(11.0, 0.0), theme::ghost());
    }
    let color = if changed.is_some() { theme::ghost() } else { theme::text() };
    let color = if entry.enabled { color } else { color.gamma_multiply(0.45) };
    let mut cells = Cells::new(ui, name);
    if let Some((word, color)) = desk.bench.fate(changed.unwrap_or(key)).map(link::mark) {
        cells = cells.right(word, theme::small(), color);
    }
    cells.rest(entry.setting.label, theme::body(), color);
    ui.interact(name, Id::new((key, "name")), Sense::hover()).on_hover_ui(|ui| {
        help(ui, key, entry, tuning.recorded_value(key));
        if let Some(source) = desk.bench.session.trace().as_ref().and_then(|t| t.sources.get(key)) {
            ui.label(format!("The game sets it in {source}"));
        }
    });

    let editor = &mut cell(ui, (key, "editor"), editor, entry.enabled);
    if let Some(new) = editors::edit(editor, entry, &entry.value, tuning.settings()) {
        desk.emit(Command::Set(key.clone(), new));
    }
    if let Some(changed) = changed {
        let ui = &mut cell(ui, (key, "reset"), reset, true);
        desk.icon_button(ui, Icon::Reset, Command::Reset(changed.into()));
    }
}

fn help(ui: &mut Ui, key: &str, Entry { setting, enabled, .. }: &Entry, recorded: Option<&Value>) {
    ui.set_max_width(340.0);
    ui.strong(setting.label);
    ui.label(setting.help());
    if !enabled {
        ui.colored_label(theme::warning(), "It does nothing with the other settings as they are.");
    }
    let recorded = recorded.map_or("another list".into(), |value| words::shown(setting, value));
    let default = words::shown(setting, &(setting.default)());
    let origin = match setting.origin {
        Origin::Plugin => "from the plugin's documentation",
        Origin::Unreal => "from Unreal",
        Origin::Source => "from Source 2",
        Origin::Footwork => "Footwork's own choice",
    };
    ui.weak(format!("Recorded: {recorded}. Default: {default}, {origin}."));
    if setting.range.min < setting.range.max {
        let range = setting.range;
        ui.weak(format!("From {} to {} {}", range.min, range.max, range.unit));
    }
    ui.label(RichText::new(key).monospace().weak());
}
