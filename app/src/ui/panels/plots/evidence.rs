//! The plots that show why the selected finding has its cause.

use super::series::{Chart, Reading, Scale, Series};
use crate::draw::measures;
use crate::draw::measures::Measure;
use crate::draw::palette;
use crate::state::{Pose, Workbench};
use crate::ui::widgets::theme;
use footwork_analysis::overview::turn;
use footwork_analysis::{Finding, Plot};
use footwork_sim::math::yaw_of;
use glam::DVec3;

/// The most frames from one row of an actor to its next, in a trace that skips rows.
pub(super) const SKIPPED: usize = 4;
/// For an actor that attempts nothing.
pub(super) const OF_MOVEMENT: &[Plot] = &[Plot::Travel, Plot::Height, Plot::Yaw];

/// What an actor did in one frame, by its positions alone.
#[derive(Clone, Copy)]
pub(super) struct Step {
    velocity: DVec3,
    seconds: f64,
    height: f64,
    yaw: f64,
    /// Degrees, either way.
    turn: f64,
    montage_time: Option<f64>,
}

impl Step {
    pub(super) fn of(from: &Pose, to: &Pose) -> Option<Self> {
        let seconds = Some(to.time - from.time).filter(|&dt| dt > 0.0)?;
        Some(Self {
            velocity: (to.position - from.position) / seconds,
            seconds,
            height: to.position.z,
            yaw: to.yaw,
            turn: turn(from.yaw, to.yaw).abs(),
            montage_time: to.montage_time,
        })
    }
}

/// The selected finding, if it is the selected actor's.
pub(super) fn finding(bench: &Workbench) -> Option<&Finding> {
    let found = bench.findings.all.get(bench.selection.finding?)?;
    let is_own =
        found.session == bench.sessions.shown && found.attempt.actor == bench.selection.actor;
    is_own.then_some(found)
}

/// Empty unless that finding names its plots.
pub(super) fn plots(bench: &Workbench) -> &'static [Plot] {
    finding(bench).map_or(&[], |finding| finding.plots)
}

/// A fault of facing is led by the turn rate, since a facing has no usual range.
pub(super) fn charts(plots: &[Plot]) -> Vec<Chart<'static>> {
    let of = |r: &Reading| r.step.map(|step| step.turn / step.seconds);
    let turn_rate = Chart { measure: measures::TURN_RATE, of, scale: Scale::FromZero };
    let lead = (plots.first() == Some(&Plot::Yaw)).then_some(turn_rate);
    lead.into_iter().chain(plots.iter().copied().map(chart)).collect()
}

/// Where a measure lies nine times in ten in this session.
pub(super) fn usual(bench: &Workbench, measure: Measure) -> Option<[f64; 2]> {
    let usual = &bench.survey.overview.usual;
    match measure {
        _ if bench.session().trace().is_none() => None,
        measures::TRAVEL | measures::SPEED => usual.speed.range(),
        measures::RISE => usual.vertical_speed.range(),
        measures::TURN_RATE => usual.turn_rate.range(),
        measures::FRAME_TIME => Some(usual.frame_time.range()?.map(|seconds| 1e3 * seconds)),
        _ => None,
    }
}

/// A faint line for each of the group's other occurrences.
pub(super) fn overlaid(bench: &Workbench) -> impl Iterator<Item = Series> {
    bench.overlay.others.iter().map(|poses| {
        let samples = poses.windows(2).map(|pair| {
            let (step, measures) = (Step::of(&pair[0], &pair[1]), pair[1].measures);
            (pair[1].frame, pair[1].time, Reading { step, measures, ..Reading::default() })
        });
        let (color, samples) = (theme::solid(palette::OVERLAY), samples.collect());
        Series { name: "others".into(), color, samples, stride: SKIPPED, faint: true }
    })
}

fn chart(plot: Plot) -> Chart<'static> {
    let chart = |measure, scale, of: fn(&Reading) -> Option<f64>| Chart { measure, of, scale };
    match plot {
        Plot::Travel => {
            chart(measures::TRAVEL, Scale::FromZero, |r| Some(r.step?.velocity.truncate().length()))
        }
        Plot::Heading => {
            chart(measures::HEADING, Scale::FromZero, |r| yaw_of(r.step?.velocity.truncate()))
        }
        Plot::Yaw => chart(measures::YAW, Scale::FromZero, |r| Some(r.step?.yaw)),
        Plot::Height => chart(measures::HEIGHT, Scale::Fitted, |r| Some(r.step?.height)),
        Plot::VerticalSpeed => chart(measures::RISE, Scale::FromZero, |r| Some(r.step?.velocity.z)),
        Plot::FrameTime => {
            chart(measures::FRAME_TIME, Scale::FromZero, |r| Some(1e3 * r.step?.seconds))
        }
        Plot::MontageTime => {
            chart(measures::MONTAGE_TIME, Scale::FromZero, |r| Some(1e3 * r.step?.montage_time?))
        }
    }
}
