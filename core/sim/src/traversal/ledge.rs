//! Finds a ledge on plain triangles. Nothing here reads a winding: a surface is a top because
//! there is air above it and a drop before it.

use super::{Ledge, Pawn, Stop};
use crate::level::{Cut, Level};
use crate::math::facing;
use glam::{DVec2, DVec3};

/// How far in centimetres a ledge may lie before or behind its face, as on a lip or a bevel.
const LIP: f64 = 20.0;
/// How far up, across and to each side a top is followed, in centimetres.
const MAX_HEIGHT: f64 = 10_000.0;
const MAX_DEPTH: f64 = 1000.0;
const MAX_SIDE: f64 = 500.0;
/// Two pieces of a top are one across a crack or a step of up to this many centimetres.
const SEAM: f64 = 2.0;
/// Sections keep this far inside an edge, in centimetres.
const INSET: f64 = 0.25;
/// The width is taken this far behind the ledge too, so that a round top is not judged by a facet.
const CHORD_INSET: f64 = 15.0;

pub(super) struct Found {
    pub solid: usize,
    pub front: Ledge,
    pub ends: [DVec3; 2],
    pub width: f64,
    /// Where the top ends, straight behind the ledge.
    pub far: DVec3,
    /// False when the top goes on past the search.
    pub has_edge: bool,
}

struct Probes {
    level: Level,
    /// The least rise of a floor's normal.
    flat: f64,
}

struct Face {
    /// Flat, toward the body.
    normal: DVec2,
    /// How far it leans back for each centimetre of height.
    lean: f64,
    /// On it, clear of its side edges.
    point: DVec3,
}

pub(super) fn find(pawn: &Pawn, hit: &Stop, forward: DVec2) -> Option<Found> {
    let flat = facing(pawn.mover.locomotion.steepest_floor).x;
    let probes = Probes { level: pawn.mover.level.traversable_only(), flat };
    let face = probes.face(hit, forward)?;
    let (inward, along) = (-face.normal, face.normal.perp());
    let touched = probes.top(&face)?;
    let ends = probes.ends(touched, inward);
    let [low, high] = ends.map(|end| (end - touched).truncate().dot(along));
    let margin = pawn.settings().min_ledge_width.min(high - low) / 2.0;
    let shift = 0.0_f64.min(high - margin).max(low + margin);
    let mut point = touched;
    if shift != 0.0 {
        let toward = ends[usize::from(shift > 0.0)];
        let moved = touched.lerp(toward, shift / if shift > 0.0 { high } else { low });
        // The ledge may curve or slope on the way there.
        point = probes.top(&Face { point: moved - DVec3::Z * SEAM, ..face }).unwrap_or(moved);
    }
    let far = probes.follow(point, inward, MAX_DEPTH);
    Some(Found {
        solid: hit.solid?,
        front: Ledge { point, normal: face.normal },
        ends,
        width: high - low,
        far,
        has_edge: (far - point).truncate().length() < MAX_DEPTH,
    })
}

impl Probes {
    /// Of the faces that meet at the hit, the one most squarely ahead.
    fn face(&self, hit: &Stop, forward: DVec2) -> Option<Face> {
        let faces = self.level.triangles_at(hit.point, INSET).filter_map(|[a, b, c]| {
            let normal = (b - a).cross(c - a).normalize();
            let side = normal.dot(hit.normal);
            // Seen edge-on, a face has no side that is surely its outside.
            if normal.z.abs() >= self.flat || side.abs() < 0.01 {
                return None;
            }
            let (out, length) = (normal * side.signum()).truncate().normalize_and_length();
            let inside = ((a + b + c) / 3.0 - hit.point).truncate().dot(out.perp()).signum();
            let point = hit.point + (out.perp() * inside * INSET).extend(0.0);
            Some(Face { normal: out, lean: normal.z * side.signum() / length, point })
        });
        faces.min_by(|a, b| a.normal.dot(forward).total_cmp(&b.normal.dot(forward)))
    }

    /// The front edge of the first top above a point on a face.
    fn top(&self, face: &Face) -> Option<DVec3> {
        let (origin, inward) = (face.point, -face.normal);
        let sway = (face.lean * MAX_HEIGHT).clamp(-MAX_DEPTH, MAX_DEPTH);
        let low = DVec2::new(sway.min(0.0) - 2.0 * LIP, -SEAM);
        let high = DVec2::new(sway.max(0.0) + 2.0 * LIP, MAX_HEIGHT);
        let cuts = self.level.section(origin, inward, low, high);
        let is_floor = |cut: &&Cut| cut.rise >= self.flat;
        let is_ledge = |at: &DVec2| {
            // A face that leans may turn upright on its way, or the other way about.
            let leaned = face.lean * at.y;
            let on_face = (leaned.min(0.0) - LIP..=leaned.max(0.0) + LIP).contains(&at.x);
            let (before, above) = (at.x - INSET, at.y + SEAM / 2.0);
            let floor_before =
                |cut: &Cut| cut.height_at(before).is_some_and(|z| (z - at.y).abs() < SEAM);
            let face_above = |cut: &Cut| {
                cut.place_at(above).is_some_and(|x| (at.x - LIP..at.x + SEAM).contains(&x))
            };
            at.y >= -SEAM
                && on_face
                && !cuts
                    .iter()
                    .any(|cut| if is_floor(&cut) { floor_before(cut) } else { face_above(cut) })
        };
        let starts = cuts.iter().filter(is_floor).map(|cut| cut.from);
        let at = starts.filter(is_ledge).min_by(|a, b| a.y.total_cmp(&b.y))?;
        Some(origin + (inward * at.x).extend(at.y))
    }

    /// The two ends of a ledge, the first to the left of `inward`'s right.
    fn ends(&self, ledge: DVec3, inward: DVec2) -> [DVec3; 2] {
        let far = self.follow(ledge, inward, 2.0 * CHORD_INSET) - ledge;
        let near = far * (INSET / far.truncate().length().max(2.0 * INSET));
        let along = (-inward).perp();
        let chords = [near, far / 2.0].map(|inset| {
            [-along, along].map(|side| self.follow(ledge + inset, side, MAX_SIDE) - inset)
        });
        let [at_edge, behind] = chords.map(|[a, b]| (a - b).truncate().length());
        chords[usize::from(behind > at_edge + INSET)]
    }

    /// Where a top ends, going from a point on it in a flat direction for at most `most`.
    fn follow(&self, from: DVec3, direction: DVec2, most: f64) -> DVec3 {
        let (low, high) = (DVec2::new(-SEAM, -most - SEAM), DVec2::new(most, most + SEAM));
        let mut cuts = self.level.section(from, direction, low, high);
        cuts.retain(|cut| cut.rise >= self.flat);
        let mut at = DVec2::ZERO;
        while at.x < most {
            let step = |cut: &Cut| {
                cut.height_at(at.x.max(cut.from.x)).map_or(f64::MAX, |z| (z - at.y).abs())
            };
            let next = cuts
                .iter()
                .filter(|cut| cut.to.x > at.x && cut.from.x <= at.x + SEAM && step(cut) <= SEAM);
            let Some(cut) = next.min_by(|a, b| step(a).total_cmp(&step(b))) else { break };
            // A hair past the limit, so that a top that reaches it is seen to.
            let end = most + 1e-9;
            at = cut.height_at(end).map_or(cut.to, |z| DVec2::new(end, z));
        }
        from + (direction * at.x).extend(at.y)
    }
}
