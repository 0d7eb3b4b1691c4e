//! The draws of attack steering.

use super::palette::{self, with_alpha};
use super::pen::{Pen, arc};
use super::shape::{Geometry, Rgba};
use footwork_analysis::words::cm;
use footwork_analysis::{Measures, Outcome, Take};
use footwork_session::{Frame, Sample};
use footwork_sim::attack::AttackDecision;
use footwork_sim::montage::{Window, WindowType};
use footwork_sim::{ActorId, Settings};
use glam::DVec3;
use std::sync::Arc;

/// An attack that is playing in a frame, with its decisions so far.
pub(super) struct Playing<'a> {
    frame: &'a Frame,
    settings: &'a Settings,
    actor: ActorId,
    sample: &'a Sample,
    decisions: Vec<&'a AttackDecision>,
}

impl<'a> Playing<'a> {
    pub(super) fn at_end_of(
        frames: &'a [Arc<Frame>],
        settings: &'a Settings,
        actor: ActorId,
    ) -> Option<Self> {
        let frame = frames.last()?;
        let sample = frame.actors.get(actor).filter(|sample| sample.move_name.is_some())?;
        let events =
            frames.iter().flat_map(|frame| &frame.events).filter(|event| event.actor == actor);
        let mut decisions = Vec::new();
        for decision in events.rev().filter_map(|event| event.attack()) {
            decisions.push(decision);
            if matches!(decision, AttackDecision::Started { .. }) {
                break;
            }
        }
        decisions.reverse();
        Some(Self { frame, settings, actor, sample, decisions })
    }

    /// The windows that play in this frame.
    fn windows(&self) -> impl Iterator<Item = &'a Window> + use<'a> {
        let play = self.sample.move_name.as_ref().and_then(|name| self.settings.combat.play(name));
        let time = self.sample.montage_time.unwrap_or(f64::NAN);
        let windows =
            play.into_iter().flat_map(|(_, montage, section)| montage.windows_in(section));
        windows.filter(move |(_, _, span)| span.contains(time)).map(|(_, window, _)| window)
    }

    fn color_of(&self, window: Option<usize>) -> Rgba {
        let opened = self.decisions.iter().find_map(|decision| match **decision {
            AttackDecision::WindowOpened { window: opened, window_type, .. } => {
                (Some(opened) == window).then_some(window_type)
            }
            _ => None,
        });
        opened.map_or(with_alpha(palette::NEUTRAL, 170), palette::window)
    }

    fn radius(&self, actor: ActorId) -> f64 {
        self.settings.actors.get(actor).map_or(0.0, |actor| actor.settings.radius)
    }

    pub(super) fn draw(&self, pen: &mut Pen) {
        self.draw_path(pen);
        self.draw_stop_ring(pen);
        self.draw_swing(pen);
    }

    /// The way so far in each window's colour, and the rest of the way to the landing point.
    fn draw_path(&self, pen: &mut Pen) {
        let mut legs: Vec<(Option<usize>, Vec<DVec3>)> = Vec::new();
        let mut goal = None;
        for decision in &self.decisions {
            let AttackDecision::Travel { window, from, to, landing, .. } = **decision else {
                continue;
            };
            match legs.last_mut() {
                Some((last, points)) if *last == window => points.push(to),
                _ => legs.push((window, vec![from, to])),
            }
            goal = landing.map(|landing| (window, to, landing)).or(goal);
        }
        for (window, points) in legs {
            pen.line("path", self.color_of(window), points, 4.0);
        }
        if let Some((window, from, landing)) = goal {
            let color = self.color_of(window);
            pen.line("way_left", with_alpha(color, 150), [from, landing], 1.5);
            pen.add("landing_point", color, Geometry::Point { at: landing, radius: 6.0 });
        }
    }

    /// The attacker's capsule touches the ring when the gap is the stop distance.
    fn draw_stop_ring(&self, pen: &mut Pen) {
        if let (Some(target), Some(stop)) = (self.sample.steering_target, self.sample.stop_distance)
            && let Some(enemy) = self.frame.actors.get(target)
        {
            pen.ring("stop_ring", palette::NEUTRAL, enemy.position, self.radius(target) + stop);
        }
    }

    fn draw_swing(&self, pen: &mut Pen) {
        let since_swing =
            self.decisions.iter().rev().take_while(|d| !matches!(d, AttackDecision::Swing { .. }));
        let hit =
            since_swing.into_iter().any(|decision| matches!(decision, AttackDecision::Hit(_)));
        let Sample { position, yaw, .. } = *self.sample;
        for trace in self.windows().filter_map(Window::melee_trace) {
            let edge = arc(
                position,
                self.radius(self.actor) + trace.reach,
                yaw - trace.arc / 2.0,
                yaw + trace.arc / 2.0,
            );
            let color = if hit { palette::HIT } else { palette::SWING };
            pen.line("swing", color, [position].into_iter().chain(edge).chain([position]), 2.0);
        }
    }

    /// The approach as text: the move and its window, then the gap against the stop distance.
    pub(super) fn label(&self) -> String {
        let name = |actor| self.settings.actor_name(actor);
        let mut text =
            format!("{}: {}", name(self.actor), self.sample.move_name.as_deref().unwrap_or(""));
        if let Some(window) = self.windows().last() {
            text += match window.window_type() {
                WindowType::Approach | WindowType::ApproachOrMove => ", approach",
                WindowType::SkewWarp | WindowType::GapCloserWarp | WindowType::EngineSkewWarp => {
                    ", warp"
                }
                WindowType::MeleeTrace => ", swing",
            };
        }
        let measures = Measures::of(self.frame, self.settings, self.actor, None);
        match (self.sample.steering_target, measures.and_then(|m| m.gap), self.sample.stop_distance)
        {
            (Some(target), Some(gap), Some(stop)) => {
                format!("{text}\ngap {} to {}, stop {}", cm(gap), name(target), cm(stop))
            }
            _ => format!("{text}\nno steering target"),
        }
    }
}

pub(super) fn ghost_label(take: &Take) -> String {
    let Outcome::Attack(outcome) = take.outcome();
    let gap = outcome.swing.and_then(|swing| swing.gap);
    format!(
        "what-if: {}{}",
        outcome.verdict(),
        gap.map_or(String::new(), |gap| format!(", gap {}", cm(gap)))
    )
}
