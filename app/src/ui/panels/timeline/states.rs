//! Lanes for what a game says of an actor: its state, mode and montage, and its own values.

use crate::draw::palette;
use crate::state::{Quantity, Series, Subject, Track, TrackCommand, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::time_axis::{self, Axis};
use crate::ui::widgets::{theme, write_if_it_fits};
use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{PopupCloseBehavior, Rect, ScrollArea, Shape, Ui, pos2};
use footwork_analysis::overview::{Label, Stretch};
use footwork_session::Timeline;
use footwork_sim::ActorId;

/// In points. Narrower stretches give way to the one that covers their place.
const NARROWEST: f32 = 2.0;

/// Those that the game gives for this actor.
pub(super) fn labels(bench: &Workbench, actor: ActorId) -> impl Iterator<Item = Label> {
    let is_traced = bench.session().trace().is_some();
    let has = move |&label: &Label| !bench.survey.overview.stretches(actor, label).is_empty();
    Label::ALL.into_iter().filter(move |_| is_traced).filter(has)
}

pub(super) fn stretches(
    ui: &Ui,
    (timeline, axis): (&Timeline, Axis),
    mut all: &[Stretch],
    rect: Rect,
) {
    let (x_of, mut free) = (axis.of_frames(timeline), rect.left());
    while free < rect.right() {
        all = time_axis::after(all, |stretch| x_of(stretch.last + 1) <= free);
        let Some(stretch) = all.first() else { return };
        let left = x_of(stretch.first).max(free);
        free = x_of(stretch.last + 1).max(left + NARROWEST);
        let bar = Rect::from_x_y_ranges(left..=free, rect.y_range()).intersect(rect);
        let color = theme::panel().lerp_to_gamma(theme::solid(palette::state(&stretch.name)), 0.5);
        let gap = if bar.width() > 6.0 { 1.0 } else { 0.0 };
        ui.painter().rect_filled(bar.with_max_x(bar.right() - gap), 0.0, color);
        if bar.width() > 30.0 {
            write_if_it_fits(ui, bar, &stretch.name, theme::strong());
        }
    }
}

/// A value's least and most in each column, scaled to what is in view.
pub(super) fn value(ui: &Ui, (timeline, axis): (&Timeline, Axis), series: &Series, rect: Rect) {
    let row =
        |x: f32| timeline.frame_at(axis.time_at(x)).saturating_sub(*timeline.frames().start());
    let Some([low, high]) = series.extent(row(rect.left())..row(rect.right()) + 1) else { return };
    let share = |value: f64| if high > low { ((value - low) / (high - low)) as f32 } else { 0.5 };
    let y = |value: f64| rect.bottom() - 1.0 - share(value) * (rect.height() - 2.0);
    let columns = (0..(rect.width() / NARROWEST) as usize).filter_map(|column| {
        let x = rect.left() + column as f32 * NARROWEST;
        let [least, most] = series.extent(row(x)..row(x + NARROWEST) + 1)?;
        let bar = Rect::from_min_max(pos2(x, y(most) - 0.6), pos2(x + NARROWEST, y(least) + 0.6));
        Some(Shape::rect_filled(bar, 0.0, theme::accent()))
    });
    ui.painter().extend(columns);
}

/// Picks which of the selected actor's numbers have a lane.
pub(super) fn menu(ui: &mut Ui, desk: &mut Desk) {
    let (bench, subject) = (desk.bench, Subject::Actor(desk.bench.selection.actor));
    let Some(trace) = bench.session().trace() else { return };
    let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    MenuButton::new("Lanes").config(config).ui(ui, |ui| {
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            let values = trace.values.iter().map(|name| Quantity::Value(name.as_str().into()));
            for quantity in [Quantity::Speed].into_iter().chain(values) {
                let name = subject.label(&quantity, bench.edits.settings());
                let track = Track { subject, quantity };
                if ui.checkbox(&mut bench.tracks.has(&track), name).clicked() {
                    desk.emit(TrackCommand::ToggleLane(track));
                }
            }
        });
    });
}
