//! A duel and a hurdle with a network, and ways to read each machine's result.

use footwork_session::{Frame, Overlay, Sample, Scenario, Session};
use footwork_sim::attack::AttackDecision;
use footwork_sim::network::{Message, NetworkDecision};
use footwork_sim::traversal::TraversalDecision;
use footwork_sim::{Decision, Event};
use glam::DVec3;
use std::sync::Arc;

pub(crate) const MACHINES: [&str; 3] = ["server", "owner", "observer"];
pub(crate) const HERO: usize = 0;

/// Both radii are 34 and the stop distance is 150, so the hero stops at x = 282.
const DUEL: &str = r#"
seconds = 4
network.round_trip_ms = 100
montage.slash = { length = 1.2, window = [
  { kind = "approach", start = 0.1, end = 0.6 },
  { kind = "melee_trace", start = 0.6, end = 0.8 }] }
move.slash.montage = "slash"
actor.hero = { position = [0, 0, 0] }
actor.dummy = { position = [500, 0, 0], team = 1 }
"#;
pub(crate) const STOP: f64 = 282.0;

/// Two thin walls across X, with their faces at 800 and 2300.
const COURSE: &str = r#"
seconds = 9
network.round_trip_ms = 100
level.floor = 20000
level.box = [
  { center = [820, 0, 50], size = [40, 300, 100], traversable = true },
  { center = [2320, 0, 50], size = [40, 300, 100], traversable = true }]
actor.hero = { position = [0, 0, 0] }
"#;

#[derive(Clone)]
pub(crate) struct Game {
    text: String,
    sets: Vec<String>,
}

pub(crate) fn standoff() -> Game {
    Game { text: DUEL.into(), sets: Vec::new() }
}

pub(crate) fn duel() -> Game {
    standoff().input(0.5, "attack = 'slash'")
}

/// A run over both walls with the jump held, and then a halt.
pub(crate) fn hurdles() -> Game {
    Game { text: COURSE.into(), sets: Vec::new() }
        .input(0.0, "stick = [1, 0]")
        .input(1.3, "jump = true")
        .input(5.5, "stick = [0, 0]\njump = false")
}

impl Game {
    pub(crate) fn set(mut self, assignment: impl Into<String>) -> Self {
        self.sets.push(assignment.into());
        self
    }

    pub(crate) fn input(mut self, at: f64, keys: &str) -> Self {
        self.text += &format!("[[input]]\nat = {at:?}\nactor = 'hero'\n{keys}\n");
        self
    }

    pub(crate) fn offline(mut self) -> Self {
        self.text = self.text.replace("network.round_trip_ms = 100", "");
        self
    }

    pub(crate) fn scenario(&self) -> footwork_session::Result<Scenario> {
        let overlays = self.sets.iter().map(|text| Overlay::assignment(text));
        Scenario::parse("online.toml", &self.text, &overlays.collect::<Result<Vec<_>, _>>()?)
    }

    pub(crate) fn run(&self) -> Played {
        Played(self.scenario().unwrap().run(None).unwrap())
    }

    /// Under each of the first seeds that lose the owner's first start just once.
    pub(crate) fn with_a_lost_start(&self) -> impl Iterator<Item = Played> {
        let runs = (0..400)
            .map(|seed| self.clone().set("network.loss=0.1").set(format!("seed={seed}")).run());
        let resent_once = |played: &Played| {
            let first =
                played.network("server").into_iter().find_map(|(_, decision)| match decision {
                    NetworkDecision::Received {
                        message: Message::Attack | Message::Traversal,
                        resent,
                        ..
                    } => Some(resent),
                    _ => None,
                });
            first == Some(1)
        };
        let found: Vec<_> = runs.filter(resent_once).take(5).collect();
        assert_eq!(found.len(), 5);
        found.into_iter()
    }
}

pub(crate) struct Played(pub Arc<Session>);

impl Played {
    pub(crate) fn frames(&self, machine: &str) -> Vec<Arc<Frame>> {
        let view = self.0.on(machine).unwrap();
        view.frames(view.timeline().frames()).map(Result::unwrap).collect()
    }

    pub(crate) fn hero(&self, machine: &str, frame: usize) -> Sample {
        self.0.on(machine).unwrap().frame(frame).unwrap().actors[HERO].clone()
    }

    pub(crate) fn end(&self, machine: &str) -> DVec3 {
        self.hero(machine, *self.0.timeline().frames().end()).position
    }

    /// The hero's decisions that `pick` takes, each with its frame.
    pub(crate) fn decided<T>(
        &self,
        machine: &str,
        pick: impl Fn(&Decision) -> Option<T>,
    ) -> Vec<(usize, T)> {
        let of_frame = |frame: &Arc<Frame>| {
            let own = frame.events.iter().filter(|event| event.actor == HERO);
            own.filter_map(|Event { decision, .. }| Some((frame.number, pick(decision)?)))
                .collect::<Vec<_>>()
        };
        self.frames(machine).iter().flat_map(of_frame).collect()
    }

    pub(crate) fn network(&self, machine: &str) -> Vec<(usize, NetworkDecision)> {
        self.decided(machine, |decision| match decision {
            Decision::Network(decision) => Some(decision.clone()),
            _ => None,
        })
    }

    pub(crate) fn attack_frames(
        &self,
        machine: &str,
        is: fn(&AttackDecision) -> bool,
    ) -> Vec<usize> {
        let found = self.decided(machine, |decision| {
            matches!(decision, Decision::Attack(d) if is(d)).then_some(())
        });
        found.into_iter().map(|(frame, ())| frame).collect()
    }

    pub(crate) fn attack_starts(&self, machine: &str) -> Vec<usize> {
        self.attack_frames(machine, |decision| matches!(decision, AttackDecision::Started { .. }))
    }

    pub(crate) fn traversal_starts(&self, machine: &str) -> Vec<usize> {
        let found = self.decided(machine, |decision| {
            matches!(decision, Decision::Traversal(TraversalDecision::Started { .. })).then_some(())
        });
        found.into_iter().map(|(frame, ())| frame).collect()
    }

    /// The hero as its first swing begins.
    pub(crate) fn at_swing(&self, machine: &str) -> Sample {
        self.hero(
            machine,
            self.attack_frames(machine, |d| matches!(d, AttackDecision::Swing { .. }))[0],
        )
    }

    /// Along X, in the order of [`MACHINES`].
    pub(crate) fn stops(&self) -> [f64; 3] {
        MACHINES.map(|machine| self.at_swing(machine).position.x)
    }

    /// How far each of the owner's corrections moved the hero.
    pub(crate) fn corrections(&self) -> Vec<DVec3> {
        let all = self.network("owner").into_iter();
        all.filter_map(|(_, decision)| match decision {
            NetworkDecision::Corrected { from, to, .. } => Some(to - from),
            _ => None,
        })
        .collect()
    }

    #[track_caller]
    pub(crate) fn ends_together(&self) {
        let ends = MACHINES.map(|machine| self.end(machine));
        assert!(ends.iter().all(|end| end.distance(ends[0]) <= 1.0), "the copies end at {ends:?}");
    }
}

#[track_caller]
pub(crate) fn assert_near<const N: usize>(found: [f64; N], expected: [f64; N], within: f64) {
    let is_near =
        found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= within);
    assert!(is_near, "{found:?} is not within {within} of {expected:?}");
}
