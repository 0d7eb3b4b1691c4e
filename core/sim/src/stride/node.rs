//! The node's step: the clips, root damping, the feet, the hips, and the legs, in that order.

mod gait;
mod retarget;

use super::foot::{Foot, Motion};
use super::hips::Hips;
use super::walker::{FootControl, Walker};
use super::{Blend, Damped, Damping, FootView, Posture, StrideDecision};
use crate::checksum::{Encode, encode_fields};
use crate::clip::Transform;
use crate::id::Name;
use crate::math::facing;
use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Below this many cm/s a body stands.
const STANDING_SPEED: f64 = 2.0;
/// A stretch of walking ends after this many seconds at rest, or this many in all.
const REST_SECONDS: f64 = 1.0;
const STRETCH_SECONDS: f64 = 20.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StrideState {
    /// The result of the last step; none without a rig.
    pub posture: Option<Arc<Posture>>,
    /// The rig's landmarks in the world.
    pub landmarks: Vec<(Name, DVec3)>,
    pub(crate) wants_reset: bool,
    node: NodeState,
    /// The seconds of the stretch of walking, and those at rest in it.
    stretch: Option<DVec2>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct NodeState {
    blend: Blend,
    feet: Vec<Foot>,
    hips: Hips,
    /// How far the body is above its capsule.
    height: Damped,
    /// The capsule's feet and the mesh's yaw in the last step, and whether it stood on the ground.
    was_at: DVec3,
    was_yaw: f64,
    was_grounded: bool,
    /// The speed that chooses the gait, and whether the cycle runs.
    speed: f64,
    stepping: bool,
    /// The rise over the run of the steps being taken, up or down.
    climb: f64,
    /// What is left of the hips' jump at a cut from one action to the next, in the model's space.
    #[serde(default)]
    cut: DVec3,
}

encode_fields!(NodeState {
    blend,
    feet,
    hips,
    height,
    was_at,
    was_yaw,
    was_grounded,
    speed,
    stepping,
    climb,
    cut
});

impl Encode for StrideState {
    fn encode(&self, bytes: &mut Vec<u8>) {
        // The landmarks stand for the posture, which nothing reads back.
        let Self { posture: _, landmarks, wants_reset, node, stretch } = self;
        landmarks.iter().for_each(|(_, at)| at.encode(bytes));
        wants_reset.encode(bytes);
        node.encode(bytes);
        stretch.encode(bytes);
    }
}

type Decide<'a> = &'a mut dyn FnMut(StrideDecision);

impl StrideState {
    pub(crate) fn step(&mut self, walker: &Walker, dt: f64, decide: Decide) {
        let (rig, body) = (walker.rig, walker.body);
        if std::mem::take(&mut self.wants_reset) {
            let child = walker.stride.node.reset_child;
            let NodeState { blend, speed, stepping, .. } = std::mem::take(&mut self.node);
            if !child {
                self.node = NodeState { blend, speed, stepping, ..NodeState::default() };
            }
            decide(StrideDecision::Reset { child });
        }
        let is_new = self.node.feet.len() != rig.legs.len();
        if is_new {
            (self.node.was_at, self.node.was_yaw) = (body.position, walker.yaw);
        }
        let stirs = body.velocity.length() > STANDING_SPEED || walker.yaw != self.node.was_yaw;
        if self.stretch.is_none() && stirs && dt > 0.0 {
            self.stretch = Some(DVec2::ZERO);
            decide(StrideDecision::Began);
        }
        let (posture, joints) = self.node.step(walker, is_new, dt, decide);
        let landmarks = rig
            .landmarks
            .iter()
            .map(|(name, joint)| (name.clone(), posture.root.point(joints[*joint].translation)));
        self.landmarks = landmarks.collect();
        self.posture = Some(Arc::new(posture));

        self.stretch = self
            .stretch
            .map(|seconds| DVec2::new(seconds.x + dt, if stirs { 0.0 } else { seconds.y + dt }));
        if self
            .stretch
            .take_if(|seconds| seconds.x >= STRETCH_SECONDS || seconds.y >= REST_SECONDS)
            .is_some()
        {
            decide(StrideDecision::Ended);
        }
    }

    /// Whether a stretch of walking could begin in the next step.
    pub(crate) fn is_between_stretches(&self) -> bool {
        self.posture.is_some() && self.stretch.is_none()
    }
}

impl NodeState {
    /// Returns the posture, and the solved joints in the model's space, by their index in the skeleton.
    fn step(
        &mut self,
        walker: &Walker,
        is_new: bool,
        dt: f64,
        decide: Decide,
    ) -> (Posture, Vec<Transform>) {
        let (rig, body, stride) = (walker.rig, walker.body, walker.stride);
        let root = body.position + DVec3::Z * self.damp_height(walker, dt);
        if walker.is_carried {
            let travel = body.position - self.was_at;
            self.feet
                .iter_mut()
                .flat_map(|foot| [&mut foot.last, &mut foot.next, &mut foot.base])
                .for_each(|step| step.at += travel);
        }
        let velocity = Some(body.velocity.truncate())
            .filter(|velocity| velocity.length() > STANDING_SPEED && !walker.is_carried);
        let mut motion = Motion {
            body: body.position,
            root,
            yaw: walker.yaw,
            travel: velocity.unwrap_or_default() * dt,
            velocity: velocity
                .filter(|_| walker.foot_control() != FootControl::Clip)
                .unwrap_or_default(),
            lasts: walker.glide_left.unwrap_or(f64::MAX),
            phase: 0.0,
            cycles_per_second: 0.0,
            moving: 0.0,
            tracer: walker.tracer(),
            dt,
        };
        self.play_clips(walker, &mut motion);
        (self.was_at, self.was_yaw, self.was_grounded) =
            (body.position, walker.yaw, walker.stands());

        let turn = facing(walker.yaw / 2.0);
        let root =
            Transform { translation: root, rotation: DQuat::from_xyzw(0.0, 0.0, turn.y, turn.x) };
        let mut joints = vec![Transform::default(); rig.solved.last().map_or(0, |last| last + 1)];
        for &joint in &rig.solved {
            let local = rig.authored_joint(joint, &self.blend, true);
            joints[joint] =
                rig.skeleton.joints[joint].parent.map_or(local, |parent| joints[parent] * local);
        }
        let mut posture = Posture {
            blend: self.blend,
            root,
            feet: vec![FootView::default(); rig.legs.len()],
            tilt: DVec3::Z,
            ..Posture::default()
        };
        self.feet.resize(rig.legs.len(), Foot::default());
        if stride.node.enabled {
            self.retarget(walker, (&motion, is_new), &mut joints, &mut posture, decide);
        } else {
            self.feet.fill(Foot::default());
        }
        let local = |&joint: &usize| {
            rig.skeleton.joints[joint]
                .parent
                .map_or(joints[joint], |parent| joints[parent].inverse() * joints[joint])
        };
        posture.joints = rig.solved.iter().map(local).collect();
        (posture, joints)
    }

    fn damp_height(&mut self, walker: &Walker, dt: f64) -> f64 {
        let settings = &walker.stride.root_height_damping;
        if !(settings.enabled && walker.stride.node.enabled) {
            self.height = Damped::default();
            return 0.0;
        }
        // A jump or a fall is no pop.
        if self.was_grounded && walker.stands() {
            self.height.value -= walker.body.position.z - self.was_at.z;
        }
        let damping = Damping {
            speed_function: settings.speed_function,
            speed_scale_falling: settings.speed_scale_falling,
            ..Damping::spring(settings.speed_scale)
        };
        self.height.value =
            self.height.follow(0.0, &damping, dt).clamp(settings.min_offset, settings.max_offset);
        self.height.value
    }
}
