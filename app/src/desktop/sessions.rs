//! The open sessions, those with the most findings first.

use super::icons::Icon;
use super::theme::{self, ROW};
use super::widgets::{self, Cells, Desk, counted};
use crate::workbench::{Checking, Command};
use eframe::egui::Ui;
use std::cmp::Reverse;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let bench = desk.bench;
    if bench.sessions.len() == 1 {
        let text = "Open a folder, or drop one here, to list its sessions by their findings.";
        return widgets::empty(ui, text);
    }
    // Each session's index, its count of findings, and the rank of its worst.
    let mut rows: Vec<_> = (0..bench.sessions.len()).map(|index| (index, 0, None)).collect();
    for (rank, found) in bench.findings.iter().enumerate() {
        let (_, count, worst) = &mut rows[found.session];
        (*count, *worst) = (*count + 1, worst.or(Some(rank)));
    }
    rows.sort_by_key(|&(_, count, worst)| (Reverse(count), worst));
    widgets::list(ui, widgets::filling(), (rows.len(), ROW), |ui, row| {
        let (index, count, worst) = rows[row];
        let (icon, color, verdict) = match (count, bench.checking()) {
            (0, Checking::Done) => (Icon::Tick, theme::good(), "no findings".into()),
            (0, _) => (Icon::Dash, theme::weak(), "not checked".into()),
            _ => (Icon::Diamond, theme::warning(), counted(count, "finding")),
        };
        let name = &bench.sessions[index].name;
        let row = widgets::row(ui, ROW, index == bench.shown, &format!("Show {name}, {verdict}"));
        let cells = Cells::new(ui, row.rect).icon(icon, color);
        cells.right(&verdict, theme::small(), theme::weak()).rest(
            name,
            theme::body(),
            theme::text(),
        );
        if row.on_hover_text(name).clicked() {
            desk.emit(worst.map_or(Command::ShowSession(index), Command::SelectFinding));
        }
    });
}
