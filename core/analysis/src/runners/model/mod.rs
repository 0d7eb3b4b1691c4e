//! Footwork's model as a runner. One attempt is played again while everyone else follows their
//! recorded tracks. With a network, all machines are simulated again.

mod driver;
mod lunge;
mod machines;
mod order;
mod stand_in;
mod walkers;

use crate::base::{self, Attempt, AttemptKind, Goal, Onlooker, Run, Runner};
use crate::runners::coast::{MAX_EXTRA_FRAMES, coast};
use crate::runners::read::read;
use crate::systems::crowd::traced::Party;
use crate::systems::traversal;
use driver::TraceDriver;
use footwork_session::{Changes, Frame, Result, Sample, Session, with_changes};
use footwork_sim::{Action, Input, Model, Settings, World};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use walkers::Walk;

#[derive(Clone, Debug)]
pub(super) struct ModelRunner {
    session: Arc<Session>,
    recorded: Run,
    /// The model's state in the frame before the attempt, once a what-if has needed it.
    restart: OnceLock<Result<Option<World>>>,
    goal: Goal,
    /// The recorded model, with ground to stand on.
    stage: Model,
    /// For an attempt of a trace.
    driver: Option<TraceDriver>,
    /// For a game's move order.
    party: Option<Arc<Party>>,
    /// For one that the crowd model does not follow, and the locomotion settings do.
    walks: Option<Arc<Vec<Walk>>>,
    /// An order's latest what-if, which its ghost and its proof share.
    last_order: Arc<Mutex<Option<Run>>>,
}

impl ModelRunner {
    pub(super) fn new(session: &Arc<Session>, attempt: &Attempt) -> Result<Self> {
        let (recorded, party) = read(session, attempt)?;
        let (stage, party) = (session.model_at(attempt.start_frame), party.map(Arc::new));
        let mut runner = Self {
            session: session.clone(),
            recorded,
            restart: OnceLock::new(),
            goal: Goal::None,
            stage,
            driver: None,
            party,
            walks: None,
            last_order: Arc::default(),
        };
        if runner.recorded.game.is_some() {
            runner.model_the_game()?;
        }
        runner.goal = runner.recorded.system.goal(&runner.recorded);
        Ok(runner)
    }

    /// Runs the model from the observed start, with the settings that the game is said to have.
    fn model_the_game(&mut self) -> Result<()> {
        if let Some(party) = &self.party {
            let (session, recorded) = (&self.session, &mut self.recorded);
            let mut played =
                stand_in::play(session, recorded, party, recorded.model.settings.clone())?;
            if !played.as_ref().is_ok_and(Run::follows_the_game) {
                self.walks = walkers::choose(session, recorded, party).map(Arc::new);
            }
            if let Some(walks) = &self.walks {
                played = Ok(walkers::play(
                    session,
                    recorded,
                    party,
                    walks,
                    recorded.model.settings.clone(),
                )?);
            }
            stand_in::note_error(recorded, played);
            return Ok(());
        }
        // A game's joints come from clips that the model does not have.
        if matches!(self.attempt().kind, AttemptKind::Stride | AttemptKind::Movement) {
            return Ok(());
        }
        let (driver, stage) = TraceDriver::new(&self.recorded);
        (self.driver, self.stage) = (Some(driver), stage);
        self.goal = self.recorded.system.goal(&self.recorded);
        let settings = self.stage.settings.clone();
        let mut modelled = Some(self.replay(settings.clone())?).filter(|run| run.game.is_none());
        let close = modelled.as_ref().filter(|run| run.follows_the_game());
        let shorter = close
            .zip(self.driver.as_mut())
            .and_then(|(run, driver)| driver.agree_on_hit(&self.recorded, run));
        if shorter.is_some() {
            modelled = Some(self.replay(settings)?);
        }
        self.recorded.model_error = modelled.as_ref().and_then(|run| run.model_error);
        if let Some((jump, run)) = self.jump().zip(modelled.as_ref()) {
            self.recorded.model_error =
                jump.check_error(run).zip(run.model_error).map(|(check, path)| check.max(path));
        }
        if let Some(game) = &mut self.recorded.game {
            (game.model, game.reach_is_shorter) = (modelled.map(Arc::new), shorter == Some(true));
        }
        Ok(())
    }

    fn restart(&self) -> Result<Option<&World>> {
        let state = self.restart.get_or_init(|| {
            let before = self.attempt().start_frame.saturating_sub(1);
            match self.session.restart_state(before)? {
                _ if self.recorded.game.is_some() => Ok(None),
                Some(stored) => Ok(Some(Arc::unwrap_or_clone(stored))),
                None => self.session.world_at(before),
            }
        });
        state.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    fn jump(&self) -> Option<&traversal::Observed> {
        self.driver.as_ref()?.jump.as_ref()
    }

    fn attempt(&self) -> &Attempt {
        &self.recorded.attempt
    }
}

impl Runner for ModelRunner {
    fn recorded(&self) -> &Run {
        &self.recorded
    }

    fn can_replay(&self, settings: &Settings) -> bool {
        match self.jump() {
            Some(jump) => jump.has_montage_in(settings),
            None if self.recorded.order.is_some() => self.recorded.model_error.is_some(),
            None if matches!(self.attempt().kind, AttemptKind::Stride | AttemptKind::Movement) => {
                false
            }
            None => settings.combat.play(&self.attempt().label).is_some(),
        }
    }

    fn replay(&self, settings: Arc<Settings>) -> Result<Run> {
        let mut run = self.replay_to_judge(settings)?;
        for (frame, (own, track)) in
            run.frames.iter_mut().skip(1).zip(std::mem::take(&mut run.sketched))
        {
            let actors = &mut Arc::make_mut(frame).actors;
            actors.clone_from(&track.actors);
            actors.put(run.attempt.actor, own);
        }
        Ok(run)
    }

    /// The cast is not copied into every frame.
    fn replay_to_judge(&self, settings: Arc<Settings>) -> Result<Run> {
        let (attempt, driver) = (self.attempt(), self.driver.as_ref());
        if let Some((party, walks)) = self.party.as_ref().zip(self.walks.as_ref()) {
            return walkers::play(&self.session, &self.recorded, party, walks, settings);
        }
        if let Some(party) = &self.party {
            let played = stand_in::play(&self.session, &self.recorded, party, settings)?;
            return Ok(played.unwrap_or_else(|_| self.recorded.clone()));
        }
        if attempt.kind == AttemptKind::Order {
            return self.replay_watched(settings, &mut |_| true);
        }
        let is_attack = attempt.kind == AttemptKind::Attack;
        let is_stride = attempt.kind == AttemptKind::Stride;
        if is_attack && settings.combat.play(&attempt.label).is_none()
            || is_stride && self.recorded.game.is_some()
            || attempt.kind == AttemptKind::Movement
        {
            return Ok(self.recorded.clone());
        }
        let is_online = self.recorded.online.is_some() || settings.network.is_some();
        if is_online
            && self.recorded.game.is_none()
            && let Some(run) = machines::play(&self.session, &self.recorded, settings.clone())?
        {
            return Ok(Run { goal: self.goal, ..run });
        }
        let mut model = self.stage.clone();
        let guess = driver.filter(|_| settings.combat.lunge(&attempt.label).is_some());
        let guess = guess.and_then(|_| base::guess(&model.settings, &settings, &attempt.label));
        model.settings = match driver {
            Some(driver) => driver.adjust(settings, &attempt.label),
            None => settings,
        };
        let mut frames = self.recorded.frames[..1].to_vec();
        let restart = self.restart()?;
        let mut world = match restart {
            Some(restart) => World::clone(restart),
            None => observed_state(&model, &self.recorded),
        };
        // A node that the what-if turns on has been on all along: its locks do not blend in.
        let turns_on =
            model.settings.stride.node.enabled && !self.stage.settings.stride.node.enabled;
        if let Some(state) = world.actors.get_mut(attempt.actor).filter(|_| is_stride && turns_on) {
            state.stride = Default::default();
        }
        let action = match attempt.kind {
            AttemptKind::Attack => Some(Action::Attack(attempt.label.clone())),
            AttemptKind::Stride => None,
            _ => Some(Action::Jump(true)),
        };
        let opening = action.filter(|_| restart.is_none());
        let mut opening = opening.map(|action| Input { actor: attempt.actor, action });
        // A change to a chooser is a question about its pick, which the game's must not overrule.
        let (was, now) = (&self.stage.settings.traversal, &model.settings.traversal);
        let directs = was.cmc == now.cmc && was.mover == now.mover;
        let last = *self.session.timeline().frames().end();
        let (mut track, mut sketched) = (frames[0].clone(), Vec::new());
        for number in world.frame + 1
            ..=driver.and_then(|driver| driver.cut_off).unwrap_or(last + MAX_EXTRA_FRAMES)
        {
            track = match self.recorded.frame(number) {
                Some(frame) => frame.clone(),
                None if number <= last => self.session.frame(number)?,
                None => Arc::new(coast(&track)),
            };
            let mut inputs: Vec<_> = track.inputs.iter().cloned().chain(opening.take()).collect();
            if let Some((jump, state)) = self.jump().zip(world.actors.get_mut(attempt.actor)) {
                let release = jump.lead(&self.recorded, number, directs, state);
                inputs.extend(release.map(|action| Input { actor: attempt.actor, action }));
            }
            let lunge = driver
                .and_then(|it| it.lunge.as_ref())
                .zip(model.settings.combat.lunge(&attempt.label));
            if let Some((driver, lunge)) = lunge {
                driver.lead(&mut world, attempt.actor, driver.track.yaw(lunge), number);
            }
            let mut events = Vec::new();
            let direction =
                driver.and_then(|driver| driver.direct(&self.recorded, &model, &world, &track));
            if let Some(state) = world.actors.get_mut(attempt.actor) {
                state.attack.direction = direction;
            }
            model.step_some(&mut world, track.dt, &inputs, &mut events, |actor, state| {
                let other = actor != attempt.actor;
                if other && let Some(sample) = track.actors.get(actor) {
                    sample.impose(state);
                }
                other
            });
            let mut own =
                world.actors.get(attempt.actor).map_or_else(Sample::absent, Sample::observe);
            if let Some(driver) = driver {
                driver.stand(&self.recorded, &mut own);
            }
            sketched.push((own, track.clone()));
            let frame = Frame {
                number,
                time: world.time,
                dt: track.dt,
                inputs,
                events,
                ..Frame::default()
            };
            // A walk has no end of its own to wait for.
            let is_cut = is_stride && number >= attempt.end_frame.unwrap_or(last);
            let ended = is_cut || self.recorded.system.ends_in(attempt, &frame);
            frames.push(Arc::new(frame));
            if ended {
                break;
            }
        }
        let attempt = Attempt { end_frame: Some(world.frame), ..attempt.clone() };
        let mut run = self.recorded.again(attempt, model, frames);
        (run.approximate, run.goal, run.sketched) = (restart.is_none(), self.goal, sketched);
        run.guess = guess;
        run.model_error =
            self.distances_from_game(&run).into_iter().reduce(f64::max).or(driver.map(|_| 0.0));
        Ok(run)
    }

    fn replay_watched(&self, settings: Arc<Settings>, onlooker: Onlooker) -> Result<Run> {
        if self.attempt().kind != AttemptKind::Order || self.party.is_some() {
            return self.replay_to_judge(settings);
        }
        let last = || self.last_order.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = last().as_ref().filter(|run| run.model.settings == settings) {
            return Ok(known.clone());
        }
        let run = order::play(&self.session, &self.recorded, self.restart()?, settings, onlooker)?;
        Ok(last().insert(run).clone())
    }

    fn distances_from_game(&self, run: &Run) -> Vec<f64> {
        let orders =
            self.recorded.game.as_ref().and(self.recorded.order.as_ref().zip(run.order.as_ref()));
        let walked =
            orders.into_iter().flat_map(|(game, played)| stand_in::distances(game, played));
        self.driver
            .iter()
            .flat_map(move |driver| driver.distances(&self.recorded, run))
            .chain(walked)
            .collect()
    }

    fn described_by(&self, changes: &Changes) -> Result<Option<Arc<dyn Runner>>> {
        if changes.is_empty() || self.recorded.game.as_ref().is_none_or(|game| game.model.is_some())
        {
            return Ok(None);
        }
        let mut described = self.clone();
        described.recorded.model.settings = with_changes(self.recorded.settings(), changes)?.into();
        if let Some(online) = &mut described.recorded.online {
            Arc::make_mut(online).model = described.recorded.model.clone();
        }
        described.model_the_game()?;
        described.goal = described.recorded.system.goal(&described.recorded);
        Ok(Some(Arc::new(described)))
    }
}

/// As much of the model's state as the frame before an attempt shows.
fn observed_state(model: &Model, recorded: &Run) -> World {
    let (frame, attempt) = (&recorded.frames[0], &recorded.attempt);
    let mut world = World { frame: frame.number, time: frame.time, ..model.start() };
    for (actor, state) in world.actors.iter_mut().enumerate() {
        let seen = |frame| recorded.sample(actor, frame).filter(|sample| !sample.absent);
        // One who appears with the attack starts where it is first seen.
        let sample = seen(frame.number).or(seen(attempt.start_frame));
        sample.cloned().unwrap_or_else(Sample::absent).impose(state);
        if actor == attempt.actor && recorded.game.is_some() {
            // A trace has no camera and no stick: the facing once it has snapped stands for the aim.
            state.controls.aim =
                seen(attempt.start_frame).map_or(state.body.yaw, |first| first.yaw);
            state.body.walk_velocity = state.body.velocity.truncate();
        }
    }
    world
}
