//! The cast, and what each of them is doing at the cursor.

use super::icons::Icon;
use super::theme::{self, ROW};
use super::widgets::{self, Cells, Desk};
use crate::draw::palette;
use crate::workbench::Command;
use eframe::egui::Ui;
use footwork_analysis::words;
use footwork_session::Sample;

pub(super) fn show(ui: &mut Ui, desk: &mut Desk) {
    let bench = desk.bench;
    let settings = bench.session.model_at(bench.playback.cursor).settings;
    let frame = bench.session.frame(bench.playback.cursor).ok();
    widgets::list(ui, widgets::filling(), (settings.actors.len(), ROW), |ui, id| {
        let actor = &settings.actors[id];
        let sample = frame.as_ref().and_then(|frame| frame.actors.get(id));
        let response = widgets::row(ui, ROW, bench.selection.actor == id, &actor.name);
        Cells::new(ui, response.rect)
            .icon(Icon::Disc, theme::solid(palette::team(actor.settings.team)))
            .right(&sample.map(doing).unwrap_or_default(), theme::small(), theme::WEAK)
            .rest(&actor.name, theme::body(), theme::TEXT);
        let response = response.on_hover_text(format!("Team {}", actor.settings.team));
        if response.clicked() {
            desk.emit(Command::SelectActor(id));
        }
        if response.double_clicked() {
            desk.emit(Command::FrameSelection);
        }
    });
}

fn doing(sample: &Sample) -> String {
    let speed = format!("{} cm/s", words::whole(sample.velocity.truncate().length()));
    match &sample.move_name {
        _ if !sample.alive => "dead".into(),
        Some(name) => format!("{name}, {speed}"),
        None if !sample.grounded => format!("in the air, {speed}"),
        None => speed,
    }
}
