//! The timeline: a ruler, and lanes for actors and squads. Only messages are read from frames.

use super::contacts;
use super::edges::{self, EdgeDrag, Handle};
use super::icons::Icon;
use super::lanes::{self, Lane};
use super::messages::{Messages, Places};
use super::widgets::{self, Cells, Desk};
use super::{machines, theme};
use crate::draw::machines::Machines;
use crate::draw::palette;
use crate::workbench::{Command, Workbench};
use eframe::egui::{
    Align2, Button, Color32, PointerButton, Rangef, Rect, Response, RichText, Sense, Ui, Vec2,
    WidgetInfo, WidgetType, pos2, vec2,
};
use footwork_analysis::words;
use footwork_session::{Activity, ActivityKind, Timeline};
use footwork_sim::ActorId;

const NAMES_WIDTH: f32 = 110.0;
/// What a machine's name adds to it.
const MACHINE_WIDTH: f32 = 40.0;
const RULER_HEIGHT: f32 = 17.0;
/// The most lines in a tooltip.
const MAX_LINES: usize = 8;
/// The narrowest stretch, in seconds: a few frames.
const MIN_SPAN: f64 = 0.05;
/// A young live session is shown as this long, in seconds, so that its lanes do not keep shrinking.
const LIVE_SPAN: f64 = 15.0;

#[derive(Default)]
pub(super) struct TimelinePanel {
    /// The start and length of the stretch in view, in seconds; none fits the session.
    zoomed: Option<(f64, f64)>,
    /// The cursor as last drawn. The view follows it only when it moves.
    cursor: usize,
    /// The actor whose lane was last brought into view.
    actor: ActorId,
    edge_drag: EdgeDrag,
    messages: Messages,
}

/// Maps the session's time to the screen.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub x: Rangef,
    start: f64,
    span: f64,
}

impl Axis {
    pub(super) fn x_of(self, time: f64) -> f32 {
        // Far outside the view, an f32 would lose its precision.
        let share = ((time - self.start) / self.span).clamp(-1.0, 2.0);
        self.x.min + share as f32 * self.x.span()
    }

    pub(super) fn time_at(self, x: f32) -> f64 {
        self.start + f64::from((x - self.x.min) / self.x.span()) * self.span
    }
}

/// The frame nearest to `time`.
pub(super) fn nearest_frame(timeline: &Timeline, time: f64) -> usize {
    let before = timeline.frame_at(time);
    let middle = timeline.time_of(before).midpoint(timeline.time_of(before + 1));
    (before + usize::from(time > middle)).min(*timeline.frames().end())
}

impl TimelinePanel {
    pub(super) fn controls(&mut self, ui: &mut Ui) {
        let fit = ui.add_enabled(self.zoomed.is_some(), Button::new("Fit"));
        if fit.clicked() {
            self.zoomed = None;
        }
        ui.label(
            RichText::new("Drag a window's edge for a what-if. Wheel zooms, right drag pans ")
                .small()
                .weak(),
        );
    }

    pub(super) fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let (timeline, area) = (bench.session.timeline(), ui.max_rect());
        let machines = bench.machines();
        let views = machines.iter().flat_map(|all| &all.names).map(|name| bench.session.on(name));
        let timelines: Vec<_> = views.flatten().map(|view| view.timeline()).collect();
        let timeline_of =
            |lane: Lane| lane.machine.map_or(&timeline, |machine| &timelines[machine]);
        let names_width = NAMES_WIDTH + machines.as_ref().map_or(0.0, |_| MACHINE_WIDTH);
        // The scroll bar keeps the right edge.
        let track = area.with_min_x(area.left() + names_width).with_max_x(area.right() - 10.0);
        if track.width() < 1.0 {
            return;
        }
        let axis = self.axis(bench, &timeline, track.x_range());
        ruler(ui, axis, track);
        ui.add_space(RULER_HEIGHT);
        let settings = bench.tuning.settings();
        let all = Lane::all(bench, &timeline, &timelines);
        // Squads stack their orders, and so take more height if there is any.
        let (count, most) = (all.len(), if settings.actors.is_empty() { 48.0 } else { 32.0 });
        let height = (ui.available_height() / count.max(1) as f32).floor().clamp(15.0, most);
        let (mut lanes, mut handles, mut pointed) = (Vec::new(), Vec::new(), None);
        // Over the names the wheel scrolls the lanes; over the track it zooms.
        let over_track = ui.rect_contains_pointer(track);
        let wheel = vec2(0.0, if over_track { 0.0 } else { 1.0 });
        let mut scroll = widgets::filling().wheel_scroll_multiplier(wheel);
        if std::mem::replace(&mut self.actor, bench.selection.actor) != self.actor {
            let row = all.partition_point(|lane| lane.actor <= self.actor);
            let offset = row as f32 * height - ui.available_height();
            scroll = scroll.vertical_scroll_offset(offset.max(0.0));
        }
        let scrolled = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
        let foot = |lane: Lane| Some(bench.contacts(lane.actor).nth(lane.foot?)?.1);
        widgets::list(ui, scroll, (count, height), |ui, row| {
            let lane = all[row];
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
            name(ui, desk, (lane, machines.as_ref()), rect.with_max_x(track.left() - 4.0));
            let rect = Rect::from_x_y_ranges(axis.x, rect.y_range()).shrink2(vec2(0.0, 1.0));
            let clip = ui.clip_rect();
            ui.shrink_clip_rect(rect);
            ui.painter().rect_filled(rect, 3.0, theme::RAISED.gamma_multiply(0.55));
            if let Some(foot) = foot(lane) {
                contacts::foot(ui, &timeline, axis, foot, rect);
            } else if settings.squad_of(lane.actor).is_some() {
                pointed = pointed.or(lanes::orders(ui, (bench, &timeline), axis, lane, rect));
            } else {
                let rect = contacts::strides(ui, timeline_of(lane), axis, lane.actor, rect);
                handles.extend(attempts(ui, bench, timeline_of(lane), axis, lane.actor, rect));
            }
            if lane.machine.is_none() || lane.machine == machines.as_ref().map(|all| all.shown) {
                findings(ui, (bench, &timeline), axis, lane, rect);
            }
            ui.set_clip_rect(clip);
            lanes.push((lane, rect));
        });
        let mut passing = Vec::new();
        if let Some((machines, &(first, rect))) = machines.as_ref().zip(lanes.first()) {
            let above = all.partition_point(|&lane| lane < first) as f32;
            let place = |row: usize| rect.translate(vec2(0.0, (row as f32 - above) * height));
            let placed: Vec<_> =
                all.iter().enumerate().map(|(row, &lane)| (lane, place(row))).collect();
            let painter = ui.painter_at(track.with_min_y(track.top() + RULER_HEIGHT));
            let places = Places { axis, timeline: &timeline, lanes: &placed };
            passing = self.messages.show(
                &painter,
                (bench, machines),
                &places,
                ui.ctx().pointer_hover_pos(),
            );
        }
        let x = axis.x_of(timeline.time_of(bench.playback.cursor));
        if axis.x.expand(0.5).contains(x) {
            ui.painter().vline(x, track.y_range(), (1.0, theme::STRONG));
            Icon::Opened.paint(ui.painter(), pos2(x, track.top() + 2.0), theme::STRONG);
        }

        let response = ui.interact(track, ui.id().with("track"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Timeline track"));
        self.zoom_and_pan(&response, axis, scrolled);
        if self.edge_drag.interact(ui, desk, (&response, &timeline, axis), &handles) {
            return;
        }
        let pressed = ui.input(|input| input.pointer.primary_down()) || response.clicked();
        if let Some(at) = response.interact_pointer_pos().filter(|_| pressed) {
            let frame = nearest_frame(&timeline, axis.time_at(axis.x.clamp(at.x)));
            self.cursor = frame;
            desk.emit(Command::Seek(frame));
        }
        let Some(at) = response.hover_pos() else { return };
        let is_here = |(_, rect): &&(_, Rect)| rect.expand2(vec2(0.0, 1.0)).contains(at);
        let Some(&(lane, _)) = lanes.iter().find(is_here) else { return };
        let frame = nearest_frame(&timeline, axis.time_at(at.x));
        let here = timeline_of(lane).activities().iter().filter(|a| {
            Lane::of(a) == Lane { machine: None, ..lane }
                && (a.first_frame..=a.last_frame.unwrap_or(usize::MAX)).contains(&frame)
        });
        let count = passing.len() + here.clone().count();
        let mut lines: Vec<_> =
            passing.into_iter().chain(here.map(describe)).take(MAX_LINES).collect();
        let more = count - lines.len();
        lines.extend((more > 0).then(|| format!("and {more} more")));
        lines.extend(foot(lane).and_then(|foot| contacts::describe(foot, frame)));
        if !lines.is_empty() {
            if response.clicked() {
                desk.emit(Command::SelectActor(lane.actor));
                desk.commands.extend(pointed.map(|order| Command::PinOrder(order.start_frame)));
            }
            response.on_hover_text_at_pointer(lines.join("\n"));
        }
    }

    fn axis(&mut self, bench: &Workbench, timeline: &Timeline, x: Rangef) -> Axis {
        let first = timeline.time_of(0);
        let grows =
            bench.live.is_some() || bench.listening.as_ref().is_some_and(|l| l.has_frames());
        let least = if grows { LIVE_SPAN } else { MIN_SPAN };
        let whole = timeline.seconds().max(least);
        let now = timeline.time_of(bench.playback.cursor);
        let moved = std::mem::replace(&mut self.cursor, bench.playback.cursor) != self.cursor;
        self.zoomed.take_if(|(_, span)| *span >= whole);
        let Some((start, span)) = &mut self.zoomed else {
            return Axis { x, start: first, span: whole };
        };
        if moved && !(*start..=*start + *span).contains(&now) {
            *start = now - *span * 0.2;
        }
        *start = start.min(first + whole - *span).max(first);
        Axis { x, start: *start, span: *span }
    }

    fn zoom_and_pan(&mut self, response: &Response, axis: Axis, (wheel, pinch): (Vec2, f32)) {
        let pans =
            [PointerButton::Secondary, PointerButton::Middle].map(|b| response.dragged_by(b));
        let (mut slide, mut zoom) = (0.0, 1.0);
        if pans.contains(&true) {
            slide = response.drag_delta().x;
        } else if response.hovered() {
            (slide, zoom) = (wheel.x, f64::from((wheel.y / 200.0).exp() * pinch));
        }
        if slide != 0.0 || zoom != 1.0 {
            let pivot = axis.time_at(response.hover_pos().map_or(axis.x.center(), |at| at.x));
            let span = (axis.span / zoom).max(MIN_SPAN);
            let start = pivot - (pivot - axis.start) * span / axis.span;
            self.zoomed = Some((start - f64::from(slide / axis.x.span()) * span, span));
            response.ctx.request_repaint();
        }
    }
}

/// The first of 1, 2, 5, 10, 20 and so on, in any decade, that is at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|n| n * decade).into_iter().find(|&step| step >= least);
    step.unwrap_or(10.0 * decade)
}

fn ruler(ui: &Ui, axis: Axis, track: Rect) {
    let step = round_step(axis.span * 80.0 / f64::from(axis.x.span()));
    let painter = ui.painter_at(track.expand2(vec2(1.0, 0.0)));
    let first = (axis.start / step - 1e-9).ceil() as i64;
    for tick in first..=((axis.start + axis.span) / step) as i64 {
        let time = tick as f64 * step;
        let x = axis.x_of(time);
        painter.vline(x, track.y_range(), (1.0, theme::LINE));
        if x + 36.0 < track.right() {
            let (at, text) = (pos2(x + 4.0, track.top()), format!("{} s", words::rounded(time, 3)));
            painter.text(at, Align2::LEFT_TOP, text, theme::small(), theme::WEAK);
        }
    }
}

fn name(ui: &Ui, desk: &mut Desk, (lane, all): (Lane, Option<&Machines>), rect: Rect) {
    let Lane { actor: id, spawns, foot, machine } = lane;
    if let Some((name, _)) = foot.and_then(|foot| desk.bench.contacts(id).nth(foot)) {
        let cells = Cells::new(ui, rect.with_min_x(rect.left() + 17.0));
        return cells.rest(&format!("{name} foot"), theme::small(), theme::WEAK);
    }
    let settings = desk.bench.tuning.settings();
    let team = settings.actors.get(id).map(|actor| actor.settings.team);
    let (color, what) = match team {
        Some(team) => (theme::solid(palette::team(team)), ""),
        None if spawns => (theme::solid(palette::WARP), " spawns"),
        None => (theme::ACCENT, " tasks"),
    };
    let mut text = format!("{}{what}", settings.actor_name(id));
    let (mut color, mut selected, mut view) = (color, desk.bench.selection.actor == id, None);
    if let Some((machine, Machines { names, shown })) = machine.zip(all) {
        text += &format!(" on {}", names[machine]);
        (color, view) = (machines::color(machine), Some(names[machine].clone()));
        selected &= machine == *shown;
    }
    if selected {
        ui.painter().rect_filled(rect.shrink2(vec2(0.0, 1.0)), 4.0, theme::SELECTED);
    }
    Cells::new(ui, rect).icon(Icon::Disc, color).rest(
        &text,
        theme::small(),
        if selected { theme::STRONG } else { theme::TEXT },
    );
    let response = ui.interact(rect, ui.id().with((id, spawns, machine)), Sense::CLICK);
    response
        .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Lane of {text}")));
    if response.clicked() {
        desk.emit(Command::SelectActor(id));
        desk.commands.extend(view.map(Command::ShowMachine));
    }
}

fn attempts(
    ui: &mut Ui,
    bench: &Workbench,
    timeline: &Timeline,
    axis: Axis,
    actor: ActorId,
    rect: Rect,
) -> Vec<Handle> {
    let painter = ui.painter();
    let x_of = |frame| axis.x_of(timeline.time_of(frame));
    let activities = timeline.activities();
    let begun = activities.partition_point(|a| x_of(a.first_frame) <= rect.right());
    let own = activities[..begun]
        .iter()
        .enumerate()
        .filter(|(_, a)| a.actor == actor && a.kind != ActivityKind::Stride);
    // Where a jump and an attack overlap, attacks take the upper half and jumps the lower.
    let attempts = own.clone().map(|(_, a)| a).filter(|a| a.kind == a.kind.attempt());
    let overlaps = attempts.clone().zip(attempts.skip(1)).any(|(a, next)| {
        a.kind != next.kind && a.last_frame.is_none_or(|last| last > next.first_frame)
    });
    let rows: [Rect; 2] =
        if overlaps { rect.split_top_bottom_at_fraction(0.5).into() } else { [rect; 2] };
    // Zoomed out, many attempts share a point of the screen, and one of them is enough.
    let mut drawn = [(f32::MIN, false); 2];
    let (mut wide, mut unnamed) = (Vec::new(), None);
    for (index, activity) in own {
        let row = usize::from(activity.kind.attempt() == ActivityKind::Traversal);
        let (rect, (covered, detailed)) = (rows[row], &mut drawn[row]);
        let (left, right) =
            (x_of(activity.first_frame), x_of(activity.last_frame.unwrap_or(usize::MAX)));
        let bar = Rect::from_x_y_ranges(left..=right.max(left + 1.5), rect.y_range());
        match activity.kind {
            _ if right < rect.left() => {}
            ActivityKind::Order | ActivityKind::FailedSpawn | ActivityKind::Stride => {}
            ActivityKind::Attack | ActivityKind::Traversal => {
                *detailed = bar.width() >= 6.0;
                if activity.kind == ActivityKind::Traversal {
                    unnamed = Some(&activity.label);
                }
                if *detailed || right > *covered {
                    *covered = bar.right();
                    painter.rect_filled(bar, 3.0, theme::LINE.lerp_to_gamma(theme::ACCENT, 0.18));
                }
                if bar.width() > 44.0 {
                    wide.push(index);
                    let own = activities[index + 1..].iter().filter(|a| a.actor == actor);
                    let own = own.filter(|a| a.kind.attempt() == activity.kind);
                    let parts = own.take_while(|part| part.kind != part.kind.attempt());
                    let ends = parts.map(|part| x_of(part.last_frame.unwrap_or(usize::MAX)));
                    let free = bar.with_min_x(ends.fold(left, f32::max));
                    write_if_it_fits(ui, free.intersect(rect), &activity.label, theme::STRONG);
                }
            }
            _ if !*detailed => {}
            ActivityKind::Window(window) => {
                let bar = bar.shrink2(vec2(0.5, (rect.height() * 0.12).floor()));
                painter.rect_filled(bar, 2.0, theme::solid(palette::window(window)));
                let text = window.label().trim_end_matches(" Window").trim_start_matches("UPC ");
                write_if_it_fits(ui, bar.intersect(rect), text, theme::CHROME);
            }
            ActivityKind::LedgeWarp => {
                let bar = bar.shrink2(vec2(0.5, (rect.height() * 0.12).floor()));
                painter.rect_filled(bar, 2.0, theme::solid(palette::WARP));
                // Warps cover most of a traversal, so the first one bears the action's name.
                let text = unnamed.take().unwrap_or(&activity.label);
                write_if_it_fits(ui, bar.intersect(rect), text, theme::CHROME);
            }
            ActivityKind::Hit => {
                let color = theme::solid(palette::HIT);
                painter.circle(pos2(left, rect.center().y), 4.5, color, (1.5, theme::CHROME));
            }
        }
    }
    let edges = |index| edges::show(ui, (bench, timeline), axis, &activities[index..], rows[0]);
    wide.into_iter().flat_map(edges).collect()
}

fn findings(
    ui: &Ui,
    (bench, timeline): (&Workbench, &Timeline),
    axis: Axis,
    lane: Lane,
    rect: Rect,
) {
    for finding in bench.shown_findings().filter(|finding| finding.attempt.actor == lane.actor) {
        let spawns = finding.subject.is_some() && &*finding.attempt.label == "spawn";
        let at = pos2(axis.x_of(timeline.time_of(finding.frame)), rect.center().y);
        if spawns == lane.spawns && lane.foot.is_none() && rect.expand(7.0).contains(at) {
            ui.painter().circle_filled(at, 7.5, theme::CHROME);
            Icon::Diamond.paint(ui.painter(), at, theme::solid(palette::MISS));
        }
    }
}

/// Returns whether it did.
pub(super) fn write_if_it_fits(ui: &Ui, room: Rect, text: &str, color: Color32) -> bool {
    let galley = ui.painter().layout_no_wrap(text.into(), theme::small(), color);
    let fits = room.width() > galley.size().x + 18.0 && room.height() >= 9.0;
    if fits {
        ui.painter().galley(room.left_center() + vec2(9.0, -galley.size().y / 2.0), galley, color);
    }
    fits
}

fn describe(activity: &Activity) -> String {
    let what = match activity.kind {
        ActivityKind::Attack
        | ActivityKind::Traversal
        | ActivityKind::LedgeWarp
        | ActivityKind::Stride
        | ActivityKind::Order => &activity.label,
        ActivityKind::FailedSpawn => {
            return format!("A spawn failed in frame {}", activity.first_frame);
        }
        ActivityKind::Window(window) => window.label(),
        ActivityKind::Hit => return format!("Hit in frame {}", activity.first_frame),
    };
    let until = activity.last_frame.map_or("the end".into(), |frame| frame.to_string());
    format!("{what}: frames {} to {until}", activity.first_frame)
}
