//! What one pass over the rows learns of a file, in memory that does not grow with its length.

use super::columns::Role;
use super::numbers::Marks;
use super::rows::{Layout, Read, Row};
use super::table::{Fault, Table};
use crate::import::step_stats::{LastSeen, StepStats};
use foldhash::fast::RandomState;
use glam::DVec3;
use indexmap::{IndexMap, IndexSet};

/// How many rows are kept to be shown.
pub(super) const PREVIEW: usize = 16;

#[derive(Clone, Default)]
pub(super) struct ColumnSurvey {
    /// How many of its cells are numbers, and how many other text.
    pub numbers: usize,
    pub texts: usize,
    pub largest: f64,
    /// Whether a number is not a whole one, or not even a half, or not −1, 0 or 1.
    pub has_fraction: bool,
    pub is_fine: bool,
    pub is_more_than_sign: bool,
    pub has_negative: bool,
    /// The first line with text or with a huge number.
    pub first_unusable: Option<usize>,
}

/// Far past any stick, angle or offset.
pub(super) const CONTROL_LIMIT: f64 = 1e6;

/// What is given once for an actor, in the file's units.
pub(super) struct FirstRow {
    pub line: usize,
    pub radius: Option<f64>,
    pub half_height: Option<f64>,
    pub team: Option<String>,
    pub rows: usize,
}

/// What does not depend on the order of the rows, and whether they are in order of time.
#[derive(Default)]
pub(super) struct RowStats {
    pub rows: usize,
    pub skipped: usize,
    pub first_skipped: Option<Fault>,
    pub marks: Marks,
    pub columns: Vec<ColumnSurvey>,
    pub actors: IndexMap<String, FirstRow, RandomState>,
    pub teams: IndexSet<String>,
    /// The least and the greatest coordinates.
    pub extent: Option<[DVec3; 2]>,
    pub is_unordered: bool,
    /// How often a row names another actor than the one before.
    pub switches: usize,
    /// How often the frame column rises while the time column does not.
    pub clocks_disagree: usize,
    last: Option<(f64, usize, Option<[f64; 2]>)>,
}

impl RowStats {
    pub(super) fn add(&mut self, layout: &Layout, read: &Read) {
        let (Ok(row) | Err((row, _))) = read;
        let table = &layout.table;
        if !self.marks.has_point() || row.cells.has_comma() {
            for (cell, column) in row.cells.iter().zip(&table.columns) {
                if column.role != Some(Role::Actor) && !column.name.is_empty() {
                    self.marks.add(row.line, cell);
                }
            }
        }
        if let Err((row, cause)) = read {
            self.skipped += 1;
            self.first_skipped.get_or_insert_with(|| (row.line, cause.clone()));
            return;
        }
        self.rows += 1;
        self.columns.resize(table.columns.len(), ColumnSurvey::default());
        for (index, (column, number)) in self.columns.iter_mut().zip(&row.numbers).enumerate() {
            column.add(
                row.line,
                *number,
                number.is_some() || row.cells.get(index).is_some_and(|cell| !cell.is_empty()),
            );
        }
        if row.position.is_finite() {
            let [least, most] = self.extent.unwrap_or([row.position; 2]);
            self.extent = Some([least.min(row.position), most.max(row.position)]);
        }
        let number = |role| row.numbers[table.index(role)?];
        let actor = self.actors.get_index_of(&row.actor).unwrap_or_else(|| {
            let team = table.index(Role::Field("team")).map(|index| row.cells[index].to_string());
            let team = team.filter(|team| !team.is_empty());
            self.teams.extend(team.clone());
            let [radius, half_height] = ["radius", "half_height"].map(|f| number(Role::Field(f)));
            let first = FirstRow { line: row.line, radius, half_height, team, rows: 0 };
            self.actors.insert_full(row.actor.clone(), first).0
        });
        self.actors[actor].rows += 1;
        let clocks = number(Role::Frame).zip(number(Role::Time)).map(Into::into);
        if let Some((time, other, before)) = self.last.replace((row.time, actor, clocks)) {
            self.is_unordered |= row.time < time;
            self.switches += usize::from(other != actor);
            let disagree = |([f0, t0], [f1, t1]): ([f64; 2], [f64; 2])| f1 > f0 && t1 <= t0;
            self.clocks_disagree += usize::from(before.zip(clocks).is_some_and(disagree));
        }
    }
}

impl ColumnSurvey {
    fn add(&mut self, line: usize, number: Option<f64>, is_filled: bool) {
        if number.map_or(is_filled, |number| number.abs() > CONTROL_LIMIT) {
            self.first_unusable.get_or_insert(line);
        }
        let Some(number) = number else { return self.texts += usize::from(is_filled) };
        self.numbers += 1;
        self.largest = self.largest.max(number.abs());
        self.has_fraction = self.has_fraction || number.fract() != 0.0;
        self.is_fine = self.is_fine || (number * 2.0).fract() != 0.0;
        self.is_more_than_sign |= number != 0.0 && number.abs() != 1.0;
        self.has_negative |= number < 0.0;
    }
}

/// What the rows show in order of time.
#[derive(Default)]
pub(super) struct Motion {
    pub step_stats: StepStats,
    pub first_rows: Vec<Row>,
    /// How many rows put an actor elsewhere at a time that it has a row for, and the first of
    /// them: its line, the earlier line and the actor.
    pub doubles: usize,
    pub first_double: Option<(usize, usize, String)>,
    /// How often the montage changes from one of an actor's rows to the next.
    pub montage_changes: usize,
    /// How many of those rows continue a path of their own, rather than that of the row before.
    twin_rows: usize,
    /// By the actor's place in the census.
    latest: Vec<Latest>,
}

/// An actor's rows at its latest time, and at the time before.
#[derive(Clone, Default)]
struct Latest {
    now: Vec<LastSeen>,
    before: Vec<LastSeen>,
    /// Of the first row at its latest time.
    line: usize,
    montage: Option<f64>,
}

/// Of the rows that share a name and a time, only so many are surveyed.
const SURVEYED_TWINS: usize = 32;

impl Motion {
    pub(super) fn add(&mut self, layout: &Layout, row_stats: &RowStats, row: &Row) {
        if self.first_rows.len() < PREVIEW {
            self.first_rows.push(row.clone());
        }
        let actor = row_stats.actors.get_index_of(&row.actor).filter(|_| row.position.is_finite());
        let Some(actor) = actor else { return };
        self.latest.resize_with(self.latest.len().max(actor + 1), Latest::default);
        let own = &mut self.latest[actor];
        let montage = layout.table.index(Role::Field("montage")).and_then(|at| row.numbers[at]);
        let same_time = own.now.last().copied().filter(|last| last.time == row.time);
        if same_time.is_none() {
            self.montage_changes += usize::from(!own.now.is_empty() && own.montage != montage);
            std::mem::swap(&mut own.now, &mut own.before);
            own.now.clear();
            (own.line, own.montage) = (row.line, montage);
        }
        if same_time.is_some_and(|last| last.position == row.position)
            || own.now.len() >= SURVEYED_TWINS
        {
            return;
        }
        let away = |last: &LastSeen| last.position.distance(row.position);
        let nearest = own.before.iter().copied().min_by(|a, b| away(a).total_cmp(&away(b)));
        if let Some(last) = same_time {
            self.doubles += 1;
            self.first_double.get_or_insert_with(|| (row.line, own.line, row.actor.clone()));
            self.twin_rows += usize::from(nearest.is_some_and(|it| 2.0 * away(&it) < away(&last)));
        }
        own.now.push(self.step_stats.note(nearest, row.time, row.position));
    }

    /// Whether rows with one name and one time are several actors, and not a clock that is too coarse.
    pub(super) fn has_namesakes(&self, table: &Table) -> bool {
        table.index(Role::Actor).is_some() && 2 * self.twin_rows > self.doubles
    }
}
