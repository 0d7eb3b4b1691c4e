//! Joins a game's joints into a stick figure, by their names.

use footwork_sim::Name;
use glam::DVec3;
use std::collections::BTreeMap;

/// Each joint of a chain, from the body outward, by the words that may name it.
type Chain = &'static [&'static [&'static str]];

const TRUNK: Chain = &[&["pelvis", "hips"], &["spine"], &["chest"], &["neck"], &["head"]];
const LEG: Chain = &[
    &["thigh", "upleg", "hip"],
    &["knee", "calf", "shin", "leg"],
    &["ankle", "foot"],
    &["ball", "toebase", "toe"],
];
const ARM: Chain =
    &[&["shoulder", "upperarm"], &["elbow", "lowerarm", "forearm"], &["wrist", "hand"]];

/// A joint's place in `chain`, and the rest of its name, which tells one limb from another.
fn place_in(chain: Chain, name: &str) -> Option<(usize, String)> {
    chain.iter().enumerate().find_map(|(place, words)| {
        let word = words.iter().find(|&word| name.contains(word))?;
        Some((place, name.replacen(word, "", 1)))
    })
}

pub(super) fn between(joints: &[(Name, DVec3)]) -> Vec<[DVec3; 2]> {
    let mut trunk = Vec::new();
    let mut limbs: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, at) in joints {
        let name = name.to_lowercase();
        if let Some((place, _)) = place_in(TRUNK, &name) {
            trunk.push((place, *at));
        } else if let Some((is_arm, (place, limb))) = [(false, LEG), (true, ARM)]
            .into_iter()
            .find_map(|(is_arm, chain)| Some((is_arm, place_in(chain, &name)?)))
        {
            limbs.entry((is_arm, limb)).or_default().push((place, *at));
        }
    }
    trunk.sort_by_key(|&(place, _)| place);
    let pelvis = trunk.first().filter(|&&(place, _)| place == 0).copied();
    let chest = trunk.iter().rfind(|&&(place, _)| (1..=3).contains(&place)).copied();
    let limbs = limbs.into_iter().map(|((is_arm, _), mut limb)| {
        limb.sort_by_key(|&(place, _)| place);
        if is_arm { chest } else { pelvis }.into_iter().chain(limb).collect()
    });
    let mut sticks = Vec::new();
    for chain in limbs.chain([trunk]) {
        sticks.extend(chain.windows(2).map(|pair| [pair[0].1, pair[1].1]));
    }
    sticks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_leg_hangs_from_the_pelvis_and_other_joints_stay_loose() {
        let names = ["ball_l", "calf_l", "foot_l", "pelvis", "right_ankle", "right_knee", "sword"];
        let joints: Vec<_> =
            (0..).zip(names).map(|(x, name)| (name.into(), DVec3::X * f64::from(x))).collect();
        let sticks: Vec<_> =
            between(&joints).iter().map(|ends| ends.map(|end| end.x as u8)).collect();
        assert_eq!(sticks, [[3, 1], [1, 2], [2, 0], [3, 5], [5, 4]]);
    }
}
