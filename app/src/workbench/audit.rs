//! Keeps the level audit in line with the level, the settings, the actor and the gait.

use super::Workbench;
use footwork_analysis::Progress;
use footwork_analysis::audit::Audit;
use footwork_sim::body::Gait;
use footwork_sim::{ActorId, Model};
use std::sync::Arc;

const AUDITING: &str = "Auditing the level";

#[derive(Default)]
pub(crate) struct Auditing {
    pub on: bool,
    pub gait: Gait,
    /// It stays until the next one of the same level is ready.
    pub last: Option<Audit>,
    asked: Option<(Model, ActorId, Gait)>,
    is_current: bool,
}

impl Workbench {
    /// Why the audit on show is not the one asked for.
    pub(crate) fn audit_delay(&self) -> Option<&'static str> {
        let running = self.jobs.is_running(AUDITING);
        (!self.auditing.is_current).then_some(if running { "Auditing…" } else { "Cancelled" })
    }

    pub(super) fn refresh_audit(&mut self) {
        if !self.auditing.on {
            self.jobs.cancel(AUDITING);
            (self.auditing.last, self.auditing.asked) = (None, None);
            return;
        }
        let mut model = self.session.model_at(self.playback.cursor);
        model.settings = self.tuning.settings().clone();
        let (actor, gait) = (self.selection.actor, self.auditing.gait);
        match &self.auditing.asked {
            Some((asked, ..)) if !Arc::ptr_eq(&asked.level, &model.level) => {
                self.auditing.last = None
            }
            Some((asked, by, at))
                if Arc::ptr_eq(&asked.settings, &model.settings) && (*by, *at) == (actor, gait) =>
            {
                return;
            }
            _ => {}
        }
        (self.auditing.asked, self.auditing.is_current) =
            (Some((model.clone(), actor, gait)), false);
        let work = move |progress: &Progress| Ok(Audit::of(&model, actor, gait, progress));
        self.jobs.start_latest(AUDITING, work, |bench, audit| {
            (bench.auditing.last, bench.auditing.is_current) = (Some(audit), true);
        });
    }
}
