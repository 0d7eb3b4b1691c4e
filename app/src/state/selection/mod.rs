//! What is selected: an actor, perhaps a finding, and the actor's attempt under the cursor.

pub(super) mod command;

use crate::state::{Findings, Sessions, Subject, WhatIf};
use footwork_analysis::{Attempt, AttemptKind, Finding};
use footwork_session::{ActivityKind, Result, Session};
use footwork_sim::ActorId;
use footwork_sim::crowd::UnitId;

/// A fault of movement stays selected for this many frames on each side.
const AROUND: usize = 60;

#[derive(Debug, Default)]
pub(crate) struct Selection {
    pub actor: ActorId,
    /// The unit that is inspected. It may not have spawned yet at the cursor.
    pub unit: Option<UnitId>,
    /// The first frame of the order that was picked among those that overlap.
    order: Option<usize>,
    /// By its rank.
    pub finding: Option<usize>,
    /// "Why not this actor?", and the attempt that it was asked of.
    asked: Option<(ActorId, Attempt)>,
}

pub(crate) fn plays_in(attempt: &Attempt, frame: usize) -> bool {
    (attempt.start_frame..=attempt.end_frame.unwrap_or(usize::MAX)).contains(&frame)
}

impl Selection {
    pub(crate) fn of_actor(actor: ActorId) -> Self {
        Self { actor, ..Self::default() }
    }

    /// An occurrence of a habit has no `rank`.
    pub(super) fn of_finding(finding: &Finding, rank: Option<usize>) -> Self {
        let unit = finding.subject.as_ref().and_then(|subject| subject.unit);
        Self { unit, finding: rank, ..Self::of_actor(finding.attempt.actor) }
    }

    pub(super) fn of_attempt(attempt: &Attempt, finding: Option<usize>) -> Self {
        Self { order: Some(attempt.start_frame), finding, ..Self::of_actor(attempt.actor) }
    }

    /// The unit, or else the actor.
    pub(crate) fn subject(&self) -> Subject {
        self.unit.map_or(Subject::Actor(self.actor), Subject::Unit)
    }

    pub(super) fn select_actor(&mut self, actor: ActorId) {
        (self.actor, self.asked, self.unit) = (actor, None, None);
    }

    /// Its squad becomes the selected actor, so that the order under the cursor is its own.
    pub(super) fn select_unit(
        &mut self,
        unit: Option<UnitId>,
        session: &Session,
        cursor: usize,
    ) -> Result<()> {
        let frame = session.frame(cursor)?;
        if let Some(member) = unit.and_then(|unit| frame.crowd.roster.get(unit)) {
            self.select_actor(session.settings().squad_id(member.squad));
        }
        self.unit = unit;
        Ok(())
    }

    /// The actor that the user wants to know about, while that attempt is the selected one.
    pub(crate) fn asked_about(&self, what_if: &WhatIf) -> Option<ActorId> {
        let (actor, asked_of) = self.asked.as_ref()?;
        (what_if.attempt() == Some(asked_of)).then_some(*actor)
    }

    fn ask_why_not(&mut self, actor: Option<ActorId>, what_if: &WhatIf) {
        self.asked = actor.zip(what_if.attempt().cloned());
    }

    fn pick_actor(&mut self, actor: ActorId, what_if: &WhatIf, cursor: usize) {
        let weighed = what_if.recorded().is_some_and(|run| {
            plays_in(&run.attempt, cursor) && run.why_not(Some(actor)).is_some()
        });
        if weighed && self.asked_about(what_if) != Some(actor) {
            self.ask_why_not(Some(actor), what_if);
        } else {
            self.select_actor(actor);
        }
    }

    /// The selected actor's last attempt that had started by `cursor`, or else its first.
    /// Of a squad's open orders it is the picked one, or else the oldest, since queues are first in, first out.
    pub(super) fn attempt_at<'a>(
        &self,
        cursor: usize,
        sessions: &'a Sessions,
        findings: &'a Findings,
    ) -> Option<&'a Attempt> {
        let (actor, attempts) = (self.actor, &sessions.attempts);
        // An order to several squads is one attempt, under the first of them.
        let timeline = sessions.current().timeline();
        let is_own_order = |a: &Attempt| {
            let all = timeline.activities();
            a.kind == AttemptKind::Order
                && all[all.partition_point(|each| each.first_frame < a.start_frame)..]
                    .iter()
                    .take_while(|each| each.first_frame == a.start_frame)
                    .any(|each| (each.actor, each.kind) == (actor, ActivityKind::Order))
        };
        let mut own = attempts.iter().filter(|a| a.actor == actor || is_own_order(a));
        let under_way: Vec<_> = attempts
            .iter()
            .filter(|a| plays_in(a, cursor) && (a.actor == actor || is_own_order(a)))
            .collect();
        let mut open = under_way.iter().copied().filter(|a| is_own_order(a));
        let playing = |strides: bool| {
            under_way.iter().copied().rfind(|a| (a.kind == AttemptKind::Stride) == strides)
        };
        let picked = open.clone().find(|order| Some(order.start_frame) == self.order);
        // One attempt may end in the frame that starts the next: the finding says which is meant.
        let found = findings.get(self.finding).map(|finding| &finding.attempt);
        // The game can play a fault of movement again, and its ghost shows from before to after.
        let replayed = found.filter(|attempt| {
            let near = attempt.start_frame.saturating_sub(AROUND)
                ..=attempt.end_frame.unwrap_or(usize::MAX).saturating_add(AROUND);
            (attempt.actor, attempt.kind) == (actor, AttemptKind::Movement)
                && near.contains(&cursor)
                && sessions.current().game().is_some()
        });
        replayed
            .or(found
                .filter(|_| picked.is_none())
                .filter(|attempt| attempt.actor == actor && plays_in(attempt, cursor))
                .filter(|attempt| under_way.contains(attempt)))
            .or(picked)
            .or_else(|| open.next())
            // An attack or a jump comes before the walk that it is a part of.
            .or_else(|| playing(false))
            .or_else(|| playing(true))
            .or_else(|| own.clone().rfind(|attempt| attempt.start_frame <= cursor))
            .or_else(|| own.next())
    }
}
