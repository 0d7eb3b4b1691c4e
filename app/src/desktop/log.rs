//! The log around the cursor.

use super::theme;
use super::widgets::{self, Cells, Desk};
use crate::workbench::{Command, Console, Workbench};
use eframe::egui::{ComboBox, Ui, WidgetInfo, WidgetType};
use footwork_analysis::{Level, LogLine, log_lines};
use footwork_session::Frame;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

const ROW: f32 = 19.0;
/// The log holds the cursor's page of this many frames, and the page to each side.
const PAGE_FRAMES: usize = 600;
const ALL: &str = "All categories";

#[derive(Default)]
pub(super) struct Log {
    lines: Vec<LogLine>,
    /// Of the lines near the cursor, shown or not.
    categories: BTreeSet<String>,
    /// The one category to show.
    only: Option<String>,
    /// The frames and the level that `lines` were read for.
    read: Option<(RangeInclusive<usize>, Option<Level>)>,
    /// The cursor that the list last scrolled to.
    followed: Option<usize>,
}

/// Puts a warning's level before its text, as the game spelled it: it may be an error.
fn with_level(mut line: LogLine, frame: &Frame) -> LogLine {
    if line.level == Level::Warning {
        let note = frame.notes.iter().find(|n| n.category == line.category && n.text == line.text);
        let level = note.map(|note| note.level.as_str()).filter(|level| !level.is_empty());
        line.text = format!("{}: {}", level.unwrap_or("Warning"), line.text);
    }
    line
}

impl Log {
    pub(super) fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        desk.checkbox(ui, Command::ToggleVerbose);
        if desk.bench.session.trace().is_none() {
            return;
        }
        let before = self.only.clone();
        let list = ComboBox::from_id_salt("category").height(400.0);
        let list = list.selected_text(before.as_deref().unwrap_or(ALL)).show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
            ui.selectable_value(&mut self.only, None, ALL);
            for category in &self.categories {
                ui.selectable_value(&mut self.only, Some(category.clone()), category);
            }
        });
        list.response
            .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Log category"));
        if self.only != before {
            self.read = None;
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        self.read(bench);
        let silenced = match (bench.view.draws.approach, bench.view.verbosity) {
            (false, _) => Some(
                "The approach log is off. Tick Approach above the 3D view, \
                 or enter UPC.Debug.Approach 1 in the console.",
            ),
            (_, None | Some(Level::Warning)) => Some(
                "The approach log is turned down. Tick Verbose, \
                 or enter Log LogUPCApproach Log in the console.",
            ),
            _ => None,
        };
        if let Some(text) = silenced {
            widgets::empty(ui, text);
        }
        let Some(last) = self.lines.last() else {
            if silenced.is_none() {
                widgets::empty(ui, "Nothing was logged near the cursor.");
            }
            return;
        };
        let frame_width = 7.0 * last.frame.to_string().len() as f32 + 12.0;
        let is_trace = bench.session.trace().is_some();
        let longest = self.categories.iter().map(String::len).max().unwrap_or(0).min(20);
        let cursor = bench.playback.cursor;
        let past = self.lines.partition_point(|line| line.frame <= cursor);
        let latest = past.checked_sub(1).map(|index| self.lines[index].frame);
        let mut area = widgets::filling();
        if self.followed.replace(cursor) != Some(cursor) {
            let above = (ui.available_height() * 0.75 / ROW).floor();
            let most = self.lines.len() as f32 * ROW - ui.available_height();
            area = area.vertical_scroll_offset(((past as f32 - above) * ROW).min(most).max(0.0));
        }
        widgets::list(ui, area, (self.lines.len(), ROW), |ui, index| {
            let line = &self.lines[index];
            let color = match line.level {
                _ if line.frame > cursor => theme::WEAK,
                Level::Warning => theme::WARNING,
                Level::Log => theme::STRONG,
                Level::Verbose => theme::TEXT,
            };
            let actor = line.actor.map_or("", |actor| bench.tuning.settings().actor_name(actor));
            let whole = format!("{}: {}", line.category, line.text);
            let label =
                format!("Frame {}: {}", line.frame, if is_trace { &whole } else { &line.text });
            let response = widgets::row(ui, ROW, Some(line.frame) == latest, &label);
            let mut cells = Cells::new(ui, response.rect).column(
                frame_width,
                &line.frame.to_string(),
                theme::mono(),
                theme::WEAK,
            );
            if is_trace {
                let width = 6.5 * longest as f32 + 12.0;
                cells = cells.column(width, &line.category, theme::small(), theme::WEAK);
            }
            cells.column(54.0, actor, theme::small(), theme::WEAK).rest(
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
                self.followed = Some(line.frame);
                desk.emit(Command::Seek(line.frame));
            }
        });
    }

    fn read(&mut self, bench: &Workbench) {
        let page = bench.playback.cursor / PAGE_FRAMES;
        let last = ((page + 2) * PAGE_FRAMES).min(*bench.session.timeline().frames().end());
        let frames = page.saturating_sub(1) * PAGE_FRAMES..=last;
        let level = bench.view.verbosity.filter(|_| bench.view.draws.approach);
        let wanted = Some((frames.clone(), level));
        if self.read != wanted {
            let (frames, settings) = (bench.frames(frames), bench.session.settings());
            let most = level.unwrap_or(Level::Warning);
            let is_trace = bench.session.trace().is_some();
            let lines = frames.iter().flat_map(|frame| {
                let lines = log_lines(frame, &settings, most).into_iter();
                lines.map(move |line| if is_trace { with_level(line, frame) } else { line })
            });
            // A game's own notes are not the approach log's to silence.
            self.lines =
                lines.filter(|l| level.is_some() || l.category != Console::CATEGORY).collect();
            self.categories = self.lines.iter().map(|line| line.category.clone()).collect();
            if let Some(only) = &self.only {
                self.lines.retain(|line| line.category == *only);
            }
            (self.read, self.followed) = (wanted, None);
        }
    }
}
