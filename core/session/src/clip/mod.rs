//! Reads animation clips from BVH and glTF files, and finds their root motion.

mod body;
mod bvh;
mod curve;
mod gltf;
mod mannequin;
mod skeleton;
mod travel;

pub use mannequin::mannequin;

use crate::document::nearest;
use crate::mesh::Up;
use crate::text::{decode, read_bytes};
use footwork_sim::montage::RootKey;
use std::path::Path;

const EXTENSIONS: [&str; 3] = [".bvh", ".gltf", ".glb"];

/// What the user has settled about a clip. The rest is found from the file.
pub(crate) struct Request {
    pub animation: Option<String>,
    /// The joint that carries the motion.
    pub root: Option<String>,
    pub cm_per_unit: Option<f64>,
    pub up: Option<Up>,
    /// The part to use, in seconds.
    pub start: Option<f64>,
    pub end: Option<f64>,
    /// The montage's own length, past which the clip is cut.
    pub longest: Option<f64>,
}

pub(crate) struct Travel {
    pub keys: Vec<RootKey>,
    /// In seconds.
    pub length: f64,
    pub warnings: Vec<String>,
}

/// An error names the place inside the file and the cause, but not the file.
pub(crate) fn root_travel(path: &Path, request: &Request) -> Result<Travel, String> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let animation = request.animation.as_deref();
    let clip = match extension.to_str() {
        Some("bvh") if animation.is_some() => {
            return Err("a BVH file holds one motion, so no animation can be named".into());
        }
        Some("bvh") => decode(&read_bytes(path)?)
            .and_then(|text| bvh::parse(&text))
            .map_err(|(line, cause)| format!("line {line}: {cause}"))?,
        Some("gltf" | "glb") => {
            gltf::parse(&read_bytes(path)?, path.parent().unwrap_or(path), animation)?
        }
        _ => return Err("a clip must be a .bvh, .gltf or .glb file".into()),
    };
    travel::of(clip, request)
}

/// Splits `path#Animation`. Folders and animations may have a `#` in their names too.
pub(crate) fn split_animation(text: &str) -> Option<(&str, &str)> {
    let mut splits = text.match_indices('#').map(|(at, _)| (&text[..at], &text[at + 1..]));
    splits.find(|(file, _)| EXTENSIONS.iter().any(|end| file.to_lowercase().ends_with(end)))
}

/// The position of `name` among the `names` of `what`.
fn find(what: &str, name: &str, names: &[&str]) -> Result<usize, String> {
    names.iter().position(|&known| known == name).ok_or_else(|| {
        let near = nearest(name, names.iter().copied()).unwrap_or_default();
        format!("no {what} is named `{name}`; the nearest is `{near}`, of {}", names.join(", "))
    })
}
