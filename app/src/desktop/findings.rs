//! The ranked findings, and the selected one in full.

use super::icons::Icon;
use super::theme;
use super::widgets::{self, Cells, Desk, counted, marked};
use crate::workbench::{Checking, Command};
use eframe::egui::{Label, RichText, Ui, vec2};
use footwork_analysis::{Finding, words};

const ROW: f32 = 42.0;

#[derive(Default)]
pub(super) struct Findings {
    /// The finding that the list last scrolled to.
    shown: Option<usize>,
}

impl Findings {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        if bench.findings.is_empty() {
            let text = match (bench.checking, bench.attempts.len()) {
                (Checking::Running, _) => "Checking every attempt…".into(),
                (Checking::Failed, _) => "The session could not be checked.".into(),
                (Checking::Done, 0) => "No findings: nothing has been attempted.".into(),
                (Checking::Done, count) => format!("No findings in {}.", counted(count, "attempt")),
            };
            return widgets::empty(ui, &text);
        }
        let selected = bench.selection.finding;
        let height = ui.available_height() * if selected.is_some() { 0.42 } else { 1.0 };
        let mut area =
            widgets::filling().id_salt("list").auto_shrink([false, true]).max_height(height);
        if let Some(rank) = selected.filter(|_| self.shown != selected) {
            area = area.vertical_scroll_offset(((rank as f32 + 0.5) * ROW - height / 2.0).max(0.0));
        }
        self.shown = selected;
        widgets::list(ui, area, (bench.findings.len(), ROW), |ui, rank| {
            if row(ui, desk, &bench.findings[rank], selected == Some(rank)) {
                // A row that was clicked stays under the pointer.
                self.shown = Some(rank);
                desk.emit(Command::SelectFinding(rank));
            }
        });
        if let Some(finding) = bench.selected_finding() {
            ui.add_space(4.0);
            widgets::filling().id_salt("detail").show(ui, |ui| detail(ui, desk, finding));
        }
    }
}

fn row(ui: &mut Ui, desk: &Desk, finding: &Finding, selected: bool) -> bool {
    let Finding { symptom, cause, frame, attempt, .. } = finding;
    let response = widgets::row(ui, ROW, selected, &format!("{symptom}, {cause}, frame {frame}"));
    let (top, bottom) = response.rect.shrink2(vec2(0.0, 3.0)).split_top_bottom_at_fraction(0.5);
    let title = format!("{}: {}", words::title(symptom), cause.replace('_', " "));
    let cells = Cells::new(ui, top).icon(Icon::Diamond, theme::BAD);
    cells.rest(&title, theme::body(), theme::STRONG);
    let actor = desk.bench.tuning.settings().actor_name(attempt.actor);
    Cells::new(ui, bottom.with_min_x(bottom.left() + 17.0))
        .right(&format!("frame {frame}"), theme::small(), theme::TEXT)
        .rest(&format!("{actor}, {}", attempt.label), theme::small(), theme::TEXT);
    response.on_hover_text(&finding.message).clicked()
}

fn detail(ui: &mut Ui, desk: &mut Desk, finding: &Finding) {
    let bench = desk.bench;
    ui.spacing_mut().item_spacing.y = 6.0;
    ui.label(RichText::new(format!("{} · {}", finding.symptom, finding.cause)).monospace().weak());
    ui.add(Label::new(&finding.message).wrap().selectable(true));
    ui.separator();
    if finding.fix.is_empty() {
        ui.weak("No setting was found that mends it.");
    }
    for (key, value) in &finding.fix {
        let entry = bench.tuning.entries().iter().find(|(known, _)| known == key);
        if let Some((_, entry)) = entry {
            let value = words::shown(entry.setting, value);
            ui.label(RichText::new(format!("Fix: {} {value}", entry.setting.label)).strong());
        }
        let assignment = format!("{key}={}", words::typed(value));
        ui.add(Label::new(RichText::new(assignment).monospace().weak()).selectable(true));
    }
    if !finding.fix.is_empty() {
        desk.button(ui, Command::TryFix(finding.fix.clone()));
    }
    let is_shown = bench.takes.as_ref().is_some_and(|t| t.recorded().attempt == finding.attempt);
    if is_shown && bench.ghost().is_some_and(|ghost| ghost.is_sound()) {
        let text = RichText::new("Your changes mend it.").color(theme::GOOD);
        marked(ui, Icon::Tick, theme::GOOD, Label::new(text));
    }
}
