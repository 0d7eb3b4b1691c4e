//! An order's frames, read from a session or simulated again, and passed to a watch one by one.

use super::watch::Watch;
use super::{OrderTake, stand_in, traced};
use crate::trial::{MAX_EXTRA_FRAMES, coast};
use crate::{Attempt, Take};
use footwork_session::{Error, Frame, Result, Session};
use footwork_sim::{Settings, World};
use std::sync::Arc;

pub(crate) fn read(session: &Session, recorded: &Take) -> Result<OrderTake> {
    if recorded.game.is_some() {
        return traced::read(session, recorded);
    }
    let attempt = &recorded.attempt;
    let mut watch =
        Watch::new(attempt.start_frame, &recorded.model.settings, recorded.frames[0].time);
    for frame in session.frames(attempt.start_frame..=attempt.end_frame.unwrap_or(usize::MAX)) {
        watch.follow(&*frame?);
    }
    Ok(watch.finish())
}

/// Simulates all the units again with their recorded inputs, while characters follow their tracks.
/// Of a game's order that cannot be played, this is the recorded take.
pub(crate) fn play(
    session: &Session,
    recorded: &Take,
    restart: Option<&World>,
    settings: Arc<Settings>,
) -> Result<Take> {
    if let Some(party) = recorded.order.as_ref().and_then(|order| order.party.as_ref()) {
        return Ok(stand_in::play(session, recorded, party, settings)?
            .unwrap_or_else(|_| recorded.clone()));
    }
    let refuse = |cause: String| Error::new(session.name(), cause);
    let mut world = restart.cloned().ok_or_else(|| {
        refuse("the order cannot be played again: this model has no state to start it from".into())
    })?;
    let mut model = recorded.model.clone();
    model.settings = settings;
    model.navmesh().transpose().map_err(|error| refuse(error.to_string()))?;
    let (mut track, last) = (recorded.frames[0].clone(), *session.timeline().frames().end());
    let mut watch = Watch::new(recorded.attempt.start_frame, &model.settings, world.time);
    for number in world.frame + 1..=last + MAX_EXTRA_FRAMES {
        track = if number <= last { session.frame(number)? } else { Arc::new(coast(&track)) };
        let mut events = Vec::new();
        model.step_some(&mut world, track.dt, &track.inputs, &mut events, |actor, state| {
            track.actors.get(actor).inspect(|sample| sample.impose(state)).is_some()
        });
        watch.follow(&Frame::observe(&world, track.dt, Vec::new(), events));
        if watch.is_over() {
            break;
        }
    }
    let order = Some(Arc::new(watch.finish()));
    let attempt = Attempt { end_frame: Some(world.frame), ..recorded.attempt.clone() };
    Ok(Take { order, ..Take::new(attempt, model, recorded.frames.clone()) })
}
