//! Finds the pelvis and the legs among a sample's joints, by a rig's names or a game's own.

use footwork_sim::Name;
use glam::DVec3;

const HIP: usize = 0;
const KNEE: usize = 1;
const ANKLE: usize = 2;
const BALL: usize = 3;

/// Where a body's joints are in a sample's list.
#[derive(Debug, Default)]
pub(super) struct Joints {
    pub pelvis: Option<usize>,
    /// In order of name. Each has a ball or an ankle.
    pub legs: Vec<LegJoints>,
}

#[derive(Debug)]
pub(super) struct LegJoints {
    pub name: Name,
    /// The hip, the knee, the ankle and the ball.
    pub parts: [Option<usize>; 4],
}

impl LegJoints {
    /// The joint that stands on the ground: the ball, or else the ankle.
    pub(super) fn sole(&self) -> Option<usize> {
        self.parts[BALL].or(self.parts[ANKLE])
    }

    pub(super) fn has_ball(&self) -> bool {
        self.parts[BALL].is_some()
    }
}

impl Joints {
    pub(super) fn of(joints: &[(Name, DVec3)], is_rig: bool) -> Self {
        let mut found = Self::default();
        for (index, (name, _)) in joints.iter().enumerate() {
            let (side, bone) = match name.rsplit_once('_').filter(|_| is_rig) {
                Some((leg, bone)) => (Some(leg), bone.into()),
                None => side_and_bone(name),
            };
            let Some(side) = side else {
                let is_pelvis = matches!(&*bone, "pelvis" | "hips" | "hip");
                found.pelvis = found.pelvis.or(is_pelvis.then_some(index));
                continue;
            };
            let part = match &*bone {
                "hip" | "thigh" | "upleg" | "upperleg" | "legupper" | "femur" => HIP,
                "knee" | "calf" | "shin" | "leg" | "lowerleg" | "leglower" | "tibia" => KNEE,
                "ankle" | "foot" => ANKLE,
                "ball" | "toebase" | "toe" | "toes" => BALL,
                _ => continue,
            };
            let legs = &mut found.legs;
            let leg = legs.iter().position(|leg| &*leg.name == side).unwrap_or_else(|| {
                legs.push(LegJoints { name: side.into(), parts: [None; 4] });
                legs.len() - 1
            });
            legs[leg].parts[part].get_or_insert(index);
        }
        found.legs.retain(|leg| leg.sole().is_some());
        found.legs.sort_by(|a, b| a.name.cmp(&b.name));
        found
    }
}

/// `mixamorig:LeftToeBase` is the left `toebase`, and `Bip01 R Calf` the right `calf`.
pub(super) fn side_and_bone(name: &str) -> (Option<&'static str>, String) {
    let (mut spaced, mut after_lower) = (String::new(), false);
    for letter in name.rsplit(':').next().unwrap_or(name).chars() {
        if after_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        after_lower = letter.is_lowercase();
        spaced.push(letter.to_ascii_lowercase());
    }
    let (mut side, mut bone) = (None, String::new());
    for word in spaced.split(|letter: char| !letter.is_alphabetic()) {
        match word {
            "l" | "left" => side = Some("left"),
            "r" | "right" => side = Some("right"),
            "mixamorig" | "valve" | "biped" | "bip" | "def" => {}
            _ => bone += word,
        }
    }
    (side, bone)
}
