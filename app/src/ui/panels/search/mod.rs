//! A condition, its matches, and the rules that have been saved.

use super::{Pane, Panel, Slot};
use crate::state::matches::Found;
use crate::state::{MatchCommand, Request, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::time_axis::clock;
use crate::ui::widgets::{self, Cells, theme};
use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{
    Align, Button, Key, Label, Layout, Response, RichText, TextEdit, Ui, WidgetInfo, WidgetType,
};
use footwork_analysis::condition::Mistake;
use footwork_analysis::words::{self, rounded};

pub(crate) const PANE: Pane = Pane::of::<SearchPanel>("Search", Slot::Findings);

/// In points: a match has two lines, and a name or a rule one.
const MATCH_ROW: f32 = 40.0;
const ROW: f32 = 20.0;

#[derive(Default)]
struct SearchPanel {
    condition: String,
    rule_name: String,
    /// Whether the names are on show although there are matches.
    lists_names: bool,
    /// The character at which the field is to take the keys.
    focus: Option<usize>,
    /// The mistake and the match that the field and the list have followed.
    pointed_at: Option<Mistake>,
    scrolled_to: Option<usize>,
}

impl Panel for SearchPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let matches = &bench.matches;
        if !matches.is_wanted {
            desk.emit(MatchCommand::Find(String::new()));
        }
        let mistake = matches.answer.as_ref().and_then(|answer| answer.as_ref().err());
        if self.pointed_at.as_ref() != mistake {
            self.pointed_at = mistake.cloned();
            self.focus = mistake.map(|mistake| mistake.column - 1).or(self.focus);
        }
        self.field(ui, desk);
        if let Some(Mistake { column, cause, .. }) = mistake {
            let text = RichText::new(format!("Column {column}: {cause}")).color(theme::bad());
            widgets::marked(ui, Icon::Cross, theme::bad(), Label::new(text));
        } else if matches.is_searching(&bench.jobs) {
            ui.weak("Searching…");
        } else if matches.is_wanted
            && (matches.names.is_none() || matches.answer.is_none() && !matches.typed.is_empty())
        {
            ui.add(
                Label::new(RichText::new("The search stopped. Press Find again.").weak()).wrap(),
            );
        }
        if let Some(found) = matches.found() {
            self.summary(ui, desk, found);
        }
        ui.separator();
        match matches.found().filter(|found| !found.all.is_empty() && !self.lists_names) {
            Some(found) => self.matches(ui, desk, found),
            None => _ = widgets::filling().id_salt("names").show(ui, |ui| self.names(ui, desk)),
        }
    }

    fn count(&self, bench: &Workbench) -> usize {
        bench.matches.found().map_or(0, |found| found.all.len())
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        let is_asked = *request == Request::ShowSearch;
        if is_asked {
            self.focus = Some(self.condition.chars().count());
        }
        is_asked
    }
}

/// A text field that fills the line up to `button`. Also returns whether that or Enter was pressed.
fn field_and_button(
    ui: &mut Ui,
    (field, label): (TextEdit, &str),
    (button, is_enabled): (&str, bool),
) -> (Response, bool) {
    let line = |ui: &mut Ui| {
        let button = ui.add_enabled(is_enabled, Button::new(button));
        let field = ui.add(field.id_salt(label).return_key(None).desired_width(f32::INFINITY));
        field.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, label));
        let is_entered = field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_entered {
            // The keys that step through the matches do not work in a field.
            field.surrender_focus();
        }
        (field, is_enabled && (is_entered || button.clicked()))
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Min), line).inner).inner
}

impl SearchPanel {
    fn field(&mut self, ui: &mut Ui, desk: &mut Desk) {
        // It wraps, since the panel is narrow.
        let field = TextEdit::multiline(&mut self.condition).desired_rows(1);
        let field = field.hint_text("speed > 900 and z < 0");
        let (field, is_asked) = field_and_button(ui, (field, "Condition"), ("Find", true));
        if let Some(at) = self.focus.take() {
            let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(at))));
            state.store(ui.ctx(), field.id);
            field.request_focus();
        }
        if is_asked {
            self.find(desk);
        }
    }

    fn find(&mut self, desk: &mut Desk) {
        self.lists_names = false;
        desk.emit(MatchCommand::Find(self.condition.clone()));
    }

    fn summary(&mut self, ui: &mut Ui, desk: &mut Desk, found: &Found) {
        for note in &found.condition.notes {
            let text = RichText::new(note).color(theme::warning());
            widgets::marked(ui, Icon::Diamond, theme::warning(), Label::new(text));
        }
        let bench = desk.bench;
        let name = self.rule_name.trim().to_string();
        let is_taken = bench.session().intent().rules.iter().any(|rule| rule.name == name);
        let save = MatchCommand::SaveRule(name);
        // What is saved is what was found, so the field must still say that.
        let can_save = bench.allows(&save) && self.condition.trim_end() == bench.matches.typed;
        let button = if is_taken { "Replace the rule" } else { "Save as a rule" };
        let field = TextEdit::singleline(&mut self.rule_name).hint_text("Rule's name");
        if field_and_button(ui, (field, "Rule's name"), (button, can_save)).1 {
            desk.emit(save);
            self.rule_name.clear();
        }
        ui.horizontal(|ui| {
            ui.strong(words::matches(found.all.len()));
            if !found.all.is_empty() {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.toggle_value(&mut self.lists_names, "Names");
                    desk.icon_button(ui, Icon::Forward, MatchCommand::Next);
                    desk.icon_button(ui, Icon::Back, MatchCommand::Previous);
                });
            }
        });
    }

    fn matches(&mut self, ui: &mut Ui, desk: &mut Desk, Found { condition, all }: &Found) {
        let (mut area, current) = (widgets::filling(), desk.bench.matches.current);
        if let Some(index) = current.filter(|_| self.scrolled_to != current) {
            let middle = (index as f32 + 0.5) * MATCH_ROW - ui.available_height() / 2.0;
            area = area.vertical_scroll_offset(middle.max(0.0));
        }
        self.scrolled_to = current;
        widgets::list(ui, area, (all.len(), MATCH_ROW), |ui, index| {
            let found = &all[index];
            let ([first, last], [from, to]) = (found.frames, found.times);
            let label = format!("{}, frame {first}", found.who);
            let row = widgets::row(ui, MATCH_ROW, current == Some(index), &label);
            let (top, bottom) =
                row.rect.shrink2([0.0, 5.0].into()).split_top_bottom_at_fraction(0.5);
            let length = match first == last {
                true => "1 frame".into(),
                false => format!("{} s", rounded(to - from, 2)),
            };
            Cells::new(ui, top)
                .right(&format!("{length} at {}", clock(from)), theme::small(), theme::weak())
                .rest(&found.who, theme::body(), theme::text());
            let values = found.describe(condition);
            Cells::new(ui, bottom).rest(&values, theme::small(), theme::weak());
            if row.on_hover_text(format!("Frames {first} to {last}\n{values}")).clicked() {
                // It is in view already.
                self.scrolled_to = Some(index);
                desk.emit(MatchCommand::GoTo(index));
            }
        });
    }

    fn names(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        ui.spacing_mut().item_spacing.y = 0.0;
        let rules = bench.session().intent().rules;
        if !rules.is_empty() {
            ui.weak("Saved rules");
        }
        for rule in &rules {
            let row = two_cells(ui, &format!("Rule {}", rule.name), &rule.name, &rule.condition);
            row.context_menu(|ui| {
                desk.button_as(ui, "Delete", MatchCommand::DeleteRule(rule.name.clone()));
            });
            if row.on_hover_text(format!("{}\nRight-click to delete.", rule.condition)).clicked() {
                (self.condition, self.rule_name) = (rule.condition.clone(), rule.name.clone());
                self.find(desk);
            }
        }
        let Some(names) = &bench.matches.names else { return };
        ui.add_space(if rules.is_empty() { 0.0 } else { 6.0 });
        ui.weak("Names in this session");
        for variable in names.all() {
            let (name, holds) = (&variable.name, variable.describe());
            let row = two_cells(ui, &format!("Name {name}"), name, &holds);
            if row.on_hover_text(format!("{name}: {holds}")).clicked() {
                if self.condition.ends_with(|c| c != ' ' && c != '(') {
                    self.condition.push(' ');
                }
                self.condition += &format!("{name} ");
                self.focus = Some(self.condition.chars().count());
            }
        }
    }
}

fn two_cells(ui: &mut Ui, label: &str, name: &str, detail: &str) -> Response {
    let row = widgets::row(ui, ROW, false, label);
    if ui.is_rect_visible(row.rect) {
        let width = ui.painter().layout_no_wrap(name.into(), theme::mono(), theme::text()).size().x;
        Cells::new(ui, row.rect)
            .column((width + 14.0).max(80.0), name, theme::mono(), theme::text())
            .rest(detail, theme::small(), theme::weak());
    }
    row
}
