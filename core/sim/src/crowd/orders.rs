//! Turns commands into tasks, and keeps count of each order until it is over.

use super::formation::{self, Formation};
use super::tasks::{Leg, Task};
use super::{
    Command, Crowd, CrowdDecision, Decide, Ground, Job, TaskKind, TaskOutcome, UnitId, Who,
};
use crate::checksum::encode_fields;
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How many tasks and spawn requests of one order a squad has left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct OpenOrder {
    order: usize,
    squad: usize,
    left: usize,
}

encode_fields!(OpenOrder { order, squad, left });

/// Whether a later order of this frame sends a unit away, so that its place is free to take.
type Leaves<'a> = &'a dyn Fn(UnitId) -> bool;

impl Crowd {
    /// One frame's commands, in order.
    pub(super) fn obey(&mut self, ground: &Ground, commands: &[&Command], decide: Decide) {
        // For each unit, the last command that sends it somewhere. The selection may yet change.
        let mut last_order = vec![0; if commands.len() > 1 { self.units.len() } else { 0 }];
        for (index, command) in commands.iter().enumerate().skip(1) {
            if let Command::Order { who: who @ (Who::Squad(_) | Who::Unit { .. }), .. } = command {
                self.meant_by(*who).1.into_iter().for_each(|id| last_order[id] = index);
            }
        }
        for (index, command) in commands.iter().enumerate() {
            let leaves = |id: UnitId| last_order.get(id).is_some_and(|&last| last > index);
            match **command {
                Command::Order { who, job, queue } => {
                    self.order(ground, (who, job, queue), &leaves, decide)
                }
                Command::Click { ray, add } => self.click(ground, ray, add, decide),
                Command::Drag { quad, add } => self.drag(quad, add, decide),
                Command::Spawn { squad, at, count } => {
                    self.request_spawns(ground, squad, at, count, decide)
                }
            }
        }
    }

    /// The squad that is named, and the units in id order.
    fn meant_by(&self, who: Who) -> (usize, Vec<UnitId>) {
        let members = |squad: usize| self.squads.get(squad).map_or(&[][..], Vec::as_slice);
        match who {
            Who::Squad(squad) => (squad, members(squad).to_vec()),
            Who::Unit { squad, ordinal } => {
                (squad, members(squad).get(ordinal).copied().into_iter().collect())
            }
            Who::Selection => {
                (0, (0..self.units.len()).filter(|&id| self.units[id].selected).collect())
            }
        }
    }

    fn order(
        &mut self,
        ground: &Ground,
        (who, job, queue): (Who, Job, bool),
        leaves: Leaves,
        decide: Decide,
    ) {
        let (squad, units) = self.meant_by(who);
        let Some(&first) = units.first() else {
            return decide(squad, CrowdDecision::NobodyOrdered);
        };
        for &id in units.iter().filter(|_| !queue) {
            while !self.queues[id].is_empty() {
                self.finish(id, TaskOutcome::Cancelled, ground, decide);
            }
        }
        let (kind, goal, drop_off) = match job {
            Job::Move { goal } => (TaskKind::Move, goal, None),
            Job::Gather { resource, drop_off } => (TaskKind::Gather, resource, Some(drop_off)),
        };
        let starts: Vec<_> = units.iter().map(|&id| self.last_stop(id)).collect();
        let legs = self.legs(ground, &units, &starts, goal, leaves);
        let slots: Vec<_> = legs.iter().map(|leg| leg.slot).collect();
        let backs = drop_off.map(|drop_off| self.legs(ground, &units, &slots, drop_off, leaves));
        let first_task = self.next_task;
        for (index, (&id, leg)) in units.iter().zip(legs).enumerate() {
            self.open(ground.frame, self.units[id].squad, Some(kind), decide);
            let back = backs.as_ref().map(|backs| backs[index]);
            // Most queues never hold a second task, and a first push would make room for four.
            if self.queues[id].is_empty() {
                self.queues[id].reserve_exact(1);
            }
            self.queues[id].push_back(Task {
                id: first_task + index,
                order: ground.frame,
                kind,
                leg,
                back,
                worked: 0.0,
            });
        }
        self.next_task += units.len();
        let slots = units.into_iter().zip(slots).collect();
        decide(
            self.units[first].squad,
            CrowdDecision::Ordered { job: kind, goal, queue, first_task, slots },
        );
    }

    /// Where a unit will be once its queue is done.
    fn last_stop(&self, id: UnitId) -> DVec3 {
        self.queues[id]
            .back()
            .map_or(self.units[id].spot.position, |task| task.back.unwrap_or(task.leg).slot)
    }

    /// A slot for each unit. Those on one island form up around its point nearest to the goal.
    fn legs(
        &self,
        ground: &Ground,
        units: &[UnitId],
        starts: &[DVec3],
        goal: DVec3,
        leaves: Leaves,
    ) -> Vec<Leg> {
        let (navmesh, settings) = (ground.navmesh, ground.settings);
        let mut islands: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, &id) in units.iter().enumerate() {
            islands.entry(navmesh.island(self.units[id].spot)).or_default().push(index);
        }
        let mut legs = vec![Leg { slot: goal, short: None }; units.len()];
        for (island, members) in islands {
            let Some(center) = navmesh.nearest(goal, Some(island)) else { continue };
            let radius = |id: UnitId| ground.unit_settings(self.units[id].squad).radius;
            let largest = members.iter().map(|&index| radius(units[index])).fold(0.0, f64::max);
            let mut ordered = units.iter().peekable();
            let others = (0..self.units.len())
                .filter(move |id| ordered.next_if_eq(&id).is_none() && !leaves(*id));
            let taken = others.map(|id| (self.last_stop(id), radius(id)));
            let formation = Formation { navmesh, settings, center, radius: largest };
            let slots = if members.len() == 1 {
                vec![center]
            } else {
                formation.slots(members.len(), taken)
            };
            // Where the ground is too small for all, some share a slot.
            let slots: Vec<_> = slots
                .iter()
                .chain(slots.is_empty().then_some(&center))
                .map(|spot| spot.position)
                .cycle()
                .take(members.len())
                .collect();
            let from: Vec<_> = members.iter().map(|&index| starts[index]).collect();
            for (&index, slot) in members.iter().zip(formation::assign(&from, &slots)) {
                let short =
                    (!center.stands_for(goal, settings)).then(|| slots[slot].distance(goal));
                legs[index] = Leg { slot: slots[slot], short };
            }
        }
        legs
    }

    pub(super) fn open(
        &mut self,
        order: usize,
        squad: usize,
        job: Option<TaskKind>,
        decide: Decide,
    ) {
        match self.find_open(order, squad) {
            Some(open) => open.left += 1,
            None => {
                self.open.push(OpenOrder { order, squad, left: 1 });
                decide(squad, CrowdDecision::Began { order, job });
            }
        }
    }

    pub(super) fn close(&mut self, order: usize, squad: usize) {
        if let Some(open) = self.find_open(order, squad) {
            open.left -= 1;
        }
    }

    /// Orders open in the order of their numbers.
    fn find_open(&mut self, order: usize, squad: usize) -> Option<&mut OpenOrder> {
        let first = self.open.partition_point(|open| open.order < order);
        let mut own = self.open[first..].iter_mut().take_while(|open| open.order == order);
        own.find(|open| open.squad == squad)
    }

    pub(super) fn end_orders(&mut self, decide: Decide) {
        for OpenOrder { order, squad, .. } in self.open.extract_if(.., |open| open.left == 0) {
            decide(squad, CrowdDecision::Ended { order });
        }
    }
}
