//! Learn: how the game's own moves work, from its traces.

use super::{Pane, Panel, Slot};
use crate::state::{EditCommand, FileCommand, LEARNING, Purpose, SearchCommand};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::{self, marked, ranges, theme};
use eframe::egui::{Button, CollapsingHeader, Grid, Label, RichText, Ui};
use footwork_analysis::{Learnt, Lesson};
use footwork_session::changes_between;
use footwork_sim::Settings;

pub(crate) const PANE: Pane =
    Pane::of::<LearnPanel>("Learn", Slot::Scene).when(|bench| bench.session().trace().is_some());

#[derive(Default)]
struct LearnPanel;

impl Panel for LearnPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        if bench.session().trace().is_none() {
            let text = "Learn works out how your game's attacks, jump and running work.\nOpen a trace from it to begin.";
            return widgets::empty(ui, text);
        }
        let learnt = bench.searches.learnt(&bench.proofs);
        ui.horizontal(|ui| {
            let button = Button::new("Learn the Moves");
            if !ranges::progress(ui, desk, LEARNING)
                && ui.add_enabled(bench.proofs.corpus().is_some(), button).clicked()
            {
                desk.emit(SearchCommand::Learn);
            }
            let Some(learnt) = learnt.filter(|it| it.lessons.iter().any(Lesson::is_learnt)) else {
                return;
            };
            if ui.button("Save as a Parameter File…").clicked() {
                desk.emit(FileCommand::Ask(Purpose::SaveLearnt));
            }
            if ui.button("Apply").on_hover_text("Use these values in this window").clicked() {
                let before = bench.session().settings();
                let mut after = Settings::clone(&before);
                learnt.apply(&mut after);
                desk.emit(EditCommand::TryFix(changes_between(&before, &after)));
            }
        });
        ui.separator();
        let Some(learnt) = learnt else {
            ui.weak("This reads every open trace, and says how each move works and what is still unknown.");
            return;
        };
        widgets::filling().show(ui, |ui| {
            let (known, refused): (Vec<_>, Vec<_>) =
                learnt.lessons.iter().partition(|it| it.is_learnt());
            for (index, lesson) in known.iter().enumerate() {
                let header =
                    CollapsingHeader::new(RichText::new(&lesson.title).strong()).id_salt(index);
                header.default_open(index < 3).show(ui, |ui| show_lesson(ui, learnt, lesson));
            }
            if !refused.is_empty() {
                CollapsingHeader::new("Not learnt").default_open(known.is_empty()).show(ui, |ui| {
                    for Lesson { title, evidence, .. } in refused {
                        ui.label(format!("{title}: {}", evidence.join(" ")));
                    }
                });
            }
        });
    }
}

fn show_lesson(ui: &mut Ui, learnt: &Learnt, lesson: &Lesson) {
    Grid::new("values").spacing([18.0, 2.0]).show(ui, |ui| {
        for (label, value) in learnt.values(lesson) {
            ui.weak(label);
            ui.label(value);
            ui.end_row();
        }
    });
    for line in &lesson.evidence {
        marked(ui, Icon::Tick, theme::good(), Label::new(line));
    }
    for line in &lesson.unknown {
        let text = format!("Unknown: {}", line.replace('`', ""));
        marked(ui, Icon::Diamond, theme::warning(), Label::new(text));
    }
}
