//! What the frames of a trace say of each actor, with repeated rows left out.

use super::context::{Collider, Context, Event, Facing, HURT};
use footwork_session::trace::{Given, TraceInfo, has_word};
use footwork_session::{Frame, ObservedEvent, Sample};
use footwork_sim::level::Level;
use footwork_sim::{ActorId, ActorSettings, Name, Settings};
use glam::DVec3;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A state with one of these words is a death.
const DEAD: [&str; 5] = ["dead", "death", "die", "dying", "killed"];
/// A value with one of these words falls, or rises, when its actor is hurt.
const HEALTH: [&str; 5] = ["health", "hp", "hitpoints", "armor", "armour"];
const DAMAGE: [&str; 2] = ["percent", "damage"];
/// A state or a value with one of these words says that its actor crouches.
const CROUCH: [&str; 6] = ["crouch", "crouching", "crouched", "duck", "ducking", "ducked"];
/// A value with one of these words is the player's push on the stick or the keys.
const INPUT: [&str; 3] = ["input", "stick", "axis"];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    pub time: f64,
    pub position: DVec3,
}

/// Why a point cannot be taken to follow on from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Break {
    Absence,
    Death,
    /// Of the game's clock.
    Restart,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Seam {
    /// The index of the point after it.
    pub next: usize,
    pub kind: Break,
    /// When the actor was last seen before it.
    pub left: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// One for each change of position, and after each death and restart.
    pub points: Vec<Point>,
    pub seams: Vec<Seam>,
    pub context: Context,
    /// When it was last seen alive.
    pub seen: f64,
    /// How many frames have listed it.
    pub rows: usize,
    has_died: bool,
    /// The last frame that listed it, and how many restarts had been by then.
    listed: (usize, usize),
    plays_dead: bool,
    state_crouches: bool,
    condition: Option<Condition>,
    montage_time: Option<(Option<Name>, f64)>,
}

/// What an actor's values say of it.
#[derive(Clone, Copy, Debug, Default)]
struct Condition {
    health: f64,
    crouches: bool,
    has_input: Option<bool>,
}

/// The histories of all actors, as far as frames have been added.
#[derive(Clone, Debug, Default)]
pub(crate) struct Histories {
    pub(super) actors: BTreeMap<ActorId, History>,
    /// Of the frames.
    pub(super) times: Vec<f64>,
    /// The game's log lines, each with its time and its actor, and with its numbers left out.
    pub(super) lines: Vec<(f64, Option<ActorId>, Name)>,
    /// Each from the time at which the trace had sent it.
    pub(super) levels: Vec<(f64, Arc<Level>)>,
    last_frame: Option<usize>,
    restarts: usize,
    /// By the name of a value, what one unit of it says.
    meanings: BTreeMap<Name, Condition>,
}

impl Histories {
    pub(crate) fn add(&mut self, frame: &Frame, settings: &Settings, info: &TraceInfo) {
        // Frames that a damaged recording has lost part the tracks as a restart does.
        let follows = self.last_frame.replace(frame.number).is_none_or(|n| n + 1 == frame.number);
        self.restarts += usize::from(!follows || info.restarts.contains(&frame.number));
        self.times.push(frame.time);
        for (id, sample) in frame.actors.present() {
            let condition = self.condition_of(sample);
            let history = self.actors.entry(id).or_default();
            history.rows += 1;
            history.note_condition(frame.time, sample, condition);
            if history.add_position(frame, sample, self.restarts) {
                let body = settings.actors.get(id).map(|actor| &actor.settings);
                history.add_context(frame.time, sample, body, info, id);
                history.add_animation(frame.time, sample, info.gives(Given::Mode));
            }
        }
        for note in &frame.notes {
            let text = format!("{}: {}", note.category, note.text)
                .replace(|c: char| c.is_ascii_digit(), "");
            self.lines.push((frame.time, note.actor, text.into()));
        }
        for seen in &frame.observed {
            self.add_event(seen.actor, frame.time, &seen.what);
        }
    }

    pub(crate) fn add_level(&mut self, time: f64, level: &Arc<Level>) {
        let is_known = self.levels.last().is_some_and(|(_, known)| Arc::ptr_eq(known, level));
        self.levels.extend((!is_known).then(|| (time, level.clone())));
    }

    fn condition_of(&mut self, sample: &Sample) -> Condition {
        let mut sum = Condition::default();
        for (name, value) in &sample.values {
            let meaning = self.meanings.get(name).copied().unwrap_or_else(|| {
                let health =
                    f64::from(has_word(name, &HEALTH)) - f64::from(has_word(name, &DAMAGE));
                let has_input = has_word(name, &INPUT).then_some(true);
                let meaning = Condition { health, crouches: has_word(name, &CROUCH), has_input };
                *self.meanings.entry(name.clone()).or_insert(meaning)
            });
            sum.health += meaning.health * value;
            sum.crouches |= meaning.crouches && *value != 0.0;
            sum.has_input = sum.has_input.max(meaning.has_input.map(|_| *value != 0.0));
        }
        sum
    }

    fn add_event(&mut self, actor: ActorId, time: f64, what: &ObservedEvent) {
        if let ObservedEvent::Hit { target: Some(target) } = what {
            self.actors.entry(*target).or_default().context.events.push((time, Event::Hurt));
        }
        let history = self.actors.entry(actor).or_default();
        if let ObservedEvent::NotANumber { values } = what {
            let inputs = values.iter().filter(|(name, _)| has_word(name, &INPUT));
            if let Some(has_input) = inputs.map(|(_, value)| *value != 0.0).max() {
                history.context.has_input.set(time, &has_input);
            }
            // Where it turns up again says nothing of how it moved.
            history.listed.1 = usize::MAX;
            if history.points.is_empty() {
                history.seen = time;
            }
        }
        let context = &mut history.context;
        let event = match what {
            ObservedEvent::Attack { move_name, target } => {
                Event::Attack { move_name: move_name.clone(), target: *target }
            }
            ObservedEvent::AttackEnd { .. } => Event::AttackEnd,
            ObservedEvent::Hit { .. } => Event::Hit,
            ObservedEvent::Teleport => Event::Teleport,
            ObservedEvent::Respawn => Event::Respawn,
            ObservedEvent::NotANumber { .. } => Event::NotANumber,
            ObservedEvent::Traversal(tried) if tried.action.is_some() => {
                context.traversing.set(time, &true);
                return;
            }
            ObservedEvent::Jump => Event::Jump,
            &ObservedEvent::MoveTo { goal } => {
                context.goals.set(time, &Some(goal));
                return;
            }
            ObservedEvent::MoveEnd { .. } => {
                context.goals.set(time, &None);
                return;
            }
            ObservedEvent::JumpEnd { .. } => {
                context.traversing.set(time, &false);
                return;
            }
            _ => return,
        };
        context.events.push((time, event));
    }

    /// How many points there are in all.
    pub(crate) fn len(&self) -> usize {
        self.actors.values().map(|history| history.points.len()).sum()
    }

    /// The times of the first frame and the last.
    pub(crate) fn span(&self) -> Option<[f64; 2]> {
        Some([*self.times.first()?, *self.times.last()?])
    }

    pub(crate) fn forget_before(&mut self, time: f64) {
        self.times.drain(..self.times.partition_point(|&own| own < time));
        self.lines.retain(|(own, ..)| *own >= time);
        self.actors.retain(|_, history| history.seen >= time);
        for History { points, seams, context, .. } in self.actors.values_mut() {
            let gone = points.partition_point(|point| point.time <= time).saturating_sub(1);
            points.drain(..gone);
            seams.retain(|seam| seam.next > gone);
            seams.iter_mut().for_each(|seam| seam.next -= gone);
            context.forget_before(time);
        }
    }
}

impl History {
    fn note_condition(&mut self, time: f64, sample: &Sample, mut now: Condition) {
        let state = [&sample.state, &sample.montage, &sample.move_name, &sample.mode];
        let state = state.into_iter().find(|name| name.is_some()).unwrap_or(&None);
        let mut is_hurt = self.condition.is_some_and(|before| now.health < before.health);
        if self.context.states.set(time, state) {
            let says = |words| state.as_ref().is_some_and(|state| has_word(state, words));
            (self.plays_dead, self.state_crouches) = (says(&DEAD[..]), says(&CROUCH));
            is_hurt |= says(&HURT);
        }
        if let Some(has_input) = now.has_input {
            self.context.has_input.set(time, &has_input);
        }
        self.context.note_values(time, &sample.values);
        now.crouches |= self.state_crouches;
        let crouches = self.condition.replace(now).is_some_and(|was| was.crouches != now.crouches);
        self.context.events.extend(is_hurt.then_some((time, Event::Hurt)));
        self.context.events.extend(crouches.then_some((time, Event::Crouch)));
    }

    /// Returns whether it is alive.
    fn add_position(&mut self, frame: &Frame, sample: &Sample, restarts: usize) -> bool {
        if !sample.alive || self.plays_dead {
            self.has_died = true;
            return false;
        }
        let listed = std::mem::replace(&mut self.listed, (frame.number, restarts));
        let has_moved = self.points.last().is_none_or(|last| last.position != sample.position);
        let kind = match std::mem::take(&mut self.has_died) {
            _ if self.points.is_empty() => None,
            _ if listed.1 != restarts => Some(Break::Restart),
            true => Some(Break::Death),
            false => (has_moved && listed.0 + 1 != frame.number).then_some(Break::Absence),
        };
        let (next, left) = (self.points.len(), self.seen);
        self.seams.extend(kind.map(|kind| Seam { next, kind, left }));
        if has_moved || kind.is_some() {
            self.points.push(Point { time: frame.time, position: sample.position });
        }
        self.seen = frame.time;
        true
    }

    fn add_animation(&mut self, time: f64, sample: &Sample, gives_mode: bool) {
        if gives_mode {
            self.context.airborne.set(time, &!sample.grounded);
        }
        let now = sample.montage_time.map(|played| (sample.montage.clone(), played));
        let before = std::mem::replace(&mut self.montage_time, now);
        let loops = before
            .zip(self.montage_time.as_ref())
            .is_some_and(|(was, now)| was.0 == now.0 && now.1 < 0.5 * was.1);
        self.context.events.extend(loops.then_some((time, Event::Loop)));
    }

    fn add_context(
        &mut self,
        time: f64,
        sample: &Sample,
        body: Option<&ActorSettings>,
        info: &TraceInfo,
        id: ActorId,
    ) {
        let context = &mut self.context;
        let (yaw, pitch) = (sample.yaw as f32, sample.pitch.unwrap_or(0.0) as f32);
        if !info.faces(id) {
            context.facings.clear();
        } else if context.facings.last().is_none_or(|last| last.yaw != yaw) {
            context.facings.push(Facing { time, yaw, pitch });
        }
        if let Some(&ActorSettings { radius, half_height, blocks_characters: blocks, .. }) = body {
            let resized =
                context.colliders.0.last().is_some_and(|(_, old)| old.half_height != half_height);
            context.events.extend(resized.then_some((time, Event::Crouch)));
            let blocks = blocks && !info.intangible.contains(id);
            context.colliders.set(time, &Collider { radius, half_height, blocks });
        }
        context.locked.set(time, &sample.lock.is_some());
        if context.traversing.0.is_empty() {
            context.traversing.set(time, &false);
        }
    }
}
