//! The columns without a role: joints, values, and what they suggest about the file.

use super::Remarks;
use super::cells::name_in;
use super::columns::Role;
use super::rows::Row;
use super::table::Table;
use crate::FIELDS;

#[derive(Default)]
pub(super) struct Extras {
    /// Each with the columns of its x, y and z.
    pub joints: Vec<(String, [usize; 3])>,
    pub values: Vec<(String, usize)>,
    /// In a `dump`, each of [`CONTROLS`] by its place in [`FIELDS`], with its column.
    pub controls: Vec<(usize, usize)>,
    pub lock: Option<usize>,
}

/// The numbers of a `dump` that a game's trace has no field for.
const CONTROLS: [&str; 6] =
    ["stick_x", "stick_y", "aim", "movement_input_x", "movement_input_y", "root_offset"];

/// Far past any stick, angle or offset.
const CONTROL_LIMIT: f64 = 1e6;

/// The control in a column of `row`, unless it is empty or unusable.
pub(super) fn control(row: &Row, index: usize) -> Option<f64> {
    row.numbers[index].filter(|number| number.abs() <= CONTROL_LIMIT)
}

impl Extras {
    pub(super) fn of(table: &Table, rows: &[Row], is_dump: bool, remarks: &mut Remarks) -> Self {
        let free = table
            .columns
            .iter()
            .enumerate()
            .filter(|(_, c)| c.role.is_none() && !c.name.is_empty());
        let free: Vec<_> = free.map(|(index, column)| (index, column.name.as_str())).collect();
        let find =
            |name: String| Some(free.iter().find(|(_, own)| own.eq_ignore_ascii_case(&name))?.0);
        let named =
            |heading: &str| if is_dump { name_in(heading).into() } else { heading.to_string() };
        let joints = free.iter().filter_map(|&(x, name)| {
            let joint = name.strip_suffix(".x").or(name.strip_suffix(".X"))?;
            Some((named(joint), [x, find(format!("{joint}.y"))?, find(format!("{joint}.z"))?]))
        });
        let mut extras = Self { joints: joints.collect(), ..Self::default() };
        for &(index, name) in &free {
            let mut given = rows.iter().filter(|row| !row.cells[index].is_empty());
            if extras.joints.iter().any(|(_, columns)| columns.contains(&index)) {
                continue;
            } else if is_dump && name == "lock" {
                extras.lock = Some(index);
            } else if is_dump && CONTROLS.contains(&name) {
                let field = FIELDS.iter().position(|field| field.name == name);
                extras.controls.extend(field.map(|field| (field, index)));
                if let Some(row) = given.find(|row| control(row, index).is_none()) {
                    let cause = format!(
                        "`{name}` is not a number within ±{CONTROL_LIMIT}; every such cell of it is left out"
                    );
                    remarks.warnings.push((row.line, cause));
                }
            } else if given.clone().any(|row| row.numbers[index].is_some()) {
                let name = named(name);
                extras.values.push((name.strip_prefix("values.").unwrap_or(&name).into(), index));
            } else if given.next().is_some() && !is_dump {
                remarks.warnings.push((
                    table.line,
                    format!("the column `{name}` holds no numbers, and is left out"),
                ));
            }
        }
        extras.warn_of_turns(table, rows, remarks);
        warn_of_heights(table, remarks);
        extras
    }

    /// Such as the rows of a headset's two eyes.
    fn warn_of_turns(&self, table: &Table, rows: &[Row], remarks: &mut Remarks) {
        let alternates = |index: usize| {
            rows.windows(3).all(|r| {
                r[0].cells[index] == r[2].cells[index] && r[0].cells[index] != r[1].cells[index]
            })
        };
        if table.index(Role::Actor).is_none()
            && rows.len() > 10
            && let Some((name, index)) = self.values.iter().find(|(_, index)| alternates(*index))
        {
            let (first, second) = (&rows[0].cells[*index], &rows[1].cells[*index]);
            let cause = format!(
                "`{name}` alternates between {first} and {second}, as if two tracks took turns; they are read as one, and --only {name}={first} keeps the first"
            );
            remarks.warnings.push((table.line, cause));
        }
    }
}

/// Trackers of pedestrians give the height of the head as z, and say so in a remark.
fn warn_of_heights(table: &Table, remarks: &mut Remarks) {
    let says = |line: &str| {
        ["height of person", "body height"].iter().any(|words| line.to_lowercase().contains(words))
    };
    let remark = table.preamble.iter().find(|(_, line)| says(line));
    if let (Some((line, _)), Some(z)) = (remark, table.index(Role::Position(2))) {
        let mut names: Vec<_> = table
            .columns
            .iter()
            .map(|c| c.name.split(['/', ' ', '(', '[']).next().unwrap_or_default())
            .collect();
        names[z] = "_";
        let cause = format!(
            "z may be body height, but is read as the feet; --columns {} drops it, and --radius 15 gives capsules as narrow as people",
            names.join(",")
        );
        remarks.warnings.push((*line, cause));
    }
}
