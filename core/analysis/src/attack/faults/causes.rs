//! Every symptom and cause of an attack, by its fixed names. `docs/findings.md` explains them.

use crate::Harm;
use crate::finding::Fault;
use footwork_session::Changes;

#[derive(Clone, Copy)]
pub(in crate::attack) struct Symptom {
    key: &'static str,
    noun: [&'static str; 2],
    harm: Harm,
}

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

/// A cause: its fixed name, the same as a designer knows it, the evidence, and what may mend it.
pub(in crate::attack) struct Cause {
    key: &'static str,
    blame: &'static str,
    pub because: String,
    remedies: Vec<Changes>,
}

impl Cause {
    pub(in crate::attack) fn new(
        key: &'static str,
        blame: &'static str,
        because: impl Into<String>,
    ) -> Self {
        Self { key, blame, because: because.into(), remedies: Vec::new() }
    }

    /// Where the evidence decides nothing.
    pub(in crate::attack) fn unknown(ruled_out: &str) -> Self {
        Self::new(
            "unknown",
            "cause unknown",
            format!("the cause is unknown; ruled out: {ruled_out}"),
        )
    }

    /// Adds a remedy, to be tried after those before it.
    pub(in crate::attack) fn or_try(mut self, remedy: impl IntoIterator<Item = Changes>) -> Self {
        self.remedies.push(remedy.into_iter().flatten().collect());
        self
    }
}

impl Symptom {
    /// `what` says what was measured against which limit, and `size` is how far past that it went.
    pub(in crate::attack) fn fault(
        self,
        frame: usize,
        what: &str,
        size: f64,
        cause: Cause,
    ) -> Fault {
        let Cause { key, blame, because, remedies } = cause;
        let (message, severity) = (format!("{what}: {because}."), self.harm.severity(size));
        Fault {
            symptom: self.key,
            cause: key,
            noun: self.noun,
            blame,
            frame,
            message,
            severity,
            remedies,
        }
    }
}
