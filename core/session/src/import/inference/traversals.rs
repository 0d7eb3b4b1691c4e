//! Gathers a trace's `jump` and `traversal` events into attempts, and works out when each ends.

use crate::data::{Frame, Given, Observation, ObservedEvent, Sample, TraceInfo, TraversalCheck};
use crate::import::axes::Axes;
use crate::import::record::SAME_TIME;
use footwork_sim::montage::Montage;
use footwork_sim::setting::{Choice, Range};
use footwork_sim::traversal::{ActionType, Reason};
use footwork_sim::{ActorId, Name, Settings};
use serde_json::Value as Json;
use std::collections::BTreeMap;

/// An attempt of which nothing shows the end is over this many seconds after its last event.
const UNKNOWN_LENGTH: f64 = 2.0;
/// A montage or mode that never stops showing is given up after this many seconds.
const MAX_LENGTH: f64 = 20.0;
/// A jump that has not left the ground after this many seconds will not.
const TAKE_OFF: f64 = 0.25;
/// A montage that stops within this many seconds of its end was blending out.
const BLEND_OUT: f64 = 0.3;
/// In a trace with no `mode`, a body that sinks faster than this many cm/s is falling.
const FALLING: f64 = 50.0;

/// The fields of a `traversal` event, or the cause of their refusal.
pub(in crate::import) fn read_try(
    fields: &BTreeMap<String, Json>,
    axes: Axes,
) -> Result<TraversalCheck, String> {
    let given = |key: &str| fields.get(key).filter(|json| !json.is_null());
    let text =
        |key: &str| match given(key) {
            None => Ok(None),
            Some(Json::String(text)) => Ok(Some(text.trim())
                .filter(|text| !text.is_empty() && !text.eq_ignore_ascii_case("none"))),
            Some(other) => Err(format!("a traversal's `{key}` must be text, not {other}")),
        };
    // Engines spell an enum `TooHigh` or `too_high`.
    let bare = |word: &str| word.to_lowercase().replace(['_', ' '], "");
    let choice = |key: &str, word: &str, choices: &[Choice]| {
        let keys: Vec<_> = choices.iter().map(|choice| choice.key).collect();
        keys.iter().copied().find(|known| bare(known) == bare(word)).ok_or_else(|| {
            format!("a traversal's `{key}` is `{word}`; it must be one of {}", keys.join(", "))
        })
    };
    let number = |key: &str, scale: f64, least: f64| {
        let read = |json: &Json| {
            let value = json.as_f64().map(|value| value * scale);
            value.filter(|value| (least..=Range::POSITION.max).contains(value)).ok_or_else(|| {
                format!("a traversal's `{key}` is {json}, which is no number or out of range")
            })
        };
        given(key).map(read).transpose()
    };
    let action = text("action")?.filter(|word| bare(word) != "jump");
    let action = action.map(|word| choice("action", word, ActionType::CHOICES)).transpose()?;
    let reason = text("reason")?.map(|word| choice("reason", word, Reason::CHOICES)).transpose()?;
    // A game may name the action that it then refused, and leave the rest of its result at zero.
    let action = action.and_then(ActionType::from_key).filter(|_| reason.is_none());
    Ok(TraversalCheck {
        action,
        reason: reason.and_then(Reason::from_key),
        height: number("height", axes.cm_per_unit, Range::POSITION.min)?,
        depth: number("depth", axes.cm_per_unit, 0.0)?,
        montage: text("montage")?.map(Name::from),
        start_time: number("start_time", 1.0, 0.0)?,
        play_rate: number("play_rate", 1.0, if action.is_some() { 0.01 } else { 0.0 })?,
    })
}

#[derive(Default)]
pub(super) struct Traversals {
    open: BTreeMap<ActorId, Open>,
    /// Events at the last frame's time, which that frame did not show yet.
    early: Vec<Observation>,
    /// What the last frame showed of those who were aloft or played a montage.
    before: BTreeMap<ActorId, Shown>,
}

#[derive(Clone, Default)]
struct Shown {
    aloft: bool,
    montage: Option<Name>,
}

#[derive(Default)]
struct Open {
    first_frame: usize,
    /// The frame and time of its latest event.
    latest: (usize, f64),
    /// Whether the game stamps an event with the time of the frame that shows it.
    shows_at_once: bool,
    played: Option<TraversalCheck>,
    was_aloft: bool,
    was_flying: bool,
    /// The montage that the frames show for it.
    montage: Option<Name>,
    /// How far that has played.
    reached: f64,
}

impl Traversals {
    /// Whether the actor's frames show a traversal, whose montage is no attack's.
    pub(super) fn plays(&self, actor: ActorId) -> bool {
        self.open.get(&actor).is_some_and(|open| open.played.is_some())
    }

    /// `frame.observed` holds the game's own events; those inferred are added to it.
    pub(super) fn follow(&mut self, frame: &mut Frame, settings: &Settings, info: &TraceInfo) {
        let shown = |sample: &Sample| Shown {
            aloft: match info.gives(Given::Mode) {
                true => !sample.grounded,
                false => sample.velocity.z.abs() > FALLING,
            },
            montage: sample.montage.clone(),
        };
        let now = frame.actors.present().map(|(actor, sample)| (actor, shown(sample)));
        let now: BTreeMap<_, _> = now.filter(|(_, it)| it.aloft || it.montage.is_some()).collect();
        let mut told = std::mem::take(&mut self.early);
        told.append(&mut frame.observed);
        for seen in told {
            if !matches!(seen.what, ObservedEvent::Jump | ObservedEvent::Traversal(_)) {
                frame.observed.push(seen);
                continue;
            }
            let before = self.before.get(&seen.actor).cloned().unwrap_or_default();
            let shows = now.get(&seen.actor).is_some_and(|now| {
                (now.aloft && !before.aloft)
                    || (now.montage.is_some() && now.montage != before.montage)
            }) || self.open.get(&seen.actor).is_some_and(|open| open.shows_at_once);
            let at_once = seen.time >= frame.time - SAME_TIME;
            if frame.number == 0 || (at_once && !shows) {
                self.early.push(seen);
            } else {
                self.add(seen, at_once, frame);
            }
        }
        if !info.gives(Given::Traversal) {
            self.infer_starts(frame, settings);
        }
        if info.has_jumps() && !info.gives(Given::Jump) && !info.gives(Given::Traversal) {
            self.infer_jumps(frame);
        }
        for actor in self.open.keys().copied().collect::<Vec<_>>() {
            let aloft = now.get(&actor).is_some_and(|now| now.aloft);
            let open = self.open.get_mut(&actor).zip(frame.actors.get(actor));
            let ended = open.and_then(|(open, sample)| {
                open.was_aloft |= aloft && (info.gives(Given::Mode) || sample.velocity.z < 0.0);
                open.ends(sample, aloft, frame, settings, info)
            });
            if let Some(interrupted) = ended {
                self.end(actor, interrupted, frame);
            }
        }
        self.before = now;
    }

    fn add(&mut self, mut seen: Observation, shows_at_once: bool, frame: &mut Frame) {
        let Observation { actor, time, .. } = seen;
        let (is_jump, played) = match &seen.what {
            ObservedEvent::Traversal(tried) => (false, tried.action.map(|_| tried.clone())),
            _ => (true, None),
        };
        let (plays, open) = (self.plays(actor), self.open.get(&actor));
        // Some games try first and jump after. A press during a montage starts nothing.
        let is_fresh = open.is_some_and(|open| open.first_frame == frame.number);
        let begins =
            open.is_none() || (!is_fresh && if plays { played.is_some() } else { is_jump });
        if begins {
            self.end(actor, false, frame);
            let open = Open { first_frame: frame.number, shows_at_once, ..Open::default() };
            self.open.insert(actor, open);
            let press = Observation { actor, time, inferred: true, what: ObservedEvent::Jump };
            frame.observed.extend((!is_jump).then_some(press));
        } else if is_jump {
            seen.what = ObservedEvent::Other { event: "jump".into(), fields: BTreeMap::new() };
        }
        if let Some(open) = self.open.get_mut(&actor).filter(|open| open.played.is_none()) {
            (open.latest, open.played, open.was_aloft) =
                ((frame.number, time), played, open.was_aloft && !is_jump);
        }
        frame.observed.push(seen);
    }

    /// A game that can replay needs its jumps as attempts, to prove fixes on. With no `jump` events,
    /// one starts where a body leaves the ground upward.
    fn infer_jumps(&mut self, frame: &mut Frame) {
        let rises = |sample: &Sample| !sample.grounded && sample.velocity.z > FALLING;
        let rising = frame.actors.present().filter(|(_, it)| rises(it) && frame.number > 0);
        for actor in rising.map(|(actor, _)| actor).collect::<Vec<_>>() {
            if self.before.get(&actor).is_none_or(|shown| !shown.aloft) {
                let (time, what) = (frame.time, ObservedEvent::Jump);
                self.add(Observation { actor, time, inferred: true, what }, true, frame);
            }
        }
    }

    /// For a trace with no `traversal` events: one starts where a chooser's montage begins to show.
    fn infer_starts(&mut self, frame: &mut Frame, settings: &Settings) {
        let playing =
            frame.actors.present().filter(|(_, it)| it.montage.is_some() && frame.number > 0);
        for actor in playing.map(|(actor, _)| actor).collect::<Vec<_>>() {
            let (sample, before) = (&frame.actors[actor], self.before.get(&actor));
            let before = before.and_then(|shown| shown.montage.as_ref());
            let new = sample.montage.as_ref().filter(|&now| Some(now) != before);
            let mut rows = settings.traversal.cmc.iter().chain(&settings.traversal.mover);
            let Some(row) = new.and_then(|new| rows.find(|row| row.montage == *new)) else {
                continue;
            };
            let start_time =
                sample.montage_time.map(|time| (time - frame.dt * row.play_rate).max(0.0));
            let what = ObservedEvent::Traversal(TraversalCheck {
                action: row.action,
                montage: sample.montage.clone(),
                start_time,
                ..TraversalCheck::default()
            });
            if row.action.is_some() {
                let time = frame.time - frame.dt;
                self.add(Observation { actor, time, inferred: true, what }, false, frame);
            }
        }
    }

    fn end(&mut self, actor: ActorId, interrupted: bool, frame: &mut Frame) {
        if self.open.remove(&actor).is_some() {
            let what = ObservedEvent::JumpEnd { interrupted };
            frame.observed.push(Observation { actor, time: frame.time, inferred: true, what });
        }
    }
}

impl Open {
    /// If it ends in this frame, whether it was interrupted. The best evidence decides: the
    /// montage, the mode, the montage's length, and last the landing.
    fn ends(
        &mut self,
        sample: &Sample,
        aloft: bool,
        frame: &Frame,
        settings: &Settings,
        info: &TraceInfo,
    ) -> Option<bool> {
        let elapsed = frame.time - self.latest.1;
        if sample.absent || !sample.alive || info.restarts.contains(&frame.number) {
            return Some(true);
        }
        let landed = self.was_aloft && !aloft && self.latest.0 < frame.number;
        let Some(played) = &self.played else {
            let stayed = info.gives(Given::Mode) && !aloft && elapsed > TAKE_OFF;
            return (landed || stayed || elapsed > UNKNOWN_LENGTH).then_some(false);
        };
        if self.montage.is_none() && (played.montage.is_none() || played.montage == sample.montage)
        {
            self.montage.clone_from(&sample.montage);
        }
        let flies = sample.mode.as_ref().is_some_and(|mode| mode.to_lowercase().contains("fly"));
        self.was_flying |= flies;
        let name = played.montage.as_ref().or(self.montage.as_ref());
        let montage = name.and_then(|name| settings.combat.montages.get(name));
        let length = montage.map(|montage| montage.traversal_end());
        let time = played.start_time.unwrap_or(0.0) + elapsed * played.play_rate.unwrap_or(1.0);
        let over = match length {
            _ if self.montage.is_some() => sample.montage != self.montage,
            _ if self.was_flying => !flies,
            Some(length) => time + 1e-4 >= length,
            None => (landed && info.gives(Given::Mode)) || elapsed > UNKNOWN_LENGTH,
        };
        self.reached = match sample.montage_time {
            Some(shown) if !over => shown,
            _ => time.max(self.reached),
        };
        (over || elapsed > MAX_LENGTH)
            .then(|| montage.is_some_and(|it| self.reached + frame.dt < earliest_clean_end(it)))
    }
}

/// A blend-out notify that Footwork was not told of may come at any time after the last warp.
fn earliest_clean_end(montage: &Montage) -> f64 {
    let warps = montage.windows.iter().filter(|window| window.warp().is_some());
    let done = montage.settings.blend_out_notify.or(warps.map(|it| it.span.end).reduce(f64::max));
    done.unwrap_or(f64::MAX).min(montage.settings.length - BLEND_OUT)
}
