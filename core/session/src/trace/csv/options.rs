//! What the user says of a CSV file, where the file itself does not.

use crate::trace::{Engine, Origin};

/// One of a few values, each named by a word.
pub trait Choice: Copy + PartialEq + 'static {
    const CHOICES: &[(&str, Self)];

    fn word(self) -> &'static str {
        Self::CHOICES.iter().find(|(_, each)| *each == self).map_or("", |(word, _)| word)
    }

    fn from_word(word: &str) -> Option<Self> {
        Self::CHOICES.iter().find(|(own, _)| own.eq_ignore_ascii_case(word)).map(|&(_, each)| each)
    }
}

/// Centimetres in one unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LengthUnit(pub(super) f64);

/// Units in one second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeUnit(pub(super) f64);

/// Degrees in one unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AngleUnit(pub(super) f64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Up {
    Y,
    Z,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    Point,
    Comma,
}

macro_rules! choices {
    ($($ty:ty: $($word:literal => $value:expr),*;)*) => {$(
        impl Choice for $ty {
            const CHOICES: &[(&str, Self)] = &[$(($word, $value)),*];
        }
    )*};
}

choices! {
    LengthUnit: "cm" => Self(1.0), "m" => Self(100.0), "in" => Self(2.54), "mm" => Self(0.1), "ft" => Self(30.48);
    TimeUnit: "s" => Self(1.0), "ms" => Self(1e3), "us" => Self(1e6), "ns" => Self(1e9);
    AngleUnit: "deg" => Self(1.0), "rad" => Self(180.0 / std::f64::consts::PI);
    Up: "y" => Self::Y, "z" => Self::Z;
    Decimal: "point" => Self::Point, "comma" => Self::Comma;
    Origin: "feet" => Self::Feet, "center" => Self::Center;
    Engine: "footwork" => Self::Footwork, "unreal" => Self::Unreal, "unity" => Self::Unity, "godot" => Self::Godot, "bevy" => Self::Bevy;
}

/// Each field is the flag of its name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CsvOptions {
    pub engine: Option<Engine>,
    pub units: Option<LengthUnit>,
    pub up: Option<Up>,
    pub origin: Option<Origin>,
    pub fps: Option<f64>,
    pub time_unit: Option<TimeUnit>,
    pub angles: Option<AngleUnit>,
    pub decimal: Option<Decimal>,
    /// Names in order, between commas; `_` skips a column.
    pub columns: Option<String>,
    /// `COLUMN=VALUE`: the rows to keep.
    pub only: Option<String>,
    /// Of every actor, in centimetres.
    pub radius: Option<f64>,
}
