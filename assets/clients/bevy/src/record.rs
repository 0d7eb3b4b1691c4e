//! Turns the end of each frame into lines.

use crate::cast::Cast;
use crate::queue::Queue;
use crate::writer::Writer;
use crate::{Action, Actor, ActorEvent};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::components::GlobalTransform;
use serde::Serialize;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The server's clock in seconds. A client of a network game updates it in every frame.
#[derive(Resource, Clone, Copy, Debug)]
pub struct ServerTime(pub f64);

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Line<'a> {
    Actor {
        name: &'a str,
        #[serde(flatten)]
        traits: Traits,
    },
    Frame {
        time: f64,
        #[serde(skip_serializing_if = "Option::is_none")]
        server_time: Option<f64>,
        actors: Vec<Sample<'a>>,
    },
}

/// What is sent only when it changes.
#[derive(Clone, Copy, PartialEq, Serialize)]
struct Traits {
    radius: Option<f32>,
    half_height: Option<f32>,
    team: Option<i32>,
    alive: bool,
}

/// A number that is not finite is written as null, which Footwork reports in a position.
#[derive(Serialize)]
struct Sample<'a> {
    name: &'a str,
    position: [f32; 3],
    forward: [f32; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    velocity: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    on_ground: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    montage: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    montage_time: Option<f32>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    joints: BTreeMap<&'a str, [f32; 3]>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    values: &'a BTreeMap<Cow<'static, str>, f32>,
}

type Joints<'w, 's> = Query<'w, 's, (&'static Name, &'static GlobalTransform)>;

impl<'a> Sample<'a> {
    fn new(name: &'a str, actor: &'a Actor, at: &GlobalTransform, joints: &'a Joints) -> Self {
        let joints = joints.iter_many(&actor.joints);
        Self {
            name,
            position: (at.translation() - Vec3::Y * actor.origin_height).into(),
            forward: at.affine().transform_vector3(actor.forward).normalize_or_zero().into(),
            velocity: actor.velocity.map(Vec3::into),
            on_ground: actor.on_ground,
            state: actor.state.as_deref(),
            montage: actor.montage.as_deref(),
            montage_time: actor.montage_time,
            joints: joints.map(|(name, at)| (name.as_str(), at.translation().into())).collect(),
            values: &actor.values,
        }
    }
}

#[derive(Default)]
pub(crate) struct Recorded {
    cast: Cast,
    /// Of the last frame, in seconds.
    time: Option<f64>,
    /// The connection that has been sent `traits`.
    connection: u64,
    traits: EntityHashMap<Traits>,
    has_warned: bool,
}

impl Recorded {
    fn send_traits(&mut self, queue: &Queue, entity: Entity, actor: &Actor) {
        let &Actor { radius, half_height, team, alive, .. } = actor;
        let traits = Traits { radius, half_height, team, alive };
        if self.traits.get(&entity) != Some(&traits)
            && let Some(name) = self.cast.name(entity)
            && queue.push(&Line::Actor { name, traits })
        {
            self.traits.insert(entity, traits);
        }
    }

    fn send_event(&mut self, queue: &Queue, event: &ActorEvent, time: f64) {
        if let Some(line) = event.line(&self.cast, time) {
            queue.push(&line);
        } else if !std::mem::replace(&mut self.has_warned, true) {
            log::warn!("Footwork leaves out events of entities with no Actor, such as {event:?}");
        }
    }
}

pub(crate) fn record(
    mut recorded: Local<Recorded>,
    writer: Res<Writer>,
    time: If<Res<Time>>,
    server_time: Option<Res<ServerTime>>,
    actors: Query<(Entity, &Actor, &GlobalTransform, Option<&Name>)>,
    joints: Joints,
    mut events: MessageReader<ActorEvent>,
) {
    let (queue, time) = (&writer.queue, time.elapsed_secs_f64());
    let before = recorded.time.replace(time);
    // Paused. Bevy keeps the messages until its clock goes on.
    if before == Some(time) {
        return;
    }
    let Some(connection) = queue.connection() else {
        events.clear();
        return;
    };
    let is_same = std::mem::replace(&mut recorded.connection, connection) == connection;
    recorded.traits.retain(|entity, _| is_same && actors.contains(*entity));

    let wanted = actors.iter().map(|(entity, .., name)| {
        (entity, name.map(Name::as_str).filter(|name| !name.is_empty()).unwrap_or("actor"))
    });
    let heirs = recorded.cast.update(wanted, |entity| actors.contains(entity));
    for (entity, actor, ..) in &actors {
        recorded.send_traits(queue, entity, actor);
    }
    let respawns = heirs.into_iter().map(|heir| ActorEvent(heir, Action::Respawn));
    let mut have_acted = EntityHashSet::new();
    for event in respawns.chain(events.read().cloned()) {
        // An attack starts from where the actor stood before this step. In a combo it must not
        // overtake the hit and the end of the attack before it.
        let is_first = have_acted.insert(event.0);
        let is_early = is_first && matches!(event.1, Action::Attack { .. });
        recorded.send_event(queue, &event, before.filter(|_| is_early).unwrap_or(time));
    }
    queue.push_frame(|| {
        let samples = actors.iter().filter_map(|(entity, actor, at, _)| {
            Some(Sample::new(recorded.cast.name(entity)?, actor, at, &joints))
        });
        Line::Frame { time, server_time: server_time.map(|it| it.0), actors: samples.collect() }
    });
}
