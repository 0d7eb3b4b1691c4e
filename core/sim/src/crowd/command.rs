//! What a player tells units to do.

use glam::{DVec2, DVec3};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Without `queue`, it cancels the tasks that the units have.
    Order { who: Who, job: Job, queue: bool },
    /// Selects the first unit on a line, or nobody. With `add`, the selection is kept.
    Click { ray: Ray, add: bool },
    /// Selects the units inside four corners on the ground, in either winding.
    Drag { quad: [DVec2; 4], add: bool },
    /// Asks for units of a squad: one at the point itself, or more in formation around it.
    Spawn { squad: usize, at: DVec3, count: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    Squad(usize),
    /// An order to one that has not spawned does nothing.
    Unit {
        squad: usize,
        ordinal: usize,
    },
    Selection,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Job {
    Move { goal: DVec3 },
    Gather { resource: DVec3, drop_off: DVec3 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub origin: DVec3,
    /// Of any length.
    pub direction: DVec3,
}
