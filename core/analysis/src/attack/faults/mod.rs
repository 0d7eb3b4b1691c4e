//! What went wrong in an attack, and why.

pub(super) mod causes;
mod glitch;
mod intrusion;
mod miss;
mod remedy;
mod short;

use super::story::Story;
use crate::finding::Fault;

/// The root first: one wrong setting often does several kinds of harm.
pub(super) fn find(story: &Story) -> Vec<Fault> {
    // A body that runs through its enemy also misses it and whips round; the cause is told once.
    if let Some(intrusion) = intrusion::find(story) {
        return vec![intrusion];
    }
    [miss::find(story), glitch::too_fast(story), glitch::snap_turn(story)]
        .into_iter()
        .flatten()
        .collect()
}
