//! What holds up the units of a jam.

use super::clusters::Cluster;
use crate::base::remedy::{number, on};
use crate::base::{Blocker, Cause, Fault, Symptom, Trouble, UnitEpisode};
use crate::words::rounded;
use footwork_session::Changes;
use footwork_sim::crowd::CrowdSettings;
use footwork_sim::{Section, Settings};

pub(super) struct Jam<'a> {
    pub cluster: &'a Cluster<'a>,
    settings: &'a Settings,
}

impl<'a> Jam<'a> {
    pub(super) fn of(cluster: &'a Cluster<'a>, settings: &'a Settings) -> Option<Self> {
        matches!(cluster.worst.trouble, Trouble::HeldUp { .. })
            .then_some(Self { cluster, settings })
    }

    /// The first body of this kind in a unit's way, and whether it stands on that unit's goal.
    pub(super) fn blocker(&self, wanted: fn(&Blocker) -> bool) -> Option<(Blocker, bool)> {
        self.cluster.episodes.iter().find_map(|episode| match episode.trouble {
            Trouble::HeldUp { by, at_goal, .. } => Some((by.filter(wanted)?, at_goal)),
            _ => None,
        })
    }

    /// Whether units meet head-on, with no character in the way.
    pub(super) fn is_head_on(&self) -> bool {
        self.blocker(|by| matches!(by, Blocker::Actor(_))).is_none()
            && self.blocker(|by| matches!(by, Blocker::Oncoming(_))).is_some()
    }

    pub(super) fn is_deadlock(&self) -> bool {
        let lasts = |episode: &&UnitEpisode| {
            matches!(episode.trouble, Trouble::HeldUp { for_good: true, .. })
        };
        self.is_head_on() && self.cluster.episodes.iter().any(lasts)
    }

    pub(super) fn head_on(&self, is_game: bool) -> Cause {
        let cause = match self.settings.crowd.give_way || is_game {
            false => Cause::new(
                "give_way_off",
                "Give Way is off",
                "units meet head-on, and none gives way",
            ),
            true => Cause::new(
                "oncoming_units",
                "units meeting head-on",
                "units meet head-on, and do not get past each other",
            ),
        };
        let defaults = CrowdSettings::default();
        let sides = [
            tuned("side_preference", defaults.side_preference),
            tuned("veer_distance", defaults.veer_distance),
            tuned("lane_distance", defaults.lane_distance),
        ];
        self.making_way(cause).or_try(sides.into_iter().flatten())
    }

    pub(super) fn making_way(&self, cause: Cause) -> Cause {
        let crowd = &self.settings.crowd;
        match crowd.give_way {
            false => cause.or_try([on(&Section::Crowd, "give_way")]),
            true => cause
                .or_try(tuned("patience", crowd.patience / 2.0))
                .or_try(tuned("patience", crowd.patience / 8.0)),
        }
    }

    pub(super) fn fault(&self, symptom: Symptom, cause: Cause) -> Fault {
        let did = format!("came no nearer for up to {} s", rounded(self.cluster.worst.size, 1));
        let limit =
            format!(", over the {} s allowed", rounded(self.settings.findings.stuck_seconds, 1));
        self.cluster.fault(symptom, [&did, &limit], cause)
    }
}

/// A remedy that sets one number of the crowd.
pub(super) fn tuned(name: &str, value: f64) -> [Changes; 1] {
    [number(&Section::Crowd, name, value)]
}
