//! A level with units on it, stepped at 30 Hz.

use footwork_sim::crowd::{
    Command, CrowdDecision, Job, Squad, SquadStart, TaskOutcome, UnitSettings, Who,
};
use footwork_sim::level::{Level, Solid};
use footwork_sim::{Input, Model, Settings, World};
use glam::DVec3;
use std::sync::Arc;

pub(crate) fn at(x: f64, y: f64) -> DVec3 {
    DVec3::new(x, y, 0.0)
}

/// A wall 300 high between two corners.
pub(crate) fn wall([left, top]: [f64; 2], [right, bottom]: [f64; 2]) -> Solid {
    Solid::block(
        DVec3::new((left + right) / 2.0, (top + bottom) / 2.0, 150.0),
        DVec3::new(right - left, bottom - top, 300.0),
        0.0,
    )
}

pub(crate) fn around(count: usize, x: f64, y: f64) -> SquadStart {
    SquadStart::Around { count, center: at(x, y) }
}

pub(crate) fn these(points: impl IntoIterator<Item = DVec3>) -> SquadStart {
    SquadStart::At(points.into_iter().collect())
}

pub(crate) struct Field {
    pub model: Model,
    pub world: World,
    pub dt: f64,
    inputs: Vec<Input>,
    /// Each with its time.
    pub decisions: Vec<(f64, CrowdDecision)>,
    pub deepest_overlap: f64,
}

impl Field {
    pub(crate) fn new(solids: Vec<Solid>, squads: impl IntoIterator<Item = SquadStart>) -> Self {
        Self::with(solids, squads, |_| {})
    }

    pub(crate) fn with(
        solids: Vec<Solid>,
        squads: impl IntoIterator<Item = SquadStart>,
        change: impl FnOnce(&mut Settings),
    ) -> Self {
        let squads = squads.into_iter().map(|start| Squad {
            name: "squad".into(),
            start,
            settings: UnitSettings::default(),
        });
        let mut settings = Settings { squads: squads.collect(), ..Settings::default() };
        change(&mut settings);
        let model = Model::new(Arc::new(settings), Arc::new(Level::new(solids)));
        model.navmesh().unwrap().unwrap();
        model.start_crowd().unwrap();
        Self {
            world: model.start(),
            model,
            dt: 1.0 / 30.0,
            inputs: Vec::new(),
            decisions: Vec::new(),
            deepest_overlap: 0.0,
        }
    }

    pub(crate) fn command(&mut self, command: Command) {
        self.inputs.push(Input::crowd(command));
    }

    pub(crate) fn send(&mut self, squad: usize, goal: DVec3) {
        self.command(Command::Order {
            who: Who::Squad(squad),
            job: Job::Move { goal },
            queue: false,
        });
    }

    pub(crate) fn send_unit(&mut self, squad: usize, ordinal: usize, goal: DVec3) {
        self.command(Command::Order {
            who: Who::Unit { squad, ordinal },
            job: Job::Move { goal },
            queue: false,
        });
    }

    pub(crate) fn step(&mut self) {
        let mut events = Vec::new();
        self.model.step(&mut self.world, self.dt, &std::mem::take(&mut self.inputs), &mut events);
        self.decisions.extend(
            events.iter().filter_map(|event| Some((self.world.time, event.crowd()?.clone()))),
        );
        let mut units: Vec<_> = self.world.crowd.units.iter().collect();
        units.sort_unstable_by(|a, b| a.spot.position.x.total_cmp(&b.spot.position.x));
        let radius = |squad: usize| self.model.settings.squads[squad].settings.radius;
        for (index, a) in units.iter().enumerate() {
            for b in units[index + 1..]
                .iter()
                .take_while(|b| b.spot.position.x - a.spot.position.x < 150.0)
                .filter(|b| (a.spot.position - b.spot.position).abs().max_element() < 150.0)
            {
                let depth = radius(a.squad) + radius(b.squad)
                    - (a.spot.position - b.spot.position).truncate().length();
                self.deepest_overlap = self.deepest_overlap.max(depth);
            }
        }
    }

    pub(crate) fn run(&mut self, seconds: f64) {
        (0..(seconds / self.dt).round() as usize).for_each(|_| self.step());
    }

    /// Until no unit has a task, which must be within `seconds`.
    #[track_caller]
    pub(crate) fn finish_within(&mut self, seconds: f64) {
        let start = self.world.time;
        let mut idle_steps = 0;
        while idle_steps < 2 {
            self.step();
            let busy = self.world.crowd.units.iter().filter(|unit| unit.tag.is_some()).count();
            idle_steps = if busy == 0 { idle_steps + 1 } else { 0 };
            assert!(self.world.time - start <= seconds, "{busy} are not done after {seconds} s");
        }
        println!(
            "done in {:.1} s, deepest overlap {:.2}",
            self.world.time - start,
            self.deepest_overlap
        );
    }

    pub(crate) fn count(&self, wanted: TaskOutcome) -> usize {
        self.decisions
            .iter()
            .filter(
                |(_, d)| matches!(d, CrowdDecision::Finished { outcome, .. } if *outcome == wanted),
            )
            .count()
    }

    pub(crate) fn positions(&self) -> Vec<DVec3> {
        self.world.crowd.units.iter().map(|unit| unit.spot.position).collect()
    }
}
