//! A block's units, as columns of small differences.

use super::container::Outcome;
use super::varint::{Forecast, read_varint, write_varint};
use super::{pack_points, unpack_points};
use crate::data::{CrowdFrame, Frame, UnitSample};
use footwork_sim::crowd::{Member, Route, TaskKind, TaskStatus, UnitState};
use footwork_sim::setting::Choice;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredUnits {
    /// How many units each frame has; they are the first of the roster.
    counts: Vec<usize>,
    /// Each a squad's index and an ordinal.
    roster: Vec<(usize, usize)>,
    /// Frame by frame and unit by unit, zigzag varints of the difference from what was foreseen.
    columns: BTreeMap<String, ByteBuf>,
    /// Each a row, a unit, and the route that it has from then on.
    routes: Vec<(usize, usize, Option<StoredRoute>)>,
}

/// A task, its order, and x, y and z of each point in turn.
type StoredRoute = (usize, usize, ByteBuf);

struct Column {
    name: &'static str,
    get: fn(&UnitSample) -> i64,
    set: fn(&mut UnitSample, i64),
    /// Whether it is foreseen to go on changing as it last did, rather than to stay.
    coasts: bool,
}

impl Column {
    /// One frame of it.
    fn read(
        &self,
        units: &mut [UnitSample],
        bytes: &mut std::slice::Iter<u8>,
        forecast: &mut Forecast,
    ) -> Option<()> {
        for (id, unit) in units.iter_mut().enumerate() {
            let value = forecast.of(id).wrapping_add(read_varint(bytes)?);
            (self.set)(unit, value);
            forecast.learn(id, value);
        }
        Some(())
    }
}

/// With no early exit, so that it is vectorised.
fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().fold(0, |all, byte| all | byte) == 0
}

macro_rules! column {
    ($name:literal, $coasts:literal, $($place:tt)+) => {
        Column { name: $name, get: |unit| unit.$($place)+.into(), set: |unit, value| unit.$($place)+ = value as _, coasts: $coasts }
    };
}

fn key(choices: &[Choice], index: i64) -> &'static str {
    usize::try_from(index).ok().and_then(|index| choices.get(index)).map_or("", |choice| choice.key)
}

const COLUMNS: [Column; 12] = [
    column!("x", true, position[0]),
    column!("y", true, position[1]),
    column!("z", true, position[2]),
    column!("vx", false, velocity[0]),
    column!("vy", false, velocity[1]),
    column!("yaw", false, yaw),
    column!("waypoint", false, waypoint),
    Column {
        name: "state",
        get: |unit| unit.state as i64,
        set: |unit, value| {
            unit.state = UnitState::from_key(key(UnitState::CHOICES, value)).unwrap_or_default()
        },
        coasts: false,
    },
    Column {
        name: "tag",
        get: |unit| unit.tag.map_or(0, |tag| tag as i64 + 1),
        set: |unit, value| {
            unit.tag = TaskKind::from_key(key(TaskKind::CHOICES, value.wrapping_sub(1)))
        },
        coasts: false,
    },
    Column {
        name: "status",
        get: |unit| unit.status.map_or(0, |status| status as i64 + 1),
        set: |unit, value| {
            unit.status = TaskStatus::from_key(key(TaskStatus::CHOICES, value.wrapping_sub(1)))
        },
        coasts: false,
    },
    Column {
        name: "selected",
        get: |unit| unit.selected.into(),
        set: |unit, value| unit.selected = value != 0,
        coasts: false,
    },
    Column {
        name: "loaded",
        get: |unit| unit.loaded.into(),
        set: |unit, value| unit.loaded = value != 0,
        coasts: false,
    },
];

impl StoredUnits {
    /// None for frames that have no units.
    pub(super) fn of(frames: &[Arc<Frame>]) -> Option<Self> {
        let last = frames.last().filter(|frame| !frame.crowd.units.is_empty())?;
        let columns = COLUMNS.iter().map(|column| {
            let (mut bytes, mut forecast) = (Vec::new(), Forecast::new(column.coasts));
            for (id, unit) in frames.iter().flat_map(|frame| frame.crowd.units.iter().enumerate()) {
                let value = (column.get)(unit);
                write_varint(value - forecast.of(id), &mut bytes);
                forecast.learn(id, value);
            }
            (column.name.into(), bytes.into())
        });
        let (mut routes, mut before) = (Vec::new(), &Arc::default());
        for (row, frame) in frames.iter().enumerate() {
            let now = &frame.crowd.routes;
            for (id, route) in now.iter().enumerate().take_while(|_| !Arc::ptr_eq(now, before)) {
                if route.as_ref().map(Arc::as_ptr)
                    != before.get(id).and_then(Option::as_ref).map(Arc::as_ptr)
                {
                    let stored = route
                        .as_deref()
                        .map(|route| (route.task, route.order, pack_points(&route.points)));
                    routes.push((row, id, stored));
                }
            }
            before = now;
        }
        Some(Self {
            counts: frames.iter().map(|frame| frame.crowd.units.len()).collect(),
            roster: last.crowd.roster.iter().map(|member| (member.squad, member.ordinal)).collect(),
            columns: columns.collect(),
            routes,
        })
    }

    pub(super) fn fill(self, frames: &mut [Frame], squads: usize) -> Outcome<()> {
        let samples: usize = self.counts.iter().fold(0, |sum, &count| sum.saturating_add(count));
        let fits = self.counts.len() == frames.len()
            && self.counts.is_sorted()
            && self.roster.iter().all(|&(squad, _)| squad < squads)
            && self.counts.last() == Some(&self.roster.len());
        if !fits || self.columns.get("x").is_none_or(|bytes| bytes.len() < samples) {
            return Err("its units do not match its frames".into());
        }
        let (mut crowd, mut changes) = (CrowdFrame::default(), self.routes.into_iter().peekable());
        let stored = COLUMNS.iter().filter_map(|column| {
            Some((column, self.columns.get(column.name)?.iter(), Forecast::new(column.coasts)))
        });
        let mut stored: Vec<_> = stored.collect();
        for (row, (frame, &count)) in frames.iter_mut().zip(&self.counts).enumerate() {
            if count != crowd.roster.len() {
                crowd.roster = Arc::new(
                    self.roster[..count]
                        .iter()
                        .map(|&(squad, ordinal)| Member { squad, ordinal })
                        .collect(),
                );
                Arc::make_mut(&mut crowd.routes).resize(count, None);
            }
            while let Some((_, id, route)) = changes.next_if(|change| change.0 == row) {
                let slot =
                    Arc::make_mut(&mut crowd.routes).get_mut(id).ok_or("a route is of no unit")?;
                *slot = route.map(|(task, order, points)| {
                    Arc::new(Route { task, order, points: unpack_points(&points) })
                });
            }
            let is_same_cast = crowd.units.len() == count;
            crowd.units.resize(count, UnitSample::default());
            for (column, bytes, forecast) in &mut stored {
                // Most columns change in few frames.
                match bytes.as_slice().split_at_checked(count) {
                    Some((own, rest)) if is_same_cast && !column.coasts && is_zero(own) => {
                        *bytes = rest.iter()
                    }
                    _ => column
                        .read(&mut crowd.units, bytes, forecast)
                        .ok_or("a column of units is cut off")?,
                }
            }
            frame.crowd = crowd.clone();
        }
        Ok(())
    }
}
