//! Follows an attempt on all machines until they have settled: as recorded, or as a what-if.

use super::jumps;
use super::lanes::{self, Lane, Run};
use super::online::{self, MachineTake, Online};
use super::pairing::{self, MAX_LAG, Paired};
use crate::trial::MAX_EXTRA_FRAMES;
use crate::{Attempt, AttemptKind, Take, attempts};
use footwork_session::{Frame, Result, Session};
use footwork_sim::network::{Controller, Machine, NetworkDecision};
use footwork_sim::{Model, Name, Settings};
use std::ops::RangeInclusive;
use std::sync::Arc;

/// A start that has not arrived this many seconds after it was due is given up.
const PATIENCE: f64 = 3.0;
/// A what-if begins at most this many seconds sooner, so as not to begin within a montage.
const MAX_LEAD_IN: f64 = 5.0;

/// The seconds in which one machine hears from another and answers, with a few frames to spare.
pub(super) fn answer_seconds(settings: &Settings) -> f64 {
    let link = settings.network.as_ref().map(|network| &network.link);
    link.map_or(0.0, |link| (link.round_trip_ms + 2.0 * link.jitter_ms) / 1000.0) + 0.25
}

/// A recorded attempt on the machine that started it.
#[derive(Clone, Debug)]
struct Anchor {
    attempt: Attempt,
    /// An attempt that begins in these frames of a what-if is this one, and not its neighbour.
    begins: RangeInclusive<usize>,
    /// The actor's attacks and jumps on that machine.
    others: Vec<Attempt>,
}

impl Anchor {
    fn of(session: &Arc<Session>, attempt: &Attempt) -> Result<Self> {
        let (mut view, mut attempt) = (session.clone(), attempt.clone());
        let own = |view: &Session, of: &Attempt| {
            let mut all = attempts(view);
            all.retain(|each| each.actor == of.actor && each.kind != AttemptKind::Stride);
            all
        };
        while attempt.kind != AttemptKind::Stride {
            let frame = view.frame(attempt.start_frame)?;
            let mut events = frame.events.iter().filter(|event| event.actor == attempt.actor);
            let Some((from, sent_frame)) = events.find_map(|event| match *event.network()? {
                NetworkDecision::Received { from, sent_frame, .. } => Some((from, sent_frame)),
                _ => None,
            }) else {
                break;
            };
            let sender = view.on(from.key())?;
            let mut sent = own(&sender, &attempt).into_iter();
            match sent.rfind(|each| each.kind == attempt.kind && each.start_frame <= sent_frame) {
                Some(sent) => (view, attempt) = (sender, sent),
                None => break,
            }
        }
        let (others, timeline, start) =
            (own(&view, &attempt), view.timeline(), attempt.start_frame);
        let starts = others.iter().filter(|each| each.kind == attempt.kind).map(|e| e.start_frame);
        let reach = timeline.frame_at(timeline.time_of(start) + MAX_LAG).saturating_sub(start);
        let before = starts.clone().filter(|&other| other < start).map(|o| (o + start) / 2 + 1);
        let after = starts.filter(|&other| other > start).map(|other| (other + start) / 2);
        let begins = before.fold(start.saturating_sub(reach), usize::max)
            ..=after.fold(start + reach, usize::min);
        Ok(Self { attempt, begins, others })
    }

    /// Its run on `lane`.
    fn run<'a>(&self, lane: &'a Lane) -> Option<&'a Run> {
        let Attempt { kind, ref label, start_frame, .. } = self.attempt;
        let near = lane.runs.iter().filter(|run| {
            run.kind == kind
                && (kind == AttemptKind::Traversal || run.label == *label)
                && self.begins.contains(&run.began)
        });
        near.min_by_key(|run| run.began.abs_diff(start_frame))
    }

    /// The frame from whose state a what-if sets out, so that its link is in force as the attempt begins.
    fn lead_in(&self, session: &Session, settings: &Settings) -> usize {
        let (timeline, start) = (session.timeline(), self.attempt.start_frame);
        let recorded = session.model_at(start).settings;
        let seconds = answer_seconds(settings).max(answer_seconds(&recorded));
        let sooner = |frame, by: f64| timeline.frame_at(timeline.time_of(frame) - by);
        let (mut frame, earliest) = (sooner(start, seconds), sooner(start, seconds + MAX_LEAD_IN));
        // Settings that changed in the middle of a montage would find each machine elsewhere in it.
        for other in self.others.iter().rev().filter(|other| other.start_frame > earliest) {
            let ends = other.end_frame.unwrap_or(usize::MAX);
            if other.start_frame <= frame && sooner(frame, seconds) <= ends {
                frame = other.start_frame - 1;
            }
        }
        let is_retuned = |&at: &usize| !Arc::ptr_eq(&session.model_at(at).settings, &recorded);
        (frame + 1..start).rfind(is_retuned).unwrap_or(frame)
    }
}

/// The model's machines, frame by frame.
struct Watch<'a> {
    anchor: &'a Anchor,
    lanes: Vec<Lane>,
    /// The lane of the machine that controls the actor.
    controller: usize,
    answer: f64,
}

impl<'a> Watch<'a> {
    fn new(anchor: &'a Anchor, settings: &Settings) -> Self {
        let (actor, machines) =
            (anchor.attempt.actor, [Machine::Owner, Machine::Server, Machine::Observer]);
        let by = settings.actors.get(actor).and_then(|actor| actor.settings.controlled_by);
        Self {
            anchor,
            lanes: lanes::lanes(&machines.map(|machine| Name::from(machine.key())), actor),
            controller: usize::from(by != Some(Controller::Owner) && !hosts(settings)),
            answer: answer_seconds(settings),
        }
    }

    fn paired(&self) -> Option<(&Run, Paired<'_>)> {
        let first = self.anchor.run(&self.lanes[self.controller])?;
        Some((first, pairing::by_messages(&self.lanes, first)))
    }

    /// Takes a frame of the main view, and says whether nothing more of the attempt can follow.
    fn settles_in(&mut self, frame: &Arc<Frame>) -> bool {
        lanes::add(&mut self.lanes, frame);
        let Some((first, paired)) = self.paired() else {
            return frame.number >= *self.anchor.begins.end();
        };
        let ends = paired.iter().flatten().map(|run| run.ended).collect::<Option<Vec<_>>>();
        let Some(end) = ends.and_then(|ends| ends.into_iter().max()) else { return false };
        let wait = match first.started {
            None => 0.0,
            Some(_) if paired.iter().any(Vec::is_empty) => self.answer + PATIENCE,
            Some(_) => 2.0 * self.answer,
        };
        frame.number >= self.anchor.attempt.start_frame
            && frame.time >= self.lanes[0].time_of(end) + wait
    }

    fn machines(&self) -> Vec<MachineTake> {
        let paired = self.paired();
        paired.map_or(Vec::new(), |(first, paired)| online::of_model(&self.lanes, &paired, first))
    }
}

fn hosts(settings: &Settings) -> bool {
    settings.network.as_ref().is_some_and(|network| network.link.listen_server)
}

fn online(session: &Arc<Session>, model: Model, machines: Vec<MachineTake>) -> Arc<Online> {
    let (view, is_main) = (&*session.header().machine, Arc::ptr_eq(session, session.whole()));
    Arc::new(Online { model, view: view.into(), is_main, machines })
}

fn view_of(session: &Session) -> Machine {
    Machine::from_key(&session.header().machine).unwrap_or(Machine::Owner)
}

/// Adds the other machines to a recorded take, and gives it its own machine's settings.
pub(crate) fn read(session: &Arc<Session>, take: &mut Take) -> Result<()> {
    let (shared, attempt) = (take.model.clone(), &take.attempt);
    let machines = match attempt.kind {
        AttemptKind::Attack | AttemptKind::Traversal if take.game.is_some() => {
            traced(session, attempt)?
        }
        AttemptKind::Attack | AttemptKind::Traversal => {
            let anchor = Anchor::of(session, attempt)?;
            let mut watch = Watch::new(&anchor, &shared.settings);
            let first = anchor.attempt.start_frame.saturating_sub(1);
            for frame in session.whole().frames(first..=usize::MAX) {
                if watch.settles_in(&frame?) {
                    break;
                }
            }
            watch.machines()
        }
        _ => Vec::new(),
    };
    take.model = shared.on(view_of(session));
    take.online = Some(online(session, shared, machines));
    Ok(())
}

/// A game's machines, from their positions and what they say has happened.
fn traced(session: &Arc<Session>, attempt: &Attempt) -> Result<Vec<MachineTake>> {
    let (timeline, names) = (session.timeline(), session.machines());
    let shifted = |frame, by: f64| timeline.frame_at(timeline.time_of(frame) + by);
    let (start, end) = (attempt.start_frame, attempt.end_frame.unwrap_or(*timeline.frames().end()));
    let mut lanes = lanes::lanes(&names, attempt.actor);
    for frame in
        session.whole().frames(shifted(start, -2.0 * MAX_LAG)..=shifted(end, 2.0 * MAX_LAG))
    {
        lanes::add(&mut lanes, &frame?);
    }
    let view = names.iter().position(|name| **name == *session.header().machine).unwrap_or(0);
    let own = lanes[view].runs.iter().find(|run| (run.kind, run.began) == (attempt.kind, start));
    let own = own.filter(|run| run.started.is_some());
    let Some((own, paired)) = own.and_then(|own| Some((own, pairing::by_time(&lanes, view, own)?)))
    else {
        return Ok(Vec::new());
    };
    let first = paired.iter().flatten().map(|run| run.began).min().unwrap_or(start);
    let last = paired.iter().flatten().filter_map(|run| run.ended).max().unwrap_or(end);
    let server = lanes.iter().find(|lane| lane.is(Machine::Server));
    let viewed = attempts(session);
    let machines = lanes.iter().zip(&paired).map(|(lane, runs)| {
        let mut machine = MachineTake::of(lane, runs, first);
        let all = attempts(&*session.on(&lane.name)?);
        machine.is_silent = all.iter().all(|each| each.kind != attempt.kind);
        if let Some((here, there)) = own.started.zip(machine.start_frame()) {
            let lag = timeline.time_of(there) - timeline.time_of(here);
            let usual = usual_lag(attempt, &viewed, &all, |frame| timeline.time_of(frame));
            machine.seconds_late = usual.map_or(0.0, |usual| (lag - usual).max(0.0));
        }
        let next = lane.runs.iter().filter_map(|run| run.started).find(|&frame| frame > last);
        let during = machine.start_frame().unwrap_or(first)
            ..=next.unwrap_or(usize::MAX).min(shifted(last, MAX_LAG));
        let jumps = server.map_or(Vec::new(), |server| jumps::corrections(lane, server));
        machine.corrections = jumps.into_iter().filter(|c| during.contains(&c.frame)).collect();
        Ok(machine)
    });
    machines.collect()
}

/// The median of the seconds by which the actor's other attempts start later `there` than `here`.
fn usual_lag(
    attempt: &Attempt,
    here: &[Attempt],
    there: &[Attempt],
    time_of: impl Fn(usize) -> f64,
) -> Option<f64> {
    let others = here.iter().filter(|each| {
        each.actor == attempt.actor && *each != attempt && each.kind != AttemptKind::Stride
    });
    let lags = others.filter_map(|own| {
        let same = there.iter().filter(|each| (each.actor, &each.label) == (own.actor, &own.label));
        let lags = same.map(|each| time_of(each.start_frame) - time_of(own.start_frame));
        lags.filter(|lag| lag.abs() <= MAX_LAG).min_by(|a, b| a.abs().total_cmp(&b.abs()))
    });
    let mut lags: Vec<_> = lags.collect();
    lags.sort_by(f64::total_cmp);
    lags.get(lags.len().saturating_sub(1) / 2).copied()
}

/// Simulates all machines again with the recorded inputs. None where the session holds no state
/// that this model can start from.
pub(crate) fn play(
    session: &Arc<Session>,
    recorded: &Take,
    settings: Arc<Settings>,
) -> Result<Option<Take>> {
    let (whole, attempt) = (session.whole(), &recorded.attempt);
    let (anchor, is_stride) = (Anchor::of(session, attempt)?, attempt.kind == AttemptKind::Stride);
    let before = attempt.start_frame.saturating_sub(1);
    let from = if is_stride { before } else { anchor.lead_in(whole, &settings) };
    let Some(mut world) = whole.world_at(from)? else { return Ok(None) };
    let mut shared = whole.model_at(attempt.start_frame);
    // A node that the what-if turns on has been on all along: its locks do not blend in.
    let turns_on = settings.stride.node.enabled && !shared.settings.stride.node.enabled;
    if let Some(state) = world.actors.get_mut(attempt.actor).filter(|_| is_stride && turns_on) {
        state.stride = Default::default();
    }
    shared.settings = settings;
    let mut model = shared.clone();
    if world.remote.is_none() {
        // Whoever acted with no network was played on this machine.
        let cast = &mut Arc::make_mut(&mut model.settings).actors;
        if let Some(actor) = cast.get_mut(attempt.actor) {
            actor.settings.controlled_by.get_or_insert(Controller::Owner);
        }
    }

    let (mut watch, last) =
        (Watch::new(&anchor, &model.settings), *whole.timeline().frames().end());
    let mut track = whole.frame(from)?;
    lanes::add(&mut watch.lanes, &track);
    for number in from + 1..=last + MAX_EXTRA_FRAMES {
        let mut inputs = Vec::new();
        if number <= last {
            track = whole.frame(number)?;
            inputs.clone_from(&track.inputs);
        }
        let (dt, mut events) = (if track.dt > 0.0 { track.dt } else { 1.0 / 60.0 }, Vec::new());
        model.step(&mut world, dt, &inputs, &mut events);
        let frame = Arc::new(Frame::observe(&world, dt, inputs, events));
        let settled = watch.settles_in(&frame);
        // A walk has no end of its own to wait for.
        let is_cut = || {
            number >= attempt.end_frame.unwrap_or(last) || recorded.rules().ends_in(attempt, &frame)
        };
        if if is_stride { is_cut() } else { settled } {
            break;
        }
    }

    let view = view_of(session);
    let index = watch.lanes.iter().position(|lane| lane.is(view)).unwrap_or(0);
    let run = watch.paired().and_then(|(_, paired)| paired[index].first().copied());
    let (start_frame, end) = match run {
        _ if is_stride => (attempt.start_frame, world.frame),
        Some(run) => (run.began, run.ended.unwrap_or(world.frame)),
        None => (attempt.start_frame.min(world.frame), attempt.start_frame.min(world.frame)),
    };
    let span = start_frame.saturating_sub(1)..=end;
    let frames = watch.lanes[index].frames.iter().filter(|frame| span.contains(&frame.number));
    let attempt = Attempt { start_frame, end_frame: Some(end), ..attempt.clone() };
    let mut take = Take::new(attempt, shared.on(view), frames.cloned().collect());
    take.online = Some(online(session, shared, watch.machines()));
    Ok(Some(take))
}
