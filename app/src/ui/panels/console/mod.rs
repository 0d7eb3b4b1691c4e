//! The console: what was entered, a line to type in, and its completions.

use super::{Pane, Panel, Slot};
use crate::state::{Completion, Console, Request, ViewCommand, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::{self, Cells, theme};
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{
    Align2, Area, Event, Frame, Id, Key, Label, Modifiers, Order, Rect, RichText, TextEdit, Ui,
    WidgetInfo, WidgetType, vec2,
};

pub(crate) const PANE: Pane = Pane::of::<ConsolePanel>("Console", Slot::Log)
    .when(|bench| bench.inputs().has(footwork_analysis::AttemptKind::Attack));

const ROW: f32 = 19.0;

#[derive(Default)]
struct ConsolePanel {
    line: String,
    /// The completion that Tab takes.
    picked: usize,
    /// How many lines back in the history `line` is from; 0 for one that is being typed.
    back: usize,
    must_focus: bool,
    /// Where the completions were last drawn: a press there must not close them.
    list: Option<Rect>,
}

impl Panel for ConsolePanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let panel = eframe::egui::Panel::bottom("console line")
            .frame(Frame::NONE)
            .show_separator_line(false);
        panel.resizable(false).show(ui, |ui| self.prompt(ui, desk));
        let transcript = &desk.bench.shell.console.transcript;
        ui.spacing_mut().item_spacing.y = 1.0;
        widgets::filling().stick_to_bottom(true).show(ui, |ui| {
            let mut write = |text: &str, color| {
                ui.add(Label::new(RichText::new(text).monospace().color(color)).wrap());
            };
            if transcript.is_empty() {
                for Completion { line, help } in Console::completions("") {
                    write(&format!("{line:<25}{help}"), theme::weak());
                }
            }
            for exchange in transcript {
                write(&format!("> {}", exchange.typed), theme::weak());
                match &exchange.answer {
                    Ok(answer) => write(answer, theme::strong()),
                    Err(refusal) => write(refusal, theme::bad()),
                }
            }
        });
    }

    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        desk.checkbox(ui, ViewCommand::ToggleVerbose);
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        let is_wanted = *request == Request::FocusConsole;
        self.must_focus |= is_wanted;
        is_wanted
    }
}

impl ConsolePanel {
    fn prompt(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let id = Id::new("console prompt");
        if std::mem::take(&mut self.must_focus) {
            ui.memory_mut(|memory| memory.request_focus(id));
        } else if ui.memory(|memory| memory.has_focus(id)) {
            self.read_keys(ui, id, desk);
        }
        // The key that opens and leaves the console is not a letter in it.
        ui.input_mut(|input| input.events.retain(|e| !matches!(e, Event::Text(t) if t == "`")));
        let edit = TextEdit::singleline(&mut self.line).id(id).font(theme::mono()).lock_focus(true);
        let edit = edit.hint_text("Type a command. Tab completes, Up recalls, Esc leaves");
        let response = ui.add(edit.return_key(None).desired_width(f32::INFINITY));
        response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Console line"));
        if response.changed() {
            (self.picked, self.back) = (0, 0);
        }
        let pointer = ui.input(|input| input.pointer.interact_pos());
        let pointed = self.list.take().zip(pointer).is_some_and(|(list, at)| list.contains(at));
        let offered = self.offered();
        if !offered.is_empty() && (response.has_focus() || pointed) {
            self.show_list(ui, id, response.rect, &offered);
        }
    }

    fn offered(&self) -> Vec<Completion> {
        let typing = self.back == 0 && !self.line.trim().is_empty();
        if typing { Console::completions(&self.line) } else { Vec::new() }
    }

    fn read_keys(&mut self, ui: &Ui, id: Id, desk: &mut Desk) {
        let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = isize::from(pressed(Key::ArrowUp)) - isize::from(pressed(Key::ArrowDown));
        let offered = self.offered();
        if step != 0 && !offered.is_empty() {
            self.picked = (self.picked as isize - step).rem_euclid(offered.len() as isize) as usize;
        } else if let Some(back) = self.back.checked_add_signed(step).filter(|_| step != 0)
            && let Some(line) = desk.bench.shell.console.recall(back).or((back == 0).then_some(""))
        {
            self.put(ui, id, line);
            self.back = back;
        }
        if pressed(Key::Tab)
            && let Some(completion) = Console::completions(&self.line).get(self.picked)
        {
            self.put(ui, id, &completion.line);
        }
        // Letters that came with Enter, between two repaints, belong to the line that it enters.
        if pressed(Key::Enter) {
            ui.input_mut(|input| {
                for event in input.events.extract_if(.., |e| matches!(e, Event::Text(_))) {
                    if let Event::Text(text) = event {
                        self.line += &text;
                    }
                }
            });
            desk.emit(ViewCommand::Enter(self.line.clone()));
            self.put(ui, id, "");
        }
        if pressed(Key::Backtick) {
            ui.memory_mut(|memory| memory.surrender_focus(id));
        }
    }

    /// Replaces the line, with the caret at its end.
    fn put(&mut self, ui: &Ui, id: Id, line: &str) {
        (self.line, self.picked, self.back) = (line.into(), 0, 0);
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(line.chars().count()))));
        state.store(ui.ctx(), id);
    }

    fn show_list(&mut self, ui: &Ui, id: Id, prompt: Rect, offered: &[Completion]) {
        let area = Area::new(id.with("list")).order(Order::Foreground).pivot(Align2::LEFT_BOTTOM);
        let shown = area.fixed_pos(prompt.left_top() - vec2(0.0, 2.0)).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(3).show(ui, |ui| {
                ui.set_width((prompt.width() - 8.0).max(0.0));
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, Completion { line, help }) in offered.iter().enumerate() {
                    let row = widgets::row(ui, ROW, index == self.picked, line.trim_end());
                    let cells = Cells::new(ui, row.rect);
                    let cells = cells.column(230.0, line, theme::mono(), theme::strong());
                    cells.rest(help, theme::small(), theme::weak());
                    if row.clicked() {
                        self.put(ui, id, line);
                        self.must_focus = true;
                    }
                }
            });
        });
        self.list = Some(shown.response.rect);
    }
}
