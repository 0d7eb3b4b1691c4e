//! A traversal's decisions, gathered from the frames of a run.

use crate::base::{Attempt, Run, TraversalOutcome};
use footwork_session::{Frame, key};
use footwork_sim::body::Blocker;
use footwork_sim::level::Capsule;
use footwork_sim::traversal::{
    ActionType, Check, CheckInputs, Column, Pick, Reason, Row, Target, TraversalDecision,
    WarpTarget,
};
use footwork_sim::{Name, Section, Settings};
use glam::DVec3;
use std::sync::Arc;

pub(super) struct Decisions<'a> {
    pub run: &'a Run,
    /// The turn in cover, with its frame.
    pub turn: Option<(usize, f64)>,
    pub tries: Vec<(usize, &'a Check)>,
    /// The try that passed the most checks.
    pub best: Option<(usize, &'a Check)>,
    pub played: Option<Played<'a>>,
    /// The last frame, and whether it was interrupted.
    pub ended: Option<(usize, bool)>,
}

pub(super) struct Played<'a> {
    pub frame: usize,
    pub action: ActionType,
    pub pick: &'a Pick,
    pub targets: &'a [Target],
    pub moves_body: bool,
    pub view_turn: Option<f64>,
    pub warps: Vec<Warp<'a>>,
    pub blocked: Option<(usize, Blocker)>,
}

pub(super) struct Warp<'a> {
    pub frame: usize,
    pub window: usize,
    pub name: &'a Name,
    pub target: Option<WarpTarget>,
    /// What the root has to travel; none if it warps nothing.
    pub way: Option<DVec3>,
    pub ignores_z: bool,
    pub authored: DVec3,
    pub closed: Option<(usize, DVec3)>,
}

/// How well one warp target was met.
pub(super) struct Arrival {
    pub target: Target,
    pub frame: usize,
    pub error: f64,
}

/// The attempt's own decisions in a frame, which may hold the end of one and the start of the next.
pub(super) fn decisions_in<'a>(
    attempt: &Attempt,
    frame: &'a Frame,
) -> impl Iterator<Item = &'a TraversalDecision> {
    let (actor, start) = (attempt.actor, attempt.start_frame);
    let begins =
        |decision: &&TraversalDecision| matches!(decision, TraversalDecision::Began { .. });
    let own =
        frame.events.iter().filter(move |event| event.actor == actor && frame.number >= start);
    own.filter_map(|event| event.traversal())
        .skip_while(move |decision| frame.number == start && !begins(decision))
        .take_while(move |decision| frame.number == start || !begins(decision))
}

/// The try of a traversal that passed the most checks, with its frame.
pub fn best_try(run: &Run) -> Option<(usize, &Check)> {
    Decisions::of(run.modelled().unwrap_or(run)).best
}

impl<'a> Decisions<'a> {
    pub(super) fn of(run: &'a Run) -> Self {
        let mut decisions =
            Self { run, turn: None, tries: Vec::new(), best: None, played: None, ended: None };
        for frame in &run.frames {
            for decision in decisions_in(&run.attempt, frame) {
                decisions.add(frame.number, decision);
            }
        }
        // Of equals the first, which is the one that the player meant.
        decisions.best =
            decisions.tries.iter().copied().rev().max_by_key(|(_, check)| check.passed());
        decisions
    }

    fn add(&mut self, frame: usize, decision: &'a TraversalDecision) {
        use TraversalDecision::*;
        match (decision, &mut self.played) {
            (&TurnsToWall { angle }, _) => self.turn = Some((frame, angle)),
            (Tried { check }, _) => self.tries.push((frame, check)),
            (&Started { action, ref pick, ref targets, moves_body, view_turn }, played) => {
                let (warps, blocked) = (Vec::new(), None);
                *played = Some(Played {
                    frame,
                    action,
                    pick,
                    targets,
                    moves_body,
                    view_turn,
                    warps,
                    blocked,
                });
            }
            (
                &WarpOpened { window, ref name, target, from, authored, way, ignores_z },
                Some(played),
            ) => {
                let at = played.targets.iter().find(|it| Some(it.name) == target).map(|it| it.at);
                played.warps.push(Warp {
                    frame,
                    window,
                    name,
                    target,
                    way: way.or(at.map(|at| at - from)),
                    ignores_z,
                    authored,
                    closed: None,
                });
            }
            (&WarpClosed { window, at }, Some(played)) => {
                for warp in played.warps.iter_mut().filter(|warp| warp.window == window) {
                    warp.closed = Some((frame, at));
                }
            }
            (&Blocked { by, .. }, Some(played)) => played.blocked = Some((frame, by)),
            (&Ended { interrupted }, _) => self.ended = Some((frame, interrupted)),
            _ => {}
        }
    }

    pub(super) fn outcome(&self) -> TraversalOutcome {
        let (check, played) = (self.best.map(|(_, check)| check), self.played.as_ref());
        let obstacle = check.and_then(|check| check.obstacle);
        let reason =
            check.and_then(Check::refusal).map_or(Reason::NoObstacle, |refusal| refusal.reason());
        let errors = played
            .into_iter()
            .flat_map(|played| self.arrivals(played))
            .map(|arrival| arrival.error);
        TraversalOutcome {
            action: played.map(|played| played.action),
            reason: played.is_none().then_some(reason),
            try_frame: self.best.map(|(frame, _)| frame),
            height: obstacle.map(|obstacle| obstacle.height),
            depth: obstacle.map(|obstacle| obstacle.depth),
            width: obstacle.map(|obstacle| obstacle.width),
            tries: self.tries.len(),
            pick: played.map(|played| played.pick.clone()),
            warp_error: errors.reduce(f64::max),
            interrupted: self.ended.is_some_and(|(_, interrupted)| interrupted),
            model_error: self.run.model_error,
        }
    }

    /// The frame in which it ran to its end.
    pub(super) fn finished(&self) -> Option<usize> {
        self.ended.filter(|&(_, interrupted)| !interrupted).map(|(frame, _)| frame)
    }

    /// The feet in each frame of the montage.
    pub(super) fn path(&self, played: &Played) -> impl Iterator<Item = (usize, DVec3)> {
        let last = self.run.frames.last().map_or(0, |frame| frame.number);
        let frames = played.frame..=self.ended.map_or(last, |(frame, _)| frame);
        frames.filter_map(|frame| {
            Some((frame, self.run.sample(self.run.attempt.actor, frame)?.position))
        })
    }

    /// The window that is meant for a target: the last of its name or else, among the windows with
    /// wrong names, the one in its place. One that ignores height may be only its run-up.
    pub(super) fn warp_for<'p>(played: &'p Played<'a>, target: WarpTarget) -> Option<&'p Warp<'a>> {
        let all =
            |target: WarpTarget| played.warps.iter().filter(move |it| &**it.name == target.key());
        let named = |target| all(target).rfind(|warp| !warp.ignores_z);
        let mut lacking = played.targets.iter().filter(|each| named(each.name).is_none());
        let mut misnamed = played
            .warps
            .iter()
            .filter(|warp| played.targets.iter().all(|each| each.name.key() != &**warp.name));
        named(target)
            .or_else(|| misnamed.nth(lacking.position(|each| each.name == target)?))
            .or_else(|| all(target).next_back())
    }

    /// For each target that was due: where its window closed or, with none, the nearest approach.
    pub(super) fn arrivals(&self, played: &Played<'a>) -> Vec<Arrival> {
        let arrivals = played.targets.iter().filter_map(|&target| {
            let away = |at: &DVec3| at.distance(target.at);
            let (frame, at) = match Self::warp_for(played, target.name) {
                Some(warp) => warp.closed?,
                None => self
                    .finished()
                    .and(self.path(played).min_by(|a, b| away(&a.1).total_cmp(&away(&b.1))))?,
            };
            Some(Arrival { target, frame, error: away(&at) })
        });
        arrivals.collect()
    }

    pub(super) fn settings(&self) -> &'a Settings {
        &self.run.model.settings
    }

    pub(super) fn capsule(&self) -> Option<Capsule> {
        Some(self.settings().actors.get(self.run.attempt.actor)?.capsule())
    }

    pub(super) fn actor_section(&self) -> Section {
        Section::Actor(self.run.name(self.run.attempt.actor).into())
    }

    /// Where the actor's Is Mover Character is set.
    pub(super) fn mover_key(&self) -> String {
        let actor = self.settings().actors.get(self.run.attempt.actor);
        let own = actor.is_some_and(|actor| actor.settings.is_mover_character.is_some());
        key::of(&if own { self.actor_section() } else { Section::Traversal }, "is_mover_character")
    }

    /// The rows that were tried and are for the try's action.
    pub(super) fn rows_for_action(
        &self,
        check: &'a Check,
    ) -> impl Iterator<Item = (usize, &'a Row)> {
        let rows = self.settings().traversal.chooser(check.chooser).iter().enumerate();
        rows.zip(&check.rows)
            .filter(|(_, column)| **column != Some(Column::Action))
            .map(|(row, _)| row)
    }
}

impl Decisions<'_> {
    /// A try made again with something changed.
    pub(super) fn retry(
        &self,
        inputs: CheckInputs,
        change: impl FnOnce(&mut Settings),
    ) -> Option<Check> {
        let mut model = self.run.model.clone();
        change(Arc::make_mut(&mut model.settings));
        model.check_traversal(self.run.attempt.actor, inputs)
    }
}
