//! The level of a trace, which grows as the game sends it.

use crate::document::{Node, Table};
use crate::error::Result;
use crate::import::axes::{Axes, is_position};
use crate::import::record::GeometryRecord;
use crate::settings::read_solids;
use footwork_sim::level::{Form, Level, Solid};
use glam::DVec3;
use serde_json::Value as Json;
use std::collections::HashSet;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Geometry {
    /// What the game calls it, if it says.
    pub name: Option<String>,
    solids: Vec<Solid>,
    /// The bits of every box and triangle so far: a game sends the same ones again and again.
    known: HashSet<[u64; 9]>,
    /// None once there are more solids than it was made of.
    level: Option<Arc<Level>>,
}

impl Geometry {
    pub(super) fn level(&mut self) -> &Arc<Level> {
        self.level.get_or_insert_with(|| Arc::new(Level::new(self.solids.clone())))
    }

    pub(super) fn is_of_another(&self, level: &str) -> bool {
        self.name.as_deref().is_some_and(|own| own != level)
    }

    /// Adds the solids of a `[level]` table.
    pub(super) fn add_table(&mut self, level: &Node) -> Result<()> {
        self.solids.extend(read_solids(&Table::new(level, "level".into())?, 0.0)?);
        self.level = None;
        Ok(())
    }

    /// Adds the solids that are new.
    pub(super) fn add(
        &mut self,
        geometry: &GeometryRecord,
        axes: Axes,
    ) -> std::result::Result<(), String> {
        let triangles =
            geometry.triangles.iter().map(|json| triangle(json, geometry.traversable, axes));
        let triangles = triangles.collect::<Option<Vec<_>>>();
        let triangles =
            triangles.ok_or("a triangle must be three corners of three numbers each")?;
        let boxes = geometry.boxes.iter().map(|each| {
            let shape = [
                axes.point(each.center),
                axes.point(each.size).abs(),
                DVec3::X * axes.turn(each.yaw),
            ];
            (shape, each.traversable.unwrap_or(geometry.traversable))
        });
        if boxes
            .clone()
            .chain(triangles.iter().copied())
            .any(|(shape, _)| shape.iter().any(|v| !is_position(*v)))
        {
            return Err("a coordinate is out of range".into());
        }
        let unknown = |(shape, _): &([DVec3; 3], bool)| !self.known.contains(&bits(shape));
        let new = 12 * boxes.clone().filter(unknown).count()
            + triangles.iter().filter(|each| unknown(each)).count();
        if new > 0 {
            let old: usize = self.solids.iter().map(|solid| solid.form.triangle_count()).sum();
            crate::limits::TRIANGLES.check(old + new)?;
        }
        let count = self.solids.len();
        let mut is_new = |shape: &[DVec3; 3]| self.known.insert(bits(shape));
        for ([center, size, yaw], traversable) in boxes.filter(|(shape, _)| is_new(shape)) {
            self.solids.push(Solid { traversable, ..Solid::block(center, size, yaw.x) });
        }
        for traversable in [false, true] {
            let new =
                triangles.iter().filter(|(corners, flag)| *flag == traversable && is_new(corners));
            let vertices: Vec<DVec3> = new.flat_map(|(corners, _)| *corners).collect();
            let triangles: Vec<_> =
                (0..vertices.len() as u32 / 3).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect();
            if !triangles.is_empty() {
                self.solids.push(Solid { form: Form::Mesh { vertices, triangles }, traversable });
            }
        }
        self.level.take_if(|_| self.solids.len() > count);
        Ok(())
    }
}

fn bits(shape: &[DVec3; 3]) -> [u64; 9] {
    std::array::from_fn(|index| shape[index / 3][index % 3].to_bits())
}

fn triangle(json: &Json, traversable: bool, axes: Axes) -> Option<([DVec3; 3], bool)> {
    let traversable = json.get("traversable").and_then(Json::as_bool).unwrap_or(traversable);
    let corners =
        ["corners", "vertices", "points"].iter().find_map(|key| json.get(key)).unwrap_or(json);
    let parts = corners
        .as_array()?
        .iter()
        .flat_map(|part| part.as_array().map_or(std::slice::from_ref(part), Vec::as_slice));
    let numbers: [f64; 9] = parts.map(Json::as_f64).collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Some((
        [0, 3, 6].map(|at| axes.point([numbers[at], numbers[at + 1], numbers[at + 2]])),
        traversable,
    ))
}
