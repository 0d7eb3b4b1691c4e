//! A block's postures, rounded, as small differences.

use super::container::Outcome;
use super::varint::{Forecast, read_varint, write_varint};
use crate::Frame;
use footwork_sim::clip::Transform;
use footwork_sim::stride::{FootView, Lock, Posture};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::sync::Arc;

/// Steps to a centimetre or a degree, and to 1 in a share or a quaternion.
const COARSE: f64 = 256.0;
const FINE: f64 = 65536.0;

/// One actor's.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredPoses {
    actor: usize,
    joints: usize,
    feet: usize,
    /// The rows that have a posture.
    rows: Vec<usize>,
    /// For each of those, zigzag varints of the difference from what was foreseen.
    numbers: ByteBuf,
}

impl StoredPoses {
    pub(super) fn of(frames: &[Arc<Frame>]) -> Vec<Self> {
        let actors = frames.iter().map(|frame| frame.actors.len()).max().unwrap_or(0);
        (0..actors).filter_map(|actor| Self::of_actor(frames, actor)).collect()
    }

    fn of_actor(frames: &[Arc<Frame>], actor: usize) -> Option<Self> {
        let all = frames.iter().enumerate();
        let (rows, postures): (_, Vec<_>) = all
            .filter_map(|(row, frame)| Some((row, frame.actors.get(actor)?.posture.as_deref()?)))
            .unzip();
        let (joints, feet) =
            postures.first().map(|first| (first.joints.len(), first.feet.len()))?;
        let (mut bytes, mut forecast) = (Vec::new(), Forecast::new(true));
        for posture in postures {
            let mut column = 0;
            map_numbers(&mut posture.clone(), &mut |value| {
                write_varint(value.wrapping_sub(forecast.of(column)), &mut bytes);
                forecast.learn(column, value);
                column += 1;
                value
            });
        }
        Some(Self { actor, joints, feet, rows, numbers: bytes.into() })
    }

    pub(super) fn fill(self, frames: &mut [Frame]) -> Outcome<()> {
        const CUT: &str = "its poses are cut off";
        if self.joints.max(self.feet) > self.numbers.len() {
            return Err(CUT.into());
        }
        let (mut bytes, mut forecast) = (self.numbers.iter(), Forecast::new(true));
        for &row in &self.rows {
            let mut posture = Posture {
                joints: vec![Transform::default(); self.joints],
                feet: vec![FootView::default(); self.feet],
                ..Posture::default()
            };
            let (mut column, mut is_cut) = (0, false);
            map_numbers(&mut posture, &mut |_| {
                let difference = read_varint(&mut bytes);
                is_cut |= difference.is_none();
                let value = forecast.of(column).wrapping_add(difference.unwrap_or(0));
                forecast.learn(column, value);
                column += 1;
                value
            });
            if is_cut {
                return Err(CUT.into());
            }
            let sample = frames.get_mut(row).and_then(|frame| frame.actors.get_mut(self.actor));
            sample.ok_or("a pose is of no actor")?.posture = Some(Arc::new(posture));
        }
        Ok(())
    }
}

/// Replaces each of a posture's numbers, counted in its steps, in the stored order.
fn map_numbers(posture: &mut Posture, map: &mut impl FnMut(i64) -> i64) {
    let mut numbers = Numbers(map);
    let Posture { blend, root, joints, feet, hip_offset, tilt } = posture;
    blend.action = (numbers.whole(blend.action.map_or(0, |index| index + 1))).checked_sub(1);
    let shares = [&mut blend.phase, &mut blend.idle, &mut blend.moving, &mut blend.running];
    let action = [&mut blend.action_time, &mut blend.action_weight, &mut blend.action_legs];
    shares.into_iter().chain(action).for_each(|share| *share = numbers.one(*share, FINE));
    numbers.point(hip_offset, COARSE);
    numbers.point(tilt, FINE);
    for Transform { translation, rotation } in [root].into_iter().chain(joints) {
        numbers.point(translation, COARSE);
        let parts = glam::DVec4::from(rotation.to_array().map(|part| numbers.one(part, FINE)));
        *rotation = parts.try_normalize().map_or(DQuat::IDENTITY, DQuat::from_vec4);
    }
    for FootView { lock, last_step, last_yaw, next_step, next_yaw, target, ray, extension } in feet
    {
        let choice = Lock::CHOICES.get(numbers.whole(*lock as usize));
        *lock = choice.and_then(|choice| Lock::from_key(choice.key)).unwrap_or_default();
        let (has_ray, mut start) =
            (numbers.whole(ray.is_some().into()) != 0, ray.unwrap_or_default());
        for point in [last_step, next_step, target, &mut start] {
            numbers.point(point, COARSE);
        }
        *ray = has_ray.then_some(start);
        for yaw in [last_yaw, next_yaw] {
            *yaw = numbers.one(*yaw, COARSE);
        }
        *extension = numbers.one(*extension, FINE);
    }
}

struct Numbers<F>(F);

impl<F: FnMut(i64) -> i64> Numbers<F> {
    fn whole(&mut self, value: usize) -> usize {
        self.0(value as i64) as usize
    }

    fn one(&mut self, value: f64, steps: f64) -> f64 {
        self.0((value * steps).round() as i64) as f64 / steps
    }

    fn point(&mut self, point: &mut DVec3, steps: f64) {
        *point = point.to_array().map(|part| self.one(part, steps)).into();
    }
}
