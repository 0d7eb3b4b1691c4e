//! The stretch of time in view, which the timeline and the tracks share, and its ruler.

use super::icons::Icon;
use super::theme;
use crate::state::{PlaybackCommand, Workbench};
use eframe::egui::{Align2, Button, PointerButton, Rangef, Rect, Response, Ui, Vec2, pos2, vec2};
use footwork_analysis::words;
use footwork_session::Timeline;
use std::ops::RangeInclusive;

pub(crate) const RULER_HEIGHT: f32 = 17.0;
/// The least room between two of the ruler's labels, in points.
const TICK_SPACING: f64 = 80.0;
/// The narrowest stretch, in seconds: one frame at 60 Hz.
const MIN_SPAN: f64 = 1.0 / 60.0;
/// A young live session is shown as this long, in seconds, so that its lanes do not keep shrinking.
const LIVE_SPAN: f64 = 15.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Zoom {
    /// The start and length of the stretch in view, in seconds; none fits the session.
    zoomed: Option<(f64, f64)>,
    /// The cursor as last drawn. The view follows it only when it moves.
    cursor: usize,
}

/// Maps the session's time to the screen.
#[derive(Clone, Copy)]
pub(crate) struct Axis {
    pub x: Rangef,
    start: f64,
    span: f64,
}

impl Axis {
    /// Those in view or, if it lies between two, the one before.
    pub(crate) fn frames(self, timeline: &Timeline) -> RangeInclusive<usize> {
        let (before, last) =
            (timeline.frame_at(self.start), timeline.frame_at(self.start + self.span));
        (before + usize::from(timeline.time_of(before) < self.start - 1e-9)).min(last)..=last
    }

    pub(crate) fn x_of(self, time: f64) -> f32 {
        // Far outside the view, an f32 would lose its precision.
        let share = ((time - self.start) / self.span).clamp(-1.0, 2.0);
        self.x.min + share as f32 * self.x.span()
    }

    /// The place of a frame, to half a point. Zoomed out, all lanes then read the same few times.
    pub(crate) fn of_frames(self, timeline: &Timeline) -> impl Fn(usize) -> f32 {
        let grain = (self.frames(timeline).count() / (2 * self.x.span() as usize).max(1)).max(1);
        move |frame| self.x_of(timeline.time_of(frame - frame % grain))
    }

    pub(crate) fn time_at(self, x: f32) -> f64 {
        self.start + f64::from((x - self.x.min) / self.x.span()) * self.span
    }
}

/// What follows the items that are `passed`, which all come first. It searches outward from the
/// start, since a lane's next mark is near and far probes of an hour's marks miss the cache.
pub(crate) fn after<T>(items: &[T], passed: impl Fn(&T) -> bool) -> &[T] {
    let mut reach = 1;
    while items.get(reach - 1).is_some_and(&passed) {
        reach *= 2;
    }
    let (from, to) = (reach / 2, (reach - 1).min(items.len()));
    &items[from + items[from..to].partition_point(passed)..]
}

/// The frame nearest to `time`.
pub(crate) fn nearest_frame(timeline: &Timeline, time: f64) -> usize {
    let before = timeline.frame_at(time);
    let middle = timeline.time_of(before).midpoint(timeline.time_of(before + 1));
    (before + usize::from(time > middle)).min(*timeline.frames().end())
}

impl Zoom {
    pub(crate) fn fit_button(&mut self, ui: &mut Ui, text: &str) {
        if ui.add_enabled(self.zoomed.is_some(), Button::new(text)).clicked() {
            self.zoomed = None;
        }
    }

    /// The command that moves the cursor to a pressed pointer.
    pub(crate) fn scrub(
        &mut self,
        response: &Response,
        axis: Axis,
        timeline: &Timeline,
    ) -> Option<PlaybackCommand> {
        let pressed =
            response.ctx.input(|input| input.pointer.primary_down()) || response.clicked();
        let at = response.interact_pointer_pos().filter(|_| pressed)?;
        self.cursor = nearest_frame(timeline, axis.time_at(axis.x.clamp(at.x)));
        Some(PlaybackCommand::Seek(self.cursor))
    }

    pub(crate) fn axis(&mut self, bench: &Workbench, timeline: &Timeline, x: Rangef) -> Axis {
        let first = timeline.time_of(0);
        let grows = bench.recorder.live.is_some()
            || bench.recorder.listening.as_ref().is_some_and(|l| l.has_frames());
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

    pub(crate) fn zoom_and_pan(
        &mut self,
        response: &Response,
        axis: Axis,
        (wheel, pinch): (Vec2, f32),
    ) {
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
pub(crate) fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|n| n * decade).into_iter().find(|&step| step >= least);
    step.unwrap_or(10.0 * decade)
}

/// As [`round_step`], but from ten seconds on as a clock divides.
fn clock_step(least: f64) -> f64 {
    let steps = [15.0, 30.0, 60.0, 120.0, 300.0, 600.0, 900.0, 1800.0];
    match steps.into_iter().find(|&step| step >= least) {
        _ if least <= 10.0 => round_step(least),
        Some(step) => step,
        None => 3600.0 * round_step((least / 3600.0).max(1.0)),
    }
}

/// `1.5 s`, `2:05.25` or `1:00:00`.
pub(crate) fn clock(time: f64) -> String {
    let millis = (time * 1000.0).round() as i64;
    let (minutes, millis) = (millis / 60_000, millis % 60_000);
    let seconds = format!("{:02}.{:03}", millis / 1000, millis % 1000);
    let seconds = seconds.trim_end_matches('0').trim_end_matches('.');
    match minutes {
        ..1 => format!("{} s", words::rounded(time, 3)),
        1..60 => format!("{minutes}:{seconds}"),
        _ => format!("{}:{:02}:{seconds}", minutes / 60, minutes % 60),
    }
}

/// Marks times or, once there is room for a label at every other frame, frames.
pub(crate) fn ruler(ui: &Ui, axis: Axis, timeline: &Timeline, track: Rect) {
    let painter = ui.painter_at(track.expand2(vec2(1.0, 0.0)));
    let tick = |time: f64, text: Option<String>| {
        let x = axis.x_of(time);
        painter.vline(x, track.y_range(), (1.0, theme::line()));
        if let Some(text) = text.filter(|text| x + 6.0 * text.len() as f32 + 6.0 < track.right()) {
            painter.text(
                pos2(x + 4.0, track.top()),
                Align2::LEFT_TOP,
                text,
                theme::small(),
                theme::weak(),
            );
        }
    };
    let (labels, frames) = (f64::from(axis.x.span()) / TICK_SPACING, axis.frames(timeline));
    let count = (frames.end() - frames.start() + 1) as f64;
    if count <= 2.0 * labels && axis.span < 1.0 {
        let every = if count <= labels { 1 } else { 2 };
        for frame in frames {
            tick(timeline.time_of(frame), (frame % every == 0).then(|| format!("frame {frame}")));
        }
        return;
    }
    let step = clock_step(axis.span / labels);
    for count in (axis.start / step - 1e-9).ceil() as i64..=((axis.start + axis.span) / step) as i64
    {
        tick(count as f64 * step, Some(clock(count as f64 * step)));
    }
}

pub(crate) fn cursor(ui: &Ui, axis: Axis, time: f64, track: Rect) {
    let x = axis.x_of(time);
    if axis.x.expand(0.5).contains(x) {
        ui.painter().vline(x, track.y_range(), (1.0, theme::strong()));
        Icon::Opened.paint(ui.painter(), pos2(x, track.top() + 2.0), theme::strong());
    }
}

#[test]
fn long_times_read_as_a_clock() {
    assert_eq!(
        [1.5, 60.0, 125.25, 130.0, 3600.0].map(clock),
        ["1.5 s", "1:00", "2:05.25", "2:10", "1:00:00"]
    );
    assert_eq!([3.0, 17.0, 200.0, 2000.0].map(clock_step), [5.0, 30.0, 300.0, 3600.0]);
}

#[test]
fn after_skips_exactly_the_passed_items() {
    for (length, passed) in (0..40).flat_map(|length| (0..=length).map(move |at| (length, at))) {
        let items: Vec<_> = (0..length).collect();
        assert_eq!(after(&items, |&item| item < passed), &items[passed..]);
    }
}
