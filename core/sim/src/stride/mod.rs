//! Stride retargeting: feet lock on the ground and travel to the predicted next step, and the legs
//! follow by IK. It runs after everything that moves the capsule, and never moves that itself.

mod cycle;
mod damping;
mod foot;
mod ground;
mod hips;
mod ik;
mod legs;
mod node;
mod posture;
mod reach;
mod rig;
mod settings;
mod timing;
mod walker;

pub use cycle::{Cycle, FootCycle};
pub use damping::Damped;
pub use node::StrideState;
pub use posture::{Blend, FootView, Lock, Posture};
pub use rig::{Build, Leg, Rig, RigSource};
pub use settings::{
    CurvePaths, Damping, FootSettings, GroundIk, HipShift, Ik, JointNames, LockBreaking, Node,
    RootHeightDamping, Solver, SpeedFunction, StepHeight, Stretch, Stride, StridePart, Tilt,
};
pub(crate) use walker::{Action, FootControl, Walker};

use crate::id::Name;
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// Recordings store these by their serde names. A foot is an index into the rig's legs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum StrideDecision {
    /// A stretch of walking begins, and ends. Only the capsule decides these, so a what-if of the
    /// node has the same.
    Began,
    Ended,
    Lifted {
        foot: usize,
    },
    /// The strike, with the Footstep Landed Tag that fires.
    Landed {
        foot: usize,
        at: DVec3,
        tag: Option<Name>,
    },
    /// The target is `beyond` the leg's reach.
    LockBroke {
        foot: usize,
        beyond: f64,
    },
    Reset {
        child: bool,
    },
}
