//! A whole session at a glance: where each actor went, the states that it was in, the ground that
//! it walked on, and how this game usually moves. Frames are added once, in order.

mod ground;
mod path;
mod spread;
#[cfg(test)]
mod tests;
mod why;

pub use ground::Ground;
pub use path::{Path, PathPoint};
pub use spread::Spread;
pub use why::explain_movement;

use footwork_session::{Frame, Sample};
use footwork_sim::math::bearing;
use footwork_sim::{ActorId, Name};
use path::Stepper;
use std::collections::BTreeMap;

/// The names that a game gives to what an actor is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    State,
    Mode,
    Montage,
}

impl Label {
    pub const ALL: [Self; 3] = [Self::State, Self::Mode, Self::Montage];

    pub fn key(self) -> &'static str {
        ["state", "mode", "montage"][self as usize]
    }

    pub fn of(self, sample: &Sample) -> Option<&Name> {
        [&sample.state, &sample.mode, &sample.montage][self as usize].as_ref()
    }

    /// The one that says most about a sample.
    pub fn foremost(sample: &Sample) -> Option<&Name> {
        [Self::State, Self::Montage, Self::Mode].into_iter().find_map(|label| label.of(sample))
    }
}

/// Consecutive frames with one name.
#[derive(Clone, Debug, PartialEq)]
pub struct Stretch {
    pub first: usize,
    pub last: usize,
    pub name: Name,
}

/// How actors moved, in the frames in which they did.
#[derive(Clone, Debug, Default)]
pub struct Usual {
    /// Over the ground, in cm/s.
    pub speed: Spread,
    pub vertical_speed: Spread,
    /// In degrees a second, either way.
    pub turn_rate: Spread,
    /// In seconds.
    pub frame_time: Spread,
}

#[derive(Clone, Debug, Default)]
struct Own {
    path: Path,
    stretches: [Vec<Stretch>; 3],
    stepper: Stepper,
    /// When its yaw last changed, and to what.
    turned: Option<(f64, f64)>,
    /// The last frame that listed it.
    listed: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Overview {
    pub usual: Usual,
    pub ground: Ground,
    actors: BTreeMap<ActorId, Own>,
    speeds: BTreeMap<Name, Spread>,
    last_time: Option<f64>,
}

impl Overview {
    /// `gives_mode` says whether a sample's `grounded` is the game's own word.
    pub fn add(&mut self, frame: &Frame, gives_mode: bool) {
        if let Some(before) = self.last_time.replace(frame.time) {
            self.usual.frame_time.add(frame.time - before);
        }
        for (id, sample) in frame.actors.present() {
            let own = self.actors.entry(id).or_default();
            own.add_labels(frame.number, sample);
            if let Some(rate) = own.turn_rate(frame.time, sample.yaw) {
                self.usual.turn_rate.add(rate);
            }
            let Some(step) = own.stepper.step(frame.time, sample) else { continue };
            own.path.add(frame, sample.position, step.follows);
            if !step.follows {
                continue;
            }
            let speed = step.velocity.truncate().length();
            self.usual.vertical_speed.add(step.velocity.z);
            self.usual.speed.add(speed);
            if let Some(state) = Label::foremost(sample) {
                self.speeds.entry(state.clone()).or_default().add(speed);
            }
            if if gives_mode { sample.grounded } else { step.is_steady } {
                self.ground.add(step.from, sample.position);
            }
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = (ActorId, &Path)> {
        self.actors.iter().map(|(&id, own)| (id, &own.path))
    }

    pub fn path(&self, actor: ActorId) -> Option<&Path> {
        Some(&self.actors.get(&actor)?.path)
    }

    /// In order.
    pub fn stretches(&self, actor: ActorId, label: Label) -> &[Stretch] {
        self.actors.get(&actor).map_or(&[], |own| &own.stretches[label as usize])
    }

    pub fn stretch_at(&self, actor: ActorId, label: Label, frame: usize) -> Option<&Stretch> {
        let all = self.stretches(actor, label);
        all.get(all.partition_point(|it| it.last < frame)).filter(|it| it.first <= frame)
    }
}

impl Own {
    /// A stretch goes on over frames that leave the actor out, since many games skip rows.
    fn add_labels(&mut self, frame: usize, sample: &Sample) {
        let listed = std::mem::replace(&mut self.listed, frame);
        for (label, all) in Label::ALL.into_iter().zip(&mut self.stretches) {
            let Some(name) = label.of(sample) else { continue };
            let goes_on = |last: &&mut Stretch| {
                last.name == *name && last.last == listed && frame - listed <= SKIPPED_ROWS
            };
            match all.last_mut().filter(goes_on) {
                Some(last) => last.last = frame,
                None => all.push(Stretch { first: frame, last: frame, name: name.clone() }),
            }
        }
    }

    fn turn_rate(&mut self, time: f64, yaw: f64) -> Option<f64> {
        if self.turned.is_some_and(|(_, before)| before == yaw) {
            return None;
        }
        let (since, before) = self.turned.replace((time, yaw))?;
        let seconds = Some(time - since).filter(|&it| it > 0.0 && it <= path::STALE)?;
        Some(turn(before, yaw).abs() / seconds)
    }
}

/// The most frames from one row of an actor to the next, while it is still there.
const SKIPPED_ROWS: usize = 12;

/// The short way from one yaw to another, in degrees.
pub fn turn(from: f64, to: f64) -> f64 {
    bearing(from, footwork_sim::math::facing(to))
}
