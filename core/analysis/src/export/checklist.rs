//! The changes as a Markdown checklist, under the places where a designer sets them.

use super::place::{self, Place};
use super::property::{Property, window_pairs};
use super::{Export, Exported, inches, names};
use crate::markdown::code;
use crate::words;
use footwork_session::key;
use footwork_session::trace::Engine;
use footwork_sim::Section;
use footwork_sim::montage::{Montage, Window};
use footwork_sim::setting::{Kind, Setting, Value};
use footwork_sim::stride::Stride;
use std::collections::BTreeMap;

const FOOTWORK_ALONE: &str = "Footwork's alone: nothing to set in Unreal";
const AGAINST_DEFAULTS: &str = "Nothing was changed, so this lists what differs from the defaults. \
    Styles that no character has are left out.";

/// The lines under each heading.
type Items = BTreeMap<(Place, Section), Vec<String>>;

impl Export<'_> {
    /// With no changes, it lists what differs from the defaults, unless only changes are wanted.
    pub fn checklist(&self) -> Exported {
        let against_defaults = self.before == self.after && !self.changed_only;
        let mut items = self.reshaped();
        for mut property in self.properties() {
            if against_defaults {
                let worn =
                    |name: &str| self.after.actors.iter().any(|a| *a.settings.style == *name);
                let unworn = matches!(&property.section, Section::Style(name) if !worn(name));
                // A chooser's row is data, and a controller follows from the script: neither has a default.
                if unworn
                    || property.setting.key == "controlled_by"
                    || property.place == Place::Chooser && property.section != Section::Traversal
                {
                    continue;
                }
                property.old = property.default().or(property.old);
            } else {
                property.old = property.old.take().or_else(|| property.default());
            }
            let timed = matches!(property.setting.key, "start" | "end") && property.old.is_none();
            if self.is_in_code(&property.section) {
                property.place = Place::Code;
            }
            let line = match property.place {
                Place::Code => self.line_in_game_units(&property).filter(|_| !against_defaults),
                Place::StrideNode => self.line_in_inches(&property, against_defaults),
                _ => (property.is_changed() && !timed).then(|| line(&property)),
            };
            if let Some(mut line) = line {
                let key = key::of(&property.section, property.setting.key);
                if let Some(source) = self.trace.and_then(|trace| trace.sources.get(&key)) {
                    line += &format!(", in {}", code(source));
                }
                line.extend(self.time_in_editor(&property));
                items.entry((property.place, property.section)).or_default().push(line);
            }
        }
        let has = |wanted: fn(Place) -> bool| items.keys().any(|(place, _)| wanted(*place));
        let engines = match has(|place| place == Place::StrideNode) {
            _ if has(|place| place == Place::Code) => "the game",
            false => "Unreal",
            true if has(|place| !matches!(place, Place::StrideNode | Place::Footwork)) => {
                "Unreal and Source 2"
            }
            true => "Source 2",
        };
        let mut text = format!("# Settings to change in {engines}\n\n");
        text += match (against_defaults, items.is_empty()) {
            (true, false) => AGAINST_DEFAULTS,
            (true, true) => "Nothing was changed, and nothing in use differs from the defaults.",
            (false, true) => "There is nothing to change.",
            (false, false) => "Each line gives the old value, then the new one.",
        };
        text += "\n";
        let mut last = String::new();
        for ((place, section), lines) in items {
            // A window is found by the times that it has now, before the designer moves it.
            let found = self.counterpart(&section).filter(|_| place == Place::Window);
            let mut heading = match &found {
                Some(old) => place.heading(old, self.before, code),
                None => place.heading(&section, self.after, code),
            };
            let mut lead = String::new();
            if place == Place::Footwork {
                lead = std::mem::replace(&mut heading, FOOTWORK_ALONE.into()) + ": ";
            }
            if heading != last || place != Place::Footwork {
                text += &format!("\n## {heading}\n\n");
                last = heading;
            }
            text.extend(lines.iter().map(|line| format!("- [ ] {lead}{line}\n")));
        }
        Exported { text, notes: Vec::new() }
    }

    /// The editor shows a montage's times without its Rate Scale.
    fn time_in_editor(&self, property: &Property) -> Option<String> {
        let (Section::Window(name, _) | Section::MontageSection(name, _)) = &property.section
        else {
            return None;
        };
        let rate = self.after.combat.montages.get(name)?.settings.rate_scale?;
        let time =
            property.new.number().filter(|_| matches!(property.setting.key, "start" | "end"))?;
        Some(format!(" as it plays; at its Rate Scale, enter **{:.3} s**", time * rate))
    }

    /// Whether these settings stand for a game's own code, and not for the modelled plugins.
    fn is_in_code(&self, section: &Section) -> bool {
        let is_elsewhere =
            self.trace.is_some_and(|it| !matches!(it.engine, Engine::Unreal | Engine::Footwork));
        match section {
            Section::Window(name, _) | Section::Montage(name) => {
                self.after.combat.montages.get(name).is_some_and(|it| it.lunge().is_some())
            }
            _ => *section == Section::Locomotion && is_elsewhere,
        }
    }

    fn line_in_game_units(&self, property: &Property) -> Option<String> {
        if property.section == Section::Game {
            let [old, new] = [property.old.as_ref()?, &property.new].map(words::typed);
            let name = code(property.setting.key);
            return property.is_changed().then(|| format!("{name}: {old} → **{new}**"));
        }
        let engine = self.trace.map(|trace| trace.engine).unwrap_or_default();
        let [old, new] = [property.old.as_ref()?, &property.new]
            .map(|it| words::in_game_units(property.setting, it, engine));
        property.is_changed().then(|| format!("{}: {old} → **{new}**", property.setting.label))
    }

    /// None if Source 2's value stays as it is.
    fn line_in_inches(&self, property: &Property, against_defaults: bool) -> Option<String> {
        let Property { section, setting, old, new, .. } = property;
        let before = if against_defaults { &Stride::default() } else { &self.before.stride };
        let [old, new] =
            [(before, old.as_ref()?), (&self.after.stride, new)].map(|(stride, value)| {
                match inches::convert(stride, section, setting, value) {
                    (Value::Number(number), unit) => with_unit(number, unit),
                    (value, _) => shown(setting, &value),
                }
            });
        (old != new).then(|| format!("{}: {old} → **{new}**", setting.label))
    }

    /// The changes that are no setting's: windows, sections and root motion.
    pub(super) fn reshaped(&self) -> Items {
        let (mut items, none) = (Items::new(), Montage::default());
        for (name, new) in &self.after.combat.montages {
            let old = self.before.combat.montages.get(name).unwrap_or(&none);
            let mut add =
                |place, section, line| items.entry((place, section)).or_default().push(line);
            let pairs = window_pairs(old, new);
            for (index, (window, pair)) in new.windows.iter().zip(&pairs).enumerate() {
                let line = match pair.and_then(|pair| old.windows.get(pair)) {
                    Some(was) if was.window_type() == window.window_type() => continue,
                    Some(was) => new_kind(was, window),
                    None if window.warp().is_some() => {
                        format!(
                            "Add this window, with the Root Motion Modifier {}",
                            modifier(window)
                        )
                    }
                    None => "Add this window".into(),
                };
                add(Place::Window, Section::Window(name.clone(), index), line);
            }
            let mut whole = |line| add(Place::Montage, Section::Montage(name.clone()), line);
            for (index, window) in old.windows.iter().enumerate() {
                if !pairs.contains(&Some(index)) {
                    whole(format!("Remove the {}", place::notify(window)));
                }
            }
            for (verb, from, to) in [("Remove", old, new), ("Add", new, old)] {
                for section in &from.sections {
                    if to.sections.iter().all(|other| other.name != section.name) {
                        let (name, times) = (code(&section.name), place::times(section.span));
                        whole(format!("{verb} the section {name}, {times}"));
                    }
                }
            }
            if old.root_motion != new.root_motion {
                whole(format!(
                    "Root motion, in the animation: {} → **{}**",
                    travel(old),
                    travel(new)
                ));
            }
        }
        items
    }
}

fn line(property: &Property) -> String {
    let Property { setting, old, new, enabled, borrowed, .. } = property;
    let old = old.as_ref().map_or("none".into(), |old| shown(setting, old));
    let remark = match property.switch().map(|switch| switch.label) {
        Some(_) if property.is_idle() => String::new(),
        Some(switch) if *borrowed => {
            format!(" (the style's value, since {switch} overrides this one too)")
        }
        Some(switch) if *enabled => format!(" (needs {switch} ticked)"),
        Some(switch) => format!(" (no effect until {switch} is ticked)"),
        None if !enabled => " (no effect under the other values here)".into(),
        None => String::new(),
    };
    let names = names::unreal(&property.section, setting.key);
    let label = match setting.key {
        _ if names.iter().any(|name| name.contains('.')) => {
            &Vec::from_iter(names.iter().map(|name| code(name))).join(" and ")
        }
        "targetable" => "UPC Targetable component",
        "targeting" => "UPC Targeting component with a config",
        "motion_warping" => "Motion Warping component",
        _ => setting.label,
    };
    format!("{label}: {old} → **{}**{remark}", shown(setting, new))
}

/// As [`words::shown`], but with every digit, and with unset as the panel writes it.
fn shown(setting: &Setting, value: &Value) -> String {
    match (setting.kind, value) {
        (Kind::Number, Value::Unset)
            if setting.key != "max_approach_speed_override"
                && !setting.key.ends_with("_land")
                && !setting.key.ends_with("_lift") =>
        {
            "-1 (unset)".into()
        }
        (_, Value::Number(number)) => with_unit(*number, setting.range.unit),
        (_, Value::Flag(flag)) => if *flag { "on" } else { "off" }.into(),
        (Kind::Name, Value::Text(name)) => code(name),
        (Kind::TimeCurve | Kind::AngleCurve, Value::Text(_) | Value::List(_)) => {
            format!("curve {}", code(&words::typed(value)))
        }
        (_, Value::List(_)) => code(&words::typed(value)),
        _ => words::shown(setting, value),
    }
}

fn with_unit(number: f64, unit: &str) -> String {
    format!("{number} {unit}").trim_end().replace(" °", "°")
}

fn modifier(window: &Window) -> String {
    let label = window.window_type().label();
    if window.warp().is_some() { label.into() } else { format!("none ({label})") }
}

fn new_kind(old: &Window, new: &Window) -> String {
    let change = format!("Root Motion Modifier: {} → **{}**", modifier(old), modifier(new));
    match (old.warp(), new.warp()) {
        (Some(_), Some(_)) => change,
        (None, None) => {
            format!(
                "Notify state: {} → **{}**",
                old.window_type().label(),
                new.window_type().label()
            )
        }
        _ => format!("{change} (replace the notify state)"),
    }
}

fn travel(montage: &Montage) -> String {
    let keys = montage.root_motion.keys.iter();
    match keys.len() {
        0 => "none".into(),
        1..=4 => {
            let keys = keys.map(|key| {
                let [x, y, z] = key.offset.to_array();
                format!("({x}, {y}, {z}) cm and {}° at {} s", key.yaw, key.at)
            });
            keys.collect::<Vec<_>>().join(", ")
        }
        count => {
            let length = keys.last().map_or(0.0, |key| key.offset.length());
            format!("{count} keys that end {} away", words::cm(length))
        }
    }
}
