//! What steers the selected unit at the cursor. The state behind it is simulated in a job.

use super::Workbench;
use footwork_analysis::Progress;
use footwork_session::Session;
use footwork_sim::crowd::{Inspection, UnitId};
use std::sync::Arc;

const INSPECTING: &str = "Inspecting a unit";

pub(super) struct Inspecting {
    session: Arc<Session>,
    /// The frame and the unit.
    of: (usize, UnitId),
    answer: Result<Inspection, &'static str>,
}

impl Workbench {
    /// Of the selected unit, or else why there is none.
    pub(crate) fn inspection(&self) -> Result<&Inspection, &'static str> {
        let inspecting = self.inspecting.as_ref().ok_or("pause to see its forces")?;
        inspecting.answer.as_ref().map_err(|why| *why)
    }

    pub(super) fn refresh_inspection(&mut self) {
        let (session, frame) = (self.session.clone(), self.playback.cursor);
        let wanted = self.selected_unit().filter(|_| !self.playback.playing).map(|id| (frame, id));
        self.inspecting
            .take_if(|kept| Some(kept.of) != wanted || !Arc::ptr_eq(&kept.session, &session));
        let Some(of) = wanted.filter(|_| self.inspecting.is_none()) else { return };
        let answer = Err("forces: not computed yet");
        self.inspecting = Some(Inspecting { session: session.clone(), of, answer });
        let work = move |_: &Progress| {
            let world = session.world_at(frame).map_err(|error| error.to_string())?;
            let next = session.frame(frame + 1).or_else(|_| session.frame(frame));
            let dt = next.map_err(|error| error.to_string())?.dt;
            let found =
                world.and_then(|world| session.model_at(frame).inspect_unit(&world, of.1, dt));
            Ok(Some(found.ok_or("forces unavailable: no state to simulate from")))
        };
        self.jobs.start_latest(INSPECTING, work, move |bench, answer| {
            if let Some(kept) = bench.inspecting.as_mut().filter(|kept| kept.of == of) {
                kept.answer = answer;
            }
        });
    }
}
