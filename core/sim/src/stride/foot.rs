//! One foot: fixed on its last step, or on its way to the next.

use super::ground::Tracer;
use super::reach::{MAX_HEEL, Reach};
use super::timing::Timing;
use super::{Build, FootSettings, Stride};
use crate::checksum::encode_fields;
use crate::math::{TINY, facing, turn_between, wrap_degrees};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// A swinging ball is at least this many centimetres high, as soon as it has left its step by a
/// quarter of that, so that it never scuffs.
const CLEARANCE: f64 = 2.5;
/// A standing body steps to bring a foot that is further than this share of a leg from its place.
const PARKED: f64 = 0.12;
/// The most that the body's travel during a swing shapes the foot's path, in legs; a run has 3.
const MAX_SPAN: f64 = 3.2;
/// A foot lands ahead of its stance by at most this many times what the clip has. A longer stride
/// gets its length in the air.
const MAX_LEAD: f64 = 1.1;
/// From this share of its swing a foot keeps to its step, or it would skim the ground after it.
const COMMITTED: f64 = 0.9;
/// A foot that was lifted over a step sinks back at this many cm/s.
const SINK_SPEED: f64 = 120.0;
/// A foot that an action has raised closes on the clip's at this rate a second.
const FOLLOW_RATE: f64 = 40.0;

/// A place on the ground for the ball.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Step {
    pub at: DVec3,
    pub yaw: f64,
    pub normal: DVec3,
}

encode_fields!(Step { at, yaw, normal });

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Foot {
    pub last: Step,
    pub next: Step,
    /// Between the two; on the ground, but for what it has to clear.
    pub base: Step,
    /// While it swings: the share of the swing that is done, and the share of a cycle to go.
    pub swing: Option<DVec2>,
    /// What the authored offset is scaled by: the body's travel during a swing, smoothed.
    span: DVec2,
    lifted: f64,
    /// How much of its target the leg follows, and how much of that a broken lock leaves.
    pub weight: f64,
    pub grip: f64,
    pub broken: bool,
}

encode_fields!(Foot { last, next, base, swing, span, lifted, weight, grip, broken });

/// The body's movement in this frame, as the feet see it.
pub(super) struct Motion<'a> {
    /// The capsule's feet, and the same with the height damped.
    pub body: DVec3,
    pub root: DVec3,
    pub yaw: f64,
    /// Over the ground in this frame, and the velocity that the gait answers.
    pub travel: DVec2,
    pub velocity: DVec2,
    /// The seconds for which that velocity is known to last.
    pub lasts: f64,
    pub phase: f64,
    pub cycles_per_second: f64,
    pub moving: f64,
    pub tracer: Option<Tracer<'a>>,
    pub dt: f64,
}

/// A foot's leg, and what the clips ask of it in this frame.
pub(super) struct Limb<'a> {
    pub build: &'a Build,
    pub timing: Timing<'a>,
    /// In the world.
    pub reach: Reach,
    /// The ball of a standing body, in the model's space.
    pub home: DVec3,
    /// Whether another foot is down.
    pub is_supported: bool,
}

impl Limb<'_> {
    /// The ball under the body: at home, or halfway through its contact.
    fn stance(&self, motion: &Motion) -> DVec3 {
        self.home.lerp(self.timing.stance(), motion.moving)
    }

    /// Whether the ball could stand at `at` on level ground. Steps and slopes are for hip drop.
    fn reaches(&self, at: DVec2, motion: &Motion, heel: f64) -> bool {
        self.reach.holds(at.extend(motion.root.z + self.build.parked.z), heel)
            || at.distance(motion.ahead(self.stance(motion), 0.0)) < PARKED * self.build.length
    }
}

/// What a foot did in one frame.
pub(super) struct Placed {
    /// The ball, in the world.
    pub ball: DVec3,
    pub ray: Option<DVec3>,
    pub landed: bool,
    /// An action has it in the air.
    pub is_led: bool,
}

impl Motion<'_> {
    /// A point of the model's space, on the body as it will be in `seconds`.
    fn ahead(&self, local: DVec3, seconds: f64) -> DVec2 {
        self.root.truncate()
            + self.velocity * seconds.min(self.lasts)
            + facing(self.yaw).rotate(local.truncate())
    }

    pub(super) fn step_at(&self, at: DVec2, build: &Build) -> (Step, Option<DVec3>) {
        let footing = self
            .tracer
            .as_ref()
            .and_then(|tracer| tracer.footing(at, facing(self.yaw), build, self.body));
        let flat = Step { at: at.extend(self.root.z), yaw: self.yaw, normal: DVec3::Z };
        footing.map_or((flat, None), |footing| {
            (Step { at: footing.point, normal: footing.normal, ..flat }, Some(footing.ray))
        })
    }
}

impl Foot {
    pub(super) fn plant(&mut self, step: Step) {
        (self.last, self.next, self.base, self.swing, self.lifted) = (step, step, step, None, 0.0);
    }

    /// Whether a standing body has yet to bring it home.
    pub(super) fn is_astray(&self, motion: &Motion, home: DVec3, build: &Build) -> bool {
        // On stairs its footing may lie up to a foot's length from there.
        let slack = PARKED * build.length + if motion.tracer.is_some() { build.heel } else { 0.0 };
        self.swing.is_some() || self.last.at.truncate().distance(motion.ahead(home, 0.0)) > slack
    }

    pub(super) fn advance(
        &mut self,
        motion: &Motion,
        limb: &Limb,
        (stride, own): (&Stride, &FootSettings),
    ) -> Placed {
        let Limb { build, timing, .. } = limb;
        let (passed, sole) = (motion.cycles_per_second * motion.dt, build.parked.z);
        let until = timing.until_landing(motion.phase);
        let span = (motion.velocity * timing.swing / motion.cycles_per_second.max(TINY))
            .clamp_length_max(MAX_SPAN * build.length);
        if motion.tracer.is_none() {
            [&mut self.last, &mut self.next, &mut self.base]
                .into_iter()
                .for_each(|step| step.at.z = motion.root.z);
        }
        let clear = CLEARANCE / 2.0;
        let raised = ((limb.home.z - sole) * (1.0 - motion.moving) - clear).max(0.0);
        let is_led = self.swing.is_none() && raised > clear;
        let placed = |footbase: DVec3, normal: DVec3, ray, landed| Placed {
            ball: footbase + normal * sole + DVec3::Z * raised,
            ray,
            landed,
            is_led,
        };
        if is_led {
            self.follow_action(motion, limb);
        } else if self.swing.is_none() && passed > 0.0 && self.lifts(motion, limb) {
            (self.swing, self.span) = (Some(DVec2::new(0.0, until + passed)), span);
        }
        let Some(DVec2 { x: before, y: left }) = self.swing else {
            if stride.node.apply_foot_rotation_limits {
                let turned = turn_between(motion.yaw, self.last.yaw)
                    .clamp(-own.max_left_rotation, own.max_right_rotation);
                self.plant(Step { yaw: wrap_degrees(motion.yaw + turned), ..self.last });
            }
            return placed(self.last.at, self.last.normal, None, false);
        };

        // The landing's phase moves with the blend of the gaits, and a long frame may have passed it.
        let left = until + (left - passed - until).round();
        let to_land = left.max(-passed) / motion.cycles_per_second.max(TINY);
        let ray = self.aim(motion, limb, to_land, before >= COMMITTED);
        if left <= 0.0 {
            // A foot whose step had to move stays up for one more frame, or it would slide there.
            if self.bring_within_reach(motion, limb) && before < 1.0 {
                (self.base, self.swing) = (self.next, Some(DVec2::new(1.0, left)));
                return placed(self.base.at + DVec3::Z * clear, self.base.normal, ray, false);
            }
            self.plant(self.next);
            return placed(self.last.at, self.last.normal, ray, true);
        }
        let share = before + (1.0 - before) * passed / (left + passed);
        self.swing = Some(DVec2::new(share, left));
        self.span = self.span.lerp(span, (10.0 * motion.dt).min(1.0));
        // The base rides with the body, so no change of pace leaves it behind. Taking a share of
        // what is left keeps its path whole when the next step moves.
        let gone = (eased(share) - eased(before)) / (1.0 - eased(before)).max(TINY);
        let goal = self.next.at - (motion.velocity * to_land.min(motion.lasts)).extend(0.0);
        self.base = Step {
            at: (self.base.at + motion.travel.extend(0.0)).lerp(goal, gone),
            yaw: wrap_degrees(self.base.yaw + turn_between(self.base.yaw, self.next.yaw) * gone),
            normal: self.base.normal.lerp(self.next.normal, gone).normalize_or(DVec3::Z),
        };
        placed(self.swung_to(share, motion, limb, stride), self.base.normal, ray, false)
    }

    /// A foot lifts when the clip's does, or sooner if the body is leaving it out of reach.
    fn lifts(&self, motion: &Motion, limb: &Limb) -> bool {
        let is_due = limb.timing.swung(motion.phase) < 0.7
            && (motion.velocity != DVec2::ZERO
                || limb.is_supported && self.is_astray(motion, limb.home, limb.build));
        is_due || !limb.reaches(self.last.at.truncate(), motion, MAX_HEEL)
    }

    /// A foot that an action has lifted clear of the ground goes where the clip's does.
    fn follow_action(&mut self, motion: &Motion, limb: &Limb) {
        let share = (FOLLOW_RATE * motion.dt).min(1.0);
        let at = self.last.at.truncate().lerp(motion.ahead(limb.home, 0.0), share);
        let yaw = wrap_degrees(self.last.yaw + turn_between(self.last.yaw, motion.yaw) * share);
        self.plant(Step { yaw, ..motion.step_at(at, limb.build).0 });
    }

    /// Predicts the next step, `to_land` seconds from now. Returns the ray that found it.
    fn aim(
        &mut self,
        motion: &Motion,
        limb: &Limb,
        to_land: f64,
        is_committed: bool,
    ) -> Option<DVec3> {
        let (stance, half_contact) = (limb.stance(motion), (1.0 - limb.timing.swing) / 2.0);
        let under = motion.ahead(stance, to_land);
        let later = to_land + half_contact / motion.cycles_per_second.max(TINY);
        let lead = (motion.ahead(stance, later) - under)
            .clamp_length_max(MAX_LEAD * half_contact * limb.timing.stride());
        let (next, ray) = motion.step_at(under + lead, limb.build);
        if !is_committed {
            self.next = next;
        }
        ray
    }

    /// Draws the next step in until the leg reaches it with some heel to spare. Returns if it moved.
    fn bring_within_reach(&mut self, motion: &Motion, limb: &Limb) -> bool {
        let (aimed, under) = (self.next.at.truncate(), motion.ahead(limb.stance(motion), 0.0));
        let mut places = (0..32).map(|step| aimed.lerp(under, f64::from(step) / 32.0));
        let at = places.find(|&at| limb.reaches(at, motion, MAX_HEEL / 2.0)).unwrap_or(under);
        if at != aimed {
            self.next = motion.step_at(at, limb.build).0;
        }
        at != aimed
    }

    /// The footbase at a share of its swing: the authored path about the base, clear of the ground.
    fn swung_to(&mut self, share: f64, motion: &Motion, limb: &Limb, stride: &Stride) -> DVec3 {
        let Limb { build, timing, .. } = limb;
        let (authored, progression) = (timing.authored(share), eased(share));
        let (arch, length) = (4.0 * progression * (1.0 - progression), self.span / timing.swing);
        let curve = (motion.ahead(limb.stance(motion), 0.0) - self.base.at.truncate())
            .reject_from_normalized(length.normalize_or(DVec2::X))
            .clamp_length_max(stride.curve_paths.curve_paths_limit * length.length());
        let offset = length * (authored.x - progression)
            + facing(motion.yaw).perp() * authored.y
            + curve * stride.curve_paths.curve_foot_paths * arch;
        // Over the ground, the foot leaves and arrives at rest.
        let flat =
            self.base.at.truncate() + self.span * (progression - share) + offset * motion.moving;

        let from_steps =
            flat.distance(self.last.at.truncate()).min(flat.distance(self.next.at.truncate()));
        let aloft = (share.min(1.0 - share) / (1.0 - COMMITTED)).min(1.0);
        let clearance = (4.0 * from_steps).clamp(aloft * CLEARANCE / 2.0, CLEARANCE);
        let mut height = (authored.z * stride.step_height.scale(length.length() / timing.stride()))
            .max(clearance);
        if stride.curve_paths.enable_vertical_paths {
            let way = self.next.at - self.last.at;
            let slopes = (self.next.normal - self.last.normal).truncate().dot(way.truncate());
            height += (way.z.abs() + slopes.max(0.0) / 2.0) / 4.0 * arch;
        }
        let floor = motion
            .tracer
            .as_ref()
            .and_then(|tracer| tracer.floor(flat, facing(self.base.yaw), build, motion.body));
        let needed = floor.map_or(0.0, |floor| floor + clearance - self.base.at.z - height);
        self.lifted = (self.lifted - SINK_SPEED * motion.dt).min(from_steps).max(needed).max(0.0);
        flat.extend(self.base.at.z + height + self.lifted)
    }
}

/// Smoothstep.
fn eased(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}

impl super::StepHeight {
    /// For a stride that is `ratio` times the authored one.
    pub(crate) fn scale(&self, ratio: f64) -> f64 {
        let scale =
            if ratio > 1.0 { self.height_increase_scale } else { self.height_decrease_scale };
        if self.enabled { 1.0 + (ratio - 1.0) * scale } else { 1.0 }
    }
}
