//! The link's settings, and those in which one machine differs from the others.

use crate::setting::{Range, choice, settings};
use crate::world::{ActorSettings, Section, Settings};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

choice! {
    #[derive(PartialOrd, Ord)]
    pub enum Machine {
        Server = "server", "Server";
        Owner = "owner", "Owner";
        Observer = "observer", "Observer";
    }
}

impl Machine {
    pub(crate) const ALL: [Self; 3] = [Self::Server, Self::Owner, Self::Observer];
}

choice! {
    /// The machine on which an actor's inputs act.
    pub enum Controller {
        Owner = "owner", "Owner";
        Server = "server", "Server";
    }
}

choice! {
    pub enum Smoothing {
        Disabled = "disabled", "Disabled";
        Exponential = "exponential", "Exponential";
    }
}

settings! {
    /// The link between the server and each of the other two machines.
    pub struct LinkSettings {
        /// To the server and back; half of it each way.
        round_trip_ms: f64 = 0.0 => "Round Trip", Footwork, Range::of("ms", 0.0, 3000.0).usually(0.0, 400.0);
        /// Each packet takes up to this much longer.
        jitter_ms: f64 = 0.0 => "Jitter", Footwork, Range::of("ms", 0.0, 1000.0).usually(0.0, 100.0);
        /// The share of packets that never arrive.
        loss: f64 = 0.0 => "Loss", Footwork, Range::of("", 0.0, 1.0).usually(0.0, 0.5);
        /// The owner hosts: its machine is the server, and only the observer is remote.
        listen_server: bool = false => "Listen Server", Unreal;
        /// How the mesh of a remote copy follows a correction. The owner's own pawn is never smoothed.
        smoothing_mode: Smoothing = Smoothing::Exponential => "Network Smoothing Mode", Unreal;
        /// In each frame, the mesh closes the frame's share of this time, or of half of it at rest.
        smooth_location_time: f64 = 0.1 => "Network Simulated Smooth Location Time", Unreal, Range::of("s", 0.0, 1.0).usually(0.0, 0.5);
        /// The most of one correction that is smoothed.
        max_smooth_update_distance: f64 = 256.0 => "Network Max Smooth Update Distance", Unreal, Range::up_to(600.0, "cm");
        /// A larger correction is not smoothed at all.
        no_smooth_update_distance: f64 = 384.0 => "Network No Smooth Update Distance", Unreal, Range::up_to(600.0, "cm");
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Network {
    pub link: LinkSettings,
    pub machines: BTreeMap<Machine, Differences>,
}

/// What one machine has set for itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Differences {
    /// Each setting's table and key.
    pub keys: BTreeSet<(Section, &'static str)>,
    /// The tables that move bodies, with those laid over them. Who controls an actor is left unset.
    pub settings: Arc<Settings>,
}

impl Settings {
    /// On a listen server, the owner has the server's.
    pub fn differences(&self, machine: Machine) -> Option<&Differences> {
        let network = self.network.as_ref()?;
        let hosts = network.link.listen_server && machine == Machine::Owner;
        network.machines.get(if hosts { &Machine::Server } else { &machine })
    }

    /// As `machine` has them, with no network.
    pub fn on(&self, machine: Machine) -> Self {
        let mut all = Self { network: None, ..self.clone() };
        if let Some(Differences { settings: own, .. }) = self.differences(machine) {
            all.combat.clone_from(&own.combat);
            all.traversal.clone_from(&own.traversal);
            all.locomotion.clone_from(&own.locomotion);
            for (actor, own) in all.actors.iter_mut().zip(&own.actors) {
                actor.settings = ActorSettings {
                    controlled_by: actor.settings.controlled_by,
                    ..own.settings.clone()
                };
            }
        }
        all
    }
}
