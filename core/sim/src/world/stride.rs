//! Where the stride node meets the rest of the world: what moves and poses the body.

use super::{ActorState, Decision, Event, Model};
use crate::body::Mover;
use crate::id::ActorId;
use crate::stride::{Action, FootControl, Walker};
use glam::DVec2;

impl Model {
    pub(super) fn step_stride(
        &self,
        id: ActorId,
        state: &mut ActorState,
        mover: &Mover,
        dt: f64,
        events: &mut Vec<Event>,
    ) {
        let Some(rig) = &self.settings.actors[id].rig else { return };
        let ActorState { body, controls, attack, traversal, stride, .. } = state;
        let combat = &self.settings.combat;
        let climbing = traversal.playing.as_ref().map(|playing| {
            let montage = combat.montages.get(&playing.pick.montage);
            let own = rig.action(&playing.pick.montage, "");
            // A clip for any montage begins at the take-off; the run-up is the gait's.
            let start = montage
                .and_then(|montage| montage.root_motion.take_off())
                .filter(|_| own.is_none())
                .unwrap_or(0.0);
            let time = (playing.time - start)
                / (montage.map_or(1.0, |montage| montage.settings.length) - start).max(1e-3);
            Action {
                clip: rig
                    .action(&playing.pick.montage, playing.action.key())
                    .filter(|_| time >= 0.0),
                time,
                feet: FootControl::Unlocked,
            }
        });
        let playing = attack
            .playing
            .as_ref()
            .and_then(|playing| Some((playing.time, combat.play(&playing.move_name)?)));
        let glide_left = playing.and_then(|(time, (_, montage, section))| {
            let open = montage.windows_in(section).filter(|(_, window, span)| {
                window.approach().is_some() && (span.start..=span.end + dt).contains(&time)
            });
            open.map(|(.., span)| (span.end - time).max(0.0)).reduce(f64::max)
        });
        let swinging = playing.map(|(time, (own, montage, section))| {
            let whole = rig.action(&own.montage, "").map(|_| time / montage.settings.length);
            let is_steered = glide_left.is_some() || controls.stick != DVec2::ZERO;
            Action {
                clip: rig.action(&own.montage, "attack"),
                time: whole.unwrap_or((time - section.start) / section.seconds()),
                feet: match whole {
                    _ if rig.has_borrowed_gait => FootControl::Unlocked,
                    Some(_) if !is_steered => FootControl::Clip,
                    _ => FootControl::Gait,
                },
            }
        });
        let style = self
            .settings
            .loadout(id, &controls.style, &controls.weapon)
            .and_then(|(style, _)| combat.styles.get(style));
        let walker = Walker {
            rig,
            stride: &self.settings.stride,
            mover,
            body,
            yaw: body.yaw + attack.facing.root_offset,
            tags: &controls.tags,
            action: climbing.or(swinging),
            is_carried: glide_left.is_some()
                && style.is_some_and(|style| !style.report_glide_as_movement_input),
            glide_left,
        };
        stride.step(&walker, dt, &mut |decision| {
            events.push(Event { actor: id, decision: Decision::Stride(decision) })
        });
    }
}
