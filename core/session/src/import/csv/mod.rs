//! Tracks from CSV, as people save it. The file is streamed twice: to see what it holds, and to import it.

mod body;
mod cells;
mod columns;
mod extras;
mod numbers;
mod order;
mod records;
mod report;
mod row_cells;
mod rows;
mod seen;
mod survey;
mod table;
mod units;

pub use cells::{text_cell, value_heading};
pub use records::PreviewRow;

use super::axes::Axes;
use super::importer::{ImportRequest, Imported, Importer};
use super::options::{CsvOptions, Decimal};
use super::record::HeaderRecord;
use crate::error::{Error, Result};
use columns::Role;
use extras::Extras;
use order::Sorted;
use rows::{Clock, Layout};
use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use survey::{Motion, RowStats};
use table::{Fault, Table};
use tempfile::NamedTempFile;
use units::{Scales, Units};

/// The table starts within this many lines that are not empty.
const MAX_PREAMBLE: usize = 500;

pub struct CsvImporter;

impl Importer for CsvImporter {
    fn extensions(&self) -> &'static [&'static str] {
        &["csv", "tsv", "txt"]
    }

    fn import(&self, path: &Path, request: &ImportRequest) -> Result<Imported> {
        let csv = Csv::read(path)?;
        let flags = request.flags.cloned().unwrap_or_default();
        csv.tracks(&flags.over(csv.options_of(request.project_flags)))?
            .import(request.overlays, request.output)
    }
}

#[derive(Default)]
struct Diagnostics {
    /// What can be read in two ways. Reading goes on with one, but only for a preview.
    doubts: Vec<Fault>,
    warnings: Vec<Fault>,
}

/// A CSV file, of which only the start is in memory.
pub struct Csv {
    source: String,
    path: PathBuf,
    /// Of a pipe, which can be read only once.
    copy: Option<NamedTempFile>,
    /// Its first lines that are not empty, each with its number.
    top: Vec<(usize, String)>,
}

/// A file as some options read it.
pub struct Tracks<'a> {
    csv: &'a Csv,
    layout: Layout,
    row_stats: RowStats,
    motion: Motion,
    /// None for a file that is in order of time.
    sorted: Option<Sorted>,
    extras: Extras,
    diagnostics: Diagnostics,
    header: HeaderRecord,
    scales: Scales,
    teams: HashMap<String, i32>,
    radius: Option<f64>,
}

fn located(source: &str, (line, cause): &Fault) -> Error {
    Error::new(format!("{source}:{line}"), cause)
}

impl Csv {
    pub fn read(path: &Path) -> Result<Self> {
        let unreadable = |cause| Error::reading(path, cause);
        let copy = (!path.is_file()).then(|| {
            let (mut pipe, mut copy) = (File::open(path)?, NamedTempFile::new()?);
            std::io::copy(&mut pipe, &mut copy).map(|_| copy)
        });
        let (source, copy) = (path.display().to_string(), copy.transpose().map_err(unreadable)?);
        let mut csv = Self { source, path: path.into(), copy, top: Vec::new() };
        let (mut lines, mut text) =
            (body::Lines::of(csv.path()).map_err(unreadable)?, String::new());
        while csv.top.len() < MAX_PREAMBLE
            && let Some(number) =
                lines.next(&mut text).map_err(|fault| located(&csv.source, &fault))?
        {
            csv.top.extend((!text.trim().is_empty()).then(|| (number, text.clone())));
        }
        Ok(csv)
    }

    fn path(&self) -> &Path {
        self.copy.as_ref().map_or(&self.path, NamedTempFile::path)
    }

    /// The first few hundred that are not empty.
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.top.iter().map(|(_, line)| line.as_str())
    }

    /// A project's flags describe the game's files. What `footwork dump` printed is in Footwork's own
    /// axes and units, and so takes none of them.
    pub fn options_of(&self, project_flags: Option<&CsvOptions>) -> CsvOptions {
        let is_dump = Table::find(&self.top, None).is_ok_and(|table| table.is_dump());
        project_flags.filter(|_| !is_dump).cloned().unwrap_or_default()
    }

    pub fn tracks(&self, options: &CsvOptions) -> Result<Tracks<'_>> {
        let numbers =
            [("--fps", options.fps), ("--radius", options.radius), ("--scale", options.scale)];
        for (flag, number) in numbers {
            if let Some(number) = number.filter(|n| !(0.001..=1e5).contains(n)) {
                return Err(Error::new(format!("{flag} {number}"), "must be from 0.001 to 100000"));
            }
        }
        self.interpret(options).map_err(|fault| located(&self.source, &fault))
    }

    fn interpret(&self, options: &CsvOptions) -> std::result::Result<Tracks<'_>, Fault> {
        let mut diagnostics = Diagnostics::default();
        let mut layout = self.layout(options)?;
        let (row_stats, mut motion) = self.survey(&mut layout, options, &mut diagnostics)?;
        let sorted = row_stats
            .is_unordered
            .then(|| Sorted::of(self.path(), &layout, &row_stats))
            .transpose()?;
        if let Some(sorted) = &sorted {
            motion = Motion::default();
            sorted.for_each_row(&layout, |row| {
                motion.add(&layout, &row_stats, row);
                Ok::<_, Fault>(())
            })?;
            if let Some((line, (name, _))) = sorted
                .goes_back
                .and_then(|(line, actor)| Some((line, row_stats.actors.get_index(actor)?)))
            {
                let cause =
                    format!("the time of `{name}` goes back; the rows are put in order of time");
                diagnostics.warnings.push((line, cause));
            }
        }
        doubt_actors(&layout.table, &row_stats, &motion, &mut diagnostics);
        let units = Units {
            layout: &layout,
            row_stats: &row_stats,
            motion: &motion,
            options,
            diagnostics: &mut diagnostics,
        };
        let scales = units.settle()?;
        free_unused(&mut layout, &motion, &scales);
        let header = HeaderRecord {
            version: 1,
            axes: Axes { engine: scales.engine, cm_per_unit: 1.0 },
            origin: options.origin.unwrap_or(scales.engine.origin()),
            machine: None,
            build: None,
            reports_hits: false,
            per_second: None,
        };
        let extras = Extras::of(&layout, &row_stats, &motion.first_rows, &mut diagnostics);
        let (teams, radius) = (teams(&row_stats), options.radius);
        Ok(Tracks {
            csv: self,
            layout,
            row_stats,
            motion,
            sorted,
            extras,
            diagnostics,
            header,
            scales,
            teams,
            radius,
        })
    }

    fn layout(&self, options: &CsvOptions) -> std::result::Result<Layout, Fault> {
        let table = Table::find(&self.top, options.columns.as_deref())?;
        let (time, frame) = (table.index(Role::Time), table.index(Role::Frame));
        let clock = if options.fps.is_some() { frame.or(time) } else { time.or(frame) };
        let only = options.only.as_ref().map(|only| {
            let fault = |cause: &str| (table.line, format!("--only {only}: {cause}"));
            let (name, value) =
                only.split_once('=').ok_or_else(|| fault("write it as COLUMN=VALUE"))?;
            let index = table.columns.iter().position(|c| c.name.eq_ignore_ascii_case(name.trim()));
            Ok::<_, Fault>((
                index.ok_or_else(|| fault("there is no such column"))?,
                value.trim().into(),
            ))
        });
        Ok(Layout {
            clock: clock.map_or(Clock::Repeats, Clock::Column),
            decimal: options.decimal.unwrap_or(Decimal::Point),
            only: only.transpose()?,
            is_dump: table.is_dump(),
            table,
        })
    }

    /// Reads the rows again if they show that the decimal mark or the clock is another than was tried.
    fn survey(
        &self,
        layout: &mut Layout,
        options: &CsvOptions,
        diagnostics: &mut Diagnostics,
    ) -> std::result::Result<(RowStats, Motion), Fault> {
        let pass = |layout: &Layout| {
            let (mut row_stats, mut motion) = (RowStats::default(), Motion::default());
            layout.for_each_row(self.path(), |read| {
                row_stats.add(layout, &read);
                if let Ok(row) = &read {
                    motion.add(layout, &row_stats, row);
                }
                Ok::<_, Fault>(())
            })?;
            Ok::<_, Fault>((row_stats, motion))
        };
        let (mut found, line) = (pass(layout)?, layout.table.line);
        let decimal =
            options.decimal.map_or_else(|| found.0.marks.decimal(layout.table.delimiter), Ok);
        let decimal = decimal.unwrap_or_else(|(line, cell)| {
            let cause = format!("`{cell}` leaves open whether the decimal mark is a point or a comma; say --decimal point or --decimal comma");
            diagnostics.doubts.push((line, cause));
            if cell.contains(',') { Decimal::Comma } else { Decimal::Point }
        });
        if std::mem::replace(&mut layout.decimal, decimal) != decimal {
            found = pass(layout)?;
        }
        let (actors, switches) = (&found.0.actors, found.0.switches);
        if layout.clock == Clock::Repeats
            && switches > 0
            && switches + 1 == actors.len()
            && found.0.rows > actors.len()
        {
            if actors.values().any(|each| each.rows != actors[0].rows) {
                let cause = "no column gives a time or a frame, and each actor's rows stand together, so nothing says when each begins; add a frame column, or name it with --columns";
                diagnostics.doubts.push((line, cause.into()));
            }
            layout.clock = Clock::Blocks;
            found = pass(layout)?;
        }
        let RowStats { rows, skipped, ref first_skipped, .. } = found.0;
        match (first_skipped, &options.only) {
            (Some((line, cause)), _) if rows < skipped => {
                Err((*line, format!("{cause}; only {rows} of {} rows can be read", rows + skipped)))
            }
            (_, Some(only)) if rows == 0 => {
                Err((line, format!("--only {only}: no row has that value")))
            }
            _ if rows == 0 => Err((line, "no row follows the header".into())),
            _ if found.0.extent.is_none() => {
                Err((line, "no row has a number for each coordinate".into()))
            }
            _ => Ok(found),
        }
    }
}

fn doubt_actors(
    table: &Table,
    row_stats: &RowStats,
    motion: &Motion,
    diagnostics: &mut Diagnostics,
) {
    let is_named = table.index(Role::Actor).is_some();
    if let Some((line, first, actor)) = motion
        .first_double
        .as_ref()
        .filter(|_| motion.doubles * 10 > row_stats.rows && !motion.has_namesakes(table))
    {
        let advice = if is_named {
            "count by frames with --fps N"
        } else {
            "name the actors' column with --columns"
        };
        let cause = format!(
            "it has the time of line {first}, but another position for `{actor}`; {advice}, or keep some rows with --only COLUMN=VALUE"
        );
        diagnostics.doubts.push((*line, cause));
    }
    let times_differ = matches!(&motion.first_rows[..], [a, b, ..] if a.time != b.time);
    if is_named && row_stats.rows > 5 && row_stats.actors.len() == row_stats.rows && times_differ {
        let cause = "every row names another actor; if that column only counts rows, skip it with _ in --columns";
        diagnostics.doubts.push((table.line, cause.into()));
    }
}

/// Makes plain values of a time that is not the clock, of angles that are not the yaw, and of a
/// `sequence` that only counts.
fn free_unused(layout: &mut Layout, motion: &Motion, scales: &Scales) {
    let counts = motion.montage_changes as u64 * 2 > motion.step_stats.counts()[0].max(10);
    let (clock, is_dump) = (layout.clock, layout.is_dump);
    layout.table.free(|index, role| match role {
        Role::Time => clock != Clock::Column(index) && !is_dump,
        Role::Euler(_) => scales.facing.is_none_or(|(yaw, _)| yaw != index),
        Role::Field("montage") => counts,
        _ => false,
    });
}

/// A team that is a number keeps it, and those that are words get the next ones.
fn teams(row_stats: &RowStats) -> HashMap<String, i32> {
    let number = |team: &String| numbers::parse_any(team).map(|number| number as i32);
    let mut next = row_stats.teams.iter().filter_map(number).max().unwrap_or(-1);
    let mut words = HashMap::new();
    let each = row_stats.teams.iter().map(|team| {
        let mut named = || {
            *words.entry(team.to_lowercase()).or_insert_with(|| {
                next = next.saturating_add(1);
                next
            })
        };
        (team.clone(), number(team).unwrap_or_else(&mut named))
    });
    each.collect()
}

impl Tracks<'_> {
    /// What is ambiguous, each with the flag that settles it. With any, the import is refused.
    pub fn doubts(&self) -> Vec<Error> {
        self.diagnostics.doubts.iter().map(|fault| located(&self.csv.source, fault)).collect()
    }

    /// Whether it has one coordinate along the ground and one up.
    fn is_2d(&self) -> bool {
        let depth = if self.scales.engine.is_y_up() { 2 } else { 1 };
        self.layout.table.index(Role::Position(depth)).is_none()
    }
}
