//! What-ifs of the model's own move orders.

use crate::base::{Attempt, Onlooker, OrderRun, Run, SoFar};
use crate::runners::coast::{MAX_EXTRA_FRAMES, coast};
use crate::systems::crowd::watch::Watch;
use footwork_session::{Error, Frame, Result, Session};
use footwork_sim::{Settings, World};
use std::sync::Arc;

/// Simulates all the units again with their recorded inputs, while characters follow their tracks.
pub(super) fn play(
    session: &Session,
    recorded: &Run,
    restart: Option<&World>,
    settings: Arc<Settings>,
    onlooker: Onlooker,
) -> Result<Run> {
    let refuse = |cause: String| Error::new(session.name(), cause);
    let mut world = restart.cloned().ok_or_else(|| {
        refuse("the order cannot be played again: this model has no state to start it from".into())
    })?;
    let mut model = recorded.model.clone();
    model.settings = settings;
    model.navmesh().transpose().map_err(|error| refuse(error.to_string()))?;
    let (mut track, last) = (recorded.frames[0].clone(), *session.timeline().frames().end());
    let mut watch = Watch::new(recorded.attempt.start_frame, &model.settings, world.time);
    let run_of = |order: OrderRun, end: usize| {
        let attempt = Attempt { end_frame: Some(end), ..recorded.attempt.clone() };
        let run = recorded.again(attempt, model.clone(), recorded.frames.clone());
        Run { order: Some(Arc::new(order)), ..run }
    };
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
        let run = || Run { judged: Some(Vec::new()), ..run_of(watch.so_far(), number) };
        if !onlooker(SoFar { is_faulty: watch.has_stalled, run: &run }) {
            return Err(refuse("the order's what-if was stopped".into()));
        }
    }
    Ok(run_of(watch.finish(), world.frame))
}
