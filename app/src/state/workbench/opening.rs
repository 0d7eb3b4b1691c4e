//! Opening, reloading and switching sessions, which starts most other parts afresh.

use super::Workbench;
use crate::files::open::{Batch, Opened, open_all};
use crate::files::samples::Sample;
use crate::state::{Alert, CsvImport, OpenSession, Playback, Reloaded, Request, Selection, WhatIf};
use footwork_session::trace::{ImportRequest, Imported, importer_of};
use footwork_session::{Changes, Error, Result, Session};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const OPENING: &str = "Opening";

impl Workbench {
    /// From now on it keeps preferences and edits in these folders, and follows its files.
    pub(crate) fn settle_in(&mut self, config: Option<&Path>, data: Option<&Path>) {
        if let Some(folder) = config {
            self.shell.load(folder, &mut self.notices);
        }
        // Earlier releases left edits under this name.
        self.edits.autosave_in(data.map(|folder| folder.join("tuning")));
        self.sessions.source.is_followed = true;
        self.take_up_source();
        self.refresh();
    }

    pub(crate) fn open(&mut self, paths: Vec<PathBuf>) {
        let (logs, paths): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| is_log(path));
        if paths.is_empty() {
            return self.lay_logs(logs);
        }
        let read = move |progress: &_| match open_all(&paths, &[], progress) {
            Ok(batch) => Ok(Some(Ok(batch))),
            Err(refusal) => CsvImport::after(refusal, &paths, &[]).map(|import| Some(Err(import))),
        };
        self.jobs.start_latest(OPENING, read, |bench, opened| match opened {
            Ok(batch) => {
                bench.change_to(batch);
                bench.lay_logs(logs);
            }
            Err(mut import) => {
                import.logs = logs;
                bench.ask_about(import);
            }
        });
    }

    pub(crate) fn open_sample(&mut self, sample: &'static Sample) {
        let run = move |_: &_| {
            let opened = sample.scenario().and_then(|scenario| {
                let session = scenario.run(None)?;
                Ok(Opened::new(session, Changes::new(), scenario.warnings))
            });
            opened.map(Some).map_err(|error| error.to_string())
        };
        self.jobs
            .start_latest(OPENING, run, |bench, opened| bench.change_to(Batch::one(opened, None)));
    }

    pub(crate) fn ask_about(&mut self, import: CsvImport) {
        (self.dialog, self.playback.playing) = (None, false);
        self.importer.set(Some(import), &mut self.jobs);
    }

    /// Lays a game's logs beside the trace on show.
    pub(crate) fn lay_logs(&mut self, logs: Vec<PathBuf>) {
        let Some(first) = logs.first() else { return };
        if self.recorder.listening.is_some() {
            let cause = "a log goes beside a finished trace; stop listening first";
            return self.notices.fail(Error::new(first.display(), cause));
        }
        let (label, before) = (format!("Reading {}", first.display()), self.session().clone());
        let session = before.clone();
        self.sessions.source.logs.extend(logs.iter().cloned());
        let lay = move || with_logs(session, &logs).map_err(|error| error.to_string());
        self.jobs.start(label, false, lay, move |bench, (laid, aligned)| {
            if !Arc::ptr_eq(&before, bench.session()) {
                return bench
                    .notices
                    .fail("The log was not added: the session on show changed meanwhile.");
            }
            bench.swap_shown(laid.session);
            bench.requests.push(Request::ShowLog);
            bench.notices.status = aligned;
            bench.notices.warn(&laid.warnings);
        });
    }

    /// Ends whatever went on with the open sessions, and starts on these.
    pub(crate) fn change_to(&mut self, batch: Batch) {
        self.importer.set(None, &mut self.jobs);
        let stopped = self.stop_live().and(self.stop_listening());
        self.start_on(batch);
        self.notices.report(stopped);
    }

    pub(crate) fn start_on(&mut self, batch: Batch) {
        let (mut changes, mut messages) = (Changes::new(), batch.errors.clone());
        let alert = if messages.is_empty() { Alert::Warning } else { Alert::Error };
        let (paths, overlays) = (batch.paths.clone(), batch.overlays.clone());
        let sessions = batch.into_files().map(|(opened, file)| {
            changes.extend(opened.changes);
            messages.extend(opened.warnings);
            OpenSession { assets: opened.assets, ..OpenSession::new(opened.session, file) }
        });
        self.replace_sessions(sessions.collect());
        self.sessions.source.set(&paths, &overlays, changes.clone(), &mut self.jobs);
        self.edits.restart(self.session().settings());
        self.edits.rebase(&self.sessions);
        self.edits.set_all(changes);
        self.notices.status = match self.sessions.all.len() {
            1 => format!("Opened {}", self.session().name()),
            count => format!("Opened {count} sessions"),
        };
        self.notices.alert = (!messages.is_empty()).then(|| alert(messages.join("\n")));
        self.take_up_source();
        self.requests.extend((self.sessions.all.len() > 1).then_some(Request::ShowSessions));
        self.requests.extend(self.asset_scenario().map(|_| Request::ShowAssets));
        self.playback.untouched = true;
        self.requests.push(Request::FrameSelection);
        self.findings.check(&self.sessions, &mut self.jobs);
    }

    /// What follows any opening.
    fn take_up_source(&mut self) {
        self.shell.note_opening(&self.sessions, self.inputs().has_joints());
        self.edits.recover(&self.sessions, &mut self.notices);
        self.sessions.watch_files(&mut self.jobs, &mut self.notices);
    }

    /// Shows the first of them, and leaves the edits as they are.
    pub(super) fn replace_sessions(&mut self, sessions: Vec<OpenSession>) {
        let files: Vec<_> = sessions.iter().filter_map(|open| open.file.clone()).collect();
        self.sessions.source.set(&files, &[], Changes::new(), &mut self.jobs);
        self.edits.mark_unsaved();
        self.sessions.all = sessions;
        self.findings.forget(&mut self.jobs);
        self.sessions_changed(0);
    }

    pub(super) fn add_session(&mut self, session: OpenSession) {
        self.sessions.all.push(session);
        self.sessions_changed(self.sessions.all.len() - 1);
    }

    /// Puts another open session on show, with the same changes. That ends live play.
    pub(crate) fn switch_to(&mut self, index: usize) -> Result<()> {
        if index == self.sessions.shown || index >= self.sessions.all.len() {
            return Ok(());
        }
        let stopped = self.stop_live();
        self.show_session(index);
        self.edits.rebase(&self.sessions);
        self.requests.push(Request::FrameSelection);
        stopped
    }

    /// Keeps the cursor, the selected actor, the changes and the panels' zoom.
    pub(crate) fn show_machine(&mut self, machine: &str) -> Result<()> {
        if self.session().header().machine != machine {
            let (view, earlier) = (self.session().on(machine)?, self.requests.len());
            self.swap_shown(view);
            self.requests.truncate(earlier);
            self.requests.push(Request::ForgetLog);
        }
        Ok(())
    }

    /// Puts a copy with the same frames in place of the session on show.
    fn swap_shown(&mut self, session: Arc<Session>) {
        let (cursor, actor, shown) =
            (self.playback.cursor, self.selection.actor, self.sessions.shown);
        self.sessions.all[shown].session = session;
        self.findings.forget(&mut self.jobs);
        self.sessions_changed(shown);
        self.selection.actor = actor;
        self.seek(cursor);
        self.findings.check(&self.sessions, &mut self.jobs);
    }

    pub(crate) fn take_reloaded(&mut self, reloaded: Vec<Reloaded>) {
        if self.recorder.live.is_some() {
            return;
        }
        let settings = self.session().settings();
        let actor = settings.actors.get(self.selection.actor).map(|actor| &*actor.name);
        let (mut given, mut warnings, mut is_new) = (Changes::new(), Vec::new(), false);
        for (old, opened) in reloaded {
            given.extend(opened.changes);
            warnings.extend(opened.warnings);
            let index = self.sessions.index_of(&old);
            if let Some(index) = index.filter(|_| !Arc::ptr_eq(&old, &opened.session)) {
                let open = &mut self.sessions.all[index];
                let new = OpenSession::new(opened.session, open.file.take());
                (*open, is_new) = (OpenSession { assets: opened.assets, ..new }, true);
            }
        }
        if is_new {
            self.show_again(actor);
        }
        self.sessions.source.replace_given(given, &mut self.edits);
        self.sessions.source.report_reload(&warnings, &mut self.notices);
    }

    /// Shows new sessions where the old ones were left, with the `actor` of this name selected.
    pub(super) fn show_again(&mut self, actor: Option<&str>) {
        let (playback, unit) = (std::mem::take(&mut self.playback), self.selection.unit);
        self.findings.forget(&mut self.jobs);
        self.sessions_changed(self.sessions.shown);
        self.edits.rebase(&self.sessions);
        let session = self.sessions.current();
        self.playback = playback;
        self.playback.carry_over(&session.timeline());
        if let Some(actor) = actor.and_then(|name| session.settings().actor_id(name)) {
            self.selection.actor = actor;
        }
        self.notices.report(self.selection.select_unit(unit, session, self.playback.cursor));
        self.findings.check(&self.sessions, &mut self.jobs);
    }

    fn sessions_changed(&mut self, shown: usize) {
        self.sessions.rename();
        if self.game.running.is_some() && !self.recorder.is_recording() {
            self.game.share(&self.sessions);
        }
        self.proofs.forget(&mut self.jobs);
        self.reach.forget(&mut self.jobs);
        self.show_session(shown);
    }

    fn show_session(&mut self, index: usize) {
        self.sessions.show(index);
        let first = self.sessions.attempts.first();
        self.selection = Selection::of_actor(first.map_or(0, |attempt| attempt.actor));
        self.playback = Playback::new(&self.session().timeline());
        self.what_if = WhatIf::default();
        self.contacts.forget(&mut self.jobs);
        self.requests.push(Request::ForgetSession);
    }
}

fn is_log(path: &Path) -> bool {
    importer_of(path).is_some_and(|importer| importer.needs_session())
}

/// The session with the lines of all `logs`, and how the clocks were aligned.
fn with_logs(session: Arc<Session>, logs: &[PathBuf]) -> Result<(Imported, String)> {
    let (mut all, mut alignments) = (Imported::of(session), Vec::new());
    for path in logs {
        let importer = importer_of(path).ok_or_else(|| Error::new(path.display(), "is no log"))?;
        let request = ImportRequest { beside: Some(&all.session), ..ImportRequest::default() };
        let laid = importer.import(path, &request)?;
        laid.session.set_intent(all.session.intent());
        all.session = laid.session;
        all.warnings.extend(laid.warnings);
        alignments.extend(laid.assumption);
    }
    Ok((all, alignments.join("; ")))
}
