//! Wording that the log, the findings, the panels and the exports share.

use footwork_session::Changes;
pub use footwork_session::escape::one_line;
use footwork_session::escape::quoted;
use footwork_session::trace::Engine;
use footwork_sim::setting::{Kind, Setting, Value};
use footwork_sim::{Section, Settings};

/// A whole number, never "-0".
pub fn whole(number: f64) -> String {
    format!("{:.0}", number.round() + 0.0)
}

/// With at most `decimals` places, and no trailing zeros.
pub fn rounded(number: f64, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    ((number * scale).round() / scale + 0.0).to_string()
}

/// Rounded to so many significant digits.
pub(crate) fn significant(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// As [`shown`], with lengths in the engine's own unit.
pub fn in_game_units(setting: &Setting, value: &Value, engine: Engine) -> String {
    match (value, setting.range.unit.strip_prefix("cm"), engine.unit()) {
        (Value::Number(number), Some(per), (unit, centimetres)) => {
            format!("{} {unit}{per}", significant(number / centimetres, 4))
        }
        _ => shown(setting, value),
    }
}

pub fn cm(length: f64) -> String {
    format!("{} cm", whole(length))
}

pub(crate) fn milliseconds(seconds: f64) -> String {
    format!("{} ms", whole(seconds * 1000.0))
}

pub(crate) fn point(at: glam::DVec3) -> String {
    format!("({})", at.to_array().map(whole).join(", "))
}

/// "30° to the right", or "straight ahead".
pub fn side(angle: f64) -> String {
    match angle.round() {
        0.0 => "straight ahead".into(),
        angle => format!("{}° to the {}", angle.abs(), if angle > 0.0 { "right" } else { "left" }),
    }
}

/// With a capital; only for text that does not start with a name.
pub(crate) fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `lands_short` as "Lands short".
pub fn title(key: &str) -> String {
    sentence(&key.replace('_', " "))
}

/// A value as it is typed after `--set KEY=`.
pub fn typed(value: &Value) -> String {
    match value {
        Value::Table(entries) => {
            let entries = entries.iter().map(|(key, value)| match value {
                Value::Text(text) => format!("{key}={}", quoted(text)),
                value => format!("{key}={}", typed(value)),
            });
            format!("{{{}}}", entries.collect::<Vec<_>>().join(","))
        }
        Value::Unset => "none".into(),
        Value::Flag(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => text.clone(),
        Value::List(items) => {
            format!("[{}]", items.iter().map(typed).collect::<Vec<_>>().join(","))
        }
    }
}

/// A value as a panel shows it: a choice by its label, a number with its unit.
pub fn shown(setting: &Setting, value: &Value) -> String {
    match (setting.kind, value) {
        (_, Value::Unset) => "unset".into(),
        (Kind::Choice(choices), Value::Text(key)) => {
            choices.iter().find(|choice| choice.key == key).map_or(key.as_str(), |c| c.label).into()
        }
        (_, Value::Number(number)) => {
            format!("{} {}", rounded(*number, 4), setting.range.unit).trim_end().replace(" °", "°")
        }
        (_, value) => typed(value),
    }
}

/// `key=value`, for each change, as `--set` reads it back.
pub fn assignments(changes: &Changes) -> Vec<String> {
    let is_word = |text: &str| {
        text.starts_with(char::is_alphabetic)
            && text.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !matches!(text, "true" | "false" | "null" | "inf" | "nan")
    };
    let each = changes.iter().map(|(key, value)| match value {
        Value::Text(text) if !is_word(text) => format!("{key}={}", quoted(text)),
        value => format!("{key}={}", typed(value)),
    });
    each.collect()
}

/// The `--set` flags of `changes`, quoted for this system's shell where they need it.
pub fn set_flags(changes: &Changes) -> String {
    let flag = |text: String| format!("--set {}", shell_word(&text, cfg!(windows)));
    assignments(changes).into_iter().map(flag).collect::<Vec<_>>().join(" ")
}

fn shell_word(text: &str, for_windows: bool) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || "_-.=".contains(c)) {
        return text.into();
    }
    if !for_windows {
        return format!("'{}'", text.replace('\'', r"'\''"));
    }
    // cmd and PowerShell 7 agree only on a doubled quote. The other marks can stand only within a
    // TOML string, so they get its escapes.
    let text = text.replace(r"\\", r"\u005C").replace("\\\"", r"\u0022");
    let text = footwork_session::escape::spelt_out(&text, |c| "%!$`“”„".contains(c));
    format!("\"{}\"", text.replace('"', "\"\""))
}

#[test]
fn a_flag_stays_text_in_each_shell() {
    let flag = r#"actor."it's $a \"%b%\" \\".team=1"#;
    assert_eq!(shell_word(flag, false), r#"'actor."it'\''s $a \"%b%\" \\".team=1'"#);
    let windows = r#""actor.""it's \u0024a \u0022\u0025b\u0025\u0022 \u005C"".team=1""#;
    assert_eq!(shell_word(flag, true), windows);
    let read = windows[1..windows.len() - 1].replace("\"\"", "\"");
    assert_eq!(footwork_session::key::split(&read), footwork_session::key::split(flag));
}

/// The heading of a table of settings, such as "Style default".
pub fn heading(section: &Section, settings: &Settings) -> String {
    let montage = |name| settings.combat.montages.get(name);
    match section {
        Section::Move(name) => format!("Move {name}"),
        Section::Montage(name) => format!("Montage {name}"),
        Section::MontageSection(name, index) => {
            let section = montage(name).and_then(|montage| montage.sections.get(*index));
            format!("Section {} of {name}", section.map_or("?", |section| &section.name))
        }
        Section::Window(name, index) => {
            let window = montage(name).and_then(|montage| montage.windows.get(*index));
            format!("{} {index} of {name}", window.map_or("Window", |w| w.window_type().label()))
        }
        Section::Weapon(name) => format!("Weapon {name}"),
        Section::Style(name) => format!("Style {name}"),
        Section::Actor(name) => format!("Actor {name}"),
        Section::Traversal => "Traversal".into(),
        Section::ChooserRow(movement, index) => {
            let row = settings.traversal.chooser(*movement).get(*index);
            format!(
                "{} chooser, row {index}: {}",
                movement.label(),
                row.map_or("?", |row| &row.montage)
            )
        }
        Section::Units(name) => format!("Units {name}"),
        Section::Crowd => "Crowd".into(),
        Section::Stride => "Stride".into(),
        Section::StridePart(part) => format!("Stride: {}", part.label()),
        Section::Foot(name) => format!("Foot {name}"),
        Section::Locomotion => "Locomotion".into(),
        Section::Findings => "Finding limits".into(),
        Section::Network => "Network".into(),
        Section::Game => "The game's values".into(),
        Section::Machine(machine, section) => {
            format!("{} on the {}", heading(section, settings), machine.key())
        }
    }
}

/// Such as "2 actors" and "12 units". A kind that a session lacks is left out.
pub fn cast_size(actors: usize, units: usize) -> Vec<String> {
    let kinds = [(actors, "actor"), (units, "unit")].into_iter();
    let kinds = kinds.filter(|&(count, noun)| count > 0 || noun == "actor" && units == 0);
    kinds
        .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
        .collect()
}

/// "1 attack", "3 attacks"
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "1 match", "3 matches"
pub fn matches(count: usize) -> String {
    format!("{count} {}", if count == 1 { "match" } else { "matches" })
}
