//! The values that Footwork may change in the running game.

use crate::FootworkPlugin;
use crate::queue::Queue;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::panic::Location;
use std::sync::Arc;

/// Applies a dotted key's value, which is in Footwork's units. False refuses it.
pub type OnSet = fn(&mut World, &str, &Value) -> bool;

type Field = dyn Fn(&mut World) -> Option<Mut<'_, f32>> + Send + Sync;

/// A number in a resource, which Footwork knows as `game.NAME`, in the game's own units.
#[derive(Clone)]
pub struct Tunable {
    name: String,
    range: RangeInclusive<f32>,
    source: String,
    field: Arc<Field>,
}

impl Tunable {
    /// A value outside `range` is refused.
    #[track_caller]
    pub fn new<R: Resource<Mutability = Mutable>>(
        name: impl Into<String>,
        range: RangeInclusive<f32>,
        field: fn(&mut R) -> &mut f32,
    ) -> Self {
        let caller = Location::caller();
        Self {
            name: name.into(),
            range,
            source: format!("{}:{}", caller.file(), caller.line()),
            field: Arc::new(move |world| Some(world.get_resource_mut::<R>()?.map_unchanged(field))),
        }
    }

    fn set(&self, world: &mut World, value: &Value) -> Option<()> {
        let value = value.as_f64()? as f32;
        let mut field = (self.field)(world)?;
        (value.is_finite() && self.range.contains(&value)).then(|| *field = value)
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "tunables")]
struct Line<'a> {
    values: BTreeMap<&'a str, Entry<'a>>,
}

/// A struct, because `json!` would widen 0.1 to 0.10000000149.
#[derive(Serialize)]
struct Entry<'a> {
    value: f32,
    min: f32,
    max: f32,
    source: &'a str,
}

pub(crate) struct Tuner {
    queue: Queue,
    on_set: OnSet,
    /// Each with the value that `connection` has been sent.
    tunables: Vec<(Tunable, Option<f32>)>,
    connection: u64,
    /// What `on_set` took. A later listener has to learn that the game runs on these.
    taken: Map<String, Value>,
}

impl Tuner {
    pub(crate) fn new(plugin: &FootworkPlugin, queue: Queue) -> Self {
        let tunables = plugin.tunables.iter().map(|tunable| (tunable.clone(), None)).collect();
        Self { queue, on_set: plugin.on_set, tunables, connection: 0, taken: Map::new() }
    }

    pub(crate) fn run(&mut self, world: &mut World) {
        let Some(connection) = self.queue.connection() else { return };
        if std::mem::replace(&mut self.connection, connection) != connection {
            self.tunables.iter_mut().for_each(|(_, sent)| *sent = None);
            for (key, value) in &self.taken {
                self.queue.push(&json!({ "type": "settings", "values": { key: value } }));
            }
        }
        for set in self.queue.take_sets() {
            let refused = set.values.iter().filter(|(key, value)| !self.set(world, key, value));
            let refused: Vec<_> = refused.map(|(key, _)| key).collect();
            self.queue.push(&json!({ "type": "applied", "id": set.id, "refused": refused }));
        }
        for (Tunable { name, range, source, field }, sent) in &mut self.tunables {
            let value = field(world).map(|value| *value);
            let Some(value) = value.filter(|it| it.is_finite() && Some(*it) != *sent) else {
                continue;
            };
            let entry = Entry { value, min: *range.start(), max: *range.end(), source };
            if self.queue.push(&Line { values: [(name.as_str(), entry)].into() }) {
                *sent = Some(value);
            }
        }
    }

    fn set(&mut self, world: &mut World, key: &str, value: &Value) -> bool {
        let name = key.strip_prefix("game.");
        if let Some((tunable, _)) = self.tunables.iter().find(|(it, _)| name == Some(&it.name)) {
            return tunable.set(world, value).is_some();
        }
        let is_taken = (self.on_set)(world, key, value);
        if is_taken {
            self.taken.insert(key.into(), value.clone());
        }
        is_taken
    }
}
