//! Sweep: the outcome against one setting as a plot, or against two as a heat map.

mod chart;

use super::icons::Icon;
use super::ranges::{self, Ranges};
use super::theme;
use super::widgets::{self, Desk, marked};
use crate::workbench::{Command, SWEEPING};
use eframe::egui::{Label, Ui};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct SweepPanel {
    ranges: Ranges,
    only_selected: bool,
}

impl SweepPanel {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let Some(study) = bench.study().filter(|study| !study.cases.is_empty()) else {
            return widgets::empty(ui, "There are no attempts to sweep yet.");
        };
        self.ranges.begin(bench, 1);
        self.ranges.rows(ui, bench);
        let selected = bench.takes.as_ref().filter(|_| self.only_selected).and_then(|takes| {
            study.cases.iter().position(|(trial, _)| {
                Arc::ptr_eq(trial.session(), &bench.session)
                    && *trial.attempt() == takes.recorded().attempt
            })
        });
        let question = bench.question(&self.ranges.varied, selected);
        let missing = match (question.varied.len(), self.only_selected, selected) {
            (0, ..) => Some("Add a setting to see the outcome against it."),
            (_, true, None) => Some("No attempt is selected."),
            _ => None,
        };
        let answered = bench.swept().is_some_and(|(asked, _)| *asked == question);
        ui.horizontal(|ui| {
            if let Some(text) = ["Add a setting", "Add a second setting"].get(question.varied.len())
            {
                self.ranges.add_button(ui, bench, text);
            }
            ui.selectable_value(&mut self.only_selected, false, "All attempts");
            ui.selectable_value(&mut self.only_selected, true, "Selected attempt");
            let running = ranges::progress(ui, desk, SWEEPING);
            if missing.is_some() {
                return;
            }
            let is_new = bench.sweep_asked() != Some(&question);
            if is_new || !running && !answered && ui.button("Sweep again").clicked() {
                desk.emit(Command::Sweep(question.clone()));
            }
        });
        match (missing, bench.swept()) {
            (Some(text), _) => widgets::empty(ui, text),
            (_, None) => {}
            (_, Some((_, Err(error)))) => {
                marked(ui, Icon::Cross, theme::BAD, Label::new(error));
            }
            (_, Some((_, Ok(sweep)))) => {
                // The last answer stays, dimmed, until the new one is in.
                ui.multiply_opacity(if answered { 1.0 } else { 0.5 });
                if let Some(cell) = chart::show(ui, bench, sweep) {
                    desk.emit(Command::TryFix(sweep.changes(cell)));
                }
            }
        }
    }
}
