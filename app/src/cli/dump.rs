//! `dump`: the tracks as CSV.

use super::cast::Cast;
use super::{Failure, Machine, Outcome, Shown, Status};
use clap::Args;
use footwork_session::trace::TraceInfo;
use footwork_session::trace::csv::{text_cell, value_heading};
use footwork_session::{Cell, Error, FIELDS, Sample, Session};
use footwork_sim::Name;
use footwork_sim::stride::Rig;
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

impl Dump {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let session = self.machine.view(self.session.open()?)?;
        let (settings, cast) = (session.settings(), Cast::named(&session, &self.actor)?);
        let (actors, range) = (cast.actors(&settings), self.range(&session)?);
        let trace = session.trace().unwrap_or_default();
        self.check_joints(&session, &trace)?;
        let fields: Vec<_> = FIELDS.iter().filter(|field| field.name != "absent").collect();
        let own: Vec<_> =
            ["frame", "time", "actor"].into_iter().chain(fields.iter().map(|f| f.name)).collect();
        let axes = |joint: &String| {
            ["x", "y", "z"].map(|axis| text_cell(&format!("{joint}.{axis}")).into_owned())
        };
        let joints = self.joints.iter().flat_map(axes);
        let values = trace.values.iter().map(|name| value_heading(name, &own));
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(own.iter().map(|&name| name.into()).chain(joints).chain(values))?;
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
                let row = [frame.number.to_string(), time.to_string(), text_cell(&name).into()];
                let cells = fields.iter().map(|field| match (field.get)(&sample) {
                    cell @ (Cell::Actor(_) | Cell::Text(_)) => {
                        text_cell(&cell.to_text(&settings)).into()
                    }
                    cell => cell.to_text(&settings),
                });
                let joints = self.joints.iter().map(|name| named(&sample.joints, name));
                let joints = joints.flat_map(|at| [0, 1, 2].map(|axis| Some(at?[axis])));
                let values = trace.values.iter().map(|name| named(&sample.values, name));
                let numbers = joints.chain(values).map(|n| n.map_or(Cell::Empty, Cell::Number));
                let numbers = numbers.map(|cell| cell.to_text(&settings));
                csv.write_record(row.into_iter().chain(cells).chain(numbers))?;
            }
        }
        csv.flush()?;
        Ok(Status::Fine)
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
