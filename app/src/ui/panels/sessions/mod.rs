//! The open sessions, those with the most findings first.

use super::{Pane, Panel, Slot};
use crate::state::{Checking, Command, Request, SelectCommand, SessionCommand, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::theme::{self, ROW};
use crate::ui::widgets::{self, Cells};
use eframe::egui::Ui;
use footwork_analysis::words::counted;
use std::cmp::Reverse;

pub(crate) const PANE: Pane =
    Pane::of::<SessionsPanel>("Sessions", Slot::Lists).when(|bench| bench.sessions.all.len() > 1);

#[derive(Default)]
struct SessionsPanel;

impl Panel for SessionsPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        if bench.sessions.all.len() == 1 {
            let text = "Open a folder, or drop one here, to list its sessions by their findings.";
            return widgets::empty(ui, text);
        }
        // Each session's index, its count of findings, and the rank of its worst.
        let mut rows: Vec<_> =
            (0..bench.sessions.all.len()).map(|index| (index, 0, None)).collect();
        for (rank, found) in bench.findings.all.iter().enumerate() {
            let (_, count, worst) = &mut rows[found.session];
            (*count, *worst) = (*count + 1, worst.or(Some(rank)));
        }
        rows.sort_by_key(|&(_, count, worst)| (Reverse(count), worst));
        widgets::list(ui, widgets::filling(), (rows.len(), ROW), |ui, row| {
            let (index, count, worst) = rows[row];
            let (icon, color, verdict) = match (count, bench.findings.checking(&bench.jobs)) {
                (0, Checking::Done) => (Icon::Tick, theme::good(), "no findings".into()),
                (0, _) => (Icon::Dash, theme::weak(), "not checked".into()),
                _ => (Icon::Diamond, theme::warning(), counted(count, "finding")),
            };
            let name = &bench.sessions.all[index].name;
            let row = widgets::row(
                ui,
                ROW,
                index == bench.sessions.shown,
                &format!("Show {name}, {verdict}"),
            );
            let cells = Cells::new(ui, row.rect).icon(icon, color);
            cells.right(&verdict, theme::small(), theme::weak()).rest(
                name,
                theme::body(),
                theme::text(),
            );
            if row.on_hover_text(name).clicked() {
                desk.emit(worst.map_or(Command::from(SessionCommand::Show(index)), |rank| {
                    SelectCommand::Finding(rank).into()
                }));
            }
        });
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        *request == Request::ShowSessions
    }
}
