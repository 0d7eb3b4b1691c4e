//! Footwork and its peers, each going on from the same moment of a crossing.

use super::crossing::{Crossing, DT};
use crate::clock::seconds;
use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use footwork_sim::{Model, World};
use glam::DVec2;
use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

pub(super) trait Runner {
    /// Takes a step, and returns the seconds that it took.
    fn step(&mut self) -> f64;
    /// In centimetres.
    fn positions(&self) -> Vec<DVec2>;
}

pub(super) struct Footwork(Model, World, rayon::ThreadPool);

impl Footwork {
    pub(super) fn new(scene: &Crossing, threads: usize) -> Self {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        Self(scene.model.clone(), scene.world.clone(), pool)
    }
}

impl Runner for Footwork {
    fn step(&mut self) -> f64 {
        let Self(model, world, pool) = self;
        pool.install(|| seconds(|| model.step(world, DT, &[], &mut Vec::new())))
    }

    fn positions(&self) -> Vec<DVec2> {
        self.1.crowd.units.iter().map(|unit| unit.spot.position.truncate()).collect()
    }
}

/// Each agent with its goal.
pub(super) struct Dodgy(Vec<(Agent, Vec2)>);

impl Dodgy {
    pub(super) fn new(scene: &Crossing) -> Self {
        let agents = scene.units().map(|unit| {
            let [position, velocity, goal] =
                unit.map(|cm| Vec2::new(cm.x as f32, cm.y as f32) / 100.0);
            (Agent { position, velocity, radius: 0.4, avoidance_responsibility: 1.0 }, goal)
        });
        Self(agents.collect())
    }
}

impl Runner for Dodgy {
    fn step(&mut self) -> f64 {
        seconds(|| dodgy_step(&mut self.0))
    }

    fn positions(&self) -> Vec<DVec2> {
        let metres = self.0.iter().map(|(agent, _)| agent.position.to_array().map(f64::from));
        metres.map(|at| DVec2::from(at) * 100.0).collect()
    }
}

/// In metres. The crate finds no neighbours itself, so the nearest six come from a grid.
fn dodgy_step(agents: &mut [(Agent, Vec2)]) {
    let cell = |agent: &Agent| (agent.position / 2.0).floor().as_ivec2().to_array();
    let mut cells: HashMap<[i32; 2], Vec<usize>> = HashMap::new();
    agents
        .iter()
        .enumerate()
        .for_each(|(id, (agent, _))| cells.entry(cell(agent)).or_default().push(id));
    let (options, mut near) = (
        AvoidanceOptions { obstacle_margin: 0.4, time_horizon: 2.5, obstacle_time_horizon: 1.0 },
        Vec::new(),
    );
    let velocities = agents.iter().enumerate().map(|(id, (agent, goal))| {
        let [x, y] = cell(agent);
        let around =
            (0..9).filter_map(|index| cells.get(&[x + index % 3 - 1, y + index / 3 - 1])).flatten();
        near.clear();
        near.extend(
            around
                .filter(|&&other| other != id)
                .map(|&other| (agents[other].0.position.distance_squared(agent.position), other)),
        );
        if near.len() > 6 {
            near.select_nth_unstable_by(6, |a, b| a.0.total_cmp(&b.0));
        }
        let neighbours: Vec<_> =
            near.iter().take(6).map(|&(_, other)| Cow::Borrowed(&agents[other].0)).collect();
        agent.compute_avoiding_velocity(
            &neighbours,
            &[],
            (*goal - agent.position).clamp_length_max(1.4),
            2.0,
            DT as f32,
            &options,
        )
    });
    for (velocity, (agent, _)) in velocities.collect::<Vec<_>>().into_iter().zip(agents) {
        (agent.velocity, agent.position) = (velocity, agent.position + velocity * DT as f32);
    }
}

/// `detour.cpp`, as a child process that times its own steps.
pub(super) struct Detour {
    child: Child,
    /// The last step's seconds, and then the positions.
    answer: Vec<[u8; 4]>,
}

impl Detour {
    /// Returns the program.
    pub(super) fn compile(folder: &Path) -> PathBuf {
        let (source, program) = (folder.join("detour.cpp"), folder.join("detour"));
        std::fs::write(&source, include_str!("detour.cpp")).unwrap();
        let built = Command::new("c++")
            .args(["-std=c++17", "-O2", "-I/usr/include/recastnavigation", "-o"])
            .args([&program, &source])
            .args(["-lDetourCrowd", "-lDetour"])
            .status();
        assert!(
            built.is_ok_and(|status| status.success()),
            "the DetourCrowd driver needs a C++ compiler and Debian's librecast-dev"
        );
        program
    }

    /// `coarse` samples velocities once in a small pattern, in place of the library's default.
    pub(super) fn new(program: &Path, scene: &Crossing, coarse: bool) -> Self {
        let count = scene.world.crowd.units.len();
        let mut child =
            Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let metres = scene.units().flatten().flat_map(|cm| (cm / 100.0).to_array());
        let reals = [scene.side / 100.0, DT].into_iter().chain(metres);
        let words = [count as i32, coarse.into()].map(i32::to_ne_bytes).into_iter();
        let words: Vec<_> = words.chain(reals.map(|real| (real as f32).to_ne_bytes())).collect();
        child.stdin.as_mut().unwrap().write_all(words.as_flattened()).unwrap();
        Self { child, answer: vec![[0; 4]; 1 + 2 * count] }
    }

    fn number(&self, index: usize) -> f64 {
        f32::from_ne_bytes(self.answer[index]).into()
    }
}

impl Runner for Detour {
    fn step(&mut self) -> f64 {
        self.child.stdin.as_mut().unwrap().write_all(&[0]).unwrap();
        self.child.stdout.as_mut().unwrap().read_exact(self.answer.as_flattened_mut()).unwrap();
        self.number(0)
    }

    fn positions(&self) -> Vec<DVec2> {
        let indices = (1..self.answer.len()).step_by(2);
        indices
            .map(|index| DVec2::new(self.number(index), self.number(index + 1)) * 100.0)
            .collect()
    }
}

impl Drop for Detour {
    /// Waiting closes its input, which ends it.
    fn drop(&mut self) {
        drop(self.child.wait());
    }
}
