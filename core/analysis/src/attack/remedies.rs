//! Builds the changes that a fault proposes.

use footwork_session::{Changes, key};
use footwork_sim::Section;
use footwork_sim::setting::Value;

pub(super) fn number(section: &Section, name: &str, number: f64) -> Changes {
    Changes::from([(key::of(section, name), Value::Number(number))])
}

pub(super) fn word(section: &Section, name: &str, word: &str) -> Changes {
    Changes::from([(key::of(section, name), Value::Text(word.into()))])
}

/// The next multiple of `step` above `value`: a number that a designer would type.
pub(super) fn round_up(value: f64, step: f64) -> f64 {
    ((value / step).floor() + 1.0) * step
}
