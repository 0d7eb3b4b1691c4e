//! The one mesh that every capsule and ball is an instance of.

use std::f32::consts::{FRAC_PI_2, TAU};

/// A unit sphere cut at its equator, as vertices and indices. A vertex is a normal, then 0 on the
/// lower half or 1 on the upper, which the shader lifts by the cylinder's length.
pub(super) fn capsule_mesh(sides: u16) -> (Vec<[f32; 4]>, Vec<u16>) {
    let steps = sides / 4;
    let mut vertices = Vec::new();
    for half in [0.0, 1.0] {
        for step in 0..=steps {
            let latitude = (f32::from(step) / f32::from(steps) + half - 1.0) * FRAC_PI_2;
            let (z, ring) = latitude.sin_cos();
            vertices.extend((0..sides).map(|side| {
                let (y, x) = (f32::from(side) / f32::from(sides) * TAU).sin_cos();
                [x * ring, y * ring, z, half]
            }));
        }
    }
    let mut indices = Vec::new();
    for band in 0..=2 * steps {
        for side in 0..sides {
            let [a, b] = [side, (side + 1) % sides].map(|side| band * sides + side);
            indices.extend([a, b, b + sides, a, b + sides, a + sides]);
        }
    }
    (vertices, indices)
}
