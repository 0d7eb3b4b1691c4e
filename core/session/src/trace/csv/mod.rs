//! Tracks from CSV, as people save it. The file is read whole, since its rows may be in any order.

mod cells;
mod columns;
mod extras;
mod numbers;
mod options;
mod rows;
mod table;
mod units;

pub use cells::{text_cell, value_heading};
pub use options::{AngleUnit, Choice, CsvOptions, Decimal, LengthUnit, TimeUnit, Up};

use super::text::read_loosely;
use super::{ActorRecord, Axes, FrameActor, FrameRecord, HeaderRecord, Imported, Importer, Record};
use crate::limits::ACTORS;
use crate::{Error, Overlay, Result};
use columns::Role;
use extras::{Extras, control};
use rows::Row;
use std::collections::HashSet;
use std::path::Path;
use table::{Fault, Table};
use units::Units;

/// The first columns of what `dump` prints.
const DUMP: [&str; 8] = ["frame", "time", "actor", "x", "y", "z", "yaw", "vx"];

#[derive(Default)]
struct Remarks {
    /// What can be read in two ways. Reading goes on with one, but only for a preview.
    doubts: Vec<Fault>,
    warnings: Vec<Fault>,
    skipped: Vec<Fault>,
}

/// The text of a CSV file.
pub struct Csv {
    source: String,
    text: String,
}

/// A file as some options read it.
pub struct Tracks<'a> {
    source: &'a str,
    table: Table<'a>,
    /// In order of time, which is in seconds.
    rows: Vec<Row>,
    extras: Extras,
    remarks: Remarks,
    header: HeaderRecord,
    /// Centimetres per unit of each coordinate, and of a velocity; degrees per unit of yaw.
    lengths: [f64; 3],
    speed: f64,
    angle: f64,
    radius: Option<f64>,
}

/// A row in Footwork's axes and units.
#[derive(Clone, Debug, PartialEq)]
pub struct PreviewRow {
    pub line: usize,
    pub time: f64,
    pub actor: String,
    pub position: glam::DVec3,
    pub yaw: Option<f64>,
}

fn located(source: &str, (line, cause): &Fault) -> Error {
    Error::new(format!("{source}:{line}"), cause)
}

impl Csv {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { source: path.display().to_string(), text: read_loosely(path)? })
    }

    pub fn lines(&self) -> std::str::Lines<'_> {
        self.text.lines()
    }

    pub fn tracks(&self, options: &CsvOptions) -> Result<Tracks<'_>> {
        for (flag, number) in [("--fps", options.fps), ("--radius", options.radius)] {
            if let Some(number) = number.filter(|n| !(0.001..=1e5).contains(n)) {
                return Err(Error::new(format!("{flag} {number}"), "must be from 0.001 to 100000"));
            }
        }
        self.interpret(options).map_err(|fault| located(&self.source, &fault))
    }

    fn interpret(&self, options: &CsvOptions) -> std::result::Result<Tracks<'_>, Fault> {
        let mut table = Table::find(&self.text, options.columns.as_deref())?;
        let names = table.columns.iter().map(|column| &column.name);
        let is_dump =
            names.take(DUMP.len()).eq(&DUMP) && table.index(Role::Field("montage_time")).is_some();
        let (time, frame) = (table.index(Role::Time), table.index(Role::Frame));
        let clock = if options.fps.is_some() { frame.or(time) } else { time.or(frame) };
        let mut remarks = Remarks::default();
        let mut rows = rows::read(&mut table, clock, options, &mut remarks)?;
        if is_dump {
            rows.iter_mut().for_each(Row::unguard);
        }
        rows::sort(&mut rows, &table, &mut remarks);

        let mut units =
            Units { table: &table, rows: &rows, options, is_dump, remarks: &mut remarks };
        let per_second = units.per_second(clock)?;
        rows.iter_mut().for_each(|row| row.time /= per_second);
        let mut units =
            Units { table: &table, rows: &rows, options, is_dump, remarks: &mut remarks };
        let lengths = units.lengths()?;
        let (engine, speed, angle) =
            (units.engine(lengths)?, units.speed(lengths[0])?, units.angle()?);
        let header = HeaderRecord {
            version: 1,
            axes: Axes { engine, cm_per_unit: 1.0 },
            origin: options.origin.unwrap_or(engine.origin()),
            machine: None,
            reports_hits: false,
        };
        let extras = Extras::of(&table, &rows, is_dump, &mut remarks);
        let (source, radius) = (&*self.source, options.radius);
        Ok(Tracks { source, table, rows, extras, remarks, header, lengths, speed, angle, radius })
    }
}

impl Tracks<'_> {
    /// What is ambiguous, each with the flag that settles it. With any, the import is refused.
    pub fn doubts(&self) -> Vec<Error> {
        self.remarks.doubts.iter().map(|fault| located(self.source, fault)).collect()
    }

    /// The first rows in order of time. A position is the file's own point of the capsule.
    pub fn preview(&self, count: usize) -> Vec<PreviewRow> {
        let axes = self.header.axes;
        let shown = |row: &Row| {
            let seen = self.seen(row);
            let (line, time, actor) = (row.line, row.time, row.actor.clone());
            let yaw = axes.facing(&seen);
            PreviewRow { line, time, actor, position: axes.point(seen.position), yaw }
        };
        self.rows.iter().take(count).map(shown).collect()
    }

    /// Into the recording `output`, or else into memory.
    pub fn import(&self, overlays: &[Overlay], output: Option<&Path>) -> Result<Imported> {
        if let Some(all) =
            self.doubts().into_iter().rev().reduce(|rest, first| first.followed_by(rest))
        {
            return Err(all);
        }
        let mut importer = Importer::new(self.source, overlays, output)?;
        importer.add(self.table.line, Record::Header(self.header.clone()))?;
        self.remarks.skipped.iter().for_each(|(line, cause)| importer.skip(*line, cause));
        // Actors join in the order of the file, however its rows are sorted.
        let mut in_order: Vec<_> = self.rows.iter().collect();
        in_order.sort_by_key(|row| row.line);
        let mut known = HashSet::new();
        for (count, row) in (1..).zip(in_order.into_iter().filter(|row| known.insert(&row.actor))) {
            ACTORS.check(count).map_err(|cause| located(self.source, &(row.line, cause)))?;
            let skipped = importer.skipped_lines();
            importer.add(row.line, Record::Actor(self.actor(row)))?;
            if importer.skipped_lines() > skipped {
                let why = importer.take_warnings().pop().unwrap_or_default();
                return Err(Error::new(
                    "the capsule is refused",
                    why.trim_end_matches("; line skipped"),
                ));
            }
        }
        // Rows of one time make one frame.
        for row in &self.rows {
            let frame =
                FrameRecord { time: row.time, server_time: None, actors: vec![self.seen(row)] };
            importer.add(row.line, Record::Frame(frame))?;
        }
        let mut imported = importer.finish()?;
        let warnings = self.remarks.warnings.iter();
        imported.warnings.extend(warnings.map(|fault| located(self.source, fault).to_string()));
        Ok(imported)
    }

    fn number(&self, row: &Row, role: Role) -> Option<f64> {
        row.numbers[self.table.index(role)?]
    }

    fn length(&self, row: &Row, field: &'static str) -> Option<f64> {
        let index = self.table.index(Role::Field(field))?;
        let unit = self.table.columns[index].unit.as_deref().and_then(LengthUnit::from_word);
        Some(row.numbers[index]? * unit.map_or(self.lengths[0], |unit| unit.0))
    }

    fn actor(&self, row: &Row) -> ActorRecord {
        ActorRecord {
            name: row.actor.clone(),
            radius: self.radius.or(self.length(row, "radius")),
            half_height: self.length(row, "half_height"),
            team: self.number(row, Role::Field("team")).map(|team| team as i32),
            ..ActorRecord::default()
        }
    }

    fn seen<'r>(&self, row: &'r Row) -> FrameActor<'r> {
        let number = |role| self.number(row, role);
        let vector =
            |role: fn(usize) -> Role| Some([number(role(0))?, number(role(1))?, number(role(2))?]);
        let text = |field| Some(row.cells[self.table.index(Role::Field(field))?].to_string());
        let word = |field| text(field).filter(|text| !text.is_empty());
        let in_cm = |at: [f64; 3]| [0, 1, 2].map(|axis| at[axis] * self.lengths[axis]);
        let joints = self.extras.joints.iter().filter_map(|(name, columns)| {
            let [x, y, z] = columns.map(|index| row.numbers[index]);
            Some((name.clone(), in_cm([x?, y?, z?])))
        });
        let values =
            self.extras.values.iter().map(|(name, index)| (name.clone(), row.numbers[*index]));
        let controls = self.extras.controls.iter();
        let controls = controls.filter_map(|&(field, index)| Some((field, control(row, index)?)));
        FrameActor {
            controls: controls.collect(),
            lock: self.extras.lock.map(|index| row.cells[index].to_string()),
            name: row.actor.as_str().into(),
            position: in_cm(row.position),
            yaw: number(Role::Yaw).map(|yaw| yaw * self.angle),
            forward: vector(Role::Forward),
            rotation: (0..4).map(|axis| number(Role::Quaternion(axis))).collect(),
            velocity: vector(Role::Velocity).map(|velocity| velocity.map(|part| part * self.speed)),
            mode: word("mode").or((number(Role::Grounded) == Some(0.0)).then(|| "Falling".into())),
            gait: word("gait"),
            move_name: word("move"),
            montage: word("montage"),
            section: word("section"),
            montage_time: number(Role::Field("montage_time")),
            steering_target: text("steering_target").map(Some),
            stop_distance: self.length(row, "stop_distance"),
            alive: number(Role::Field("alive")).map(|alive| alive != 0.0),
            joints: joints.collect(),
            planted: None,
            values: values.collect(),
        }
    }
}
