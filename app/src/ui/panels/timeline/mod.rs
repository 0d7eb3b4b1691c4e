//! The timeline: a ruler, and lanes for actors and squads. Only messages are read from frames.

mod bars;
mod contacts;
mod edges;
mod lanes;
mod loop_range;
mod messages;
mod states;

use super::{Pane, Panel, Slot};
use crate::draw::machines::Machines;
use crate::draw::palette;
use crate::state::{Request, SelectCommand, SessionCommand, Workbench};
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::icons::Icon;
use crate::ui::widgets::marks::{self, Mark};
use crate::ui::widgets::time_axis::{self, Axis, RULER_HEIGHT, nearest_frame};
use crate::ui::widgets::{self, Cells, theme};
use bars::Index;
use edges::EdgeDrag;
use eframe::egui::{Rect, RichText, Sense, Ui, WidgetInfo, WidgetType, pos2, vec2};
use footwork_analysis::{AttemptKind, Finding};
use footwork_session::{Activity, ActivityKind, Timeline};
use footwork_sim::ActorId;
use lanes::{Detail, Lane};
use loop_range::LoopRange;
use messages::{Messages, Places};

pub(crate) const PANE: Pane = Pane::of::<TimelinePanel>("Timeline", Slot::Timeline);

const NAMES_WIDTH: f32 = 130.0;
/// What a machine's name adds to it.
const MACHINE_WIDTH: f32 = 40.0;
/// Of a lane, in points.
const LEAST_HEIGHT: f32 = 15.0;
/// The most lines in a tooltip.
const MAX_LINES: usize = 8;

#[derive(Default)]
struct TimelinePanel {
    loop_range: LoopRange,
    /// By machine.
    indices: Vec<Index>,
    /// The actor whose lane was last brought into view.
    actor: ActorId,
    /// The room that the lanes last had, in points.
    room: f32,
    edge_drag: EdgeDrag,
    messages: Messages,
}

impl Panel for TimelinePanel {
    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        desk.zoom.fit_button(ui, "Fit");
        states::menu(ui, desk);
        let hint = match desk.bench.inputs().has(AttemptKind::Attack) {
            true => {
                "Drag a window's edge for a what-if, or the ruler for a loop. The wheel zooms. "
            }
            false => "Drag the ruler for a loop. The wheel zooms, and a right drag pans. ",
        };
        ui.label(RichText::new(hint).small().weak());
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let (timeline, area) = (bench.session().timeline(), ui.max_rect());
        let machines = bench.sessions.machines();
        let views = machines.iter().flat_map(|all| &all.names).map(|name| bench.session().on(name));
        let timelines: Vec<_> = views.flatten().map(|view| view.timeline()).collect();
        let timeline_of =
            |lane: Lane| lane.machine.map_or(&timeline, |machine| &timelines[machine]);
        let names_width = NAMES_WIDTH + machines.as_ref().map_or(0.0, |_| MACHINE_WIDTH);
        // The scroll bar keeps the right edge.
        let track = area.with_min_x(area.left() + names_width).with_max_x(area.right() - 10.0);
        if track.width() < 1.0 {
            return;
        }
        let shown = machines.as_ref().map_or(0, |all| all.shown);
        self.indices.resize_with(timelines.len().max(1), Index::default);
        for (machine, index) in self.indices.iter_mut().enumerate() {
            index.catch_up(timelines.get(machine).unwrap_or(&timeline));
        }
        let indices = &self.indices;
        let own = |lane: Lane| indices[lane.machine.unwrap_or(shown)].of(lane.actor);
        let axis = desk.zoom.axis(bench, &timeline, track.x_range());
        time_axis::ruler(ui, axis, &timeline, track);
        ui.add_space(RULER_HEIGHT);
        let settings = bench.edits.settings();
        let all = Lane::all(bench, &timeline, &indices[..timelines.len()]);
        // Squads stack their orders, and so take more height if there is any.
        let (count, most) = (all.len(), if settings.actors.is_empty() { 48.0 } else { 32.0 });
        let mut marks = Vec::new();
        // Lanes that are scrolled away would hide their findings.
        let of_all = bench.findings.of_session(bench.sessions.shown);
        if count as f32 * LEAST_HEIGHT > ui.available_height() + 4.0 * LEAST_HEIGHT
            && !of_all.is_empty()
        {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), LEAST_HEIGHT));
            Cells::new(ui, rect).rest("All findings", theme::small(), theme::strong());
            let rect = Rect::from_x_y_ranges(axis.x, rect.y_range());
            marks = findings((bench, &timeline), axis, (of_all, |_| true), rect);
        }
        let height =
            (ui.available_height() / count.max(1) as f32).floor().clamp(LEAST_HEIGHT, most);
        let (mut lanes, mut handles, mut pointed) = (Vec::new(), Vec::new(), None);
        // Over the names the wheel scrolls the lanes; over the track it zooms.
        let over_track = ui.rect_contains_pointer(track);
        let wheel = vec2(0.0, if over_track { 0.0 } else { 1.0 });
        let mut scroll = widgets::filling().wheel_scroll_multiplier(wheel);
        let has_shrunk = std::mem::replace(&mut self.room, ui.available_height()) > self.room;
        if std::mem::replace(&mut self.actor, bench.selection.actor) != self.actor || has_shrunk {
            let row = all.partition_point(|lane| lane.actor <= self.actor);
            let offset = row as f32 * height - ui.available_height();
            scroll = scroll.vertical_scroll_offset(offset.max(0.0));
        }
        let scrolled = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
        let foot = |lane: Lane| match lane.detail? {
            Detail::Foot(foot) => Some(bench.contacts.of(lane.actor).nth(foot)?.1),
            _ => None,
        };
        let (overview, shown_rows) =
            (&bench.survey.overview, ui.available_rect_before_wrap().y_range());
        widgets::list(ui, scroll, (count, height), |ui, row| {
            let lane = all[row];
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height));
            name(ui, desk, (lane, machines.as_ref()), rect.with_max_x(track.left() - 4.0));
            let rect = Rect::from_x_y_ranges(axis.x, rect.y_range()).shrink2(vec2(0.0, 1.0));
            let clip = ui.clip_rect();
            ui.shrink_clip_rect(rect);
            ui.painter().rect_filled(rect, 3.0, theme::raised().gamma_multiply(0.55));
            if let Some(foot) = foot(lane) {
                contacts::foot(ui, &timeline, axis, foot, rect);
            } else if let Some(Detail::Label(label)) = lane.detail {
                let all = overview.stretches(lane.actor, label);
                states::stretches(ui, (&timeline, axis), all, rect);
            } else if let Some(Detail::Track(place)) = lane.detail {
                states::value(ui, (&timeline, axis), &bench.tracks.series[place], rect);
            } else if settings.squad_of(lane.actor).is_some() {
                pointed = pointed.or(lanes::orders(ui, (bench, &timeline), axis, lane, rect));
            } else {
                // A thin strip, since only the selected actor has lanes for these.
                let others = states::labels(bench, lane.actor).filter(|_| lane.actor != self.actor);
                for label in others.take(1) {
                    let all = overview.stretches(lane.actor, label);
                    states::stretches(
                        ui,
                        (&timeline, axis),
                        all,
                        rect.with_min_y(rect.bottom() - 2.5),
                    );
                }
                let rect = contacts::strides(ui, timeline_of(lane), axis, &own(lane).strides, rect);
                handles.extend(bars::show(ui, (bench, timeline_of(lane)), axis, own(lane), rect));
            }
            ui.set_clip_rect(clip);
            if lane.detail.is_none() && lane.machine.is_none_or(|machine| machine == shown) {
                let own = bench.findings.of_actor(bench.sessions.shown, lane.actor);
                let is_own = |found: &Finding| {
                    lane.spawns == (found.subject.is_some() && &*found.attempt.label == "spawn")
                };
                let own = findings((bench, &timeline), axis, (own, is_own), rect);
                marks.extend(own.into_iter().filter(|(mark, _)| shown_rows.contains(mark.at.y)));
            }
            lanes.push((lane, rect));
        });
        let painter = ui
            .painter_at(track.expand2(vec2(8.0, 0.0)).with_min_y(track.top() + RULER_HEIGHT - 2.0));
        for (mark, is_selected) in &marks {
            mark.paint(&painter, &bench.findings);
            is_selected.then(|| Mark::ring(&painter, mark.at));
        }
        let lost = gaps(ui, (bench, &timeline), axis, track.with_min_y(track.top() + RULER_HEIGHT));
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

        let response = ui.interact(track, ui.id().with("track"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Timeline track"));
        let ruler = self.loop_range.show(ui, desk, (axis, &timeline), track);
        time_axis::cursor(ui, axis, timeline.time_of(bench.playback.cursor), track);
        let steered = if ruler.hovered() || ruler.dragged() { &ruler } else { &response };
        desk.zoom.zoom_and_pan(steered, axis, scrolled);
        if self.edge_drag.interact(ui, desk, (&response, &timeline, axis), &handles) {
            return;
        }
        let under = |at| marks.iter().find(|(mark, _)| mark.is_under(at));
        let mark = response.hover_pos().and_then(under).map(|(mark, _)| mark);
        if let Some(mark) = mark.filter(|_| response.clicked()) {
            return desk.emit(SelectCommand::Watch(mark.rank));
        }
        let scrubbed = desk.zoom.scrub(&response, axis, &timeline);
        desk.emit_all(scrubbed);
        let Some(at) = response.hover_pos() else { return };
        let is_here = |(_, rect): &&(_, Rect)| rect.expand2(vec2(0.0, 1.0)).contains(at);
        let Some(&(lane, _)) = lanes.iter().find(is_here) else {
            if let Some(mark) = mark {
                response.on_hover_text_at_pointer(mark.describe(&bench.findings));
            }
            return;
        };
        let frame = nearest_frame(&timeline, axis.time_at(at.x));
        let activities = timeline_of(lane).activities();
        let here = own(lane).all.iter().map(|&place| &activities[place]).filter(|a| {
            Lane::of(a) == Lane { machine: None, ..lane }
                && (a.first_frame..=a.last_frame.unwrap_or(usize::MAX)).contains(&frame)
        });
        passing
            .splice(..0, mark.map(|mark| mark.describe(&bench.findings)).into_iter().chain(lost));
        passing.extend(match lane.detail {
            Some(Detail::Label(label)) => overview
                .stretch_at(lane.actor, label, frame)
                .map(|it| format!("{}: frames {} to {}", it.name, it.first, it.last)),
            Some(Detail::Track(place)) => {
                let (series, row) =
                    (&bench.tracks.series[place], frame - timeline.frames().start());
                series.value(row).map(|it| format!("{}: {}", series.name, widgets::number(it)))
            }
            _ => None,
        });
        let count = passing.len() + here.clone().count();
        let mut lines: Vec<_> =
            passing.into_iter().chain(here.map(describe)).take(MAX_LINES).collect();
        let more = count - lines.len();
        lines.extend((more > 0).then(|| format!("and {more} more")));
        lines.extend(foot(lane).and_then(|foot| contacts::describe(foot, frame)));
        if !lines.is_empty() {
            if response.clicked() {
                desk.emit(SelectCommand::Actor(lane.actor));
                desk.emit_all(pointed.map(|order| SelectCommand::PinOrder(order.start_frame)));
            }
            response.on_hover_text_at_pointer(lines.join("\n"));
        }
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        if *request == Request::ForgetSession {
            *self = Self::default();
        }
        false
    }
}

fn name(ui: &Ui, desk: &mut Desk, (lane, all): (Lane, Option<&Machines>), rect: Rect) {
    let Lane { actor: id, spawns, detail, machine } = lane;
    let settings = desk.bench.edits.settings();
    if let Some(detail) = detail {
        let text = match detail {
            Detail::Label(label) => label.key().into(),
            Detail::Foot(foot) => {
                let name = desk.bench.contacts.of(id).nth(foot).map_or("", |(name, _)| name);
                format!("{name} foot")
            }
            Detail::Track(place) => {
                let track = &desk.bench.tracks.series[place].track;
                track.subject.label(&track.quantity, settings)
            }
        };
        let cells = Cells::new(ui, rect.with_min_x(rect.left() + 17.0));
        return cells.rest(&text, theme::small(), theme::weak());
    }
    let team = settings.actors.get(id).map(|actor| actor.settings.team);
    let (color, what) = match team {
        Some(team) => (theme::solid(palette::team(team)), ""),
        None if spawns => (theme::solid(palette::WARP), " spawns"),
        None => (theme::solid(palette::squad(settings.squad_of(id).unwrap_or(0))), " tasks"),
    };
    let mut text = format!("{}{what}", settings.actor_name(id));
    let (mut color, mut selected, mut view) = (color, desk.bench.selection.actor == id, None);
    if let Some((machine, Machines { names, shown })) = machine.zip(all) {
        text += &format!(" on {}", names[machine]);
        (color, view) = (theme::machine(machine), Some(names[machine].clone()));
        selected &= machine == *shown;
    }
    if selected {
        ui.painter().rect_filled(rect.shrink2(vec2(0.0, 1.0)), 4.0, theme::selected());
    }
    Cells::new(ui, rect).icon(Icon::Disc, color).rest(
        &text,
        theme::small(),
        if selected { theme::strong() } else { theme::text() },
    );
    let response = ui.interact(rect, ui.id().with((id, spawns, machine)), Sense::CLICK);
    response
        .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Lane of {text}")));
    if response.clicked() {
        desk.emit(SelectCommand::Actor(id));
        desk.emit_all(view.map(SessionCommand::ShowMachine));
    }
}

/// The marks for some ranks in order of frame, each with whether it has the selected finding.
fn findings(
    (bench, timeline): (&Workbench, &Timeline),
    axis: Axis,
    (all, is_own): (&[usize], impl Fn(&Finding) -> bool),
    rect: Rect,
) -> Vec<(Mark, bool)> {
    let place = axis.of_frames(timeline);
    let x_of = |&rank: &usize| place(bench.findings.all[rank].frame);
    let is_own = |&&rank: &&usize| is_own(&bench.findings.all[rank]);
    let (mut rest, mut marks) = (time_axis::after(all, |it| x_of(it) < rect.left()), Vec::new());
    while let Some(x) = rest.first().map(x_of).filter(|&x| x <= rect.right()) {
        let later = time_axis::after(rest, |rank| x_of(rank) < x + marks::SPACING);
        let near = rest[..rest.len() - later.len()].iter().filter(is_own);
        let is_selected = near.clone().any(|&rank| Some(rank) == bench.selection.finding);
        let (at, count) = (pos2(x, rect.center().y), near.clone().count());
        marks.extend(near.min().map(|&rank| (Mark { at, rank, count }, is_selected)));
        rest = later;
    }
    marks
}

/// Marks the frames that a damaged recording has lost. Returns the words for those under the pointer.
fn gaps(
    ui: &Ui,
    (bench, timeline): (&Workbench, &Timeline),
    axis: Axis,
    track: Rect,
) -> Option<String> {
    let (painter, mut pointed) = (ui.painter_at(track), None);
    for gap in bench.session().gaps() {
        let Some(lost) = &gap.frames else { continue };
        let [left, right] = [*lost.start(), lost.end() + 1].map(|n| axis.x_of(timeline.time_of(n)));
        let band = Rect::from_x_y_ranges(left..=right.max(left + 3.0), track.y_range());
        painter.rect_filled(band, 0.0, theme::warning().gamma_multiply(0.45));
        if ui.rect_contains_pointer(band) {
            pointed = Some(format!("Damaged: {gap}"));
        }
    }
    pointed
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
