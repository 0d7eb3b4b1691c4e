//! What-ifs: one attempt is played again from its recorded start with other settings, while
//! everyone else follows their recorded tracks.

use crate::{Attempt, Take};
use footwork_session::{Changes, Frame, Result, Session, with_changes};
use footwork_sim::{Action, ActorId, Input, Model, Settings, World};
use std::sync::Arc;

/// A what-if that outlasts the session goes on for at most this many more frames.
const MAX_EXTRA_FRAMES: usize = 3600;

/// One attempt, read and ready to be played again any number of times.
#[derive(Clone, Debug)]
pub struct Trial {
    session: Arc<Session>,
    recorded: Take,
    /// The model's state in the frame before the attempt.
    restart: Option<Arc<World>>,
    goal: Option<ActorId>,
}

impl Trial {
    pub fn new(session: &Arc<Session>, attempt: &Attempt) -> Result<Self> {
        let before = attempt.start_frame.saturating_sub(1);
        let frames = session.frames(before..=attempt.end_frame.unwrap_or(usize::MAX));
        let frames = frames.collect::<Result<Vec<_>>>()?;
        if frames.is_empty() {
            session.frame(attempt.start_frame)?;
        }
        let model = session.model_at(attempt.start_frame);
        let recorded =
            Take { attempt: attempt.clone(), model, frames, approximate: false, goal: None };
        let goal = attempt.rules().goal(&recorded);
        Ok(Self {
            session: session.clone(),
            recorded,
            restart: session.restart_state(before)?,
            goal,
        })
    }

    pub fn session(&self) -> &Arc<Session> {
        &self.session
    }

    pub fn attempt(&self) -> &Attempt {
        &self.recorded.attempt
    }

    pub fn recorded(&self) -> &Take {
        &self.recorded
    }

    /// The recorded take or, if there are `changes`, their what-if.
    pub fn take(&self, changes: &Changes) -> Result<Take> {
        if changes.is_empty() { Ok(self.recorded.clone()) } else { self.what_if(changes) }
    }

    /// The attempt with `changes` on the settings that it was recorded with.
    pub fn what_if(&self, changes: &Changes) -> Result<Take> {
        self.play(Arc::new(with_changes(&self.recorded.model.settings, changes)?))
    }

    /// The attempt with `settings`, which have the session's actors in the session's order.
    pub fn play(&self, settings: Arc<Settings>) -> Result<Take> {
        let attempt = self.attempt();
        let mut model = self.recorded.model.clone();
        model.settings = settings;
        let mut frames = self.recorded.frames[..1].to_vec();
        let (mut world, mut opening) = match &self.restart {
            Some(restart) => (World::clone(restart), None),
            None => {
                let attack = Action::Attack(attempt.label.clone());
                (
                    observed_state(&model, &frames[0]),
                    Some(Input { actor: attempt.actor, action: attack }),
                )
            }
        };
        let last = *self.session.timeline().frames().end();
        let mut track = frames[0].clone();
        for number in world.frame + 1..=last + MAX_EXTRA_FRAMES {
            track = match self.recorded.frame(number) {
                Some(frame) => frame.clone(),
                None if number <= last => self.session.frame(number)?,
                None => Arc::new(coast(&track)),
            };
            let inputs: Vec<_> = track.inputs.iter().cloned().chain(opening.take()).collect();
            let mut events = Vec::new();
            model.step_some(&mut world, track.dt, &inputs, &mut events, |actor, state| {
                let other = actor != attempt.actor;
                if other && let Some(sample) = track.actors.get(actor) {
                    sample.impose(state);
                }
                other
            });
            let mut frame = Frame::observe(&world, track.dt, inputs, events);
            for (actor, (sample, recorded)) in
                frame.actors.iter_mut().zip(&track.actors).enumerate()
            {
                if actor != attempt.actor {
                    sample.clone_from(recorded);
                }
            }
            let ended = attempt.rules().ends_in(attempt, &frame);
            frames.push(Arc::new(frame));
            if ended {
                break;
            }
        }
        let attempt = Attempt { end_frame: Some(world.frame), ..attempt.clone() };
        Ok(Take { attempt, model, frames, approximate: self.restart.is_none(), goal: self.goal })
    }
}

/// As much of the model's state as a frame shows.
fn observed_state(model: &Model, frame: &Frame) -> World {
    let mut world = World { frame: frame.number, time: frame.time, ..model.start() };
    for (state, sample) in world.actors.iter_mut().zip(&frame.actors) {
        sample.impose(state);
    }
    world
}

/// The frame after the session's last, with everyone keeping their velocity.
fn coast(last: &Frame) -> Frame {
    let dt = if last.dt > 0.0 { last.dt } else { 1.0 / 60.0 };
    let mut actors = last.actors.clone();
    for sample in &mut actors {
        sample.position += sample.velocity.with_z(0.0) * dt;
    }
    Frame { number: last.number + 1, time: last.time + dt, dt, actors, ..Frame::default() }
}
