//! Unreal's smoothing of a simulated proxy: the capsule is corrected at once, and the mesh follows.

use super::settings::{LinkSettings, Smoothing};
use crate::world::ActorState;
use glam::DVec3;

/// A smaller offset is dropped, in centimetres.
const SETTLED: f64 = 0.01;

impl LinkSettings {
    /// Leaves the mesh behind, after the capsule has been put `way` further.
    pub(super) fn hold_mesh(&self, state: &mut ActorState, way: DVec3) {
        let (most, length) = (self.max_smooth_update_distance, way.length());
        if self.smoothing_mode == Smoothing::Disabled
            || length > most.max(self.no_smooth_update_distance)
        {
            state.mesh_offset = DVec3::ZERO;
        } else {
            state.mesh_offset -= way.clamp_length_max(most);
        }
    }

    pub(super) fn smooth_mesh(&self, state: &mut ActorState, dt: f64) {
        let rests = state.body.velocity == DVec3::ZERO;
        let seconds = self.smooth_location_time * if rests { 0.5 } else { 1.0 };
        let offset = state.mesh_offset * if dt < seconds { 1.0 - dt / seconds } else { 0.0 };
        state.mesh_offset = if offset.length() < SETTLED { DVec3::ZERO } else { offset };
    }
}
