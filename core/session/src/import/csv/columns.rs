//! What a column's name says: its role and its unit.

use super::numbers::parts;
use super::row_cells::Cells;
use crate::data::{FIELDS, InCsv};
use crate::import::options::{AngleUnit, Choice, Decimal, LengthUnit, TimeUnit};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Time,
    Frame,
    Actor,
    /// Each with the index of its axis.
    Position(usize),
    Velocity(usize),
    Forward(usize),
    Quaternion(usize),
    /// The angle about an axis.
    Euler(usize),
    /// A whole vector in one cell, by its place in [`VECTORS`].
    Vector(usize),
    Yaw,
    Grounded,
    Airborne,
    Dead,
    /// A field of a trace, by its name there.
    Field(&'static str),
}

/// In lower case without separators. Where two columns claim a role, the earlier spelling wins.
const SPELLINGS: [(Role, &str); 9] = [
    (Role::Time, "time gametime worldtime simtime t timestamp elapsed elapsedtime ts"),
    (
        Role::Frame,
        "frame framenumber frameindex frameid frameno framenum framecount tick tic gametic ticks tickcount step fr",
    ),
    (
        Role::Actor,
        "actor actorname actorid entity entityname entityid character pawn agent agentid player \
         playername playerid name object objectname objectid person personid persid pedid trackid id",
    ),
    (Role::Yaw, "yaw heading facing rotationyaw rotyaw yawangle angle facingdirection facingright"),
    (Role::Grounded, "grounded isgrounded onground isonground onfloor isonfloor"),
    (Role::Airborne, "airborne isairborne inair isinair isfalling"),
    (Role::Dead, "dead isdead"),
    (Role::Field("alive"), "alive isalive"),
    (Role::Field("montage"), "montage anim animation animname animationname clip sequence"),
];
type AxisRole = fn(usize) -> Role;
/// What may stand before or after the letter of an axis.
const VECTORS: [(AxisRole, &str); 4] = [
    (
        Role::Position,
        " pos position location loc p world worldpos worldposition worldlocation actorlocation transformposition translation coord coordinate",
    ),
    (Role::Velocity, "v vel velocity"),
    (Role::Forward, "forward fwd"),
    (Role::Quaternion, "q quat quaternion rot rotation orientation euler eulerangles"),
];
/// What is read once for an actor, and not for each frame.
const ACTOR_FIELDS: [&str; 3] = ["team", "radius", "half_height"];
/// Each unit's own word, and then its other spellings.
const UNITS: [&str; 11] = [
    "cm centimeters centimetres uu",
    "mm millimeters millimetres",
    "m meters metres meter metre",
    "in inch inches",
    "ft feet",
    "s sec secs seconds",
    "ms msec millis milliseconds",
    "us µs μs micros microseconds",
    "ns nanos nanoseconds",
    "deg degrees °",
    "rad radians",
];

#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    /// As written; empty for a column to skip.
    pub name: String,
    pub role: Option<Role>,
    /// A unit's own word, or what was written if that is no known unit.
    pub unit: Option<String>,
    /// Of its spelling among those of its role.
    pub rank: usize,
    /// For a part of a vector that stands in one cell: that cell's column, and which part.
    pub part_of: Option<(usize, usize)>,
}

impl Column {
    pub(super) fn named(name: &str) -> Self {
        let name = name.trim();
        let lower = name.to_lowercase();
        let plain = Self { name: if name == "_" { "" } else { name }.into(), ..Self::default() };
        let with = |(role, rank), unit| Self { role: Some(role), unit, rank, ..plain.clone() };
        if let Some(found) = role_of(&lower) {
            return with(found, lower.contains('°').then(|| "deg".into()));
        }
        if let Some((stem, unit)) = lower.split_once(['(', '[', '/'])
            && let Some(found) = role_of(stem)
        {
            return with(found, Some(unit_word(unit).unwrap_or(bare(unit)).into()));
        }
        let suffixed = UNITS.iter().flat_map(|unit| unit.split(' ')).find_map(|spelling| {
            let unit = unit_word(spelling)?;
            // A bare `seconds` or `ms` is a time.
            let stem = lower.strip_suffix(spelling)?;
            let stem = if stem.is_empty() && spelling.len() > 1 { "ts" } else { stem };
            let found = role_of(stem).or_else(|| role_of(stem.strip_suffix(" in ")?))?;
            measures(found.0, unit).then(|| with(found, Some(unit.into())))
        });
        suffixed.unwrap_or(plain)
    }
}

fn bare(unit: &str) -> &str {
    unit.trim_matches([' ', '(', ')', '[', ']'])
}

/// A speed's unit counts as its length.
pub(super) fn unit_word(written: &str) -> Option<&'static str> {
    let written = bare(written).trim_end_matches("/s");
    let unit = UNITS.iter().find(|unit| unit.split(' ').any(|spelling| spelling == written))?;
    unit.split(' ').next()
}

fn measures(role: Role, unit: &str) -> bool {
    match role {
        Role::Time => TimeUnit::from_word(unit).is_some(),
        Role::Position(_) | Role::Velocity(_) => LengthUnit::from_word(unit).is_some(),
        Role::Yaw | Role::Quaternion(_) => AngleUnit::from_word(unit).is_some(),
        _ => false,
    }
}

fn role_of(name: &str) -> Option<(Role, usize)> {
    let key: String = name.chars().filter(|c| c.is_alphanumeric()).collect();
    let rank = |spellings: &str, key: &str| spellings.split(' ').position(|each| each == key);
    let plain = SPELLINGS.iter().find_map(|&(role, words)| Some((role, rank(words, &key)?)));
    let field = || {
        let named =
            FIELDS.iter().filter(|field| field.in_csv == InCsv::Named).map(|field| field.name);
        named.chain(ACTOR_FIELDS).find(|name| name.replace('_', "") == key)
    };
    let vector = || {
        ['x', 'y', 'z', 'w'].into_iter().enumerate().find_map(|(axis, letter)| {
            let stem = key.strip_suffix(letter).or(key.strip_prefix(letter))?;
            let found =
                VECTORS.iter().find_map(|(role, words)| Some((role(axis), rank(words, stem)?)));
            found.filter(|(role, _)| axis < 3 || *role == Role::Quaternion(3))
        })
    };
    let whole = || {
        let mut all = VECTORS.iter().enumerate().filter(|_| key.len() > 2);
        all.find_map(|(index, (_, words))| Some((Role::Vector(index), rank(words, &key)?)))
    };
    plain.or_else(|| Some((Role::Field(field()?), 0))).or_else(vector).or_else(whole)
}

/// Whether the columns place an actor on the ground.
pub(super) fn has_position(columns: &[Column]) -> bool {
    let has = |axis| columns.iter().any(|column| column.role == Some(Role::Position(axis)));
    has(0) && (has(1) || has(2))
        || columns.len() > 1 && columns.iter().any(|column| column.role == Some(Role::Vector(0)))
}

/// Adds a column for each part of a vector that stands in one cell of `row`.
pub(super) fn open_vectors(columns: &mut Vec<Column>, row: &Cells) {
    for index in 0..columns.len() {
        let Some(Role::Vector(vector)) = columns[index].role else { continue };
        let (whole, cell) = (columns[index].clone(), row.get(index).unwrap_or_default());
        let count =
            parts(cell, Decimal::Point).count().min(parts(cell, Decimal::Comma).count().max(3));
        let count = if cell.contains('.') { parts(cell, Decimal::Point).count() } else { count };
        let role = VECTORS[vector].0;
        let is_rotation = role(0) == Role::Quaternion(0);
        if !(2..=3 + usize::from(is_rotation)).contains(&count) {
            // A lone `rotation` is a 2D game's angle, or something else: it stays a value.
            columns[index].role = None;
            continue;
        }
        // Unreal prints a rotator as pitch, yaw and roll.
        let is_rotator = is_rotation && cell.trim_start_matches('(').starts_with('P');
        columns[index] = Column::default();
        columns.extend(["x", "y", "z", "w"].iter().take(count).enumerate().map(
            |(part, letter)| Column {
                name: format!(
                    "{}.{}",
                    whole.name,
                    if is_rotator { ["pitch", "yaw", "roll", ""][part] } else { letter }
                ),
                role: if is_rotator { (part == 1).then_some(Role::Yaw) } else { Some(role(part)) },
                part_of: Some((index, part)),
                ..whole.clone()
            },
        ));
    }
}

/// Leaves each role to one column. An error is a name that two columns have an equal claim to.
pub(super) fn settle_roles(columns: &mut [Column]) -> Result<(), String> {
    // Without a w, `rot_x`, `rot_y` and `rot_z` are angles.
    if !columns.iter().any(|column| column.role == Some(Role::Quaternion(3))) {
        for column in columns.iter_mut().filter(|column| !column.name.starts_with(['q', 'Q'])) {
            if let Some(Role::Quaternion(axis)) = column.role {
                column.role = Some(Role::Euler(axis));
            }
        }
    }
    let claims: Vec<_> = columns.iter().map(|column| (column.role, column.rank)).collect();
    let has = |role| claims.iter().any(|(claimed, _)| *claimed == Some(role));
    for column in columns.iter_mut() {
        let Some(role) = column.role else { continue };
        let rivals = || claims.iter().filter(|(claimed, _)| *claimed == Some(role));
        let whole = match role {
            Role::Quaternion(_) => (0..4).all(|axis| has(Role::Quaternion(axis))),
            Role::Velocity(_) => (0..3).all(|axis| has(Role::Velocity(axis))),
            Role::Forward(_) => (0..3).all(|axis| has(Role::Forward(axis))),
            _ => true,
        };
        if !whole || rivals().any(|&(_, rank)| rank < column.rank) {
            column.role = None;
        } else if rivals().filter(|&&(_, rank)| rank == column.rank).count() > 1 {
            return Err(column.name.clone());
        }
    }
    Ok(())
}
