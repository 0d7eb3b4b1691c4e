//! What the machines of a session make of one attempt, and where they disagree.

mod causes;
mod drift;
mod faults;
mod jumps;
mod lanes;
mod online;
mod pairing;
mod play;
mod sweep;
mod why;
mod wording;

pub(crate) use drift::add_findings;
pub(crate) use faults::{acquit, with_disagreements};
pub(crate) use online::Online;
pub use online::{Correction, MachineTake};
pub(crate) use play::{play, read};
pub use sweep::LagSweep;
pub(crate) use why::explain;
pub(crate) use wording::{log_level, log_text};
