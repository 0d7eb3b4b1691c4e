//! Other values for a setting, for the tests that each one changes some result.

use footwork_sim::setting::{Kind, Setting, Value};

pub(crate) fn other_values(setting: &Setting) -> Vec<Value> {
    let numbers =
        |numbers: &[f64]| Value::List(numbers.iter().copied().map(Value::Number).collect());
    let words = |words: &[&str]| words.iter().map(|word| Value::Text((*word).into())).collect();
    let (from, to) = setting.range.usual;
    match setting.kind {
        Kind::Flag => vec![Value::Flag(true), Value::Flag(false)],
        Kind::Number => {
            [0.0, 0.1, 0.3, 0.65, 1.0].map(|share| Value::Number(from + (to - from) * share)).into()
        }
        Kind::Integer => vec![Value::Number(1.0)],
        Kind::Integers => vec![numbers(&[7.0])],
        Kind::Vector => vec![numbers(&[0.0, 1.0, 0.0])],
        Kind::Name => words(&["other", "two", "axe", "soulslike", "none"]),
        Kind::Choice(choices) => {
            words(&choices.iter().map(|choice| choice.key).collect::<Vec<_>>())
        }
        Kind::TimeCurve => words(&["ease_in_out"]),
        Kind::AngleCurve => vec![Value::List(vec![numbers(&[0.0, 2.0]), numbers(&[180.0, 30.0])])],
    }
}
