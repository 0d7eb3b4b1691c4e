//! Plays an attack's montage. A step is cut into slices at each window's edges, so that travel
//! does not depend on the tick rate.

use super::glide::Glide;
use super::swing::{self, Stance};
use super::{AttackDecision, Attacker, Cut, Move, Plan, StopDistances, target};
use crate::body::Body;
use crate::checksum::encode_fields;
use crate::math::TINY;
use crate::montage::{Montage, Span, WindowKind};
use crate::{ActorId, Name};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// An edge this close to a step's end, in seconds, falls on it: sums of `dt` are not exact.
const EDGE_SLACK: f64 = 1e-9;

/// One character's part in attack steering.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AttackState {
    pub playing: Option<Attack>,
    /// The move that starts in the next step.
    pub(crate) requested: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attack {
    pub move_name: Name,
    /// Seconds from the montage's start.
    pub time: f64,
    /// The enemy that it steers at.
    pub target: Option<ActorId>,
    /// The stop distance in force.
    pub stop_distance: f64,
    /// In the order in which they opened.
    open: Vec<OpenWindow>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct OpenWindow {
    index: usize,
    target: Option<ActorId>,
    moves: bool,
    travelled: f64,
    landing: Option<DVec3>,
    hit: Vec<ActorId>,
}

encode_fields!(AttackState { playing, requested });
encode_fields!(Attack { move_name, time, target, stop_distance, open });
encode_fields!(OpenWindow { index, target, moves, travelled, landing, hit });

/// A part of a step in which no window opens or closes.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    /// Montage time at its ends.
    pub from: f64,
    pub to: f64,
    /// Seconds of the step before it, and its own length.
    pub elapsed: f64,
    pub dt: f64,
}

/// What a window asks of the body in one slice.
pub(super) struct Steer {
    pub travel: DVec2,
    pub yaw: f64,
    pub aim: Option<DVec3>,
    pub landing: Option<DVec3>,
    pub cuts: Vec<Cut>,
}

impl Steer {
    pub(super) fn still(body: &Body) -> Self {
        Self { travel: DVec2::ZERO, yaw: body.yaw, aim: None, landing: None, cuts: Vec::new() }
    }
}

impl AttackState {
    pub(crate) fn interrupt(&mut self, decide: &mut dyn FnMut(AttackDecision)) {
        if self.playing.take().is_some() {
            decide(AttackDecision::Ended { interrupted: true });
        }
    }

    /// Plays up to `dt` seconds of attack, and returns the seconds left over after its end.
    pub(crate) fn step(
        &mut self,
        attacker: &Attacker,
        (style, weapon): (&Name, Option<&Name>),
        body: &mut Body,
        dt: f64,
        decide: &mut dyn FnMut(AttackDecision),
    ) -> f64 {
        let starting = self.requested.take().filter(|name| attacker.combat.play(name).is_some());
        if let Some(move_name) = starting.clone() {
            self.interrupt(decide);
            let (style, weapon) = (style.clone(), weapon.cloned());
            decide(AttackDecision::Started { move_name: move_name.clone(), style, weapon });
            let open = Vec::new();
            self.playing =
                Some(Attack { move_name, time: 0.0, target: None, stop_distance: 0.0, open });
        }
        let Some(attack) = &mut self.playing else { return dt };
        let Some((settings, montage, section)) = attacker.combat.play(&attack.move_name) else {
            self.interrupt(decide);
            return dt;
        };
        let mut playback =
            Playback { attacker, settings, montage, section, attack, body, decide, elapsed: 0.0 };
        if starting.is_some() {
            playback.begin();
        }
        playback.play(dt);
        let left = dt - playback.elapsed;
        if attack.time < section.end {
            return 0.0;
        }
        self.playing = None;
        decide(AttackDecision::Ended { interrupted: false });
        left
    }
}

/// One attack during one step.
struct Playback<'a> {
    attacker: &'a Attacker<'a>,
    settings: &'a Move,
    montage: &'a Montage,
    section: Span,
    attack: &'a mut Attack,
    body: &'a mut Body,
    decide: &'a mut dyn FnMut(AttackDecision),
    /// Seconds of the step played so far.
    elapsed: f64,
}

impl<'a> Playback<'a> {
    fn begin(&mut self) {
        self.attack.time = self.section.start;
        let steers = self.montage.windows_in(self.section).any(|(_, w, _)| w.approach().is_some());
        let pick = target::pick(self.attacker, self.body, steers);
        if let AttackDecision::TargetPicked { target, .. } = pick {
            self.attack.target = Some(target);
        }
        (self.decide)(pick);
        self.cross_edges(None);
    }

    fn play(&mut self, dt: f64) {
        while self.attack.time < self.section.end && dt - self.elapsed > EDGE_SLACK {
            let (from, left) = (self.attack.time, dt - self.elapsed);
            let edge = self.next_edge();
            let (to, dt) = match edge - from {
                to_edge if to_edge <= left + EDGE_SLACK => (edge, to_edge.min(left)),
                _ => (from + left, left),
            };
            let before = self.stop_distances();
            self.play_slice(Slice { from, to, elapsed: self.elapsed, dt });
            self.cross_edges(Some(before));
        }
    }

    fn next_edge(&self) -> f64 {
        let edges = self.montage.windows_in(self.section).flat_map(|(_, _, s)| [s.start, s.end]);
        edges.filter(|&edge| edge > self.attack.time).fold(self.section.end, f64::min)
    }

    /// The steering window that opened last has the say, even if it sets nothing.
    fn stop_distances(&self) -> StopDistances {
        let asked = self
            .montage
            .windows_in(self.section)
            .filter(|(_, _, span)| span.contains(self.attack.time))
            .filter_map(|(index, w, _)| Some((index, w.span.start, w.stop_distance_override()?)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        StopDistances {
            of_move: self.settings.stop_distance,
            window: asked.and_then(|(_, _, distance)| distance),
            weapon: self.attacker.weapon.and_then(|weapon| weapon.attack_stop_distance),
            style: self.attacker.style.stop_distance,
            asked_window: asked.map(|(index, ..)| index),
        }
    }

    /// Closes the windows that have ended, and opens those that have begun.
    fn cross_edges(&mut self, stop_before: Option<StopDistances>) {
        let (montage, section, time) = (self.montage, self.section, self.attack.time);
        let playing = || montage.windows_in(section).filter(|(_, _, span)| span.contains(time));
        let ended = |open: &mut OpenWindow| playing().all(|(index, ..)| index != open.index);
        for closed in self.attack.open.extract_if(.., ended).collect::<Vec<_>>() {
            self.close(&closed);
        }
        let stop = self.stop_distances();
        self.attack.stop_distance = stop.in_force().1;
        if stop_before != Some(stop) && time < section.end {
            (self.decide)(AttackDecision::StopDistance(stop));
        }
        for (index, _, span) in playing() {
            if self.attack.open.iter().all(|open| open.index != index) {
                self.open(index, span);
            }
        }
    }

    fn open(&mut self, index: usize, span: Span) {
        let window = &self.montage.windows[index];
        let mut open = OpenWindow { index, ..OpenWindow::default() };
        match &window.kind {
            WindowKind::Approach(approach) => {
                let stop_distance = self.attack.stop_distance;
                let glide = Glide { attacker: self.attacker, approach, span, stop_distance };
                let target = self.attacker.other(self.attack.target);
                let plan = glide.plan(self.body, target, self.attack.time, self.elapsed);
                open.moves = matches!(plan, Plan::Glide { .. } | Plan::AlreadyInRange { .. });
                open.target = self.attack.target.filter(|_| !matches!(plan, Plan::Idle { .. }));
                let window_type = window.window_type();
                (self.decide)(AttackDecision::WindowOpened { window: index, window_type, plan });
            }
            WindowKind::MeleeTrace(trace) => {
                let enemies = swing::enemies(self.attacker, self.stance(), self.attack.target);
                let (reach, arc) = (trace.reach, trace.arc);
                (self.decide)(AttackDecision::Swing { window: index, reach, arc, enemies });
            }
        }
        self.attack.open.push(open);
    }

    fn close(&mut self, closed: &OpenWindow) {
        let window = closed.index;
        let is_swing = self.montage.windows.get(window).is_some_and(|w| w.melee_trace().is_some());
        let to_landing = closed.landing.map(|at| (at - self.body.position).truncate().length());
        (self.decide)(if is_swing {
            AttackDecision::SwingEnded { window }
        } else {
            let short_by = to_landing.unwrap_or(0.0);
            AttackDecision::WindowClosed { window, travelled: closed.travelled, short_by }
        });
    }

    /// The approach window that opened last, with its place in the list of open windows.
    fn steering(&self) -> Option<(usize, Glide<'a>)> {
        self.attack.open.iter().enumerate().rev().find_map(|(place, open)| {
            let window = self.montage.windows.get(open.index)?;
            let (approach, span) = (window.approach()?, window.span.within(self.section)?);
            let stop_distance = self.attack.stop_distance;
            Some((place, Glide { attacker: self.attacker, approach, span, stop_distance }))
        })
    }

    fn play_slice(&mut self, slice: Slice) {
        let Attacker { controls, mover, .. } = self.attacker;
        let (from, start) = (self.body.position, self.stance());
        let steering = self.steering().and_then(|(place, glide)| {
            let open = &self.attack.open[place];
            Some((
                place,
                glide.steer(self.body, self.attacker.other(open.target)?, open.moves, slice),
            ))
        });
        let place = steering.as_ref().map(|&(place, _)| place);
        let mut steer = steering.map_or_else(|| Steer::still(self.body), |(_, steer)| steer);

        let walk = self.body.accelerate(controls.stick, controls.gait, mover.locomotion, slice.dt);
        let travel = steer.travel + walk;
        self.body.yaw = steer.yaw;
        let blocker = mover.travel(self.body, travel, slice.dt);
        let to = self.body.position;
        if let Some(by) = blocker {
            let allowed = (to - from).truncate().dot(travel.normalize_or_zero());
            steer.cuts.push(Cut::Blocked { by, wanted: travel.length(), allowed });
        }
        let window = place.map(|place| {
            let open = &mut self.attack.open[place];
            open.travelled += (to - from).truncate().length();
            open.landing = steer.landing;
            open.index
        });
        if window.is_some() || travel.length() > TINY {
            let Steer { aim, landing, cuts, .. } = steer;
            let seconds = slice.dt;
            (self.decide)(AttackDecision::Travel { window, from, to, seconds, aim, landing, cuts });
        }
        self.attack.time = slice.to;
        self.elapsed += slice.dt;
        self.trace([start, self.stance()]);
    }

    fn trace(&mut self, stances: [Stance; 2]) {
        for open in &mut self.attack.open {
            let window = self.montage.windows.get(open.index);
            let Some(trace) = window.and_then(|window| window.melee_trace()) else { continue };
            for seen in swing::hits(self.attacker, trace, stances) {
                if !open.hit.contains(&seen.actor) {
                    open.hit.push(seen.actor);
                    (self.decide)(AttackDecision::Hit(seen));
                }
            }
        }
    }

    fn stance(&self) -> Stance {
        Stance {
            position: self.body.position.truncate(),
            yaw: self.body.yaw,
            elapsed: self.elapsed,
        }
    }
}
