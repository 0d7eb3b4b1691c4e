//! Gives each actor a name of its own, since Footwork drops the events of namesakes.

use bevy_ecs::entity::{Entity, EntityHashMap};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub(crate) struct Cast {
    names: EntityHashMap<String>,
    taken: HashSet<String>,
    /// Those that left in this frame, whom its events may still name.
    gone: EntityHashMap<String>,
}

impl Cast {
    /// Returns the newcomers that took over a name from the frame before, and so seem to jump.
    pub(crate) fn update<'a>(
        &mut self,
        actors: impl Iterator<Item = (Entity, &'a str)>,
        is_present: impl Fn(Entity) -> bool,
    ) -> Vec<Entity> {
        self.gone.clear();
        self.gone.extend(self.names.extract_if(|entity, _| !is_present(*entity)));
        let freed: HashSet<_> =
            self.gone.values().filter_map(|name| self.taken.take(name)).collect();
        // Numbering goes on from the last namesake, so that spawning a crowd takes linear time.
        let mut numbers = HashMap::new();
        let mut heirs = Vec::new();
        for (entity, wanted) in actors {
            if self.names.contains_key(&entity) {
                continue;
            }
            let number = numbers.entry(wanted).or_insert(1_usize);
            let mut name = wanted.to_owned();
            while !self.taken.insert(name.clone()) {
                *number += 1;
                name = format!("{wanted} {number}");
            }
            heirs.extend(freed.contains(&name).then_some(entity));
            self.names.insert(entity, name);
        }
        heirs
    }

    pub(crate) fn name(&self, entity: Entity) -> Option<&str> {
        self.names.get(&entity).or_else(|| self.gone.get(&entity)).map(String::as_str)
    }
}
