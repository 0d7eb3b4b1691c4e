//! Every attempt, in order of time.

use super::icons::Icon;
use super::theme::{self, ROW};
use super::widgets::{self, Cells, Desk};
use crate::workbench::{Checking, Command};
use eframe::egui::Ui;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let bench = desk.bench;
    let Some(last) = bench.attempts.last() else {
        return widgets::empty(ui, "Nobody has attacked in this session.");
    };
    let frame_width = 7.0 * last.start_frame.to_string().len() as f32 + 10.0;
    let selected = bench.takes.as_ref().map(|takes| &takes.recorded().attempt);
    widgets::list(ui, widgets::filling(), (bench.attempts.len(), ROW), |ui, index| {
        let attempt = &bench.attempts[index];
        let (icon, color, verdict) = match bench.shown_findings().find(|f| f.attempt == *attempt) {
            Some(finding) => (Icon::Cross, theme::BAD, finding.symptom.replace('_', " ")),
            None if attempt.end_frame.is_none() => (Icon::Dot, theme::WEAK, "unfinished".into()),
            None if bench.checking() == Checking::Done => (Icon::Tick, theme::GOOD, String::new()),
            None => (Icon::Dot, theme::WEAK, String::new()),
        };
        let actor = bench.tuning.settings().actor_name(attempt.actor);
        let text = format!("{actor}, {}", attempt.label);
        let label = format!("Attempt at frame {}: {text}", attempt.start_frame);
        let response = widgets::row(ui, ROW, selected == Some(attempt), &label);
        Cells::new(ui, response.rect)
            .icon(icon, color)
            .column(frame_width, &attempt.start_frame.to_string(), theme::mono(), theme::WEAK)
            .right(&verdict, theme::small(), color)
            .rest(&text, theme::body(), theme::TEXT);
        if response.clicked() {
            desk.emit(Command::SelectAttempt(attempt.clone()));
        }
    });
}
