//! The log around the cursor.

use super::theme;
use super::widgets::{self, Cells, Desk};
use crate::workbench::{Command, Console, Workbench};
use eframe::egui::Ui;
use footwork_analysis::{Level, LogLine, log_lines};
use std::ops::RangeInclusive;

const ROW: f32 = 19.0;
/// The log holds the cursor's page of this many frames, and the page to each side.
const PAGE_FRAMES: usize = 600;

#[derive(Default)]
pub(super) struct Log {
    lines: Vec<LogLine>,
    /// The frames and the level that `lines` were read for.
    read: Option<(RangeInclusive<usize>, Option<Level>)>,
    /// The cursor that the list last scrolled to.
    followed: Option<usize>,
}

pub(super) fn controls(ui: &mut Ui, desk: &mut Desk) {
    desk.checkbox(ui, Command::ToggleVerbose);
}

impl Log {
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
            let label = format!("Frame {}: {}", line.frame, line.text);
            let response = widgets::row(ui, ROW, Some(line.frame) == latest, &label);
            Cells::new(ui, response.rect)
                .column(frame_width, &line.frame.to_string(), theme::mono(), theme::WEAK)
                .column(54.0, actor, theme::small(), theme::WEAK)
                .rest(&line.text, theme::small(), color);
            let whole = format!("{}: {:?}: {}", line.category, line.level, line.text);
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
            let lines = frames.iter().flat_map(|frame| log_lines(frame, &settings, most));
            // A game's own notes are not the approach log's to silence.
            self.lines =
                lines.filter(|l| level.is_some() || l.category != Console::CATEGORY).collect();
            (self.read, self.followed) = (wanted, None);
        }
    }
}
