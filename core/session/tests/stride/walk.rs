//! A rigged walker, and measures of its joints that know nothing of the node's locks.

use footwork_session::{Frame, Overlay, Result, Scenario};
use footwork_sim::stride::{Lock, Posture, Rig, StrideDecision};
use glam::DVec3;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) struct Walk(String, Vec<String>);

/// Standing, with the mannequin.
pub(crate) fn still() -> Walk {
    Walk(
        "seconds = 5\nlevel.floor = 20000\n[actor.hero]\nposition = [0, 0, 0]\nrig = 'mannequin'\n"
            .into(),
        Vec::new(),
    )
}

pub(crate) fn on_tour(rig: &str) -> Walk {
    Walk(crate::tour::tour(rig), Vec::new())
}

pub(crate) fn walk(speed: f64) -> Walk {
    still()
        .set(format!("locomotion.walk_speed={speed}"))
        .input(0.0, "gait = 'walk'\nstick = [1, 0]")
}

/// The height of ten steps of 18 by 28 that begin at x = 300, and go down again from x = 900.
pub(crate) fn stairs_at(x: f64) -> f64 {
    18.0 * (((x - 300.0) / 28.0).floor() + 1.0)
        .min(((1152.0 - x) / 28.0).floor() + 1.0)
        .clamp(0.0, 10.0)
}

impl Walk {
    pub(crate) fn set(mut self, assignment: impl Into<String>) -> Self {
        self.1.push(assignment.into());
        self
    }

    pub(crate) fn input(mut self, at: f64, keys: &str) -> Self {
        self.0 += &format!("[[input]]\nat = {at}\nactor = 'hero'\n{keys}\n");
        self
    }

    pub(crate) fn grounded(self) -> Self {
        self.set("stride.ground_ik={enabled=true,apply_hip_drop=true}")
    }

    pub(crate) fn on_stairs(self) -> Self {
        let step = |index: i32| {
            format!("{{center=[726,0,{}],size=[{},400,18]}},", 9 + 18 * index, 852 - 56 * index)
        };
        self.set(format!("level.box=[{}]", (0..10).map(step).collect::<String>())).set("seconds=9")
    }

    pub(crate) fn scenario(&self) -> Result<Scenario> {
        let overlays = self.1.iter().map(|text| Overlay::assignment(text));
        Scenario::parse("walk.toml", &self.0, &overlays.collect::<Result<Vec<_>>>()?)
    }

    pub(crate) fn run(&self) -> Walked {
        let session = self.scenario().unwrap().run(None).unwrap();
        Walked {
            rig: session.settings().actors[0].rig.clone().unwrap(),
            frames: session.frames(0..=usize::MAX).map(Result::unwrap).collect(),
        }
    }
}

pub(crate) struct Walked {
    pub rig: Arc<Rig>,
    pub frames: Vec<Arc<Frame>>,
}

impl Walked {
    pub(crate) fn postures(&self) -> impl Iterator<Item = &Posture> {
        self.frames.iter().map(|frame| frame.actors[0].posture.as_deref().unwrap())
    }

    /// A joint in every frame, after IK.
    pub(crate) fn track(&self, joint: usize) -> Vec<DVec3> {
        self.postures().map(|posture| self.rig.pose(posture)[joint].translation).collect()
    }

    pub(crate) fn decisions(&self) -> impl Iterator<Item = &StrideDecision> {
        self.frames.iter().flat_map(|frame| &frame.events).filter_map(|event| event.stride())
    }

    /// On flat ground, how far each ball moves while it is within a centimetre of its lowest, for
    /// each whole contact after the first `skipped` frames.
    pub(crate) fn slides(&self, skipped: usize) -> Vec<f64> {
        let slides = self.rig.legs.iter().flat_map(|leg| {
            let track = self.track(leg.ball).split_off(skipped);
            let low = track.iter().map(|at| at.z).fold(f64::MAX, f64::min) + 1.0;
            let contacts = track
                .chunk_by(|a, b| (a.z < low) == (b.z < low))
                .filter(|run| run[0].z < low && run.len() > 1);
            contacts
                .map(|run| {
                    run.iter().map(|at| (at - run[0]).truncate().length()).fold(0.0, f64::max)
                })
                .collect::<Vec<_>>()
        });
        slides.collect()
    }

    pub(crate) fn worst_slide(&self, skipped: usize) -> f64 {
        self.slides(skipped).into_iter().reduce(f64::max).unwrap()
    }

    /// Of the planted frames, the share whose lock is broken.
    pub(crate) fn broken_share(&self) -> f64 {
        let count = |lock| {
            self.postures()
                .flat_map(|posture| &posture.feet)
                .filter(|foot| foot.lock == lock)
                .count() as f64
        };
        count(Lock::Broken) / (count(Lock::Broken) + count(Lock::Locked))
    }

    /// The furthest that an ankle or a ball is under the stairs, and the pelvis's largest rise or fall in a frame.
    pub(crate) fn on_stairs(&self) -> (f64, f64) {
        let feet = self
            .rig
            .legs
            .iter()
            .flat_map(|leg| [leg.ankle(), leg.ball])
            .flat_map(|joint| self.track(joint));
        let pelvis = self.track(self.rig.hip);
        (
            feet.map(|at| stairs_at(at.x) - at.z).fold(f64::MIN, f64::max),
            pelvis.windows(2).map(|pair| (pair[1].z - pair[0].z).abs()).fold(0.0, f64::max),
        )
    }

    /// The least bend of any knee, in degrees.
    pub(crate) fn straightest_knee(&self) -> f64 {
        let bends = self.postures().flat_map(|posture| {
            let pose = self.rig.pose(posture);
            self.rig.legs.iter().map(move |leg| {
                let [hip, knee, ankle] =
                    [leg.chain[0], leg.chain[1], leg.ankle()].map(|joint| pose[joint].translation);
                (knee - hip).angle_between(ankle - knee).to_degrees()
            })
        });
        bends.fold(f64::MAX, f64::min)
    }

    /// The furthest that a ball moves in a frame.
    pub(crate) fn largest_foot_step(&self) -> f64 {
        let tracks = self.rig.legs.iter().map(|leg| self.track(leg.ball));
        tracks
            .map(|track| track.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, f64::max))
            .fold(0.0, f64::max)
    }
}

/// Turns a quarter on the spot, with feet that may lag by 45°.
pub(crate) fn turn_on_the_spot() -> Walk {
    let limits = "{max_left_rotation=45,max_right_rotation=45}";
    still()
        .set(format!("stride.foot={{left={limits},right={limits}}}"))
        .set("locomotion.run_speed=0")
        .set("seconds=3")
        .input(0.5, "stick = [0, 1]")
}
