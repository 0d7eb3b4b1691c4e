//! Settings as Unreal's struct text, one line for each place.

use super::place::Place;
use super::property::Property;
use super::{Export, Exported, literal, names};
use crate::words;
use footwork_session::key;
use footwork_sim::setting::Kind;

impl Export<'_> {
    /// Each line stands under a comment that names its place.
    pub fn structs(&self) -> Exported {
        let mut properties = self.properties();
        properties.retain(|property| !self.changed_only || property.is_changed());
        let (mut text, mut notes) = (String::new(), Vec::new());
        for place in properties.chunk_by(|a, b| (a.place, &a.section) == (b.place, &b.section)) {
            let mut fields = Vec::new();
            for property in place.iter().filter(|property| !property.is_idle()) {
                let is_curve = matches!(property.setting.kind, Kind::TimeCurve | Kind::AngleCurve);
                match field(property) {
                    Some(own) => fields.extend(own),
                    None if property.is_changed() || is_curve => notes.push(left_out(property)),
                    None => {}
                }
            }
            if let Some(Property { place, section, .. }) =
                place.first().filter(|_| !fields.is_empty())
            {
                let heading = place.heading(section, self.after, words::one_line);
                let fields = Vec::from_iter(fields.iter().map(|(name, it)| (&**name, it.clone())));
                text += &format!("; {heading}\n{}\n", struct_text(&fields));
            }
        }
        notes.extend(self.reshaped_note());
        Exported { text, notes }
    }

    pub(super) fn reshaped_note(&self) -> Option<String> {
        let note = "a montage's windows, sections or root motion changed, which this text \
            cannot say; the checklist has those changes";
        (!self.reshaped().is_empty()).then(|| note.into())
    }
}

fn struct_text(fields: &[(&str, String)]) -> String {
    let each =
        names::nested(fields, struct_text).into_iter().map(|(name, it)| format!("{name}={it}"));
    format!("({})", Vec::from_iter(each).join(","))
}

/// Its names, each with the value. None for what is no field of a Details panel, such as a window's times.
fn field(
    Property { section, place, setting, new, .. }: &Property,
) -> Option<Vec<(String, String)>> {
    let prefix = if setting.kind == Kind::Flag { "b" } else { "" };
    let names = match place {
        Place::Footwork | Place::Montage | Place::ActionGraph | Place::Character => return None,
        _ if *section == footwork_sim::Section::Game => return None,
        Place::CheckInputs | Place::TryTraversal | Place::Chooser | Place::StrideNode => {
            return None;
        }
        Place::MassSpawner | Place::Navmesh | Place::PathFollowing => return None,
        Place::Window if matches!(setting.key, "start" | "end" | "warp_point") => return None,
        Place::Capsule
        | Place::CharacterMovement
        | Place::SampleCharacter
        | Place::MassTrait(_) => {
            Vec::from_iter(names::unreal(section, setting.key).iter().map(|&it| it.into()))
        }
        _ => vec![format!("{prefix}{}", literal::pascal(setting.label))],
    };
    let value = literal::write(setting, new).filter(|_| !names.is_empty())?;
    Some(names.into_iter().map(|name| (name, value.clone())).collect())
}

fn left_out(Property { section, place, setting, new, .. }: &Property) -> String {
    let why = match place {
        _ if *section == footwork_sim::Section::Network => {
            "it is a test condition, and no setting of the game"
        }
        Place::Footwork => "it is Footwork's alone",
        Place::StrideNode => "it is set in Source 2, and the kv3 format has it",
        _ => "struct text cannot hold it, so set it by hand",
    };
    format!("{}={} is left out: {why}", key::of(section, setting.key), words::typed(new))
}
