//! The status line, and the alert above it.

use super::icons::Icon;
use super::theme;
use super::widgets::{self, Desk, counted, marked};
use crate::workbench::{Alert, Command};
use eframe::egui::{Align, Frame, Label, Layout, Margin, Panel, RichText, Spinner, Ui};

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let bench = desk.bench;
    let frame = Frame::NONE.fill(theme::CHROME).inner_margin(Margin::symmetric(10, 2));
    Panel::bottom("status").frame(frame).show_separator_line(false).exact_size(23.0).show(
        ui,
        |ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let summary = format!(
                    "{}  ·  {}  ·  {:.1} s",
                    counted(bench.tuning.settings().actors.len(), "actor"),
                    counted(bench.attempts.len(), "attempt"),
                    bench.session.timeline().seconds(),
                );
                ui.label(RichText::new(summary).small().weak());
                let changes = bench.tuning.changes().len();
                if changes > 0 {
                    let text = format!("What-if: {}     ", counted(changes, "change"));
                    ui.label(RichText::new(text).small().color(theme::GHOST));
                }
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let running: Vec<_> = bench.jobs.labels().collect();
                    let text = if running.is_empty() {
                        bench.status.clone()
                    } else {
                        ui.add(Spinner::new().size(12.0));
                        format!("{}…", running.join(", "))
                    };
                    ui.add(Label::new(RichText::new(text).small()).truncate());
                });
            });
        },
    );
    if let Some(alert) = &bench.alert {
        show_alert(ui, desk, alert);
    }
}

fn show_alert(ui: &mut Ui, desk: &mut Desk, alert: &Alert) {
    let (icon, color, text) = match alert {
        Alert::Error(text) => (Icon::Cross, theme::BAD, text),
        Alert::Warning(text) => (Icon::Diamond, theme::WARNING, text),
    };
    let fill = theme::PANEL.lerp_to_gamma(color, 0.16);
    let frame = Frame::NONE.fill(fill).inner_margin(Margin::symmetric(10, 7));
    Panel::bottom("alert").frame(frame).show_separator_line(false).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            desk.button(ui, Command::DismissAlert);
            ui.vertical(|ui| {
                widgets::filling().auto_shrink([false, true]).max_height(110.0).show(ui, |ui| {
                    let label = Label::new(RichText::new(text).strong()).selectable(true);
                    marked(ui, icon, color, label);
                });
            });
        });
    });
}
