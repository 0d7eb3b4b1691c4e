//! What another thread needs to draw the 3D view as it is now, for a screenshot or a GIF.

use super::Workbench;
use crate::files::open::{Batch, Opened};
use crate::state::{Comparing, PlaybackCommand, View, WhatIf};
use footwork_analysis::Finding;
use footwork_session::Session;
use footwork_sim::ActorId;
use footwork_sim::crowd::UnitId;
use std::sync::Arc;

pub(crate) struct SceneCopy {
    opened: Opened,
    view: View,
    selected: (ActorId, Option<UnitId>),
    comparing: Option<Comparing>,
}

impl SceneCopy {
    pub(crate) fn of(bench: &Workbench) -> Self {
        let (session, changes) = (bench.session().clone(), bench.edits.changes().clone());
        Self {
            opened: Opened::new(session, changes, Vec::new()),
            view: bench.view.clone(),
            selected: (bench.selection.actor, bench.selection.unit),
            comparing: bench.comparison.current.clone(),
        }
    }

    pub(crate) fn into_workbench(self) -> Workbench {
        let mut bench = Workbench::for_scene(self.opened);
        bench.view = View { ruler: false, ..self.view };
        (bench.comparison.current, bench.what_if) = (self.comparing, WhatIf::default());
        (bench.selection.actor, bench.selection.unit) = self.selected;
        bench
    }
}

impl Workbench {
    fn for_scene(opened: Opened) -> Self {
        let mut bench = Self::new(Batch::one(opened, None), || ());
        // The 3D view needs neither findings nor a proof.
        let labels: Vec<_> = bench.jobs.running().map(|job| job.label.clone()).collect();
        labels.iter().for_each(|label| bench.jobs.cancel(label));
        // It does need the walked ground and the usual speeds.
        bench.survey.resume(&bench.jobs);
        bench
    }

    /// With `finding` selected as a click on it would, and its fix as the ghost.
    pub(crate) fn for_finding(session: &Arc<Session>, finding: &Finding) -> Self {
        let mut bench =
            Self::for_scene(Opened::new(session.clone(), finding.fix.clone(), Vec::new()));
        (bench.what_if, bench.playback.untouched) = (WhatIf::default(), false);
        bench.take_findings(vec![(session.clone(), Ok(vec![finding.clone()]))], &[]);
        bench.select_finding(0);
        bench.pose_at(finding.frame);
        bench
    }

    /// Goes to `frame`, and waits for whatever is drawn there.
    pub(crate) fn pose_at(&mut self, frame: usize) {
        self.apply(PlaybackCommand::Seek(frame));
        while self.jobs.running().next().is_some() && self.finish_job(true) {}
    }
}
