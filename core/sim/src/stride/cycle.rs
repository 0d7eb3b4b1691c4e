//! Finds a clean loop in a clip, with its speed and each foot's contact.

use super::RigSource;
use crate::clip::{Clip, Transform};
use crate::math::{turn_between, yaw_of};
use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// A loop has this many frames, and one more that repeats the first.
const FRAMES: usize = 64;
/// The rest are shares of a leg's length. Hips that stray less than this stay in place.
const IN_PLACE: f64 = 0.6;
/// A foot that swings through less than this takes no step.
const LEAST_SWING: f64 = 0.15;
/// A planted ball is within this of its lowest, and this far above the ground.
const PLANTED_HEIGHT: f64 = 0.03;
const SOLE: f64 = 0.025;
/// It moves at under this share of the body's speed.
const PLANTED_SPEED: f64 = 0.35;

/// One stride of a gait, on the spot and facing +X.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cycle {
    /// It starts as the first foot lands.
    pub clip: Clip,
    /// Its own, in cm/s.
    pub speed: f64,
    /// Where in its source it was found, in seconds.
    pub found_at: f64,
    /// By leg.
    pub feet: Vec<FootCycle>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FootCycle {
    /// The phases at which the ball touches down and lifts off.
    pub land: f64,
    pub lift: f64,
    /// The ball in each of the clip's frames.
    pub path: Vec<DVec3>,
}

impl Cycle {
    /// The travel of one cycle.
    pub(crate) fn stride(&self) -> f64 {
        self.speed * self.clip.seconds
    }
}

impl FootCycle {
    pub(super) fn ball_at(&self, phase: f64) -> DVec3 {
        let place = (phase - phase.floor()) * (self.path.len() - 1) as f64;
        let before = (place as usize).min(self.path.len() - 2);
        self.path[before].lerp(self.path[before + 1], place - before as f64)
    }
}

/// A clip in the model's space, by frame.
struct SampledClip<'a> {
    source: &'a RigSource,
    clip: &'a Clip,
    poses: Vec<Vec<Transform>>,
    leg_length: f64,
}

impl<'a> SampledClip<'a> {
    fn of(source: &'a RigSource, clip: &'a Clip) -> Self {
        let poses: Vec<_> =
            clip.frames.iter().map(|frame| source.skeleton.to_model(frame.clone())).collect();
        let bones = source.legs[0].chain.windows(2);
        let leg_length = bones
            .map(|bone| poses[0][bone[0]].translation.distance(poses[0][bone[1]].translation))
            .sum();
        Self { source, clip, poses, leg_length }
    }

    fn at(&self, frame: usize, joint: usize) -> DVec3 {
        self.poses[frame][joint].translation
    }

    fn hips(&self, frame: usize) -> DVec2 {
        self.at(frame, self.source.hip).truncate()
    }

    /// Square to the line from the left thigh to the right.
    fn forward(&self, frame: usize) -> DVec2 {
        let [left, right] = [0, 1].map(|leg| self.at(frame, self.source.legs[leg].chain[0]));
        -(right - left).truncate().normalize_or(DVec2::Y).perp()
    }

    fn is_in_place(&self) -> bool {
        (0..self.poses.len())
            .all(|frame| self.hips(frame).distance(self.hips(0)) < IN_PLACE * self.leg_length)
    }

    /// Whether the hips end away from where they began.
    fn travels(&self) -> bool {
        self.hips(self.poses.len() - 1).distance(self.hips(0)) > 0.2 * self.leg_length
    }

    /// How far the first foot is ahead of the second.
    fn lead(&self, frame: usize) -> f64 {
        let [left, right] = [0, 1].map(|leg| self.at(frame, self.source.legs[leg].ankle()));
        // A gallop moves both together, so the foot's own reach counts too.
        ((left - right).truncate() + left.truncate() - self.hips(frame)).dot(self.forward(frame))
    }

    /// The frames at which the first foot swings forward through the middle of its range.
    fn crossings(&self, frames: impl Iterator<Item = usize> + Clone) -> Vec<usize> {
        let (low, high) = frames
            .clone()
            .map(|frame| self.lead(frame))
            .fold((f64::MAX, f64::MIN), |(low, high), lead| (low.min(lead), high.max(lead)));
        let (mut was_back, mut found) = (false, Vec::new());
        for (place, frame) in
            frames.enumerate().filter(|_| high - low > LEAST_SWING * self.leg_length)
        {
            let share = (self.lead(frame) - low) / (high - low);
            was_back |= share < 0.35;
            if share > 0.5 && std::mem::take(&mut was_back) {
                found.push(place);
            }
        }
        found
    }

    /// How unlike the legs are in two frames, in centimetres.
    fn mismatch(&self, a: usize, b: usize) -> f64 {
        let local = |frame: usize, joint: usize| {
            let (at, forward) = (self.at(frame, joint), self.forward(frame));
            DVec2::new(forward.x, -forward.y).rotate(at.truncate() - self.hips(frame)).extend(at.z)
        };
        let joints = self.source.legs.iter().flat_map(|leg| [leg.chain[1], leg.ankle(), leg.ball]);
        joints.map(|joint| local(a, joint).distance(local(b, joint))).sum()
    }

    /// The first and last frames of the stride that loops best, of those near full speed.
    fn best_stride(&self) -> Option<(usize, usize)> {
        let last = self.poses.len() - 1;
        let crossings = self.crossings(0..=last);
        let periods = crossings.windows(2).map(|pair| (pair[0], pair[1] - pair[0]));
        // Any start will do, so each period is tried from before its crossing to after it.
        let spans = periods.flat_map(|(start, period)| {
            let starts = (start.saturating_sub(period / 2)..=start + period / 2)
                .step_by((period / 16).max(1));
            starts.flat_map(move |start| {
                (period - period / 16..=period + period / 16)
                    .map(move |period| (start, start + period))
            })
        });
        let spans: Vec<_> = spans.filter(|&(_, end)| end <= last).collect();
        let speed = |&(start, end): &(usize, usize)| {
            self.hips(end).distance(self.hips(start)) / (end - start) as f64
        };
        let fastest = spans.iter().map(speed).fold(0.0, f64::max);
        let steady = spans
            .into_iter()
            .filter(|span| speed(span) >= 0.85 * fastest)
            .map(|(start, end)| (self.mismatch(start, end), (start, end)));
        steady.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, span)| span)
    }

    /// A frame with the hips moved into the space of `origin`, and the bones above them at rest.
    fn moved(&self, share: f64, origin: Transform) -> Vec<Transform> {
        let (skeleton, hip) = (&self.source.skeleton, self.source.hip);
        let mut pose = self.clip.pose_at(share);
        let hips = origin.inverse() * skeleton.to_model(pose.clone())[hip];
        let mut above = Transform::default();
        for joint in skeleton.lineage(hip).skip(1) {
            pose[joint] = skeleton.joints[joint].rest;
            above = pose[joint] * above;
        }
        pose[hip] = above.inverse() * hips;
        pose
    }

    /// The frames from `start` to `end`, with the travel and the turn between them taken out.
    fn straightened(
        &self,
        start: f64,
        end: f64,
        in_place: bool,
        floor: f64,
    ) -> Vec<Vec<Transform>> {
        let last = (self.poses.len() - 1) as f64;
        let [from, to] = [start, end].map(|frame| frame.round() as usize);
        let chord = if in_place { DVec2::ZERO } else { self.hips(to) - self.hips(from) };
        let mean_forward = (from..=to).map(|frame| self.forward(frame)).sum();
        let yaw = yaw_of(chord).or(yaw_of(mean_forward)).unwrap_or(0.0);
        let [first_yaw, last_yaw] =
            [from, to].map(|frame| yaw_of(self.forward(frame)).unwrap_or(0.0));
        let turn = if in_place { 0.0 } else { turn_between(first_yaw, last_yaw).to_radians() };
        let along =
            |share: f64| chord * share - chord.perp() * (turn * share * (1.0 - share) / 2.0);
        let strays = (from..=to)
            .map(|frame| self.hips(frame) - along((frame - from) as f64 / (to - from) as f64));
        let middle = strays.sum::<DVec2>() / (to - from + 1) as f64;
        let frames = (0..=FRAMES).map(|frame| frame as f64 / FRAMES as f64).map(|share| {
            let rotation = DQuat::from_rotation_z(yaw.to_radians() + turn * (share - 0.5));
            self.moved(
                (start + (end - start) * share) / last,
                Transform { translation: (middle + along(share)).extend(floor), rotation },
            )
        });
        frames.collect()
    }
}

/// Spreads the difference between the last frame and the first over all of them.
fn close(frames: &mut [Vec<Transform>]) {
    let (first, last) = (frames[0].clone(), frames[FRAMES].clone());
    for (index, frame) in frames.iter_mut().enumerate() {
        let share = index as f64 / FRAMES as f64;
        for ((joint, first), last) in frame.iter_mut().zip(&first).zip(&last) {
            joint.translation += (first.translation - last.translation) * share;
            joint.rotation = (joint.rotation
                * DQuat::IDENTITY.lerp(last.rotation.conjugate() * first.rotation, share))
            .normalize();
        }
    }
}

pub(super) fn find(source: &RigSource, clip: &Clip) -> Result<Cycle, String> {
    let no_steps = || {
        "it has no steps: no foot swings forward twice, and it is no loop of one stride".to_string()
    };
    let sampled = SampledClip::of(source, clip);
    let (in_place, last) = (sampled.is_in_place(), sampled.poses.len() - 1);
    // A loop has its crossings counted on its second time round, which begins as the first ended.
    let laps = sampled
        .crossings((0..last).chain(0..last))
        .into_iter()
        .filter(|&place| place >= last)
        .count();
    let loops =
        laps > 0 && sampled.mismatch(0, last) < sampled.leg_length * 0.3 * source.legs.len() as f64;
    let (start, end) = match sampled.best_stride() {
        Some((start, end)) if !(loops && laps == 1) => (start as f64, end as f64),
        _ if loops => (0.0, last as f64 / laps as f64),
        _ => return Err(no_steps()),
    };
    let seconds = clip.seconds * (end - start) / last as f64;
    let paths = |frames: &[Vec<Transform>]| -> Vec<Vec<DVec3>> {
        let poses: Vec<_> =
            frames.iter().map(|frame| source.skeleton.to_model(frame.clone())).collect();
        source
            .legs
            .iter()
            .map(|leg| poses.iter().map(|pose| pose[leg.ball].translation).collect())
            .collect()
    };
    let looped = |floor: f64| {
        let mut frames = sampled.straightened(start, end, in_place, floor);
        close(&mut frames);
        frames
    };
    let (raw, length) = (paths(&looped(0.0)), sampled.leg_length);
    let travel = sampled.hips(end.round() as usize).distance(sampled.hips(start as usize));
    let stride = if in_place {
        raw.iter().map(|path| planted_stride(path, length)).sum::<f64>() / raw.len() as f64
    } else {
        travel
    };
    let contacts = raw.iter().map(|path| contact(path, stride, length)).collect::<Option<Vec<_>>>();
    let contacts = contacts
        .filter(|_| stride > LEAST_SWING * length)
        .ok_or("it has no steps: a foot is never planted while the body goes forward")?;

    // A clip that already stands on z = 0 is left there.
    let heights = raw.iter().zip(&contacts).map(|(path, &(land, count))| {
        (0..=count).map(|step| path[(land + step) % FRAMES].z).sum::<f64>() / (count + 1) as f64
    });
    let height = heights.sum::<f64>() / raw.len() as f64;
    let mut frames = looped(if in_place && (0.0..4.0 * SOLE * length).contains(&height) {
        0.0
    } else {
        height - SOLE * length
    });
    frames.pop();
    frames.rotate_left(contacts[0].0);
    frames.push(frames[0].clone());
    let phase = |frame: usize| ((frame + FRAMES - contacts[0].0) % FRAMES) as f64 / FRAMES as f64;
    let feet = paths(&frames).into_iter().zip(&contacts).map(|(path, &(land, count))| FootCycle {
        land: phase(land),
        lift: phase(land + count),
        path,
    });
    Ok(Cycle {
        feet: feet.collect(),
        clip: Clip { name: clip.name.clone(), seconds, frames },
        speed: stride / seconds,
        found_at: clip.seconds * start / last as f64,
    })
}

fn lowest(path: &[DVec3]) -> f64 {
    path.iter().map(|at| at.z).fold(f64::MAX, f64::min)
}

/// The travel of a cycle, by the median pace at which a ball on the ground goes back.
fn planted_stride(path: &[DVec3], leg_length: f64) -> f64 {
    let low = lowest(path) + 2.0 * PLANTED_HEIGHT * leg_length;
    let steps = path
        .windows(2)
        .filter(|pair| pair[0].z.max(pair[1].z) < low)
        .map(|pair| pair[0].x - pair[1].x);
    let mut steps: Vec<_> = steps.filter(|&step| step > 0.0).collect();
    steps.sort_by(f64::total_cmp);
    steps.get(steps.len() / 2).map_or(0.0, |step| step * FRAMES as f64)
}

/// The first frame and the length of the longest run in which a ball is low and still on the ground.
fn contact(path: &[DVec3], stride: f64, leg_length: f64) -> Option<(usize, usize)> {
    let (pace, low) = (stride / FRAMES as f64, lowest(path));
    // Hand-made clips seldom keep an even pace, so the limits are eased until the run is a real one.
    [1.0, 1.5, 2.5].into_iter().find_map(|ease| {
        let planted = |frame: usize| {
            let (from, to) = (path[frame % FRAMES], path[frame % FRAMES + 1]);
            (to.x - from.x + pace).abs() < ease * PLANTED_SPEED * pace
                && from.z.max(to.z) < low + ease * PLANTED_HEIGHT * leg_length
        };
        // One rough frame does not end a contact.
        let holds =
            |frame: usize| planted(frame) || planted(frame + 1) && planted(frame + FRAMES - 1);
        let runs = (0..FRAMES)
            .map(|land| (land, (land..land + FRAMES).take_while(|&frame| holds(frame)).count()));
        runs.max_by_key(|&(_, count)| count).filter(|&(_, count)| {
            (FRAMES / 10..FRAMES * 9 / 10).contains(&count)
                || ease > 2.0 && (2..FRAMES - 2).contains(&count)
        })
    })
}

/// An idle or an action, facing +X over the origin. An action's own travel is left to root motion.
pub(super) fn on_the_spot(source: &RigSource, clip: &Clip, walk: &Cycle, is_action: bool) -> Clip {
    let sampled = SampledClip::of(source, clip);
    if source.has_borrowed_gait {
        return without_root_motion(&sampled);
    }
    let last = sampled.poses.len() - 1;
    let lowest_ball = |frame: usize| {
        source.legs.iter().map(|leg| sampled.at(frame, leg.ball).z).fold(f64::MAX, f64::min)
    };
    let floor = lowest_ball(0) - walk.feet[0].ball_at(walk.feet[0].lift / 2.0).z;
    // A stance may be bladed; only a clip that clearly faces another way is turned.
    let yaw = yaw_of(sampled.forward(0)).filter(|yaw| yaw.abs() > 60.0).unwrap_or(0.0);
    let frames = (0..=last).map(|frame| {
        let (flat, rise) = if is_action {
            (
                sampled.hips(if sampled.travels() { frame } else { 0 }),
                (sampled.at(frame, source.hip).z - sampled.at(0, source.hip).z).max(0.0),
            )
        } else {
            (sampled.hips(0), 0.0)
        };
        sampled.moved(
            frame as f64 / last.max(1) as f64,
            Transform {
                translation: flat.extend(floor + rise),
                rotation: DQuat::from_rotation_z(yaw.to_radians()),
            },
        )
    });
    Clip { frames: frames.collect(), ..clip.clone() }
}

/// A game's own clip as its engine plays it: only what moves the capsule is taken out. That is the
/// motion of the bone above the hips, or else the hips' own flat travel if they have any.
fn without_root_motion(sampled: &SampledClip) -> Clip {
    let (source, last) = (sampled.source, sampled.poses.len() - 1);
    let of_root = |frame: usize| {
        let root = source.skeleton.joints[source.hip].parent;
        root.map_or(Transform::default(), |it| {
            sampled.poses[frame][it] * sampled.poses[0][it].inverse()
        })
    };
    let moves = |it: Transform| it.translation.length() > 0.1 || it.rotation.xyz().length() > 1e-3;
    let has_root = (0..=last).map(of_root).any(moves);
    let frames = (0..=last).map(|frame| {
        let mut origin = of_root(frame);
        if sampled.travels() && !has_root {
            origin.translation = sampled.hips(frame).extend(0.0);
        }
        sampled.moved(frame as f64 / last.max(1) as f64, origin)
    });
    Clip { frames: frames.collect(), ..sampled.clip.clone() }
}

/// A standing pose from a walk: its mean, with each leg as it is when its foot is under the body.
pub(super) fn standing(source: &RigSource, walk: &Cycle) -> Clip {
    let frames = &walk.clip.frames[..FRAMES];
    let mean = |joint: usize| {
        frames.iter().zip(1..).fold(frames[0][joint], |mean, (frame, count)| {
            mean.lerp(frame[joint], 1.0 / f64::from(count))
        })
    };
    let mut pose: Vec<_> = (0..frames[0].len()).map(mean).collect();
    let body = source.skeleton.to_model(pose.clone());
    for (leg, foot) in source.legs.iter().zip(&walk.feet) {
        let planted = (0..=((foot.lift - foot.land).rem_euclid(1.0) * FRAMES as f64) as usize)
            .map(|step| ((foot.land * FRAMES as f64) as usize + step) % FRAMES);
        let under = |frame: usize| source.skeleton.to_model(frames[frame].clone());
        let ahead = |frame: usize| {
            (under(frame)[leg.ankle()].translation.x - body[leg.chain[0]].translation.x).abs()
        };
        let frame = planted.min_by(|&a, &b| ahead(a).total_cmp(&ahead(b))).unwrap_or(0);
        for joint in (0..pose.len())
            .filter(|&joint| source.skeleton.lineage(joint).any(|above| above == leg.chain[0]))
        {
            pose[joint] = frames[frame][joint];
        }
        let parent = source.skeleton.joints[leg.chain[0]]
            .parent
            .map_or(DQuat::IDENTITY, |parent| body[parent].rotation);
        pose[leg.chain[0]].rotation = parent.conjugate() * under(frame)[leg.chain[0]].rotation;
    }
    // Down or up, until the highest ball is on the ground.
    let stood = source.skeleton.to_model(pose.clone());
    let gaps = source
        .legs
        .iter()
        .zip(&walk.feet)
        .map(|(leg, foot)| stood[leg.ball].translation.z - foot.ball_at(foot.land).z);
    let above = source.skeleton.joints[source.hip]
        .parent
        .map_or(DQuat::IDENTITY, |parent| stood[parent].rotation);
    pose[source.hip].translation -=
        above.conjugate() * DVec3::Z * (gaps.fold(f64::MIN, f64::max) + 0.5);
    Clip { name: "standing".into(), seconds: 1.0, frames: vec![pose] }
}
