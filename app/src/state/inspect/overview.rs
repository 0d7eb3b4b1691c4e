//! The overview of the session on show, which the map, the lanes, the plots and Why draw on.

use super::scan;
use crate::state::{Inputs, Jobs, Notices};
use footwork_analysis::Progress;
use footwork_analysis::overview::Overview;
use footwork_session::Session;
use footwork_session::trace::Given;
use std::sync::Arc;

const READING: &str = "Reading the paths";

#[derive(Default)]
pub(crate) struct Survey {
    pub overview: Overview,
    /// How many frames are in it.
    pub frames: usize,
    session: Option<Arc<Session>>,
    /// Whether a job was started that has not delivered.
    asked: bool,
}

impl Survey {
    pub(crate) fn resume(&mut self, jobs: &Jobs) {
        self.asked = jobs.is_running(READING);
    }

    pub(crate) fn refresh(&mut self, inputs: Inputs, jobs: &mut Jobs, notices: &mut Notices) {
        let session = inputs.session().clone();
        if !self.session.as_ref().is_some_and(|read| Arc::ptr_eq(read, &session)) {
            jobs.cancel(READING);
            *self = Self { session: Some(session.clone()), ..Self::default() };
        }
        let rest = scan::rest(&session, self.frames);
        if self.asked || rest.is_empty() || inputs.edits.recorded().actors.is_empty() {
            return;
        }
        let (frames, at_once) = (self.frames + rest.len(), rest.len() <= scan::AT_ONCE);
        let known =
            if at_once { std::mem::take(&mut self.overview) } else { self.overview.clone() };
        let gives_mode = session.trace().is_none_or(|trace| trace.gives(Given::Mode));
        let read = move |progress: &Progress| {
            scan::scan(&session, rest, progress, known, |overview, frame| {
                frame.into_iter().for_each(|frame| overview.add(frame, gives_mode));
            })
        };
        if !at_once {
            self.asked = true;
            let work = move |progress: &Progress| Ok(read(progress));
            jobs.start_latest(READING, work, move |bench, scanned| {
                let overview = scanned.accept(&mut bench.notices);
                (bench.survey.overview, bench.survey.frames) = (overview, frames);
                bench.survey.asked = false;
            });
        } else if let Some(scanned) = read(&Progress::default()) {
            (self.overview, self.frames) = (scanned.accept(notices), frames);
        }
    }
}
