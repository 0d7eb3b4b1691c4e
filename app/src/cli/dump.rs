//! `dump`: the tracks as CSV or Parquet.

use super::cast::Cast;
use super::parquet::ParquetFlags;
use super::{Failure, Force, Machine, Outcome, Shown, Status};
use crate::files::parquet::ColumnType;
use clap::Args;
use footwork_session::trace::TraceInfo;
use footwork_session::trace::csv::{text_cell, value_heading};
use footwork_session::{Cell, Error, FIELDS, Field, FieldKind, Sample, Session};
use footwork_sim::Name;
use footwork_sim::stride::Rig;
use serde_json::Value as Json;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::RangeInclusive;

/// Prints the tracks as CSV: frame,time,actor,x,y,z,yaw and further columns
#[derive(Args)]
#[command(after_help = "Example:\n  footwork dump duel.mcap --actor hero --from 6 --to 27")]
pub(super) struct Dump {
    #[command(flatten)]
    session: Shown,
    /// Only this actor, unit (red.0) or group of units; may repeat
    #[arg(long, value_name = "NAME")]
    actor: Vec<String>,
    /// The first frame
    #[arg(long, value_name = "N")]
    from: Option<usize>,
    /// The last frame, which is included
    #[arg(long, value_name = "N")]
    to: Option<usize>,
    /// Adds these joints' world positions, as A.x,A.y,A.z,…
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    joints: Vec<String>,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    table: ParquetFlags,
    #[command(flatten)]
    force: Force,
}

impl From<csv::Error> for Failure {
    fn from(error: csv::Error) -> Self {
        match error.into_kind() {
            csv::ErrorKind::Io(error) => Self::Output(error),
            other => Self::Output(io::Error::other(format!("{other:?}"))),
        }
    }
}

fn named<T: Copy>(list: &[(Name, T)], name: &str) -> Option<T> {
    list.iter().find(|(own, _)| **own == *name).map(|&(_, value)| value)
}

/// An actor in a frame.
struct Row<'a> {
    frame: usize,
    time: f64,
    actor: &'a str,
    /// Its fields, its joints' coordinates and the game's own values.
    cells: &'a mut dyn Iterator<Item = Cell>,
}

fn fields() -> impl Iterator<Item = &'static Field> {
    FIELDS.iter().filter(|field| field.name != "absent")
}

impl Dump {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        self.table.protect(&self.session.path, &self.session.overrides, &self.force)?;
        let session = self.machine.view(self.session.open()?)?;
        let (settings, trace) = (session.settings(), session.trace().unwrap_or_default());
        let (cast, range) = (Cast::named(&session, &self.actor)?, self.range(&session)?);
        self.check_joints(&session, &trace)?;
        let joints = self
            .joints
            .iter()
            .flat_map(|joint| ["x", "y", "z"].map(|axis| format!("{joint}.{axis}")));
        let further = joints.clone().map(|name| format!("joint_{name}"));
        let further =
            Vec::from_iter(further.chain(trace.values.iter().map(|name| format!("value_{name}"))));
        if let Some(mut table) = self.table.create(table_columns(&further))? {
            let origin = self.table.origin(&self.session.path, &session);
            self.each_row(&session, &cast, range, |Row { frame, time, actor, cells }| {
                let cells = cells.map(|cell| match cell {
                    Cell::Empty => Json::Null,
                    Cell::Number(number) => number.into(),
                    Cell::Flag(flag) => flag.into(),
                    Cell::Actor(_) | Cell::Text(_) => cell.to_text(&settings).into(),
                });
                let first = origin.cells(frame).into_iter().chain([
                    frame.into(),
                    time.into(),
                    actor.into(),
                ]);
                Ok(table.push(first.chain(cells))?)
            })?;
            table.finish()?;
            return Ok(Status::Fine);
        }
        let own = Vec::from_iter(
            ["frame", "time", "actor"].into_iter().chain(fields().map(|it| it.name)),
        );
        let joints = joints.map(|name| text_cell(&name).into_owned());
        let values = trace.values.iter().map(|name| value_heading(name, &own));
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(own.iter().map(|&name| name.into()).chain(joints).chain(values))?;
        self.each_row(&session, &cast, range, |Row { frame, time, actor, cells }| {
            let cells = cells.map(|cell| match cell {
                Cell::Actor(_) | Cell::Text(_) => text_cell(&cell.to_text(&settings)).into(),
                _ => cell.to_text(&settings),
            });
            let first = [frame.to_string(), time.to_string(), text_cell(actor).into()];
            Ok(csv.write_record(first.into_iter().chain(cells))?)
        })?;
        csv.flush()?;
        Ok(Status::Fine)
    }

    fn each_row(
        &self,
        session: &Session,
        cast: &Cast,
        range: RangeInclusive<usize>,
        mut write: impl FnMut(Row) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (settings, trace) = (session.settings(), session.trace().unwrap_or_default());
        let actors = cast.actors(&settings);
        for frame in session.frames(range) {
            let frame = frame?;
            // Sums of `dt` carry noise far below a nanosecond.
            let time = (frame.time * 1e9).round() / 1e9;
            let samples = actors.iter().filter_map(|&id| Some((id, frame.actors.get(id)?)));
            let samples = samples.map(|(id, sample)| {
                (
                    settings.actor_name(id).into(),
                    self.with_joints(sample, settings.actors[id].rig.as_deref()),
                )
            });
            let units = frame
                .crowd
                .roster
                .iter()
                .zip(&frame.crowd.units)
                .filter(|&(&member, _)| cast.has_unit(&settings, member))
                .map(|(&member, unit)| (settings.unit_name(member), Cow::Owned(unit.to_sample())));
            for (name, sample) in samples.chain(units).filter(|(_, sample)| !sample.absent) {
                let joints = self.joints.iter().map(|name| named(&sample.joints, name));
                let joints = joints.flat_map(|at| [0, 1, 2].map(|axis| Some(at?[axis])));
                let values = trace.values.iter().map(|name| named(&sample.values, name));
                let numbers = joints.chain(values).map(|n| n.map_or(Cell::Empty, Cell::Number));
                let cells = &mut fields().map(|field| (field.get)(&sample)).chain(numbers);
                write(Row { frame: frame.number, time, actor: &name, cells })?;
            }
        }
        Ok(())
    }

    /// Adds the skeleton's joints, after the landmarks, so that a landmark keeps its name.
    fn with_joints<'a>(&self, sample: &'a Sample, rig: Option<&Rig>) -> Cow<'a, Sample> {
        let mut full = Cow::Borrowed(sample);
        if let (Some(rig), Some(posture), false) = (rig, &sample.posture, self.joints.is_empty()) {
            let joints = rig.skeleton.joints.iter().zip(rig.pose(posture));
            full.to_mut()
                .joints
                .extend(joints.map(|(joint, at)| (joint.name.clone(), at.translation)));
        }
        full
    }

    fn check_joints(&self, session: &Session, trace: &TraceInfo) -> Result<(), Error> {
        let settings = session.settings();
        let mut known: BTreeSet<_> = trace.joints.iter().map(String::as_str).collect();
        for rig in settings.actors.iter().filter_map(|actor| actor.rig.as_ref()) {
            known.extend(rig.landmarks.iter().map(|(name, _)| &**name));
            known.extend(rig.skeleton.joints.iter().map(|joint| &*joint.name));
        }
        let Some(name) = self.joints.iter().find(|name| !known.contains(name.as_str())) else {
            return Ok(());
        };
        let has = Vec::from_iter(known).join(", ");
        let has = if has.is_empty() { "none" } else { &has };
        Err(Error::new(session.name(), format!("--joints {name}: no such joint; it has {has}")))
    }

    fn range(&self, session: &Session) -> Result<RangeInclusive<usize>, Error> {
        let (first, last) = session.timeline().frames().into_inner();
        let (from, to) = (self.from.unwrap_or(first), self.to.unwrap_or(last));
        let cause = if from > last || to < first {
            format!("--from and --to leave no frame: its frames are {first} to {last}")
        } else if from > to {
            format!("--from {from} is after --to {to}")
        } else {
            return Ok(from..=to);
        };
        Err(Error::new(session.name(), cause))
    }
}

fn table_columns(further: &[String]) -> impl Iterator<Item = (&str, ColumnType)> {
    use ColumnType::{Flag, Integer, Number, Text};
    let own = fields().map(|field| match field.kind {
        FieldKind::Number => (field.name, Number),
        FieldKind::Flag => (field.name, Flag),
        FieldKind::Actor | FieldKind::Text => (field.name, Text),
    });
    let first = [("frame", Integer), ("time", Number), ("actor", Text)];
    first.into_iter().chain(own).chain(further.iter().map(|name| (&**name, Number)))
}
