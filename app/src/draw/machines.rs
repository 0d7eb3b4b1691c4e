//! A session's machines side by side: each one's copy of a body, and its corrections.

use super::pen::Pen;
use super::shape::{Rgba, Shape};
use super::{Switches, above, body, is_crowded, palette};
use footwork_analysis::words::cm;
use footwork_session::{Frame, Sample, Session};
use footwork_sim::network::NetworkDecision;
use footwork_sim::{ActorId, Decision, Name, Settings};
use glam::DVec3;
use std::collections::BTreeSet;
use std::sync::Arc;

/// A copy nearer than this to the body on show, in centimetres, would only blur it.
const APART: f64 = 2.0;
/// How long a correction's arrow stays, in seconds.
const CORRECTION_SECONDS: f64 = 0.75;
/// From a capsule to its first ring on the ground, and from ring to ring, in centimetres.
const RING_STEP: f64 = 4.0;
/// A correction's label hangs this far under its arrow, so as not to cover it.
const LABEL_DROP: DVec3 = DVec3::new(0.0, 0.0, 65.0);
const OF_A_BODY: [&str; 3] = ["body", "facing", "skeleton"];

/// A machine is its index in `names`. Frames are those of [`Session::whole`].
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Machines {
    pub names: Vec<Name>,
    /// The one whose view is on show.
    pub shown: usize,
}

impl Machines {
    /// None for a session of one machine.
    pub(crate) fn of(session: &Session) -> Option<Self> {
        let names = session.machines();
        let shown = names.iter().position(|name| **name == session.header().machine)?;
        (names.len() > 1).then_some(Self { names, shown })
    }

    pub(crate) fn named(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|each| &**each == name)
    }

    pub(crate) fn others(&self) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(|&machine| machine != self.shown)
    }

    pub(crate) fn frame<'a>(&self, whole: &'a Frame, machine: usize) -> Option<&'a Frame> {
        if machine == 0 { Some(whole) } else { whole.on(&self.names[machine]).map(|own| &**own) }
    }

    fn sample<'a>(&self, whole: &'a Frame, machine: usize, actor: ActorId) -> Option<&'a Sample> {
        self.frame(whole, machine)?.actors.get(actor).filter(|sample| !sample.absent)
    }

    /// From the body on show to `machine`'s copy, in centimetres; none unless both have the actor.
    pub(crate) fn distance(&self, whole: &Frame, machine: usize, actor: ActorId) -> Option<f64> {
        let [shown, copy] = [self.shown, machine].map(|each| self.sample(whole, each, actor));
        Some(shown?.position.distance(copy?.position))
    }

    /// Gives the living bodies among [`super::shapes`] their machine's colour, for their team's.
    pub(crate) fn tint(&self, shapes: &mut [Shape]) {
        for shape in shapes.iter_mut().filter(|shape| OF_A_BODY.contains(&shape.layer)) {
            if shape.color[..3] != palette::DEAD[..3] {
                shape.color = palette::with_alpha(palette::machine(self.shown), shape.color[3]);
            }
        }
    }

    /// What `machine` adds to the last of `frames`: a ring under each of its bodies, the body
    /// itself where it stands apart from the one on show, and its latest corrections.
    pub(crate) fn shapes(
        &self,
        frames: &[Arc<Frame>],
        machine: usize,
        settings: &Settings,
        switches: Switches,
    ) -> Vec<Shape> {
        let mut shapes = Vec::new();
        let Some(whole) = frames.last() else { return shapes };
        let Some(frame) = self.frame(whole, machine) else { return shapes };
        let (name, color) = (&self.names[machine], palette::machine(machine));
        for (id, actor) in settings.actors.iter().enumerate() {
            let Some(sample) = self.sample(whole, machine, id) else { continue };
            let mut pen = Pen { shapes: &mut shapes, actor: id };
            let radius = actor.settings.radius + RING_STEP * (machine + 1) as f64;
            pen.ring("ring", color, sample.position, radius);
            let label = match self.distance(whole, machine, id) {
                Some(distance) if distance < APART => continue,
                Some(distance) => format!("{name}: {} off", cm(distance)),
                None => format!("{name}: {}", actor.name),
            };
            let look = (palette::with_alpha(color, 110), switches);
            body(&mut pen, OF_A_BODY, (sample, frame), settings, look);
            if !is_crowded(frame) {
                pen.text("label", color, above(sample, actor), label);
            }
        }
        let recent = frames.iter().rev().take_while(|f| whole.time - f.time < CORRECTION_SECONDS);
        let mut labelled = BTreeSet::new();
        for event in recent.filter_map(|each| self.frame(each, machine)).flat_map(|f| &f.events) {
            if let Decision::Network(NetworkDecision::Corrected { from, to, .. }) = event.decision {
                let mut pen = Pen { shapes: &mut shapes, actor: event.actor };
                pen.arrow("corrections", CORRECTION, from, to);
                if labelled.insert(event.actor) {
                    let text = format!("{name} corrected {}", cm(from.distance(to)));
                    pen.text("correction_label", CORRECTION, from.midpoint(to) - LABEL_DROP, text);
                }
            }
        }
        shapes
    }
}

pub(crate) const CORRECTION: Rgba = palette::MISS;
