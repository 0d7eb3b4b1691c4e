//! Every attempt, in order of time.

use super::{Pane, Panel, Slot};
use crate::state::{Checking, SelectCommand, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::theme::{self, ROW};
use crate::ui::widgets::{self, Cells};
use eframe::egui::Ui;
use footwork_analysis::words;

pub(crate) const PANE: Pane =
    Pane::of::<AttemptsPanel>("Attempts", Slot::Lists).when(super::has_attempts);

#[derive(Default)]
struct AttemptsPanel;

impl Panel for AttemptsPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let Some(last) = bench.sessions.attempts.last() else {
            return widgets::empty(
                ui,
                "Nobody has attacked, jumped or taken a step in this session.",
            );
        };
        let frame_width = 7.0 * last.start_frame.to_string().len() as f32 + 10.0;
        let selected = bench.what_if.attempt();
        widgets::list(ui, widgets::filling(), (bench.sessions.attempts.len(), ROW), |ui, index| {
            let attempt = &bench.sessions.attempts[index];
            let (icon, color, verdict) = match bench
                .findings
                .first_of(bench.sessions.shown, attempt)
                .map(|rank| &bench.findings.all[rank])
            {
                Some(finding) => (Icon::Cross, theme::bad(), finding.symptom.replace('_', " ")),
                None if attempt.end_frame.is_none() => {
                    (Icon::Dot, theme::weak(), "unfinished".into())
                }
                None if bench.findings.checking(&bench.jobs) == Checking::Done => {
                    (Icon::Tick, theme::good(), String::new())
                }
                None => (Icon::Dot, theme::weak(), String::new()),
            };
            let actor = bench.edits.settings().actor_name(attempt.actor);
            let text = format!("{actor}, {}", attempt.label);
            let label = format!("Attempt at frame {}: {text}", attempt.start_frame);
            let response = widgets::row(ui, ROW, selected == Some(attempt), &label);
            let baseline = bench.proofs.baseline_of(bench.session(), attempt);
            let order = baseline.and_then(|baseline| baseline.score.outcome.order());
            let verdict =
                order.filter(|_| verdict.is_empty()).map_or(verdict, |order| order.tally(None));
            let stride = baseline.and_then(|baseline| baseline.score.outcome.stride());
            let verdict = stride
                .filter(|_| verdict.is_empty())
                .map_or(verdict, |stride| words::counted(stride.steps, "step"));
            // With the game there, the model's error is beside the point.
            let modelled = baseline.filter(|baseline| baseline.replay.is_none());
            let error = modelled.and_then(|baseline| baseline.model_error).map(words::cm);
            let is_trusted =
                baseline.is_some_and(|baseline| baseline.is_trusted(baseline.settings()));
            let mut cells = Cells::new(ui, response.rect);
            if let Some(error) = &error {
                let color = if is_trusted { theme::model() } else { theme::warning() };
                cells = cells.right(&format!("±{error}"), theme::small(), color);
            }
            cells
                .icon(icon, color)
                .column(frame_width, &attempt.start_frame.to_string(), theme::mono(), theme::weak())
                .right(&verdict, theme::small(), color)
                .rest(&text, theme::body(), theme::text());
            let response = match error {
                Some(error) => response.on_hover_text(format!("Model error: {error}")),
                None => response,
            };
            if response.clicked() {
                desk.emit(SelectCommand::Attempt(attempt.clone()));
            }
        });
    }

    fn count(&self, bench: &Workbench) -> usize {
        bench.sessions.attempts.len()
    }
}
