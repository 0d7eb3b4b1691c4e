//! A condition that fits a session's names, and whether it holds for one sample.

use super::names::{Row, Source, Variable};
use footwork_session::Cell;
use footwork_sim::Name;
use std::cmp::Ordering;

#[derive(Clone, Debug)]
pub struct Condition {
    pub(super) test: Test,
    /// Those that it reads, in the order in which it names them.
    pub(super) variables: Vec<Variable>,
    /// What may be a slip, though it is no error: a text that never occurs, for one.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    Numbers(fn(Ordering) -> bool, [Number; 2]),
    Equal([Text; 2]),
    /// The first is a part of the second.
    Within([Text; 2]),
    Defined(Source),
}

#[derive(Clone, Debug)]
pub(super) enum Number {
    Constant(f64),
    Read(Source),
    Of(fn(f64, f64) -> f64, Box<[Number; 2]>),
}

#[derive(Clone, Debug)]
pub(super) enum Text {
    Constant(Name),
    Read(Source),
}

impl Test {
    /// None where it turns on a number that the sample lacks, as with SQL's null. So neither
    /// `health < 10` nor `not health < 10` holds for an actor that has no health.
    pub(super) fn holds(&self, row: &Row) -> Option<bool> {
        let unless_one_is = |decisive: bool, tests: &[Self]| {
            let mut result = Some(!decisive);
            for test in tests {
                match test.holds(row) {
                    Some(own) if own == decisive => return Some(decisive),
                    Some(_) => {}
                    None => result = None,
                }
            }
            result
        };
        match self {
            Self::All(tests) => unless_one_is(false, tests),
            Self::Any(tests) => unless_one_is(true, tests),
            Self::Not(test) => test.holds(row).map(|holds| !holds),
            Self::Numbers(accepts, [a, b]) => a.of(row)?.partial_cmp(&b.of(row)?).map(accepts),
            Self::Equal([a, b]) => Some(a.with(row, |a| b.with(row, |b| a == b))),
            Self::Within([a, b]) => Some(a.with(row, |a| b.with(row, |b| b.contains(a)))),
            Self::Defined(source) => Some(source.read(row) != Cell::Empty),
        }
    }
}

impl Number {
    fn of(&self, row: &Row) -> Option<f64> {
        match self {
            Self::Constant(number) => Some(*number),
            Self::Read(source) => match source.read(row) {
                Cell::Number(number) => Some(number),
                Cell::Flag(flag) => Some(flag.into()),
                _ => None,
            },
            Self::Of(function, parts) => {
                Some(function(parts[0].of(row)?, parts[1].of(row)?)).filter(|it| !it.is_nan())
            }
        }
    }
}

impl Text {
    /// A text that the sample lacks is empty, so `montage != "roll"` holds while none plays.
    fn with(&self, row: &Row, test: impl FnOnce(&str) -> bool) -> bool {
        match self {
            Self::Constant(text) => test(text),
            Self::Read(source) => test(row.text(&source.read(row))),
        }
    }
}
