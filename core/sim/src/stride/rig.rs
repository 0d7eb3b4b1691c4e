//! A rig: a skeleton with its legs, and its clips made ready to blend.

use super::cycle::{self, Cycle};
use super::{Blend, Posture};
use crate::clip::{Clip, Skeleton, Skin, Transform};
use crate::id::Name;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A foot, with its IK chain. All are indices into the skeleton.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leg {
    /// Such as `left` or `front_right`: its table is `stride.foot.NAME`.
    pub name: Name,
    /// From the thigh to the ankle, each the child of the one before; at least three.
    pub chain: Vec<usize>,
    /// A child of the ankle or, on a foot that has none, the ankle itself.
    pub ball: usize,
    /// The bone that gets the ankle's place. It is no part of the leg.
    pub target_bone: Option<usize>,
}

/// What a rig is made from, as its files have it.
#[derive(Clone, Debug, Default)]
pub struct RigSource {
    /// As the scenario names it.
    pub name: Name,
    pub skeleton: Skeleton,
    pub hip: usize,
    /// The first two are a left and its right.
    pub legs: Vec<Leg>,
    pub skin: Option<Skin>,
    /// Without one, a standing pose is made from the gaits.
    pub idle: Option<Clip>,
    /// One or two clips with steps, in any order: raw captures or in-place loops.
    pub gaits: Vec<Clip>,
    /// Poses for montages, under a montage's name; or for any, under `attack`, `vault`, `hurdle`
    /// or `mantle`. Each is stretched to the montage's length.
    pub actions: BTreeMap<Name, Clip>,
    /// Whether its gait only stands in for one. Then actions turn the locks off, and its steps are not judged.
    pub has_borrowed_gait: bool,
}

/// Recordings store it by its serde names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rig {
    pub name: Name,
    pub skeleton: Skeleton,
    pub hip: usize,
    pub legs: Vec<Leg>,
    pub skin: Option<Skin>,
    pub idle: Clip,
    /// The slowest first: a walk, and perhaps a run.
    pub gaits: Vec<Cycle>,
    pub actions: Vec<(Name, Clip)>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_borrowed_gait: bool,
    /// The joints that the node reads or moves, parents first.
    pub solved: Vec<usize>,
    /// By leg.
    pub builds: Vec<Build>,
    /// The joints that findings are measured from: `pelvis`, and each leg's `NAME_hip`, `NAME_knee`,
    /// `NAME_ankle` and `NAME_ball`.
    pub landmarks: Vec<(Name, usize)>,
}

/// What was measured of a leg.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// From the thigh to the ankle when straight.
    pub length: f64,
    /// The fallback hinge: the axis that the knee bends about, in the thigh's space.
    pub hinge: DVec3,
    /// Where the ball is when the body stands.
    pub parked: DVec3,
    /// The footbase: how far the foot reaches behind the ball, and before it.
    pub heel: f64,
    pub toe: f64,
}

impl Rig {
    /// An error names the clip or the leg, and the cause.
    /// The name of a rig from `file`. A full path holds the user's name, so only its end is kept.
    pub fn name_for(file: &str) -> Name {
        let is_full = file.starts_with(['/', '\\']) || file.get(1..2) == Some(":");
        if is_full { file.rsplit(['/', '\\']).next().unwrap_or(file) } else { file }.into()
    }

    pub fn new(source: RigSource) -> Result<Self, String> {
        let gaits = source.gaits.iter().map(|clip| {
            cycle::find(&source, clip).map_err(|cause| format!("{}: {cause}", clip.name))
        });
        let mut gaits = gaits.collect::<Result<Vec<_>, _>>()?;
        gaits.sort_by(|a, b| a.speed.total_cmp(&b.speed));
        let walk = gaits.first().ok_or("it has no clip with steps")?;
        let idle = match &source.idle {
            Some(clip) => cycle::on_the_spot(&source, clip, walk, false),
            None => cycle::standing(&source, walk),
        };
        let actions = source
            .actions
            .iter()
            .map(|(name, clip)| (name.clone(), cycle::on_the_spot(&source, clip, walk, true)))
            .collect();
        let standing = source.skeleton.to_model(idle.frames[0].clone());
        let builds = source
            .legs
            .iter()
            .map(|leg| Build::of(&source.skeleton, leg, &standing, walk))
            .collect();
        let RigSource { name, skeleton, hip, legs, skin, has_borrowed_gait, .. } = source;
        let ends =
            legs.iter().flat_map(|leg| [Some(leg.ball), leg.target_bone]).flatten().chain([hip]);
        let mut solved: Vec<_> = ends.flat_map(|end| skeleton.lineage(end)).collect();
        solved.sort_unstable();
        solved.dedup();
        let landmarks = legs.iter().flat_map(|leg| {
            let joints = [
                ("hip", leg.chain[0]),
                ("knee", leg.chain[1]),
                ("ankle", leg.ankle()),
                ("ball", leg.ball),
            ];
            joints.map(|(part, joint)| (Name::from(format!("{}_{part}", leg.name)), joint))
        });
        let mut landmarks: Vec<_> = landmarks.chain([("pelvis".into(), hip)]).collect();
        landmarks.sort();
        Ok(Self {
            name,
            skeleton,
            hip,
            legs,
            skin,
            idle,
            gaits,
            actions,
            has_borrowed_gait,
            solved,
            builds,
            landmarks,
        })
    }

    /// The action for a montage: its own, or else the one for its kind.
    pub fn action(&self, montage: &str, kind: &str) -> Option<usize> {
        [montage, kind]
            .into_iter()
            .find_map(|wanted| self.actions.iter().position(|(name, _)| &**name == wanted))
    }

    /// One joint as the clips have it, relative to its parent.
    pub(super) fn authored_joint(&self, joint: usize, blend: &Blend, is_solved: bool) -> Transform {
        let gait = |cycle: &Cycle| cycle.clip.joint_at(joint, blend.phase);
        let mut pose = match (&self.gaits[..], blend.running) {
            _ if blend.moving == 0.0 => Transform::default(),
            ([_, run], 1.0) => gait(run),
            ([walk, run], share) if share > 0.0 => gait(walk).lerp(gait(run), share),
            (gaits, _) => gait(&gaits[0]),
        };
        if blend.moving < 1.0 {
            pose = self.idle.joint_at(joint, blend.idle).lerp(pose, blend.moving);
        }
        let weight = if is_solved { blend.action_legs } else { blend.action_weight };
        match blend.action.and_then(|index| self.actions.get(index)).filter(|_| weight > 0.0) {
            Some((_, clip)) => pose.lerp(clip.joint_at(joint, blend.action_time), weight),
            None => pose,
        }
    }

    /// Where the clips have one of the solved joints, in the model's space.
    pub(super) fn authored_place(&self, joint: usize, blend: &Blend) -> DVec3 {
        let lineage = self.skeleton.lineage(joint);
        lineage.fold(DVec3::ZERO, |at, joint| self.authored_joint(joint, blend, true).point(at))
    }

    /// Where a standing body has a ball: parked, or where an action puts it.
    pub(super) fn home(&self, leg: usize, blend: &Blend) -> DVec3 {
        let parked = self.builds[leg].parked;
        if blend.action_legs == 0.0 {
            return parked;
        }
        let action = Blend { action_legs: 1.0, moving: 0.0, ..*blend };
        parked.lerp(self.authored_place(self.legs[leg].ball, &action), blend.action_legs)
    }

    fn authored(&self, blend: &Blend) -> Vec<Transform> {
        (0..self.skeleton.joints.len())
            .map(|joint| self.authored_joint(joint, blend, self.solved.contains(&joint)))
            .collect()
    }

    /// Every joint in the world as the clips have it, with the model's origin at `root`.
    pub fn authored_pose(&self, blend: &Blend, root: Transform) -> Vec<Transform> {
        self.skeleton.to_model(self.authored(blend)).into_iter().map(|joint| root * joint).collect()
    }

    /// Every joint in the world, after the node and IK.
    pub fn pose(&self, posture: &Posture) -> Vec<Transform> {
        let mut pose = self.authored(&posture.blend);
        self.solved.iter().zip(&posture.joints).for_each(|(&joint, &solved)| pose[joint] = solved);
        self.skeleton.to_model(pose).into_iter().map(|joint| posture.root * joint).collect()
    }

    /// The share of the run in the blend at a speed.
    pub fn running_at(&self, speed: f64) -> f64 {
        let [walk, run] = &self.gaits[..] else { return 0.0 };
        // A walk stretches further than a run shrinks before either looks wrong.
        let (from, to) = (
            (1.5 * walk.speed).min(walk.speed.midpoint(run.speed)),
            run.speed.min(3.0 * walk.speed),
        );
        ((speed - from) / (to - from).max(1.0)).clamp(0.0, 1.0)
    }

    /// The blended gaits' own speed, and the seconds of their cycle.
    pub fn own_pace(&self, running: f64) -> (f64, f64) {
        let (walk, run) = (&self.gaits[0], &self.gaits[self.gaits.len() - 1]);
        let seconds = walk.clip.seconds + (run.clip.seconds - walk.clip.seconds) * running;
        (walk.stride() / seconds + (run.stride() - walk.stride()) / seconds * running, seconds)
    }
}

impl Leg {
    pub fn ankle(&self) -> usize {
        self.chain[self.chain.len() - 1]
    }
}

impl Build {
    fn of(skeleton: &Skeleton, leg: &Leg, standing: &[Transform], walk: &Cycle) -> Self {
        let length = leg
            .chain
            .windows(2)
            .map(|bone| standing[bone[0]].translation.distance(standing[bone[1]].translation))
            .sum::<f64>();
        // The more the knee is bent, the more surely a frame shows its axis.
        let axes = walk.clip.frames.iter().map(|frame| {
            let pose = skeleton.to_model(frame.clone());
            let [hip, knee, ankle] =
                [leg.chain[0], leg.chain[1], leg.ankle()].map(|joint| pose[joint].translation);
            let axis = (knee - hip).cross(ankle - knee);
            pose[leg.chain[0]].rotation.conjugate() * axis * axis.length()
        });
        let hinge = axes
            .sum::<DVec3>()
            .normalize_or(standing[leg.chain[0]].rotation.conjugate() * DVec3::Y);
        let (parked, ankle) = (standing[leg.ball].translation, standing[leg.ankle()].translation);
        let instep = (parked - ankle).truncate().length();
        Self {
            length,
            hinge,
            parked,
            heel: (1.4 * instep).max(0.04 * length),
            toe: (0.5 * instep).max(0.04 * length),
        }
    }
}
