//! A session's findings, found at once or as its attempts end, and which of them the viewer has.

use super::space::Space;
use super::store::{Store, color};
use super::{Result, entity, lanes, text};
use crate::draw::palette;
use footwork_analysis::{
    AttemptKind, Finding, MovementWatch, Review, Trial, attempts, check, rank,
};
use footwork_session::{Changes, Session};
use footwork_sim::ActorId;
use rerun::{Points3D, Radius};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Among more places than this, a label shows only under the pointer.
const MOST_LABELLED: usize = 10;

pub(super) struct Findings<'a> {
    session: &'a Arc<Session>,
    changes: &'a Changes,
    /// As recorded, and what remains with the changes; worst first.
    found: [Vec<Finding>; 2],
    /// The frame, actor and message of those that are in the viewer's log.
    logged: [BTreeSet<(usize, ActorId, String)>; 2],
    checked: BTreeSet<(usize, ActorId, AttemptKind)>,
    watch: MovementWatch,
    /// Whether they are those of the whole session, and so will not change.
    is_whole: bool,
    is_sent: bool,
}

impl<'a> Findings<'a> {
    pub(super) fn new(session: &'a Arc<Session>, changes: &'a Changes) -> Self {
        let (found, logged, checked, watch) = Default::default();
        Self { session, changes, found, logged, checked, watch, is_whole: false, is_sent: false }
    }

    pub(super) fn recorded(&self) -> &[Finding] {
        &self.found[0]
    }

    pub(super) fn check_whole(&mut self) -> Result<()> {
        self.found[0] = check(self.session, &Changes::new())?;
        if !self.changes.is_empty() {
            self.found[1] = check(self.session, self.changes)?;
        }
        (self.is_whole, self.is_sent) = (true, false);
        Ok(())
    }

    /// Checks the attempts and the episodes that have ended since the last call.
    pub(super) fn check_news(&mut self) -> Result<()> {
        let before = self.found.each_ref().map(Vec::len);
        for attempt in attempts(self.session).iter().filter(|each| each.end_frame.is_some()) {
            if self.checked.insert((attempt.start_frame, attempt.actor, attempt.kind)) {
                let trial = Trial::new(self.session, attempt)?;
                self.found[0].extend(trial.findings(&Changes::new())?);
                if !self.changes.is_empty() {
                    self.found[1].extend(trial.findings(self.changes)?);
                }
            }
        }
        self.found[0].extend(self.watch.catch_up(self.session)?);
        if before != self.found.each_ref().map(Vec::len) {
            for found in &mut self.found {
                self.watch.unsteered().excuse(found);
                *found = Review::of(std::mem::take(found), &self.session.intent()).findings;
                rank(found);
            }
            self.is_sent = false;
        }
        Ok(())
    }

    /// Logs the new ones, and replaces the document and the places.
    pub(super) fn send(&mut self, store: &mut Store, space: Space) -> Result<()> {
        if std::mem::replace(&mut self.is_sent, true) {
            return Ok(());
        }
        let new = [0, 1].map(|run| {
            let logged = &mut self.logged[run];
            let found = self.found[run].iter();
            found.filter(|f| logged.insert((f.frame, f.attempt.actor, f.message.clone()))).collect()
        });
        text::log_findings(store, self.session, new)?;
        if self.is_whole {
            lanes::send_findings(store, self.session, self.recorded())?;
        }
        self.send_places(store, space)?;
        text::list_findings(store, &self.session.settings(), space, &self.found, self.changes)
    }

    /// A dot in the 3D view for each one that the document lists.
    fn send_places(&self, store: &mut Store, space: Space) -> Result<()> {
        let listed = self.recorded().iter().take(text::LISTED_FINDINGS);
        let placed = listed.filter_map(|finding| {
            let label = format!("{}, frame {}", finding.symptom, finding.frame);
            Some((space.point(finding.position(self.session)?), label))
        });
        let (places, labels): (Vec<_>, Vec<_>) = placed.unzip();
        let dots = Points3D::new(places)
            .with_show_labels(labels.len() <= MOST_LABELLED)
            .with_labels(labels)
            .with_colors([color(palette::MISS)])
            .with_radii([Radius::new_ui_points(6.0)]);
        store.constant(entity::finding_places(), &dots)
    }
}
