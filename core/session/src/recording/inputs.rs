//! Inputs as a recording stores them.

use super::container::Outcome;
use crate::limits::UNITS;
use footwork_sim::body::Gait;
use footwork_sim::crowd::{Command, Job, Ray, Who};
use footwork_sim::{Action, ActorId, Input, Name, Settings};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredInput {
    pub frame: usize,
    actor: ActorId,
    action: StoredAction,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredAction {
    Attack(Name),
    Lock(Option<ActorId>),
    Aim(f64),
    Stick([f64; 2]),
    Gait(Gait),
    Jump(bool),
    Cover(bool),
    Tags(Vec<Name>),
    Reset,
    Style(Name),
    Weapon(Option<Name>),
    Die,
    /// With no squad it is for the selection, and with no ordinal for the whole squad. A drop-off
    /// makes it a gather task.
    Order {
        squad: Option<usize>,
        ordinal: Option<usize>,
        goal: [f64; 3],
        drop_off: Option<[f64; 3]>,
        queue: bool,
    },
    Click {
        origin: [f64; 3],
        direction: [f64; 3],
        add: bool,
    },
    Drag {
        quad: [[f64; 2]; 4],
        add: bool,
    },
    Spawn {
        squad: usize,
        at: [f64; 3],
        count: usize,
    },
}

impl StoredAction {
    fn of_command(command: Command) -> Self {
        match command {
            Command::Order { who, job, queue } => {
                let (squad, ordinal) = match who {
                    Who::Squad(squad) => (Some(squad), None),
                    Who::Unit { squad, ordinal } => (Some(squad), Some(ordinal)),
                    Who::Selection => (None, None),
                };
                let (goal, drop_off) = match job {
                    Job::Move { goal } => (goal.into(), None),
                    Job::Gather { resource, drop_off } => (resource.into(), Some(drop_off.into())),
                };
                Self::Order { squad, ordinal, goal, drop_off, queue }
            }
            Command::Click { ray, add } => {
                Self::Click { origin: ray.origin.into(), direction: ray.direction.into(), add }
            }
            Command::Drag { quad, add } => Self::Drag { quad: quad.map(Into::into), add },
            Command::Spawn { squad, at, count } => Self::Spawn { squad, at: at.into(), count },
        }
    }
}

impl StoredInput {
    pub(super) fn of(frame: usize, input: &Input) -> Self {
        let action = match input.action.clone() {
            Action::Attack(name) => StoredAction::Attack(name),
            Action::Lock(target) => StoredAction::Lock(target),
            Action::Aim(yaw) => StoredAction::Aim(yaw),
            Action::Stick(stick) => StoredAction::Stick(stick.into()),
            Action::Gait(gait) => StoredAction::Gait(gait),
            Action::Jump(held) => StoredAction::Jump(held),
            Action::Cover(taken) => StoredAction::Cover(taken),
            Action::Style(name) => StoredAction::Style(name),
            Action::Weapon(name) => StoredAction::Weapon(name),
            Action::Die => StoredAction::Die,
            Action::Tags(tags) => StoredAction::Tags(tags),
            Action::Reset => StoredAction::Reset,
            Action::Crowd(command) => StoredAction::of_command(*command),
        };
        Self { frame, actor: input.actor, action }
    }

    pub(super) fn check(&self, settings: &Settings) -> Outcome<()> {
        match self.action {
            StoredAction::Order { squad: Some(squad), .. } | StoredAction::Spawn { squad, .. }
                if squad >= settings.squads.len() =>
            {
                Err("an input is for no squad".into())
            }
            StoredAction::Spawn { count, .. } => Ok(UNITS.check(count)?),
            _ => Ok(()),
        }
    }

    pub(super) fn into_input(self) -> Input {
        let crowd = |command| Action::Crowd(Box::new(command));
        let action = match self.action {
            StoredAction::Attack(name) => Action::Attack(name),
            StoredAction::Lock(target) => Action::Lock(target),
            StoredAction::Aim(yaw) => Action::Aim(yaw),
            StoredAction::Stick(stick) => Action::Stick(stick.into()),
            StoredAction::Gait(gait) => Action::Gait(gait),
            StoredAction::Jump(held) => Action::Jump(held),
            StoredAction::Cover(taken) => Action::Cover(taken),
            StoredAction::Style(name) => Action::Style(name),
            StoredAction::Weapon(name) => Action::Weapon(name),
            StoredAction::Die => Action::Die,
            StoredAction::Tags(tags) => Action::Tags(tags),
            StoredAction::Reset => Action::Reset,
            StoredAction::Order { squad, ordinal, goal, drop_off, queue } => {
                let who = squad.map_or(Who::Selection, |squad| {
                    ordinal.map_or(Who::Squad(squad), |ordinal| Who::Unit { squad, ordinal })
                });
                let goal = goal.into();
                let job = drop_off.map_or(Job::Move { goal }, |at| Job::Gather {
                    resource: goal,
                    drop_off: at.into(),
                });
                crowd(Command::Order { who, job, queue })
            }
            StoredAction::Click { origin, direction, add } => crowd(Command::Click {
                ray: Ray { origin: origin.into(), direction: direction.into() },
                add,
            }),
            StoredAction::Drag { quad, add } => {
                crowd(Command::Drag { quad: quad.map(Into::into), add })
            }
            StoredAction::Spawn { squad, at, count } => {
                crowd(Command::Spawn { squad, at: at.into(), count })
            }
        };
        Input { actor: self.actor, action }
    }
}
