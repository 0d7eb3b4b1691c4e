//! The session's log, and its filter.

use super::{Pane, Panel, Slot};
use crate::state::{
    JobCommand, LogCommand, LogFilter, PlaybackCommand, Request, ViewCommand, Workbench,
};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::{self, Cells, theme};
use eframe::egui::{Button, ComboBox, TextEdit, TextWrapMode, Ui, WidgetInfo, WidgetType};
use footwork_analysis::Level;
use footwork_analysis::words::counted;

pub(crate) const PANE: Pane = Pane::of::<LogPanel>("Log", Slot::Log);

const ROW: f32 = 19.0;

#[derive(Default)]
struct LogPanel {
    filtering: bool,
    /// The cursor that the list last scrolled to, and the rows that lay before it.
    followed: Option<(usize, usize)>,
}

/// A list that picks one of `choices`, or `all`.
fn choose<T: PartialEq>(
    ui: &mut Ui,
    [label, all]: [&str; 2],
    chosen: &mut Option<T>,
    choices: impl Iterator<Item = T>,
    name: impl Fn(&T) -> String,
) {
    let list = ComboBox::from_id_salt(label).height(400.0).width(80.0);
    let list = list.selected_text(chosen.as_ref().map_or(all.into(), &name)).show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        ui.selectable_value(chosen, None, all);
        for choice in choices {
            let name = name(&choice);
            ui.selectable_value(chosen, Some(choice), name);
        }
    });
    list.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, label));
}

fn filter_bar(ui: &mut Ui, desk: &mut Desk) {
    let (log, settings) = (&desk.bench.log, desk.bench.edits.settings());
    let mut filter = log.filter.clone();
    ui.horizontal(|ui| {
        let cast = 0..settings.squad_id(settings.squads.len());
        choose(ui, ["Log actor", "All actors"], &mut filter.actor, cast, |&id| {
            settings.actor_name(id).into()
        });
        let categories = log.categories.iter().cloned();
        choose(
            ui,
            ["Log category", "All categories"],
            &mut filter.category,
            categories,
            String::clone,
        );
        let levels = [Level::Error, Level::Warning, Level::Log, Level::Verbose].into_iter();
        choose(ui, ["Log level", "All levels"], &mut filter.level, levels, |level| {
            format!("{level:?}")
        });
        let (shown, all) = log.counts();
        let field = TextEdit::singleline(&mut filter.text).hint_text("Words");
        ui.add(field.desired_width((ui.available_width() - 120.0).max(50.0)))
            .widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Log text"));
        ui.small(format!("{shown} of {all}"));
    });
    if filter != log.filter {
        desk.emit(LogCommand::Filter(filter));
    }
}

impl Panel for LogPanel {
    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        desk.checkbox(ui, ViewCommand::ToggleVerbose);
        if ui.add(Button::new("Filter Log").selected(self.filtering)).clicked() {
            self.filtering ^= true;
            desk.emit(LogCommand::Filter(LogFilter::default()));
        }
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let log = &bench.log;
        self.filtering |= log.filter != LogFilter::default() && desk.commands.is_empty();
        if self.filtering {
            filter_bar(ui, desk);
        }
        if log.is_partial() {
            ui.horizontal(|ui| {
                ui.weak("This session is long, so only the lines near the cursor are read.");
                desk.button(ui, LogCommand::ReadAll);
            });
        }
        if bench.log.is_stopped(&bench.jobs) {
            ui.horizontal(|ui| {
                ui.weak("Reading the log was cancelled.");
                desk.button(ui, JobCommand::Resume);
            });
        }
        let silenced = match (bench.view.draws.approach, bench.view.verbosity) {
            (false, _) => Some(
                "The approach log is off. Tick Approach above the 3D view, \
                 or enter UPC.Debug.Approach 1 in the console.",
            ),
            (_, None | Some(Level::Error | Level::Warning)) => Some(
                "The approach log is turned down. Tick Verbose, \
                 or enter Log LogUPCApproach Log in the console.",
            ),
            _ => None,
        };
        if let Some(text) = silenced {
            widgets::empty(ui, text);
        }
        let (count, all) = log.counts();
        if count == 0 {
            let text = match all {
                _ if silenced.is_some()
                    || bench.log.is_stopped(&bench.jobs)
                    || log.is_partial() =>
                {
                    return;
                }
                _ if log.is_unfinished() => "Reading the log…".into(),
                0 => "Nothing was logged. Verbose may show more.".into(),
                _ => format!(
                    "The filter keeps none of {}. Verbose may add more.",
                    counted(all, "line")
                ),
            };
            return widgets::empty(ui, &text);
        }
        let last = log.line(count - 1);
        let frame_width = 7.0 * last.frame.to_string().len() as f32 + 12.0;
        let is_trace = bench.session().trace().is_some();
        let longest = log.categories.iter().map(String::len).max().unwrap_or(0).min(20);
        let cursor = bench.playback.cursor;
        let past = log.rows_before(cursor + 1);
        let latest = past.checked_sub(1).map(|index| log.line(index).frame);
        let mut area = widgets::filling();
        if self.followed.replace((cursor, past)) != Some((cursor, past)) {
            let above = (ui.available_height() * 0.75 / ROW).floor();
            let most = count as f32 * ROW - ui.available_height();
            area = area.vertical_scroll_offset(((past as f32 - above) * ROW).min(most).max(0.0));
        }
        widgets::list(ui, area, (count, ROW), |ui, index| {
            let line = log.line(index);
            let color = match line.level {
                _ if line.frame > cursor => theme::weak(),
                Level::Error => theme::bad(),
                Level::Warning => theme::warning(),
                Level::Log => theme::strong(),
                Level::Verbose => theme::text(),
            };
            let actor = line.actor.map_or("", |actor| bench.edits.settings().actor_name(actor));
            let whole = format!("{}: {}", line.category, line.text);
            let label =
                format!("Frame {}: {}", line.frame, if is_trace { &whole } else { &line.text });
            let response = widgets::row(ui, ROW, Some(line.frame) == latest, &label);
            let mut cells = Cells::new(ui, response.rect).column(
                frame_width,
                &line.frame.to_string(),
                theme::mono(),
                theme::weak(),
            );
            if is_trace {
                let width = 6.5 * longest as f32 + 12.0;
                cells = cells.column(width, &line.category, theme::small(), theme::weak());
            }
            cells.column(54.0, actor, theme::small(), theme::weak()).rest(
                &line.text,
                theme::small(),
                color,
            );
            let whole = if is_trace {
                whole
            } else {
                format!("{}: {:?}: {}", line.category, line.level, line.text)
            };
            if response.on_hover_text(whole).clicked() {
                // A line that was clicked stays under the pointer.
                self.followed = Some((line.frame, log.rows_before(line.frame + 1)));
                desk.emit(PlaybackCommand::Seek(line.frame));
            }
        });
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        if matches!(request, Request::ForgetSession | Request::ForgetLog) {
            *self = Self::default();
        }
        *request == Request::ShowLog
    }
}
