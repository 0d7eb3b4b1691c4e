//! One step of two crossing blocks of units, beside dodgy_2d's ORCA on the same scene.

use criterion::Criterion;
use dodgy_2d::{Agent, AvoidanceOptions, Vec2};
use footwork_session::Scenario;
use footwork_sim::crowd::{Command, Job, Who};
use footwork_sim::{Input, Model, World};
use glam::DVec3;
use std::borrow::Cow;
use std::collections::HashMap;
use std::time::{Duration, Instant};

const DT: f64 = 1.0 / 30.0;
/// Each measurement starts again from the same state, and takes at most this many steps.
const STEPS: u64 = 30;

/// Blocks of 5,000 that have walked into each other for 20 seconds.
fn crossing() -> (Model, World) {
    let text = "level.floor = 40000\nunits.red = { count = 5000, around = [-5400, 0, 0] }\nunits.blue = { count = 5000, around = [5400, 0, 0] }";
    let model = Scenario::parse("crossing.toml", text, &[]).unwrap().model;
    let mut world = model.start();
    let orders = [(0, 5400.0), (1, -5400.0)].map(|(squad, x)| {
        Input::crowd(Command::Order {
            who: Who::Squad(squad),
            job: Job::Move { goal: DVec3::X * x },
            queue: false,
        })
    });
    for step in 0..600 {
        model.step(&mut world, DT, if step == 0 { &orders } else { &[] }, &mut Vec::new());
    }
    (model, world)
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

fn timed<T: Clone>(start: &T, steps: u64, step: impl Fn(&mut T)) -> Duration {
    let runs = (0..steps).step_by(STEPS as usize).map(|done| {
        let (mut state, began) = (start.clone(), Instant::now());
        (done..steps.min(done + STEPS)).for_each(|_| step(&mut state));
        began.elapsed()
    });
    runs.sum()
}

pub(crate) fn crowd(criterion: &mut Criterion) {
    let scene = std::sync::LazyLock::new(crossing);
    let mut group = criterion.benchmark_group("crowd");
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        group.bench_function(format!("threads_{threads}"), |b| {
            let (model, world) = &*scene;
            b.iter_custom(|steps| {
                pool.install(|| {
                    timed(world, steps, |world| model.step(world, DT, &[], &mut Vec::new()))
                })
            });
        });
    }
    group.bench_function("dodgy_2d", |b| {
        let (crowd, metres) =
            (&scene.1.crowd, |at: DVec3| Vec2::new(at.x as f32, at.y as f32) / 100.0);
        let agents = crowd.units.iter().zip(crowd.routes.iter()).map(|(unit, route)| {
            let (position, velocity) =
                (metres(unit.spot.position), metres(unit.velocity.extend(0.0)));
            let goal = route
                .as_ref()
                .and_then(|route| route.points.last())
                .map_or(position, |&goal| metres(goal));
            (Agent { position, velocity, radius: 0.4, avoidance_responsibility: 1.0 }, goal)
        });
        let agents: Vec<_> = agents.collect();
        b.iter_custom(|steps| timed(&agents, steps, |agents| dodgy_step(agents)));
    });
}

pub(crate) fn rows(_scale: usize) -> Vec<crate::Row> {
    let _ = crowd;
    Vec::new()
}
