//! The other occurrences of the selected finding's group, moved so that each has its moment at the
//! same time, place and facing as the selected one.

use crate::state::{Findings, Inputs, Jobs, SessionFinding};
use footwork_analysis::{Measures, Progress};
use footwork_session::Session;
use glam::{DQuat, DVec3};
use std::sync::Arc;

const READING: &str = "Reading the occurrences";
/// How many seconds are read to each side of a moment.
const AROUND: f64 = 1.25;
/// A larger group shows its worst ones.
pub(crate) const MOST_OVERLAID: usize = 200;

/// An actor in one frame.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub frame: usize,
    pub time: f64,
    pub position: DVec3,
    pub yaw: f64,
    pub montage_time: Option<f64>,
    pub measures: Option<Measures>,
}

#[derive(Default)]
pub(crate) struct Overlay {
    pub others: Vec<Vec<Pose>>,
    /// The selected finding, and how many its group had.
    of: Option<(SessionFinding, usize)>,
}

impl Overlay {
    pub(crate) fn refresh(&mut self, inputs: Inputs, findings: &Findings, jobs: &mut Jobs) {
        let rank = inputs.selection.finding.filter(|_| inputs.view.overlay);
        let wanted =
            rank.and_then(|rank| Some((findings.all.get(rank)?, findings.group_of(rank)?)));
        let is_current = match (&self.of, wanted) {
            (Some((known, count)), Some((found, group))) => {
                known.is_same(found) && *count == group.members.len()
            }
            (known, wanted) => known.is_none() && wanted.is_none(),
        };
        if is_current {
            return;
        }
        jobs.cancel(READING);
        *self = Self::default();
        let Some((found, group)) = wanted else { return };
        self.of = Some((found.clone(), group.members.len()));
        let place = |found: &SessionFinding| {
            (inputs.sessions.all[found.session].session.clone(), found.attempt.actor, found.frame)
        };
        let others = group.members.iter().filter(|&&member| Some(member) != rank);
        let others: Vec<_> =
            others.take(MOST_OVERLAID).map(|&it| place(&findings.all[it])).collect();
        let own = place(found);
        let work = move |progress: &Progress| {
            progress.expect(others.len());
            let anchor = read(&own).map(|(_, moment)| moment);
            let others = others.iter().take_while(|_| !progress.is_cancelled());
            let moved = others.inspect(|_| progress.advance()).filter_map(|other| {
                let ((all, from), to) = (read(other)?, anchor?);
                Some(all.iter().map(|pose| pose.moved(&from, &to)).collect())
            });
            Ok(Some(moved.collect()))
        };
        jobs.start_latest(READING, work, |bench, others| bench.overlay.others = others);
    }
}

/// The frames around a moment, and the last of them that is not after it.
fn read((session, actor, frame): &(Arc<Session>, usize, usize)) -> Option<(Vec<Pose>, Pose)> {
    let (timeline, settings) = (session.timeline(), session.model_at(*frame).settings);
    let [first, last] =
        [-AROUND, AROUND].map(|it| timeline.frame_at(timeline.time_of(*frame) + it));
    let all = session.frames(first..=last).filter_map(Result::ok).filter_map(|frame| {
        let measures = Measures::of(&frame, &settings, *actor, None);
        Some(Pose { measures, ..Pose::of(&frame, *actor)? })
    });
    let all: Vec<_> = all.collect();
    let moment = *all.iter().rfind(|pose| pose.frame <= *frame)?;
    Some((all, moment))
}

impl Pose {
    pub(crate) fn of(frame: &footwork_session::Frame, actor: usize) -> Option<Self> {
        let sample = frame.actors.get(actor).filter(|sample| !sample.absent)?;
        let (position, yaw, montage_time) = (sample.position, sample.yaw, sample.montage_time);
        let (frame, time) = (frame.number, frame.time);
        Some(Self { frame, time, position, yaw, montage_time, measures: None })
    }

    fn moved(&self, from: &Self, to: &Self) -> Self {
        let turn = DQuat::from_rotation_z((to.yaw - from.yaw).to_radians());
        let position = to.position + turn * (self.position - from.position);
        Self {
            time: self.time - from.time + to.time,
            position,
            yaw: to.yaw + footwork_analysis::overview::turn(from.yaw, self.yaw),
            measures: self.measures.map(|it| Measures { height: position.z, ..it }),
            ..*self
        }
    }
}
