//! What the 3D view has under the actors: the level, or else the ground that they walked on.

use crate::draw::{self, palette};
use crate::state::Workbench;
use crate::viewport::LevelMesh;
use footwork_session::Frame;
use footwork_sim::level::Level;
use std::sync::Arc;

/// Walked ground is cut off in steps of this height in cm, above the selected actor's feet, so
/// that an upper floor does not hide it.
const STOREY: f64 = 100.0;
/// Fewer say less than the plain grid does.
const FEWEST_TILES: usize = 100;

#[derive(Default)]
pub(super) struct Ground {
    level: Option<(Arc<Level>, LevelMesh)>,
    /// With its number of tiles and its ceiling.
    walked: Option<(usize, f64, LevelMesh)>,
}

impl Ground {
    pub(super) fn mesh(
        &mut self,
        bench: &Workbench,
        level: &Arc<Level>,
        now: &Frame,
    ) -> &LevelMesh {
        let (ground, trace) = (&bench.survey.overview.ground, bench.session().trace());
        let tiles = ground.tile_count();
        if let Some(trace) = trace.filter(|_| level.triangles().is_empty() && tiles >= FEWEST_TILES)
        {
            let sample = now.actors.get(bench.selection.actor).filter(|it| !it.absent);
            let ceiling = match sample {
                _ if trace.is_side_on() => Some(f64::INFINITY),
                Some(sample) => Some(((sample.position.z / STOREY).floor() + 2.0) * STOREY),
                None => None,
            };
            // A growing session gets a new mesh for each twentieth more.
            self.walked.take_if(|(known, cut, _)| {
                !(*known..=*known + *known / 20).contains(&tiles)
                    || ceiling.is_some_and(|it| it != *cut)
            });
            let (.., mesh) = self.walked.get_or_insert_with(|| {
                let ceiling = ceiling.unwrap_or(f64::INFINITY);
                let triangles = ground.triangles(ceiling).map(|corners| (corners, palette::WALKED));
                (tiles, ceiling, LevelMesh::new(triangles))
            });
            return mesh;
        }
        self.level.take_if(|(known, _)| !Arc::ptr_eq(known, level));
        &self
            .level
            .get_or_insert_with(|| (level.clone(), LevelMesh::new(draw::level_triangles(level))))
            .1
    }
}
