//! A character's body: its rig as posed, a game's joints, or the mannequin standing in.

mod stand_in;
mod sticks;

use super::pen::Pen;
use super::shape::{BONE_WIDTH, Geometry, Rgba};
use footwork_session::Sample;
use footwork_sim::clip::Transform;
use footwork_sim::stride::Rig;
use footwork_sim::{Actor, Settings};
use glam::DVec3;
use std::sync::Arc;

/// A rig in a pose.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub rig: Arc<Rig>,
    /// In the world, already spread by `scale`.
    pub joints: Vec<Transform>,
    pub scale: f64,
}

impl PartialEq for Figure {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rig, &other.rig) && self.joints == other.joints
    }
}

impl Figure {
    /// Those below the hips in the skeleton, which leaves out the root and the target bones.
    pub(crate) fn bones(&self) -> Vec<[DVec3; 2]> {
        let skeleton = &self.rig.skeleton;
        let bones = skeleton.joints.iter().enumerate().filter_map(|(child, joint)| {
            let parent = joint.parent?;
            let is_body = skeleton.lineage(parent).any(|above| above == self.rig.hip);
            is_body.then(|| [parent, child].map(|end| self.joints[end].translation))
        });
        bones.collect()
    }

    /// The skin's vertices in the world; none without a skin.
    pub(crate) fn vertices(&self) -> Vec<DVec3> {
        let Some(skin) = &self.rig.skin else { return Vec::new() };
        let moves: Vec<_> = (self.joints.iter().zip(&skin.inverse_binds))
            .map(|(&joint, &bind)| {
                joint * Transform { translation: bind.translation * self.scale, ..bind }
            })
            .collect();
        let bound = skin.vertices.iter().zip(&skin.joints).zip(&skin.weights);
        bound
            .map(|((&vertex, joints), weights)| {
                let at = glam::Vec3::from(vertex).as_dvec3() * self.scale;
                let pulls = joints.iter().zip(weights).filter(|&(_, &weight)| weight > 0.0);
                let (sum, total) =
                    pulls.fold((DVec3::ZERO, 0.0), |(sum, total), (&joint, &weight)| {
                        let weight = f64::from(weight);
                        (sum + moves[usize::from(joint)].point(at) * weight, total + weight)
                    });
                // Weights that miss 1 by a rounding error would show, far from the origin.
                sum / total
            })
            .collect()
    }
}

/// `time` is the frame's.
pub(super) fn draw(
    pen: &mut Pen,
    (layer, color): (&'static str, Rgba),
    (sample, time): (&Sample, f64),
    actor: &Actor,
    settings: &Settings,
) {
    let geometry = match actor.rig.as_ref().zip(sample.posture.as_ref()) {
        Some((rig, posture)) => {
            Geometry::Figure(Figure { rig: rig.clone(), joints: rig.pose(posture), scale: 1.0 })
        }
        None if sample.joints.is_empty() => {
            Geometry::Figure(stand_in::posed(sample, time, actor, settings))
        }
        None => Geometry::Segments { ends: sticks::between(&sample.joints), width: BONE_WIDTH },
    };
    pen.add(layer, color, geometry);
}
