//! The parts of the state side by side, and the few operations that span several of them.

use crate::files::open::Batch;
use crate::state::{
    Action, Auditing, Builds, Comparison, Contacts, Dialog, Edits, Findings, ImportDialog, Inputs,
    Jobs, Mapping, Matches, Notices, Overlay, Playback, Proofs, Recorder, Replays, Request, Runs,
    Searches, Selection, SessionLog, Sessions, Shell, Survey, Tracks, UnitInspection, View, WhatIf,
};
use footwork_analysis::Run;
use footwork_session::Session;
use std::sync::Arc;

/// Borrows only the fields of [`Inputs`], so that another part can be changed meanwhile.
macro_rules! inputs {
    ($bench:expr) => {
        crate::state::Inputs {
            sessions: &$bench.sessions,
            playback: &$bench.playback,
            selection: &$bench.selection,
            edits: &$bench.edits,
            view: &$bench.view,
            recorder: &$bench.recorder,
        }
    };
}

pub(super) mod authoring;
mod navigation;
mod opening;
mod recording;
pub(super) mod scene_copy;

pub(crate) struct Workbench {
    // What the user chooses.
    pub sessions: Sessions,
    pub playback: Playback,
    pub selection: Selection,
    pub edits: Edits,
    pub view: View,
    pub recorder: Recorder,
    pub game: Replays,

    // What follows from that, and is refreshed after each command and job.
    pub findings: Findings,
    pub overlay: Overlay,
    pub survey: Survey,
    pub what_if: WhatIf,
    pub proofs: Proofs,
    pub searches: Searches,
    pub reach: Mapping,
    pub audit: Auditing,
    pub comparison: Comparison,
    pub builds: Builds,
    pub matches: Matches,
    pub contacts: Contacts,
    pub unit: UnitInspection,
    pub log: SessionLog,
    pub tracks: Tracks,

    // What surrounds the panels.
    pub dialog: Option<Dialog>,
    pub importer: ImportDialog,
    pub shell: Shell,
    pub jobs: Jobs,
    pub notices: Notices,
    /// The window takes them before each repaint.
    pub requests: Vec<Request>,
}

impl Workbench {
    /// `wake` is called from another thread when a job has ended.
    pub(crate) fn new(batch: Batch, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let mut bench = Self {
            sessions: Sessions::default(),
            playback: Playback::default(),
            selection: Selection::default(),
            edits: Edits::new(batch.first.0.session.settings()),
            view: View::default(),
            recorder: Recorder::new(),
            game: Replays::default(),
            findings: Findings::default(),
            overlay: Overlay::default(),
            survey: Survey::default(),
            what_if: WhatIf::default(),
            proofs: Proofs::default(),
            searches: Searches::default(),
            reach: Mapping::default(),
            audit: Auditing::default(),
            comparison: Comparison::default(),
            builds: Builds::default(),
            matches: Matches::default(),
            contacts: Contacts::default(),
            unit: UnitInspection::default(),
            log: SessionLog::default(),
            tracks: Tracks::default(),
            dialog: None,
            importer: ImportDialog::default(),
            shell: Shell::default(),
            jobs: Jobs::new(wake),
            notices: Notices::default(),
            requests: Vec::new(),
        };
        bench.start_on(batch);
        bench.refresh();
        bench
    }

    /// The one on show.
    pub(crate) fn session(&self) -> &Arc<Session> {
        self.sessions.current()
    }

    pub(crate) fn inputs(&self) -> Inputs<'_> {
        inputs!(self)
    }

    /// Whether the user's keys are moving the player.
    pub(crate) fn is_driving(&self) -> bool {
        self.recorder.is_driving(&self.playback)
    }

    /// The what-if of the selected attempt. It is put away while the user plays.
    pub(crate) fn ghost(&self) -> Option<&Run> {
        self.what_if.runs.as_ref().and_then(Runs::ghost).filter(|_| !self.is_driving())
    }

    /// As [`Self::ghost`], or the part of it that has been played, if that reaches the cursor.
    pub(crate) fn drawn_ghost(&self) -> Option<&Run> {
        let reaches = |run: &&Run| run.attempt.end_frame >= Some(self.playback.cursor);
        self.ghost().or(self.what_if.streamed().filter(reaches).filter(|_| !self.is_driving()))
    }

    pub(crate) fn allows(&self, command: &impl Action) -> bool {
        command.is_allowed(self)
    }

    pub(crate) fn apply(&mut self, command: impl Action) {
        if self.allows(&command) {
            let result = command.perform(self);
            self.notices.report(result);
            self.refresh();
        }
    }

    /// Takes in finished jobs, and plays on for this much real time.
    pub(crate) fn advance(&mut self, real_seconds: f64) {
        // Saved files wait while something is being recorded.
        if !self.recorder.is_recording() {
            self.sessions.reload_saved(&mut self.jobs);
        }
        while self.finish_job(false) {}
        self.what_if.take_in_streamed();
        let followed = self.follow_game();
        self.notices.report(followed);
        self.read_new_frames();
        self.recorder.tend_stream(self.sessions.current(), &self.edits, &mut self.notices);
        if self.playback.rest(real_seconds) {
            self.refresh();
        }
        if !self.is_driving() {
            self.playback.read_ahead(self.sessions.current());
        }
        self.take_in_gaps();
        if self.is_driving() {
            let result = self.advance_live(real_seconds);
            self.playback.playing &= result.is_ok();
            self.notices.report(result);
        } else if self.playback.playing {
            self.playback.advance(&self.sessions.current().timeline(), real_seconds);
        } else {
            return;
        }
        self.refresh();
    }

    pub(crate) fn wait_until_idle(&mut self) {
        if self.playback.rest(f64::MAX) {
            self.refresh();
        }
        while self.finish_job(true) {}
    }

    /// Finishes a live recording, and any file that is being written.
    pub(crate) fn close(&mut self) -> std::result::Result<(), String> {
        let mut result =
            self.stop_live().and(self.stop_listening()).map_err(|error| error.to_string());
        self.game.stop();
        while self.jobs.is_writing()
            && let Some(finish) = self.jobs.next_finished(true)
        {
            result = result.and(finish(self));
        }
        result
    }

    fn finish_job(&mut self, wait: bool) -> bool {
        let Some(finish) = self.jobs.next_finished(wait) else { return false };
        if let Err(message) = finish(self) {
            self.notices.fail(message);
        }
        if self.game.take_failed(&mut self.notices) {
            self.judge_again();
        }
        self.refresh();
        true
    }

    /// For when the game has come or gone, or a marked stretch has changed.
    pub(crate) fn judge_again(&mut self) {
        self.game.share(&self.sessions);
        self.sessions.show(self.sessions.shown);
        self.what_if.forget(&mut self.jobs);
        self.proofs.forget(&mut self.jobs);
        self.reach.forget(&mut self.jobs);
        self.findings.check(&self.sessions, &mut self.jobs);
    }

    /// Lets each part start again whatever of it was cancelled.
    pub(super) fn resume_jobs(&mut self) {
        self.proofs.resume(&self.recorder);
        self.contacts.resume(&self.jobs);
        self.tracks.resume();
        self.survey.resume(&self.jobs);
        self.log.resume();
        self.what_if.resume();
        self.reach.forget(&mut self.jobs);
        self.findings.resume(&mut self.jobs);
    }

    /// Brings each derived part in line with what the user has chosen.
    fn refresh(&mut self) {
        self.follow_targets();
        self.edits.autosave(&self.sessions, &mut self.notices);
        if !self.playback.is_skimming() {
            let attempt = self.attempt_under_cursor().cloned();
            let result =
                self.what_if.refresh(attempt.as_ref(), inputs!(self), &self.proofs, &mut self.jobs);
            self.notices.report(result);
        }
        self.take_in_gaps();
        self.recorder.refresh(&self.playback);
        let (inputs, jobs) = (inputs!(self), &mut self.jobs);
        self.findings.refresh(inputs, jobs);
        self.overlay.refresh(inputs, &self.findings, jobs);
        self.proofs.refresh(inputs, jobs);
        self.reach.refresh(inputs, &self.what_if, &self.proofs, jobs);
        self.contacts.refresh(inputs, jobs);
        self.audit.refresh(inputs, jobs);
        self.comparison.refresh(inputs, jobs);
        self.builds.refresh(inputs, jobs);
        self.matches.refresh(inputs, jobs);
        self.unit.refresh(inputs, jobs);
        self.read_new_frames();
    }

    /// Brings the overview, the tracks and the log in line with the session, which may have grown.
    fn read_new_frames(&mut self) {
        self.survey.refresh(inputs!(self), &mut self.jobs, &mut self.notices);
        self.tracks.refresh(inputs!(self), &mut self.jobs, &mut self.notices);
        self.log.refresh(inputs!(self), &mut self.jobs, &mut self.notices);
    }

    fn take_in_gaps(&mut self) {
        if self.sessions.take_in_gaps(&mut self.notices) {
            self.proofs.forget(&mut self.jobs);
        }
    }
}
