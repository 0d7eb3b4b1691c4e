//! The measures of the attempt around the cursor, as recorded and in the what-if.

mod copies;
mod evidence;
mod feet;
mod series;

use super::{Pane, Panel, Slot};
use crate::draw::measures::Measure;
use crate::draw::{measures, palette};
use crate::state::{PlaybackCommand, Pose, Request, Runs, Workbench};
use crate::ui::widgets;
use crate::ui::widgets::desk::Desk;
use crate::ui::widgets::time_axis::nearest_frame;
use crate::ui::widgets::{round_steps, theme};
use eframe::egui::{
    Align, Color32, ComboBox, Layout, RichText, Sense, Shape, Stroke, Ui, UiBuilder, WidgetInfo,
    WidgetType, vec2,
};
use egui_plot::{AxisHints, HLine, Line, LineStyle, Plot, Polygon, VLine};
use evidence::Step;
use footwork_analysis::{AttemptKind, Measures, Outcome, best_try, words};
use footwork_session::Frame;
use footwork_sim::{Name, Settings};
use series::{Chart, OF_A_JUMP, OF_AN_ATTACK, OF_AN_ORDER, Reading, Scale, Series};
use std::sync::Arc;

pub(crate) const PANE: Pane = Pane::of::<PlotsPanel>("Plots", Slot::Plots);

/// How far the plots reach to each side of an attempt, and of a cursor outside one, in seconds.
const ATTEMPT_MARGIN: f64 = 0.25;
const CURSOR_MARGIN: f64 = 2.0;
/// The same for a finding in plain movement.
const FINDING_MARGIN: f64 = 1.25;
/// They never read more frames than this to each side of the cursor.
const MAX_FRAMES: usize = 1200;

/// A level line, with its name.
type Limit = (&'static str, Color32, f64);

#[derive(Default)]
struct PlotsPanel {
    /// The stretch in view, in seconds. It holds still while the pointer scrubs in it.
    stretch: (f64, f64),
    scrubbing: bool,
    /// The part of it whose values must fit, so that a respawn nearby does not flatten a finding.
    fitted: (f64, f64),
    /// Which of a trace's `values` has a plot.
    value: Option<String>,
    /// The index of the foot whose lines are strong.
    foot: usize,
}

fn is_of_a_jump(bench: &Workbench) -> bool {
    bench.what_if.runs.as_ref().is_some_and(Runs::is_traversal)
}

fn is_of_a_squad(bench: &Workbench) -> bool {
    bench.edits.settings().squad_of(bench.selection.actor).is_some()
}

/// The feet to plot: none unless the selected actor has some, and does nothing but walk or stand.
fn plotted_feet(bench: &Workbench) -> Vec<Name> {
    let feet = bench.contacts.of(bench.selection.actor).map(|(name, _)| name.clone());
    feet.filter(|_| bench.what_if.runs.as_ref().is_none_or(Runs::is_stride)).collect()
}

/// Whether the plots are those of plain movement.
fn is_of_movement(bench: &Workbench) -> bool {
    !evidence::plots(bench).is_empty()
        || !(is_of_a_jump(bench) || is_of_a_squad(bench) || bench.inputs().has(AttemptKind::Attack))
            && plotted_feet(bench).is_empty()
}

fn legend(ui: &mut Ui, desk: &Desk) {
    let ghost = desk.bench.ghost().map(|_| ("what-if", theme::ghost(), false));
    let limits: &[_] = match is_of_a_jump(desk.bench) {
        _ if is_of_movement(desk.bench) => &[],
        _ if is_of_a_squad(desk.bench) || !plotted_feet(desk.bench).is_empty() => &[],
        true => &[("ledge", theme::solid(palette::LEDGE), true)],
        false => &[
            ("reach", theme::solid(palette::SWING), true),
            ("stop distance", theme::solid(palette::APPROACH), true),
        ],
    };
    let keys = limits.iter().copied().chain(ghost);
    let model = desk.bench.what_if.runs.as_ref().and_then(Runs::model_run);
    let keys = keys.chain(model.map(|_| ("model", theme::model(), false)));
    let others = !desk.bench.overlay.others.is_empty();
    let keys = keys.chain(others.then(|| ("others", theme::solid(palette::OVERLAY), false)));
    if evidence::usual(desk.bench, measures::SPEED).is_some() {
        let hint = "Where nine frames in ten of this session lie, while an actor moves";
        ui.label(RichText::new("usual").small().weak()).on_hover_text(hint);
        let (rect, _) = ui.allocate_exact_size(vec2(16.0, 10.0), Sense::hover());
        ui.painter().rect_filled(rect, 0.0, usual_color());
        ui.add_space(6.0);
    }
    for (name, color, dashed) in keys.chain([("recorded", theme::strong(), false)]) {
        ui.label(RichText::new(name).small().weak());
        let (rect, _) = ui.allocate_exact_size(vec2(16.0, 8.0), Sense::hover());
        let (ends, dash) =
            ([rect.left_center(), rect.right_center()], if dashed { 4.0 } else { 16.0 });
        ui.painter().extend(Shape::dashed_line(&ends, Stroke::new(1.5, color), dash, 2.0));
        ui.add_space(6.0);
    }
}

fn usual_color() -> Color32 {
    theme::good().gamma_multiply(0.2)
}

impl Panel for PlotsPanel {
    fn controls(&mut self, ui: &mut Ui, desk: &mut Desk) {
        if let Some(trace) = desk.bench.session().trace().filter(|trace| !trace.values.is_empty()) {
            let shown = self.value.clone().unwrap_or("Plot a value".into());
            ComboBox::from_id_salt("value").selected_text(shown).truncate().show_ui(ui, |ui| {
                ui.selectable_value(&mut self.value, None, "None");
                for name in &trace.values {
                    ui.selectable_value(&mut self.value, Some(name.clone()), name);
                }
            });
        }
        for (index, name) in plotted_feet(desk.bench).iter().enumerate().rev() {
            ui.selectable_value(&mut self.foot, index, RichText::new(&**name).small());
        }
        legend(ui, desk);
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let bench = desk.bench;
        let (timeline, cursor) = (bench.session().timeline(), bench.playback.cursor);
        if !std::mem::take(&mut self.scrubbing) {
            let moment = moment(bench);
            self.stretch =
                moment.map_or_else(|| stretch(bench), |it| around(bench, it, FINDING_MARGIN));
            self.fitted = moment.map_or(self.stretch, |it| around(bench, it, FINDING_MARGIN / 2.0));
        }
        ui.spacing_mut().item_spacing = vec2(10.0, 2.0);
        ui.spacing_mut().interact_size.y = 15.0;
        if is_of_a_squad(bench) {
            let recorded = bench.what_if.recorded();
            let runs = [
                ("recorded", theme::strong(), recorded),
                ("what-if", theme::ghost(), bench.ghost().or(bench.what_if.streamed())),
            ];
            let series = runs
                .into_iter()
                .filter_map(|(name, color, run)| Series::of_order(name, color, run?));
            return self.columns(ui, desk, &OF_AN_ORDER, &series.collect::<Vec<_>>(), &[]);
        }
        let most = if bench.playback.is_skimming() { 0 } else { MAX_FRAMES };
        let first = timeline.frame_at(self.stretch.0).max(cursor.saturating_sub(most));
        let last = (timeline.frame_at(self.stretch.1) + 1).min(cursor + most);
        let runs = bench.what_if.runs.as_ref().filter(|runs| {
            let attempt = &runs.recorded().attempt;
            attempt.start_frame <= last && attempt.end_frame.is_none_or(|end| end >= first)
        });
        let enemy = runs.and_then(Runs::enemy);
        let picked = self.value.clone();
        let measure = |name: &str, color, frames: &[Arc<Frame>], settings: &Settings| {
            let samples = frames.iter().enumerate().filter_map(|(row, frame)| {
                let pose = |frame: &Arc<Frame>| Pose::of(frame, bench.selection.actor);
                let before = frames[..row].iter().rev().take(evidence::SKIPPED).find_map(pose);
                let step = before.zip(pose(frame)).and_then(|(from, to)| Step::of(&from, &to));
                let measures = Measures::of(frame, settings, bench.selection.actor, enemy)?;
                let mut values = frame.actors[bench.selection.actor].values.iter();
                let value = values.find(|(name, _)| Some(&**name) == picked.as_deref());
                let (measures, value) = (Some(measures), value.map(|&(_, value)| value));
                Some((
                    frame.number,
                    frame.time,
                    Reading { measures, value, step, ..Reading::default() },
                ))
            });
            Series {
                name: name.into(),
                color,
                samples: samples.collect(),
                stride: evidence::SKIPPED,
                faint: false,
            }
        };
        let (frames, model) =
            (bench.sessions.frames(first..=last), bench.session().model_at(cursor));
        let mut series = vec![measure("recorded", theme::strong(), &frames, &model.settings)];
        let run = runs.and_then(Runs::model_run);
        series.extend(
            run.map(|run| measure("model", theme::model(), &run.frames, &run.model.settings)),
        );
        let ghost = runs.and(bench.ghost());
        series.extend(
            ghost.map(|g| measure("what-if", theme::ghost(), &g.frames, &g.model.settings)),
        );
        // The limits are those in force: the what-if's, where there is one.
        let limits = ghost.or(runs.map(Runs::recorded)).map_or(Vec::new(), |run| {
            let Outcome::Attack(outcome) = run.outcome() else {
                let obstacle = best_try(run).and_then(|(_, check)| check.obstacle);
                return Vec::from_iter(
                    obstacle.map(|it| ("ledge", theme::solid(palette::LEDGE), it.front.point.z)),
                );
            };
            let stop = outcome
                .stop_distance
                .map(|(_, stop)| ("stop distance", theme::solid(palette::APPROACH), stop));
            stop.into_iter()
                .chain(
                    outcome.swing.map(|swing| ("reach", theme::solid(palette::SWING), swing.reach)),
                )
                .collect()
        });
        let own = picked.as_deref().map(|name| Chart {
            measure: Measure { name, ..measures::VALUES },
            of: |reading| reading.value,
            scale: Scale::FromZero,
        });
        let (legs, evidence) = (plotted_feet(bench), evidence::plots(bench));
        let mut charts = match is_of_a_jump(bench) {
            _ if !evidence.is_empty() => evidence::charts(evidence),
            _ if is_of_movement(bench) => evidence::charts(evidence::OF_MOVEMENT),
            _ if !legs.is_empty() => Vec::from(feet::OF_A_STRIDE),
            true => OF_A_JUMP.into(),
            false => OF_AN_ATTACK.into(),
        };
        charts.extend(own);
        let copies = copies::series(bench, first..=last);
        charts.extend((!copies.is_empty()).then_some(copies::APART));
        series.extend(copies);
        if !legs.is_empty() {
            self.foot = self.foot.min(legs.len() - 1);
            let of = |look, run| feet::series(look, run, bench.selection.actor, (&legs, self.foot));
            series.extend(of(("recorded", theme::strong()), (&frames, &model)));
            series.extend(
                ghost
                    .into_iter()
                    .flat_map(|g| of(("what-if", theme::ghost()), (&g.frames, &g.model))),
            );
            series.sort_by_key(|each| !each.faint);
        }
        series.splice(..0, evidence::overlaid(bench));
        self.columns(ui, desk, &charts, &series, &limits);
    }

    fn serve(&mut self, request: &Request, _: &Workbench) -> bool {
        if *request == Request::ForgetSession {
            *self = Self::default();
        }
        *request == Request::ShowPlots
    }
}

impl PlotsPanel {
    fn columns(
        &mut self,
        ui: &mut Ui,
        desk: &mut Desk,
        charts: &[Chart],
        series: &[Series],
        limits: &[Limit],
    ) {
        let (timeline, cursor) = (desk.bench.session().timeline(), desk.bench.playback.cursor);
        ui.columns(charts.len(), |columns| {
            for (ui, chart) in columns.iter_mut().zip(charts) {
                heading(ui, chart, series, cursor);
                let limits = if chart.scale == Scale::WithLimits { limits } else { &[] };
                let marks = (limits, evidence::usual(desk.bench, chart.measure));
                if let Some(time) = self.plot(ui, chart, series, marks, timeline.time_of(cursor)) {
                    self.scrubbing = true;
                    let time = time.clamp(self.stretch.0, self.stretch.1);
                    desk.emit(PlaybackCommand::Seek(nearest_frame(&timeline, time)));
                }
            }
        });
    }

    /// Returns the time that the pointer is pressed on.
    fn plot(
        &self,
        ui: &mut Ui,
        chart: &Chart,
        series: &[Series],
        (limits, usual): (&[Limit], Option<[f64; 2]>),
        now: f64,
    ) -> Option<f64> {
        let points = |samples: &[(usize, f64, Reading)]| -> Vec<[f64; 2]> {
            let samples = samples.iter();
            samples.filter_map(|(_, time, measures)| Some([*time, (chart.of)(measures)?])).collect()
        };
        let least = if chart.measure.unit.is_empty() { 1.0_f64 } else { 10.0 };
        let [whole, fitted] = [self.stretch, self.fitted].map(|(from, to)| {
            let values = series.iter().flat_map(|each| points(&each.samples));
            let values = values.filter(|[time, _]| (from..=to).contains(time)).map(|[_, it]| it);
            let values = values.chain(usual.into_iter().flatten());
            let values = values.chain(limits.iter().map(|&(.., value)| value));
            let start = match values.clone().next().filter(|_| chart.scale == Scale::Fitted) {
                Some(first) => (first - 1.0, first + 1.0),
                None => (0.0, least),
            };
            values.fold(start, |(low, high), v| (low.min(v), high.max(v)))
        });
        let (low, high) =
            if whole.1 - whole.0 > 4.0 * (fitted.1 - fitted.0) { fitted } else { whole };
        let margin = (high - low) * 0.1;
        let plot = widgets::fixed_view(Plot::new((chart.measure.name, chart.measure.unit)))
            .height(ui.available_height())
            .show_y(false)
            .grid_color(theme::line())
            .custom_x_axes(vec![
                AxisHints::new_x()
                    .label_spacing(30.0..=45.0)
                    .formatter(|mark, _| format!("{} s", words::rounded(mark.value, 3))),
            ])
            .x_grid_spacer(|input| round_steps(input.bounds, 4.0))
            .y_grid_spacer(|input| round_steps(input.bounds, 4.0))
            .grid_spacing(4.0..=20.0)
            .custom_y_axes(vec![AxisHints::new_y().label_spacing(6.0..=10.0).min_thickness(30.0)])
            .link_cursor("plots", [true, false]);
        let shown = plot.show(ui, |plot| {
            plot.set_plot_bounds_x(self.stretch.0..=self.stretch.1);
            plot.set_plot_bounds_y(low - margin..=high + margin);
            if let Some([least, most]) = usual {
                // A steady game's range would be too thin to see.
                let (pad, (from, to)) =
                    (((high - low) * 0.12 - (most - least)).max(0.0) / 2.0, self.stretch);
                let (least, most) = (least - pad, most + pad);
                let band = vec![[from, least], [to, least], [to, most], [from, most]];
                plot.polygon(
                    Polygon::new("usual", band)
                        .fill_color(usual_color())
                        .stroke((0.0, usual_color()))
                        .allow_hover(false),
                );
            }
            for &(name, color, value) in limits {
                plot.hline(HLine::new(name, value).color(color).style(LineStyle::dashed_dense()));
            }
            // The recorded line is the wider, so that it still shows where the what-if covers it.
            for each in series {
                let (color, width) = match &*each.name {
                    "others" => (each.color.gamma_multiply(0.55), 1.0),
                    _ if each.faint => (each.color.gamma_multiply(0.3), 1.0),
                    "recorded" => (each.color, 2.4),
                    _ => (each.color, 1.5),
                };
                // The line breaks while the actor is absent.
                for run in each.samples.chunk_by(|a, b| b.0 <= a.0 + each.stride) {
                    plot.line(Line::new(&*each.name, points(run)).color(color).width(width));
                }
            }
            plot.vline(VLine::new("cursor", now).color(theme::weak()));
        });
        let label = format!("{} plot", chart.measure.name);
        shown.response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, &label));
        shown.response.interact_pointer_pos().map(|at| shown.transform.value_from_position(at).x)
    }
}

/// The name, and each run's value at the cursor.
fn heading(ui: &mut Ui, chart: &Chart, series: &[Series], cursor: usize) {
    // Many machines are cut off rather than widen the column.
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ui.spacing().interact_size.y));
    let ui = &mut ui
        .new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)));
    ui.shrink_clip_rect(rect);
    let is_of_copies = chart.measure.name == copies::APART.measure.name;
    if is_of_copies {
        ui.spacing_mut().item_spacing.x = 6.0;
    } else {
        ui.add_space(30.0);
    }
    ui.label(RichText::new(chart.measure.name).small().weak());
    for each in series.iter().filter(|each| !each.faint) {
        let here = each.samples.iter().rfind(|(at, ..)| (*at..at + each.stride).contains(&cursor));
        if let Some(value) = here.and_then(|(.., measures)| (chart.of)(measures)) {
            let decimals = if chart.measure.unit.is_empty() { 3 } else { 0 };
            let text = format!("{}{}", words::rounded(value, decimals), chart.measure.unit);
            let text = if is_of_copies { format!("{} {text}", each.name) } else { text };
            ui.label(RichText::new(text).small().color(each.color));
        }
    }
}

/// The time of the selected finding, if it has plots of its own and the cursor is near it.
fn moment(bench: &Workbench) -> Option<f64> {
    let timeline = bench.session().timeline();
    let finding = evidence::finding(bench).filter(|it| it.attempt.kind == AttemptKind::Movement)?;
    let [time, now] = [finding.frame, bench.playback.cursor].map(|it| timeline.time_of(it));
    ((time - now).abs() <= FINDING_MARGIN).then_some(time)
}

fn around(bench: &Workbench, time: f64, margin: f64) -> (f64, f64) {
    let timeline = bench.session().timeline();
    let from = (time - margin).max(timeline.time_of(0));
    (from, (time + margin).min(timeline.time_of(usize::MAX)).max(from + ATTEMPT_MARGIN))
}

/// The selected attempt while the cursor is in it, or else the cursor's surroundings. A walk has
/// too many steps to show whole.
fn stretch(bench: &Workbench) -> (f64, f64) {
    let timeline = bench.session().timeline();
    let now = timeline.time_of(bench.playback.steady_frame());
    let attempt =
        bench.what_if.runs.as_ref().filter(|runs| !bench.is_driving() && !runs.is_stride()).map(
            |runs| {
                let attempt = &runs.recorded().attempt;
                let end = timeline.time_of(attempt.end_frame.unwrap_or(usize::MAX));
                // An order's what-if may take much longer.
                let ghost = runs.ghost().and_then(|ghost| ghost.order.as_ref()?.moments.last());
                let end = ghost.map_or(end, |last| end.max(last.time));
                (timeline.time_of(attempt.start_frame) - ATTEMPT_MARGIN, end + ATTEMPT_MARGIN)
            },
        );
    let (from, to) = attempt
        .filter(|&(from, to)| (from..=to).contains(&now))
        .unwrap_or((now - CURSOR_MARGIN, now + CURSOR_MARGIN));
    let from = from.max(timeline.time_of(0));
    (from, to.min(timeline.time_of(usize::MAX)).max(from + ATTEMPT_MARGIN))
}
