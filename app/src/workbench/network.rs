//! Sessions of several machines: whose view is on show, and the link as a what-if.

use super::{Request, Workbench};
use crate::draw::machines::Machines;
use footwork_session::{Frame, Result};
use footwork_sim::network::Controller;
use footwork_sim::setting::Value;
use footwork_sim::{ActorId, Settings};
use std::ops::RangeInclusive;
use std::sync::Arc;

pub(crate) const ROUND_TRIP: &str = "network.round_trip_ms";
/// What a session with no network is first tried with, in milliseconds.
const FIRST_ROUND_TRIP: f64 = 100.0;

impl Workbench {
    /// None for a session of one machine.
    pub(crate) fn machines(&self) -> Option<Machines> {
        Machines::of(&self.session)
    }

    /// As [`Self::frames`], but with all machines in each, whichever is on show.
    pub(crate) fn whole_frames(&self, range: RangeInclusive<usize>) -> Vec<Arc<Frame>> {
        self.session.whole().frames(range).filter_map(Result::ok).collect()
    }

    /// Whether the tuned settings have a network.
    pub(crate) fn is_online(&self) -> bool {
        self.tuning.settings().network.is_some()
    }

    /// A game's own link cannot be changed, and units do not replicate.
    pub(super) fn can_go_online(&self) -> bool {
        self.session.trace().is_none() && !self.tuning.settings().actors.is_empty()
    }

    /// Keeps the cursor, the selected actor, the changes and the panels' zoom.
    pub(super) fn show_machine(&mut self, machine: &str) -> Result<()> {
        if self.session.header().machine != machine {
            let (view, earlier) = (self.session.on(machine)?, self.requests.len());
            self.swap_shown(view);
            self.requests.truncate(earlier);
            self.requests.push(Request::ForgetLog);
        }
        Ok(())
    }

    pub(super) fn try_online(&mut self) {
        if !self.is_online() {
            self.tuning.set_all([(ROUND_TRIP.into(), Value::Number(FIRST_ROUND_TRIP))].into());
        }
        self.requests.push(Request::Reveal(ROUND_TRIP.into()));
    }
}

/// In live play the user sits at the owner's machine, whoever the scenario gives `player` to.
pub(super) fn owning(settings: &Arc<Settings>, player: ActorId) -> Arc<Settings> {
    let mut settings = settings.clone();
    let owner = Some(Controller::Owner);
    let is_foreign = settings.actors.get(player).is_some_and(|a| a.settings.controlled_by != owner);
    if settings.network.is_some() && is_foreign {
        let Settings { actors, network, .. } = Arc::make_mut(&mut settings);
        let machines = network.iter_mut().flat_map(|network| network.machines.values_mut());
        for cast in machines.map(|own| &mut Arc::make_mut(&mut own.settings).actors).chain([actors])
        {
            cast[player].settings.controlled_by = owner;
        }
    }
    settings
}
