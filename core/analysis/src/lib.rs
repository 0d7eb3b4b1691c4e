//! What Footwork makes of a session: its attempts, what went wrong in them and why, and what
//! other settings would have done.
//!
//! ```
//! use footwork_analysis::{Trial, attempts};
//! use footwork_session::{Changes, Scenario};
//!
//! let session = Scenario::demo()?.run(None)?;
//! for attempt in attempts(&session) {
//!     let trial = Trial::new(&session, &attempt)?;
//!     for finding in trial.findings(&Changes::new())? {
//!         println!("frame {}: {}", finding.frame, finding.message);
//!         if !finding.fix.is_empty() {
//!             assert!(trial.what_if(&finding.fix)?.is_sound());
//!         }
//!     }
//! }
//! # Ok::<(), footwork_session::Error>(())
//! ```

// The fixtures are shared with the tests outside the crate, which know it by this name.
#[cfg(test)]
extern crate self as footwork_analysis;

pub mod audit;
mod base;
pub mod builds;
pub mod condition;
pub mod export;
#[cfg(test)]
mod fixtures;
pub mod markdown;
pub mod overview;
mod review;
mod runners;
mod search;
mod systems;
pub mod words;

pub use base::coverage::Coverage;
pub use base::group::{Alike, Circumstances, Group, GroupKey, group, regroup};
pub use base::habit::{Habit, HabitKind, Review};
pub use base::normal::OrdinaryPlay;
pub use base::{
    AttackOutcome, Attempt, AttemptKind, AttemptWatch, Correction, Evidence, Finding, GameRun,
    Harm, Level, LogLine, MachineRun, Measures, Moment, MovementOutcome, OrderOutcome, OrderRun,
    Outcome, Plot, Progress, ReplayCheck, Run, SpawnResult, StrideOutcome, Subject, SwingOutcome,
    TaskResult, Tone, TraversalOutcome, Verdict, Why, WhyLine, WhyPart, attempts,
};
pub use review::check::{check, rank, review, seek_fixes};
pub use review::log::log_lines;
pub use review::unlock::{Unlock, unlocks};
pub use review::watch::MovementWatch;
pub use runners::check_replays;
pub use search::baseline::Baseline;
pub use search::corpus::{Corpus, Score, spread};
pub use search::fit::{FitErrors, Fitted, FittedValue, ModelError};
pub use search::lag::LagSweep;
pub use search::learn::{Learnt, Lesson, learn, learn_undescribed};
pub use search::proof::{Effect, Proof, ProofRow};
pub use search::reach;
pub use search::trial::Trial;
pub use search::tune::{Hidden, Sweep, SweepCell, Tally, Tuned, TunedValue, Vary};
pub use systems::attack::Unsteered;
pub use systems::crowd::explain_unit;
pub use systems::rules_page;
pub use systems::stride::{FootMeasure, Footing};
pub use systems::traversal::{best_try, describe_try};
