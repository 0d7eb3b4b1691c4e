//! The scenes: two round blocks that swap places, and a circle that crosses to its opposite points.

use footwork_session::Scenario;
use footwork_sim::crowd::{Command, Job, Who};
use footwork_sim::math::facing;
use footwork_sim::{Input, Model, World};
use glam::{DVec2, DVec3};

pub(super) const DT: f64 = 1.0 / 30.0;
pub(super) const RADIUS: f64 = 40.0;
/// By this step every unit has its path, from which the peers take their goals.
const PLANNED_STEPS: usize = 10;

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
        Self::run(&text(units, 1), side(units), &orders(units), steps)
    }

    /// Two blocks, as soon as every unit has its path.
    pub(super) fn blocks(units: usize) -> Self {
        Self::after(units, (units / 100).clamp(PLANNED_STEPS, 101))
    }

    /// Its units are 126 cm apart.
    pub(super) fn circle(units: usize) -> Self {
        let radius = 20.0 * units as f64;
        let point = |index: usize| facing(index as f64 * 360.0 / units as f64) * radius;
        let points: Vec<_> = (0..units).map(|index| point(index).extend(0.0).to_array()).collect();
        let side = 2.4 * radius;
        let text = format!(
            "seconds = 1\ntick_rate = 30\nlevel.floor = {side}\nunits.red.positions = {points:.3?}"
        );
        let orders = (0..units).map(|ordinal| {
            let job = Job::Move { goal: -point(ordinal).extend(0.0) };
            Input::crowd(Command::Order { who: Who::Unit { squad: 0, ordinal }, job, queue: false })
        });
        Self::run(&text, side, &orders.collect::<Vec<_>>(), PLANNED_STEPS)
    }

    fn run(text: &str, side: f64, orders: &[Input], steps: usize) -> Self {
        let model = Scenario::parse("crossing.toml", text, &[]).unwrap().model;
        let mut world = model.start();
        for step in 0..steps {
            model.step(&mut world, DT, if step == 0 { orders } else { &[] }, &mut Vec::new());
        }
        Self { model, world, side }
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
