//! Places the feet, moves the hips to reach them, and solves the legs.

use super::{Decide, NodeState};
use crate::clip::Transform;
use crate::math::{facing, turn_between};
use crate::stride::foot::{Foot, Limb, Motion};
use crate::stride::hips::Pull;
use crate::stride::legs::ease;
use crate::stride::reach::Reach;
use crate::stride::timing::Timing;
use crate::stride::walker::Walker;
use crate::stride::{FootView, Lock, Posture, StrideDecision};
use glam::{DQuat, DVec3};

impl NodeState {
    pub(super) fn retarget(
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
            let is_down = |other: usize| other != index && self.feet[other].swing.is_none();
            let is_supported = (0..self.feet.len()).any(is_down);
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
                // The foot turns about its ball, so that a pivot is no slide.
                let turned = |foot: &Foot| {
                    let half = facing(turn_between(motion.yaw, foot.base.yaw) / 2.0);
                    let whole =
                        DQuat::from_rotation_arc(DVec3::Z, to_model.rotation * foot.base.normal)
                            * DQuat::from_xyzw(0.0, 0.0, half.y, half.x);
                    DQuat::IDENTITY.lerp(whole, foot.weight)
                };
                let limb = Limb {
                    build,
                    timing: Timing::of(rig, index, own, self.blend.running),
                    reach: Reach {
                        thigh: posture.root.point(thigh + self.cut),
                        instep: posture.root.rotation * (turned(foot) * (ankle - ball)),
                        length: build.length,
                    },
                    home: rig.home(index, &self.blend),
                    is_supported,
                };
                let placed = foot.advance(motion, &limb, (stride, own));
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
                turn = turned(foot);
                let placed_ball = to_model.point(placed.ball);
                let mut at = ball.lerp(placed_ball, foot.weight);
                // A lock that is coming on holds at once, and only the height blends in.
                if is_on {
                    at = placed_ball.with_z(at.z.max(placed_ball.z));
                }
                pull.target = at + turn * (ankle - ball);
                pull.ground = pull.ground.lerp(to_model.point(foot.base.at), foot.weight);
                view.ray = placed.ray;
                view.lock = if placed.is_led { Lock::Swinging } else { Lock::Locked };
            }
            pulls.push(pull);
            turns.push((turn, if is_on { 1.0 } else { foot.weight }));
        }

        let (shift, tilt, pivot) = (
            self.hips.shift(&pulls, stride, dt) + self.cut,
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
            let (mut heel, (turn, hold)) = (DQuat::IDENTITY, turns[index]);
            if foot.weight > 0.0 {
                stride.stretch(&mut chain, build.length, target);
                let instep = turn * (ankle.translation - ball.translation);
                let reach = Reach { thigh: chain[0].translation, instep, length: build.length };
                (target, heel) = reach.ease(target, foot.swing.map(|swing| swing.x), hold);
            }
            let distance = chain[0].translation.distance(target);
            if let Some(beyond) = foot.test_lock(distance - build.length, stride, dt) {
                decide(StrideDecision::LockBroke { foot: index, beyond });
            }
            let [flat, turn] =
                [turn, heel * turn].map(|turn| DQuat::IDENTITY.lerp(turn, foot.grip));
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
                stride.limit_twist(&mut chain, build, flat);
                leg.chain.iter().zip(&chain).for_each(|(&joint, &solved)| joints[joint] = solved);
                joints[leg.ankle()].rotation = turn * ankle.rotation;
                joints[leg.ball] = joints[leg.ankle()] * (ankle.inverse() * ball);
                // The toes stay down as the heel rises.
                joints[leg.ball].rotation = flat * ball.rotation;
            }
            if let Some(bone) = leg.target_bone {
                joints[bone] =
                    Transform { translation: target, rotation: joints[leg.ankle()].rotation };
            }
            let lock = match foot.swing {
                _ if foot.weight == 0.0 => Lock::Off,
                Some(_) => Lock::Swinging,
                None if foot.broken => Lock::Broken,
                None => posture.feet[index].lock,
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
