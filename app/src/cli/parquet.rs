//! `--parquet`: what the tables of `check`, `attempts` and `dump` share.

use super::{Force, Overrides};
use crate::files::output::Kind;
use crate::files::parquet::{ColumnType, ParquetFile};
use clap::Args;
use footwork_session::trace::TraceInfo;
use footwork_session::{Result, Session};
use glam::DVec3;
use serde_json::Value as Json;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Every table starts with these.
const ORIGIN: [&str; 4] = ["file", "build", "level", "machine"];

#[derive(Args)]
pub(super) struct ParquetFlags {
    /// Writes the rows to this Parquet file, for a query engine
    #[arg(long, value_name = "FILE")]
    pub parquet: Option<PathBuf>,
    /// The `build` column of the Parquet file, in place of what the trace says
    #[arg(long, value_name = "NAME", requires = "parquet")]
    build: Option<String>,
}

impl ParquetFlags {
    /// Refuses an output that would replace `input`, or a file of another kind.
    pub(super) fn protect(&self, input: &Path, overrides: &Overrides, force: &Force) -> Result<()> {
        overrides.protect(input, self.parquet.as_deref())?;
        force.check(self.parquet.as_deref(), Kind::Parquet)
    }

    /// None if no file was asked for.
    pub(super) fn create<'a>(
        &self,
        columns: impl IntoIterator<Item = (&'a str, ColumnType)>,
    ) -> Result<Option<ParquetFile>> {
        let columns = ORIGIN.map(|name| (name, ColumnType::Text)).into_iter().chain(columns);
        self.parquet.as_deref().map(|path| ParquetFile::create(path, columns)).transpose()
    }

    pub(super) fn origin(&self, file: &Path, session: &Session) -> Origin {
        let trace = session.trace().unwrap_or_default();
        let build = self.build.clone().or_else(|| trace.build.clone());
        Origin {
            file: file.display().to_string(),
            build,
            machine: session.header().machine.clone(),
            trace,
        }
    }
}

/// Where a session's rows come from.
pub(super) struct Origin {
    file: String,
    build: Option<String>,
    machine: String,
    trace: Arc<TraceInfo>,
}

impl Origin {
    pub(super) fn cells(&self, frame: usize) -> [Json; 4] {
        [
            (*self.file).into(),
            self.build.as_deref().into(),
            self.trace.level_at(frame).into(),
            (*self.machine).into(),
        ]
    }

    /// A row from an entry of the command's JSON. A position becomes three columns, and `group`,
    /// which SQL reserves, becomes `group_name`.
    pub(super) fn row(&self, entry: Json, frame: usize, place: Option<DVec3>) -> Json {
        let Json::Object(entry) = entry else { return entry };
        let mut row = Json::Null;
        for (key, value) in entry {
            match value {
                Json::Array(parts) => AXES
                    .iter()
                    .zip(parts)
                    .for_each(|(axis, part)| row[format!("{key}_{axis}")] = part),
                Json::Object(ref table) if table.is_empty() => (),
                Json::Object(_) => row[key] = value.to_string().into(),
                _ if key == "group" => row["group_name"] = value,
                _ => row[key] = value,
            }
        }
        ORIGIN.into_iter().zip(self.cells(frame)).for_each(|(key, cell)| row[key] = cell);
        AXES.into_iter()
            .enumerate()
            .for_each(|(axis, key)| row[key] = place.map(|at| at[axis]).into());
        row
    }
}

const AXES: [&str; 3] = ["x", "y", "z"];

/// The columns that a text names, each with the `of` type.
pub(super) fn columns(names: &str, of: ColumnType) -> impl Iterator<Item = (&str, ColumnType)> {
    names.split_whitespace().map(move |name| (name, of))
}
