//! The animations in a file or a folder, in one form whichever engine they are from.

mod describe;
mod problems;
mod roles;
mod tables;
mod unity;
mod unreal;

pub use roles::Role;
pub(crate) use roles::Roles;
pub(crate) use tables::Move;

use super::clip::{self, is_clip_file};
use crate::error::{Error, Result};
use footwork_sim::montage::RootKey;
use footwork_uasset::{Character, Montage, Notify};
use rayon::prelude::*;
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Engines keep copies and cooked assets in these, beside their own folder of assets.
const GENERATED: [&str; 4] = ["Saved", "Intermediate", "DerivedDataCache", "Library"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum AssetKind {
    Montage,
    #[default]
    Clip,
    Skeleton,
    Character,
}

#[derive(Clone, Debug, Default)]
pub struct Asset {
    pub name: String,
    pub file: PathBuf,
    pub kind: AssetKind,
    /// In the asset's own seconds, as are the times of its notifies.
    pub length: Option<f64>,
    /// In centimetres; none if the clip was not found.
    pub travel: Option<f64>,
    /// Its name in settings, which no other asset has.
    pub(crate) key: String,
    /// Why its root motion is unknown.
    unknown: Option<String>,
    notifies: Vec<Notify>,
    /// Those of the sequences that a montage plays.
    clip_notifies: Vec<Notify>,
    /// For each window that has a warp point: its offset from the root, or why that is unknown.
    warp_points: Vec<(Notify, std::result::Result<glam::DVec3, String>)>,
    rate_scale: Option<f64>,
    /// In seconds as it plays.
    pub(crate) root_motion: Vec<RootKey>,
    montage: Option<Montage>,
    pub(crate) character: Option<Character>,
    /// The file of its skeleton, where it names one that is there.
    skeleton: Option<PathBuf>,
    /// Itself as a `clip` setting, if it has poses.
    clip: Option<Json>,
    /// The other files that it was read from.
    uses: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Assets {
    /// Montages first.
    pub all: Vec<Asset>,
    /// Of the files that could not be read.
    pub errors: Vec<Error>,
    /// How many files hold something else.
    pub others: usize,
    /// What the user has said of notifies.
    pub(crate) roles: Roles,
    /// By montage, the highest ledge that a chooser plays it for, in centimetres.
    pub(crate) ledges: BTreeMap<String, f64>,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// The files under `path` that may hold animations, in order of name.
fn files_in(path: &Path) -> impl Iterator<Item = Result<PathBuf>> {
    let walk = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let walk = walk.filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        let is_beside = |folder| entry.path().with_file_name(folder).is_dir();
        let is_generated =
            GENERATED.contains(&&*name) && ["Content", "Assets"].into_iter().any(is_beside);
        entry.depth() == 0 || !(name.starts_with('.') || is_generated)
    });
    walk.filter_map(move |entry| match entry {
        Ok(entry) => {
            let name = entry.file_name().to_string_lossy();
            let is_wanted = is_clip_file(&name) || extension(entry.path()) == "anim";
            (is_wanted && entry.file_type().is_file()).then(|| Ok(entry.into_path()))
        }
        Err(error) => Some(Err(Error::reading(error.path().unwrap_or(path), &error))),
    })
}

fn read_file(path: &Path, wants_sequences: bool) -> Result<Vec<Asset>> {
    let read = match &*extension(path) {
        "uasset" => unreal::read(path, wants_sequences).map(Vec::from_iter),
        "anim" => unity::read_anim(path).map(|clip| vec![clip]),
        "meta" if extension(&path.with_extension("")) == "fbx" => {
            return read_file(&path.with_extension(""), true);
        }
        _ if is_clip_file(&path.to_string_lossy()) => return unity::read_model(path),
        _ => {
            Err("animations are read from .uasset, .fbx, .anim, .gltf, .glb and .bvh files".into())
        }
    };
    read.map_err(|cause| Error::new(path.display(), cause))
}

impl Assets {
    /// Whether this is an engine's animation, or a folder with one in it. A level is neither.
    pub fn are_at(path: &Path) -> bool {
        match &*extension(path) {
            _ if path.is_dir() => files_in(path)
                .flatten()
                .any(|file| matches!(&*extension(&file), "uasset" | "anim" | "fbx")),
            "uasset" | "anim" => true,
            "meta" => extension(&path.with_extension("")) == "fbx",
            "fbx" => clip::has_moving_bones(path),
            _ => false,
        }
    }

    /// In a folder, a file that cannot be read goes into `errors`.
    pub(crate) fn read(path: &Path, wants_sequences: bool) -> Result<Self> {
        let files = match path.is_dir() {
            true => files_in(path).collect::<Vec<_>>(),
            false => vec![Ok(path.into())],
        };
        let read = files.into_par_iter().map(|file| read_file(&file?, wants_sequences));
        let mut assets = Self::default();
        for found in read.collect::<Vec<_>>() {
            match found {
                Ok(found) if found.is_empty() => assets.others += 1,
                Ok(found) => assets.all.extend(found),
                Err(error) if path.is_dir() => assets.errors.push(error),
                Err(error) => return Err(error),
            }
        }
        assets.all.sort_by_key(|asset| asset.kind);
        let mut taken = BTreeMap::<String, usize>::new();
        for asset in &mut assets.all {
            let count = *taken.entry(asset.key.clone()).and_modify(|it| *it += 1).or_insert(1);
            if count > 1 {
                asset.key = format!("{} ({count})", asset.key);
            }
        }
        Ok(assets)
    }

    /// Every file whose saving changes what is read at `path`.
    pub fn files_at(path: &Path) -> Vec<PathBuf> {
        let mut files: Vec<_> = match path.is_dir() {
            true => files_in(path).flatten().collect(),
            false => {
                let all = read_file(path, true).unwrap_or_default().into_iter();
                all.flat_map(|it| it.uses.into_iter().chain([it.file]))
                    .chain([path.into()])
                    .collect()
            }
        };
        let models = files.iter().filter(|file| extension(file) == "fbx");
        files.extend(models.map(|file| file.with_added_extension("meta")).collect::<Vec<_>>());
        files
    }
}

impl Asset {
    fn new(file: &Path, kind: AssetKind) -> Self {
        Self { name: stem(file), key: stem(file), file: file.into(), kind, ..Self::default() }
    }

    /// The settings for a `rig` and a `clip` that show it.
    pub(crate) fn poses(&self) -> Option<(String, Json)> {
        let setting = self.clip.clone()?;
        let skeleton = self.skeleton.clone().or_else(|| clip::skeleton_near(&self.file))?;
        Some((skeleton.to_string_lossy().into(), setting))
    }

    /// Its own and its sequences', in order of time.
    fn played_notifies(&self) -> Vec<&Notify> {
        let mut all: Vec<_> = self.notifies.iter().chain(&self.clip_notifies).collect();
        all.sort_by(|a, b| a.time.total_cmp(&b.time));
        all
    }
}
