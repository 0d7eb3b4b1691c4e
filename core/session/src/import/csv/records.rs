//! Turns the rows into a trace's records, and imports them.

use super::columns::Role;
use super::rows::Row;
use super::seen::Sources;
use super::survey::FirstRow;
use super::table::Fault;
use super::{Tracks, located};
use crate::error::{Error, Result};
use crate::import::importer::Imported;
use crate::import::options::{Choice, LengthUnit};
use crate::import::record::{ActorRecord, FrameRecord, Record};
use crate::import::recorder::TraceRecorder;
use crate::limits::{ACTORS, NAMES};
use crate::settings::Overlay;
use glam::DVec3;
use std::path::Path;

/// A row in Footwork's axes and units.
#[derive(Clone, Debug, PartialEq)]
pub struct PreviewRow {
    pub line: usize,
    pub time: f64,
    pub actor: String,
    pub position: DVec3,
    pub yaw: Option<f64>,
}

enum Stopped {
    Reading(Fault),
    Importing(Error),
}

impl From<Fault> for Stopped {
    fn from(fault: Fault) -> Self {
        Self::Reading(fault)
    }
}

impl Tracks<'_> {
    /// The first rows in order of time. A position is the file's own point of the capsule.
    pub fn preview(&self, count: usize) -> Vec<PreviewRow> {
        let (axes, sources) = (self.header.axes, Sources::of(self));
        let shown = |row: &Row| {
            let seen = sources.seen("", row);
            let (line, time, actor) =
                (row.line, row.time / self.scales.per_second, row.actor.clone());
            let yaw = seen.facing(axes).map(|(yaw, _)| yaw);
            PreviewRow { line, time, actor, position: axes.point(seen.position), yaw }
        };
        self.motion.first_rows.iter().take(count).map(shown).collect()
    }

    /// Into the recording `output`, or else into memory.
    pub fn import(&self, overlays: &[Overlay], output: Option<&Path>) -> Result<Imported> {
        let source = &self.csv.source;
        if let Some(all) =
            self.doubts().into_iter().rev().reduce(|rest, first| first.followed_by(rest))
        {
            return Err(all);
        }
        let mut recorder = TraceRecorder::new(source, overlays, output)?;
        recorder.add(self.layout.table.line, Record::Header(self.header.clone()))?;
        if self.is_2d() {
            recorder.show_from_the_side();
        }
        self.add_actors(&mut recorder)?;
        self.add_frames(&mut recorder).map_err(|stopped| match stopped {
            Stopped::Reading(fault) => located(source, &fault),
            Stopped::Importing(error) => error,
        })?;
        let mut imported = recorder.finish()?;
        let warnings = self.diagnostics.warnings.iter();
        imported.warnings.extend(warnings.map(|fault| located(source, fault).to_string()));
        Ok(Imported {
            pace: self.pace(),
            columns: self.columns(),
            assumption: self.assumption(),
            ..imported
        })
    }

    /// Actors join in the order of the file, however its rows are sorted.
    fn add_actors(&self, recorder: &mut TraceRecorder) -> Result<()> {
        for (count, (name, first)) in (1..).zip(&self.row_stats.actors) {
            NAMES.check(count).map_err(|cause| located(&self.csv.source, &(first.line, cause)))?;
            let skipped = recorder.skipped_lines();
            recorder.add(first.line, Record::Actor(self.actor(name, first)))?;
            if recorder.skipped_lines() > skipped {
                let why = recorder.take_warnings().pop().unwrap_or_default();
                return Err(Error::new(
                    "the capsule is refused",
                    why.trim_end_matches("; line skipped"),
                ));
            }
        }
        Ok(())
    }

    fn add_frames(&self, recorder: &mut TraceRecorder) -> std::result::Result<(), Stopped> {
        // By actor: the time, place and line of its last row.
        let mut last = vec![None; self.row_stats.actors.len()];
        let has_namesakes = self.motion.has_namesakes(&self.layout.table);
        let sources = Sources::of(self);
        // The rows of one time make one frame. It is held with its first line.
        let mut held: Option<(usize, FrameRecord)> = None;
        let send = |recorder: &mut TraceRecorder, held: Option<(usize, FrameRecord)>| {
            let sent = held.map(|(line, frame)| recorder.add(line, Record::Frame(frame)));
            sent.unwrap_or(Ok(())).map_err(Stopped::Importing)
        };
        let mut add = |recorder: &mut TraceRecorder, row: &Row| {
            let known = self.row_stats.actors.get_full(&row.actor);
            let own = known.map(|(actor, ..)| actor).filter(|_| !has_namesakes);
            match own.map(|actor| &mut last[actor]) {
                Some(Some((time, position, line))) if *time == row.time => {
                    if *position != row.position {
                        let cause =
                            format!("line {line} has placed `{}` at this time already", row.actor);
                        recorder.skip(row.line, &cause);
                    }
                    return Ok::<_, Stopped>(());
                }
                Some(own) => *own = Some((row.time, row.position, row.line)),
                None => {}
            }
            let time = row.time / self.scales.per_second;
            let is_over = |(_, frame): &mut (usize, FrameRecord)| {
                frame.time != time || frame.actors.len() > ACTORS.most
            };
            // A frame most likely has as many actors as the one before.
            let room = held.as_ref().map_or(1, |(_, frame)| frame.actors.len());
            send(recorder, held.take_if(is_over))?;
            let (_, frame) = held.get_or_insert_with(|| {
                let actors = Vec::with_capacity(room);
                (row.line, FrameRecord { time, actors, ..FrameRecord::default() })
            });
            frame.actors.push(sources.seen(known.map_or("", |(_, name, _)| name), row));
            Ok(())
        };
        if self.sorted.is_none() || self.row_stats.skipped > 0 {
            self.layout.for_each_row(self.csv.path(), |read| match read {
                Ok(row) if self.sorted.is_none() => add(recorder, row),
                Ok(_) => Ok(()),
                Err((row, cause)) => {
                    recorder.skip(row.line, &cause);
                    Ok(())
                }
            })?;
        }
        if let Some(sorted) = &self.sorted {
            sorted.for_each_row(&self.layout, |row| add(recorder, row))?;
        }
        send(recorder, held)
    }

    /// The centimetres in one unit of a field's column, if there is one.
    pub(super) fn unit_of(&self, field: &'static str) -> Option<f64> {
        let column = &self.layout.table.columns[self.layout.table.index(Role::Field(field))?];
        let unit = column.unit.as_deref().and_then(LengthUnit::from_word);
        Some(unit.map_or(self.scales.lengths.x, |unit| unit.0))
    }

    fn length(&self, field: &'static str, number: Option<f64>) -> Option<f64> {
        Some(number? * self.unit_of(field)?)
    }

    fn actor(&self, name: &str, first: &FirstRow) -> ActorRecord {
        ActorRecord {
            name: name.into(),
            radius: self.radius.or(self.length("radius", first.radius)),
            half_height: self.length("half_height", first.half_height),
            team: first.team.as_ref().map(|team| self.teams[team]),
            ..ActorRecord::default()
        }
    }
}
