//! A take is one playing of an attempt: as recorded, or as a what-if.

use crate::finding::Fault;
use crate::{AttackOutcome, Attempt, Why, attack};
use footwork_session::{Frame, Sample};
use footwork_sim::{ActorId, Model, Section};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Take {
    pub attempt: Attempt,
    /// The settings and level that it was played with.
    pub model: Model,
    /// From the frame before the attempt's first to its last; never empty.
    pub frames: Vec<Arc<Frame>>,
    /// A what-if that had to start from the observed state, for lack of a restart state.
    pub approximate: bool,
}

/// How a take came out, by the kind of attempt.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Attack(AttackOutcome),
}

/// What each system says about its own attempts. Detection, what-ifs and fixes are shared.
pub(crate) trait Rules {
    fn outcome(&self, take: &Take) -> Outcome;

    /// What went wrong, the root of it first.
    fn faults(&self, take: &Take) -> Vec<Fault>;

    /// Whether the attempt did what it was for.
    fn succeeded(&self, take: &Take) -> bool;

    /// Whether the attempt ends in `frame`.
    fn ends_in(&self, attempt: &Attempt, frame: &Frame) -> bool;

    fn why(&self, take: &Take, frame: usize) -> Why;

    /// The tables whose settings decide it, the likeliest to matter first.
    fn in_play(&self, take: &Take) -> Vec<Section>;
}

impl Attempt {
    pub(crate) fn rules(&self) -> &'static dyn Rules {
        &attack::AttackRules
    }
}

impl Take {
    pub fn frame(&self, number: usize) -> Option<&Arc<Frame>> {
        self.frames.get(number.checked_sub(self.frames.first()?.number)?)
    }

    /// An actor in the given frame, or in the nearest one that the take has.
    pub fn sample(&self, actor: ActorId, frame: usize) -> Option<&Sample> {
        let (first, last) = (self.frames.first()?.number, self.frames.last()?.number);
        self.frame(frame.clamp(first, last))?.actors.get(actor)
    }

    pub fn outcome(&self) -> Outcome {
        self.attempt.rules().outcome(self)
    }

    /// Whether it did what it was for, with nothing wrong on the way.
    pub fn is_sound(&self) -> bool {
        self.attempt.rules().succeeded(self) && self.faults().is_empty()
    }

    /// The chain of decisions, with the detail of one frame.
    pub fn why(&self, frame: usize) -> Why {
        self.attempt.rules().why(self, frame)
    }

    /// The tables whose settings decide it, the likeliest to matter first.
    pub fn in_play(&self) -> Vec<Section> {
        self.attempt.rules().in_play(self)
    }

    pub(crate) fn faults(&self) -> Vec<Fault> {
        self.attempt.rules().faults(self)
    }

    pub(crate) fn name(&self, actor: ActorId) -> &str {
        self.model.settings.actor_name(actor)
    }
}
