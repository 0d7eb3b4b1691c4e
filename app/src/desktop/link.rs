//! The live link: its bar under the toolbar, and the way back to the game in Parameters.

use super::icons::Icon;
use super::theme;
use super::widgets::{Desk, counted, marked};
use crate::workbench::Command;
use eframe::egui::{Align, Color32, Frame, Label, Layout, Margin, Panel, RichText, Ui};
use footwork_session::link::{Fate, State};

pub(super) fn bar(ui: &mut Ui, desk: &mut Desk) {
    let Some(listening) = &desk.bench.listening else { return };
    let (address, bad_lines) = (listening.link.address(), listening.link.bad_lines());
    let (icon, color, text) = match listening.link.state() {
        State::Waiting => (Icon::Dot, theme::accent(), format!("Waiting for a game on {address}")),
        State::Connected => (Icon::Disc, theme::good(), format!("Recording the game on {address}")),
        State::Stalled => {
            (Icon::Pause, theme::warning(), "The game has stalled. Every frame is on disk".into())
        }
        State::Gone | State::Failed => (
            Icon::Dash,
            theme::warning(),
            format!("The game has gone. It can come back on {address}"),
        ),
    };
    let fill = theme::panel().lerp_to_gamma(color, 0.12);
    let frame = Frame::NONE.fill(fill).inner_margin(Margin::symmetric(10, 3));
    Panel::top("link").frame(frame).show_separator_line(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            marked(ui, icon, color, Label::new(RichText::new(text).strong()));
            if bad_lines > 0 {
                let skipped = Label::new(counted(bad_lines, "bad line") + " skipped");
                marked(ui, Icon::Diamond, theme::warning(), skipped);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                desk.button(ui, Command::StopListening);
                if listening.has_frames() && !listening.following {
                    desk.button_as(ui, "Back to Live", Command::GoToEnd);
                }
            });
        });
    });
}

pub(super) fn mark(fate: Fate) -> (&'static str, Color32) {
    match fate {
        Fate::Pending => ("waiting", theme::weak()),
        Fate::Applied => ("applied", theme::good()),
        Fate::Refused => ("refused", theme::bad()),
        Fate::NoAnswer => ("unanswered", theme::warning()),
    }
}

/// The button, and a count of the game's answers.
pub(super) fn sender(ui: &mut Ui, desk: &mut Desk) {
    let bench = desk.bench;
    if !bench.listening.as_ref().is_some_and(|listening| listening.has_frames()) {
        return;
    }
    Panel::bottom("sender").frame(Frame::NONE.inner_margin(4)).show(ui, |ui| {
        ui.horizontal(|ui| {
            desk.button(ui, Command::SendToGame);
            for fate in [Fate::Applied, Fate::Refused, Fate::Pending, Fate::NoAnswer] {
                let ((word, color), count) =
                    (mark(fate), bench.fates().filter(|f| *f == fate).count());
                if count > 0 {
                    ui.colored_label(color, format!("{count} {word}"));
                }
            }
        });
    });
}
