//! Numbers as spreadsheets write them: with either decimal mark, and with digits in groups.

use crate::import::options::Decimal;
use std::borrow::Cow;

/// What the marks in a number say of its decimal mark.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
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

/// A number as nearly all are written. With at most 15 digits, both sides of the division are exact,
/// and so it gives the nearest float.
fn parse_plain(cell: &str, decimal: Decimal) -> Option<f64> {
    const POWERS: [f64; 16] =
        [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let (sign, rest) = cell.strip_prefix('-').map_or((1.0, cell), |rest| (-1.0, rest));
    if rest.len() >= POWERS.len() {
        return None;
    }
    let mut digits = 0_i64;
    let places = match take_digits(rest.as_bytes(), &mut digits) {
        [] if !rest.is_empty() => 0,
        [mark, fraction @ ..] if char::from(*mark) == decimal.marks().0 && rest.len() > 1 => {
            take_digits(fraction, &mut digits).is_empty().then_some(fraction.len())?
        }
        _ => return None,
    };
    Some(sign * digits as f64 / POWERS[places])
}

/// Appends the leading digits to `number`, and returns the rest.
fn take_digits<'a>(mut bytes: &'a [u8], number: &mut i64) -> &'a [u8] {
    while let [digit @ b'0'..=b'9', rest @ ..] = bytes {
        (*number, bytes) = (*number * 10 + i64::from(digit - b'0'), rest);
    }
    bytes
}

/// None unless it is a finite number.
#[inline]
pub(super) fn parse(cell: &str, decimal: Decimal) -> Option<f64> {
    match cell.as_bytes() {
        [] => None,
        [first, second, ..] if first.is_ascii_alphabetic() && *second != b'=' => None,
        _ => parse_plain(cell, decimal).or_else(|| parse_written_out(cell, decimal)),
    }
}

fn parse_written_out(cell: &str, decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Point
        && let Ok(number) = cell.parse::<f64>()
    {
        return Some(number).filter(|number| number.is_finite());
    }
    // Unreal prints a coordinate as `X=1.5`.
    let labelled =
        cell.strip_prefix(['X', 'Y', 'Z', 'x', 'y', 'z']).and_then(|rest| rest.strip_prefix('='));
    let (cell, (mark, thousands)) = (tidy(labelled.unwrap_or(cell)), decimal.marks());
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

fn mark(cell: &str) -> Mark {
    let Some(last) = cell.chars().rfind(|c| matches!(c, '.' | ',')) else { return Mark::None };
    match (parse(cell, Decimal::Point), parse(cell, Decimal::Comma)) {
        (Some(_), Some(_)) if last == '.' => Mark::Either(Decimal::Point),
        (Some(_), Some(_)) => Mark::Either(Decimal::Comma),
        (Some(_), None) => Mark::Sure(Decimal::Point),
        (None, Some(_)) => Mark::Sure(Decimal::Comma),
        (None, None) => Mark::None,
    }
}

pub(super) fn parse_any(cell: &str) -> Option<f64> {
    parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma))
}

/// The numbers of a cell such as `X=1 Y=2 Z=3` or `(1.0, 2.0, 3.0)`.
pub(super) fn parts(cell: &str, decimal: Decimal) -> impl Iterator<Item = Option<f64>> {
    words(cell, decimal).map(move |word| parse(word, decimal))
}

pub(super) fn words(cell: &str, decimal: Decimal) -> impl Iterator<Item = &str> {
    let is_gap = move |c: char| " ;()[]{}<>".contains(c) || c == ',' && decimal == Decimal::Point;
    let words =
        cell.split(is_gap).filter_map(|word| word.trim_matches(',').rsplit(['=', ':']).next());
    words.filter(|word| !word.is_empty())
}

/// For each decimal mark, the first cell that is sure of it and the first that may have it.
#[derive(Default)]
pub(super) struct Marks {
    sure: [Option<(usize, String)>; 2],
    either: [Option<(usize, String)>; 2],
}

impl Marks {
    /// From then on, only a cell with a comma can tell more.
    pub(super) fn has_point(&self) -> bool {
        self.sure[Decimal::Point as usize].is_some()
    }

    pub(super) fn add(&mut self, line: usize, cell: &str) {
        let is_known = self.has_point() && !cell.contains(',');
        let first = match if is_known { Mark::None } else { mark(cell) } {
            Mark::Sure(mark) => &mut self.sure[mark as usize],
            Mark::Either(mark) => &mut self.either[mark as usize],
            Mark::None => return,
        };
        first.get_or_insert_with(|| (line, cell.into()));
    }

    /// The file's decimal mark, or else a cell that can be read both ways, with its line.
    pub(super) fn decimal(&self, delimiter: u8) -> Result<Decimal, (usize, String)> {
        match (&self.sure, &self.either) {
            ([Some(point), Some(comma)], _) => Err(point.max(comma).clone()),
            ([Some(_), None], _) => Ok(Decimal::Point),
            ([None, Some(_)], _) => Ok(Decimal::Comma),
            (_, [_, Some(comma)]) => Err(comma.clone()),
            // Semicolons come from the countries that part thousands with a point.
            (_, [Some(point), _]) if delimiter == b';' => Err(point.clone()),
            _ => Ok(Decimal::Point),
        }
    }
}

pub(super) fn flag(cell: &str) -> Option<bool> {
    let is = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    is(["true", "yes"]).then_some(true).or(is(["false", "no"]).then_some(false))
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn the_short_cuts_read_a_cell_as_the_standard_parser_does(
            cell in "-?[0-9]{0,9}[.,]?[0-9]{0,9}|[-+0-9.,eXx= ]{0,6}|inf|NaN"
        ) {
            for decimal in [Decimal::Point, Decimal::Comma] {
                let [quick, slow] = [parse, parse_written_out].map(|parse| parse(&cell, decimal));
                assert_eq!(quick.map(f64::to_bits), slow.map(f64::to_bits));
            }
        }
    }
}
