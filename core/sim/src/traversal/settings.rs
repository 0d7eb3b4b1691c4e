//! The settings of the traversal check, and the two choosers.

use super::Row;
use crate::setting::{Range, choice, settings};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traversal {
    pub settings: TraversalSettings,
    /// The first row that matches wins.
    pub cmc: Vec<Row>,
    pub mover: Vec<Row>,
}

impl Traversal {
    pub fn chooser(&self, movement: Movement) -> &[Row] {
        match movement {
            Movement::Cmc => &self.cmc,
            Movement::Mover => &self.mover,
        }
    }
}

choice! {
    /// The component that moves a pawn.
    #[derive(PartialOrd, Ord)]
    pub enum Movement {
        Cmc = "cmc", "CMC";
        Mover = "mover", "Mover";
    }
}

choice! {
    pub enum ActionType {
        Vault = "vault", "Vault";
        Hurdle = "hurdle", "Hurdle";
        Mantle = "mantle", "Mantle";
    }
}

choice! {
    /// The setting that limits a ledge's height.
    pub enum Reach {
        Vault = "max_vault_height", "a vault";
        Hurdle = "max_hurdle_height", "a hurdle";
        Mantle = "max_mantle_height", "a mantle";
        Catch = "max_catch_height", "a catch in the air";
    }
}

const SIZE: Range = Range::of("cm", 1.0, 1e4).usually(10.0, 120.0);
const fn length(usual: f64) -> Range {
    Range::of("cm", 0.0, 1e4).usually(0.0, usual)
}

settings! {
    /// How a jump finds and measures an obstacle.
    pub struct TraversalSettings {
        /// Selects the chooser and the movement path. It must match each actor's Movement.
        is_mover_character: bool = false => "Is Mover Character", Plugin;
        /// A narrower ledge is jumped. The hands keep half of this from each end.
        min_ledge_width: f64 = 70.0 => "Min Ledge Width", Plugin, length(200.0);
        /// The radius of the forward trace on the ground.
        trace_radius: f64 = 30.0 => "Trace Radius", Unreal, SIZE;
        /// Its half-height, about the body's centre.
        trace_half_height: f64 = 60.0 => "Trace Half Height", Unreal, SIZE;
        /// Its length when the body stands still.
        min_trace_length: f64 = 75.0 => "Min Trace Length", Unreal, length(300.0);
        /// Its length at Max Trace Speed and above.
        max_trace_length: f64 = 350.0 => "Max Trace Length", Unreal, length(700.0);
        /// The forward speed at which the trace is longest.
        max_trace_speed: f64 = 500.0 => "Max Trace Speed", Unreal, Range::of("cm/s", 1.0, 1e6).usually(100.0, 1000.0);
        /// The length of the trace in the air, which is made with the body's own capsule.
        air_trace_length: f64 = 75.0 => "Air Trace Length", Unreal, length(300.0);
        /// How far its end is raised.
        air_trace_rise: f64 = 50.0 => "Air Trace Rise", Unreal, length(150.0);
        /// An obstacle at least this deep is mantled; a thinner one is hurdled or vaulted.
        mantle_depth: f64 = 59.0 => "Mantle Depth", Unreal, length(200.0);
        /// A thin obstacle is mantled too when the floor behind is within this of its top.
        mantle_drop: f64 = 10.0 => "Mantle Drop", Unreal, length(60.0);
        /// A hurdle needs the floor behind to be at least this far below the ledge.
        hurdle_drop: f64 = 50.0 => "Hurdle Drop", Unreal, length(120.0);
        /// The floor behind is looked for down to this plus the half-height below the ledge.
        floor_search: f64 = 50.0 => "Floor Search", Unreal, length(200.0);
        /// How far past the front ledge the body's centre must have room to go.
        landing_depth: f64 = 0.0 => "Landing Depth", Footwork, length(100.0);
        /// The highest ledge that a vault reaches from the ground.
        max_vault_height: f64 = 125.0 => "Max Vault Height", Unreal, length(300.0);
        /// The highest ledge that a hurdle reaches from the ground.
        max_hurdle_height: f64 = 125.0 => "Max Hurdle Height", Unreal, length(300.0);
        /// The highest ledge that a mantle reaches from the ground.
        max_mantle_height: f64 = 275.0 => "Max Mantle Height", Unreal, length(400.0);
        /// The highest ledge that any action reaches in the air, measured from the feet.
        max_catch_height: f64 = 200.0 => "Max Catch Height", Unreal, length(400.0);
        /// The travel of one left and one right step; the pose history is the place in that cycle.
        cycle_length: f64 = 200.0 => "Cycle Length", Footwork, Range::of("cm", 1.0, 1e4).usually(100.0, 500.0);
        /// In choosing a start time, a whole cycle of mismatch in pose counts as this much in distance.
        pose_weight: f64 = 60.0 => "Pose Weight", Footwork, length(300.0);
        /// In cover, the wall is the nearest within this of the capsule.
        cover_reach: f64 = 50.0 => "Cover Reach", Footwork, length(150.0);
        /// In cover, a body that faces further than this from the wall first turns to it.
        cover_angle: f64 = 30.0 => "Cover Angle", Footwork, Range::of("°", 0.0, 180.0);
        /// In first person, a view further than this from the ledge turns to it during the move.
        view_angle: f64 = 15.0 => "View Angle", Plugin, Range::of("°", 0.0, 180.0);
        /// How fast that view turns.
        view_turn_rate: f64 = 360.0 => "View Turn Rate", Footwork, Range::up_to(720.0, "°/s");
    }
}

impl TraversalSettings {
    pub fn reach(&self, reach: Reach) -> f64 {
        match reach {
            Reach::Vault => self.max_vault_height,
            Reach::Hurdle => self.max_hurdle_height,
            Reach::Mantle => self.max_mantle_height,
            Reach::Catch => self.max_catch_height,
        }
    }

    /// The length of the trace on the ground.
    pub fn trace_length(&self, forward_speed: f64) -> f64 {
        let share = (forward_speed / self.max_trace_speed).clamp(0.0, 1.0);
        self.min_trace_length + (self.max_trace_length - self.min_trace_length) * share
    }
}
