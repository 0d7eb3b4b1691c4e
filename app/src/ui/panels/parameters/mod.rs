//! Every declared setting, with the tables that decide the selected attempt first.

mod curve;
mod editors;
mod game;
mod link;
mod rows;

use super::{Pane, Panel, Slot};
use crate::state::{Curve, CurveKind, EditCommand, Request, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::theme::{self, ROW};
use crate::ui::widgets::{self, marked};
use eframe::egui::{Frame, Label, Rect, RichText, TextEdit, Ui, WidgetInfo, WidgetType, vec2};
use footwork_analysis::{AttemptKind, words};
use footwork_sim::montage::Montage;
use footwork_sim::setting::Value;
use footwork_sim::{Entry, Section, Settings};
use std::collections::{BTreeMap, BTreeSet};

pub(crate) const PANE: Pane =
    Pane::of::<ParametersPanel>("Parameters", Slot::Parameters).when(has_a_use);

type Keyed = (String, Entry);

/// How many rows high a curve's plot is.
const PLOT_ROWS: usize = 4;

#[derive(Default)]
struct ParametersPanel {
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

impl Panel for ParametersPanel {
    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        // A narrow tab bar keeps its room for the title and the filter.
        let commands = [EditCommand::ResetAll, EditCommand::Redo, EditCommand::Undo];
        let shown = if ui.available_width() < 340.0 { 1 } else { commands.len() };
        for command in commands.into_iter().take(shown) {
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

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        link::sender(ui, desk);
        game::starter(ui, desk);
        if let Some(refusal) = bench.edits.refusal() {
            eframe::egui::Panel::bottom("refusal").frame(Frame::NONE.inner_margin(4)).show(
                ui,
                |ui| {
                    let text = RichText::new(refusal).color(theme::bad());
                    marked(ui, Icon::Cross, theme::bad(), Label::new(text));
                },
            );
        }
        if ui.ctx().dragged_id().is_none() {
            self.in_play =
                bench.what_if.runs.as_ref().map_or(Vec::new(), |t| t.recorded().in_play());
            self.in_play.retain(|it| !matches!(it, Section::Style(_)) || has_styles(bench));
            // The game's values, the link and the machines' differences bear on every attempt.
            let sections = bench.edits.entries().iter().map(|(_, entry)| &entry.section);
            let online = sections
                .filter(|it| matches!(it, Section::Game | Section::Network | Section::Machine(..)));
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
        if let Some((_, entry)) = bench.edits.entries().iter().find(|keyed| is_wanted(keyed)) {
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
                    rows::plot(ui, desk, keyed, Rect::from_min_size(top, size));
                }
            }
            Row::Overrides { section, unset, open } => {
                let text = words::counted(unset, "unset override");
                if rows::fold(ui, &text, open) && !self.unfolded.remove(section) {
                    self.unfolded.insert(section.clone());
                }
            }
            Row::Link => rows::link_buttons(ui, desk),
            Row::Library => {
                self.lists_library ^=
                    rows::fold(ui, "Other chooser rows and traversal montages", self.lists_library);
            }
            Row::Heading { table, open, in_play } => {
                if rows::heading(ui, bench, table, open, in_play) {
                    self.opened.insert(table[0].1.section.clone(), !open);
                }
            }
            Row::Setting(keyed) => {
                rows::setting(ui, desk, keyed, self.revealed.as_ref() == Some(&keyed.0))
            }
        });
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        if *request == Request::ForgetSession {
            *self = Self::default();
        }
        let Request::Reveal(key) = request else { return false };
        (self.revealed, self.scroll_to_revealed) = (Some(key.clone()), true);
        self.filter.clear();
        self.changed_only = false;
        true
    }
}

impl ParametersPanel {
    fn rows<'a>(&self, bench: &'a Workbench) -> Vec<Row<'a>> {
        let place = |table: &[Keyed]| self.in_play.iter().position(|s| *s == table[0].1.section);
        let mut tables: Vec<_> =
            bench.edits.entries().chunk_by(|a, b| a.1.section == b.1.section).collect();
        let is_asked_for = |(key, _): &Keyed| {
            bench.edits.changes().contains_key(key) || self.revealed.as_ref() == Some(key)
        };
        tables.retain(|table| {
            place(table).is_some()
                || can_matter(&table[0].1.section, bench)
                || table.iter().any(is_asked_for)
        });
        let is_shelved = |table: &[Keyed]| {
            place(table).is_none() && is_library(&table[0].1.section, bench.edits.settings())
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
                let changed = table.iter().any(|(key, _)| bench.edits.changes().contains_key(key));
                if !(self.lists_library || open || changed) {
                    continue;
                }
            }
            let mut matching: Vec<_> = table.iter().filter(|keyed| self.matches(keyed)).collect();
            // A row stays while it is dragged through its recorded value.
            let edits = &bench.edits;
            matching.retain(|(key, _)| {
                let is_changed =
                    edits.changes().contains_key(key) || edits.replaced_list(key).is_some();
                !self.changed_only || is_changed || edits.is_editing_key(key)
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
                    let recorded = bench.edits.recorded_value(key).unwrap_or(&entry.value);
                    !filtering
                        && entry.setting.key.contains("override")
                        && *recorded == Value::Unset
                });
            let section = &table[0].1.section;
            rows.extend((*section == Section::Network).then_some(Row::Link));
            rows.extend(plain.into_iter().flat_map(rows_of));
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
        }
        rows.extend((!filtering && bench.allows(&EditCommand::TryOnline)).then_some(Row::Link));
        rows
    }

    fn matches(&self, (key, entry): &Keyed) -> bool {
        self.filter.split_whitespace().all(|word| {
            format!("{key} {}", entry.setting.label).to_lowercase().contains(&word.to_lowercase())
        })
    }
}

/// A trace of plain movement has nothing that a setting could change.
fn has_a_use(bench: &Workbench) -> bool {
    let session = bench.session();
    session.trace().is_none()
        || !bench.edits.settings().combat.moves.is_empty()
        || bench.sessions.attempts.iter().any(|it| it.kind != AttemptKind::Attack)
        || session.check_replayable().is_ok()
        || bench.recorder.is_recording()
        || !bench.edits.changes().is_empty()
}

/// Only the modelled plugin has styles. A move that was learnt does not read them.
fn has_styles(bench: &Workbench) -> bool {
    let combat = &bench.edits.settings().combat;
    let montages = combat.moves.values().filter_map(|it| combat.montages.get(&it.montage));
    let is_learnt = |montage: &Montage| montage.windows.iter().any(|it| it.lunge().is_some());
    bench.session().trace().is_none() || montages.into_iter().any(|montage| !is_learnt(montage))
}

/// Whether the session has anything that the table's settings could move.
fn can_matter(section: &Section, bench: &Workbench) -> bool {
    let settings = bench.edits.settings();
    let is_traced = bench.session().trace().is_some();
    let lacks = |kind| is_traced && !bench.inputs().has(kind);
    match section {
        Section::Style(name) if is_traced => {
            has_styles(bench) && settings.actors.iter().any(|it| it.settings.style == *name)
        }
        Section::Traversal | Section::ChooserRow(..) if lacks(AttemptKind::Traversal) => false,
        _ if is_library(section, settings) && lacks(AttemptKind::Traversal) => false,
        Section::Stride | Section::StridePart(_) | Section::Foot(_) => bench.inputs().has_joints(),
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

fn curve_of(entry: &Entry) -> Option<Curve> {
    Curve::of(CurveKind::of(entry.setting.kind)?, &entry.value)
}

fn rows_of(keyed: &Keyed) -> impl Iterator<Item = Row<'_>> {
    let plot = 0..curve_of(&keyed.1).map_or(0, |_| PLOT_ROWS);
    [Row::Setting(keyed)].into_iter().chain(plot.map(move |row| Row::Plot(keyed, row)))
}
