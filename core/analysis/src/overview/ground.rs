//! The ground that actors walked on, for a trace that has no level.

use glam::{DVec2, DVec3, IVec2};
use std::collections::BTreeMap;

/// In centimetres: the side of a tile, the most height between two that join, and how far down an
/// open edge is drawn.
const TILE: f64 = 50.0;
const STEP: f64 = 45.0;
const THICKNESS: f64 = 12.0;
/// An open world has more; the first ones are kept.
const MOST_TILES: usize = 200_000;
const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];

#[derive(Clone, Debug, Default)]
pub struct Ground {
    /// By cell, the height of each storey.
    cells: BTreeMap<[i32; 2], Vec<f32>>,
    count: usize,
}

impl Ground {
    /// Lays the tiles under a body that walked between two points.
    pub(super) fn add(&mut self, from: DVec3, to: DVec3) {
        let steps = (from.distance(to) / TILE).ceil().clamp(1.0, 20.0);
        for step in 1..=steps as u32 {
            let at = from.lerp(to, f64::from(step) / steps);
            let first = (at.truncate() / TILE - 0.5).floor().as_ivec2();
            for corner in CORNERS {
                if self.count >= MOST_TILES {
                    return;
                }
                let storeys = self.cells.entry(first.saturating_add(corner).into()).or_default();
                // The lowest is kept, so that no foot is under its floor.
                match storeys.iter_mut().find(|it| (f64::from(**it) - at.z).abs() < STEP) {
                    Some(height) => *height = height.min(at.z as f32),
                    None => {
                        storeys.push(at.z as f32);
                        self.count += 1;
                    }
                }
            }
        }
    }

    pub fn tile_count(&self) -> usize {
        self.count
    }

    fn height_near(&self, cell: IVec2, near: f64) -> Option<f64> {
        let storeys = self.cells.get(&cell.to_array())?.iter().map(|&it| f64::from(it));
        storeys.filter(|height| (height - near).abs() < STEP).reduce(f64::min)
    }

    /// The corners of each tile, which meet those of its neighbours.
    pub fn tiles(&self) -> impl Iterator<Item = [DVec3; 4]> {
        self.cells.iter().flat_map(move |(&cell, storeys)| {
            storeys.iter().map(move |&own| {
                CORNERS.map(|corner| {
                    let point = IVec2::from(cell).saturating_add(corner);
                    let around = CORNERS.map(|back| point.saturating_sub(back));
                    let heights = around.iter().filter_map(|&it| self.height_near(it, own.into()));
                    let (sum, count) = heights.fold((0.0, 0.0), |(sum, n), it| (sum + it, n + 1.0));
                    (point.as_dvec2() * TILE).extend(sum / count)
                })
            })
        })
    }

    /// The tiles no higher than `ceiling`, with their open edges, which show them from the side.
    pub fn triangles(&self, ceiling: f64) -> impl Iterator<Item = [DVec3; 3]> {
        let low = self.tiles().filter(move |tile| tile.iter().any(|corner| corner.z <= ceiling));
        low.flat_map(move |tile| {
            let middle = tile.iter().sum::<DVec3>() / 4.0;
            let edges = (0..4).map(move |side| [tile[side], tile[(side + 1) % 4]]);
            let open = edges.filter(move |&[a, b]| {
                let beyond: DVec2 = (a + b - middle).truncate();
                self.height_near((beyond / TILE).floor().as_ivec2(), middle.z).is_none()
            });
            let down = DVec3::Z * THICKNESS;
            let quads = open.map(move |[a, b]| [a, b, b - down, a - down]).chain([tile]);
            quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
        })
    }
}
