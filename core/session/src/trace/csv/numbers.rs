//! Numbers as spreadsheets write them: with either decimal mark, and with digits in groups.

use super::options::Decimal;
use std::borrow::Cow;

/// What the marks in a number say of its decimal mark.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marks {
    None,
    Sure(Decimal),
    /// As in `1.234`: this one, unless it parts thousands.
    Either(Decimal),
}

impl Decimal {
    /// The decimal mark, and the one between thousands.
    fn marks(self) -> (char, char) {
        if self == Self::Point { ('.', ',') } else { (',', '.') }
    }
}

fn tidy(cell: &str) -> Cow<'_, str> {
    const GAPS: [char; 4] = [' ', '\u{a0}', '\u{202f}', '\''];
    if !cell.contains(GAPS) && !cell.contains('−') {
        return cell.into();
    }
    let threes = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let cell = cell.trim_start_matches('\'').replace('−', "-");
    if cell.split(GAPS).skip(1).all(threes) { cell.replace(GAPS, "") } else { cell }.into()
}

fn is_grouped(whole: &str, mark: char) -> bool {
    let mut groups = whole.trim_start_matches(['-', '+']).split(mark);
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit()))
}

/// None unless it is a finite number.
pub(super) fn parse(cell: &str, decimal: Decimal) -> Option<f64> {
    let (cell, (mark, thousands)) = (tidy(cell), decimal.marks());
    let number = if cell.contains([thousands, ',']) {
        let (whole, fraction) = cell.split_once(mark).unwrap_or((&cell, ""));
        if fraction.contains(thousands)
            || whole.contains(thousands) && !is_grouped(whole, thousands)
        {
            return None;
        }
        cell.replace(thousands, "").replace(mark, ".").parse()
    } else {
        cell.parse()
    };
    number.ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn marks(cell: &str) -> Marks {
    let Some(last) = cell.chars().rfind(|c| matches!(c, '.' | ',')) else { return Marks::None };
    match (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)) {
        (Some(_), Some(_)) if last == '.' => Marks::Either(Decimal::Point),
        (Some(_), Some(_)) => Marks::Either(Decimal::Comma),
        (Some(_), None) => Marks::Sure(Decimal::Point),
        (None, Some(_)) => Marks::Sure(Decimal::Comma),
        (None, None) => Marks::None,
    }
}

pub(super) fn parse_any(cell: &str) -> Option<f64> {
    parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma))
}

/// The decimal mark of a file's cells, or else a cell that can be read both ways, with its line.
pub(super) fn decimal_of<'a>(
    cells: impl Iterator<Item = (usize, &'a str)>,
    delimiter: u8,
) -> Result<Decimal, (usize, &'a str)> {
    let (mut sure, mut either) = ([None; 2], [None; 2]);
    for (line, cell) in cells {
        match marks(cell) {
            Marks::Sure(mark) => sure[mark as usize].get_or_insert((line, cell)),
            Marks::Either(mark) => either[mark as usize].get_or_insert((line, cell)),
            Marks::None => continue,
        };
    }
    match (sure, either) {
        ([Some(point), Some(comma)], _) => Err(point.max(comma)),
        ([Some(_), None], _) => Ok(Decimal::Point),
        ([None, Some(_)], _) => Ok(Decimal::Comma),
        (_, [_, Some(comma)]) => Err(comma),
        // Semicolons come from the countries that part thousands with a point.
        (_, [Some(point), _]) if delimiter == b';' => Err(point),
        _ => Ok(Decimal::Point),
    }
}

pub(super) fn flag(cell: &str) -> Option<bool> {
    let is = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    is(["true", "yes"]).then_some(true).or(is(["false", "no"]).then_some(false))
}
