//! What lies on the timeline's ruler: the loop range, which a drag sets, and the bookmarks.

use crate::state::PlaybackCommand;
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::theme;
use crate::ui::widgets::time_axis::{Axis, RULER_HEIGHT, nearest_frame};
use eframe::egui::{
    CursorIcon, PointerButton, Rect, Response, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType,
    pos2,
};
use footwork_session::Timeline;

/// How near to an end of the range or a bookmark the pointer takes it, in points.
const GRIP: f32 = 6.0;

#[derive(Default)]
pub(super) struct LoopRange {
    /// The end that stays put during a drag.
    anchor: Option<usize>,
}

impl LoopRange {
    /// Returns the ruler's response.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        desk: &mut Desk,
        (axis, timeline): (Axis, &Timeline),
        track: Rect,
    ) -> Response {
        let (playback, marks) = (&desk.bench.playback, desk.bench.session().bookmarks());
        let (ruler, painter) = (track.with_max_y(track.top() + RULER_HEIGHT), ui.painter_at(track));
        let x_of = |frame| axis.x_of(timeline.time_of(frame));
        let ends = playback.range.clone().map(|range| range.into_inner());
        if let Some((start, end)) = ends {
            let (x, color) = (
                x_of(start)..=x_of(end),
                if playback.looping { theme::accent() } else { theme::weak() },
            );
            painter.rect_filled(
                Rect::from_x_y_ranges(x.clone(), track.y_range()),
                0.0,
                color.gamma_multiply(0.07),
            );
            painter.rect_filled(
                Rect::from_x_y_ranges(x, ruler.y_range()),
                0.0,
                color.gamma_multiply(0.22),
            );
            for end in [start, end] {
                painter.vline(x_of(end), ruler.y_range(), (3.0, color));
            }
        }
        if let Some(moment) = playback.moment.as_ref().filter(|_| playback.playing) {
            let x = x_of(*moment.frames.start())..=x_of(*moment.frames.end());
            let band = Rect::from_x_y_ranges(x, track.y_range());
            painter.rect_filled(band, 0.0, theme::accent().gamma_multiply(0.15));
        }
        for x in marks.iter().map(|mark| x_of(mark.frame)).filter(|&x| axis.x.contains(x)) {
            let top = ruler.top() + 7.0;
            painter.vline(x, top..=track.bottom(), (1.0, theme::warning().gamma_multiply(0.6)));
            let flag = vec![pos2(x, top), pos2(x + 9.0, top + 5.0), pos2(x, top + 10.0)];
            painter.add(Shape::convex_polygon(flag, theme::warning(), Stroke::NONE));
        }

        let response = ui.interact(ruler, ui.id().with("ruler"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Timeline ruler"));
        let frame_at = |x| nearest_frame(timeline, axis.time_at(axis.x.clamp(x)));
        let distance = |frame, x: f32| (x_of(frame) - x).abs();
        let other_end = |x| {
            let (start, end) = ends?;
            let (near, far) =
                if distance(start, x) < distance(end, x) { (start, end) } else { (end, start) };
            (distance(near, x) <= GRIP).then_some(far)
        };
        if response.drag_started_by(PointerButton::Primary) {
            let origin = ui.input(|input| input.pointer.press_origin());
            self.anchor = origin.map(|at| other_end(at.x).unwrap_or(frame_at(at.x)));
        }
        let Some(at) = response.interact_pointer_pos().or(response.hover_pos()) else {
            return response;
        };
        let (frame, near) =
            (frame_at(at.x), marks.iter().filter(|mark| distance(mark.frame, at.x - 3.0) <= GRIP));
        let mark = near.min_by_key(|mark| mark.frame.abs_diff(frame));
        if let Some(anchor) = self.anchor.filter(|_| response.dragged_by(PointerButton::Primary)) {
            let range = anchor.min(frame)..=anchor.max(frame);
            if anchor != frame && playback.range.as_ref() != Some(&range) {
                desk.emit(PlaybackCommand::SetRange(range));
            }
        } else if response.double_clicked() {
            desk.emit(PlaybackCommand::ClearRange);
        } else if response.clicked() {
            desk.emit(PlaybackCommand::Seek(mark.map_or(frame, |mark| mark.frame)));
        }
        if other_end(at.x).is_some() {
            ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        }
        response.on_hover_text_at_pointer(match (mark, ends) {
            (Some(mark), _) => {
                format!("Bookmark in frame {}\n{}", mark.frame, mark.note).trim_end().into()
            }
            (_, Some((start, end))) => {
                format!("Range: frames {start} to {end}. A double click clears it")
            }
            _ => "Drag to set a loop range".to_string(),
        })
    }
}
