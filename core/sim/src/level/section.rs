//! Cuts through the level with an upright plane.

use super::Level;
use glam::{DVec2, DVec3};

/// Where a triangle crosses the plane. X runs along the plane and Y up, from the section's origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    /// The end with the lower X is first.
    pub from: DVec2,
    pub to: DVec2,
    /// How far the triangle's normal rises: 1 on a flat floor or ceiling, 0 on an upright wall.
    pub rise: f64,
}

impl Cut {
    pub(crate) fn height_at(&self, x: f64) -> Option<f64> {
        let share = (x - self.from.x) / (self.to.x - self.from.x);
        (0.0..=1.0).contains(&share).then(|| self.from.lerp(self.to, share).y)
    }

    pub(crate) fn place_at(&self, height: f64) -> Option<f64> {
        let share = (height - self.from.y) / (self.to.y - self.from.y);
        (0.0..=1.0).contains(&share).then(|| self.from.lerp(self.to, share).x)
    }
}

impl Level {
    /// The cuts in the plane through `origin` along `direction`: at least those that reach into the
    /// rectangle from `low` to `high`, each whole.
    pub(crate) fn section(
        &self,
        origin: DVec3,
        direction: DVec2,
        low: DVec2,
        high: DVec2,
    ) -> Vec<Cut> {
        let [a, b] = [low, high].map(|corner| origin + (direction * corner.x).extend(corner.y));
        let cuts =
            self.triangles_in(a.min(b) - 0.01, a.max(b) + 0.01, origin).filter_map(|corners| {
                let side = corners.map(|corner| direction.perp_dot(corner.truncate()));
                // A corner in the plane counts to one side, so that an edge in it is cut once.
                let edges = [(0, 1), (1, 2), (2, 0)]
                    .into_iter()
                    .filter(|&(a, b)| (side[a] > 0.0) != (side[b] > 0.0));
                let mut ends = edges.map(|(a, b)| {
                    let point = corners[a].lerp(corners[b], side[a] / (side[a] - side[b]));
                    DVec2::new(point.truncate().dot(direction), point.z)
                });
                let (a, b) = (ends.next()?, ends.next()?);
                let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize();
                let (from, to) = if a.x <= b.x { (a, b) } else { (b, a) };
                Some(Cut { from, to, rise: normal.z.abs() })
            });
        cuts.collect()
    }
}
