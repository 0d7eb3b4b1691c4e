//! Sweep: the outcome against one setting as a plot, or against two as a heat map.

mod chart;

use super::{Pane, Panel, Slot};
use crate::state::{
    EditCommand, Question, ROUND_TRIP, Request, SWEEPING, SearchCommand, Workbench,
};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::ranges::{self, Ranges};
use crate::ui::widgets::{self, marked, theme};
use eframe::egui::{Label, Ui};
use footwork_analysis::{Sweep, Vary, words};

pub(crate) const PANE: Pane =
    Pane::of::<SweepPanel>("Sweep", Slot::Scene).when(super::has_attempts);

/// One click sweeps the round trip from 0 to this, in milliseconds.
const LONGEST_ROUND_TRIP: f64 = 600.0;

#[derive(Default)]
struct SweepPanel {
    ranges: Ranges,
    only_selected: bool,
}

impl Panel for SweepPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let Some(corpus) = bench.proofs.corpus().filter(|corpus| !corpus.baselines.is_empty())
        else {
            return widgets::empty(ui, "There are no attempts to sweep yet.");
        };
        self.ranges.begin(bench, 1);
        self.ranges.rows(ui, bench);
        let selected = bench
            .what_if
            .runs
            .as_ref()
            .filter(|_| self.only_selected)
            .and_then(|runs| corpus.find(bench.session(), &runs.recorded().attempt));
        let question = Question::new(&bench.edits, &self.ranges.varied, selected);
        let missing = match (question.varied.len(), self.only_selected, selected) {
            (0, ..) => Some("Add a setting to see the outcome against it."),
            (_, true, None) => Some("No attempt is selected."),
            _ => None,
        };
        let answered =
            bench.searches.swept(&bench.proofs).is_some_and(|(asked, _)| *asked == question);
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
            let is_new = bench.searches.sweep_asked(&bench.proofs) != Some(&question);
            if is_new || !running && !answered && ui.button("Sweep again").clicked() {
                desk.emit(SearchCommand::Sweep(question.clone()));
            }
        });
        match (missing, bench.searches.swept(&bench.proofs)) {
            (Some(text), _) => widgets::empty(ui, text),
            (_, None) => {}
            (_, Some((_, Err(error)))) => {
                marked(ui, Icon::Cross, theme::bad(), Label::new(error));
            }
            (_, Some((_, Ok(sweep)))) => {
                // The last answer stays, dimmed, until the new one is in.
                ui.multiply_opacity(if answered { 1.0 } else { 0.5 });
                if let Some(text) = first_failure(sweep) {
                    ui.strong(text);
                }
                if let Some(cell) = chart::show(ui, bench, sweep) {
                    desk.emit(EditCommand::TryFix(sweep.changes(cell)));
                }
            }
        }
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        if *request != Request::SweepRoundTrip {
            return false;
        }
        self.ranges.begin_with(Vary { key: ROUND_TRIP.into(), low: 0.0, high: LONGEST_ROUND_TRIP });
        self.only_selected = true;
        true
    }
}

/// For a sweep of the round trip alone, where attempts start to fail.
fn first_failure(sweep: &Sweep) -> Option<String> {
    if !matches!(&sweep.axes[..], [(key, _)] if key == ROUND_TRIP) {
        return None;
    }
    let cells = sweep
        .cells
        .iter()
        .filter_map(|cell| Some((words::whole(cell.values[0]), cell.tally.as_ref().ok()?)));
    let cells: Vec<_> = cells.collect();
    let ((shortest, first), (longest, _)) = cells.first().zip(cells.last())?;
    let titled = |symptoms: Vec<&&str>| {
        symptoms.into_iter().map(|it| words::title(it)).collect::<Vec<_>>().join(", ")
    };
    if first.sound == 0 {
        let symptoms = titled(first.symptoms.keys().collect());
        return Some(format!("Fails even at a round trip of {shortest} ms: {symptoms}"));
    }
    let Some([(before, _), (at, tally)]) =
        cells.windows(2).find(|pair| pair[1].1.sound < first.sound)
    else {
        return Some(format!("Nothing starts to fail up to a round trip of {longest} ms"));
    };
    let more =
        tally.symptoms.iter().filter(|&(name, count)| Some(count) > first.symptoms.get(name));
    let symptoms = titled(more.map(|(name, _)| name).collect());
    Some(format!("Starts to fail between round trips of {before} and {at} ms: {symptoms}"))
}
