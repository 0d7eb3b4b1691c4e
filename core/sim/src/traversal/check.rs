//! One try: the trace, the ledge, the room, the action and the chooser.

use super::{
    ActionType, Check, CheckInputs, Measured, Pawn, Probe, ProbeKind, Reach, Refusal, Stop,
    TraversalSettings, Verdict, ledge,
};
use crate::level::{Capsule, Contact};
use crate::math::{TINY, facing};
use glam::DVec3;

impl Probe {
    /// A sweep that passed, made by `sweep` from a start and a move.
    pub(super) fn made(
        kind: ProbeKind,
        capsule: Capsule,
        [from, to]: [DVec3; 2],
        sweep: impl FnOnce(DVec3, DVec3) -> Option<Contact>,
    ) -> Self {
        let stop = sweep(from, to - from).map(|Contact { fraction, point, normal, solid }| Stop {
            feet: from.lerp(to, fraction),
            point,
            normal,
            solid,
        });
        Self { kind, capsule, from, to, stop, passed: true }
    }
}

impl Pawn<'_> {
    pub(crate) fn check(&self, inputs: CheckInputs) -> Check {
        let mut check = Check {
            inputs,
            probes: Vec::new(),
            obstacle: None,
            action: None,
            chooser: self.declared,
            rows: Vec::new(),
            verdict: Verdict::Refused(Refusal::NoMontage),
        };
        check.verdict = self
            .measure(&mut check)
            .and_then(|obstacle| self.choose(&mut check, &obstacle).ok_or(Refusal::NoMontage))
            .map_or_else(Verdict::Refused, Verdict::Plays);
        check
    }

    /// Measures all that it can before it refuses, since the height allowed depends on the action.
    fn measure(&self, check: &mut Check) -> Result<Measured, Refusal> {
        let (settings, inputs) = (self.settings(), check.inputs);
        let hit = self.trace(check)?;
        let find = |hit: &Stop| ledge::find(self, hit, facing(inputs.yaw));
        let found = find(&hit).or_else(|| find(&self.trace_past_ground(check)?));
        let found = found.ok_or(Refusal::NoLedge)?;
        let (obstacle, blocked) = self.check_room(check, &found);
        (check.obstacle, check.action) = (Some(obstacle), settings.action_for(&obstacle));

        let Measured { width, height, .. } = obstacle;
        let reach = settings.reach_of(check.action, inputs.grounded);
        if width < settings.min_ledge_width - TINY {
            Err(Refusal::TooNarrow { width, limit: settings.min_ledge_width })
        } else if height > settings.reach(reach) + SLACK {
            Err(Refusal::TooHigh { height, limit: settings.reach(reach), reach })
        } else {
            blocked.map_or(Ok(obstacle), Err)
        }
    }

    fn trace(&self, check: &mut Check) -> Result<Stop, Refusal> {
        let (settings, body, level) = (self.settings(), self.mover.capsule, self.mover.level);
        let CheckInputs { feet, yaw, velocity, grounded, .. } = check.inputs;
        let (capsule, length, rise) = if grounded {
            let radius = settings.trace_radius;
            let capsule = Capsule { radius, half_height: settings.trace_half_height.max(radius) };
            (capsule, settings.trace_length(velocity.dot(facing(yaw))), 0.0)
        } else {
            (body, settings.air_trace_length, settings.air_trace_rise)
        };
        let from = feet + DVec3::Z * (body.half_height - capsule.half_height);
        let way = (facing(yaw) * length).extend(rise);
        let probe = Probe::made(ProbeKind::Trace, capsule, [from, from + way], |from, way| {
            level.traversable_only().sweep(capsule, from, way)
        });
        check.probes.push(Probe { passed: probe.stop.is_some(), ..probe });
        probe.stop.ok_or_else(|| match level.sweep(capsule, from, way) {
            Some(Contact { solid, point, .. }) => Refusal::NotTraversable { solid, point },
            None => Refusal::NoObstacle { length },
        })
    }

    /// In the sample project, ground that rises before a ledge is not traversable. Here it may be
    /// part of one mesh with it.
    fn trace_past_ground(&self, check: &mut Check) -> Option<Stop> {
        let first = check.probes.first_mut()?;
        let probe =
            Probe::made(ProbeKind::Trace, first.capsule, [first.from, first.to], |from, way| {
                let is_face = |contact: &Contact| !self.mover.is_walkable(contact.normal);
                self.mover.level.traversable_only().sweep_where(first.capsule, from, way, is_face)
            });
        probe.stop.inspect(|_| *first = probe)
    }
}

/// A measure this many centimetres past a limit is at it: rounding must not decide an obstacle
/// that was built to the limit.
pub(super) const SLACK: f64 = 0.01;

impl TraversalSettings {
    fn action_for(&self, obstacle: &Measured) -> Option<ActionType> {
        let drop = obstacle.back_drop();
        if obstacle.depth >= self.mantle_depth - SLACK
            || drop.is_some_and(|drop| drop <= self.mantle_drop + SLACK)
        {
            return Some(ActionType::Mantle);
        }
        obstacle.back?;
        match drop {
            None => Some(ActionType::Vault),
            Some(drop) => (drop >= self.hurdle_drop - SLACK).then_some(ActionType::Hurdle),
        }
    }

    /// With no action, the one that reaches highest.
    pub fn reach_of(&self, action: Option<ActionType>, grounded: bool) -> Reach {
        match action {
            _ if !grounded => Reach::Catch,
            Some(ActionType::Vault) => Reach::Vault,
            Some(ActionType::Hurdle) => Reach::Hurdle,
            Some(ActionType::Mantle) => Reach::Mantle,
            None => [Reach::Vault, Reach::Hurdle, Reach::Mantle]
                .into_iter()
                .max_by(|a, b| self.reach(*a).total_cmp(&self.reach(*b)))
                .unwrap_or(Reach::Mantle),
        }
    }
}
