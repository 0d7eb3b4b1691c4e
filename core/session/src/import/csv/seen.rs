//! A row as an actor of a trace's frame.

use super::Tracks;
use super::cells::name_in;
use super::columns::Role;
use super::extras::control;
use super::rows::Row;
use super::units::Facing;
use crate::import::record::{FrameActor, Text};
use glam::DVec3;

/// The column of each part of a [`FrameActor`], which is looked up once for all rows.
pub(super) struct Sources<'a> {
    tracks: &'a Tracks<'a>,
    forward: Option<[usize; 3]>,
    quaternion: Option<[usize; 4]>,
    velocity: Option<[usize; 3]>,
    /// Each with the column that says the opposite.
    grounded: [Option<usize>; 2],
    alive: [Option<usize>; 2],
    mode: Option<usize>,
    state: Option<usize>,
    gait: Option<usize>,
    move_name: Option<usize>,
    montage: Option<usize>,
    section: Option<usize>,
    montage_time: Option<usize>,
    steering_target: Option<usize>,
    /// With the centimetres in its unit.
    stop_distance: Option<(usize, f64)>,
}

/// None unless there is one for each axis.
fn each_axis<T: Copy + Default, const N: usize>(of: impl Fn(usize) -> Option<T>) -> Option<[T; N]> {
    let mut all = [T::default(); N];
    for (axis, own) in all.iter_mut().enumerate() {
        *own = of(axis)?;
    }
    Some(all)
}

impl<'a> Sources<'a> {
    pub(super) fn of(tracks: &'a Tracks) -> Self {
        let index = |role| tracks.layout.table.index(role);
        let field = |name| index(Role::Field(name));
        Self {
            tracks,
            forward: each_axis(|axis| index(Role::Forward(axis))),
            quaternion: each_axis(|axis| index(Role::Quaternion(axis))),
            velocity: each_axis(|axis| index(Role::Velocity(axis))),
            grounded: [Role::Grounded, Role::Airborne].map(index),
            alive: [Role::Field("alive"), Role::Dead].map(index),
            mode: field("mode"),
            state: field("state"),
            gait: field("gait"),
            move_name: field("move"),
            montage: field("montage"),
            section: field("section"),
            montage_time: field("montage_time"),
            steering_target: field("steering_target"),
            stop_distance: field("stop_distance").zip(tracks.unit_of("stop_distance")),
        }
    }

    pub(super) fn seen(&self, name: &'a str, row: &Row) -> FrameActor<'a> {
        let Tracks { layout, scales, extras, .. } = self.tracks;
        let number = |index: Option<usize>| row.numbers[index?];
        let flag = |[own, opposite]: [Option<usize>; 2]| {
            number(own).map(|it| it != 0.0).or(number(opposite).map(|it| it == 0.0))
        };
        let vector = |columns: [usize; 3]| each_axis::<_, 3>(|axis| row.numbers[columns[axis]]);
        let cell = |index: usize| match layout.is_dump {
            true => Text(name_in(&row.cells[index]).into_owned().into()),
            false => Text(row.cells[index].to_string().into()),
        };
        let word = |index: Option<usize>| index.map(cell).filter(|text| !text.is_empty());
        let (yaw, side) = match scales.facing.and_then(|(at, how)| Some((row.numbers[at]?, how))) {
            Some((yaw, Facing::Yaw(degrees))) => (Some(yaw * degrees), None),
            Some((sign, Facing::Sign)) => {
                (None, Some([if sign > 0.0 { 1.0 } else { -1.0 }, 0.0, 0.0]))
            }
            None => (None, None),
        };
        let on_ground = flag(self.grounded);
        let velocity = self.velocity.and_then(vector);
        let mut seen = FrameActor {
            lock: extras.lock.map(cell),
            name: name.into(),
            position: (row.position * scales.lengths).into(),
            yaw,
            forward: side.or_else(|| vector(self.forward?)),
            rotation: self
                .quaternion
                .and_then(|all| all.iter().map(|&at| row.numbers[at]).collect()),
            velocity: velocity.map(|it| (DVec3::from(it) * scales.speed).into()),
            mode: word(self.mode).or((on_ground == Some(false)).then(|| Text("Falling".into()))),
            on_ground,
            state: word(self.state),
            gait: word(self.gait),
            move_name: word(self.move_name),
            montage: word(self.montage),
            section: word(self.section),
            montage_time: number(self.montage_time),
            steering_target: self.steering_target.map(|index| Some(cell(index))),
            stop_distance: self.stop_distance.and_then(|(at, unit)| Some(row.numbers[at]? * unit)),
            alive: flag(self.alive),
            ..FrameActor::default()
        };
        for &(field, index) in &extras.controls {
            seen.controls.extend(control(row, field, index).map(|cell| (field, cell)));
        }
        for (name, columns) in &extras.joints {
            let at = vector(*columns).map(|at| (DVec3::from(at) * scales.lengths).into());
            seen.joints.extend(at.map(|at| (Text(name.into()), at)));
        }
        for (name, index) in &extras.values {
            seen.values.insert(Text(name.into()), row.numbers[*index]);
        }
        seen
    }
}
