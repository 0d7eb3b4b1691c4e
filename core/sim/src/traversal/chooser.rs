//! The chooser: a table that turns a measured obstacle into a montage, a start time and a rate.

use super::{ActionType, Check, CheckInputs, Measured, Pawn, WarpTarget};
use crate::body::Gait;
use crate::checksum::encode_fields;
use crate::id::Name;
use crate::montage::{Montage, TIME};
use crate::setting::{Range, choice, settings};
use serde::{Deserialize, Serialize};

/// Start times are tried this many seconds apart.
const START_STEP: f64 = 1.0 / 120.0;
const MAX_STARTS: f64 = 1000.0;

choice! {
    pub enum Mode {
        Ground = "ground", "on the ground";
        Air = "air", "in the air";
    }
}

choice! {
    pub enum Foot {
        Left = "left", "left";
        Right = "right", "right";
    }
}

choice! {
    /// An input that a row tests.
    pub enum Column {
        Action = "action", "action";
        BackLedge = "back_ledge", "back ledge";
        BackFloor = "back_floor", "back floor";
        Height = "height", "height";
        Depth = "depth", "depth";
        Drop = "drop", "drop";
        Distance = "distance", "distance";
        Mode = "mode", "movement mode";
        Gait = "gait", "gait";
        Speed = "speed", "speed";
        Foot = "foot", "planted foot";
    }
}

const LENGTH: Range = Range::up_to(400.0, "cm");
const SPEED: Range = Range::up_to(800.0, "cm/s");

settings! {
    /// One row of a chooser. A column that is unset takes anything; a range holds its minimum but
    /// not its maximum.
    pub struct Row {
        /// The montage that the row plays.
        montage: Name = Name::from("") => "Montage", Plugin;
        /// The action that it is for.
        action: Option<ActionType> = None => "Action", Plugin;
        /// Whether there must be a back ledge, or must be none.
        back_ledge: Option<bool> = None => "Back Ledge", Plugin;
        /// Whether there must be a floor behind, or must be none.
        back_floor: Option<bool> = None => "Back Floor", Plugin;
        /// The lowest ledge that it takes.
        min_height: Option<f64> = None => "Min Height", Plugin, LENGTH;
        /// It takes ledges below this.
        max_height: Option<f64> = None => "Max Height", Plugin, LENGTH;
        /// The thinnest obstacle that it takes.
        min_depth: Option<f64> = None => "Min Depth", Plugin, LENGTH;
        /// It takes obstacles thinner than this.
        max_depth: Option<f64> = None => "Max Depth", Plugin, LENGTH;
        /// The least drop from the back ledge to the floor behind. A row that tests the drop decides the action.
        min_drop: Option<f64> = None => "Min Drop", Unreal, LENGTH;
        /// It takes drops below this.
        max_drop: Option<f64> = None => "Max Drop", Unreal, LENGTH;
        /// The nearest ledge that it takes, in a straight line from the feet.
        min_distance: Option<f64> = None => "Min Distance", Plugin, LENGTH;
        /// It takes ledges nearer than this.
        max_distance: Option<f64> = None => "Max Distance", Plugin, LENGTH;
        /// The movement mode that it is for.
        mode: Option<Mode> = None => "Mode", Plugin;
        /// The gait that it is for.
        gait: Option<Gait> = None => "Gait", Plugin;
        /// The lowest flat speed that it takes.
        min_speed: Option<f64> = None => "Min Speed", Plugin, SPEED;
        /// It takes speeds below this.
        max_speed: Option<f64> = None => "Max Speed", Plugin, SPEED;
        /// The foot that must be planted, by the pose history.
        foot: Option<Foot> = None => "Foot", Plugin;
        /// Where in the step cycle the montage's first pose is: 0 as the left foot lands, 0.5 the right.
        phase: f64 = 0.0 => "Phase", Footwork, Range::of("", 0.0, 1.0);
        /// The latest start time; unset, the moment at which the root leaves the ground.
        latest_start: Option<f64> = None => "Latest Start", Footwork, TIME;
        /// How fast the montage plays.
        play_rate: f64 = 1.0 => "Play Rate", Plugin, Range::of("", 0.05, 20.0).usually(0.5, 2.0);
    }
}

/// What the chooser returns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pick {
    pub montage: Name,
    pub start_time: f64,
    pub play_rate: f64,
}

encode_fields!(Pick { montage, start_time, play_rate });

impl CheckInputs {
    pub fn mode(&self) -> Mode {
        if self.grounded { Mode::Ground } else { Mode::Air }
    }

    pub fn foot(&self) -> Foot {
        if self.phase < 0.5 { Foot::Left } else { Foot::Right }
    }
}

impl Column {
    /// The columns that hold a range, whose keys are `min_` and `max_` before their own.
    pub const RANGES: [Self; 5] =
        [Self::Height, Self::Depth, Self::Drop, Self::Distance, Self::Speed];

    /// What a range column tests.
    pub fn measure(self, inputs: &CheckInputs, obstacle: &Measured) -> Option<f64> {
        match self {
            Self::Height => Some(obstacle.height),
            Self::Depth => Some(obstacle.depth),
            Self::Drop => Some(obstacle.back_drop().unwrap_or(0.0)),
            Self::Distance => Some(obstacle.distance),
            Self::Speed => Some(inputs.velocity.length()),
            _ => None,
        }
    }
}

impl Row {
    /// The minimum and maximum of a range column.
    pub fn range(&self, column: Column) -> [Option<f64>; 2] {
        match column {
            Column::Height => [self.min_height, self.max_height],
            Column::Depth => [self.min_depth, self.max_depth],
            Column::Drop => [self.min_drop, self.max_drop],
            Column::Distance => [self.min_distance, self.max_distance],
            Column::Speed => [self.min_speed, self.max_speed],
            _ => [None; 2],
        }
    }

    /// The action that it gives to whatever it takes, as a row of the sample project does.
    fn own_action(&self) -> Option<ActionType> {
        self.action.filter(|_| self.min_drop.or(self.max_drop).is_some())
    }

    /// The columns that rule it out, in order.
    pub fn objections(
        &self,
        action: Option<ActionType>,
        inputs: &CheckInputs,
        obstacle: &Measured,
    ) -> impl Iterator<Item = Column> + use<> {
        fn takes<T: PartialEq>(wanted: Option<T>, found: T) -> bool {
            wanted.is_none_or(|wanted| wanted == found)
        }
        let within = |column: Column| {
            // Rounding must not put a speed of exactly 250 in the band below.
            let ([min, max], value) =
                (self.range(column), column.measure(inputs, obstacle).unwrap_or(0.0) + 1e-6);
            (column, min.is_none_or(|min| value >= min) && max.is_none_or(|max| value < max))
        };
        let columns = [
            (
                Column::Action,
                self.own_action().is_some() || action.is_some_and(|it| takes(self.action, it)),
            ),
            (Column::BackLedge, takes(self.back_ledge, obstacle.back.is_some())),
            (
                Column::BackFloor,
                takes(
                    self.back_floor.or(self.own_action().map(|_| true)),
                    obstacle.back_floor.is_some(),
                ),
            ),
            within(Column::Height),
            within(Column::Depth),
            within(Column::Drop),
            within(Column::Distance),
            (Column::Mode, takes(self.mode, inputs.mode())),
            (Column::Gait, takes(self.gait, inputs.gait)),
            within(Column::Speed),
            (Column::Foot, takes(self.foot, inputs.foot())),
        ];
        columns.into_iter().filter(|(_, passes)| !passes).map(|(column, _)| column)
    }
}

impl Pawn<'_> {
    pub(super) fn choose(&self, check: &mut Check, obstacle: &Measured) -> Option<Pick> {
        let (action, inputs) = (check.action, check.inputs);
        let row = self.traversal.chooser(self.declared).iter().find(|row| {
            let objection = row.objections(action, &inputs, obstacle).next();
            check.rows.push(objection);
            objection.is_none()
        })?;
        let montage = self.montages.get(&row.montage)?;
        check.action = row.own_action().or(action);
        let start_time = self.start_time(row, montage, obstacle.distance, inputs.phase);
        Some(Pick { montage: row.montage.clone(), start_time, play_rate: row.play_rate })
    }

    /// Where the clip's distance to its ledge and its pose best match the body's.
    fn start_time(&self, row: &Row, montage: &Montage, distance: f64, phase: f64) -> f64 {
        let (settings, root) = (self.settings(), &montage.root_motion);
        let warps = montage.windows.iter().filter(|window| window.warp().is_some());
        let first = warps.min_by(|a, b| a.span.end.total_cmp(&b.span.end));
        let window = montage.last_warp_to(WarpTarget::FrontLedge.key()).or(first);
        let at_ledge = window.map_or(montage.settings.length, |window| window.span.end);
        let ledge = window.map_or(root.at(at_ledge).offset, |window| montage.warp_point_of(window));
        let latest =
            row.latest_start.or(root.take_off()).unwrap_or(0.0).min(at_ledge - START_STEP).max(0.0);
        let steps = (latest / START_STEP).ceil().clamp(1.0, MAX_STARTS);
        let cost = |time: f64| {
            let offset = root.at(time).offset;
            let apart = ledge.distance(offset) - distance;
            let cycles = row.phase + offset.truncate().length() / settings.cycle_length - phase;
            let pose = (cycles - cycles.round()) * settings.pose_weight;
            apart * apart + pose * pose
        };
        let times = (0..=steps as usize).map(|step| latest * step as f64 / steps);
        times
            .map(|time| (cost(time), time))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0.0, |(_, time)| time)
    }
}
