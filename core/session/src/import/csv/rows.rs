//! The rows of a table as numbers, still in the file's own units.

use super::body::Records;
use super::cells::name_in;
use super::columns::Role;
use super::numbers::{flag, parse, parts, words};
use super::row_cells::Cells;
use super::table::{Fault, Table};
use crate::import::ahead::for_each_ahead;
use crate::import::dates;
use crate::import::options::Decimal;
use crate::import::text::is_non_finite;
use glam::DVec3;
use std::collections::HashMap;
use std::path::Path;

/// The name of the one actor of a file that names none.
const ONLY_ACTOR: &str = "actor";

/// What gives a row its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Clock {
    Column(usize),
    /// A new frame begins where an actor comes round again.
    Repeats,
    /// Each actor's rows stand together, and are its frames from the first on.
    Blocks,
}

#[derive(Clone, Default)]
pub(super) struct Row {
    pub line: usize,
    pub actor: String,
    pub time: f64,
    /// NaN where a coordinate is no number.
    pub position: DVec3,
    /// By column; a flag is 0 or 1.
    pub numbers: Vec<Option<f64>>,
    pub cells: Cells,
}

/// How the records of a table become rows.
pub(super) struct Layout {
    pub table: Table,
    pub clock: Clock,
    pub decimal: Decimal,
    /// A column, and the value that the rows to keep have in it.
    pub only: Option<(usize, String)>,
    /// Footwork wrote the file, so that nothing about it is in doubt.
    pub is_dump: bool,
}

/// A row, or the line and the cells of one that cannot be read, with the cause.
pub(super) type Read<'a> = Result<&'a Row, (&'a Row, String)>;

impl Layout {
    /// In the order of the file.
    pub(super) fn for_each_row<E: From<Fault>>(
        &self,
        path: &Path,
        mut visit: impl FnMut(Read) -> Result<(), E>,
    ) -> Result<(), E> {
        let (records, mut row) = (Records::of(path, &self.table)?, Row::default());
        // Without a clock column: the frame in which each actor was last seen, and the latest.
        let (mut frames, mut frame) = (HashMap::<String, f64>::new(), 0.0);
        for_each_ahead(records.batches(), |batch| {
            let (batch, mut indices) = (batch?, 0..);
            while let Some(line) = indices.next().and_then(|index| batch.get(index, &mut row.cells))
            {
                if self
                    .only
                    .as_ref()
                    .is_some_and(|(index, kept)| row.cells.get(*index) != Some(kept))
                {
                    continue;
                }
                row.line = line;
                let read = self.parse(&mut row);
                if read.is_ok() && !matches!(self.clock, Clock::Column(_)) {
                    let next = frames.get(&row.actor).map_or(0.0, |last| last + 1.0);
                    frame = if self.clock == Clock::Blocks { next } else { next.max(frame) };
                    row.time = frame;
                    frames.insert(row.actor.clone(), frame);
                }
                visit(read.map(|()| &row).map_err(|cause| (&row, cause)))?;
            }
            Ok(())
        })
    }

    /// Fills in the rest of `row` from its cells.
    pub(super) fn parse(&self, row: &mut Row) -> Result<(), String> {
        let (table, cells, numbers) = (&self.table, &row.cells, &mut row.numbers);
        if cells.len() < table.width.max(table.named) || cells.filled() > table.width {
            return Err(format!("it has {} cells, not {}", cells.len(), table.width));
        }
        numbers.clear();
        let (mut actor, mut position, mut is_placed) = (None, DVec3::ZERO, false);
        for (index, column) in table.columns.iter().enumerate() {
            let (cell, number) = match column.part_of {
                Some((whole, part)) => {
                    (&cells[whole], parts(&cells[whole], self.decimal).nth(part).flatten())
                }
                None => (&cells[index], parse(&cells[index], self.decimal)),
            };
            let is_clock = self.clock == Clock::Column(index);
            let (number, needed) = match column.role {
                Some(Role::Time) => (number.or_else(|| dates::parse(cell)), is_clock),
                Some(Role::Frame) => (number, is_clock),
                Some(Role::Position(_)) => {
                    is_placed |= !cell.is_empty();
                    let is_lost = || {
                        let part = column
                            .part_of
                            .and_then(|(_, part)| words(cell, self.decimal).nth(part));
                        is_lost(part.unwrap_or(cell))
                    };
                    (number.or_else(|| is_lost().then_some(f64::NAN)), true)
                }
                Some(Role::Yaw) => {
                    let number = number.or_else(|| side(cell));
                    (number, number.is_none() && !is_lost(cell))
                }
                Some(Role::Quaternion(_)) => (number, number.is_none() && !is_lost(cell)),
                Some(role @ (Role::Field("alive") | Role::Dead)) => {
                    let lives = || life(cell).map(|alive| f64::from(alive != (role == Role::Dead)));
                    (number.or_else(|| flag(cell).map(f64::from)).or_else(lives), !cell.is_empty())
                }
                _ => (number.or_else(|| flag(cell).map(f64::from)), false),
            };
            match (column.role, number) {
                (Some(Role::Field("alive") | Role::Dead), None) if needed => {
                    return Err(format!("its `{}` is `{cell}`, not alive or dead", column.name));
                }
                (_, None) if needed => {
                    return Err(format!("its `{}` is `{cell}`, not a number", column.name));
                }
                (Some(Role::Position(axis)), Some(number)) => position[axis] = number,
                (Some(Role::Actor), _) => actor = Some((cell, number)),
                (_, Some(time)) if is_clock => row.time = time,
                _ => {}
            }
            numbers.push(number);
        }
        if !is_placed {
            return Err("it has no position".into());
        }
        row.position = position;
        row.actor.clear();
        match actor {
            Some(("", _)) => return Err("it names no actor".into()),
            // Numeric tools write the id 7 as 7.0 or 7.000e+00. A leading `'` marks text.
            Some((cell, Some(id)))
                if id.fract() == 0.0 && cell.contains(['.', ',']) && !cell.starts_with('\'') =>
            {
                row.actor = id.to_string()
            }
            Some((cell, _)) if self.is_dump => row.actor += &name_in(cell),
            Some((cell, _)) => row.actor += cell,
            None => row.actor += ONLY_ACTOR,
        }
        Ok(())
    }
}

/// Whether a cell is a number that is not finite, as a game, pandas or a spreadsheet writes one.
fn is_lost(cell: &str) -> bool {
    let word = cell.rsplit('=').next().unwrap_or(cell);
    is_non_finite(word) || is_any(word, &["", "null", "none", "#NUM!"])
}

fn is_any(cell: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// A 2D game's facing.
fn side(cell: &str) -> Option<f64> {
    is_any(cell, &["right"]).then_some(1.0).or(is_any(cell, &["left"]).then_some(-1.0))
}

fn life(cell: &str) -> Option<bool> {
    let is_dead = is_any(cell, &["dead", "dying", "died", "killed"]);
    (is_dead || is_any(cell, &["alive", "living", "live"])).then_some(!is_dead)
}
