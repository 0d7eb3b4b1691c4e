//! One direction of the simulated link.

use super::{LinkSettings, Machine};
use crate::checksum::Encode;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// A packet due this close to a frame's end, in seconds, arrives in it: sums of `dt` are not exact.
const SLACK: f64 = 1e-6;

/// The step that is being taken, with the frame and time at its end.
pub(super) struct Clock<'a> {
    pub frame: usize,
    pub time: f64,
    pub dt: f64,
    pub link: &'a LinkSettings,
    pub seed: u64,
}

impl Clock<'_> {
    pub(super) fn one_way(&self) -> f64 {
        self.link.round_trip_ms / 2000.0
    }

    /// When a sender knows that this frame's packet was lost.
    pub(super) fn overdue_at(&self) -> f64 {
        self.time + ((self.link.round_trip_ms + self.link.jitter_ms) / 1000.0).max(2.0 * self.dt)
    }

    pub(super) fn has_reached(&self, time: f64) -> bool {
        time <= self.time + SLACK
    }

    /// How long this frame's packet takes, or none if it is lost. The dice depend on the seed, the
    /// frame and the receiver alone, so that a what-if meets the same luck as the recording.
    pub(super) fn flight(&self, to: Machine) -> Option<f64> {
        let packet = (self.frame as u64) << 2 | to as u64;
        let bits = xxh3_64_with_seed(&packet.to_le_bytes(), self.seed);
        let [loss, jitter] =
            [bits >> 32, bits & 0xffff_ffff].map(|n| n as f64 / (1u64 << 32) as f64);
        (loss >= self.link.loss).then(|| self.one_way() + jitter * self.link.jitter_ms / 1000.0)
    }
}

/// Packets on their way, each with the time at which it arrives. They may overtake each other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Link<Packet>(Vec<(f64, Packet)>);

impl<Packet> Default for Link<Packet> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Packet> Link<Packet> {
    pub(super) fn send(&mut self, clock: &Clock, flight: Option<f64>, packet: Packet) {
        self.0.extend(flight.map(|seconds| (clock.time + seconds, packet)));
    }

    pub(super) fn receive(&mut self, clock: &Clock) -> impl Iterator<Item = Packet> {
        self.0.extract_if(.., |(at, _)| clock.has_reached(*at)).map(|(_, packet)| packet)
    }
}

/// What a packet holds was in the checksum of the frame that sent it.
impl<Packet> Encode for Link<Packet> {
    fn encode(&self, bytes: &mut Vec<u8>) {
        self.0.len().encode(bytes);
        self.0.iter().for_each(|(at, _)| at.encode(bytes));
    }
}
