//! The stride settings as Source 2's foot lock node, in KeyValues3 text.

use super::place::Place;
use super::property::Property;
use super::{Export, Exported, inches, names};
use crate::words;
use footwork_session::escape::is_control;
use footwork_session::key;
use footwork_sim::setting::Value;
use footwork_sim::stride::Rig;
use footwork_sim::{Name, Section};

const HEADER: &str = "\
<!-- kv3 encoding:text:version{e21c7f3c-8a33-41c5-9977-a76d3a32aa0d} \
format:generic:version{7412167c-06e9-4698-aff2-e63eb59037e7} -->
// Put these keys in place of those of your graph's Stride Retargeting node. Untried in Source 2.
// Newer builds call its class CAnimGraphDoc_FootLockNode. Lengths are in inches.
";

/// Text that may take several lines, to be indented by what holds it.
type Field = String;

impl Export<'_> {
    /// The bones are those of the first rig.
    pub fn kv3(&self) -> Exported {
        let (properties, rigs) = (self.properties(), self.after.rigs());
        let rig = rigs.first().filter(|_| !self.changed_only);
        let values = |picks: &dyn Fn(&Section) -> bool| {
            let own = properties.iter().filter(|p| picks(&p.section));
            fields(&Vec::from_iter(own.filter_map(|p| self.field(p))))
        };
        let feet = match rigs.first() {
            Some(rig) => Vec::from_iter(rig.legs.iter().map(|leg| &leg.name)),
            None => self.after.stride.feet.keys().collect(),
        };
        let items = feet.into_iter().filter_map(|name| {
            let values = values(&|section| *section == Section::Foot(name.clone()));
            let names = [format!("m_footName = {}", quoted(name))].into_iter();
            let names = names.chain(rig.into_iter().flat_map(|rig| bones(rig, name)));
            (!values.is_empty()).then(|| table(&Vec::from_iter(names.chain(values))))
        });
        let items = Vec::from_iter(items);

        let mut node = vec![r#"_class = "CFootLockAnimNode""#.to_string()];
        node.extend((!items.is_empty()).then(|| format!("m_items =\n{}", list(&items))));
        node.extend(rig.map(|rig| format!("m_hipBoneName = {}", bone(rig, rig.hip))));
        node.extend(values(&|section| !matches!(section, Section::Foot(_))));

        let mut notes = Vec::new();
        if !items.is_empty() {
            notes.push("give each of m_items the foot and the IK chain that ModelDoc defines for your model".into());
        }
        if rigs.is_empty() && !self.changed_only {
            notes.push(
                "no actor has a rig, so the hip bone and the target bones are left out".into(),
            );
        }
        for leg in rig.iter().flat_map(|rig| &rig.legs).filter(|leg| leg.target_bone.is_none()) {
            let foot = words::one_line(&leg.name);
            notes.push(format!(
                "the foot {foot} has no target bone; the node needs one, as a child of the root"
            ));
        }
        let left_out = properties.iter().filter(|p| {
            let is_tag =
                p.place == Place::StrideNode && p.new != Value::Unset && !self.changed_only;
            names::source_2(&p.section, p.setting.key).is_none() && (p.is_changed() || is_tag)
        });
        notes.extend(left_out.map(|Property { section, setting, new, place, .. }| {
            let (key, value) = (key::of(section, setting.key), words::typed(new));
            let why = match place {
                Place::StrideNode => "the node holds a tag by its id, so pick it in the editor",
                _ => "the foot lock node has no such value",
            };
            format!("{key}={value} is left out: {why}")
        }));
        Exported { text: format!("{HEADER}{}\n", table(&node)), notes }
    }

    /// None for a value that the node lacks, or that is not wanted since it is as it was.
    fn field(&self, property: &Property) -> Option<(&'static str, String)> {
        let Property { section, setting, old, new, .. } = property;
        let name = names::source_2(section, setting.key)?;
        let (new, _) = inches::convert(&self.after.stride, section, setting, new);
        let old = old.clone().or_else(|| property.default())?;
        if self.changed_only
            && inches::convert(&self.before.stride, section, setting, &old).0 == new
        {
            return None;
        }
        let value = match &new {
            Value::Number(number) if number.fract() == 0.0 => format!("{number:.1}"),
            Value::Text(choice) => quoted(&names::source_2_choice(choice)),
            other => words::typed(other),
        };
        Some((name, value))
    }
}

/// The node's only structs are its dampings.
fn fields(values: &[(&str, String)]) -> Vec<Field> {
    let damping = |members: &[(&str, String)]| {
        let class = r#"_class = "CAnimInputDamping""#.to_string();
        format!("\n{}", table(&[vec![class], fields(members)].concat()))
    };
    let each = names::nested(values, damping).into_iter();
    each.map(|(name, value)| format!("{name} = {value}").replace("= \n", "=\n")).collect()
}

fn bone(rig: &Rig, joint: usize) -> String {
    quoted(&rig.skeleton.joints[joint].name)
}

/// An IK chain has a name only in ModelDoc.
fn bones(rig: &Rig, foot: &Name) -> [Field; 2] {
    let target = rig.legs.iter().find(|leg| leg.name == *foot).and_then(|leg| leg.target_bone);
    [
        format!("m_targetBoneName = {}", target.map_or(quoted(""), |joint| bone(rig, joint))),
        r#"m_ikChainName = """#.into(),
    ]
}

fn table(fields: &[Field]) -> Field {
    format!("{{\n{}}}", indented(fields, ""))
}

fn list(items: &[Field]) -> Field {
    format!("[\n{}]", indented(items, ","))
}

fn indented(fields: &[Field], end: &str) -> String {
    fields.iter().map(|field| format!("\t{}{end}\n", field.replace('\n', "\n\t"))).collect()
}

fn quoted(name: &str) -> String {
    let escapes = [('\\', r"\\"), ('"', "\\\""), ('\n', r"\n"), ('\r', r"\r"), ('\t', r"\t")];
    let name = escapes.iter().fold(name.to_string(), |name, (c, escape)| name.replace(*c, escape));
    // KV3 has no escape for the other controls, so they are spelt out as text.
    let spelt = |c: char| words::one_line(&c.to_string()).replace('\\', r"\\");
    let name: String =
        name.chars().map(|c| if is_control(c) { spelt(c) } else { c.into() }).collect();
    format!("\"{name}\"")
}

#[test]
fn a_name_stays_one_string() {
    assert_eq!(quoted("a\"b\\c\n"), r#""a\"b\\c\n""#);
}
