//! The actors of a trace, and each one's sample in a frame.

use super::names::Names;
use super::namesakes::{self, Candidate};
use super::setup::Setup;
use crate::data::{FIELDS, Frame, Given, Sample, Samples, TraceInfo};
use crate::document::Place;
use crate::error::{Error, Result};
use crate::import::axes::{Axes, Origin, is_position};
use crate::import::record::{ActorRecord, FrameActor, HeaderRecord, Text};
use crate::import::step_stats::{LastSeen, StepStats};
use crate::import::text::has_word;
use crate::limits::{COLUMNS, JOINTS, NAMES};
use foldhash::fast::RandomState;
use footwork_sim::body::Gait;
use footwork_sim::math::yaw_of;
use footwork_sim::{ActorId, Name};
use glam::DVec3;
use serde_json::{Value as Json, json};
use std::collections::{BTreeSet, HashMap};

/// With no facing given, a body faces its movement once that is faster than this, in cm/s.
const FACES_MOVEMENT_FROM: f64 = 20.0;

/// A mode with one of these words is off the ground.
const IN_AIR: [&str; 14] = [
    "fall",
    "falling",
    "freefall",
    "air",
    "inair",
    "midair",
    "airborne",
    "aerial",
    "fly",
    "flying",
    "flight",
    "jump",
    "jumping",
    "doublejump",
];
/// A game is 2D if all are in one plane, and have gone this many centimetres along it and up.
const SIDE_ON: [f64; 2] = [100.0, 50.0];

#[derive(Default)]
pub(super) struct Cast {
    ids: HashMap<Name, ActorId, RandomState>,
    members: Vec<Member>,
    /// By the id of the first that had the name.
    namesakes: HashMap<ActorId, Namesakes>,
    pub step_stats: StepStats,
    /// The least and the greatest coordinates so far.
    extent: Option<[DVec3; 2]>,
    /// Whether each mode is off the ground.
    modes: HashMap<String, bool, RandomState>,
    names: Names,
    /// What [`given`] said of the last sample, and the trace's info therefore has.
    noted: [bool; PARTS.len()],
    /// The file has no coordinate for depth.
    pub is_2d: bool,
}

/// What holds for an actor until a line changes it.
#[derive(Clone, Default)]
struct Member {
    dead: bool,
    lock: Option<ActorId>,
    /// With its yaw then.
    last: Option<(LastSeen, f64)>,
    velocity: DVec3,
    /// Whether its latest position was no number.
    is_lost: bool,
}

/// The actors that have had one name.
#[derive(Default)]
struct Namesakes {
    count: usize,
    /// Those that have been seen lately.
    recent: Vec<ActorId>,
}

/// One that is gone for longer than this many seconds does not come back.
const NAMESAKE_MEMORY: f64 = 0.5;
/// In cm/s. A faster step was a jump, and is not expected again.
const FASTEST_NAMESAKE: f64 = 3000.0;

impl Cast {
    pub(super) fn find(&self, name: &str) -> Option<ActorId> {
        self.ids.get(name).copied()
    }

    /// An actor joins the cast when it is first named.
    pub(super) fn id(&mut self, name: &str, setup: &mut Setup) -> Result<ActorId> {
        if let Some(id) = self.find(name) {
            return Ok(id);
        }
        // Another machine may have named it first.
        let id = setup.actor_id(name).unwrap_or(setup.settings.actors.len());
        if id == setup.settings.actors.len() {
            NAMES
                .check(id + 1)
                .map_err(|cause| Error::new(format!("the actor `{name}`"), cause))?;
            setup.describe(id, name, &json!({}), &Place::named("the trace"))?;
        }
        self.ids.insert(name.into(), id);
        self.members.resize(self.members.len().max(id + 1), Member::default());
        Ok(id)
    }

    /// Returns whether it changed a setting of an actor that has been seen.
    pub(super) fn describe(
        &mut self,
        record: &ActorRecord,
        keys: &Json,
        setup: &mut Setup,
        place: &Place,
    ) -> Result<bool> {
        let id = self.id(&record.name, setup)?;
        let mut changed = setup.describe(id, &record.name, keys, place)?;
        for namesake in self.bearers(id).into_iter().filter(|&namesake| namesake != id) {
            let name = setup.settings.actors[namesake].name.clone();
            changed |= setup.describe(namesake, &name, keys, place)?;
        }
        if let Some(lock) = &record.lock {
            self.members[id].lock = self.named(lock.as_deref(), setup)?;
        }
        self.members[id].dead = record.alive.map_or(self.members[id].dead, |alive| !alive);
        Ok(changed && self.members[id].last.is_some())
    }

    /// The actors that now have the name that `id` had first.
    pub(super) fn bearers(&self, id: ActorId) -> Vec<ActorId> {
        self.namesakes.get(&id).map_or_else(|| vec![id], |namesakes| namesakes.recent.clone())
    }

    pub(super) fn has_namesakes(&self) -> bool {
        !self.namesakes.is_empty()
    }

    pub(super) fn is_shared(&self, id: ActorId) -> bool {
        self.namesakes.contains_key(&id)
    }

    /// The id for each of `positions`, which all came under the name that `first` had first.
    pub(super) fn tell_apart(
        &mut self,
        first: ActorId,
        positions: &[DVec3],
        (time, samples): (f64, &Samples),
        setup: &mut Setup,
        info: &mut TraceInfo,
    ) -> Result<Vec<ActorId>> {
        let mut own =
            self.namesakes.remove(&first).unwrap_or(Namesakes { count: 1, recent: vec![first] });
        let seen = |id: ActorId| self.members[id].last.map(|(last, _)| last);
        let times = own.recent.iter().filter_map(|&id| Some(seen(id)?.time));
        let latest = times.filter(|&then| then < time).fold(f64::MIN, f64::max);
        own.recent.retain(|&id| seen(id).is_none_or(|last| last.time >= latest - NAMESAKE_MEMORY));
        // A game that sends a line for each actor has already placed some in this frame.
        let is_free = |id: &ActorId| {
            samples[*id].absent
                || positions.len() > 1
                || seen(*id).is_some_and(|last| last.position == positions[0])
        };
        let free: Vec<_> = own.recent.iter().copied().filter(is_free).collect();
        let candidates = free.iter().map(|&id| match seen(id) {
            Some(last) => Candidate {
                expected: last.position + self.members[id].velocity * (time - last.time),
                was_just_seen: last.time >= latest || self.members[id].is_lost,
            },
            None => Candidate { expected: positions[0], was_just_seen: true },
        });
        let mut ids = Vec::new();
        for paired in namesakes::pair(&candidates.collect::<Vec<_>>(), positions) {
            ids.push(match paired {
                Some(at) => free[at],
                None => self.add_namesake(first, &mut own, setup, info)?,
            });
        }
        self.namesakes.insert(first, own);
        Ok(ids)
    }

    fn add_namesake(
        &mut self,
        first: ActorId,
        own: &mut Namesakes,
        setup: &mut Setup,
        info: &mut TraceInfo,
    ) -> Result<ActorId> {
        let shared = setup.settings.actors[first].name.clone();
        let name = loop {
            own.count += 1;
            let name = namesakes::numbered(&shared, own.count);
            if self.find(&name).is_none() {
                break name;
            }
        };
        let id = self.id(&name, setup)?;
        setup.describe_like(id, first)?;
        if info.sized.contains(first) {
            info.sized.insert(id);
        }
        own.recent.push(id);
        Ok(id)
    }

    /// Notes that the actor's position is no number. Returns whether it was one until now.
    pub(super) fn lose(&mut self, id: ActorId) -> bool {
        !std::mem::replace(&mut self.members[id].is_lost, true)
    }

    /// An empty name is nobody.
    pub(super) fn named(
        &mut self,
        name: Option<&str>,
        setup: &mut Setup,
    ) -> Result<Option<ActorId>> {
        name.filter(|name| !name.is_empty()).map(|name| self.id(name, setup)).transpose()
    }

    /// Goes on from a recorded frame.
    pub(super) fn take_up(&mut self, frame: &Frame, setup: &mut Setup) -> Result<()> {
        for (id, sample) in frame.actors.present() {
            let name = String::from(setup.settings.actor_name(id));
            let id = self.id(&name, setup)?;
            self.members[id] = Member {
                dead: !sample.alive,
                lock: sample.lock,
                last: Some((self.step_stats.note(None, frame.time, sample.position), sample.yaw)),
                velocity: sample.velocity,
                is_lost: false,
            };
            let shared = namesakes::shared_name(&name);
            if let Some(first) = setup.actor_id(shared).filter(|_| shared != name) {
                let recent = Vec::from_iter((!frame.actors[first].absent).then_some(first));
                let own = self.namesakes.entry(first).or_insert(Namesakes { count: 1, recent });
                own.recent.push(id);
            }
        }
        Ok(())
    }

    /// Forgets where everyone was, so that a jump of the clock makes no velocity.
    pub(super) fn lose_track(&mut self) {
        self.members.iter_mut().for_each(|member| member.last = None);
    }

    /// Fills in a default `sample`, which is too large to be moved about.
    pub(super) fn sample(
        &mut self,
        (id, sample): (ActorId, &mut Sample),
        seen: &FrameActor,
        time: f64,
        header: &HeaderRecord,
        setup: &mut Setup,
        info: &mut TraceInfo,
    ) -> Result<()> {
        let axes = header.axes;
        self.note_given(id, seen, info);
        let position = feet(seen, id, header, setup);
        let (facing, pitch) = seen.facing(axes).filter(|(yaw, _)| yaw.is_finite()).unzip();
        let steering_target = seen.steering_target.as_ref().and_then(Option::as_deref);
        sample.steering_target = self.named(steering_target, setup)?;
        let lock = self.named(seen.lock.as_deref(), setup)?;
        let member = &mut self.members[id];
        let moved = member
            .last
            .filter(|(last, _)| time > last.time)
            .map(|(last, _)| (position - last.position) / (time - last.time));
        let velocity = seen
            .velocity
            .map(|velocity| axes.point(velocity))
            .filter(|&it| is_position(it))
            .or(moved)
            .unwrap_or_default();
        (member.velocity, member.is_lost) = (velocity.clamp_length_max(FASTEST_NAMESAKE), false);
        let yaw = facing
            .or_else(|| {
                yaw_of(velocity.truncate())
                    .filter(|_| velocity.truncate().length() > FACES_MOVEMENT_FROM)
            })
            .unwrap_or(member.last.map_or(0.0, |(.., yaw)| yaw));
        let last = member.last.map(|(last, _)| last);
        member.last = Some((self.step_stats.note(last, time, position), yaw));
        let [least, most] = self.extent.unwrap_or([position; 2]);
        let [least, most] = *self.extent.insert([least.min(position), most.max(position)]);
        info.depth_axis = if self.is_2d { Some(1) } else { depth_axis(most - least) };

        (sample.position, sample.velocity) = (position, velocity);
        (sample.yaw, sample.aim, sample.pitch) = (yaw, yaw, pitch.flatten());
        sample.alive = seen.alive.unwrap_or(!member.dead);
        sample.lock = lock.or(member.lock);
        sample.stop_distance =
            seen.stop_distance.filter(|&stop| stop >= 0.0).map(|stop| stop * axes.cm_per_unit);
        self.add_animation(seen, sample);
        self.add_columns(seen, axes, sample, info)
            .map_err(|cause| Error::new(format!("the actor `{}`", seen.name), cause))?;
        for (field, cell) in &seen.controls {
            (FIELDS[*field].fill)(std::slice::from_mut(sample), cell);
        }
        Ok(())
    }

    fn add_animation(&mut self, seen: &FrameActor, sample: &mut Sample) {
        let in_air = |mode: &str| match self.modes.get(mode) {
            Some(&known) => known,
            None => *self.modes.entry(mode.into()).or_insert(has_word(mode, &IN_AIR)),
        };
        sample.grounded =
            seen.on_ground.unwrap_or_else(|| !seen.mode.as_deref().is_some_and(in_air));
        let gait = seen.gait.as_ref().and_then(|gait| Gait::from_key(&gait.to_lowercase()));
        (sample.gait, sample.montage_time) = (gait.unwrap_or_default(), seen.montage_time);
        let mut name = |text: &Option<Text>| {
            let text = text.as_deref().filter(|&text| !text.is_empty() && text != "None");
            text.map(|text| self.names.of(text))
        };
        sample.move_name = name(&seen.move_name);
        sample.mode = name(&seen.mode);
        sample.state = name(&seen.state);
        sample.montage = name(&seen.montage);
        sample.section = name(&seen.section);
    }

    /// The game's own values and joints. Each name is a column of every block that has it.
    fn add_columns(
        &mut self,
        seen: &FrameActor,
        axes: Axes,
        sample: &mut Sample,
        info: &mut TraceInfo,
    ) -> std::result::Result<(), String> {
        let mut listed = |name: &str, known: &mut BTreeSet<String>| {
            if !known.contains(name) {
                known.insert(name.into());
            }
            self.names.of(name)
        };
        if !seen.values.is_empty() || seen.planted.is_some() {
            let planted = planted(seen.planted.as_deref());
            let values = seen.values.iter().filter_map(|(name, value)| Some((&**name, (*value)?)));
            let values = values.chain(planted.iter().map(|(name, value)| (&**name, *value)));
            sample.values.reserve_exact(seen.values.len() + planted.len());
            sample.values.extend(values.map(|(name, it)| (listed(name, &mut info.values), it)));
            sample.values.sort_by(|a, b| a.0.cmp(&b.0));
        }
        if !seen.joints.is_empty() {
            let joints = seen.joints.iter();
            let joints = joints.map(|(name, &at)| (listed(name, &mut info.joints), axes.point(at)));
            sample.joints = joints.collect();
            sample.joints.retain(|(_, at)| is_position(*at));
        }
        JOINTS.check(info.joints.len()).and(COLUMNS.check(info.values.len()))
    }

    fn note_given(&mut self, id: ActorId, seen: &FrameActor, info: &mut TraceInfo) {
        let given @ [faces, ..] = given(seen);
        if !faces {
            info.unfaced.insert(id);
        }
        if std::mem::replace(&mut self.noted, given) != given {
            info.given.extend(PARTS.into_iter().zip(given).filter(|it| it.1).map(|it| it.0));
        }
    }
}

pub(super) fn feet(seen: &FrameActor, id: ActorId, header: &HeaderRecord, setup: &Setup) -> DVec3 {
    let below = match header.origin {
        Origin::Center => setup.settings.actors[id].settings.half_height,
        Origin::Feet => 0.0,
    };
    let mut position = header.axes.point(seen.position);
    position.z -= below;
    position
}

fn depth_axis(extent: DVec3) -> Option<usize> {
    let is_depth = |&axis: &usize| extent[axis] < 0.01 && extent[1 - axis] > SIDE_ON[0];
    (0..2).find(is_depth).filter(|_| extent.z > SIDE_ON[1])
}

/// The settings in an `actor` line.
pub(super) fn keys(record: &ActorRecord, header: &HeaderRecord) -> Json {
    // To a millionth of a centimetre, so that 0.34 m is 34 cm.
    let length = |length: Option<f64>| {
        length.map(|length| (length * header.axes.cm_per_unit * 1e6).round() / 1e6)
    };
    let weapon = record
        .weapon
        .as_ref()
        .map(|weapon| weapon.as_deref().filter(|name| !name.is_empty()).unwrap_or("none"));
    let mut keys = json!({
        "radius": length(record.radius),
        "half_height": length(record.half_height),
        "team": record.team,
        "style": record.style.as_ref().filter(|name| !name.is_empty()),
        "weapon": weapon,
        "targetable": record.targetable,
    });
    if let Json::Object(keys) = &mut keys {
        keys.retain(|_, value| !value.is_null());
    }
    keys
}

/// Why an actor of a frame cannot be used, if it cannot.
pub(super) fn flaw(seen: &FrameActor) -> Option<String> {
    let cause = if seen.name.is_empty() {
        "has an empty name"
    } else if seen.rotation.as_ref().is_some_and(|rotation| !matches!(rotation.len(), 3 | 4)) {
        "has a `rotation` that is neither a quaternion [x, y, z, w] nor three angles"
    } else {
        return None;
    };
    Some(format!("the actor `{}` {cause}", seen.name))
}

/// As values named `planted.JOINT`, which are 1 while it is.
fn planted(json: Option<&Json>) -> Vec<(String, f64)> {
    let flag = |name: &str, on: bool| (format!("planted.{name}"), f64::from(on));
    match json {
        Some(Json::Array(items)) => {
            let each = items.iter().enumerate();
            each.map(|(index, item)| {
                item.as_str()
                    .map_or_else(|| flag(&index.to_string(), item == true), |name| flag(name, true))
            })
            .collect()
        }
        Some(Json::Object(flags)) => {
            flags.iter().map(|(name, on)| flag(name, on == true)).collect()
        }
        _ => Vec::new(),
    }
}

const PARTS: [Given; 8] = [
    Given::Facing,
    Given::Velocity,
    Given::Mode,
    Given::MontageTime,
    Given::SteeringTarget,
    Given::StopDistance,
    Given::Joints,
    Given::Values,
];

/// Whether it has each of [`PARTS`].
fn given(seen: &FrameActor) -> [bool; PARTS.len()] {
    [
        seen.yaw.is_some() || seen.forward.is_some() || seen.rotation.is_some(),
        seen.velocity.is_some(),
        seen.mode.is_some() || seen.on_ground.is_some(),
        seen.montage_time.is_some(),
        seen.steering_target.is_some(),
        seen.stop_distance.is_some(),
        !seen.joints.is_empty(),
        !seen.values.is_empty(),
    ]
}
