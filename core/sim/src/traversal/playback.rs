//! Plays a traversal's montage: the body flies along its root motion, warped onto the ledges.

use super::{ActionType, Pawn, Pick, Target, TraversalDecision, WarpTarget};
use crate::body::{Body, Mover};
use crate::checksum::encode_fields;
use crate::math::{TINY, turn_between, wrap_degrees};
use crate::montage::{Montage, Motion, Span, Window};
use glam::DVec3;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playing {
    pub action: ActionType,
    pub pick: Pick,
    /// In the montage.
    pub time: f64,
    pub targets: Vec<Target>,
    /// The obstacle, which the body ignores.
    pub solid: usize,
    /// Square to the ledge.
    pub yaw: f64,
    pub(super) turns_view: bool,
    pub(super) blocked: bool,
}

encode_fields!(Playing { action, pick, time, targets, solid, yaw, turns_view, blocked });

impl Playing {
    /// Plays up to `dt` seconds. Once the montage is over, returns the seconds left.
    pub(super) fn play(
        &mut self,
        pawn: &Pawn,
        body: &mut Body,
        dt: f64,
        decide: &mut dyn FnMut(TraversalDecision),
    ) -> Option<f64> {
        let Some(montage) = pawn.montages.get(&self.pick.montage) else { return Some(dt) };
        let level = pawn.mover.level.without(self.solid);
        let mover = Mover { level: &level, ..*pawn.mover };
        let (length, wanted) = (montage.traversal_end(), self.time + dt * self.pick.play_rate);
        while self.time < wanted.min(length) {
            // Split at each key and edge, so that the path does not depend on the tick rate.
            let keys = montage.root_motion.keys.iter().map(|key| key.at);
            let edges =
                montage.windows.iter().flat_map(|window| [window.span.start, window.span.end]);
            let until =
                keys.chain(edges).filter(|&at| at > self.time).fold(wanted.min(length), f64::min);
            self.play_until(until, (pawn, &mover), montage, body, decide);
        }
        (wanted >= length).then(|| ((wanted - length) / self.pick.play_rate).min(dt))
    }

    fn play_until(
        &mut self,
        until: f64,
        (pawn, mover): (&Pawn, &Mover),
        montage: &Montage,
        body: &mut Body,
        decide: &mut dyn FnMut(TraversalDecision),
    ) {
        let (now, root) = (self.time, &montage.root_motion);
        let open = || {
            montage
                .windows
                .iter()
                .enumerate()
                .filter(|(_, window)| window.warp().is_some() && window.span.contains(now))
        };
        let mut step = root.between(now, until, body.yaw);
        let mut warp: Option<(&Window, DVec3, Motion)> = None;
        for (index, window) in open() {
            let (target, left) =
                (self.target_of(pawn, window), root.between(now, window.span.end, body.yaw));
            let ignores_z = window.ignore_z_axis() == Some(true);
            let way = target.map(|it| it.at - window.warp_point(self.yaw) - body.position);
            let way = way.map(|way| if ignores_z { way.with_z(0.0) } else { way });
            if now == window.span.start.max(self.pick.start_time) {
                decide(TraversalDecision::WarpOpened {
                    window: index,
                    name: window
                        .warp()
                        .map(|warp| warp.warp_target_name.clone())
                        .unwrap_or_default(),
                    target: target.map(|target| target.name),
                    from: body.position,
                    authored: left.travel,
                    way,
                    ignores_z,
                });
            }
            // Of overlapping windows, the one that closes first is the one that has to be met now.
            if let Some(way) = way
                && warp.is_none_or(|(first, ..)| window.span.end < first.span.end)
            {
                warp = Some((window, way, left));
            }
        }
        if let Some((window, way, left)) = warp {
            let time_share = (until - now) / (window.span.end - now);
            step.travel = root.skew(window.span, Span { start: now, end: until }, body.yaw, way);
            step.turn += turn_between(body.yaw + left.turn, self.yaw) * time_share;
        }
        if pawn.movement == pawn.declared {
            let meant = body.position + step.travel;
            let blocker = mover
                .fly_free(body, step.travel)
                .filter(|_| body.position.distance(meant) > 0.1 + TINY);
            body.yaw = wrap_degrees(body.yaw + step.turn);
            if let Some(by) = blocker
                && !std::mem::replace(&mut self.blocked, true)
            {
                decide(TraversalDecision::Blocked { by, at: body.position });
            }
        }
        for (window, own) in open().filter(|(_, window)| window.span.end == until) {
            let at = body.position + own.warp_point(body.yaw);
            decide(TraversalDecision::WarpClosed { window, at });
        }
        self.time = until;
    }

    fn target_of(&self, pawn: &Pawn, window: &Window) -> Option<Target> {
        let name = WarpTarget::from_key(&window.warp()?.warp_target_name)
            .filter(|_| pawn.motion_warping)?;
        self.targets.iter().copied().find(|target| target.name == name)
    }

    /// Hands the body back: falling after a vault and walking otherwise, at the clip's last speed.
    pub(super) fn finish(&self, pawn: &Pawn, body: &mut Body) {
        const LAST_SECONDS: f64 = 0.01;
        let root = pawn.montages.get(&self.pick.montage).map(|montage| &montage.root_motion);
        if let Some(root) = root.filter(|_| pawn.movement == pawn.declared) {
            let last =
                root.between((self.time - LAST_SECONDS).max(0.0), self.time, body.yaw).travel;
            body.walk_velocity = last.truncate() * self.pick.play_rate / LAST_SECONDS;
        }
        if self.action != ActionType::Vault {
            pawn.mover.settle(body);
        }
    }
}
