//! The commands that select.

use crate::state::{Action, Caption, Request, Workbench};
use footwork_analysis::Attempt;
use footwork_session::Result;
use footwork_sim::ActorId;
use footwork_sim::crowd::UnitId;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SelectCommand {
    Actor(ActorId),
    /// Of the orders that overlap at the cursor, shows the one that began in this frame.
    PinOrder(usize),
    /// The unit to inspect, which is not the selection that a player gives orders to.
    Unit(Option<UnitId>),
    /// During the selected attack, asks why not this actor; otherwise, or if asked already, selects it.
    PickActor(ActorId),
    /// Of the selected attempt; none puts the answer away.
    AskWhyNot(Option<ActorId>),
    Attempt(Attempt),
    /// By its rank.
    Finding(usize),
    /// As [`Self::Finding`], and loops its moment slowly.
    Watch(usize),
    NextFinding,
    PreviousFinding,
    /// Of the selected finding's group.
    NextOccurrence,
    PreviousOccurrence,
    NextGroup,
    PreviousGroup,
    /// A baseline of the corpus, in whichever session it is.
    Baseline(usize),
    /// As [`Self::Baseline`], and brings the 3D view forward to show its ghost.
    ShowBaseline(usize),
}

impl Action for SelectCommand {
    fn caption(&self) -> Caption {
        match self {
            Self::NextFinding => Caption::new("Next Finding").key("N"),
            Self::PreviousFinding => Caption::new("Previous Finding").key("N").shift(),
            Self::NextOccurrence => Caption::new("Next in Group").key("Down"),
            Self::PreviousOccurrence => Caption::new("Previous in Group").key("Up"),
            Self::NextGroup => Caption::new("Next Group").key("G"),
            Self::PreviousGroup => Caption::new("Previous Group").key("G").shift(),
            _ => Caption::NONE,
        }
    }

    fn is_allowed(&self, bench: &Workbench) -> bool {
        self.caption().label().is_empty() || !bench.findings.all.is_empty()
    }

    fn perform(self, bench: &mut Workbench) -> Result<()> {
        let cursor = bench.playback.cursor;
        match self {
            Self::Actor(actor) => bench.selection.select_actor(actor),
            Self::PinOrder(frame) => bench.selection.order = Some(frame),
            Self::Unit(unit) => {
                bench.selection.select_unit(unit, bench.sessions.current(), cursor)?
            }
            Self::PickActor(actor) => bench.selection.pick_actor(actor, &bench.what_if, cursor),
            Self::AskWhyNot(actor) => bench.selection.ask_why_not(actor, &bench.what_if),
            Self::Attempt(attempt) => bench.select_attempt(&attempt),
            Self::Finding(rank) => bench.select_finding(rank),
            Self::Watch(rank) => bench.watch_finding(rank),
            Self::NextFinding
            | Self::PreviousFinding
            | Self::NextOccurrence
            | Self::PreviousOccurrence
            | Self::NextGroup
            | Self::PreviousGroup => {
                let rank = self.steps_to(bench).unwrap_or(0);
                match bench.playback.moment.is_some() && bench.playback.playing {
                    true => bench.watch_finding(rank),
                    false => bench.select_finding(rank),
                }
            }
            Self::Baseline(baseline) => bench.select_baseline(baseline)?,
            Self::ShowBaseline(baseline) => {
                bench.requests.push(Request::ShowScene);
                bench.select_baseline(baseline)?;
            }
        }
        Ok(())
    }
}

impl SelectCommand {
    /// The rank that a step from the selected finding leads to. Each list is a ring.
    fn steps_to(&self, Workbench { selection, findings, .. }: &Workbench) -> Option<usize> {
        let (rank, count) = (selection.finding?, findings.all.len());
        let members = &findings.group_of(rank)?.members;
        let (first, size) = (members[0], members.len());
        Some(match self {
            Self::NextFinding => (rank + 1) % count,
            Self::PreviousFinding => (rank + count - 1) % count,
            Self::NextOccurrence => first + (rank - first + 1) % size,
            Self::PreviousOccurrence => first + (rank - first + size - 1) % size,
            Self::NextGroup => (first + size) % count,
            _ => findings.group_of((first + count - 1) % count)?.members[0],
        })
    }
}
