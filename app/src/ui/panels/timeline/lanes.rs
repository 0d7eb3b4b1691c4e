//! Which lanes the timeline has, and those of squads. A bar is a whole order, however many units
//! it has.

use super::bars::Index;
use super::states;
use crate::draw::palette;
use crate::state::{Subject, Workbench};
use crate::ui::widgets::time_axis::Axis;
use crate::ui::widgets::{theme, write_if_it_fits};
use eframe::egui::{Rect, Stroke, StrokeKind, Ui, pos2};
use footwork_analysis::overview::Label;
use footwork_analysis::{Attempt, AttemptKind};
use footwork_session::{Activity, ActivityKind, Timeline};
use footwork_sim::ActorId;
use std::collections::BTreeSet;

/// Orders that overlap are stacked in rows no lower than this, in points.
const MIN_ROW: f32 = 4.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Lane {
    /// An actor or a squad.
    pub actor: ActorId,
    /// Whether it has a squad's spawn requests, in place of its tasks.
    pub spawns: bool,
    /// For a lane under the actor's own, what it shows.
    pub detail: Option<Detail>,
    /// For an actor with a lane per machine, which one's it is.
    pub machine: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    Label(Label),
    /// By its place among the actor's feet.
    Foot(usize),
    /// By its place among the plotted tracks.
    Track(usize),
}

impl Lane {
    pub(super) fn of(activity: &Activity) -> Self {
        let spawns = activity.kind == ActivityKind::FailedSpawn
            || activity.kind == ActivityKind::Order && &*activity.label == "spawn";
        Self { spawns, ..Self::plain(activity.actor) }
    }

    fn plain(actor: ActorId) -> Self {
        Self { actor, spawns: false, detail: None, machine: None }
    }

    /// One for each actor and squad, another for a squad that spawns, one for each plotted track,
    /// and one for each foot and kind of state of the selected actor. With the indices of several `machines`, the selected actor and those who
    /// attack or jump on any of them have one for each.
    pub(super) fn all(bench: &Workbench, timeline: &Timeline, machines: &[Index]) -> Vec<Self> {
        let (settings, actor) = (bench.edits.settings(), bench.selection.actor);
        let feet = (0..bench.contacts.of(actor).count()).map(Detail::Foot);
        let details =
            feet.chain(states::labels(bench, actor).map(Detail::Label)).map(|it| (actor, it));
        let tracks = bench.tracks.series.iter().enumerate().filter_map(|(place, series)| {
            let Subject::Actor(actor) = series.track.subject else { return None };
            Some((actor, Detail::Track(place)))
        });
        let details = details
            .chain(tracks)
            .map(|(actor, it)| Self { detail: Some(it), ..Self::plain(actor) });
        let acts = |id| id == actor || machines.iter().any(|index| index.of(id).attacks_or_jumps());
        let own = (0..settings.squad_id(settings.squads.len())).flat_map(|id| {
            let is_split = acts(id) && id < settings.actors.len() && !machines.is_empty();
            let count = if is_split { machines.len() } else { 1 };
            (0..count).map(move |machine| Self {
                machine: is_split.then_some(machine),
                ..Self::plain(id)
            })
        });
        let of_squads = if settings.squads.is_empty() { &[] } else { timeline.activities() };
        let spawning = of_squads.iter().map(Self::of).filter(|lane| lane.spawns);
        let all = own.chain(spawning).chain(details);
        BTreeSet::from_iter(all).into_iter().collect()
    }
}

/// The row of each stretch of frames: the first that is free when it begins.
fn stack(stretches: impl Iterator<Item = (usize, usize)>) -> Vec<usize> {
    let mut ends: Vec<usize> = Vec::new();
    let rows = stretches.map(|(first, last)| {
        let row = ends.iter().position(|&end| end <= first).unwrap_or(ends.len());
        ends.resize(ends.len().max(row + 1), 0);
        ends[row] = last;
        row
    });
    rows.collect()
}

/// Draws a squad's lane. Returns the order under the pointer.
pub(super) fn orders<'a>(
    ui: &Ui,
    (bench, timeline): (&'a Workbench, &Timeline),
    axis: Axis,
    lane: Lane,
    rect: Rect,
) -> Option<&'a Attempt> {
    let x_of = |frame| axis.x_of(timeline.time_of(frame));
    let last = |activity: &Activity| activity.last_frame.unwrap_or(usize::MAX);
    let own = timeline.activities().iter().filter(|activity| Lane::of(activity) == lane);
    let (orders, failed): (Vec<_>, Vec<_>) = own.partition(|a| a.kind == ActivityKind::Order);
    let rows = stack(orders.iter().map(|order| (order.first_frame, last(order))));
    let most = (rect.height() / MIN_ROW).max(1.0) as usize;
    let count = rows.iter().max().map_or(1, |row| row + 1).min(most);
    let height = rect.height() / count as f32;
    let (painter, mut hovered) = (ui.painter(), None);
    for (order, row) in orders.into_iter().zip(rows) {
        let (left, top) = (x_of(order.first_frame), rect.top() + (row % count) as f32 * height);
        let right = x_of(last(order)).max(left + 3.0);
        let bar = Rect::from_x_y_ranges(left..=right, top..=top + height - 1.0);
        if !bar.intersects(rect) {
            continue;
        }
        let is_it =
            |a: &&Attempt| (a.kind, a.start_frame) == (AttemptKind::Order, order.first_frame);
        let earlier =
            bench.sessions.attempts.partition_point(|a| a.start_frame < order.first_frame);
        let attempt = bench.sessions.attempts[earlier..].iter().find(is_it);
        let tint = if lane.spawns { theme::solid(palette::WARP) } else { theme::accent() };
        let is_selected =
            bench.what_if.runs.as_ref().is_some_and(|t| is_it(&&t.recorded().attempt));
        let stroke = if is_selected { Stroke::new(1.0, tint) } else { Stroke::NONE };
        painter.rect(bar, 3.0, theme::line().lerp_to_gamma(tint, 0.25), stroke, StrokeKind::Inside);
        let read = attempt.and_then(|it| bench.proofs.baseline_of(bench.session(), it));
        let squad = bench.edits.settings().squad_of(lane.actor);
        let tally = read.and_then(|baseline| Some(baseline.score.outcome.order()?.tally(squad)));
        let summary = tally.map(|tally| format!("{}: {tally}", order.label));
        let texts = summary.as_deref().into_iter().chain([&*order.label]);
        texts
            .into_iter()
            .find(|text| write_if_it_fits(ui, bar.intersect(rect), text, theme::strong()));
        if ui.rect_contains_pointer(bar) {
            hovered = attempt;
        }
    }
    // Thousands may fail in one frame, and one dot at each place is enough.
    let mut places: Vec<_> = failed.iter().map(|spawn| x_of(spawn.first_frame).round()).collect();
    places.dedup();
    for x in places {
        painter.circle(pos2(x, rect.center().y), 4.5, theme::bad(), (1.5, theme::chrome()));
    }
    hovered
}

#[test]
fn a_queued_order_takes_the_first_free_row() {
    assert_eq!(
        stack([(0, 50), (10, 90), (20, 30), (50, 60), (95, 99)].into_iter()),
        [0, 1, 2, 0, 0]
    );
}
