//! The rows of a table as numbers, still in the file's own units.

use super::cells::name_in;
use super::columns::Role;
use super::numbers::{decimal_of, flag, parse};
use super::table::{Fault, Table, filled};
use super::{CsvOptions, Decimal, Remarks};
use crate::trace::clock;
use csv::StringRecord;
use std::collections::HashMap;

/// The name of the one actor of a file that names none.
const ONLY_ACTOR: &str = "actor";

pub(super) struct Row {
    pub line: usize,
    pub actor: String,
    /// Its time, its frame, or its place among its actor's rows.
    pub time: f64,
    pub position: [f64; 3],
    /// By column; a flag is 0 or 1.
    pub numbers: Vec<Option<f64>>,
    pub cells: StringRecord,
}

impl Row {
    /// Gives the names in a row of `dump` back as they were.
    pub(super) fn unguard(&mut self) {
        if self.cells.as_slice().contains('\'') {
            self.actor = name_in(&self.actor).into();
            self.cells = self.cells.iter().map(|cell| name_in(cell).into_owned()).collect();
        }
    }
}

/// Takes the rows out of `table`. `clock` is the column that orders them.
pub(super) fn read(
    table: &mut Table,
    clock: Option<usize>,
    options: &CsvOptions,
    remarks: &mut Remarks,
) -> Result<Vec<Row>, Fault> {
    let mut records = std::mem::take(&mut table.rows);
    if let Some((line, row)) = records.last().filter(|(_, row)| {
        row.as_slice().ends_with('\n') || row.len() < table.width && row.as_slice().contains('\n')
    }) {
        let start = line.saturating_sub(row.as_slice().matches('\n').count());
        return Err((start, "a quote opens here and is never closed".into()));
    }
    if let Some(only) = &options.only {
        keep_only(&mut records, table, only)?;
    }
    let decimal = options.decimal.unwrap_or_else(|| decimal(&records, table, remarks));
    let (mut rows, mut counts, total) = (Vec::new(), HashMap::new(), records.len());
    for (line, cells) in records {
        match read_row(line, cells, table, clock, decimal) {
            Ok(mut row) => {
                if clock.is_none() {
                    row.time =
                        *counts.entry(row.actor.clone()).and_modify(|n| *n += 1.0).or_insert(0.0);
                }
                rows.push(row);
            }
            Err(cause) => remarks.skipped.push((line, cause)),
        }
    }
    match remarks.skipped.first() {
        Some((line, cause)) if rows.len() * 2 < total => {
            Err((*line, format!("{cause}; only {} of {total} rows can be read", rows.len())))
        }
        _ if rows.is_empty() => Err((table.line, "no row follows the header".into())),
        _ => Ok(rows),
    }
}

fn keep_only(
    records: &mut Vec<(usize, StringRecord)>,
    table: &Table,
    only: &str,
) -> Result<(), Fault> {
    let fault = |cause: &str| (table.line, format!("--only {only}: {cause}"));
    let (name, value) = only.split_once('=').ok_or_else(|| fault("write it as COLUMN=VALUE"))?;
    let index =
        table.columns.iter().position(|column| column.name.eq_ignore_ascii_case(name.trim()));
    let index = index.ok_or_else(|| fault("there is no such column"))?;
    records.retain(|(_, row)| row.get(index) == Some(value.trim()));
    if records.is_empty() { Err(fault("no row has that value")) } else { Ok(()) }
}

fn decimal(records: &[(usize, StringRecord)], table: &Table, remarks: &mut Remarks) -> Decimal {
    let cells = records.iter().flat_map(|(line, row)| {
        let cells = row.iter().zip(&table.columns);
        let cells =
            cells.filter(|(_, column)| column.role != Some(Role::Actor) && !column.name.is_empty());
        cells.map(|(cell, _)| (*line, cell))
    });
    decimal_of(cells, table.delimiter).unwrap_or_else(|(line, cell)| {
        let cause = format!("`{cell}` leaves open whether the decimal mark is a point or a comma; say --decimal point or --decimal comma");
        remarks.doubts.push((line, cause));
        if cell.contains(',') { Decimal::Comma } else { Decimal::Point }
    })
}

fn read_row(
    line: usize,
    cells: StringRecord,
    table: &Table,
    clock: Option<usize>,
    decimal: Decimal,
) -> Result<Row, String> {
    if cells.len() < table.width.max(table.columns.len()) || filled(&cells) > table.width {
        return Err(format!("it has {} cells, not {}", cells.len(), table.width));
    }
    let mut numbers = Vec::with_capacity(table.columns.len());
    for (index, (cell, column)) in cells.iter().zip(&table.columns).enumerate() {
        let number = parse(cell, decimal);
        let (number, needed) = match column.role {
            Some(Role::Time) => (number.or_else(|| clock::parse(cell)), clock == Some(index)),
            Some(Role::Frame) => (number, clock == Some(index)),
            Some(Role::Position(_)) => (number, true),
            Some(Role::Yaw | Role::Quaternion(_)) => (number, !cell.is_empty()),
            _ => (number.or_else(|| flag(cell).map(f64::from)), false),
        };
        if needed && number.is_none() {
            return Err(format!("its `{}` is `{cell}`, not a number", column.name));
        }
        numbers.push(number);
    }
    let actor = match table.index(Role::Actor).map(|index| (&cells[index], numbers[index])) {
        Some(("", _)) => return Err("it names no actor".into()),
        // Numeric tools write the id 7 as 7.0 or 7.000e+00. A leading `'` marks text.
        Some((cell, Some(id)))
            if id.fract() == 0.0 && cell.contains(['.', ',']) && !cell.starts_with('\'') =>
        {
            id.to_string()
        }
        Some((cell, _)) => cell.into(),
        None => ONLY_ACTOR.into(),
    };
    let at = |index: Option<usize>| index.and_then(|index| numbers[index]).unwrap_or(0.0);
    let position = [0, 1, 2].map(|axis| at(table.index(Role::Position(axis))));
    Ok(Row { line, actor, time: at(clock), position, numbers, cells })
}

/// Each row with the one before it of the same actor.
pub(super) fn steps(rows: &[Row]) -> impl Iterator<Item = (&Row, &Row)> {
    let mut last = HashMap::new();
    rows.iter().filter_map(move |row| Some((last.insert(&row.actor, row)?, row)))
}

/// Puts the rows in order of time, with one for each actor and moment.
pub(super) fn sort(rows: &mut Vec<Row>, table: &Table, remarks: &mut Remarks) {
    let back = steps(rows).find(|(before, row)| row.time < before.time);
    if let Some((_, row)) = back.filter(|_| steps(rows).any(|(a, b)| b.time > a.time)) {
        let cause =
            format!("the time of `{}` goes back; the rows are put in order of time", row.actor);
        remarks.warnings.push((row.line, cause));
    }
    rows.sort_by(|a, b| a.time.total_cmp(&b.time));
    let twice: Vec<_> =
        steps(rows).filter(|(a, b)| a.time == b.time && a.position != b.position).collect();
    let unnamed = table.index(Role::Actor).is_none();
    if let Some((first, row)) = twice.first().filter(|_| twice.len() * 10 > rows.len()) {
        let mend = if unnamed {
            "name the actors' column with --columns"
        } else {
            "count by frames with --fps N"
        };
        let cause = format!(
            "it has the time of line {}, but another position for `{}`; {mend}, or keep some rows with --only COLUMN=VALUE",
            first.line, row.actor
        );
        remarks.doubts.push((row.line, cause));
    }
    let again = |(first, row): &(&Row, &Row)| {
        (row.line, format!("line {} has placed `{}` at this time already", first.line, row.actor))
    };
    remarks.skipped.extend(twice.iter().map(again));
    let repeats: std::collections::HashSet<_> =
        steps(rows).filter(|(a, b)| a.time == b.time).map(|(_, row)| row.line).collect();
    rows.retain(|row| !repeats.contains(&row.line));
    if !unnamed && rows.len() > 5 && steps(rows).next().is_none() && rows[0].time != rows[1].time {
        let cause = "every row names another actor; if that column only counts rows, skip it with _ in --columns";
        remarks.doubts.push((table.line, cause.into()));
    }
}
