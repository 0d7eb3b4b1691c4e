//! The room checks: to the front ledge, across the top, and down to the floor behind.

use super::check::SLACK;
use super::ledge::Found;
use super::{Check, Ledge, Measured, Pawn, Probe, ProbeKind, Refusal};
use glam::DVec3;

/// The checks keep this many centimetres from the ledge's face and top.
const CLEARANCE: f64 = 2.0;

impl Pawn<'_> {
    /// The obstacle's measures, and why there is no room.
    pub(super) fn check_room(
        &self,
        check: &mut Check,
        found: &Found,
    ) -> (Measured, Option<Refusal>) {
        let (settings, capsule, level) = (self.settings(), self.mover.capsule, self.mover.level);
        let (front, feet) = (found.front, check.inputs.feet);
        let back = Ledge { point: found.far, normal: -front.normal };
        let beside = |ledge: Ledge| {
            ledge.point + (ledge.normal * (capsule.radius + CLEARANCE)).extend(CLEARANCE)
        };
        let past_front = |point: DVec3| (point - front.point).truncate().dot(back.normal);
        // Ground that rises on the way is no obstruction.
        let over_ground = |from, way| {
            level.sweep_where(capsule, from, way, |contact| !self.mover.is_walkable(contact.normal))
        };

        let mut approach =
            Probe::made(ProbeKind::Front, capsule, [feet, beside(front)], over_ground);
        approach.passed = approach.stop.is_none();
        // As in the sample project, even a slope stops it.
        let sweep = |from, way| level.sweep(capsule, from, way);
        let mut across =
            Probe::made(ProbeKind::Across, capsule, [beside(front), beside(back)], sweep);
        let depth = past_front(across.stop.map_or(back.point, |stop| stop.point)).max(0.0);
        across.passed = across.stop.is_none_or(|stop| {
            depth >= settings.mantle_depth - SLACK
                && past_front(stop.feet) >= settings.landing_depth - SLACK
        });
        let mut obstacle = Measured {
            solid: found.solid,
            front,
            ends: found.ends,
            width: found.width,
            height: front.point.z - feet.z,
            depth,
            distance: front.point.distance(feet),
            back: Some(back).filter(|_| found.has_edge && across.stop.is_none()),
            back_floor: None,
        };
        check.probes.extend([approach, across]);
        if obstacle.back.is_some() {
            let lowest =
                beside(back).with_z(back.point.z - settings.floor_search - capsule.half_height);
            let mut down = Probe::made(ProbeKind::Floor, capsule, [beside(back), lowest], sweep);
            let stands = down.stop.filter(|stop| self.mover.is_walkable(stop.normal));
            obstacle.back_floor = stands.map(|stop| stop.feet);
            // A mantle stays on top, and does not mind what lies behind.
            down.passed = down.stop == stands || obstacle.depth >= settings.mantle_depth;
            check.probes.push(down);
        }
        let blocked = check.probes.iter().find(|probe| !probe.passed).map(|probe| {
            // A ceiling leaves the top itself clear.
            let low = front.point + DVec3::Z * capsule.radius;
            let past_stop = low + (back.normal * (depth + CLEARANCE)).extend(0.0);
            let is_wall = probe.stop.is_some_and(|stop| !self.mover.is_walkable(stop.normal))
                && !level.is_clear_between(low, past_stop);
            match probe.kind {
                ProbeKind::Across if is_wall && depth < settings.mantle_depth - SLACK => {
                    Refusal::TooShallow { depth, limit: settings.mantle_depth }
                }
                probe => Refusal::NoRoom { probe },
            }
        });
        (obstacle, blocked)
    }
}
