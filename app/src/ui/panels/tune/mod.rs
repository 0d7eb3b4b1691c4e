//! Tune: searches ranges for the values that mend the most attempts.

use super::{Pane, Panel, Slot};
use crate::state::{EditCommand, SearchCommand, SelectCommand, TUNING};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::ranges::{self, Ranges};
use crate::ui::widgets::{self, Cells, marked, theme};
use eframe::egui::{Grid, Label, RichText, Ui};
use footwork_analysis::words::{self, counted};
use footwork_analysis::{Effect, Tuned, Verdict};

pub(crate) const PANE: Pane = Pane::of::<TunePanel>("Tune", Slot::Scene).when(super::has_attempts);

#[derive(Default)]
struct TunePanel {
    ranges: Ranges,
}

impl Panel for TunePanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let Some(corpus) = bench.proofs.corpus().filter(|corpus| !corpus.baselines.is_empty())
        else {
            return widgets::empty(ui, "There are no attempts to tune on yet.");
        };
        self.ranges.begin(bench, 3);
        widgets::filling().show(ui, |ui| {
            let text = format!("Tune on {}", counted(corpus.baselines.len(), "attempt"));
            let question = self.ranges.ask(ui, desk, (TUNING, &text), SearchCommand::Tune);
            let hint = "Tune searches these ranges for the values that mend the most attempts with the least change.";
            if let Some(tuned) = ranges::answer(ui, bench.searches.tuned(&bench.proofs), &question, hint) {
                ranges::values(ui, desk, &Vec::from_iter(&tuned.values), &tuned.changes);
                figures(ui, desk, tuned);
                still_broken(ui, desk, tuned);
            }
        });
    }
}

fn figures(ui: &mut Ui, desk: &mut Desk, tuned: &Tuned) {
    Grid::new("figures").spacing([18.0, 2.0]).show(ui, |ui| {
        ranges::headings(ui, &["", "Sound before", "Sound after", ""]);
        for (name, proof) in tuned.parts() {
            let [before, after] = proof.tallies();
            ui.label(name);
            ui.label(format!("{} of {}", before.sound, before.attempts));
            let color =
                if after.sound == after.attempts { theme::good() } else { theme::warning() };
            ui.label(RichText::new(format!("{} of {}", after.sound, after.attempts)).color(color));
            ui.label(RichText::new(proof.to_string()).weak());
            ui.end_row();
        }
    });
    if let Some(left_out) = tuned.left_out() {
        let text = RichText::new(left_out.replace("`fit`", "Fit")).color(theme::warning());
        marked(ui, Icon::Diamond, theme::warning(), Label::new(text));
    }
    for hidden in &tuned.hidden {
        let text = RichText::new(hidden.to_string().replace('`', "")).color(theme::warning());
        let label = Label::new(text).sense(eframe::egui::Sense::click());
        let response = marked(ui, Icon::Diamond, theme::warning(), label);
        if let Some(key) = &hidden.by
            && response.on_hover_text("Show it in Parameters").clicked()
        {
            desk.emit(EditCommand::Reveal(key.clone()));
        }
    }
}

fn still_broken(ui: &mut Ui, desk: &mut Desk, tuned: &Tuned) {
    let (bench, count) = (desk.bench, tuned.still_broken().count());
    let Some(corpus) = bench.proofs.corpus().filter(|_| count > 0) else { return };
    ui.add_space(4.0);
    ui.label(RichText::new(format!("Still broken: {}", counted(count, "attempt"))).strong());
    ui.spacing_mut().item_spacing.y = 0.0;
    for (row, held_back) in tuned.still_broken() {
        let Verdict::Faulty { symptom, message, .. } = &row.after.verdict else { continue };
        let baseline = &corpus.baselines[row.baseline];
        let session = bench.sessions.name_of(baseline.session());
        let place = format!("{session}, frame {}", baseline.attempt().start_frame);
        let response = widgets::row(ui, theme::ROW, false, &format!("Still broken: {place}"));
        if ui.is_rect_visible(response.rect) {
            let notes = [(held_back, "held back"), (row.effect() == Effect::Breaks, "was sound")];
            let notes: Vec<_> = notes.iter().filter_map(|&(is, note)| is.then_some(note)).collect();
            Cells::new(ui, response.rect)
                .icon(Icon::Cross, theme::bad())
                .column(160.0, &place, theme::small(), theme::weak())
                .column(120.0, &words::title(symptom), theme::body(), theme::text())
                .right(&notes.join(", "), theme::small(), theme::warning())
                .rest(message, theme::small(), theme::weak());
        }
        if response.on_hover_text(message).clicked() {
            desk.emit(SelectCommand::ShowBaseline(row.baseline));
        }
    }
}
