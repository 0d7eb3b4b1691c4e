//! The 3D view's contents: the level once, and each layer of shapes whenever it changes.

use super::space::{Space, metres, vector};
use super::store::{Row, Store, color};
use super::{Result, entity};
use crate::draw::shape::{BONE_WIDTH, Geometry, Rgba, Shape};
use footwork_sim::{ActorId, Name, Settings};
use glam::{DVec3, Vec3};
use rerun::{
    Arrows3D, AsComponents, Capsules3D, FillMode, LineStrip3D, LineStrips3D, Mesh3D, Points3D,
    Radius, ViewCoordinates,
};
use std::collections::BTreeMap;
use std::mem::take;

/// Rerun hangs a label below its point, so the point is raised by this much a line, in centimetres.
pub(super) const LINE_HEIGHT: f64 = 32.0;
/// In centimetres.
const ARROW_RADIUS: f64 = 4.0;

pub(super) fn send_level(
    store: &mut Store,
    space: Space,
    triangles: impl Iterator<Item = ([DVec3; 3], Rgba)>,
) -> Result<()> {
    store.constant(entity::world(), &ViewCoordinates::RIGHT_HAND_Z_UP())?;
    let (mut positions, mut normals, mut colors) = (Vec::new(), Vec::new(), Vec::new());
    let triangles: Vec<_> = triangles.collect();
    let area = |&([a, b, c], _): &([DVec3; 3], Rgba)| (b - a).cross(c - a).z.abs();
    let widest = triangles.iter().max_by(|a, b| area(a).total_cmp(&area(b)));
    let ground = widest.map_or(0.0, |(corners, _)| corners[0].z);
    for ([a, b, c], mut rgba) in triangles {
        // Rerun draws no shadows or edges, so a top would melt into the ground unless it is paler.
        if a.z.min(b.z).min(c.z) > ground + 1.0 {
            rgba[..3].iter_mut().for_each(|channel| *channel += (255 - *channel) / 6);
        }
        // Rerun lights a mesh only if it has normals. A level's winding is arbitrary, so each
        // normal is turned to the side that Rerun's main light is on.
        let normal = Vec3::from(vector((b - a).cross(c - a))).normalize_or(Vec3::Z);
        let normal = normal * normal.dot(Vec3::new(1.0, 2.0, 3.0)).signum();
        positions.extend([a, b, c].map(|corner| space.point(corner)));
        normals.extend([normal.to_array(); 3]);
        colors.extend([color(rgba); 3]);
    }
    if positions.is_empty() {
        return Ok(());
    }
    let mesh = Mesh3D::new(positions).with_vertex_normals(normals).with_vertex_colors(colors);
    store.constant(entity::level(), &mesh)
}

/// The archetype that draws a geometry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Capsules,
    Lines,
    Arrows,
    Points,
    Labels,
}

impl Kind {
    pub(super) fn of(geometry: &Geometry) -> Self {
        match geometry {
            Geometry::Capsule { .. } | Geometry::Capsules { .. } => Self::Capsules,
            Geometry::Line { .. } | Geometry::Segments { .. } | Geometry::Figure(_) => Self::Lines,
            Geometry::Arrow { .. } => Self::Arrows,
            Geometry::Point { .. } | Geometry::Dots { .. } => Self::Points,
            Geometry::Text { .. } => Self::Labels,
        }
    }
}

#[derive(Default)]
struct Layer {
    /// What the viewer shows after the last row.
    shown: Vec<Shape>,
    /// The shapes of the frame that is being added.
    next: Vec<Shape>,
    rows: Vec<Row>,
    unsent: Columns,
    styled: bool,
}

pub(super) struct Scene {
    space: Space,
    /// The machine whose copies it holds, if not the session's own shapes.
    machine: Option<Name>,
    layers: BTreeMap<(ActorId, &'static str, Kind), Layer>,
}

impl Scene {
    pub(super) fn new(space: Space, machine: Option<Name>) -> Self {
        Self { space, machine, layers: BTreeMap::new() }
    }

    /// A layer that has ended gets a row with no instances, which makes it vanish.
    pub(super) fn add(&mut self, row: Row, shapes: Vec<Shape>) {
        for shape in shapes {
            let key = (shape.actor, shape.layer, Kind::of(&shape.geometry));
            self.layers.entry(key).or_default().next.push(shape);
        }
        for layer in self.layers.values_mut() {
            if layer.next != layer.shown {
                let instances = layer.unsent.extend(layer.next.iter(), self.space);
                layer.rows.push(Row { instances, ..row });
                std::mem::swap(&mut layer.shown, &mut layer.next);
            }
            layer.next.clear();
        }
    }

    pub(super) fn flush(&mut self, store: &mut Store, settings: &Settings) -> Result<()> {
        for (&(actor, name, kind), layer) in &mut self.layers {
            let entity = entity::layer(self.machine.as_deref(), settings.actor_name(actor), name);
            if !std::mem::replace(&mut layer.styled, true) {
                send_style(store, &entity, kind)?;
            }
            let values = take(&mut layer.unsent).into_archetype(kind);
            store.changes(entity, &take(&mut layer.rows), &*values)?;
        }
        Ok(())
    }
}

fn send_style(store: &mut Store, entity: &rerun::EntityPath, kind: Kind) -> Result<()> {
    match kind {
        Kind::Capsules => store
            .constant(entity.clone(), &Capsules3D::update_fields().with_fill_mode(FillMode::Solid)),
        Kind::Labels => {
            store.constant(entity.clone(), &Points3D::update_fields().with_show_labels(true))
        }
        Kind::Lines | Kind::Arrows | Kind::Points => Ok(()),
    }
}

/// The instances of a layer's rows, in Rerun's space. Each kind uses the columns that it needs.
#[derive(Default)]
pub(super) struct Columns {
    colors: Vec<rerun::Color>,
    radii: Vec<Radius>,
    positions: Vec<[f32; 3]>,
    vectors: Vec<[f32; 3]>,
    lengths: Vec<f32>,
    strips: Vec<LineStrip3D>,
    labels: Vec<String>,
}

impl Columns {
    /// Returns how many instances that has added.
    pub(super) fn extend<'a>(
        &mut self,
        shapes: impl Iterator<Item = &'a Shape>,
        space: Space,
    ) -> usize {
        let before = self.colors.len();
        shapes.for_each(|shape| self.push(shape, space));
        self.colors.len() - before
    }

    fn push(&mut self, shape: &Shape, space: Space) {
        let radius = match shape.geometry {
            Geometry::Capsule { feet, radius, half_height } => {
                return self.push_capsule(feet, (radius, half_height), shape.color, space);
            }
            Geometry::Capsules { ref bodies, radius, half_height } => {
                for body in bodies {
                    self.push_capsule(body.feet, (radius, half_height), body.color, space);
                }
                return;
            }
            Geometry::Segments { ref ends, width } => {
                return self.push_segments(ends, width, shape.color, space);
            }
            Geometry::Figure(ref figure) => {
                return self.push_segments(&figure.bones(), BONE_WIDTH, shape.color, space);
            }
            Geometry::Line { ref points, width } => {
                self.strips
                    .push(LineStrip3D::from_iter(points.iter().map(|&point| space.point(point))));
                Radius::new_ui_points(width / 2.0)
            }
            Geometry::Arrow { from, to } => {
                self.positions.push(space.point(from));
                self.vectors.push(vector(to - from));
                metres(ARROW_RADIUS).into()
            }
            Geometry::Point { at, radius } => {
                self.positions.push(space.point(at));
                metres(radius).into()
            }
            Geometry::Dots { ref points, width } => {
                for &at in points {
                    self.positions.push(space.point(at));
                    self.radii.push(Radius::new_ui_points(width / 2.0));
                    self.colors.push(color(shape.color));
                }
                return;
            }
            Geometry::Text { at, ref text } => {
                // Rerun lets labels overlap, so a ghost's goes above its actor's two lines.
                let below = if shape.layer == "ghost_label" { 2 } else { 0 };
                let lift = LINE_HEIGHT * (text.lines().count() + below) as f64;
                self.positions.push(space.point(at + DVec3::Z * lift));
                self.labels.push(text.clone());
                Radius::ZERO
            }
        };
        self.radii.push(radius);
        self.colors.push(color(shape.color));
    }

    fn push_segments(&mut self, ends: &[[DVec3; 2]], width: f32, rgba: Rgba, space: Space) {
        for ends in ends {
            self.strips.push(LineStrip3D::from_iter(ends.map(|end| space.point(end))));
            self.radii.push(Radius::new_ui_points(width / 2.0));
            self.colors.push(color(rgba));
        }
    }

    fn push_capsule(
        &mut self,
        feet: DVec3,
        (radius, half_height): (f64, f64),
        rgba: Rgba,
        space: Space,
    ) {
        // Rerun's capsule runs upward from the centre of its lower cap.
        self.positions.push(space.point(feet + DVec3::Z * radius));
        self.lengths.push(metres(2.0 * (half_height - radius).max(0.0)));
        self.radii.push(metres(radius).into());
        self.colors.push(color(rgba));
    }

    pub(super) fn into_archetype(self, kind: Kind) -> Box<dyn AsComponents> {
        let Self { colors, radii, positions, vectors, lengths, strips, labels } = self;
        match kind {
            Kind::Capsules => Box::new(
                Capsules3D::update_fields()
                    .with_translations(positions)
                    .with_lengths(lengths)
                    .with_radii(radii)
                    .with_colors(colors),
            ),
            Kind::Lines => {
                Box::new(LineStrips3D::new(strips).with_radii(radii).with_colors(colors))
            }
            Kind::Arrows => Box::new(
                Arrows3D::from_vectors(vectors)
                    .with_origins(positions)
                    .with_radii(radii)
                    .with_colors(colors),
            ),
            Kind::Points | Kind::Labels => {
                let points = Points3D::new(positions).with_radii(radii).with_colors(colors);
                Box::new(if kind == Kind::Labels { points.with_labels(labels) } else { points })
            }
        }
    }
}
