//! What an actor is doing in one frame, whether or not it attempts anything.

use super::path::STALE;
use super::{Label, Overview, turn};
use crate::base::{Tone, Why, WhyLine, WhyPart};
use crate::words::{cm, milliseconds, point, rounded, side, title, whole};
use footwork_session::trace::{Given, has_word};
use footwork_session::{Frame, ObservedEvent, Sample, Session};
use footwork_sim::math::{bearing, facing};
use footwork_sim::{ActorId, Model, Name};
use glam::{DVec2, DVec3};
use std::sync::Arc;

/// How far back changes are listed, in seconds, and the most that are.
const LATELY: f64 = 0.3;
const MOST_CHANGES: usize = 8;
/// Surfaces this near touch, in centimetres.
const TOUCH: f64 = 4.0;
/// A speed is out of the ordinary above this many times the top of its usual range.
const MARGIN: f64 = 1.25;
/// Slower turns are never sudden, in degrees a second.
const SHARP_TURN: f64 = 720.0;
const INPUTS: [&str; 8] =
    ["input", "stick", "axis", "button", "buttons", "throttle", "steer", "key"];

struct Moment<'a> {
    session: &'a Session,
    overview: &'a Overview,
    model: Model,
    actor: ActorId,
    /// Those that list the actor. The last is the moment itself.
    frames: Vec<Arc<Frame>>,
}

/// The state, speed, contacts and input of `actor` in frame `number`, and what has just changed.
pub fn explain_movement(
    session: &Session,
    overview: &Overview,
    actor: ActorId,
    number: usize,
) -> Why {
    let (timeline, model) = (session.timeline(), session.model_at(number));
    let name = model.settings.actor_name(actor).to_string();
    let first = timeline.frame_at(timeline.time_of(number) - LATELY - STALE);
    let frames = session.frames(first..=number).filter_map(Result::ok);
    let frames: Vec<_> = frames.filter(|frame| !frame.actors[actor].absent).collect();
    let Some(last) = frames.last().filter(|_| actor < model.settings.actors.len()) else {
        return Why { title: format!("{name} is not in frame {number}"), parts: Vec::new() };
    };
    let (frame, at) = (last.number, point(last.actors[actor].position));
    let moment = Moment { session, overview, model, actor, frames };
    let parts = [
        ("State", moment.state()),
        ("Speed", moment.speed()),
        ("Touching", moment.contacts()),
        ("Input", moment.input()),
        ("What has just changed", moment.changes()),
    ];
    let parts = parts.into_iter().filter(|(_, lines)| !lines.is_empty());
    Why {
        title: format!("{name} in frame {frame}, at {at}"),
        parts: parts.map(|(it, lines)| WhyPart { heading: it.into(), frame, lines }).collect(),
    }
}

fn plain(text: impl Into<String>) -> WhyLine {
    WhyLine::new(Tone::Plain, text)
}

fn faint(text: impl Into<String>) -> WhyLine {
    WhyLine::new(Tone::Passed, text)
}

impl Moment<'_> {
    fn now(&self) -> (&Frame, &Sample) {
        let frame = &self.frames[self.frames.len() - 1];
        (frame, &frame.actors[self.actor])
    }

    /// A scenario has everything.
    fn has(&self, part: Given) -> bool {
        self.session.trace().is_none_or(|trace| trace.gives(part))
    }

    /// Over the last change of position up to `row`; zero at rest, and none with no row before.
    fn velocity(&self, row: usize) -> Option<DVec3> {
        let at = |row: usize| self.frames[row].actors[self.actor].position;
        let since = |row: usize| (0..=row).rev().take_while(|&it| at(it) == at(row)).last();
        let (moved, time) = (since(row)?, |row: usize| self.frames[row].time);
        // Repeated rows are a rest once they outlast the update before them.
        let Some(before) = moved.checked_sub(1) else { return (row > 0).then_some(DVec3::ZERO) };
        let from = since(before).filter(|&it| time(moved) - time(it) <= STALE).unwrap_or(before);
        let seconds = Some(time(moved) - time(from)).filter(|&it| it > 0.0)?;
        let rests = time(row) - time(moved) > seconds * 0.99;
        Some(if rests { DVec3::ZERO } else { (at(moved) - at(before)) / seconds })
    }

    fn state(&self) -> Vec<WhyLine> {
        let ((frame, sample), timeline) = (self.now(), self.session.timeline());
        let labels = Label::ALL.into_iter().filter_map(|label| {
            let mut text = format!("{} {}", title(label.key()), label.of(sample)?);
            if let Some(stretch) = self.overview.stretch_at(self.actor, label, frame.number) {
                let seconds = rounded(frame.time - timeline.time_of(stretch.first), 2);
                text += &match stretch.first == frame.number {
                    true => ", from this frame on".into(),
                    false => format!(", for {seconds} s since frame {}", stretch.first),
                };
            }
            Some(plain(text))
        });
        labels.chain((!sample.alive).then(|| plain("Dead"))).collect()
    }

    fn speed(&self) -> Vec<WhyLine> {
        let Some(velocity) = self.velocity(self.frames.len() - 1) else {
            return vec![faint("It has just appeared")];
        };
        let (speed, sample) = (velocity.truncate().length(), self.now().1);
        let in_state = Label::foremost(sample).and_then(|state| {
            Some((format!(" in \"{state}\""), self.overview.speeds.get(state)?.range()?))
        });
        let usual = in_state.or_else(|| Some((String::new(), self.overview.usual.speed.range()?)));
        let mut flat = match speed {
            0.0 => plain("Still over the ground"),
            _ => plain(format!("{} cm/s over the ground", whole(speed))),
        };
        if let Some((when, range @ [_, top])) = usual {
            flat.text += &match range.map(whole) {
                [low, high] if low == high => format!("; {high} is usual{when}"),
                [low, high] => format!("; {low} to {high} is usual{when}"),
            };
            flat.tone = if speed > MARGIN * top + 1.0 { Tone::Bad } else { Tone::Plain };
        }
        let faces = self.session.trace().is_none_or(|trace| trace.faces(self.actor));
        let heading = (faces && speed > 0.0)
            .then(|| plain(format!("Moving {}", side(bearing(sample.yaw, velocity.truncate())))));
        let way = if velocity.z > 0.0 { "Rising" } else { "Falling" };
        let vertical = (velocity.z.abs() >= 1.0)
            .then(|| plain(format!("{way} at {} cm/s", whole(velocity.z.abs()))));
        [flat].into_iter().chain(heading).chain(vertical).collect()
    }

    fn contacts(&self) -> Vec<WhyLine> {
        let ((frame, me), settings) = (self.now(), &self.model.settings);
        let (own, mut lines) = (&settings.actors[self.actor].settings, Vec::new());
        if self.has(Given::Mode) {
            lines.push(plain(if me.grounded { "On the ground" } else { "In the air" }));
        }
        if self.model.level.triangles().is_empty() {
            lines.push(faint("The trace has no level, so walls are unknown"));
        } else {
            lines.extend(self.surfaces());
        }
        let others = frame.actors.present().filter(|&(id, it)| id != self.actor && it.alive);
        let gaps = others.filter_map(|(id, other)| {
            let (its, way) = (&settings.actors.get(id)?.settings, other.position - me.position);
            let is_level = (-2.0 * its.half_height..2.0 * own.half_height).contains(&way.z);
            is_level.then(|| (way.truncate().length() - own.radius - its.radius, id, way))
        });
        let guessed = self.session.trace().is_some_and(|it| !it.sized.contains(self.actor));
        if let Some((gap, id, way)) = gaps.min_by(|a, b| a.0.total_cmp(&b.0)) {
            let (name, place) = (settings.actor_name(id), side(bearing(me.yaw, way.truncate())));
            let apart = cm(way.truncate().length());
            lines.push(match gap <= TOUCH {
                true if guessed => plain(format!("Beside {name}, {apart} away and {place}")),
                true if gap < -TOUCH => plain(format!("Inside {name} by {}, {place}", cm(-gap))),
                true => plain(format!("Against {name}, {place}")),
                false => faint(format!("The nearest actor is {name}, {apart} away")),
            });
        }
        lines
    }

    /// The floor, the nearest wall and the ceiling.
    fn surfaces(&self) -> Vec<WhyLine> {
        let (me, own) = (self.now().1, &self.model.settings.actors[self.actor].settings);
        let middle = me.position + DVec3::Z * own.half_height;
        let ray = |way: DVec3| self.model.level.first_surface(middle, middle + way);
        let floor = ray(DVec3::NEG_Z * (own.half_height + 1e4)).map(|(at, normal)| {
            let slope = whole(normal.z.abs().min(1.0).acos().to_degrees());
            // The round end of a capsule holds it above a slope.
            let lift = own.radius * (1.0 / normal.z.abs().max(0.3) - 1.0);
            let floor = if slope == "0" { "floor".into() } else { format!("{slope}° slope") };
            plain(match me.position.z - at.z {
                height if height > TOUCH + lift && me.grounded && self.has(Given::Mode) => {
                    format!("The {floor} under its middle is {} lower", cm(height))
                }
                height if height > TOUCH + lift => format!("{} above the {floor}", cm(height)),
                height if height < -TOUCH => format!("{} under the {floor}", cm(-height)),
                _ => format!("Standing on the {floor}"),
            })
        });
        let around = (0..24).map(|step| facing(f64::from(step) * 15.0).extend(0.0));
        let walls = around.filter_map(|way| ray(way * (own.radius + TOUCH)));
        let wall = walls.min_by(|a, b| a.0.distance(middle).total_cmp(&b.0.distance(middle)));
        let wall = wall.map(|(_, normal)| {
            plain(format!("Against a wall, {}", side(bearing(me.yaw, -normal.truncate()))))
        });
        let ceiling = ray(DVec3::Z * (own.half_height + TOUCH)).map(|_| plain("Against a ceiling"));
        let floor = floor.unwrap_or_else(|| faint("Nothing is below it"));
        [floor].into_iter().chain(wall).chain(ceiling).collect()
    }

    fn input(&self) -> Vec<WhyLine> {
        let (frame, sample) = self.now();
        let stick = (sample.stick != DVec2::ZERO).then(|| {
            let (push, way) =
                (whole(sample.stick.length() * 100.0), bearing(sample.yaw, sample.stick));
            plain(format!("Stick {push}%, {}", side(way)))
        });
        let values = sample.values.iter().filter(|(name, _)| has_word(name, &INPUTS));
        let values: Vec<_> =
            values.map(|(name, it)| format!("{name} {}", rounded(*it, 2))).collect();
        let values = (!values.is_empty()).then(|| plain(values.join(", ")));
        let read = frame.game_input.as_ref().map(|json| {
            let more = if json.chars().count() > 160 { "…" } else { "" };
            plain(format!("The game read {}{more}", String::from_iter(json.chars().take(160))))
        });
        let lines: Vec<_> = stick.into_iter().chain(values).chain(read).collect();
        match (lines.is_empty(), self.session.trace()) {
            (false, _) => lines,
            (true, None) => vec![faint("None")],
            (true, Some(_)) => vec![faint("The trace gives none here")],
        }
    }

    /// The latest first.
    fn changes(&self) -> Vec<WhyLine> {
        let since = self.now().0.time - LATELY;
        let rows = (1..self.frames.len()).rev().take_while(|&row| self.frames[row].time >= since);
        let all = rows.flat_map(|row| {
            let number = self.frames[row].number;
            self.changes_in(row).into_iter().map(move |it| plain(format!("Frame {number}: {it}")))
        });
        let lines: Vec<_> = all.take(MOST_CHANGES).collect();
        if lines.is_empty() { vec![faint(format!("Nothing sudden in {LATELY} s"))] } else { lines }
    }

    fn changes_in(&self, row: usize) -> Vec<String> {
        let (earlier, frame) = (&self.frames[row - 1], &self.frames[row]);
        let (was, is) = (&earlier.actors[self.actor], &frame.actors[self.actor]);
        let (usual, seconds) = (&self.overview.usual, frame.time - earlier.time);
        let named = |name: Option<&Name>| name.map_or("none".into(), Name::to_string);
        let labels = Label::ALL.into_iter().filter(|label| label.of(was) != label.of(is));
        let mut all: Vec<_> = labels
            .map(|it| format!("{} {} to {}", it.key(), named(it.of(was)), named(it.of(is))))
            .collect();
        all.extend((was.alive != is.alive).then(|| if is.alive { "alive" } else { "dead" }.into()));
        if let (Some(from), Some(to), Some([_, top])) =
            (self.velocity(row - 1), self.velocity(row), usual.speed.range())
        {
            let flat = [from, to].map(|it| it.truncate().length());
            for (what, [from, to]) in [("speed", flat), ("vertical speed", [from.z, to.z])] {
                let text = || format!("{what} {} to {} cm/s", whole(from), whole(to));
                all.extend(((to - from).abs() > 0.5 * top).then(text));
            }
        }
        let turned = turn(was.yaw, is.yaw).abs();
        let is_sharp = |[_, top]: [f64; 2]| turned > MARGIN * top * seconds;
        if turned > SHARP_TURN * seconds && usual.turn_rate.range().is_none_or(is_sharp) {
            all.push(format!("turned {}°", whole(turned)));
        }
        let is_long = usual.frame_time.quantile(0.5).is_some_and(|it| seconds > 2.0 * it);
        if is_long && earlier.number + 1 == frame.number {
            all.push(format!("a long frame of {}", milliseconds(seconds)));
        }
        // A value that changes in most frames, such as a clock, is no news.
        let value = |frame: &Frame, name: &Name| {
            Some(frame.actors[self.actor].values.iter().find(|(own, _)| own == name)?.1)
        };
        for (name, now) in &is.values {
            let changes =
                self.frames.windows(2).filter(|it| value(&it[0], name) != value(&it[1], name));
            let old = value(earlier, name).filter(|old| old != now && changes.count() <= 3);
            all.extend(
                old.map(|old| format!("{name} {} to {}", rounded(old, 2), rounded(*now, 2))),
            );
        }
        let events = frame.observed.iter().filter(|seen| !seen.inferred);
        all.extend(events.filter_map(|seen| self.event(seen.actor, &seen.what)));
        let notes = frame.notes.iter().filter(|note| note.actor == Some(self.actor));
        all.extend(notes.map(|note| format!("the game logged \"{}\"", note.text)));
        all
    }

    fn event(&self, actor: ActorId, what: &ObservedEvent) -> Option<String> {
        Some(match what {
            ObservedEvent::Hit { target } if *target == Some(self.actor) => {
                format!("hit by {}", self.model.settings.actor_name(actor))
            }
            _ if actor != self.actor => return None,
            ObservedEvent::Attack { move_name, .. } => format!("began the attack {move_name}"),
            ObservedEvent::Hit { .. } => "landed a hit".into(),
            ObservedEvent::Jump => "jumped".into(),
            ObservedEvent::MoveTo { goal } => format!("ordered to {}", point(*goal)),
            ObservedEvent::MoveEnd { .. } => "its order ended".into(),
            ObservedEvent::Teleport => "teleported by the game".into(),
            ObservedEvent::Respawn => "respawned".into(),
            ObservedEvent::Other { event, .. } => event.clone(),
            _ => return None,
        })
    }
}
