//! The lines of a trace. Lengths and directions are still in the engine's own axes and units.

use super::axes::{Axes, Origin};
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Deref;

/// Times this close, in seconds, are one moment.
pub(super) const SAME_TIME: f64 = 1e-6;

#[derive(Clone, Debug)]
pub(super) enum Record<'a> {
    Header(HeaderRecord),
    /// `values` is a part of a scenario, in Footwork's own units.
    Settings {
        values: Json,
        sources: BTreeMap<String, Json>,
    },
    Actor(ActorRecord),
    Geometry(GeometryRecord),
    Level(LevelRecord),
    Frame(FrameRecord<'a>),
    Event(EventRecord),
    Log(LogRecord),
    Tunables(TunablesRecord),
    State(StateRecord),
    /// The end of the game's answer to a `replay`.
    Replayed(ReplayedRecord),
    /// The game's answer to a `set`.
    Applied {
        id: Json,
        refused: Vec<String>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct HeaderRecord {
    pub version: u32,
    pub axes: Axes,
    pub origin: Origin,
    pub machine: Option<String>,
    pub build: Option<String>,
    /// The game promises a `hit` event for every hit, so that an attack without one has missed.
    pub reports_hits: bool,
    /// How many of its time units make a second, if it says.
    pub per_second: Option<f64>,
}

/// Why a line is no record.
#[derive(Debug)]
pub(super) enum Unreadable {
    /// The line is skipped.
    Line(String),
    /// Nothing after it can be placed either.
    Header(String),
    /// It is passed over.
    UnknownType(String),
}

impl Record<'_> {
    /// Turns its times into seconds.
    pub(super) fn rescale(&mut self, per_second: f64) {
        let times = match self {
            Self::Frame(frame) => [Some(&mut frame.time), frame.server_time.as_mut()],
            Self::Event(event) => [Some(&mut event.time), None],
            Self::State(state) => [Some(&mut state.time), None],
            Self::Log(log) => [log.time.as_mut(), None],
            _ => return,
        };
        times.into_iter().flatten().for_each(|time| *time /= per_second);
    }
}

/// Tells a null, which clears a value, from a field that is left out.
fn nullable<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<Option<T>>, D::Error> {
    Option::deserialize(from).map(Some)
}

/// Many engines' JSON writers know only one kind of number, and write 1 as 1.0.
pub(super) fn whole<'de, D: Deserializer<'de>>(from: D) -> Result<Option<i32>, D::Error> {
    match Option::<f64>::deserialize(from)? {
        Some(number) if number != f64::from(number as i32) => {
            Err(serde::de::Error::custom(format!("expected a whole number, found {number}")))
        }
        number => Ok(number.map(|number| number as i32)),
    }
}

/// True or false, or 1 or 0. Anything else is passed over, as an unknown field is.
fn flag<'de, D: Deserializer<'de>>(from: D) -> Result<Option<bool>, D::Error> {
    let json = Json::deserialize(from)?;
    Ok(json.as_bool().or(json.as_f64().map(|number| number != 0.0)))
}

/// A string that is borrowed from its line where it can be, even inside an option or a map.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(transparent)]
pub(super) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

/// A name, or the number of an enum. Anything else is passed over, as an unknown field is.
fn label<'de, 'a, D: Deserializer<'de>>(from: D) -> Result<Option<Text<'a>>, D::Error> {
    Ok(match Json::deserialize(from)? {
        Json::String(text) => Some(Text(text.into())),
        other => other.as_f64().map(|number| Text(number.to_string().into())),
    })
}

/// What is left out stays as it was.
#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct ActorRecord {
    pub name: String,
    pub radius: Option<f64>,
    pub half_height: Option<f64>,
    #[serde(default, deserialize_with = "whole")]
    pub team: Option<i32>,
    pub style: Option<String>,
    #[serde(default, deserialize_with = "nullable")]
    pub weapon: Option<Option<String>>,
    pub alive: Option<bool>,
    pub targetable: Option<bool>,
    #[serde(default, deserialize_with = "flag")]
    pub collides: Option<bool>,
    #[serde(default, deserialize_with = "nullable")]
    pub lock: Option<Option<String>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct GeometryRecord {
    pub boxes: Vec<BoxRecord>,
    /// Each is three corners, or nine numbers, or an object with `corners` and `traversable`.
    pub triangles: Vec<Json>,
    /// For the boxes and triangles that do not say.
    pub traversable: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct LevelRecord {
    pub name: String,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct BoxRecord {
    pub center: [f64; 3],
    pub size: [f64; 3],
    #[serde(default)]
    pub yaw: f64,
    pub traversable: Option<bool>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct FrameRecord<'a> {
    pub time: f64,
    pub server_time: Option<f64>,
    /// An actor that is not listed is not there.
    #[serde(borrow)]
    pub actors: Vec<FrameActor<'a>>,
    pub input: Option<Box<RawValue>>,
    /// Why some others of its line could not be read.
    #[serde(skip)]
    pub unread: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct FrameActor<'a> {
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    pub position: [f64; 3],
    pub yaw: Option<f64>,
    pub forward: Option<[f64; 3]>,
    pub rotation: Option<Vec<f64>>,
    pub velocity: Option<[f64; 3]>,
    #[serde(borrow)]
    pub mode: Option<Text<'a>>,
    /// In place of what `mode` suggests.
    #[serde(default, deserialize_with = "flag")]
    pub on_ground: Option<bool>,
    #[serde(default, deserialize_with = "label")]
    pub state: Option<Text<'a>>,
    pub gait: Option<Text<'a>>,
    /// The move that plays, as `dump` gives it.
    #[serde(rename = "move")]
    pub move_name: Option<Text<'a>>,
    pub montage: Option<Text<'a>>,
    pub section: Option<Text<'a>>,
    pub montage_time: Option<f64>,
    #[serde(default, deserialize_with = "nullable")]
    pub steering_target: Option<Option<Text<'a>>>,
    pub stop_distance: Option<f64>,
    pub alive: Option<bool>,
    #[serde(default)]
    pub joints: BTreeMap<Text<'a>, [f64; 3]>,
    /// What only a `dump` gives: cells by their place in [`crate::data::FIELDS`], and the lock.
    #[serde(skip)]
    pub(super) controls: Vec<(usize, crate::data::Cell)>,
    #[serde(skip)]
    pub(super) lock: Option<Text<'a>>,
    /// A list of the joints that are planted, or a flag for each by name.
    pub planted: Option<Box<Json>>,
    #[serde(default)]
    pub values: BTreeMap<Text<'a>, Option<f64>>,
}

impl FrameActor<'_> {
    /// Its yaw, in whichever form it is given, and the pitch if that has one.
    pub(super) fn facing(&self, axes: Axes) -> Option<(f64, Option<f64>)> {
        (self.yaw.map(|yaw| (axes.yaw(yaw), None)))
            .or_else(|| axes.along(self.forward?))
            .or_else(|| axes.of_rotation(self.rotation.as_ref()?))
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct EventRecord {
    pub time: f64,
    pub actor: String,
    pub event: String,
    #[serde(rename = "move")]
    pub move_name: Option<String>,
    pub target: Option<String>,
    pub interrupted: Option<bool>,
    /// Those of `jump`, `traversal` and `move_to`.
    #[serde(flatten)]
    pub fields: BTreeMap<String, Json>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct LogRecord {
    /// With none, it belongs to the next frame.
    pub time: Option<f64>,
    pub actor: Option<String>,
    pub category: Option<String>,
    pub level: Option<String>,
    pub text: String,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct TunablesRecord {
    /// Each is an object with `value`, `min`, `max`, `whole` and `source`, or only the value.
    pub values: serde_json::Map<String, Json>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct StateRecord {
    pub time: f64,
    pub data: Box<RawValue>,
}

#[derive(Clone, Debug, Deserialize)]
pub(super) struct ReplayedRecord {
    pub id: f64,
    pub error: Option<String>,
}
