//! The decoded blocks of all open recordings, within one budget of memory.

use crate::recording::Block;
use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// By [`Block::bytes`].
const BUDGET: usize = 96 << 20;
/// However large or small they are: an attempt spans a few, and the list is searched in order.
const FEWEST_BLOCKS: usize = 6;
const MOST_BLOCKS: usize = 512;
/// Poses and restart states are unpacked after their block is handed out, so this many of the
/// blocks last used are weighed again whenever one is added.
const WEIGHED_AGAIN: usize = 16;

static SHARED: Mutex<Cache> = Mutex::new(Cache(VecDeque::new()));

/// The most recently used is last.
struct Cache(VecDeque<Entry>);

struct Entry {
    /// The handle's number, and the block's first frame.
    key: (u64, usize),
    block: Arc<Block>,
    bytes: usize,
}

impl Cache {
    fn get(&mut self, key: (u64, usize)) -> Option<Arc<Block>> {
        let entry = self.0.remove(self.0.iter().rposition(|entry| entry.key == key)?)?;
        let block = entry.block.clone();
        self.0.push_back(entry);
        Some(block)
    }

    /// Returns those that had to go.
    fn put(&mut self, key: (u64, usize), block: Arc<Block>, budget: usize) -> Vec<Entry> {
        // Two threads may have read it at once.
        if self.get(key).is_none() {
            self.0.push_back(Entry { key, block, bytes: 0 });
        }
        for entry in self.0.iter_mut().rev().take(WEIGHED_AGAIN) {
            entry.bytes = entry.block.bytes();
        }
        let mut bytes = 0;
        let fitting = self.0.iter().rev().take_while(|entry| {
            bytes += entry.bytes;
            bytes <= budget
        });
        let kept = fitting.count().clamp(FEWEST_BLOCKS, MOST_BLOCKS);
        self.0.drain(..self.0.len().saturating_sub(kept)).collect()
    }
}

fn shared() -> MutexGuard<'static, Cache> {
    SHARED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One session's part of the cache. Its blocks go when it does.
pub(crate) struct CacheHandle(u64);

impl Default for CacheHandle {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

impl CacheHandle {
    pub(crate) fn get(&self, first: usize) -> Option<Arc<Block>> {
        shared().get((self.0, first))
    }

    pub(crate) fn put(&self, first: usize, block: Arc<Block>) {
        let evicted = shared().put((self.0, first), block, BUDGET);
        // Freeing is slow, and so it waits until the lock is released.
        drop(evicted);
    }
}

impl Drop for CacheHandle {
    fn drop(&mut self) {
        shared().0.retain(|entry| entry.key.0 != self.0);
    }
}

/// One reading of frames in order. If they are more than the cache holds, each block would push
/// out another and be gone before it is wanted again.
pub(super) struct Scan {
    frames: usize,
    /// Read so far.
    blocks: usize,
    bytes: usize,
}

impl Scan {
    pub(super) fn of(frames: &RangeInclusive<usize>) -> Self {
        Self { frames: frames.size_hint().0, blocks: 0, bytes: 0 }
    }

    /// Whether the block after `last` is worth keeping. The first are, since a reader may stop early.
    pub(super) fn is_cached_after(&mut self, last: &Block) -> bool {
        let bytes = last.bytes();
        (self.blocks, self.bytes) = (self.blocks + 1, self.bytes + bytes);
        let whole = (bytes / last.frames.len().max(1)).saturating_mul(self.frames);
        whole <= BUDGET || self.blocks <= FEWEST_BLOCKS || self.bytes <= BUDGET / 8
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{Frame, Sample};

    fn block(actors: usize) -> Arc<Block> {
        let frame = Frame {
            actors: std::iter::repeat_n(Sample::default(), actors).collect(),
            ..Frame::default()
        };
        Arc::new(Block { frames: vec![Arc::new(frame)], ..Block::default() })
    }

    #[test]
    fn sessions_share_one_budget_and_the_block_longest_unused_goes() {
        let (mut cache, budget) = (Cache(VecDeque::new()), 20 * block(100).bytes());
        for session in 0..30 {
            cache.put((session, 0), block(100), budget);
            assert!(cache.get((0, 0)).is_some());
        }
        assert_eq!(cache.0.len(), 20);
        assert!(cache.get((10, 0)).is_none() && cache.get((11, 0)).is_some());

        // One as large as five and a half of the others takes the place of six.
        assert_eq!(cache.put((30, 0), block(550), budget).len(), 6);
    }

    #[test]
    fn a_scan_that_the_cache_cannot_hold_keeps_only_its_first_blocks() {
        let block = block(1000);
        let fitting = BUDGET / block.bytes();
        let kept = |count: usize| {
            let mut scan = Scan::of(&(1..=count));
            (0..count).filter(|_| scan.is_cached_after(&block)).count()
        };
        assert_eq!(kept(fitting), fitting);
        assert_eq!(kept(10 * fitting), fitting / 8);
    }

    #[test]
    fn a_closed_session_leaves_no_block_behind() {
        let (handle, block) = (CacheHandle::default(), block(1));
        handle.put(0, block.clone());
        drop(handle);
        assert_eq!(Arc::strong_count(&block), 1);
    }
}
