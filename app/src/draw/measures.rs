//! What is plotted against time. The Plots panel and Rerun take their names and units from here.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Measure<'a> {
    /// Its part of an entity's path in Rerun.
    pub key: &'static str,
    pub name: &'a str,
    /// With the space before it, if it takes one.
    pub unit: &'static str,
}

const fn measure(key: &'static str, name: &'static str, unit: &'static str) -> Measure<'static> {
    Measure { key, name, unit }
}

pub(crate) const HEIGHT: Measure = measure("height", "Height", " cm");
pub(crate) const GAP: Measure = measure("gap", "Gap", " cm");
pub(crate) const SPEED: Measure = measure("speed", "Speed", " cm/s");
pub(crate) const RISE: Measure = measure("vertical_speed", "Vertical speed", " cm/s");
pub(crate) const FACING_ERROR: Measure = measure("facing_error", "Facing error", "°");
pub(crate) const SLIDE: Measure = measure("slide", "Slide", " cm/s");
pub(crate) const FOOT_HEIGHT: Measure = measure("foot_height", "Foot height", " cm");
pub(crate) const EXTENSION: Measure = measure("leg_extension", "Leg extension", "%");
pub(crate) const PELVIS_HEIGHT: Measure = measure("pelvis_height", "Pelvis height", " cm");
pub(crate) const FINISHED: Measure = measure("finished", "Finished", " units");
pub(crate) const HELD_UP: Measure = measure("held_up", "Held up", " units");
pub(crate) const MEAN_SPEED: Measure = measure("mean_speed", "Mean speed", " cm/s");
/// From one frame's position to the next, and the direction of that.
pub(crate) const TRAVEL: Measure = measure("travel", "Speed over the frame", " cm/s");
pub(crate) const HEADING: Measure = measure("heading", "Direction of travel", "°");
pub(crate) const YAW: Measure = measure("yaw", "Facing", "°");
pub(crate) const TURN_RATE: Measure = measure("turn_rate", "Turn rate", "°/s");
pub(crate) const FRAME_TIME: Measure = measure("frame_time", "Frame time", " ms");
pub(crate) const MONTAGE_TIME: Measure = measure("montage_time", "Montage time", " ms");
/// A game's own numbers.
pub(crate) const VALUES: Measure = measure("values", "Values", "");
/// The distance between the machines' copies.
pub(crate) const COPIES: Measure = measure("copies", "Copies apart", " cm");
