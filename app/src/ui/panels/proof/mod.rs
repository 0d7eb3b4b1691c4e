//! What the changes do to every attempt of the open sessions, before and after.

use super::{Pane, Panel, Slot};
use crate::state::{JobCommand, Request, SelectCommand, WindowCommand, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::{self, Cells, theme};
use eframe::egui::{Align2, Color32, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_extras::{Column, TableBuilder};
use footwork_analysis::{Corpus, Effect, Proof, ProofRow, Score, Verdict, words};
use std::cmp::Ordering;
use std::sync::Arc;

pub(crate) const PANE: Pane =
    Pane::of::<ProofPanel>("Proof", Slot::Plots).when(super::has_attempts);

const ROW: f32 = 20.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Field {
    #[default]
    Effect,
    Session,
    Frame,
    Actor,
    Move,
    GapBefore,
    Before,
    GapAfter,
    After,
}

/// Each with its heading, and its share of the width.
const FIELDS: [(Field, &str, f32); 9] = [
    (Field::Effect, "Effect", 0.13),
    (Field::Session, "Session", 0.11),
    (Field::Frame, "Frame", 0.075),
    (Field::Actor, "Actor", 0.08),
    (Field::Move, "Move", 0.115),
    (Field::GapBefore, "Gap before", 0.115),
    (Field::Before, "Before", 0.13),
    (Field::GapAfter, "Gap after", 0.115),
    (Field::After, "After", 0.13),
];

#[derive(Default)]
struct ProofPanel {
    by: Field,
    reversed: bool,
    /// How the rows were sorted when the table last scrolled to its top.
    scrolled: (Field, bool),
    /// The order of a proof's rows.
    sorted: Option<(Arc<Proof>, Vec<usize>)>,
}

/// What one field of one row shows, and the number that it sorts by before its text.
struct Cell {
    text: String,
    number: f64,
    color: Color32,
}

impl Cell {
    fn order(&self, other: &Self) -> Ordering {
        self.number.total_cmp(&other.number).then_with(|| self.text.cmp(&other.text))
    }
}

fn look(effect: Effect) -> (Icon, Color32, &'static str) {
    match effect {
        Effect::Breaks => (Icon::Cross, theme::bad(), "breaks"),
        Effect::Fixes => (Icon::Tick, theme::good(), "fixes"),
        Effect::LeavesBroken => (Icon::Diamond, theme::warning(), "still broken"),
        Effect::LeavesSound => (Icon::Dash, theme::weak(), "still sound"),
        Effect::Unknown => (Icon::Dash, theme::weak(), "cannot tell"),
    }
}

fn cell(bench: &Workbench, corpus: &Corpus, row: &ProofRow, field: Field) -> Cell {
    let baseline = &corpus.baselines[row.baseline];
    let attempt = baseline.attempt();
    let plain = |text: &str, number| Cell { text: text.into(), number, color: theme::text() };
    let gap = |Score { outcome, .. }: &Score| match outcome.measure() {
        None => outcome.order().map_or(plain("–", f64::INFINITY), |order| {
            plain(&format!("{} s", words::rounded(order.seconds, 1)), order.seconds)
        }),
        Some((_, gap)) if outcome.attack().is_some() => plain(&words::cm(gap), gap),
        Some((name, slide)) if outcome.stride().is_some() => {
            plain(&format!("{name} {} cm", words::rounded(slide, 1)), slide)
        }
        Some((name, length)) => plain(&format!("{name} {}", words::cm(length)), length),
    };
    let verdict = |Score { outcome, verdict, .. }: &Score| match verdict {
        Verdict::Sound => plain(outcome.verdict(), 1.0),
        Verdict::Faulty { symptom, .. } => {
            Cell { color: theme::bad(), ..plain(&symptom.replace('_', " "), 0.0) }
        }
    };
    match field {
        Field::Effect => {
            let (_, color, text) = look(row.effect());
            Cell { color, ..plain(text, f64::from(row.effect() as u8)) }
        }
        Field::Session => plain(bench.sessions.name_of(baseline.session()), 0.0),
        Field::Frame => plain(&attempt.start_frame.to_string(), attempt.start_frame as f64),
        Field::Actor => plain(baseline.who(), 0.0),
        Field::Move => plain(&attempt.label, 0.0),
        Field::GapBefore => gap(&row.before),
        Field::Before => verdict(&row.before),
        Field::GapAfter => gap(&row.after),
        Field::After => verdict(&row.after),
    }
}

/// "fixes 14, breaks 2, leaves 85", for the status line. It is dim while it is of earlier changes.
pub(crate) fn summary(ui: &mut Ui, desk: &mut Desk) {
    let bench = desk.bench;
    let proved = bench.proofs.proved();
    let is_current = proved.is_some_and(|proved| proved.changes == *bench.edits.changes());
    let (text, color) = match proved.map(|proved| &proved.proof) {
        _ if !is_current && !bench.proofs.is_proving(&bench.jobs) => {
            ("not proved".into(), theme::warning())
        }
        None => ("proving…".into(), theme::weak()),
        Some(Err(_)) => ("a session refuses the changes".into(), theme::bad()),
        Some(Ok(proof)) if !is_current => (proof.to_string(), theme::weak()),
        Some(Ok(proof)) if proof.count(Effect::Breaks) > 0 => (proof.to_string(), theme::bad()),
        Some(Ok(proof)) if proof.count(Effect::Fixes) > 0 => (proof.to_string(), theme::good()),
        Some(Ok(proof)) => (proof.to_string(), theme::text()),
    };
    if ui.link(RichText::new(text).color(color)).on_hover_text("Show every attempt (P)").clicked() {
        desk.emit(WindowCommand::ShowProof);
    }
}

impl Panel for ProofPanel {
    /// The rows of each effect, for the tab bar, which is laid out from the right.
    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let Some(proved) = bench.proofs.proved() else { return };
        if proved.changes != *bench.edits.changes() && !bench.proofs.is_proving(&bench.jobs) {
            desk.button(ui, JobCommand::Resume);
            ui.colored_label(theme::warning(), "These rows are of earlier changes.");
        } else if let Ok(proof) = &proved.proof {
            let unknown = Some(Effect::Unknown).filter(|&effect| proof.count(effect) > 0);
            for effect in unknown.into_iter().chain([
                Effect::LeavesSound,
                Effect::LeavesBroken,
                Effect::Fixes,
                Effect::Breaks,
            ]) {
                let (_, color, text) = look(effect);
                ui.label(
                    RichText::new(format!("{text} {}", proof.count(effect))).small().color(color),
                );
                ui.add_space(6.0);
            }
        }
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let Some(proved) = bench.proofs.proved() else {
            if bench.edits.changes().is_empty() {
                let text = "Change a setting or try a fix: it is tried here on every attempt.";
                widgets::empty(ui, text);
            } else if bench.proofs.is_proving(&bench.jobs) {
                widgets::empty(ui, "Trying the changes on every attempt…");
            } else if bench.is_driving() {
                widgets::empty(ui, "Pause to try the changes on every attempt.");
            } else {
                widgets::empty(ui, "The proof was cancelled.");
                ui.vertical_centered(|ui| desk.button(ui, JobCommand::Resume));
            }
            return;
        };
        match &proved.proof {
            Ok(proof) if proof.rows.is_empty() => widgets::empty(ui, "Nothing has been attempted."),
            Ok(proof) => self.table(ui, desk, &proved.corpus, proof),
            Err(error) => widgets::empty(ui, error),
        }
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        *request == Request::ShowProof
    }
}

impl ProofPanel {
    fn table(&mut self, ui: &mut Ui, desk: &mut Desk, corpus: &Corpus, proof: &Arc<Proof>) {
        let (bench, by, reversed) = (desk.bench, self.by, self.reversed);
        self.sorted.take_if(|(of, _)| !Arc::ptr_eq(of, proof));
        let (_, order) = self.sorted.get_or_insert_with(|| {
            let keys: Vec<_> = proof.rows.iter().map(|row| cell(bench, corpus, row, by)).collect();
            let mut order: Vec<_> = (0..keys.len()).collect();
            order.sort_by(
                |&a, &b| if reversed { keys[b].order(&keys[a]) } else { keys[a].order(&keys[b]) },
            );
            (proof.clone(), order)
        });
        ui.spacing_mut().item_spacing = [0.0, 0.0].into();
        ui.visuals_mut().selection.bg_fill = theme::selected();
        let width = ui.available_width() - 10.0;
        let table = TableBuilder::new(ui).sense(Sense::click()).auto_shrink(false);
        let mut table = FIELDS.iter().fold(table.min_scrolled_height(0.0), |table, (.., share)| {
            table.column(Column::exact(width * share))
        });
        let sorted_as = (by, reversed);
        if self.scrolled != sorted_as {
            (self.scrolled, table) = (sorted_as, table.vertical_scroll_offset(0.0));
        }
        let mut outcomes = proof.rows.iter().map(|row| &row.before.outcome);
        let not_all_gaps = outcomes.any(|it| it.traversal().is_some() || it.stride().is_some());
        let mut clicked = None;
        let table = table.header(ROW, |mut header| {
            for (field, title, _) in FIELDS {
                let title = match field {
                    Field::GapBefore if bench.edits.settings().actors.is_empty() => "Time before",
                    Field::GapAfter if bench.edits.settings().actors.is_empty() => "Time after",
                    _ => title,
                };
                let title = match field {
                    Field::GapBefore if not_all_gaps => "Measured",
                    Field::GapAfter if not_all_gaps => "What-if",
                    _ => title,
                };
                let (_, response) =
                    header.col(|ui| heading(ui, title, (field == by).then_some(reversed)));
                let label = format!("Sort by {title}");
                response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
                clicked = clicked.or(response.on_hover_text(label).clicked().then_some(field));
            }
        });
        table.body(|body| {
            body.rows(ROW, order.len(), |mut line| {
                let row = &proof.rows[order[line.index()]];
                line.set_selected(bench.is_selected(&corpus.baselines[row.baseline]));
                let cells = FIELDS.map(|(field, ..)| cell(bench, corpus, row, field));
                for ((field, ..), Cell { text, color, .. }) in FIELDS.iter().zip(&cells) {
                    line.col(|ui| {
                        let mut cells = Cells::new(ui, ui.max_rect());
                        if *field == Field::Effect {
                            cells = cells.icon(look(row.effect()).0, *color);
                        }
                        cells.rest(text, theme::small(), *color);
                    });
                }
                let (label, response) = (cells.map(|cell| cell.text).join(", "), line.response());
                response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
                if response.on_hover_ui(|ui| messages(ui, &label, row)).clicked() {
                    desk.emit(SelectCommand::ShowBaseline(row.baseline));
                }
            });
        });
        if let Some(field) = clicked {
            (self.by, self.reversed, self.sorted) = (field, field == by && !reversed, None);
            ui.ctx().request_repaint();
        }
    }
}

/// `reversed` is none unless the rows are sorted by this column.
fn heading(ui: &Ui, title: &str, reversed: Option<bool>) {
    let (rect, painter) = (ui.max_rect(), ui.painter());
    let color = if reversed.is_some() { theme::strong() } else { theme::weak() };
    let at = rect.left_center() + vec2(6.0, 0.0);
    let text = painter.text(at, Align2::LEFT_CENTER, title, theme::small(), color);
    if let Some(reversed) = reversed {
        let icon = if reversed { Icon::Opened } else { Icon::Up };
        icon.paint(painter, text.right_center() + vec2(7.0, 0.0), theme::accent());
    }
    painter.hline(rect.x_range(), rect.bottom() - 0.5, (1.0, theme::line()));
}

fn messages(ui: &mut Ui, label: &str, row: &ProofRow) {
    ui.strong(label);
    for (when, score) in [("Before", &row.before), ("After", &row.after)] {
        if let Verdict::Faulty { message, .. } = &score.verdict {
            ui.label(format!("{when}: {message}"));
        }
    }
}
