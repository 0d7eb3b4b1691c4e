//! An Unreal sequence or montage as it plays: its root motion, and its poses on its skeleton.

use super::skeleton::{Clip, Joint, Transform, round_time};
use super::{curve, travel};
use crate::file::read_bytes;
use crate::limits::{JOINTS, SAMPLES};
use footwork_sim::montage::{RootKey, TIME};
use footwork_uasset::{self as uasset, Asset, Montage, Notify, Segment, Sequence, Skeleton};
use glam::{DQuat, DVec2, DVec3};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// Poses a second.
const RATE: f64 = 60.0;
/// A montage's segments, with each loop counted.
const MOST_PASSES: usize = 1000;

pub(crate) fn read(path: &Path) -> Result<Option<Asset>, String> {
    uasset::read(&read_bytes(path)?).map_err(|error| error.to_string())
}

/// The file of a package such as `/Game/A/B`: `A/B.uasset` in a folder above `user`, or beside it.
pub(crate) fn file_of(package: &str, user: &Path) -> Option<PathBuf> {
    let (_, inside) = package.trim_start_matches('/').split_once('/')?;
    if inside.split('/').any(|part| part.is_empty() || part.contains(['.', '\\', ':'])) {
        return None;
    }
    let (user, inside) = (std::path::absolute(user).ok()?, format!("{inside}.uasset"));
    let beside = user.with_file_name(inside.rsplit('/').next()?);
    let above = user.ancestors().skip(1).map(|folder| folder.join(&inside));
    above.chain([beside]).find(|path| path.is_file())
}

/// One run through a part of a sequence.
struct Pass {
    sequence: Rc<Sequence>,
    /// In the montage.
    start: f64,
    /// In the sequence; `to` is the earlier if it plays backwards.
    from: f64,
    to: f64,
    /// Of the sequence's time to the montage's; negative backwards.
    rate: f64,
}

pub(crate) struct Animation {
    /// In the asset's own time, as the editor shows it.
    pub length: f64,
    pub rate_scale: f64,
    /// Where the asset says that it is, if it is there.
    pub skeleton: Option<PathBuf>,
    path: PathBuf,
    /// The sequences that a montage plays.
    pub files: Vec<PathBuf>,
    passes: Vec<Pass>,
}

impl Animation {
    pub(crate) fn of_sequence(sequence: Sequence, path: &Path) -> Result<Self, String> {
        let Sequence { length, rate_scale, .. } = sequence;
        let skeleton = sequence.skeleton.as_ref().and_then(|package| file_of(package, path));
        let pass = Pass { sequence: sequence.into(), start: 0.0, from: 0.0, to: length, rate: 1.0 };
        Self {
            length,
            rate_scale,
            skeleton,
            path: path.into(),
            files: Vec::new(),
            passes: vec![pass],
        }
        .checked()
    }

    /// An error names a sequence that cannot be found or read.
    pub(crate) fn of_montage(montage: &Montage, path: &Path) -> Result<Self, String> {
        let (mut passes, mut sequences) = (Vec::new(), BTreeMap::<PathBuf, Rc<Sequence>>::new());
        for Segment { sequence, start, from, to, rate, loops } in &montage.segments {
            let package = sequence.as_deref().ok_or("one of its segments has no sequence")?;
            let file = file_of(package, path)
                .ok_or_else(|| format!("its sequence {package} is not found"))?;
            if !sequences.contains_key(&file) {
                let about = |cause| format!("its sequence {package}: {cause}");
                let Some(Asset::Sequence(sequence)) = read(&file).map_err(about)? else {
                    return Err(about("it is another kind of asset".into()));
                };
                sequences.insert(file.clone(), sequence.into());
            }
            let sequence = &sequences[&file];
            let rate = Some(rate * sequence.rate_scale).filter(|it| it.abs() > 1e-6).unwrap_or(1.0);
            let [from, to] = if rate < 0.0 { [to, from] } else { [from, to] }
                .map(|time| time.min(sequence.length).max(0.0));
            if passes.len() + *loops as usize > MOST_PASSES {
                return Err(format!("it has over {MOST_PASSES} segments and loops"));
            }
            let seconds = (to - from) / rate;
            passes.extend((0..*loops).filter(|_| seconds > 1e-4).map(|lap| {
                let start = start + f64::from(lap) * seconds;
                Pass { sequence: sequence.clone(), start, from, to, rate }
            }));
        }
        let skeleton = montage.skeleton.as_ref().and_then(|package| file_of(package, path));
        let (length, rate_scale) = (montage.length, montage.rate_scale);
        Self {
            length,
            rate_scale,
            skeleton,
            path: path.into(),
            files: sequences.into_keys().collect(),
            passes,
        }
        .checked()
    }

    fn checked(mut self) -> Result<Self, String> {
        self.rate_scale = forward_rate(self.rate_scale);
        let keys = self.passes.iter().filter_map(|pass| pass.sequence.tracks.first());
        SAMPLES.check(keys.map(|track| track.keys.len()).sum())?;
        if self.passes.is_empty() || self.length < 1e-4 {
            Err("it holds no animation".into())
        } else if self.length.max(self.seconds()) > TIME.max {
            Err(format!("it lasts over {} s", TIME.max))
        } else if self.passes.iter().any(|pass| pass.sequence.tracks.is_empty()) {
            Err("its keys are in a form that is not known".into())
        } else {
            Ok(self)
        }
    }

    /// How long it plays for.
    pub(super) fn seconds(&self) -> f64 {
        round_time(self.length / self.rate_scale)
    }

    /// The notifies of a montage's sequences, in the montage's time.
    pub(crate) fn notifies(&self) -> Vec<Notify> {
        let each = self.passes.iter().filter(|pass| pass.rate > 0.0).flat_map(|pass| {
            let played = pass.sequence.notifies.iter();
            played.filter(|it| (pass.from..=pass.to).contains(&it.time)).map(|it| Notify {
                time: pass.start + (it.time - pass.from) / pass.rate,
                duration: it.duration.map(|seconds| seconds.min(pass.to - it.time) / pass.rate),
                ..it.clone()
            })
        });
        each.take(MOST_PASSES).collect()
    }

    /// From the root's first position to its last, flat, whether or not root motion is on.
    pub(crate) fn travel(&self) -> f64 {
        self.path(|_| true).last().map_or(0.0, |key| key.offset.truncate().length())
    }

    /// What moves the body, in time as it plays. Empty if the root holds still, or is not followed.
    pub(crate) fn root_motion(&self) -> Vec<RootKey> {
        let mut keys = self.path(|sequence| sequence.has_root_motion);
        keys.iter_mut().for_each(|key| key.at = round_time(key.at / self.rate_scale));
        keys.dedup_by(|later, earlier| later.at <= earlier.at);
        if keys.len() < 2 || !travel::moves(&keys) {
            return Vec::new();
        }
        curve::thinned(travel::rounded(curve::cut(&keys, 0.0, self.seconds())))
    }

    fn path(&self, counts: impl Fn(&Sequence) -> bool) -> Vec<RootKey> {
        let mut all = vec![RootKey::default()];
        for pass in self.passes.iter().filter(|pass| counts(&pass.sequence)) {
            let (early, late) = (pass.from.min(pass.to), pass.from.max(pass.to));
            let mut keys = curve::cut(&root_keys(&pass.sequence), early, late);
            if pass.rate < 0.0 {
                keys.reverse();
                keys.iter_mut().for_each(|key| key.at = late - early - key.at);
            }
            let last = all[all.len() - 1];
            let turn = DVec2::from_angle(last.yaw.to_radians());
            all.extend(travel::from_start(keys).into_iter().map(|key| RootKey {
                at: pass.start + key.at / pass.rate.abs(),
                offset: last.offset + turn.rotate(key.offset.truncate()).extend(key.offset.z),
                yaw: last.yaw + key.yaw,
            }));
        }
        // It holds still from the end of its last pass.
        all.push(RootKey { at: self.length, ..all[all.len() - 1] });
        all
    }

    /// For a skeleton that was moved or renamed: one in a folder above that has over three quarters
    /// of its bones. Sequences keep tracks for virtual bones, and for bones that were removed.
    pub(crate) fn skeleton_nearby(&self) -> Option<PathBuf> {
        let path = std::path::absolute(&self.path).ok()?;
        let top = path.ancestors().find(|folder| folder.ends_with("Content")).or(path.parent())?;
        let fits = |file: &PathBuf| {
            let kind = std::fs::File::open(file).ok().map(|mut it| uasset::kind_of(&mut it));
            let Some(Ok(Some(uasset::Kind::Skeleton))) = kind else { return false };
            let Ok(Some(Asset::Skeleton(Skeleton { bones }))) = read(file) else { return false };
            let has = |name: &str| bones.iter().any(|bone| bone.name.eq_ignore_ascii_case(name));
            let tracks = &self.passes[0].sequence.tracks;
            4 * tracks.iter().filter(|track| has(&track.bone)).count() > 3 * tracks.len()
        };
        path.ancestors().skip(1).take_while(|folder| folder.starts_with(top)).find_map(|folder| {
            let files = std::fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
            let is_asset = |it: &PathBuf| it.extension() == Some("uasset".as_ref()) && it.is_file();
            files.filter(is_asset).filter(fits).min()
        })
    }

    /// From the root to a window's warp point at `time`, in the body's space.
    pub(crate) fn warp_point(&self, warp: &uasset::Warp, time: f64) -> Result<DVec3, String> {
        let (clip, name) = (self.poses()?, warp.warp_point.as_deref().unwrap_or_default());
        let bone = clip.joints.iter().position(|joint| joint.name.eq_ignore_ascii_case(name));
        let fixed =
            warp.static_point.filter(|_| name == "static").map(|[x, y, z]| DVec3::new(x, z, y));
        let rest = clip.pose(None)[0].matrix3;
        let at = |sample: f64| {
            let pose = clip.pose(Some(sample as usize));
            let point = fixed.or(bone.map(|bone| pose[bone].translation))?;
            Some(rest * pose[0].matrix3.inverse() * (point - pose[0].translation))
        };
        let place = (time / self.length).clamp(0.0, 1.0) * (clip.times.len() - 1) as f64;
        let point = at(place.floor()).zip(at(place.ceil())).map(|(a, b)| a.lerp(b, place.fract()));
        let point =
            point.filter(|it| it.length() < 1e4).ok_or("it is not found in the animation")?;
        Ok((DVec3::new(point.z, -point.x, point.y) * 100.0).round() / 100.0)
    }

    pub(super) fn poses(&self) -> Result<Clip, String> {
        let file = self.skeleton.clone().or_else(|| self.skeleton_nearby());
        let file = &file
            .ok_or("its skeleton is not found; keep the asset in its project's Content folder")?;
        let about = |cause| format!("its skeleton {}: {cause}", file.display());
        let Some(Asset::Skeleton(bones)) = read(file).map_err(about)? else {
            return Err(about("it is another kind of asset".into()));
        };
        let mut clip = skeleton(&bones)?;
        let steps = ((self.seconds() * RATE).round() as usize).max(1);
        SAMPLES.check(steps * clip.joints.len()).map_err(|cause| format!("it is {cause}"))?;
        let shares = || (0..=steps).map(|step| step as f64 / steps as f64);
        clip.times = shares().map(|share| round_time(share * self.seconds())).collect();
        for joint in &mut clip.joints {
            let is_own = |track: &&uasset::Track| track.bone.eq_ignore_ascii_case(&joint.name);
            let tracks: Vec<_> =
                self.passes.iter().map(|pass| pass.sequence.tracks.iter().find(is_own)).collect();
            let samples = shares().map(|share| share * self.length).map(|time| {
                let index = self.passes.iter().rposition(|it| it.start <= time).unwrap_or(0);
                let (pass, track) = (&self.passes[index], tracks[index]);
                let time = (pass.from + (time - pass.start) * pass.rate)
                    .clamp(pass.from.min(pass.to), pass.from.max(pass.to));
                track.map_or(joint.rest, |it| sample(&it.keys, time / pass.sequence.length))
            });
            joint.samples = samples.collect();
        }
        Ok(clip)
    }
}

/// The model plays nothing backwards, and nothing that stands still.
pub(crate) fn forward_rate(rate_scale: f64) -> f64 {
    if rate_scale > 1e-3 { rate_scale } else { 1.0 }
}

/// In the body's space. Clips face +Y.
fn root_keys(sequence: &Sequence) -> Vec<RootKey> {
    let keys = &sequence.tracks[0].keys;
    let (steps, first) = (keys.len().max(2) - 1, DQuat::from_array(keys[0].rotation));
    let mut yaw = 0.0_f64;
    let each = (0..=steps).map(|step| {
        let key = keys.get(step).unwrap_or(&keys[0]);
        let turn = DQuat::from_array(key.rotation) * first.conjugate();
        yaw += (2.0 * turn.z.atan2(turn.w).to_degrees() - yaw + 180.0).rem_euclid(360.0) - 180.0;
        let [x, y, z] = key.translation;
        let at = sequence.length * step as f64 / steps as f64;
        RootKey { at, offset: DVec3::new(y, -x, z), yaw }
    });
    each.collect()
}

/// Swapping Y and Z makes Unreal's axes right-handed with Y up, as glTF's are.
fn transform(from: &uasset::Transform) -> Transform {
    let (swapped, [x, y, z, w]) = (|[x, y, z]: [f64; 3]| DVec3::new(x, z, y), from.rotation);
    let rotation = DQuat::from_xyzw(-x, -z, -y, w).normalize();
    Transform { scale: swapped(from.scale), rotation, translation: swapped(from.translation) }
}

fn sample(keys: &[uasset::Transform], share: f64) -> Transform {
    let place = share * (keys.len() - 1) as f64;
    let [from, to] =
        [0, 1].map(|later| transform(&keys[(place as usize + later).min(keys.len() - 1)]));
    Transform {
        scale: from.scale.lerp(to.scale, place.fract()),
        rotation: from.rotation.slerp(to.rotation, place.fract()),
        translation: from.translation.lerp(to.translation, place.fract()),
    }
}

/// At rest, and depth first, which Unreal's order need not be.
pub(super) fn skeleton(Skeleton { bones }: &Skeleton) -> Result<Clip, String> {
    JOINTS.check(bones.len())?;
    // A virtual bone is a target for IK, and no part of the body.
    let real = || (0..bones.len()).rev().filter(|&bone| !bones[bone].name.starts_with("VB "));
    let children = |of| real().filter(move |&bone| bones[bone].parent == of);
    let mut open: Vec<_> = children(None).map(|bone| (bone, None)).collect();
    let mut joints = Vec::new();
    while let Some((bone, parent)) = open.pop() {
        open.extend(children(Some(bone)).map(|child| (child, Some(joints.len()))));
        let (name, rest) = (bones[bone].name.clone(), transform(&bones[bone].rest));
        joints.push(Joint { name, parent, rest, samples: Vec::new() });
    }
    if joints.is_empty() {
        return Err("its skeleton has no bones".into());
    }
    Ok(Clip { joints, times: vec![0.0; 2], cm_per_unit: Some(1.0), had_calibration_pose: false })
}
