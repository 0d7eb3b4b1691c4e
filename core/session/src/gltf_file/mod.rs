//! glTF 2.0, as text or binary: what levels and clips both read from it.

mod accessor;

pub(crate) use accessor::{Accessors, item};

use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::{self, Index, Node};
use serde::Deserialize;
use std::path::Path;

/// An extension with one of these in its name changes looks alone.
const HARMLESS_EXTENSIONS: [&str; 5] = ["material", "texture", "light", "technique", "xmp"];

/// The parts that hold geometry and motion. A fault in a material is never seen.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Document {
    extensions_required: Vec<String>,
    scene: Option<Index<Scene>>,
    scenes: Vec<Scene>,
    nodes: Vec<Node>,
    pub meshes: Vec<json::Mesh>,
    /// Unchecked, so that a fault in one does not stop a level from loading.
    pub animations: Vec<serde_json::Value>,
    pub skins: Vec<serde_json::Value>,
    /// Unchecked too: only their names are read.
    pub materials: Vec<serde_json::Value>,
    accessors: Vec<json::Accessor>,
    buffer_views: Vec<json::buffer::View>,
    buffers: Vec<json::Buffer>,
    /// The buffer inside a binary file.
    #[serde(skip)]
    chunk: Option<Vec<u8>>,
}

#[derive(Deserialize)]
struct Scene {
    #[serde(default)]
    nodes: Vec<Index<Node>>,
}

/// A node of the scene.
pub(crate) struct SceneNode<'a> {
    pub index: usize,
    pub node: &'a Node,
    /// Its parent's position in the same list.
    pub parent: Option<usize>,
}

impl SceneNode<'_> {
    /// How a message names it.
    pub(crate) fn place(&self) -> String {
        match &self.node.name {
            Some(name) => format!("node {} (`{name}`)", self.index),
            None => format!("node {}", self.index),
        }
    }
}

impl Document {
    /// A required extension is refused, unless its name holds one of the `unneeded` words.
    pub(crate) fn parse(bytes: &[u8], unneeded: &[&str]) -> Result<Self, String> {
        let glb = bytes.starts_with(b"glTF").then(|| split_binary(bytes)).transpose()?;
        let text = glb.as_ref().map_or(bytes, |glb| &glb.json);
        let mut document: Self =
            serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text))
                .map_err(|error| match error.is_eof() {
                    true => format!("the file is cut short: {error}"),
                    false => format!("not valid glTF 2.0: {error}"),
                })?;
        let harmless = |name: &&String| {
            HARMLESS_EXTENSIONS.iter().chain(unneeded).any(|part| name.contains(part))
        };
        if let Some(name) = document.extensions_required.iter().find(|name| !harmless(name)) {
            return Err(format!(
                "it requires the extension {name}, which Footwork cannot read; export it without"
            ));
        }
        document.chunk = glb.and_then(|glb| glb.bin).map(|chunk| chunk.into_owned());
        Ok(document)
    }

    /// External buffers are looked for in `folder`.
    pub(crate) fn accessors(&self, folder: &Path) -> Accessors<'_> {
        let chunk = self.chunk.as_deref();
        Accessors::new(&self.accessors, &self.buffer_views, &self.buffers, chunk, folder)
    }

    /// How many elements an accessor declares; 0 for one that is not there.
    pub(crate) fn count(&self, accessor: Option<Index<json::Accessor>>) -> usize {
        let found = accessor.and_then(|index| self.accessors.get(index.value()));
        found.map_or(0, |accessor| accessor.count.0 as usize)
    }

    /// Depth first, so that parents come before their children.
    pub(crate) fn scene_nodes(&self) -> Result<Vec<SceneNode<'_>>, String> {
        let mut seen = vec![false; self.nodes.len()];
        let mut waiting: Vec<_> =
            self.roots()?.into_iter().rev().map(|root| (root, None)).collect();
        let mut found = Vec::new();
        while let Some((index, parent)) = waiting.pop() {
            let node = item(&self.nodes, index, "node")?;
            let next = SceneNode { index: index.value(), node, parent };
            if std::mem::replace(&mut seen[next.index], true) {
                return Err(format!("{} is its own ancestor, or has two parents", next.place()));
            }
            let children = node.children.iter().flatten().rev();
            waiting.extend(children.map(|&child| (child, Some(found.len()))));
            found.push(next);
        }
        Ok(found)
    }

    /// Those of the default scene, else of the first; with no scenes, every node without a parent.
    fn roots(&self) -> Result<Vec<Index<Node>>, String> {
        if self.scene.is_some() || !self.scenes.is_empty() {
            let scene = self.scene.unwrap_or(Index::new(0));
            return Ok(item(&self.scenes, scene, "scene")?.nodes.clone());
        }
        let children: std::collections::BTreeSet<_> =
            self.nodes.iter().flat_map(|node| node.children.iter().flatten()).collect();
        let all = (0..self.nodes.len() as u32).map(Index::new);
        Ok(all.filter(|node| !children.contains(node)).collect())
    }
}

fn split_binary(bytes: &[u8]) -> Result<gltf::Glb<'_>, String> {
    const HEADER: usize = 12;
    // The crate subtracts the header from the declared length unchecked.
    let declared = bytes.as_chunks().0.get(2).map(|&word| u32::from_le_bytes(word) as usize);
    match declared {
        Some(length) if length < HEADER => Err(format!("its header gives a length of {length}")),
        Some(length) if length <= bytes.len() => gltf::Glb::from_slice(&bytes[..length])
            .map_err(|error| format!("not valid binary glTF 2.0: {error}")),
        _ => Err(format!("the file is cut short after {} bytes", bytes.len())),
    }
}

/// A node's own scale, rotation and translation.
pub(crate) fn local_parts(node: &Node) -> (DVec3, DQuat, DVec3) {
    if node.matrix.is_some() {
        return local_transform(node).to_scale_rotation_translation();
    }
    let vector = |array: [f32; 3]| Vec3::from(array).as_dvec3();
    (
        node.scale.map_or(DVec3::ONE, vector),
        node.rotation.map_or(DQuat::IDENTITY, |q| Quat::from_array(q.0).as_dquat().normalize()),
        node.translation.map_or(DVec3::ZERO, vector),
    )
}

pub(crate) fn local_transform(node: &Node) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix).as_dmat4();
    }
    let (scale, rotation, translation) = local_parts(node);
    DMat4::from_scale_rotation_translation(scale, rotation, translation)
}
