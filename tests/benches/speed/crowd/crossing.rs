//! The scene: two round blocks of units, each sent to where the other stands.

use footwork_session::Scenario;
use footwork_sim::crowd::{Command, Job, Who};
use footwork_sim::{Input, Model, World};
use glam::{DVec2, DVec3};

pub(super) const DT: f64 = 1.0 / 30.0;
pub(super) const RADIUS: f64 = 40.0;

pub(super) struct Crossing {
    pub model: Model,
    pub world: World,
    /// The floor's side.
    pub side: f64,
}

/// How far from the middle each block starts, so that the two nearly touch.
fn offset(units: usize) -> f64 {
    54.0 * (units as f64).sqrt() + 100.0
}

fn side(units: usize) -> f64 {
    7.0 * offset(units)
}

/// Every unit has its path within 100 steps, whatever their number.
pub(super) fn text(units: usize, seconds: u32) -> String {
    let (x, floor, half, paths) = (offset(units), side(units), units / 2, (units / 100).max(100));
    format!(
        "seconds = {seconds}
        tick_rate = 30
        level.floor = {floor}
        crowd.paths_per_tick = {paths}
        units.red = {{ count = {half}, around = [-{x}, 0, 0] }}
        units.blue = {{ count = {half}, around = [{x}, 0, 0] }}
        input = [
          {{ at = 0, actor = 'red', move_to = [{x}, 0, 0] }},
          {{ at = 0, actor = 'blue', move_to = [-{x}, 0, 0] }},
        ]"
    )
}

pub(super) fn orders(units: usize) -> [Input; 2] {
    [(0, 1.0), (1, -1.0)].map(|(squad, sign)| {
        let job = Job::Move { goal: DVec3::X * sign * offset(units) };
        Input::crowd(Command::Order { who: Who::Squad(squad), job, queue: false })
    })
}

impl Crossing {
    pub(super) fn after(units: usize, steps: usize) -> Self {
        let model = Scenario::parse("crossing.toml", &text(units, 1), &[]).unwrap().model;
        let (mut world, orders) = (model.start(), orders(units));
        for step in 0..steps {
            model.step(&mut world, DT, if step == 0 { &orders } else { &[] }, &mut Vec::new());
        }
        Self { model, world, side: side(units) }
    }

    /// Each unit's position, velocity and goal.
    pub(super) fn units(&self) -> impl Iterator<Item = [DVec2; 3]> {
        let crowd = &self.world.crowd;
        crowd.units.iter().zip(crowd.routes.iter()).map(|(unit, route)| {
            let goal = route.as_ref().and_then(|route| route.points.last());
            [
                unit.spot.position.truncate(),
                unit.velocity,
                goal.unwrap_or(&unit.spot.position).truncate(),
            ]
        })
    }
}
