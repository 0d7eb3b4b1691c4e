//! The chain of decisions behind the selected attempt or, outside one, what the actor is doing.

use super::{Pane, Panel, Slot};
use crate::state::{
    Command, EditCommand, JobCommand, PlaybackCommand, SelectCommand, Workbench, plays_in,
};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::{self, marked, theme};
use eframe::egui::{Align, Color32, CursorIcon, Frame, Label, Layout, Margin, RichText, Sense, Ui};
use footwork_analysis::explain_unit;
use footwork_analysis::overview::explain_movement;
use footwork_analysis::{Attempt, AttemptKind, Evidence, Run, Tone, WhyLine, WhyPart};

pub(crate) const PANE: Pane = Pane::of::<WhyPanel>("Why", Slot::Why);

#[derive(Default)]
struct WhyPanel;

impl Panel for WhyPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let unit = bench.selection.unit.and_then(|unit| {
            let (session, cursor) = (bench.session(), bench.playback.steady_frame());
            explain_unit(&*session.frame(cursor).ok()?, &session.model_at(cursor).settings, unit)
        });
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = 15.0;
        if is_plain_movement(bench) {
            return widgets::filling().show(ui, |ui| movement(ui, bench)).inner;
        }
        let Some(runs) = &bench.what_if.runs else {
            unit.iter().for_each(|unit| part(ui, desk, unit));
            return without_runs(ui, desk);
        };
        let why = runs.recorded().why(bench.playback.steady_frame());
        // Each question starts at the top, where its answer is.
        let asked = bench.selection.asked_about(&bench.what_if);
        let (mut area, id) = (widgets::filling(), ui.id().with("asked"));
        if ui.data(|data| data.get_temp(id)) != Some(asked) {
            ui.data_mut(|data| data.insert_temp(id, asked));
            area = area.vertical_scroll_offset(0.0);
        }
        area.show(ui, |ui| {
            if let Some(unit) = &unit {
                part(ui, desk, unit);
                ui.add_space(6.0);
            }
            title(ui, &why.title, |ui| {
                outcome(ui, "Recorded", theme::text(), runs.recorded());
                if let Some(ghost) = bench.ghost() {
                    outcome(ui, "What-if", theme::ghost(), ghost);
                }
            });
            replay_check(ui, desk, runs.recorded());
            let answer = asked.and_then(|actor| runs.recorded().why_not(Some(actor)));
            // Until it is over, a window may yet steer it.
            let is_over = runs.recorded().attempt.end_frame.is_some();
            let unsteered = runs.recorded().why_not(None).filter(|_| is_over);
            for (why_not, closable) in [(answer, true), (unsteered, false)] {
                let Some(why_not) = why_not else { continue };
                ui.add_space(4.0);
                let frame = Frame::NONE.stroke((1.0, theme::selected())).corner_radius(4);
                frame.inner_margin(Margin { left: 7, right: 2, top: 0, bottom: 5 }).show(
                    ui,
                    |ui| {
                        part(ui, desk, &why_not);
                        if closable && ui.link(RichText::new("Close").small()).clicked() {
                            desk.emit(SelectCommand::AskWhyNot(None));
                        }
                    },
                );
            }
            why.parts.iter().for_each(|each| part(ui, desk, each));
            if runs.recorded().attempt.kind == AttemptKind::Movement {
                ui.add_space(6.0);
                movement(ui, bench);
            }
        });
    }
}

/// In a scenario, the last attempt is explained until the next begins.
fn is_plain_movement(bench: &Workbench) -> bool {
    let is_traced = bench.session().trace().is_some();
    let is_beside = |attempt: &Attempt| {
        let found = bench.selected_finding();
        let is_elsewhere = !plays_in(attempt, bench.playback.steady_frame())
            && found.is_none_or(|it| it.attempt != *attempt);
        let is_other = found.is_some_and(|it| {
            it.attempt.kind == AttemptKind::Movement
                && it.attempt != *attempt
                && it.frame == bench.playback.steady_frame()
        });
        is_traced && attempt.kind != AttemptKind::Movement && (is_elsewhere || is_other)
    };
    bench.selection.actor < bench.edits.settings().actors.len()
        && !bench.playback.is_skimming()
        && bench.attempt_under_cursor().is_none_or(is_beside)
}

fn movement(ui: &mut Ui, bench: &Workbench) {
    let (overview, frame) = (&bench.survey.overview, bench.playback.steady_frame());
    let why = explain_movement(bench.session(), overview, bench.selection.actor, frame);
    title(ui, &why.title, |_| ());
    for part in why.parts {
        ui.add_space(4.0);
        ui.label(RichText::new(part.heading).strong());
        for line in part.lines {
            let (icon, mark_color, color) = look(line.tone);
            marked(ui, icon, mark_color, Label::new(RichText::new(line.text).color(color)));
        }
    }
}

fn title(ui: &mut Ui, text: &str, below: impl FnOnce(&mut Ui)) {
    let frame = Frame::NONE.fill(theme::raised()).corner_radius(4);
    frame.inner_margin(Margin::symmetric(8, 5)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(text).strong());
        below(ui);
    });
}

/// Whether the game itself replays the attempt, once that is known.
fn replay_check(ui: &mut Ui, desk: &mut Desk, recorded: &Run) {
    let baseline = desk.bench.proofs.baseline_of(desk.bench.session(), &recorded.attempt);
    let Some(check) = baseline.and_then(|it| it.replay.clone()) else { return };
    let (tone, text) = match check.matches {
        true => (Tone::Good, check.message),
        false => (Tone::Bad, format!("{}, so no what-if is offered", check.message)),
    };
    let lines = vec![WhyLine { text, tone, key: None, actor: None, evidence: None }];
    let frame = check.frame.unwrap_or(recorded.attempt.start_frame);
    part(ui, desk, &WhyPart { heading: "Replayed by the game".into(), frame, lines });
}

fn without_runs(ui: &mut Ui, desk: &mut Desk) {
    let bench = desk.bench;
    if bench.playback.is_skimming() {
        widgets::empty(ui, "The attempt is read where the cursor rests.");
    } else if bench.attempt_under_cursor().is_none() {
        let name = bench.edits.settings().actor_name(bench.selection.actor);
        widgets::empty(ui, &format!("{name} has had no order.\nSelect a finding or a unit."));
    } else if bench.is_driving() {
        widgets::empty(ui, "Pause to see how the order is going.");
    } else if bench.proofs.is_proving(&bench.jobs) {
        widgets::empty(ui, "Reading the order…");
    } else {
        widgets::empty(ui, "The attempt has not been read.");
        ui.vertical_centered(|ui| desk.button(ui, JobCommand::Resume));
    }
}

fn outcome(ui: &mut Ui, name: &str, color: Color32, run: &Run) {
    let summary = run.outcome().summary();
    let (tone, result) = match (run.attempt.end_frame, run.is_sound()) {
        (None, _) if run.order.is_some() || run.attempt.kind == AttemptKind::Stride => {
            (Tone::Plain, format!("{summary}; not over yet"))
        }
        (None, _) => (Tone::Plain, "not over yet".into()),
        (_, true) => (Tone::Good, format!("{summary}; sound")),
        (_, false) => (Tone::Bad, format!("{summary}; not sound")),
    };
    let caveat = if run.approximate { " (approximate)" } else { "" };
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
                desk.emit(PlaybackCommand::Seek(part.frame));
            }
        });
    });
    part.lines.iter().for_each(|each| line(ui, desk, each));
}

fn line(ui: &mut Ui, desk: &mut Desk, line: &WhyLine) {
    let (icon, mark_color, color) = look(line.tone);
    let reveal = |key: &String| {
        (format!("Show {key} in Parameters"), Command::from(EditCommand::Reveal(key.clone())))
    };
    let ask = |actor| {
        ("Why it was or was not chosen".into(), SelectCommand::AskWhyNot(Some(actor)).into())
    };
    let action = line.actor.map(ask).or(line.key.as_ref().map(reveal));
    let sense = if action.is_some() { Sense::click() } else { Sense::hover() };
    let label = Label::new(RichText::new(&line.text).color(color)).sense(sense);
    let response = match line.evidence {
        None => marked(ui, icon, mark_color, label),
        Some(evidence) => {
            let (word, color) = match evidence {
                Evidence::Observed => ("observed", theme::text()),
                Evidence::Inferred => ("inferred", theme::model()),
            };
            let row = ui.horizontal_top(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                    ui.add_space(6.0);
                    ui.label(RichText::new(word).small().color(color));
                    ui.vertical(|ui| marked(ui, icon, mark_color, label)).inner
                })
            });
            row.inner.inner
        }
    };
    let Some((hint, command)) = action else { return };
    if response.hovered() {
        ui.painter().hline(response.rect.x_range(), response.rect.bottom(), (1.0, color));
    }
    let response = response.on_hover_cursor(CursorIcon::PointingHand);
    if response.on_hover_text(hint).clicked() {
        desk.emit(command);
    }
}

/// The mark, its colour and the text's.
fn look(tone: Tone) -> (Icon, Color32, Color32) {
    match tone {
        Tone::Plain => (Icon::Dot, theme::weak(), theme::text()),
        Tone::Chosen => (Icon::Pointer, theme::accent(), theme::accent()),
        Tone::Passed => (Icon::Dash, theme::weak(), theme::weak()),
        Tone::Good => (Icon::Tick, theme::good(), theme::good()),
        Tone::Bad => (Icon::Cross, theme::bad(), theme::bad()),
    }
}
