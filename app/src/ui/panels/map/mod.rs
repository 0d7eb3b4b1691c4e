//! The whole session from above, or from the side in a 2D game: the ground, every path, the
//! findings, and where the actors are now.

mod picture;
mod view;

use super::{Pane, Panel, Slot};
use crate::draw::palette;
use crate::state::{PlaybackCommand, Request, SelectCommand, ViewCommand, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::marks::{self, Mark};
use crate::ui::widgets::time_axis::round_step;
use crate::ui::widgets::{self, theme};
use eframe::egui::{Align2, Button, Painter, Pos2, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use footwork_analysis::words::rounded;
use footwork_sim::ActorId;
use footwork_sim::math::facing;
use picture::Picture;
use std::collections::HashMap;
use view::{Plane, View};

pub(crate) const PANE: Pane =
    Pane::of::<MapPanel>("Map", Slot::Map).when(|bench| !bench.edits.settings().actors.is_empty());

/// Among more actors than this, only the selected one is named.
const MOST_NAMED: usize = 12;
/// A click this many points from a path goes to it.
const PATH_REACH: f32 = 10.0;

#[derive(Default)]
struct MapPanel {
    /// None fits all the paths.
    moved: Option<View>,
    picture: Picture,
}

impl Panel for MapPanel {
    fn controls(&mut self, ui: &mut Ui, _: &mut Desk) {
        if ui.add_enabled(self.moved.is_some(), Button::new("Whole Map")).clicked() {
            self.moved = None;
        }
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let Some(bounds) = self.picture.bounds(bench, Plane::of(bench)) else {
            let is_read = bench.survey.frames > 0;
            return widgets::empty(ui, if is_read { "No actor is alive." } else { "Reading…" });
        };
        let size = ui.available_size().max(Vec2::splat(1.0));
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Map view"));
        let fitted = View::fitting(Plane::of(bench), bounds, rect);
        let before = self.moved.map_or(fitted, |moved| View { rect, ..moved });
        let view = before.steered(ui, &response);
        self.moved = self.moved.or((view != before).then_some(view)).map(|_| view);

        let painter = ui.painter_at(rect);
        self.picture.paint(&painter, bench, view);
        actors(&painter, bench, view);
        let marks = findings(&painter, bench, view);
        scale(&painter, view);

        let Some(pointer) = response.hover_pos() else { return };
        if let Some(mark) = marks.iter().find(|mark| mark.is_under(pointer)) {
            desk.emit_all(response.clicked().then_some(SelectCommand::Watch(mark.rank)));
            response.on_hover_text_at_pointer(mark.describe(&bench.findings));
        } else if response.clicked()
            && let Some((actor, frame)) = path_at(bench, view, pointer)
        {
            desk.emit(SelectCommand::Actor(actor));
            desk.emit(PlaybackCommand::Seek(frame));
            desk.emit(ViewCommand::FrameSelection);
        }
    }

    fn margin(&self) -> Vec2 {
        Vec2::ZERO
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        if matches!(request, Request::ForgetSession | Request::ForgetLog) {
            *self = Self::default();
        }
        false
    }
}

fn actors(painter: &Painter, bench: &Workbench, view: View) {
    let Ok(frame) = bench.session().frame(bench.playback.cursor) else { return };
    let (settings, selected) = (bench.edits.settings(), bench.selection.actor);
    let are_named = frame.actors.present().len() <= MOST_NAMED;
    for (id, sample) in frame.actors.present().filter(|(_, sample)| sample.alive) {
        let team = settings.actors.get(id).map_or(0, |actor| actor.settings.team);
        let (at, color) = (view.place(sample.position), theme::solid(palette::team(team)));
        let ahead = view.place(sample.position + facing(sample.yaw).extend(0.0) * 100.0) - at;
        painter.line_segment([at, at + ahead.normalized() * 9.0], (2.0, theme::strong()));
        painter.circle(at, 3.5, color, (1.0, theme::strong()));
        if are_named || id == selected {
            let color = if id == selected { theme::strong() } else { theme::text() };
            let name =
                painter.layout_no_wrap(settings.actor_name(id).into(), theme::small(), color);
            let rect = Align2::CENTER_BOTTOM.anchor_size(at - vec2(0.0, 11.0), name.size());
            painter.rect_filled(rect.expand2(vec2(2.0, 0.0)), 3.0, theme::backing());
            painter.galley(rect.min, name, color);
        }
    }
}

/// Findings that would cover each other are one mark.
fn findings(painter: &Painter, bench: &Workbench, view: View) -> Vec<Mark> {
    let (mut marks, mut cells) = (Vec::<Mark>::new(), HashMap::<_, usize>::new());
    let (all, mut selected) = (bench.findings.all.iter().enumerate(), None);
    for (rank, found) in all.filter(|(_, found)| found.session == bench.sessions.shown) {
        let on_path = || bench.survey.overview.path(found.attempt.actor)?.at(found.frame);
        let place = found.subject.as_ref().map(|it| it.place).or_else(on_path);
        let Some(at) = place.map(|it| view.place(it)).filter(|&at| view.rect.contains(at)) else {
            continue;
        };
        // A cell is small enough that two marks cannot share one.
        let [x, y] = [at.x, at.y].map(|it| (it / (marks::SPACING * 0.7)).floor() as i32);
        let around = (0..25).filter_map(|it| cells.get(&(x + it % 5 - 2, y + it / 5 - 2)));
        let near = around.copied().find(|&it| marks[it].at.distance(at) < marks::SPACING);
        let place = near.unwrap_or(marks.len());
        match marks.get_mut(place) {
            Some(mark) => mark.count += 1,
            None => {
                cells.insert((x, y), place);
                marks.push(Mark::one(at, rank));
            }
        }
        selected = selected.or((bench.selection.finding == Some(rank)).then_some(marks[place].at));
    }
    marks.iter().rev().for_each(|mark| mark.paint(painter, &bench.findings));
    selected.into_iter().for_each(|at| Mark::ring(painter, at));
    marks
}

/// The actor and the frame of the nearest point of any path.
fn path_at(bench: &Workbench, view: View, pointer: Pos2) -> Option<(ActorId, usize)> {
    let points = bench.survey.overview.paths().flat_map(|(actor, path)| {
        let distance = move |at: glam::Vec3| view.place(at.as_dvec3()).distance(pointer);
        path.points.iter().map(move |point| (distance(point.at), actor, point.frame as usize))
    });
    let (distance, actor, frame) = points.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (distance < PATH_REACH).then_some((actor, frame))
}

/// A bar of a round length, and which way the map looks.
fn scale(painter: &Painter, view: View) {
    let length = round_step(40.0 / view.scale);
    let left = view.rect.left_bottom() + vec2(10.0, -12.0);
    let right = left + vec2((length * view.scale) as f32, 0.0);
    painter.line_segment([left, right], (1.5, theme::weak()));
    let text = format!("{} m, {}", rounded(length / 100.0, 2), view.plane.name());
    painter.text(right + vec2(6.0, 0.0), Align2::LEFT_CENTER, text, theme::small(), theme::weak());
}
