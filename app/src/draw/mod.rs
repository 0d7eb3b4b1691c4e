//! The one list of debug shapes, derived from stored frames. The desktop view and Rerun both draw
//! it, so they cannot disagree.

mod attack;
pub(crate) mod audit;
pub(crate) mod compared;
pub(crate) mod crowd;
pub(crate) mod figure;
pub(crate) mod machines;
pub(crate) mod measures;
pub(crate) mod motion;
pub(crate) mod palette;
mod pen;
pub(crate) mod shape;
pub(crate) mod stride;
#[cfg(test)]
mod tests;
pub(crate) mod trail;
mod traversal;

use footwork_analysis::Run;
use footwork_analysis::words::cm;
use footwork_session::{BadStretch, Frame, Sample};
use footwork_sim::level::Level;
use footwork_sim::math::facing;
use footwork_sim::{Actor, ActorId, Settings};
use glam::DVec3;
use pen::Pen;
use shape::{Geometry, Rgba, Shape};
use std::sync::Arc;
use stride::{StrideDraw, StrideDraws};

/// How many earlier frames [`shapes`] can use: an attack's path is drawn back to its start.
pub(crate) const HISTORY: usize = 240;

/// Among more actors than this, bodies are plain capsules, and only attackers get text.
const MOST_NAMED: usize = 30;

/// Which draws are on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Switches {
    /// Paths, rings, points and swings.
    pub steering: bool,
    /// The approach as text above each character.
    pub approach: bool,
    /// A jump's checks, ledges, targets, paths and text.
    pub traversal: bool,
    /// The other machines' copies of each body, and the corrections.
    pub machines: bool,
    pub crowd: crowd::CrowdDraws,
    pub stride: StrideDraws,
}

impl Default for Switches {
    fn default() -> Self {
        Self {
            steering: true,
            approach: true,
            traversal: true,
            machines: true,
            crowd: Default::default(),
            stride: Default::default(),
        }
    }
}

pub(crate) fn level_triangles(level: &Level) -> impl Iterator<Item = ([DVec3; 3], Rgba)> {
    level.triangles().iter().map(|each| (each.corners, palette::solid(&level.solids()[each.solid])))
}

/// The shapes of the last of `frames`; the others are its history. They were played with
/// `settings`, and `edited` says whose Debug Overlay Approach is on.
pub(crate) fn shapes(
    frames: &[Arc<Frame>],
    settings: &Settings,
    edited: &Settings,
    switches: Switches,
) -> Vec<Shape> {
    let mut shapes = crowd::shapes(frames, settings, switches.crowd);
    let Some(frame) = frames.last() else { return shapes };
    let alone = frame.actors.iter().enumerate().any(|(id, sample)| has_overlay(edited, id, sample));
    let crowded = is_crowded(frame);
    let jumps = traversal::jumps_at_end_of(if switches.traversal { frames } else { &[] });
    for (id, (sample, actor)) in frame.actors.iter().zip(&settings.actors).enumerate() {
        if sample.absent {
            continue;
        }
        let mut pen = Pen { shapes: &mut shapes, actor: id };
        for &(_, at) in sample.joints.iter().filter(|_| sample.posture.is_none()) {
            pen.add("joints", palette::NEUTRAL, Geometry::Point { at, radius: 4.0 });
        }
        let color = if sample.alive { palette::team(actor.settings.team) } else { palette::DEAD };
        body(
            &mut pen,
            ["body", "facing", "skeleton"],
            (sample, frame),
            settings,
            (color, switches),
        );
        if let Some(rig) = actor.rig.as_ref().filter(|_| !crowded) {
            stride::draw(&mut pen, frames, rig, switches.stride);
        }
        let mut label = actor.name.to_string();
        let overlay = has_overlay(edited, id, sample);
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
        if let Some(jump) = jumps.get(&id) {
            jump.draw(&mut pen, settings);
            label += if label == *actor.name { ": " } else { "\n" };
            label += &jump.label();
        }
        if !crowded || label != *actor.name {
            pen.text("label", palette::NEUTRAL, above(sample, actor), label);
        }
    }
    shapes
}

fn is_crowded(frame: &Frame) -> bool {
    frame.actors.iter().filter(|sample| !sample.absent).nth(MOST_NAMED).is_some()
}

fn has_overlay(settings: &Settings, id: ActorId, sample: &Sample) -> bool {
    let loadout = settings.loadout(id, &sample.style, &sample.weapon);
    let style = loadout.and_then(|(style, _)| settings.combat.styles.get(style));
    style.is_some_and(|style| style.debug_overlay_approach)
        || settings.actors.get(id).is_some_and(|actor| actor.settings.debug_overlay_approach)
}

/// A what-if at `frame`, with its whole path. Before and after the attempt it waits at its ends.
pub(crate) fn ghost(run: &Run, frame: usize, switches: Switches) -> Vec<Shape> {
    // A game's move that the settings lack has no what-if.
    if run.game.as_ref().is_some_and(|game| !game.is_what_if) {
        return Vec::new();
    }
    let layers = ["ghost_body", "ghost_facing", "ghost_skeleton", "ghost_path", "ghost_label"];
    let label = format!("what-if: {}", run.outcome().summary());
    if run.order.is_some() {
        return crowd::ghost(run, frame, label);
    }
    let mut shapes = replay(run, frame, layers, (palette::GHOST, 8.0), label, switches);
    if let Some(jump) = jump_of(run, frame).filter(|_| switches.traversal) {
        let pen = &mut Pen { shapes: &mut shapes, actor: run.attempt.actor };
        jump.draw_targets(pen, "ghost_targets", palette::GHOST);
    }
    shapes
}

/// Where the user says that `actor` should have ended.
pub(crate) fn goal(actor: ActorId, bad: &BadStretch) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let mut pen = Pen { shapes: &mut shapes, actor };
    pen.ring("goal", palette::WARP, bad.goal, bad.within);
    pen.add("goal", palette::WARP, Geometry::Point { at: bad.goal, radius: 6.0 });
    pen.text("goal_label", palette::WARP, bad.goal + DVec3::Z * 20.0, "goal".into());
    shapes
}

/// As [`ghost`], for the model's run of a game's attempt. A game reports no checks, so a jump's
/// draws are those of this run.
pub(crate) fn model_run(run: &Run, frame: usize, switches: Switches) -> Vec<Shape> {
    let layers = ["model_body", "model_facing", "model_skeleton", "model_path", "model_label"];
    let mut label =
        run.model_error.map_or("model".into(), |error| format!("model: error {}", cm(error)));
    let mut shapes = Vec::new();
    if let Some(jump) = jump_of(run, frame).filter(|_| switches.traversal) {
        jump.draw(&mut Pen { shapes: &mut shapes, actor: run.attempt.actor }, &run.model.settings);
        label += &format!(", {}", jump.label());
    }
    shapes.extend(replay(run, frame, layers, (palette::MODEL, 15.0), label, switches));
    shapes
}

fn jump_of(run: &Run, frame: usize) -> Option<traversal::Jump<'_>> {
    let played = run.frames.partition_point(|each| each.number <= frame);
    traversal::jumps_at_end_of(&run.frames[..played]).remove(&run.attempt.actor)
}

/// The path is raised by `lift` cm, so that it shows beside others along the same line.
fn replay(
    run: &Run,
    frame: usize,
    [capsule, arrow, figure, path, text]: [&'static str; 5],
    (color, lift): (Rgba, f64),
    label: String,
    switches: Switches,
) -> Vec<Shape> {
    let mut shapes = Vec::new();
    let id: ActorId = run.attempt.actor;
    let sample = run.sample(id, frame).filter(|sample| !sample.absent);
    let shown = run.frames.iter().rfind(|each| each.number <= frame).or(run.frames.first());
    let settings = &run.model.settings;
    let (Some(now), Some(actor)) = (sample.zip(shown.map(|it| &**it)), settings.actors.get(id))
    else {
        return shapes;
    };
    let mut pen = Pen { shapes: &mut shapes, actor: id };
    body(
        &mut pen,
        [capsule, arrow, figure],
        now,
        settings,
        (palette::with_alpha(color, 110), switches),
    );
    let way = run.frames.iter().filter_map(|frame| frame.actors.get(id).filter(|s| !s.absent));
    pen.line(path, color, way.map(|sample| sample.position + DVec3::Z * lift), 2.5);
    pen.text(text, color, above(now.0, actor), label);
    shapes
}

/// For a trace, the height of the lowest feet: anyone's in the last of `frames`, or `actor`'s in
/// any, so that the ground does not follow a jump.
pub(crate) fn ground(frames: &[Arc<Frame>], actor: ActorId) -> Option<f64> {
    let own = frames.iter().filter_map(|frame| frame.actors.get(actor));
    let samples = own
        .chain(frames.last()?.actors.present().map(|(_, sample)| sample))
        .filter(|sample| !sample.absent);
    samples.map(|sample| sample.position.z).reduce(f64::min)
}

fn body(
    pen: &mut Pen,
    [body, arrow, figure]: [&'static str; 3],
    (sample, frame): (&Sample, &Frame),
    settings: &Settings,
    (color, switches): (Rgba, Switches),
) {
    let actor = &settings.actors[pen.actor];
    let (radius, half_height) = (actor.settings.radius, actor.settings.half_height);
    let has_figure = switches.stride.has(StrideDraw::Bodies) && !is_crowded(frame);
    let hull = if has_figure { palette::with_alpha(color, palette::FAINT) } else { color };
    pen.add(body, hull, Geometry::Capsule { feet: sample.position, radius, half_height });
    if has_figure {
        let mesh = Sample { position: sample.position + sample.mesh_offset, ..sample.clone() };
        figure::draw(pen, (figure, color), (&mesh, frame.time), actor, settings);
    }
    let chest = sample.position + DVec3::Z * half_height * 1.3;
    // The arrow is the mesh's facing, which lags the capsule's while a snap is hidden.
    let forward = facing(sample.yaw + sample.root_offset).extend(0.0);
    let (from, to) = (chest + forward * radius, chest + forward * (radius + 45.0));
    pen.add(arrow, palette::with_alpha(color, 255), Geometry::Arrow { from, to });
}

fn above(sample: &Sample, actor: &Actor) -> DVec3 {
    sample.position + DVec3::Z * (2.0 * actor.settings.half_height + 12.0)
}
