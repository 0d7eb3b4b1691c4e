//! glTF 2.0, as text or binary: the scene's nodes and their triangles.

use super::accessor::{Accessors, item};
use super::{Mesh, Space};
use glam::{DMat4, DQuat, DVec3, Mat4, Quat, Vec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};
use gltf::json::{self, Index, Node};
use serde::Deserialize;
use std::path::Path;

/// An extension with one of these in its name changes looks alone.
const HARMLESS_EXTENSIONS: [&str; 5] = ["material", "texture", "light", "technique", "xmp"];

/// The parts that hold geometry. A fault in a material or an animation is never seen.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Document {
    extensions_required: Vec<String>,
    scene: Option<Index<Scene>>,
    scenes: Vec<Scene>,
    nodes: Vec<Node>,
    meshes: Vec<json::Mesh>,
    accessors: Vec<json::Accessor>,
    buffer_views: Vec<json::buffer::View>,
    buffers: Vec<json::Buffer>,
}

#[derive(Deserialize)]
struct Scene {
    #[serde(default)]
    nodes: Vec<Index<Node>>,
}

/// External buffers are looked for in `folder`.
pub(super) fn parse(bytes: &[u8], folder: &Path, space: Space) -> Result<Vec<Mesh>, String> {
    let glb = bytes.starts_with(b"glTF").then(|| split_binary(bytes)).transpose()?;
    let text = glb.as_ref().map_or(bytes, |glb| &glb.json);
    let document: Document = serde_json::from_slice(
        text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text),
    )
    .map_err(|error| match error.is_eof() {
        true => format!("the file is cut short: {error}"),
        false => format!("not valid glTF 2.0: {error}"),
    })?;
    let harmless = |name: &&String| HARMLESS_EXTENSIONS.iter().any(|part| name.contains(part));
    if let Some(name) = document.extensions_required.iter().find(|name| !harmless(name)) {
        return Err(format!(
            "it requires the extension {name}, which Footwork cannot read; export it without"
        ));
    }
    let chunk = glb.as_ref().and_then(|glb| glb.bin.as_deref());
    let Document { accessors, buffer_views, buffers, .. } = &document;
    document.scene_meshes(&Accessors::new(accessors, buffer_views, buffers, chunk, folder), space)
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

impl Document {
    fn scene_meshes(&self, accessors: &Accessors, space: Space) -> Result<Vec<Mesh>, String> {
        let mut seen = vec![false; self.nodes.len()];
        let mut waiting: Vec<_> =
            self.roots()?.into_iter().rev().map(|root| (root, DMat4::IDENTITY)).collect();
        let mut meshes = Vec::new();
        while let Some((index, parent)) = waiting.pop() {
            let node = item(&self.nodes, index, "node")?;
            let place = match &node.name {
                Some(name) => format!("node {index} (`{name}`)"),
                None => format!("node {index}"),
            };
            if std::mem::replace(&mut seen[index.value()], true) {
                return Err(format!("{place} is its own ancestor, or has two parents"));
            }
            let transform = parent * local_transform(node);
            waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, transform)));
            let Some(mesh) = node.mesh else { continue };
            let mesh =
                item(&self.meshes, mesh, "mesh").map_err(|cause| format!("{place}: {cause}"))?;
            for (number, primitive) in mesh.primitives.iter().enumerate() {
                meshes.extend(
                    convert(primitive, accessors, transform, space)
                        .map_err(|cause| format!("{place}, primitive {number}: {cause}"))?,
                );
            }
        }
        Ok(meshes)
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

fn local_transform(node: &Node) -> DMat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix).as_dmat4();
    }
    let vector = |array: [f32; 3]| Vec3::from(array).as_dvec3();
    DMat4::from_scale_rotation_translation(
        node.scale.map_or(DVec3::ONE, vector),
        node.rotation.map_or(DQuat::IDENTITY, |q| Quat::from_array(q.0).as_dquat().normalize()),
        node.translation.map_or(DVec3::ZERO, vector),
    )
}

/// None for points and lines.
fn convert(
    primitive: &Primitive,
    accessors: &Accessors,
    transform: DMat4,
    space: Space,
) -> Result<Option<Mesh>, String> {
    let mode = match primitive.mode {
        Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
        Valid(_) => return Ok(None),
        Invalid => return Err("its mode is unknown".into()),
    };
    let &positions =
        primitive.attributes.get(&Valid(Semantic::Positions)).ok_or("it has no POSITION")?;
    let place = |(number, point): (usize, DVec3)| {
        space
            .to_world(transform.transform_point3(point))
            .map_err(|cause| format!("accessor {positions}: vertex {number}: {cause}"))
    };
    let vertices = accessors.positions(positions)?.into_iter().enumerate().map(place);
    let vertices = vertices.collect::<Result<Vec<_>, _>>()?;
    let indices = match primitive.indices {
        Some(accessor) => accessors.indices(accessor, vertices.len())?,
        None => (0..vertices.len() as u32).collect(),
    };
    let mut triangles: Vec<[u32; 3]> = match (mode, indices.as_chunks()) {
        (Mode::TriangleStrip, _) => {
            let runs = indices.windows(3).enumerate();
            runs.map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect()
        }
        (Mode::TriangleFan, _) => {
            indices.windows(2).skip(1).map(|edge| [indices[0], edge[0], edge[1]]).collect()
        }
        (_, (whole, [])) => whole.to_vec(),
        _ => return Err(format!("{} corners do not make whole triangles", indices.len())),
    };
    // A mirror turns triangles inside out.
    if transform.determinant() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    Ok(Some(Mesh { vertices, triangles }))
}
