//! Splits the files of `check` between the machines of a build farm.

use std::path::Path;
use std::str::FromStr;

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shard {
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        match numbers {
            None => Err("expected I/N with two whole numbers, such as 2/8".into()),
            Some((_, 0)) => Err("there must be at least one shard".into()),
            Some((index, count)) if (1..=count).contains(&index) => Ok(Self { index, count }),
            Some((_, count)) => Err(format!("the shards are 1/{count} to {count}/{count}")),
        }
    }
}

impl Shard {
    /// Goes by the path below the folder that was `given`, or by the name of a file that was given
    /// itself: so not by where a machine keeps the files, nor by which others there are.
    pub(super) fn has(self, given: &Path, file: &Path) -> bool {
        let below = file.strip_prefix(given).ok().filter(|below| below.iter().next().is_some());
        let parts =
            below.map_or(file.file_name().unwrap_or_default().as_ref(), |below| below).iter();
        let name = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        // The high half, since the low bits of FNV depend only on the low bits of each byte.
        (fnv1a(name.as_bytes()).wrapping_mul(MIX) >> 32) % self.count == self.index - 1
    }
}

/// 2^64 over the golden ratio.
const MIX: u64 = 0x9E37_79B9_7F4A_7C15;

/// The standard library's hashes may change between versions.
fn fnv1a(bytes: &[u8]) -> u64 {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    bytes.iter().fold(0xCBF2_9CE4_8422_2325, step)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbered_files_are_shared_out_evenly() {
        for count in [2, 3, 8] {
            for index in 1..=count {
                let files = (0..4000).map(|n| format!("plays/{n:04}.mcap"));
                let own = files
                    .filter(|file| Shard { index, count }.has("plays".as_ref(), file.as_ref()));
                let share = own.count() as f64 * count as f64 / 4000.0;
                assert!((share - 1.0).abs() < 0.15, "{index}/{count} has {share} of its due");
            }
        }
    }
}
