//! Every unit at the cursor, in a table to sort and filter.

use super::{Pane, Panel, Slot};
use crate::state::{Request, SelectCommand, ViewCommand, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::theme::{self, ROW};
use crate::ui::widgets::{self, Cells};
use eframe::egui::{Color32, RichText, Sense, TextEdit, Ui, WidgetInfo, WidgetType, vec2};
use footwork_analysis::words;
use footwork_session::{CrowdFrame, Frame, UnitSample};
use footwork_sim::Settings;
use footwork_sim::crowd::{UnitId, UnitState};
use std::sync::Arc;

pub(crate) const PANE: Pane = Pane::of::<UnitsPanel>("Units", Slot::Log)
    .when(|bench| !bench.edits.settings().squads.is_empty());

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Column {
    #[default]
    Name,
    State,
    Task,
    Speed,
    Left,
}

/// Each with its heading, and its share of the width.
const COLUMNS: [(Column, &str, f32); 5] = [
    (Column::Name, "Unit", 0.18),
    (Column::State, "State", 0.24),
    (Column::Task, "Task", 0.22),
    (Column::Speed, "Speed", 0.16),
    (Column::Left, "Distance left", 0.2),
];

#[derive(Clone, Default, PartialEq)]
struct Query {
    by: Column,
    reversed: bool,
    /// Only units with all these words in their name, state or task are listed.
    filter: String,
}

#[derive(Default)]
struct UnitsPanel {
    query: Query,
    /// The rows, and what they were made from.
    rows: Vec<UnitId>,
    listed: Option<(Arc<Frame>, Query)>,
    /// The unit that was last brought into view.
    followed: Option<UnitId>,
}

fn left(crowd: &CrowdFrame, id: UnitId) -> Option<f64> {
    let unit = &crowd.units[id];
    Some(crowd.route(id)?.distance_left(unit.position().truncate(), unit.waypoint()))
}

fn text(crowd: &CrowdFrame, settings: &Settings, id: UnitId, column: Column) -> String {
    let unit = &crowd.units[id];
    let text = match column {
        Column::Name => crowd.roster.get(id).map(|&member| settings.unit_name(member)),
        Column::State => Some(unit.state.label().into()),
        Column::Task => {
            unit.tag.zip(unit.status).map(|(tag, now)| format!("{}, {}", tag.label(), now.label()))
        }
        Column::Speed => Some(format!("{} cm/s", words::whole(unit.velocity().length()))),
        Column::Left => left(crowd, id).map(words::cm),
    };
    text.unwrap_or("–".into())
}

fn color(unit: &UnitSample, column: Column) -> Color32 {
    match (column, unit.state) {
        (Column::State, UnitState::Unreachable | UnitState::Failed) => theme::bad(),
        (Column::State, UnitState::Blocked) => theme::warning(),
        (Column::State, UnitState::Arrived) => theme::good(),
        _ => theme::text(),
    }
}

impl Query {
    fn rows(&self, crowd: &CrowdFrame, settings: &Settings) -> Vec<UnitId> {
        let filter = self.filter.to_lowercase();
        let matches = |&id: &UnitId| {
            filter.split_whitespace().all(|word| {
                [Column::Name, Column::State, Column::Task]
                    .into_iter()
                    .any(|column| text(crowd, settings, id, column).to_lowercase().contains(word))
            })
        };
        let mut rows: Vec<_> = (0..crowd.units.len()).filter(matches).collect();
        rows.sort_by_cached_key(|&id| {
            let unit = &crowd.units[id];
            let key = match self.by {
                Column::Name => None,
                Column::State => Some(unit.state as usize),
                Column::Task => unit.tag.zip(unit.status).map(|(a, b)| a as usize * 8 + b as usize),
                Column::Speed => Some(unit.velocity().length().round() as usize),
                Column::Left => left(crowd, id).map(|left| left.round() as usize),
            };
            (key, crowd.roster.get(id).map(|member| (member.squad, member.ordinal)))
        });
        if self.reversed {
            rows.reverse();
        }
        rows
    }
}

impl Panel for UnitsPanel {
    fn controls(&mut self, ui: &mut Ui, _: &mut Desk) {
        let filter = TextEdit::singleline(&mut self.query.filter).hint_text("Filter units");
        ui.add(filter.background_color(theme::raised()).desired_width(130.0));
        if let Some((frame, _)) = &self.listed {
            let count = format!("{} of {}", self.rows.len(), frame.crowd.units.len());
            ui.label(RichText::new(count).small().weak());
        }
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let frame = bench.session().frame(bench.playback.cursor).ok();
        let Some(frame) = frame.filter(|frame| !frame.crowd.units.is_empty()) else {
            self.listed = None;
            return widgets::empty(ui, "There are no units in this frame.");
        };
        let (crowd, settings) = (&frame.crowd, bench.edits.settings());
        let width = ui.available_width() - 22.0;
        self.headings(ui, width);
        let is_current = |(of, query): &(_, _)| Arc::ptr_eq(of, &frame) && *query == self.query;
        if !self.listed.as_ref().is_some_and(is_current) {
            self.rows = self.query.rows(crowd, settings);
            self.listed = Some((frame.clone(), self.query.clone()));
        }
        let (selected, mut area) = (bench.selection.unit, widgets::filling());
        if std::mem::replace(&mut self.followed, selected) != selected
            && let Some(row) = self.rows.iter().position(|&id| Some(id) == selected)
        {
            let offset = (row + 1) as f32 * ROW - ui.available_height();
            area = area.vertical_scroll_offset(offset.max(0.0));
        }
        widgets::list(ui, area, (self.rows.len(), ROW), |ui, row| {
            let id = self.rows[row];
            let text = |column| text(crowd, settings, id, column);
            let response = widgets::row(ui, ROW, selected == Some(id), &text(Column::Name));
            COLUMNS.iter().fold(Cells::new(ui, response.rect), |cells, &(column, _, share)| {
                let color = color(&crowd.units[id], column);
                cells.column(width * share, &text(column), theme::body(), color)
            });
            if response.clicked() {
                self.followed = Some(id);
                desk.emit(SelectCommand::Unit(Some(id)));
            }
            if response.double_clicked() {
                desk.emit(ViewCommand::FrameSelection);
            }
        });
    }

    fn serve(&mut self, request: &Request, bench: &Workbench) -> bool {
        if *request == Request::ForgetSession {
            *self = Self::default();
        }
        *request == Request::ForgetSession && !bench.session().settings().squads.is_empty()
    }
}

impl UnitsPanel {
    fn headings(&mut self, ui: &mut Ui, width: f32) {
        let (_, mut free) = ui.allocate_space(vec2(ui.available_width(), 15.0));
        for (column, title, share) in COLUMNS {
            let rect;
            (rect, free) = free.split_left_right_at_x(free.left() + width * share);
            let response = ui.interact(rect, ui.id().with(title), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, title));
            let Query { by, reversed, .. } = &mut self.query;
            if response.clicked() {
                (*by, *reversed) = (column, *by == column && !*reversed);
            }
            let cells = Cells::new(ui, rect);
            match *by == column {
                true => cells
                    .icon(if *reversed { Icon::Opened } else { Icon::Pointer }, theme::weak())
                    .rest(title, theme::small(), theme::strong()),
                false => cells.rest(title, theme::small(), theme::weak()),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use footwork_sim::crowd::Member;

    #[test]
    fn rows_sort_by_ordinal_or_state_and_filter_by_every_word() {
        let mut units = vec![UnitSample::default(); 3];
        units[0].state = UnitState::Blocked;
        let roster = [9, 10, 2].map(|ordinal| Member { squad: 0, ordinal }).to_vec().into();
        let crowd = CrowdFrame { units, roster, ..CrowdFrame::default() };
        let rows = |by, reversed, filter: &str| {
            Query { by, reversed, filter: filter.into() }.rows(&crowd, &Settings::default())
        };
        assert_eq!(rows(Column::Name, false, ""), [2, 0, 1]);
        assert_eq!(rows(Column::State, true, ""), [0, 1, 2]);
        assert_eq!(rows(Column::Name, false, "BLOCKED"), [0]);
        assert_eq!(rows(Column::Name, false, "task .10"), [1]);
    }
}
