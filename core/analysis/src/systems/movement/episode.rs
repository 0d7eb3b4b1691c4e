//! A stretch of time in which one thing was wrong, or looked it.

use crate::base::group::Circumstances;
use crate::base::habit::HabitKind;
use crate::base::track::Track;
use crate::base::{Attempt, AttemptKind, Cause, Finding, Plot, Subject, Symptom};
use footwork_session::Timeline;
use glam::DVec3;

/// A state that began this many seconds before an episode, or less, goes with it.
const JUST_ENTERED: f64 = 0.05;

pub(super) struct Episode<'a> {
    pub symptom: Symptom,
    pub track: &'a Track,
    /// Its start and its end, and the time at which it is worst.
    pub span: [f64; 2],
    pub moment: f64,
    /// What was measured, and how far past its limit that is, in a unit in which 100 is a lot.
    pub what: String,
    pub excess: f64,
    pub cause: Cause,
    pub habit: Option<&'static HabitKind>,
    /// Where a jam or an orbit is; otherwise the place is the actor's.
    pub centre: Option<DVec3>,
    /// It stands for all of its kind in the session, and so has no state or place of its own.
    pub sums_up: bool,
}

impl<'a> Episode<'a> {
    pub(super) fn new(symptom: Symptom, track: &'a Track, moment: f64, cause: Cause) -> Self {
        let (span, what) = ([moment; 2], String::new());
        Self {
            symptom,
            track,
            span,
            moment,
            what,
            excess: 0.0,
            cause,
            habit: None,
            centre: None,
            sums_up: false,
        }
    }

    pub(super) fn into_finding(self, timeline: &Timeline) -> Finding {
        let Self { symptom, track, span, moment, what, excess, cause, habit, centre, sums_up } =
            self;
        let [start_frame, end, frame] = [span[0], span[1], moment].map(|at| timeline.frame_at(at));
        let (actor, kind, label) = (track.actor, AttemptKind::Movement, "movement".into());
        let mut fault = symptom.fault(frame, &what, excess, cause);
        if fault.plots.is_empty() {
            fault.plots = match symptom.key {
                "snap_turn" | "spin" | "uneven_turn" => &[Plot::Yaw, Plot::Travel],
                "orbit" => &[Plot::Heading, Plot::Travel],
                "uneven_jump" => &[Plot::Height, Plot::VerticalSpeed, Plot::FrameTime],
                _ => &[Plot::Travel, Plot::VerticalSpeed, Plot::Height],
            };
        }
        fault.subject = centre.map(|place| {
            let (name, frames) = (track.name.to_string(), [start_frame, end]);
            Subject { unit: None, name, place, spread: 0.0, frames }
        });
        let context = &track.context;
        let entered = context.entered(track.around([span[0] - JUST_ENTERED, span[0]]));
        let state = entered.or(context.state(moment)).map(|name| (name.clone(), entered.is_some()));
        let place = Some(centre.unwrap_or_else(|| track.position_at(moment)));
        let circumstances =
            Circumstances { state, place, kind: Some(track.kind.clone()), ..Default::default() };
        let circumstances = if sums_up { Circumstances::default() } else { circumstances };
        let attempt = Attempt { actor, kind, label, start_frame, end_frame: Some(end) };
        Finding { habit, circumstances, ..fault.into_finding(attempt) }
    }
}
