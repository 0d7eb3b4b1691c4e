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
    fn of_number(number: f64) -> Self {
        if number.is_nan() { Self::Empty } else { Self::Number(number) }
    }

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
    /// Adds the samples' numbers to a column. A text or an empty cell is NaN.
    pub(crate) numbers: fn(&[&Sample], &mut Vec<f64>),
    pub(crate) texts: fn(&[&Sample]) -> TextChanges,
    /// Gives all the samples one value. Flags and actors come back from a recording as numbers.
    pub(crate) fill: fn(&mut [Sample], &Cell),
    /// Gives each its own, from a column that repeats if it is shorter.
    pub(crate) set_numbers: fn(&mut [Sample], &[f64]),
    pub kind: FieldKind,
    pub(crate) in_csv: InCsv,
}

/// The rows at which a text changes, each with its new text.
type TextChanges = Vec<(usize, Option<Name>)>;

/// What a field's cells hold when they are not empty.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldKind {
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

trait Observed: PartialEq + Sized {
    fn to_cell(&self) -> Cell;
    fn to_number(&self) -> f64;
    fn from_cell(cell: &Cell) -> Option<Self>;
}

macro_rules! observed {
    ($($ty:ty: |$value:ident| $to:expr, $number:expr, $pattern:pat => $from:expr;)*) => {$(
        impl Observed for $ty {
            fn to_cell(&self) -> Cell {
                let $value = self;
                $to
            }

            fn to_number(&self) -> f64 {
                let $value = self;
                $number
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
    f64: |n| Cell::Number(*n), *n, Cell::Number(n) => Some(*n);
    bool: |flag| Cell::Flag(*flag), f64::from(*flag), Cell::Number(n) => Some(*n != 0.0);
    ActorId: |actor| Cell::Actor(*actor), *actor as f64, Cell::Number(n) => Some(*n as ActorId);
    Name: |_name| Cell::Text(_name.clone()), f64::NAN, Cell::Text(name) => Some(name.clone());
    Gait: |_gait| Cell::Text(GAITS.with(|names| names[*_gait as usize].clone())), f64::NAN, Cell::Text(key) => Gait::from_key(key);
}

impl<T: Observed> Observed for Option<T> {
    fn to_cell(&self) -> Cell {
        self.as_ref().map_or(Cell::Empty, T::to_cell)
    }

    fn to_number(&self) -> f64 {
        self.as_ref().map_or(f64::NAN, T::to_number)
    }

    fn from_cell(cell: &Cell) -> Option<Self> {
        Some(T::from_cell(cell))
    }
}

fn texts<'a, T: Observed + 'a>(column: impl Iterator<Item = &'a T>) -> TextChanges {
    let (mut changes, mut last) = (Vec::new(), None);
    for (row, value) in column.enumerate() {
        if last.replace(value) != Some(value) {
            match value.to_cell() {
                Cell::Text(text) => changes.push((row, Some(text))),
                _ if row > 0 => changes.push((row, None)),
                _ => {}
            }
        }
    }
    changes
}

fn fill<'a, T: Observed + Clone + Default + 'a>(
    column: impl Iterator<Item = &'a mut T>,
    cell: &Cell,
) {
    let value = T::from_cell(cell).unwrap_or_default();
    column.for_each(|own| own.clone_from(&value));
}

// A whole column takes one call, so that the loop over it is compiled for its field.
macro_rules! fields {
    ($($name:literal => $($path:ident).+, $kind:ident, $in_csv:ident;)*) => {
        &[$(Field {
            name: $name,
            get: |sample| sample.$($path).+.to_cell(),
            numbers: |all, column| column.extend(all.iter().map(|it| it.$($path).+.to_number())),
            texts: |all| texts(all.iter().map(|it| &it.$($path).+)),
            fill: |all, cell| fill(all.iter_mut().map(|it| &mut it.$($path).+), cell),
            set_numbers: |all, column| {
                for (it, &number) in all.iter_mut().zip(column.iter().cycle()) {
                    it.$($path).+ = Observed::from_cell(&Cell::of_number(number)).unwrap_or_default();
                }
            },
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
