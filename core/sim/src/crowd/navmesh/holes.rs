//! Joins a region's holes to its outline. Recast does this before it triangulates; rerecast does
//! not, and fails on a region that surrounds a pillar.

use glam::{I64Vec2, U16Vec3};
use rerecast::{Contour, ContourSet};

type Ring = Vec<(U16Vec3, u32)>;

fn at(ring: &Ring, index: usize) -> I64Vec2 {
    let (vertex, _) = ring[index % ring.len()];
    I64Vec2::new(vertex.x.into(), vertex.z.into())
}

/// Twice its area: positive for an outline and negative for a hole.
fn area(ring: &Ring) -> i64 {
    (0..ring.len()).map(|index| at(ring, index + 1).perp_dot(at(ring, index))).sum()
}

/// Whether the way from a ring's vertex to a point starts into the region.
fn leads_in(ring: &Ring, index: usize, to: I64Vec2) -> bool {
    let [before, here, after] = [ring.len() - 1, 0, 1].map(|step| at(ring, index + step));
    let inside = [(before, here), (here, after)].map(|(a, b)| (b - a).perp_dot(to - a) < 0);
    if (here - before).perp_dot(after - here) < 0 {
        inside == [true; 2]
    } else {
        inside != [false; 2]
    }
}

/// Whether a line crosses or touches a ring other than at its own ends.
fn meets(ring: &Ring, [from, to]: [I64Vec2; 2]) -> bool {
    let side = |a: I64Vec2, b: I64Vec2, point: I64Vec2| (b - a).perp_dot(point - a).signum();
    (0..ring.len()).any(|index| {
        let (a, b) = (at(ring, index), at(ring, index + 1));
        let touches = side(from, to, a) == 0 && (a - from).dot(a - to) < 0;
        touches
            || side(from, to, a) * side(from, to, b) < 0 && side(a, b, from) * side(a, b, to) < 0
    })
}

/// Each hole is cut open along the shortest clear line to its outline.
pub(super) fn join(set: &mut ContourSet) {
    let mut holes: Vec<Contour> =
        set.contours.extract_if(.., |contour| area(&contour.vertices) < 0).collect();
    holes.sort_by_key(|hole| {
        std::cmp::Reverse(hole.vertices.iter().map(|(vertex, _)| vertex.x).min())
    });
    while let Some(Contour { vertices: hole, region, .. }) = holes.pop() {
        let outlines = set.contours.iter_mut().filter(|contour| contour.region == region);
        let Some(outline) =
            outlines.map(|contour| &mut contour.vertices).max_by_key(|ring| area(ring))
        else {
            continue;
        };
        let mut pairs: Vec<_> = (0..outline.len())
            .flat_map(|outer| (0..hole.len()).map(move |inner| (outer, inner)))
            .collect();
        pairs.sort_by_key(|&(outer, inner)| at(outline, outer).distance_squared(at(&hole, inner)));
        let is_clear = |&(outer, inner): &(usize, usize)| {
            let line @ [from, to] = [at(outline, outer), at(&hole, inner)];
            let others =
                holes.iter().filter(|other| other.region == region).map(|other| &other.vertices);
            leads_in(outline, outer, to)
                && leads_in(&hole, inner, from)
                && !others.chain([&*outline, &hole]).any(|ring| meets(ring, line))
        };
        // With no such line the ring is a sliver that simplifying has turned over, and no hole.
        if let Some((outer, inner)) = pairs.into_iter().find(is_clear) {
            let round = hole.iter().cycle().skip(inner).take(hole.len() + 1).copied();
            outline.splice(outer..outer, [outline[outer]].into_iter().chain(round));
        }
    }
}
