//! The node's step: the clips, root damping, the feet, the hips, and the legs, in that order.

use super::foot::{Foot, Motion, Timing};
use super::ground::Tracer;
use super::hips::{Hips, Pull};
use super::legs::ease;
use super::{
    Blend, Damped, Damping, FootSettings, FootView, Lock, Posture, Rig, Stride, StrideDecision,
};
use crate::Name;
use crate::body::{Body, Mover};
use crate::checksum::{Encode, encode_fields};
use crate::clip::Transform;
use crate::math::facing;
use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Below this many cm/s a body stands.
const STANDING_SPEED: f64 = 2.0;
/// A step under way is finished at no less than this share of the clip's own rate.
const LEAST_RATE: f64 = 0.6;
/// A full stride would span three stairs, so steps are quicker and shorter by this times the slope.
const CLIMB_HURRY: f64 = 1.6;
const MAX_CLIMB: f64 = 0.7;
/// A stretch of walking ends after this many seconds at rest, or this many in all.
const REST_SECONDS: f64 = 1.0;
const STRETCH_SECONDS: f64 = 20.0;

/// A montage that poses the body.
pub(crate) struct Action {
    /// An index into the rig's actions, and the share of it that has played.
    pub clip: Option<usize>,
    pub time: f64,
    /// A traversal has the legs too, and turns the locks off.
    pub has_legs: bool,
}

/// All that one character's node reads during a step.
pub(crate) struct Walker<'a> {
    pub rig: &'a Rig,
    pub stride: &'a Stride,
    pub mover: &'a Mover<'a>,
    pub body: &'a Body,
    /// The mesh's, which may lag the capsule's.
    pub yaw: f64,
    pub tags: &'a [Name],
    pub action: Option<Action>,
    /// The animation graph does not hear of this travel, so the feet are dragged along.
    pub is_carried: bool,
    /// The seconds until a glide ends.
    pub glide_left: Option<f64>,
}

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
    climb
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

impl Walker<'_> {
    fn foot_settings(&self, leg: usize) -> &FootSettings {
        static DEFAULT: std::sync::LazyLock<FootSettings> =
            std::sync::LazyLock::new(FootSettings::default);
        self.stride.feet.get(&self.rig.legs[leg].name).unwrap_or(&DEFAULT)
    }

    fn stands(&self) -> bool {
        self.body.floor.is_some() && self.action.as_ref().is_none_or(|action| !action.has_legs)
    }

    fn tracer(&self) -> Option<Tracer<'_>> {
        let (ground_ik, feet) = (&self.stride.ground_ik, self.body.position);
        let slope = || {
            self.mover
                .level
                .ray(feet + DVec3::Z * 10.0, DVec3::NEG_Z * 60.0)
                .map_or(DVec3::Z, |hit| hit.normal)
        };
        let up = || {
            if ground_ik.angle_traces_with_slope > 0.0 {
                DVec3::Z.lerp(slope(), ground_ik.angle_traces_with_slope).normalize()
            } else {
                DVec3::Z
            }
        };
        ground_ik.enabled.then(|| Tracer { mover: self.mover, height: feet.z, up: up() })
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
            velocity: velocity.unwrap_or_default(),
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

    /// A gait plays at √(speed / its own speed); stride length supplies the rest.
    fn play_clips(&mut self, walker: &Walker, motion: &mut Motion) {
        let (rig, dt, blend_time) = (walker.rig, motion.dt, walker.stride.node.blend_time);
        let (speed, blend) = (motion.velocity.length(), &mut self.blend);
        let share = if blend_time > 0.0 { (3.0 * dt / blend_time).min(1.0) } else { 1.0 };
        self.speed += (speed - self.speed) * share;
        blend.running = rig.running_at(self.speed);
        let (own_speed, seconds) = rig.own_pace(blend.running);
        let wanted = (speed / (0.4 * rig.gaits[0].speed)).min(1.0);
        let most = if blend_time > 0.0 { dt / blend_time } else { 1.0 };
        blend.moving += (wanted - blend.moving).clamp(-most, most);
        blend.idle = (blend.idle + dt / rig.idle.seconds.max(dt).max(1e-3)).fract();

        ease(
            &mut blend.action_weight,
            walker.action.as_ref().is_some_and(|action| action.clip.is_some()),
            blend_time / 2.0,
            dt,
        );
        ease(
            &mut blend.action_legs,
            walker.action.as_ref().is_some_and(|action| action.clip.is_some() && action.has_legs),
            blend_time / 2.0,
            dt,
        );
        if let Some(Action { clip: clip @ Some(_), time, .. }) = walker.action {
            (blend.action, blend.action_time) = (clip, time);
        }

        let is_on = |foot: &Foot| foot.weight > 0.0;
        let astray = |&(_, (foot, build)): &(usize, (&Foot, &super::Build))| {
            is_on(foot) && foot.is_astray(motion, build)
        };
        let stray = self.feet.iter().zip(&rig.builds).enumerate().find(astray).map(|(leg, _)| leg);
        let stepping = speed > 0.0 || stray.is_some();
        if stepping && !self.stepping && blend.moving < 0.5 {
            // From a stand, one foot is where it would be halfway through its swing.
            let leg = stray.unwrap_or(0);
            blend.phase =
                Timing::of(rig, leg, walker.foot_settings(leg), blend.running).mid_swing();
        }
        self.stepping = stepping;
        let least = if speed > 0.0 { LEAST_RATE } else { 1.0 };
        // In the air the legs only drift on.
        let rate = if walker.body.floor.is_none() && walker.action.is_none() {
            0.25
        } else {
            (speed / own_speed).sqrt().max(least)
        };
        let ways = self
            .feet
            .iter()
            .filter(|foot| foot.swing.is_some() && motion.tracer.is_some())
            .map(|foot| foot.next.at - foot.last.at);
        let climb = ways
            .map(|way| way.z.abs() / way.truncate().length().max(rig.builds[0].length / 2.0))
            .fold(0.0, f64::max);
        self.climb = climb.min(MAX_CLIMB).max(self.climb - dt);
        motion.cycles_per_second =
            if stepping { rate * (1.0 + CLIMB_HURRY * self.climb) / seconds } else { 0.0 };
        blend.phase = (blend.phase + motion.cycles_per_second * dt).fract();
        (motion.phase, motion.moving) = (blend.phase, blend.moving);
    }

    fn retarget(
        &mut self,
        walker: &Walker,
        (motion, is_new): (&Motion, bool),
        joints: &mut [Transform],
        posture: &mut Posture,
        decide: Decide,
    ) {
        let (rig, stride, dt, to_model) =
            (walker.rig, walker.stride, motion.dt, posture.root.inverse());
        let (mut pulls, mut turns) =
            (Vec::with_capacity(rig.legs.len()), Vec::with_capacity(rig.legs.len()));
        for (index, (leg, build)) in rig.legs.iter().zip(&rig.builds).enumerate() {
            let (foot, own, view) =
                (&mut self.feet[index], walker.foot_settings(index), &mut posture.feet[index]);
            let [thigh, ankle, ball] =
                [leg.chain[0], leg.ankle(), leg.ball].map(|joint| joints[joint].translation);
            let is_on = walker.stands()
                && own.disable_tag.as_ref().is_none_or(|tag| !walker.tags.contains(tag));
            if is_on && foot.weight == 0.0 || !walker.stands() {
                foot.plant(motion.step_at(posture.root.point(ball).truncate(), build).0);
                (foot.weight, foot.grip) = (if is_new && is_on { 1.0 } else { 0.0 }, 1.0);
            }
            ease(&mut foot.weight, is_on, stride.node.blend_time, dt);
            let mut pull = Pull {
                thigh,
                ankle,
                target: ankle,
                ground: ball.with_z(0.0),
                length: build.length,
            };
            let mut turn = DQuat::IDENTITY;
            if foot.weight > 0.0 {
                let was_planted = foot.swing.is_none();
                let placed = foot.advance(
                    motion,
                    &Timing::of(rig, index, own, self.blend.running),
                    build,
                    (stride, own),
                );
                if was_planted && (foot.swing.is_some() || placed.landed) {
                    decide(StrideDecision::Lifted { foot: index });
                }
                if placed.landed {
                    decide(StrideDecision::Landed {
                        foot: index,
                        at: foot.last.at,
                        tag: own.footstep_landed_tag.clone(),
                    });
                }
                // The foot turns about its ball, so that a pivot is no slide.
                let half = facing((foot.base.yaw - motion.yaw) / 2.0);
                turn = DQuat::from_rotation_arc(DVec3::Z, to_model.rotation * foot.base.normal)
                    * DQuat::from_xyzw(0.0, 0.0, half.y, half.x);
                pull.target =
                    ankle.lerp(to_model.point(placed.ball) + turn * (ankle - ball), foot.weight);
                pull.ground = pull.ground.lerp(to_model.point(foot.base.at), foot.weight);
                view.ray = placed.ray;
            }
            pulls.push(pull);
            turns.push(turn);
        }

        let (shift, tilt, pivot) = (
            self.hips.shift(&pulls, stride, dt),
            self.hips.tilt(&pulls, stride, dt),
            joints[rig.hip].translation,
        );
        let mut moved = Transform { translation: pivot + shift - tilt * pivot, rotation: tilt };
        for pull in &mut pulls {
            (pull.thigh, pull.ankle) = (moved.point(pull.thigh), moved.point(pull.ankle));
        }
        let drop = DVec3::Z
            * self.hips.drop(
                &pulls,
                walker.stands().then_some(motion.root.z + pivot.z),
                stride,
                dt,
            );
        moved.translation += drop;
        (posture.hip_offset, posture.tilt) =
            (posture.root.rotation * (shift + drop), posture.root.rotation * tilt * DVec3::Z);
        let feet: Vec<_> =
            rig.legs.iter().map(|leg| [joints[leg.ankle()], joints[leg.ball]]).collect();
        if moved != Transform::default() {
            for &joint in rig
                .solved
                .iter()
                .filter(|&&joint| rig.skeleton.lineage(joint).any(|above| above == rig.hip))
            {
                joints[joint] = moved * joints[joint];
            }
        }

        let mut chain = Vec::new();
        for (index, (leg, build)) in rig.legs.iter().zip(&rig.builds).enumerate() {
            let (foot, [ankle, ball], mut target) =
                (&mut self.feet[index], feet[index], pulls[index].target);
            chain.clear();
            chain.extend(leg.chain.iter().map(|&joint| joints[joint]));
            if foot.weight > 0.0 {
                stride.stretch(&mut chain, build.length, target);
            }
            let distance = chain[0].translation.distance(target);
            if let Some(beyond) = foot.test_lock(distance - build.length, stride, dt) {
                decide(StrideDecision::LockBroke { foot: index, beyond });
            }
            let turn = DQuat::IDENTITY.lerp(turns[index], foot.weight * foot.grip);
            if foot.weight > 0.0 {
                target = joints[leg.ankle()].translation.lerp(target, foot.grip);
                // A foot that has let go still keeps out of the ground.
                let floor = motion.tracer.as_ref().filter(|_| foot.grip < 1.0).and_then(|tracer| {
                    tracer.floor(
                        posture
                            .root
                            .point(target + turn * (ball.translation - ankle.translation))
                            .truncate(),
                        facing(foot.base.yaw),
                        build,
                        motion.body,
                    )
                });
                target.z = floor.map_or(target.z, |floor| {
                    target.z.max(
                        floor - motion.root.z + build.parked.z + ankle.translation.z
                            - ball.translation.z,
                    )
                });
                stride.solve(&mut chain, build.hinge, target);
                stride.limit_twist(&mut chain, build, turn);
                leg.chain.iter().zip(&chain).for_each(|(&joint, &solved)| joints[joint] = solved);
                joints[leg.ankle()].rotation = turn * ankle.rotation;
                joints[leg.ball] = joints[leg.ankle()] * (ankle.inverse() * ball);
            }
            if let Some(bone) = leg.target_bone {
                joints[bone] =
                    Transform { translation: target, rotation: joints[leg.ankle()].rotation };
            }
            let lock = match foot.swing {
                _ if foot.weight == 0.0 => Lock::Off,
                Some(_) => Lock::Swinging,
                None if foot.broken => Lock::Broken,
                None => Lock::Locked,
            };
            posture.feet[index] = FootView {
                lock,
                last_step: foot.last.at,
                last_yaw: foot.last.yaw,
                next_step: foot.next.at,
                next_yaw: foot.next.yaw,
                target: posture.root.point(target),
                extension: distance / build.length,
                ..posture.feet[index]
            };
        }
    }
}
