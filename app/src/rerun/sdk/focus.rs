//! What the viewer's layout shows: a tab for each system in the session, and where each one looks.

use super::Result;
use crate::draw::measures::Measure;
use footwork_analysis::{Attempt, AttemptKind, Finding, Measures, attempts};
use footwork_session::Session;
use footwork_sim::ActorId;
use footwork_sim::math::facing;
use glam::DVec3;
use std::ops::RangeInclusive;

/// A tab's plots have the lines of at most this many actors.
const MOST_PLOTTED: usize = 4;
/// The viewer opens on the worst finding and this many seconds on each side, but on no more than
/// `FINDING_REACH` from where it shows best.
const FINDING_MARGIN: f64 = 1.5;
const FINDING_REACH: f64 = 5.0;
/// The symptoms that show among machines, whatever the attempt.
const AMONG_MACHINES: [&str; 5] =
    ["visible_correction", "stops_differ", "started_twice", "never_started", "drifted_apart"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum System {
    Attack,
    Traversal,
    Crowd,
    Stride,
    Online,
    /// For a session with none of the others.
    Movement,
}

impl System {
    /// Never empty.
    pub(super) fn all_of(session: &Session) -> Vec<Self> {
        let attempts = attempts(session);
        let mut all = vec![Self::Attack, Self::Traversal, Self::Crowd, Self::Stride, Self::Online];
        all.retain(|&system| match system {
            Self::Online => session.machines().len() > 1,
            Self::Crowd if !session.settings().squads.is_empty() => true,
            _ => attempts.iter().any(|attempt| Self::of(attempt) == system),
        });
        if all.is_empty() { vec![Self::Movement] } else { all }
    }

    fn of(attempt: &Attempt) -> Self {
        match attempt.kind {
            AttemptKind::Attack => Self::Attack,
            AttemptKind::Traversal => Self::Traversal,
            AttemptKind::Order => Self::Crowd,
            AttemptKind::Stride => Self::Stride,
            AttemptKind::Movement => Self::Movement,
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Attack => "Attack",
            Self::Traversal => "Traversal",
            Self::Crowd => "Crowd",
            Self::Stride => "Stride",
            Self::Online => "Online",
            Self::Movement => "Movement",
        }
    }

    pub(super) fn plots(self) -> &'static [Measure<'static>] {
        use crate::draw::measures::*;
        match self {
            Self::Attack => &[GAP, SPEED, FACING_ERROR],
            Self::Traversal => &[HEIGHT, SPEED, RISE],
            Self::Crowd => &[FINISHED, HELD_UP, MEAN_SPEED],
            Self::Stride => &[SLIDE, FOOT_HEIGHT, EXTENSION, PELVIS_HEIGHT],
            Self::Online => &[COPIES, SPEED],
            Self::Movement => &[SPEED, HEIGHT],
        }
    }
}

pub(super) struct Layout {
    pub tabs: Vec<Focus>,
    /// The index of the tab with the worst finding.
    pub active: usize,
    pub is_live: bool,
}

impl Layout {
    /// `findings` are worst first.
    pub(super) fn of(session: &Session, findings: &[Finding], is_live: bool) -> Result<Self> {
        let (systems, attempts) = (System::all_of(session), attempts(session));
        let place = |system| systems.iter().position(|&each| each == system);
        let tab_of = |attempt: &Attempt| place(System::of(attempt)).unwrap_or(0);
        let tab_for = |finding: &Finding| {
            let online =
                place(System::Online).filter(|_| AMONG_MACHINES.contains(&finding.symptom));
            online.unwrap_or_else(|| tab_of(&finding.attempt))
        };
        let mut tabs = Vec::new();
        for (tab, &system) in systems.iter().enumerate() {
            let found = findings.iter().filter(|finding| tab_for(finding) == tab);
            let tried = attempts.iter().filter(|attempt| tab_of(attempt) == tab);
            let mut own = found.clone().map(|finding| &finding.attempt).chain(tried);
            let mut plotted = Vec::new();
            for attempt in own.clone().filter(|_| !is_live) {
                if plotted.len() < MOST_PLOTTED && !plotted.contains(&attempt.actor) {
                    plotted.push(attempt.actor);
                }
            }
            let attempt = if is_live { own.next_back() } else { own.next() };
            let worst = found.clone().next().filter(|_| !is_live);
            tabs.push(Focus { plotted, ..Focus::of(session, system, attempt, worst)? });
        }
        // Live, it is the system that has just come into play.
        let active =
            if is_live { attempts.last().map(tab_of) } else { findings.first().map(tab_for) };
        Ok(Self { tabs, active: active.unwrap_or(0), is_live })
    }

    pub(super) fn opens_on(&self) -> &Focus {
        &self.tabs[self.active]
    }

    /// Whether a game gives numbers of its own to plot.
    pub(super) fn has_values(session: &Session) -> bool {
        session.trace().is_some_and(|trace| !trace.values.is_empty())
    }
}

/// The action that a tab looks at: its worst finding, or its first attempt, or the first actor.
pub(super) struct Focus {
    pub system: System,
    pub actor: ActorId,
    /// On the ground, between the actor and its enemy.
    pub center: DVec3,
    /// From the centre to the eye.
    pub eye: DVec3,
    /// Those around the worst finding.
    pub frames: Option<RangeInclusive<usize>>,
    /// Whose lines and lanes are shown; everyone's if it is empty.
    pub plotted: Vec<ActorId>,
}

impl Focus {
    /// An enemy or an end further away than this, in centimetres, is left out of the image.
    const REACH: f64 = 1500.0;
    /// From an actor that is on its way, in centimetres.
    const TRAVEL_DISTANCE: f64 = 600.0;
    /// The way from units to the eye.
    const OVER_UNITS: DVec3 = DVec3::new(-0.2, 0.6, 1.0);

    /// The centre and the eye for a walk or plain movement, which may begin far from where its
    /// fault shows. The actor goes from left to right.
    fn beside_way(session: &Session, finding: &Finding) -> Option<(DVec3, DVec3)> {
        if !matches!(finding.attempt.kind, AttemptKind::Movement | AttemptKind::Stride) {
            return None;
        }
        let near = session.frames(finding.frames_around(&session.timeline(), 0.3, 0.3)).flatten();
        let samples = near.filter_map(|frame| frame.actors.get(finding.attempt.actor).cloned());
        let way: Vec<_> = samples.filter(|sample| !sample.absent).collect();
        let (from, to) = (way.first()?, way.last()?);
        let forward = (to.position - from.position).truncate().normalize_or(facing(to.yaw));
        Some((finding.position(session)?, forward.perp().extend(0.5) * Self::TRAVEL_DISTANCE))
    }

    fn of(
        session: &Session,
        system: System,
        attempt: Option<&Attempt>,
        worst: Option<&Finding>,
    ) -> Result<Self> {
        let (first, last) = session.timeline().frames().into_inner();
        let (actor, start) = attempt.map_or((0, first), |each| (each.actor, each.start_frame));
        let end = attempt.map_or(first, |each| each.end_frame.unwrap_or(last));
        let frame = session.frame(start)?;
        let me = frame.actors.get(actor).into_iter().chain(frame.actors.iter()).find(|s| !s.absent);
        let me = me.cloned().unwrap_or_default();
        let other = if matches!(system, System::Traversal | System::Stride) {
            session.frame(end)?.actors.get(actor).cloned()
        } else {
            Measures::of(&frame, &session.model_at(start).settings, actor, None)
                .and_then(|measures| frame.actors.get(measures.enemy?).cloned())
        };
        let span = other
            .filter(|other| !other.absent)
            .map(|other| other.position - me.position)
            .filter(|span| span.length() < Self::REACH)
            .unwrap_or_default();
        // From the side and above, with the actor on the left.
        let forward = span.truncate().normalize_or(facing(me.yaw));
        // An obstacle would hide whoever stands at it, so a jump is seen from further behind.
        let (behind, away) = if system == System::Traversal { (0.6, 600.0) } else { (0.2, 450.0) };
        let eye = (forward.perp() - forward * behind).extend(0.65) * (away + 0.4 * span.length());
        let ends = [frame.clone(), session.frame(end)?];
        let places = ends.iter().flat_map(|each| &each.crowd.units).map(|unit| unit.position());
        let bounds = places.clone().reduce(DVec3::min).zip(places.reduce(DVec3::max));
        let travelling = worst.and_then(|finding| Self::beside_way(session, finding));
        let (center, eye) = match (worst.and_then(|finding| finding.subject.as_ref()), bounds) {
            (Some(subject), _) => (subject.place, Self::OVER_UNITS * 1200.0),
            (None, _) if let Some(view) = travelling => view,
            (None, Some((low, high))) if system == System::Crowd => {
                (low.midpoint(high), Self::OVER_UNITS * (1000.0 + 0.5 * low.distance(high)))
            }
            _ => (me.position + span / 2.0, eye),
        };
        let timeline = session.timeline();
        let frames = worst.map(|it| it.frames_around(&timeline, FINDING_MARGIN, FINDING_REACH));
        Ok(Self { system, actor, center, eye, frames, plotted: Vec::new() })
    }
}
