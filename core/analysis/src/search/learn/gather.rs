//! Reads what is learnt from: each move's attacks, and every actor's track.

use crate::base::history::Histories;
use crate::base::track::Tracks;
use crate::base::{Attempt, AttemptKind, GameRun, Run, attempts};
use crate::search::corpus::spread;
use crate::systems::attack::{Attacks, LungeTrack, Observed};
use footwork_session::trace::Given;
use footwork_session::{Result, Session};
use footwork_sim::{ActorId, Name};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A move is learnt from at most this many attacks, taken from all over.
const MOST: usize = 60;
/// A montage or a state that lasts more seconds is no attack.
const LONGEST: f64 = 3.0;

/// Some attacks of one move.
pub(super) struct Move {
    pub name: Name,
    pub tracks: Vec<LungeTrack>,
    /// Whether the game gives facings, reports hits, and names a target in any of them.
    pub faces: bool,
    pub reports_hits: bool,
    pub has_targets: bool,
    /// Max Model Error.
    pub limit: f64,
}

/// In order of name.
pub(super) fn moves(
    sessions: &[Arc<Session>],
    wanted: &dyn Fn(&Name) -> bool,
) -> Result<Vec<Move>> {
    let mut by_name = BTreeMap::<Name, Vec<_>>::new();
    for session in sessions {
        let mut own = attempts(session);
        own.retain(|attempt| attempt.kind == AttemptKind::Attack);
        if own.is_empty() {
            own = stretches(session)?;
        }
        for attempt in own.into_iter().filter(|attempt| wanted(&attempt.label)) {
            by_name.entry(attempt.label.clone()).or_default().push((session, attempt));
        }
    }
    // Frames are read in order of time, so that each block is read once.
    let (mut moves, mut chosen) = (Vec::new(), Vec::new());
    for (name, all) in by_name {
        let mut places: Vec<_> = (0..all.len()).collect();
        places.sort_by_key(|&place| spread(place));
        chosen.extend(places.into_iter().take(MOST).map(|place| (moves.len(), all[place].clone())));
        let limit = all[0].0.settings().findings.max_model_error;
        moves.push(Move {
            name,
            tracks: Vec::new(),
            faces: true,
            reports_hits: true,
            has_targets: false,
            limit,
        });
    }
    chosen.sort_by_key(|(_, (session, it))| (session.name(), it.start_frame, it.actor));
    for (index, (session, attempt)) in chosen {
        let (Some(info), own) = (session.trace(), &mut moves[index]) else { continue };
        own.faces &= info.faces(attempt.actor);
        own.reports_hits &= info.gives(Given::Hit);
        let frames =
            attempt.start_frame.saturating_sub(1)..=attempt.end_frame.unwrap_or(usize::MAX);
        let frames = session.frames(frames).collect::<Result<_>>()?;
        let mut run =
            Run::new(attempt.clone(), session.model_at(attempt.start_frame), frames, &Attacks);
        run.game = GameRun::of(session);
        let observed = Observed::of(&run);
        own.has_targets |= observed.target.is_some();
        own.tracks.extend(LungeTrack::of(&observed));
    }
    Ok(moves)
}

/// For a trace that names no attacks: each short stretch of one montage or, with none, one state.
fn stretches(session: &Session) -> Result<Vec<Attempt>> {
    let (mut all, mut shown) = (Vec::new(), BTreeMap::<ActorId, (Option<Name>, usize, f64)>::new());
    for frame in session.frames(session.timeline().frames()) {
        let frame = frame?;
        for (actor, sample) in frame.actors.present() {
            let name = sample.montage.as_ref().or(sample.state.as_ref());
            if shown.get(&actor).is_some_and(|(known, ..)| known.as_ref() == name) {
                continue;
            }
            // The first that an actor shows may have begun earlier.
            let since = if shown.contains_key(&actor) { frame.time } else { f64::MIN };
            if let Some((Some(label), start_frame, since)) =
                shown.insert(actor, (name.cloned(), frame.number, since))
                && frame.time - since <= LONGEST
            {
                let (kind, end_frame) = (AttemptKind::Attack, Some(frame.number));
                all.push(Attempt { actor, kind, label, start_frame, end_frame });
            }
        }
    }
    Ok(all)
}

/// Up to frame `last`.
pub(crate) fn tracks(session: &Session, last: usize) -> Result<Tracks> {
    let (mut histories, info) = (Histories::default(), session.trace().unwrap_or_default());
    for frame in session.frames(0..=last) {
        let frame = frame?;
        histories.add(&frame, &session.model_at(frame.number).settings, &info);
    }
    Ok(Tracks::of(histories, &session.settings(), session))
}
