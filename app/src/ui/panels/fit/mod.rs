//! Fit: searches ranges for the values with which the model best reproduces a game.

use super::{Pane, Panel, Slot};
use crate::state::{FITTING, SearchCommand};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::ranges::{self, Ranges};
use crate::ui::widgets::{self, marked, theme};
use eframe::egui::{Grid, Label, RichText, Ui};
use footwork_analysis::words::{self, counted};
use footwork_analysis::{Fitted, FittedValue};

pub(crate) const PANE: Pane = Pane::of::<FitPanel>("Fit", Slot::Scene)
    .when(|bench| bench.session().trace().is_some() && super::has_attempts(bench));

/// What most often differs between a game and the defaults.
const LIKELY: [&str; 2] = ["stop_distance", "max_approach_speed"];

#[derive(Default)]
struct FitPanel {
    ranges: Ranges,
}

impl Panel for FitPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        if bench.session().trace().is_none() {
            let text = "Fit finds the settings with which the model best reproduces your game.\nOpen a trace from it to begin.";
            return widgets::empty(ui, text);
        }
        let Some(corpus) = bench.proofs.corpus().filter(|corpus| !corpus.baselines.is_empty())
        else {
            return widgets::empty(
                ui,
                "There are no attacks to fit on yet: they need `attack` events.",
            );
        };
        if let Some(first) = corpus.baselines[0].kept() {
            self.ranges.begin_with_style(bench, first.recorded(), &LIKELY);
        }
        widgets::filling().show(ui, |ui| {
            let text = format!("Fit on {}", counted(corpus.baselines.len(), "attack"));
            let question = self.ranges.ask(ui, desk, (FITTING, &text), SearchCommand::Fit);
            let hint = "Fit searches these ranges for the values with which the model best reproduces the game.";
            if let Some(fitted) = ranges::answer(ui, bench.searches.fitted(&bench.proofs), &question, hint) {
                let values: Vec<_> = fitted.values.iter().map(|each| &each.value).collect();
                ranges::values(ui, desk, &values, &fitted.changes);
                figures(ui, fitted);
            }
        });
    }
}

fn figures(ui: &mut Ui, fitted: &Fitted) {
    Grid::new("errors").spacing([18.0, 2.0]).show(ui, |ui| {
        ranges::headings(ui, &["Model error", "Mean", "Largest", "Over the limit"]);
        for (name, error) in [("Before", fitted.before), ("After", fitted.after)] {
            ui.label(name);
            for cm in [error.mean, error.largest] {
                ui.label(format!("{} cm", words::rounded(cm, 1)));
            }
            ui.label(format!("{} of {}", error.over_limit, fitted.attempts));
            ui.end_row();
        }
    });
    ui.add_space(4.0);
    let (icon, color) = match fitted.after.over_limit {
        0 => (Icon::Tick, theme::good()),
        _ => (Icon::Cross, theme::bad()),
    };
    marked(ui, icon, color, Label::new(RichText::new(fitted.verdict()).color(color)));
    let left_out = (fitted.left_out > 0).then(|| {
        format!("Left out: {} whose move the settings lack", counted(fitted.left_out, "attack"))
    });
    for note in fitted.values.iter().filter_map(FittedValue::doubt).chain(left_out) {
        let text = RichText::new(note.replace('`', "")).color(theme::warning());
        marked(ui, Icon::Diamond, theme::warning(), Label::new(text));
    }
    ui.add_space(4.0);
    ui.weak("To make these values the base for fixes and Tune: apply them, export the changes as fitted.toml, and import the trace again with that as its last --params.");
    let command = "footwork import TRACE --params fitted.toml -o fitted.mcap";
    ui.add(Label::new(RichText::new(command).monospace().weak()).selectable(true));
}
