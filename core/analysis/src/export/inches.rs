//! The stride node's values in Source 2's units. Y is left there, but none of them is a vector.

use footwork_sim::Section;
use footwork_sim::setting::{Setting, Value};
use footwork_sim::stride::{SpeedFunction, Stride, StridePart};

const CM_PER_INCH: f64 = 2.54;

/// A value of one of `stride`'s tables, and its unit.
pub(super) fn convert(
    stride: &Stride,
    section: &Section,
    setting: &Setting,
    value: &Value,
) -> (Value, &'static str) {
    let function = match section {
        Section::StridePart(StridePart::Damping) => Some(stride.damping.speed_function),
        Section::StridePart(StridePart::RootHeightDamping) => {
            Some(stride.root_height_damping.speed_function)
        }
        _ => None,
    };
    // A spring's Speed Scale is a frequency, and Constant's a speed.
    let is_speed = setting.key == "speed_scale" && function == Some(SpeedFunction::Constant);
    // To a millionth, which hides the division's last bit.
    let inches = |cm: f64| Value::Number((cm / CM_PER_INCH * 1e6).round() / 1e6);
    match (value, if is_speed { "cm/s" } else { setting.range.unit }) {
        (Value::Number(cm), "cm") => (inches(*cm), "in"),
        (Value::Number(cm), "cm/s") => (inches(*cm), "in/s"),
        (_, unit) => (value.clone(), unit),
    }
}
