//! The catalogue of what is observed of an actor or a unit in each frame.

use super::crowd::UnitSample;
use super::frame::Sample;
use footwork_sim::body::Gait;
use footwork_sim::{ActorId, Name, Settings};

/// One field of one [`Sample`].
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Empty,
    Number(f64),
    Flag(bool),
    Actor(ActorId),
    Text(Name),
}

impl Cell {
    /// Exact: a number reads back as the same bits.
    pub fn to_text(&self, settings: &Settings) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Number(number) => (number + 0.0).to_string(),
            Self::Flag(flag) => u8::from(*flag).to_string(),
            Self::Actor(actor) => settings.actor_name(*actor).into(),
            Self::Text(text) => text.to_string(),
        }
    }
}

/// A column of the tracks. Recordings, `dump`, `diff`, the CSV importer and the panels all go by
/// [`FIELDS`].
pub struct Field {
    pub name: &'static str,
    pub get: fn(&Sample) -> Cell,
    /// Flags and actors come back from a recording as numbers.
    pub(crate) set: fn(&mut Sample, &Cell),
    pub(crate) kind: FieldKind,
    pub(crate) in_csv: InCsv,
}

/// What a field's cells hold when they are not empty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldKind {
    Number,
    Flag,
    Actor,
    Text,
}

/// How the CSV importer finds a field's column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InCsv {
    /// By any of the spellings that the importer knows.
    Spelled,
    /// By the field's name, with or without its underscores.
    Named,
    /// By its name in what `dump` printed. In a game's file, such a column is one of the game's values.
    Dumped,
    Never,
}

trait Observed {
    fn to_cell(&self) -> Cell;
    fn from_cell(cell: &Cell) -> Option<Self>
    where
        Self: Sized;
}

macro_rules! observed {
    ($($ty:ty: |$value:ident| $to:expr, $pattern:pat => $from:expr;)*) => {$(
        impl Observed for $ty {
            fn to_cell(&self) -> Cell {
                let $value = self;
                $to
            }

            fn from_cell(cell: &Cell) -> Option<Self> {
                if let $pattern = cell { $from } else { None }
            }
        }
    )*};
}

thread_local! {
    /// Made once: every sample has a gait.
    static GAITS: Vec<Name> = Gait::CHOICES.iter().map(|choice| choice.key.into()).collect();
}

observed! {
    f64: |n| Cell::Number(*n), Cell::Number(n) => Some(*n);
    bool: |flag| Cell::Flag(*flag), Cell::Number(n) => Some(*n != 0.0);
    ActorId: |actor| Cell::Actor(*actor), Cell::Number(n) => Some(*n as ActorId);
    Name: |name| Cell::Text(name.clone()), Cell::Text(name) => Some(name.clone());
    Gait: |gait| Cell::Text(GAITS.with(|names| names[*gait as usize].clone())), Cell::Text(key) => Gait::from_key(key);
}

impl<T: Observed> Observed for Option<T> {
    fn to_cell(&self) -> Cell {
        self.as_ref().map_or(Cell::Empty, T::to_cell)
    }

    fn from_cell(cell: &Cell) -> Option<Self> {
        Some(T::from_cell(cell))
    }
}

macro_rules! fields {
    ($($name:literal => $($path:ident).+, $kind:ident, $in_csv:ident;)*) => {
        &[$(Field {
            name: $name,
            get: |sample| sample.$($path).+.to_cell(),
            set: |sample, cell| sample.$($path).+ = Observed::from_cell(cell).unwrap_or_default(),
            kind: FieldKind::$kind,
            in_csv: InCsv::$in_csv,
        }),*]
    };
}

/// So many of the first fields are the movement itself.
pub(crate) const MOVEMENT_FIELDS: usize = 4;
/// A unit has so many of the first fields too: up to its velocity over the ground.
pub(super) const SHARED_FIELDS: usize = 6;

pub const FIELDS: &[Field] = fields! {
    "x" => position.x, Number, Spelled;
    "y" => position.y, Number, Spelled;
    "z" => position.z, Number, Spelled;
    "yaw" => yaw, Number, Spelled;
    "vx" => velocity.x, Number, Spelled;
    "vy" => velocity.y, Number, Spelled;
    "vz" => velocity.z, Number, Spelled;
    "grounded" => grounded, Flag, Spelled;
    "alive" => alive, Flag, Spelled;
    "stick_x" => stick.x, Number, Dumped;
    "stick_y" => stick.y, Number, Dumped;
    "aim" => aim, Number, Dumped;
    "gait" => gait, Text, Named;
    "lock" => lock, Actor, Dumped;
    "move" => move_name, Text, Named;
    "montage_time" => montage_time, Number, Named;
    "steering_target" => steering_target, Actor, Named;
    "stop_distance" => stop_distance, Number, Named;
    "movement_input_x" => movement_input.x, Number, Dumped;
    "movement_input_y" => movement_input.y, Number, Dumped;
    "root_offset" => root_offset, Number, Dumped;
    "style" => style, Text, Dumped;
    "weapon" => weapon, Text, Dumped;
    "absent" => absent, Flag, Never;
    "mode" => mode, Text, Named;
    "montage" => montage, Text, Spelled;
    "section" => section, Text, Named;
    "state" => state, Text, Named;
    "pitch" => pitch, Number, Dumped;
    "mesh_offset_x" => mesh_offset.x, Number, Dumped;
    "mesh_offset_y" => mesh_offset.y, Number, Dumped;
    "mesh_offset_z" => mesh_offset.z, Number, Dumped;
};

type UnitField = (&'static str, fn(&UnitSample) -> Cell);

/// What only a unit has.
pub(super) const UNIT_FIELDS: [UnitField; 6] = [
    ("state", |unit| Cell::Text(unit.state.key().into())),
    ("task", |unit| unit.tag.map_or(Cell::Empty, |task| Cell::Text(task.key().into()))),
    ("status", |unit| unit.status.map_or(Cell::Empty, |status| Cell::Text(status.key().into()))),
    ("waypoint", |unit| Cell::Number(unit.waypoint() as f64)),
    ("selected", |unit| Cell::Flag(unit.selected)),
    ("loaded", |unit| Cell::Flag(unit.loaded)),
];
