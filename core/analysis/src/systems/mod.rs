//! What Footwork knows of each system: its attempts, its rules and its words. No system imports another.

pub(crate) mod attack;
pub(crate) mod crowd;
pub(crate) mod movement;
pub(crate) mod network;
pub(crate) mod stride;
pub(crate) mod traversal;
mod verdict;

use crate::base::{AttemptKind, System};

/// The system that judges attempts of this kind.
pub(crate) fn of(kind: AttemptKind) -> &'static dyn System {
    match kind {
        AttemptKind::Attack => &attack::Attacks,
        AttemptKind::Movement => &movement::Movements,
        AttemptKind::Traversal => &traversal::Traversals,
        AttemptKind::Order => &crowd::Orders,
        AttemptKind::Stride => &stride::Strides,
    }
}

/// The manual's page on every rule, in Markdown.
pub fn rules_page() -> String {
    let opening = "# Rules\n\n\
        `footwork rules` prints this page. Each rule finds one symptom. Where the evidence names \
        no cause, the cause is `unknown` and the message says what was ruled out. Names in \
        capitals, such as Max Overlap, are [settings](settings.md#findings).\n";
    let chapters = [
        movement::chapter,
        attack::chapter,
        traversal::chapter,
        crowd::chapter,
        stride::chapter,
        network::chapter,
        crate::condition::chapter,
    ];
    format!("{opening}\n{}", chapters.map(|chapter| chapter()).join("\n"))
}
