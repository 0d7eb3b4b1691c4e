//! Reads the `[level]` table.

use crate::document::{Content, Table};
use crate::mesh::{self, Parts, Up};
use crate::{Error, Result};
use footwork_sim::Model;
use footwork_sim::level::{Level, Solid};
use footwork_sim::setting::{Choice, Range};
use glam::DVec3;

const DEFAULT_FLOOR: f64 = 6000.0;

const UNITS: &[Choice] = &[
    Choice { key: "m", label: "metres" },
    Choice { key: "cm", label: "centimetres" },
    Choice { key: "in", label: "inches" },
];
const AXES: &[Choice] = &[Choice { key: "y", label: "Y up" }, Choice { key: "z", label: "Z up" }];

pub(super) fn read(top: &Table) -> Result<Level> {
    let Some(table) = top.table("level")? else {
        return Ok(Level::new(vec![Solid::floor(DEFAULT_FLOOR)]));
    };
    read_solids(&table, DEFAULT_FLOOR).map(Level::new)
}

/// `default_floor` is the floor's side where the table gives neither that nor a mesh.
pub(crate) fn read_solids(table: &Table, default_floor: f64) -> Result<Vec<Solid>> {
    table.allow_only(&["floor", "mesh", "units", "up", "traversable", "box"])?;
    let mut solids = read_mesh(table)?;
    let floor = table.number("floor", Range::of("cm", 0.0, 1e8))?;
    let floor = floor.unwrap_or(if table.has("mesh") { 0.0 } else { default_floor });
    if floor > 0.0 {
        solids.push(Solid::floor(floor));
    }
    for table in table.list("box")? {
        solids.push(read_box(&table)?);
    }
    let triangles = solids.iter().map(|solid| solid.form.triangle_count()).sum();
    crate::limits::TRIANGLES
        .check(triangles)
        .map_err(|cause| table.node.refuse(&table.at, cause))?;
    Ok(solids)
}

fn read_mesh(table: &Table) -> Result<Vec<Solid>> {
    let (Some(name), Some(node)) = (table.text("mesh")?, table.node.get("mesh")) else {
        return match ["units", "up", "traversable"].into_iter().find(|key| table.has(key)) {
            Some(key) => Err(table.refuse(key, "applies to a mesh, and the level has none")),
            None => Ok(Vec::new()),
        };
    };
    let (cm_per_unit, up) = (units(table)?.unwrap_or(100.0), up(table)?.unwrap_or(Up::Y));
    let path = node.place.path(&name);
    let parts = mesh::load(&path, cm_per_unit, up)
        .map_err(|cause| table.refuse("mesh", format!("{}: {cause}", path.display())))?;
    mark_traversable(table, parts)
}

fn mark_traversable(table: &Table, parts: Parts) -> Result<Vec<Solid>> {
    const KEY: &str = "traversable";
    let malformed = || table.refuse(KEY, "expected true, false or a list of names");
    let items = match table.node.get(KEY).map(|node| &node.content) {
        None => return Ok(parts.solids(|_| false)),
        Some(&Content::Flag(all)) => return Ok(parts.solids(|_| all)),
        Some(Content::List(items)) => items,
        Some(_) => return Err(malformed()),
    };
    let mut patterns = Vec::new();
    for item in items {
        let Content::Text(pattern) = &item.content else { return Err(malformed()) };
        if !parts.names().any(|name| mesh::matches(pattern, name)) {
            return Err(table.undefined(
                KEY,
                ("part or material of the mesh", pattern),
                parts.names(),
            ));
        }
        patterns.push(pattern);
    }
    Ok(parts.solids(|names| {
        names.iter().any(|name| patterns.iter().any(|pattern| mesh::matches(pattern, name)))
    }))
}

/// The middle of the largest triangle on which the first actor can stand; of equals, the highest.
pub(super) fn open_ground(model: &Model) -> Option<DVec3> {
    let capsule = model.settings.actors.first()?.capsule();
    let mut places: Vec<_> = model
        .level
        .triangles()
        .iter()
        .map(|triangle| {
            let [a, b, c] = triangle.corners;
            ((b - a).cross(c - a).z.abs(), (a + b + c) / 3.0)
        })
        .collect();
    places.sort_by(|a, b| b.0.total_cmp(&a.0).then(b.1.z.total_cmp(&a.1.z)));
    let mut standing = places.into_iter().filter_map(|(_, middle)| model.footing(0, middle));
    standing.find(|&feet| model.level.penetration(capsule, feet) < 1.0)
}

/// Centimetres to one unit of a file.
pub(super) fn units(table: &Table) -> Result<Option<f64>> {
    if let Some(Content::Number(_)) = table.node.get("units").map(|units| &units.content) {
        return table.number("units", Range::of("cm", 1e-6, 1e6));
    }
    Ok(table.choice("units", UNITS)?.map(|name| match &*name {
        "cm" => 1.0,
        "in" => 2.54,
        _ => 100.0,
    }))
}

pub(super) fn up(table: &Table) -> Result<Option<Up>> {
    Ok(table.choice("up", AXES)?.map(|axis| if axis == "z" { Up::Z } else { Up::Y }))
}

fn read_box(table: &Table) -> Result<Solid> {
    table.allow_only(&["center", "size", "yaw", "traversable"])?;
    table.require(&["center", "size"])?;
    let size = table.vector("size", Range::of("cm", 0.0, 1e8))?.unwrap_or_default();
    if size.min_element() == 0.0 {
        return Err(table.refuse("size", "every side must be more than 0"));
    }
    let center = table.vector("center", Range::POSITION)?.unwrap_or(DVec3::ZERO);
    let block = Solid::block(center, size, table.number("yaw", Range::YAW)?.unwrap_or(0.0));
    Ok(Solid { traversable: table.flag("traversable")?.unwrap_or(false), ..block })
}

/// The built-in courtyard.
pub(super) fn arena() -> Result<Level> {
    let text = footwork_assets::ARENA;
    mesh::from_obj(text).map(Level::new).map_err(|cause| Error::new("arena.obj", cause))
}

/// A warning for each actor that starts inside the level's surfaces or with no ground under it.
pub(super) fn misplaced(top: &Table, model: &Model) -> Result<Vec<String>> {
    let (tables, world) = (top.named("actor")?, model.start());
    let placed = tables.iter().zip(&model.settings.actors).zip(&world.actors);
    let warnings = placed.filter_map(|(((_, table), actor), state)| {
        let depth = model.level.penetration(actor.capsule(), state.body.position);
        let cause = if depth > 1.0 {
            format!("the capsule starts {depth:.0} cm inside the level's geometry")
        } else if state.body.floor.is_none() {
            "there is no ground within a step of it, so the body starts by falling".into()
        } else {
            return None;
        };
        Some(table.refuse("position", cause).to_string())
    });
    Ok(warnings.collect())
}
