//! The level as a recording stores it, so that it opens without the mesh's file.

use super::container::Outcome;
use super::packed::is_plausible;
use super::{pack_points, unpack, unpack_points};
use crate::limits::TRIANGLES;
use footwork_sim::level::{Form, Level, Solid};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredSolid {
    form: StoredForm,
    traversable: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredForm {
    Floor {
        side: f64,
    },
    Box {
        center: [f64; 3],
        size: [f64; 3],
        yaw: f64,
    },
    /// `vertices` holds x, y and z of each in turn.
    Mesh {
        vertices: ByteBuf,
        triangles: Vec<[u32; 3]>,
    },
}

pub(super) fn stored(level: &Level) -> Vec<StoredSolid> {
    let solids = level.solids().iter().map(|Solid { form, traversable }| {
        let form = match *form {
            Form::Floor { side } => StoredForm::Floor { side },
            Form::Box { center, size, yaw } => {
                StoredForm::Box { center: center.into(), size: size.into(), yaw }
            }
            Form::Mesh { ref vertices, ref triangles } => {
                StoredForm::Mesh { vertices: pack_points(vertices), triangles: triangles.clone() }
            }
        };
        StoredSolid { form, traversable: *traversable }
    });
    solids.collect()
}

pub(super) fn restore(solids: Vec<StoredSolid>) -> Outcome<Level> {
    let is_in_range = |solid: &StoredSolid| match &solid.form {
        StoredForm::Floor { side } => is_plausible(*side),
        StoredForm::Box { center, size, yaw } => {
            center.iter().chain(size).chain([yaw]).all(|&n| is_plausible(n))
        }
        StoredForm::Mesh { vertices, .. } => unpack(vertices).all(is_plausible),
    };
    if !solids.iter().all(is_in_range) {
        return Err("a coordinate of its level is out of range".into());
    }
    let solids = solids.into_iter().map(|StoredSolid { form, traversable }| {
        let form = match form {
            StoredForm::Floor { side } => Form::Floor { side },
            StoredForm::Box { center, size, yaw } => {
                Form::Box { center: center.into(), size: size.into(), yaw }
            }
            StoredForm::Mesh { vertices, triangles } => {
                let vertices = unpack_points(&vertices);
                Form::Mesh { vertices, triangles }
            }
        };
        Solid { form, traversable }
    });
    let solids: Vec<_> = solids.collect();
    TRIANGLES.check(solids.iter().map(|solid| solid.form.triangle_count()).sum())?;
    Ok(Level::new(solids))
}
