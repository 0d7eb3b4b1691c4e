//! The round trip of a Details category: the user's own keys, given back with the new values.

use super::category::{self, Category, Row};
use super::literal::{self, fold};
use super::property::Property;
use super::{Export, Exported, names};
use crate::words;
use footwork_session::{Error, Result, key};
use footwork_sim::Section;
use footwork_sim::setting::{Kind, Value};
use std::ops::Range;

/// The settings of one table.
type Table<'a> = &'a [Property];

impl Export<'_> {
    /// The keys of the tables that a category may belong to, such as `style.default`: those that
    /// fit its keys best, narrowed to the changed ones and then to those in use.
    pub fn owners(&self, category: &Category) -> Vec<String> {
        let properties = self.unreal_properties();
        let mut tables = best_fitting(&properties, category);
        let used = self.in_use();
        let tests: [&dyn Fn(Table) -> bool; 2] = [
            &|table| {
                let members = category.rows.iter().flat_map(|row| members_in(table, row));
                let rows = category.rows.iter().filter_map(|row| find(table, row));
                rows.chain(members.map(|(property, _)| property)).any(Property::is_changed)
            },
            &|table| used.contains(&table[0].section),
        ];
        for test in tests {
            if tables.iter().any(|table| test(table)) {
                tables.retain(|table| test(table));
            }
        }
        tables.into_iter().map(name).collect()
    }

    /// The keys of every table that has one of the category's settings.
    pub fn possible_owners(&self, category: &Category) -> Vec<String> {
        let properties = self.unreal_properties();
        tables(&properties).filter(|table| fit(table, category).0 > 0).map(name).collect()
    }

    /// The category with the values of the table `owner`; with none, as it came.
    pub fn paste(&self, category: &Category, owner: Option<&str>) -> Result<Exported> {
        let properties = self.unreal_properties();
        let table = match owner {
            Some(owner) => tables(&properties)
                .find(|table| key::split(&name(table)) == key::split(owner))
                .filter(|table| fit(table, category).0 > 0)
                .ok_or_else(|| self.no_owner(category, owner))?,
            None => &[],
        };
        let (mut notes, mut unmatched, mut matched) = (Vec::new(), Vec::new(), Vec::new());
        let values = category.rows.iter().map(|row| {
            if let Some((property, axis, whole)) = member_of(table, row, category) {
                matched.push((&property.section, property.setting.key));
                return self.new_member(property, axis, row, whole);
            }
            let members = members_in(table, row);
            if !members.is_empty() {
                let mut text = row.value.clone();
                for (property, at) in members.into_iter().rev() {
                    matched.push((&property.section, property.setting.key));
                    let member = Row::of(&row.path, &text[at.clone()]);
                    if let Some(new) = self.new_text(property, &member, &mut notes) {
                        text.replace_range(at, &new);
                    }
                }
                return Some(text);
            }
            let Some(property) = find(table, row) else {
                unmatched.push(words::one_line(&row.path));
                return None;
            };
            matched.push((&property.section, property.setting.key));
            self.new_text(property, row, &mut notes)
        });
        let text = category.with(values.collect());
        if !unmatched.is_empty() {
            let within = owner.map(|owner| format!(" of {owner}")).unwrap_or_default();
            let keys = unmatched.join(", ");
            notes.push(format!("these keys match no setting{within} and are unchanged: {keys}"));
        }
        let all = self.properties();
        let elsewhere = all.iter().filter(|p| {
            p.is_changed() && !p.is_idle() && !matched.contains(&(&p.section, p.setting.key))
        });
        let elsewhere: Vec<_> = elsewhere.map(|p| key::of(&p.section, p.setting.key)).collect();
        if !elsewhere.is_empty() {
            notes.push(format!("changed, but not in this category: {}", elsewhere.join(", ")));
        }
        notes.extend(self.reshaped_note());
        if table.first().is_some_and(|first| is_component(&first.section, category)) {
            let note = "this looks like the component's category; a style writes over those values \
                as it applies, so set them on the style's fragment";
            notes.push(note.into());
        }
        Ok(Exported { text, notes })
    }

    fn no_owner(&self, category: &Category, owner: &str) -> Error {
        let possible = self.possible_owners(category);
        let others = if possible.is_empty() { "none".into() } else { possible.join(", ") };
        Error::new(
            owner,
            format!("is no table with one of the pasted keys; those that have one: {others}"),
        )
    }

    /// For a row such as `Offset.X`. Unreal applies it after the row of the `whole` vector.
    fn new_member(
        &self,
        property: &Property,
        axis: usize,
        row: &Row,
        whole: Option<&Row>,
    ) -> Option<String> {
        let is_rewritten =
            whole.is_some_and(|it| self.new_text(property, it, &mut Vec::new()).is_some());
        let Value::List(parts) = &property.new else { return None };
        let is_due = is_rewritten || property.is_changed() || !self.changed_only;
        literal::new_number(parts.get(axis)?.number()?, &row.value)
            .filter(|_| is_due && !property.is_idle())
    }

    /// None keeps the row's text.
    fn new_text(&self, property: &Property, row: &Row, notes: &mut Vec<String>) -> Option<String> {
        let Property { setting, old, new, .. } = property;
        let pasted = literal::read(setting, &row.value);
        let holds = |value: &Value| pasted.as_ref().is_some_and(|it| literal::same(it, value));
        // The game's assets and teams have no counterpart here to be compared with.
        let foreign = match setting.kind {
            Kind::TimeCurve | Kind::AngleCurve => pasted.is_none(),
            Kind::Integers => pasted.is_none() || *new == Value::Unset,
            _ => literal::is_reference(setting),
        };
        let left_alone = !property.is_changed() && (self.changed_only || foreign);
        if left_alone || property.is_idle() || holds(new) {
            return None;
        }
        let (path, text) = (words::one_line(&row.path), words::one_line(&row.value));
        let written = literal::rewrite(setting, new, &row.value);
        let was_idle = property.switch().is_some() && *old == Some(Value::Unset);
        match (&written, old) {
            (None, _) => notes.push(format!(
                "{path} is unchanged: {} cannot be written in the manner of \"{text}\", so set it by hand",
                words::shown(setting, new)
            )),
            (Some(written), _) if *written == row.value => return None,
            (Some(written), Some(old)) if pasted.is_some() && !holds(old) && !was_idle => {
                let own = words::shown(setting, old);
                notes.push(format!("{path} was {text} where the session had {own}; it is now {written}"));
            }
            _ => {}
        }
        written
    }
}

fn tables(properties: &[Property]) -> impl Iterator<Item = Table<'_>> {
    properties.chunk_by(|a, b| a.section == b.section)
}

fn name(table: Table) -> String {
    table.first().map(|first| key::of_section(&first.section)).unwrap_or_default()
}

fn best_fitting<'a>(properties: &'a [Property], category: &Category) -> Vec<Table<'a>> {
    let fits: Vec<_> = tables(properties).map(|table| (fit(table, category), table)).collect();
    let best = fits.iter().map(|(fit, _)| *fit).max().filter(|best| best.0 > 0);
    fits.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, table)| table).collect()
}

/// How many keys it has; whether they are named as the component's; and how many of the values it
/// could hold, since only an override can be -1.
fn fit(table: Table, category: &Category) -> (usize, bool, usize) {
    let found = category.rows.iter().filter_map(|row| Some((find(table, row)?, row)));
    let readable: Vec<_> = found
        .map(|(property, row)| literal::read(property.setting, &row.value).is_some())
        .collect();
    let component = table.first().is_some_and(|first| is_component(&first.section, category));
    let members = category.rows.iter().flat_map(|row| members_in(table, row)).count();
    (readable.len() + members, component, readable.iter().filter(|&&readable| readable).count())
}

/// The component calls a style's values its defaults.
fn is_component(section: &Section, category: &Category) -> bool {
    matches!(section, Section::Style(_))
        && category.rows.iter().any(|row| fold(row.name()).starts_with("default"))
}

/// The vector that a row gives one axis of, and the row of the whole vector if there is one.
fn member_of<'a>(
    table: Table<'a>,
    row: &Row,
    category: &'a Category,
) -> Option<(&'a Property, usize, Option<&'a Row>)> {
    let (vector, member) = row.path.rsplit_once('.')?;
    let axis = ["X", "Y", "Z"].iter().position(|axis| axis.eq_ignore_ascii_case(member.trim()))?;
    let property =
        named(table, category::name_in(vector)).filter(|it| it.setting.kind == Kind::Vector)?;
    Some((property, axis, category.rows.iter().find(|other| other.path == vector)))
}

/// The settings in the row of a whole struct, such as `RunSpeeds`, with where each stands in its text.
fn members_in<'a>(table: Table<'a>, row: &Row) -> Vec<(&'a Property, Range<usize>)> {
    let mut members = Vec::new();
    for property in table {
        let paths = names::unreal(&property.section, property.setting.key).iter();
        for (outer, member) in paths.filter_map(|path| path.split_once('.')) {
            let starts = ['(', ','].map(|mark| format!("{mark}{member}="));
            let start = starts.iter().find_map(|it| Some(row.value.find(it)? + it.len()));
            let at = start.and_then(|at| Some(at..at + row.value[at..].find([',', ')'])?));
            members.extend(at.filter(|_| fold(outer) == fold(row.name())).map(|at| (property, at)));
        }
    }
    members.sort_by_key(|(_, at)| at.start);
    members
}

fn find<'a>(table: Table<'a>, row: &Row) -> Option<&'a Property> {
    let outer = row.path.rsplit_once('.').map(|(outer, _)| fold(category::name_in(outer)));
    let is_member = |path: &&str| {
        path.split_once('.').is_some_and(|(own, member)| {
            // An axis says nothing without its vector.
            fold(member) == fold(row.name())
                && outer.as_ref().map_or(member.len() > "Yaw".len(), |it| *it == fold(own))
        })
    };
    let member = |it: &&Property| names::unreal(&it.section, it.setting.key).iter().any(is_member);
    table.iter().find(member).or_else(|| named(table, row.name()))
}

/// The setting that is a property of this name, and no member of a struct.
fn named<'a>(table: Table<'a>, name: &str) -> Option<&'a Property> {
    let name = fold(name);
    table.iter().find(|Property { section, setting, .. }| {
        let names = names::unreal(section, setting.key);
        let is_named = |label: &&str| match name.strip_suffix(&fold(label)) {
            Some("" | "default") => true,
            Some("b" | "bdefault") => setting.kind == Kind::Flag,
            _ => false,
        };
        !names.iter().any(|it| it.contains('.'))
            && names.iter().chain([&setting.label]).any(is_named)
    })
}
