//! Finds the table in a text: its header, its delimiter and its rows.

use super::columns::{Column, Role, has_position, settle_roles, unit_word};
use super::numbers::parse_any;
use crate::limits::{COLUMNS, LINE_MIB};
use csv::{ReaderBuilder, StringRecord, Trim};

/// In the order in which they are tried: a comma may also be a decimal mark.
const DELIMITERS: [u8; 5] = *b"\t;|, ";
/// The table starts within this many lines that are not empty.
const MAX_PREAMBLE: usize = 500;

/// A line and a cause.
pub(super) type Fault = (usize, String);

pub(super) struct Table<'a> {
    pub columns: Vec<Column>,
    /// Of the header, or else of the first row.
    pub line: usize,
    pub delimiter: u8,
    /// The comments and titles above the rows, each with its line.
    pub preamble: Vec<(usize, &'a str)>,
    pub rows: Vec<(usize, StringRecord)>,
    /// How many cells a row has.
    pub width: usize,
}

fn comment(line: &str) -> Option<&str> {
    let line = line.trim_start();
    ["#", "//", "%"]
        .iter()
        .find_map(|mark| Some(line.strip_prefix(mark)?.trim_start_matches(['#', ' '])))
}

/// The rows of `text`, each with the line that it ends on.
fn records(text: &str, delimiter: u8) -> Vec<(usize, StringRecord)> {
    let spaced = delimiter == b' ';
    let text = if spaced { text.replace('\t', " ") } else { text.into() } + "\n";
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(Trim::All).delimiter(delimiter);
    let mut reader = builder.from_reader(text.as_bytes());
    let (mut rows, mut row) = (Vec::new(), StringRecord::new());
    while reader.read_record(&mut row).unwrap_or(false) {
        // A quote after a space is not the csv crate's to take off.
        let cells = row.iter().filter(|cell| !(spaced && cell.is_empty()));
        let cells =
            cells.map(|c| c.strip_prefix('"').and_then(|c| c.strip_suffix('"')).unwrap_or(c));
        rows.push((reader.position().line() as usize - 1, cells.collect()));
    }
    rows
}

fn split(line: &str, delimiter: u8) -> StringRecord {
    records(line, delimiter).pop().map(|(_, row)| row).unwrap_or_default()
}

/// How many cells there are before any empty ones at the end.
pub(super) fn filled(row: &StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.is_empty()).count()
}

fn header(line: &str, delimiter: u8) -> Vec<Column> {
    let row = split(comment(line).unwrap_or(line), delimiter);
    let mut names: Vec<String> = Vec::new();
    for cell in row.iter().take(filled(&row)) {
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
        let places =
            columns.iter().zip(&row).filter(|(c, _)| matches!(c.role, Some(Role::Position(_))));
        row.len() >= columns.len() && places.map(|(_, cell)| cell).all(|c| parse_any(c).is_some())
    };
    DELIMITERS.into_iter().find(is_row).filter(|_| comment(line).is_none())
}

/// Under whichever delimiter, before any is tried.
fn check_lines(text: &str) -> Result<(), Fault> {
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| line.len() > COLUMNS.most) {
        let refuse = |cause| (number, format!("the line is {cause}"));
        LINE_MIB.check_bytes(line.len() as u64).map_err(refuse)?;
        let cells = [',', ';', '\t'].map(|delimiter| line.split(delimiter).count());
        let most = cells.into_iter().fold(line.split_whitespace().count(), usize::max);
        COLUMNS.check(most).map_err(refuse)?;
    }
    Ok(())
}

impl<'a> Table<'a> {
    /// `named` is what `--columns` says.
    pub(super) fn find(text: &'a str, named: Option<&str>) -> Result<Self, Fault> {
        check_lines(text)?;
        let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let top: Vec<_> = lines.take(MAX_PREAMBLE).collect();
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
        let from = top.get(start).map_or(usize::MAX, |line| line.0);
        // Lines that are no rows are left empty, so that the others keep their numbers.
        let is_row = |number, text| {
            number >= from
                && comment(text).is_none()
                && (head.is_none() || text != top[start - 1].1)
        };
        let body: Vec<_> = (1..)
            .zip(text.lines())
            .map(|(n, text)| if is_row(n, text) { text } else { "" })
            .collect();
        let mut rows = records(&body.join("\n"), delimiter);
        rows.retain(|(_, row)| filled(row) > 0);

        let mut columns = head.map(|(_, columns, _)| columns).unwrap_or_default();
        let width = if columns.is_empty() {
            rows.first().map_or(0, |(_, row)| row.len())
        } else {
            columns.len()
        };
        take_units_row(&mut columns, &mut rows);
        if let Some(mut named) = named {
            for (column, own) in named.iter_mut().zip(columns) {
                column.unit = column.unit.take().or(own.unit);
            }
            columns = named;
        }
        settle_roles(&mut columns).map_err(|name| {
            (line, format!("two columns are `{name}`; name the columns with --columns, and _ for one to skip"))
        })?;
        let preamble = top[..first.map_or(start, |first| first.0)].to_vec();
        Ok(Self { columns, line, delimiter, preamble, rows, width })
    }

    pub(super) fn index(&self, role: Role) -> Option<usize> {
        self.columns.iter().position(|column| column.role == Some(role))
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

/// A row of units under the header.
fn take_units_row(columns: &mut [Column], rows: &mut Vec<(usize, StringRecord)>) {
    let Some((_, row)) = rows.first() else { return };
    let units: Vec<_> = row.iter().map(|cell| unit_word(&cell.to_lowercase())).collect();
    if units.iter().flatten().count() >= 2 && row.iter().all(|cell| parse_any(cell).is_none()) {
        for (column, unit) in columns.iter_mut().zip(units) {
            column.unit = unit.map(Into::into).or(column.unit.take());
        }
        rows.remove(0);
    }
}
