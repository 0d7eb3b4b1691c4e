//! The triangles of a glTF scene.

use super::parts::Part;
use super::{Mesh, Space};
use crate::gltf_file::{Accessors, Document, SceneNode, item, local_transform};
use crate::limits::{TRIANGLES, VERTICES};
use glam::{DMat4, DVec3};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};
use std::path::Path;

/// External buffers are looked for in `folder`.
pub(super) fn parse(bytes: &[u8], folder: &Path, space: Space) -> Result<Vec<Part>, String> {
    let document = Document::parse(bytes, &[])?;
    let accessors = document.accessors(folder);
    let (mut transforms, mut parts) = (Vec::new(), Vec::new());
    let nodes = document.scene_nodes()?;
    check_size(&document, &nodes)?;
    for found in &nodes {
        let parent = found.parent.map_or(DMat4::IDENTITY, |parent| transforms[parent]);
        let transform = parent * local_transform(found.node);
        transforms.push(transform);
        let Some(mesh) = found.node.mesh else { continue };
        let place = found.place();
        let mesh =
            item(&document.meshes, mesh, "mesh").map_err(|cause| format!("{place}: {cause}"))?;
        for (number, primitive) in mesh.primitives.iter().enumerate() {
            let converted = convert(primitive, &accessors, transform, space)
                .map_err(|cause| format!("{place}, primitive {number}: {cause}"))?;
            let lineage = std::iter::successors(Some(found), |node| Some(&nodes[node.parent?]));
            let material = primitive
                .material
                .and_then(|index| document.materials.get(index.value())?["name"].as_str());
            let names = lineage
                .map(|each| each.node.name.as_deref())
                .chain([mesh.name.as_deref(), material]);
            let names = names.flatten().map(String::from).collect();
            parts.extend(converted.map(|mesh| Part { mesh, names, continues: false }));
        }
    }
    Ok(parts)
}

/// From the declared counts. Each node has a copy of its mesh, so a small file can be a large level.
fn check_size(document: &Document, nodes: &[SceneNode]) -> Result<(), String> {
    let (mut vertices, mut triangles) = (0_usize, 0_usize);
    let meshes = nodes.iter().filter_map(|found| document.meshes.get(found.node.mesh?.value()));
    for primitive in meshes.flat_map(|mesh| &mesh.primitives) {
        let positions = primitive.attributes.get(&Valid(Semantic::Positions)).copied();
        let [own, corners] =
            [positions, primitive.indices.or(positions)].map(|accessor| document.count(accessor));
        vertices = vertices.saturating_add(own);
        triangles = triangles.saturating_add(match primitive.mode {
            Valid(Mode::Triangles) => corners / 3,
            Valid(Mode::TriangleStrip | Mode::TriangleFan) => corners.saturating_sub(2),
            _ => 0,
        });
    }
    TRIANGLES.check(triangles).and(VERTICES.check(vertices))
}

/// None for points and lines.
fn convert(
    primitive: &Primitive,
    accessors: &Accessors,
    transform: DMat4,
    space: Space,
) -> Result<Option<Mesh>, String> {
    if matches!(
        primitive.mode,
        Valid(Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip)
    ) {
        return Ok(None);
    }
    let &positions =
        primitive.attributes.get(&Valid(Semantic::Positions)).ok_or("it has no POSITION")?;
    let place = |(number, point): (usize, DVec3)| {
        space
            .to_world(transform.transform_point3(point))
            .map_err(|cause| format!("accessor {positions}: vertex {number}: {cause}"))
    };
    let vertices = accessors.positions(positions)?.into_iter().enumerate().map(place);
    let vertices = vertices.collect::<Result<Vec<_>, _>>()?;
    let mut triangles = primitive_triangles(primitive, accessors, vertices.len())?;
    // A mirror turns triangles inside out.
    if transform.determinant() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    Ok(Some(Mesh { vertices, triangles }))
}

/// Points and lines have none.
pub(crate) fn primitive_triangles(
    primitive: &Primitive,
    accessors: &Accessors,
    vertices: usize,
) -> Result<Vec<[u32; 3]>, String> {
    let mode = match primitive.mode {
        Valid(mode @ (Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) => mode,
        Valid(_) => return Ok(Vec::new()),
        Invalid => return Err("its mode is unknown".into()),
    };
    let indices = match primitive.indices {
        Some(accessor) => accessors.indices(accessor, vertices)?,
        None => (0..vertices as u32).collect(),
    };
    Ok(match (mode, indices.as_chunks()) {
        (Mode::TriangleStrip, _) => {
            let runs = indices.windows(3).enumerate();
            runs.map(|(i, run)| [run[0], run[1 + i % 2], run[2 - i % 2]]).collect()
        }
        (Mode::TriangleFan, _) => {
            indices.windows(2).skip(1).map(|edge| [indices[0], edge[0], edge[1]]).collect()
        }
        (_, (whole, [])) => whole.to_vec(),
        _ => return Err(format!("{} corners do not make whole triangles", indices.len())),
    })
}
