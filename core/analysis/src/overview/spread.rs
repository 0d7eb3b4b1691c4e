//! How a quantity is spread over a session, in memory that does not grow.

use std::collections::BTreeMap;

/// Each bin is this many times as wide as the one before.
const RATIO: f64 = 1.01;
/// Anything smaller counts as zero.
const LEAST: f64 = 1e-4;
/// Fewer values than this say nothing of what is usual.
const FEWEST: u64 = 30;

/// A histogram, exact to half a percent.
#[derive(Clone, Debug, Default)]
pub struct Spread {
    bins: BTreeMap<i32, u64>,
    count: u64,
}

fn bin_of(value: f64) -> i32 {
    ((value.abs() / LEAST).max(1.0).log(RATIO).round() * value.signum()) as i32
}

impl Spread {
    pub(super) fn add(&mut self, value: f64) {
        if value.is_finite() {
            *self.bins.entry(bin_of(value)).or_default() += 1;
            self.count += 1;
        }
    }

    /// The value that this share of all stay below.
    pub fn quantile(&self, share: f64) -> Option<f64> {
        let mut passed = 0;
        let (&bin, _) = self.bins.iter().filter(|_| self.count >= FEWEST).find(|(_, count)| {
            passed += *count;
            passed as f64 >= share * self.count as f64
        })?;
        Some(f64::from(bin.signum()) * LEAST * RATIO.powi(bin.abs()))
    }

    /// Where nine values in ten lie.
    pub fn range(&self) -> Option<[f64; 2]> {
        Some([self.quantile(0.05)?, self.quantile(0.95)?])
    }
}
