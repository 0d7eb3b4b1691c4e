//! The findings in their groups, and the selected one in full.

use super::{Pane, Panel, Slot};
use crate::state::{
    Checking, EditCommand, HabitCommand, JobCommand, MOST_OVERLAID, SelectCommand, SessionFinding,
    TicketCommand, ViewCommand, WindowCommand, Workbench,
};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::marks::{self, Mark};
use crate::ui::widgets::time_axis::clock;
use crate::ui::widgets::{self, Cells, marked, theme};
use eframe::egui::{
    Button, CollapsingHeader, Frame, Label, RichText, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};
use footwork_analysis::words::{self, counted};
use footwork_analysis::{AttemptKind, Finding, Group, attempts, unlocks};
use footwork_session::Session;
use std::collections::BTreeSet;

pub(crate) const PANE: Pane = Pane::of::<FindingsPanel>("Findings", Slot::Findings);

const ROW: f32 = 36.0;

#[derive(Default)]
struct FindingsPanel {
    /// The finding that the list last scrolled to.
    shown: Option<SessionFinding>,
    /// The groups that the user has left open, by what their members share.
    opened: BTreeSet<String>,
}

enum Row<'a> {
    Group(&'a Group, bool),
    /// By its rank.
    Member(usize),
}

/// A group's title without its count, which grows in live play.
fn identity(found: &SessionFinding) -> String {
    found.group_key().to_string()
}

impl Panel for FindingsPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        if bench.findings.checking(&bench.jobs) == Checking::Unfinished {
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(theme::warning(), "Not every session was checked.");
                desk.button(ui, JobCommand::Resume);
            });
        }
        footer(ui, desk);
        if bench.findings.all.is_empty() {
            let others =
                bench.sessions.all.iter().enumerate().filter(|&(at, _)| at != bench.sessions.shown);
            let others = others.map(|(_, open)| attempts(&open.session).len());
            let text = match bench.findings.checking(&bench.jobs) {
                Checking::Running => "Checking every attempt…".into(),
                Checking::Unfinished => return,
                Checking::Done => match bench.sessions.attempts.len() + others.sum::<usize>() {
                    0 if bench.session().trace().is_some() => "No findings in the movement.".into(),
                    0 => "No findings: nothing has been attempted.".into(),
                    count => format!("No findings in {}.", counted(count, "attempt")),
                },
            };
            return widgets::empty(ui, &text);
        }
        let selected = bench.selection.finding;
        let found = selected.and_then(|rank| bench.findings.all.get(rank));
        let moved = self.shown.as_ref() != found;
        if moved {
            self.shown = found.cloned();
        }
        let mut rows = Vec::new();
        for group in &bench.findings.groups {
            let open = self.opened.contains(&identity(&bench.findings.all[group.members[0]]));
            rows.push(Row::Group(group, open));
            // A closed group still shows its selected member, so that the other groups stay in sight.
            rows.extend(
                group
                    .members
                    .iter()
                    .filter(|&&rank| open || Some(rank) == selected)
                    .map(|&rank| Row::Member(rank)),
            );
        }
        let height = ui.available_height() * if selected.is_some() { 0.5 } else { 1.0 };
        let mut area =
            widgets::filling().id_salt("list").auto_shrink([false, true]).max_height(height);
        let is_selected = |row: &Row| matches!(row, Row::Member(rank) if Some(*rank) == selected);
        if let Some(index) = rows.iter().position(is_selected).filter(|_| moved) {
            let above = (index as f32 - (height / ROW / 2.0).floor().max(1.0)).max(0.0);
            area = area.vertical_scroll_offset(above * ROW);
        }
        widgets::list(ui, area, (rows.len(), ROW), |ui, index| match rows[index] {
            Row::Group(group, open) => {
                if heading(ui, bench, group, open) {
                    let identity = identity(&bench.findings.all[group.members[0]]);
                    if !self.opened.remove(&identity) {
                        self.opened.insert(identity);
                        desk.emit(SelectCommand::Watch(group.members[0]));
                    }
                }
            }
            Row::Member(rank) => {
                if member(ui, desk, rank) {
                    // A row that was clicked stays under the pointer.
                    self.shown = Some(bench.findings.all[rank].clone());
                }
            }
        });
        if let Some(finding) = bench.selected_finding() {
            ui.separator();
            widgets::filling().id_salt("detail").show(ui, |ui| detail(ui, desk, finding));
        }
    }

    fn count(&self, bench: &Workbench) -> usize {
        bench.findings.all.len()
    }
}

/// What is not listed: the habits, and what more a trace could tell.
fn footer(ui: &mut Ui, desk: &mut Desk) {
    let (bench, habits) = (desk.bench, desk.bench.findings.habits.len());
    if bench.session().trace().is_none() && habits == 0 {
        return;
    }
    let footer =
        eframe::egui::Panel::bottom("unlisted").frame(Frame::NONE.inner_margin(vec2(0.0, 3.0)));
    footer.resizable(false).show(ui, |ui| {
        let text = format!("{} left out as by design", counted(habits, "habit"));
        if habits > 0 && ui.link(text).clicked() {
            desk.emit(WindowCommand::ShowHabits);
        }
        missing_fields(ui, bench.session());
    });
}

/// What more a trace could tell.
fn missing_fields(ui: &mut Ui, session: &Session) {
    let unlocks = unlocks(session);
    if unlocks.is_empty() {
        return;
    }
    let title = format!("Unlock more: {} missing", counted(unlocks.len(), "field"));
    let area = widgets::filling().id_salt("unlocks").min_scrolled_height(240.0).max_height(240.0);
    CollapsingHeader::new(RichText::new(title).weak()).id_salt("unlocks").show_unindented(
        ui,
        |ui| {
            area.show(ui, |ui| {
                for unlock in unlocks {
                    ui.label(RichText::new(unlock.field.replace('`', "")).strong());
                    ui.label(RichText::new(unlock.gives.replace('`', "")).small().weak());
                }
            });
        },
    );
}

fn heading(ui: &mut Ui, bench: &Workbench, group: &Group, open: bool) -> bool {
    let response = widgets::row(ui, ROW, false, &group.title);
    let (top, bottom) = response.rect.shrink2(vec2(0.0, 2.0)).split_top_bottom_at_fraction(0.5);
    let title = group.title.replace('`', "");
    let (what, blame) = title.rsplit_once(": ").unwrap_or((&title, ""));
    let worst = group.members[0];
    Mark::one(top.left_center() + vec2(11.0, 0.0), worst).paint(ui.painter(), &bench.findings);
    let arrow = if open { Icon::Opened } else { Icon::Pointer };
    arrow.paint(ui.painter(), bottom.left_center() + vec2(11.0, 0.0), theme::weak());
    let [top, bottom] = [top, bottom].map(|it| Cells::new(ui, it.with_min_x(it.left() + 17.0)));
    top.rest(what, theme::body(), theme::strong());
    let is_known = bench.findings.all[worst].cause != "unknown";
    let color = if is_known { marks::color(&bench.findings, worst) } else { theme::weak() };
    bottom.rest(blame, theme::small(), color);
    response.on_hover_text(&title).clicked()
}

/// Returns whether it was selected.
fn member(ui: &mut Ui, desk: &mut Desk, rank: usize) -> bool {
    let bench = desk.bench;
    let SessionFinding { session, finding } = &bench.findings.all[rank];
    let Finding { symptom, cause, frame, fix, .. } = finding;
    let open = &bench.sessions.all[*session];
    let place =
        if bench.sessions.all.len() > 1 { format!(" of {}", open.name) } else { String::new() };
    let label = format!("{symptom}, {cause}, frame {frame}{place}");
    let response = widgets::row(ui, ROW, bench.selection.finding == Some(rank), &label);
    let inner = response.rect.shrink2(vec2(0.0, 2.0)).with_min_x(response.rect.left() + 17.0);
    let (text, button) = inner.split_left_right_at_x(inner.right() - 42.0);
    let (top, bottom) = text.split_top_bottom_at_fraction(0.5);
    let who = format!("{}, frame {frame}", finding.who(&open.session.settings()));
    Cells::new(ui, top).rest(&who, theme::body(), theme::text());
    let time = clock((open.session.timeline().time_of(*frame) * 10.0).round() / 10.0);
    Cells::new(ui, bottom).rest(&format!("at {time}{place}"), theme::small(), theme::weak());
    let tried = !fix.is_empty() && {
        let cell = UiBuilder::new().id_salt(rank).max_rect(button.shrink2(vec2(0.0, 6.5)));
        let button = ui.new_child(cell).add(Button::new("Try"));
        button.widget_info(|| {
            WidgetInfo::labeled(WidgetType::Button, true, format!("Try the fix for {label}"))
        });
        button.on_hover_text(words::assignments(fix).join("\n")).clicked()
    };
    let selected = response.on_hover_text(&finding.message).clicked() || tried;
    desk.emit_all(selected.then_some(SelectCommand::Watch(rank)));
    desk.emit_all(tried.then(|| EditCommand::TryFix(fix.clone())));
    selected
}

fn detail(ui: &mut Ui, desk: &mut Desk, finding: &Finding) {
    let bench = desk.bench;
    ui.spacing_mut().item_spacing.y = 6.0;
    ui.label(RichText::new(format!("{} · {}", finding.symptom, finding.cause)).monospace().weak());
    ui.add(Label::new(finding.message.replace('`', "")).wrap().selectable(true));
    if let Some(advice) = &finding.advice {
        // The font has no arrow.
        let advice = advice.replace('`', "").replace('→', "to");
        ui.add(Label::new(RichText::new(advice).strong()).wrap().selectable(true));
    }
    if let Some(replay) = &finding.replay {
        ui.add(Label::new(RichText::new(replay.replace('`', "")).weak()).wrap().selectable(true));
    }
    let session = bench.session();
    if finding.fix.is_empty() && session.game().is_none() && session.check_replayable().is_ok() {
        ui.weak("Start the game in Parameters, and it will seek a fix.");
    } else if finding.attempt.kind == AttemptKind::Movement && session.game().is_none()
        || finding.replay.is_some() && finding.fix.is_empty()
    {
        // It cannot be played again, or the game's own account has said why there is no fix.
    } else if !finding.fix_sought && bench.findings.is_seeking_fix(&bench.jobs) {
        ui.weak("Seeking a fix…");
    } else if !finding.fix_sought {
        ui.weak("No fix has been sought.");
        desk.button(ui, JobCommand::Resume);
    } else if finding.fix.is_empty() {
        ui.weak("No setting was found that mends it.");
    } else {
        desk.button(ui, EditCommand::TryFix(finding.fix.clone()));
    }
    for (key, value) in &finding.fix {
        if let Some(entry) = bench.edits.entry(key) {
            let value = words::shown(entry.setting, value);
            ui.label(RichText::new(format!("Fix: {} {value}", entry.setting.label)).strong());
        }
        let assignment = format!("{key}={}", words::typed(value));
        ui.add(Label::new(RichText::new(assignment).monospace().weak()).selectable(true));
    }
    if let Some(rank) = bench.selection.finding {
        let size = bench.findings.group_of(rank).map_or(1, |group| group.members.len());
        ui.horizontal_wrapped(|ui| {
            if size > 1 && finding.subject.is_none() {
                let all = size.min(MOST_OVERLAID + 1);
                desk.button_as(ui, &format!("Overlay {all}"), ViewCommand::ToggleOverlay);
            }
            desk.button(ui, TicketCommand::Write);
            desk.button(ui, HabitCommand::Intend(rank));
        });
    }
    let is_shown =
        bench.what_if.runs.as_ref().is_some_and(|t| t.recorded().attempt == finding.attempt);
    if is_shown && bench.ghost().is_some_and(|ghost| ghost.is_sound()) {
        let text = RichText::new("Your changes mend it.").color(theme::good());
        marked(ui, Icon::Tick, theme::good(), Label::new(text));
    }
}
