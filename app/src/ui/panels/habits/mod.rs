//! What the game does by design, each thing once with its evidence.

use super::{Pane, Panel, Slot};
use crate::state::{Checking, HabitCommand, Request, SessionHabit, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::{self, theme};
use eframe::egui::{Label, RichText, Ui, WidgetInfo, WidgetType};
use footwork_analysis::words::title;

pub(crate) const PANE: Pane = Pane::of::<HabitsPanel>("Habits", Slot::Findings).when(|bench| {
    !bench.findings.habits.is_empty() || !bench.session().intent().not_intended.is_empty()
});

#[derive(Default)]
struct HabitsPanel;

impl Panel for HabitsPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let reported = bench.session().intent().not_intended;
        if bench.findings.habits.is_empty() && reported.is_empty() {
            let text = match bench.findings.checking(&bench.jobs) {
                Checking::Running => "Checking…",
                _ => {
                    "No habits. What a game does by design, such as a respawn, is listed here and not among the findings."
                }
            };
            return widgets::empty(ui, text);
        }
        widgets::filling().show(ui, |ui| {
            for (index, SessionHabit { session, habit }) in bench.findings.habits.iter().enumerate()
            {
                let name = title(habit.kind);
                let place =
                    (bench.sessions.all.len() > 1).then(|| &bench.sessions.all[*session].name);
                ui.label(RichText::new(&name).color(theme::strong()));
                place
                    .into_iter()
                    .for_each(|place| drop(ui.label(RichText::new(place).small().weak())));
                ui.add(Label::new(RichText::new(habit.message.replace('`', "")).weak()).wrap());
                ui.horizontal(|ui| {
                    button(ui, desk, ("Show next", &name), HabitCommand::ShowNext(index));
                    button(ui, desk, ("Not intended", &name), HabitCommand::Report(index));
                });
                ui.separator();
            }
            for kind in reported {
                let name = title(&kind);
                ui.label(RichText::new(&name).color(theme::strong()));
                ui.add(
                    Label::new(
                        RichText::new("Marked as not intended, so it is among the findings.")
                            .weak(),
                    )
                    .wrap(),
                );
                button(ui, desk, ("Intended after all", &name), HabitCommand::Excuse(kind));
                ui.separator();
            }
        });
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        *request == Request::ShowHabits
    }

    fn count(&self, bench: &Workbench) -> usize {
        bench.findings.habits.len()
    }
}

fn button(ui: &mut Ui, desk: &mut Desk, (text, habit): (&str, &str), command: HabitCommand) {
    let button = ui.button(text);
    button
        .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{text}: {habit}")));
    desk.emit_all(button.clicked().then_some(command));
}
