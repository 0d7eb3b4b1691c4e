//! The cast, and what each of them is doing at the cursor.

use super::{Pane, Panel, Slot};
use crate::draw::palette;
use crate::state::{EditCommand, SelectCommand, ViewCommand};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::theme::{self, ROW};
use crate::ui::widgets::{self, Cells};
use eframe::egui::{Checkbox, Rect, Ui, UiBuilder, WidgetInfo, WidgetType};
use footwork_analysis::words;
use footwork_session::{Sample, key};
use footwork_sim::setting::Value;
use footwork_sim::{ActorId, Section};

pub(crate) const PANE: Pane = Pane::of::<ActorsPanel>("Actors", Slot::Lists)
    .when(|bench| !bench.edits.settings().actors.is_empty());

#[derive(Default)]
struct ActorsPanel;

impl Panel for ActorsPanel {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let settings = bench.session().model_at(bench.playback.cursor).settings;
        if settings.actors.is_empty() {
            return widgets::empty(ui, "There are no characters. The Units panel lists the units.");
        }
        let frame = bench.session().frame(bench.playback.cursor).ok();
        widgets::list(ui, widgets::filling(), (settings.actors.len(), ROW), |ui, id| {
            let actor = &settings.actors[id];
            let sample = frame.as_ref().and_then(|frame| frame.actors.get(id));
            let selected =
                bench.selection.asked_about(&bench.what_if).unwrap_or(bench.selection.actor) == id;
            let response = widgets::row(ui, ROW, selected, &actor.name);
            let (text, tick) = response.rect.split_left_right_at_x(response.rect.right() - 26.0);
            overlay(ui, desk, id, tick.shrink(1.5));
            Cells::new(ui, text)
                .icon(Icon::Disc, theme::solid(palette::team(actor.settings.team)))
                .right(&sample.map(doing).unwrap_or_default(), theme::small(), theme::weak())
                .rest(&actor.name, theme::body(), theme::text());
            let response = response.on_hover_text(format!("Team {}", actor.settings.team));
            if response.clicked() {
                desk.emit(SelectCommand::PickActor(id));
            }
            if response.double_clicked() {
                desk.emit(ViewCommand::FrameSelection);
            }
        });
    }
}

fn overlay(ui: &mut Ui, desk: &mut Desk, id: ActorId, rect: Rect) {
    let Some(actor) = desk.bench.edits.settings().actors.get(id) else { return };
    let mut on = actor.settings.debug_overlay_approach;
    let mut cell = ui.new_child(UiBuilder::new().id_salt(id).max_rect(rect));
    let response = cell.add(Checkbox::without_text(&mut on));
    let label = format!("Debug Overlay Approach: show the approach of {} alone", actor.name);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, on, &label));
    if response.on_hover_text(label).changed() {
        let key = key::of(&Section::Actor(actor.name.clone()), "debug_overlay_approach");
        desk.emit(EditCommand::Set(key, Value::Flag(on)));
    }
}

fn doing(sample: &Sample) -> String {
    let speed = format!("{} cm/s", words::whole(sample.velocity.truncate().length()));
    match &sample.move_name {
        _ if sample.absent => "absent".into(),
        _ if !sample.alive => "dead".into(),
        Some(name) => format!("{name}, {speed}"),
        None if !sample.grounded => format!("in the air, {speed}"),
        None => speed,
    }
}
