//! Inputs as a recording stores them.

use footwork_sim::body::Gait;
use footwork_sim::{Action, ActorId, Input, Name};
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
    Style(Name),
    Weapon(Option<Name>),
    Die,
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
        };
        Self { frame, actor: input.actor, action }
    }

    pub(super) fn into_input(self) -> Input {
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
        };
        Input { actor: self.actor, action }
    }
}
