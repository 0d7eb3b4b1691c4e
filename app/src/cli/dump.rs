//! `dump`: the tracks as CSV.

use super::{Failure, Machine, Outcome, Shown, Status};
use clap::Args;
use footwork_session::{Error, FIELDS, Session};
use footwork_sim::ActorId;
use std::io::{self, Write};
use std::ops::RangeInclusive;

/// Prints the tracks as CSV: frame,time,actor,x,y,z,yaw and further columns
#[derive(Args)]
#[command(after_help = "Example:\n  footwork dump duel.mcap --actor hero --from 6 --to 27")]
pub(super) struct Dump {
    #[command(flatten)]
    session: Shown,
    /// Only this actor; may repeat
    #[arg(long, value_name = "NAME")]
    actor: Vec<String>,
    /// The first frame
    #[arg(long, value_name = "N")]
    from: Option<usize>,
    /// The last frame, which is included
    #[arg(long, value_name = "N")]
    to: Option<usize>,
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

impl Dump {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let session = self.session.open()?;
        self.machine.check(&session)?;
        let (settings, actors, range) =
            (session.settings(), self.actors(&session)?, self.range(&session)?);
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(
            ["frame", "time", "actor"].into_iter().chain(FIELDS.iter().map(|f| f.name)),
        )?;
        for frame in session.frames(range) {
            let frame = frame?;
            // Sums of `dt` carry noise far below a nanosecond.
            let time = (frame.time * 1e9).round() / 1e9;
            for (actor, sample) in actors.iter().filter_map(|&id| Some((id, frame.actors.get(id)?)))
            {
                let row =
                    [frame.number.to_string(), time.to_string(), settings.actor_name(actor).into()];
                let cells = FIELDS.iter().map(|field| (field.get)(sample).to_text(&settings));
                csv.write_record(row.into_iter().chain(cells))?;
            }
        }
        csv.flush()?;
        Ok(Status::Fine)
    }

    fn actors(&self, session: &Session) -> Result<Vec<ActorId>, Error> {
        let settings = session.settings();
        if self.actor.is_empty() {
            return Ok((0..settings.actors.len()).collect());
        }
        let unknown = |name: &str| {
            let names: Vec<_> = settings.actors.iter().map(|actor| &*actor.name).collect();
            Error::new(
                session.name(),
                format!("--actor {name}: no such actor; it has {}", names.join(", ")),
            )
        };
        self.actor.iter().map(|name| settings.actor_id(name).ok_or_else(|| unknown(name))).collect()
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
