//! One `.uasset` file as an asset.

use super::{Asset, AssetKind};
use crate::assets::clip::unreal::{self, Animation, forward_rate};
use footwork_uasset::{self as uasset, Kind};
use std::path::Path;

/// Each takes a pass over the poses.
const MOST_WARP_POINTS: usize = 32;

/// Only the header is read of an asset that is not wanted.
pub(super) fn read(path: &Path, wants_sequences: bool) -> Result<Option<Asset>, String> {
    let mut file = std::fs::File::open(path).map_err(|cause| format!("cannot be read: {cause}"))?;
    match uasset::kind_of(&mut file).map_err(|error| error.to_string())? {
        None => return Ok(None),
        Some(Kind::Sequence) if !wants_sequences => return Ok(None),
        Some(_) => {}
    }
    let new = |kind, length, rate_scale: f64| Asset {
        length: Some(length),
        rate_scale: Some(forward_rate(rate_scale)).filter(|&rate| rate != 1.0),
        ..Asset::new(path, kind)
    };
    let (mut asset, animation) = match unreal::read(path)? {
        None => return Ok(None),
        Some(uasset::Asset::Skeleton(_)) => return Ok(Some(Asset::new(path, AssetKind::Skeleton))),
        Some(uasset::Asset::Character(character)) => {
            let character = Some(character);
            return Ok(Some(Asset { character, ..Asset::new(path, AssetKind::Character) }));
        }
        Some(uasset::Asset::Sequence(sequence)) => {
            let asset = new(AssetKind::Clip, sequence.length, sequence.rate_scale);
            let notifies = sequence.notifies.clone();
            (Asset { notifies, ..asset }, Animation::of_sequence(sequence, path))
        }
        Some(uasset::Asset::Montage(montage)) => {
            let animation = Animation::of_montage(&montage, path);
            let asset = Asset {
                notifies: montage.notifies.clone(),
                clip_notifies: animation.iter().flat_map(Animation::notifies).collect(),
                ..new(AssetKind::Montage, montage.length, montage.rate_scale)
            };
            (Asset { montage: Some(montage), ..asset }, animation)
        }
    };
    match animation {
        Ok(animation) => {
            let points = asset.played_notifies().into_iter().filter_map(|notify| {
                let warp = notify.warp.as_ref().filter(|warp| warp.warp_point.is_some())?;
                Some((notify.clone(), animation.warp_point(warp, notify.time + notify.duration?)))
            });
            asset.warp_points = points.take(MOST_WARP_POINTS).collect();
            (asset.travel, asset.root_motion) = (Some(animation.travel()), animation.root_motion());
            let whole = std::path::absolute(path).unwrap_or(path.into());
            (asset.skeleton, asset.clip) =
                (animation.skeleton, Some(whole.to_string_lossy().into()));
            asset.uses = animation.files;
        }
        Err(cause) => asset.unknown = Some(cause),
    }
    Ok(Some(asset))
}
