//! Learns how a game's moves work from its traces.

pub(crate) mod gather;
mod jump;
mod lesson;
mod lunge;
mod running;

pub use lesson::{Learnt, Lesson};

use crate::base::{AttemptKind, Progress, attempts};
use crate::runners::has_plain_jumps;
use footwork_session::trace::Given;
use footwork_session::{Error, Overlay, Result, Session, key};
use footwork_sim::Name;
use rayon::prelude::*;
use std::sync::Arc;

/// A law is learnt from no fewer attempts.
const FEWEST: usize = 4;
/// Unasked, jumps and running are learnt from the frames up to this many attempts.
const ENOUGH: usize = 200;

/// Every move, the jump and the running of one game; none if it was cancelled.
pub fn learn(sessions: &[Arc<Session>], progress: &Progress) -> Result<Option<Learnt>> {
    if let Some(own) = sessions.iter().find(|session| session.trace().is_none()) {
        let cause = "is no trace: the model made it, so there is no game to learn from";
        return Err(Error::new(own.name(), cause));
    }
    let engine = sessions.first().and_then(|it| it.trace()).map(|it| it.engine).unwrap_or_default();
    let mut lessons = lunges(sessions, &|_| true, progress)?;
    let tracks = sessions.iter().map(|session| gather::tracks(session, usize::MAX));
    let tracks = tracks.collect::<Result<Vec<_>>>()?;
    let running = running::learn(&tracks);
    lessons.extend([jump::learn(&tracks, running.number("acceleration")), running]);
    Ok((!progress.is_cancelled()).then_some(Learnt { lessons, engine }))
}

/// Learns the attempts that neither a trace's settings nor `overlays` describe, and makes the result
/// the session's settings.
pub fn learn_undescribed(session: &Arc<Session>, overlays: &[Overlay]) -> Result<()> {
    let Some(info) = session.trace().filter(|_| session.machines().len() == 1) else {
        return Ok(());
    };
    let (settings, all) = (session.settings(), attempts(session));
    let wanted = |name: &Name| {
        let key = key::join(&key::join("move", name), "montage");
        settings.combat.play(name).is_none() && !overlays.iter().any(|it| it.sets(&key))
    };
    let mut lessons = Vec::new();
    if all.iter().any(|attempt| attempt.kind == AttemptKind::Attack) {
        lessons = lunges(std::slice::from_ref(session), &wanted, &Progress::default())?;
    }
    let is_free = settings.locomotion == Default::default();
    let jumps = is_free && has_plain_jumps(session);
    let runs = is_free && info.gives(Given::MoveTo) && settings.crowd == Default::default();
    let own = all.iter().filter(|it| {
        jumps && it.kind == AttemptKind::Traversal || runs && it.kind == AttemptKind::Order
    });
    let ends: Vec<_> = own.take(ENOUGH).map(|it| it.end_frame.unwrap_or(usize::MAX)).collect();
    if let Some(&last) = ends.last().filter(|_| ends.len() >= FEWEST) {
        let tracks =
            [gather::tracks(session, if ends.len() < ENOUGH { usize::MAX } else { last })?];
        lessons.extend(jumps.then(|| jump::learn(&tracks, None)));
        lessons.extend(runs.then(|| running::learn(&tracks)));
    }
    lessons.retain(Lesson::is_learnt);
    let learnt = Learnt { lessons, engine: info.engine };
    if !learnt.lessons.is_empty() {
        let titles = learnt.lessons.iter().map(|lesson| lesson.title.clone()).collect();
        session.describe(titles, |settings| learnt.apply(settings));
    }
    Ok(())
}

fn lunges(
    sessions: &[Arc<Session>],
    wanted: &dyn Fn(&Name) -> bool,
    progress: &Progress,
) -> Result<Vec<Lesson>> {
    let moves = gather::moves(sessions, wanted)?;
    progress.expect(moves.len());
    let each = moves.par_iter().filter(|_| !progress.is_cancelled()).map(|attacks| {
        let lesson = lunge::learn(attacks);
        progress.advance();
        lesson
    });
    Ok(each.collect())
}
