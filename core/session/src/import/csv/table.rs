//! Finds the table in a text: its header, its delimiter and its first row.

use super::body::split;
use super::columns::{Column, Role, has_position, open_vectors, settle_roles, unit_word};
use super::numbers::{parse_any, parts};
use super::row_cells::Cells;
use crate::import::options::Decimal;

/// In the order in which they are tried: a comma may also be a decimal mark.
const DELIMITERS: [u8; 5] = *b"\t;|, ";
/// The first columns of what `dump` prints.
const DUMP: [&str; 8] = ["frame", "time", "actor", "x", "y", "z", "yaw", "vx"];

/// A line and a cause.
pub(super) type Fault = (usize, String);

pub(super) struct Table {
    /// Those of the file, and after them the parts of those that hold whole vectors.
    pub columns: Vec<Column>,
    /// How many are the file's.
    pub named: usize,
    roles: Vec<(Role, usize)>,
    /// Of the header, or else of the first row.
    pub line: usize,
    pub delimiter: u8,
    /// The comments and titles above the rows, each with its line.
    pub preamble: Vec<(usize, String)>,
    /// The header's text, which may come again among the rows, and the line at which those begin.
    pub heading: Option<String>,
    pub first_row: usize,
    /// How many cells a row has.
    pub width: usize,
}

pub(super) fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    ["#", "//", "%"]
        .iter()
        .find_map(|mark| Some(line.strip_prefix(mark)?.trim_start_matches(['#', ' '])))
}

fn header(line: &str, delimiter: u8) -> Vec<Column> {
    let row = split(comment(line).unwrap_or(line), delimiter);
    let mut names: Vec<String> = Vec::new();
    for cell in row.iter().take(row.filled()) {
        match names.last_mut() {
            Some(name) if delimiter == b' ' && cell.starts_with(['(', '[']) => *name += cell,
            _ => names.push(cell.into()),
        }
    }
    names.iter().map(|name| Column::named(name)).collect()
}

/// The delimiter under which the line is a row of these columns.
fn delimiter_of(line: &str, columns: &[Column]) -> Option<u8> {
    let is_row = |&delimiter: &u8| {
        let row = split(line, delimiter);
        let is_place = |(column, cell): (&Column, &str)| match column.role {
            Some(Role::Position(_)) => parse_any(cell).is_some(),
            Some(Role::Vector(0)) => parts(cell, Decimal::Point).count() > 1,
            _ => true,
        };
        row.len() >= columns.len() && columns.iter().zip(row.iter()).all(is_place)
    };
    DELIMITERS.into_iter().find(is_row).filter(|_| comment(line).is_none())
}

impl Table {
    /// `top` has the first lines that are not empty, and `named` is what `--columns` says.
    pub(super) fn find(top: &[(usize, String)], named: Option<&str>) -> Result<Self, Fault> {
        let top: Vec<_> = top.iter().map(|(number, line)| (*number, line.as_str())).collect();
        let named: Option<Vec<_>> =
            named.map(|names| names.split(',').map(Column::named).collect());
        if named.as_deref().is_some_and(|named| !has_position(named)) {
            return Err((1, "--columns must name x, and y or z".into()));
        }
        let (mut head, mut first) = (None::<(usize, Vec<Column>, u8)>, None);
        for (index, &(_, line)) in top.iter().enumerate() {
            let columns = named.as_ref().or(head.as_ref().map(|(_, columns, _)| columns));
            if let Some(delimiter) = columns.and_then(|columns| delimiter_of(line, columns)) {
                first = Some((index, delimiter));
                break;
            }
            let headers = DELIMITERS.into_iter().map(|each| (index, header(line, each), each));
            // A remark under the header that speaks of x and y does not replace it.
            let under = comment(line).is_some()
                && head.as_ref().is_some_and(|h| comment(top[h.0].1).is_none());
            head =
                headers.filter(|_| !under).find(|(_, columns, _)| has_position(columns)).or(head);
        }
        let (start, delimiter) = match (&head, first) {
            (Some((index, ..)), Some((_, delimiter))) => (index + 1, delimiter),
            (Some((index, _, delimiter)), None) if named.is_none() => (index + 1, *delimiter),
            (None, Some(first)) => first,
            _ => {
                let line = top.iter().find(|(_, line)| comment(line).is_none());
                let cause = match (line, named) {
                    (None, _) => "the file has no rows",
                    (_, None) => {
                        "no header names the columns x and y; name them in order, as in --columns time,actor,x,y,z"
                    }
                    _ => {
                        "no row has as many cells as --columns names, with numbers for its position"
                    }
                };
                return Err((line.map_or(1, |line| line.0), cause.into()));
            }
        };
        let line = top[head.as_ref().map_or(start, |head| head.0)].0;
        let heading = head.as_ref().map(|_| top[start - 1].1.to_string());
        let rows = top[start..].iter().filter(|(_, text)| comment(text).is_none());
        let rows = rows.map(|&(number, text)| (number, split(text, delimiter)));
        let mut rows = rows.filter(|(_, row)| row.filled() > 0).peekable();
        let mut columns = head.map(|(_, columns, _)| columns).unwrap_or_default();
        let width = if columns.is_empty() {
            rows.peek().map_or(0, |(_, row)| row.len())
        } else {
            columns.len()
        };
        let first_row = match rows.next_if(|(_, row)| take_units(&mut columns, row)) {
            Some((number, _)) => number + 1,
            None => top.get(start).map_or(line + 1, |line| line.0),
        };
        if let Some(mut named) = named {
            for (column, own) in named.iter_mut().zip(columns) {
                column.unit = column.unit.take().or(own.unit);
            }
            columns = named;
        }
        let named = columns.len();
        open_vectors(&mut columns, &rows.next().map(|(_, row)| row).unwrap_or_default());
        settle_roles(&mut columns).map_err(|name| {
            (line, format!("two columns are `{name}`; name the columns with --columns, and _ for one to skip"))
        })?;
        let preamble = top[..first.map_or(start, |first| first.0)].iter();
        let preamble = preamble.map(|&(number, text)| (number, text.into())).collect();
        let roles = columns.iter().enumerate().filter_map(|(at, column)| Some((column.role?, at)));
        let roles = roles.collect();
        Ok(Self { columns, named, roles, line, delimiter, preamble, heading, first_row, width })
    }

    #[inline]
    pub(super) fn index(&self, role: Role) -> Option<usize> {
        self.roles.iter().find(|(own, _)| *own == role).map(|&(_, index)| index)
    }

    /// Takes their roles from the columns for which `is_free` holds.
    pub(super) fn free(&mut self, is_free: impl Fn(usize, Role) -> bool) {
        for (_, index) in self.roles.extract_if(.., |(role, index)| is_free(*index, *role)) {
            self.columns[index].role = None;
        }
    }

    pub(super) fn is_dump(&self) -> bool {
        let names = self.columns.iter().map(|column| &column.name);
        names.take(DUMP.len()).eq(&DUMP) && self.index(Role::Field("montage_time")).is_some()
    }

    /// From a remark such as `framerate: 25 fps`, `fps=30` or `60 Hz`.
    pub(super) fn frame_rate(&self) -> Option<f64> {
        self.preamble.iter().find_map(|(_, line)| {
            let line = line.to_lowercase().replace("frame rate", "fps").replace("framerate", "fps");
            let line = line.replace("fps", " fps ").replace("hz", " hz ");
            let words = line
                .split([' ', '\t', ':', '=', '#', ';', '(', ')'])
                .map(|word| word.trim_matches(','));
            let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
            let at = words.iter().position(|word| ["fps", "hz"].contains(word))?;
            let beside =
                |index: Option<usize>| parse_any(words.get(index?)?).filter(|&fps| fps > 0.0);
            match (beside(at.checked_sub(1)), beside(Some(at + 1))) {
                (Some(_), Some(_)) => None,
                (before, after) => before.or(after),
            }
        })
    }
}

/// Returns whether `row` is one of units, under the header.
fn take_units(columns: &mut [Column], row: &Cells) -> bool {
    let units: Vec<_> = row.iter().map(|cell| unit_word(&cell.to_lowercase())).collect();
    let is_units =
        units.iter().flatten().count() >= 2 && row.iter().all(|c| parse_any(c).is_none());
    for (column, unit) in columns.iter_mut().zip(units).filter(|_| is_units) {
        column.unit = unit.map(Into::into).or(column.unit.take());
    }
    is_units
}
