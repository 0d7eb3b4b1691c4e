//! One character's own way through the frames: its teleports, jitter, snap turns and orbits.

use super::episode::{Episode, Symptom};
use super::orbit::Circling;
use super::pace::Step;
use footwork_session::Sample;
use footwork_sim::math::turn_between;
use footwork_sim::{ActorId, FindingLimits};
use glam::DVec3;

/// An episode is over after this many seconds without its symptom.
const QUIET: f64 = 0.25;
/// Fewer swings are a bump or a dodge, and no jitter.
const JITTER_SWINGS: usize = 6;
/// In frames that are usually longer than this, in seconds, an ordinary turn looks like a snap.
const COARSE: f64 = 0.11;

#[derive(Clone, Copy)]
struct Seen {
    time: f64,
    position: DVec3,
    yaw: f64,
}

#[derive(Default)]
pub(super) struct Track {
    last: Option<Seen>,
    /// The frame before `last`, unless a teleport lies between them.
    earlier: Option<Seen>,
    /// In the last step that was no teleport, in cm/s.
    speed: Option<f64>,
    /// When it last stood out from its own path, and which way.
    swing: Option<(f64, DVec3)>,
    teleport: Option<Episode>,
    jitter: Option<Episode>,
    snap: Option<Episode>,
    circling: Option<Circling>,
}

impl Track {
    /// Whether it has been seen in two frames running, and so has not just appeared.
    pub(super) fn has_moved_on(&self) -> bool {
        self.speed.is_some()
    }

    /// It has gone, died, or can no longer be compared with where it was.
    pub(super) fn lose(&mut self, id: ActorId, ended: &mut Vec<Episode>) {
        ended.extend(self.circling.and_then(|run| run.episode(id)));
        self.end_before(f64::INFINITY, ended);
        *self = Self::default();
    }

    /// An attack that first shows in `frame` may have turned its owner in that frame or the one before.
    pub(super) fn excuse_snap(&mut self, frame: usize) {
        self.snap.take_if(|snap| snap.first.frame + 1 >= frame);
    }

    /// A traversal that began in `frame` turns and lifts the body as its montage has it.
    pub(super) fn excuse_traversal(&mut self, frame: usize) {
        self.excuse_snap(frame);
        self.jitter.take_if(|jitter| jitter.first.frame >= frame);
    }

    pub(super) fn follow(
        &mut self,
        id: ActorId,
        sample: &Sample,
        faces: bool,
        step: Step,
        limits: &FindingLimits,
        ended: &mut Vec<Episode>,
    ) {
        let now = Seen { time: step.time, position: sample.position, yaw: sample.yaw };
        let Some(last) = self.last.replace(now).filter(|_| step.dt > 0.0) else { return };
        // Measured from the last frame, so that no episode ends in the frame just after it.
        self.end_before(last.time - QUIET, ended);

        // One that is locked on circles its target on purpose.
        if sample.lock.is_some()
            || !self.circling.as_mut().is_some_and(|run| run.follow(now.position, step))
        {
            let over = self.circling.replace(Circling::new(now.position, step));
            ended.extend(over.and_then(|run| run.episode(id)));
        }

        let distance = now.position.distance(last.position);
        let own = *self.speed.get_or_insert(distance / step.dt);
        let (speed, limit) = (own.max(limits.max_glide_speed), limits.teleport_distance);
        let allowed = speed * if step.is_hitch() { step.usual } else { step.dt };
        if distance > allowed + limit {
            let mut jump = Episode::new(Symptom::Teleport { allowed }, id, step, distance, limit);
            jump.hitch = (step.is_hitch() && distance <= speed * step.dt).then_some(step);
            add(&mut self.teleport, jump);
            // A body that keeps this up is simply fast.
            if self.earlier.take().is_none() {
                self.speed = Some(distance / step.dt);
            }
            return;
        }
        self.speed = Some(distance / step.dt);

        let (turn, limit) = (turn_between(last.yaw, now.yaw).abs(), limits.max_turn_per_frame);
        if faces && turn > limit + 1e-6 && step.usual < COARSE {
            let mut snap = Episode::new(Symptom::SnapTurn, id, step, turn, limit);
            snap.hitch = (step.is_hitch() && turn * step.usual / step.dt <= limit).then_some(step);
            add(&mut self.snap, snap);
        }

        let off = self.earlier.replace(last).map(|earlier| off_path(earlier, last, now));
        if let Some(off) = off.filter(|off| off.length() > limits.jitter_distance)
            && let Some((then, before)) = self.swing.replace((now.time, off))
            && now.time - then < QUIET
            && off.dot(before) < 0.0
        {
            let swing =
                Episode::new(Symptom::Jitter, id, step, off.length(), limits.jitter_distance);
            add(&mut self.jitter, swing);
        }
    }

    fn end_before(&mut self, time: f64, ended: &mut Vec<Episode>) {
        for open in [&mut self.teleport, &mut self.jitter, &mut self.snap] {
            let over = open.take_if(|episode| episode.last.time < time);
            ended.extend(over.filter(|e| e.symptom != Symptom::Jitter || e.count >= JITTER_SWINGS));
        }
    }
}

fn add(open: &mut Option<Episode>, more: Episode) {
    match open {
        Some(episode) => episode.absorb(more),
        None => *open = Some(more),
    }
}

/// How far `middle` lies from steady movement between its neighbours. Steady by the clock or by the
/// frame, whichever fits better: a game with a fixed step may stamp its frames unevenly.
fn off_path(before: Seen, middle: Seen, after: Seen) -> DVec3 {
    let by_clock = (middle.time - before.time) / (after.time - before.time);
    let [a, b] =
        [by_clock, 0.5].map(|at| middle.position - before.position.lerp(after.position, at));
    if a.length_squared() < b.length_squared() { a } else { b }
}
