//! What a traversal measures and decides. Recordings store these by their serde names.

use super::{ActionType, Column, Movement, Pick, Reach};
use crate::body::{Blocker, Gait};
use crate::checksum::encode_fields;
use crate::id::Name;
use crate::level::Capsule;
use crate::montage::Montage;
use crate::setting::choice;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum TraversalDecision {
    /// An attempt begins: at a press, or when a jump that is still `held` after one traversal
    /// finds the next.
    Began {
        held: bool,
    },
    /// In cover. The wall is `angle` to the right.
    TurnsToWall {
        angle: f64,
    },
    Tried {
        check: Box<Check>,
    },
    /// The plain jump.
    Jumped,
    Started {
        action: ActionType,
        pick: Pick,
        targets: Vec<Target>,
        /// False when Is Mover Character does not match the pawn.
        moves_body: bool,
        /// In first person, how far the view turns to the right.
        view_turn: Option<f64>,
    },
    WarpOpened {
        window: usize,
        name: Name,
        /// None when it warps nothing.
        target: Option<WarpTarget>,
        from: DVec3,
        /// The root motion left in the window, in the world.
        authored: DVec3,
        /// What it is warped to. Older recordings lack it, and went from `from` to the target.
        #[serde(default)]
        way: Option<DVec3>,
        #[serde(default)]
        ignores_z: bool,
    },
    WarpClosed {
        window: usize,
        /// Where its warp point is.
        at: DVec3,
    },
    /// The first thing that the flying body ran into.
    Blocked {
        by: Blocker,
        at: DVec3,
    },
    /// The montage is over or, after a plain jump, the button is up and the body down.
    Ended {
        interrupted: bool,
    },
}

choice! {
    /// The names that a montage's warp windows must have.
    pub enum WarpTarget {
        FrontLedge = "FrontLedge", "front ledge";
        BackLedge = "BackLedge", "back ledge";
        BackFloor = "BackFloor", "back floor";
    }
}

/// Where the warp point, or else the feet, are to be when the window of that name closes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    pub name: WarpTarget,
    pub at: DVec3,
}

encode_fields!(Target { name, at });

/// The body as a check sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckInputs {
    pub feet: DVec3,
    pub yaw: f64,
    pub velocity: DVec2,
    pub grounded: bool,
    pub gait: Gait,
    /// The pose history: how far through a left and a right step it is, from 0 to 1.
    pub phase: f64,
}

/// One try, as far as it got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub inputs: CheckInputs,
    /// In the order made; the trace is first.
    pub probes: Vec<Probe>,
    pub obstacle: Option<Measured>,
    /// The action that the obstacle's shape calls for, whether or not it is in reach.
    pub action: Option<ActionType>,
    pub chooser: Movement,
    /// For each row down to the one chosen, the column that ruled it out.
    pub rows: Vec<Option<Column>>,
    pub verdict: Verdict,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Plays(Pick),
    Refused(Refusal),
}

/// The first check that failed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "reason", rename_all = "snake_case")]
pub enum Refusal {
    NoObstacle {
        length: f64,
    },
    /// The trace passed through something that does not block the Traversable channel.
    NotTraversable {
        solid: Option<usize>,
        point: DVec3,
    },
    NoLedge,
    TooNarrow {
        width: f64,
        limit: f64,
    },
    TooHigh {
        height: f64,
        limit: f64,
        reach: Reach,
    },
    NoRoom {
        probe: ProbeKind,
    },
    /// A wall stands on the top, too near the ledge for a mantle.
    TooShallow {
        depth: f64,
        limit: f64,
    },
    /// No action fits the obstacle, or no row fits the action.
    NoMontage,
}

choice! {
    /// In the order of the checks.
    #[derive(PartialOrd, Ord)]
    pub enum Reason {
        NoObstacle = "no_obstacle", "no obstacle";
        NotTraversable = "not_traversable", "not traversable";
        NoLedge = "no_ledge", "no ledge";
        TooNarrow = "too_narrow", "too narrow";
        TooHigh = "too_high", "too high";
        NoRoom = "no_room", "no room";
        TooShallow = "too_shallow", "too shallow";
        NoMontage = "no_montage", "no montage";
    }
}

impl Refusal {
    pub fn reason(self) -> Reason {
        match self {
            Self::NoObstacle { .. } => Reason::NoObstacle,
            Self::NotTraversable { .. } => Reason::NotTraversable,
            Self::NoLedge => Reason::NoLedge,
            Self::TooNarrow { .. } => Reason::TooNarrow,
            Self::TooHigh { .. } => Reason::TooHigh,
            Self::NoRoom { .. } => Reason::NoRoom,
            Self::TooShallow { .. } => Reason::TooShallow,
            Self::NoMontage => Reason::NoMontage,
        }
    }
}

impl Check {
    pub fn refusal(&self) -> Option<Refusal> {
        match self.verdict {
            Verdict::Refused(refusal) => Some(refusal),
            Verdict::Plays(_) => None,
        }
    }

    /// How many of the checks it passed.
    pub fn passed(&self) -> usize {
        self.refusal().map_or(Reason::CHOICES.len(), |refusal| refusal.reason() as usize)
    }

    pub fn probe(&self, kind: ProbeKind) -> Option<&Probe> {
        self.probes.iter().find(|probe| probe.kind == kind)
    }
}

/// An obstacle, measured.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// An index into the level's solids.
    pub solid: usize,
    pub front: Ledge,
    /// The ends of the front ledge, as far as they were looked for.
    pub ends: [DVec3; 2],
    pub width: f64,
    /// Of the front ledge above the feet.
    pub height: f64,
    /// To the back ledge or, with none, to whatever is in the way.
    pub depth: f64,
    /// From the feet to the front ledge, in 3D.
    pub distance: f64,
    pub back: Option<Ledge>,
    /// Where the feet would stand behind it.
    pub back_floor: Option<DVec3>,
}

impl Measured {
    /// How far the back floor is below the back ledge.
    pub fn back_drop(&self) -> Option<f64> {
        Some(self.back?.point.z - self.back_floor?.z)
    }

    pub(crate) fn targets(&self, action: ActionType, montage: &Montage) -> Vec<Target> {
        // As in the sample project, it lands as far beyond the back ledge as the animation does.
        let animated =
            |it: WarpTarget| Some(montage.warp_point_of(montage.last_warp_to(it.key())?));
        let ledge = animated(WarpTarget::BackLedge).or(animated(WarpTarget::FrontLedge));
        let beyond =
            ledge.zip(animated(WarpTarget::BackFloor)).map(|(a, b)| (b - a).truncate().length());
        let floor = self.back.zip(self.back_floor).map(|(back, floor)| {
            beyond.map_or(floor, |it| (back.point.truncate() + back.normal * it).extend(floor.z))
        });
        let back = self.back.filter(|_| action != ActionType::Mantle).map(|ledge| ledge.point);
        let all = [
            (WarpTarget::FrontLedge, Some(self.front.point)),
            (WarpTarget::BackLedge, back),
            (WarpTarget::BackFloor, floor.filter(|_| action == ActionType::Hurdle)),
        ];
        all.into_iter().filter_map(|(name, at)| Some(Target { name, at: at? })).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ledge {
    pub point: DVec3,
    /// Flat, away from the obstacle.
    pub normal: DVec2,
}

choice! {
    pub enum ProbeKind {
        Trace = "trace", "trace";
        Front = "front", "sweep to the front ledge";
        Across = "across", "sweep across the top";
        Floor = "floor", "sweep down to the back floor";
    }
}

/// One capsule sweep. Its positions are the capsule's feet.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    pub kind: ProbeKind,
    pub capsule: Capsule,
    pub from: DVec3,
    pub to: DVec3,
    pub stop: Option<Stop>,
    /// Whether it let the check go on. The trace and the floor sweep are meant to hit.
    pub passed: bool,
}

/// Where a sweep met something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stop {
    pub feet: DVec3,
    pub point: DVec3,
    pub normal: DVec3,
    pub solid: Option<usize>,
}
