//! The one list of debug shapes, derived from stored frames. The desktop view and Rerun both draw
//! it, so they cannot disagree.

mod attack;
pub(crate) mod palette;
mod pen;
pub(crate) mod shape;
#[cfg(test)]
mod tests;

use footwork_analysis::Take;
use footwork_session::{Frame, Sample};
use footwork_sim::level::Level;
use footwork_sim::math::facing;
use footwork_sim::{Actor, ActorId, Settings};
use glam::DVec3;
use pen::Pen;
use shape::{Geometry, Rgba, Shape};
use std::sync::Arc;

/// How many earlier frames [`shapes`] can use: an attack's path is drawn back to its start.
pub(crate) const HISTORY: usize = 240;

/// Which draws are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Switches {
    /// Paths, rings, points and swings.
    pub steering: bool,
    /// The approach as text above each character.
    pub approach: bool,
}

impl Default for Switches {
    fn default() -> Self {
        Self { steering: true, approach: true }
    }
}

pub(crate) fn level_triangles(level: &Level) -> impl Iterator<Item = ([DVec3; 3], Rgba)> {
    level.triangles().iter().map(|each| (each.corners, palette::solid(&level.solids()[each.solid])))
}

/// The shapes of the last of `frames`; the others are its history. They were played with
/// `settings`, and `tuned` says whose Debug Overlay Approach is on.
pub(crate) fn shapes(
    frames: &[Arc<Frame>],
    settings: &Settings,
    tuned: &Settings,
    switches: Switches,
) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let Some(frame) = frames.last() else { return shapes };
    let alone = frame.actors.iter().enumerate().any(|(id, sample)| has_overlay(tuned, id, sample));
    for (id, (sample, actor)) in frame.actors.iter().zip(&settings.actors).enumerate() {
        let mut pen = Pen { shapes: &mut shapes, actor: id };
        let color = if sample.alive { palette::team(actor.settings.team) } else { palette::DEAD };
        body(&mut pen, ["body", "facing"], sample, actor, color);
        let mut label = actor.name.to_string();
        let overlay = has_overlay(tuned, id, sample);
        if let Some(attack) = attack::Playing::at_end_of(frames, settings, id) {
            if switches.steering {
                attack.draw(&mut pen);
            }
            if overlay || switches.approach && !alone {
                label = attack.label();
            }
        } else if overlay
            && let Some((style, weapon)) = settings.loadout(id, &sample.style, &sample.weapon)
        {
            label += &format!(": no attack\n{style}, {}", weapon.map_or("no weapon", |name| name));
        }
        pen.text("label", palette::NEUTRAL, above(sample, actor), label);
    }
    shapes
}

fn has_overlay(settings: &Settings, id: ActorId, sample: &Sample) -> bool {
    let loadout = settings.loadout(id, &sample.style, &sample.weapon);
    let style = loadout.and_then(|(style, _)| settings.combat.styles.get(style));
    style.is_some_and(|style| style.debug_overlay_approach)
        || settings.actors.get(id).is_some_and(|actor| actor.settings.debug_overlay_approach)
}

/// A what-if at `frame`, with its whole path. Before and after the attempt it waits at its ends.
pub(crate) fn ghost(take: &Take, frame: usize) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let id: ActorId = take.attempt.actor;
    let (Some(sample), Some(actor)) = (take.sample(id, frame), take.model.settings.actors.get(id))
    else {
        return shapes;
    };
    let mut pen = Pen { shapes: &mut shapes, actor: id };
    body(
        &mut pen,
        ["ghost_body", "ghost_facing"],
        sample,
        actor,
        palette::with_alpha(palette::GHOST, 110),
    );
    let path = take.frames.iter().filter_map(|frame| Some(frame.actors.get(id)?.position));
    // Raised, so that it shows beside a recorded path along the same line.
    pen.line("ghost_path", palette::GHOST, path.map(|feet| feet + DVec3::Z * 8.0), 2.5);
    pen.text("ghost_label", palette::GHOST, above(sample, actor), attack::ghost_label(take));
    shapes
}

fn body(
    pen: &mut Pen,
    [body, arrow]: [&'static str; 2],
    sample: &Sample,
    actor: &Actor,
    color: Rgba,
) {
    let (radius, half_height) = (actor.settings.radius, actor.settings.half_height);
    pen.add(body, color, Geometry::Capsule { feet: sample.position, radius, half_height });
    let chest = sample.position + DVec3::Z * half_height * 1.3;
    // The arrow is the mesh's facing, which lags the capsule's while a snap is hidden.
    let forward = facing(sample.yaw + sample.root_offset).extend(0.0);
    let (from, to) = (chest + forward * radius, chest + forward * (radius + 45.0));
    pen.add(arrow, palette::with_alpha(color, 255), Geometry::Arrow { from, to });
}

fn above(sample: &Sample, actor: &Actor) -> DVec3 {
    sample.position + DVec3::Z * (2.0 * actor.settings.half_height + 12.0)
}
