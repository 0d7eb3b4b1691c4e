//! Styles, weapons and moves.

use crate::Name;
use crate::montage::{Montage, Span, SpeedLimit};
use crate::setting::{Range, choice, settings};
use std::collections::BTreeMap;

/// Everything that attacks are made of, by name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Combat {
    pub styles: BTreeMap<Name, Style>,
    pub weapons: BTreeMap<Name, Weapon>,
    pub montages: BTreeMap<Name, Montage>,
    pub moves: BTreeMap<Name, Move>,
}

impl Combat {
    /// A move, its montage, and the stretch of it that the move plays.
    pub fn play(&self, name: &str) -> Option<(&Move, &Montage, Span)> {
        let attack = self.moves.get(name)?;
        let montage = self.montages.get(&attack.montage)?;
        Some((attack, montage, montage.section_span(attack.section.as_deref())?))
    }
}

choice! {
    pub enum Steering {
        TowardTarget = "toward_target", "Toward Target";
        Off = "off", "Off";
    }
}

settings! {
    /// A combat style: the values that it writes onto the Attack Approach component.
    pub struct Style {
        /// Whether an attack closes on its target.
        steering: Steering = Steering::TowardTarget => "Steering", Plugin;
        /// The gap that an attack leaves, unless the move, window or weapon sets one.
        stop_distance: f64 = 150.0 => "Stop Distance", Plugin, Range::up_to(400.0, "cm");
        /// The farthest target that a window glides to, centre to centre.
        max_approach_distance: f64 = 750.0
            => "Max Approach Distance", Plugin, Range::up_to(2000.0, "cm");
        /// What sets a glide's speed: the window's length, a fixed speed or the gait.
        speed_limit: SpeedLimit = SpeedLimit::Unlimited => "Speed Limit", Plugin;
        /// The speed of a glide under Fixed Speed.
        max_approach_speed: f64 = 600.0
            => "Max Approach Speed", Plugin, Range::up_to(3000.0, "cm/s");
        /// How fast a window turns the body; 0 snaps.
        facing_interp_speed: f64 = 12.0 => "Facing Interp Speed", Plugin, Range::up_to(40.0, "1/s");
        /// How far targeting looks for enemies, centre to centre.
        scan_radius: f64 = 1200.0 => "Scan Radius", Footwork, Range::up_to(3000.0, "cm");
    }
}

settings! {
    pub struct Weapon {
        /// The stop distance with this weapon in hand, unless the move or window sets one.
        attack_stop_distance: Option<f64> = None
            => "Attack Stop Distance", Plugin, Range::up_to(400.0, "cm");
    }
}

settings! {
    /// One attack: a Play Montage node of the action graph.
    pub struct Move {
        /// The montage that it plays.
        montage: Name = Name::from("") => "Montage", Plugin;
        /// The section that it plays; the first when unset.
        section: Option<Name> = None => "Section", Plugin;
        /// The stop distance for the whole attack; it wins over every other source.
        stop_distance: Option<f64> = None => "Stop Distance", Plugin, Range::up_to(400.0, "cm");
    }
}
