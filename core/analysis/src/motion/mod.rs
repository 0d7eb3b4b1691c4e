//! Findings that need only a trace's positions and facings, found in one pass over its frames.

mod episode;
mod jam;
mod orbit;
mod overlap;
mod pace;
mod track;

use crate::Finding;
use episode::{Episode, Symptom};
use footwork_session::trace::Given;
use footwork_session::{Changes, Happening, Result, Session, with_changes};
use footwork_sim::Settings;
use jam::Jams;
use overlap::{Body, Piles};
use pace::Pace;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;
use track::Track;

/// Follows a trace, as far as it has come, and reports each episode once it is over.
#[derive(Default)]
pub struct MovementWatch {
    changes: Changes,
    /// The latest settings as recorded, and with the changes.
    settings: Option<[Arc<Settings>; 2]>,
    pace: Pace,
    /// By actor id.
    tracks: Vec<Track>,
    /// Those who are traversing, each with the frame in which it began.
    traversing: Vec<(usize, usize)>,
    piles: Piles,
    jams: Jams,
    ended: Vec<Episode>,
}

impl MovementWatch {
    /// `changes` may move the limits and the capsules.
    pub fn new(changes: &Changes) -> Self {
        Self { changes: changes.clone(), ..Self::default() }
    }

    /// Reads `frames`, which follow those of the last call, and returns the episodes that ended in
    /// them. A session that is no trace has none.
    pub fn advance(
        &mut self,
        session: &Session,
        frames: RangeInclusive<usize>,
    ) -> Result<Vec<Finding>> {
        // Fixed first, so that `info` knows of every frame even while a game adds more.
        let frames = session.frames(frames);
        let Some(info) = session.trace() else { return Ok(Vec::new()) };
        for frame in frames {
            let frame = frame?;
            let settings = self.changed(session.model_at(frame.number).settings)?;
            let step = self.pace.step(&frame);
            let restarted = info.restarts.contains(&frame.number);
            self.tracks.resize_with(frame.actors.len().max(self.tracks.len()), Track::default);
            for (id, track) in self.tracks.iter_mut().enumerate() {
                let sample = frame.actors.get(id).filter(|sample| !sample.absent && sample.alive);
                if restarted || sample.is_none() {
                    track.lose(id, &mut self.ended);
                    self.jams.lose(id);
                }
                if let Some(sample) = sample {
                    let faces = info.gives(Given::Facing) && !info.unfaced.contains(&id);
                    track.follow(id, sample, faces, step, &settings.findings, &mut self.ended);
                }
            }
            for seen in &frame.observed {
                if let (Happening::Attack { .. }, Some(track)) =
                    (&seen.what, self.tracks.get_mut(seen.actor))
                {
                    track.excuse_snap(frame.number);
                }
            }
            self.excuse_traversals(&frame);
            let cast = frame.actors.iter().zip(&settings.actors).enumerate();
            let bodies: Vec<_> = cast
                .filter(|&(id, (_, actor))| {
                    self.tracks[id].has_moved_on() && actor.settings.blocks_characters
                })
                .map(|(id, (sample, actor))| Body {
                    id,
                    feet: sample.position,
                    of: &actor.settings,
                })
                .collect();
            self.piles.follow(&bodies, &settings, &info, step, &mut self.ended);
            self.jams.follow(&bodies, step, settings.findings.stuck_seconds);
        }
        Ok(self.report())
    }

    /// The episodes that were still going on.
    pub fn finish(mut self) -> Vec<Finding> {
        for (id, track) in self.tracks.iter_mut().enumerate() {
            track.lose(id, &mut self.ended);
            self.jams.lose(id);
        }
        self.piles.end_all(&mut self.ended);
        self.report()
    }

    fn excuse_traversals(&mut self, frame: &footwork_session::Frame) {
        for &(actor, began) in &self.traversing {
            if let Some(track) = self.tracks.get_mut(actor) {
                track.excuse_traversal(began);
            }
        }
        for seen in &frame.observed {
            match &seen.what {
                Happening::Traversal(tried) if tried.action.is_some() => {
                    self.traversing.push((seen.actor, frame.number))
                }
                Happening::JumpEnd { .. } => {
                    self.traversing.retain(|&(actor, _)| actor != seen.actor)
                }
                _ => {}
            }
        }
    }

    fn changed(&mut self, recorded: Arc<Settings>) -> Result<Arc<Settings>> {
        let changed = match &self.settings {
            Some([known, changed]) if Arc::ptr_eq(known, &recorded) => changed.clone(),
            _ if self.changes.is_empty() => recorded.clone(),
            _ => with_changes(&recorded, &self.changes)?.into(),
        };
        self.settings = Some([recorded, changed.clone()]);
        Ok(changed)
    }

    fn report(&mut self) -> Vec<Finding> {
        let Some([_, settings]) = &self.settings else { return Vec::new() };
        self.jams.report(&mut self.ended);
        let over = self.ended.extract_if(.., |each| {
            !matches!(each.symptom, Symptom::Overlap { .. }) || !self.jams.may_hold(each.actor)
        });
        let episodes = episode::join_hitches(over.collect());
        episodes.iter().map(|episode| episode.finding(settings)).collect()
    }
}

/// Adds the findings of movement in a whole session to those of its attempts, leaving out what an
/// attempt's finding already explains.
pub(crate) fn add_findings(
    session: &Session,
    changes: &Changes,
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let mut watch = MovementWatch::new(changes);
    let mut found = watch.advance(session, session.timeline().frames())?;
    found.extend(watch.finish());
    let known: HashSet<_> =
        findings.iter().map(|known| (known.symptom, known.attempt.actor, known.frame)).collect();
    let of_orders: Vec<_> =
        findings.iter().filter(|known| known.attempt.kind == crate::AttemptKind::Order).collect();
    found.retain(|new| {
        let has = |symptom| known.contains(&(symptom, new.attempt.actor, new.frame));
        let is_explained = match new.symptom {
            "teleport" => has("glide_too_fast") || has("visible_correction"),
            symptom => has(symptom),
        };
        !is_explained && !of_orders.iter().any(|known| crate::crowd::is_repeat(known, new))
    });
    findings.extend(found);
    Ok(())
}
