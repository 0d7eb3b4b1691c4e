//! The colours that the 3D view, the timeline, the plots and Rerun share.

use super::shape::Rgba;
use footwork_sim::level::Solid;
use footwork_sim::montage::WindowType;

pub(crate) const APPROACH: Rgba = [255, 150, 40, 255];
pub(crate) const WARP: Rgba = [80, 215, 110, 255];
/// Keep Distance and Make Room.
pub(super) const SPACING: Rgba = [240, 120, 220, 255];
pub(crate) const SWING: Rgba = [150, 170, 255, 255];
pub(crate) const HIT: Rgba = [255, 235, 120, 255];
pub(crate) const MISS: Rgba = [255, 85, 85, 255];
/// A traversal check that let the jump go on.
pub(super) const PASSED: Rgba = [130, 235, 170, 255];
pub(crate) const LEDGE: Rgba = [255, 195, 80, 255];
pub(crate) const GHOST: Rgba = [90, 230, 255, 255];
/// The model's run of a game's attack.
pub(crate) const MODEL: Rgba = [195, 140, 255, 255];
/// The session that the one on show is compared with.
pub(crate) const COMPARED: Rgba = [190, 235, 70, 255];
pub(crate) const NEUTRAL: Rgba = [235, 238, 242, 255];
pub(super) const DEAD: Rgba = [120, 120, 125, 110];

/// The alpha of a capsule that has a body in it.
pub(crate) const FAINT: u8 = 16;

const TEAMS: [Rgba; 4] =
    [[86, 140, 230, 255], [205, 98, 108, 255], [170, 130, 215, 255], [190, 175, 105, 255]];

pub(crate) fn team(team: i32) -> Rgba {
    TEAMS[team.rem_euclid(TEAMS.len() as i32) as usize]
}

/// The units that a player has selected.
pub(crate) const SELECTED: Rgba = [120, 255, 140, 255];
/// From cool to hot.
pub(super) const HEAT: [Rgba; 4] = [[70, 130, 220, 150], HIT, APPROACH, MISS];

pub(crate) fn squad(squad: usize) -> Rgba {
    [TEAMS[0], [225, 150, 80, 255], TEAMS[2], [80, 185, 165, 255], TEAMS[1], TEAMS[3]][squad % 6]
}

/// The other occurrences of a finding.
pub(crate) const OVERLAY: Rgba = [255, 170, 215, 255];
/// The ground that actors walked on.
pub(crate) const WALKED: Rgba = [96, 108, 122, 255];

/// From a standstill up to the top of the game's usual speeds.
pub(crate) const SPEEDS: [Rgba; 5] = [
    [90, 110, 235, 255],
    [60, 165, 230, 255],
    [60, 205, 190, 255],
    [130, 220, 110, 255],
    [225, 225, 90, 255],
];
/// A speed is red from this many times that top.
pub(crate) const TOO_FAST: f64 = 1.5;

/// `share` is of that top.
pub(crate) fn speed(share: f64) -> Rgba {
    match share {
        TOO_FAST.. => MISS,
        _ => SPEEDS[((share * SPEEDS.len() as f64) as usize).min(SPEEDS.len() - 1)],
    }
}

const STATES: [Rgba; 13] = [
    [96, 150, 240, 255],
    [240, 160, 70, 255],
    [90, 200, 130, 255],
    [225, 110, 190, 255],
    [170, 130, 240, 255],
    [70, 200, 210, 255],
    [225, 210, 90, 255],
    [235, 115, 105, 255],
    [160, 200, 80, 255],
    [190, 150, 115, 255],
    [150, 190, 235, 255],
    [240, 180, 190, 255],
    [175, 180, 190, 255],
];

/// The same for one name in every session.
pub(crate) fn state(name: &str) -> Rgba {
    let hash =
        name.bytes().fold(7_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    STATES[(hash.wrapping_mul(0x9E37_79B1) >> 16) as usize % STATES.len()]
}

/// By its place among the session's symptoms.
pub(crate) fn symptom(place: usize) -> Rgba {
    [MISS, LEDGE, SPACING, PASSED, MODEL, GHOST, HIT, SWING][place % 8]
}

/// By its place among the session's machines.
pub(crate) fn machine(machine: usize) -> Rgba {
    [TEAMS[0], [235, 205, 80, 255], [230, 120, 200, 255], [80, 185, 165, 255], TEAMS[2], NEUTRAL]
        [machine % 6]
}

pub(crate) fn foot(leg: usize) -> Rgba {
    [SWING, SPACING, LEDGE, PASSED][leg % 4]
}

pub(super) fn island(island: usize) -> Rgba {
    [PASSED, LEDGE, MODEL, GHOST, SPACING, SWING][island % 6]
}

pub(super) fn dimmed([red, green, blue, alpha]: Rgba) -> Rgba {
    let dim = |part: u8| part / 4 * 3;
    [dim(red), dim(green), dim(blue), alpha]
}

pub(crate) fn window(window_type: WindowType) -> Rgba {
    match window_type {
        WindowType::Approach | WindowType::ApproachOrMove => APPROACH,
        WindowType::SkewWarp | WindowType::GapCloserWarp | WindowType::EngineSkewWarp => WARP,
        WindowType::MeleeTrace => SWING,
        WindowType::Lunge => APPROACH,
    }
}

pub(crate) fn solid(solid: &Solid) -> Rgba {
    if solid.traversable { [158, 128, 78, 255] } else { [104, 110, 120, 255] }
}

pub(crate) const fn with_alpha([red, green, blue, _]: Rgba, alpha: u8) -> Rgba {
    [red, green, blue, alpha]
}
