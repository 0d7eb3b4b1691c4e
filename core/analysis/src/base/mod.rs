//! What every system builds on: attempts and their runs, faults and findings, each actor's own
//! samples, what is normal, and the traits for systems and runners.

mod advice;
mod attempt;
pub(crate) mod context;
pub(crate) mod coverage;
mod fault;
mod finding;
pub(crate) mod group;
mod guess;
pub(crate) mod habit;
pub(crate) mod history;
mod least_squares;
mod log;
mod machines;
mod measure;
pub(crate) mod normal;
mod outcome;
mod progress;
pub(crate) mod remedy;
mod replay_check;
mod rule;
mod run;
mod runner;
pub(crate) mod sampling;
pub(crate) mod stray;
mod system;
pub(crate) mod track;
mod why;

pub use attempt::{Attempt, AttemptKind, AttemptWatch, attempts};
pub use finding::{Finding, Harm, Subject};
pub use log::{Level, LogLine};
pub use machines::{Correction, MachineRun};
pub use measure::{Measures, Plot};
pub use outcome::Outcome;
pub use outcome::attack::{AttackOutcome, SwingOutcome};
pub use outcome::movement::MovementOutcome;
pub use outcome::order::{Moment, OrderOutcome, OrderRun, SpawnResult, TaskResult};
pub use outcome::stride::StrideOutcome;
pub use outcome::traversal::TraversalOutcome;
pub use progress::Progress;
pub use replay_check::ReplayCheck;
pub use run::{GameRun, Run, Verdict};
pub use why::{Evidence, Tone, Why, WhyLine, WhyPart};

pub(crate) use advice::Advice;
pub(crate) use attempt::marked;
pub(crate) use fault::{Cause, Fault, Symptom};
pub(crate) use guess::guess;
pub(crate) use least_squares::{Unknown, least_squares};
pub(crate) use machines::Online;
pub(crate) use outcome::order::{Blocker, Trouble, UnitEpisode};
pub(crate) use rule::{Rule, root_and_glitches};
pub(crate) use run::{Goal, is_trusted};
pub(crate) use runner::{Onlooker, Runner, SoFar};
pub(crate) use system::System;
