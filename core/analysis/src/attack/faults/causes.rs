//! Every symptom of an attack, by its fixed name. `docs/findings.md` explains them.

use crate::Harm;
pub(in crate::attack) use crate::cause::{Cause, Symptom};

const fn miss(key: &'static str) -> Symptom {
    Symptom { key, noun: ["miss", "misses"], harm: Harm::Miss }
}

pub(in crate::attack) const NO_STEERING: Symptom = miss("no_steering");
pub(in crate::attack) const TURN_WITHOUT_GLIDE: Symptom = miss("turn_without_glide");
pub(in crate::attack) const STOPS_TOO_FAR: Symptom = miss("stops_too_far");
pub(in crate::attack) const BACKS_OFF: Symptom = miss("backs_off_and_misses");
pub(in crate::attack) const DASH_PLAYS_OWN_TRAVEL: Symptom = miss("dash_plays_own_travel");
pub(in crate::attack) const LANDS_SHORT: Symptom = miss("lands_short");
pub(in crate::attack) const SWINGS_WIDE: Symptom = miss("swings_wide");
/// The travel was not warped, and the swing missed.
pub(in crate::attack) const UNWARPED: Symptom = miss("overshoot_or_spin");
pub(in crate::attack) const OVERSHOOT: Symptom =
    Symptom { key: "overshoot_or_spin", noun: ["overshoot", "overshoots"], harm: Harm::Intrusion };
pub(in crate::attack) const SLIDES_INTO_ENEMY: Symptom = Symptom {
    key: "slides_into_enemy",
    noun: ["slide into an enemy", "slides into an enemy"],
    harm: Harm::Intrusion,
};
pub(in crate::attack) const GLIDE_TOO_FAST: Symptom = Symptom {
    key: "glide_too_fast",
    noun: ["glide too fast", "glides too fast"],
    harm: Harm::Glitch,
};
pub(in crate::attack) const SNAP_TURN: Symptom =
    Symptom { key: "snap_turn", noun: ["snap turn", "snap turns"], harm: Harm::Glitch };
