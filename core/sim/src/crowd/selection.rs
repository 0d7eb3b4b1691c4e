//! Selection: a click by line trace, and a drag by a quad on the ground.

use super::{Crowd, CrowdDecision, Decide, Ground, Ray, UnitId};
use crate::math::TINY;
use glam::{DVec2, DVec3};

/// A ray that meets no ground is followed for this many centimetres.
const HORIZON: f64 = 1e6;

/// Where the rays through the corners of a drag meet the ground at `height`. One that meets the
/// sky instead reaches to the horizon in its direction.
pub fn ground_quad(rays: [Ray; 4], height: f64) -> [DVec2; 4] {
    rays.map(|Ray { origin, direction }| {
        let (flat, along) = (direction.truncate(), (height - origin.z) / direction.z);
        let way = if along >= 0.0 && along.is_finite() {
            (flat * along).clamp_length_max(HORIZON)
        } else {
            flat.normalize_or_zero() * HORIZON
        };
        origin.truncate() + way
    })
}

fn is_inside(quad: &[DVec2; 4], point: DVec2) -> bool {
    let crosses = |(a, b): (DVec2, DVec2)| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    (0..4).filter(|&index| crosses((quad[index], quad[(index + 1) % 4]))).count() % 2 == 1
}

/// How far along a ray of unit direction it enters an upright cylinder.
fn enters(Ray { origin, direction }: Ray, feet: DVec3, radius: f64, height: f64) -> Option<f64> {
    let (offset, flat) = ((origin - feet).truncate(), direction.truncate());
    let (a, b, c) =
        (flat.length_squared(), offset.dot(flat), offset.length_squared() - radius * radius);
    let round = match b * b - a * c {
        _ if a < TINY * TINY => (c <= 0.0).then_some([0.0, HORIZON])?,
        discriminant if discriminant < 0.0 => return None,
        discriminant => [-1.0, 1.0].map(|side| (side * discriminant.sqrt() - b) / a),
    };
    let [bottom, top] = [0.0, height].map(|up| (feet.z + up - origin.z) / direction.z);
    let (first, last) = (round[0].max(bottom.min(top)).max(0.0), round[1].min(bottom.max(top)));
    (first <= last).then_some(first)
}

impl Crowd {
    pub(super) fn click(&mut self, ground: &Ground, ray: Ray, add: bool, decide: Decide) {
        let ray = Ray { direction: ray.direction.normalize_or(DVec3::NEG_Z), ..ray };
        let hits = self.units.iter().enumerate().filter_map(|(id, unit)| {
            Some((
                id,
                enters(
                    ray,
                    unit.spot.position,
                    ground.unit_settings(unit.squad).radius,
                    ground.settings.agent_height,
                )?,
            ))
        });
        let first = hits.min_by(|a, b| a.1.total_cmp(&b.1));
        let seen = first.filter(|&(_, along)| {
            ground.level.is_clear_between(ray.origin, ray.origin + ray.direction * along)
        });
        self.select(|id, _| seen.is_some_and(|(hit, _)| hit == id), None, add, decide);
    }

    pub(super) fn drag(&mut self, quad: [DVec2; 4], add: bool, decide: Decide) {
        self.select(|_, at| is_inside(&quad, at), Some(quad), add, decide);
    }

    fn select(
        &mut self,
        takes: impl Fn(UnitId, DVec2) -> bool,
        quad: Option<[DVec2; 4]>,
        add: bool,
        decide: Decide,
    ) {
        for (id, unit) in self.units.iter_mut().enumerate() {
            unit.selected = add && unit.selected || takes(id, unit.flat());
        }
        let units: Vec<_> = (0..self.units.len()).filter(|&id| self.units[id].selected).collect();
        decide(
            units.first().map_or(0, |&id| self.units[id].squad),
            CrowdDecision::Selected { units, quad },
        );
    }
}
