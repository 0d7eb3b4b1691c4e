//! Where the stop distance comes from.

use crate::setting::choice;
use serde::{Deserialize, Serialize};

choice! {
    pub enum StopSource {
        Move = "move", "move";
        Window = "window", "window";
        Weapon = "weapon", "weapon";
        Style = "style", "style";
    }
}

/// What each source says at one moment, in centimetres between the capsules.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct StopDistances {
    #[serde(rename = "move")]
    pub of_move: Option<f64>,
    pub window: Option<f64>,
    pub weapon: Option<f64>,
    pub style: f64,
    /// The index of the window that has the say, whether or not it sets a distance.
    pub asked_window: Option<usize>,
}

impl StopDistances {
    /// In the order in which they are asked.
    pub fn sources(&self) -> [(StopSource, Option<f64>); 4] {
        [
            (StopSource::Move, self.of_move),
            (StopSource::Window, self.window),
            (StopSource::Weapon, self.weapon),
            (StopSource::Style, Some(self.style)),
        ]
    }

    pub fn in_force(&self) -> (StopSource, f64) {
        let set = self.sources().into_iter().find_map(|(source, value)| Some((source, value?)));
        set.unwrap_or((StopSource::Style, self.style))
    }
}
