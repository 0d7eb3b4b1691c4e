//! Tune: searches ranges for the values that mend the most attempts.

use super::icons::Icon;
use super::ranges::{self, Ranges};
use super::theme;
use super::widgets::{self, Cells, Desk, counted, marked};
use crate::workbench::{Command, TUNING};
use eframe::egui::{Button, Grid, Label, RichText, Ui};
use footwork_analysis::{Effect, Tuned, Verdict, words};

#[derive(Default)]
pub(super) struct TunePanel {
    ranges: Ranges,
}

impl TunePanel {
    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let Some(study) = bench.study().filter(|study| !study.cases.is_empty()) else {
            return widgets::empty(ui, "There are no attempts to tune on yet.");
        };
        self.ranges.begin(bench, 3);
        widgets::filling().show(ui, |ui| {
            self.ranges.rows(ui, bench);
            let question = bench.question(&self.ranges.varied, None);
            ui.horizontal(|ui| {
                self.ranges.add_button(ui, bench, "Add a setting");
                let text = format!("Tune on {}", counted(study.cases.len(), "attempt"));
                if !ranges::progress(ui, desk, TUNING)
                    && ui.add_enabled(!question.varied.is_empty(), Button::new(text)).clicked()
                {
                    desk.emit(Command::Tune(question.clone()));
                }
            });
            ui.separator();
            match bench.tuned() {
                None => widgets::empty(
                    ui,
                    "Tune searches these ranges for the values that mend the most attempts with the least change.",
                ),
                Some((_, Err(error))) => {
                    marked(ui, Icon::Cross, theme::BAD, Label::new(error));
                }
                Some((asked, Ok(tuned))) => {
                    if *asked != question {
                        let text = "The ranges or the other changes have been edited since this result.";
                        ui.label(RichText::new(text).small().color(theme::WARNING));
                    }
                    values(ui, desk, tuned);
                    figures(ui, desk, tuned);
                    still_broken(ui, desk, tuned);
                }
            }
        });
    }
}

fn headings(ui: &mut Ui, names: &[&str]) {
    for name in names {
        ui.label(RichText::new(*name).small().weak());
    }
    ui.end_row();
}

fn values(ui: &mut Ui, desk: &mut Desk, tuned: &Tuned) {
    Grid::new("values").spacing([18.0, 2.0]).show(ui, |ui| {
        headings(ui, &["Setting", "Before", "After"]);
        for value in &tuned.values {
            let [before, after] = value.shown();
            ui.label(&value.vary.key);
            ui.label(before);
            let color = if value.after.is_some() { theme::GHOST } else { theme::WEAK };
            ui.label(RichText::new(after).color(color));
            ui.end_row();
        }
    });
    let changes = tuned.values.iter().any(|value| value.after.is_some());
    let apply = Button::new("Apply as the what-if").fill(theme::SELECTED);
    if ui.add_enabled(changes, apply).clicked() {
        let unset = tuned.values.iter().filter(|v| !tuned.changes.contains_key(&v.vary.key));
        desk.commands.extend(unset.map(|value| Command::Reset(value.vary.key.clone())));
        desk.emit(Command::TryFix(tuned.changes.clone()));
    }
    ui.add_space(4.0);
}

fn figures(ui: &mut Ui, desk: &mut Desk, tuned: &Tuned) {
    Grid::new("figures").spacing([18.0, 2.0]).show(ui, |ui| {
        headings(ui, &["", "Sound before", "Sound after", ""]);
        for (name, proof) in tuned.parts() {
            let [before, after] = proof.tallies();
            ui.label(name);
            ui.label(format!("{} of {}", before.sound, before.attempts));
            let color = if after.sound == after.attempts { theme::GOOD } else { theme::WARNING };
            ui.label(RichText::new(format!("{} of {}", after.sound, after.attempts)).color(color));
            ui.label(RichText::new(proof.to_string()).weak());
            ui.end_row();
        }
    });
    for hidden in &tuned.hidden {
        let text = RichText::new(hidden.to_string().replace('`', "")).color(theme::WARNING);
        let label = Label::new(text).sense(eframe::egui::Sense::click());
        let response = marked(ui, Icon::Diamond, theme::WARNING, label);
        if let Some(key) = &hidden.by
            && response.on_hover_text("Show it in Parameters").clicked()
        {
            desk.emit(Command::Reveal(key.clone()));
        }
    }
}

fn still_broken(ui: &mut Ui, desk: &mut Desk, tuned: &Tuned) {
    let (bench, count) = (desk.bench, tuned.still_broken().count());
    let Some(study) = bench.study().filter(|_| count > 0) else { return };
    ui.add_space(4.0);
    ui.label(RichText::new(format!("Still broken: {}", counted(count, "attempt"))).strong());
    ui.spacing_mut().item_spacing.y = 0.0;
    for (row, held_back) in tuned.still_broken() {
        let Verdict::Faulty { symptom, message, .. } = &row.after.verdict else { continue };
        let trial = &study.cases[row.case].0;
        let session = bench.index_of(trial.session()).map_or("", |i| &bench.sessions[i].name);
        let place = format!("{session}, frame {}", trial.attempt().start_frame);
        let response = widgets::row(ui, theme::ROW, false, &format!("Still broken: {place}"));
        if ui.is_rect_visible(response.rect) {
            let notes = [(held_back, "held back"), (row.effect() == Effect::Breaks, "was sound")];
            let notes: Vec<_> = notes.iter().filter_map(|&(is, note)| is.then_some(note)).collect();
            Cells::new(ui, response.rect)
                .icon(Icon::Cross, theme::BAD)
                .column(160.0, &place, theme::small(), theme::WEAK)
                .column(120.0, &words::title(symptom), theme::body(), theme::TEXT)
                .right(&notes.join(", "), theme::small(), theme::WARNING)
                .rest(message, theme::small(), theme::WEAK);
        }
        if response.on_hover_text(message).clicked() {
            desk.emit(Command::ShowCase(row.case));
        }
    }
}
