//! The settings of units: of all of them, and of each squad.

use crate::id::Name;
use crate::setting::{Range, settings};
use glam::DVec3;
use std::sync::Arc;

/// Units that share a name and settings: a `[units.NAME]` table.
#[derive(Clone, Debug, PartialEq)]
pub struct Squad {
    pub name: Name,
    pub start: SquadStart,
    pub settings: UnitSettings,
}

/// Where a squad's units are at frame 0.
#[derive(Clone, Debug, PartialEq)]
pub enum SquadStart {
    At(Arc<[DVec3]>),
    /// In formation.
    Around {
        count: usize,
        center: DVec3,
    },
}

settings! {
    pub struct UnitSettings {
        /// Each unit's radius.
        radius: f64 = 40.0 => "Radius", Unreal, Range::of("cm", 1.0, 1000.0).usually(10.0, 120.0);
        /// The speed at which it walks a path.
        speed: f64 = 140.0 => "Speed", Unreal, Range::of("cm/s", 1.0, 1e5).usually(20.0, 600.0);
    }
}

const fn force(usual: f64) -> Range {
    Range::up_to(usual, "cm/s²")
}

const fn distance(usual: f64) -> Range {
    Range::of("cm", 0.0, 2000.0).usually(0.0, usual)
}

const fn seconds(usual: f64) -> Range {
    Range::of("s", 0.01, 1e5).usually(0.05, usual)
}

const SHARE: Range = Range::of("", 0.0, 10.0).usually(0.0, 1.0);

settings! {
    /// How units follow paths, avoid each other, take tasks and spawn.
    pub struct CrowdSettings {
        /// The most that avoidance may speed a unit up to. A faster squad keeps its own Speed.
        max_speed: f64 = 200.0 => "Max Speed", Unreal, Range::up_to(800.0, "cm/s");
        /// How fast a unit's velocity can change.
        acceleration: f64 = 250.0 => "Acceleration", Unreal, Range::of("cm/s²", 1.0, 1e6).usually(50.0, 2000.0);
        /// The time in which a unit means to reach the velocity that it wants.
        reaction_time: f64 = 0.3 => "Reaction Time", Unreal, seconds(1.5);
        /// Within this of a waypoint other than the last, a unit moves on to the next.
        waypoint_radius: f64 = 100.0 => "Waypoint Radius", Plugin, distance(300.0);
        /// Within this of the last, its task is done, and it settles onto the point.
        arrival_radius: f64 = 10.0 => "Arrival Radius", Footwork, Range::of("cm", 0.1, 1e4).usually(1.0, 200.0);
        /// A goal this close to the navmesh counts as reachable.
        goal_tolerance: f64 = 75.0 => "Goal Tolerance", Footwork, Range::up_to(300.0, "cm");
        /// How many of the nearest bodies a unit avoids.
        neighbours: i32 = 6 => "Neighbours", Unreal, Range::of("", 0.0, 16.0);
        /// How far it looks for them.
        neighbour_radius: f64 = 400.0 => "Neighbour Radius", Unreal, distance(800.0);
        /// How hard a moving unit keeps from a neighbour that is close now.
        separation_stiffness: f64 = 250.0 => "Separation Stiffness", Unreal, force(1000.0);
        /// The gap over which that grows.
        separation_distance: f64 = 75.0 => "Separation Distance", Unreal, distance(200.0);
        /// How hard it keeps from a neighbour that will be close.
        prediction_stiffness: f64 = 700.0 => "Prediction Stiffness", Unreal, force(2000.0);
        /// The predicted gap over which that grows.
        prediction_distance: f64 = 75.0 => "Prediction Distance", Unreal, distance(200.0);
        /// How far ahead it predicts.
        prediction_time: f64 = 2.5 => "Prediction Time", Unreal, seconds(5.0);
        /// The share of both forces that a standing unit exerts.
        standing_scale: f64 = 0.65 => "Standing Scale", Unreal, SHARE;
        /// How hard it keeps from a wall that is close now.
        wall_stiffness: f64 = 500.0 => "Wall Stiffness", Unreal, force(1500.0);
        /// The gap over which that grows.
        wall_distance: f64 = 50.0 => "Wall Distance", Unreal, Range::of("cm", 0.0, 200.0);
        /// How hard it keeps from a wall that it is heading for.
        wall_prediction_stiffness: f64 = 200.0 => "Wall Prediction Stiffness", Unreal, force(1000.0);
        /// A predicted contact is taken to be this far to the left, so that units pass on the right.
        side_preference: f64 = 30.0 => "Side Preference", Footwork, distance(100.0);
        /// A unit veers right from an oncoming body within this gap; 0 is off.
        veer_distance: f64 = 80.0 => "Veer Distance", Footwork, distance(200.0);
        /// In the open, a unit looks this far ahead for an oncoming crowd, and takes a lane; 0 is off.
        lane_distance: f64 = 2000.0 => "Lane Distance", Footwork, Range::of("cm", 0.0, 1e4).usually(0.0, 4000.0);
        /// Whether a unit is kept from stepping into another, whatever the forces say.
        hard_separation: bool = true => "Hard Separation", Footwork;
        /// Whether units make way for one that is held up. Of two, the lower id goes first.
        give_way: bool = true => "Give Way", Footwork;
        /// A unit that has not come 30 cm nearer in this time is held up, and claims the right of way.
        patience: f64 = 3.0 => "Patience", Footwork, seconds(8.0);
        /// After this long without progress, and again each time, it plans a new path.
        replan_seconds: f64 = 2.0 => "Replan Seconds", Footwork, seconds(10.0);
        /// After this long its task fails, so that the queue goes on.
        give_up_seconds: f64 = 45.0 => "Give Up Seconds", Footwork, seconds(120.0);
        /// How far a standing unit's ghost may be pushed from its post.
        ghost_leash: f64 = 80.0 => "Ghost Leash", Unreal, distance(300.0);
        /// How hard ghosts push each other.
        ghost_stiffness: f64 = 200.0 => "Ghost Stiffness", Unreal, force(1000.0);
        /// The gap within which they do: a standing unit's personal space.
        personal_space: f64 = 20.0 => "Personal Space", Unreal, Range::of("cm", 0.0, 300.0).usually(0.0, 100.0);
        /// Moving bodies push a ghost with this many times both.
        mover_scale: f64 = 3.0 => "Mover Scale", Unreal, Range::of("", 0.0, 10.0).usually(0.0, 6.0);
        /// A standing unit follows its ghost once that is this far away.
        ghost_slack: f64 = 15.0 => "Ghost Slack", Unreal, distance(80.0);
        /// The gap between the units of a formation.
        formation_gap: f64 = 50.0 => "Formation Gap", Footwork, Range::of("cm", 1.0, 1e4).usually(5.0, 200.0);
        /// The most paths that are planned in one tick, in id order.
        paths_per_tick: i32 = 100 => "Paths per Tick", Footwork, Range::of("", 1.0, 1e6).usually(1.0, 500.0);
        /// How long a unit works at a resource.
        gather_seconds: f64 = 2.0 => "Gather Seconds", Footwork, Range::up_to(10.0, "s");
        /// The spawner's time in each tick. One request always runs.
        spawn_budget_ms: f64 = 1.5 => "Spawn Budget", Unreal, Range::up_to(10.0, "ms");
        /// What each try at a spawn is charged.
        spawn_cost_ms: f64 = 0.25 => "Spawn Cost", Footwork, Range::up_to(2.0, "ms");
        /// How many more tries a blocked spawn gets.
        spawn_retries: i32 = 3 => "Spawn Retries", Footwork, Range::of("", 0.0, 1000.0).usually(0.0, 20.0);
        /// The wait before each.
        spawn_retry_seconds: f64 = 0.5 => "Spawn Retry Seconds", Footwork, Range::up_to(3.0, "s");
        /// How far the navmesh keeps from walls and edges; unset, the largest unit's radius.
        agent_radius: Option<f64> = None => "Agent Radius", Footwork, Range::of("cm", 0.0, 1000.0).usually(0.0, 120.0);
        /// A unit's height, and the headroom that the navmesh needs.
        agent_height: f64 = 176.0 => "Agent Height", Footwork, Range::of("cm", 20.0, 1000.0).usually(50.0, 300.0);
        /// The navmesh's voxel; unset, a third of Agent Radius.
        cell_size: Option<f64> = None => "Cell Size", Footwork, Range::of("cm", 1.0, 1000.0).usually(5.0, 50.0);
        /// How many voxels a navmesh edge may stray from the outline.
        max_edge_error: f64 = 1.3 => "Max Edge Error", Unreal, Range::of("", 0.0, 10.0).usually(0.0, 3.0);
    }
}
