//! Asks for memory ahead of its use. Units lie in id order and are visited in the grid's, so in a
//! large crowd each visit would wait for memory. None of this changes a result.

use super::Unit;
use prefetch_index::prefetch_index;
use std::mem::offset_of;
use std::slice;

/// In bytes.
const CACHE_LINE: usize = 64;

/// The cache line on which a value begins.
#[inline]
pub(super) fn prefetch<T>(value: &T) {
    prefetch_index(slice::from_ref(value), 0);
}

impl Unit {
    /// All of its cache lines. The index may lie outside the slice, so a field of one byte
    /// reaches every other byte.
    #[inline]
    pub(super) fn prefetch(&self) {
        for line in 0..=size_of::<Self>().div_ceil(CACHE_LINE) {
            let byte = (line * CACHE_LINE).min(size_of::<Self>() - 1);
            let index = byte.wrapping_sub(offset_of!(Self, selected));
            prefetch_index(slice::from_ref(&self.selected), index);
        }
    }
}
