//! `find`: where a condition holds.

use super::{Machine, Outcome, Overrides, Status, report, table, terminal};
use clap::Args;
use footwork_analysis::Progress;
use footwork_analysis::condition::{Condition, Match, Mistake, Names, search};
use footwork_analysis::words::{self, rounded};
use footwork_session::{Cell, Error};
use serde_json::{Map, Value as Json, json};
use std::io::Write;
use std::path::PathBuf;

/// Lists the stretches in which a condition holds for an actor
#[derive(Args)]
#[command(
    after_help = "Example:\n  footwork find playtest.mcap 'speed > 900 and state == \"dash\"'"
)]
pub(super) struct Find {
    /// A recording, a trace, or a scenario to simulate
    #[arg(value_name = "SESSION")]
    session: PathBuf,
    /// In centimetres, seconds and degrees; without one, the session's names are listed
    #[arg(allow_hyphen_values = true)]
    condition: Option<String>,
    /// Prints a JSON list
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: Machine,
    #[command(flatten)]
    overrides: Overrides,
}

impl Find {
    pub(super) fn run(self, out: &mut dyn Write) -> Outcome {
        let session = self.machine.view(self.overrides.open_as_recorded(&self.session)?.session)?;
        let names = Names::of(&session, &Progress::default())?.unwrap_or_default();
        let Some(typed) = &self.condition else { return self.list_names(&names, out) };
        let condition =
            Condition::new(typed, &names).map_err(|Mistake { column, cause, .. }| {
                Error::new(format!("the condition, column {column}"), cause)
            })?;
        condition.notes.iter().for_each(|note| report("note", note));
        let matches = search(&session, &condition, &Progress::default())?.unwrap_or_default();
        if self.json {
            terminal::json_list(out, matches.iter().map(|found| entry(found, &condition)))?;
            return Ok(Status::Fine);
        }
        let row = |found @ Match { who, frames: [first, last], times: [from, to], .. }: &Match| {
            let (time, seconds) = (rounded(*from, 3), rounded(to - from, 3));
            [who.to_string(), format!("{first}-{last}"), time, seconds, found.describe(&condition)]
        };
        if !matches.is_empty() {
            let heading = ["actor", "frames", "time", "seconds", "at the start"];
            table::print(out, heading, &Vec::from_iter(matches.iter().map(row)))?;
        }
        writeln!(out, "{}", words::matches(matches.len()))?;
        Ok(Status::Fine)
    }

    fn list_names(&self, names: &Names, out: &mut dyn Write) -> Outcome {
        let all = names.all().iter();
        if self.json {
            let entries =
                all.map(|it| json!({"name": it.name, "unit": it.unit, "texts": it.texts}));
            terminal::json_list(out, entries)?;
        } else {
            let rows = all.map(|it| [it.name.clone(), it.describe()]);
            table::print(out, ["name", "holds"], &Vec::from_iter(rows))?;
        }
        Ok(Status::Fine)
    }
}

fn entry(found: &Match, condition: &Condition) -> Json {
    let values = found.values(condition).map(|(name, cell)| {
        let value = match cell {
            Cell::Number(number) => json!(number),
            Cell::Flag(flag) => json!(flag),
            Cell::Text(text) => json!(text),
            Cell::Empty | Cell::Actor(_) => Json::Null,
        };
        (name.to_string(), value)
    });
    json!({
        "actor": found.who,
        "frame": found.frames[0],
        "end_frame": found.frames[1],
        "time": found.times[0],
        "end_time": found.times[1],
        "values": Map::from_iter(values),
    })
}
