//! One line of JSON to a [`Record`].

use crate::data::Engine;
use crate::import::axes::Origin;
use crate::import::lines::{Line, MAX_LINE_BYTES};
use crate::import::options::{Choice, TimeUnit};
use crate::import::record::{HeaderRecord, Record, Unreadable};
use serde::Deserialize;
use serde_json::Value as Json;
use std::borrow::Cow;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct Typed<'a> {
    #[serde(rename = "type", borrow)]
    kind: Cow<'a, str>,
}

#[derive(Deserialize)]
struct Header {
    #[serde(default, deserialize_with = "crate::import::record::whole")]
    version: Option<i32>,
    engine: Option<String>,
    origin: Option<String>,
    machine: Option<String>,
    /// A name or a number.
    build: Option<Json>,
    time_unit: Option<String>,
    #[serde(default)]
    reports_hits: bool,
}

#[derive(Deserialize)]
struct Settings {
    values: Json,
    #[serde(default)]
    sources: BTreeMap<String, Json>,
}

#[derive(Deserialize)]
struct Applied {
    id: Json,
    #[serde(default)]
    refused: Vec<String>,
}

fn read<'a, T: Deserialize<'a>>(line: &'a str) -> Result<T, Unreadable> {
    serde_json::from_str(line).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        let kind = if error.is_data() { "" } else { "not valid JSON: " };
        Unreadable::Line(format!("{kind}{cause}, at column {}", error.column()))
    })
}

impl<'a> Record<'a> {
    /// None for an empty line.
    pub(super) fn of_line(line: &Line<'a>) -> Result<Option<Self>, Unreadable> {
        let text = match *line {
            Line::Whole(bytes) => {
                std::str::from_utf8(bytes).map_err(|_| "it is not UTF-8".to_string())
            }
            Line::TooLong => {
                Err(format!("it is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20))
            }
            Line::End => Ok(""),
        };
        let text = text.map_err(Unreadable::Line)?.trim_start_matches(['\u{feff}', ' ', '\t']);
        if text.is_empty() {
            return Ok(None);
        }
        Self::parse(text)
            .or_else(|fault| super::lenient::frame(text).map(Self::Frame).ok_or(fault))
            .map(Some)
    }

    fn parse(line: &'a str) -> Result<Self, Unreadable> {
        // Nearly every line is a frame that starts like this, and is then read in one pass.
        if line.starts_with(r#"{"type":"frame","#) || line.starts_with(r#"{"type": "frame","#) {
            return Ok(Self::Frame(read(line)?));
        }
        Ok(match &*read::<Typed>(line)?.kind.trim().to_lowercase() {
            "header" => Self::Header(header(line)?),
            "settings" => {
                read(line).map(|Settings { values, sources }| Self::Settings { values, sources })?
            }
            "actor" => Self::Actor(read(line)?),
            "geometry" => Self::Geometry(read(line)?),
            "level" => Self::Level(read(line)?),
            "frame" => Self::Frame(read(line)?),
            "event" => Self::Event(read(line)?),
            "log" => Self::Log(read(line)?),
            "tunables" => Self::Tunables(read(line)?),
            "state" => Self::State(read(line)?),
            "replayed" => Self::Replayed(read(line)?),
            "applied" => read(line).map(|Applied { id, refused }| Self::Applied { id, refused })?,
            other => return Err(Unreadable::UnknownType(other.into())),
        })
    }
}

fn header(line: &str) -> Result<HeaderRecord, Unreadable> {
    let Header { version, engine, origin, machine, build, time_unit, reports_hits } =
        match read(line) {
            Ok(header) => header,
            Err(Unreadable::Line(cause)) => return Err(Unreadable::Header(cause)),
            Err(other) => return Err(other),
        };
    let engines = Vec::from_iter(Engine::CHOICES.iter().map(|&(word, _)| word)).join(", ");
    let engine = match engine {
        Some(key) => {
            Engine::from_word(&key).ok_or(format!("`engine` is `{key}`; expected one of {engines}"))
        }
        None => {
            Err(format!("`engine` is missing; it sets the axes and units, and is one of {engines}"))
        }
    };
    let engine = engine.map_err(Unreadable::Header)?;
    let origin = match origin.map(|word| word.to_lowercase()).as_deref() {
        None => engine.origin(),
        Some("feet") => Origin::Feet,
        Some("center" | "centre") => Origin::Center,
        Some(other) => {
            return Err(Unreadable::Header(format!(
                "`origin` is `{other}`; expected feet or center"
            )));
        }
    };
    let time_unit = time_unit.map(|word| {
        TimeUnit::from_word(&word.to_lowercase()).ok_or_else(|| {
            Unreadable::Header(format!("`time_unit` is `{word}`; expected s, ms, us or ns"))
        })
    });
    Ok(HeaderRecord {
        version: version.map_or(1, i32::unsigned_abs),
        axes: engine.axes(),
        origin,
        machine: machine.filter(|name| !name.is_empty()),
        build: build.map(|it| it.as_str().map_or_else(|| it.to_string(), String::from)),
        reports_hits,
        per_second: time_unit.transpose()?.map(|unit| unit.0),
    })
}
