//! Corrections in a trace, which shows only positions.

use super::lanes::{Lane, present};
use super::pairing::MAX_LAG;
use crate::base::Correction;
use glam::DVec3;

/// A body that jumps again within this many frames is just updated seldom.
const ALONE: usize = 4;
/// In centimetres; less is the noise of a game's own movement.
const SMALLEST: f64 = 2.0;

/// The jumps that take the body toward the server's, and that the server's did not make itself.
pub(super) fn corrections(lane: &Lane, server: &Lane) -> Vec<Correction> {
    let (own, servers) = (jumps(lane), jumps(server));
    let size = Correction::distance;
    let is_correction = |jump: &&Correction| {
        let is_like = |other: &&Correction| size(other) > size(jump) / 2.0;
        let near = own.iter().filter(is_like).filter(|o| o.frame.abs_diff(jump.frame) <= ALONE);
        let is_shared = servers
            .iter()
            .filter(is_like)
            .any(|other| (lane.time_of(jump.frame) - lane.time_of(other.frame)).abs() <= MAX_LAG);
        let there = server.frames.iter().find(|frame| frame.number == jump.frame);
        let there = there.and_then(|frame| present(frame, lane.actor)).map(|at| at.position);
        near.count() == 1
            && !is_shared
            && there.is_some_and(|at| jump.to.distance(at) < jump.from.distance(at))
    };
    own.iter().filter(is_correction).copied().collect()
}

/// The steps that neither the speed before them nor the speed after them explains.
pub(super) fn jumps(lane: &Lane) -> Vec<Correction> {
    let each = lane.frames.windows(4).filter_map(|frames| {
        let at = |row: usize| Some(present(&frames[row], lane.actor).filter(|s| s.alive)?.position);
        let seconds = |row: usize| frames[row].time - frames[row - 1].time;
        let step = |row: usize| -> Option<DVec3> {
            let travel = at(row)? - at(row - 1)?;
            (seconds(row) > 0.0).then(|| travel * seconds(2) / seconds(row))
        };
        let (before, own, after, to) = (step(1)?, step(2)?, step(3)?, at(2)?);
        // A glide that starts or stops within the frame lies between its neighbours.
        let change = after - before;
        let share = (own - before).dot(change) / change.length_squared().max(1e-12);
        let jump = own - (before + change * share.clamp(0.0, 1.0));
        (jump.length() > SMALLEST).then(|| Correction {
            frame: frames[2].number,
            from: to - jump,
            to,
            mesh_jump: None,
        })
    });
    each.collect()
}
