//! The chain of decisions behind the selected attempt.

use super::icons::Icon;
use super::theme;
use super::widgets::{self, Desk, marked};
use crate::workbench::Command;
use eframe::egui::{Align, Color32, CursorIcon, Frame, Label, Layout, Margin, RichText, Sense, Ui};
use footwork_analysis::{Outcome, Take, Tone, WhyLine, WhyPart, words};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let bench = desk.bench;
    let Some(takes) = &bench.takes else {
        let name = bench.tuning.settings().actor_name(bench.selection.actor);
        let text = format!("{name} has attempted nothing.\nSelect a finding or an attempt.");
        return widgets::empty(ui, &text);
    };
    let why = takes.recorded().why(bench.playback.cursor);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 15.0;
    widgets::filling().show(ui, |ui| {
        Frame::NONE
            .fill(theme::RAISED)
            .corner_radius(4)
            .inner_margin(Margin::symmetric(8, 5))
            .show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.label(RichText::new(&why.title).strong());
                outcome(ui, "Recorded", theme::TEXT, takes.recorded());
                if let Some(ghost) = bench.ghost() {
                    outcome(ui, "What-if", theme::GHOST, ghost);
                }
            });
        why.parts.iter().for_each(|each| part(ui, desk, each));
    });
}

fn outcome(ui: &mut Ui, name: &str, color: Color32, take: &Take) {
    let Outcome::Attack(outcome) = take.outcome();
    let gap = outcome.swing.and_then(|swing| swing.gap);
    let gap = gap.map_or(String::new(), |gap| format!(" at a gap of {}", words::cm(gap)));
    let (tone, result) = match (take.attempt.end_frame, take.is_sound()) {
        (None, _) => (Tone::Plain, "not over yet".into()),
        (_, true) => (Tone::Good, format!("{}{gap}; sound", outcome.verdict())),
        (_, false) => (Tone::Bad, format!("{}{gap}; not sound", outcome.verdict())),
    };
    let caveat = if take.approximate { " (approximate)" } else { "" };
    let (icon, mark_color, _) = look(tone);
    let text = RichText::new(format!("{name}: {result}{caveat}")).color(color);
    marked(ui, icon, mark_color, Label::new(text));
}

fn part(ui: &mut Ui, desk: &mut Desk, part: &WhyPart) {
    ui.add_space(4.0);
    ui.horizontal_top(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            ui.add_space(6.0);
            let link = ui.link(RichText::new(format!("frame {}", part.frame)).small());
            let heading = Label::new(RichText::new(&part.heading).strong()).sense(Sense::click());
            let heading = ui.vertical(|ui| ui.add(heading.wrap())).inner;
            if link.clicked() || heading.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                desk.emit(Command::Seek(part.frame));
            }
        });
    });
    part.lines.iter().for_each(|each| line(ui, desk, each));
}

fn line(ui: &mut Ui, desk: &mut Desk, line: &WhyLine) {
    let (icon, mark_color, color) = look(line.tone);
    let sense = if line.key.is_some() { Sense::click() } else { Sense::hover() };
    let label = Label::new(RichText::new(&line.text).color(color)).sense(sense);
    let response = marked(ui, icon, mark_color, label);
    let Some(key) = &line.key else { return };
    if response.hovered() {
        ui.painter().hline(response.rect.x_range(), response.rect.bottom(), (1.0, color));
    }
    let response = response.on_hover_cursor(CursorIcon::PointingHand);
    if response.on_hover_text(format!("Show {key} in Parameters")).clicked() {
        desk.emit(Command::Reveal(key.clone()));
    }
}

/// The mark, its colour and the text's.
fn look(tone: Tone) -> (Icon, Color32, Color32) {
    match tone {
        Tone::Plain => (Icon::Dot, theme::WEAK, theme::TEXT),
        Tone::Chosen => (Icon::Pointer, theme::ACCENT, theme::ACCENT),
        Tone::Passed => (Icon::Dash, theme::WEAK, theme::WEAK),
        Tone::Good => (Icon::Tick, theme::GOOD, theme::GOOD),
        Tone::Bad => (Icon::Cross, theme::BAD, theme::BAD),
    }
}
